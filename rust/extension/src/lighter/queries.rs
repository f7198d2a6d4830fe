//! The methods that ask what is lit and what is in sight.

use godot::prelude::*;
use tile_lighter_core::flood::LampId;
use tile_lighter_core::glam::{DVec2, IVec2, Vec3};
use tile_lighter_core::grid::{CellRect, cell_at};
use tile_lighter_core::light::LightId;
use tile_lighter_core::limits::check_length;

use super::TileLighter;
use crate::input::{color, guarded};

#[godot_api(secondary)]
impl TileLighter {
    /// The light of `cell`, with `ambient_color`. A channel can be above 1.
    #[func]
    fn get_cell_light(&mut self, cell: Vector2i) -> Color {
        color(self.cell_light("TileLighter.get_cell_light", cell))
    }

    /// The largest channel of `get_cell_light`.
    #[func]
    fn get_cell_brightness(&mut self, cell: Vector2i) -> f32 {
        self.cell_light("TileLighter.get_cell_brightness", cell)
            .max_element()
    }

    /// The light at a global `position`, as the style draws it on a flat white surface: with
    /// `texel_size`, `bands` and `max_brightness`. It needs no renderer, and ignores fog.
    #[func]
    fn get_light_at(&mut self, position: Vector2) -> Color {
        let position = guarded("TileLighter.get_light_at", || {
            self.synced().lattice().position(position)
        });
        color(position.map_or(Vec3::ZERO, |it| self.light_at(it, &[], &[])))
    }

    /// Whether the line between the centres of two cells crosses no obstacle. The two cells do
    /// not block it, and the answer is the same both ways.
    #[func]
    fn has_line_of_sight(&mut self, from_cell: Vector2i, to_cell: Vector2i) -> bool {
        guarded("TileLighter.has_line_of_sight", || {
            let (from, to) = (self.synced_cell(from_cell)?, self.cell(to_cell)?);
            along_line(from, to, |area| self.world.check_tiles(area));
            Ok(self.world.scene.has_line_of_sight(from, to))
        })
        .unwrap_or_default()
    }

    /// The cells within `radius` that `cell` sees, in no set order. With `light_walls`, that
    /// includes the walls that face it.
    #[func]
    fn get_visible_cells(&mut self, cell: Vector2i, radius: f64) -> Array<Vector2i> {
        guarded("TileLighter.get_visible_cells", || {
            let (cell, radius) = (self.synced_cell(cell)?, check_length("radius", radius)?);
            self.world
                .check_tiles(CellRect::of_cell(cell).grown(radius as i32));
            let layout = self.world.lattice().layout;
            let seen = self.world.scene.visible_cells(cell, radius);
            Ok(self.cell_arrays.make(layout, seen.cells(), seen.len()))
        })
        .unwrap_or_default()
    }

    /// Makes the next query see all that Godot does not announce: a light's parent that moved, an
    /// occluder that changed or a tile that was set since the first query of this frame.
    #[func]
    fn force_update(&mut self) {
        self.world.outdate_tiles();
        self.synced();
    }
}

impl TileLighter {
    /// The light that is drawn at `position`, less that of some lights and lamps.
    pub(super) fn light_at(
        &mut self,
        position: DVec2,
        lights: &[LightId],
        lamps: &[LampId],
    ) -> Vec3 {
        let look = self.look();
        let position = look.snap(position, self.world.lattice());
        self.world.check_tiles_shading_cell(cell_at(position));
        (self.world.scene).without(lights, lamps, |scene| {
            self.sampler
                .light_at(scene, position, look.detail, &look.tone)
        })
    }

    #[inline]
    fn cell_light(&mut self, method: &str, cell: Vector2i) -> Vec3 {
        guarded(method, || self.synced_cell(cell))
            .map_or(Vec3::ZERO, |cell| self.world.cell_light(cell))
    }
}

/// Visits small rectangles that hold every cell which the line between two cells touches.
#[inline]
fn along_line(from: IVec2, to: IVec2, mut visit: impl FnMut(CellRect)) {
    let pieces = (to - from).abs().max_element() / 32 + 1;
    if pieces == 1 {
        return visit(CellRect::new(from.min(to), from.max(to) + 1));
    }
    let cell = |piece: i32| {
        let share = (to - from).as_i64vec2() * i64::from(piece) / i64::from(pieces);
        CellRect::of_cell(from + share.as_ivec2())
    };
    (0..pieces).for_each(|piece| visit(cell(piece).union(cell(piece + 1)).grown(1)));
}
