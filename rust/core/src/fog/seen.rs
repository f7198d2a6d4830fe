use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use glam::IVec2;

use crate::grid::{CHUNK_SIDE, CellRect, ChunkBits, cells_of_rows, columns_from, within_chunk};
use crate::sight::CellSet;

/// The empty rows around each strip, so that a chunk's worth can be read from anywhere near it.
const GAP: usize = CHUNK_SIDE as usize;

/// The cells that one viewer sees.
#[derive(Clone, Debug, Default)]
pub struct Seen {
    /// Holds them all, and is a whole number of strips wide.
    area: CellRect,
    /// The rows of each strip of 32 columns in turn.
    rows: Vec<u32>,
}

impl Seen {
    /// Whether it holds `cell`.
    #[inline]
    pub fn contains(&self, cell: IVec2) -> bool {
        let offset = cell - self.area.min;
        self.area.contains(cell)
            && self.rows[self.row_of(offset)] >> within_chunk(offset).0 & 1 != 0
    }

    /// Every cell, in no particular order.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> {
        (self.rows.chunks_exact(self.pitch()).zip(self.corners()))
            .flat_map(|(rows, corner)| cells_of_rows(corner, &rows[GAP..]))
    }

    /// How many cells it holds.
    pub fn count(&self) -> usize {
        self.rows.iter().map(|row| row.count_ones() as usize).sum()
    }

    /// A rectangle that holds every cell.
    #[inline]
    pub(crate) fn area(&self) -> CellRect {
        self.area
    }

    /// Makes it hold just `cells`.
    #[inline(always)]
    pub(crate) fn fill(&mut self, cells: &CellSet) {
        let around = cells.bounds();
        let strips = around.moved(-around.min).blocks(CHUNK_SIDE).max.x;
        self.area = CellRect::new(
            around.min,
            around.max.with_x(around.min.x + strips * CHUNK_SIDE),
        );
        self.rows.clear();
        self.rows.resize(strips as usize * self.pitch() + GAP, 0);
        for (origin, rows) in cells.blocks() {
            let offset = origin - around.min;
            let (first, shift, pitch) = (self.row_of(offset), within_chunk(offset).0, self.pitch());
            for (to, from) in self.rows[first..].iter_mut().zip(rows) {
                *to |= from << shift;
            }
            if shift > 0 {
                for (to, from) in self.rows[first + pitch..].iter_mut().zip(rows) {
                    *to |= from >> (32 - shift);
                }
            }
        }
    }

    /// As `clone_from`, which when derived would allocate.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.area = other.area;
        self.rows.clone_from(&other.rows);
    }

    /// The rows of each strip, with its top left cell.
    pub(crate) fn strips_mut(&mut self) -> impl Iterator<Item = (IVec2, &mut [u32])> {
        let (corners, pitch) = (self.corners(), self.pitch());
        corners.zip(
            self.rows
                .chunks_exact_mut(pitch)
                .map(|rows| &mut rows[GAP..]),
        )
    }

    /// Adds its cells in `chunk`, which its area must touch, to `bits`.
    #[inline(always)]
    pub(crate) fn add_to<S: Simd>(&self, simd: S, chunk: IVec2, bits: &mut ChunkBits) {
        let offset = chunk * CHUNK_SIDE - self.area.min;
        let rows_at = |offset: IVec2| {
            let is_inside = (0..self.area.size().x).contains(&offset.x);
            &self.rows[if is_inside { self.row_of(offset) } else { 0 }..][..GAP]
        };
        let (left, right) = (rows_at(offset), rows_at(offset + IVec2::X * CHUNK_SIDE));
        let shift = within_chunk(offset).0;
        for half in [0..16, 16..32] {
            let [all, left, right] =
                [&*bits, left, right].map(|it| u32x16::from_slice(simd, &it[half.clone()]));
            (all | columns_from(shift, left, right)).store_slice(&mut bits[half]);
        }
    }

    #[inline(always)]
    fn pitch(&self) -> usize {
        GAP + self.area.size().y as usize
    }

    #[inline(always)]
    fn row_of(&self, offset: IVec2) -> usize {
        ((offset.x >> CHUNK_SIDE.ilog2()) * self.pitch() as i32 + GAP as i32 + offset.y) as usize
    }

    fn corners(&self) -> impl Iterator<Item = IVec2> + use<> {
        let CellRect { min, max } = self.area;
        (min.x..max.x)
            .step_by(CHUNK_SIDE as usize)
            .map(move |x| min.with_x(x))
    }
}
