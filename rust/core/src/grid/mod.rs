//! Sparse containers addressed by cell.

mod area_map;
mod bit_grid;
mod bitmap;
mod chunk_part;
mod chunk_set;
mod count_grid;
mod patches;
mod points;
mod rect;
mod tiling;

pub(crate) use area_map::AreaMap;
pub use bit_grid::BitGrid;
pub(crate) use bitmap::Bitmap;
pub(crate) use chunk_part::ChunkPart;
pub use chunk_set::ChunkSet;
pub(crate) use count_grid::CountGrid;
pub use patches::Patches;
pub(crate) use points::Points;
pub use rect::CellRect;
pub use tiling::Tiling;
pub(crate) use tiling::{Corner, HEXAGON_TIP, ROW_SPACING, sector_of};

use std::ops::{BitOr, Shl, Shr};

use glam::{DVec2, IVec2};

use crate::limits::MAX_CELL;

/// Every cell within [`MAX_CELL`].
pub const WORLD: CellRect = CellRect::new(IVec2::splat(-MAX_CELL), IVec2::splat(MAX_CELL + 1));

/// The side of the square chunks that grids are stored in. One row of a chunk is a `u32` of bits.
pub const CHUNK_SIDE: i32 = 32;

/// One bit for each cell of a chunk-sized square: `rows[y] >> x & 1`.
pub type ChunkBits = [u32; CHUNK_SIDE as usize];

/// The square that holds `position`. For cells of another shape, see [`Tiling::cell_at`].
#[inline]
pub fn cell_at(position: DVec2) -> IVec2 {
    // Baseline x86-64 has no instruction for `floor`.
    let truncated = position.as_ivec2();
    truncated.saturating_sub(position.cmplt(truncated.as_dvec2()).into())
}

/// The centre of `cell`.
#[inline]
pub fn centre_of(cell: IVec2) -> DVec2 {
    cell.as_dvec2() + 0.5
}

/// The chunk that holds `cell`.
#[inline]
pub fn chunk_of(cell: IVec2) -> IVec2 {
    cell >> CHUNK_SIDE.ilog2()
}

/// The column and row of `cell` within its chunk.
#[inline]
pub fn within_chunk(cell: IVec2) -> (usize, usize) {
    let offset = cell & (CHUNK_SIDE - 1);
    (offset.x as usize, offset.y as usize)
}

/// The cells whose bits are set in `rows`, where bit 0 of the first row is `origin`.
pub fn cells_of_rows(origin: IVec2, rows: &[u32]) -> impl Iterator<Item = IVec2> {
    (rows.iter().zip(origin.y..))
        .flat_map(move |(&row, y)| set_bits(row).map(move |x| IVec2::new(origin.x + x, y)))
}

/// The places of the set bits, from the lowest.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u32) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as i32);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// A row of a chunk with the bits from `from` up to `to` set. Both may lie outside it.
#[inline(always)]
pub(crate) fn bits_between(from: i32, to: i32) -> u32 {
    let below = |x: i32| ((1_u64 << x.clamp(0, CHUNK_SIDE)) - 1) as u32;
    below(to) & !below(from)
}

/// The 32 columns from column `x` of the row `left`, which `right` continues. Each may be a vector
/// of rows.
#[inline(always)]
pub(crate) fn columns_from<T>(x: usize, left: T, right: T) -> T
where
    T: Shl<u32, Output = T> + Shr<u32, Output = T> + BitOr<Output = T>,
{
    // In two steps, as a shift by 32 is not defined.
    left >> x as u32 | right << 1 << (u32::BITS - 1 - x as u32)
}

/// One bit for each of the nine cells around `cell` and at it, row by row.
#[inline]
pub(crate) fn bits_around(cell: IVec2, is_set: impl Fn(IVec2) -> bool) -> u32 {
    (CellRect::of_cell(cell).grown(1).cells().zip(0..))
        .fold(0, |bits, (cell, bit)| bits | u32::from(is_set(cell)) << bit)
}

/// Replaces each of `values` with the sum of it and all before it. A negative one has wrapped round.
#[inline]
pub(crate) fn accumulate(values: &mut [u32]) {
    let mut sum = 0_u32;
    for value in values {
        sum = sum.wrapping_add(*value);
        *value = sum;
    }
}
