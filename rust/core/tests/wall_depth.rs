//! Holds the cells that sight sinks into to the rule as it is stated.

mod support;

use std::collections::HashSet;

use fastrand::Rng;
use support::{Map, pixel_light, random_cell};
use tile_lighter_core::glam::{DVec2, IVec2, Vec3};
use tile_lighter_core::grid::{CellRect, cell_at, centre_of};
use tile_lighter_core::light::Light;
use tile_lighter_core::scene::Scene;
use tile_lighter_core::sight::SightRules;

const AREA: CellRect = CellRect::new(IVec2::splat(-24), IVec2::splat(24));

/// Blocks of up to 6×6 cells, with the origin open.
fn boulders(rng: &mut Rng) -> (Map, Scene) {
    let mut cells = HashSet::new();
    for _ in 0..25 {
        let corner = random_cell(rng, AREA);
        cells.extend(
            CellRect::new(corner, corner + IVec2::new(rng.i32(1..7), rng.i32(1..7))).cells(),
        );
    }
    cells.remove(&IVec2::ZERO);
    let mut scene = Scene::default();
    cells.iter().for_each(|&it| scene.obstacles_mut().add(it));
    (Map::new(cells), scene)
}

#[test]
fn sight_and_light_sink_one_step_for_each_cell_of_depth() {
    let mut sunk = 0;
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let ((map, mut scene), depth, radius) = (boulders(rng), rng.i32(1..6), rng.i32(6..26));
        let in_reach = || {
            (CellRect::of_cell(IVec2::ZERO).grown(radius).cells())
                .filter(|it| it.length_squared() <= radius * radius)
        };
        let mut seen: HashSet<_> = in_reach()
            .filter(|&it| map.is_seen(IVec2::ZERO, it, SightRules::default()))
            .collect();
        for _ in 1..depth {
            let is_solid = |cell| map.grid.contains(cell);
            let is_behind = |cell: IVec2, wall: IVec2| {
                is_solid(wall)
                    && seen.contains(&wall)
                    && cell.abs().cmpge(wall.abs()).all()
                    && (is_solid(cell.with_x(wall.x)) || is_solid(cell.with_y(wall.y)))
            };
            let next: Vec<_> = in_reach()
                .filter(|&it| is_solid(it) && !seen.contains(&it))
                .filter(|&it| {
                    CellRect::of_cell(it)
                        .grown(1)
                        .cells()
                        .any(|wall| is_behind(it, wall))
                })
                .collect();
            sunk += next.len();
            seen.extend(next);
        }
        scene.add_light(Light::new(centre_of(IVec2::ZERO), radius as f32, Vec3::ONE));
        scene.cell_light(IVec2::ZERO);
        scene.set_wall_depth(depth as f32 - 0.5);
        let actual = scene.visible_cells(IVec2::ZERO, radius as f32);
        assert_eq!(actual.len(), seen.len(), "seed {seed}");
        assert!(actual.cells().all(|it| seen.contains(&it)), "seed {seed}");
        for cell in in_reach().filter(|it| it.length_squared() < radius * radius) {
            assert_eq!(
                scene.cell_light(cell).x > 0.0,
                seen.contains(&cell),
                "seed {seed}, {cell}"
            );
        }
    }
    assert!(sunk > 500, "{sunk}");
}

#[test]
fn per_pixel_depth_changes_no_ground_and_no_answer_depends_on_those_before() {
    let mut deeper = 0;
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        let (map, mut shallow) = boulders(rng);
        shallow.add_light(Light::new(DVec2::new(0.3, 0.6), 60.0, Vec3::ONE));
        let mut fresh = shallow.clone();
        fresh.set_wall_depth(8.0);
        let mut deep = fresh.clone();
        for _ in 0..200 {
            let point = random_cell(rng, AREA).as_dvec2() + DVec2::new(rng.f64(), rng.f64());
            let [before, after] = [&mut shallow, &mut deep].map(|it| pixel_light(it, point));
            assert!(
                (after - pixel_light(&mut fresh.clone(), point)).abs() < 1e-5,
                "seed {seed}, {point}"
            );
            assert!(after >= before - 1e-5, "seed {seed}, {point}");
            if after > before + 0.01 {
                assert!(map.grid.contains(cell_at(point)), "seed {seed}, {point}");
                deeper += 1;
            }
        }
    }
    assert!(deeper > 50, "{deeper}");
}
