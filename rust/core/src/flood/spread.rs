//! Mends the levels cell by cell, after sources or obstacles changed.
//!
//! Every step costs at least one level, so no cells can keep each other lit. A cell that neither a
//! source nor a neighbour supports is made dark, with all that depend on it. Then light flows back.

use std::collections::VecDeque;

use glam::{IVec2, Vec3};

use super::field::Field;
use super::{FloodRules, Levels, STEPS};
use crate::grid::{CHUNK_SIDE, CellRect};
use crate::obstacles::Obstacles;

#[derive(Clone, Debug, Default)]
pub struct Spreader {
    pub field: Field,
    pub rules: FloodRules,
    pub changed: CellRect,
    pub writes: u64,
    /// The cells whose levels may be too high or too low.
    doubted: Vec<IVec2>,
    /// The cells that may raise their neighbours.
    raised: VecDeque<IVec2>,
}

impl Spreader {
    pub fn doubt(&mut self, cell: IVec2) {
        self.doubted.push(cell);
    }

    /// Doubts the cells of `area`, if there is light near it.
    pub fn doubt_near_light(&mut self, area: CellRect) {
        if (area.grown(1).blocks(CHUNK_SIDE).cells()).any(|it| self.field.chunk(it).is_some()) {
            self.doubted.extend(area.cells());
        }
    }

    /// Gives `cell` at least `levels`.
    #[inline]
    pub fn raise(&mut self, cell: IVec2, levels: Levels) {
        self.raise_from(cell, self.field.get(cell), levels);
    }

    /// Makes every level right again.
    pub fn settle(&mut self, obstacles: &Obstacles) {
        let mut next = 0;
        while let Some(&cell) = self.doubted.get(next) {
            next += 1;
            self.darken_if_unsupported(cell, obstacles);
        }
        while let Some(cell) = self.doubted.pop() {
            let (own, around) = self.field.around(cell);
            self.raise_from(cell, own, self.supported(cell, around, obstacles));
        }
        while let Some(cell) = self.raised.pop_front() {
            let (own, around) = self.field.around(cell);
            let most = own.saturating_sub(Levels::ONE);
            for (step, beside) in STEPS.into_iter().zip(around) {
                if most.max(beside) != beside {
                    self.raise_from(
                        cell + step,
                        beside,
                        self.entering(cell + step, own, obstacles),
                    );
                }
            }
        }
    }

    #[inline]
    fn darken_if_unsupported(&mut self, cell: IVec2, obstacles: &Obstacles) {
        let (own, around) = self.field.around(cell);
        if own == Levels::ZERO {
            return;
        }
        let is_lost = own.cmpgt(self.supported(cell, around, obstacles));
        if !is_lost.any() {
            return;
        }
        self.write(cell, Levels::select(is_lost, Levels::ZERO, own));
        for (step, beside) in STEPS.into_iter().zip(around) {
            if (is_lost & beside.cmplt(own) & beside.cmpgt(Levels::ZERO)).any() {
                self.doubted.push(cell + step);
            }
        }
    }

    /// What `cell` has by the rule, if the levels `around` it are right.
    #[inline]
    fn supported(&self, cell: IVec2, [a, b, c, d]: [Levels; 4], obstacles: &Obstacles) -> Levels {
        let entering = self.entering(cell, a.max(b).max(c.max(d)), obstacles);
        entering.max(self.field.source(cell, self.rules.levels))
    }

    /// What is left of `levels` after the step into `cell`.
    #[inline]
    fn entering(&self, cell: IVec2, levels: Levels, obstacles: &Obstacles) -> Levels {
        let cost = match (obstacles.cells().contains(cell), self.rules.wall_cost) {
            (false, _) => 1,
            (true, 0) => return Levels::ZERO,
            (true, cost) => cost,
        };
        let left = levels.saturating_sub(Levels::splat(cost));
        // A product that is whole on paper must not fall short by a rounding.
        let filtered = |it: Vec3| (left.as_vec4() * it.extend(it.max_element()) + 1e-4).as_u8vec4();
        obstacles.filters.get(cell).map_or(left, filtered)
    }

    #[inline]
    fn raise_from(&mut self, cell: IVec2, before: Levels, levels: Levels) {
        if before.max(levels) != before {
            self.write(cell, before.max(levels));
            self.raised.push_back(cell);
        }
    }

    #[inline]
    fn write(&mut self, cell: IVec2, levels: Levels) {
        self.field.set(cell, levels);
        self.changed = self.changed.union(CellRect::of_cell(cell));
        self.writes += 1;
    }
}
