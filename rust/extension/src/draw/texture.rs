//! The textures that the CPU fills.

use godot::classes::image::Format;
use godot::classes::rendering_device::Limit;
use godot::classes::{Image, ImageTexture, Os, RenderingServer, Texture2DArray};
use godot::prelude::*;
use tile_lighter_core::glam::IVec2;
use tile_lighter_core::picture::layout::{COOKIE_LAYER_SIDE, TABLE_WIDTH_BITS};
use tile_lighter_core::picture::{Cookies, Table};

/// The longest side that the lighter gives a texture on this device.
pub fn texture_limit() -> i32 {
    /// What OpenGL ES 3 and WebGL 2 promise. Godot does not tell what such a device really has.
    const LEAST: i32 = 2048;
    /// Every desktop GPU that runs Godot has this much, and no view needs more.
    const MOST: i32 = 8192;
    let server = RenderingServer::singleton();
    if server.get_current_rendering_method() == "gl_compatibility" {
        let is_desktop = server.get_current_rendering_driver_name() == "opengl3"
            && Os::singleton().has_feature("pc");
        return if is_desktop { MOST } else { LEAST };
    }
    let limit = server
        .get_rendering_device()
        .map(|it| it.limit_get(Limit::MAX_TEXTURE_SIZE_2D));
    limit.map_or(LEAST, |it| it.min(MOST as u64) as i32)
}

/// A length for a texture that has `present` and needs `needed`. A new size makes a new texture, so
/// it leaves room to grow, and is slow to shrink.
pub fn roomy(present: i32, needed: i32, limit: i32) -> i32 {
    let ample = (needed + needed / 8 + 1).min(limit);
    if (needed..=ample + ample / 4).contains(&present) {
        present
    } else {
        ample
    }
}

pub fn rgba_image(size: IVec2, pixels: &[[u8; 4]]) -> Option<Gd<Image>> {
    let bytes = PackedByteArray::from(pixels.as_flattened());
    Image::create_from_data(size.x, size.y, false, Format::RGBA8, &bytes)
}

/// One of a picture's tables on the GPU. It keeps its RID when its size changes.
pub struct TableTexture {
    texture: Gd<ImageTexture>,
    rows: i32,
    revision: Option<u64>,
    /// Kept, as fresh memory costs more than the copy into it.
    bytes: PackedByteArray,
}

impl Default for TableTexture {
    fn default() -> Self {
        Self {
            texture: ImageTexture::new_gd(),
            rows: 0,
            revision: None,
            bytes: PackedByteArray::new(),
        }
    }
}

impl TableTexture {
    pub fn rid(&self) -> Rid {
        self.texture.get_rid()
    }

    /// Uploads `table` if it has changed, and tells whether it had.
    pub fn update(&mut self, table: &Table, limit: i32) -> bool {
        const WIDTH: usize = 1 << TABLE_WIDTH_BITS;
        if self.revision.replace(table.revision()) == Some(table.revision()) {
            return false;
        }
        let needed = table.texels().len().div_ceil(WIDTH).max(1) as i32;
        let rows = roomy(self.rows, needed, limit);
        let bytes: &[u8] = bytemuck::cast_slice(table.texels());
        // Godot copies the array first if a render thread still holds the last image.
        self.bytes
            .resize(rows as usize * WIDTH * size_of::<[u16; 4]>());
        self.bytes.as_mut_slice()[..bytes.len()].copy_from_slice(bytes);
        let image = Image::create_from_data(WIDTH as i32, rows, false, Format::RGBAH, &self.bytes);
        if std::mem::replace(&mut self.rows, rows) == rows {
            self.texture.update(image.as_ref());
        } else {
            self.texture.set_image(image.as_ref());
        }
        true
    }
}

/// A picture's cookies on the GPU. It keeps its RID when its layers change.
pub struct CookieTexture {
    texture: Gd<Texture2DArray>,
    revisions: Vec<u64>,
}

impl Default for CookieTexture {
    fn default() -> Self {
        Self {
            texture: Texture2DArray::new_gd(),
            revisions: Vec::new(),
        }
    }
}

impl CookieTexture {
    pub fn rid(&self) -> Rid {
        self.texture.get_rid()
    }

    /// Uploads the layers that have changed.
    pub fn update(&mut self, cookies: &Cookies) {
        let revisions = cookies.layer_revisions();
        let image_of = |layer| rgba_image(IVec2::splat(COOKIE_LAYER_SIDE), &cookies.layer(layer));
        if revisions.len() == self.revisions.len() {
            for layer in (0..revisions.len()).filter(|&it| revisions[it] != self.revisions[it]) {
                self.texture
                    .update_layer(image_of(layer).as_ref(), layer as i32);
            }
        } else {
            self.texture
                .create_from_images(&(0..revisions.len()).filter_map(image_of).collect());
        }
        revisions.clone_into(&mut self.revisions);
    }
}
