use glam::IVec2;
use smallvec::{SmallVec, smallvec};

use crate::grid::{CHUNK_SIDE, CellRect, bits_between};
use crate::sight::CellSet;

/// Up to sixteen columns of some rows, counted from a light's cell.
#[derive(Clone, Copy)]
pub struct Strip<'a> {
    pub corner: IVec2,
    shift: u32,
    rows: &'a [u32],
}

impl Strip<'_> {
    pub const WIDTH: i32 = u16::BITS as i32;

    #[inline(always)]
    pub fn rows(self) -> impl Iterator<Item = u16> {
        self.rows.iter().map(move |row| (row >> self.shift) as u16)
    }
}

/// The cells that a light sees, in the form that is quickest to add up.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// For each block of up to 32×32 cells: its corner as two `i16`, the columns that it uses, its
    /// height, and its rows of bits.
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
            self.words.reserve_exact(3 + bounds.size().y as usize);
            return self.push(bounds.min - source, &seen.window(bounds.min));
        }
        for (origin, rows) in seen.blocks() {
            self.push(origin - source, rows);
        }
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
        for (corner, columns, rows) in self.blocks() {
            let CellRect { min, max } = area.moved(-corner);
            let (top, bottom) = (min.y.max(0), max.y.min(rows.len() as i32));
            let mut columns = columns & bits_between(min.x, max.x);
            while columns != 0 && top < bottom {
                let shift = columns.trailing_zeros();
                visit(Strip {
                    corner: corner + IVec2::new(shift as i32, top),
                    shift,
                    rows: &rows[top as usize..bottom as usize],
                });
                columns &= !(u32::from(u16::MAX) << shift);
            }
        }
    }

    /// Each with its corner, and the columns that it uses.
    #[inline(always)]
    fn blocks(&self) -> impl Iterator<Item = (IVec2, u32, &[u32])> {
        let mut words = &self.words[..];
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let (&[corner, columns, height], rest) = words.split_first_chunk()?;
                let rows;
                (rows, words) = rest.split_at(height as usize);
                Some((
                    IVec2::new((corner as i16).into(), ((corner >> 16) as i16).into()),
                    columns,
                    rows,
                ))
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
