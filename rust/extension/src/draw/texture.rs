use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture};
use godot::prelude::*;
use tile_lighter_core::glam::{IVec2, Vec4};

/// A texture that is written whole, and keeps its RID when its size changes.
pub struct Texture {
    resource: Gd<ImageTexture>,
    size: IVec2,
    room: IVec2,
    /// Kept, as fresh memory costs more than the copy into it.
    bytes: PackedByteArray,
}

impl Default for Texture {
    fn default() -> Self {
        Self {
            resource: ImageTexture::new_gd(),
            size: IVec2::ZERO,
            room: IVec2::ZERO,
            bytes: PackedByteArray::new(),
        }
    }
}

impl Texture {
    pub fn rid(&self) -> Rid {
        self.resource.get_rid()
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// A size that holds `needed`. A new size makes a new texture, so this one seldom changes.
    pub fn size_for(&mut self, needed: IVec2) -> IVec2 {
        let roomy = needed + needed / 8 + 4;
        if needed.cmpgt(self.room).any() || (roomy * 5 / 4).cmplt(self.room).any() {
            self.room = roomy;
        }
        self.room
    }

    /// Every upload to one texture must have the same format.
    pub fn upload(&mut self, size: IVec2, format: Format, bytes: &[u8]) {
        self.upload_as(size, format, format, bytes);
    }

    /// Half floats can be filtered on every GPU.
    pub fn upload_as_halves(&mut self, size: IVec2, texels: &[Vec4]) {
        self.upload_as(
            size,
            Format::RGBAF,
            Format::RGBAH,
            bytemuck::cast_slice(texels),
        );
    }

    fn upload_as(&mut self, size: IVec2, given: Format, stored: Format, bytes: &[u8]) {
        // Godot copies the array first if a render thread still holds the last image.
        self.bytes.resize(bytes.len());
        self.bytes.as_mut_slice().copy_from_slice(bytes);
        let Some(mut image) = Image::create_from_data(size.x, size.y, false, given, &self.bytes)
        else {
            return;
        };
        image.convert(stored);
        if std::mem::replace(&mut self.size, size) == size {
            self.resource.update(&image);
        } else {
            self.resource.set_image(&image);
        }
    }
}
