//! Where the tiles of a layer go on the lighter's grid.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tile_lighter_core::glam::{DAffine2, DMat2, DVec2, IVec2};
use tile_lighter_core::grid::{CellRect, Tiling, WORLD, cell_at, centre_of};
use tile_lighter_core::limits::{MAX_CELL, MAX_RADIUS};
use tile_lighter_core::obstacles::{Cull, Outline};
use tile_lighter_core::scene::Scene;

use super::effect::Effect;
use crate::lattice::Lattice;

/// Off the grid, corners are rounded to this many steps a cell. Neighbouring tiles then meet exactly, and
/// the tiles of a layer that is only shifted share their outlines.
const STEPS_A_CELL: f64 = 1024.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// Its cells are the grid's, and its cell `(0, 0)` is this one.
    OnGrid(IVec2),
    /// It is shifted, scaled or turned. This maps its cells to the grid's.
    OffGrid(DAffine2),
}

/// The outlines that one [`Placement::OffGrid`] has made, by their corners, whether they are closed,
/// and their culling.
/// The scene knows an outline by its address, so the very same one must be lifted again.
#[derive(Default)]
pub struct MovedOutlines(FxHashMap<(Vec<IVec2>, bool, Cull), Option<Arc<Outline>>>);

impl Placement {
    /// `None` if the layer is scaled to nothing.
    pub fn of(layer: &Lattice, grid: &Lattice) -> Option<Self> {
        let off_grid = || Self::OffGrid(grid.global_to_cells() * layer.cells_to_global());
        (layer.is_usable()).then(|| grid.offset_of(layer).map_or_else(off_grid, Self::OnGrid))
    }

    /// Whether the two put the layer's cells `own` in the same places, but for rounding. Layers that move
    /// together differ by that in every frame.
    pub fn agrees_with(self, other: Self, own: CellRect) -> bool {
        let (Self::OffGrid(first), Self::OffGrid(second)) = (self, other) else {
            return self == other;
        };
        let furthest = own.min.abs().max(own.max.abs()).max(IVec2::ONE).as_dvec2();
        let drift = (first.matrix2 - second.matrix2).abs() * furthest
            + (first.translation - second.translation).abs();
        drift.max_element() < 1.0 / STEPS_A_CELL
    }

    /// Why tiles whose polygons stay within `reach` cannot be placed so, if they cannot.
    pub fn fault(self, reach: CellRect) -> Option<&'static str> {
        let covered = self.cells_around(reach);
        if !WORLD.intersects(covered) {
            return Some(
                "it lies more than 1,000,000 cells from the grid's origin. Move it nearer",
            );
        }
        let is_too_large = covered.size().max_element() > MAX_RADIUS;
        (is_too_large && matches!(self, Self::OffGrid(_)))
            .then_some("one of its tiles covers more than 1,024 cells. Scale it down")
    }

    /// A rectangle of the grid that holds these cells of the layer.
    pub fn cells_around(self, own: CellRect) -> CellRect {
        match self {
            Self::OnGrid(offset) => own.moved(offset),
            Self::OffGrid(to_grid) => mapped(own, to_grid),
        }
    }

    /// A rectangle of the layer's cells that holds these of the grid.
    pub fn own_cells_around(self, area: CellRect) -> CellRect {
        match self {
            Self::OnGrid(offset) => area.moved(-offset),
            Self::OffGrid(to_grid) => mapped(area, to_grid.inverse()),
        }
    }

    /// The cell of the grid under the centre of the layer's cell `own`.
    pub fn cell_under(self, own: IVec2, tiling: Tiling) -> IVec2 {
        match self {
            Self::OnGrid(offset) => own + offset,
            Self::OffGrid(to_grid) => tiling.cell_at(to_grid.transform_point2(centre_of(own))),
        }
    }

    /// Whether the layer is at most shifted, so that each of its cells has one of the grid's to itself.
    pub fn is_shift(self) -> bool {
        !matches!(self, Self::OffGrid(it) if !it.matrix2.abs_diff_eq(DMat2::IDENTITY, 1e-6))
    }

    /// Puts `effect` on the layer's cell `own` if `is_added`, and else undoes that. Its outlines count only
    /// if it `blocks`. Off the grid, a filter or a glow goes on the cell under the tile's centre.
    pub fn apply(
        self,
        effect: &Effect,
        own: IVec2,
        blocks: bool,
        is_added: bool,
        moved: &mut MovedOutlines,
        scene: &mut Scene,
    ) {
        let cell = self.cell_under(own, scene.tiling());
        if !WORLD.contains(cell) {
            return;
        }
        for (outline, blocker) in effect.outlines.iter().filter(|_| blocks) {
            let outline = match self {
                Self::OnGrid(_) => Some(outline),
                Self::OffGrid(to_grid) => moved.of(
                    outline,
                    to_grid * DAffine2::from_translation(own.into()),
                    cell,
                    scene.tiling(),
                ),
            };
            match outline {
                Some(it) if is_added => scene.obstacles_mut().place_as(cell, it, *blocker),
                Some(it) => scene.obstacles_mut().lift_as(cell, it, *blocker),
                None => {}
            }
        }
        effect.apply_to_cell(cell, is_added, scene);
    }
}

impl MovedOutlines {
    /// `outline` as `to_grid` places it, measured from the cell `anchor`.
    fn of(
        &mut self,
        outline: &Outline,
        to_grid: DAffine2,
        anchor: IVec2,
        tiling: Tiling,
    ) -> Option<&Arc<Outline>> {
        let steps = outline.corners().iter().map(|it| {
            let corner = to_grid.transform_point2(it.as_dvec2()) - anchor.as_dvec2();
            (corner * STEPS_A_CELL).round().as_ivec2()
        });
        let entry = self
            .0
            .entry((steps.collect(), outline.is_closed(), outline.cull()));
        let made = entry.or_insert_with_key(|(steps, is_closed, cull)| {
            let corners = steps
                .iter()
                .map(|it| (it.as_dvec2() / STEPS_A_CELL).as_vec2());
            Outline::on(tiling, corners.collect(), *is_closed, *cull)
                .ok()
                .map(Arc::new)
        });
        made.as_ref()
    }
}

/// The cells around where `map` takes `area`, with one to spare for rounding.
fn mapped(area: CellRect, map: DAffine2) -> CellRect {
    if area.is_empty() {
        return area;
    }
    let half = area.size().as_dvec2() / 2.0;
    let centre = map.transform_point2(area.min.as_dvec2() + half);
    let reach = map.matrix2.abs() * half + 1.0;
    // Far enough out to be past every limit, and near enough to do sums with.
    let far = DVec2::splat(8.0 * f64::from(MAX_CELL));
    let [min, max] = [centre - reach, centre + reach + 1.0].map(|it| cell_at(it.clamp(-far, far)));
    CellRect::new(min, max)
}
