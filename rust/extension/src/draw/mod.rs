//! Draws finished frames through the RenderingServer. It only reads them.
//!
//! The passes put each view's light into one buffer, which lies in the grid's space. So one overlay
//! and one set of materials serve every viewport, and the light cannot lag behind a camera.

mod fills;
mod item;
mod look;
mod materials;
mod overlay;
mod passes;
mod shader;
mod target;
mod texture;
mod uniform;
mod view;

pub use fills::Fills;
pub use look::{Blend, Look};
pub use materials::Materials;
pub use target::gpu_milliseconds;
#[cfg(feature = "editor")]
pub use texture::rgba_image;
pub use texture::texture_limit;
pub use view::Views;

use godot::classes::RenderingServer;
use godot::prelude::*;
use tile_lighter_core::light::Overlap;
use tile_lighter_core::picture::{Picture, Plan, Settings, Uniforms};

use crate::lattice::Lattice;
use overlay::Overlay;
use passes::Passes;
use uniform::Rows;

/// All that it takes to draw a lighter's light once.
pub struct Frame<'a> {
    pub look: &'a Look,
    pub lattice: &'a Lattice,
    pub overlap: Overlap,
    pub settings: &'a Settings,
    pub plan: &'a Plan,
    /// One for each view of the plan.
    pub pictures: &'a [Picture],
    /// The viewport that Godot draws first.
    pub innermost_viewport: Rid,
    /// Whether any viewport has `hdr_2d` on.
    pub has_hdr: bool,
}

/// The server is told only what changed, so that a still scene lets the editor sleep.
pub struct Renderer {
    lighter: InstanceId,
    overlay: Overlay,
    passes: Passes,
    /// The uniform `tile_data`.
    data: Rows,
    /// Whether Godot has the viewports with `hdr_2d` hold linear colour.
    hdr_is_linear: bool,
    buffer_has_alpha: bool,
}

impl Renderer {
    pub fn new(lighter: InstanceId) -> Self {
        Self {
            lighter,
            overlay: Overlay::new(),
            passes: Passes::new(),
            data: Rows::default(),
            buffer_has_alpha: target::light_has_alpha(),
            hdr_is_linear: RenderingServer::singleton().get_current_rendering_method()
                != "gl_compatibility",
        }
    }

    pub fn hide(&mut self) {
        self.overlay.hide();
        if self.data.set(std::iter::empty()) {
            Materials::release_all(self.lighter);
        }
    }

    pub fn draw(
        &mut self,
        lighter: &Gd<Node2D>,
        frame: &Frame,
        materials: &mut Materials,
        fills: &mut Fills,
    ) {
        let (look, tone) = (frame.look, frame.look.drawn_tone());
        let uniforms = Uniforms {
            tone,
            overlap: frame.overlap,
            metric: frame.lattice.metric(),
            range: Uniforms::range_for(&tone, look.detail, frame.settings.has_relief),
            buffer_has_alpha: self.buffer_has_alpha,
            remembered: look.fog,
            materials_bring_light: look.blend == Blend::Material,
        };
        self.passes.draw(frame, &uniforms);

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
            }
            if is_new || has_changed {
                server.material_set_param(material, "tile_data", self.data.value());
            }
        };
        self.overlay.draw(
            lighter,
            look,
            frame.has_hdr && self.hdr_is_linear,
            &mut write,
        );
        self.overlay.draw_fills(fills, frame.lattice);
        if look.blend == Blend::Over {
            Materials::release_all(self.lighter);
        } else {
            materials.write(self.lighter, write);
        }
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.hide();
    }
}
