use glam::{I16Vec2, IVec2, UVec2};

use crate::grid::{Bitmap, CHUNK_SIDE, CellRect, ChunkBits};
use crate::sight::CellSet;

/// The words before a block's rows.
const HEADER: usize = 2;

/// Up to sixteen columns of one block, counted from a light's cell.
pub struct Strip<'a> {
    pub corner: IVec2,
    shift: u32,
    rows: &'a [u32],
}

impl Strip<'_> {
    pub const WIDTH: i32 = u16::BITS as i32;

    #[inline(always)]
    pub fn rows(&self) -> impl Iterator<Item = u16> {
        self.rows.iter().map(|row| (row >> self.shift) as u16)
    }
}

/// The cells that a light sees, in the form that is quickest to add up.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// For each block of up to 32×32 cells: the rectangle around its cells as four `i16`, and its
    /// rows of bits.
    words: Vec<u32>,
}

impl Footprint {
    /// Just the light's own cell.
    pub fn own_cell() -> Self {
        let mut footprint = Self::default();
        footprint.push(IVec2::ZERO, &[1]);
        footprint
    }

    /// Replaces it with the blocks of `seen` that touch `kept`.
    #[inline(always)]
    pub fn fill(&mut self, seen: &CellSet, source: IVec2, kept: CellRect) {
        self.words.clear();
        if kept.size().max_element() <= CHUNK_SIDE {
            // It then stays where it is in memory, beside those of the lights added with it.
            self.words.reserve_exact(HEADER + kept.size().y as usize);
        }
        for (origin, rows) in seen.blocks() {
            if kept.intersects(CellRect::new(origin, origin + CHUNK_SIDE)) {
                self.push(origin - source, rows);
            }
        }
    }

    /// The rectangle around its cells.
    pub fn bounds(&self) -> CellRect {
        self.blocks()
            .fold(CellRect::EMPTY, |all, (block, _)| all.union(block))
    }

    /// Replaces `bitmap` with its cells in `area`, for a light in `cell`.
    #[inline(always)]
    pub fn copy_to(&self, bitmap: &mut Bitmap, cell: IVec2, area: CellRect) {
        bitmap.reset(area);
        self.each_strip(area.moved(-cell), |strip| {
            for (bits, y) in strip.rows().zip(strip.corner.y..) {
                bitmap.insert_bits(cell + strip.corner.with_y(y), bits.into());
            }
        });
    }

    /// Visits strips that start in `area` and hold all its cells there.
    #[inline(always)]
    pub fn each_strip(&self, area: CellRect, mut visit: impl FnMut(Strip)) {
        for (block, rows) in self.blocks() {
            let CellRect { min, max } = area.intersection(block);
            let mut corner = min;
            while corner.cmplt(max).all() {
                let offset = corner - block.min;
                visit(Strip {
                    corner,
                    shift: offset.x as u32,
                    rows: &rows[offset.y as usize..(max.y - block.min.y) as usize],
                });
                corner.x += Strip::WIDTH;
            }
        }
    }

    /// Each with its rows.
    #[inline(always)]
    fn blocks(&self) -> impl Iterator<Item = (CellRect, &[u32])> {
        let mut left = &self.words[..];
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let (&header, rest) = left.split_first_chunk::<HEADER>()?;
                let [min, max] = bytemuck::cast::<_, [I16Vec2; 2]>(header).map(IVec2::from);
                let (rows, rest) = rest.split_at((max.y - min.y) as usize);
                left = rest;
                Some((CellRect::new(min, max), rows))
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
