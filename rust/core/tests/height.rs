//! Holds the shadows of suns and of low obstacles to rays that are traced among prisms in three dimensions.

mod support;

use std::sync::Arc;

use fastrand::Rng;
use support::{pixel_light, random_cell};
use tile_lighter_core::glam::{DVec2, DVec3, IVec2, Vec2, Vec3, ivec2};
use tile_lighter_core::grid::{CellRect, centre_of};
use tile_lighter_core::light::{Falloff, Light, Round, Sun};
use tile_lighter_core::obstacles::{BadOutline, Blocker, Faces, InWall, Outline, Walls};
use tile_lighter_core::scene::Scene;

/// It spans four chunks.
const AREA: CellRect = CellRect::new(IVec2::new(-12, 20), IVec2::new(12, 44));

/// A convex footprint, with its corners in the order that has the inside on the `perp` side.
struct Prism {
    corners: Vec<DVec2>,
    height: f64,
}

impl Prism {
    fn planes(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        let ends = self.corners.iter().cycle().skip(1);
        let sides = (self.corners.iter().zip(ends))
            .map(|(a, b)| (a.extend(0.0), (b - a).perp().extend(0.0)));
        sides.chain([(DVec3::Z * self.height, -DVec3::Z)])
    }

    /// Clips the segment by each plane, and sees whether any of it is left.
    fn is_hit(&self, from: DVec3, to: DVec3) -> bool {
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for (point, inward) in self.planes() {
            match [from, to].map(|it| (it - point).dot(inward)) {
                [a, b] if a <= 0.0 && b <= 0.0 => return false,
                [a, b] if a < 0.0 => enter = enter.max(a / (a - b)),
                [a, b] if b < 0.0 => leave = leave.min(a / (a - b)),
                _ => {}
            }
        }
        enter < leave
    }
}

/// The point of the ground or of a top at `position`.
fn surface(prisms: &[Prism], position: DVec2) -> DVec3 {
    let below = prisms
        .iter()
        .filter(|it| it.is_hit(position.extend(0.0), position.extend(1e-3)));
    position.extend(below.map(|it| it.height).fold(0.0, f64::max))
}

fn random_point(rng: &mut Rng) -> DVec2 {
    random_cell(rng, AREA).as_dvec2() + DVec2::new(rng.f64(), rng.f64())
}

/// Rows of cells and pentagons, some of them low and some round. Walls have `wall_height`, if there are to be any.
fn random_scene(
    rng: &mut Rng,
    wall_height: Option<f32>,
) -> Result<(Scene, Vec<Prism>), BadOutline> {
    let (mut scene, mut prisms) = (Scene::default(), Vec::new());
    scene.set_walls(Walls {
        height: wall_height.unwrap_or(1.0),
        ..Walls::default()
    });
    for _ in 0..rng.u32(5..25) {
        let own_height = if wall_height.is_some() && rng.bool() {
            0.0
        } else {
            0.25 * rng.i32(1..12) as f32
        };
        let height = f64::from(
            wall_height
                .filter(|_| own_height == 0.0)
                .unwrap_or(own_height),
        );
        let (first, turn, radius) = (random_cell(rng, AREA), rng.f32(), 0.3 + 1.5 * rng.f32());
        let pentagon = (0..5).map(|it| Vec2::from_angle(turn + it as f32 * 1.2566) * radius);
        let (outline, count) = if rng.bool() {
            (Outline::full_cell(), rng.i32(1..6))
        } else {
            (Outline::new(pentagon.collect(), true)?, 1)
        };
        let (outline, step) = (Arc::new(outline), [IVec2::X, IVec2::Y][rng.usize(..2)]);
        for anchor in (0..count).map(|it| first + step * it) {
            (scene.obstacles_mut()).place_as(
                anchor,
                &outline,
                Blocker {
                    height: own_height,
                    ..Blocker::BODY
                },
            );
            let corners = outline
                .corners()
                .iter()
                .map(|it| it.as_dvec2() + anchor.as_dvec2());
            prisms.push(Prism {
                corners: corners.collect(),
                height,
            });
        }
    }
    Ok((scene, prisms))
}

/// Whether `position` is lit, unless that changes close by.
fn clearly(position: DVec2, is_lit: impl Fn(DVec2) -> bool) -> Option<bool> {
    let own = is_lit(position);
    (0..12)
        .all(|it| {
            is_lit(position + DVec2::from_angle(f64::from(it) * std::f64::consts::FRAC_PI_6) * 0.03)
                == own
        })
        .then_some(own)
}

/// Compares per-pixel light and cell light with `is_lit`, and counts the dark and the lit points.
fn compare(
    scene: &mut Scene,
    rng: &mut Rng,
    counts: &mut [u32; 2],
    seed: u64,
    is_lit: impl Fn(DVec2) -> bool + Copy,
) {
    for _ in 0..150 {
        let (point, cell) = (random_point(rng), random_cell(rng, AREA));
        for (position, actual) in [
            (point, pixel_light(scene, point)),
            (centre_of(cell), scene.cell_light(cell).x),
        ] {
            if let Some(is_lit) = clearly(position, is_lit) {
                assert!(
                    (actual - f32::from(is_lit)).abs() < 0.01,
                    "seed {seed}, {position}: {actual}"
                );
                counts[usize::from(is_lit)] += 1;
            }
        }
    }
}

#[test]
fn a_sun_lights_what_a_ray_to_it_leaves_clear() -> Result<(), BadOutline> {
    let mut counts = [0; 2];
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let wall_height = 0.5 + 3.0 * rng.f32();
        let (mut scene, prisms) = random_scene(rng, Some(wall_height))?;
        let id = scene.add_sun(Sun::new(Vec2::X, Vec3::ONE));
        // It turns a little and then far, with shadows already cast.
        let (first, elevation) = (rng.f32() * 6.3, 3.0 + 87.0 * rng.f32().powi(2));
        let max_distance = [32.0, 2.5][rng.usize(..2)];
        for (angle, lowering) in [
            (first, 1.0),
            (first + 0.035, 0.96),
            (rng.i32(0..8) as f32 * std::f32::consts::FRAC_PI_4, 0.5),
        ] {
            let sun = Sun {
                elevation: elevation * lowering,
                max_distance,
                ..Sun::new(Vec2::from_angle(angle), Vec3::ONE)
            };
            scene.set_sun(id, sun);
            let to_sun = ((-sun.heading).extend(sun.elevation.to_radians().tan())
                * sun.max_distance)
                .as_dvec3();
            compare(&mut scene, rng, &mut counts, seed, |position| {
                let from = surface(&prisms, position);
                !prisms.iter().any(|it| it.is_hit(from, from + to_sun))
            });
        }
    }
    assert!(counts.iter().all(|&it| it > 2000), "{counts:?}");
    Ok(())
}

#[test]
fn a_light_passes_over_low_obstacles_as_rays_do() -> Result<(), BadOutline> {
    let mut counts = [0; 2];
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let (mut scene, mut prisms) = random_scene(rng, None)?;
        let source = random_point(rng).extend(0.4 + 4.0 * rng.f64());
        scene.add_light(Light {
            falloff: Falloff::None,
            height: source.z as f32,
            in_wall: InWall::Stays,
            ..Light::new(source.truncate(), 60.0, Vec3::ONE)
        });
        let tops: Vec<_> = prisms
            .iter()
            .map(|it| Prism {
                corners: it.corners.clone(),
                ..*it
            })
            .collect();
        // What the light stands in is open to it.
        prisms.retain(|it| !it.is_hit(source.with_z(0.0), source.with_z(1e-3)));
        compare(&mut scene, rng, &mut counts, seed, |position| {
            let from = surface(&tops, position);
            // A top that is above the light is lit as if it were level with it.
            !prisms
                .iter()
                .any(|it| it.is_hit(from, source.with_z(source.z.max(from.z))))
        });
    }
    assert!(counts.iter().all(|&it| it > 2000), "{counts:?}");
    Ok(())
}

#[test]
fn a_round_body_has_the_shadow_of_a_cylinder() {
    let mut counts = [0; 2];
    for seed in 0..80 {
        let (rng, mut scene) = (&mut Rng::with_seed(seed), Scene::default());
        let round = Round {
            position: DVec2::new(0.3, 32.4),
            radius: 2.0,
            opacity: 1.0,
            smoothness: 0.0,
            height: 0.5 + 2.0 * rng.f32(),
        };
        scene.add_round(round);
        let heading = Vec2::from_angle(6.3 * rng.f32());
        let source = (round.position - heading.as_dvec2() * 5.0).extend(1.0 + 4.0 * rng.f64());
        let is_sun = seed % 2 == 0;
        if is_sun {
            scene.add_sun(Sun {
                elevation: 15.0,
                ..Sun::new(heading, Vec3::ONE)
            });
        } else {
            scene.add_light(Light {
                falloff: Falloff::None,
                height: source.z as f32,
                ..Light::new(source.truncate(), 60.0, Vec3::ONE)
            });
        }
        for _ in 0..400 {
            let point = random_point(rng);
            let to = if is_sun {
                point.extend(0.0) + (-heading).extend(0.268).as_dvec3() * 32.0
            } else {
                source
            };
            let is_hit = |radius: f64| {
                let rim = (0..64).map(|it| {
                    round.position + DVec2::from_angle(f64::from(it) * 0.098_17) * radius
                });
                Prism {
                    corners: rim.collect(),
                    height: round.height.into(),
                }
                .is_hit(point.extend(0.0), to)
            };
            if point.distance(round.position) > 2.25 && is_hit(1.9) == is_hit(2.05) {
                let actual = pixel_light(&mut scene, point);
                assert!(
                    (actual - f32::from(!is_hit(2.0))).abs() < 0.01,
                    "seed {seed}, {point}: {actual}"
                );
                counts[usize::from(actual > 0.5)] += 1;
            }
        }
    }
    assert!(counts.iter().all(|&it| it > 1000), "{counts:?}");
}

#[test]
fn a_soft_shadow_blurs_with_its_length_and_stays_dark_at_its_foot() {
    let mut scene = Scene::default();
    (0..20).for_each(|y| scene.obstacles_mut().set_cell_height(ivec2(-1, y), 4.0));
    scene.add_sun(Sun {
        elevation: 15.0,
        softness: 0.5,
        ..Sun::new(Vec2::X, Vec3::ONE)
    });
    let mut penumbra_at = |x: f64| {
        let across =
            (-300..300).map(|y| pixel_light(&mut scene, DVec2::new(x, f64::from(y) / 100.0)));
        across.filter(|it| (0.001..0.999).contains(it)).count() as f64 / 100.0
    };
    assert!((penumbra_at(2.0) - 0.5).abs() < 0.15 && (penumbra_at(8.0) - 2.0).abs() < 0.3);
    assert!(pixel_light(&mut scene, DVec2::new(0.01, 10.0)) < 0.001);
    assert!((pixel_light(&mut scene, DVec2::new(14.93, 10.5)) - 0.5).abs() < 0.02);
}

#[test]
fn sight_and_flood_pass_over_what_is_lower_than_one() {
    let (mut scene, wall) = (Scene::default(), ivec2(2, 0));
    scene.obstacles_mut().add(wall);
    for (height, blocks) in [(0.5, false), (1.0, true), (0.9, false), (0.0, true)] {
        scene.obstacles_mut().set_cell_height(wall, height);
        assert_eq!(
            scene.has_line_of_sight(IVec2::ZERO, ivec2(4, 0)),
            !blocks,
            "{height}"
        );
        assert_eq!(scene.obstacles().cells().contains(wall), blocks, "{height}");
    }
}

#[test]
fn a_face_has_the_light_of_its_foot_and_a_sconce_on_it_lights_only_its_room() {
    let mut scene = Scene::default();
    CellRect::new(ivec2(-9, -4), ivec2(9, 0))
        .cells()
        .for_each(|it| scene.obstacles_mut().add(it));
    scene.set_walls(Walls {
        height: 3.0,
        faces: Faces::Inside,
        ..Walls::default()
    });
    scene.add_light(Light::new(DVec2::new(0.5, -2.8), 9.0, Vec3::ONE));
    for x in -4..4 {
        let foot = scene.cell_light(ivec2(x, 0));
        assert!(foot.x > 0.3 && scene.cell_light(ivec2(x, -5)).x == 0.0);
        (-3..0).for_each(|y| assert_eq!(scene.cell_light(ivec2(x, y)), foot));
        let [low, high] =
            [-0.1, -2.9].map(|y| pixel_light(&mut scene, DVec2::new(f64::from(x), y)));
        assert!(low > 0.3 && (low - high).abs() < 0.001, "{low}, {high}");
    }
}
