//! Holds cell light, through any series of edits, to the formulas and to a scene built fresh.

mod support;

use std::collections::{HashMap, HashSet};
use std::num::NonZero;
use std::sync::Arc;

use fastrand::Rng;
use support::{Map, random_cell, random_rules};
use tile_lighter_core::glam::{DVec2, IVec2, Mat2, Vec3, ivec2};
use tile_lighter_core::grid::{CellRect, centre_of};
use tile_lighter_core::light::{
    Beam, Cone, Cookie, Curve, Falloff, Light, LightId, Overlap, Shape,
};
use tile_lighter_core::obstacles::Outline;
use tile_lighter_core::picture::{Detail, Picture, Sampler, Tone};
use tile_lighter_core::scene::{Glow, Scene};

const AREA: CellRect = CellRect::new(IVec2::new(-24, 12), IVec2::new(20, 44));

const CONE_DEGREES: f32 = 100.0;

fn bump(fraction: f32) -> f32 {
    4.0 * fraction * (1.0 - fraction)
}

fn random_light(rng: &mut Rng) -> Light {
    let radius = rng.f32() * [3.0, 12.0, 40.0][rng.usize(..3)];
    let falloffs = [
        Falloff::Linear,
        Falloff::Smooth {
            inner_radius: radius * 0.9 * rng.f32(),
        },
        Falloff::None,
        Falloff::Curve(Curve::from_fn(bump)),
    ];
    let position = random_cell(rng, AREA).as_dvec2() + DVec2::new(rng.f64(), rng.f64());
    let color = Vec3::new(rng.f32(), rng.f32(), 2.0 * rng.f32())
        * if rng.u8(..6) == 0 { -0.3 } else { 1.0 };
    let beam = Beam {
        axes: Mat2::from_angle(7.0 * rng.f32()),
        cone: Cone::new(CONE_DEGREES, 0.0),
        cookie: rng
            .bool()
            .then(|| Cookie::from_fn(ivec2(2, 1), |it| Vec3::X * it.x as f32)),
    };
    Light {
        shape: [Shape::Circle, Shape::Circle, Shape::Square, Shape::Diamond][rng.usize(..4)],
        casts_shadows: rng.u8(..6) > 0,
        beam: (rng.u8(..4) == 0).then(|| Box::new(beam)),
        falloff: falloffs[rng.usize(..4)].clone(),
        height: 3.0 * rng.f32(),
        ..Light::new(position, radius, color)
    }
}

fn falloff(light: &Light, cell: IVec2) -> f32 {
    let offset = (centre_of(cell) - light.position).abs();
    let distance = match light.shape {
        Shape::Circle => offset.length(),
        Shape::Square => offset.max_element(),
        Shape::Diamond => offset.element_sum(),
    } as f32;
    match light.falloff {
        _ if distance > light.radius => 0.0,
        Falloff::Linear => 1.0 - distance / light.radius,
        Falloff::Smooth { inner_radius } => {
            let slant = distance.hypot(light.height);
            let t = ((slant - inner_radius) / (light.radius - inner_radius)).clamp(0.0, 1.0);
            1.0 - t * t * (3.0 - 2.0 * t)
        }
        Falloff::None => 1.0,
        Falloff::Curve(_) => bump(distance / light.radius),
    }
}

/// The cone, and the cookie of `random_light`: black behind the light, and red before it.
fn beam(light: &Light, cell: IVec2) -> Vec3 {
    let Some(beam) = &light.beam else {
        return Vec3::ONE;
    };
    let point = beam.axes * (centre_of(cell) - light.position).as_vec2();
    let is_inside = point.to_angle().abs() <= CONE_DEGREES.to_radians() / 2.0
        || cell == light.position.floor().as_ivec2();
    let red = (point.x / light.radius + 0.5).clamp(0.0, 1.0)
        * f32::from(point.abs().max_element() <= light.radius);
    beam.cookie.as_ref().map_or(Vec3::ONE, |_| Vec3::X * red) * f32::from(is_inside)
}

/// A scene, and beside it the same state in plain collections.
#[derive(Default)]
struct Edited {
    scene: Scene,
    lights: Vec<(LightId, Light)>,
    added: HashSet<IVec2>,
    opened: HashSet<IVec2>,
    tiles: Vec<IVec2>,
    filters: HashMap<IVec2, Vec3>,
    glows: Vec<(IVec2, Glow)>,
}

impl Edited {
    fn edit(&mut self, rng: &mut Rng) {
        let (cell, tile) = (random_cell(rng, AREA), Arc::new(Outline::full_cell()));
        let some_tile = rng.choice(&self.tiles).copied().unwrap_or(cell);
        let obstacles = self.scene.obstacles_mut();
        let color = Vec3::new(rng.f32(), rng.f32(), rng.f32());
        match rng.u32(..47) {
            40..44 => {
                let (cell, color) =
                    [(cell, color), (some_tile, color), (some_tile, Vec3::ONE)][rng.usize(..3)];
                obstacles.set_filter(cell, color);
                self.filters.insert(cell, color);
            }
            44 if !self.glows.is_empty() => {
                let (cell, glow) = self.glows.swap_remove(rng.usize(..self.glows.len()));
                self.scene.lift_glow(cell, glow);
            }
            44..46 => {
                let glow = Glow {
                    color: color * 1.5,
                    radius: 9.0 * rng.f32(),
                };
                self.scene.place_glow(cell, glow);
                self.glows.push((cell, glow));
            }
            0..8 => {
                let cell = [cell, some_tile][rng.usize(..2)];
                obstacles.add(cell);
                self.added.insert(cell);
                self.opened.remove(&cell);
            }
            8..10 => {
                obstacles.remove(some_tile);
                self.added.remove(&some_tile);
            }
            10..20 => {
                let cell = [cell, cell, some_tile][rng.usize(..3)];
                obstacles.place(cell, &tile);
                self.tiles.push(cell);
            }
            20..23 if !self.tiles.is_empty() => {
                obstacles.lift(self.tiles.swap_remove(rng.usize(..self.tiles.len())), &tile);
            }
            23..26 => {
                let open = self.opened.insert(some_tile) || !self.opened.remove(&some_tile);
                obstacles.set_open(some_tile, open);
            }
            26 => self.scene.set_rules(random_rules(rng)),
            27 => (self.scene)
                .set_overlap([Overlap::Add, Overlap::Screen, Overlap::Max][rng.usize(..3)]),
            28 => self.scene.set_ambient(Vec3::splat(0.2 * rng.f32())),
            _ => self.edit_lights(rng),
        }
    }

    fn edit_lights(&mut self, rng: &mut Rng) {
        let (index, new) = (rng.usize(..8), random_light(rng));
        let Some((id, light)) = self.lights.get_mut(index) else {
            return self.lights.push((self.scene.add_light(new.clone()), new));
        };
        match rng.u32(..6) {
            0 => assert!(self.scene.remove_light(self.lights.swap_remove(index).0)),
            1 => {
                light.radius += 0.3;
                assert!(self.scene.edit_light(*id, |it| it.radius += 0.3));
            }
            2 => {
                *light = new.clone();
                assert!(self.scene.edit_light(*id, |it| *it = new));
            }
            _ => {
                light.position += DVec2::new(rng.f64(), rng.f64()) - 0.5;
                assert!(self.scene.move_light(*id, light.position));
            }
        }
    }

    fn map(&self) -> Map {
        let blocked = self.added.iter().chain(&self.tiles);
        Map::new(blocked.filter(|cell| !self.opened.contains(cell)).copied())
    }

    fn light_of(&self, light: &Light, map: &Map, cell: IVec2) -> Vec3 {
        let (strength, source) = (falloff(light, cell), light.position.floor().as_ivec2());
        let unshadowed = light.color * strength * beam(light, cell);
        if !light.casts_shadows || strength == 0.0 {
            return unshadowed;
        }
        let crossed =
            (self.filters.iter()).filter(|(it, _)| !support::in_sight(&[**it], source, cell, true));
        unshadowed
            * crossed.map(|(_, color)| color).product::<Vec3>()
            * f32::from(map.is_seen(source, cell, self.scene.rules()))
    }

    fn expected(&self, map: &Map, cell: IVec2) -> Vec3 {
        let glows = self
            .glows
            .iter()
            .map(|(at, it)| Light::new(centre_of(*at), it.radius, it.color));
        let glow = glows
            .map(|it| self.light_of(&it, map, cell))
            .fold(Vec3::ZERO, Vec3::max);
        let all = self
            .lights
            .iter()
            .map(|(_, it)| self.light_of(it, map, cell))
            .chain([glow]);
        let (negative, positive): (Vec<_>, Vec<_>) = all.partition(|it| it.element_sum() < 0.0);
        let each = positive.into_iter();
        let combined = match self.scene.overlap() {
            Overlap::Add => each.sum(),
            Overlap::Screen => 1.0 - each.map(|it| 1.0 - it.min(Vec3::ONE)).product::<Vec3>(),
            Overlap::Max => each.fold(Vec3::ZERO, Vec3::max),
        };
        (self.scene.ambient() + combined + negative.iter().sum::<Vec3>()).max(Vec3::ZERO)
    }

    fn built_fresh(&self, rng: &mut Rng) -> Scene {
        let mut fresh = Scene::default();
        fresh.set_rules(self.scene.rules());
        fresh.set_overlap(self.scene.overlap());
        fresh.set_ambient(self.scene.ambient());
        self.map()
            .list
            .iter()
            .for_each(|&cell| fresh.obstacles_mut().add(cell));
        for (&cell, &color) in &self.filters {
            fresh.obstacles_mut().place_filter(cell, color);
        }
        for &(cell, glow) in &self.glows {
            fresh.place_glow(cell, glow);
        }
        let mut lights = self.lights.clone();
        rng.shuffle(&mut lights);
        for (_, light) in lights {
            fresh.add_light(light);
        }
        fresh
    }
}

fn repaint(scene: &mut Scene, detail: Detail, picture: &mut Picture) {
    picture.update(scene, support::framing(AREA, detail), 0);
}

#[test]
fn edited_light_equals_the_formulas_and_a_fresh_scene() {
    for seed in 0..40 {
        let (rng, mut edited) = (&mut Rng::with_seed(seed), Edited::default());
        let detail = [Detail::Blocks(1), Detail::Blocks(4), Detail::Smooth][seed as usize % 3];
        let mut picture = Picture::default();
        for step in 1..=300 {
            edited.edit(rng);
            if rng.bool() {
                repaint(&mut edited.scene, detail, &mut picture);
            }
            if step % 100 != 0 {
                continue;
            }
            let (map, mut fresh) = (edited.map(), edited.built_fresh(rng));
            for cell in AREA.grown(3).cells() {
                let (actual, expected) =
                    (edited.scene.cell_light(cell), edited.expected(&map, cell));
                assert!(
                    actual.abs_diff_eq(expected, 2e-4),
                    "seed {seed}, {cell}: {actual}, {expected}"
                );
                assert_eq!(actual, fresh.cell_light(cell), "seed {seed}, {cell}");
            }
            let mut whole = Picture::default();
            repaint(&mut edited.scene, detail, &mut picture);
            repaint(&mut fresh, detail, &mut whole);
            assert!(
                picture.cell_table().texels() == whole.cell_table().texels(),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn the_largest_light_is_right_after_its_chunks_are_dropped() {
    let mut scene = Scene::default();
    let light = Light::new(DVec2::splat(0.5), 1024.0, Vec3::ONE);
    scene.add_light(light.clone());
    for block in CellRect::of_cell(IVec2::ZERO).grown(34).cells() {
        let cell = block * 31;
        assert!(
            (scene.cell_light(cell).x - falloff(&light, cell)).abs() < 1e-5,
            "{cell}"
        );
    }
}

#[test]
fn snapshots_are_frozen_until_cleared() {
    let mut scene = Scene::default();
    scene.obstacles_mut().add(ivec2(-2, 0));
    scene.add_circle_snapshot(IVec2::ZERO, 8.0, Vec3::X);
    scene.add_shaped_snapshot(IVec2::ZERO, &[40, 0, 2], Vec3::Y);
    scene.add_cell_snapshot(ivec2(4, 0), Vec3::Z);
    scene.obstacles_mut().clear_added();
    scene.obstacles_mut().add(ivec2(2, 0));
    for (cell, expected) in [
        (ivec2(4, 0), Vec3::new(0.5, 1.0, 1.0)),
        (ivec2(-4, 0), Vec3::ZERO),
        (ivec2(39, 0), Vec3::Y),
        (ivec2(40, 0), Vec3::ZERO),
        (ivec2(0, 1), Vec3::X * 0.875),
        (ivec2(0, -2), Vec3::new(0.75, 1.0, 0.0)),
    ] {
        assert_eq!(scene.cell_light(cell), expected, "{cell}");
    }
    scene.clear_snapshots();
    assert_eq!(scene.cell_light(ivec2(4, 0)), Vec3::ZERO);
}

#[test]
fn smooth_light_stays_out_of_sealed_floor() {
    let middle = ivec2(0, 28);
    let square = |cell: IVec2| (cell - middle).abs().max_element() - 4;
    let diamond = |cell: IVec2| (cell - middle).abs().element_sum() - 6;
    for beyond_wall in [&square as &dyn Fn(IVec2) -> i32, &diamond] {
        let mut scene = Scene::default();
        for cell in AREA.cells().filter(|&cell| beyond_wall(cell) == 0) {
            scene.obstacles_mut().add(cell);
        }
        scene.add_light(Light::new(centre_of(middle), 20.0, Vec3::ONE));
        let tone = Tone {
            ambient: Vec3::ZERO,
            max_brightness: 1.0,
            bands: 0,
        };
        for place in AREA.scaled(3).cells() {
            let (cell, third) = (
                place.div_euclid(IVec2::splat(3)),
                place.rem_euclid(IVec2::splat(3)),
            );
            let position = cell.as_dvec2() + 0.001 + third.as_dvec2() * 0.499;
            let light = Sampler::default()
                .light_at(&mut scene, position, Detail::Smooth, &tone)
                .x;
            match beyond_wall(cell) {
                ..0 => assert!(light > 0.5, "{position}"),
                0 => {}
                1.. => assert_eq!(light, 0.0, "{position}"),
            }
        }
    }
}

#[test]
fn any_number_of_threads_gives_one_picture() {
    let (rng, mut edited) = (&mut Rng::with_seed(1), Edited::default());
    (0..300).for_each(|_| edited.edit(rng));
    for _ in 0..13_000 {
        let light = random_light(rng);
        edited.scene.add_light(Light {
            color: light.color / 999.0,
            radius: light.radius / 4.0,
            ..light
        });
    }
    for overlap in [Overlap::Add, Overlap::Screen] {
        let [one, three] = [1, 3].map(|threads| {
            let mut scene = edited.scene.clone();
            scene.set_threads(NonZero::new(threads));
            scene.set_overlap(overlap);
            repaint(&mut scene, Detail::Blocks(1), &mut Picture::default());
            AREA.cells()
                .map(|it| scene.cell_light(it))
                .collect::<Vec<_>>()
        });
        assert!(one == three && one[0] != one[1]);
    }
}

/// A crowd so large that it is added up in several batches.
fn plain_crowd(rng: &mut Rng, brightness: f32) -> (Scene, Vec<LightId>) {
    let (mut scene, area) = (Scene::default(), AREA.grown(40));
    (0..300).for_each(|_| scene.obstacles_mut().add(random_cell(rng, area)));
    let ids = (0..50_000).map(|_| {
        let within_cell = [DVec2::new(rng.f64(), rng.f64()), DVec2::splat(0.5)][rng.usize(..2)];
        let radius = [8.0, 6.0 * rng.f32(), 24.0 * rng.f32()][rng.usize(..3)];
        let color = Vec3::new(rng.f32(), rng.f32(), rng.f32() - 0.5) * brightness;
        scene.add_light(Light::new(
            random_cell(rng, area).as_dvec2() + within_cell,
            radius,
            color,
        ))
    });
    let ids = ids.collect();
    (scene, ids)
}

fn added_light(mut scene: Scene, threads: usize) -> Vec<Vec3> {
    let mut light = Vec::new();
    scene.set_threads(NonZero::new(threads));
    scene.read_added_light(AREA.grown(20), |_, run| light.extend(run));
    light
}

#[test]
fn plain_lights_add_up_as_any_others_do() {
    let (mut scene, ids) = plain_crowd(&mut Rng::with_seed(1), 0.01);
    let plain = added_light(scene.clone(), 3);
    let no_beam = Beam {
        axes: Mat2::IDENTITY,
        cone: None,
        cookie: None,
    };
    for id in ids {
        scene.edit_light(id, |it| it.beam = Some(Box::new(no_beam.clone())));
    }
    assert!(plain == added_light(scene, 1) && plain[0] != plain[1]);
}

#[test]
fn sums_that_round_are_the_same_on_any_number_of_threads() {
    let (scene, _) = plain_crowd(&mut Rng::with_seed(2), 50.0);
    let one = added_light(scene.clone(), 1);
    assert!(one == added_light(scene, 7) && one[0].x > 1000.0);
}

#[test]
fn only_what_is_asked_about_casts_and_only_when_it_must() {
    let mut scene = Scene::default();
    let lights: Vec<_> = (0..6000)
        .map(|x| scene.add_light(Light::new(centre_of(ivec2(100 * x, 9)), 8.0, Vec3::ONE)))
        .collect();
    let casts_after = |scene: &mut Scene| (scene.cell_light(ivec2(4, 9)).x, scene.work().casts);
    assert_eq!(casts_after(&mut scene), (0.5, 1));
    scene.edit_light(lights[0], |it| it.color *= 2.0);
    scene.move_light(lights[0], DVec2::new(0.75, 9.5));
    scene.obstacles_mut().add(ivec2(100, 8));
    assert_eq!(casts_after(&mut scene), (1.0625, 1));
    // A long walk frees the casts that it leaves behind.
    (1..6000).for_each(|x| assert_eq!(scene.cell_light(ivec2(100 * x, 9)), Vec3::ONE));
    assert_eq!(casts_after(&mut scene), (1.0625, 6001));
}
