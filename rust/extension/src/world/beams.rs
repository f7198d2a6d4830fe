//! Makes the lights' beams. A texture is read once, however many lights share it.

use godot::classes::image::{Format, Interpolation};
use godot::classes::{Image, Texture2D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use tile_lighter_core::glam::{IVec2, Mat2};
use tile_lighter_core::light::{Beam, Cone, Cookie};

use crate::change_flag::Changes;
use crate::input::{ivec2, rgb};

struct Read {
    changes: Changes,
    /// A gradient texture does not signal that its gradient changed.
    gradient: Option<(Gd<Resource>, Changes)>,
    cookie: Option<Cookie>,
}

#[derive(Default)]
pub struct Beams {
    read: FxHashMap<InstanceId, Read>,
    /// The memory of a beam that was replaced, for the next one.
    pub spare: Option<Box<Beam>>,
}

impl Beams {
    /// `None` for a light that is even all round.
    pub fn make(
        &mut self,
        axes: impl FnOnce() -> Mat2,
        cone: Option<Cone>,
        texture: Option<&Gd<Texture2D>>,
    ) -> Option<Box<Beam>> {
        let cookie = texture.and_then(|it| self.cookie_of(it));
        let beam = (cone.is_some() || cookie.is_some()).then(|| Beam {
            axes: axes(),
            cone,
            cookie,
        })?;
        Some(beam.boxed_in(self.spare.take()))
    }

    /// `None` for a texture that has no pixels yet.
    fn cookie_of(&mut self, texture: &Gd<Texture2D>) -> Option<Cookie> {
        let id = texture.instance_id();
        let is_current = |it: &Read| {
            it.changes.is_still(texture)
                && it.gradient.iter().all(|(it, changes)| changes.is_still(it))
        };
        if !self.read.get(&id).is_some_and(is_current) {
            self.read.retain(|id, _| id.lookup_validity());
            // Reading a generated texture can make it signal a change, so that comes first.
            let cookie = read(texture);
            let gradient = texture
                .get("gradient")
                .try_to()
                .ok()
                .map(|it| (Gd::clone(&it), Changes::of(&it)));
            self.read.insert(
                id,
                Read {
                    changes: Changes::of(texture),
                    gradient,
                    cookie,
                },
            );
        }
        self.read[&id].cookie.clone()
    }
}

fn read(texture: &Gd<Texture2D>) -> Option<Cookie> {
    let mut image = Image::new_gd();
    image.copy_from(&texture.get_image().filter(|it| !it.is_empty())?);
    if image.is_compressed() && image.decompress() != godot::global::Error::OK {
        return None;
    }
    image.convert(Format::RGBA8);
    image.premultiply_alpha();
    let size = ivec2(image.get_size()).min(IVec2::splat(Cookie::MAX_SIDE));
    image
        .resize_ex(size.x, size.y)
        .interpolation(Interpolation::TRILINEAR)
        .done();
    Some(Cookie::from_fn(size, |pixel| {
        rgb(image.get_pixel(pixel.x, pixel.y))
    }))
}
