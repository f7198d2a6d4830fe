use std::sync::LazyLock;

use glam::IVec2;

use crate::grid::{BitGrid, CHUNK_SIDE, CellRect, columns_from, within_chunk};

/// A segment that fits a square of this side is looked up, rather than walked.
const SHORT: i32 = 16;
/// From the upper end of a short segment to the lower.
const SHORT_SPANS: CellRect = CellRect::new(IVec2::new(1 - SHORT, 0), IVec2::splat(SHORT));

/// For each short segment and each [`Contact`], the cells of its box as rows of bits.
static SHORT_CONTACTS: LazyLock<Vec<[[u16; SHORT as usize]; 3]>> = LazyLock::new(|| {
    let contacts_of = |span: IVec2| {
        let mut contacts = [[0; SHORT as usize]; 3];
        walk(IVec2::ZERO, span, |cell, contact| {
            contacts[contact as usize][cell.y as usize] |= 1 << (cell.x - span.x.min(0));
            true
        });
        contacts
    };
    SHORT_SPANS.cells().map(contacts_of).collect()
});

/// How a segment meets a cell.
#[derive(Clone, Copy)]
pub enum Contact {
    Crosses,
    TouchesLeft,
    TouchesRight,
}

/// Whether `to` is in sight of `from`. Neither end blocks, and the answer is the same both ways.
#[inline]
pub fn has_line_of_sight(obstacles: &BitGrid, from: IVec2, to: IVec2, diagonal_gaps: bool) -> bool {
    let (from, to) = if from.y <= to.y {
        (from, to)
    } else {
        (to, from)
    };
    let mut met = [false; 3];
    if SHORT_SPANS.contains(to - from) {
        let corner = from.min(to);
        let [left, right] =
            [corner, corner + IVec2::X * CHUNK_SIDE].map(|it| obstacles.rows_from(it));
        let shift = within_chunk(corner).0;
        let walls: [u16; SHORT as usize] =
            std::array::from_fn(|y| columns_from(shift, left[y], right[y]) as u16);
        for (met, rows) in met
            .iter_mut()
            .zip(&SHORT_CONTACTS[SHORT_SPANS.index_of(to - from)])
        {
            *met = rows
                .iter()
                .zip(walls)
                .fold(0, |any, (row, walls)| any | row & walls)
                != 0;
        }
    } else {
        walk(from, to, |cell, contact| {
            met[contact as usize] |= obstacles.contains(cell);
            !met[Contact::Crosses as usize]
        });
    }
    let [crosses, left, right] = met;
    !crosses && (diagonal_gaps || !(left && right))
}

/// Visits the cells that the segment meets between its ends, while `visit` gives true.
#[inline]
pub fn walk(from: IVec2, to: IVec2, mut visit: impl FnMut(IVec2, Contact) -> bool) {
    let (span, step) = ((to - from).abs(), (to - from).signum());
    let (across, down) = (step.with_y(0), step.with_x(0));
    // Positive while the segment leaves `cell` through a side, and zero through the corner.
    let mut lean = span.x - span.y;
    let mut cell = from;
    while cell != to && (cell == from || visit(cell, Contact::Crosses)) {
        if lean == 0 {
            visit(cell + across, Contact::TouchesLeft);
            visit(cell + down, Contact::TouchesRight);
        }
        let (goes_across, goes_down) = (i32::from(lean >= 0), i32::from(lean <= 0));
        cell += across * goes_across + down * goes_down;
        lean += 2 * (span.x * goes_down - span.y * goes_across);
    }
}
