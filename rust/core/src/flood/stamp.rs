//! Floods one small lamp in a few hundred vector instructions.
//!
//! All that it can reach fits a square of 32 cells, which is two vectors of bit rows. A step of the
//! search grows the whole front at once, and the distances are kept as bit planes.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u8x64, u32x16};
use glam::IVec2;

use super::Levels;
use super::field::Field;
use crate::grid::{BitGrid, CHUNK_SIDE, CellRect, chunk_of, set_bits, within_chunk};

/// The highest level that can be stamped.
pub const MAX_LEVEL: u8 = 16;
const REACH: i32 = MAX_LEVEL as i32 - 1;
const LANES: usize = 16;

/// The upper and the lower rows of the square.
type Rows<S> = [u32x16<S>; 2];

/// Raises `field` to the flood of `levels` from `cell`. There must be no filter in reach.
#[inline(always)]
pub fn stamp<S: Simd>(
    simd: S,
    field: &mut Field,
    obstacles: &BitGrid,
    cell: IVec2,
    levels: Levels,
    wall_cost: u8,
) {
    let corner = cell - REACH;
    let window = obstacles.window(corner);
    let walls = [
        u32x16::from_slice(simd, &window[..LANES]),
        u32x16::from_slice(simd, &window[LANES..]),
    ];
    let (reached, distance) = search(simd, walls, levels.max_element().into(), wall_cost.into());

    let source: u8x64<S> = u32x16::splat(simd, u32::from_ne_bytes(levels.to_array())).bitcast();
    let columns = CellRect::new(corner, corner + CHUNK_SIDE - 1).blocks(LANES as i32);
    for left in (columns.min.x..columns.max.x).map(|it| it * LANES as i32) {
        // Row bits of the sixteen columns from `left`: the distance's, and then "not reached".
        let mut planes = [[0; 2 * LANES]; 5];
        let (dropped, added) = (
            (left - corner.x).max(0) as u32,
            (corner.x - left).max(0) as u32,
        );
        let mut rows = 0;
        for half in 0..2 {
            for (plane, bits) in planes.iter_mut().zip(&distance) {
                (bits[half] >> dropped << added).store_slice(&mut plane[half * LANES..][..LANES]);
            }
            let lit = (reached[half] >> dropped << added) & 0xffff;
            (!lit).store_slice(&mut planes[4][half * LANES..][..LANES]);
            rows |= (lit.simd_ne(0).to_bitmask() as u32) << (half * LANES);
        }
        let (x, top) = within_chunk(corner.with_x(left));
        let upper = !0 >> top;
        for (rows, below) in [(rows & upper, 0), (rows & !upper, 1)] {
            if rows == 0 {
                continue;
            }
            let chunk = field.chunk_mut(chunk_of(corner.with_x(left)) + IVec2::Y * below);
            for row in set_bits(rows).map(|it| it as usize % (2 * LANES)) {
                let mut cost = u32x16::splat(simd, 0);
                for (bit, plane) in planes.iter().enumerate() {
                    let is_set = mask32x16::from_bitmask(simd, (plane[row] as u16).into());
                    cost = is_set.select(cost | 0x0101_0101 << bit, cost);
                }
                let cells = &mut chunk.levels[(top + row) % (2 * LANES)][x..][..LANES];
                let bytes = bytemuck::cast_slice_mut(cells);
                let lit = source.saturating_sub(cost.bitcast::<u8x64<S>>());
                u8x64::from_slice(simd, bytes).max(lit).store_slice(bytes);
            }
        }
    }
}

/// The cells less than `level` from the middle, and the four bits of each one's distance.
#[inline(always)]
fn search<S: Simd>(
    simd: S,
    walls: Rows<S>,
    level: usize,
    wall_cost: usize,
) -> (Rows<S>, [Rows<S>; 4]) {
    let zero = u32x16::splat(simd, 0);
    let mut reached = [zero.shift_elements_left::<1>(1 << REACH), zero];
    let mut distance = [[zero; 2]; 4];
    // For each distance, the cells beside those that are reached by then.
    let mut beside = [[zero; 2]; MAX_LEVEL as usize];
    for step in 1..level.min(MAX_LEVEL.into()) {
        let [upper, lower] = reached;
        beside[step - 1] = [
            upper << 1 | upper >> 1 | zero.slide::<15>(upper) | upper.slide::<1>(lower),
            lower << 1 | lower >> 1 | upper.slide::<15>(lower) | lower.slide::<1>(zero),
        ];
        for half in 0..2 {
            let mut front = beside[step - 1][half] & !walls[half];
            if (1..=step).contains(&wall_cost) {
                front |= beside[step - wall_cost][half] & walls[half];
            }
            front &= !reached[half];
            reached[half] |= front;
            for (bit, plane) in distance.iter_mut().enumerate() {
                plane[half] |= front & 0_u32.wrapping_sub((step >> bit & 1) as u32);
            }
        }
    }
    (reached, distance)
}
