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
    /// How many outlines are just the square of each cell.
    full_covers: CountGrid,
    /// How many other outlines make each cell an obstacle.
    partial_covers: CountGrid,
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

    /// Whether all of `cell` blocks.
    pub(crate) fn is_full(&self, cell: IVec2) -> bool {
        self.solid.contains(cell) && self.is_filled(cell)
    }

    /// Visits the outlines at `area` that are not just a full cell. One whose cells are all opened
    /// is left out.
    pub(crate) fn each_shape<'a>(
        &'a self,
        area: CellRect,
        mut visit: impl FnMut(CellRect, &'a Placed),
    ) {
        self.partial.each_touching(area, |bounds, placed| {
            let cells = Some(placed.outline.cells()).filter(|it| !it.is_empty());
            let mut cells = cells.unwrap_or(&[IVec2::ZERO]).iter();
            if !cells.all(|&offset| self.opened.contains(placed.anchor + offset)) {
                visit(bounds, placed);
            }
        });
    }

    /// Whether `position` is inside an outline that is not just a full cell.
    pub(crate) fn is_in_shape(&self, position: DVec2) -> bool {
        let mut is_inside = false;
        self.each_shape(CellRect::of_cell(cell_at(position)), |_, it| {
            is_inside |= it.contains(position)
        });
        is_inside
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
            let covers = if outline.is_full_cell() {
                &mut self.full_covers
            } else {
                &mut self.partial_covers
            };
            covers.count(anchor + offset, covered);
            self.update_solid(anchor + offset);
        }
    }

    fn settle(&mut self, cell: IVec2) {
        if self.update_solid(cell) {
            self.changed.add(CellRect::of_cell(cell));
        }
        // The cell can be as solid as before, and yet of another shape.
        self.partial
            .each_touching(CellRect::of_cell(cell), |bounds, _| {
                self.changed.add(bounds)
            });
    }

    fn is_filled(&self, cell: IVec2) -> bool {
        self.added.contains(cell) || self.full_covers.counted().contains(cell)
    }

    fn update_solid(&mut self, cell: IVec2) -> bool {
        let blocked = self.is_filled(cell) || self.partial_covers.counted().contains(cell);
        self.solid.set(cell, blocked && !self.opened.contains(cell))
    }
}
