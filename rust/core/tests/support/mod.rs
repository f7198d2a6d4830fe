//! The rules, written as plainly as they are stated, for the fast code to be held to.

#![allow(dead_code, reason = "each test file uses a part")]

use std::fmt::Debug;

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use tile_lighter_core::glam::{DVec2, IVec2, Vec3};
use tile_lighter_core::grid::{BitGrid, CellRect};
use tile_lighter_core::light::MaskGroups;
use tile_lighter_core::picture::{Detail, Framing, Sampler, Tone};
use tile_lighter_core::scene::Scene;
use tile_lighter_core::sight::SightRules;
use tile_lighter_core::simd::{self, Level};

/// The sight rule: tests every obstacle in the box of the two cells.
pub fn in_sight(obstacles: &[IVec2], from: IVec2, to: IVec2, diagonal_gaps: bool) -> bool {
    let between = CellRect::of_cell(from).union(CellRect::of_cell(to));
    let target = to - from;
    let width = target.abs().element_sum();
    let (mut left, mut right) = (false, false);
    for &obstacle in obstacles {
        if obstacle == from || obstacle == to || !between.contains(obstacle) {
            continue;
        }
        let cross = 2 * (obstacle - from).perp_dot(target);
        if cross.abs() < width {
            return false;
        }
        left |= cross == width;
        right |= cross == -width;
    }
    diagonal_gaps || !(left && right)
}

/// Obstacles as a list for [`in_sight`], and as a grid.
pub struct Map {
    pub list: Vec<IVec2>,
    pub grid: BitGrid,
}

impl Map {
    pub fn new(cells: impl IntoIterator<Item = IVec2>) -> Self {
        let list = Vec::from_iter(cells);
        let grid = list.iter().copied().collect();
        Self { list, grid }
    }

    /// The wall rule, for a cell in range.
    pub fn is_seen(&self, source: IVec2, cell: IVec2, rules: SightRules) -> bool {
        let is_open = |cell| cell == source || !self.grid.contains(cell);
        let sees = |cell| in_sight(&self.list, source, cell, rules.diagonal_gaps);
        if is_open(cell) {
            return sees(cell);
        }
        let nearer = (source - cell).signum();
        let neighbours = [nearer.with_y(0), nearer.with_x(0), nearer].map(|step| cell + step);
        rules.light_walls && (sees(cell) || neighbours.iter().any(|&it| is_open(it) && sees(it)))
    }
}

pub fn random_cell(rng: &mut Rng, within: CellRect) -> IVec2 {
    IVec2::new(
        rng.i32(within.min.x..within.max.x),
        rng.i32(within.min.y..within.max.y),
    )
}

pub fn random_rules(rng: &mut Rng) -> SightRules {
    SightRules {
        diagonal_gaps: rng.bool(),
        light_walls: rng.bool(),
    }
}

/// Each vector width that this CPU can run, as the width decides where bands of cells meet.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let between = [
        best.as_avx2().map(Level::Avx2),
        best.as_sse4_2().map(Level::Sse4_2),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let between = [None];
    let levels = between.into_iter().flatten();
    levels.chain([best, Level::baseline()]).collect()
}

/// Runs `test` on this many seeded `cases` at each vector width. A case that fails is shrunk.
pub fn check_at_every_width<T: Debug>(
    cases: u32,
    strategy: impl Strategy<Value = T>,
    test: impl Fn(T),
) {
    for (level, seed) in levels().into_iter().zip(0..) {
        let mut runner = TestRunner::new(ProptestConfig {
            cases,
            rng_seed: RngSeed::Fixed(seed),
            max_shrink_iters: 4096,
            failure_persistence: None,
            ..ProptestConfig::default()
        });
        let result = runner.run(&strategy, |case| {
            simd::with_level(level, || test(case));
            Ok(())
        });
        result.unwrap_or_else(|failure| panic!("on {level:?}: {failure}"));
    }
}

pub fn any_cell(within: CellRect) -> impl Strategy<Value = IVec2> + Clone {
    (within.min.x..within.max.x, within.min.y..within.max.y).prop_map_into()
}

pub fn any_position(within: CellRect) -> impl Strategy<Value = DVec2> + Clone {
    (any_cell(within), [0.0..1.0, 0.0..1.0])
        .prop_map(|(cell, it)| cell.as_dvec2() + DVec2::from(it))
}

pub fn any_rules() -> impl Strategy<Value = SightRules> {
    any::<[bool; 2]>().prop_map(|[diagonal_gaps, light_walls]| SightRules {
        diagonal_gaps,
        light_walls,
    })
}

/// The red of the Pixels style at `position`.
pub fn pixel_light(scene: &mut Scene, position: DVec2) -> f32 {
    let tone = Tone {
        ambient: Vec3::ZERO,
        max_brightness: 16.0,
        keeps_hue: true,
        bands: 0,
    };
    (Sampler::default().light_at(scene, position, Detail::Pixels, &tone)).x
}

/// A near view with no fog and no normal maps, on the smallest device.
pub fn framing(area: CellRect, detail: Detail) -> Framing {
    Framing {
        area,
        detail,
        fineness: 1.0,
        has_relief: false,
        shows_fog: false,
        has_daylight: false,
        has_standing_items: false,
        groups: MaskGroups::default(),
        texture_limit: 2048,
    }
}
