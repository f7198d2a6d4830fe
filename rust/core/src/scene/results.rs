//! What is known of the light, and what of it has changed.

use fearless_simd::dispatch;
use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;

use crate::bounce::Sheets;
use crate::grid::{CHUNK_SIDE, CellRect};
use crate::light::Planes;
use crate::simd;

const SIDE: usize = CHUNK_SIDE as usize;
/// About 25 MB, or a view of two million cells.
const CAPACITY: usize = 2048;
const MOST_PENDING: usize = 1024;

/// The light of each cell of a chunk, by row.
pub type ChunkLight = [[Vec3; SIDE]; SIDE];

/// The area of one picture, and the part of it that must be painted again.
#[derive(Clone, Copy, Debug, Default)]
struct Watch {
    area: CellRect,
    shows_fog: bool,
    changed: CellRect,
    /// Around the obstacles and the round occluders that changed, within the area or not.
    casters: [CellRect; 2],
}

#[derive(Clone, Debug, Default)]
pub struct Results {
    chunks: FxHashMap<IVec2, Box<ChunkLight>>,
    #[allow(clippy::vec_box, reason = "the boxes move back into `chunks`")]
    spare: Vec<Box<ChunkLight>>,
    /// The bounce, which the chunks lack.
    pub bounce: Sheets,
    /// How far a change of the light changes that.
    pub bounce_reach: i32,
    /// The areas whose light changed since [`Self::settle`].
    pending: Vec<CellRect>,
    watches: Vec<Watch>,
    /// Around the light that changed since the viewers last looked.
    pub new_to_viewers: Vec<CellRect>,
}

impl Results {
    #[inline]
    pub fn get(&self, chunk: IVec2) -> Option<&ChunkLight> {
        self.chunks.get(&chunk).map(Box::as_ref)
    }

    /// Forgets every chunk if there are too many.
    pub fn make_room(&mut self) {
        if self.chunks.len() >= CAPACITY {
            self.spare
                .extend(self.chunks.drain().map(|(_, light)| light));
        }
    }

    /// Copies `chunk` out of `planes`.
    pub fn store(&mut self, chunk: IVec2, planes: &Planes) {
        let light = self.chunks.entry(chunk).or_insert_with(|| {
            (self.spare.pop()).unwrap_or_else(|| Box::new([[Vec3::ZERO; SIDE]; SIDE]))
        });
        dispatch!(simd::level(), _ => for (row, y) in light.iter_mut().zip(0..) {
            let from = planes.row(chunk * CHUNK_SIDE + IVec2::Y * y);
            row.iter_mut().zip(from).for_each(|(to, from)| *to = from);
        });
    }

    /// Notes that the light of `area` changed.
    #[inline]
    pub fn outdate(&mut self, area: CellRect) {
        if self
            .pending
            .first()
            .unwrap_or(&CellRect::EMPTY)
            .encloses(area)
        {
            return;
        }
        self.pending.push(area);
        if self.pending.len() >= MOST_PENDING && !self.merge_if_dense() {
            self.settle();
        }
    }

    #[inline]
    pub fn is_settled(&self) -> bool {
        self.pending.is_empty()
    }

    /// Forgets the light that changed.
    pub fn settle(&mut self) {
        self.merge_if_dense();
        let mut pending = std::mem::take(&mut self.pending);
        for area in pending.drain(..) {
            self.forget(area);
            let area = area.grown(self.bounce_reach);
            self.bounce.invalidate(area);
            self.repaint(area, false);
            let is_full = self.new_to_viewers.len() >= MOST_PENDING;
            match self.new_to_viewers.last_mut() {
                Some(last) if is_full => *last = last.union(area),
                _ => self.new_to_viewers.push(area),
            }
        }
        self.pending = pending;
    }

    /// Has the pictures paint `area` again, or just those that show fog.
    pub fn repaint(&mut self, area: CellRect, only_fog: bool) {
        for watch in self
            .watches
            .iter_mut()
            .filter(|it| it.shows_fog || !only_fog)
        {
            watch.changed = watch.changed.union(area.grown(1).intersection(watch.area));
        }
    }

    /// The part of `area` that picture number `index` must paint again.
    pub fn take_changed(&mut self, index: usize, area: CellRect, shows_fog: bool) -> CellRect {
        self.watches
            .resize(self.watches.len().max(index + 1), Watch::default());
        let watch = Watch {
            area,
            shows_fog,
            changed: CellRect::EMPTY,
            casters: self.watches[index].casters,
        };
        let before = std::mem::replace(&mut self.watches[index], watch);
        if before.area == area {
            before.changed
        } else {
            area
        }
    }

    #[inline]
    pub fn note_casters(&mut self, obstacles: CellRect, rounds: CellRect) {
        for Watch { casters, .. } in &mut self.watches {
            *casters = [casters[0].union(obstacles), casters[1].union(rounds)];
        }
    }

    /// It must have asked [`Self::take_changed`] before.
    pub fn take_changed_casters(&mut self, index: usize) -> [CellRect; 2] {
        std::mem::take(&mut self.watches[index].casters)
    }

    /// Makes one area of changes that leave next to nothing between them, and tells whether it did.
    fn merge_if_dense(&mut self) -> bool {
        let around = self
            .pending
            .iter()
            .copied()
            .fold(CellRect::EMPTY, CellRect::union);
        let is_dense = self.pending.len() as u64 > 4 * around.blocks(CHUNK_SIDE).area();
        if is_dense {
            self.pending.clear();
            self.pending.push(around);
        }
        is_dense
    }

    fn forget(&mut self, area: CellRect) {
        let range = area.blocks(CHUNK_SIDE);
        if self.chunks.is_empty() {
            return;
        }
        if range.area() > self.chunks.capacity() as u64 {
            let stale = self.chunks.extract_if(|&chunk, _| range.contains(chunk));
            self.spare.extend(stale.map(|(_, light)| light));
        } else {
            (self.spare).extend(range.cells().filter_map(|chunk| self.chunks.remove(&chunk)));
        }
    }
}
