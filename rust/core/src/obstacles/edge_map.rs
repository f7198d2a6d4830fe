//! The outer edges of the obstacles, by chunk.

use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::merge::{ExactEdge, Merger, UNIT};
use super::{Cull, Obstacles, Selection, Viewpoint};
use crate::grid::{CHUNK_SIDE, CellRect, ChunkBits, cell_at, cells_of_rows, chunk_of};

/// More chunks than this are dropped, to be made again when needed.
const CAPACITY: usize = 1 << 14;

#[derive(Clone, Debug, Default)]
pub struct EdgeMap {
    chunks: FxHashMap<IVec2, Variants>,
    merger: Merger,
    /// Kept for the chunks that are built for one source alone.
    spare_edges: Vec<ExactEdge>,
}

/// The edges of one chunk for each mask that has asked. `None` is any that selects just what sight does.
type Variants = SmallVec<[(Option<Selection>, Vec<ExactEdge>); 1]>;

impl EdgeMap {
    /// Forgets what depends on the obstacles of `area`.
    pub fn forget(&mut self, area: CellRect) {
        for chunk in area.grown(1).blocks(CHUNK_SIDE).cells() {
            self.chunks.remove(&chunk);
        }
    }

    /// Visits the edges that `view` has in each chunk that `area` touches, less those of whatever contains its origin.
    pub fn each_chunk(
        &mut self,
        obstacles: &mut Obstacles,
        area: CellRect,
        view: &Viewpoint,
        mut visit: impl FnMut(&[ExactEdge]),
    ) {
        let own_cell = CellRect::of_cell(cell_at(view.origin));
        let is_buried = obstacles.is_full(own_cell.min)
            || obstacles.differs_for(view.mask) && obstacles.is_filled(own_cell.min, view.mask);
        let mut opened = if is_buried {
            view.opened.union(own_cell)
        } else {
            view.opened
        };
        obstacles.each_shape_for(own_cell, view.mask, |bounds, shape| {
            if obstacles.is_inside(shape, view.origin) {
                opened = opened.union(bounds);
            }
        });
        for (chunk, part) in area.by_chunk() {
            // An opened cell can cut a polygon beside it.
            if opened
                .grown(3)
                .intersects(CellRect::of_block(chunk, CHUNK_SIDE))
            {
                let spare = std::mem::take(&mut self.spare_edges);
                self.spare_edges = obstacles.with_view(view, part.grown(1), |it| {
                    build(it, part, Some(view.origin), &mut self.merger, spare)
                });
                visit(&self.spare_edges);
                self.spare_edges.clear();
            } else {
                visit(self.of_chunk(obstacles, chunk, view.mask));
            }
        }
    }

    /// Visits the edges in `area` of the obstacles that `mask` selects.
    #[inline]
    pub fn each_edge_for(
        &mut self,
        obstacles: &mut Obstacles,
        area: CellRect,
        mask: Selection,
        mut visit: impl FnMut(ExactEdge),
    ) {
        let within = area.scaled(UNIT);
        for chunk in area.blocks(CHUNK_SIDE).cells() {
            for &edge in self.of_chunk(obstacles, chunk, mask) {
                if (edge.start.max(edge.end).cmpge(within.min)
                    & edge.start.min(edge.end).cmple(within.max))
                .all()
                {
                    visit(edge);
                }
            }
        }
    }

    fn of_chunk(
        &mut self,
        obstacles: &mut Obstacles,
        chunk: IVec2,
        mask: Selection,
    ) -> &[ExactEdge] {
        if self.chunks.len() > CAPACITY {
            self.chunks.clear();
        }
        let (variants, key) = (
            self.chunks.entry(chunk).or_default(),
            obstacles.differs_for(mask).then_some(mask),
        );
        let index = variants
            .iter()
            .position(|it| it.0 == key)
            .unwrap_or_else(|| {
                let whole = CellRect::of_block(chunk, CHUNK_SIDE);
                let edges = obstacles.with_mask(mask, whole.grown(1), |it| {
                    build(it, whole, None, &mut self.merger, Vec::new())
                });
                variants.push((key, edges));
                variants.len() - 1
            });
        &variants[index].1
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
