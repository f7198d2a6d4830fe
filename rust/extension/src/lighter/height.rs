//! The methods for low obstacles and for indoors.

use godot::prelude::*;
use tile_lighter_core::limits::{MAX_HEIGHT, check_number};

use tile_lighter_core::obstacles::Mark;

use super::TileLighter;

#[godot_api(secondary)]
impl TileLighter {
    /// Makes `cell` a low obstacle of this `height`, up to 16 cells, whatever its tile. Its shadows end,
    /// and sight and flood pass over it if it is lower than 1. 0 undoes that.
    #[func]
    fn set_cell_height(&mut self, cell: Vector2i, height: f64) {
        self.edit("set_cell_height", |editor| {
            let (cell, height) = (
                editor.cell(cell)?,
                check_number("height", height, MAX_HEIGHT)?,
            );
            editor.scene().obstacles_mut().set_cell_height(cell, height);
            Ok(())
        });
    }

    /// Has `cell` get no sun, and `indoor_color` in place of the ambient light, or undoes that. A tile
    /// with the custom data `indoors` keeps its cell indoors.
    #[func]
    fn set_cell_indoors(&mut self, cell: Vector2i, indoors: bool) {
        self.edit_cell("set_cell_indoors", cell, |scene, cell| {
            scene.obstacles_mut().set_mark(cell, Mark::Indoors, indoors);
        });
    }
}
