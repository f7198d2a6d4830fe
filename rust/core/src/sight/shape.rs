//! The part of its cell that an obstacle blocks.
//!
//! Each shape cuts the plane around a source into *sectors*. In one, a cell is some steps along the first side plus some
//! along the second, and its *ring* is the number of those steps. Only nearer rings can hide a cell.

use glam::IVec2;

use crate::grid::{Tiling, sector_of};

const AXES_AND_DIAGONALS: [IVec2; 8] = [
    IVec2::X,
    IVec2::ONE,
    IVec2::Y,
    IVec2::new(-1, 1),
    IVec2::NEG_X,
    IVec2::NEG_ONE,
    IVec2::NEG_Y,
    IVec2::new(1, -1),
];

/// The part of its cell that an obstacle blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WallShape {
    /// All of a square.
    #[default]
    Square,
    /// The diamond inside a square. Open cells are seen as in Albert Ford's symmetric shadowcasting, which has no blind
    /// corners, and sees through diagonal walls.
    Bevelled,
    /// A hexagon, in axial coordinates. A scene chooses this by its [`Tiling`].
    Hexagon,
}

impl WallShape {
    /// The sides of its sectors, once round.
    pub(super) fn sides(self) -> &'static [IVec2] {
        match self {
            Self::Square => Tiling::Squares.neighbours(),
            Self::Bevelled => &AXES_AND_DIAGONALS,
            Self::Hexagon => Tiling::Hexagons.neighbours(),
        }
    }

    /// The sides of the sector that holds `offset`, and the steps along each that lead there.
    #[inline]
    pub(super) fn split(self, offset: IVec2) -> ([IVec2; 2], IVec2) {
        if self == Self::Square {
            return (
                [offset.signum().with_y(0), offset.signum().with_x(0)],
                offset.abs(),
            );
        }
        let [first, second] = sector_of(self.sides(), |it| it.perp_dot(offset) >= 0);
        (
            [first, second],
            IVec2::new(offset.perp_dot(second), first.perp_dot(offset)),
        )
    }

    /// How far a cell reaches along its ring to either side of a segment of these `steps`, in sixths of a cell over the
    /// segment's rings.
    #[inline]
    pub(super) fn width_across(self, steps: IVec2) -> i32 {
        if self == Self::Hexagon {
            2 * (steps.element_sum() + steps.max_element())
        } else {
            3 * steps.element_sum()
        }
    }

    /// The two rays that touch the cell at this `place` along its `ring`. A ray is named by its place over its ring.
    ///
    /// Each is one correctly rounded division of whole numbers, so those that are equal on paper are equal here.
    #[inline]
    pub(super) fn shadow(self, ring: i32, place: i32) -> [f64; 2] {
        let ray = |along: i32, out: i32| f64::from(6 * place + along) / f64::from(6 * ring + out);
        if self == Self::Hexagon {
            [ray(-2, 2).min(ray(-4, -2)), ray(2, -2).max(ray(4, 2))]
        } else {
            [ray(-3, 0), ray(3, 0)]
        }
    }

    /// The steps from the cell at `offset` to its neighbours that are nearer the source. Some may be zero.
    pub(super) fn steps_nearer(self, offset: IVec2) -> [IVec2; 3] {
        if self == Self::Hexagon {
            let ([first, second], steps) = self.split(offset);
            return [
                -first * steps.x.signum(),
                -second * steps.y.signum(),
                IVec2::ZERO,
            ];
        }
        let nearer = -offset.signum();
        [nearer.with_y(0), nearer.with_x(0), nearer]
    }
}
