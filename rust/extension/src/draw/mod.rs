//! Draws a lighter's scene through the RenderingServer.
//!
//! All that is uploaded lies in the grid's space, so one overlay serves every viewport that shows
//! the canvas, and the light cannot lag behind a camera.

mod fills;
mod item;
mod look;
mod materials;
mod overlay;
pub mod shader;
mod texture;
mod uploads;
mod view;

pub use fills::Fills;
pub use look::{Blend, Look};
pub use materials::Materials;

use godot::classes::RenderingServer;
use godot::prelude::*;
use tile_lighter_core::glam::Vec4;
use tile_lighter_core::light::Overlap;

use crate::world::World;
use overlay::Overlay;
use uploads::Uploads;
use view::View;

/// The server is told only what changed, so that a still scene lets the editor sleep.
pub struct Renderer {
    lighter: InstanceId,
    overlay: Overlay,
    uploads: Uploads,
    /// The uniform `tile_data`, as it was last sent.
    data: Vec<Vec4>,
    sent: Variant,
}

impl Renderer {
    pub fn new(lighter: InstanceId) -> Self {
        Self {
            lighter,
            overlay: Overlay::new(),
            uploads: Uploads::default(),
            data: Vec::new(),
            sent: Variant::nil(),
        }
    }

    pub fn hide(&mut self) {
        self.overlay.hide();
        if !std::mem::take(&mut self.data).is_empty() {
            Materials::release(self.lighter, &self.uploads.textures());
        }
    }

    pub fn draw(
        &mut self,
        lighter: &Gd<Node2D>,
        look: &Look,
        world: &mut World,
        fills: &mut Fills,
    ) {
        world.search_materials();
        let views = View::all(lighter, world, look);
        if views.is_empty() {
            return self.hide();
        }
        world.check_tiles_to_draw(views.iter().map(|it| it.framing.area), look.fog.is_some());
        world.meter.uploads += u32::from(self.uploads.update(&mut world.scene, &views));

        let data = || data_for(look, world, &views, &self.uploads);
        let has_changed = !data().eq(self.data.iter().copied());
        if has_changed {
            self.data.clear();
            self.data.extend(data());
            let rows = self
                .data
                .iter()
                .map(|it| Vector4::from_array(it.to_array()));
            self.sent = rows.collect::<PackedVector4Array>().to_variant();
        }
        let mut server = RenderingServer::singleton();
        let mut write = |material: Rid, is_new: bool| {
            for (name, texture) in self.uploads.textures().into_iter().filter(|_| is_new) {
                server.material_set_param(material, name, &texture.to_variant());
            }
            if is_new || has_changed {
                server.material_set_param(material, "tile_data", &self.sent);
            }
        };
        self.overlay.draw(lighter, look, &views, &mut write);
        self.overlay.draw_fills(fills, world.lattice());
        world.materials.write(self.lighter, write);
    }
}

/// The rows that `view.gdshaderinc` describes.
fn data_for(
    look: &Look,
    world: &World,
    views: &[View],
    uploads: &Uploads,
) -> impl Iterator<Item = Vec4> {
    let overlap = match world.scene.overlap() {
        Overlap::Add => 0.0,
        Overlap::Screen => 1.0,
        Overlap::Max => 2.0,
    };
    let material_job = match look.blend {
        Blend::Over => 0.0,
        Blend::Multiply => 1.0,
        Blend::Material => 2.0,
    };
    let tone = look.drawn_tone();
    let rows = [
        tone.ambient.extend(tone.max_brightness),
        Vec4::new(tone.bands as f32, overlap, material_job, views.len() as f32),
        world.lattice().metric().to_cols_array().into(),
        look.fog.map_or(Vec4::ZERO, |it| it.extend(1.0)),
        (uploads.cell_texture_size().as_vec2().recip(), 0.0, 0.0).into(),
    ];
    let of_views = views
        .iter()
        .zip(uploads.starts())
        .flat_map(|(view, &start)| view.rows(start));
    rows.into_iter().chain(of_views)
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.hide();
    }
}
