//! Casts that fit a chunk-sized square, by looking up the shadows of four cells at a time.
//!
//! A row is folded at the source's column: its low half runs right from there, and its high half
//! left. The rows above the source are turned over. So one table serves all four quadrants.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u16x32, u32x16};
use glam::IVec2;

use super::line::{Contact, walk};
use super::{Reach, SightRules, WallShape};
use crate::grid::{BitGrid, CellRect, ChunkBits};

/// The side of a quadrant, which includes the source's row and column.
const SIDE: usize = 16;
/// The most cells from the source on either axis.
pub const HALF_SIZE: i32 = SIDE as i32 - 1;
/// The cells of a row that are looked up together.
const GROUP: usize = 4;
const CASES: usize = 1 << GROUP;
const LOW_HALF: u32 = u16::MAX as u32;

/// For each row of a quadrant, the cells whose segments are blocked on the left, and in the high
/// half those blocked on the right. A cell is hidden once it is both.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Shadow([u32; SIDE]);

/// For each group of a row, by which of its cells are obstacles. A spare one keeps the entries for
/// open ground out of each other's sets in the cache.
type RowShadows = [[Shadow; CASES + 1]; SIDE / GROUP];

/// For square walls without and with diagonal gaps, and for bevelled ones.
static TABLES: [LazyLock<Vec<RowShadows>>; 3] = [
    LazyLock::new(|| table(WallShape::Square, false)),
    LazyLock::new(|| table(WallShape::Square, true)),
    LazyLock::new(|| table(WallShape::Bevelled, false)),
];

/// The cells that `source` sees, in the square whose top left cell is [`HALF_SIZE`] from it.
#[inline(always)]
pub fn cast<S: Simd>(
    simd: S,
    obstacles: &BitGrid,
    source: IVec2,
    reach: Reach,
    rules: SightRules,
) -> ChunkBits {
    let corner = source - HALF_SIZE;
    let zero = u32x16::splat(simd, 0);
    let open_source = !zero.shift_elements_right::<1>(1 | 1 << SIDE);
    let walls = [
        fold(obstacles.rows_at::<S, u32x16<S>>(simd, corner).reverse()) & open_source,
        fold(obstacles.rows_at(simd, corner.with_y(source.y))) & open_source,
    ];

    let table = &*TABLES
        [usize::from(rules.has_gaps()) + 2 * usize::from(rules.wall_shape == WallShape::Bevelled)];
    // An obstacle in the last row or column can only touch a segment at least as steep as 45°.
    let has_corners = 2 * reach.half_size.min_element().pow(2) <= reach.radius_squared;
    let size = (reach.half_size + i32::from(has_corners)).as_usizevec2();
    let rows = &table[..size.y];
    let hidden = match size.x.div_ceil(GROUP) {
        ..=2 => hide::<S, 2>(simd, rows, walls),
        3 => hide::<S, 3>(simd, rows, walls),
        _ => hide::<S, 4>(simd, rows, walls),
    };

    let widths: i32x16<S> = reach
        .widths(f32x16::from_fn(simd, |row| row as f32))
        .to_int();
    let in_reach = ((zero + 1) << widths.cast_unsigned()) - 1;
    let in_reach = in_reach | in_reach << SIDE as u32;
    let [above, below] = [
        unfold(apply_wall_rule(walls[0], !hidden[0], rules) & in_reach),
        unfold(apply_wall_rule(walls[1], !hidden[1], rules) & in_reach),
    ];
    let mut seen = ChunkBits::default();
    above.reverse().store_slice(&mut seen[..SIDE]);
    below
        .shift_elements_left::<1>(0)
        .store_slice(&mut seen[SIDE..]);
    seen
}

/// The folded cells that `walls` hide, for the rows above the source and for those below.
#[inline(always)]
fn hide<S: Simd, const GROUPS: usize>(
    simd: S,
    rows: &[RowShadows],
    walls: [u32x16<S>; 2],
) -> [u32x16<S>; 2] {
    let mut hidden = walls;
    for hidden in &mut hidden {
        let [mut right, mut left] = [u32x16::splat(simd, 0); 2];
        for (groups, &walls) in rows.iter().zip(hidden.as_slice()) {
            for (group, shadows) in groups[..GROUPS].iter().enumerate() {
                let walls = walls as usize >> (GROUP * group);
                right |= u32x16::from_slice(simd, &shadows[walls % CASES].0);
                left |= u32x16::from_slice(simd, &shadows[(walls >> SIDE) % CASES].0);
            }
        }
        *hidden = right & right >> SIDE as u32 | left & left << SIDE as u32;
    }
    hidden
}

#[inline(always)]
fn apply_wall_rule<S: Simd>(walls: u32x16<S>, in_sight: u32x16<S>, rules: SightRules) -> u32x16<S> {
    let floor = in_sight & !walls;
    if !rules.light_walls {
        return floor;
    }
    let near = floor | floor.shift_elements_right::<1>(0);
    in_sight | walls & (near | (near.bitcast::<u16x32<S>>() << 1).bitcast::<u32x16<S>>())
}

#[inline(always)]
fn fold<S: Simd>(rows: u32x16<S>) -> u32x16<S> {
    rows >> HALF_SIZE as u32 & LOW_HALF | rows.reverse_bits() & !LOW_HALF
}

#[inline(always)]
fn unfold<S: Simd>(rows: u32x16<S>) -> u32x16<S> {
    (rows & LOW_HALF) << HALF_SIZE as u32 | rows.reverse_bits() & LOW_HALF
}

fn table(shape: WallShape, diagonal_gaps: bool) -> Vec<RowShadows> {
    let mut table = vec![[[Shadow([0; SIDE]); _]; _]; SIDE];
    for target in CellRect::of_block(IVec2::ZERO, SIDE as i32).cells() {
        walk(IVec2::ZERO, target, shape, |cell, contact| {
            let sides: u32 = match contact {
                Contact::Crosses => 1 | 1 << SIDE,
                _ if diagonal_gaps => 0,
                Contact::TouchesLeft => 1,
                Contact::TouchesRight => 1 << SIDE,
            };
            let (x, y) = (cell.x as usize, cell.y as usize);
            for (walls, shadow) in table[y][x / GROUP].iter_mut().enumerate() {
                let blocked = sides * (walls as u32 >> (x % GROUP) & 1);
                shadow.0[target.y as usize] |= blocked << target.x;
            }
            true
        });
    }
    table
}
