//! The cells that have a roof over them, and those that have no floor.

use glam::IVec2;

use super::Obstacles;
use crate::grid::{BitGrid, CellRect, ChunkPart, CountGrid, chunk_of, within_chunk};

/// What a cell can be, whether or not it is an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// It gets no sun, and has the indoor light in place of the ambient.
    Indoors,
    /// Flood light passes between it and the floor below.
    OpenFloor,
}

impl Mark {
    /// Every mark.
    pub const ALL: [Self; 2] = [Self::Indoors, Self::OpenFloor];
}

/// The cells that have one mark.
#[derive(Clone, Debug, Default)]
pub struct Marked {
    pub(super) by_call: BitGrid,
    placed: CountGrid,
    /// By either.
    cells: BitGrid,
}

impl Obstacles {
    /// The cells that are [`Mark::Indoors`].
    #[inline]
    pub fn indoors(&self) -> &BitGrid {
        &self.marked[Mark::Indoors as usize].cells
    }

    /// The cells that have [`Mark::OpenFloor`].
    #[inline]
    pub fn open_floors(&self) -> &BitGrid {
        &self.marked[Mark::OpenFloor as usize].cells
    }

    /// Gives `cell` this `mark`, or undoes that.
    pub fn set_mark(&mut self, cell: IVec2, mark: Mark, is_set: bool) {
        self.marked[mark as usize].by_call.set(cell, is_set);
        self.update_mark(cell, mark);
    }

    /// Gives `cell` one more reason to have this `mark` if `is_added`, and else one less.
    pub fn count_mark(&mut self, cell: IVec2, mark: Mark, is_added: bool) {
        self.marked[mark as usize]
            .placed
            .count(&ChunkPart::of_cell(cell), is_added);
        self.update_mark(cell, mark);
    }

    fn update_mark(&mut self, cell: IVec2, mark: Mark) {
        let (
            Marked {
                by_call,
                placed,
                cells,
            },
            (x, y),
        ) = (&mut self.marked[mark as usize], within_chunk(cell));
        if cells.set(
            cell,
            by_call.contains(cell) || placed.counted(chunk_of(cell))(y) >> x & 1 != 0,
        ) {
            self.changed.add(CellRect::of_cell(cell));
        }
    }
}
