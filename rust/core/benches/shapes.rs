//! Times sight among hexagons beside `hexx`, and among bevelled walls and haze beside plain square walls. Run by
//! `cargo xtask bench shapes`.

mod support;

use std::hint::black_box;

use fastrand::Rng;
use hexx::Hex;
use hexx::algorithms::range_fov;
use support::maps::Map;
use support::{medians, report, time};
use tile_lighter_core::glam::{IVec2, ivec2};
use tile_lighter_core::grid::{BitGrid, Tiling};
use tile_lighter_core::sight::{Caster, CellSet, Reach, SightRules, WallShape};

const SOURCES: usize = 512;
const ROUNDS: usize = 21;
/// The share of the cells that have smoke.
const SMOKE: f32 = 0.1;

fn main() {
    let rng = &mut Rng::with_seed(1);
    for map in Map::generated(rng) {
        let sources: Vec<_> = (0..SOURCES).map(|_| map.open_cell(map.area, rng)).collect();
        for radius in [8, 15, 30] {
            time_hexagons(&map, &sources, radius);
        }
        for radius in [8.0, 15.0, 30.0, 60.0] {
            time_bevels(&map, &sources, radius);
        }
        time_haze(&map, &sources, 12.0, rng);
    }
}

/// The mean time of `work`.
fn time_each(sources: &[IVec2], mut work: impl FnMut(IVec2)) -> f64 {
    time(|| sources.iter().for_each(|&it| work(black_box(it)))) / sources.len() as f64
}

/// Both sides write each cell that is seen into a list. Our disc holds all of the peer's hexagon, and walls too.
fn time_hexagons(map: &Map, sources: &[IVec2], radius: u32) {
    let (grid, mut caster, mut seen) = (
        map.walls().collect::<BitGrid>(),
        Caster::default(),
        CellSet::default(),
    );
    let (rules, mut cells) = (SightRules::default().on(Tiling::Hexagons), Vec::new());
    let [ours, theirs] = medians(ROUNDS, || {
        let ours = time_each(sources, |source| {
            caster.cast(
                &grid,
                source,
                Reach::disc_on(Tiling::Hexagons, radius as f32),
                rules,
                &mut seen,
            );
            cells.clear();
            seen.cells().for_each(|it| cells.push(it));
            black_box(&cells);
        });
        let theirs = time_each(sources, |source| {
            let seen = range_fov(Hex::new(source.x, source.y), radius, |it| {
                map.is_wall(ivec2(it.x, it.y))
            });
            cells.clear();
            seen.into_iter()
                .for_each(|it| cells.push(ivec2(it.x, it.y)));
            black_box(&cells);
        });
        [ours, theirs]
    });
    report(
        &format!("hexagons, {} r{radius}", map.name),
        ours,
        [("hexx", theirs)],
    );
}

fn time_bevels(map: &Map, sources: &[IVec2], radius: f32) {
    let (grid, mut caster, mut seen) = (
        map.walls().collect::<BitGrid>(),
        Caster::default(),
        CellSet::default(),
    );
    let [bevelled, square] = medians(ROUNDS, || {
        [WallShape::Bevelled, WallShape::Square].map(|wall_shape| {
            time_each(sources, |source| {
                let (reach, rules) = black_box((
                    Reach::disc(radius),
                    SightRules {
                        wall_shape,
                        ..SightRules::default()
                    },
                ));
                caster.cast(&grid, source, reach, rules, &mut seen);
                black_box(&seen);
            })
        })
    });
    let [more, fewer] = [WallShape::Bevelled, WallShape::Square].map(|wall_shape| {
        let count = |&source: &IVec2| {
            caster.cast(
                &grid,
                source,
                Reach::disc(radius),
                SightRules {
                    wall_shape,
                    ..SightRules::default()
                },
                &mut seen,
            );
            seen.len()
        };
        sources.iter().map(count).sum::<usize>() as f64
    });
    report(
        &format!(
            "bevelled, {} r{radius}, seeing {:.2}× the cells",
            map.name,
            more / fewer
        ),
        bevelled,
        [("square walls", square)],
    );
}

fn time_haze(map: &Map, sources: &[IVec2], radius: f32, rng: &mut Rng) {
    let mut scenes = [map.scene(), map.scene()];
    (map.area.cells().filter(|_| rng.f32() < SMOKE))
        .for_each(|it| scenes[0].obstacles_mut().set_haze(it, 0.3));
    let [hazy, clear] = medians(ROUNDS, || {
        (scenes.each_mut())
            .map(|scene| time_each(sources, |it| _ = black_box(scene.visible_cells(it, radius))))
    });
    report(
        &format!("smoke, {} r{radius}", map.name),
        hazy,
        [("no smoke", clear)],
    );
}
