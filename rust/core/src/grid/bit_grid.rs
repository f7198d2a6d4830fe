use fearless_simd::prelude::*;
use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{CHUNK_SIDE, ChunkBits, cells_of_rows, chunk_of, columns_from, within_chunk};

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
        if self.contains(cell) == present {
            return false;
        }
        let (x, y) = within_chunk(cell);
        self.flip(chunk_of(cell), x, y, present);
        if y < REPEATED_ROWS {
            self.flip(chunk_of(cell) - IVec2::Y, x, y + OWN_ROWS, present);
        }
        true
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

    /// The 16 rows from `cell` downward, across the columns of its chunk.
    #[inline(always)]
    pub(crate) fn rows_from(&self, cell: IVec2) -> &[u32] {
        let chunk = self.chunks.get(&key_of(chunk_of(cell)));
        &chunk.map_or(&EMPTY_CHUNK, Box::as_ref)[within_chunk(cell).1..][..REPEATED_ROWS]
    }

    fn flip(&mut self, chunk: IVec2, x: usize, row: usize, present: bool) {
        let key = key_of(chunk);
        let rows = self.chunks.entry(key).or_insert_with(|| Box::new([0; _]));
        rows[row] ^= 1 << x;
        if !present && **rows == EMPTY_CHUNK {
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
