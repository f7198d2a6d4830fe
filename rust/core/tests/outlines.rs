//! Which cells a polygon makes obstacles.

use std::sync::Arc;

use tile_lighter_core::glam::{DVec2, IVec2, Vec2, Vec3, ivec2, vec2};
use tile_lighter_core::grid::CellRect;
use tile_lighter_core::light::Light;
use tile_lighter_core::obstacles::{BadOutline, Outline};
use tile_lighter_core::scene::Scene;

fn rectangle(left: f32, top: f32, right: f32, bottom: f32) -> Vec<Vec2> {
    vec![
        vec2(left, top),
        vec2(right, top),
        vec2(right, bottom),
        vec2(left, bottom),
    ]
}

fn flipped(points: &[Vec2], flips: u8) -> Vec<Vec2> {
    let flip = |value: f32, bit: u8| if flips & bit == 0 { value } else { 1.0 - value };
    (points.iter())
        .map(|it| {
            if flips & 4 == 0 {
                *it
            } else {
                vec2(it.y, it.x)
            }
        })
        .map(|it| vec2(flip(it.x, 1), flip(it.y, 2)))
        .collect()
}

#[test]
fn a_tile_blocks_alike_in_all_eight_flips() -> Result<(), BadOutline> {
    let cases = [
        ("slope", vec![Vec2::ZERO, Vec2::ONE, Vec2::Y], true, true),
        ("half", rectangle(0.0, 0.5, 1.0, 1.0), true, true),
        ("thin wall", rectangle(0.0, 0.0, 1.0, 0.125), true, true),
        (
            "thin wall, a pixel short",
            rectangle(0.0625, 0.0, 0.9375, 0.125),
            true,
            true,
        ),
        ("line on the side", vec![Vec2::ZERO, Vec2::X], false, true),
        ("pillar", rectangle(0.4, 0.4, 0.6, 0.6), true, true),
        (
            "post in a corner",
            rectangle(0.0, 0.0, 0.3, 0.3),
            true,
            false,
        ),
        ("stub", rectangle(0.0, 0.0, 0.7, 0.125), true, false),
        ("one point", vec![Vec2::splat(0.5)], true, false),
        ("no points", vec![], true, false),
    ];
    for (name, points, closed, blocks) in cases {
        for flips in 0..8 {
            let outline = Outline::new(flipped(&points, flips), closed)?;
            assert_eq!(
                outline.cells(),
                &[IVec2::ZERO][..usize::from(blocks)],
                "{name}, {flips}"
            );
            assert!(!outline.is_full_cell(), "{name}");
        }
    }
    assert!(Outline::new(rectangle(0.004, -0.003, 0.998, 1.0), true)?.is_full_cell());
    Ok(())
}

#[test]
fn a_large_polygon_takes_the_centres_that_it_covers() -> Result<(), BadOutline> {
    let outline = Outline::new(rectangle(-2.2, 0.6, 3.4, 4.0), true)?;
    let expected = CellRect::new(ivec2(-2, 1), ivec2(3, 4));
    assert_eq!(outline.cells(), expected.cells().collect::<Vec<_>>());
    Ok(())
}

#[test]
fn a_thin_wall_at_any_angle_is_tight() -> Result<(), BadOutline> {
    for degrees in (0..180).step_by(3) {
        let along = Vec2::from_angle((degrees as f32).to_radians());
        let middle = vec2(0.37, 0.81);
        let mut scene = Scene::default();
        let wall = Outline::new(vec![middle - along * 30.0, middle + along * 30.0], false)?;
        scene.obstacles_mut().place(IVec2::ZERO, &Arc::new(wall));
        let source = (along.perp() * 4.0).floor().as_ivec2();
        for cell in scene.visible_cells(source, 20.0).cells() {
            assert!(
                (cell.as_vec2() + 0.5 - middle).dot(along.perp()) > -1.0,
                "{degrees}°, {cell}"
            );
        }
    }
    Ok(())
}

#[test]
fn a_polygon_is_open_to_a_light_inside_it() -> Result<(), BadOutline> {
    let mut scene = Scene::default();
    let body = Arc::new(Outline::new(rectangle(-3.0, -3.0, 0.7, 3.0), true)?);
    scene.obstacles_mut().place(IVec2::ZERO, &body);
    let light = scene.add_light(Light::new(DVec2::new(0.6, 0.5), 10.0, Vec3::ONE));
    let beyond = ivec2(-5, 0);
    assert!(scene.cell_light(beyond).x > 0.4);
    assert!(scene.obstacles().cells().contains(ivec2(-2, 0)));
    scene.move_light(light, DVec2::new(0.8, 0.5));
    assert_eq!(
        scene.cell_light(beyond),
        Vec3::ZERO,
        "outside it, in the same cell"
    );
    Ok(())
}

#[test]
fn wild_points_are_refused() {
    for wild in [f32::NAN, f32::INFINITY, 1e9] {
        assert_eq!(
            Outline::new(rectangle(0.0, 0.0, wild, 1.0), true),
            Err(BadOutline)
        );
    }
}
