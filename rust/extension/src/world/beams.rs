//! Makes whole lights, with their beams, from their descriptions.

use godot::classes::Texture2D;
use godot::prelude::*;
use tile_lighter_core::glam::Vec2;
use tile_lighter_core::light::{Beam, Light};
use tile_lighter_core::obstacles::InWall;

use super::cookies::Cookies;
use super::pixel_lengths;
use crate::input::dvec2;
use crate::lattice::Lattice;
use crate::tree::LightLook;

#[derive(Default)]
pub struct Beams {
    cookies: Cookies,
    /// The memory of a beam that was replaced, for the next one.
    pub spare: Option<Box<Beam>>,
}

impl Beams {
    /// Turns `light`, which is that of `look`, as a node with this `global` transform is turned and scaled.
    pub fn aim(
        &mut self,
        light: &mut Light,
        look: &LightLook,
        global: Transform2D,
        lattice: &Lattice,
    ) {
        let texture = (look.texture).and_then(|it| Gd::<Texture2D>::try_from_instance_id(it).ok());
        let (turn, cookie) = (
            lattice.turn_to(global),
            texture.as_ref().and_then(|it| self.cookies.of(it)),
        );
        light.tiling = lattice.layout.tiling;
        let stretch = look.offset_in_pixels.and_then(|offset| {
            let size = texture
                .filter(|_| cookie.is_some())
                .map_or(Vec2::ONE, |it| dvec2(it.get_size()).as_vec2());
            pixel_lengths::convert(
                light,
                lattice.steps_of(global),
                offset,
                size / size.max_element(),
            )
        });
        let metric = light.tiling.metric();
        light.in_wall = InWall::LeavesToward(metric.inverse() * turn.row(1));
        light.beam = (look.cone.is_some() || cookie.is_some() || stretch.is_some()).then(|| {
            let beam = Beam {
                axes: stretch.map_or(turn, |it| it.axes) * metric,
                stretched_about: stretch.map(|it| it.centre),
                cone: look.cone,
                cookie,
            };
            beam.boxed_in(self.spare.take())
        });
    }
}
