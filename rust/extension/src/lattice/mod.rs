//! Where the cells lie: every conversion between pixels and cells is here.

mod layout;

pub use layout::Layout;

use godot::classes::CanvasItem;
use godot::prelude::*;
use tile_lighter_core::glam::{DAffine2, DMat2, DVec2, IVec2, Mat2};
use tile_lighter_core::limits::{check_cell, check_position};

use crate::input::{Checked, dvec2, ivec2, vector2, vector2i};

/// Keeps a point on a cell's border in that cell, whichever way the inverse transform rounds.
const NUDGE: f64 = 1e-9;
/// How far, in cells, rounding can take a layer near the origin from its place.
const ROUNDING: f64 = 0.01;

/// A grid of cells on a canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    to_global: DAffine2,
    to_cells: DAffine2,
    pub layout: Layout,
}

impl Default for Lattice {
    fn default() -> Self {
        Self::new(DAffine2::IDENTITY)
    }
}

impl Lattice {
    pub fn new(to_global: DAffine2) -> Self {
        let to_cells = if to_global.matrix2.determinant().is_normal() {
            to_global.inverse()
        } else {
            DAffine2::NAN
        };
        Self {
            to_global,
            to_cells,
            layout: Layout::default(),
        }
    }

    pub fn with_layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// The cell of the grid that a script calls `tile`, if that is within the limits.
    #[inline]
    pub fn cell(&self, tile: Vector2i) -> Checked<IVec2> {
        let tile = check_cell(ivec2(tile))?;
        if self.layout.is_plain() {
            return Ok(tile);
        }
        check_cell(self.layout.cell_of(tile)).map_err(|_| {
            format!(
                "cell is {}, but must be within ±1000000 steps along the grid's own axes",
                vector2i(tile)
            )
            .into()
        })
    }

    /// What a script calls `cell`.
    #[inline]
    pub fn tile(&self, cell: IVec2) -> Vector2i {
        vector2i(self.layout.tile_of(cell))
    }

    /// What a script calls each of `cells`, of which there are `count`.
    pub fn tiles(&self, cells: impl Iterator<Item = IVec2>, count: usize) -> Array<Vector2i> {
        let mut tiles = Vec::with_capacity(count);
        cells.for_each(|it| tiles.push(self.tile(it)));
        Array::from(&tiles[..])
    }

    /// What a script calls each of `cells`, row by row.
    pub fn sorted_tiles(&self, cells: impl Iterator<Item = IVec2>) -> Array<Vector2i> {
        let mut tiles: Vec<_> = cells.map(|it| self.tile(it)).collect();
        tiles.sort_unstable_by_key(|tile| (tile.y, tile.x));
        Array::from(&tiles[..])
    }

    /// A global point in cells, if that is within the limits.
    #[inline]
    pub fn position(&self, global: Vector2) -> Checked<DVec2> {
        Ok(check_position(self.position_of(dvec2(global)))?)
    }

    /// From the pixels of a node with this global transform to steps between cells, with true angles.
    pub fn steps_of(&self, node: Transform2D) -> Mat2 {
        self.layout.tiling.metric() * (self.to_cells.matrix2 * affine(node).matrix2).as_mat2()
    }

    /// The rotation from those steps to the node, mirrored if the node is.
    pub fn turn_to(&self, node: Transform2D) -> Mat2 {
        let axes = self.steps_of(node);
        let forward = axes.x_axis.normalize_or([1.0, 0.0].into());
        let hand = if axes.determinant() < 0.0 { -1.0 } else { 1.0 };
        Mat2::from_cols(forward, forward.perp() * hand).transpose()
    }

    /// From cells to squares of `side` global pixels that lie along the tiles' own pixels.
    pub fn cells_to_texels(&self, side: f64) -> DMat2 {
        let to_tiles = self.layout.cells_to_tiles();
        let tile = self.to_global.matrix2 * to_tiles.inverse();
        let texels = DVec2::new(tile.x_axis.length(), tile.y_axis.length()) / side;
        DMat2::from_diagonal(texels.clamp(DVec2::splat(1.0 / 64.0), DVec2::splat(4096.0)))
            * to_tiles
    }

    /// False when a scale of zero has collapsed it.
    pub fn is_usable(&self) -> bool {
        self.to_cells.is_finite()
    }

    pub fn cells_to_global(&self) -> DAffine2 {
        self.to_global
    }

    pub fn global_to_cells(&self) -> DAffine2 {
        self.to_cells
    }

    /// The lengths of a cell's sides, in global pixels.
    pub fn cell_size(&self) -> DVec2 {
        let axes = self.to_global.matrix2;
        DVec2::new(axes.x_axis.length(), axes.y_axis.length())
    }

    /// From cells to the canvas, in cell widths.
    pub fn metric(&self) -> Mat2 {
        (self.to_global.matrix2 / self.cell_size().x).as_mat2()
    }

    /// A global point, in cells.
    #[inline]
    pub fn position_of(&self, global: DVec2) -> DVec2 {
        self.to_cells.transform_point2(global) + NUDGE
    }

    /// The same grid, with its cell `(0, 0)` numbered `offset`.
    pub fn renumbered(&self, offset: IVec2) -> Self {
        Self::new(self.to_global * DAffine2::from_translation(-offset.as_dvec2()))
    }

    /// The number here of the cell `(0, 0)` of `other`, if the two are one grid to within half a pixel.
    pub fn offset_of(&self, other: &Self) -> Option<IVec2> {
        let relative = self.to_cells * other.to_global;
        let half_pixel = (0.5 / self.cell_size().max_element()).min(0.1);
        whole_cells_within(relative.translation, half_pixel.max(ROUNDING))
            .filter(|_| self.layout.tiling == other.layout.tiling)
            .filter(|_| (relative.matrix2).abs_diff_eq(DAffine2::IDENTITY.matrix2, 1e-4))
    }
}

/// A `shift` in cells, if it is whole but for rounding.
pub fn whole_cells(shift: DVec2) -> Option<IVec2> {
    whole_cells_within(shift, ROUNDING)
}

fn whole_cells_within(shift: DVec2, slack: f64) -> Option<IVec2> {
    let whole = shift.round();
    // Godot's transforms are `f32`, so the error grows with the distance.
    let slack = slack + 2e-7 * whole.abs().max_element();
    shift.abs_diff_eq(whole, slack).then_some(whole.as_ivec2())
}

pub fn affine(transform: Transform2D) -> DAffine2 {
    DAffine2::from_cols(
        dvec2(transform.a),
        dvec2(transform.b),
        dvec2(transform.origin),
    )
}

pub fn transform2d(affine: DAffine2) -> Transform2D {
    let [a, b] = [affine.matrix2.x_axis, affine.matrix2.y_axis].map(vector2);
    Transform2D::from_cols(a, b, vector2(affine.translation))
}

/// As `get_global_transform`, which goes stale outside the tree.
pub fn global_transform(item: &CanvasItem) -> Transform2D {
    if item.is_inside_tree() {
        return item.get_global_transform();
    }
    match item.get_parent().map(Gd::try_cast::<CanvasItem>) {
        Some(Ok(parent)) if !item.is_set_as_top_level() => {
            global_transform(&parent) * item.get_transform()
        }
        _ => item.get_transform(),
    }
}
