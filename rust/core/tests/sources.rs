//! Sources in and against walls, slivers, and masks.

mod support;

use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use support::{any_cell, any_position, check_at_every_width, pixel_light};
use tile_lighter_core::fog::Viewer;
use tile_lighter_core::glam::{DVec2, IVec2, Vec2, Vec3, dvec2, ivec2, vec2};
use tile_lighter_core::grid::{CellRect, cell_at, centre_of};
use tile_lighter_core::light::Light;
use tile_lighter_core::obstacles::{Blocker, InWall, Outline};
use tile_lighter_core::scene::Scene;

const TERRAIN: Blocker = Blocker {
    mask: 1,
    is_terrain: true,
    height: 0.0,
};
const AREA: CellRect = CellRect::new(IVec2::new(-6, 26), IVec2::new(6, 38));

fn rectangle(left: f32, top: f32, right: f32, bottom: f32) -> Arc<Outline> {
    let corners = vec![
        vec2(left, top),
        vec2(right, top),
        vec2(right, bottom),
        vec2(left, bottom),
    ];
    Arc::new(Outline::new(corners, true).expect("a small rectangle"))
}

fn fill(scene: &mut Scene, min: IVec2, max: IVec2, outline: &Arc<Outline>) {
    (CellRect::new(min, max).cells())
        .for_each(|it| scene.obstacles_mut().place_as(it, outline, TERRAIN));
}

/// A wall from x = 0, in the columns of `thickness` tiles.
fn walled(thickness: i32, tile: &Arc<Outline>) -> Scene {
    let mut scene = Scene::default();
    fill(&mut scene, ivec2(0, -30), ivec2(thickness, 30), tile);
    scene
}

/// Whether cell light, per-pixel light and sight from `source` reach the centres of these cells.
fn reaches<const N: usize>(mut scene: Scene, source: DVec2, cells: [IVec2; N]) -> [[bool; N]; 3] {
    scene.add_light(Light::new(source, 10.0, Vec3::ONE));
    let viewer = scene.add_viewer(Viewer::new(source, 10.0));
    [
        cells.map(|it| scene.cell_light(it).x > 0.0),
        cells.map(|it| pixel_light(&mut scene, centre_of(it)) > 0.0),
        cells.map(|it| scene.seen_by(viewer).is_some_and(|seen| seen.contains(it))),
    ]
}

#[test]
fn a_source_on_in_or_beside_a_wall_keeps_to_its_nearer_side() {
    let (full, thin) = (
        Arc::new(Outline::full_cell()),
        rectangle(0.75, 0.0, 1.0, 1.0),
    );
    for (thickness, tile, middle) in [(1, &full, 0.5), (3, &full, 1.5), (1, &thin, 0.875)] {
        for step in -8..=16 * thickness + 8 {
            let x = f64::from(step) / 16.0;
            if (x - middle).abs() > 0.01 {
                let sides = [ivec2(-3, 1), ivec2(thickness + 2, 1)];
                let actual = reaches(walled(thickness, tile), dvec2(x, 0.3), sides);
                assert_eq!(actual, [[x < middle, x > middle]; 3], "{thickness}, {x}");
            }
        }
    }
}

#[test]
fn a_sconce_fades_from_where_it_hangs_and_lights_its_own_cell() {
    let mut scene = walled(4, &Arc::new(Outline::full_cell()));
    scene.add_light(Light::new(dvec2(1.5, 0.5), 10.0, Vec3::ONE));
    assert!((scene.cell_light(ivec2(-4, 0)).x - 0.5).abs() < 1e-4);
    assert!((pixel_light(&mut scene, dvec2(-3.5, 0.5)) - 0.5).abs() < 1e-3);
    assert_eq!(
        [1, -9, 2].map(|x| scene.cell_light(ivec2(x, 0)).x),
        [1.0, 0.0, 0.0]
    );
}

#[test]
fn in_a_tie_a_light_goes_toward_its_direction_and_a_viewer_stays() {
    for (direction, lit) in [
        (Vec2::X, [false, true]),
        (Vec2::NEG_X, [true, false]),
        (Vec2::Y, [false, true]),
    ] {
        let mut scene = walled(1, &Arc::new(Outline::full_cell()));
        scene.add_light(Light {
            in_wall: InWall::LeavesToward(direction),
            ..Light::new(DVec2::splat(0.5), 10.0, Vec3::ONE)
        });
        assert_eq!([-3, 3].map(|x| scene.cell_light(ivec2(x, 0)).x > 0.0), lit);
    }
    let scene = walled(1, &Arc::new(Outline::full_cell()));
    assert_eq!(
        reaches(scene, DVec2::splat(0.5), [ivec2(-3, 0), ivec2(3, 0)])[2],
        [true; 2]
    );
}

#[test]
fn a_brazier_is_open_to_its_flame_and_a_larger_solid_is_not() {
    for tile in [
        Arc::new(Outline::full_cell()),
        rectangle(0.05, 0.05, 0.95, 0.95),
    ] {
        for (size, is_open) in [
            (ivec2(1, 1), true),
            (ivec2(2, 2), true),
            (ivec2(3, 2), false),
        ] {
            let mut scene = Scene::default();
            fill(&mut scene, IVec2::ZERO, size, &tile);
            let actual = reaches(scene, dvec2(0.2, 0.5), [ivec2(-3, 0), ivec2(5, 1)]);
            assert_eq!(actual, [[true, is_open]; 3], "{size}");
        }
    }
}

#[test]
fn a_source_that_is_buried_stays_there() {
    let scene = walled(7, &Arc::new(Outline::full_cell()));
    assert_eq!(
        reaches(scene, dvec2(2.5, 0.5), [ivec2(2, 0), ivec2(-2, 0)]),
        [[true, false]; 3]
    );
}

#[test]
fn a_torch_at_the_feet_lights_the_floor_well() {
    for (tile, top) in [
        (Arc::new(Outline::full_cell()), 0.0),
        (rectangle(0.0, 0.5, 1.0, 1.0), 0.5),
    ] {
        for height in [0.005, 0.0, -0.05] {
            let mut scene = Scene::default();
            fill(&mut scene, ivec2(-20, 0), ivec2(20, 1), &tile);
            scene.add_light(Light::new(dvec2(0.3, top - height), 10.0, Vec3::ONE));
            assert!(
                pixel_light(&mut scene, dvec2(3.3, top + 0.1)) > 0.65,
                "{top}, {height}"
            );
            assert_eq!(pixel_light(&mut scene, dvec2(3.3, 2.0)), 0.0);
        }
    }
}

#[test]
fn a_sliver_is_a_wall_unless_it_lines_terrain() {
    let (full, grass) = (
        Arc::new(Outline::full_cell()),
        rectangle(0.0, 0.9375, 1.0, 1.0),
    );
    let (mut scene, cell) = (Scene::default(), ivec2(3, 31));
    fill(&mut scene, ivec2(-9, 31), ivec2(9, 32), &grass);
    let blocks = |scene: &Scene| scene.obstacles().cells().contains(cell);
    assert!(blocks(&scene));
    scene.obstacles_mut().place(cell + IVec2::Y, &full);
    assert!(blocks(&scene), "a body behind it opens nothing");
    fill(&mut scene, ivec2(-9, 32), ivec2(9, 33), &full);
    assert!(!blocks(&scene));
    scene.add_light(Light::new(dvec2(0.5, 31.5), 8.0, Vec3::ONE));
    assert!(scene.cell_light(cell).x > 0.6 && pixel_light(&mut scene, dvec2(1.5, 32.25)) > 0.6);
    scene.obstacles_mut().set_open(cell + IVec2::Y, true);
    assert!(blocks(&scene));
    scene.obstacles_mut().set_open(cell + IVec2::Y, false);
    scene.obstacles_mut().lift_as(cell, &grass, TERRAIN);
    scene
        .obstacles_mut()
        .lift_as(cell + IVec2::Y, &full, TERRAIN);
    assert!(!blocks(&scene));
}

#[derive(Clone, Copy, Debug)]
enum Edit {
    /// A tile of this shape and mask, as terrain or not.
    Place(IVec2, usize, Blocker),
    Lift(usize),
    Open(IVec2, bool),
    SightMask(u32),
    /// The light and the viewer go here, and are asked there.
    Move(DVec2),
    Nudge(DVec2),
}

fn any_edit() -> impl Strategy<Value = Edit> {
    let blocker = (
        select(&[1, 1, 2, 3]),
        proptest::bool::weighted(0.8),
        select(&[0.0, 0.5, 1.5]),
    )
        .prop_map(|(mask, is_terrain, height)| {
            Blocker {
                mask,
                is_terrain,
                // The top of a low obstacle is lit as a top even by a light that does not select it.
                height: if mask == 3 { height } else { 0.0 },
            }
        });
    prop_oneof![
        12 => (any_cell(AREA), select(&[0, 0, 0, 1, 2, 3, 4]), blocker).prop_map(|(cell, shape, it)| Edit::Place(cell, shape, it)),
        2 => (0..60_usize).prop_map(Edit::Lift),
        1 => (any_cell(AREA), any::<bool>()).prop_map(|(cell, it)| Edit::Open(cell, it)),
        1 => (0..4_u32).prop_map(Edit::SightMask),
        1 => any_position(AREA).prop_map(Edit::Move),
        3 => [-0.2..0.2, -0.2..0.2].prop_map(|it| Edit::Nudge(it.into())),
    ]
}

/// So a mask must act as if the other outlines were not there, and nothing may be left of the past.
#[test]
fn an_edited_scene_with_masks_equals_a_fresh_one_of_just_the_selected_outlines() {
    let slope =
        Arc::new(Outline::new(vec![Vec2::ZERO, Vec2::ONE, Vec2::Y], true).expect("a slope"));
    let shapes = [
        Arc::new(Outline::full_cell()),
        slope,
        rectangle(0.0, 0.875, 1.0, 1.0),
        rectangle(0.4, 0.0, 0.6, 1.0),
        rectangle(-0.7, -0.4, 1.9, 1.3),
    ];
    check_at_every_width(
        30,
        (1..4_u32, vec(any_edit(), 0..160)),
        |(shadow_mask, edits)| {
            let (mut scene, mut at, mut sight_mask) =
                (Scene::default(), centre_of(AREA.min + 6), 1);
            let light_at = |at, mask| Light {
                shadow_mask: Some(mask),
                ..Light::new(at, 7.0, Vec3::ONE)
            };
            let (light, viewer) = (
                scene.add_light(light_at(at, shadow_mask)),
                scene.add_viewer(Viewer::new(at, 7.0)),
            );
            let (mut placed, mut opened) = (Vec::new(), Vec::new());
            for edit in edits {
                match edit {
                    // A sliver lines what shares a bit of its own mask, whatever else is selected.
                    Edit::Place(_, 2, blocker) if blocker.mask == 3 => {}
                    Edit::Place(cell, shape, blocker) => {
                        scene
                            .obstacles_mut()
                            .place_as(cell, &shapes[shape], blocker);
                        placed.push((cell, shape, blocker));
                    }
                    Edit::Lift(index) if index < placed.len() => {
                        let (cell, shape, blocker) = placed.swap_remove(index);
                        scene.obstacles_mut().lift_as(cell, &shapes[shape], blocker);
                    }
                    Edit::Lift(_) => {}
                    Edit::Open(cell, is_open) => {
                        scene.obstacles_mut().set_open(cell, is_open);
                        opened.push((cell, is_open));
                    }
                    Edit::SightMask(mask) => {
                        sight_mask = mask;
                        scene.obstacles_mut().set_sight_mask(mask);
                    }
                    Edit::Move(to) => at = to,
                    Edit::Nudge(step) => at += step,
                }
                scene.move_light(light, at);
                scene.move_viewer(viewer, at);
                let _ = (
                    scene.cell_light(cell_at(at)),
                    pixel_light(&mut scene, at),
                    scene.seen_by(viewer),
                );
            }
            let fresh = |mask: u32| {
                let mut fresh = Scene::default();
                fresh.obstacles_mut().set_sight_mask(mask);
                for &(cell, shape, blocker) in
                    placed.iter().rev().filter(|it| it.2.mask & mask != 0)
                {
                    fresh
                        .obstacles_mut()
                        .place_as(cell, &shapes[shape], blocker);
                }
                opened
                    .iter()
                    .for_each(|it| fresh.obstacles_mut().set_open(it.0, it.1));
                fresh.add_light(light_at(at, mask));
                (fresh.add_viewer(Viewer::new(at, 7.0)), fresh)
            };
            let ((_, mut for_light), (fresh_viewer, mut for_sight)) =
                (fresh(shadow_mask), fresh(sight_mask));
            for cell in AREA.grown(3).cells() {
                assert_eq!(scene.cell_light(cell), for_light.cell_light(cell), "{cell}");
                let sees =
                    |scene: &mut Scene, id| scene.seen_by(id).is_some_and(|it| it.contains(cell));
                assert_eq!(
                    sees(&mut scene, viewer),
                    sees(&mut for_sight, fresh_viewer),
                    "{cell}"
                );
                // Only the walls of sight have their faces lit.
                let point = cell.as_dvec2() + dvec2(0.31, 0.57);
                let is_in_wall = placed
                    .iter()
                    .any(|it| shapes[it.1].contains((point - it.0.as_dvec2()).as_vec2()));
                let [actual, expected] =
                    [&mut scene, &mut for_light].map(|it| pixel_light(it, point));
                assert!(
                    (actual - expected).abs() < 1e-3 || is_in_wall && sight_mask != shadow_mask,
                    "{point}: {actual}, {expected}"
                );
            }
        },
    );
}
