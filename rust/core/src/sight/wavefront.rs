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

/// The rays from `low` to `high`.
#[derive(Clone, Copy, Debug)]
pub struct Rays<T> {
    pub low: T,
    pub high: T,
}

pub const NO_RAYS: Rays<f32> = Rays {
    low: f32::INFINITY,
    high: f32::NEG_INFINITY,
};

/// The rays that cross each cell of a diagonal, and the one through its centre.
#[derive(Clone, Copy)]
pub struct Wedges<S: Simd> {
    low: S::f32s,
    centre: S::f32s,
    high: S::f32s,
}

impl<S: Simd> Wedges<S> {
    #[inline(always)]
    pub fn new(rows: S::f32s, diagonal: f32) -> Self {
        Self {
            low: (rows - 0.5) / diagonal,
            centre: rows / diagonal,
            high: (rows + 0.5) / diagonal,
        }
    }
}

/// What leaves the cells of a diagonal in one quadrant.
///
/// An obstacle lets out only the ray along each edge of its wedge, which counts with `GAPS`.
#[derive(Clone, Copy)]
pub struct Wavefront<S: Simd> {
    /// Into the next cell of the same row.
    along: Rays<S::f32s>,
    /// Into the next row.
    onward: Rays<S::f32s>,
}

/// The lanes that a step lit.
pub struct Lit<S: Simd> {
    pub by_any_ray: S::mask32s,
    pub at_centre: S::mask32s,
}

impl<S: Simd> Wavefront<S> {
    /// A front with `first` in its first lane and no rays in the others.
    #[inline(always)]
    pub fn new(simd: S, first: Rays<f32>) -> Self {
        let rays = Rays {
            low: S::f32s::splat(simd, NO_RAYS.low).shift_elements_right::<1>(first.low),
            high: S::f32s::splat(simd, NO_RAYS.high).shift_elements_right::<1>(first.high),
        };
        Self {
            along: rays,
            onward: rays,
        }
    }

    /// What the last lane passes to the row after it.
    #[inline(always)]
    pub fn leaving(&self) -> Rays<f32> {
        let last = S::f32s::LEN - 1;
        Rays {
            low: self.onward.low[last],
            high: self.onward.high[last],
        }
    }

    /// Moves to the next diagonal. `entering` comes from the row before the first lane.
    #[inline(always)]
    pub fn advance<const GAPS: bool>(
        &mut self,
        entering: Rays<f32>,
        wedges: &Wedges<S>,
        open: S::mask32s,
    ) -> Lit<S> {
        let above = Rays {
            low: (self.onward.low.shift_elements_right::<1>(entering.low)).max(wedges.low),
            high: self.onward.high.shift_elements_right::<1>(entering.high),
        };
        let before = Rays {
            low: self.along.low,
            high: self.along.high.min(wedges.high),
        };
        let from_above = has_rays::<S, GAPS>(above);
        let from_before = has_rays::<S, GAPS>(before);
        let low = from_above.select(above.low, before.low);
        let high = from_before.select(before.high, above.high);

        self.along = Rays {
            low,
            high: open.select(high, wedges.low),
        };
        self.onward = Rays {
            low: open.select(low, wedges.high),
            high,
        };
        let by_any_ray = from_above | from_before;
        Lit {
            by_any_ray,
            at_centre: by_any_ray & low.simd_le(wedges.centre) & high.simd_ge(wedges.centre),
        }
    }
}

/// A lone ray is touched on both sides, so it counts only with `GAPS`.
#[inline(always)]
fn has_rays<S: Simd, const GAPS: bool>(rays: Rays<S::f32s>) -> S::mask32s {
    if GAPS {
        rays.low.simd_le(rays.high)
    } else {
        rays.low.simd_lt(rays.high)
    }
}
