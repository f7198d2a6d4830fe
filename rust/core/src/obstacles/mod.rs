//! What blocks light, from every source.

mod covers;
mod edge_map;
mod faces;
mod filters;
mod haze;
mod lows;
mod marks;
mod merge;
mod openings;
mod outline;
mod placed;
mod slivers;
mod tally;
mod viewpoint;
mod views;
mod whole_cells;

pub(crate) use edge_map::EdgeMap;
pub(crate) use faces::{FACE_SLACK, FOOT, FOOT_STEP};
pub use faces::{Faces, Surface, Walls};
pub(crate) use filters::{Filters, Pane};
pub(crate) use haze::Haze;
pub use marks::Mark;
pub(crate) use merge::{ExactEdge, UNIT};
pub use outline::{BadOutline, Cull, Outline};
pub use placed::Blocker;
pub(crate) use placed::{Placed, Selection};
pub use viewpoint::InWall;
pub(crate) use viewpoint::{Standpoint, Viewpoint};

use std::sync::Arc;

use glam::{DVec2, IVec2, Vec3};
use rustc_hash::FxHashMap;
use slotmap::DefaultKey;

use crate::grid::{
    AreaMap, BitGrid, CHUNK_SIDE, CellRect, ChunkPart, Patches, Tiling, WORLD, cell_at,
};
use covers::Covers;
use marks::Marked;
use placed::for_sight;
use tally::Tally;

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// Cells that were blocked or opened one by one, and outlines. Each source is kept apart, so
/// undoing one never erases another.
#[derive(Clone, Debug)]
pub struct Obstacles {
    tiling: Tiling,
    added: BitGrid,
    /// The outline that those cells share, unless they are squares and need none.
    added_outline: Arc<Outline>,
    opened_by_call: BitGrid,
    /// The heights of [`Self::set_cell_height`], and the outline that those cells share.
    lowered: FxHashMap<IVec2, f32>,
    lowered_outline: Arc<Outline>,
    /// Those of them that block sight.
    tall_lowered: BitGrid,
    /// The cells that are opened or lowered, in which nothing else blocks.
    opened: BitGrid,
    lows: AreaMap<DefaultKey, Placed>,
    low_heights: Tally,
    pub(crate) walls: Walls,
    marked: [Marked; Mark::ALL.len()],
    /// Selects the obstacles that `solid` and `full` hold: those of sight, but for while a source looks.
    mask: Selection,
    covers: Vec<Covers>,
    sliver_count: usize,
    /// The outlines that are not just one full cell.
    partial: AreaMap<DefaultKey, Placed>,
    thicknesses: Tally,
    pub(crate) filters: Filters,
    pub(crate) haze: Haze,
    /// The filters of [`Self::set_filter`].
    set_filters: FxHashMap<IVec2, Vec3>,
    solid: BitGrid,
    /// The solid cells that block over their whole square. No six-sided cell does.
    full: BitGrid,
    /// Those two as most lights find them: without the low obstacles that block sight, once there have been
    /// any. It is taken out while a source looks.
    without_lows: Option<Box<[BitGrid; 2]>>,
    pub(crate) changed: Patches,
}

impl Default for Obstacles {
    fn default() -> Self {
        Self {
            tiling: Tiling::Squares,
            added: BitGrid::default(),
            added_outline: Arc::new(Outline::full_cell()),
            haze: Haze::default(),
            opened: BitGrid::default(),
            opened_by_call: BitGrid::default(),
            lowered: FxHashMap::default(),
            lowered_outline: Arc::new(Outline::full_cell()),
            tall_lowered: BitGrid::default(),
            lows: AreaMap::default(),
            low_heights: Tally::default(),
            walls: Walls::default(),
            marked: Default::default(),
            mask: for_sight(Blocker::BODY.mask),
            covers: Vec::new(),
            sliver_count: 0,
            partial: AreaMap::default(),
            thicknesses: Tally::default(),
            filters: Filters::default(),
            set_filters: FxHashMap::default(),
            solid: BitGrid::default(),
            full: BitGrid::default(),
            without_lows: None,
            changed: Patches::default(),
        }
    }
}

impl Obstacles {
    /// The cells that block sight and flood, from all sources.
    #[inline]
    pub fn cells(&self) -> &BitGrid {
        &self.solid
    }

    /// Blocks `cell`, even if it was opened.
    pub fn add(&mut self, cell: IVec2) {
        if self.added.set(cell, true) | self.opened_by_call.set(cell, false) {
            self.settle(cell);
        }
    }

    /// Undoes [`Self::add`].
    pub fn remove(&mut self, cell: IVec2) {
        if self.added.set(cell, false) {
            self.settle(cell);
        }
    }

    /// Undoes every [`Self::add`].
    pub fn clear_added(&mut self) {
        for cell in std::mem::take(&mut self.added).cells() {
            self.settle(cell);
        }
    }

    /// Opens `cell` whatever blocks it, or lets that block again.
    pub fn set_open(&mut self, cell: IVec2, open: bool) {
        if self.opened_by_call.set(cell, open) {
            self.settle(cell);
        }
    }

    /// Has sight and flood blocked by the outlines whose mask has one of these bits. It starts as 1.
    pub fn set_sight_mask(&mut self, mask: u32) {
        if std::mem::replace(&mut self.mask, for_sight(mask)) == self.mask {
            return;
        }
        for chunk in self.chunks_in_use() {
            self.update_chunk(chunk);
            self.changed.add(CellRect::of_block(chunk, CHUNK_SIDE));
        }
        (self.partial).each_touching(WORLD, |bounds, _| self.changed.add(bounds));
    }

    /// Puts `outline` at `anchor`, as a [`Blocker::BODY`].
    pub fn place(&mut self, anchor: IVec2, outline: &Arc<Outline>) {
        self.place_as(anchor, outline, Blocker::BODY);
    }

    /// Undoes one [`Self::place`] of the same outline at the same anchor.
    pub fn lift(&mut self, anchor: IVec2, outline: &Arc<Outline>) {
        self.lift_as(anchor, outline, Blocker::BODY);
    }

    /// Puts `outline` at `anchor`.
    pub fn place_as(&mut self, anchor: IVec2, outline: &Arc<Outline>, blocker: Blocker) {
        if blocker.height > 0.0 {
            self.insert_low(anchor, outline, blocker);
        }
        if !blocker.blocks_sight() {
            return;
        }
        let bounds = outline.bounds().moved(anchor);
        if !outline.is_full_cell() {
            self.thicknesses.add(outline.thickness());
            let shape = Placed::new(anchor, outline, blocker);
            self.sliver_count += usize::from(shape.is_sliver());
            self.partial.insert(bounds, shape);
        }
        self.count_blocker(blocker, true);
        self.count_covers(anchor, outline, blocker, bounds, true);
        self.note_change(bounds);
    }

    /// Undoes one [`Self::place_as`] with the same arguments.
    pub fn lift_as(&mut self, anchor: IVec2, outline: &Arc<Outline>, blocker: Blocker) {
        if blocker.height > 0.0 {
            self.remove_low(anchor, outline, blocker);
        }
        if !blocker.blocks_sight() {
            return;
        }
        let (bounds, mut is_counted) = (outline.bounds().moved(anchor), true);
        if !outline.is_full_cell() {
            let Some(shape) = Placed::remove_from(&mut self.partial, anchor, outline, blocker)
            else {
                return;
            };
            self.sliver_count -= usize::from(shape.is_sliver());
            self.thicknesses.remove(outline.thickness());
            is_counted = !shape.is_lining;
        }
        if is_counted {
            self.count_covers(anchor, outline, blocker, bounds, false);
        }
        self.count_blocker(blocker, false);
        self.note_change(bounds);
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
            std::mem::take(&mut self.opened_by_call),
        );
        let (filters, lowered) = (self.set_filters.clone(), self.lowered.clone());
        for &cell in lowered.keys() {
            self.set_cell_height(cell, 0.0);
        }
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
        for (cell, height) in lowered {
            new_cell(cell).inspect(|&cell| self.set_cell_height(cell, height));
        }
        let haze = self.haze.by_call.clone();
        haze.keys().for_each(|&cell| self.set_haze(cell, 0.0));
        for (cell, haze) in haze {
            new_cell(cell).inspect(|&cell| self.set_haze(cell, haze));
        }
        for mark in Mark::ALL {
            let marked = self.marked[mark as usize].by_call.clone();
            marked
                .cells()
                .for_each(|cell| self.set_mark(cell, mark, false));
            (marked.cells().filter_map(&new_cell)).for_each(|cell| self.set_mark(cell, mark, true));
        }
    }

    /// Selects what blocks sight and has no height of its own.
    pub(crate) fn walls_mask(&self) -> Selection {
        self.mask & u64::from(u32::MAX)
    }

    /// Selects what blocks sight.
    pub(crate) fn sight_mask(&self) -> Selection {
        self.mask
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
        self.thicknesses
            .sorted()
            .next()
            .map_or(1.0, |it| it.min(1.0))
    }

    /// Visits the selected outlines at `area` that are not just a full cell.
    pub(crate) fn each_shape<'a>(
        &'a self,
        area: CellRect,
        visit: impl FnMut(CellRect, &'a Placed),
    ) {
        self.each_shape_for(area, self.mask, visit);
    }

    /// As [`Self::each_shape`], for those that `mask` selects.
    pub(crate) fn each_shape_for<'a>(
        &'a self,
        area: CellRect,
        mask: Selection,
        mut visit: impl FnMut(CellRect, &'a Placed),
    ) {
        self.partial.each_touching(area, |bounds, key| {
            if self.partial[key].blocker.bits() & mask != 0 {
                visit(bounds, &self.partial[key]);
            }
        });
    }

    /// Whether `position` is inside what opened cells leave of `shape`.
    pub(crate) fn is_inside(&self, shape: &Placed, position: DVec2) -> bool {
        shape.contains(position) && !self.is_cut_out(shape, cell_at(position))
    }

    /// Whether `position` is inside a solid outline that is not just a full cell.
    pub(crate) fn is_in_shape(&self, position: DVec2) -> bool {
        let mut is_inside = false;
        self.each_shape(CellRect::of_cell(cell_at(position)), |_, it| {
            is_inside |= it.outline.is_solid() && self.is_inside(it, position)
        });
        is_inside
    }

    /// Follows a change to what was set for `cell` by a call.
    fn settle(&mut self, cell: IVec2) {
        let (square, is_open, height) = (
            CellRect::of_cell(cell),
            self.opened_by_call.contains(cell),
            self.lowered.get(&cell),
        );
        self.opened.set(cell, is_open || height.is_some());
        self.tall_lowered
            .set(cell, !is_open && height.is_some_and(|&it| it >= 1.0));
        self.update_whole_outlines(cell);
        // A low obstacle goes wholly with its anchor.
        self.lows
            .each_touching(square, |bounds, _| self.changed.add(bounds));
        self.update_solid(&ChunkPart::of_cell(cell));
        // An outline may be cut otherwise beside it too.
        self.note_change(square.grown(self.partial.any_touching(square).into()));
    }

    fn note_change(&mut self, area: CellRect) {
        self.changed.add(area);
        self.update_slivers(area);
    }
}
