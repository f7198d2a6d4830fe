//! Sorts a light's edges by the directions in which they matter, so that a cell tests just a few.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec4};

use super::Edge;
use crate::grid::{CellRect, accumulate};

/// A sector is about this many cells wide at the farthest cell that it serves.
const WIDTH_AT_RIM: f32 = 5.0;
const LEAST_SECTORS: u32 = 8;
const MOST_SECTORS: u32 = 1024;
/// In sectors. A shader may round a direction on a border either way.
const ROUNDING: f32 = 0.01;

/// For four directions, a number from −1 to 3 that grows with the angle and needs no arc tangent.
#[inline]
fn pseudo_angles(x: Vec4, y: Vec4) -> Vec4 {
    let rises = y / (x.abs() + y.abs()).max(Vec4::splat(1e-9));
    Vec4::select(x.cmplt(Vec4::ZERO), 2.0 - rises, rises)
}

/// Some sectors in a row, which may run on past the last to the first.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    first: u32,
    len: u32,
}

/// For each sector around the centre of a light's cell, the edges that matter to the cells whose
/// centres lie in it.
#[derive(Clone, Debug, Default)]
pub struct Sectors {
    /// Where each sector's list starts, and where the last ends.
    starts: Vec<u32>,
    /// Indices of edges.
    lists: Vec<u32>,
    /// The sectors that hold a cell which will be asked about. The others stay empty.
    wanted: Span,
    /// The sectors of each edge.
    spans: Vec<Span>,
}

impl Sectors {
    /// Starts again, for the `cells` that count from the light's.
    pub fn reset(&mut self, cells: CellRect) {
        let corners = [cells.min, cells.max - 1].map(IVec2::as_vec2);
        let farthest = corners[0].abs().max(corners[1].abs()).max_element();
        let count = ((std::f32::consts::TAU * farthest / WIDTH_AT_RIM) as u32).next_power_of_two();
        let count = count.clamp(LEAST_SECTORS, MOST_SECTORS);
        self.starts.clear();
        self.starts.resize(count as usize + 1, 0);
        self.spans.clear();
        self.wanted = if cells.contains(IVec2::ZERO) {
            self.all()
        } else {
            let [min, max] = corners;
            self.span_of(
                Vec4::new(min.x, max.x, min.x, max.x),
                Vec4::new(min.y, min.y, max.y, max.y),
            )
        };
    }

    /// Takes `edge`, given from the centre of the light's cell with the square of its distance from
    /// there, as the next one, unless no wanted cell needs it. It matters to a cell if it is within
    /// `margin` of the line to that cell's centre.
    #[inline]
    pub fn add(
        &mut self,
        Edge { start, end, .. }: Edge,
        distance_squared: f32,
        margin: f32,
    ) -> bool {
        let span = if distance_squared <= margin * margin * 1.001 {
            self.all()
        } else {
            // The two tangents of the disc around each end.
            let (x, y) = (
                Vec4::new(start.x, start.x, end.x, end.x),
                Vec4::new(start.y, start.y, end.y, end.y),
            );
            let ahead = (x * x + y * y - margin * margin).map(f32::sqrt);
            let aside = Vec4::new(-margin, margin, -margin, margin);
            self.span_of(x * ahead - y * aside, y * ahead + x * aside)
        };
        let (wanted, last) = (self.wanted, self.count() - 1);
        let is_wanted = span.first.wrapping_sub(wanted.first) & last < wanted.len
            || wanted.first.wrapping_sub(span.first) & last < span.len;
        if is_wanted {
            self.spans.push(span);
        }
        is_wanted
    }

    /// Makes the lists of the edges that were added. It is a counting sort.
    pub fn finish(&mut self) {
        let (count, wanted) = (self.count(), self.wanted);
        // Counted from the first wanted sector, what is wanted of a span is at most two runs.
        let runs_of = |span: &Span| {
            let from = span.first.wrapping_sub(wanted.first) & (count - 1);
            let ends = [
                from,
                from + span.len,
                0,
                (from + span.len).saturating_sub(count),
            ];
            let [from, to, wrapped_from, wrapped_to] = ends.map(|it| it.min(wanted.len) as usize);
            [from..to, wrapped_from..wrapped_to]
        };
        // First each start is the step from the length of the list before to that of its own.
        let starts = &mut self.starts[..];
        for run in self.spans.iter().flat_map(runs_of) {
            starts[run.start] = starts[run.start].wrapping_add(1);
            starts[run.end] = starts[run.end].wrapping_sub(1);
        }
        accumulate(starts);
        // Then it is the end of its list, and moves back as that is filled.
        starts[..count as usize].rotate_right(wanted.first as usize);
        accumulate(starts);
        self.lists.resize(starts[count as usize] as usize, 0);
        starts[..count as usize].rotate_left(wanted.first as usize);
        for (index, span) in self.spans.iter().enumerate().rev() {
            for run in runs_of(span) {
                for start in &mut starts[run] {
                    *start -= 1;
                    self.lists[*start as usize] = index as u32;
                }
            }
        }
        starts[..count as usize].rotate_right(wanted.first as usize);
    }

    /// A power of two.
    #[inline]
    pub fn count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    /// Where the list of each sector lies in [`Self::lists`].
    pub fn ranges(&self) -> impl Iterator<Item = Range<u32>> {
        self.starts.windows(2).map(|pair| pair[0]..pair[1])
    }

    /// The indices of edges, one sector after the other.
    pub fn lists(&self) -> &[u32] {
        &self.lists
    }

    /// The indices of the edges that matter to the cell at `offset` from the light's.
    pub fn of_cell(&self, offset: IVec2) -> &[u32] {
        let Vec2 { x, y } = offset.as_vec2();
        let place =
            (pseudo_angles(Vec4::splat(x), Vec4::splat(y)).x + 4.0) * (self.count() / 4) as f32;
        let sector = (place as u32 & (self.count() - 1)) as usize;
        &self.lists[self.starts[sector] as usize..self.starts[sector + 1] as usize]
    }

    fn all(&self) -> Span {
        Span {
            first: 0,
            len: self.count(),
        }
    }

    /// The sectors of four directions that lie within less than half a turn, and of all between them.
    #[inline]
    fn span_of(&self, x: Vec4, y: Vec4) -> Span {
        let (angles, count) = (pseudo_angles(x, y), self.count());
        // Half a turn is 2. Angles that are further apart lie on both sides of where the count starts again.
        let is_wrapped = (angles + 2.0).cmplt(Vec4::splat(angles.max_element()));
        let places = (angles + Vec4::select(is_wrapped, Vec4::splat(12.0), Vec4::splat(8.0)))
            * (count / 4) as f32;
        let first = (places.min_element() - ROUNDING) as i32 as u32;
        let last = (places.max_element() + ROUNDING) as i32 as u32;
        Span {
            first: first & (count - 1),
            len: last + 1 - first,
        }
    }
}
