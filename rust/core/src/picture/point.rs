//! The light at one point, as a picture draws it.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use glam::{DVec2, Vec3, Vec3A};

use super::smooth::Smoother;
use super::{Detail, texel_limit};
use crate::grid::{CellRect, cell_at};
use crate::light::{Light, Sightlines};
use crate::scene::Scene;
use crate::shadow::{Points, Shadows};

/// The last steps before light is shown. `light.gdshaderinc` has the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone {
    /// The light that every point has.
    pub ambient: Vec3,
    /// Each channel stops here.
    pub max_brightness: f32,
    /// If not 0, the brightness that the lights add is rounded to this many steps from 0 to 1.
    pub bands: u32,
}

impl Tone {
    fn finish(&self, light: Vec3) -> Vec3 {
        let (limit, bands) = (Vec3::splat(self.max_brightness), self.bands as f32);
        let added = light.clamp(Vec3::ZERO, limit) - self.ambient;
        let brightness = added.abs().max_element().max(1e-6);
        let scale = if self.bands == 0 {
            1.0
        } else {
            (brightness * bands).round() / bands / brightness
        };
        (self.ambient + added * scale).clamp(Vec3::ZERO, limit)
    }
}

/// Reads light at single points. It keeps its buffers from call to call.
#[derive(Clone, Debug, Default)]
pub struct Sampler {
    smoother: Smoother,
}

impl Sampler {
    /// The light that a picture of this detail has at `position`.
    pub fn light_at(
        &mut self,
        scene: &mut Scene,
        position: DVec2,
        detail: Detail,
        tone: &Tone,
    ) -> Vec3 {
        tone.finish(match detail {
            Detail::Blocks(_) => tone.ambient + scene.added_light(cell_at(position)),
            Detail::Smooth => self.smooth_light(scene, position, tone).into(),
            Detail::Pixels => tone.ambient + pixel_light(scene, position),
        })
    }

    fn smooth_light(&mut self, scene: &mut Scene, position: DVec2, tone: &Tone) -> Vec3A {
        let cell = cell_at(position);
        self.smoother.read_scene(scene, CellRect::of_cell(cell));
        let from_centre = (position - cell.as_dvec2()).as_vec2() * 2.0 - 1.0;
        let (side, share) = (from_centre.signum().as_ivec2(), from_centre.abs());
        let limit = Vec3A::splat(texel_limit(tone.max_brightness, true));
        let texel = |side| {
            (Vec3A::from(tone.ambient) + self.smoother.texel(cell, side)).clamp(Vec3A::ZERO, limit)
        };
        let row = |y| texel(side.with_x(0).with_y(y)).lerp(texel(side.with_y(y)), share.x);
        row(0).lerp(row(side.y), share.y)
    }
}

fn pixel_light(scene: &mut Scene, position: DVec2) -> Vec3 {
    scene.follow_obstacles();
    let cell = CellRect::of_cell(cell_at(position));
    let mut sum = scene
        .undirected_light(cell)
        .row(cell.min)
        .next()
        .unwrap_or_default();
    let overlap = scene.overlap();
    (scene.lights).each_shadowed(cell, &mut scene.sightlines, |light, shadows, sightlines| {
        dispatch!(Level::new(), simd => {
            let added = light.color * strength_at(simd, light, shadows, sightlines, position);
            let lanes = |color: Vec3| f32x16::from_fn(simd, |lane| color[lane % 3]);
            sum = Vec3::from_slice(overlap.combine(lanes(sum), lanes(added), 1.0).as_slice());
        });
    });
    sum
}

#[inline(always)]
fn strength_at<S: Simd>(
    simd: S,
    light: &Light,
    shadows: &Shadows,
    sightlines: &mut Sightlines,
    position: DVec2,
) -> f32 {
    let cell = CellRect::of_cell(cell_at(position));
    let point = Points::splat(simd, (position - light.position).as_vec2());
    let mut strongest = 0.0_f32;
    for part in shadows.cells_in(cell).flatten() {
        if part.is_in_polygon && !sightlines.obstacles.is_in_shape(position) {
            continue;
        }
        let (lit, mut strength) = light.unshadowed(simd, shadows.face_of(part), point);
        for round in sightlines.rounds.shadows_of(light, cell) {
            strength *= round.passed(simd, lit);
        }
        let lit = [lit.x[0], lit.y[0]].into();
        let cover: f32 = shadows
            .blockers_of(part)
            .map(|it| it.cover(lit, shadows.source_radius))
            .sum();
        strongest = strongest.max(strength[0] * (1.0 - cover));
    }
    strongest
}
