//! Finds, a row of bits at a time, the cells that light may reach from anywhere in some cells.
//!
//! A ray never turns back. One that is steeper than 45° crosses at most one column border in each
//! row, and a shallower one at least one. Every path through open cells that keeps to one of these
//! rules is followed, so the result holds all that rays reach, and a wedge more behind each gap.

use crate::grid::{Bitmap, CellRect, bits_between};

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub struct ReachFinder {
    /// The cells at which steep and shallow paths enter the next row.
    entries: Vec<[u32; 2]>,
}

impl ReachFinder {
    /// Replaces `reached` with the `open` cells that a ray from an open cell of `sources` may cross.
    pub fn find(&mut self, open: &mut Bitmap, sources: CellRect, reached: &mut Bitmap) {
        let area = open.area();
        reached.reset(area);
        let CellRect { min, max } = sources.intersection(area);
        let (mut from, mut to) = (min.x - area.min.x, max.x - area.min.x);
        // Paths run to the right, as carries do. A mirror gives those to the left.
        for _ in 0..2 {
            let seeds = CellRect::new(min.with_x(from), max.with_x(to));
            self.sweep(open, seeds, min.y..area.max.y, reached);
            self.sweep(open, seeds, (area.min.y..max.y).rev(), reached);
            open.mirror();
            reached.mirror();
            (from, to) = (area.size().x - to, area.size().x - from);
        }
    }

    /// The columns of `seeds` count from the bitmaps' first.
    fn sweep(
        &mut self,
        open: &Bitmap,
        seeds: CellRect,
        rows: impl Iterator<Item = i32>,
        reached: &mut Bitmap,
    ) {
        self.entries.clear();
        self.entries.resize(open.row_words(), [0; 2]);
        for y in rows {
            let has_seeds = (seeds.min.y..seeds.max.y).contains(&y);
            let (mut steep_carry, mut shallow_carry, mut any) = (0, 0, 0);
            let words = (open.row(y).iter().zip(reached.row_mut(y))).zip(&mut self.entries);
            for (((&open, reached), [steep, shallow]), x) in words.zip((0..).step_by(32)) {
                let seeded = if has_seeds {
                    bits_between(seeds.min.x - x, seeds.max.x - x) & open
                } else {
                    0
                };
                let entered = *steep & open | seeded;
                *steep = entered | (entered << 1 | steep_carry) & open;
                steep_carry = entered >> 31;

                // Adding a bit to a run of open cells carries it to the run's end.
                let entered = (*shallow | shallow_carry) & open | seeded;
                let crossed = (open.wrapping_add(entered) ^ open) & open | entered;
                *shallow = (crossed << 1 | shallow_carry) & open | seeded;
                shallow_carry = crossed >> 31;

                *reached |= *steep | crossed;
                any |= *steep | *shallow;
            }
            if any == 0 && !has_seeds {
                return;
            }
        }
    }
}
