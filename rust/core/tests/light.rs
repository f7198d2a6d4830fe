//! Holds cell light, through any series of edits, to the formulas and to a scene built fresh.

mod support;

use std::collections::{HashMap, HashSet};
use std::num::NonZero;
use std::sync::Arc;

use fastrand::Rng;
use proptest::array::{uniform2, uniform3};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use support::{Map, any_cell, any_position, any_rules, check_at_every_width, random_cell};
use tile_lighter_core::glam::{DVec2, IVec2, Mat2, Vec3, ivec2};
use tile_lighter_core::grid::{CellRect, Tiling, centre_of};
use tile_lighter_core::light::{
    Beam, Cone, Cookie, Curve, Falloff, Light, LightId, Overlap, Shape,
};
use tile_lighter_core::obstacles::{InWall, Outline};
use tile_lighter_core::picture::{Detail, Picture, Sampler, Tone};
use tile_lighter_core::scene::{Glow, Scene};
use tile_lighter_core::sight::SightRules;

const AREA: CellRect = CellRect::new(IVec2::new(-24, 12), IVec2::new(20, 44));

const CONE_DEGREES: f32 = 100.0;

fn bump(fraction: f32) -> f32 {
    4.0 * fraction * (1.0 - fraction)
}

fn any_color() -> impl Strategy<Value = Vec3> {
    uniform3(0.0..1.0_f32).prop_map_into()
}

fn any_light() -> impl Strategy<Value = Light> {
    let beam = (0.0..7.0_f32, any::<bool>()).prop_map(|(angle, has_cookie)| {
        Box::new(Beam {
            stretched_about: None,
            axes: Mat2::from_angle(angle),
            cone: Cone::new(CONE_DEGREES, 0.0),
            cookie: has_cookie.then(|| Cookie::from_fn(ivec2(2, 1), |it| Vec3::X * it.x as f32)),
        })
    });
    let plain = (
        any_position(AREA),
        prop_oneof![0.0..3.0_f32, 0.0..12.0_f32, 0.0..40.0_f32],
        any_color(),
        prop_oneof![5 => Just(1.0), 1 => Just(-0.3_f32)],
    )
        .prop_map(|(at, radius, color, energy)| {
            Light::new(at, radius, color * Vec3::new(1.0, 1.0, 2.0) * energy)
        });
    let parts = (
        plain,
        select(&[Shape::Circle, Shape::Circle, Shape::Square, Shape::Diamond]),
        proptest::bool::weighted(0.85),
        proptest::option::weighted(0.25, beam),
        (0..4, 0.0..0.9_f32),
        0.0..3.0_f32,
    );
    parts.prop_map(
        |(plain, shape, casts_shadows, beam, (falloff, inner), height)| Light {
            falloff: match falloff {
                0 => Falloff::Linear,
                1 => Falloff::Smooth {
                    inner_radius: plain.radius * inner,
                },
                2 => Falloff::None,
                _ => Falloff::Curve(Curve::from_fn(bump)),
            },
            shape,
            casts_shadows,
            // The oracle leaves a light where it is. `sources.rs` tests those that leave a wall.
            in_wall: InWall::Stays,
            beam,
            height,
            ..plain
        },
    )
}

/// Any cell, or one that has a tile, so that edits meet.
#[derive(Clone, Copy, Debug)]
enum Place {
    Cell(IVec2),
    OfTile(Index),
}

/// A light or a glow is named by its index. One past them all names none.
#[derive(Clone, Debug)]
enum Edit {
    Block(Place, bool),
    Open(Place, bool),
    PlaceTile(Place),
    LiftTile(usize),
    Filter(Place, Vec3),
    PlaceGlow(IVec2, Glow),
    LiftGlow(usize),
    Rules(SightRules),
    Overlap(Overlap),
    Ambient(f32),
    /// Replaces that light, or else adds one.
    Light(usize, Light),
    RemoveLight(usize),
    GrowLight(usize),
    NudgeLight(usize, DVec2),
    Repaint,
}

fn any_edit() -> impl Strategy<Value = Edit> {
    let place = || {
        prop_oneof![
            any_cell(AREA).prop_map(Place::Cell),
            any::<Index>().prop_map(Place::OfTile)
        ]
    };
    let filter = prop_oneof![2 => any_color(), 1 => Just(Vec3::ONE)];
    let glow = (any_color(), 0.0..9.0_f32).prop_map(|(color, radius)| Glow {
        color: color * 1.5,
        radius,
    });
    let step = uniform2(-0.5..0.5).prop_map(DVec2::from);
    prop_oneof![
        10 => (place(), proptest::bool::weighted(0.8)).prop_map(|(at, is_on)| Edit::Block(at, is_on)),
        3 => (place(), any::<bool>()).prop_map(|(at, is_on)| Edit::Open(at, is_on)),
        10 => place().prop_map(Edit::PlaceTile),
        3 => (0..30_usize).prop_map(Edit::LiftTile),
        4 => (place(), filter).prop_map(|(at, color)| Edit::Filter(at, color)),
        1 => (any_cell(AREA), glow).prop_map(|(cell, glow)| Edit::PlaceGlow(cell, glow)),
        1 => (0..3_usize).prop_map(Edit::LiftGlow),
        1 => any_rules().prop_map(Edit::Rules),
        1 => select(&[Overlap::Add, Overlap::Screen, Overlap::Max]).prop_map(Edit::Overlap),
        1 => (0.0..0.2_f32).prop_map(Edit::Ambient),
        5 => (0..8_usize, any_light()).prop_map(|(index, light)| Edit::Light(index, light)),
        1 => (0..8_usize).prop_map(Edit::RemoveLight),
        2 => (0..8_usize).prop_map(Edit::GrowLight),
        6 => (0..8_usize, step).prop_map(|(index, step)| Edit::NudgeLight(index, step)),
        24 => Just(Edit::Repaint),
    ]
}

fn falloff(tiling: Tiling, light: &Light, cell: IVec2) -> f32 {
    let offset = centre_of(cell) - light.position;
    let distance = match light.shape {
        Shape::Circle => support::on_plane(tiling, offset).length(),
        _ if tiling == Tiling::Hexagons => offset
            .abs()
            .element_sum()
            .midpoint(offset.element_sum().abs()),
        Shape::Square => offset.abs().max_element(),
        Shape::Diamond => offset.abs().element_sum(),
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

/// The cone, and the cookie of `any_light`: black behind the light, and red before it.
fn beam(light: &Light, source: IVec2, cell: IVec2) -> Vec3 {
    let Some(beam) = &light.beam else {
        return Vec3::ONE;
    };
    let point = beam.axes * (centre_of(cell) - light.position).as_vec2();
    let is_inside = point.to_angle().abs() <= CONE_DEGREES.to_radians() / 2.0 || cell == source;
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
    tile: Option<Arc<Outline>>,
    tiles: Vec<IVec2>,
    filters: HashMap<IVec2, Vec3>,
    glows: Vec<(IVec2, Glow)>,
}

impl Edited {
    fn cell_of(&self, place: Place) -> IVec2 {
        match place {
            Place::Cell(cell) => cell,
            Place::OfTile(_) if self.tiles.is_empty() => AREA.min,
            Place::OfTile(index) => *index.get(&self.tiles),
        }
    }

    fn edit(&mut self, edit: Edit) {
        let tile = self
            .tile
            .get_or_insert_with(|| Arc::new(Outline::whole_cell(self.scene.tiling())))
            .clone();
        match edit {
            Edit::Block(place, true) => {
                let cell = self.cell_of(place);
                self.scene.obstacles_mut().add(cell);
                self.added.insert(cell);
                self.opened.remove(&cell);
            }
            Edit::Block(place, false) => {
                let cell = self.cell_of(place);
                self.scene.obstacles_mut().remove(cell);
                self.added.remove(&cell);
            }
            Edit::Open(place, is_open) => {
                let cell = self.cell_of(place);
                self.scene.obstacles_mut().set_open(cell, is_open);
                self.opened.remove(&cell);
                self.opened.extend(is_open.then_some(cell));
            }
            Edit::PlaceTile(place) => {
                let cell = self.cell_of(place);
                self.scene.obstacles_mut().place(cell, &tile);
                self.tiles.push(cell);
            }
            Edit::LiftTile(index) if index < self.tiles.len() => {
                (self.scene.obstacles_mut()).lift(self.tiles.swap_remove(index), &tile);
            }
            Edit::Filter(place, color) => {
                let cell = self.cell_of(place);
                self.scene.obstacles_mut().set_filter(cell, color);
                self.filters.insert(cell, color);
            }
            Edit::PlaceGlow(cell, glow) => {
                self.scene.place_glow(cell, glow);
                self.glows.push((cell, glow));
            }
            Edit::LiftGlow(index) if index < self.glows.len() => {
                let (cell, glow) = self.glows.swap_remove(index);
                self.scene.lift_glow(cell, glow);
            }
            Edit::Rules(rules) => self.scene.set_rules(rules),
            Edit::Overlap(overlap) => self.scene.set_overlap(overlap),
            Edit::Ambient(ambient) => self.scene.set_ambient(Vec3::splat(ambient)),
            Edit::Light(index, new) => match self.lights.get_mut(index) {
                Some((id, light)) => {
                    *light = new.clone();
                    assert!(self.scene.edit_light(*id, |it| *it = new));
                }
                None => self.lights.push((self.scene.add_light(new.clone()), new)),
            },
            Edit::RemoveLight(index) if index < self.lights.len() => {
                assert!(self.scene.remove_light(self.lights.swap_remove(index).0));
            }
            Edit::GrowLight(index) if index < self.lights.len() => {
                let (id, light) = &mut self.lights[index];
                light.radius += 0.3;
                assert!(self.scene.edit_light(*id, |it| it.radius += 0.3));
            }
            Edit::NudgeLight(index, step) if index < self.lights.len() => {
                let (id, light) = &mut self.lights[index];
                light.position += step;
                assert!(self.scene.move_light(*id, light.position));
            }
            _ => {}
        }
    }

    fn map(&self) -> Map {
        let blocked = self.added.iter().chain(&self.tiles);
        Map::new(blocked.filter(|cell| !self.opened.contains(cell)).copied())
    }

    fn light_of(&self, light: &Light, map: &Map, cell: IVec2) -> Vec3 {
        let (tiling, rules) = (
            self.scene.tiling(),
            self.scene.rules().on(self.scene.tiling()),
        );
        let (strength, source) = (
            falloff(tiling, light, cell),
            support::cell_under(tiling, light.position),
        );
        let unshadowed = light.color * strength * beam(light, source, cell);
        if !light.casts_shadows || strength == 0.0 {
            return unshadowed;
        }
        let tint = |(&at, color): (&IVec2, &Vec3)| match support::contact(
            SightRules::default().on(tiling).wall_shape,
            source,
            cell,
            at,
        ) {
            [true, ..] => *color,
            [_, left, right] if (left || right) && tiling == Tiling::Hexagons => {
                color.map(f32::sqrt)
            }
            _ => Vec3::ONE,
        };
        unshadowed
            * self.filters.iter().map(tint).product::<Vec3>()
            * f32::from(map.is_seen(source, cell, rules))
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

    /// With the lights in another order.
    fn built_fresh(&self) -> Scene {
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
        for (_, light) in self.lights.iter().rev() {
            fresh.add_light(light.clone());
        }
        fresh.set_tiling(self.scene.tiling());
        fresh
    }
}

fn repaint(scene: &mut Scene, detail: Detail, picture: &mut Picture) {
    picture.update(scene, support::framing(AREA, detail), 0);
}

#[test]
fn edited_light_equals_the_formulas_and_a_fresh_scene() {
    let detail = select(&[Detail::Blocks(1), Detail::Blocks(4), Detail::Smooth]);
    let rounds = vec(vec(any_edit(), 0..250), 1..5);
    check_at_every_width(
        18,
        (support::any_tiling(), detail, rounds),
        |(tiling, detail, rounds)| {
            let (mut edited, mut picture) = (Edited::default(), Picture::default());
            edited.scene.set_tiling(tiling);
            for edits in rounds {
                for edit in edits {
                    match edit {
                        Edit::Repaint => repaint(&mut edited.scene, detail, &mut picture),
                        edit => edited.edit(edit),
                    }
                }
                let (map, mut fresh) = (edited.map(), edited.built_fresh());
                for cell in AREA.grown(3).cells() {
                    let (actual, expected) =
                        (edited.scene.cell_light(cell), edited.expected(&map, cell));
                    assert!(
                        actual.abs_diff_eq(expected, 2e-4),
                        "{cell}: {actual}, {expected}"
                    );
                    assert_eq!(actual, fresh.cell_light(cell), "{cell}");
                }
                let mut whole = Picture::default();
                repaint(&mut edited.scene, detail, &mut picture);
                repaint(&mut fresh, detail, &mut whole);
                assert!(picture.cell_table().texels() == whole.cell_table().texels());
            }
        },
    );
}

/// So many that each casts only for a window around what is asked.
#[test]
fn a_field_of_wide_glows_is_right_wherever_it_is_asked() {
    let (rng, mut edited) = (&mut Rng::with_seed(3), Edited::default());
    for _ in 0..150 {
        let glow = Glow {
            color: Vec3::new(rng.f32(), rng.f32(), rng.f32()),
            radius: 1024.0,
        };
        edited.edit(Edit::PlaceGlow(random_cell(rng, AREA), glow));
    }
    for reach in [0, 60, 60, 1000, 0, 200, 1000, 0] {
        let asked = CellRect::of_cell(random_cell(rng, AREA.grown(reach))).grown(9);
        for _ in 0..40 {
            edited.edit(Edit::Block(Place::Cell(random_cell(rng, asked)), true));
        }
        let map = edited.map();
        for cell in asked.cells() {
            let (actual, expected) = (edited.scene.cell_light(cell), edited.expected(&map, cell));
            assert!(
                actual.abs_diff_eq(expected, 2e-4),
                "{cell}: {actual}, {expected}"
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
            (scene.cell_light(cell).x - falloff(Tiling::Squares, &light, cell)).abs() < 1e-5,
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
            keeps_hue: true,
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
    let (runner, mut edited) = (&mut TestRunner::deterministic(), Edited::default());
    let parts = (vec(any_edit(), 400), vec(any_light(), 26_000)).new_tree(runner);
    let (edits, lights) = parts.expect("no value is rejected").current();
    edits.into_iter().for_each(|it| edited.edit(it));
    for light in lights {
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

#[test]
fn sums_that_round_are_the_same_on_any_number_of_threads() {
    let (rng, mut scene, area) = (&mut Rng::with_seed(2), Scene::default(), AREA.grown(40));
    (0..300).for_each(|_| scene.obstacles_mut().add(random_cell(rng, area)));
    for _ in 0..50_000 {
        let position = random_cell(rng, area).as_dvec2() + DVec2::new(rng.f64(), rng.f64());
        let color = Vec3::new(rng.f32(), rng.f32(), rng.f32() - 0.5) * 50.0;
        scene.add_light(Light::new(position, 20.0 * rng.f32(), color));
    }
    let [one, seven] = [1, 7].map(|threads| {
        let (mut scene, mut light) = (scene.clone(), Vec::<Vec3>::new());
        scene.set_threads(NonZero::new(threads));
        scene.read_added_light(AREA.grown(20), |_, run| light.extend(run));
        light
    });
    assert!(one == seven && one[0].x > 1000.0);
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
