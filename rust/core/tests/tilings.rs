//! Holds what depends on the shape of six-sided cells to their plain geometry.

mod support;

use std::sync::Arc;

use fastrand::Rng;
use support::{hex_steps, on_plane, pixel_light, random_cell};
use tile_lighter_core::fog::Viewer;
use tile_lighter_core::glam::{DVec2, IVec2, Vec2, Vec3, ivec2};
use tile_lighter_core::grid::{CellRect, Tiling, centre_of};
use tile_lighter_core::light::{Falloff, Light, Sun};
use tile_lighter_core::obstacles::{Blocker, Cull, Outline};
use tile_lighter_core::picture::{Detail, Sampler, Tone};
use tile_lighter_core::scene::Scene;

const TILINGS: [Tiling; 3] = [Tiling::Hexagons, Tiling::BrickRows, Tiling::BrickColumns];
const AREA: CellRect = CellRect::new(IVec2::splat(-6), IVec2::splat(7));
const TERRAIN: Blocker = Blocker {
    is_terrain: true,
    ..Blocker::BODY
};

fn scene_on(tiling: Tiling) -> Scene {
    let mut scene = Scene::default();
    scene.set_tiling(tiling);
    scene
}

fn random_position(rng: &mut Rng) -> DVec2 {
    random_cell(rng, AREA).as_dvec2() + DVec2::new(rng.f64(), rng.f64())
}

fn even_light(position: DVec2) -> Light {
    Light {
        falloff: Falloff::None,
        ..Light::new(position, 40.0, Vec3::ONE)
    }
}

fn ring(steps: i32) -> impl Iterator<Item = IVec2> {
    AREA.cells().filter(move |&it| hex_steps(it) == steps)
}

/// The cells at many points from one position to another.
fn cells_along(tiling: Tiling, from: DVec2, to: DVec2) -> impl Iterator<Item = IVec2> {
    (0..2000).map(move |it| tiling.cell_at(from.lerp(to, (f64::from(it) + 0.5) / 2000.0)))
}

#[test]
fn a_position_lies_in_the_outline_of_its_cell() {
    let rng = &mut Rng::with_seed(1);
    for tiling in TILINGS {
        let outline = Outline::whole_cell(tiling);
        assert_eq!(outline.cells().collect::<Vec<_>>(), [IVec2::ZERO]);
        for position in (0..5000).map(|_| random_position(rng)) {
            let cell = tiling.cell_at(position);
            assert!(
                outline.contains((position - cell.as_dvec2()).as_vec2()),
                "{tiling:?}, {position}"
            );
            assert!(tiling != Tiling::Hexagons || cell == support::cell_under(tiling, position));
        }
    }
}

#[test]
fn per_pixel_light_is_stopped_and_tinted_by_the_cells_on_its_way() {
    let (mut strays, mut lit) = (0, 0);
    for seed in 0..90 {
        let (rng, tiling) = (&mut Rng::with_seed(seed), TILINGS[seed as usize % 3]);
        let (mut scene, tile) = (scene_on(tiling), Arc::new(Outline::whole_cell(tiling)));
        let source = centre_of(IVec2::ZERO) + DVec2::new(rng.f64() - 0.5, rng.f64() - 0.5) / 4.0;
        let glass: Vec<_> = (0..20).map(|_| random_cell(rng, AREA)).collect();
        glass
            .iter()
            .for_each(|&it| scene.obstacles_mut().set_filter(it, Vec3::splat(0.8)));
        scene.add_light(even_light(source));
        for _ in 0..60 {
            let (cell, obstacles) = (random_cell(rng, AREA), scene.obstacles_mut());
            match rng.u8(..5) {
                _ if cell == IVec2::ZERO => {}
                0 => obstacles.add(cell),
                1 => obstacles.place_as(cell, &tile, TERRAIN),
                2 => obstacles.remove(cell),
                _ => obstacles.set_open(cell, rng.bool()),
            }
            pixel_light(&mut scene, source);
        }
        for point in (0..100).map(|_| random_position(rng)) {
            let walls = scene.obstacles().cells();
            if walls.contains(tiling.cell_at(point)) {
                continue;
            }
            let in_glass = cells_along(tiling, source, point)
                .filter(|it| glass.contains(it))
                .count() as f64
                / 2000.0;
            let expected = 0.8_f64.powf(in_glass * on_plane(tiling, point - source).length())
                as f32
                * f32::from(cells_along(tiling, source, point).all(|it| !walls.contains(it)));
            lit += usize::from(expected > 0.0);
            strays += usize::from((pixel_light(&mut scene, point) - expected).abs() > 0.01);
        }
    }
    // The steps along a ray can miss the very tip of a corner.
    assert!(lit > 2000 && strays < 10, "{strays} of {lit}");
}

#[test]
fn a_thin_closed_line_keeps_in_sight_and_flood() {
    for seed in 0..300 {
        let (rng, mut scene) = (&mut Rng::with_seed(seed), scene_on(Tiling::Hexagons));
        let (turn, sides) = (rng.f32() * 7.0, rng.u8(3..9));
        let corner = |it: u8| {
            Vec2::from_angle(
                turn + f32::from(it % sides) * std::f32::consts::TAU / f32::from(sides),
            ) * 7.0
        };
        let line = Outline::on(
            Tiling::Hexagons,
            (0..=sides).map(corner).collect(),
            false,
            Cull::Disabled,
        );
        scene
            .obstacles_mut()
            .place(IVec2::ZERO, &Arc::new(line.expect("a small line")));
        scene.set_lamp(IVec2::ZERO, 60, Vec3::ONE);
        assert_eq!(
            (scene.flood_level(IVec2::X), scene.flood_level(ivec2(12, 0))),
            (59, 0),
            "seed {seed}"
        );
        assert!(
            scene
                .visible_cells(IVec2::ZERO, 30.0)
                .cells()
                .all(|it| it.length_squared() < 100),
            "seed {seed}"
        );
    }
}

#[test]
fn a_sconce_lights_its_own_room_in_every_style() {
    let (tone, mut sampler) = (
        Tone {
            ambient: Vec3::ZERO,
            max_brightness: 1.0,
            keeps_hue: true,
            bands: 0,
        },
        Sampler::default(),
    );
    for (tiling, wall) in TILINGS
        .into_iter()
        .flat_map(|it| ring(3).map(move |wall| (it, wall)))
    {
        let mut scene = scene_on(tiling);
        ring(3).for_each(|it| scene.obstacles_mut().add(it));
        scene.add_light(even_light(
            centre_of(wall).lerp(centre_of(IVec2::ZERO), 0.12),
        ));
        for detail in [Detail::Blocks(1), Detail::Smooth, Detail::Pixels] {
            let mut light = |cell| {
                sampler
                    .light_at(&mut scene, centre_of(cell), detail, &tone)
                    .x
            };
            assert!(
                light(IVec2::ZERO) > 0.99 && ring(4).all(|it| light(it) == 0.0),
                "{tiling:?}, {wall}, {detail:?}"
            );
        }
    }
}

#[test]
fn smooth_light_is_linear_between_three_centres() {
    let (rng, mut scene) = (&mut Rng::with_seed(1), scene_on(Tiling::Hexagons));
    let tone = Tone {
        ambient: Vec3::ZERO,
        max_brightness: 16.0,
        keeps_hue: true,
        bands: 0,
    };
    (0..30).for_each(|_| _ = scene.add_light(Light::new(random_position(rng), 3.0, Vec3::ONE)));
    for position in (0..2000).map(|_| random_position(rng)) {
        let (first, within) = (
            (position - 0.5).floor().as_ivec2(),
            (position - 0.5).fract_gl().as_vec2(),
        );
        let (corner, [x, y]) = if within.element_sum() < 1.0 {
            (first, within.into())
        } else {
            (first + 1, [1.0 - within.y, 1.0 - within.x])
        };
        let [own, beside, below] =
            [corner, first + IVec2::X, first + IVec2::Y].map(|it| scene.cell_light(it));
        let actual = Sampler::default().light_at(&mut scene, position, Detail::Smooth, &tone);
        assert!(
            actual.abs_diff_eq(own + (beside - own) * x + (below - own) * y, 1e-3),
            "{position}"
        );
    }
}

#[test]
fn a_suns_shadow_is_as_long_in_each_direction() {
    for &step in Tiling::Hexagons.neighbours() {
        let mut scene = scene_on(Tiling::Hexagons);
        scene.add_sun(Sun::new(step.as_vec2().normalize(), Vec3::ONE));
        scene.obstacles_mut().set_cell_height(IVec2::ZERO, 3.0);
        assert_eq!(
            [0, 3, 4].map(|it| scene.cell_light(step * it).x),
            [1.0, 0.0, 1.0],
            "{step}"
        );
        let viewer = scene.add_viewer(Viewer::new(centre_of(-step * 2), 9.0));
        assert!(!Sampler::default().is_seen(
            &mut scene,
            viewer,
            centre_of(step * 2),
            Detail::Pixels
        ));
    }
}
