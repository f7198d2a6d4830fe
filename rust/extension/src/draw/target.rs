use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};

use godot::classes::rendering_server::{ViewportClearMode, ViewportUpdateMode};
use godot::classes::{Engine, RenderingServer};
use godot::init::GdextBuild;
use godot::prelude::*;
use tile_lighter_core::glam::IVec2;

use super::item::Item;
use super::texture::roomy;
use crate::lock;

/// The viewport of each target, and the frame in which it was last drawn.
static LAST_DRAWN: Mutex<BTreeMap<Rid, i32>> = Mutex::new(BTreeMap::new());

fn last_drawn() -> MutexGuard<'static, BTreeMap<Rid, i32>> {
    lock(&LAST_DRAWN)
}

/// The GPU's time for all the passes of the last frame. Measuring has a cost, so it starts only when
/// this is first asked.
pub fn gpu_milliseconds() -> f64 {
    let (mut server, frame) = (
        RenderingServer::singleton(),
        Engine::singleton().get_frames_drawn(),
    );
    let mut total = 0.0;
    for (&viewport, _) in last_drawn().iter().filter(|it| it.1 + 1 >= frame) {
        server.viewport_set_measure_render_time(viewport, true);
        total += server.viewport_get_measured_render_time_gpu(viewport);
    }
    total
}

/// Whether [`Contents::Light`] has a full alpha channel. Before Godot 4.6 the Mobile renderer gives an
/// HDR viewport ten bits a colour and two of alpha.
pub fn light_has_alpha() -> bool {
    RenderingServer::singleton().get_current_rendering_method() != "mobile"
        || GdextBuild::since_api("4.6")
}

/// What a [`Target`] holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    /// Four exact bytes a texel.
    Bytes,
    /// Half floats, where the renderer has them.
    Light,
}

/// Owns a viewport that a pass draws into, with a canvas of its own. It is drawn only when asked.
pub struct Target {
    viewport: Rid,
    canvas: Rid,
    size: IVec2,
    drawn_before: Rid,
}

impl Target {
    pub fn new(contents: Contents) -> Self {
        let mut server = RenderingServer::singleton();
        let (viewport, canvas) = (server.viewport_create(), server.canvas_create());
        server.viewport_attach_canvas(viewport, canvas);
        server.viewport_set_disable_3d(viewport, true);
        server.viewport_set_clear_mode(viewport, ViewportClearMode::NEVER);
        server.viewport_set_update_mode(viewport, ViewportUpdateMode::DISABLED);
        // Compatibility gives an opaque viewport only two bits of alpha.
        server.viewport_set_transparent_background(viewport, true);
        server.viewport_set_use_hdr_2d(viewport, contents == Contents::Light);
        Self {
            viewport,
            canvas,
            size: IVec2::ZERO,
            drawn_before: Rid::Invalid,
        }
    }

    pub fn viewport(&self) -> Rid {
        self.viewport
    }

    pub fn canvas(&self) -> Rid {
        self.canvas
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// It stays the same when the size changes.
    pub fn texture(&self) -> Rid {
        RenderingServer::singleton().viewport_get_texture(self.viewport)
    }

    /// An item on its canvas, whose units are texels.
    pub fn new_item(&self) -> Item {
        let item = Item::new();
        RenderingServer::singleton().canvas_item_set_parent(item.rid(), self.canvas);
        item
    }

    /// Has it drawn before `viewport` in every frame, and before all that are less deeply nested.
    pub fn draw_before(&mut self, viewport: Rid) {
        if std::mem::replace(&mut self.drawn_before, viewport) != viewport {
            let mut server = RenderingServer::singleton();
            server.viewport_set_parent_viewport(self.viewport, viewport);
            // The server sorts its viewports again only when one is switched on or off.
            server.viewport_set_active(self.viewport, false);
            server.viewport_set_active(self.viewport, true);
        }
    }

    /// Makes it at least `needed` in size, and tells whether that lost what it held.
    pub fn fit(&mut self, needed: IVec2, limit: i32) -> bool {
        // A viewport with a side of one pixel is never drawn.
        let needed = needed.max(IVec2::splat(2));
        let size = IVec2::new(
            roomy(self.size.x, needed.x, limit),
            roomy(self.size.y, needed.y, limit),
        );
        let is_new = std::mem::replace(&mut self.size, size) != size;
        if is_new {
            let mut server = RenderingServer::singleton();
            server.viewport_set_size(self.viewport, size.x, size.y);
            // A new texture can hold anything, and passes leave out texels that are not in view. A NaN there would
            // spoil a filtered read of the texel beside it, though its weight is zero.
            server.viewport_set_clear_mode(self.viewport, ViewportClearMode::ONLY_NEXT_FRAME);
        }
        is_new
    }

    /// Has it drawn in this frame.
    pub fn redraw(&self) {
        RenderingServer::singleton()
            .viewport_set_update_mode(self.viewport, ViewportUpdateMode::ONCE);
        last_drawn().insert(self.viewport, Engine::singleton().get_frames_drawn());
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        let mut server = RenderingServer::singleton();
        last_drawn().remove(&self.viewport);
        server.free_rid(self.viewport);
        server.free_rid(self.canvas);
    }
}
