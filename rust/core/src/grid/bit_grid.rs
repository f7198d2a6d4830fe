use fearless_simd::prelude::*;
use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{CHUNK_SIDE, CellRect, ChunkBits, cells_of_rows, chunk_of, columns_from, within_chunk};

const OWN_ROWS: usize = CHUNK_SIDE as usize;
/// A chunk repeats this many rows of the chunk below it, so that a vector of rows is one load.
const REPEATED_ROWS: usize = 16;

type Chunk = [u32; OWN_ROWS + REPEATED_ROWS];
static EMPTY_CHUNK: Chunk = [0; _];

/// An unbounded set of cells. Memory follows the chunks in use, at 1.5 bits a cell.
#[derive(Clone, Debug, Default)]
pub struct BitGrid {
    chunks: FxHashMap<u64, Box<Chunk>>,
}

impl BitGrid {
    /// Whether `cell` is in the set.
    #[inline]
    pub fn contains(&self, cell: IVec2) -> bool {
        !self.is_empty() && self.rows_from(cell)[0] >> within_chunk(cell).0 & 1 != 0
    }

    /// Whether the set has no cell.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// Adds or removes `cell`, and tells whether that changed the set.
    pub fn set(&mut self, cell: IVec2, present: bool) -> bool {
        let (chunk, (x, y)) = (chunk_of(cell), within_chunk(cell));
        let row = self.rows_of(chunk)[y] & !(1 << x) | u32::from(present) << x;
        self.set_rows(chunk, y, &[row])
    }

    /// Replaces the rows of `chunk` from row `first` down, and tells whether that changed the set.
    #[inline]
    pub(crate) fn set_rows(&mut self, chunk: IVec2, first: usize, rows: &[u32]) -> bool {
        if self.rows_of(chunk)[first..]
            .iter()
            .zip(rows)
            .all(|(a, b)| a == b)
        {
            return false;
        }
        self.write(chunk, first, rows);
        if first < REPEATED_ROWS {
            let repeated = &rows[..rows.len().min(REPEATED_ROWS - first)];
            self.write(chunk - IVec2::Y, first + OWN_ROWS, repeated);
        }
        true
    }

    #[inline(always)]
    pub(crate) fn rows_of(&self, chunk: IVec2) -> &[u32] {
        &self.chunk(chunk)[..OWN_ROWS]
    }

    /// Whether the set holds a cell of `area`.
    pub(crate) fn any_in(&self, area: CellRect) -> bool {
        let has_any = |chunk| {
            let mut rows = self.rows_of(chunk).iter().zip(area.bits_in(chunk));
            rows.any(|(row, wanted)| row & wanted != 0)
        };
        !self.is_empty() && area.blocks(CHUNK_SIDE).cells().any(has_any)
    }

    /// Every cell in the set, in no particular order.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> {
        self.chunks()
            .flat_map(|(chunk, rows)| cells_of_rows(chunk * CHUNK_SIDE, rows))
    }

    /// The rows of the chunks that may hold a cell, in no particular order.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = (IVec2, &[u32])> {
        (self.chunks.iter()).map(|(&key, rows)| {
            (
                IVec2::new(key as i32, (key >> 32) as i32),
                &rows[..OWN_ROWS],
            )
        })
    }

    /// The part of the set in the chunk-sized square whose top left cell is `corner`.
    #[inline(always)]
    pub fn window(&self, corner: IVec2) -> ChunkBits {
        let mut bits = ChunkBits::default();
        for (rows, y) in bits
            .chunks_mut(REPEATED_ROWS)
            .zip((corner.y..).step_by(REPEATED_ROWS))
        {
            let [left, right] =
                [corner.x, corner.x + CHUNK_SIDE].map(|x| self.rows_from(IVec2::new(x, y)));
            for ((row, &left), &right) in rows.iter_mut().zip(left).zip(right) {
                *row = columns_from(within_chunk(corner).0, left, right);
            }
        }
        bits
    }

    /// The 32 columns from `corner`, with one of up to 16 rows in each lane.
    #[inline(always)]
    pub(crate) fn rows_at<S: Simd, V: SimdInt<S, Element = u32>>(
        &self,
        simd: S,
        corner: IVec2,
    ) -> V {
        let left = V::from_slice(simd, &self.rows_from(corner)[..V::LEN]);
        let right = V::from_slice(
            simd,
            &self.rows_from(corner + IVec2::X * CHUNK_SIDE)[..V::LEN],
        );
        columns_from(within_chunk(corner).0, left, right)
    }

    /// The 32 cells from `start`, as bits.
    #[inline]
    pub(crate) fn bits_from(&self, start: IVec2) -> u32 {
        let [left, right] = [0, CHUNK_SIDE].map(|x| self.rows_from(start + IVec2::X * x)[0]);
        columns_from(within_chunk(start).0, left, right)
    }

    /// The 16 rows from `cell` downward, across the columns of its chunk.
    #[inline(always)]
    pub(crate) fn rows_from(&self, cell: IVec2) -> &[u32] {
        &self.chunk(chunk_of(cell))[within_chunk(cell).1..][..REPEATED_ROWS]
    }

    #[inline(always)]
    fn chunk(&self, chunk: IVec2) -> &Chunk {
        (self.chunks.get(&key_of(chunk))).map_or(&EMPTY_CHUNK, Box::as_ref)
    }

    #[inline]
    fn write(&mut self, chunk: IVec2, first: usize, rows: &[u32]) {
        let key = key_of(chunk);
        let all = self.chunks.entry(key).or_insert_with(|| Box::new([0; _]));
        all[first..][..rows.len()].copy_from_slice(rows);
        if all[first] == 0 && **all == EMPTY_CHUNK {
            self.chunks.remove(&key);
        }
    }
}

impl FromIterator<IVec2> for BitGrid {
    fn from_iter<I: IntoIterator<Item = IVec2>>(cells: I) -> Self {
        let mut grid = Self::default();
        for cell in cells {
            grid.set(cell, true);
        }
        grid
    }
}

#[inline(always)]
fn key_of(chunk: IVec2) -> u64 {
    u64::from(chunk.x as u32) | u64::from(chunk.y as u32) << 32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_follows_the_cells_in_use() {
        let cells = [IVec2::splat(-1_000_000), IVec2::new(1_000_000, 31)];
        let mut grid = BitGrid::from_iter(cells);
        assert_eq!(grid.chunks.len(), 3);
        assert_eq!(grid.cells().count(), 2);
        for cell in cells {
            assert!(grid.set(cell, false));
        }
        assert!(grid.chunks.is_empty());
    }
}
