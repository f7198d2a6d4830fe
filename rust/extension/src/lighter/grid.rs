//! The methods that convert to cells, and that block and open them.

use godot::prelude::*;
use tile_lighter_core::glam::{DVec2, IVec2};
use tile_lighter_core::grid::{BitGrid, CellRect, WORLD, cell_at, centre_of};
use tile_lighter_core::limits::{check_filter, check_position};

use super::TileLighter;
use crate::input::{Checked, dvec2, guarded, rgb, vector2};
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
            let lattice = self.lattice();
            Ok(vector2(
                lattice
                    .cells_to_global()
                    .transform_point2(centre_of(lattice.cell(cell)?)),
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

    /// The top left corner of the box around `cell`, as a position local to the lighter.
    #[func]
    fn cell2pixel(&mut self, cell: Vector2i) -> Vector2 {
        guarded("TileLighter.cell2pixel", || {
            let local = Lattice::new(affine(global_transform(&self.base()))).global_to_cells();
            let lattice = self.lattice();
            let half_tile = lattice.layout.cells_to_tiles().inverse() * DVec2::splat(0.5);
            let corner = centre_of(lattice.cell(cell)?) - half_tile;
            Ok(vector2(
                (local * lattice.cells_to_global()).transform_point2(corner),
            ))
        })
        .unwrap_or_default()
    }

    /// Blocks `cell`, even one that `set_cell_open` opened.
    #[func]
    fn add_obstacle(&mut self, cell: Vector2i) {
        if let Some(cell) = guarded("TileLighter.add_obstacle", || self.cell(cell)) {
            self.edited().obstacles_mut().add(cell);
        }
    }

    /// Blocks each of `cells`, an array of Vector2i. If one is refused, none is added.
    #[func]
    fn add_obstacles(&mut self, cells: AnyArray) {
        let check = |entry: Variant| match entry.try_to() {
            Ok(cell) => self.cell(cell),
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
        if let Some(cell) = guarded("TileLighter.remove_obstacle", || self.cell(cell)) {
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
        if let Some(cell) = guarded("TileLighter.set_cell_open", || self.cell(cell)) {
            self.edited().obstacles_mut().set_open(cell, open);
        }
    }

    /// Multiplies the light that crosses `cell` by `color`, as glass, water or smoke does. White
    /// ends that. It does not block sight, and does not open an obstacle.
    #[func]
    fn set_cell_filter(&mut self, cell: Vector2i, color: Color) {
        guarded("TileLighter.set_cell_filter", || {
            let (cell, color) = (self.cell(cell)?, check_filter(rgb(color))?);
            self.edited().obstacles_mut().set_filter(cell, color);
            Ok(())
        });
    }

    /// Whether `cell` blocks light, by a call, a tile or an occluder.
    #[func]
    fn is_obstacle(&mut self, cell: Vector2i) -> bool {
        guarded("TileLighter.is_obstacle", || self.synced_cell(cell))
            .is_some_and(|cell| self.obstacle_cells(CellRect::of_cell(cell)).contains(cell))
    }

    /// Every cell that blocks light, row by row. It reads all the tiles, so avoid it in each frame.
    #[func]
    fn get_obstacles(&mut self) -> Array<Vector2i> {
        let world = self.synced();
        if world.follows_tiles {
            world.tiles.refresh(WORLD, &mut world.scene);
        }
        world
            .lattice()
            .sorted_tiles(world.scene.obstacles().cells().cells())
    }
}

impl TileLighter {
    /// The cell of the grid that a script calls `tile`. If the grid is numbered anew before it is
    /// next read, what was set by cell moves with it.
    #[inline]
    pub(super) fn cell(&self, tile: Vector2i) -> Checked<IVec2> {
        self.world.lattice().cell(tile)
    }

    /// As [`Self::cell`], and brings the world up to date.
    #[inline]
    pub(super) fn synced_cell(&mut self, tile: Vector2i) -> Checked<IVec2> {
        self.synced().lattice().cell(tile)
    }

    /// The grid as it lies at this moment.
    pub fn lattice(&mut self) -> &Lattice {
        self.world.sync(&self.node());
        self.world.lattice()
    }

    /// The obstacles, with the tiles of `checked` read in this step.
    pub fn obstacle_cells(&mut self, checked: CellRect) -> &BitGrid {
        self.world.check_tiles(checked);
        self.world.scene.obstacles().cells()
    }

    fn cell_under(&mut self, global: DVec2) -> Checked<Vector2i> {
        let lattice = self.lattice();
        Ok(lattice.tile(cell_at(check_position(lattice.position_of(global))?)))
    }
}
