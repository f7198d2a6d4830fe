//! The methods that convert to cells, and that block and open them.

use godot::prelude::*;
use tile_lighter_core::glam::DVec2;
use tile_lighter_core::grid::{CellRect, centre_of};
use tile_lighter_core::limits::{check_filter, check_position};

use super::TileLighter;
use crate::input::{Checked, dvec2, rgb, vector2};
use crate::lattice::{Lattice, affine};

#[godot_api(secondary)]
impl TileLighter {
    /// The cell at a global `position`.
    #[func]
    fn global_to_cell(&mut self, position: Vector2) -> Vector2i {
        self.ask("global_to_cell", |reader| {
            cell_under(reader.grid(), dvec2(position))
        })
    }

    /// The global position of the centre of `cell`.
    #[func]
    fn cell_to_global(&mut self, cell: Vector2i) -> Vector2 {
        self.ask("cell_to_global", |reader| {
            let lattice = reader.grid();
            let centre = centre_of(lattice.cell(cell)?);
            Ok(vector2(lattice.cells_to_global().transform_point2(centre)))
        })
    }

    /// The cell at `pixel`, a position local to the lighter.
    #[func]
    fn pixel2cell(&mut self, pixel: Vector2) -> Vector2i {
        self.ask("pixel2cell", |reader| {
            let global = affine(reader.lighter_transform()).transform_point2(dvec2(pixel));
            cell_under(reader.grid(), global)
        })
    }

    /// The top left corner of the box around `cell`, as a position local to the lighter.
    #[func]
    fn cell2pixel(&mut self, cell: Vector2i) -> Vector2 {
        self.ask("cell2pixel", |reader| {
            let local = Lattice::new(affine(reader.lighter_transform())).global_to_cells();
            let lattice = reader.grid();
            let half_tile = lattice.layout.cells_to_tiles().inverse() * DVec2::splat(0.5);
            let corner = centre_of(lattice.cell(cell)?) - half_tile;
            Ok(vector2(
                (local * lattice.cells_to_global()).transform_point2(corner),
            ))
        })
    }

    /// Blocks `cell`, even one that `set_cell_open` opened.
    #[func]
    fn add_obstacle(&mut self, cell: Vector2i) {
        self.edit_cell("add_obstacle", cell, |scene, cell| {
            scene.obstacles_mut().add(cell)
        });
    }

    /// Blocks each of `cells`, an array of Vector2i. If one is refused, none is added.
    #[func]
    fn add_obstacles(&mut self, cells: AnyArray) {
        self.edit("add_obstacles", |editor| {
            let lattice = *editor.lattice();
            let check = |entry: Variant| match entry.try_to() {
                Ok(cell) => lattice.cell(cell),
                Err(_) => {
                    Err(format!("cells holds {entry}, but must hold only Vector2i values").into())
                }
            };
            for cell in cells
                .iter_shared()
                .map(check)
                .collect::<Checked<Vec<_>>>()?
            {
                editor.scene().obstacles_mut().add(cell);
            }
            Ok(())
        });
    }

    /// Undoes `add_obstacle`. A tile in that cell still blocks: see `set_cell_open`.
    #[func]
    fn remove_obstacle(&mut self, cell: Vector2i) {
        self.edit_cell("remove_obstacle", cell, |scene, cell| {
            scene.obstacles_mut().remove(cell)
        });
    }

    /// Undoes every `add_obstacle`. Tiles and occluders still block.
    #[func]
    fn clear_obstacles(&mut self) {
        self.edit("clear_obstacles", |editor| {
            editor.scene().obstacles_mut().clear_added();
            Ok(())
        });
    }

    /// Lets light and sight through `cell` whatever blocks it, as an open door does, or ends that.
    #[func]
    fn set_cell_open(&mut self, cell: Vector2i, open: bool) {
        self.edit_cell("set_cell_open", cell, |scene, cell| {
            scene.obstacles_mut().set_open(cell, open)
        });
    }

    /// Multiplies the light that crosses `cell` by `color`, as glass, water or smoke does. White
    /// ends that. It does not block sight, and does not open an obstacle.
    #[func]
    fn set_cell_filter(&mut self, cell: Vector2i, color: Color) {
        self.edit("set_cell_filter", |editor| {
            let (cell, color) = (editor.cell(cell)?, check_filter(rgb(color))?);
            editor.scene().obstacles_mut().set_filter(cell, color);
            Ok(())
        });
    }

    /// Whether `cell` blocks light, by a call, a tile or an occluder.
    #[func]
    fn is_obstacle(&mut self, cell: Vector2i) -> bool {
        self.ask_cell("is_obstacle", cell, |reader, cell| {
            reader.obstacles_in(CellRect::of_cell(cell)).contains(cell)
        })
    }

    /// Every cell that blocks light, row by row. It reads all the tiles, so avoid it in each frame.
    #[func]
    fn get_obstacles(&mut self) -> Array<Vector2i> {
        let mut reader = self.world.read();
        let lattice = *reader.lattice();
        lattice.sorted_tiles(reader.all_obstacles().cells())
    }
}

fn cell_under(lattice: &Lattice, global: DVec2) -> Checked<Vector2i> {
    Ok(lattice.tile(
        lattice
            .layout
            .tiling
            .cell_at(check_position(lattice.position_of(global))?),
    ))
}
