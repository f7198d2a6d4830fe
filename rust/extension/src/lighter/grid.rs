//! The methods that convert to cells, and that block and open them.

use std::iter::once;

use godot::prelude::*;
use tile_lighter_core::glam::DVec2;
use tile_lighter_core::grid::{CellRect, cell_at, centre_of};
use tile_lighter_core::limits::{WORLD, check_position};

use super::TileLighter;
use crate::input::{Checked, check_cell, dvec2, guarded, vector2, vector2i};
use crate::lattice::{Lattice, affine, global_transform};

#[godot_api(secondary)]
impl TileLighter {
    /// The cell at a global `position`.
    #[func]
    fn global_to_cell(&mut self, position: Vector2) -> Vector2i {
        guarded("TileLighter.global_to_cell", || {
            self.cell_under(dvec2(position))
        })
        .unwrap_or_default()
    }

    /// The global position of the centre of `cell`.
    #[func]
    fn cell_to_global(&mut self, cell: Vector2i) -> Vector2 {
        guarded("TileLighter.cell_to_global", || {
            let centre = centre_of(check_cell(cell)?);
            Ok(vector2(
                self.lattice().cells_to_global().transform_point2(centre),
            ))
        })
        .unwrap_or_default()
    }

    /// The cell at `pixel`, a position local to the lighter.
    #[func]
    fn pixel2cell(&mut self, pixel: Vector2) -> Vector2i {
        let global = affine(global_transform(&self.base())).transform_point2(dvec2(pixel));
        guarded("TileLighter.pixel2cell", || self.cell_under(global)).unwrap_or_default()
    }

    /// The top left corner of `cell`, as a position local to the lighter.
    #[func]
    fn cell2pixel(&mut self, cell: Vector2i) -> Vector2 {
        guarded("TileLighter.cell2pixel", || {
            let corner = check_cell(cell)?.as_dvec2();
            let local = Lattice::new(affine(global_transform(&self.base()))).global_to_cells();
            Ok(vector2(
                (local * self.lattice().cells_to_global()).transform_point2(corner),
            ))
        })
        .unwrap_or_default()
    }

    /// Blocks `cell`, even one that `set_cell_open` opened.
    #[func]
    fn add_obstacle(&mut self, cell: Vector2i) {
        if let Some(cell) = guarded("TileLighter.add_obstacle", || check_cell(cell)) {
            self.edited().obstacles_mut().add(cell);
        }
    }

    /// Blocks each of `cells`, an array of Vector2i. If one is refused, none is added.
    #[func]
    fn add_obstacles(&mut self, cells: AnyArray) {
        let check = |entry: Variant| match entry.try_to() {
            Ok(cell) => check_cell(cell),
            Err(_) => {
                Err(format!("cells holds {entry}, but must hold only Vector2i values").into())
            }
        };
        let check_all = || cells.iter_shared().map(check).collect::<Checked<Vec<_>>>();
        let cells = guarded("TileLighter.add_obstacles", check_all).unwrap_or_default();
        let obstacles = self.edited().obstacles_mut();
        for cell in cells {
            obstacles.add(cell);
        }
    }

    /// Undoes `add_obstacle`. A tile in that cell still blocks: see `set_cell_open`.
    #[func]
    fn remove_obstacle(&mut self, cell: Vector2i) {
        if let Some(cell) = guarded("TileLighter.remove_obstacle", || check_cell(cell)) {
            self.edited().obstacles_mut().remove(cell);
        }
    }

    /// Undoes every `add_obstacle`. Tiles and occluders still block.
    #[func]
    fn clear_obstacles(&mut self) {
        self.edited().obstacles_mut().clear_added();
    }

    /// Lets light and sight through `cell` whatever blocks it, as an open door does, or ends that.
    #[func]
    fn set_cell_open(&mut self, cell: Vector2i, open: bool) {
        if let Some(cell) = guarded("TileLighter.set_cell_open", || check_cell(cell)) {
            self.edited().obstacles_mut().set_open(cell, open);
        }
    }

    /// Whether `cell` blocks light, by a call, a tile or an occluder.
    #[func]
    fn is_obstacle(&mut self, cell: Vector2i) -> bool {
        guarded("TileLighter.is_obstacle", || check_cell(cell)).is_some_and(|cell| {
            let world = self.synced();
            world.check_tiles(once(CellRect::of_cell(cell)));
            world.scene.obstacles().cells().contains(cell)
        })
    }

    /// Every cell that blocks light, row by row. It reads all the tiles, so avoid it in each frame.
    #[func]
    fn get_obstacles(&mut self) -> Array<Vector2i> {
        let world = self.synced();
        if world.follows_tiles {
            world.tiles.refresh(WORLD, world.scene.obstacles_mut());
        }
        let mut cells: Vec<_> = world.scene.obstacles().cells().cells().collect();
        cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
        cells.into_iter().map(vector2i).collect()
    }
}

impl TileLighter {
    /// The grid as it lies at this moment.
    fn lattice(&mut self) -> &Lattice {
        self.world.sync_grid(&self.node());
        self.world.lattice()
    }

    fn cell_under(&mut self, global: DVec2) -> Checked<Vector2i> {
        Ok(vector2i(cell_at(check_position(
            self.lattice().position_of(global),
        )?)))
    }
}
