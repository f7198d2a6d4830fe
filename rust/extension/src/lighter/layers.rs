//! The methods that choose and read tile layers.

use godot::classes::TileMapLayer;
use godot::prelude::*;

use super::TileLighter;
use crate::input::check_rect;

#[godot_api(secondary)]
impl TileLighter {
    /// Adds `layer` to `tile_layers`, once. While that list has a layer, no other is found by itself.
    #[func]
    fn add_tile_layer(&mut self, layer: Option<Gd<TileMapLayer>>) {
        self.list_layer("add_tile_layer", layer, true);
    }

    /// Takes `layer` out of `tile_layers`. The cells keep their place and their numbers.
    #[func]
    fn remove_tile_layer(&mut self, layer: Option<Gd<TileMapLayer>>) {
        self.list_layer("remove_tile_layer", layer, false);
    }

    /// Reads the tiles of `rect` now. With no `rect`, reads every layer and TileSet.
    ///
    /// Call it to see a tile edit in the same frame, or if `follow_tiles` is off.
    #[func]
    fn refresh_tiles(&mut self, #[opt(default = Rect2i::default())] rect: Rect2i) {
        self.edit("refresh_tiles", |editor| {
            editor.refresh_tiles(Some(check_rect(rect)?).filter(|_| rect != Rect2i::default()));
            Ok(())
        });
    }
}

impl TileLighter {
    fn list_layer(&mut self, method: &str, layer: Option<Gd<TileMapLayer>>, listed: bool) {
        self.edit(method, |editor| {
            editor.list_layer(
                layer.ok_or("layer is null, but must be a TileMapLayer")?,
                listed,
            );
            Ok(())
        });
    }
}
