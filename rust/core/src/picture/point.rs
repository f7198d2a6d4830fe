//! The light at one point, as a picture draws it.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use glam::{DVec2, Vec2, Vec3, Vec3A, Vec4};

use super::smooth::blended_light;
use super::{Detail, blending_ceiling};
use crate::fog::ViewerId;
use crate::grid::{CellRect, Points, cell_at};
use crate::light::{Light, LightId, Purpose, Shades, Shadows};
use crate::obstacles::Obstacles;
use crate::scene::Scene;
use crate::simd;

/// The last steps before light is shown. `view.gdshaderinc` has the same.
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
    lights: Vec<LightId>,
    shades: Shades,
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
        let cell = CellRect::of_cell(cell_at(position));
        tone.finish(match detail {
            Detail::Blocks(_) => tone.ambient + scene.added_light(cell.min),
            Detail::Smooth => {
                let ceiling = Vec3A::splat(blending_ceiling(tone.max_brightness));
                let stored =
                    |added: Vec3A| (Vec3A::from(tone.ambient) + added).clamp(Vec3A::ZERO, ceiling);
                blended_light(scene, position, true, stored).into()
            }
            Detail::Pixels => tone.ambient + self.pixel_light(scene, position),
        })
    }

    /// Whether a picture of this detail has `position` in the sight of a viewer.
    pub fn is_seen(
        &mut self,
        scene: &mut Scene,
        viewer: ViewerId,
        position: DVec2,
        detail: Detail,
    ) -> bool {
        let cell = CellRect::of_cell(cell_at(position));
        let Some(&it) = scene
            .viewer(viewer)
            .filter(|it| it.bounds().grown(2).intersects(cell))
        else {
            return false;
        };
        if detail != Detail::Pixels {
            return scene
                .seen_by(viewer)
                .is_some_and(|seen| seen.contains(cell.min));
        }
        scene.follow_edits();
        let (eye, shadows) =
            (scene.fog.eyes).shadows_on(viewer.0, cell, Purpose::Query, &mut scene.sightlines);
        let (nothing, obstacles) = (Shades::default(), &scene.sightlines.obstacles);
        let seen = dispatch!(simd::level(), simd => strength_at(simd, eye, shadows, &nothing, obstacles, position));
        seen.x > 0.5
            && (it.min_brightness == 0.0
                || (scene.ambient() + self.pixel_light(scene, position)).max_element()
                    >= it.min_brightness)
    }

    fn pixel_light(&mut self, scene: &mut Scene, position: DVec2) -> Vec3 {
        scene.follow_edits();
        let (cell, overlap) = (CellRect::of_cell(cell_at(position)), scene.overlap());
        let mut sum = if scene.has_snapshots(cell) || scene.has_spread_light(cell.grown(1)) {
            blended_light(scene, position, false, |it| it)
        } else {
            Vec3A::ZERO
        };
        let (lights, sightlines) = (&mut scene.lights, &mut scene.sightlines);
        lights.list_reaching(cell, overlap, &mut self.lights);
        for &id in &self.lights {
            let (light, shadows) = lights.shadows_on(id, cell, Purpose::Query, sightlines);
            self.shades
                .find_for_pixels(light, shadows.view.origin, cell, sightlines);
            let (shades, obstacles) = (&self.shades, &sightlines.obstacles);
            let strength = dispatch!(simd::level(), simd => strength_at(simd, light, shadows, shades, obstacles, position));
            sum = (light.overlap(overlap)).combine_colors(sum, (light.color * strength).into());
        }
        sum.into()
    }
}

/// The share of each channel of `light` that falls on `position`: on the ground there, or through
/// the brightest face of the wall that it is in.
#[inline(always)]
fn strength_at<S: Simd>(
    simd: S,
    light: &Light,
    shadows: &Shadows,
    shades: &Shades,
    obstacles: &Obstacles,
    position: DVec2,
) -> Vec3 {
    let (own_cell, cell, source) = (
        cell_at(shadows.view.origin),
        cell_at(position),
        shadows.source(light),
    );
    let point = (position - own_cell.as_dvec2()).as_vec2() - source.offset;
    // Shadows are cast from the nearest step, but the falloff can have the light's exact place.
    let to_exact = (position - shadows.view.origin).as_vec2() - point;
    let shift = (shadows.view.origin - light.position).as_vec2();
    let edges = (shadows.sectors.of_cell(cell - own_cell).iter())
        .map(|&it| shadows.edges[it as usize].seen_from(source.offset));
    let is_in_wall =
        obstacles.is_full(cell) || obstacles.has_shapes() && obstacles.is_in_shape(position);
    let faces = (edges.clone().take_while(|_| is_in_wall)).filter_map(|it| it.project(point));

    let mut strongest = Vec3::ZERO;
    for (lit, share) in std::iter::once((point, 1.0)).chain(faces) {
        let unshadowed =
            share * unshadowed(simd, light, shades, source.offset, lit + to_exact, shift);
        if unshadowed.cmpgt(strongest).any() {
            let hidden: Vec4 = edges.clone().map(|it| it.cover(lit, source.radius)).sum();
            let passed = (1.0 - hidden).max(Vec4::ZERO).element_sum() / 4.0;
            strongest = strongest.max(unshadowed * passed);
        }
    }
    strongest
}

/// What is left of `light` at `point` after its falloff, its beam and its shades. The point counts from
/// the origin of its shadows, which is `shift` from the light.
#[inline(always)]
fn unshadowed<S: Simd>(
    simd: S,
    light: &Light,
    shades: &Shades,
    source: Vec2,
    point: Vec2,
    shift: Vec2,
) -> Vec3 {
    let points = Points::splat(simd, point);
    let mut strength = light.strengths(simd, points.moved(shift));
    if strength[0] == 0.0 {
        return Vec3::ZERO;
    }
    for round in &shades.rounds {
        strength *= round.passed(simd, points);
    }
    let mut tint = Vec3::ONE;
    if !shades.panes.is_empty() {
        let densities = shades
            .panes
            .iter()
            .map(|it| it.density * it.depth(source, point));
        tint = densities.sum::<Vec3>().exp2();
    }
    if let Some(beam) = &light.beam {
        tint *= beam.tint(point + shift, light.radius) * beam.in_cone(simd, points.moved(shift))[0];
    }
    tint * strength[0]
}
