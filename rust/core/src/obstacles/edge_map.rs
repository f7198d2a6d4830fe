//! The outer edges of the obstacles, by chunk.

use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::merge::{ExactEdge, Merger, UNIT};
use super::{Cull, Obstacles};
use crate::grid::{CHUNK_SIDE, CellRect, ChunkBits, cell_at, cells_of_rows, chunk_of};

/// More chunks than this are dropped, to be made again when needed.
const CAPACITY: usize = 1 << 14;

#[derive(Clone, Debug, Default)]
pub struct EdgeMap {
    chunks: FxHashMap<IVec2, Vec<ExactEdge>>,
    merger: Merger,
    /// Kept for the chunks that are built for one source alone.
    spare_edges: Vec<ExactEdge>,
}

impl EdgeMap {
    /// Forgets what depends on the obstacles of `area`.
    pub fn forget(&mut self, area: CellRect) {
        for chunk in area.grown(1).blocks(CHUNK_SIDE).cells() {
            self.chunks.remove(&chunk);
        }
    }

    /// Visits the edges of each chunk that `area` touches, less those of whatever contains `source`.
    /// The obstacles `are_altered` if they are not those of sight, and their edges are then not kept.
    pub fn each_chunk(
        &mut self,
        obstacles: &Obstacles,
        area: CellRect,
        source: DVec2,
        are_altered: bool,
        mut visit: impl FnMut(&[ExactEdge]),
    ) {
        if self.chunks.len() > CAPACITY {
            self.chunks.clear();
        }
        let own_cell = CellRect::of_cell(cell_at(source));
        let mut opened = if obstacles.is_full(own_cell.min) {
            own_cell
        } else {
            CellRect::EMPTY
        };
        obstacles.each_shape(own_cell, |bounds, shape| {
            if obstacles.is_inside(shape, source) {
                opened = opened.union(bounds);
            }
        });
        for (chunk, part) in area.by_chunk() {
            let whole = CellRect::of_block(chunk, CHUNK_SIDE);
            if are_altered || opened.grown(1).intersects(whole) {
                let spare = std::mem::take(&mut self.spare_edges);
                self.spare_edges = build(obstacles, part, Some(source), &mut self.merger, spare);
                visit(&self.spare_edges);
                self.spare_edges.clear();
            } else {
                let make = || build(obstacles, whole, None, &mut self.merger, Vec::new());
                visit(self.chunks.entry(chunk).or_insert_with(make));
            }
        }
    }
}

/// The edges in `area`, which lies in one chunk, added to `edges`.
fn build(
    obstacles: &Obstacles,
    area: CellRect,
    source: Option<DVec2>,
    merger: &mut Merger,
    mut edges: Vec<ExactEdge>,
) -> Vec<ExactEdge> {
    let corner = chunk_of(area.min) * CHUNK_SIDE;
    let is_full = |cell| Some(cell) != source.map(cell_at) && obstacles.is_full(cell);
    // A cell's left and top sides are its own, so its neighbours there count too.
    let solid =
        [IVec2::ZERO, IVec2::X, IVec2::Y].map(|back| obstacles.cells().window(corner - back));
    let near_solid: ChunkBits = std::array::from_fn(|y| solid[0][y] | solid[1][y] | solid[2][y]);
    for cell in cells_of_rows(corner, &near_solid).filter(|&cell| area.contains(cell)) {
        let is_whole = is_full(cell);
        for (back, start, end) in [
            (IVec2::Y, IVec2::ZERO, IVec2::X),
            (IVec2::X, IVec2::Y, IVec2::ZERO),
        ] {
            if is_full(cell - back) != is_whole {
                let side = ExactEdge {
                    start: (cell + start) * UNIT,
                    end: (cell + end) * UNIT,
                    depth: 1.0,
                    passes_light: false,
                };
                merger.add(if is_whole { side } else { side.reversed() });
            }
        }
    }
    let has_openings = obstacles.has_openings_near(area);
    obstacles.each_shape(area, |_, shape| {
        if source.is_some_and(|it| obstacles.is_inside(shape, it)) {
            return;
        }
        let add = |edge: ExactEdge| match edge.clipped(area) {
            Some(edge) if shape.outline.is_solid() => merger.add(edge),
            // Only its far edges are left, and sight loses nothing by crossing the near ones too.
            Some(edge) if shape.outline.is_closed() => edges.push(ExactEdge {
                depth: 0.0,
                ..edge.reversed()
            }),
            // A line has two faces and no inside.
            Some(edge) => edges.extend(
                [
                    (edge, Cull::CounterClockwise),
                    (edge.reversed(), Cull::Clockwise),
                ]
                .map(|(face, culled_by)| ExactEdge {
                    passes_light: shape.outline.cull() == culled_by,
                    ..face
                }),
            ),
            None => {}
        };
        if has_openings {
            obstacles.each_uncut_edge(shape, area, add);
        } else {
            shape.exact_edges().for_each(add);
        }
    });
    merger.finish(&mut edges);
    // Where a list of edges is long, a shader takes them in groups. Each should lie in one place.
    edges.sort_by_cached_key(|it| z_order(it.start - corner * UNIT));
    edges
}

/// Interleaves the bits of a point of a chunk, so that points which are near mostly sort near.
fn z_order(point: IVec2) -> u64 {
    let spread =
        |value: i32| (0..16).fold(0, |bits, bit| bits | (value as u64 >> bit & 1) << (2 * bit));
    spread(point.x) | spread(point.y) << 1
}
