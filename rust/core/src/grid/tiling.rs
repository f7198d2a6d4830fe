//! The shape of cells, and all that follows from it. `tiling.gdshaderinc` has the same formulas.
//!
//! Every grid is numbered along two axes, so that a step is the same offset everywhere. For six-sided cells those
//! are *axial* coordinates: the axes lie 60° apart, and `(1, −1)` is a step too. The centre of a cell is always
//! [`centre_of`] it. The *square* of a cell is the positions from `cell` to `cell + 1`. Per-pixel light indexes its
//! polygons by squares, whatever the cells are.

use glam::{DVec2, IVec2, Mat2, Vec2, Vec2Swizzles, Vec3};

use super::{CellRect, cell_at, centre_of};

/// The steps to the six neighbours, each 60° on from the one before.
const HEX_STEPS: [IVec2; 6] = [
    IVec2::X,
    IVec2::Y,
    IVec2::new(-1, 1),
    IVec2::NEG_X,
    IVec2::NEG_Y,
    IVec2::new(1, -1),
];
const SQUARE_STEPS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// The distance between two rows of hexagons: √3 / 2.
pub const ROW_SPACING: f32 = 0.866_025_4;
/// How far a hexagon's tips stand out past the middle between two rows, in rows.
pub const HEXAGON_TIP: f32 = 1.0 / 6.0;

/// The shape of a grid's cells.
///
/// ```
/// use tile_lighter_core::glam::{dvec2, ivec2};
/// use tile_lighter_core::grid::Tiling;
///
/// assert_eq!(Tiling::Squares.cell_at(dvec2(0.9, 0.8)), ivec2(0, 0));
/// assert_eq!(Tiling::Hexagons.cell_at(dvec2(0.9, 0.8)), ivec2(1, 0));
/// assert_eq!(Tiling::Hexagons.steps_to(ivec2(3, -2)), 3);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tiling {
    /// Squares, or isometric diamonds.
    #[default]
    Squares,
    /// Hexagons, in axial coordinates.
    Hexagons,
    /// Half-offset squares in rows along X. They have the neighbours, the distances and the sight of hexagons.
    BrickRows,
    /// The same in columns along Y.
    BrickColumns,
}

impl Tiling {
    /// Whether a cell has four neighbours, and not six.
    #[inline(always)]
    pub fn is_square(self) -> bool {
        self == Self::Squares
    }

    /// The steps to the cells that share a side with one.
    #[inline]
    pub fn neighbours(self) -> &'static [IVec2] {
        if self.is_square() {
            &SQUARE_STEPS
        } else {
            &HEX_STEPS
        }
    }

    /// Whether the cell at `offset` is the cell itself, or shares a side or a corner with it.
    #[inline]
    pub fn touches(self, offset: IVec2) -> bool {
        offset.abs().max_element() <= 1 && (self.is_square() || offset.element_sum().abs() <= 1)
    }

    /// The fewest steps between neighbours that lead to the cell at `offset`.
    #[inline]
    pub fn steps_to(self, offset: IVec2) -> i32 {
        if self.is_square() {
            offset.abs().element_sum()
        } else {
            offset.abs().max_element().max(offset.element_sum().abs())
        }
    }

    /// From offsets on the grid to a plane in which every step is 1 long, and angles are true.
    #[inline(always)]
    pub fn metric(self) -> Mat2 {
        if self.is_square() {
            Mat2::IDENTITY
        } else {
            Mat2::from_cols(Vec2::X, Vec2::new(0.5, ROW_SPACING))
        }
    }

    /// The most that either coordinate changes over a `length`.
    #[inline(always)]
    pub fn extent(self, length: f32) -> f32 {
        if self.is_square() {
            length
        } else {
            length * (1.0 / ROW_SPACING)
        }
    }

    /// The cell that holds `position`.
    #[inline(always)]
    pub fn cell_at(self, position: DVec2) -> IVec2 {
        if self.is_square() {
            cell_at(position)
        } else {
            self.locate(position).0
        }
    }

    /// The squares that the cells of `area` overlap, or the cells that its squares do.
    #[inline]
    pub fn overlapping(self, area: CellRect) -> CellRect {
        if self.is_square() {
            area
        } else {
            area.grown(1)
        }
    }

    /// The corners of the cell `(0, 0)`, in order. A brick has one in the middle of each long side too.
    pub fn corners(self) -> Vec<Vec2> {
        if self.is_square() {
            return vec![Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        }
        let (shoulder, tip) = (0.5 - self.tip(), 0.5 + self.tip());
        let half = [
            Vec2::new(0.5, -shoulder),
            Vec2::new(0.5, shoulder),
            Vec2::new(0.0, tip),
        ];
        let mut corners: Vec<_> = (half.into_iter().chain(half.map(|it| -it)))
            .map(|it| self.row_axes() * it + 0.5)
            .collect();
        if self == Self::BrickColumns {
            corners.reverse();
        }
        corners
    }

    /// For six-sided cells: the step along a row, and the one straight across to the next.
    pub(crate) fn row_axes(self) -> Mat2 {
        Mat2::from_cols(self.swapped(Vec2::X), self.swapped(Vec2::new(-0.5, 1.0)))
    }

    /// A six-sided cell is the points whose offset from its centre is within ±1 along each of these.
    pub(crate) fn slabs(self) -> [Vec2; 3] {
        let (along, slant) = (Vec2::new(1.0, 0.5), 4.0 * self.tip());
        let across = [slant, -slant].map(|it| (Vec2::Y + it * along) / (0.5 + self.tip()));
        [2.0 * along, across[0], across[1]].map(|it| self.swapped(it))
    }

    /// The cell that holds `position`, and where in it that is, from 0 to 1 on each axis. For that a six-sided cell is
    /// squeezed into a rectangle, so that neighbours still meet in the same points.
    pub(crate) fn locate(self, position: DVec2) -> (IVec2, Vec2) {
        if self.is_square() {
            let cell = cell_at(position);
            return (cell, (position - cell.as_dvec2()).as_vec2());
        }
        let corner = cell_at(position - 0.5);
        let offset = self.swapped((position - centre_of(corner)).as_vec2());
        let in_row = |row: f32| {
            let across = offset.y - row;
            let along = offset.x + across / 2.0;
            let column = f32::from(along >= 0.5);
            let along = along - column;
            (
                Vec2::new(column, row),
                Vec2::new(along, across / (2.0 * half_height(along, self.tip()))) + 0.5,
            )
        };
        let (step, in_cell) = Some(in_row(0.0))
            .filter(|it| it.1.y < 1.0)
            .unwrap_or_else(|| in_row(1.0));
        (corner + self.swapped(step).as_ivec2(), in_cell)
    }

    /// The corner of its cell that a point `in_cell` is nearest to, and the cells that meet there.
    pub(crate) fn corner_near(self, in_cell: Vec2) -> Corner {
        let from_centre = in_cell * 2.0 - 1.0;
        if self.is_square() {
            let side = from_centre.signum().as_ivec2();
            return Corner {
                steps: [IVec2::ZERO, side.with_y(0), side.with_x(0), side],
                share: from_centre.abs(),
            };
        }
        // The point's offset in a true hexagon, and then in steps toward the two nearest neighbours.
        let across = from_centre.y * half_height(from_centre.x / 2.0, HEXAGON_TIP);
        let offset = self.swapped(Vec2::new((from_centre.x - across) / 2.0, across));
        let [first, second] = sector_of(&HEX_STEPS, |it| it.as_vec2().perp_dot(offset) >= 0.0);
        let steps = Vec2::new(
            offset.perp_dot(second.as_vec2()),
            first.as_vec2().perp_dot(offset),
        );
        // The centre, the two sides' middles and the corner are a kite. This inverts the bilinear map onto that.
        let lead = 2.0 * (steps.x - steps.y);
        let share = ((3.0 - lead) - ((3.0 - lead).powi(2) - 24.0 * steps.y).max(0.0).sqrt()) / 2.0;
        Corner {
            steps: [IVec2::ZERO, first, second, IVec2::ZERO],
            share: Vec2::new(share + lead, share).clamp(Vec2::ZERO, Vec2::ONE),
        }
    }

    /// What the shaders are given: 1 if cells have six neighbours, how far their tips stand out, and 1 if their
    /// rows run along Y.
    pub fn uniform(self) -> Vec3 {
        Vec3::new(
            (!self.is_square()).into(),
            self.tip(),
            (self == Self::BrickColumns).into(),
        )
    }

    fn tip(self) -> f32 {
        HEXAGON_TIP * f32::from(self == Self::Hexagons)
    }

    /// Between the grid's axes and those in which rows run along X.
    fn swapped(self, vector: Vec2) -> Vec2 {
        if self == Self::BrickColumns {
            vector.yx()
        } else {
            vector
        }
    }
}

/// One corner of a cell, and a point between that and the centre.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner {
    /// To the cell itself, to the two whose sides end at the corner, and to the one diagonally across. Where three cells
    /// meet, the last is zero.
    pub steps: [IVec2; 4],
    /// How far the point is from the centre toward each of those sides.
    pub share: Vec2,
}

/// Half the height in rows of a six-sided cell, at this offset `along` its row.
fn half_height(along: f32, tip: f32) -> f32 {
    0.5 + tip * (1.0 - 4.0 * along.abs())
}

/// The two of `directions`, which run once round, that something lies between. `is_past` tells whether it is up to a
/// half turn on from one.
#[inline]
pub(crate) fn sector_of(directions: &[IVec2], is_past: impl Fn(IVec2) -> bool) -> [IVec2; 2] {
    let mut sectors =
        (0..directions.len()).map(|it| [directions[it], directions[(it + 1) % directions.len()]]);
    sectors
        .find(|&[first, second]| is_past(first) && !is_past(second))
        .unwrap_or([directions[0], directions[1]])
}
