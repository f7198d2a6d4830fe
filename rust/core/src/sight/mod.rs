//! Which cells a cell sees.
//!
//! B is in sight of A when the segment between their centres crosses the inside of no obstacle
//! other than A and B. Sight is symmetric, and no rounding decides it.

mod cell_set;
mod hazed;
mod hexagons;
mod line;
mod near;
mod near_hexagons;
mod octants;
mod seam;
mod shape;
mod sink;
mod sweep;
mod wavefront;

pub use cell_set::CellSet;
pub(crate) use hazed::{HazeSweep, is_hazed};
pub use line::has_line_of_sight;
pub use shape::WallShape;
pub(crate) use sink::WallDepth;

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::IVec2;

use crate::grid::{BitGrid, CellRect, Tiling};
use crate::limits::MAX_RADIUS;

/// The choices that the sight rule leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SightRules {
    /// Whether a segment passes when obstacles touch it on both sides, as in a diagonal wall. It counts
    /// only for [`WallShape::Square`].
    pub diagonal_gaps: bool,
    /// Whether obstacles are seen: those in sight, and those with an open cell in sight one step
    /// nearer the source.
    pub light_walls: bool,
    /// The part of its cell that an obstacle blocks.
    pub wall_shape: WallShape,
}

impl SightRules {
    #[inline]
    pub(crate) fn has_gaps(self) -> bool {
        self.diagonal_gaps && self.wall_shape == WallShape::Square
    }

    /// With the wall shape that `tiling` calls for.
    pub fn on(self, tiling: Tiling) -> Self {
        let wall_shape = match self.wall_shape {
            _ if !tiling.is_square() => WallShape::Hexagon,
            WallShape::Hexagon => WallShape::Square,
            chosen => chosen,
        };
        Self { wall_shape, ..self }
    }
}

impl Default for SightRules {
    fn default() -> Self {
        Self {
            diagonal_gaps: false,
            light_walls: true,
            wall_shape: WallShape::Square,
        }
    }
}

/// How far a cast looks: the cells within both a box and a disc around the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    half_size: IVec2,
    radius_squared: i32,
    /// Whether the disc is round among hexagons.
    is_axial: bool,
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
            is_axial: false,
        }
    }

    /// As [`Self::disc`], with the distances of `tiling`. Cast it by rules that are [`SightRules::on`] the same.
    #[inline]
    pub fn disc_on(tiling: Tiling, radius: f32) -> Self {
        let disc = Self::disc(radius);
        if tiling.is_square() {
            return disc;
        }
        Self {
            half_size: IVec2::splat((4.0 * f64::from(disc.radius_squared) / 3.0).sqrt() as i32),
            is_axial: true,
            ..disc
        }
    }

    /// The cells at most `half_size` from the source on each axis, cut off past the limit.
    pub fn rectangle(half_size: IVec2) -> Self {
        let half_size = half_size.clamp(IVec2::ZERO, IVec2::splat(Self::LONGEST));
        Self {
            half_size,
            radius_squared: half_size.length_squared(),
            is_axial: false,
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
        let skew = offset.element_product() * i32::from(self.is_axial);
        offset.abs().cmple(self.half_size).all()
            && offset.length_squared() + skew <= self.radius_squared
    }

    /// One that holds all of this when it is measured from a cell `offset` away.
    pub(crate) fn as_seen_from(self, offset: IVec2) -> Self {
        if offset == IVec2::ZERO {
            return self;
        }
        // A disc among hexagons is wider than the limit, and their kernel has none.
        let half_size = (self.half_size + offset.abs()).min(IVec2::splat(if self.is_axial {
            i32::MAX
        } else {
            Self::LONGEST
        }));
        Self {
            half_size,
            radius_squared: half_size.length_squared(),
            is_axial: false,
        }
    }

    /// The columns in reach in the row `y`. Both count from the source.
    #[inline]
    pub(crate) fn columns(self, y: i32) -> Range<i32> {
        // Among hexagons each row lies half a cell further along, and rows are √3 / 2 apart.
        let shift = y * i32::from(self.is_axial);
        let room = 4 * self.radius_squared - 4 * y * y + shift * shift;
        if room < 0 || y.abs() > self.half_size.y {
            return 0..0;
        }
        let half_cells = f64::from(room).sqrt() as i32;
        (-((half_cells + shift) >> 1)).max(-self.half_size.x)
            ..((half_cells - shift) >> 1).min(self.half_size.x) + 1
    }

    /// The farthest along either axis that a cell can be which is `aside` along the other, or −1.
    #[inline]
    fn farthest_at(self, aside: i32) -> i32 {
        let room = self.radius_squared - aside * aside;
        if room < 0 || aside > self.half_size.min_element() {
            return -1;
        }
        (f64::from(room).sqrt() as i32).min(self.half_size.max_element())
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
    octants: octants::OctantSweep,
    hexagons: hexagons::HexSweep,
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
            octants: octants::OctantSweep::default(),
            hexagons: hexagons::HexSweep::default(),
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
        let cast = sweep::Cast {
            obstacles,
            source,
            reach,
            light_walls: rules.light_walls,
        };
        if reach.is_near() {
            return if rules.wall_shape == WallShape::Hexagon {
                dispatch!(self.level, simd => seen.set_near(source, &near_hexagons::cast(simd, &cast)))
            } else {
                dispatch!(self.level, simd => seen.set_near(source, &near::cast(simd, obstacles, source, reach, rules)))
            };
        }
        let seam = &mut *self.seam;
        match rules.wall_shape {
            WallShape::Square if rules.diagonal_gaps => {
                dispatch!(self.level, simd => cast.sweep::<_, true>(simd, seam, seen))
            }
            WallShape::Square => {
                dispatch!(self.level, simd => cast.sweep::<_, false>(simd, seam, seen))
            }
            WallShape::Bevelled => {
                dispatch!(self.level, simd => self.octants.cast(simd, &cast, seam, seen))
            }
            WallShape::Hexagon => dispatch!(self.level, _ => self.hexagons.cast(&cast, seen)),
        }
    }
}
