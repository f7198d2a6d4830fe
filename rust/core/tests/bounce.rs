//! Holds bounce to its rule written plainly, and to its promises: it never leaks, jumps or depends on the past.

mod support;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use proptest::array::uniform3;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use support::{any_cell, any_position, check_at_every_width, pixel_light};
use tile_lighter_core::bounce::BounceRules;
use tile_lighter_core::glam::{DVec2, IVec2, Mat2, U8Vec3, Vec2, Vec3, Vec4, dvec2, ivec2, vec2};
use tile_lighter_core::grid::{CellRect, Tiling, centre_of};
use tile_lighter_core::light::{Beam, Cone, Light, LightId, Overlap, Sun, SunId};
use tile_lighter_core::obstacles::{Blocker, Mark, Outline};
use tile_lighter_core::scene::{Glow, Scene};

const AREA: CellRect = CellRect::new(IVec2::new(-14, -8), IVec2::new(12, 9));
const HALF: BounceRules = BounceRules {
    share: 0.5,
    distance: 6,
};
/// Squares have the first two.
const AXES: [IVec2; 3] = [IVec2::X, IVec2::Y, IVec2::new(-1, 1)];

fn bouncing(walls: impl IntoIterator<Item = IVec2>) -> Scene {
    let mut scene = Scene::default();
    scene.set_bounce_rules(HALF);
    walls
        .into_iter()
        .for_each(|it| scene.obstacles_mut().add(it));
    scene
}

fn ring(inside: CellRect) -> impl Iterator<Item = IVec2> {
    inside
        .grown(1)
        .cells()
        .filter(move |&it| !inside.contains(it))
}

/// What bounce adds to each cell of `area`.
fn bounce_on(scene: &mut Scene, area: CellRect) -> Vec<Vec3> {
    let (rules, mut direct) = (scene.bounce_rules(), scene.clone());
    direct.set_bounce_rules(BounceRules {
        share: 0.0,
        ..rules
    });
    area.cells()
        .map(|it| scene.cell_light(it) - direct.cell_light(it))
        .collect()
}

/// The rule, cell by cell, for the `direct` light on `area`.
fn plain_bounce(
    tiling: Tiling,
    area: CellRect,
    direct: &[Vec3],
    walls: &HashSet<IVec2>,
    albedo: impl Fn(IVec2) -> Vec3,
    strides: &[i32],
) -> Vec<Vec3> {
    let mut axes = AXES[..if tiling == Tiling::Squares { 2 } else { 3 }].to_vec();
    let given_back = |cell: IVec2| {
        let faces = axes
            .iter()
            .flat_map(|it| [cell + it, cell - it])
            .filter(|it| walls.contains(it));
        let reflectance =
            albedo(cell).extend(1.0) + 3.0 * faces.map(|it| albedo(it).extend(1.0)).sum::<Vec4>();
        if walls.contains(&cell) {
            Vec4::W
        } else {
            direct[area.index_of(cell)].extend(1.0) * reflectance
        }
    };
    let mut light: Vec<_> = area.cells().map(given_back).collect();
    for &stride in strides {
        for &axis in &axes {
            let end_of = |cell: IVec2, way: IVec2| {
                let is_clear = (0..=stride)
                    .map(|it| cell + way * it)
                    .all(|it| area.contains(it) && !walls.contains(&it));
                light[area.index_of(if is_clear { cell + way * stride } else { cell })]
            };
            light = area
                .cells()
                .map(|it| (light[area.index_of(it)] + end_of(it, axis) + end_of(it, -axis)) / 3.0)
                .collect();
        }
        axes.reverse();
    }
    let light: Vec<_> = light.iter().map(|it| it.truncate() / it.w).collect();
    let lit = |cell: IVec2| {
        support::touching(tiling, cell)
            .filter(|&it| area.contains(it) && (it == cell || walls.contains(&cell)))
            .map(|it| light[area.index_of(it)])
            .fold(Vec3::ZERO, Vec3::max)
    };
    area.cells().map(lit).collect()
}

#[test]
fn bounce_equals_its_rule() {
    let color = || uniform3(0..=255_u8).prop_map(U8Vec3::from);
    let distances = select(vec![
        (0, vec![]),
        (1, vec![1]),
        (6, vec![2, 2, 1, 1]),
        (7, vec![2, 2, 1, 1, 1]),
        (16, vec![4, 3, 3, 2, 2, 1, 1]),
    ]);
    let case = (
        vec(any_cell(AREA), 0..120),
        vec((any_cell(AREA), color()), 0..200),
        vec((any_cell(AREA), 0.0..12.0_f32, color(), 0..3), 1..5),
        distances,
        support::any_tiling(),
    );
    check_at_every_width(
        12,
        case,
        |(walls, albedos, sources, (distance, strides), tiling)| {
            // Among hexagons, two of the three blurs lead the same way.
            let distance = if tiling == Tiling::Squares {
                distance
            } else {
                2 * distance
            };
            let (walls, albedos) = (
                HashSet::from_iter(walls),
                HashMap::<_, _>::from_iter(albedos),
            );
            let mut scene = bouncing(walls.iter().copied());
            scene.set_tiling(tiling);
            for (&cell, color) in &albedos {
                scene.set_albedo(cell, 0, color.extend(255));
            }
            // At a cell's centre, a light's blended sight is just that of its cell.
            for (cell, radius, color, kind) in sources {
                let color = color.as_vec3() / 255.0;
                match kind {
                    0 => _ = scene.add_light(Light::new(centre_of(cell), radius, color)),
                    1 => scene.place_glow(cell, Glow { color, radius }),
                    _ => scene.set_lamp(cell, radius as u8, color),
                }
            }
            let area = AREA.grown(2 * distance + 4);
            scene.set_bounce_rules(BounceRules::default());
            let direct: Vec<_> = area.cells().map(|it| scene.cell_light(it)).collect();
            let albedo = |cell| {
                albedos
                    .get(&cell)
                    .map_or(Vec3::ONE, |it| it.as_vec3() / 255.0)
            };
            let expected = plain_bounce(tiling, area, &direct, &walls, albedo, &strides);
            scene.set_bounce_rules(BounceRules {
                share: 0.5,
                distance,
            });
            for cell in AREA.grown(distance + 2).cells() {
                let (actual, index) = (scene.cell_light(cell), area.index_of(cell));
                assert!(
                    actual.abs_diff_eq(direct[index] + expected[index] * 0.5, 1e-3),
                    "{cell}: {actual}"
                );
            }
        },
    );
}

#[derive(Clone, Copy, Debug)]
enum Edit {
    Wall(IVec2, bool),
    Low(IVec2),
    Filter(IVec2),
    Indoors(IVec2),
    Albedo(IVec2, i128, [u8; 4]),
    Light(DVec2, f32),
    Move(Index, DVec2),
    Lamp(IVec2, u8),
    Sun(f32, f32),
    Rules(f32, i32),
    Overlap(Overlap),
}

#[derive(Default)]
struct Edited {
    scene: Scene,
    lights: Vec<LightId>,
    sun: Option<SunId>,
}

impl Edited {
    fn edit(&mut self, edit: Edit) {
        let scene = &mut self.scene;
        match edit {
            Edit::Wall(cell, true) => scene.obstacles_mut().add(cell),
            Edit::Wall(cell, false) => scene.obstacles_mut().remove(cell),
            Edit::Low(cell) => scene.obstacles_mut().set_cell_height(cell, 0.5),
            Edit::Filter(cell) => scene.obstacles_mut().set_filter(cell, Vec3::X),
            Edit::Indoors(cell) => scene.obstacles_mut().set_mark(cell, Mark::Indoors, true),
            Edit::Albedo(cell, layer, color) => scene.set_albedo(cell, layer, color.into()),
            Edit::Light(position, radius) => self.lights.push(scene.add_light(Light::new(
                position,
                radius.abs(),
                Vec3::splat(radius.signum()),
            ))),
            Edit::Move(index, by) => {
                if let Some(&id) = self.lights.get(index.index(self.lights.len().max(1))) {
                    scene.edit_light(id, |it| it.position += by);
                }
            }
            Edit::Lamp(cell, force) => scene.set_lamp(cell, force, Vec3::ONE),
            Edit::Sun(angle, elevation) => {
                let sun = Sun {
                    elevation,
                    ..Sun::new(Vec2::from_angle(angle), Vec3::ONE)
                };
                let id = *self.sun.get_or_insert_with(|| scene.add_sun(sun));
                scene.set_sun(id, sun);
            }
            Edit::Rules(share, distance) => scene.set_bounce_rules(BounceRules { share, distance }),
            Edit::Overlap(overlap) => scene.set_overlap(overlap),
        }
    }
}

#[test]
fn an_edited_scene_equals_a_fresh_one_however_it_is_read() {
    let edit = prop_oneof![
        12 => (any_cell(AREA), proptest::bool::weighted(0.8)).prop_map(|(cell, is_wall)| Edit::Wall(cell, is_wall)),
        1 => any_cell(AREA).prop_map(Edit::Low),
        1 => any_cell(AREA).prop_map(Edit::Filter),
        2 => any_cell(AREA).prop_map(Edit::Indoors),
        6 => (any_cell(AREA), 0..2_i128, any::<[u8; 4]>()).prop_map(|(cell, layer, color)| Edit::Albedo(cell, layer, color)),
        3 => (any_position(AREA), -4.0..40.0_f32).prop_map(|(position, radius)| Edit::Light(position, radius)),
        10 => (any::<Index>(), [-0.7..0.7, -0.7..0.7]).prop_map(|(index, by)| Edit::Move(index, by.into())),
        2 => (any_cell(AREA), 0..12_u8).prop_map(|(cell, force)| Edit::Lamp(cell, force)),
        1 => (0.0..7.0_f32, 0.0..90.0_f32).prop_map(|(angle, elevation)| Edit::Sun(angle, elevation)),
        1 => (select(vec![0.0, 0.3, 1.0]), 0..33).prop_map(|(share, distance)| Edit::Rules(share, distance)),
        1 => select(vec![Overlap::Add, Overlap::Screen, Overlap::Max]).prop_map(Edit::Overlap),
    ];
    check_at_every_width(6, vec(edit, 20..70), |mut edits| {
        edits.insert(0, Edit::Rules(0.5, 6));
        let (mut edited, area) = (Edited::default(), AREA.grown(10));
        for count in 1..=edits.len() {
            edited.edit(edits[count - 1]);
            let mut fresh = Edited::default();
            edits[..count].iter().for_each(|&it| fresh.edit(it));
            let mut expected = vec![Vec3::ZERO; area.area() as usize];
            fresh.scene.read_added_light(area, |first, run| {
                expected[area.index_of(first)..][..run.len()].copy_from_slice(run)
            });
            for cell in area.cells().step_by(5) {
                edited
                    .scene
                    .read_added_light(CellRect::of_cell(cell), |_, actual| {
                        assert!(
                            actual[0].abs_diff_eq(expected[area.index_of(cell)], 2e-4),
                            "{cell} after {count} edits"
                        );
                    });
            }
        }
    });
}

#[test]
fn nothing_gets_into_a_closed_room() {
    let room = CellRect::new(ivec2(-3, -2), ivec2(2, 3));
    let outside = any_position(AREA).prop_filter("outside", move |it| {
        !room.grown(1).contains(it.floor().as_ivec2())
    });
    check_at_every_width(16, (vec(outside, 1..6), 1..33), |(lights, distance)| {
        // With no corners, its walls meet only diagonally.
        let mut scene = bouncing(ring(room).filter(|it| {
            (room.min.x..room.max.x).contains(&it.x) || (room.min.y..room.max.y).contains(&it.y)
        }));
        scene.set_bounce_rules(BounceRules {
            share: 1.0,
            distance,
        });
        scene.add_sun(Sun::new(Vec2::X, Vec3::ONE));
        room.cells()
            .for_each(|it| scene.obstacles_mut().set_mark(it, Mark::Indoors, true));
        lights
            .into_iter()
            .for_each(|it| _ = scene.add_light(Light::new(it, 20.0, Vec3::splat(50.0))));
        room.cells()
            .for_each(|it| assert_eq!(scene.cell_light(it), Vec3::ZERO, "{it}"));
    });
}

#[test]
fn nothing_shows_beyond_a_thin_wall_wherever_that_lies_in_its_cell() {
    for left in [0.0, 0.1, 0.45, 0.7, 0.9] {
        let mut scene = bouncing([]);
        let corners = [
            vec2(left, -40.0),
            vec2(left + 0.1, -40.0),
            vec2(left + 0.1, 40.0),
            vec2(left, 40.0),
        ];
        let wall = Arc::new(Outline::new(corners.into(), true).expect("a rectangle"));
        scene.obstacles_mut().place_as(
            IVec2::ZERO,
            &wall,
            Blocker {
                is_terrain: true,
                ..Blocker::BODY
            },
        );
        scene.add_light(Light::new(dvec2(-2.3, 0.4), 12.0, Vec3::ONE));
        assert!(pixel_light(&mut scene, dvec2(-0.5, 0.5)) > 1.0);
        for step in 0..20 {
            let beyond = dvec2(f64::from(left) + 0.16 + 0.1 * f64::from(step), 0.3);
            assert!(pixel_light(&mut scene, beyond) < 1e-6, "{left}, {beyond}");
        }
    }
}

#[test]
fn an_even_white_floor_gains_just_its_share_and_a_tile_on_top_gives_the_colour() {
    let mut scene = bouncing([]);
    scene.set_ambient(Vec3::splat(0.25));
    scene.add_sun(Sun::new(Vec2::X, Vec3::ONE));
    assert!(
        scene
            .cell_light(IVec2::ZERO)
            .abs_diff_eq(Vec3::splat(1.75), 1e-5)
    );
    for cell in AREA.cells() {
        scene.set_albedo(cell, 7, [255, 0, 0, 51].into());
        scene.set_albedo(cell, -1, [0, 0, 255, 255].into());
    }
    assert!(
        scene
            .cell_light(IVec2::ZERO)
            .abs_diff_eq(Vec3::new(1.35, 1.25, 1.65), 1e-4)
    );
}

/// The most that the bounce of any open cell changes in one of these `steps`, as a share of the brightest.
fn largest_jump(scene: &mut Scene, steps: i32, mut step: impl FnMut(&mut Scene, f32)) -> f32 {
    let (mut before, mut jump, mut brightest) = (Vec::<Vec3>::new(), 0.0_f32, 0.0_f32);
    for index in 0..=steps {
        step(scene, index as f32 / steps as f32);
        let now = bounce_on(scene, AREA);
        jump = before
            .iter()
            .zip(&now)
            .map(|(a, b)| (a.x - b.x).abs())
            .fold(jump, f32::max);
        brightest = now.iter().map(|it| it.x).fold(brightest, f32::max);
        before = now;
    }
    jump / brightest
}

#[test]
fn it_changes_smoothly_as_a_light_passes_a_doorway_a_beam_swings_or_a_sun_turns() {
    let wall = || (-30..30).filter(|&y| y != 0).map(|y| ivec2(0, y));
    let mut scene = bouncing(wall());
    let id = scene.add_light(Light::new(DVec2::ZERO, 12.0, Vec3::ONE));
    let walking = largest_jump(&mut scene, 200, |it, share| {
        _ = it.move_light(
            id,
            dvec2(-0.7 - f64::from(share), 4.0 * f64::from(share) - 2.0),
        )
    });
    let swinging = largest_jump(&mut scene, 400, |scene, share| {
        let beam = Beam {
            axes: Mat2::from_angle(1.0 + share),
            stretched_about: None,
            cone: Cone::new(45.0, 0.0),
            cookie: None,
        };
        scene.edit_light(id, |it| it.beam = Some(Box::new(beam)));
    });
    let mut scene = bouncing(wall());
    let id = scene.add_sun(Sun::new(Vec2::X, Vec3::ONE));
    let turning = largest_jump(&mut scene, 200, |it, share| {
        it.set_sun(
            id,
            Sun {
                elevation: 10.0 + 10.0 * share,
                ..Sun::new(Vec2::from_angle(share), Vec3::ONE)
            },
        )
    });
    assert!(
        walking < 0.02 && swinging < 0.02 && turning < 0.01,
        "{walking}, {swinging}, {turning}"
    );
}
