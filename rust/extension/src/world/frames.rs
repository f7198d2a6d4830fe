//! Reads the tree as a frame draws it, and keeps a picture of the scene for each view.
//!
//! A frame may show things between two physics ticks. It explores nothing, and leaves the world stale,
//! so a game gets the same answers whether or not it is drawn.

use godot::classes::{Engine, Material, RenderingServer, TileMapLayer};
use godot::prelude::*;
use tile_lighter_core::grid::{BitGrid, CellRect};
use tile_lighter_core::light::{MaskGroups, Overlap};
use tile_lighter_core::obstacles::Obstacles;
use tile_lighter_core::picture::{Framing, Picture};

use super::freshness::Need;
use super::tile_checks::Shown;
use super::{Reader, World};
use crate::tiles::Thoroughness;

impl World {
    /// Until [`Self::end_frame`], everything is read where this frame draws it.
    pub fn begin_frame(&mut self) {
        let glides = self.lighter.get_tree().is_physics_interpolation_enabled();
        self.clock.tick_fraction =
            glides.then(|| Engine::singleton().get_physics_interpolation_fraction() as f32);
        // What is read from here on is in this frame already.
        self.has_requested_frame = true;
        self.invalidate_with_tiles();
    }

    pub fn end_frame(&mut self) {
        (self.clock.tick_fraction, self.has_requested_frame) = (None, false);
        self.invalidate_with_tiles();
    }
}

impl<'a> Reader<'a> {
    /// Whether there is a grid to draw on.
    pub fn can_draw(&mut self) -> bool {
        self.lattice().is_usable()
    }

    /// The layer that the grid moves with, if that is not the lighter.
    pub fn grid_layer(&mut self) -> Option<Gd<TileMapLayer>> {
        self.scene(Need::NoTiles);
        self.world.tiles.grid.layer().cloned()
    }

    /// The pixels of art along a cell's side.
    pub fn art_pixels(&mut self) -> f64 {
        self.scene(Need::NoTiles);
        self.world.tiles.grid.art_pixels()
    }

    /// The materials that tiles have of their own.
    pub fn tile_materials(&mut self) -> Vec<Gd<Material>> {
        self.scene(Need::NoTiles);
        self.world.tiles.materials().cloned().collect()
    }

    pub fn mask_groups(&mut self) -> MaskGroups {
        MaskGroups::of(self.scene(Need::NoTiles).item_masks())
    }

    /// The cells around all the tiles of the layers.
    pub fn cells_of_tiles(&mut self) -> CellRect {
        let lattice = *self.lattice();
        self.world.tiles.used_cells(&lattice)
    }

    /// The cells that have a tile, which are right within these `areas`, and a number that changes when they do.
    pub fn tiled_cells(&mut self, areas: impl Iterator<Item = CellRect>) -> (&BitGrid, u64) {
        self.scene(Need::NoTiles);
        areas.for_each(|it| self.world.tile_checks.want(it));
        self.world.check_wanted(frame_thoroughness());
        self.world.scene.tiled_cells()
    }

    /// For what holds of all the obstacles, and not of certain cells.
    pub fn obstacles(&mut self) -> &Obstacles {
        self.scene(Need::NoTiles).obstacles()
    }

    pub fn has_lows(&mut self) -> bool {
        self.scene(Need::NoTiles).has_lows()
    }

    pub fn sun_count(&mut self) -> usize {
        self.scene(Need::NoTiles).suns().len()
    }

    pub fn overlap(&mut self) -> Overlap {
        self.scene(Need::NoTiles).overlap()
    }

    /// The pictures of these views.
    pub fn paint(
        mut self,
        framings: impl ExactSizeIterator<Item = Framing> + Clone,
    ) -> &'a [Picture] {
        self.scene(Need::NoTiles);
        let world = self.world;
        let views = framings.clone().map(|it| Shown {
            area: it.area,
            has_fog: it.shows_fog,
            is_near: it.is_near(),
        });
        world.check_tiles_shading(views, frame_thoroughness());
        if framings.clone().any(|it| it.shows_fog) {
            world.scene.preview_fog();
        }
        world.pictures.resize_with(framings.len(), Picture::default);
        let mut has_painted = false;
        for (number, (picture, framing)) in world.pictures.iter_mut().zip(framings).enumerate() {
            has_painted |= picture.update(&mut world.scene, framing, number);
        }
        world.meter.uploads += u32::from(has_painted);
        world.clock.was_drawn = true;
        &world.pictures
    }
}

fn frame_thoroughness() -> Thoroughness {
    Thoroughness::Frame {
        is_still: !RenderingServer::singleton().has_changed(),
    }
}
