//! Spans of levels and rows of bits as vectors.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u8x64, u32x16};

use super::Levels;
use super::field::{Chunk, SPAN};
use crate::grid::ChunkBits;

#[inline(always)]
pub fn span_of<S: Simd>(simd: S, chunk: &Chunk, x: usize, y: usize) -> u8x64<S> {
    u8x64::from_slice(simd, bytemuck::cast_slice(&chunk.levels[y][x..][..SPAN]))
}

/// A bit for each row in which two sets share a cell.
#[inline(always)]
pub fn rows_meeting<S: Simd>(simd: S, first: &ChunkBits, second: &ChunkBits) -> u64 {
    let (first, second) = (load(simd, first), load(simd, second));
    (first[0] & second[0]).simd_ne(0).to_bitmask()
        | (first[1] & second[1]).simd_ne(0).to_bitmask() << SPAN
}

/// The upper and the lower rows.
#[inline(always)]
pub fn load<S: Simd>(simd: S, rows: &ChunkBits) -> [u32x16<S>; 2] {
    [
        u32x16::from_slice(simd, &rows[..SPAN]),
        u32x16::from_slice(simd, &rows[SPAN..]),
    ]
}

#[inline(always)]
pub fn repeated<S: Simd>(simd: S, levels: Levels) -> u32x16<S> {
    u32x16::splat(simd, u32::from_ne_bytes(levels.to_array()))
}

/// A span with `set` in the cells that have a bit in the low half of `bits`, and `unset` in the others.
#[inline(always)]
pub fn choose<S: Simd>(simd: S, bits: u32, set: u32, unset: u32) -> u8x64<S> {
    let is_set = mask32x16::from_bitmask(simd, (bits as u16).into());
    is_set
        .select(u32x16::splat(simd, set), u32x16::splat(simd, unset))
        .bitcast()
}

/// A bit for each cell of a span that has any level.
#[inline(always)]
pub fn lit_lanes<S: Simd>(levels: u8x64<S>) -> u32 {
    levels.bitcast::<u32x16<S>>().simd_ne(0).to_bitmask() as u32
}
