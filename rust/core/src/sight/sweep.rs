//! Drives the wavefront over the grid: four mirrored quadrants in step, in bands of one row a lane.
//!
//! At step `s` of a band, lane `i` is at column `s − i`. A band starts where rays first enter it
//! and stops when none is left, so the work follows what is seen, not the radius.

use fearless_simd::prelude::*;
use glam::IVec2;

use super::seam::{DARK_COLUMN, Seam};
use super::wavefront::{EVERY_RAY, NO_RAYS, Wavefront, Wedges};
use super::{CellSet, Reach};
use crate::grid::BitGrid;

/// The columns that a lane holds at a time.
pub const STRIP: i32 = u32::BITS as i32;

/// Whether each quadrant runs (left, up).
const QUADRANTS: [(bool, bool); 4] = [(false, false), (true, false), (false, true), (true, true)];

/// The columns of the seam, both ends included, that rays may leave.
#[derive(Clone, Copy)]
pub struct Opening {
    first: i32,
    last: i32,
}

impl Opening {
    pub const CLOSED: Self = Self {
        first: i32::MAX,
        last: -2,
    };
    pub const ALL: Self = Self {
        first: 0,
        last: i32::MAX,
    };
}

pub struct Cast<'a> {
    pub obstacles: &'a BitGrid,
    pub source: IVec2,
    pub reach: Reach,
    pub light_walls: bool,
}

/// One strip of a band in one quadrant, a row of bits in each lane.
#[derive(Clone, Copy)]
pub struct Strip<S: Simd> {
    pub walls: S::u32s,
    pub in_sight: S::u32s,
}

/// The state of one band, from its first step to its last.
pub struct Band<S: Simd> {
    simd: S,
    top: i32,
    /// The row of each lane.
    rows: S::f32s,
    /// How many columns of each row are in reach.
    widths: S::i32s,
    entry: Opening,
    /// The floors in the last column of the strip that was emitted last, and in the row above it.
    floor_behind: [S::u32s; 4],
}

impl Cast<'_> {
    #[inline(always)]
    pub fn sweep<S: Simd, const GAPS: bool>(&self, simd: S, seam: &mut Seam, seen: &mut CellSet) {
        let height = S::u32s::LEN as i32;
        seen.reset(self.source, height);
        let (mut top, mut entry) = (0, Opening::CLOSED);
        while top + height <= self.reach.half_size.y {
            entry = self.sweep_band::<S, GAPS, true>(simd, top, entry, seam, seen);
            if entry.last < 0 {
                return;
            }
            top += height;
        }
        self.sweep_band::<S, GAPS, false>(simd, top, entry, seam, seen);
    }

    /// Sweeps the rows from `top`. With `HANDS_ON`, fills the seam for the next band.
    #[inline(always)]
    fn sweep_band<S: Simd, const GAPS: bool, const HANDS_ON: bool>(
        &self,
        simd: S,
        top: i32,
        entry: Opening,
        seam: &mut Seam,
        seen: &mut CellSet,
    ) -> Opening {
        let last_lane = S::u32s::LEN as i32 - 1;
        let lanes = S::u32s::from_fn(simd, |lane| lane as u32);
        let mut band = self.band(simd, top, entry, lanes);
        let zero = S::u32s::splat(simd, 0);
        let row_ends = band.widths + lanes.cast_signed();
        let end = (band.widths.simd_gt(0))
            .select(row_ends, zero.cast_signed())
            .reduce_max();

        // The first band starts one step out, with every ray leaving the source's cell.
        let at_source = top == 0;
        let mut fronts = [Wavefront::new(simd, EVERY_RAY); 4];
        for (quadrant, front) in fronts.iter_mut().enumerate() {
            if at_source {
                front.advance::<GAPS>(
                    NO_RAYS,
                    &Wedges::new(band.rows, 0.0),
                    S::mask32s::splat(simd, true),
                );
            } else {
                *front = Wavefront::new(simd, seam.get(quadrant, entry.first));
            }
        }
        let mut step = if at_source { 1 } else { entry.first };
        let source_bit = zero.shift_elements_right::<1>(u32::from(at_source));
        let mut fresh_sight = source_bit;

        // While lane 0 crosses a strip, each later lane first finishes the strip before.
        let ahead = !zero >> lanes;
        let mut probe = (zero + 1) << ((zero + step as u32 - lanes) & (STRIP as u32 - 1));
        let first_strip = step / STRIP;
        let mut index = first_strip;
        let mut strips = [Strip::<S> {
            walls: zero,
            in_sight: zero,
        }; 4];
        let mut exit = Opening::CLOSED;
        loop {
            let mut before = strips;
            let mut skewed = strips;
            for quadrant in 0..4 {
                let walls = self.read(simd, quadrant, index, top) & !fresh_sight;
                strips[quadrant].walls = walls;
                skewed[quadrant] = Strip {
                    walls: walls & ahead | before[quadrant].walls & !ahead,
                    in_sight: fresh_sight,
                };
            }
            fresh_sight = zero;

            let strip_end = end.min((index + 1) * STRIP);
            let mut dark = false;
            while step < strip_end && !dark {
                let wedges = Wedges::new(band.rows, (top + step) as f32);
                let entering = if step < entry.last {
                    step + 1
                } else {
                    DARK_COLUMN
                };
                let (mut reached, column) = (zero.cast_signed(), step - last_lane);
                for (quadrant, front) in fronts.iter_mut().enumerate() {
                    let Strip { walls, in_sight } = &mut skewed[quadrant];
                    *in_sight = front
                        .at_centre(&wedges)
                        .select(*in_sight | probe, *in_sight);
                    reached |= front.reached();
                    let open = (*walls & probe).simd_eq(zero);
                    let leaving =
                        front.advance::<GAPS>(seam.get(quadrant, entering), &wedges, open);
                    if HANDS_ON {
                        // The last lane trails the first, so this overwrites only what was already read.
                        seam.set::<S>(quadrant, column, leaving);
                    }
                }
                let alive = reached.simd_gt(0).to_bitmask();
                if HANDS_ON && alive >> last_lane != 0 {
                    exit.first = exit.first.min(column);
                    exit.last = column;
                }
                dark = alive == 0 && step >= entry.last;
                probe = probe << 1 | probe >> (STRIP as u32 - 1);
                step += 1;
            }

            for quadrant in 0..4 {
                before[quadrant].in_sight |= skewed[quadrant].in_sight & !ahead;
                strips[quadrant].in_sight = skewed[quadrant].in_sight & ahead;
            }
            if index > first_strip {
                self.emit::<S, HANDS_ON>(&mut band, index - 1, &before, seam, seen);
            }
            // Walls one column past the last ray may be lit, and so need their strip.
            if (dark || step >= end) && step < (index + 1) * STRIP {
                self.emit::<S, HANDS_ON>(&mut band, index, &strips, seam, seen);
                return exit;
            }
            index += 1;
        }
    }

    #[inline(always)]
    pub fn band<S: Simd>(&self, simd: S, top: i32, entry: Opening, lanes: S::u32s) -> Band<S> {
        let rows = (lanes.cast_signed() + top).to_float::<S::f32s>();
        let zero = S::u32s::splat(simd, 0);
        Band {
            simd,
            top,
            rows,
            widths: self.reach.widths(rows).to_int(),
            entry,
            floor_behind: [zero; 4],
        }
    }

    /// The top left cell of a strip, as it lies in the grid.
    #[inline(always)]
    fn origin<S: Simd>(&self, quadrant: usize, strip: i32, top: i32) -> IVec2 {
        let (left, up) = QUADRANTS[quadrant];
        let near = IVec2::new(strip * STRIP, top);
        let far = near + IVec2::new(STRIP, S::u32s::LEN as i32) - 1;
        self.source
            + IVec2::new(
                if left { -far.x } else { near.x },
                if up { -far.y } else { near.y },
            )
    }

    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, quadrant: usize, strip: i32, top: i32) -> S::u32s {
        let origin = self.origin::<S>(quadrant, strip, top);
        let rows = self.obstacles.rows_at(simd, origin);
        mirror::<S>(rows, quadrant)
    }

    /// Applies the wall rule and the reach to a finished strip, and adds it to `seen`.
    #[inline(always)]
    pub fn emit<S: Simd, const HANDS_ON: bool>(
        &self,
        band: &mut Band<S>,
        index: i32,
        strips: &[Strip<S>; 4],
        seam: &mut Seam,
        seen: &mut CellSet,
    ) {
        let ones = S::u32s::splat(band.simd, !0);
        let widths = band.widths - index * STRIP;
        let beyond = (-widths + STRIP).max(0).min(STRIP - 1).cast_unsigned();
        let in_reach = widths.simd_gt(0).select(ones >> beyond, !ones);

        let floors = &mut seam.floors[index as usize];
        let entered = (band.entry.first / STRIP..=band.entry.last / STRIP).contains(&index);
        let floors_above = if entered { *floors } else { [0; 4] };
        for (quadrant, &Strip { walls, in_sight }) in strips.iter().enumerate() {
            let floor = in_sight & !walls;
            if HANDS_ON {
                floors[quadrant] = floor[S::u32s::LEN - 1];
            }
            let mut cells = floor;
            if self.light_walls {
                let near = floor | floor.shift_elements_right::<1>(floors_above[quadrant]);
                cells |= in_sight | walls & (near | near << 1 | band.floor_behind[quadrant]);
                band.floor_behind[quadrant] = near >> (STRIP as u32 - 1);
            }
            cells &= in_reach;
            // The quadrants share their axes: keep one copy.
            let (left, up) = QUADRANTS[quadrant];
            if left && index == 0 {
                cells &= !1;
            }
            if up && band.top == 0 {
                cells &= ones.shift_elements_right::<1>(0);
            }
            seen.push(
                self.origin::<S>(quadrant, index, band.top),
                mirror::<S>(cells, quadrant).as_slice(),
                cells.simd_ne(0).any_true(),
            );
        }
    }
}

/// Turns rows of the grid into rows of a quadrant that runs right and down, or back.
#[inline(always)]
fn mirror<S: Simd>(rows: S::u32s, quadrant: usize) -> S::u32s {
    let (left, up) = QUADRANTS[quadrant];
    let rows = if left { rows.reverse_bits() } else { rows };
    if up { rows.reverse() } else { rows }
}
