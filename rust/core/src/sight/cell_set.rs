use std::ops::Range;

use glam::IVec2;

use super::Reach;
use crate::grid::{Bitmap, CHUNK_SIDE, CellRect, ChunkBits, bits_between, cells_of_rows};

/// The cells that one source sees, as bits. Memory follows what is seen, not the radius.
#[derive(Clone, Debug, Default)]
pub struct CellSet {
    source: IVec2,
    block_height: i32,
    /// The top left cell of each block.
    origins: Vec<IVec2>,
    /// `block_height` rows of 32 cells for each block. No cell is set in two blocks.
    rows: Vec<u32>,
}

impl CellSet {
    /// A rectangle that holds every cell. It may be up to a chunk too large on each side.
    #[inline]
    pub fn bounds(&self) -> CellRect {
        let size = IVec2::new(CHUNK_SIDE, self.block_height);
        (self.origins.iter())
            .map(|&origin| CellRect::new(origin, origin + size))
            .fold(CellRect::EMPTY, CellRect::union)
    }

    /// Every cell, once, in no particular order.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> {
        self.blocks()
            .flat_map(|(origin, rows)| cells_of_rows(origin, rows))
    }

    /// Rows of 32 cells that hold each cell once, with their top left cell.
    #[inline(always)]
    pub(crate) fn blocks(&self) -> impl Iterator<Item = (IVec2, &[u32])> {
        (self.origins.iter().enumerate()).map(|(block, &origin)| (origin, self.rows_of(block)))
    }

    /// How many cells it holds.
    pub fn len(&self) -> usize {
        self.rows.iter().map(|row| row.count_ones() as usize).sum()
    }

    /// Whether it holds no cell.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Keeps the cells that are less than `widths[y]` columns from the source, `y` rows from it.
    pub fn keep_widths(&mut self, widths: &[i32]) {
        self.keep_columns(|y| {
            widths
                .get(y.unsigned_abs() as usize)
                .map_or(0..0, |&it| 1 - it..it)
        });
    }

    /// Keeps the `columns` of each row. Both count from the source.
    pub(crate) fn keep_columns(&mut self, columns: impl Fn(i32) -> Range<i32>) {
        let source = self.source;
        self.retain(|first, row| {
            let (offset, kept) = (first - source, columns(first.y - source.y));
            row & bits_between(kept.start - offset.x, kept.end - offset.x)
        });
    }

    /// Replaces each row of bits that has any with what `kept` gives for its first cell and its bits.
    pub(super) fn retain(&mut self, mut kept: impl FnMut(IVec2, u32) -> u32) {
        let blocks = self.rows.chunks_mut(self.block_height.max(1) as usize);
        for (&origin, rows) in self.origins.iter().zip(blocks) {
            for (row, y) in rows.iter_mut().zip(origin.y..).filter(|it| *it.0 != 0) {
                *row = kept(origin.with_y(y), *row);
            }
        }
    }

    /// Makes it the set of a `source` that looked from another cell: it keeps what is within `reach` of
    /// that source, and gains the source's own cell.
    pub(crate) fn recentre(&mut self, source: IVec2, reach: Reach) {
        self.source = source;
        self.keep_columns(|y| reach.columns(y));
        let has_source = self.blocks().any(|(origin, rows)| {
            let offset = source - origin;
            (0..CHUNK_SIDE).contains(&offset.x)
                && rows
                    .get(offset.y as usize)
                    .is_some_and(|it| it >> offset.x & 1 != 0)
        });
        let rows: ChunkBits = std::array::from_fn(|y| u32::from(y == 0));
        self.push(source, &rows[..self.block_height as usize], !has_source);
    }

    /// Adds `cells`, none of which it holds.
    pub(super) fn extend(&mut self, cells: &Bitmap) {
        let CellRect { min, max } = cells.area();
        for top in (min.y..max.y).step_by(self.block_height as usize) {
            for (word, left) in (min.x..max.x).step_by(CHUNK_SIDE as usize).enumerate() {
                let mut rows = ChunkBits::default();
                let rows = &mut rows[..self.block_height as usize];
                (rows.iter_mut().zip(top..max.y)).for_each(|(row, y)| *row = cells.row(y)[word]);
                self.push(IVec2::new(left, top), rows, rows.iter().any(|&it| it != 0));
            }
        }
    }

    #[inline(always)]
    pub(super) fn reset(&mut self, source: IVec2, block_height: i32) {
        self.source = source;
        self.block_height = block_height;
        self.origins.clear();
        self.rows.clear();
    }

    /// Makes it hold just the square of a near cast.
    #[inline(always)]
    pub(super) fn set_near(&mut self, source: IVec2, rows: &ChunkBits) {
        self.reset(source, CHUNK_SIDE);
        self.push(source - super::near::HALF_SIZE, rows, true);
    }

    /// Adds a block if `keep` is true. Writing it either way saves a branch that predicts badly.
    #[inline(always)]
    pub(super) fn push(&mut self, origin: IVec2, rows: &[u32], keep: bool) {
        let blocks = self.origins.len() + usize::from(keep);
        self.origins.push(origin);
        self.rows.extend_from_slice(rows);
        self.origins.truncate(blocks);
        self.rows.truncate(blocks * rows.len());
    }

    #[inline(always)]
    fn rows_of(&self, block: usize) -> &[u32] {
        let height = self.block_height as usize;
        &self.rows[block * height..][..height]
    }
}
