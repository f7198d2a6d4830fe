//! The light at one point, as a picture draws it.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::{DVec2, Vec3, Vec3A};

use super::smooth::Smoother;
use super::{Detail, texel_limit};
use crate::fog::ViewerId;
use crate::grid::{CellRect, cell_at};
use crate::light::{Light, Shades};
use crate::obstacles::Obstacles;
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
                self.smoother.read_scene(scene, cell);
                let (ambient, limit) = (
                    Vec3A::from(tone.ambient),
                    texel_limit(tone.max_brightness, true),
                );
                self.blend(position, |added| {
                    (ambient + added).clamp(Vec3A::ZERO, Vec3A::splat(limit))
                })
                .into()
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
        let (eye, shadows) = scene
            .fog
            .eyes
            .shadows_on(viewer.0, cell, &mut scene.sightlines);
        let (nothing, obstacles) = (Shades::default(), &scene.sightlines.obstacles);
        let seen = dispatch!(Level::new(), simd => strength_at(simd, eye, shadows, &nothing, obstacles, position));
        seen.x > 0.5
            && (it.min_brightness == 0.0
                || (scene.ambient() + self.pixel_light(scene, position)).max_element()
                    >= it.min_brightness)
    }

    /// Blends the texels that were read, as `stored` stores them.
    fn blend(&self, position: DVec2, stored: impl Fn(Vec3A) -> Vec3A) -> Vec3A {
        let cell = cell_at(position);
        let from_centre = (position - cell.as_dvec2()).as_vec2() * 2.0 - 1.0;
        let (side, share) = (from_centre.signum().as_ivec2(), from_centre.abs());
        let texel = |side| stored(self.smoother.texel(cell, side));
        let row = |y| texel(side.with_x(0).with_y(y)).lerp(texel(side.with_y(y)), share.x);
        row(0).lerp(row(side.y), share.y)
    }

    fn pixel_light(&mut self, scene: &mut Scene, position: DVec2) -> Vec3 {
        scene.follow_edits();
        let cell = CellRect::of_cell(cell_at(position));
        let is_lit = self.smoother.read_undirected(scene, cell);
        let mut sum = if is_lit {
            self.blend(position, |it| it)
        } else {
            Vec3A::ZERO
        };
        let overlap = scene.overlap();
        (scene.lights).each_shadowed(cell, &mut scene.sightlines, overlap, |light, shadows, sightlines| {
            let (shades, obstacles) = (&mut self.shades, &sightlines.obstacles);
            shades.find_for_pixels(light, cell, sightlines);
            let strength = dispatch!(Level::new(), simd => strength_at(simd, light, shadows, shades, obstacles, position));
            sum = light.overlap(overlap).combine_colors(sum, (light.color * strength).into());
        });
        sum.into()
    }
}

#[inline(always)]
fn strength_at<S: Simd>(
    simd: S,
    light: &Light,
    shadows: &Shadows,
    shades: &Shades,
    obstacles: &Obstacles,
    position: DVec2,
) -> Vec3 {
    let point = Points::splat(simd, (position - light.position).as_vec2());
    let mut strongest = Vec3::ZERO;
    for part in shadows
        .cells_in(CellRect::of_cell(cell_at(position)))
        .flatten()
    {
        if part.is_in_polygon && !obstacles.is_in_shape(position) {
            continue;
        }
        let (points, mut strength) = light.unshadowed(simd, shadows.face_of(part), point);
        for round in &shades.rounds {
            strength *= round.passed(simd, points);
        }
        let lit = [points.x[0], points.y[0]].into();
        let density: Vec3 = shades
            .panes
            .iter()
            .map(|it| it.density * it.depth(lit))
            .sum();
        let mut tint = if shades.panes.is_empty() {
            Vec3::ONE
        } else {
            density.exp2()
        };
        if let Some(beam) = &light.beam {
            tint *= beam.tint(lit, light.radius) * beam.in_cone(simd, points)[0];
        }
        let cover: f32 = shadows
            .blockers_of(part)
            .map(|it| it.cover(lit, shadows.source_radius))
            .sum();
        strongest = strongest.max(tint * strength[0] * (1.0 - cover));
    }
    strongest
}
