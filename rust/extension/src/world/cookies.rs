//! Reads textures as cookies. Each is read once, however many lights share it, and again when it changes.

use godot::classes::image::Interpolation;
use godot::classes::{Engine, Image, Texture2D, ViewportTexture};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use tile_lighter_core::glam::{IVec2, Vec3};
use tile_lighter_core::grid::CellRect;
use tile_lighter_core::light::Cookie;

use crate::change_flag::Changes;
use crate::input::ivec2;
use crate::pixels::{rgba_pixels, unwrapped};

/// Cookies that no light uses are kept for an animation to come back to, up to about this many.
const MOST_UNUSED: usize = 128;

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

/// RGBA bytes with the alpha multiplied in, and no larger than a cookie can be.
fn pixels_of(texture: &Gd<Texture2D>, region: Option<CellRect>) -> Option<Gd<Image>> {
    let mut image = rgba_pixels(texture, region)?;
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
