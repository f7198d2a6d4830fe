//! Viewers, what they see now, and what they have seen.

mod saved;
mod seen;
mod viewer;

pub use saved::{BadExplored, load_explored, save_explored};
pub use seen::Seen;
pub use viewer::{Viewer, ViewerId};

use fearless_simd::{Level, dispatch};
use glam::IVec2;
use slotmap::SecondaryMap;

use crate::grid::{CHUNK_SIDE, CellRect, ChunkBits, ChunkSet, Patches, WORLD};
use crate::light::{LightId, LightSet};
use crate::limits::MAX_EXPLORED_CHUNKS;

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

#[derive(Clone, Debug, Default)]
pub(crate) struct Fog {
    /// Each viewer as a light, which finds it by place and casts its per-pixel sight.
    pub eyes: LightSet,
    pub sights: SecondaryMap<LightId, Sight>,
    /// The viewers that reveal fog and must look again.
    pub stale: Vec<LightId>,
    /// The squares in which such a viewer's sight changed.
    pub unjoined: Patches,
    /// Kept for their memory.
    pub spare: Seen,
    joined: Vec<ChunkBits>,
    joining: Vec<LightId>,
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

    /// Notes that what a viewer holds as seen leaves the union.
    pub fn unjoin(&mut self, id: LightId) {
        self.unjoin_area(id, self.sights[id].seen.area());
    }

    /// Notes that what a viewer holds as seen has changed in `area`.
    #[inline]
    pub fn unjoin_area(&mut self, id: LightId, area: CellRect) {
        if self.sights[id].viewer.reveals_fog {
            self.unjoined.add(area.blocks(SQUARE_SIDE));
        }
    }

    /// Brings the union of the sights up to date, and tells `changed` each chunk that differs.
    pub fn join(&mut self, mut changed: impl FnMut(CellRect)) {
        let (mut unjoined, mut joined) = (
            std::mem::take(&mut self.unjoined),
            std::mem::take(&mut self.joined),
        );
        for patch in unjoined.iter() {
            let chunks = patch.blocks(CHUNK_SIDE / SQUARE_SIDE);
            self.unite(chunks, &mut joined);
            for (chunk, union) in chunks.cells().zip(&joined) {
                if self.visible.set_chunk(chunk, *union) {
                    self.explore(chunk, union);
                    self.version += 1;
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
        dispatch!(Level::new(), simd => for &id in &self.joining {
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
