//! Has the world paint each frame, and hands that to the renderer.

use godot::classes::Viewport;
use godot::init::is_editor_hint;
use godot::prelude::*;
use tile_lighter_core::glam::DVec2;
use tile_lighter_core::picture::{Plan, Settings, Tone};

use super::TileLighter;
use crate::draw::{Blend, Frame, Look, Renderer, Views, texture_limit};
use crate::input::rgb;
use crate::tree::Role;

/// The cells above or below the view in which the feet of a tall item can stand.
const TALLEST: f64 = 8.0;

/// What a lighter has once it has drawn, and so never has on a server.
pub struct Drawing {
    renderer: Renderer,
    plan: Plan,
    texture_limit: i32,
}

impl TileLighter {
    pub fn draw_light(&mut self) {
        let start = self.world.meter.start();
        self.has_requested_frame = false;
        let node = self.node();
        let in_editor = is_editor_hint();
        let wanted = node.is_visible_in_tree() && (self.preview || !in_editor);
        if wanted || in_editor {
            self.world.sync_to_draw(&node);
        }
        if in_editor {
            self.show_warnings();
        }
        let can_draw = self.world.lattice().is_usable() && !self.world.tiles.has_unsupported_grid();
        match (wanted && can_draw).then(|| self.views()) {
            Some(views) if !views.shapes.is_empty() => self.draw_views(&node, &views),
            _ => self.hide_light(),
        }
        self.world.meter.stop(start);
    }

    pub(super) fn hide_light(&mut self) {
        if let Some(drawing) = &mut self.drawing {
            drawing.renderer.hide();
        }
    }

    pub(super) fn look(&self) -> Look {
        Look {
            detail: Self::STYLES[self.style as usize].1,
            blend: Self::BLENDS[self.blend_mode as usize].1,
            z_index: self.overlay_z_index as i32,
            tone: Tone {
                ambient: self.world.scene.ambient(),
                max_brightness: self.max_brightness as f32,
                bands: self.bands as u32,
            },
            texel_size: self.texel_size,
            fog: (self.fog_of_war && (self.preview_fog || !is_editor_hint()))
                .then(|| rgb(self.remembered_color)),
        }
    }

    /// It must be in the tree.
    pub(super) fn views(&self) -> Views {
        let node = self.node();
        let layer = self
            .world
            .tiles
            .grid
            .layer()
            .filter(|it| it.is_inside_tree());
        let grid_node = layer.map_or_else(|| node.clone().upcast(), |it| it.clone().upcast());
        let viewports = self.world.present::<Viewport>(Role::Viewport);
        Views::of(&node, viewports, &grid_node, self.world.lattice())
    }

    fn draw_views(&mut self, node: &Gd<Node2D>, views: &Views) {
        self.search_materials();
        let (look, lattice) = (self.look(), *self.world.lattice());
        let drawing = self.drawing.get_or_insert_with(|| Drawing {
            renderer: Renderer::new(node.instance_id()),
            plan: Plan::default(),
            texture_limit: texture_limit(),
        });
        let down = lattice.global_to_cells().matrix2.y_axis;
        let has_tall = look.blend == Blend::Material && self.materials.has_tall();
        let settings = Settings {
            detail: look.detail,
            light_scale: self.light_scale,
            art_pixels: self.world.tiles.grid.art_pixels(self.world.cell_size),
            least_thickness: self.world.scene.obstacles().least_thickness().into(),
            cells_to_squares: look.cells_to_texels(&lattice),
            reach_of_items: if has_tall {
                down * TALLEST / down.abs().max_element()
            } else {
                DVec2::ZERO
            },
            has_relief: look.blend != Blend::Over && !self.materials.is_empty(),
            shows_fog: look.fog.is_some(),
            texture_limit: drawing.texture_limit,
        };
        drawing.plan.update(&views.shapes, &settings);
        let overlap = self.world.scene.overlap();
        let frame = Frame {
            look: &look,
            lattice: &lattice,
            overlap,
            settings: &settings,
            plan: &drawing.plan,
            pictures: self
                .world
                .paint(drawing.plan.views.iter().map(|it| it.framing)),
            innermost_viewport: views.innermost,
            has_hdr: views.has_hdr,
        };
        drawing
            .renderer
            .draw(node, &frame, &mut self.materials, &mut self.fills);
    }
}
