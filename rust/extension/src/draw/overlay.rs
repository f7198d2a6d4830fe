use godot::classes::{RenderingServer, ShaderMaterial};
use godot::prelude::*;
use tile_lighter_core::picture::Detail;

use super::item::Item;
use super::shader::{self, Kind};
use super::{Blend, Fills, Look};
use crate::lattice::{Lattice, transform2d};

/// The switches of `overlay.gdshader`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Switches {
    shading: [(&'static str, bool); 4],
    reads_screen: bool,
}

/// Where the overlay hangs.
#[derive(Clone, Copy, PartialEq)]
struct Mount {
    canvas: Rid,
    z_index: i32,
    visibility_layer: u32,
}

/// The canvas item that lights all beneath it, and above that the filled cells.
pub struct Overlay {
    light: Item,
    fills: Item,
    material: Gd<ShaderMaterial>,
    mount: Option<Mount>,
    /// `None` while it draws no light.
    switches: Option<Switches>,
    grid: Option<Transform2D>,
}

impl Overlay {
    pub fn new() -> Self {
        let (light, fills) = (Item::new(), Item::new());
        let mut server = RenderingServer::singleton();
        server.canvas_item_set_draw_index(light.rid(), -1);
        server.canvas_item_set_parent(fills.rid(), light.rid());
        Self {
            light,
            fills,
            material: ShaderMaterial::new_gd(),
            mount: None,
            switches: None,
            grid: None,
        }
    }

    pub fn hide(&mut self) {
        if self.mount.take().is_some() {
            RenderingServer::singleton().canvas_item_set_parent(self.light.rid(), Rid::Invalid);
        }
    }

    /// Calls `write` with its material, and with whether that has yet to get its uniforms.
    pub fn draw(
        &mut self,
        lighter: &Gd<Node2D>,
        look: &Look,
        has_linear_view: bool,
        write: impl FnOnce(Rid, bool),
    ) {
        self.set_mount(Mount {
            canvas: lighter.get_canvas(),
            z_index: look.z_index,
            visibility_layer: lighter.get_visibility_layer(),
        });
        let is_flat = matches!(look.detail, Detail::Blocks(_));
        let switches = (look.blend != Blend::Material).then(|| Switches {
            shading: [
                ("BLEND_OVER", look.blend == Blend::Over),
                ("FLAT", is_flat),
                ("SNAP", look.texel_size > 0.0 && !is_flat),
                ("FOG", look.fog.is_some()),
            ],
            reads_screen: look.drawn_tone().max_brightness > 1.0 || has_linear_view,
        });
        let is_new = std::mem::replace(&mut self.switches, switches) != switches;
        if is_new {
            self.rebuild();
        }
        if switches.is_some() {
            write(self.material.get_rid(), is_new);
        }
    }

    pub fn draw_fills(&mut self, fills: &mut Fills, lattice: &Lattice) {
        fills.draw(&self.fills);
        let grid = transform2d(lattice.cells_to_global());
        if self.grid.replace(grid) != Some(grid) {
            RenderingServer::singleton().canvas_item_set_transform(self.fills.rid(), grid);
        }
    }

    fn rebuild(&mut self) {
        let (mut server, item) = (RenderingServer::singleton(), self.light.rid());
        server.canvas_item_clear(item);
        // Otherwise an item that read the screen earlier would leave us its stale copy.
        let reads_screen = self.switches.is_some_and(|it| it.reads_screen);
        server.canvas_item_set_copy_to_backbuffer(item, reads_screen, Rect2::default());
        let Some(switches) = self.switches else {
            return;
        };
        let all = [&switches.shading[..], &[("READ_SCREEN", reads_screen)]].concat();
        self.material.set_shader(&shader::get(Kind::Overlay, &all));
        server.canvas_item_set_material(item, self.material.get_rid());
        // The shader stretches this square over the viewport, so it must never be culled.
        let square = Rect2::new(-Vector2::ONE, Vector2::splat(2.0));
        server.canvas_item_add_rect(item, square, Color::WHITE);
        (server.canvas_item_set_custom_rect_ex(item, true))
            .rect(square.grow(1e9))
            .done();
    }

    fn set_mount(&mut self, mount: Mount) {
        if self.mount.replace(mount) == Some(mount) {
            return;
        }
        let mut server = RenderingServer::singleton();
        // At the root of the canvas, no ancestor's order, y-sort or modulate reaches it.
        server.canvas_item_set_parent(self.light.rid(), mount.canvas);
        server.canvas_item_set_z_index(self.light.rid(), mount.z_index);
        for item in [&self.light, &self.fills] {
            server.canvas_item_set_visibility_layer(item.rid(), mount.visibility_layer);
        }
    }
}
