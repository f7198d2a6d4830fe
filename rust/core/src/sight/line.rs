use glam::IVec2;

use crate::grid::BitGrid;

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
    let mut met = [false; 3];
    walk(from, to, |cell, contact| {
        met[contact as usize] |= obstacles.contains(cell);
        !met[Contact::Crosses as usize]
    });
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
