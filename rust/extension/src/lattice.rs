//! Where the cells lie: every conversion between pixels and cells is here.

use godot::classes::CanvasItem;
use godot::prelude::*;
use tile_lighter_core::glam::{DAffine2, DVec2, IVec2, Mat2};

use crate::input::{dvec2, vector2};

/// Keeps a point on a cell's border in that cell, whichever way the inverse transform rounds.
const NUDGE: f64 = 1e-9;

/// A grid of cells on a canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    to_global: DAffine2,
    to_cells: DAffine2,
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
        }
    }

    /// Cells of `size` pixels, from the origin of a node with this global transform.
    pub fn of_node(global: Transform2D, size: DVec2) -> Self {
        Self::new(affine(global) * DAffine2::from_scale(size))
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

    /// The number here of the cell `(0, 0)` of `other`, if the two are one grid.
    pub fn offset_of(&self, other: &Self) -> Option<IVec2> {
        let relative = self.to_cells * other.to_global;
        let whole = relative.translation.round();
        // Godot's transforms are `f32`, so the error grows with the distance.
        let slack = 0.01 + 2e-7 * whole.abs().max_element();
        (relative
            .matrix2
            .abs_diff_eq(DAffine2::IDENTITY.matrix2, 1e-4)
            && relative.translation.abs_diff_eq(whole, slack))
        .then_some(whole.as_ivec2())
    }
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
