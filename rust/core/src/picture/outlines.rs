//! Writes what tells a shader whether a point of a cell is inside some polygons.

use glam::{IVec2, Vec2, Vec4};

use super::layout::{OUTLINE_START_X, OUTLINE_START_Y};
use super::table::{pair, wide_word};
use crate::grid::CellRect;
use crate::obstacles::{ExactEdge, Obstacles, Placed, UNIT};

/// The edges that some polygons have at the height of one row of cells, so that a cell does not cost all
/// the edges of a large polygon.
#[derive(Default)]
pub struct RowEdges<'a> {
    row: CellRect,
    /// Each with its polygon and that one's bounds.
    edges: Vec<(CellRect, &'a Placed, ExactEdge)>,
    reached: CellRect,
}

impl<'a> RowEdges<'a> {
    pub fn reset(&mut self, row: CellRect) {
        (self.row, self.reached) = (row, CellRect::EMPTY);
        self.edges.clear();
    }

    /// Adds a polygon with these bounds, if it has an inside.
    pub fn add(&mut self, bounds: CellRect, shape: &'a Placed) {
        let top = self.row.min.y * UNIT;
        for edge in shape.exact_edges().filter(|_| {
            shape.outline.is_solid() || shape.height() > 0.0 && shape.outline.is_closed()
        }) {
            if edge.start.y.min(edge.end.y) < top + UNIT && edge.start.y.max(edge.end.y) > top {
                self.edges.push((bounds, shape, edge));
                self.reached = self.reached.union(bounds);
            }
        }
    }

    /// The cells of the row that the polygons reach.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        self.reached.intersection(self.row).cells()
    }

    /// The polygons that reach `cell`, each at least once.
    pub fn shapes_at(&self, cell: IVec2) -> impl Iterator<Item = &'a Placed> {
        (self.edges.iter().filter(move |it| it.0.contains(cell))).map(|it| it.1)
    }

    /// Replaces `outline` with that of the polygons in `cell` that `count`: the winding number of one
    /// point, and the edges that the way from there can cross. Tells whether any point is inside.
    pub fn find_outline(
        &self,
        cell: IVec2,
        counts: impl Fn(&Placed) -> bool,
        outline: &mut Vec<Vec4>,
    ) -> bool {
        const START: Vec2 = Vec2::new(OUTLINE_START_X, OUTLINE_START_Y);
        let local = |point: IVec2| (point - cell * UNIT).as_vec2() / UNIT as f32;
        let (square, mut winding) = (CellRect::of_cell(cell), 0.0);
        outline.clear();
        outline.push(Vec4::ZERO);
        for &(_, _, edge) in self
            .edges
            .iter()
            .filter(|it| it.0.contains(cell) && counts(it.1))
        {
            let (start, end) = (local(edge.start), local(edge.end));
            let side = (end - start).perp_dot(START - start).signum();
            if (start.y <= START.y) != (end.y <= START.y) && side == (end.y - start.y).signum() {
                winding += side;
            }
            if (start.min(end).cmplt(Vec2::ONE) & start.max(end).cmpgt(Vec2::ZERO)).all() {
                // Half floats are exact only near the cell.
                let near = edge.clipped(square.grown(1));
                outline.extend(near.map(|it| pair(local(it.start), local(it.end))));
            }
        }
        outline[0] = Vec4::new(winding, wide_word(outline.len() - 1), 0.0, 0.0);
        winding != 0.0 || outline.len() > 1
    }
}

/// The rows of `area`, cut at the sides of chunks.
pub fn short_rows(area: CellRect) -> impl Iterator<Item = CellRect> {
    area.by_chunk().flat_map(|(_, part)| {
        (part.row_starts())
            .map(move |first| CellRect::new(first, IVec2::new(part.max.x, first.y + 1)))
    })
}

/// Whether the layer of walls has some filling for `cell`.
pub fn has_filling(obstacles: &Obstacles, cell: IVec2) -> bool {
    obstacles.is_full(cell) || {
        let mut edges = RowEdges::default();
        edges.reset(CellRect::of_cell(cell));
        obstacles.each_shape(CellRect::of_cell(cell), |bounds, it| edges.add(bounds, it));
        edges.find_outline(cell, |it| !obstacles.is_cut_out(it, cell), &mut Vec::new())
    }
}
