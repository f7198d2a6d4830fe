//! Changes that calls and properties make.

use godot::classes::TileMapLayer;
use godot::prelude::*;
use tile_lighter_core::bounce::BounceRules;
use tile_lighter_core::glam::{IVec2, Vec3};
use tile_lighter_core::grid::{CellRect, WORLD};
use tile_lighter_core::obstacles::Walls;
use tile_lighter_core::scene::Scene;
use tile_lighter_core::sight::SightRules;

use super::World;
use super::freshness::Need;
use crate::input::Checked;
use crate::lattice::Lattice;
use crate::tiles::ShapeRules;

/// Makes changes. Whoever has one has asked for a frame, and for the answers that follow to be worked
/// out again.
pub struct Editor<'a> {
    pub(super) world: &'a mut World,
}

impl Editor<'_> {
    /// For a change that does not depend on what else the scene holds.
    #[inline]
    pub fn scene(&mut self) -> &mut Scene {
        &mut self.world.scene
    }

    /// For a change that freezes what the obstacles of `area` are now.
    pub fn scene_with_obstacles(&mut self, area: CellRect) -> &mut Scene {
        self.world.read().scene(Need::Obstacles(area));
        &mut self.world.scene
    }

    #[inline]
    pub fn lattice(&mut self) -> &Lattice {
        self.world.refresh_grid();
        &self.world.lattice
    }

    /// The cell of the grid that a script calls `tile`. If the grid is later numbered anew, what was
    /// set by cell moves with it.
    #[inline]
    pub fn cell(&mut self, tile: Vector2i) -> Checked<IVec2> {
        self.lattice().cell(tile)
    }

    pub fn create_light(&mut self, global: Vector2, radius: f32, color: Vec3) -> Checked<i64> {
        let position = self.lattice().position(global)?;
        let World { handles, scene, .. } = self.world;
        handles.insert(global, position, radius, color, scene)
    }

    /// If one is refused, none moves.
    #[inline]
    pub fn move_lights(&mut self, ids: &[i64], globals: &[Vector2]) -> Checked<()> {
        let lattice = *self.lattice();
        let World { handles, scene, .. } = self.world;
        for (&id, &global) in ids.iter().zip(globals) {
            handles.get(id)?;
            lattice.position(global)?;
        }
        for (&id, &global) in ids.iter().zip(globals) {
            handles.get(id)?.place(global, &lattice, scene);
        }
        Ok(())
    }

    pub fn set_light_color(&mut self, id: i64, color: Vec3) -> Checked<()> {
        (self.world.handles.get(id)).map(|it| it.set_color(color, &mut self.world.scene))
    }

    pub fn set_light_radius(&mut self, id: i64, radius: f32) -> Checked<()> {
        (self.world.handles.get(id)).map(|it| it.set_radius(radius, &mut self.world.scene))
    }

    pub fn free_light(&mut self, id: i64) -> Checked<()> {
        self.world.handles.remove(id, &mut self.world.scene)
    }

    /// The first gives the grid from now on.
    pub fn set_layers(&mut self, layers: Array<Option<Gd<TileMapLayer>>>) {
        self.world.tiles.listed = layers;
        self.world.tiles.grid.forget_layer();
        self.world.invalidate();
    }

    /// The grid stays as it is.
    pub fn list_layer(&mut self, layer: Gd<TileMapLayer>, is_listed: bool) {
        let mut layers = self.world.tiles.living_listed();
        if !is_listed {
            // The grid must be known before its layer goes.
            self.world.refresh_grid();
            layers.retain(|it| *it != layer);
        } else if !layers.contains(&layer) {
            layers.push(layer);
        }
        self.world.tiles.listed = layers.into_iter().map(Some).collect();
        self.world.invalidate();
    }

    pub fn edit_walls(&mut self, edit: impl FnOnce(&mut Walls)) {
        let mut walls = self.world.scene.obstacles().walls();
        edit(&mut walls);
        self.world.scene.set_walls(walls);
    }

    pub fn edit_sight(&mut self, edit: impl FnOnce(&mut SightRules)) {
        let mut rules = self.world.scene.rules();
        edit(&mut rules);
        self.world.scene.set_rules(rules);
    }

    pub fn edit_shape_rules(&mut self, edit: impl FnOnce(&mut ShapeRules)) {
        self.world.tiles.edit_rules(edit);
        self.world.invalidate();
    }

    pub fn edit_bounce(&mut self, edit: impl FnOnce(&mut BounceRules)) {
        let mut rules = self.world.scene.bounce_rules();
        edit(&mut rules);
        if rules.share > 0.0 && self.world.tiles.read_colors() {
            self.world.invalidate();
        }
        self.world.scene.set_bounce_rules(rules);
    }

    pub fn set_follows_tiles(&mut self, follows: bool) {
        self.world.tile_checks.is_off = !follows;
        self.world.invalidate_with_tiles();
    }

    pub fn set_cell_size(&mut self, size: i32) {
        self.world.tiles.grid.set_cell_size(size);
        self.world.invalidate();
    }

    /// Finds the layers, and then reads these `tiles`, or else every layer and TileSet.
    pub fn refresh_tiles(&mut self, tiles: Option<CellRect>) {
        let world = &mut *self.world;
        if tiles.is_none() {
            world.tiles.forget_tile_sets();
        }
        world.read_news();
        world.read_layers();
        if let Some(tiles) = tiles {
            let area = world.lattice.layout.cells_around(tiles).intersection(WORLD);
            world.tiles.refresh(area, &mut world.scene);
        }
        world.invalidate();
    }

    /// Has the next answer read every node again.
    pub fn invalidate(&mut self) {
        self.world.invalidate();
    }
}
