use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{
    CHUNK_SIDE, CellRect, ChunkBits, WORLD, bits_around, cells_of_rows, chunk_of, within_chunk,
};

/// An unbounded set of cells that is written a chunk at a time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChunkSet {
    /// None is empty.
    chunks: FxHashMap<IVec2, ChunkBits>,
}

impl ChunkSet {
    /// Whether `cell` is in the set.
    #[inline]
    pub fn contains(&self, cell: IVec2) -> bool {
        let (x, y) = within_chunk(cell);
        (self.chunks.get(&chunk_of(cell))).is_some_and(|rows| rows[y] >> x & 1 != 0)
    }

    /// Every cell, in no particular order.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> {
        self.chunks()
            .flat_map(|(chunk, rows)| cells_of_rows(chunk * CHUNK_SIDE, rows))
    }

    /// Whether it holds no cell.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// Its cells in one chunk.
    #[inline]
    pub fn rows_of(&self, chunk: IVec2) -> ChunkBits {
        self.chunk(chunk).copied().unwrap_or_default()
    }

    /// How many cells it holds.
    pub fn count(&self) -> usize {
        self.chunks
            .values()
            .flatten()
            .map(|row| row.count_ones() as usize)
            .sum()
    }

    /// The set with each cell moved, less those that end up past the limits.
    pub fn mapped(&self, new_cell: impl Fn(IVec2) -> IVec2) -> Self {
        self.cells()
            .map(new_cell)
            .filter(|&cell| WORLD.contains(cell))
            .collect()
    }

    /// As [`Self::mapped`] for a shift by `offset`, but a chunk at a time.
    pub fn moved(&self, offset: IVec2) -> Self {
        let mut moved = Self::default();
        for (chunk, rows) in self.chunks() {
            let square = CellRect::of_block(chunk, CHUNK_SIDE).moved(offset);
            for (target, part) in square.intersection(WORLD).by_chunk() {
                let (mut bits, shift) = (part.bits_in(target), square.min - target * CHUNK_SIDE);
                for (row, y) in bits.iter_mut().zip(0..).filter(|it| *it.0 != 0) {
                    let wide = u64::from(rows[(y - shift.y) as usize]) << (CHUNK_SIDE + shift.x);
                    *row &= (wide >> CHUNK_SIDE) as u32;
                }
                moved.add_to_chunk(target, &bits);
            }
        }
        moved
    }

    pub(crate) fn chunks(&self) -> impl ExactSizeIterator<Item = (IVec2, &ChunkBits)> {
        self.chunks.iter().map(|(&chunk, rows)| (chunk, rows))
    }

    #[inline]
    pub(crate) fn chunk(&self, chunk: IVec2) -> Option<&ChunkBits> {
        self.chunks.get(&chunk)
    }

    /// Replaces one chunk, and tells whether that changed it.
    pub(crate) fn set_chunk(&mut self, chunk: IVec2, rows: ChunkBits) -> bool {
        if rows == ChunkBits::default() {
            self.chunks.remove(&chunk).is_some()
        } else {
            self.chunks.insert(chunk, rows) != Some(rows)
        }
    }

    /// Adds to one chunk, and tells whether that changed it.
    pub(crate) fn add_to_chunk(&mut self, chunk: IVec2, rows: &ChunkBits) -> bool {
        let before = self.rows_of(chunk);
        self.set_chunk(chunk, std::array::from_fn(|y| before[y] | rows[y]))
    }

    /// As [`bits_around`], for its own cells.
    #[inline]
    pub(crate) fn around(&self, cell: IVec2) -> u32 {
        let ((x, y), inner) = (within_chunk(cell), 1..CHUNK_SIDE as usize - 1);
        if inner.contains(&x) && inner.contains(&y) {
            let three =
                |rows: &ChunkBits, row: usize| (rows[y + row - 1] >> (x - 1) & 7) << (3 * row);
            return self
                .chunk(chunk_of(cell))
                .map_or(0, |it| three(it, 0) | three(it, 1) | three(it, 2));
        }
        bits_around(cell, |it| self.contains(it))
    }
}

impl FromIterator<IVec2> for ChunkSet {
    fn from_iter<I: IntoIterator<Item = IVec2>>(cells: I) -> Self {
        let mut set = Self::default();
        for cell in cells {
            let (x, y) = within_chunk(cell);
            set.chunks.entry(chunk_of(cell)).or_default()[y] |= 1 << x;
        }
        set
    }
}
