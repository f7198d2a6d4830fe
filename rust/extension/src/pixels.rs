//! Reads the pixels of a texture, however it is wrapped or compressed.

use godot::classes::image::Format;
use godot::classes::{AnimatedTexture, AtlasTexture, CanvasTexture, Image, Texture2D};
use godot::prelude::*;
use tile_lighter_core::glam::IVec2;
use tile_lighter_core::grid::CellRect;

use crate::input::{ivec2, vector2i};

/// Textures that wrap each other in a circle are given up after this many.
const MOST_WRAPPERS: usize = 8;

/// The texture that holds the pixels which `texture` shows now, and the part of it if that is not all.
/// A wrapper does not signal all that changes in it, and cannot cut a part out of compressed pixels.
pub fn unwrapped(mut texture: Gd<Texture2D>) -> Option<(Gd<Texture2D>, Option<CellRect>)> {
    let mut region: Option<CellRect> = None;
    for _ in 0..MOST_WRAPPERS {
        texture = if let Ok(atlas) = texture.clone().try_cast::<AtlasTexture>() {
            let (inner, Rect2 { position, size }) = (atlas.get_atlas()?, atlas.get_region());
            let [position, size, whole] =
                [position, size, inner.get_size()].map(|it| ivec2(it.to_vector2i()));
            let own = CellRect::new(
                IVec2::ZERO,
                IVec2::select(size.cmpgt(IVec2::ZERO), size, whole),
            );
            region = Some(
                region
                    .map_or(own, |it| it.intersection(own))
                    .moved(position),
            );
            inner
        } else if let Ok(animated) = texture.clone().try_cast::<AnimatedTexture>() {
            animated.get_frame_texture(animated.get_current_frame())?
        } else if let Ok(canvas) = texture.clone().try_cast::<CanvasTexture>() {
            canvas.get_diffuse_texture()?
        } else {
            return Some((texture, region));
        };
    }
    None
}

/// A copy of a `region` of a texture from [`unwrapped`], in RGBA bytes.
pub fn rgba_pixels(texture: &Gd<Texture2D>, region: Option<CellRect>) -> Option<Gd<Image>> {
    let mut image = Image::new_gd();
    image.copy_from(&texture.get_image().filter(|it| !it.is_empty())?);
    if image.is_compressed() && image.decompress() != godot::global::Error::OK {
        return None;
    }
    image.clear_mipmaps();
    if let Some(region) = region {
        let held = region.intersection(CellRect::new(IVec2::ZERO, ivec2(image.get_size())));
        let part =
            Some(Rect2i::new(vector2i(held.min), vector2i(held.size()))).filter(|it| it.has_area());
        image = image.get_region(part?)?;
    }
    image.convert(Format::RGBA8);
    Some(image)
}
