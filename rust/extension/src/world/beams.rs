//! Makes the lights' beams.

use godot::classes::Texture2D;
use godot::prelude::*;
use tile_lighter_core::glam::Mat2;
use tile_lighter_core::light::{Beam, Cone};

use super::cookies::Cookies;

#[derive(Default)]
pub struct Beams {
    cookies: Cookies,
    /// The memory of a beam that was replaced, for the next one.
    pub spare: Option<Box<Beam>>,
}

impl Beams {
    /// `None` for a light that is even all round.
    pub fn make(
        &mut self,
        axes: Mat2,
        cone: Option<Cone>,
        texture: Option<InstanceId>,
    ) -> Option<Box<Beam>> {
        let texture = texture.and_then(|it| Gd::<Texture2D>::try_from_instance_id(it).ok());
        let cookie = texture.and_then(|it| self.cookies.of(&it));
        let beam = (cone.is_some() || cookie.is_some()).then_some(Beam { axes, cone, cookie })?;
        Some(beam.boxed_in(self.spare.take()))
    }
}
