//! The methods that ask what is lit and what is in sight.

use std::iter::once;

use godot::prelude::*;
use tile_lighter_core::glam::{IVec2, Vec3};
use tile_lighter_core::grid::{CellRect, cell_at};
use tile_lighter_core::limits::{check_length, check_position};

use super::TileLighter;
use crate::input::{check_cell, color, dvec2, guarded, vector2i};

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
    /// `texel_size`, `bands` and `max_brightness`. It needs no renderer.
    #[func]
    pub fn get_light_at(&mut self, position: Vector2) -> Color {
        let light = guarded("TileLighter.get_light_at", || {
            let look = self.look();
            let lattice = self.synced().lattice();
            let position = look.snap(
                check_position(lattice.position_of(dvec2(position)))?,
                lattice,
            );
            self.world.check_tiles_shading_cell(cell_at(position));
            Ok(self
                .sampler
                .light_at(&mut self.world.scene, position, look.detail, &look.tone))
        });
        color(light.unwrap_or_default())
    }

    /// Whether the line between the centres of two cells crosses no obstacle. The two cells do
    /// not block it, and the answer is the same both ways.
    #[func]
    fn has_line_of_sight(&mut self, from_cell: Vector2i, to_cell: Vector2i) -> bool {
        guarded("TileLighter.has_line_of_sight", || {
            let (from, to) = (check_cell(from_cell)?, check_cell(to_cell)?);
            let world = self.synced();
            world.check_tiles(along_line(from, to));
            Ok(world.scene.has_line_of_sight(from, to))
        })
        .unwrap_or_default()
    }

    /// The cells within `radius` that `cell` sees, in no set order. With `light_walls`, that
    /// includes the walls that face it.
    #[func]
    fn get_visible_cells(&mut self, cell: Vector2i, radius: f64) -> Array<Vector2i> {
        guarded("TileLighter.get_visible_cells", || {
            let (cell, radius) = (check_cell(cell)?, check_length("radius", radius)?);
            let world = self.synced();
            world.check_tiles(once(CellRect::of_cell(cell).grown(radius as i32)));
            Ok(world
                .scene
                .visible_cells(cell, radius)
                .cells()
                .map(vector2i)
                .collect())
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
    #[inline]
    fn cell_light(&mut self, method: &str, cell: Vector2i) -> Vec3 {
        guarded(method, || check_cell(cell)).map_or(Vec3::ZERO, |cell| {
            let world = self.synced();
            world.check_tiles_shading_cell(cell);
            world.scene.cell_light(cell)
        })
    }
}

/// Small rectangles that hold every cell which the line between two cells touches.
fn along_line(from: IVec2, to: IVec2) -> impl Iterator<Item = CellRect> + Clone {
    let pieces = (to - from).abs().max_element() / 32 + 1;
    let cell = move |piece: i32| {
        let share = (to - from).as_i64vec2() * i64::from(piece) / i64::from(pieces);
        CellRect::of_cell(from + share.as_ivec2())
    };
    (0..pieces).map(move |piece| cell(piece).union(cell(piece + 1)).grown(1))
}
