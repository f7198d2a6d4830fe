//! The cells that have a roof over them.

use glam::IVec2;

use super::Obstacles;
use crate::grid::{BitGrid, CellRect, ChunkPart, CountGrid, chunk_of, within_chunk};

#[derive(Clone, Debug, Default)]
pub struct Indoors {
    pub(super) by_call: BitGrid,
    placed: CountGrid,
    /// By either.
    cells: BitGrid,
}

impl Obstacles {
    /// The cells that get no sun, and have the indoor light in place of the ambient.
    #[inline]
    pub fn indoors(&self) -> &BitGrid {
        &self.indoors.cells
    }

    /// Makes `cell` indoors, or undoes that.
    pub fn set_indoors(&mut self, cell: IVec2, is_indoors: bool) {
        self.indoors.by_call.set(cell, is_indoors);
        self.update_indoors(cell);
    }

    /// Gives `cell` one more reason to be indoors if `is_added`, and else one less.
    pub fn count_indoors(&mut self, cell: IVec2, is_added: bool) {
        self.indoors
            .placed
            .count(&ChunkPart::of_cell(cell), is_added);
        self.update_indoors(cell);
    }

    fn update_indoors(&mut self, cell: IVec2) {
        let (
            Indoors {
                by_call,
                placed,
                cells,
            },
            (x, y),
        ) = (&mut self.indoors, within_chunk(cell));
        if cells.set(
            cell,
            by_call.contains(cell) || placed.counted(chunk_of(cell))(y) >> x & 1 != 0,
        ) {
            self.changed.add(CellRect::of_cell(cell));
        }
    }
}
