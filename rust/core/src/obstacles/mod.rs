//! What blocks light, from every source.

mod edge_map;
mod filters;
mod merge;
mod outline;

pub(crate) use edge_map::EdgeMap;
pub(crate) use filters::{Filters, Pane};
pub(crate) use merge::{ExactEdge, UNIT};
pub use outline::{BadOutline, Outline};

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use glam::{DVec2, IVec2, Vec2, Vec3};
use rustc_hash::FxHashMap;
use slotmap::DefaultKey;
use smallvec::SmallVec;

use crate::grid::{AreaMap, BitGrid, CellRect, CountGrid, Patches, cell_at};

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

    pub fn exact_edges(&self) -> impl Iterator<Item = ExactEdge> {
        let exact = |point: Vec2| self.anchor * UNIT + (point * UNIT as f32).round().as_ivec2();
        let edges = self.outline.edges().zip(self.outline.depths());
        edges.map(move |((start, end), &depth)| ExactEdge {
            start: exact(start),
            end: exact(end),
            depth,
        })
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
    partial: AreaMap<DefaultKey, Placed>,
    /// How many of those there are of each thickness, by its bits, which sort as it does.
    thicknesses: BTreeMap<u32, usize>,
    pub(crate) filters: Filters,
    /// The filters of [`Self::set_filter`].
    set_filters: FxHashMap<IVec2, Vec3>,
    solid: BitGrid,
    /// The solid cells that block over their whole square.
    full: BitGrid,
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
            *(self.thicknesses.entry(outline.thickness().to_bits())).or_default() += 1;
            let (bounds, outline) = (outline.bounds().moved(anchor), outline.clone());
            self.partial.insert(bounds, Placed { anchor, outline });
        }
        self.cover(anchor, outline, true);
    }

    /// Undoes one [`Self::place`] of the same outline at the same anchor.
    pub fn lift(&mut self, anchor: IVec2, outline: &Arc<Outline>) {
        if !outline.is_full_cell() {
            let bounds = outline.bounds().moved(anchor);
            let mut found = None;
            self.partial
                .each_touching(CellRect::of_cell(bounds.min), |other, key| {
                    if other == bounds && Arc::ptr_eq(&self.partial[key].outline, outline) {
                        found = Some(key);
                    }
                });
            if found.and_then(|key| self.partial.remove(key)).is_some()
                && let Entry::Occupied(mut count) =
                    self.thicknesses.entry(outline.thickness().to_bits())
            {
                *count.get_mut() -= 1;
                if *count.get() == 0 {
                    count.remove();
                }
            }
        }
        self.cover(anchor, outline, false);
    }

    /// Tints the light that crosses `cell` by `color`, whose channels run to 1. White ends that.
    pub fn set_filter(&mut self, cell: IVec2, color: Vec3) {
        if self.set_filters.get(&cell) == Some(&color) {
            return;
        }
        if let Some(before) = self.set_filters.remove(&cell) {
            self.lift_filter(cell, before);
        }
        if color != Vec3::ONE {
            self.set_filters.insert(cell, color);
            self.place_filter(cell, color);
        }
    }

    /// Puts one more filter on `cell`. The filters of a cell multiply.
    pub fn place_filter(&mut self, cell: IVec2, color: Vec3) {
        self.filters.place(cell, color);
        self.changed.add(CellRect::of_cell(cell));
    }

    /// Undoes one [`Self::place_filter`] of the same colour on the same cell.
    pub fn lift_filter(&mut self, cell: IVec2, color: Vec3) {
        self.filters.lift(cell, color);
        self.changed.add(CellRect::of_cell(cell));
    }

    /// Moves what was set cell by cell. Whoever placed an outline or a filter moves that.
    pub(crate) fn renumber(&mut self, new_cell: impl Fn(IVec2) -> Option<IVec2>) {
        let (added, opened) = (
            std::mem::take(&mut self.added),
            std::mem::take(&mut self.opened),
        );
        let filters = self.set_filters.clone();
        added
            .cells()
            .chain(opened.cells())
            .for_each(|cell| self.settle(cell));
        for &cell in filters.keys() {
            self.set_filter(cell, Vec3::ONE);
        }
        added
            .cells()
            .filter_map(&new_cell)
            .for_each(|cell| self.add(cell));
        (opened.cells().filter_map(&new_cell)).for_each(|cell| self.set_open(cell, true));
        for (cell, color) in filters {
            new_cell(cell).inspect(|&cell| self.set_filter(cell, color));
        }
    }

    /// Whether all of `cell` blocks.
    pub(crate) fn is_full(&self, cell: IVec2) -> bool {
        self.full.contains(cell)
    }

    /// The cells that block over their whole square.
    pub(crate) fn full_cells(&self) -> &BitGrid {
        &self.full
    }

    /// Whether any outline is not just a full cell.
    pub(crate) fn has_shapes(&self) -> bool {
        !self.partial.is_empty()
    }

    /// The thickness of the thinnest obstacle, up to a cell. A line has none.
    pub fn least_thickness(&self) -> f32 {
        (self.thicknesses.keys().next()).map_or(1.0, |&bits| f32::from_bits(bits).min(1.0))
    }

    /// Visits the outlines at `area` that are not just a full cell. One whose cells are all opened
    /// is left out.
    pub(crate) fn each_shape<'a>(
        &'a self,
        area: CellRect,
        mut visit: impl FnMut(CellRect, &'a Placed),
    ) {
        self.partial.each_touching(area, |bounds, key| {
            let placed = &self.partial[key];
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
    #[inline]
    pub(crate) fn varies_within(&self, cell: IVec2) -> bool {
        !self.partial.is_empty() && !self.spanning(cell).is_empty()
    }

    /// Calls `look` with the obstacle cells, less those of the outlines that contain `source`.
    #[inline]
    pub(crate) fn as_seen_from(&mut self, source: DVec2, look: impl FnOnce(&BitGrid)) {
        if self.partial.is_empty() {
            return look(&self.solid);
        }
        let mut around = self.spanning(cell_at(source));
        around.retain(|placed| placed.contains(source));
        self.cover_quietly(&around, false);
        look(&self.solid);
        self.cover_quietly(&around, true);
    }

    /// The obstacle cells that [`Self::as_seen_from`] leaves out.
    pub(crate) fn open_to(&mut self, source: DVec2) -> Vec<IVec2> {
        let mut cells = Vec::new();
        for Placed { anchor, outline } in self.spanning(cell_at(source)) {
            cells.extend(outline.cells().iter().map(|&offset| anchor + offset));
        }
        if !cells.is_empty() {
            cells.retain(|&cell| self.solid.contains(cell));
            self.as_seen_from(source, |solid| cells.retain(|&cell| !solid.contains(cell)));
        }
        cells
    }

    /// The outlines at `cell` that block some other cell.
    fn spanning(&self, cell: IVec2) -> SmallVec<[Placed; 2]> {
        let mut found = SmallVec::new();
        self.partial
            .each_touching(CellRect::of_cell(cell), |_, key| {
                let placed = &self.partial[key];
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

    fn update_solid(&mut self, cell: IVec2) -> bool {
        let is_closed = !self.opened.contains(cell);
        let is_filled = self.added.contains(cell) || self.full_covers.counted().contains(cell);
        self.full.set(cell, is_filled && is_closed);
        let blocked = is_filled || self.partial_covers.counted().contains(cell);
        self.solid.set(cell, blocked && is_closed)
    }
}
