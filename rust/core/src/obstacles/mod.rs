//! What blocks light, from every source.

mod edge_map;
mod filters;
mod merge;
mod openings;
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

use crate::grid::{
    AreaMap, BitGrid, CHUNK_SIDE, CellRect, ChunkBits, ChunkPart, CountGrid, Patches, cell_at,
    cells_of_rows,
};

/// An outline at its anchor cell.
#[derive(Clone, Debug)]
pub(crate) struct Placed {
    pub anchor: IVec2,
    pub outline: Arc<Outline>,
}

impl Placed {
    /// Whether it makes `cell` an obstacle.
    fn blocks(&self, cell: IVec2) -> bool {
        self.outline.blocks(cell - self.anchor)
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

    /// Visits the outlines at `area` that are not just a full cell.
    pub(crate) fn each_shape<'a>(
        &'a self,
        area: CellRect,
        mut visit: impl FnMut(CellRect, &'a Placed),
    ) {
        (self.partial).each_touching(area, |bounds, key| visit(bounds, &self.partial[key]));
    }

    /// Whether `position` is inside what opened cells leave of `shape`.
    pub(crate) fn is_inside(&self, shape: &Placed, position: DVec2) -> bool {
        (shape.outline).contains((position - shape.anchor.as_dvec2()).as_vec2())
            && !self.is_cut_out(shape, cell_at(position))
    }

    /// Whether `position` is inside an outline that is not just a full cell.
    pub(crate) fn is_in_shape(&self, position: DVec2) -> bool {
        let mut is_inside = false;
        self.each_shape(CellRect::of_cell(cell_at(position)), |_, it| {
            is_inside |= self.is_inside(it, position)
        });
        is_inside
    }

    /// Whether [`Self::as_seen_from`] can differ between two positions in `cell`.
    #[inline]
    pub(crate) fn varies_within(&self, cell: IVec2) -> bool {
        !self.partial.is_empty() && !self.spanning(cell).is_empty()
    }

    /// Calls `look` with the obstacle cells, less those of the outlines that contain `source`. That
    /// holds only within `area`, so that a small light inside a huge outline stays cheap.
    #[inline]
    pub(crate) fn as_seen_from(
        &mut self,
        source: DVec2,
        area: CellRect,
        look: impl FnOnce(&BitGrid),
    ) {
        if self.partial.is_empty() {
            return look(&self.solid);
        }
        let around = self.containing(source);
        for Placed { anchor, outline } in &around {
            self.count_covers(*anchor, outline, area, false);
        }
        look(&self.solid);
        for Placed { anchor, outline } in &around {
            self.count_covers(*anchor, outline, area, true);
        }
    }

    /// The obstacle cells of `area` that [`Self::as_seen_from`] leaves out.
    pub(crate) fn open_to(&mut self, source: DVec2, area: CellRect) -> Vec<IVec2> {
        let mut cells = Vec::new();
        for Placed { anchor, outline } in self.containing(source) {
            for part in outline.parts(anchor, area) {
                cells.extend(cells_of_rows(part.chunk * CHUNK_SIDE, &part.bits));
            }
        }
        if !cells.is_empty() {
            cells.retain(|&cell| area.contains(cell) && self.solid.contains(cell));
            self.as_seen_from(source, area, |it| cells.retain(|&cell| !it.contains(cell)));
        }
        cells
    }

    /// The outlines at `cell` that block some other cell.
    fn spanning(&self, cell: IVec2) -> SmallVec<[Placed; 2]> {
        let mut found = SmallVec::new();
        self.each_shape(CellRect::of_cell(cell), |_, shape| {
            if shape.outline.blocks_other_than(cell - shape.anchor) {
                found.push(shape.clone());
            }
        });
        found
    }

    /// Those of [`Self::spanning`] that contain `source`.
    fn containing(&self, source: DVec2) -> SmallVec<[Placed; 2]> {
        let mut found = self.spanning(cell_at(source));
        found.retain(|shape| self.is_inside(shape, source));
        found
    }

    fn cover(&mut self, anchor: IVec2, outline: &Outline, covered: bool) {
        let bounds = outline.bounds().moved(anchor);
        self.changed.add(bounds);
        if outline.is_full_cell() {
            let part = ChunkPart::of_cell(anchor);
            self.full_covers.count(&part, covered);
            self.update_solid(&part);
        } else {
            self.count_covers(anchor, outline, bounds, covered);
        }
    }

    fn count_covers(&mut self, anchor: IVec2, outline: &Outline, area: CellRect, covered: bool) {
        for part in outline.parts(anchor, area) {
            self.partial_covers.count(&part, covered);
            self.update_solid(&part);
        }
    }

    /// Follows a change to what was set for `cell` by a call.
    fn settle(&mut self, cell: IVec2) {
        let square = CellRect::of_cell(cell);
        if self.update_solid(&ChunkPart::of_cell(cell)) {
            self.changed.add(square);
        }
        // The cell can be as solid as before, and yet an outline be cut otherwise there and beside it.
        if self.partial.any_touching(square) {
            self.changed.add(square.grown(1));
        }
    }

    /// Works the rows of `part` out again from all sources, and tells whether their obstacles changed.
    #[inline]
    fn update_solid(&mut self, ChunkPart { chunk, rows, .. }: &ChunkPart) -> bool {
        let (added, opened) = (self.added.rows_of(*chunk), self.opened.rows_of(*chunk));
        let [filled, touched] =
            [&self.full_covers, &self.partial_covers].map(|it| it.counted(*chunk));
        let (mut full, mut solid) = (ChunkBits::default(), ChunkBits::default());
        for y in rows.clone() {
            full[y] = (added[y] | filled(y)) & !opened[y];
            solid[y] = full[y] | touched(y) & !opened[y];
        }
        self.full.set_rows(*chunk, rows.start, &full[rows.clone()]);
        self.solid
            .set_rows(*chunk, rows.start, &solid[rows.clone()])
    }
}
