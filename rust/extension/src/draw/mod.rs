//! Draws finished frames through the RenderingServer. It only reads them.
//!
//! The passes put each view's light into one buffer, which lies in the grid's space. So one overlay
//! and one set of materials serve every viewport, and the light cannot lag behind a camera.

mod fills;
mod fog_texture;
mod item;
mod item_rules;
mod look;
mod materials;
mod overlay;
mod passes;
mod probe;
mod shader;
mod survey;
mod target;
mod territory;
mod texture;
mod uniform;
mod view;
mod view_layers;

pub use fills::Fills;
#[cfg(feature = "editor")]
pub use fills::draw_shapes;
pub use fog_texture::FogTexture;
pub use item_rules::Surroundings;
pub use look::Look;
pub use materials::Materials;
pub use target::gpu_milliseconds;
pub use territory::{FloorTiles, Territory, claim};
#[cfg(feature = "editor")]
pub use texture::rgba_image;
pub use texture::texture_limit;
pub use view::Views;
pub use view_layers::ViewLayers;

use godot::classes::RenderingServer;
use godot::prelude::*;
use tile_lighter_core::light::Overlap;
use tile_lighter_core::obstacles::Walls;
use tile_lighter_core::picture::{Blend, Picture, Plan, Settings, Uniforms};

use crate::Few;
use crate::lattice::Lattice;
use crate::material::GridNeeds;
use item_rules::ItemRules;
use overlay::{Company, Overlay};
use passes::Passes;
use uniform::Rows;

/// All that it takes to draw a lighter's light once.
pub struct Frame<'a> {
    pub look: &'a Look,
    pub lattice: &'a Lattice,
    pub overlap: Overlap,
    pub walls: Walls,
    pub has_lows: bool,
    pub has_sky: bool,
    pub settings: &'a Settings,
    pub plan: &'a Plan,
    /// One for each view of the plan.
    pub pictures: &'a [Picture],
    pub views: &'a Views,
    /// If Godot's rules for items are followed.
    pub surroundings: Option<&'a Surroundings>,
}

/// The server is told only what changed, so that a still scene lets the editor sleep.
pub struct Renderer {
    lighter: InstanceId,
    overlay: Overlay,
    passes: Passes,
    item_rules: ItemRules,
    /// The uniform `tile_data`.
    data: Rows,
    /// Whether Godot has the viewports with `hdr_2d` hold linear colour.
    hdr_is_linear: bool,
    buffer_has_alpha: bool,
    /// It stays on, so that no shader is compiled as houses are streamed in and out.
    has_had_height: bool,
}

impl Renderer {
    pub fn new(lighter: InstanceId) -> Self {
        Self {
            lighter,
            overlay: Overlay::new(),
            passes: Passes::new(),
            item_rules: ItemRules::default(),
            data: Rows::default(),
            buffer_has_alpha: target::light_has_alpha(),
            has_had_height: false,
            hdr_is_linear: RenderingServer::singleton().get_current_rendering_method()
                != "gl_compatibility",
        }
    }

    pub fn hide(&mut self) {
        self.overlay.hide();
        self.item_rules.release();
        if self.data.set(std::iter::empty()) {
            Materials::release_all(self.lighter);
        }
    }

    /// Tells whether it drew probes.
    pub fn draw(
        &mut self,
        lighter: &Gd<Node2D>,
        frame: &Frame,
        materials: &mut Materials,
        fills: &mut Fills,
    ) -> bool {
        let (look, tone) = (frame.look, frame.look.drawn_tone());
        let uniforms = Uniforms {
            tone,
            overlap: frame.overlap,
            metric: frame.lattice.metric(),
            range: Uniforms::range_for(
                &tone,
                look.detail,
                frame.settings.has_relief || materials.survey().traits().is_light_only,
            ),
            buffer_has_alpha: self.buffer_has_alpha,
            remembered: look.fog,
            unseen: look.unseen,
            tiling: frame.settings.tiling,
            blend: look.blend,
            spares_unshaded: frame.surroundings.is_some(),
            indoor_light: look.indoor_light * f32::from(look.blend != Blend::Over),
            walls: frame.walls,
        };
        self.passes.draw(frame, &uniforms);
        let grey = tone.ambient.min_element().min(1.0);
        let probed = if let Some(surroundings) = frame.surroundings {
            (self.item_rules).draw(lighter, frame.views, surroundings, materials.survey(), grey)
        } else {
            self.item_rules.release();
            Few::new()
        };

        let has_changed = self.data.set(uniforms.data(
            &frame.plan.views,
            frame.pictures,
            self.passes.light_buffer().size(),
        ));
        let mut server = RenderingServer::singleton();
        let mut write = |material: Rid, is_new: bool| {
            if is_new {
                let grey = Color::from_rgb(0.5, 0.5, 0.5);
                server.material_set_param(material, "tile_grey", &grey.to_variant());
                server.material_set_param(
                    material,
                    "tile_light_buffer",
                    &self.passes.light_buffer().texture().to_variant(),
                );
                server.material_set_param(
                    material,
                    "tile_height_table",
                    &self.passes.height_table().to_variant(),
                );
            }
            if is_new || has_changed {
                server.material_set_param(material, "tile_data", self.data.value());
            }
        };
        self.has_had_height |= frame.settings.has_faces || frame.settings.has_indoors;
        let company = Company {
            has_linear_view: frame.views.has_hdr && self.hdr_is_linear,
            has_screen_reader: materials.survey().traits().reads_screen,
            has_items_above: !fills.is_empty() || materials.survey().has_item_from(look.z_index),
            has_godot_lights: frame.surroundings.is_some_and(|it| it.has_godot_lights),
            has_roofs: frame
                .surroundings
                .is_some_and(|it| materials.survey().has_roof(it.roof_mask)),
            has_height: self.has_had_height,
            has_groups: frame.settings.groups.masks().len() > 1,
            has_squares: frame.settings.tiling.is_square(),
            probed: &probed,
            views: frame.views,
        };
        self.overlay.draw(lighter, look, &company, &mut write);
        self.overlay.draw_fills(fills, frame.lattice);
        let grid = GridNeeds {
            has_height: self.has_had_height,
            has_squares: company.has_squares,
        };
        materials.write(self.lighter, grid, write);
        !probed.is_empty()
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.hide();
    }
}
