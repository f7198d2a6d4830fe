//! The step of the sight kernel: from one diagonal of a quadrant to the next.
//!
//! Name a ray by `t = y / (x + y)`. The cells of the diagonal `x + y = k` then split the rays
//! evenly: the inside of cell `y` is crossed by just those from `(y − ½) / k` to `(y + ½) / k`.
//! Every nearer obstacle is wider than that wedge, so it cannot cut the wedge in two, and the rays
//! that reach a cell are one interval. That interval follows from those of the cell above and the
//! cell before, with no branch, so a vector holds one row in each lane.
//!
//! Each `t` is one correctly rounded division of exact numbers. Two that differ do so by at least
//! `1 / 2k²`, which is more than an `f32` step up to `k = 2896`, so they compare as the fractions do.

use fearless_simd::prelude::*;

/// The bits of a positive `f32` sort as it does. Taken from this, they sort the other way.
const TURN: i32 = f32::MAX.to_bits() as i32;
/// Stands for the ray along the first row, so that it can be told from that row's edge, at 0.
const ON_AXIS: f32 = 1e-20;

/// An interval of rays, as how far it reaches to each side. Both are above 0, or both are 0 for no
/// rays. So a union is the larger of each, and a mask empties it.
#[derive(Clone, Copy, Debug)]
pub struct Rays<T> {
    pub low: T,
    pub high: T,
}

pub const NO_RAYS: Rays<i32> = Rays { low: 0, high: 0 };
pub const EVERY_RAY: Rays<i32> = Rays {
    low: TURN - (ON_AXIS * 1e-6).to_bits() as i32,
    high: 1_f32.to_bits() as i32,
};

/// The rays that matter to each cell of a diagonal, each as an interval of one.
#[derive(Clone, Copy)]
pub struct Wedges<S: Simd> {
    low: Rays<S::i32s>,
    centre: Rays<S::i32s>,
    high: Rays<S::i32s>,
    /// Through the far corner. Lower rays go on along the row, and higher ones to the next row.
    corner: Rays<S::i32s>,
}

impl<S: Simd> Wedges<S> {
    #[inline(always)]
    pub fn new(rows: S::f32s, diagonal: f32) -> Self {
        Self {
            low: lone::<S>((rows - 0.5).max(0.0) / diagonal),
            centre: lone::<S>(rows.max(ON_AXIS) / diagonal),
            high: lone::<S>((rows + 0.5) / diagonal),
            corner: lone::<S>((rows + 0.5) / (diagonal + 1.0)),
        }
    }
}

#[inline(always)]
fn lone<S: Simd>(ray: S::f32s) -> Rays<S::i32s> {
    let high: S::i32s = ray.bitcast();
    Rays {
        low: -high + TURN,
        high,
    }
}

/// What reaches the cells of a diagonal in one quadrant.
#[derive(Clone, Copy)]
pub struct Wavefront<S: Simd>(Rays<S::i32s>);

impl<S: Simd> Wavefront<S> {
    /// A front with `first` in its first lane and no rays in the others.
    #[inline(always)]
    pub fn new(simd: S, first: Rays<i32>) -> Self {
        let none = S::i32s::splat(simd, 0);
        Self(Rays {
            low: none.shift_elements_right::<1>(first.low),
            high: none.shift_elements_right::<1>(first.high),
        })
    }

    /// Not 0 in the lanes that any ray reaches.
    #[inline(always)]
    pub fn reached(&self) -> S::i32s {
        self.0.high
    }

    #[inline(always)]
    pub fn at_centre(&self, wedges: &Wedges<S>) -> S::mask32s {
        self.0.low.simd_gt(wedges.centre.low - 1) & self.0.high.simd_gt(wedges.centre.high - 1)
    }

    /// Moves past the diagonal of `wedges`. `entering` reaches the first lane of the next one from
    /// the row before it. Gives what each lane passes to the row after it.
    ///
    /// A lone ray is touched on both sides, so it counts only with `GAPS`. An obstacle then lets
    /// out the one along each edge of its wedge.
    #[inline(always)]
    pub fn advance<const GAPS: bool>(
        &mut self,
        entering: Rays<i32>,
        wedges: &Wedges<S>,
        open: S::mask32s,
    ) -> Rays<S::i32s> {
        let (Rays { low, high }, corner) = (self.0, wedges.corner);
        let (goes_along, goes_onward, along_end, onward_end) = if GAPS {
            (
                low.simd_ge(open.select(corner.low, wedges.low.low)),
                high.simd_ge(open.select(corner.high, wedges.high.high)),
                open.select(corner.high, wedges.low.high),
                open.select(corner.low, wedges.high.low),
            )
        } else {
            (
                open & low.simd_gt(corner.low),
                open & high.simd_gt(corner.high),
                corner.high,
                corner.low,
            )
        };
        let none = S::i32s::splat(low.token(), 0);
        let onward = Rays {
            low: goes_onward.select(low.min(onward_end), none),
            high: goes_onward.select(high, none),
        };
        let above = Rays {
            low: onward.low.shift_elements_right::<1>(entering.low),
            high: onward.high.shift_elements_right::<1>(entering.high),
        };
        self.0 = Rays {
            low: goes_along.select(above.low.max(low), above.low),
            high: goes_along.select(high.min(along_end), above.high),
        };
        onward
    }
}
