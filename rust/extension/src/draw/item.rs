use godot::classes::RenderingServer;
use godot::classes::rendering_server::CanvasItemTextureFilter;
use godot::prelude::*;

/// Owns a canvas item that Godot neither lights nor interpolates.
pub struct Item(Rid);

impl Item {
    pub fn new() -> Self {
        let mut server = RenderingServer::singleton();
        let rid = server.canvas_item_create();
        server.canvas_item_set_light_mask(rid, 0);
        server.canvas_item_set_interpolated(rid, false);
        server.canvas_item_set_default_texture_filter(rid, CanvasItemTextureFilter::NEAREST);
        Self(rid)
    }

    pub fn rid(&self) -> Rid {
        self.0
    }
}

impl Drop for Item {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.0);
    }
}
