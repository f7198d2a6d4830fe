//! The methods for fog of war.

use godot::global::Error;
use godot::prelude::*;
use tile_lighter_core::fog::{BadExplored, ExploredMap, Visibility};

use super::TileLighter;
use crate::input::{Checked, check_rect};

/// The most cells that one call takes one by one. As an array they fill 400 MB.
const MOST_CELLS: usize = 1 << 24;

#[godot_api(secondary)]
impl TileLighter {
    /// What the viewers that reveal fog know of `cell`: one of the `CELL_` constants. It is tracked
    /// whether or not `fog_of_war` draws it.
    #[func]
    fn get_cell_visibility(&mut self, cell: Vector2i) -> i64 {
        self.ask_cell("get_cell_visibility", cell, |reader, cell| {
            match reader.visibility(cell) {
                Visibility::Visible => Self::CELL_VISIBLE,
                Visibility::Remembered => Self::CELL_REMEMBERED,
                Visibility::Unseen => Self::CELL_UNSEEN,
            }
        })
    }

    /// The cells that are remembered or visible, row by row. More than 16,777,216 are an error.
    #[func]
    fn get_explored_cells(&mut self) -> Array<Vector2i> {
        self.ask("get_explored_cells", |reader| {
            let (lattice, explored) = (*reader.lattice(), reader.fog().explored());
            check_count("the explored map", explored.count() as u64)?;
            Ok(lattice.sorted_tiles(explored.cells()))
        })
    }

    /// Makes the cells of `rect` remembered, as a map does.
    #[func]
    fn reveal(&mut self, rect: Rect2i) {
        self.edit("reveal", |editor| {
            let (tiles, layout) = (check_rect(rect)?, editor.lattice().layout);
            if layout.is_plain() {
                return Ok(editor.scene().reveal(tiles)?);
            }
            check_count("rect", tiles.area())?;
            let cells = tiles.cells().map(|it| layout.cell_of(it)).collect();
            Ok(editor.scene().reveal_cells(&cells)?)
        });
    }

    /// Forgets every cell. The viewers explore anew from where the step, or the next question about
    /// the fog, finds them.
    #[func]
    fn clear_explored(&mut self) {
        self.edit("clear_explored", |editor| {
            editor.set_explored(ExploredMap::default());
            Ok(())
        });
    }

    /// The explored cells as compact bytes for `load_explored`, the same on every platform.
    #[func]
    fn save_explored(&mut self) -> PackedByteArray {
        self.world.read().explored_map().save().into()
    }

    /// Replaces the explored cells with those from `save_explored`. Bytes that are cut, corrupt,
    /// too large or from a later release give an error, and change nothing.
    #[func]
    fn load_explored(&mut self, bytes: PackedByteArray) -> Error {
        let map = ExploredMap::load(bytes.as_slice());
        let code = match map {
            Ok(_) => Error::ERR_UNAVAILABLE,
            Err(BadExplored::Foreign | BadExplored::Newer(_)) => Error::ERR_FILE_UNRECOGNIZED,
            Err(BadExplored::Corrupt) => Error::ERR_FILE_CORRUPT,
            Err(BadExplored::Oversized) => Error::ERR_INVALID_DATA,
        };
        let loaded = self.edit("load_explored", |editor| {
            editor.set_explored(map?);
            Ok(())
        });
        loaded.map_or(code, |()| Error::OK)
    }
}

fn check_count(name: &str, count: u64) -> Checked<()> {
    let refusal = || format!("{name} has {count} cells, but must have at most {MOST_CELLS}").into();
    (count <= MOST_CELLS as u64)
        .then_some(())
        .ok_or_else(refusal)
}
