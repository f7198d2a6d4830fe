//! Follows one segment from cell to cell.

use glam::IVec2;

use super::{SightRules, WallShape};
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
pub fn has_line_of_sight(obstacles: &BitGrid, from: IVec2, to: IVec2, rules: SightRules) -> bool {
    is_clear(from, to, rules, 1, |cell| obstacles.contains(cell).into())
}

/// Whether the `opacity` of the cells between two adds up to less than `limit`. Those that the segment only touches
/// count as its clearer side does.
#[inline]
pub fn is_clear(
    from: IVec2,
    to: IVec2,
    rules: SightRules,
    limit: u64,
    opacity: impl Fn(IVec2) -> u64,
) -> bool {
    let mut sums = [0; 3];
    walk(from, to, rules.wall_shape, |cell, contact| {
        sums[contact as usize] += opacity(cell);
        sums[Contact::Crosses as usize] < limit
    });
    let [crossed, left, right] = sums;
    crossed + left.min(right) * u64::from(!rules.has_gaps()) < limit
}

/// Visits the cells that the segment meets between its ends, while `visit` gives true.
#[inline]
pub fn walk(
    from: IVec2,
    to: IVec2,
    shape: WallShape,
    mut visit: impl FnMut(IVec2, Contact) -> bool,
) {
    let ([first, second], steps) = shape.split(to - from);
    let (rings, width) = (steps.element_sum(), shape.width_across(steps));
    // In each ring `cell` is the nearest to the segment, which passes `miss / rings` of a cell toward `second` of it.
    let (mut cell, mut miss) = (from, 0);
    for _ in 1..rings {
        miss += steps.y;
        let turns = 2 * miss > rings;
        cell += if turns { second } else { first };
        miss -= rings * i32::from(turns);
        let contact = |miss: i32| match miss {
            _ if 6 * miss.abs() < width => Contact::Crosses,
            0.. => Contact::TouchesLeft,
            _ => Contact::TouchesRight,
        };
        let side = miss.signum();
        if !visit(cell, contact(miss))
            || 6 * (rings - miss.abs()) <= width
                && !visit(cell + (second - first) * side, contact(miss - rings * side))
        {
            return;
        }
    }
}
