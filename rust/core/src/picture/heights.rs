//! Writes the height table: how tall things stand in each cell, and the faces that the art has there.

use glam::{DVec2, IVec2, Mat2, Vec2, Vec4};
use smallvec::SmallVec;

use super::layout::{CELL_BIAS, HEIGHT_CELL_TEXELS};
use super::outlines::{RowEdges, short_rows};
use super::table::{Table, Texel, extend_narrowed, narrow, pair, split, wide_word, word};
use crate::grid::{CellRect, cell_at};
use crate::light::{Ridge, Rounds, Sightlines};
use crate::obstacles::{ExactEdge, FACE_SLACK, FOOT, Faces, Obstacles, Placed};

/// A front edge, or with none the top of something this tall.
type Face = (Option<[Vec2; 2]>, f32);

#[derive(Clone, Debug, Default)]
pub struct Heights {
    pub table: Table,
    frame: CellRect,
    /// Where the round occluders start. They move often, and so come last.
    first_round: usize,
    /// The elevation that covers each cell wholly.
    floors: Vec<f32>,
    /// Each with the index of a cell whose art may show it.
    faces: Vec<(usize, Face)>,
    values: Vec<Vec4>,
}

impl Heights {
    pub fn write(&mut self, frame: CellRect, sightlines: &mut Sightlines) {
        let Sightlines {
            obstacles,
            edge_map,
            ..
        } = sightlines;
        let (walls, mask) = (obstacles.walls(), obstacles.walls_mask());
        self.frame = frame;
        self.faces.clear();
        self.table.texels.clear();
        (self.table.texels).resize(1 + HEIGHT_CELL_TEXELS * frame.area() as usize, [word(0); 4]);
        obstacles.with_mask(mask, frame, |it| self.write_elevations(it));
        if walls.faces != Faces::None {
            edge_map.each_edge_for(obstacles, frame, mask, |edge| {
                // A line has a face, but inside no solid.
                if edge.depth > 0.0 || walls.faces == Faces::Above {
                    self.faces
                        .push((0, (Some(ends(edge, frame)), walls.height)));
                }
            });
            obstacles.each_low(frame, u32::MAX, |_, low| {
                let sides = low.sides().filter_map(|it| it.clipped(frame.grown(1)));
                (self.faces).extend(sides.map(|it| (0, (Some(ends(it, frame)), low.height()))));
            });
            self.list_faces(obstacles);
        }
        for (index, cell) in frame.cells().enumerate() {
            let own = &mut self.table.texels[1 + HEIGHT_CELL_TEXELS * index];
            own[0] = half::f16::from_f32(self.floors[index]).to_bits();
            own[3] = word(obstacles.cells().contains(cell).into());
        }
        self.first_round = self.table.texels.len();
        self.table.revision += 1;
    }

    /// Replaces the round occluders.
    pub fn write_rounds(&mut self, rounds: &Rounds) {
        self.values.clear();
        rounds.each_in(self.frame, |round| {
            let cell = cell_at(round.position);
            let words = (cell - self.frame.min + CELL_BIAS)
                .max(IVec2::ZERO)
                .as_usizevec2()
                .to_array()
                .map(wide_word);
            let to_disc: Mat2 = rounds.metric / round.radius.max(1e-3);
            self.values.push(pair(
                words.into(),
                (round.position - cell.as_dvec2()).as_vec2(),
            ));
            self.values.push(to_disc.to_cols_array().into());
        });
        let [low, high] = split(self.first_round);
        self.table.texels[0] = [low, high, self.values.len() / 2, 0].map(word);
        self.table.texels.truncate(self.first_round);
        extend_narrowed(&mut self.table.texels, &self.values);
        self.table.revision += 1;
    }

    /// The `obstacles` have only walls selected.
    fn write_elevations(&mut self, obstacles: &Obstacles) {
        let (frame, walls) = (self.frame, obstacles.walls());
        let height_of = |shape: &Placed| {
            if shape.height() > 0.0 {
                shape.height()
            } else {
                walls.height
            }
        };
        self.floors.clear();
        (self.floors).extend(
            frame
                .cells()
                .map(|it| walls.height * f32::from(obstacles.is_full(it))),
        );
        let mut edges = RowEdges::default();
        for row in short_rows(frame).filter(|_| obstacles.has_shapes() || obstacles.has_lows()) {
            edges.reset(row);
            obstacles.each_shape(row, |bounds, it| edges.add(bounds, it));
            obstacles.each_low(row, u32::MAX, |bounds, it| edges.add(bounds, it));
            for cell in edges.cells() {
                let mut heights: SmallVec<[f32; 8]> =
                    edges.shapes_at(cell).map(height_of).collect();
                heights.sort_unstable_by(|a, b| b.total_cmp(a));
                heights.dedup();
                let (index, first, mut count) = (frame.index_of(cell), self.table.texels.len(), 0);
                for height in heights {
                    let counts = |it: &Placed| {
                        height_of(it) == height
                            && (it.height() > 0.0 || !obstacles.is_cut_out(it, cell))
                    };
                    if height <= self.floors[index]
                        || !edges.find_outline(cell, counts, &mut self.values)
                    {
                        continue;
                    }
                    if self.values.len() == 1 {
                        self.floors[index] = height;
                        continue;
                    }
                    self.values[0].z = height;
                    extend_narrowed(&mut self.table.texels, &self.values);
                    self.add_top(cell, height, obstacles);
                    count += 1;
                }
                let [low, high] = split(first);
                self.table.texels[1 + HEIGHT_CELL_TEXELS * index][1..3]
                    .copy_from_slice(&[low, high].map(word));
                self.table.texels[2 + HEIGHT_CELL_TEXELS * index][3] = word(count);
            }
        }
        for (index, cell) in frame.cells().enumerate() {
            self.add_top(cell, self.floors[index], obstacles);
        }
    }

    /// Notes that something this tall stands in `cell`, for the cells in which the art has its top.
    #[inline]
    fn add_top(&mut self, cell: IVec2, height: f32, obstacles: &Obstacles) {
        if height > 0.0 && obstacles.walls().faces == Faces::Above {
            let corner = (cell - self.frame.min).as_vec2() - obstacles.walls().down * height;
            for index in self.indices_within(corner + 1e-3, corner + (1.0 - 1e-3)) {
                self.faces.push((index, (None, height)));
            }
        }
    }

    /// Replaces the edges in `faces` with the front ones, listed for each cell that their face covers.
    fn list_faces(&mut self, obstacles: &Obstacles) {
        let (frame, down) = (self.frame, obstacles.walls().down);
        for (index, face) in std::mem::take(&mut self.faces) {
            let (Some([start, end]), height) = face else {
                self.faces.push((index, face));
                continue;
            };
            // Polygons that overlap leave edges inside a solid.
            let foot = || frame.min.as_dvec2() + DVec2::from(start.midpoint(end) + down * FOOT);
            if (end - start).perp_dot(down) < 0.0
                && (start.distance(end) > 1.5 || obstacles.elevation(foot()) < height)
            {
                let rise = -down * (height + FACE_SLACK);
                let (low, high) = (
                    start.min(end) + rise.min(Vec2::ZERO),
                    start.max(end) + rise.max(Vec2::ZERO),
                );
                for index in self.indices_within(low + 1e-4, high - 1e-4) {
                    self.faces.push((index, face));
                }
            }
        }
        self.faces.sort_unstable_by_key(|(index, (edge, height))| {
            (*index, edge.is_some(), height.to_bits())
        });
        self.faces.dedup();
        for own in self.faces.chunk_by(|a, b| a.0 == b.0) {
            let (index, [low, high]) = (own[0].0, split(self.table.texels.len()));
            let corner =
                IVec2::new(index as i32 % frame.size().x, index as i32 / frame.size().x).as_vec2();
            self.table.texels[2 + HEIGHT_CELL_TEXELS * index][..3]
                .copy_from_slice(&[low, high, own.len()].map(word));
            for &(_, (edge, height)) in own {
                let [start, end] = edge.unwrap_or([corner; 2]).map(|it| it - corner);
                let mut texels = [Texel::default(); 2];
                narrow(
                    &[
                        pair(start, end),
                        Vec4::new(height, edge.is_none().into(), 0.0, 0.0),
                    ],
                    &mut texels,
                );
                self.table.texels.extend(texels);
            }
        }
    }

    /// The indices of the frame's cells between two points, which count from its top left.
    fn indices_within(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = usize> + use<> {
        let frame = self.frame.moved(-self.frame.min);
        let area = CellRect::new(low.floor().as_ivec2(), high.floor().as_ivec2() + 1);
        area.intersection(frame)
            .cells()
            .map(move |it| frame.index_of(it))
    }
}

/// The start and the end of `edge`, from the top left of `frame`.
fn ends(edge: ExactEdge, frame: CellRect) -> [Vec2; 2] {
    let Ridge { start, end, .. } = Ridge::behind(edge, frame.min, 0.0).reversed();
    [start, end]
}
