//! The methods for fog of war.

use godot::global::Error;
use godot::prelude::*;
use tile_lighter_core::fog::{BadExplored, Visibility, load_explored, save_explored};
use tile_lighter_core::grid::ChunkSet;

use super::TileLighter;
use crate::input::{Checked, check_rect, guarded};

/// The most cells that one call takes one by one. As an array they fill 400 MB.
const MOST_CELLS: usize = 1 << 24;

#[godot_api(secondary)]
impl TileLighter {
    /// What the viewers that reveal fog know of `cell`: one of the `CELL_` constants. It is tracked
    /// whether or not `fog_of_war` draws it.
    #[func]
    fn get_cell_visibility(&mut self, cell: Vector2i) -> i64 {
        let cell = guarded("TileLighter.get_cell_visibility", || self.synced_cell(cell));
        self.world.check_tiles_of_fog();
        match cell.map(|it| self.world.scene.visibility(it)) {
            Some(Visibility::Visible) => Self::CELL_VISIBLE,
            Some(Visibility::Remembered) => Self::CELL_REMEMBERED,
            _ => Self::CELL_UNSEEN,
        }
    }

    /// The cells that are remembered or visible, row by row. More than 16,777,216 are an error.
    #[func]
    fn get_explored_cells(&mut self) -> Array<Vector2i> {
        guarded("TileLighter.get_explored_cells", || {
            self.synced().check_tiles_of_fog();
            let (lattice, explored) = (*self.world.lattice(), self.world.scene.explored());
            check_count("the explored map", explored.count() as u64)?;
            Ok(lattice.sorted_tiles(explored.cells()))
        })
        .unwrap_or_default()
    }

    /// Makes the cells of `rect` remembered, as a map does.
    #[func]
    fn reveal(&mut self, rect: Rect2i) {
        guarded("TileLighter.reveal", || {
            let (tiles, layout) = (check_rect(rect)?, self.synced().lattice().layout);
            if layout.is_plain() {
                return Ok(self.edited().reveal(tiles)?);
            }
            check_count("rect", tiles.area())?;
            Ok(self
                .edited()
                .reveal_cells(&tiles.cells().map(|it| layout.cell_of(it)).collect())?)
        });
    }

    /// Forgets every cell that is not visible now.
    #[func]
    fn clear_explored(&mut self) {
        self.synced().check_tiles_of_fog();
        self.edited().set_explored(ChunkSet::default());
    }

    /// The explored cells as compact bytes for `load_explored`, the same on every platform.
    #[func]
    fn save_explored(&mut self) -> PackedByteArray {
        self.synced().check_tiles_of_fog();
        let (layout, cells) = (self.world.lattice().layout, self.world.scene.explored());
        // The bytes hold the layer's own numbers, so they can be loaded before the layer is there.
        let tiles = (!layout.is_plain()).then(|| cells.mapped(|it| layout.tile_of(it)));
        save_explored(tiles.as_ref().unwrap_or(cells)).into()
    }

    /// Replaces the explored cells with those from `save_explored`. Bytes that are cut, corrupt,
    /// too large or from a later release give an error, and change nothing.
    #[func]
    fn load_explored(&mut self, bytes: PackedByteArray) -> Error {
        let tiles = match load_explored(bytes.as_slice()) {
            Ok(tiles) => tiles,
            Err(fault) => {
                godot_error!("TileLighter.load_explored: {fault}.");
                return match fault {
                    BadExplored::Foreign | BadExplored::Newer(_) => Error::ERR_FILE_UNRECOGNIZED,
                    BadExplored::Corrupt => Error::ERR_FILE_CORRUPT,
                    BadExplored::Oversized => Error::ERR_INVALID_DATA,
                };
            }
        };
        self.synced().check_tiles_of_fog();
        let layout = self.world.lattice().layout;
        let cells = if layout.is_plain() {
            tiles
        } else {
            tiles.mapped(|it| layout.cell_of(it))
        };
        self.edited().set_explored(cells);
        Error::OK
    }
}

fn check_count(name: &str, count: u64) -> Checked<()> {
    let refusal = || format!("{name} has {count} cells, but must have at most {MOST_CELLS}").into();
    (count <= MOST_CELLS as u64)
        .then_some(())
        .ok_or_else(refusal)
}
