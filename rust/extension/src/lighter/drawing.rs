//! Has the world paint each frame, and hands that to the renderer.

use godot::classes::Viewport;
use godot::init::is_editor_hint;
use godot::prelude::*;
use tile_lighter_core::grid::CellRect;
use tile_lighter_core::obstacles::Faces;
use tile_lighter_core::picture::{Blend, Plan, Settings, Tone};

use super::TileLighter;
use crate::Few;
use crate::draw::{Frame, Look, Renderer, Views, texture_limit};
use crate::input::rgb;

/// The cells above or below the view in which the feet of a tall item can stand.
const TALLEST: f64 = 8.0;

/// What a lighter has once it has drawn, and so never has on a server.
pub struct Drawing {
    renderer: Renderer,
    plan: Plan,
    texture_limit: i32,
    /// Whether it drew the last frame.
    is_shown: bool,
}

impl TileLighter {
    pub(super) fn begin_frame(&mut self) {
        let start = self.world.meter.start();
        self.world.begin_frame();
        self.claim_territory();
        self.world.meter.stop(start);
    }

    pub(super) fn is_shown(&self) -> bool {
        self.base().is_visible_in_tree() && (self.preview || !is_editor_hint())
    }

    pub(super) fn draw_light(&mut self, viewports: &[(Rid, Gd<Viewport>)]) {
        let start = self.world.meter.start();
        let node = self.base().clone();
        if is_editor_hint() {
            self.show_warnings(viewports);
        }
        let is_shown = self.is_shown() && self.world.read().can_draw();
        // Sensors hide by a viewport's team even while the light is not drawn.
        let views = (is_shown || !self.viewport_teams.is_empty()).then(|| self.views(viewports));
        let has_probes = if let Some(views) = views
            .as_ref()
            .filter(|it| is_shown && !it.shapes.is_empty())
        {
            self.draw_views(&node, views)
        } else {
            self.hide_light();
            false
        };
        self.view_layers.release();
        if let Some(views) = views.filter(|it| has_probes || it.has_teams()) {
            self.view_layers.claim(&views);
        }
        self.world.meter.stop(start);
    }

    /// The cells that each view had when it last drew.
    pub(super) fn last_shown_areas(&self) -> Few<CellRect> {
        (self.drawing.iter().flat_map(|it| &it.plan.views))
            .map(|it| it.framing.area)
            .collect()
    }

    pub(super) fn hide_light(&mut self) {
        self.take_over_darkness(None);
        if let Some(drawing) = &mut self.drawing {
            drawing.renderer.hide();
            drawing.is_shown = false;
        }
    }

    pub fn look(&mut self) -> Look {
        Look {
            detail: Self::STYLES[self.style as usize].1,
            blend: Self::BLENDS[self.blend_mode as usize].1,
            z_index: self.overlay_z_index as i32,
            tone: Tone {
                ambient: self.world.read().ambient(),
                max_brightness: self.max_brightness as f32,
                keeps_hue: self.keep_hue,
                bands: self.bands as u32,
            },
            indoor_light: rgb(self.indoor_color),
            unseen: rgb(self.unseen_color),
            texel_size: self.texel_size,
            fog: (self.fog_of_war && (self.preview_fog || !is_editor_hint()))
                .then(|| rgb(self.remembered_color)),
        }
    }

    /// It must be in the tree.
    pub(super) fn views(&mut self, viewports: &[(Rid, Gd<Viewport>)]) -> Views {
        let (node, mut reader) = (self.base().clone(), self.world.read());
        let layer = reader.grid_layer().filter(|it| it.is_inside_tree());
        let grid_node = layer.map_or_else(|| node.clone().upcast(), Gd::upcast);
        let lattice = *reader.lattice();
        Views::of(&node, viewports, &grid_node, &lattice, |it| {
            self.team_of_viewport(it)
        })
    }

    /// Tells whether that took probes.
    fn draw_views(&mut self, node: &Gd<Node2D>, views: &Views) -> bool {
        self.search_materials(!self.drawing.as_ref().is_some_and(|it| it.is_shown));
        let darkness = self
            .world
            .read()
            .darkness()
            .filter(|_| self.follows_item_rules());
        self.take_over_darkness(darkness);
        let surroundings = self.surroundings();
        let (look, mut reader) = (self.look(), self.world.read());
        let lattice = *reader.lattice();
        let drawing = self.drawing.get_or_insert_with(|| Drawing {
            renderer: Renderer::new(node.instance_id()),
            plan: Plan::default(),
            texture_limit: texture_limit(),
            is_shown: true,
        });
        drawing.is_shown = true;
        let down = lattice.global_to_cells().matrix2.y_axis;
        let (has_tall, has_sun, obstacles) = (
            self.materials.has_tall(),
            reader.sun_count() > 0,
            reader.obstacles(),
        );
        let (walls, has_indoors) = (obstacles.walls(), !obstacles.indoors().is_empty());
        let to_feet = down * TALLEST / down.abs().max_element() * f64::from(has_tall);
        let to_foot_of_face =
            (walls.down * (obstacles.tallest() + 1.0) * f32::from(walls.faces != Faces::None))
                .as_dvec2();
        let settings = Settings {
            detail: look.detail,
            tiling: lattice.layout.tiling,
            light_scale: self.light_scale,
            art_pixels: reader.art_pixels(),
            least_thickness: reader.obstacles().least_thickness().into(),
            cells_to_squares: look.cells_to_texels(&lattice),
            reach_of_items: if to_feet.length() > to_foot_of_face.length() {
                to_feet
            } else {
                to_foot_of_face
            },
            has_relief: look.blend != Blend::Over && !self.materials.is_empty(),
            shows_fog: look.fog.is_some(),
            has_sun,
            has_faces: walls.faces != Faces::None,
            has_indoors,
            has_standing_items: has_tall,
            groups: (surroundings.as_ref().map(|it| it.groups))
                .filter(|&it| self.materials.has_item_outside(it, self.roof_mask as u32))
                .unwrap_or_default(),
            wall_depth: self.wall_depth as f32,
            texture_limit: drawing.texture_limit,
        };
        drawing.plan.update(&views.shapes, &settings);
        let frame = Frame {
            look: &look,
            lattice: &lattice,
            overlap: reader.overlap(),
            walls,
            has_lows: reader.has_lows(),
            has_sky: rgb(self.sky_color).max_element() > 0.0,
            settings: &settings,
            plan: &drawing.plan,
            pictures: reader.paint(drawing.plan.views.iter().map(|it| it.framing)),
            views,
            surroundings: surroundings.as_ref(),
        };
        drawing
            .renderer
            .draw(node, &frame, &mut self.materials, &mut self.fills)
    }
}
