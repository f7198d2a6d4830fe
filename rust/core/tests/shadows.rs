//! Holds per-pixel light to rays traced against every polygon, and round shadows to their formula.

mod support;

use std::sync::Arc;

use fastrand::Rng;
use support::{pixel_light, random_cell};
use tile_lighter_core::glam::{DVec2, IVec2, Mat2, Vec2, Vec3, ivec2, vec2};
use tile_lighter_core::grid::{CellRect, cell_at, centre_of};
use tile_lighter_core::light::{Falloff, Light, Round};
use tile_lighter_core::obstacles::{BadOutline, InWall, Outline};
use tile_lighter_core::scene::Scene;

/// It spans four chunks.
const AREA: CellRect = CellRect::new(IVec2::new(-12, 20), IVec2::new(12, 44));

fn even_light(position: DVec2, source_radius: f32) -> Light {
    Light {
        falloff: Falloff::None,
        source_radius,
        // Rays are traced from just where it is.
        in_wall: InWall::Stays,
        ..Light::new(position, 60.0, Vec3::ONE)
    }
}

fn random_point(rng: &mut Rng) -> DVec2 {
    random_cell(rng, AREA).as_dvec2() + DVec2::new(rng.f64(), rng.f64())
}

fn random_shapes(rng: &mut Rng) -> Result<Vec<(IVec2, Arc<Outline>)>, BadOutline> {
    let mut shapes = Vec::new();
    for _ in 0..rng.u32(1..30) {
        let spoke = |rng: &mut Rng, index: i32| {
            Vec2::from_angle(index as f32 * 1.2) * (0.3 + 3.0 * rng.f32())
        };
        let outline = match rng.u32(..8) {
            0 => Outline::new(vec![Vec2::ZERO, Vec2::ONE, Vec2::Y], true)?,
            1 => Outline::new(
                vec![Vec2::ZERO, vec2(0.0, 0.125), vec2(1.0, 0.125), Vec2::X],
                true,
            )?,
            2 => Outline::new((0..5).map(|it| spoke(rng, it)).collect(), rng.bool())?,
            _ => Outline::full_cell(),
        };
        let (start, step) = (
            random_cell(rng, AREA),
            ivec2(rng.i32(-1..2), rng.i32(-1..2)),
        );
        let count = if outline.bounds().area() > 9 {
            1
        } else {
            rng.i32(1..7)
        };
        let outline = Arc::new(outline);
        shapes.extend((0..count).map(|index| (start + step * index, outline.clone())));
    }
    Ok(shapes)
}

fn crosses(a: Vec2, b: Vec2, (c, d): (Vec2, Vec2)) -> bool {
    let apart = |a: Vec2, b: Vec2, c: Vec2, d: Vec2| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    apart(a, b, c, d) && apart(c, d, a, b)
}

#[test]
fn ground_is_lit_as_rays_say_and_deep_walls_are_dark() -> Result<(), BadOutline> {
    let (mut lit, mut dark, mut soft) = (0, 0, 0);
    for seed in 0..120 {
        let (rng, mut scene) = (&mut Rng::with_seed(seed), Scene::default());
        let source = random_point(rng);
        let source_radius = [0.0, 0.2, 1.0][seed as usize % 3];
        scene.add_light(even_light(source, source_radius));
        pixel_light(&mut scene, source);
        let mut shapes = random_shapes(rng)?;
        for (anchor, outline) in &shapes {
            scene.obstacles_mut().place(*anchor, outline);
        }
        let local = |point: DVec2, anchor: &IVec2| (point - anchor.as_dvec2()).as_vec2();
        shapes.retain(|(anchor, outline)| !outline.contains(local(source, anchor)));
        let is_clear = |from: DVec2, to: DVec2| {
            !(shapes.iter()).any(|(anchor, it)| {
                it.edges()
                    .any(|edge| crosses(local(from, anchor), local(to, anchor), edge))
            })
        };
        for _ in 0..300 {
            let point = random_point(rng);
            let around = |centre: DVec2, radius: f64, count: i32| {
                (0..count).map(move |it| {
                    centre + DVec2::from_angle(6.3 * f64::from(it) / f64::from(count)) * radius
                })
            };
            let actual = pixel_light(&mut scene, point);
            let is_inside = shapes
                .iter()
                .any(|(anchor, it)| it.contains(local(point, anchor)));
            if is_inside || !around(point, 0.01, 6).all(|it| is_clear(it, point)) {
                let sees_light = |it| is_clear(source, it);
                let is_near_light = || {
                    (1..30)
                        .flat_map(|it| around(point, 0.05 * f64::from(it), 60))
                        .any(sees_light)
                };
                assert!(
                    actual < 0.01 || source_radius > 0.0 || is_near_light(),
                    "seed {seed}, wall {point}"
                );
                continue;
            }
            let disc = around(source, f64::from(source_radius) + 0.02, 48).chain([source]);
            let rays: Vec<_> = disc
                .map(|it| (is_clear(it, point), is_clear(it, source)))
                .collect();
            let is_off_edge =
                around(point, 0.02, 6).all(|it| is_clear(source, it) == is_clear(source, point));
            if !is_off_edge {
                continue;
            }
            if rays.iter().all(|&(clear, _)| clear) {
                assert!(actual > 0.97, "seed {seed}, {point}: {actual}");
                lit += 1;
            } else if rays.iter().all(|&(clear, is_source)| !clear && is_source)
                || source_radius == 0.0 && !is_clear(source, point)
            {
                assert!(actual < 0.03, "seed {seed}, {point}: {actual}");
                dark += 1;
            } else {
                soft += i32::from((0.05..0.95).contains(&actual));
            }
        }
    }
    assert!(
        lit > 3000 && dark > 3000 && soft > 300,
        "{lit}, {dark}, {soft}"
    );
    Ok(())
}

/// The edges that are kept for a light's cell must serve wherever it stands in that, at any radius, and
/// for points near and far.
#[test]
fn a_wandering_light_is_as_rays_say_on_a_large_map() {
    let map = CellRect::new(ivec2(-70, -40), ivec2(70, 40));
    let (mut lit, mut dark) = (0, 0);
    for seed in 0..24 {
        let (rng, mut scene) = (&mut Rng::with_seed(seed), Scene::default());
        let mut walls = Vec::new();
        for _ in 0..rng.u32(20..300) {
            let (start, step) = (
                random_cell(rng, map),
                [IVec2::X, IVec2::Y, IVec2::ONE][rng.usize(..3)],
            );
            walls.extend((0..rng.i32(1..6)).map(|it| start + step * it));
        }
        walls.iter().for_each(|&it| scene.obstacles_mut().add(it));
        let mut source = centre_of(random_cell(rng, map));
        let id = scene.add_light(even_light(source, 0.0));
        for _ in 0..40 {
            source += (DVec2::new(rng.f64(), rng.f64()) - 0.5) * 0.8;
            let radius = [9.5, 9.9, 30.0, 200.0][seed as usize % 4] + 0.3 * rng.f32();
            scene.edit_light(id, |it| (it.position, it.radius) = (source, radius));
            if rng.u8(..8) == 0 {
                walls.push(
                    cell_at(source) + random_cell(rng, CellRect::of_cell(IVec2::ZERO).grown(9)),
                );
                scene.obstacles_mut().add(walls[walls.len() - 1]);
            }
            let sees = |point: DVec2| {
                let is_crossed = |wall: &IVec2| {
                    let [near, far] =
                        [*wall, wall + 1].map(|it| (it.as_dvec2() - source) / (point - source));
                    near.min(far).max_element().max(0.0) < near.max(far).min_element().min(1.0)
                };
                let mut others = walls.iter().filter(|&&it| it != cell_at(source));
                point.distance(source) < radius.into() && !others.any(is_crossed)
            };
            for _ in 0..30 {
                let point = source
                    + DVec2::from_angle(rng.f64() * 6.3) * rng.f64() * f64::from(radius.min(90.0));
                let nearby = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]
                    .map(|it| sees(point + it * 0.02));
                if !walls.contains(&cell_at(point)) && nearby == [sees(point); 4] {
                    let actual = pixel_light(&mut scene, point);
                    assert!(
                        (actual - f32::from(nearby[0])).abs() < 0.01,
                        "seed {seed}, {point}: {actual}"
                    );
                    *(if nearby[0] { &mut lit } else { &mut dark }) += 1;
                }
            }
        }
    }
    assert!(lit > 5000 && dark > 5000, "{lit}, {dark}");
}

#[test]
fn an_edge_in_the_shadow_of_another_leaves_the_penumbra_as_it_is() {
    let mut scene = Scene::default();
    scene.obstacles_mut().add(IVec2::ZERO);
    scene.add_light(even_light(DVec2::new(-3.0, 0.0), 0.5));
    let point = DVec2::new(9.0, 0.0);
    let alone = pixel_light(&mut scene, point);
    scene.obstacles_mut().add(ivec2(3, 0));
    assert!((alone - 0.5).abs() < 0.01 && (pixel_light(&mut scene, point) - alone).abs() < 0.01);
}

#[test]
fn no_light_leaves_a_sealed_room_of_any_tiles() -> Result<(), BadOutline> {
    let thin = Outline::new(
        vec![
            vec2(0.0, 0.4),
            vec2(1.0, 0.4),
            vec2(1.0, 0.5),
            vec2(0.0, 0.5),
        ],
        true,
    )?;
    let (thin, middle) = (Arc::new(thin), ivec2(0, 32));
    for seed in 0..60 {
        let (rng, mut scene) = (&mut Rng::with_seed(seed), Scene::default());
        let beyond = |cell: IVec2| match seed % 2 {
            0 => (cell - middle).abs().max_element() - 4,
            _ => (cell - middle).abs().element_sum() - 6,
        };
        for cell in AREA.cells().filter(|&it| beyond(it) == 0) {
            if seed % 2 == 0 && (cell.x - middle.x).abs() < 4 {
                scene.obstacles_mut().place(cell, &thin);
            } else {
                scene.obstacles_mut().add(cell);
            }
        }
        let source = centre_of(middle) + (DVec2::new(rng.f64(), rng.f64()) - 0.5) * 4.9;
        scene.add_light(even_light(source, 3.0 * rng.f32().powi(2)));
        for cell in AREA.cells().filter(|&it| beyond(it) > 0) {
            let point = cell.as_dvec2() + DVec2::new(rng.f64(), rng.f64());
            assert!(
                pixel_light(&mut scene, point) < 1e-3,
                "seed {seed}, {point}"
            );
        }
    }
    Ok(())
}

#[test]
fn a_wall_is_lit_evenly_and_fades_inward() {
    let mut scene = Scene::default();
    for cell in CellRect::new(ivec2(-40, 0), ivec2(40, 2)).cells() {
        scene.obstacles_mut().add(cell);
    }
    scene.add_light(even_light(DVec2::new(0.3, -2.0), 0.3));
    for x in (-300..300).map(|it| f64::from(it) / 10.0) {
        for (depth, expected) in [
            (0.05, 1.0),
            (0.5, 1.0),
            (0.75, 0.5),
            (1.01, 0.0),
            (2.5, 0.0),
        ] {
            assert!(
                (pixel_light(&mut scene, DVec2::new(x, depth)) - expected).abs() < 1e-3,
                "{x}, {depth}"
            );
        }
    }
}

#[test]
fn a_soft_shadow_widens_and_never_jumps_as_its_light_orbits() {
    let mut scene = Scene::default();
    scene.obstacles_mut().add(IVec2::ZERO);
    let light = scene.add_light(even_light(DVec2::new(-3.5, 0.5), 0.4));
    let mut blur = |x: f64| {
        let across =
            (0..400).map(|it| pixel_light(&mut scene, DVec2::new(x, 0.5 + f64::from(it) / 100.0)));
        across.filter(|it| (0.02..0.98).contains(it)).count()
    };
    assert!(blur(1.1) < 25 && blur(8.0) > 4 * blur(1.1));

    let around = CellRect::of_cell(IVec2::ZERO).grown(2);
    let points: Vec<_> = around
        .cells()
        .map(|it| it.as_dvec2() + DVec2::new(0.37, 0.81))
        .collect();
    let mut before = Vec::new();
    for step in 0..1440 {
        let position = DVec2::from_angle((f64::from(step) / 4.0).to_radians()) * 4.0 + 0.5;
        scene.move_light(light, position);
        let now: Vec<_> = points
            .iter()
            .map(|&it| pixel_light(&mut scene, it))
            .collect();
        assert!(
            now.iter()
                .zip(&before)
                .all(|(a, b): (_, &f32)| (a - b).abs() < 0.15),
            "{step}"
        );
        before = now;
    }
}

fn round_dimming(light: Vec2, centre: Vec2, round: &Round, point: Vec2) -> f32 {
    let distance = centre.distance(light);
    let angle = (round.radius / distance).asin();
    let axis = (centre - light) / distance;
    let tangents = [angle, -angle].map(|it| Vec2::from_angle(it).rotate(axis));
    let is_between = axis.angle_to(point - light).abs() < angle;
    let is_beyond = tangents.iter().any(|it| (point - centre).dot(*it) > 0.0);
    if distance <= round.radius
        || !is_between
        || !is_beyond
        || point.distance(centre) < round.radius
    {
        return 0.0;
    }
    let to_side = tangents.map(|it| it.perp_dot(point - light).abs());
    let t = (to_side[0].min(to_side[1]) / round.radius).min(1.0);
    round.opacity
        * t.powf(round.smoothness)
            .min(10.0 * (point.distance(centre) - round.radius) / round.radius)
}

#[test]
fn round_shadows_equal_their_formula_in_cells_and_pixels() {
    let mut shaded = 0;
    for seed in 0..30 {
        let (rng, mut scene) = (&mut Rng::with_seed(seed), Scene::default());
        let source = random_point(rng);
        scene.add_light(even_light(source, 0.0));
        let mut random_round = || Round {
            position: random_point(rng),
            radius: 3.0 * rng.f32(),
            opacity: rng.f32(),
            smoothness: 0.3 + 2.0 * rng.f32(),
            height: 0.0,
        };
        let ids: Vec<_> = (0..7).map(|_| scene.add_round(random_round())).collect();
        scene.cell_light(AREA.min);
        let metric = Mat2::from_diagonal(vec2(1.0, [1.0, 0.5][seed as usize % 2]));
        scene.set_metric(metric);
        scene.cell_light(AREA.min);
        scene.remove_round(ids[0]);
        let rounds: Vec<_> = (1..7).map(|_| random_round()).collect();
        ids[1..]
            .iter()
            .zip(&rounds)
            .for_each(|(&id, &it)| scene.set_round(id, it));
        for cell in AREA.cells() {
            let at = |it: DVec2| metric * it.as_vec2();
            let passed = |it: &Round| {
                1.0 - round_dimming(at(source), at(it.position), it, at(centre_of(cell)))
            };
            let expected: f32 = rounds.iter().map(passed).product();
            shaded += i32::from(expected < 0.9);
            assert!(
                (scene.cell_light(cell).x - expected).abs() < 5e-3,
                "seed {seed}, {cell}"
            );
            assert!(
                (pixel_light(&mut scene, centre_of(cell)) - expected).abs() < 5e-3,
                "seed {seed}, {cell}"
            );
        }
    }
    assert!(shaded > 1000);
}
