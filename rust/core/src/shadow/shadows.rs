//! Finds the cells that one light reaches, and the edges that shade each.

use std::ops::Range;

use glam::{DVec2, IVec2, Vec2};
use rustc_hash::FxHashMap;

use super::blocker::{Blocker, Bounds};
use super::edge_map::{EdgeMap, Filling};
use super::formulas::{BEHIND, Edge, OFF_FACE};
use super::merge::UNIT;
use crate::grid::{CellRect, cell_at};
use crate::light::Light;
use crate::obstacles::Obstacles;

/// An edge this near to a box is kept for it, as it may be a face that the box shows to be lit.
const NEAR: f32 = -2.0 * OFF_FACE;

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

/// The edges of the obstacles, and scratch space.
#[derive(Clone, Debug, Default)]
pub struct ShadowCaster {
    pub edge_map: EdgeMap,
    edges: Vec<Edge>,
    blockers: Vec<Blocker>,
    by_start: FxHashMap<[u32; 2], u32>,
    /// A stack of lists of blockers, each for a box within that of the list before.
    lists: Vec<u32>,
    /// Which blockers border a lit cell, or hide some cells.
    is_exposed: Vec<bool>,
}

struct Cast<'a> {
    caster: &'a mut ShadowCaster,
    shadows: &'a mut Shadows,
    own_cell: IVec2,
    /// The light's position in its own cell.
    offset: Vec2,
    radius_squared: f32,
}

impl ShadowCaster {
    /// Replaces `shadows` with those of `light` on `area`.
    pub fn cast(
        &mut self,
        obstacles: &Obstacles,
        light: &Light,
        light_walls: bool,
        area: CellRect,
        shadows: &mut Shadows,
    ) {
        let own_cell = cell_at(light.position);
        // The faces of the area's walls can lie outside it.
        let searched = area.grown(2).intersection(light.bounds());
        let source = CellRect::of_cell(own_cell).grown(light.source_radius.ceil() as i32 + 1);
        shadows.area = area;
        shadows.source_radius = self.gather(
            obstacles,
            light,
            searched.union(source).intersection(light.bounds()),
        );
        shadows.parts.clear();
        shadows.blockers.clear();
        shadows.edges.clear();
        shadows.edges.extend(self.blockers.iter().map(|it| it.edge));

        let count = self.blockers.len();
        self.is_exposed.clear();
        self.is_exposed.resize(count, false);
        self.lists.clear();
        self.lists.extend(0..count as u32);
        let mut cast = Cast {
            caster: self,
            shadows,
            own_cell,
            offset: (light.position - own_cell.as_dvec2()).as_vec2(),
            radius_squared: light.radius * light.radius,
        };
        cast.light_ground(searched, 0..count);
        if light_walls {
            cast.light_walls();
        }
        shadows.parts.sort_unstable_by_key(|it| order(it.cell));
    }

    /// Finds the edges that can shade something, and gives the radius left to the source.
    fn gather(&mut self, obstacles: &Obstacles, light: &Light, area: CellRect) -> f32 {
        let mut source_radius = light.source_radius.min(light.radius);
        let relative =
            |point: IVec2| (DVec2::from(point) / f64::from(UNIT) - light.position).as_vec2();
        self.edges.clear();
        self.edge_map
            .each_edge(obstacles, area, light.position, |edge| {
                let (start, end) = (relative(edge.start), relative(edge.end));
                let run = end - start;
                let distance = (start
                    + run * (-start.dot(run) / run.length_squared()).clamp(0.0, 1.0))
                .length();
                if distance < light.radius {
                    source_radius = source_radius.min(distance);
                    self.edges.push(Edge {
                        start,
                        end,
                        depth: edge.depth,
                    });
                }
            });
        let shades =
            |it: &&Edge| it.start.perp_dot(it.end) < source_radius * it.start.distance(it.end);
        self.blockers.clear();
        (self.blockers).extend(
            self.edges
                .iter()
                .filter(shades)
                .map(|&it| Blocker::new(it, source_radius)),
        );

        let key = |point: Vec2| point.to_array().map(f32::to_bits);
        self.by_start.clear();
        let facing = self
            .blockers
            .iter()
            .zip(0..)
            .filter(|(it, _)| it.faces_light());
        self.by_start
            .extend(facing.map(|(it, index)| (key(it.edge.start), index)));
        for blocker in &mut self.blockers {
            blocker.next = self.by_start.get(&key(blocker.edge.end)).copied();
        }
        source_radius
    }

    /// Pushes the list of the blockers of `list` that come near `bounds`, unless they hide it all.
    fn narrow(&mut self, list: Range<usize>, bounds: Bounds) -> Option<Range<usize>> {
        let start = self.lists.len();
        for place in list {
            let index = self.lists[place];
            if self.blockers[index as usize].overlap(bounds) > NEAR {
                if self.chain_hides(index, bounds) {
                    self.lists.truncate(start);
                    return None;
                }
                self.lists.push(index);
            }
        }
        Some(start..self.lists.len())
    }

    /// Whether the edges that run on from `first` put all of `bounds` in full shadow.
    #[inline]
    fn chain_hides(&mut self, first: u32, bounds: Bounds) -> bool {
        let blockers = &self.blockers;
        if !blockers[first as usize].within(bounds).past_start {
            return false;
        }
        let chain = std::iter::successors(Some(first), |&it| blockers[it as usize].next).take(16);
        let mut behind = (chain.clone().map(|it| blockers[it as usize].within(bounds)))
            .take_while(|it| it.behind);
        let Some(last) = behind.position(|it| it.before_end) else {
            return false;
        };
        chain
            .take(last + 1)
            .for_each(|it| self.is_exposed[it as usize] = true);
        true
    }
}

impl Cast<'_> {
    fn relative(&self, corner: IVec2) -> Vec2 {
        (corner - self.own_cell).as_vec2() - self.offset
    }

    fn bounds_of(&self, cells: CellRect) -> Bounds {
        Bounds::between(self.relative(cells.min), self.relative(cells.max))
    }

    /// Halves `cells` until they are hidden, clear of every edge, or just one.
    fn light_ground(&mut self, cells: CellRect, list: Range<usize>) {
        let bounds = self.bounds_of(cells);
        if cells.is_empty() || bounds.distance_squared() > self.radius_squared {
            return;
        }
        let Some(list) = self.caster.narrow(list, bounds) else {
            return;
        };
        if list.is_empty() || cells.area() == 1 {
            for place in list.clone() {
                self.caster.is_exposed[self.caster.lists[place] as usize] = true;
            }
            for cell in cells.intersection(self.shadows.area).cells() {
                let bounds = self.bounds_of(CellRect::of_cell(cell));
                let is_open = || {
                    cell == self.own_cell || self.caster.edge_map.filling(cell) != Filling::Whole
                };
                if bounds.distance_squared() <= self.radius_squared
                    && (list.is_empty() || is_open())
                {
                    self.add_part(cell, None, list.clone(), bounds);
                }
            }
        } else {
            let axis = usize::from(cells.size().y > cells.size().x);
            let (mut first, mut second) = (cells, cells);
            first.max[axis] = cells.min[axis] + cells.size()[axis] / 2;
            second.min[axis] = first.max[axis];
            self.light_ground(first, list.clone());
            self.light_ground(second, list.clone());
        }
        self.caster.lists.truncate(list.start);
    }

    /// Only an exposed edge can be lit, or be the first to hide one that is.
    fn light_walls(&mut self) {
        let ShadowCaster {
            lists, is_exposed, ..
        } = &mut *self.caster;
        lists.retain(|&index| is_exposed[index as usize]);
        let exposed = 0..lists.len();
        for place in exposed.clone() {
            let index = self.caster.lists[place];
            let blocker = &self.caster.blockers[index as usize];
            if blocker.faces_light() && blocker.edge.depth > 0.0 {
                self.light_face(index, blocker.edge, exposed.clone());
            }
            self.caster.lists.truncate(exposed.end);
        }
    }

    fn light_face(&mut self, index: u32, face: Edge, list: Range<usize>) {
        let (along, length) = (face.end - face.start).normalize_and_length();
        let inward = along.perp();
        // The box of the points that a stretch of the face takes its light from.
        let stretch = |from: f32, to: f32| {
            let point = |place: f32| {
                face.start + along * place.min(length - OFF_FACE).max(OFF_FACE) - inward * OFF_FACE
            };
            Bounds::between(point(from), point(to))
        };
        let Some(list) = self.caster.narrow(list, stretch(0.0, length)) else {
            return;
        };

        let middle = face.start.midpoint(face.end) + inward * face.depth / 2.0 + self.offset;
        let half =
            along.abs() * (length / 2.0 + face.depth) + inward.abs() * face.depth / 2.0 - BEHIND;
        let [first, last] =
            [middle - half, middle + half].map(|it| self.own_cell + cell_at(it.into()));
        let spread = along.abs().element_sum() / 2.0;
        for cell in CellRect::new(first, last + 1)
            .intersection(self.shadows.area)
            .cells()
        {
            let centre = self.relative(cell) + 0.5 - face.start;
            let (place, depth) = (centre.dot(along), centre.dot(inward));
            let bounds = stretch(place - spread, place + spread);
            let filling = self.caster.edge_map.filling(cell);
            if filling != Filling::Nothing
                && (depth - face.depth / 2.0).abs() < face.depth / 2.0 + spread - BEHIND
                && bounds.distance_squared() <= self.radius_squared
                && let Some(list) = self.caster.narrow(list.clone(), bounds)
            {
                self.add_part(cell, Some((index, filling)), list.clone(), bounds);
                self.caster.lists.truncate(list.start);
            }
        }
    }

    #[inline]
    fn add_part(
        &mut self,
        cell: IVec2,
        face: Option<(u32, Filling)>,
        list: Range<usize>,
        bounds: Bounds,
    ) {
        let ShadowCaster {
            lists, blockers, ..
        } = &*self.caster;
        let (face, filling) = face.unzip();
        let start = self.shadows.blockers.len() as u32;
        let shades = |&&index: &&u32| {
            Some(index) != face && blockers[index as usize].overlap(bounds) > BEHIND
        };
        self.shadows
            .blockers
            .extend(lists[list].iter().filter(shades));
        self.shadows.parts.push(Part {
            cell,
            face,
            is_in_polygon: filling == Some(Filling::Part),
            blockers: start..self.shadows.blockers.len() as u32,
        });
    }
}
