use std::collections::hash_map::Entry;

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::BitGrid;

/// A count for each cell, for counts that are seldom above one.
#[derive(Clone, Debug, Default)]
pub struct CountGrid {
    first: BitGrid,
    further: FxHashMap<IVec2, u32>,
}

impl CountGrid {
    /// The cells whose count is not zero.
    pub fn counted(&self) -> &BitGrid {
        &self.first
    }

    /// Counts `cell` once more if `up`, and else once less.
    pub fn count(&mut self, cell: IVec2, up: bool) {
        if up {
            if !self.first.set(cell, true) {
                *self.further.entry(cell).or_default() += 1;
            }
            return;
        }
        match self.further.entry(cell) {
            Entry::Occupied(count) if *count.get() == 1 => _ = count.remove(),
            Entry::Occupied(mut count) => *count.get_mut() -= 1,
            Entry::Vacant(_) => _ = self.first.set(cell, false),
        }
    }
}
