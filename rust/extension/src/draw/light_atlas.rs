use godot::classes::ImageTexture;
use godot::classes::image::Format;
use godot::prelude::*;
use tile_lighter_core::glam::{IVec2, Vec3A};
use tile_lighter_core::picture::{Framing, Painter};
use tile_lighter_core::scene::Scene;

use super::texture::Texture;
use super::view::View;

/// The cell light of every view, one below the other in one texture.
#[derive(Default)]
pub struct LightAtlas {
    painter: Painter,
    framings: Vec<Framing>,
    size: IVec2,
    texels: Vec<[u8; 4]>,
    texture: Texture,
}

impl LightAtlas {
    pub fn texture(&self) -> &Gd<ImageTexture> {
        self.texture.resource()
    }

    /// The first row of the view at `index`.
    pub fn top_of(&self, index: usize) -> i32 {
        self.framings[..index].iter().map(|it| it.size().y).sum()
    }

    /// Paints what changed, and uploads the texture if any of that is in view.
    pub fn paint(&mut self, scene: &mut Scene, views: &[View]) {
        let changed = scene.take_changed();
        let framings = views.iter().map(|it| it.framing);
        let is_reframed = !framings.clone().eq(self.framings.iter().copied());
        if is_reframed {
            self.framings = framings.collect();
            self.make_room();
        } else if !self
            .framings
            .iter()
            .any(|it| it.area.grown(1).intersects(changed))
        {
            return;
        }
        for (index, &framing) in self.framings.iter().enumerate() {
            let (top, width) = (self.top_of(index), self.size.x);
            let area = if is_reframed { framing.area } else { changed };
            self.painter.paint(scene, framing, area, |texel, light| {
                let levels = (light.min(Vec3A::ONE) * 255.0 + 0.5).as_u8vec3();
                self.texels[((top + texel.y) * width + texel.x) as usize] =
                    levels.extend(255).to_array();
            });
        }
        self.texture
            .upload(self.size, Format::RGBA8, self.texels.as_flattened());
    }

    /// A new size makes a new texture, so a panning or zooming view keeps one that is a bit large.
    fn make_room(&mut self) {
        let width = self.framings.iter().map(|it| it.size().x).fold(1, i32::max);
        let needed = IVec2::new(width, self.top_of(self.framings.len()));
        let roomy = needed + needed / 8 + 8;
        if needed.cmpgt(self.size).any() || (roomy * 3 / 2).cmplt(self.size).any() {
            self.size = roomy;
            self.texels = vec![[0; 4]; roomy.element_product() as usize];
        }
    }
}
