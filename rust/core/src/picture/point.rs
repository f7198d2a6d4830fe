//! The light at one point, as a picture draws it.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use glam::{DVec2, Vec2, Vec3, Vec3A, Vec4};

use super::layout::{FIRST_SOLID_TEST, SOLID_TEST_STEP};
use super::outlines::has_filling;
use super::smooth::{Samples, cells_around};
use super::{Detail, Tone};
use crate::fog::ViewerId;
use crate::grid::{CellRect, Points, cell_at};
use crate::light::{Light, LightId, PROBE, Purpose, Shades, Shadows, Sightlines, passed};
use crate::obstacles::{FOOT, Surface};
use crate::scene::{Scene, Sources};
use crate::sight::is_hazed;
use crate::simd;

/// Whether per-pixel sunlight is taken as on the ground, or as on a face above the shadows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sunlight {
    Shadowed,
    Unshadowed,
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
        let mut ambient = tone.ambient;
        let mut light =
            scene.surface_light(position, detail != Detail::Pixels, |scene, position| {
                let (light, own_ambient) =
                    self.stored_light(scene, position, detail, tone, Sunlight::Shadowed);
                ambient = own_ambient;
                light
            });
        if detail == Detail::Pixels
            && scene.suns().len() > 0
            && let Surface::Face(foot) = scene.obstacles().surface_at(position, false)
        {
            let height =
                (foot - position).length() as f32 / scene.obstacles().walls().down.length() - FOOT;
            let sunlit = self
                .stored_light(scene, foot, detail, tone, Sunlight::Unshadowed)
                .0;
            light = light.lerp(sunlit, scene.share_above_shadow(foot, height));
        }
        tone.finish(light, ambient)
    }

    /// What the light buffer has for the ground at `position`, and the ambient light there.
    fn stored_light(
        &mut self,
        scene: &mut Scene,
        position: DVec2,
        detail: Detail,
        tone: &Tone,
        suns: Sunlight,
    ) -> (Vec3, Vec3) {
        // Only the Smooth style limits light before it blends it.
        let in_style = |samples: Samples| match detail {
            Detail::Blocks(_) => Samples::even(samples.lights[0]),
            Detail::Smooth => samples,
            Detail::Pixels => Samples::even(samples.value()),
        };
        let added = match detail {
            Detail::Blocks(_) => Samples::even(scene.added_light(scene.tiling().cell_at(position))),
            Detail::Smooth => Samples::at(scene, position, Sources::ALL),
            Detail::Pixels => Samples::even(self.pixel_light(scene, position)),
        };
        let [mut ambient, mut sunlight, mut sky] =
            [tone.ambient, Vec3::ZERO, Vec3::ZERO].map(Samples::even);
        if !scene.has_even_daylight() {
            let around = cells_around(scene.tiling(), position).0;
            let is_outdoors =
                around.map(|it| Vec3::splat((!scene.obstacles().indoors().contains(it)).into()));
            let outdoors = in_style(Samples::blending(scene, position, is_outdoors));
            ambient = Samples {
                lights: outdoors
                    .lights
                    .map(|it| scene.indoor_light().lerp(tone.ambient, it.x)),
                ..outdoors
            };
            let mut on_cell = |index: usize| {
                scene.sunlight(around[index].as_dvec2() + PROBE.as_dvec2()) * is_outdoors[index]
            };
            sunlight = match detail {
                Detail::Blocks(_) => Samples::even(on_cell(0)),
                Detail::Smooth => {
                    let lights = std::array::from_fn(on_cell);
                    Samples::blending(scene, position, lights)
                }
                Detail::Pixels if suns == Sunlight::Unshadowed => {
                    Samples::even(scene.suns().map(|it| it.color).sum::<Vec3>() * outdoors.value())
                }
                Detail::Pixels => Samples::even(scene.sunlight(position) * outdoors.value()),
            };
        }
        let daylight: [Vec3; 4] =
            std::array::from_fn(|it| ambient.lights[it] + sunlight.lights[it]);
        if tone.keeps_hue
            && (0..4)
                .any(|it| (daylight[it] + added.lights[it]).max_element() > tone.max_brightness)
        {
            sky = in_style(Samples::at(scene, position, Sources::SKY));
        }
        let lights = std::array::from_fn(|it| {
            tone.stored(
                daylight[it] + added.lights[it],
                daylight[it] + sky.lights[it],
                tone.blending_ceiling(),
            )
        });
        (Samples { lights, ..added }.value(), ambient.value())
    }

    /// Whether a picture of this detail has `position` in the sight of a viewer.
    pub fn is_seen(
        &mut self,
        scene: &mut Scene,
        viewer: ViewerId,
        position: DVec2,
        detail: Detail,
    ) -> bool {
        let surface = scene
            .obstacles()
            .surface_at(position, detail != Detail::Pixels);
        (surface.points(position)).any(|it| self.is_ground_seen(scene, viewer, it, detail))
    }

    fn is_ground_seen(
        &mut self,
        scene: &mut Scene,
        viewer: ViewerId,
        position: DVec2,
        detail: Detail,
    ) -> bool {
        let (tiling, square) = (scene.tiling(), CellRect::of_cell(cell_at(position)));
        let Some(&it) = scene
            .viewer(viewer)
            .filter(|it| it.bounds(tiling).grown(2).intersects(square))
        else {
            return false;
        };
        if detail != Detail::Pixels {
            return scene
                .seen_by(viewer)
                .is_some_and(|seen| seen.contains(tiling.cell_at(position)));
        }
        let [from, to] = [it.position, position].map(|it| tiling.cell_at(it));
        if is_hazed(&scene.obstacles().haze, from, to, scene.sightlines.rules) {
            return false;
        }
        scene.follow_edits();
        let (eye, shadows) = (scene.viewers.eyes).shadows_on(
            viewer.0,
            square,
            Purpose::Query,
            &mut scene.sightlines,
        );
        let (nothing, sightlines) = (Shades::default(), &scene.sightlines);
        let seen = dispatch!(simd::level(), simd => light_from(simd, eye, shadows, &nothing, sightlines, position));
        seen.x > 0.5
            && (it.min_brightness == 0.0
                || self
                    .stored_light(
                        scene,
                        position,
                        detail,
                        &Tone::unlimited(scene.ambient()),
                        Sunlight::Shadowed,
                    )
                    .0
                    .max_element()
                    >= it.min_brightness)
    }

    fn pixel_light(&mut self, scene: &mut Scene, position: DVec2) -> Vec3 {
        scene.follow_edits();
        let (cell, overlap) = (CellRect::of_cell(cell_at(position)), scene.overlap());
        let mut sum = if scene.has_snapshots(scene.tiling().overlapping(cell))
            || scene.has_spread_light(cell.grown(1))
        {
            Samples::at(
                scene,
                position,
                Sources {
                    lights: false,
                    ..Sources::ALL
                },
            )
            .value()
            .into()
        } else {
            Vec3A::ZERO
        };
        let (lights, sightlines) = (&mut scene.lights, &mut scene.sightlines);
        lights.list_reaching(cell, overlap, &mut self.lights);
        for &id in &self.lights {
            let (light, shadows) = lights.shadows_on(id, cell, Purpose::Query, sightlines);
            self.shades
                .find_for_pixels(light, shadows.view.origin, cell, sightlines);
            let (shades, sightlines) = (&self.shades, &*sightlines);
            let added = dispatch!(simd::level(), simd => light_from(simd, light, shadows, shades, sightlines, position));
            sum = (light.overlap(overlap)).combine_colors(sum, added.into());
        }
        sum.into()
    }
}

/// What `light` adds at `position`: on the ground there, or through
/// the brightest face of the wall that it is in.
#[inline(always)]
fn light_from<S: Simd>(
    simd: S,
    light: &Light,
    shadows: &Shadows,
    shades: &Shades,
    Sightlines {
        obstacles,
        wall_depth,
        ..
    }: &Sightlines,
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
    let faces =
        (edges.clone().take_while(|_| is_in_wall)).filter_map(|it| it.project(light.tiling, point));
    let is_deep = wall_depth.extra_rows() > 0;
    let within_radius = (light.radius + 1.0 - (point + shift).abs().max_element()).clamp(0.0, 1.0);
    let faces = faces.filter_map(|(lit, share)| {
        if !is_deep {
            return Some((lit, share));
        }
        // Light that sinks far must not leave the solid, nor the cells that the light can change.
        let (way, length) = (point - lit).normalize_and_length();
        let steps = (0..).map(|it| FIRST_SOLID_TEST + it as f32 * SOLID_TEST_STEP);
        let mut passed = steps
            .take_while(|&it| it < length)
            .map(|it| lit + way * it + source.offset);
        (passed.all(|it| has_filling(obstacles, own_cell + it.floor().as_ivec2())))
            .then_some((lit, share * within_radius))
    });

    let mut strongest = Vec3::ZERO;
    let ground = (point, 1.0, obstacles.low_elevation(position));
    for (lit, share, elevation) in
        std::iter::once(ground).chain(faces.map(|(lit, share)| (lit, share, 0.0)))
    {
        let unshadowed =
            share * unshadowed(simd, light, shades, source.offset, lit + to_exact, shift);
        if unshadowed.cmpgt(strongest).any() {
            let hidden: Vec4 = edges.clone().map(|it| it.cover(lit, source.radius)).sum();
            let over_ridges = shades
                .ridges
                .passed(lit + to_exact, elevation, source.radius);
            strongest = strongest.max(unshadowed * passed(hidden) * over_ridges);
        }
    }
    let mut added = light.color * strongest;
    if light.has_lit_shadows() {
        let whole = unshadowed(
            simd,
            light,
            &Shades::default(),
            source.offset,
            point + to_exact,
            shift,
        );
        added += light.shadow_color * (whole - strongest).max(Vec3::ZERO);
    }
    added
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
            .map(|it| it.density * it.depth(light.tiling, source, point));
        tint = densities.sum::<Vec3>().exp2();
    }
    if let Some(beam) = &light.beam {
        tint *= beam.tint(point + shift, light.radius) * beam.in_cone(simd, points.moved(shift))[0];
    }
    tint * strength[0]
}
