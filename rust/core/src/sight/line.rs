use glam::IVec2;

use crate::grid::BitGrid;

/// Whether `to` is in sight of `from`. Neither end blocks, and the answer is the same both ways.
pub fn has_line_of_sight(obstacles: &BitGrid, from: IVec2, to: IVec2, diagonal_gaps: bool) -> bool {
    let (span, step) = ((to - from).abs(), (to - from).signum());
    let (across, down) = (step.with_y(0), step.with_x(0));
    // Positive while the segment leaves `cell` through a side, and zero through the corner.
    let mut lean = span.x - span.y;
    let (mut touched_left, mut touched_right) = (false, false);
    let mut cell = from;
    while cell != to {
        if cell != from && obstacles.contains(cell) {
            return false;
        }
        if lean == 0 && !diagonal_gaps {
            touched_left |= obstacles.contains(cell + across);
            touched_right |= obstacles.contains(cell + down);
        }
        let (goes_across, goes_down) = (i32::from(lean >= 0), i32::from(lean <= 0));
        cell += across * goes_across + down * goes_down;
        lean += 2 * (span.x * goes_down - span.y * goes_across);
    }
    !(touched_left && touched_right)
}
