//! What blocks light, from every source.

mod outline;

pub use outline::{BadOutline, Outline};

use std::sync::Arc;

use glam::{DVec2, IVec2};
use smallvec::SmallVec;

use crate::grid::{AreaIndex, BitGrid, CellRect, CountGrid, Patches, cell_at};

/// An outline at its anchor cell.
#[derive(Clone, Debug)]
pub(crate) struct Placed {
    pub anchor: IVec2,
    pub outline: Arc<Outline>,
}

impl Placed {
    pub fn contains(&self, position: DVec2) -> bool {
        (self.outline).contains((position - self.anchor.as_dvec2()).as_vec2())
    }
}

/// Cells that were blocked or opened one by one, and outlines. Each source is kept apart, so
/// undoing one never erases another.
#[derive(Clone, Debug, Default)]
pub struct Obstacles {
    added: BitGrid,
    opened: BitGrid,
    /// How many outlines make each cell an obstacle.
    covers: CountGrid,
    /// The outlines that are not just one full cell.
    partial: AreaIndex<Placed>,
    solid: BitGrid,
    pub(crate) changed: Patches,
}

impl Obstacles {
    /// The obstacle cells that result from all sources.
    #[inline]
    pub fn cells(&self) -> &BitGrid {
        &self.solid
    }

    /// Blocks `cell`, even if it was opened.
    pub fn add(&mut self, cell: IVec2) {
        self.added.set(cell, true);
        self.opened.set(cell, false);
        self.settle(cell);
    }

    /// Undoes [`Self::add`].
    pub fn remove(&mut self, cell: IVec2) {
        self.added.set(cell, false);
        self.settle(cell);
    }

    /// Undoes every [`Self::add`].
    pub fn clear_added(&mut self) {
        for cell in std::mem::take(&mut self.added).cells() {
            self.settle(cell);
        }
    }

    /// Opens `cell` whatever blocks it, or lets that block again.
    pub fn set_open(&mut self, cell: IVec2, open: bool) {
        self.opened.set(cell, open);
        self.settle(cell);
    }

    /// Puts `outline` at `anchor`.
    pub fn place(&mut self, anchor: IVec2, outline: &Arc<Outline>) {
        if !outline.is_full_cell() {
            let (bounds, outline) = (outline.bounds().moved(anchor), outline.clone());
            self.partial.insert(bounds, Placed { anchor, outline });
        }
        self.cover(anchor, outline, true);
    }

    /// Undoes one [`Self::place`] of the same outline at the same anchor.
    pub fn lift(&mut self, anchor: IVec2, outline: &Arc<Outline>) {
        if !outline.is_full_cell() {
            let bounds = outline.bounds().moved(anchor);
            (self.partial).remove(bounds, |placed| Arc::ptr_eq(&placed.outline, outline));
        }
        self.cover(anchor, outline, false);
    }

    /// Whether [`Self::as_seen_from`] can differ between two positions in `cell`.
    pub(crate) fn varies_within(&self, cell: IVec2) -> bool {
        !self.spanning(cell).is_empty()
    }

    /// Calls `look` with the obstacle cells, less those of the outlines that contain `source`.
    pub(crate) fn as_seen_from(&mut self, source: DVec2, look: impl FnOnce(&BitGrid)) {
        let mut around = self.spanning(cell_at(source));
        around.retain(|placed| placed.contains(source));
        self.cover_quietly(&around, false);
        look(&self.solid);
        self.cover_quietly(&around, true);
    }

    /// The outlines at `cell` that block some other cell.
    fn spanning(&self, cell: IVec2) -> SmallVec<[Placed; 2]> {
        let mut found = SmallVec::new();
        self.partial
            .each_touching(CellRect::of_cell(cell), |_, placed| {
                if (placed.outline.cells().iter()).any(|&offset| placed.anchor + offset != cell) {
                    found.push(placed.clone());
                }
            });
        found
    }

    fn cover(&mut self, anchor: IVec2, outline: &Outline, covered: bool) {
        self.changed.add(outline.bounds().moved(anchor));
        self.count_covers(anchor, outline, covered);
    }

    fn cover_quietly(&mut self, outlines: &[Placed], covered: bool) {
        for Placed { anchor, outline } in outlines {
            self.count_covers(*anchor, outline, covered);
        }
    }

    fn count_covers(&mut self, anchor: IVec2, outline: &Outline, covered: bool) {
        for &offset in outline.cells() {
            self.covers.count(anchor + offset, covered);
            self.update_solid(anchor + offset);
        }
    }

    fn settle(&mut self, cell: IVec2) {
        if self.update_solid(cell) {
            self.changed.add(CellRect::of_cell(cell));
        }
    }

    fn update_solid(&mut self, cell: IVec2) -> bool {
        let blocked = self.added.contains(cell) || self.covers.counted().contains(cell);
        self.solid.set(cell, blocked && !self.opened.contains(cell))
    }
}
