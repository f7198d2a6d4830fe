use glam::IVec2;
use smallvec::SmallVec;

use crate::grid::{CHUNK_SIDE, CellRect};
use crate::sight::CellSet;

/// Up to sixteen cells of one row, counted from a light's cell.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub x: i16,
    pub y: i16,
    pub bits: u16,
}

impl Span {
    pub const WIDTH: i32 = u16::BITS as i32;
}

/// The cells that a light sees, in the form that is quickest to add up.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// In bands of [`CHUNK_SIDE`] rows, from the top.
    spans: SmallVec<[Span; 2]>,
}

impl Footprint {
    /// Just the light's own cell.
    pub fn own_cell() -> Self {
        Self {
            spans: smallvec::smallvec![Span {
                x: 0,
                y: 0,
                bits: 1
            }],
        }
    }

    /// Replaces it with `seen`, which lies within `bounds`.
    pub fn fill(&mut self, seen: &CellSet, source: IVec2, bounds: CellRect) {
        self.spans.clear();
        let bounds = bounds.intersection(seen.bounds());
        for square in bounds.moved(-bounds.min).blocks(CHUNK_SIDE).cells() {
            let corner = bounds.min + square * CHUNK_SIDE;
            let offset = corner - source;
            for (mut row, y) in seen.window(corner).into_iter().zip(offset.y..) {
                while row != 0 {
                    let first = row.trailing_zeros();
                    self.spans.push(Span {
                        x: (offset.x + first as i32) as i16,
                        y: y as i16,
                        bits: (row >> first) as u16,
                    });
                    row &= !(u32::from(u16::MAX) << first);
                }
            }
        }
    }

    /// Some spans, among them all those in the rows from `top` up to `bottom`.
    #[inline(always)]
    pub fn near_rows(&self, top: i32, bottom: i32) -> &[Span] {
        let mut spans = &self.spans[..];
        if spans.len() > 4 * CHUNK_SIDE as usize {
            // Rows are out of order only within a band, so a band's margin makes the search safe.
            spans = &spans[spans.partition_point(|it| i32::from(it.y) < top - CHUNK_SIDE)..];
            spans = &spans[..spans.partition_point(|it| i32::from(it.y) < bottom + CHUNK_SIDE)];
        }
        spans
    }
}
