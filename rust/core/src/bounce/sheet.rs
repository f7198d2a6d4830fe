//! Rectangles of light that are worked on sixteen cells at a time, and a store of those that are still right.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{IVec2, Vec3};

use crate::grid::CellRect;

/// The cells of a *span*, which fill one vector.
pub const SPAN: i32 = 16;
pub const LANES: usize = SPAN as usize;
/// A store that has more sheets than this, or more cells, starts over. The cells take 24 MB.
const MOST_SHEETS: usize = 256;
const MOST_CELLS: usize = 1 << 21;
const MOST_SPARE: usize = 16;

/// Numbers that start on a cache line, as spans within those are read twice as fast. There is a span to spare at
/// each end.
#[derive(Clone, Debug, Default)]
pub struct Lines {
    values: Vec<f32>,
    first: usize,
}

impl Lines {
    /// Its numbers are left as they happen to be.
    pub fn reserve(&mut self, count: usize) {
        self.values
            .resize(self.values.len().max(count + 3 * LANES), 0.0);
        self.first = LANES + self.values.as_ptr().align_offset(4 * LANES) % LANES;
    }

    #[inline(always)]
    pub fn from(&self, index: isize) -> &[f32] {
        &self.values[self.first.wrapping_add_signed(index)..]
    }

    #[inline(always)]
    pub fn mut_from(&mut self, index: usize) -> &mut [f32] {
        &mut self.values[self.first + index..]
    }
}

/// For each row of cells, its red, green and blue rows.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    area: CellRect,
    lines: Lines,
}

impl Sheet {
    /// Its light is left as it happens to be.
    pub fn resize(&mut self, area: CellRect) {
        self.area = area;
        self.lines.reserve(3 * area.area() as usize);
    }

    #[inline]
    pub fn get(&self, cell: IVec2) -> Vec3 {
        let rows = self.lines.from(self.index_of(cell).cast_signed());
        Vec3::from_array(std::array::from_fn(|channel| rows[channel * self.width()]))
    }

    #[inline(always)]
    pub fn span<S: Simd>(&self, simd: S, start: IVec2) -> [f32x16<S>; 3] {
        let width = self.width();
        let rows = &self.lines.from(self.index_of(start).cast_signed())[..2 * width + LANES];
        [
            f32x16::from_slice(simd, &rows[..LANES]),
            f32x16::from_slice(simd, &rows[width..][..LANES]),
            f32x16::from_slice(simd, &rows[2 * width..][..LANES]),
        ]
    }

    /// The three rows of the row of cells from `first`, end to end.
    #[inline(always)]
    pub fn rows_mut(&mut self, first: IVec2) -> &mut [f32] {
        let (index, width) = (self.index_of(first), self.width());
        &mut self.lines.mut_from(index)[..3 * width]
    }

    #[inline(always)]
    fn width(&self) -> usize {
        (self.area.max.x - self.area.min.x) as u32 as usize
    }

    #[inline(always)]
    fn index_of(&self, cell: IVec2) -> usize {
        let offset = cell - self.area.min;
        offset.y as usize * 3 * self.width() + offset.x as usize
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
        let values: usize = self.known.iter().map(|it| it.1.lines.values.len()).sum();
        if self.known.len() > MOST_SHEETS || values > 3 * MOST_CELLS {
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
