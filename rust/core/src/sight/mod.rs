//! Which cells a cell sees.
//!
//! B is in sight of A when the segment between their centres crosses the inside of no obstacle
//! other than A and B. Sight is symmetric, and no rounding decides it.

mod cell_set;
mod line;
mod near;
mod seam;
mod sink;
mod sweep;
mod wavefront;

pub use cell_set::CellSet;
pub use line::has_line_of_sight;
pub(crate) use sink::WallDepth;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::IVec2;

use crate::grid::{BitGrid, CHUNK_SIDE, CellRect};
use crate::limits::MAX_RADIUS;

/// The choices that the sight rule leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SightRules {
    /// Whether a segment passes when obstacles touch it on both sides, as in a diagonal wall.
    pub diagonal_gaps: bool,
    /// Whether obstacles are seen: those in sight, and those with an open cell in sight one step
    /// nearer the source.
    pub light_walls: bool,
}

impl Default for SightRules {
    fn default() -> Self {
        Self {
            diagonal_gaps: false,
            light_walls: true,
        }
    }
}

/// How far a cast looks: the cells within both a box and a disc around the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    half_size: IVec2,
    radius_squared: i32,
}

impl Reach {
    /// One more than the limit, as a light may stand off its cell's centre.
    const LONGEST: i32 = MAX_RADIUS + 1;

    /// The cells whose centres are at most `radius` from the source's, cut off past the limit.
    #[inline]
    pub fn disc(radius: f32) -> Self {
        let radius = f64::from(radius).clamp(0.0, f64::from(Self::LONGEST));
        Self {
            half_size: IVec2::splat(radius as i32),
            radius_squared: (radius * radius) as i32,
        }
    }

    /// The cells at most `half_size` from the source on each axis, cut off past the limit.
    pub fn rectangle(half_size: IVec2) -> Self {
        let half_size = half_size.clamp(IVec2::ZERO, IVec2::splat(Self::LONGEST));
        Self {
            half_size,
            radius_squared: half_size.length_squared(),
        }
    }

    /// The box of a shape whose row `y` holds the cells less than `widths[y]` from the source.
    pub fn of_widths(widths: &[i32]) -> Self {
        let widest = widths.iter().copied().fold(0, i32::max);
        Self::rectangle(IVec2::new(widest, widths.len() as i32) - 1)
    }

    /// The box around the cells in reach of `source`.
    pub fn bounds(self, source: IVec2) -> CellRect {
        CellRect::new(source - self.half_size, source + self.half_size + 1)
    }

    /// Whether the cell at `offset` from the source is in reach.
    fn holds(self, offset: IVec2) -> bool {
        offset.abs().cmple(self.half_size).all() && offset.length_squared() <= self.radius_squared
    }

    /// One that holds all of this when it is measured from a cell `offset` away.
    pub(crate) fn as_seen_from(self, offset: IVec2) -> Self {
        if offset == IVec2::ZERO {
            return self;
        }
        Self::rectangle(self.half_size + offset.abs())
    }

    /// For each row from the source's, how many columns from the source's are in reach.
    fn row_widths(self) -> Vec<i32> {
        let room = (0..=self.half_size.y).map(|y| self.radius_squared - y * y);
        let widths = room.map(|it| {
            it.checked_isqrt()
                .map_or(0, |it| it.min(self.half_size.x) + 1)
        });
        widths.collect()
    }

    /// No further on either axis than the cells of `area`, which counts from the source.
    pub(crate) fn cut_to(self, area: CellRect) -> Self {
        Self {
            half_size: self.half_size.min(area.min.abs().max((area.max - 1).abs())),
            ..self
        }
    }

    /// Whether it fits a chunk-sized square, where a cast is several times as quick.
    #[inline]
    pub(crate) fn is_near(self) -> bool {
        self.half_size.max_element() <= near::HALF_SIZE
    }

    /// How many columns of a quadrant are in reach in each of `rows`, and a fraction.
    #[inline(always)]
    fn widths<S: Simd, F: SimdFloat<S, Element = f32>>(self, rows: F) -> F {
        let room = (-(rows * rows) + self.radius_squared as f32).max(0.0);
        let widths = room.sqrt().min(self.half_size.x as f32) + 1.0;
        (rows.simd_le(self.half_size.y as f32)).select(widths, F::splat(rows.token(), 0.0))
    }
}

/// The sight kernel and its scratch space. Once warm, a cast allocates nothing.
#[derive(Clone, Debug)]
pub struct Caster {
    level: Level,
    seam: Box<seam::Seam>,
}

impl Default for Caster {
    fn default() -> Self {
        Self::with_level(crate::simd::level())
    }
}

impl Caster {
    /// A caster on the given instruction set. The default is [`crate::simd::level`].
    pub fn with_level(level: Level) -> Self {
        Self {
            level,
            seam: seam::Seam::new(),
        }
    }

    /// Replaces `seen` with the cells in reach that `source` sees. Its own cell is open to it.
    pub fn cast(
        &mut self,
        obstacles: &BitGrid,
        source: IVec2,
        reach: Reach,
        rules: SightRules,
        seen: &mut CellSet,
    ) {
        if reach.is_near() {
            return dispatch!(self.level, simd => {
                let rows = near::cast(simd, obstacles, source, reach, rules);
                seen.reset(source, CHUNK_SIDE);
                seen.push(source - near::HALF_SIZE, &rows, true);
            });
        }
        let cast = sweep::Cast {
            obstacles,
            source,
            reach,
            light_walls: rules.light_walls,
        };
        let seam = &mut *self.seam;
        if rules.diagonal_gaps {
            dispatch!(self.level, simd => cast.sweep::<_, true>(simd, seam, seen));
        } else {
            dispatch!(self.level, simd => cast.sweep::<_, false>(simd, seam, seen));
        }
    }
}
