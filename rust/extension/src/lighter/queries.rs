//! The methods that ask what is lit and what is in sight.

use godot::prelude::*;
use tile_lighter_core::limits::check_length;

use super::TileLighter;
use crate::input::color;

#[godot_api(secondary)]
impl TileLighter {
    /// The light of `cell`, with `ambient_color`. A channel can be above 1.
    #[func]
    fn get_cell_light(&mut self, cell: Vector2i) -> Color {
        color(self.ask_cell("get_cell_light", cell, |reader, cell| {
            reader.cell_light(cell)
        }))
    }

    /// The largest channel of `get_cell_light`.
    #[func]
    fn get_cell_brightness(&mut self, cell: Vector2i) -> f32 {
        self.ask_cell("get_cell_brightness", cell, |reader, cell| {
            reader.cell_light(cell).max_element()
        })
    }

    /// The light at a global `position`, as the style draws it on a flat white surface: with
    /// `texel_size`, `bands` and `max_brightness`. It needs no renderer, and ignores fog.
    #[func]
    fn get_light_at(&mut self, position: Vector2) -> Color {
        let look = self.look();
        color(self.ask("get_light_at", |reader| {
            let position = reader.lattice().position(position)?;
            Ok(reader.light_at(position, &look, &[], &[]))
        }))
    }

    /// Whether the line between the centres of two cells crosses no obstacle, and less haze than 1. The two
    /// cells do not block it, and the answer is the same both ways.
    #[func]
    fn has_line_of_sight(&mut self, from_cell: Vector2i, to_cell: Vector2i) -> bool {
        self.ask("has_line_of_sight", |reader| {
            let lattice = reader.lattice();
            let (from, to) = (lattice.cell(from_cell)?, lattice.cell(to_cell)?);
            Ok(reader.has_line_of_sight(from, to))
        })
    }

    /// The cells within `radius` that `cell` sees, in no set order. With `light_walls`, that
    /// includes the walls that face it.
    #[func]
    fn get_visible_cells(&mut self, cell: Vector2i, radius: f64) -> Array<Vector2i> {
        self.ask("get_visible_cells", |reader| {
            let lattice = *reader.lattice();
            let seen = reader.visible_cells(lattice.cell(cell)?, check_length("radius", radius)?);
            Ok(lattice.tiles(seen.cells(), seen.len()))
        })
    }

    /// Makes the next query see all that Godot does not announce: a light's parent that moved, an
    /// occluder that changed or a tile that was set since the first query of this step. The viewers
    /// explore from where they stand, so call it after each of several turns in one frame.
    #[func]
    fn force_update(&mut self) {
        self.edit("force_update", |editor| {
            editor.force_update();
            Ok(())
        });
    }
}
