//! The bounds of every input, and the errors for what lies past them.

use glam::{DVec2, IVec2, Vec3};

/// The largest radius of a light or a sight query, in cells.
pub const MAX_RADIUS: i32 = 1024;
/// The largest size of either coordinate of a cell.
pub const MAX_CELL: i32 = 1_000_000;
/// The most chunks of 32×32 cells that can hold explored cells: a square of 16,384 cells a side.
pub const MAX_EXPLORED_CHUNKS: usize = 1 << 18;
/// The furthest that light and sight can sink into solids, in cells.
pub const MAX_WALL_DEPTH: f32 = 8.0;
/// The tallest that an obstacle can be, in cells.
pub const MAX_HEIGHT: f32 = 16.0;
/// The longest that a sun's shadow can be, in cells.
pub const MAX_SUN_DISTANCE: f32 = 256.0;
/// The furthest that light can bounce, in cells.
pub const MAX_BOUNCE_DISTANCE: i32 = 32;
/// The largest energy of a light, and the largest channel of a colour.
pub const MAX_INTENSITY: f32 = 1024.0;

/// A value outside the limits. The text names the value and what is allowed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum OutOfRange {
    /// A cell too far from the origin.
    #[error("cell is ({}, {}), but both coordinates must be within ±{MAX_CELL}", .0.x, .0.y)]
    Cell(IVec2),
    /// A position whose cell is too far from the origin, or that is not a number.
    #[error("position is at cell ({}, {}), but both coordinates must be within ±{MAX_CELL}", .0.x, .0.y)]
    Position(DVec2),
    /// A number outside its range, or NaN.
    #[error("{name} is {value}, but must be from 0 to {max}")]
    Number {
        /// What the caller calls it.
        name: &'static str,
        /// The refused value.
        value: f64,
        /// The largest value allowed.
        max: f64,
    },
    /// A colour with a negative, huge or NaN channel.
    #[error("color is ({}, {}, {}), but each channel must be from 0 to {MAX_INTENSITY}", .0.x, .0.y, .0.z)]
    Color(Vec3),
    /// A filter colour that would not dim.
    #[error("color is ({}, {}, {}), but each channel must be from 0 to 1", .0.x, .0.y, .0.z)]
    Filter(Vec3),
    /// An area that would leave too much explored.
    #[error(
        "rect is too large: explored cells must lie in at most {MAX_EXPLORED_CHUNKS} chunks of 32×32"
    )]
    Explored,
}

/// Passes a cell within [`MAX_CELL`].
///
/// # Errors
/// For any other cell.
#[inline]
pub fn check_cell(cell: IVec2) -> Result<IVec2, OutOfRange> {
    (cell.cmpge(IVec2::splat(-MAX_CELL)) & cell.cmple(IVec2::splat(MAX_CELL)))
        .all()
        .then_some(cell)
        .ok_or(OutOfRange::Cell(cell))
}

/// Passes a position in a cell within [`MAX_CELL`].
///
/// # Errors
/// For any other position.
#[inline]
pub fn check_position(position: DVec2) -> Result<DVec2, OutOfRange> {
    let last = DVec2::splat(MAX_CELL.into());
    (position.cmpge(-last) & position.cmplt(last + 1.0))
        .all()
        .then_some(position)
        .ok_or(OutOfRange::Position(position))
}

/// Passes a number from 0 to `max`.
///
/// # Errors
/// For any other number, NaN included.
pub fn check_number(name: &'static str, value: f64, max: f32) -> Result<f32, OutOfRange> {
    let max = f64::from(max);
    (0.0..=max)
        .contains(&value)
        .then_some(value as f32)
        .ok_or(OutOfRange::Number { name, value, max })
}

/// Passes a length from 0 to [`MAX_RADIUS`].
///
/// # Errors
/// For any other length, NaN included.
pub fn check_length(name: &'static str, value: f64) -> Result<f32, OutOfRange> {
    check_number(name, value, MAX_RADIUS as f32)
}

/// Passes a colour whose channels run from 0 to [`MAX_INTENSITY`].
///
/// # Errors
/// For any other colour.
pub fn check_color(color: Vec3) -> Result<Vec3, OutOfRange> {
    (color.cmpge(Vec3::ZERO) & color.cmple(Vec3::splat(MAX_INTENSITY)))
        .all()
        .then_some(color)
        .ok_or(OutOfRange::Color(color))
}

/// Passes a colour whose channels run from 0 to 1.
///
/// # Errors
/// For any other colour.
pub fn check_filter(color: Vec3) -> Result<Vec3, OutOfRange> {
    (check_color(color).ok().filter(|it| it.max_element() <= 1.0)).ok_or(OutOfRange::Filter(color))
}
