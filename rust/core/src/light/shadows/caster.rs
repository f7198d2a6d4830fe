//! Narrows a light's surroundings down to the cells that it may light, and the edges that may face it.

use glam::IVec2;

use super::BLOCK_SIDE;
use super::reach::ReachFinder;
use crate::grid::{Bitmap, CellRect, bits_between};
use crate::light::{Light, Shape};
use crate::obstacles::{ExactEdge, Obstacles, UNIT};
use crate::sight::WallDepth;

/// Its buffers are kept from one light to the next.
#[derive(Clone, Debug, Default)]
pub struct ShadowCaster {
    finder: ReachFinder,
    full: Bitmap,
    open: Bitmap,
    pub(super) reached: Bitmap,
    pub(super) facing: Vec<ExactEdge>,
}

impl ShadowCaster {
    /// Adds to `facing` those of `edges` that touch `area`, and that a source in `cell` can be in front of.
    pub(super) fn add_facing(
        &mut self,
        edges: &[ExactEdge],
        area: CellRect,
        cell: IVec2,
        source_radius: f32,
    ) {
        let (within, centre) = (area.scaled(UNIT), cell * UNIT + UNIT / 2);
        let reach = ((0.5 + source_radius) * UNIT as f32) as i64;
        // Which edges pass predicts badly, so each is written, and overwritten if it fails.
        let mut count = self.facing.len();
        self.facing.extend_from_slice(edges);
        for &edge in edges {
            let (start, run) = (
                (edge.start - centre).as_i64vec2(),
                (edge.end - edge.start).as_i64vec2(),
            );
            let touches = edge.start.max(edge.end).cmpge(within.min)
                & edge.start.min(edge.end).cmple(within.max);
            self.facing[count] = edge;
            count += usize::from(
                touches.all() & (start.perp_dot(run) < run.abs().element_sum() * reach),
            );
        }
        self.facing.truncate(count);
    }

    /// Whether a ray from `sources` may pass the filled cells as far as the rim of `area`.
    pub fn may_escape(&mut self, obstacles: &Obstacles, sources: CellRect, area: CellRect) -> bool {
        self.open.read(obstacles.full_cells(), area);
        self.open.words_mut().iter_mut().for_each(|it| *it = !*it);
        self.finder.find(&mut self.open, sources, &mut self.reached);
        let (CellRect { min, max }, inner) = (area, area.grown(-1));
        let rim = [
            CellRect::new(min, max.with_x(inner.min.x)),
            CellRect::new(min, max.with_y(inner.min.y)),
            CellRect::new(min.with_x(inner.max.x), max),
            CellRect::new(min.with_y(inner.max.y), max),
        ];
        rim.into_iter().any(|it| self.reached.any_in(it))
    }

    /// Leaves in `reached` every open cell of `area` that `light` may light from anywhere in `sources`,
    /// at any radius that has the same bounds.
    pub(super) fn find_lit_cells(
        &mut self,
        light: &Light,
        cell: IVec2,
        obstacles: &Obstacles,
        sources: CellRect,
        area: CellRect,
    ) {
        let area = area.blocks(BLOCK_SIDE).scaled(BLOCK_SIDE);
        if light.casts_shadows {
            self.full.read(obstacles.full_cells(), area);
        } else {
            self.full.reset(area);
        }
        self.open.reset(area);
        let own_cell = light.cell();
        // Its radius runs from its own cell, which need not be the `cell` that it shines from.
        let radius = light.bounds().max.x - own_cell.x - 2 + (cell - own_cell).abs().element_sum();
        for y in area.min.y..area.max.y {
            // The gap between two cells is one less than their offset.
            let gap = ((y - cell.y).abs() - 1).max(0);
            let across = match light.shape {
                _ if !light.tiling.is_square() => radius,
                _ if gap >= radius.max(1) => -1,
                Shape::Square => radius,
                _ => ((radius * radius - gap * gap) as f32).sqrt() as i32 + 1,
            };
            let words = self.open.row_mut(y).iter_mut().zip(self.full.row(y));
            for ((open, full), left) in words.zip((area.min.x - cell.x..).step_by(32)) {
                *open = bits_between(-across - left, across + 1 - left) & !full;
            }
        }
        self.open.insert_bits(cell, 1);
        self.finder.find(&mut self.open, sources, &mut self.reached);
    }

    /// Adds to `reached` the cells of walls that the light may sink into.
    pub(super) fn sink_into_walls(&mut self, has_shapes: bool, depth: WallDepth) {
        for _ in 0..=depth.extra_reach() {
            let grown = &mut self.open;
            grown.dilate_from(&self.reached);
            if has_shapes {
                // One cell behind a sloped face can be two cells away.
                self.reached.dilate_from(grown);
            } else {
                let words = (self.reached.words_mut().iter_mut()).zip(grown.words());
                for ((reached, grown), full) in words.zip(self.full.words()) {
                    *reached |= grown & full;
                }
            }
        }
    }
}
