//! Draws a lighter's scene through the RenderingServer.
//!
//! All that is uploaded lies in the grid's space, so one overlay serves every viewport that shows
//! the canvas, and the light cannot lag behind a camera.

mod fills;
mod item;
mod light_atlas;
mod shader;
mod texture;
mod view;

pub use fills::Fills;

use godot::classes::{RenderingServer, ShaderMaterial};
use godot::prelude::*;
use tile_lighter_core::picture::Detail;

use crate::lattice::transform2d;
use crate::world::World;
use item::Item;
use light_atlas::LightAtlas;
use shader::Variant;
use view::View;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Cells,
    Smooth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    Multiply,
    Over,
}

/// The lighter's properties that only the picture depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub style: Style,
    pub blend: Blend,
    pub z_index: i32,
}

/// Where the overlay hangs.
#[derive(Clone, Copy, PartialEq)]
struct Mount {
    canvas: Rid,
    z_index: i32,
    visibility_layer: u32,
}

/// The server is told only what changed, so that a still scene lets the editor sleep.
pub struct Renderer {
    overlay: Item,
    fills: Item,
    material: Gd<ShaderMaterial>,
    atlas: LightAtlas,
    mount: Option<Mount>,
    variant: Option<Variant>,
    grid: Option<Transform2D>,
    view_uniform: Vec<Vector4>,
}

impl Renderer {
    pub fn new() -> Self {
        let (overlay, fills) = (Item::new(), Item::new());
        let material = ShaderMaterial::new_gd();
        let mut server = RenderingServer::singleton();
        // The shader stretches this square over the viewport, so it must never be culled.
        let square = Rect2::new(-Vector2::ONE, Vector2::splat(2.0));
        server.canvas_item_add_rect(overlay.rid(), square, Color::WHITE);
        (server.canvas_item_set_custom_rect_ex(overlay.rid(), true))
            .rect(square.grow(1e9))
            .done();
        server.canvas_item_set_draw_index(overlay.rid(), -1);
        server.canvas_item_set_parent(fills.rid(), overlay.rid());
        Self {
            overlay,
            fills,
            material,
            atlas: LightAtlas::default(),
            mount: None,
            variant: None,
            grid: None,
            view_uniform: Vec::new(),
        }
    }

    pub fn hide(&mut self) {
        if self.mount.take().is_some() {
            RenderingServer::singleton().canvas_item_set_parent(self.overlay.rid(), Rid::Invalid);
        }
    }

    pub fn draw(&mut self, lighter: &Gd<Node2D>, look: Look, world: &mut World, fills: &mut Fills) {
        let views = View::all(lighter, world, look);
        if views.is_empty() {
            return self.hide();
        }
        for view in &views {
            world.check_tiles_shading(view.framing.area);
        }
        self.atlas.paint(&mut world.scene, &views);
        self.set_variant(Variant {
            blend: look.blend,
            smooth: views.iter().any(|it| it.framing.detail == Detail::Smooth),
            reads_screen: views.iter().any(|it| it.is_linear),
        });
        self.set_views(&views);
        self.set_mount(Mount {
            canvas: lighter.get_canvas(),
            z_index: look.z_index,
            visibility_layer: lighter.get_visibility_layer(),
        });

        fills.draw(&self.fills);
        let grid = transform2d(world.lattice().cells_to_global());
        if self.grid.replace(grid) != Some(grid) {
            RenderingServer::singleton().canvas_item_set_transform(self.fills.rid(), grid);
        }
    }

    fn set_variant(&mut self, variant: Variant) {
        if self.variant.replace(variant) == Some(variant) {
            return;
        }
        self.material.set_shader(&shader::overlay(variant));
        (self.material).set_shader_parameter("tile_cell_light", &self.atlas.texture().to_variant());
        let mut server = RenderingServer::singleton();
        server.canvas_item_set_material(self.overlay.rid(), self.material.get_rid());
        // Otherwise an item that read the screen earlier would leave us its stale copy.
        server.canvas_item_set_copy_to_backbuffer(
            self.overlay.rid(),
            variant.reads_screen,
            Rect2::default(),
        );
    }

    fn set_views(&mut self, views: &[View]) {
        let rows = views
            .iter()
            .enumerate()
            .flat_map(|(index, view)| view.uniform(self.atlas.top_of(index)));
        if !rows.clone().eq(self.view_uniform.iter().copied()) {
            self.view_uniform = rows.collect();
            let rows = PackedVector4Array::from(&self.view_uniform[..]);
            self.material
                .set_shader_parameter("tile_views", &rows.to_variant());
            (self.material)
                .set_shader_parameter("tile_view_count", &(views.len() as i32).to_variant());
        }
    }

    fn set_mount(&mut self, mount: Mount) {
        if self.mount.replace(mount) == Some(mount) {
            return;
        }
        let mut server = RenderingServer::singleton();
        // At the root of the canvas, no ancestor's order, y-sort or modulate reaches it.
        server.canvas_item_set_parent(self.overlay.rid(), mount.canvas);
        server.canvas_item_set_z_index(self.overlay.rid(), mount.z_index);
        for item in [&self.overlay, &self.fills] {
            server.canvas_item_set_visibility_layer(item.rid(), mount.visibility_layer);
        }
    }
}
