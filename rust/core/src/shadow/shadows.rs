use std::ops::Range;

use glam::IVec2;

use super::Edge;
use super::edge_map::Filling;
use crate::grid::CellRect;

/// One way in which a light falls on a cell. A point takes the brightest.
#[derive(Clone, Debug)]
pub struct Part {
    pub cell: IVec2,
    /// The face that it sinks in from, or `None` for the open ground.
    face: Option<u32>,
    /// Whether a point must be tested for being inside an obstacle.
    pub is_in_polygon: bool,
    blockers: Range<u32>,
}

/// How one light falls on an area.
#[derive(Clone, Debug, Default)]
pub struct Shadows {
    pub area: CellRect,
    /// No larger than the distance to the nearest edge, so that it cannot reach through a wall.
    pub source_radius: f32,
    edges: Vec<Edge>,
    /// Row by row.
    parts: Vec<Part>,
    blockers: Vec<u32>,
}

impl Shadows {
    pub(super) fn begin(
        &mut self,
        area: CellRect,
        source_radius: f32,
        edges: impl Iterator<Item = Edge>,
    ) {
        (self.area, self.source_radius) = (area, source_radius);
        self.parts.clear();
        self.blockers.clear();
        self.edges.clear();
        self.edges.extend(edges);
    }

    pub(super) fn finish(&mut self) {
        self.parts.sort_unstable_by_key(|it| order(it.cell));
    }

    /// The parts of each cell of `area` that has any.
    #[inline]
    pub fn cells_in(&self, area: CellRect) -> impl Iterator<Item = &[Part]> {
        let index = |cell: IVec2| {
            self.parts
                .partition_point(|it| order(it.cell) < order(cell))
        };
        let (first, last) = (index(area.min), index(area.max - IVec2::Y));
        (self.parts[first..last.max(first)].chunk_by(|a, b| a.cell == b.cell))
            .filter(move |parts| area.contains(parts[0].cell))
    }

    #[inline(always)]
    pub(super) fn add_part(
        &mut self,
        cell: IVec2,
        face: Option<(u32, Filling)>,
        blockers: impl IntoIterator<Item = u32>,
    ) {
        let start = self.blockers.len() as u32;
        self.blockers.extend(blockers);
        self.parts.push(Part {
            cell,
            face: face.map(|(index, _)| index),
            is_in_polygon: matches!(face, Some((_, Filling::Part))),
            blockers: start..self.blockers.len() as u32,
        });
    }

    #[inline]
    pub fn face_of(&self, part: &Part) -> Option<&Edge> {
        part.face.map(|index| &self.edges[index as usize])
    }

    #[inline]
    pub fn blockers_of(&self, part: &Part) -> impl ExactSizeIterator<Item = &Edge> {
        let indices = &self.blockers[part.blockers.start as usize..part.blockers.end as usize];
        indices.iter().map(|&index| &self.edges[index as usize])
    }
}

#[inline]
fn order(cell: IVec2) -> i64 {
    (i64::from(cell.y) << 32) + i64::from(cell.x)
}
