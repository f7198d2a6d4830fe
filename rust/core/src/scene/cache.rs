use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;

use crate::grid::{CHUNK_SIDE, CellRect};
use crate::light::Planes;

const SIDE: usize = CHUNK_SIDE as usize;

/// The light of each cell of a chunk, by row.
pub type ChunkLight = [[Vec3; SIDE]; SIDE];

/// The chunks whose light is known.
#[derive(Clone, Debug, Default)]
pub struct LightCache {
    chunks: FxHashMap<IVec2, Box<ChunkLight>>,
    #[allow(clippy::vec_box, reason = "the boxes move back into `chunks`")]
    spare: Vec<Box<ChunkLight>>,
}

impl LightCache {
    /// About 25 MB, or a view of two million cells.
    pub const CAPACITY: usize = 2048;

    #[inline]
    pub fn get(&self, chunk: IVec2) -> Option<&ChunkLight> {
        self.chunks.get(&chunk).map(Box::as_ref)
    }

    pub fn len(&self) -> usize {
        self.chunks.len()
    }

    /// Copies `chunk` out of `planes`.
    pub fn store(&mut self, chunk: IVec2, planes: &Planes) {
        let light = self.chunks.entry(chunk).or_insert_with(|| {
            (self.spare.pop()).unwrap_or_else(|| Box::new([[Vec3::ZERO; SIDE]; SIDE]))
        });
        for (row, y) in light.iter_mut().zip(0..) {
            let from = planes.row(chunk * CHUNK_SIDE + IVec2::Y * y);
            row.iter_mut().zip(from).for_each(|(to, from)| *to = from);
        }
    }

    /// Forgets the chunks that `area` touches.
    #[inline]
    pub fn forget(&mut self, area: CellRect) {
        if self.chunks.is_empty() {
            return;
        }
        let range = area.blocks(CHUNK_SIDE);
        if range.area() > self.chunks.capacity() as u64 {
            let stale = self.chunks.extract_if(|&chunk, _| range.contains(chunk));
            self.spare.extend(stale.map(|(_, light)| light));
        } else {
            (self.spare).extend(range.cells().filter_map(|chunk| self.chunks.remove(&chunk)));
        }
    }
}
