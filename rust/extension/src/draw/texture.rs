use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture};
use godot::prelude::*;
use tile_lighter_core::glam::IVec2;

/// A texture that is written whole, and keeps its RID when its size changes.
pub struct Texture {
    resource: Gd<ImageTexture>,
    shape: Option<(IVec2, Format)>,
}

impl Default for Texture {
    fn default() -> Self {
        Self {
            resource: ImageTexture::new_gd(),
            shape: None,
        }
    }
}

impl Texture {
    pub fn resource(&self) -> &Gd<ImageTexture> {
        &self.resource
    }

    pub fn upload(&mut self, size: IVec2, format: Format, bytes: &[u8]) {
        // A render thread may still be reading the last image, so each upload has its own.
        let Some(image) = Image::create_from_data(size.x, size.y, false, format, &bytes.into())
        else {
            return;
        };
        if self.shape.replace((size, format)) == Some((size, format)) {
            self.resource.update(&image);
        } else {
            self.resource.set_image(&image);
        }
    }
}
