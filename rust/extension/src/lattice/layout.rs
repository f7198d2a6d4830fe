//! How a TileSet numbers its tiles.
//!
//! The core works on a grid in which a step is the same offset everywhere. Isometric tiles are its squares, turned
//! and squashed, and hexagons are its axial cells. Most layouts number them another way.

use godot::classes::tile_set::{TileOffsetAxis, TileShape};
use godot::classes::{TileMapLayer, TileSet};
use tile_lighter_core::glam::{DAffine2, DMat2, DVec2, IVec2};
use tile_lighter_core::grid::{CellRect, Tiling};

use crate::input::{dvec2, vector2i};

/// For a tile's x and y, the step on the grid when that number goes from 0 to 1, and from 0 to 2.
type Steps = [[IVec2; 2]; 2];
const PLAIN: Steps = [[IVec2::X, IVec2::new(2, 0)], [IVec2::Y, IVec2::new(0, 2)]];

/// Godot lays the rows of hexagons this share of a tile apart.
const HEXAGON_PITCH: f64 = 0.75;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layout {
    pub tiling: Tiling,
    /// See [`Self::cells_to_tiles`].
    axes: DMat2,
    /// `None` if tiles have the grid's own numbers.
    steps: Option<Steps>,
}

impl Layout {
    /// The layer's layout, and the map from its grid to its pixels.
    pub fn of(layer: &TileMapLayer, tile_set: &TileSet) -> (Self, DAffine2) {
        let size = DMat2::from_diagonal(dvec2(tile_set.get_tile_size().to_vector2()));
        let mut layout = Self::of_shape(tile_set);
        let axes = size * layout.axes;
        if layout == Self::default() {
            return (layout, DAffine2::from_mat2(axes));
        }
        let centre = |tile| dvec2(layer.map_to_local(vector2i(tile)));
        let (first, to_cells) = (centre(IVec2::ZERO), axes.inverse());
        let steps =
            PLAIN.map(|tiles| tiles.map(|it| (to_cells * (centre(it) - first)).round().as_ivec2()));
        layout.steps = Some(steps).filter(|&it| it != PLAIN);
        (
            layout,
            DAffine2::from_mat2_translation(axes, first - axes * DVec2::splat(0.5)),
        )
    }

    /// A layout that is right in all but its numbers.
    pub fn of_shape(tile_set: &TileSet) -> Self {
        let has_columns = || tile_set.get_tile_offset_axis() == TileOffsetAxis::VERTICAL;
        let staggered = |pitch: f64| {
            if has_columns() {
                [pitch, 0.5, 0.0, 1.0]
            } else {
                [1.0, 0.0, 0.5, pitch]
            }
        };
        let (tiling, axes) = match tile_set.get_tile_shape() {
            TileShape::ISOMETRIC => (Tiling::Squares, [0.5, 0.5, -0.5, 0.5]),
            TileShape::HEXAGON => (Tiling::Hexagons, staggered(HEXAGON_PITCH)),
            TileShape::HALF_OFFSET_SQUARE if has_columns() => {
                (Tiling::BrickColumns, staggered(1.0))
            }
            TileShape::HALF_OFFSET_SQUARE => (Tiling::BrickRows, staggered(1.0)),
            _ => return Self::default(),
        };
        Self {
            tiling,
            axes: DMat2::from_cols_array(&axes),
            steps: None,
        }
    }

    /// From the grid's axes to widths and heights of the box around a tile.
    pub fn cells_to_tiles(&self) -> DMat2 {
        self.axes
    }

    pub fn is_plain(&self) -> bool {
        self.steps.is_none()
    }

    /// The cell of the grid that `tile` is.
    #[inline]
    pub fn cell_of(&self, tile: IVec2) -> IVec2 {
        let Some([x, y]) = &self.steps else {
            return tile;
        };
        let (odd, pairs) = (tile & 1, tile >> 1_u32);
        x[0] * odd.x + x[1] * pairs.x + y[0] * odd.y + y[1] * pairs.y
    }

    /// Undoes [`Self::cell_of`].
    #[inline]
    pub fn tile_of(&self, cell: IVec2) -> IVec2 {
        let Some([x, y]) = &self.steps else {
            return cell;
        };
        // Four tiles fill the parallelogram of the double steps.
        let sign = x[1].perp_dot(y[1]).signum();
        let mut tiles = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .into_iter()
            .filter_map(|odd| {
                let rest = cell - x[0] * odd.x - y[0] * odd.y;
                let doubled = IVec2::new(rest.perp_dot(y[1]), x[1].perp_dot(rest)) * sign;
                (doubled & 3 == IVec2::ZERO).then_some(doubled / 2 + odd)
            });
        tiles.next().unwrap_or_default()
    }

    /// A rectangle of the grid that holds all of `tiles`.
    pub fn cells_around(&self, tiles: CellRect) -> CellRect {
        self.around(tiles, Self::cell_of)
    }

    /// A rectangle of tiles that holds all of `cells`.
    #[inline]
    pub fn tiles_around(&self, cells: CellRect) -> CellRect {
        self.around(cells, Self::tile_of)
    }

    #[inline]
    fn around(&self, area: CellRect, map: impl Fn(&Self, IVec2) -> IVec2) -> CellRect {
        if self.is_plain() || area.is_empty() {
            return area;
        }
        let (first, last) = (area.min, area.max - 1);
        let corners = [first, first.with_x(last.x), first.with_y(last.y), last];
        // Staggered rows stray from a straight line by less than a tile.
        (corners
            .into_iter()
            .map(|it| CellRect::of_cell(map(self, it))))
        .fold(CellRect::EMPTY, CellRect::union)
        .grown(i32::from(first != last))
    }
}
