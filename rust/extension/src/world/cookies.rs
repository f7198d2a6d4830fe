//! Reads textures as cookies. Each is read once, however many lights share it, and again when it changes.

use godot::classes::image::{Format, Interpolation};
use godot::classes::{
    AnimatedTexture, AtlasTexture, CanvasTexture, Engine, Image, Texture2D, ViewportTexture,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use tile_lighter_core::glam::{IVec2, Vec3};
use tile_lighter_core::grid::CellRect;
use tile_lighter_core::light::Cookie;

use crate::change_flag::Changes;
use crate::input::{ivec2, vector2i};

/// Cookies that no light uses are kept for an animation to come back to, up to about this many.
const MOST_UNUSED: usize = 128;
/// Textures that wrap each other in a circle are given up after this many.
const MOST_WRAPPERS: usize = 8;

struct Read {
    changes: Changes,
    /// A gradient texture does not signal that its gradient changed.
    gradient: Option<(Gd<Resource>, Changes)>,
    /// For a viewport, which signals nothing: the frame in which it was read, and the bytes that it had.
    live: Option<(i32, PackedByteArray)>,
    cookie: Option<Cookie>,
    /// Whether it was asked for since the last sweep.
    is_used: bool,
}

#[derive(Default)]
pub struct Cookies {
    /// By the texture that holds the pixels, and the part of it.
    read: FxHashMap<(InstanceId, Option<CellRect>), Read>,
    /// How many were left by the last sweep.
    swept_count: usize,
}

impl Cookies {
    /// `None` for a texture that has no pixels yet.
    pub fn of(&mut self, texture: &Gd<Texture2D>) -> Option<Cookie> {
        let (texture, region) = unwrapped(texture.clone())?;
        let key = (texture.instance_id(), region);
        if let Some(read) = self.read.get_mut(&key).filter(|it| it.is_current(&texture)) {
            read.is_used = true;
            return read.cookie.clone();
        }
        let read = Read::new(&texture, region, self.read.remove(&key));
        if self.read.len() > self.swept_count + MOST_UNUSED {
            self.read
                .retain(|(id, _), it| std::mem::take(&mut it.is_used) && id.lookup_validity());
            self.swept_count = self.read.len();
        }
        self.read.entry(key).or_insert(read).cookie.clone()
    }
}

impl Read {
    fn new(texture: &Gd<Texture2D>, region: Option<CellRect>, before: Option<Self>) -> Self {
        let frame = Engine::singleton().get_frames_drawn();
        let is_live = texture.clone().try_cast::<ViewportTexture>().is_ok();
        // A viewport has no pixels until a frame is drawn, which on a server is never. Reading a
        // generated texture can make it signal a change, so that comes before listening.
        let image = (!is_live || frame > 0)
            .then(|| pixels_of(texture, region))
            .flatten();
        let bytes = image.as_ref().map(|it| it.get_data()).unwrap_or_default();
        let same = before.filter(|it| it.live.as_ref().is_some_and(|it| it.1 == bytes));
        let gradient = texture.get("gradient").try_to().ok();
        Self {
            changes: Changes::of(texture),
            gradient: gradient.map(|it| (Gd::clone(&it), Changes::of(&it))),
            cookie: same.map_or_else(
                || image.map(|it| cookie_of(ivec2(it.get_size()), &bytes)),
                |it| it.cookie,
            ),
            live: is_live.then_some((frame, bytes)),
            is_used: true,
        }
    }

    fn is_current(&self, texture: &Gd<Texture2D>) -> bool {
        self.changes.is_still(texture)
            && self
                .gradient
                .iter()
                .all(|(it, changes)| changes.is_still(it))
            && self
                .live
                .iter()
                .all(|it| it.0 == Engine::singleton().get_frames_drawn())
    }
}

/// The texture that holds the pixels which `texture` shows now, and the part of it if that is not all.
/// A wrapper does not signal all that changes in it, and cannot cut a part out of compressed pixels.
fn unwrapped(mut texture: Gd<Texture2D>) -> Option<(Gd<Texture2D>, Option<CellRect>)> {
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

/// RGBA bytes with the alpha multiplied in, and no larger than a cookie can be.
fn pixels_of(texture: &Gd<Texture2D>, region: Option<CellRect>) -> Option<Gd<Image>> {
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
    image.premultiply_alpha();
    let size = ivec2(image.get_size()).min(IVec2::splat(Cookie::MAX_SIDE));
    (image.resize_ex(size.x, size.y))
        .interpolation(Interpolation::TRILINEAR)
        .done();
    Some(image)
}

fn cookie_of(size: IVec2, bytes: &PackedByteArray) -> Cookie {
    let (pixels, _) = bytes.as_slice().as_chunks::<4>();
    Cookie::from_fn(size, |place| {
        let [red, green, blue, _] = pixels[(place.y * size.x + place.x) as usize].map(f32::from);
        Vec3::new(red, green, blue) / 255.0
    })
}
