//! A sliver is a thin polygon along sides of its own cell, such as the grass above a floor. By itself it
//! is a thin wall. Where it only lines other terrain it leaves its cell open, or light could not run along that.

use smallvec::SmallVec;

use super::{Obstacles, Placed, for_sight};
use crate::grid::CellRect;

impl Obstacles {
    /// Follows a change to the obstacles of `area`.
    pub(super) fn update_slivers(&mut self, area: CellRect) {
        if self.sliver_count == 0 {
            return;
        }
        let mut switched = SmallVec::<[_; 4]>::new();
        self.partial.each_touching(area.grown(1), |_, key| {
            let shape = &self.partial[key];
            if shape.is_sliver() && shape.is_lining != self.lines_terrain(shape) {
                switched.push(key);
            }
        });
        for key in switched {
            self.partial[key].is_lining ^= true;
            let (shape, bounds) = (self.partial[key].clone(), self.partial.bounds(key));
            self.count_covers(
                shape.anchor,
                &shape.outline,
                shape.blocker,
                bounds,
                !shape.is_lining,
            );
            self.changed.add(bounds);
        }
    }

    fn lines_terrain(&self, sliver: &Placed) -> bool {
        sliver.outline.lined_sides().all(|side| {
            let (cell, mask) = (sliver.anchor + side, for_sight(sliver.blocker.mask));
            // Two slivers back to back are one wall, and neither lines the other.
            let mut is_terrain = self.terrain_at(cell, mask).0;
            self.each_shape_for(CellRect::of_cell(cell), mask, |_, it| {
                is_terrain |= it.blocker.is_terrain && !it.is_sliver() && it.blocks(cell);
            });
            is_terrain && !self.opened.contains(cell)
        })
    }
}
