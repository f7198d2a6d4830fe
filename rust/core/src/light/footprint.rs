use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use glam::{I16Vec2, IVec2, UVec2};

use crate::grid::{CHUNK_SIDE, CellRect, ChunkBits};
use crate::sight::CellSet;

/// The words before a block's rows.
const HEADER: usize = 2;

/// Up to sixteen columns of up to sixteen rows, counted from a light's cell.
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
    /// For each block of up to 32×32 cells: the rectangle around its cells as four `i16`, and its
    /// rows of bits. Zeros follow, so that a strip is one load and every walk ends the same way.
    words: Vec<u32>,
}

impl Footprint {
    /// Just the light's own cell.
    pub fn own_cell() -> Self {
        let mut footprint = Self::default();
        footprint.push(IVec2::ZERO, &[1]);
        footprint
    }

    /// Replaces it with `seen`, which lies within `bounds`.
    #[inline(always)]
    pub fn fill(&mut self, seen: &CellSet, source: IVec2, bounds: CellRect) {
        self.words.clear();
        if bounds.size().max_element() <= CHUNK_SIDE {
            // It then stays where it is in memory, beside those of the lights added with it.
            self.words
                .reserve_exact(Strip::HEIGHT.max(2 * HEADER + bounds.size().y as usize));
        }
        for (origin, rows) in seen.blocks() {
            self.push(origin - source, rows);
        }
        self.words
            .resize((self.words.len() + HEADER).max(Strip::HEIGHT), 0);
    }

    /// The rectangle around its cells.
    pub fn bounds(&self) -> CellRect {
        self.blocks()
            .fold(CellRect::EMPTY, |all, (block, _)| all.union(block))
    }

    /// Visits strips that start in `area` and hold all its cells there.
    #[inline(always)]
    pub fn each_strip(&self, area: CellRect, mut visit: impl FnMut(Strip)) {
        let words = &self.words[..];
        for (block, first_row) in self.blocks() {
            let CellRect { min, max } = area.intersection(block);
            let mut corner = min;
            while corner.cmplt(max).all() {
                let offset = corner - block.min;
                let first = first_row + offset.y as usize;
                visit(Strip {
                    corner,
                    shift: offset.x as u32,
                    words,
                    rows: first..first + Strip::HEIGHT.min((max.y - corner.y) as usize),
                });
                corner.x += Strip::WIDTH;
                if corner.x >= max.x {
                    corner = min.with_y(corner.y + Strip::HEIGHT as i32);
                }
            }
        }
    }

    /// Each with the word that is its first row.
    #[inline(always)]
    fn blocks(&self) -> impl Iterator<Item = (CellRect, usize)> {
        let (words, mut next) = (&self.words[..], 0);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let header: [u32; HEADER] = *words.get(next..)?.first_chunk()?;
                let [min, max] = bytemuck::cast::<_, [I16Vec2; 2]>(header).map(IVec2::from);
                let first_row = next + HEADER;
                next = first_row + (max.y - min.y) as usize;
                (next > first_row).then_some((CellRect::new(min, max), first_row))
            },
        )
    }

    #[inline(always)]
    fn push(&mut self, corner: IVec2, rows: &[u32]) {
        let used =
            (rows.iter().zip(0..)).fold(0_u32, |used, (&row, y)| used | u32::from(row != 0) << y);
        if used != 0 {
            let columns = rows.iter().fold(0, |all, row| all | row);
            let min = UVec2::new(columns.trailing_zeros(), used.trailing_zeros());
            let max = UVec2::new(columns.ilog2(), used.ilog2()) + 1;
            let block = [min, max].map(|it| (corner + it.as_ivec2()).as_i16vec2());
            self.words
                .extend_from_slice(&bytemuck::cast::<_, [u32; HEADER]>(block));
            // A loop over all the rows predicts better than one over those in use.
            let mut shifted = ChunkBits::default();
            (shifted.iter_mut().zip(rows)).for_each(|(to, row)| *to = row >> min.x);
            self.words
                .extend_from_slice(&shifted[min.y as usize..max.y as usize]);
        }
    }
}
