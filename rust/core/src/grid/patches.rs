use glam::IVec2;
use rustc_hash::FxHashMap;

use super::CellRect;

/// A scattered region, rounded up to one rectangle in each chunk.
#[derive(Clone, Debug, Default)]
pub struct Patches {
    by_chunk: FxHashMap<IVec2, CellRect>,
}

impl Patches {
    /// Adds the cells of `area`. The cost follows the chunks that it touches.
    #[inline]
    pub fn add(&mut self, area: CellRect) {
        for (chunk, part) in area.by_chunk() {
            let patch = self.by_chunk.entry(chunk).or_default();
            *patch = patch.union(part);
        }
    }

    /// Whether it holds no cell.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.by_chunk.is_empty()
    }

    /// The rectangles, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = CellRect> + Clone {
        self.by_chunk.values().copied()
    }

    /// Removes every cell.
    pub fn clear(&mut self) {
        // Walking the table costs its capacity, which one large edit would raise for good.
        let used = self.by_chunk.len();
        self.by_chunk.clear();
        self.by_chunk.shrink_to(4 * used.max(64));
    }
}
