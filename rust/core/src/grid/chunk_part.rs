use std::ops::Range;

use glam::IVec2;

use super::{ChunkBits, chunk_of, within_chunk};

/// Some cells of one chunk. Work on them costs their rows, however many cells each row holds.
pub struct ChunkPart {
    pub chunk: IVec2,
    /// The rows of `bits` that may hold a cell.
    pub rows: Range<usize>,
    pub bits: ChunkBits,
}

impl ChunkPart {
    #[inline]
    pub fn of_cell(cell: IVec2) -> Self {
        let ((x, y), mut bits) = (within_chunk(cell), ChunkBits::default());
        bits[y] = 1 << x;
        Self {
            chunk: chunk_of(cell),
            rows: y..y + 1,
            bits,
        }
    }
}
