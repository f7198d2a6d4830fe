//! Viewers, what they see now, and what they have seen.

mod saved;
mod viewer;

pub use saved::{BadExplored, MAX_EXPLORED_CHUNKS, load_explored, save_explored};
pub use viewer::{Viewer, ViewerId};

use glam::IVec2;
use rustc_hash::FxHashSet;
use slotmap::SecondaryMap;

use crate::grid::{CHUNK_SIDE, CellRect, ChunkBits, ChunkSet};
use crate::light::{LightId, LightSet};
use crate::limits::WORLD;

/// What the viewers that reveal fog know of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// None has seen it.
    Unseen,
    /// It was seen or revealed before.
    Remembered,
    /// One sees it now.
    Visible,
}

#[derive(Clone, Debug)]
pub(crate) struct Sight {
    pub viewer: Viewer,
    pub seen: ChunkSet,
    pub is_stale: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Fog {
    /// Each viewer as a light, which finds it by place and casts its per-pixel sight.
    pub eyes: LightSet,
    pub sights: SecondaryMap<LightId, Sight>,
    /// The viewers that reveal fog and must look again.
    pub stale: Vec<LightId>,
    /// The chunks in which such a viewer's sight changed.
    pub unjoined: FxHashSet<IVec2>,
    /// Empty, and kept for its memory.
    pub spare: ChunkSet,
    pub visible: ChunkSet,
    pub explored: ChunkSet,
    /// Counts the changes to `visible` and `explored`.
    pub version: u64,
}

impl Fog {
    /// Has the viewers that reach `area` look again, and tells `changed` the bounds of each.
    pub fn recast_reaching(&mut self, area: CellRect, mut changed: impl FnMut(CellRect)) {
        self.eyes.recast_reaching(area, |bounds, id| {
            outdate(&mut self.sights[id], id, &mut self.stale);
            changed(bounds);
        });
    }

    /// Has the viewers that need light, and that reach `area`, look again.
    pub fn follow_light(&mut self, area: CellRect) {
        self.eyes.each_reaching(area, |_, id| {
            if self.sights[id].viewer.min_brightness > 0.0 {
                outdate(&mut self.sights[id], id, &mut self.stale);
            }
        });
    }

    pub fn outdate(&mut self, id: LightId) {
        outdate(&mut self.sights[id], id, &mut self.stale);
    }

    /// Notes that what a viewer now holds as seen is about to join or leave the union.
    pub fn unjoin(&mut self, id: LightId) {
        let sight = &self.sights[id];
        if sight.viewer.reveals_fog {
            self.unjoined
                .extend(sight.seen.chunks().map(|(chunk, _)| chunk));
        }
    }

    /// Brings the union of the sights up to date, and tells `changed` each chunk that differs.
    pub fn join(&mut self, mut changed: impl FnMut(CellRect)) {
        let mut unjoined = std::mem::take(&mut self.unjoined);
        for chunk in unjoined.drain() {
            let (area, mut union) = (CellRect::of_block(chunk, CHUNK_SIDE), ChunkBits::default());
            self.eyes.each_reaching(area, |_, id| {
                let Sight { viewer, seen, .. } = &self.sights[id];
                if let Some(rows) = seen.chunk(chunk).filter(|_| viewer.reveals_fog) {
                    union
                        .iter_mut()
                        .zip(rows)
                        .for_each(|(all, row)| *all |= row);
                }
            });
            if self.visible.set_chunk(chunk, union) {
                self.explore(chunk, &union);
                self.version += 1;
                changed(area);
            }
        }
        self.unjoined = unjoined;
    }

    /// Tells whether that is news. What could not be saved is left out.
    pub fn explore(&mut self, chunk: IVec2, rows: &ChunkBits) -> bool {
        let within = WORLD.bits_in(chunk);
        (self.explored.chunks().len() < MAX_EXPLORED_CHUNKS || self.explored.chunk(chunk).is_some())
            && (self.explored).add_to_chunk(chunk, &std::array::from_fn(|y| rows[y] & within[y]))
    }
}

fn outdate(sight: &mut Sight, id: LightId, stale: &mut Vec<LightId>) {
    if !std::mem::replace(&mut sight.is_stale, true) && sight.viewer.reveals_fog {
        stale.push(id);
    }
}
