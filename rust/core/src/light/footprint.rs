use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use glam::IVec2;
use smallvec::{SmallVec, smallvec};

use crate::grid::{CHUNK_SIDE, CellRect, bits_between};
use crate::sight::CellSet;

/// The words before a block's rows.
const HEADER: usize = 3;

/// Up to sixteen columns of up to sixteen rows, counted from a light's cell.
#[derive(Clone)]
pub struct Strip<'a> {
    pub corner: IVec2,
    shift: u32,
    words: &'a [u32],
    rows: Range<usize>,
}

impl Strip<'_> {
    pub const WIDTH: i32 = u16::BITS as i32;
    pub const HEIGHT: usize = 16;

    #[inline(always)]
    pub fn rows(&self) -> impl Iterator<Item = u16> {
        self.words[self.rows.clone()]
            .iter()
            .map(|row| (row >> self.shift) as u16)
    }

    /// Sixteen words, and which of them are its rows. It is for a footprint that was filled.
    #[inline(always)]
    pub fn packed<S: Simd>(&self, simd: S) -> ([u16; Strip::HEIGHT], Range<usize>) {
        let start = self.rows.start.min(self.words.len() - Self::HEIGHT);
        let words = u32x16::from_slice(simd, &self.words[start..][..Self::HEIGHT]) >> self.shift;
        (
            words.to_array().map(|it| it as u16),
            self.rows.start - start..self.rows.end - start,
        )
    }
}

/// The cells that a light sees, in the form that is quickest to add up.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// For each block of up to 32×32 cells: its corner as two `i16`, the columns that it uses, its
    /// height, and its rows of bits. Zeros fill them up to a strip's height, which is then one load.
    words: SmallVec<[u32; 4]>,
}

impl Footprint {
    /// Just the light's own cell.
    pub fn own_cell() -> Self {
        Self {
            words: smallvec![0, 1, 1, 1],
        }
    }

    /// Replaces it with `seen`, which lies within `bounds`.
    #[inline(always)]
    pub fn fill(&mut self, seen: &CellSet, source: IVec2, bounds: CellRect) {
        self.words.clear();
        if bounds.size().max_element() <= CHUNK_SIDE {
            // It then stays where it is in memory, beside those of the lights added with it.
            self.words
                .reserve_exact(Strip::HEIGHT.max(HEADER + bounds.size().y as usize));
        }
        for (origin, rows) in seen.blocks() {
            self.push(origin - source, rows);
        }
        self.words.resize(self.words.len().max(Strip::HEIGHT), 0);
    }

    /// The rectangle around its cells.
    pub fn bounds(&self) -> CellRect {
        self.blocks()
            .fold(CellRect::EMPTY, |all, (corner, columns, rows)| {
                let (left, right) = (columns.trailing_zeros(), columns.ilog2() + 1);
                let block = CellRect::new(
                    IVec2::new(left as i32, 0),
                    IVec2::new(right as i32, rows.len() as i32),
                );
                all.union(block.moved(corner))
            })
    }

    /// Visits strips that start in `area` and hold all its cells there.
    #[inline(always)]
    pub fn each_strip(&self, area: CellRect, mut visit: impl FnMut(Strip)) {
        let words = &self.words[..];
        for (corner, columns, rows) in self.blocks() {
            let CellRect { min, max } = area.moved(-corner);
            let (top, bottom) = (min.y.max(0), max.y.min(rows.len() as i32));
            let mut columns = columns & bits_between(min.x, max.x);
            while columns != 0 {
                let shift = columns.trailing_zeros();
                let mut y = top;
                while y < bottom {
                    let end = bottom.min(y + Strip::HEIGHT as i32);
                    visit(Strip {
                        corner: corner + IVec2::new(shift as i32, y),
                        shift,
                        words,
                        rows: rows.start + y as usize..rows.start + end as usize,
                    });
                    y = end;
                }
                columns &= !(u32::from(u16::MAX) << shift);
            }
        }
    }

    /// Each with its corner, the columns that it uses, and the words that are its rows.
    #[inline(always)]
    fn blocks(&self) -> impl Iterator<Item = (IVec2, u32, Range<usize>)> {
        let (words, mut next) = (&self.words[..], 0);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let &[corner, columns, height] = words.get(next..)?.first_chunk()?;
                let rows = next + HEADER..next + HEADER + height as usize;
                next = rows.end;
                let corner = IVec2::new((corner as i16).into(), ((corner >> 16) as i16).into());
                (height != 0).then_some((corner, columns, rows))
            },
        )
    }

    #[inline(always)]
    fn push(&mut self, corner: IVec2, rows: &[u32]) {
        let used =
            (rows.iter().zip(0..)).fold(0_u32, |used, (&row, y)| used | u32::from(row != 0) << y);
        if used != 0 {
            let (top, bottom) = (used.trailing_zeros(), used.ilog2() + 1);
            let corner = (corner + IVec2::Y * top as i32).as_uvec2();
            let columns = rows.iter().fold(0, |all, row| all | row);
            self.words.extend_from_slice(&[
                corner.x & 0xffff | corner.y << 16,
                columns,
                bottom - top,
            ]);
            self.words
                .extend_from_slice(&rows[top as usize..bottom as usize]);
        }
    }
}
