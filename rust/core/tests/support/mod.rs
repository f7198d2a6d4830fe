//! The rules, written as plainly as they are stated, for the fast code to be held to.

#![allow(dead_code, reason = "each test file uses a part")]

use std::fmt::Debug;

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use tile_lighter_core::glam::{DVec2, IVec2, Vec3, ivec2};
use tile_lighter_core::grid::{BitGrid, CellRect, Tiling};
use tile_lighter_core::light::MaskGroups;
use tile_lighter_core::picture::{Detail, Framing, Sampler, Tone};
use tile_lighter_core::scene::Scene;
use tile_lighter_core::sight::{SightRules, WallShape};
use tile_lighter_core::simd::{self, Level};

/// Where the segment between two cells' centres meets the shape of a third: a cell that it crosses has corners on both
/// its sides. Gives whether it does, or else touches it on the left or on the right.
pub fn contact(shape: WallShape, from: IVec2, to: IVec2, cell: IVec2) -> [bool; 3] {
    // In sixths of a cell. The other half of the corners lie opposite.
    let corners: &[IVec2] = match shape {
        WallShape::Square => &[ivec2(3, 3), ivec2(3, -3)],
        WallShape::Bevelled => &[ivec2(3, 0), ivec2(0, 3)],
        WallShape::Hexagon => &[ivec2(2, 2), ivec2(4, -2), ivec2(2, -4)],
    };
    if cell == from
        || cell == to
        || !CellRect::of_cell(from)
            .union(CellRect::of_cell(to))
            .contains(cell)
    {
        return [false; 3];
    }
    let aside = 6 * (cell - from).perp_dot(to - from);
    let width = corners
        .iter()
        .map(|it| it.perp_dot(to - from).abs())
        .fold(0, i32::max);
    [aside.abs() < width, aside == width, aside == -width]
}

/// The sum over the cells that a segment crosses, and over those that it touches on its clearer side.
pub fn sum_along(
    cells: impl Iterator<Item = (IVec2, u32)>,
    from: IVec2,
    to: IVec2,
    rules: SightRules,
) -> u32 {
    let mut sums = [0; 3];
    for (cell, value) in cells {
        for (sum, does_meet) in sums
            .iter_mut()
            .zip(contact(rules.wall_shape, from, to, cell))
        {
            *sum += value * u32::from(does_meet);
        }
    }
    let has_gaps = rules.diagonal_gaps && rules.wall_shape == WallShape::Square;
    sums[0] + if has_gaps { 0 } else { sums[1].min(sums[2]) }
}

/// The sight rule: tests every obstacle.
pub fn in_sight(obstacles: &[IVec2], from: IVec2, to: IVec2, rules: SightRules) -> bool {
    sum_along(obstacles.iter().map(|&it| (it, 1)), from, to, rules) == 0
}

/// The number of steps between two hexagons.
pub fn hex_steps(offset: IVec2) -> i32 {
    i32::midpoint(offset.abs().element_sum(), offset.element_sum().abs())
}

/// An offset on the grid as it lies on a plane.
pub fn on_plane(tiling: Tiling, offset: DVec2) -> DVec2 {
    if tiling == Tiling::Squares {
        offset
    } else {
        DVec2::new(offset.x + offset.y / 2.0, offset.y * 0.75_f64.sqrt())
    }
}

/// For squares and hexagons: the cell whose centre is nearest.
pub fn cell_under(tiling: Tiling, position: DVec2) -> IVec2 {
    let distance = |cell: IVec2| on_plane(tiling, cell.as_dvec2() + 0.5 - position).length();
    let square = position.floor().as_ivec2();
    (CellRect::of_cell(square).grown(1).cells()).fold(square, |best, it| {
        if distance(it) < distance(best) {
            it
        } else {
            best
        }
    })
}

/// The cells that share a side or a corner with `cell`, and itself.
pub fn touching(tiling: Tiling, cell: IVec2) -> impl Iterator<Item = IVec2> {
    (CellRect::of_cell(cell).grown(1).cells())
        .filter(move |&it| tiling == Tiling::Squares || hex_steps(it - cell) <= 1)
}

pub fn any_tiling() -> impl Strategy<Value = Tiling> {
    proptest::sample::select(&[Tiling::Squares, Tiling::Squares, Tiling::Hexagons])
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
        self.is_seen_if(source, cell, rules, |_| true)
    }

    /// The same, where haze leaves only some cells clear.
    pub fn is_seen_if(
        &self,
        source: IVec2,
        cell: IVec2,
        rules: SightRules,
        is_clear: impl Fn(IVec2) -> bool,
    ) -> bool {
        let is_open = |cell| cell == source || !self.grid.contains(cell);
        let sees = |cell| is_clear(cell) && in_sight(&self.list, source, cell, rules);
        if is_open(cell) {
            return sees(cell);
        }
        let is_nearer = |&other: &IVec2| {
            if rules.wall_shape == WallShape::Hexagon {
                hex_steps(other - cell) == 1 && hex_steps(other - source) < hex_steps(cell - source)
            } else {
                (other - source).abs().cmple((cell - source).abs()).all()
            }
        };
        let mut neighbours = CellRect::of_cell(cell).grown(1).cells().filter(is_nearer);
        rules.light_walls
            && is_clear(cell)
            && (sees(cell) || neighbours.any(|it| is_open(it) && sees(it)))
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
        wall_shape: [WallShape::Square, WallShape::Square, WallShape::Bevelled][rng.usize(..3)],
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
    any::<u64>().prop_map(|it| random_rules(&mut Rng::with_seed(it)))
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
        team: 0,
        has_daylight: false,
        has_standing_items: false,
        groups: MaskGroups::default(),
        texture_limit: 2048,
    }
}
