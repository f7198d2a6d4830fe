//! Viewers, what they see now, and what they have seen.

mod saved;
mod seen;
mod viewer;

pub use saved::{BadExplored, ExploredMap, load_explored, save_explored};
pub use seen::Seen;
pub use viewer::{Viewer, ViewerId};

use fearless_simd::dispatch;
use glam::IVec2;
use rustc_hash::FxHashSet;
use slotmap::SecondaryMap;

use crate::grid::{CHUNK_SIDE, CellRect, ChunkBits, ChunkSet, Patches, WORLD};
use crate::light::{LightId, LightSet};
use crate::limits::MAX_EXPLORED_CHUNKS;
use crate::simd;

/// Changes to the union are noted in squares of this side. A patch of them is then 256 cells wide.
const SQUARE_SIDE: i32 = 8;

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
    pub seen: Seen,
    pub is_stale: bool,
}

/// The fog of war, as it was when the viewers last explored.
#[derive(Clone, Debug, Default)]
pub struct Fog {
    /// Each viewer as a light, which finds it by place and casts its per-pixel sight.
    pub(crate) eyes: LightSet,
    pub(crate) sights: SecondaryMap<LightId, Sight>,
    /// The viewers that reveal fog and must look again.
    pub(crate) stale: Vec<LightId>,
    /// The squares in which such a viewer's sight changed.
    pub(crate) unjoined: Patches,
    /// Kept for their memory.
    pub(crate) spare: Seen,
    joined: Vec<ChunkBits>,
    joining: Vec<LightId>,
    /// What the viewers saw when they last looked, which may have been just for a picture.
    pub(crate) in_sight: ChunkSet,
    /// The chunks of that which are still to be explored.
    unexplored: FxHashSet<IVec2>,
    /// What they saw when they last explored.
    visible: ChunkSet,
    pub(crate) explored: ChunkSet,
    pub(crate) version: u64,
}

impl Fog {
    /// What the viewers that reveal fog know of `cell`.
    #[inline]
    pub fn visibility(&self, cell: IVec2) -> Visibility {
        if self.visible.contains(cell) {
            Visibility::Visible
        } else if self.explored.contains(cell) {
            Visibility::Remembered
        } else {
            Visibility::Unseen
        }
    }

    /// The cells that are remembered or visible.
    pub fn explored(&self) -> &ChunkSet {
        &self.explored
    }

    /// A number that changes whenever the visibility of a cell does.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Whether any cell is visible.
    pub fn has_visible(&self) -> bool {
        self.visible.chunks().len() > 0
    }

    /// Makes what is in sight visible and explored.
    #[inline]
    pub(crate) fn explore_in_sight(&mut self) {
        if self.unexplored.is_empty() {
            return;
        }
        let mut chunks = std::mem::take(&mut self.unexplored);
        for chunk in chunks.drain() {
            let rows = self.in_sight.chunk(chunk).copied().unwrap_or_default();
            self.version += u64::from(self.visible.set_chunk(chunk, rows));
            self.explore(chunk, &rows);
        }
        self.unexplored = chunks;
    }

    /// Replaces the explored cells, and tells whether they differ. What is in sight when the viewers
    /// next explore is added to them.
    pub(crate) fn set_explored(&mut self, explored: ChunkSet) -> bool {
        let before = std::mem::replace(&mut self.explored, explored);
        let remembered = |set: &ChunkSet, chunk| -> ChunkBits {
            let [rows, visible] =
                [set, &self.visible].map(|it| it.chunk(chunk).copied().unwrap_or_default());
            std::array::from_fn(|y| rows[y] & !visible[y])
        };
        let shows = (before.chunks().chain(self.explored.chunks()))
            .any(|(chunk, _)| remembered(&before, chunk) != remembered(&self.explored, chunk));
        self.version += u64::from(shows);
        self.unexplored.extend(self.visible.chunks().map(|it| it.0));
        before != self.explored
    }

    /// Has the viewers that reach `area` look again, and tells `changed` the bounds of each.
    pub(crate) fn recast_reaching(&mut self, area: CellRect, mut changed: impl FnMut(CellRect)) {
        self.eyes.recast_reaching(area, |bounds, id| {
            outdate(&mut self.sights[id], id, &mut self.stale);
            changed(bounds);
        });
    }

    /// Has the viewers that need light, and that reach `area`, look again.
    pub(crate) fn follow_light(&mut self, area: CellRect) {
        self.eyes.each_reaching(area, |_, id| {
            if self.sights[id].viewer.min_brightness > 0.0 {
                outdate(&mut self.sights[id], id, &mut self.stale);
            }
        });
    }

    pub(crate) fn outdate(&mut self, id: LightId) {
        outdate(&mut self.sights[id], id, &mut self.stale);
    }

    /// Notes that what a viewer holds as seen leaves the union.
    pub(crate) fn unjoin(&mut self, id: LightId) {
        self.unjoin_area(id, self.sights[id].seen.area());
    }

    /// Notes that what a viewer holds as seen has changed in `area`.
    #[inline]
    pub(crate) fn unjoin_area(&mut self, id: LightId, area: CellRect) {
        if self.sights[id].viewer.reveals_fog {
            self.unjoined.add(area.blocks(SQUARE_SIDE));
        }
    }

    /// Brings the union of the sights up to date, and tells `changed` each chunk that differs.
    pub(crate) fn join(&mut self, mut changed: impl FnMut(CellRect)) {
        let (mut unjoined, mut joined) = (
            std::mem::take(&mut self.unjoined),
            std::mem::take(&mut self.joined),
        );
        for patch in unjoined.iter() {
            let chunks = patch.blocks(CHUNK_SIDE / SQUARE_SIDE);
            self.unite(chunks, &mut joined);
            for (chunk, union) in chunks.cells().zip(&joined) {
                if self.in_sight.set_chunk(chunk, *union) {
                    self.unexplored.insert(chunk);
                    changed(CellRect::of_block(chunk, CHUNK_SIDE));
                }
            }
        }
        unjoined.clear();
        (self.unjoined, self.joined) = (unjoined, joined);
    }

    /// Replaces `unions` with what the viewers that reveal fog see of each of `chunks`.
    fn unite(&mut self, chunks: CellRect, unions: &mut Vec<ChunkBits>) {
        unions.clear();
        unions.resize(chunks.area() as usize, ChunkBits::default());
        self.joining.clear();
        (self.eyes).each_reaching(chunks.scaled(CHUNK_SIDE), |_, id| self.joining.push(id));
        dispatch!(simd::level(), simd => for &id in &self.joining {
            let Sight { viewer, seen, .. } = &self.sights[id];
            if !viewer.reveals_fog {
                continue;
            }
            let CellRect { min, max } = seen.area().blocks(CHUNK_SIDE).intersection(chunks);
            for y in min.y..max.y {
                for chunk in (min.x..max.x).map(|x| IVec2::new(x, y)) {
                    seen.add_to(simd, chunk, &mut unions[chunks.index_of(chunk)]);
                }
            }
        });
    }

    /// Tells whether that is news. What could not be saved is left out.
    pub(crate) fn explore(&mut self, chunk: IVec2, rows: &ChunkBits) -> bool {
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
