//! Which cells a polygon makes obstacles.

mod support;

use std::collections::HashSet;
use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use support::{Map, any_cell, any_position, check_at_every_width, pixel_light};
use tile_lighter_core::glam::{DVec2, IVec2, Vec2, Vec3, ivec2, vec2};
use tile_lighter_core::grid::{CellRect, cell_at, centre_of};
use tile_lighter_core::light::{Falloff, Light};
use tile_lighter_core::obstacles::{BadOutline, Outline};
use tile_lighter_core::scene::Scene;

/// It spans nine chunks.
const AREA: CellRect = CellRect::new(IVec2::splat(-10), IVec2::splat(40));

/// A polygon whose corners lie round its anchor in order, so that it does not cross itself.
fn any_polygon(longest: f32) -> impl Strategy<Value = Arc<Outline>> {
    vec(0.3..longest, 3..9).prop_map(|spokes| {
        let turn = std::f32::consts::TAU / spokes.len() as f32;
        let corners = (spokes.iter().zip(0_u8..))
            .map(|(it, index)| Vec2::from_angle(0.1 + turn * f32::from(index)) * it);
        Arc::new(Outline::new(corners.collect(), true).expect("a small polygon"))
    })
}

fn even_light(position: DVec2) -> Light {
    Light {
        falloff: Falloff::None,
        ..Light::new(position, 80.0, Vec3::ONE)
    }
}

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
                outline.cells().collect::<Vec<_>>(),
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
    assert!(outline.cells().eq(expected.cells()));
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

#[test]
fn a_polygon_takes_every_centre_inside_it_and_no_cell_that_it_misses() {
    check_at_every_width(20, any_polygon(50.0), |outline| {
        let cells: HashSet<_> = outline.cells().collect();
        for cell in outline.bounds().cells() {
            let centre = centre_of(cell).as_vec2();
            let is_near = outline.edges().any(|(a, b)| {
                let share = ((centre - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
                a.lerp(b, share).distance(centre) < 0.51
            });
            let is_inside = outline.contains(centre);
            assert!(
                cells.contains(&cell) == is_inside || is_near && !is_inside,
                "{cell}"
            );
        }
    });
}

#[test]
fn polygons_that_pile_up_and_are_lifted_block_just_their_cells() {
    let shapes = vec((any_cell(AREA), any_polygon(30.0), any::<bool>()), 0..12);
    let parts = (shapes, vec(any_cell(AREA), 0..20), any_position(AREA));
    check_at_every_width(12, parts, |(mut shapes, opened, source)| {
        let mut scene = Scene::default();
        let obstacles = scene.obstacles_mut();
        shapes
            .iter()
            .for_each(|(anchor, it, _)| obstacles.place(*anchor, it));
        opened.iter().for_each(|&it| obstacles.set_open(it, true));
        for (anchor, outline, _) in shapes.extract_if(.., |it| it.2) {
            obstacles.lift(anchor, &outline);
        }
        let cells_of = |shapes: &[(IVec2, Arc<Outline>, bool)]| -> HashSet<IVec2> {
            let all = (shapes.iter())
                .flat_map(|(anchor, it, _)| it.cells().map(move |cell| anchor + cell));
            all.filter(|it| !opened.contains(it)).collect()
        };
        let blocked = cells_of(&shapes);

        scene.add_light(Light::new(source, 6.0, Vec3::ONE));
        let near = CellRect::of_cell(cell_at(source)).grown(4);
        shapes.retain(|(anchor, it, _)| !it.contains((source - anchor.as_dvec2()).as_vec2()));
        let map = Map::new(
            cells_of(&shapes)
                .into_iter()
                .filter(|&it| near.contains(it)),
        );
        for cell in near
            .grown(-1)
            .cells()
            .filter(|_| !opened.iter().any(|&it| near.contains(it)))
        {
            let is_lit = map.is_seen(cell_at(source), cell, scene.rules());
            assert_eq!(scene.cell_light(cell).x > 0.0, is_lit, "{cell}");
        }
        assert_eq!(
            scene.obstacles().cells().cells().collect::<HashSet<_>>(),
            blocked
        );
    });
}

#[test]
fn an_opened_cell_of_a_long_wall_lets_per_pixel_light_through_just_there() -> Result<(), BadOutline>
{
    let walls = [
        Outline::new(rectangle(-40.0, 0.0, 40.0, 1.0), true)?,
        Outline::new(rectangle(-40.0, 0.3, 40.0, 0.6), true)?,
        // It lies on the border of two rows, and makes obstacles of only one.
        Outline::new(rectangle(-40.0, -0.2, 40.0, 0.2), true)?,
        Outline::new(vec![vec2(-40.0, 0.0), vec2(40.0, 0.0)], false)?,
        Outline::new(
            vec![
                vec2(-40.0, 0.1),
                vec2(40.0, 0.5),
                vec2(40.0, 0.9),
                vec2(-40.0, 0.4),
            ],
            true,
        )?,
    ];
    for (wall, x) in walls.iter().flat_map(|it| [(it, 5), (it, 31), (it, 32)]) {
        let (mut scene, door) = (Scene::default(), centre_of(ivec2(x, 0)));
        scene
            .obstacles_mut()
            .place(IVec2::ZERO, &Arc::new(wall.clone()));
        let light = scene.add_light(even_light(door - DVec2::Y * 4.0));
        let read = |scene: &mut Scene, y| {
            [-3.0, 0.0, 3.0].map(|x| pixel_light(scene, door + DVec2::new(x, y)))
        };
        for is_open in [false, true, false, true] {
            scene.obstacles_mut().set_open(ivec2(x, 0), is_open);
            assert_eq!(
                read(&mut scene, 4.0),
                [0.0, is_open.into(), 0.0],
                "{x}, {wall:?}"
            );
            assert_eq!(scene.cell_light(ivec2(x, 4)).x, f32::from(is_open));
        }
        // The wall is not open to a light that stands in the doorway.
        scene.move_light(light, door);
        let along = door
            + DVec2::new(
                9.0,
                if wall.contains(vec2(0.0, 0.5)) {
                    0.9
                } else {
                    -1.2
                },
            );
        assert_eq!(pixel_light(&mut scene, along), 0.0, "{x}, {wall:?}");
    }
    Ok(())
}

#[test]
fn per_pixel_light_passes_a_polygon_with_opened_cells_as_rays_do() {
    let near = CellRect::of_cell(IVec2::ZERO).grown(4);
    let outside = (0.0..7.0).prop_map(|angle| DVec2::from_angle(angle) * 9.0);
    let parts = (
        any_polygon(5.0),
        vec(any_cell(near), 10..60),
        outside,
        vec(any_position(near.grown(4)), 200),
    );
    check_at_every_width(25, parts, |(outline, opened, source, points)| {
        let mut scene = Scene::default();
        scene.obstacles_mut().place(IVec2::ZERO, &outline);
        opened
            .iter()
            .for_each(|&it| scene.obstacles_mut().set_open(it, true));
        scene.add_light(even_light(source));
        let blocked: HashSet<_> = outline.cells().filter(|it| !opened.contains(it)).collect();
        // The rule for a cell that the polygon only overhangs is left out: it is neither sure to
        // block nor sure to pass.
        let meets = |from: DVec2, to: DVec2, counts: &dyn Fn(IVec2) -> bool| {
            let along = (0..=2000).map(|step| from.lerp(to, f64::from(step) / 2000.0));
            along
                .filter(|it| counts(cell_at(*it)))
                .any(|it| outline.contains(it.as_vec2()))
        };
        for point in points
            .into_iter()
            .filter(|it| !outline.contains(it.as_vec2()))
        {
            let beside = [-0.03, 0.0, 0.03].map(|it| (point - source).normalize().perp() * it);
            let light = pixel_light(&mut scene, point);
            if beside
                .iter()
                .all(|it| meets(source + it, point + it, &|cell| blocked.contains(&cell)))
            {
                assert!(light < 0.01, "{point}");
            } else if !beside
                .iter()
                .any(|it| meets(source + it, point + it, &|cell| !opened.contains(&cell)))
            {
                assert!(light > 0.99, "{point}");
            }
        }
    });
}
