//! Rectangles of light that are worked on sixteen cells at a time, and a store of those that are still right.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{IVec2, Vec3};

use crate::grid::CellRect;

/// The cells of a *span*, which fill one vector.
pub const SPAN: i32 = 16;
const LANES: usize = SPAN as usize;
/// Red, green, blue, and how much surface gives them back.
pub const CHANNELS: usize = 4;
/// A store that has more sheets than this, or more cells, starts over. The cells take 32 MB.
const MOST_SHEETS: usize = 256;
const MOST_CELLS: u64 = 1 << 21;
const MOST_SPARE: usize = 16;

/// For each row of cells, a row for each of its channels.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    area: CellRect,
    values: Vec<f32>,
    /// The index of the first. A span can be read up to its own length outside the area.
    first: usize,
}

impl Sheet {
    /// Its values are left as they happen to be.
    pub fn resize(&mut self, area: CellRect) {
        let needed = CHANNELS * area.area() as usize + 3 * LANES;
        if self.values.len() < needed {
            self.values.resize(needed, 0.0);
        }
        // Spans that lie within cache lines are read twice as fast.
        (self.area, self.first) = (
            area,
            LANES + self.values.as_ptr().align_offset(4 * LANES) % LANES,
        );
    }

    #[inline]
    pub fn get(&self, cell: IVec2) -> Vec3 {
        let (index, width) = (self.index_of(cell), self.width());
        Vec3::from_array(std::array::from_fn(|channel| {
            self.values[index + channel * width]
        }))
    }

    #[inline(always)]
    pub fn span<S: Simd>(&self, simd: S, start: IVec2) -> [f32x16<S>; 3] {
        let width = self.width();
        let rows = &self.values[self.index_of(start)..][..2 * width + LANES];
        [
            f32x16::from_slice(simd, &rows[..LANES]),
            f32x16::from_slice(simd, &rows[width..][..LANES]),
            f32x16::from_slice(simd, &rows[2 * width..][..LANES]),
        ]
    }

    /// Sets the first channels.
    #[inline(always)]
    pub fn set_span<S: Simd, const N: usize>(&mut self, start: IVec2, light: [f32x16<S>; N]) {
        let (index, width) = (self.index_of(start), self.width());
        let rows = &mut self.values[index..][..(N - 1) * width + LANES];
        for (channel, light) in light.into_iter().enumerate() {
            light.store_slice(&mut rows[channel * width..][..LANES]);
        }
    }

    /// The channels of the row of cells from `start`, end to end.
    #[inline(always)]
    pub fn rows(&self, start: IVec2) -> &[f32] {
        &self.values[self.index_of(start)..][..CHANNELS * self.width()]
    }

    #[inline(always)]
    pub fn rows_mut(&mut self, start: IVec2) -> &mut [f32] {
        let (index, width) = (self.index_of(start), self.width());
        &mut self.values[index..][..CHANNELS * width]
    }

    #[inline(always)]
    fn width(&self) -> usize {
        (self.area.max.x - self.area.min.x) as u32 as usize
    }

    #[inline(always)]
    fn index_of(&self, cell: IVec2) -> usize {
        let offset = cell - self.area.min;
        (self.first + offset.y as usize * CHANNELS * self.width())
            .wrapping_add_signed(offset.x as isize)
    }
}

/// Sheets, each with the cells that it is right on.
#[derive(Clone, Debug, Default)]
pub struct Sheets {
    known: Vec<(CellRect, Sheet)>,
    spare: Vec<Sheet>,
}

impl Sheets {
    #[inline]
    pub fn find(&self, area: CellRect) -> Option<&Sheet> {
        self.known
            .iter()
            .find(|it| it.0.encloses(area))
            .map(|it| &it.1)
    }

    pub fn spare(&mut self) -> Sheet {
        self.spare.pop().unwrap_or_default()
    }

    pub fn insert(&mut self, area: CellRect, sheet: Sheet) {
        self.known.push((area, sheet));
    }

    /// Forgets all if there are too many.
    pub fn make_room(&mut self) {
        let values: usize = self.known.iter().map(|it| it.1.values.len()).sum();
        if self.known.len() > MOST_SHEETS || values as u64 > CHANNELS as u64 * MOST_CELLS {
            self.clear();
        }
    }

    #[inline]
    pub fn invalidate(&mut self, area: CellRect) {
        if !self.known.is_empty() {
            self.spare.extend(
                self.known
                    .extract_if(.., |it| it.0.intersects(area))
                    .map(|it| it.1),
            );
            self.spare.truncate(MOST_SPARE);
        }
    }

    pub fn clear(&mut self) {
        self.spare.extend(self.known.drain(..).map(|it| it.1));
        self.spare.truncate(MOST_SPARE);
    }
}
