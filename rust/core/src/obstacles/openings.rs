//! Cuts opened cells out of outlines, so that per-pixel light passes where the light of cells does.

use std::sync::Arc;

use glam::{I64Vec2, IVec2};

use super::{ExactEdge, Obstacles, Placed, SIDES, UNIT};
use crate::grid::CellRect;

impl Obstacles {
    /// Whether an outline may have a cut in `area`, or a face of one.
    pub(crate) fn has_openings_near(&self, area: CellRect) -> bool {
        self.opened.any_in(area.grown(2))
    }

    /// Whether the part of `shape` in `cell` is gone.
    ///
    /// A wall that overhangs a cell without making it an obstacle would still bar a doorway beside
    /// that. So the overhang goes with the nearest cells that the wall does block.
    pub(crate) fn is_cut_out(&self, shape: &Placed, cell: IVec2) -> bool {
        // A six-sided cell's own polygon overlaps the squares of its neighbours, but goes only with that cell.
        if !self.tiling.is_square() && shape.outline.keeps_to_anchor() {
            return self.opened.contains(shape.anchor)
                && !Arc::ptr_eq(&shape.outline, &self.lowered_outline);
        }
        if self.opened.is_empty() || shape.blocks(cell) || self.opened.contains(cell) {
            return self.opened.contains(cell);
        }
        let any_is_open = |steps: [IVec2; 4]| {
            let blocked = steps
                .into_iter()
                .map(|it| cell + it)
                .filter(|&it| shape.blocks(it));
            blocked.map(|it| self.opened.contains(it)).max()
        };
        let corners = SIDES.map(|it| it + it.perp());
        any_is_open(SIDES).or_else(|| any_is_open(corners)) == Some(true)
    }

    /// Visits the edges of what is left of `shape`. They are right within `area`.
    pub(super) fn each_uncut_edge(
        &self,
        shape: &Placed,
        area: CellRect,
        mut visit: impl FnMut(ExactEdge),
    ) {
        let near = (shape.outline.bounds().moved(shape.anchor)).intersection(area.grown(1));
        let is_cut = |cell| near.contains(cell) && self.is_cut_out(shape, cell);
        if !near.cells().any(is_cut) {
            return shape.exact_edges().for_each(visit);
        }
        for edge in shape.exact_edges() {
            let is_gone = |piece: &[IVec2]| {
                // On the border of two cells, a polygon's edge goes with the one inside it, and a
                // line stays until both are cut.
                let doubled = piece[0].as_i64vec2() + piece[1].as_i64vec2();
                let inward = (edge.end - edge.start).perp().signum().as_i64vec2();
                let is_cut_toward =
                    |side: I64Vec2| is_cut(((doubled + side) >> (2 * UNIT).ilog2()).as_ivec2());
                is_cut_toward(inward) && (shape.outline.is_closed() || is_cut_toward(-inward))
            };
            let points = split_at_cells(edge, near);
            let pieces: Vec<_> = points.windows(2).map(|it| (it, is_gone(it))).collect();
            for kept in pieces.split(|it| it.1).filter(|it| !it.is_empty()) {
                let (start, end) = (kept[0].0[0], kept[kept.len() - 1].0[1]);
                visit(ExactEdge { start, end, ..edge });
            }
        }
        for cell in near
            .cells()
            .filter(|&it| shape.outline.is_closed() && is_cut(it))
        {
            for side in SIDES
                .into_iter()
                .filter(|&it| !self.is_cut_out(shape, cell + it))
            {
                each_cut_face(shape, cell, side, &mut visit);
            }
        }
    }
}

/// The ends of `edge`, and between them the points where it crosses a side of a cell of `area`.
fn split_at_cells(edge: ExactEdge, area: CellRect) -> Vec<IVec2> {
    let (low, high) = (edge.start.min(edge.end), edge.start.max(edge.end));
    let mut points = vec![edge.start, edge.end];
    for axis in 0..2 {
        let levels = (area.min[axis]..=area.max[axis]).map(|it| it * UNIT);
        let crossed = levels.filter(|&it| low[axis] < it && it < high[axis]);
        points.extend(crossed.map(|it| crossing(edge, axis, it)));
    }
    points.sort_unstable_by_key(|&it| it.manhattan_distance(edge.start));
    points.dedup();
    points
}

/// Visits the faces that cutting `cell` out of `shape` leaves on one `side` of the cell.
fn each_cut_face(shape: &Placed, cell: IVec2, side: IVec2, mut visit: impl FnMut(ExactEdge)) {
    let (across, along) = if side.x == 0 { (1, 0) } else { (0, 1) };
    let first = (cell + side.max(IVec2::ZERO)) * UNIT;
    // A face lies where the polygon is on both sides of the border, so each side is scanned.
    let mut crossings = Vec::new();
    for edge in shape.exact_edges() {
        for (scan, level) in [first[across], first[across] + 1].into_iter().enumerate() {
            if (edge.start[across] < level) != (edge.end[across] < level) {
                crossings.push((crossing(edge, across, first[across])[along], scan));
            }
        }
    }
    crossings.sort_unstable();
    let mut is_inside = [false; 2];
    for pair in crossings.windows(2) {
        is_inside[pair[0].1] ^= true;
        let [start, end] = [pair[0].0, pair[1].0].map(|place| {
            let mut point = first;
            point[along] = place.clamp(first[along], first[along] + UNIT);
            point
        });
        if is_inside == [true; 2] && start != end {
            let face = ExactEdge {
                start,
                end,
                depth: shape.outline.thickness().min(1.0),
                passes_light: false,
            };
            let runs_back = (end - start).perp().dot(side) < 0;
            visit(if runs_back { face.reversed() } else { face });
        }
    }
}

/// The point of `edge` that is at `level` on `axis`.
fn crossing(edge: ExactEdge, axis: usize, level: i32) -> IVec2 {
    let (start, run) = (edge.start.as_dvec2(), (edge.end - edge.start).as_dvec2());
    let share = (f64::from(level) - start[axis]) / run[axis];
    (start + run * share).round().as_ivec2()
}
