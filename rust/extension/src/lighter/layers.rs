//! The methods that choose and read tile layers.

use godot::classes::TileMapLayer;
use godot::prelude::*;

use tile_lighter_core::grid::WORLD;

use super::TileLighter;
use crate::input::{check_rect, guarded};

#[godot_api(secondary)]
impl TileLighter {
    /// Adds `layer` to `tile_layers`, once. While that list has a layer, no other is found by itself.
    #[func]
    fn add_tile_layer(&mut self, layer: Option<Gd<TileMapLayer>>) {
        self.list_layer("TileLighter.add_tile_layer", layer, true);
    }

    /// Takes `layer` out of `tile_layers`. The cells keep their place and their numbers.
    #[func]
    fn remove_tile_layer(&mut self, layer: Option<Gd<TileMapLayer>>) {
        self.list_layer("TileLighter.remove_tile_layer", layer, false);
    }

    /// Reads the tiles of `rect` now. With no `rect`, reads every layer and TileSet.
    ///
    /// Call it to see a tile edit in the same frame, or if `follow_tiles` is off.
    #[func]
    fn refresh_tiles(&mut self, #[opt(default = Rect2i::default())] rect: Rect2i) {
        let Some(area) = guarded("TileLighter.refresh_tiles", || check_rect(rect)) else {
            return;
        };
        self.layers_changed();
        if rect == Rect2i::default() {
            self.world.tiles.forget_tile_sets();
            self.synced();
        } else {
            let world = self.synced();
            let area = world
                .lattice()
                .layout
                .cells_around(area)
                .intersection(WORLD);
            world.tiles.refresh(area, &mut world.scene);
        }
    }
}

impl TileLighter {
    fn list_layer(&mut self, method: &str, layer: Option<Gd<TileMapLayer>>, listed: bool) {
        let check = || layer.ok_or("layer is null, but must be a TileMapLayer".into());
        let Some(layer) = guarded(method, check) else {
            return;
        };
        let mut layers = self.world.tiles.living_listed();
        if !listed {
            // The grid must be known before its layer goes.
            self.synced();
            layers.retain(|it| *it != layer);
        } else if !layers.contains(&layer) {
            layers.push(layer);
        }
        self.world.tiles.listed = layers.into_iter().map(Some).collect();
        self.layers_changed();
    }

    pub(super) fn layers_changed(&mut self) {
        self.world.outdate();
        self.request_frame();
    }
}
