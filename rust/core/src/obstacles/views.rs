//! The obstacles as one source finds them: with its own mask, and without those that it is inside.
//!
//! They are changed in place for as long as it looks, and only within its reach. So a small light inside
//! a huge outline stays cheap, and a source that is like the rest costs nothing.

use glam::{DVec2, IVec2};
use smallvec::SmallVec;

use super::{Obstacles, Placed, Selection, Viewpoint};
use crate::grid::{CHUNK_SIDE, CellRect, ChunkPart, cells_of_rows};

impl Obstacles {
    /// Whether the obstacles that a source finds can differ between two positions in `cell`, or from
    /// those of sight.
    #[inline]
    pub(crate) fn varies_within(&self, cell: IVec2, mask: Option<u32>) -> bool {
        self.solid.contains(cell)
            || mask.is_some_and(|it| self.differs_for(it.into()))
            || !self.partial.is_empty() && !self.spanning(cell).is_empty()
    }

    /// Whether `view` has other obstacles than sight, the outlines around its origin aside.
    pub(crate) fn is_altered_by(&self, view: &Viewpoint) -> bool {
        !view.opened.is_empty() || self.differs_for(view.mask)
    }

    /// Calls `look` with the obstacles that `mask` selects within `area`.
    pub(crate) fn with_mask<T>(
        &mut self,
        mask: Selection,
        area: CellRect,
        look: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.with_view(
            &Viewpoint {
                mask,
                ..Viewpoint::default()
            },
            area,
            look,
        )
    }

    /// Calls `look` with the obstacles that the mask of `view` selects within `area`, less the solid that it opens.
    pub(crate) fn with_view<T>(
        &mut self,
        view: &Viewpoint,
        area: CellRect,
        look: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if !self.is_altered_by(view) {
            return look(self);
        }
        let closed: SmallVec<[_; 4]> = view
            .opened
            .cells()
            .filter(|&it| !self.opened.contains(it))
            .collect();
        let (own_mask, mut without_lows) = (self.mask, self.without_lows.take());
        let mut ready = (without_lows.as_mut())
            .filter(|_| !self.selects_otherwise(view.mask, self.walls_mask()));
        let is_worked_out = ready.is_none() && self.differs_for(view.mask);
        let mut swap = |this: &mut Self| {
            if let Some([full, solid]) = ready.as_deref_mut().map(Box::as_mut) {
                std::mem::swap(&mut this.full, full);
                std::mem::swap(&mut this.solid, solid);
            }
        };
        let set_open = |this: &mut Self, is_open: bool| {
            for &cell in &closed {
                this.opened.set(cell, is_open);
                this.update_solid(&ChunkPart::of_cell(cell));
            }
        };
        let select = |this: &mut Self, mask: Selection| {
            this.mask = mask;
            (area
                .blocks(CHUNK_SIDE)
                .cells()
                .take_while(|_| is_worked_out))
            .for_each(|it| this.update_chunk(it));
        };
        swap(self);
        select(self, view.mask);
        set_open(self, true);
        let result = look(self);
        set_open(self, false);
        select(self, own_mask);
        swap(self);
        self.without_lows = without_lows;
        result
    }

    /// Calls `look` with the obstacles of `area` less the cells of the outlines that contain `source`.
    #[inline]
    pub(crate) fn as_seen_from(&mut self, source: DVec2, area: CellRect, look: impl FnOnce(&Self)) {
        if self.partial.is_empty() {
            return look(self);
        }
        let around = self.containing(source);
        for it in &around {
            self.count_covers(it.anchor, &it.outline, it.blocker, area, false);
        }
        look(self);
        for it in &around {
            self.count_covers(it.anchor, &it.outline, it.blocker, area, true);
        }
    }

    /// The obstacle cells of `area` that [`Self::as_seen_from`] leaves out.
    pub(crate) fn open_to(&mut self, source: DVec2, area: CellRect) -> Vec<IVec2> {
        let mut cells = Vec::new();
        for Placed {
            anchor, outline, ..
        } in self.containing(source)
        {
            for part in outline.parts(anchor, area) {
                cells.extend(cells_of_rows(part.chunk * CHUNK_SIDE, &part.bits));
            }
        }
        if !cells.is_empty() {
            cells.retain(|&cell| area.contains(cell) && self.solid.contains(cell));
            self.as_seen_from(source, area, |it| {
                cells.retain(|&cell| !it.solid.contains(cell))
            });
        }
        cells
    }

    /// The outlines at `cell` that block some other cell.
    fn spanning(&self, cell: IVec2) -> SmallVec<[Placed; 2]> {
        let mut found = SmallVec::new();
        self.each_shape(
            self.tiling.overlapping(CellRect::of_cell(cell)),
            |_, shape| {
                // Every six-sided wall overlaps the squares of its neighbours.
                let is_neighbour = !self.tiling.is_square() && shape.outline.keeps_to_anchor();
                if !shape.is_lining
                    && !is_neighbour
                    && shape.outline.blocks_other_than(cell - shape.anchor)
                {
                    found.push(shape.clone());
                }
            },
        );
        found
    }

    /// Those of [`Self::spanning`] that contain `source`.
    fn containing(&self, source: DVec2) -> SmallVec<[Placed; 2]> {
        let mut found = self.spanning(self.tiling.cell_at(source));
        found.retain(|shape| self.is_inside(shape, source));
        found
    }
}
