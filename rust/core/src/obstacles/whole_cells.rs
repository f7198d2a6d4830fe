//! The shape of the cells, and the outlines of six-sided cells that a call has blocked.
//!
//! Per-pixel light knows full squares and polygons. So among hexagons, every wall is a polygon to it.

use std::sync::Arc;

use glam::IVec2;

use super::{Blocker, Obstacles, Outline, Placed};
use crate::grid::{CellRect, Tiling};

impl Obstacles {
    /// The shape of the cells.
    #[inline]
    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    /// What was set cell by cell takes the new shape. Whoever placed an outline replaces that.
    pub(crate) fn set_tiling(&mut self, tiling: Tiling) {
        let (added, lowered): (Vec<_>, _) = (self.added.cells().collect(), self.lowered.clone());
        self.clear_added();
        lowered
            .keys()
            .for_each(|&cell| self.set_cell_height(cell, 0.0));
        self.tiling = tiling;
        [self.added_outline, self.lowered_outline] =
            [(); 2].map(|()| Arc::new(Outline::whole_cell(tiling)));
        for cell in added {
            self.added.set(cell, true);
            self.settle(cell);
        }
        lowered
            .into_iter()
            .for_each(|(cell, height)| self.set_cell_height(cell, height));
    }

    /// Gives a six-sided `cell` the polygons of what calls have made of it. They are not counted among its covers.
    pub(super) fn update_whole_outlines(&mut self, cell: IVec2) {
        if self.tiling.is_square() {
            return;
        }
        for (outline, cells, height) in [
            (&self.added_outline, &self.added, 0.0),
            (&self.lowered_outline, &self.tall_lowered, 1.0),
        ] {
            let blocker = Blocker {
                mask: u32::MAX,
                is_terrain: true,
                height,
            };
            Placed::remove_from(&mut self.partial, cell, outline, blocker);
            if cells.contains(cell) {
                self.partial.insert(
                    outline.bounds().moved(cell),
                    Placed::new(cell, outline, blocker),
                );
            }
        }
        self.changed.add(CellRect::of_cell(cell).grown(1));
    }
}
