//! Shares a canvas among its lighters, so that no point is darkened twice.
//!
//! Each claims the rectangle around its tiles before a frame is drawn. A point is lit by the lighter whose
//! rectangle is nearest, and of those that hold it by the smallest.

use std::collections::BTreeMap;
use std::sync::Mutex;

use godot::prelude::*;
use tile_lighter_core::glam::{DAffine2, DVec2, Vec4};
use tile_lighter_core::grid::CellRect;
use tile_lighter_core::picture::layout::MAX_TERRITORIES;

use crate::lattice::Lattice;
use crate::{Few, lock};

static CLAIMS: Mutex<BTreeMap<InstanceId, Territory>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy)]
pub struct Territory {
    canvas: Rid,
    /// Lighters that no viewport draws together, as for two teams, do not share.
    visibility_layer: u32,
    /// To pixels along the grid's axes, from the rectangle's centre.
    from_canvas: DAffine2,
    half_size: DVec2,
    centre: DVec2,
}

impl Territory {
    /// With no `cells` it is the point where the lighter stands.
    pub fn new(lighter: &Node2D, lattice: &Lattice, cells: CellRect) -> Self {
        let half = cells.size().as_dvec2() / 2.0;
        let centre = if cells.is_empty() {
            crate::input::dvec2(lighter.get_global_position())
        } else {
            lattice
                .cells_to_global()
                .transform_point2(cells.min.as_dvec2() + half)
        };
        let axes = (DAffine2::from_scale(lattice.cell_size()) * lattice.global_to_cells()).matrix2;
        Self {
            canvas: lighter.get_canvas(),
            visibility_layer: lighter.get_visibility_layer(),
            from_canvas: DAffine2::from_mat2_translation(axes, -(axes * centre)),
            half_size: half * lattice.cell_size(),
            centre,
        }
    }

    fn rows(&self) -> [Vec4; 2] {
        let (origin, half_size) = (
            self.from_canvas.translation.as_vec2(),
            self.half_size.as_vec2(),
        );
        [
            Vec4::from_array(self.from_canvas.matrix2.as_mat2().to_cols_array()),
            Vec4::from((origin, half_size)),
        ]
    }
}

/// Replaces the claim of `lighter`.
pub fn claim(lighter: InstanceId, territory: Option<Territory>) {
    let mut claims = lock(&CLAIMS);
    claims.remove(&lighter);
    claims.extend(territory.map(|it| (lighter, it)));
}

/// The overlay's uniform `territories`, for `lighter` and its nearest rivals, and its own place in that.
/// `None` if it has no rival.
pub fn rows_for(lighter: InstanceId) -> Option<(Few<Vec4>, usize)> {
    let claims = lock(&CLAIMS);
    let own = claims.get(&lighter)?;
    let is_rival =
        |it: &Territory| it.canvas == own.canvas && it.visibility_layer & own.visibility_layer != 0;
    let mut near: Few<_> = claims.iter().filter(|it| is_rival(it.1)).collect();
    let gap = |it: &Territory| it.centre.distance(own.centre) - it.half_size.length();
    near.sort_by(|a, b| {
        (*a.0 != lighter)
            .cmp(&(*b.0 != lighter))
            .then(gap(a.1).total_cmp(&gap(b.1)))
    });
    near.truncate(MAX_TERRITORIES);
    let area = |it: &Territory| it.half_size.element_product();
    near.sort_by(|a, b| {
        area(a.1)
            .total_cmp(&area(b.1))
            .then(a.0.to_i64().cmp(&b.0.to_i64()))
    });
    let place = near.iter().position(|it| *it.0 == lighter)?;
    (near.len() > 1).then(|| (near.iter().flat_map(|it| it.1.rows()).collect(), place))
}
