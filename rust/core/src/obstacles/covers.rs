//! Counts the outlines that cover each cell, and works out from those which cells are obstacles.

use glam::IVec2;

use super::{Blocker, Obstacles, Outline, Selection};
use crate::grid::{BitGrid, CHUNK_SIDE, CellRect, ChunkBits, ChunkPart, CountGrid, within_chunk};

/// The bits by which a lowered cell that blocks sight is selected.
const TALL_LOWERED: Selection = u64::MAX << u32::BITS;

/// The outlines that block alike.
#[derive(Clone, Debug)]
pub struct Covers {
    blocker: Blocker,
    /// How many there are.
    count: usize,
    /// How many are just the square of each cell.
    full: CountGrid,
    /// How many others make each cell an obstacle.
    partial: CountGrid,
}

impl Obstacles {
    /// Whether `mask` selects other obstacles than sight does.
    #[inline]
    pub(crate) fn differs_for(&self, mask: Selection) -> bool {
        self.selects_otherwise(mask, self.mask)
    }

    /// Whether two masks select different obstacles.
    #[inline]
    pub(super) fn selects_otherwise(&self, mask: Selection, other: Selection) -> bool {
        let differs = |it: Selection| (it & mask == 0) != (it & other == 0);
        mask != other
            && (differs(u32::MAX.into())
                || !self.tall_lowered.is_empty() && differs(TALL_LOWERED)
                || self.covers.iter().any(|it| differs(it.blocker.bits())))
    }

    /// Whether terrain that `mask` selects fills `cell`, and whether it makes it an obstacle.
    pub(super) fn terrain_at(&self, cell: IVec2, mask: Selection) -> (bool, bool) {
        // Mostly that is just what blocks sight, which is kept ready.
        if !self.differs_for(mask) && self.covers.iter().all(|it| it.blocker.is_terrain) {
            return (self.full.contains(cell), self.solid.contains(cell));
        }
        let part = ChunkPart::of_cell(cell);
        let [full, solid] = self.rows_of(&part, mask, true);
        let (x, y) = within_chunk(cell);
        (full[y] >> x & 1 != 0, solid[y] >> x & 1 != 0)
    }

    /// Whether the obstacle `cell` is one for more than a body that stands there.
    pub(crate) fn is_terrain(&self, cell: IVec2) -> bool {
        self.is_full(cell) || self.terrain_at(cell, self.mask).1
    }

    /// Whether anything that `mask` selects fills `cell`.
    pub(super) fn is_filled(&self, cell: IVec2, mask: Selection) -> bool {
        let (x, y) = within_chunk(cell);
        self.rows_of(&ChunkPart::of_cell(cell), mask, false)[0][y] >> x & 1 != 0
    }

    /// Notes that there is one more outline that blocks like this if `up`, and else one less.
    pub(super) fn count_blocker(&mut self, blocker: Blocker, up: bool) {
        match self.covers.iter().position(|it| it.blocker == blocker) {
            Some(index) if up => self.covers[index].count += 1,
            Some(index) if self.covers[index].count > 1 => self.covers[index].count -= 1,
            Some(index) => _ = self.covers.swap_remove(index),
            None => self.covers.extend(up.then(|| Covers {
                blocker,
                count: 1,
                full: CountGrid::default(),
                partial: CountGrid::default(),
            })),
        }
    }

    /// Counts the cells of an outline in the chunks of `area` once more if `up`, and else once less.
    pub(super) fn count_covers(
        &mut self,
        anchor: IVec2,
        outline: &Outline,
        blocker: Blocker,
        area: CellRect,
        up: bool,
    ) {
        let Some(index) = self.covers.iter().position(|it| it.blocker == blocker) else {
            return;
        };
        if outline.is_full_cell() {
            let part = ChunkPart::of_cell(anchor);
            self.covers[index].full.count(&part, up);
            self.update_solid(&part);
            return;
        }
        for part in outline.parts(anchor, area) {
            self.covers[index].partial.count(&part, up);
            self.update_solid(&part);
        }
    }

    /// Every chunk that some source has a cell in.
    pub(super) fn chunks_in_use(&self) -> Vec<IVec2> {
        let covered = self
            .covers
            .iter()
            .flat_map(|it| it.full.chunks().chain(it.partial.chunks()));
        covered
            .chain(
                self.added
                    .chunks()
                    .chain(self.tall_lowered.chunks())
                    .map(|it| it.0),
            )
            .collect()
    }

    pub(super) fn update_chunk(&mut self, chunk: IVec2) {
        self.update_solid(&ChunkPart {
            chunk,
            rows: 0..CHUNK_SIDE as usize,
            bits: ChunkBits::default(),
        });
    }

    /// Works the rows of `part` out again from all sources.
    #[inline]
    pub(super) fn update_solid(&mut self, part: &ChunkPart) {
        let write = |grids: [&mut BitGrid; 2], bits: [ChunkBits; 2]| {
            for (grid, bits) in grids.into_iter().zip(&bits) {
                grid.set_rows(part.chunk, part.rows.start, &bits[part.rows.clone()]);
            }
        };
        let bits = self.rows_of(part, self.mask, false);
        write([&mut self.full, &mut self.solid], bits);
        if let Some(mut grids) = self.without_lows.take() {
            write(
                grids.each_mut(),
                self.rows_of(part, self.walls_mask(), false),
            );
            self.without_lows = Some(grids);
        }
    }

    /// In the rows of `part`: the cells that are filled, and those that are obstacles.
    #[inline]
    fn rows_of(
        &self,
        ChunkPart { chunk, rows, .. }: &ChunkPart,
        mask: Selection,
        only_terrain: bool,
    ) -> [ChunkBits; 2] {
        let [mut full, mut solid] = [ChunkBits::default(); 2];
        let is_selected = |it: &&Covers| {
            it.blocker.bits() & mask != 0 && (it.blocker.is_terrain || !only_terrain)
        };
        for covers in self.covers.iter().filter(is_selected) {
            let (filled, touched) = (covers.full.counted(*chunk), covers.partial.counted(*chunk));
            for y in rows.clone() {
                full[y] |= filled(y);
                solid[y] |= touched(y);
            }
        }
        let (added, opened) = (self.added.rows_of(*chunk), self.opened.rows_of(*chunk));
        let lowered = self.tall_lowered.rows_of(*chunk);
        let fills_square = u32::from(self.tiling.is_square());
        for y in rows.clone() {
            let by_call = (added[y] * u32::from(mask != 0)) & !opened[y]
                | (lowered[y] * u32::from(mask & TALL_LOWERED != 0));
            full[y] = full[y] & !opened[y] | (by_call * fills_square);
            solid[y] = full[y] | by_call | solid[y] & !opened[y];
        }
        [full, solid]
    }
}
