use glam::IVec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{ChunkBits, ChunkPart};

/// A count for each cell, kept as bit planes so that one operation counts a whole row of a chunk.
#[derive(Clone, Debug, Default)]
pub struct CountGrid {
    /// The planes of each chunk, from the lowest bit of its counts. The last is never empty.
    chunks: FxHashMap<IVec2, SmallVec<[ChunkBits; 1]>>,
}

impl CountGrid {
    /// Gives, for a row of `chunk`, the cells whose count is not zero.
    #[inline]
    pub fn counted(&self, chunk: IVec2) -> impl Fn(usize) -> u32 {
        let planes = self.chunks.get(&chunk).map_or(&[][..], SmallVec::as_slice);
        |y| planes.iter().fold(0, |any, plane| any | plane[y])
    }

    /// The chunks in which any count is not zero.
    pub fn chunks(&self) -> impl Iterator<Item = IVec2> {
        self.chunks.keys().copied()
    }

    /// Counts each cell of `part` once more if `up`, and else once less, unless its count is zero.
    pub fn count(&mut self, part: &ChunkPart, up: bool) {
        let planes = self.chunks.entry(part.chunk).or_default();
        for y in part.rows.clone() {
            let mut carry = part.bits[y];
            if !up {
                carry &= planes.iter().fold(0, |any, plane| any | plane[y]);
            }
            for plane in &mut *planes {
                plane[y] ^= carry;
                carry &= if up { !plane[y] } else { plane[y] };
            }
            if carry != 0 {
                planes.push(std::array::from_fn(|row| carry * u32::from(row == y)));
            }
        }
        while !up && planes.last() == Some(&ChunkBits::default()) {
            planes.pop();
        }
        if planes.is_empty() {
            self.chunks.remove(&part.chunk);
        }
    }
}
