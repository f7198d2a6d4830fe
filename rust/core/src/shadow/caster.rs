//! Finds the cells that one light reaches, and the edges that shade each.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use glam::{DVec2, IVec2, Vec2};
use rustc_hash::FxHashMap;

use super::Shadows;
use super::blocker::{Blocker, Bounds, Within};
use super::edge_map::{EdgeMap, Filling};
use super::formulas::{BEHIND, Edge, OFF_FACE, Points};
use super::merge::UNIT;
use crate::grid::{CellRect, cell_at};
use crate::light::Light;
use crate::obstacles::Obstacles;

/// An edge this near to a box is kept for it, as it may be a face that the box shows to be lit.
const NEAR: f32 = -2.0 * OFF_FACE;

const LONGEST_CHAIN: usize = 8;
/// The side of the squares of cells that are tested at once.
const BLOCK: i32 = 4;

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
    /// The blockers of a block, each with the cells that it is near and those that it shades.
    shading: Vec<(u32, u16, u16)>,
}

struct Cast<'a> {
    caster: &'a mut ShadowCaster,
    shadows: &'a mut Shadows,
    level: Level,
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
        let source_radius = self.gather(
            obstacles,
            light,
            searched.union(source).intersection(light.bounds()),
        );
        shadows.begin(area, source_radius, self.blockers.iter().map(|it| it.edge));

        let count = self.blockers.len();
        self.is_exposed.clear();
        self.is_exposed.resize(count, false);
        self.lists.clear();
        self.lists.extend(0..count as u32);
        let mut cast = Cast {
            caster: self,
            shadows,
            level: Level::new(),
            own_cell,
            offset: (light.position - own_cell.as_dvec2()).as_vec2(),
            radius_squared: light.extent().powi(2),
        };
        cast.light_ground(searched, 0..count);
        if light_walls {
            cast.light_walls();
        }
        shadows.finish();
    }

    /// Finds the edges that can shade something, and gives the radius left to the source.
    fn gather(&mut self, obstacles: &Obstacles, light: &Light, area: CellRect) -> f32 {
        let mut source_radius = light.source_radius.min(light.radius);
        let relative =
            |point: IVec2| (DVec2::from(point) / f64::from(UNIT) - light.position).as_vec2();
        self.edges.clear();
        let area = if light.casts_shadows {
            area
        } else {
            CellRect::EMPTY
        };
        self.edge_map
            .each_edge(obstacles, area, light.position, |edge| {
                let (start, end) = (relative(edge.start), relative(edge.end));
                let run = end - start;
                let distance = (start
                    + run * (-start.dot(run) / run.length_squared()).clamp(0.0, 1.0))
                .length();
                if distance < light.extent() {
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
                if self.hidden_by_chain(index, 1, |it| it.within(bounds)) != 0 {
                    self.lists.truncate(start);
                    return None;
                }
                self.lists.push(index);
            }
        }
        Some(start..self.lists.len())
    }

    /// Which of some `boxes` the edges that run on from `first` put wholly in full shadow.
    #[inline(always)]
    fn hidden_by_chain(
        &mut self,
        first: u32,
        boxes: u16,
        within: impl Fn(&Blocker) -> Within,
    ) -> u16 {
        let (mut index, mut hidden) = (first as usize, 0);
        let mut place = within(&self.blockers[index]);
        let mut open = boxes & place.entered;
        for _ in 0..LONGEST_CHAIN {
            if open == 0 {
                break;
            }
            self.is_exposed[index] = true;
            hidden |= open & place.before_end;
            open &= !place.before_end;
            let Some(next) = self.blockers[index].next.filter(|_| open != 0) else {
                break;
            };
            index = next as usize;
            place = within(&self.blockers[index]);
            open &= place.behind;
        }
        hidden
    }
}

impl Cast<'_> {
    fn relative(&self, corner: IVec2) -> Vec2 {
        (corner - self.own_cell).as_vec2() - self.offset
    }

    fn bounds_of(&self, cells: CellRect) -> Bounds {
        Bounds::between(self.relative(cells.min), self.relative(cells.max))
    }

    /// Halves `cells` until they are hidden, or fit a block.
    fn light_ground(&mut self, cells: CellRect, list: Range<usize>) {
        let bounds = self.bounds_of(cells);
        if cells.is_empty() || bounds.distance_squared() > self.radius_squared {
            return;
        }
        let axis = usize::from(cells.size().y > cells.size().x);
        if cells.size()[axis] <= BLOCK {
            return dispatch!(self.level, simd => self.light_block(simd, cells, list));
        }
        let Some(list) = self.caster.narrow(list, bounds) else {
            return;
        };
        let (mut first, mut second) = (cells, cells);
        first.max[axis] = cells.min[axis] + (cells.size()[axis] + BLOCK - 1) / (2 * BLOCK) * BLOCK;
        second.min[axis] = first.max[axis];
        self.light_ground(first, list.clone());
        self.light_ground(second, list.clone());
        self.caster.lists.truncate(list.start);
    }

    #[inline(always)]
    fn light_block<S: Simd>(&mut self, simd: S, cells: CellRect, list: Range<usize>) {
        let offsets = Points {
            x: f32x16::from_fn(simd, |lane| (lane as i32 % BLOCK) as f32),
            y: f32x16::from_fn(simd, |lane| (lane as i32 / BLOCK) as f32),
        };
        let centres = offsets.moved(self.relative(cells.min) + 0.5);
        let nearest = Points {
            x: (centres.x.abs() - 0.5).max(0.0),
            y: (centres.y.abs() - 0.5).max(0.0),
        };
        let size = cells.size().as_vec2();
        let is_wanted = offsets.x.simd_lt(size.x) & offsets.y.simd_lt(size.y);
        let mut lit =
            (is_wanted & nearest.length_squared().simd_le(self.radius_squared)).to_bitmask() as u16;

        let caster = &mut *self.caster;
        caster.shading.clear();
        for place in list {
            let index = caster.lists[place];
            let overlaps = caster.blockers[index as usize].cell_overlaps(centres);
            let near = lit & overlaps.simd_gt(NEAR).to_bitmask() as u16;
            if near != 0 {
                lit &= !caster.hidden_by_chain(
                    index,
                    near,
                    #[inline(always)]
                    |it| it.cells_within(centres),
                );
                caster
                    .shading
                    .push((index, near, overlaps.simd_gt(BEHIND).to_bitmask() as u16));
            }
        }
        let mut shaded = 0;
        for &(index, near, shades) in &caster.shading {
            caster.is_exposed[index as usize] |= near & lit != 0;
            shaded |= shades;
        }
        while lit != 0 {
            let lane = lit.trailing_zeros() as i32;
            let (bit, cell) = (
                1 << lane,
                cells.min + IVec2::new(lane % BLOCK, lane / BLOCK),
            );
            lit &= !bit;
            if !self.shadows.area.contains(cell) {
                continue;
            }
            if shaded & bit == 0 {
                self.shadows.add_part(cell, None, []);
            } else if cell == self.own_cell || caster.edge_map.filling(cell) != Filling::Whole {
                let blockers = caster
                    .shading
                    .iter()
                    .filter(|it| it.2 & bit != 0)
                    .map(|it| it.0);
                self.shadows.add_part(cell, None, blockers);
            }
        }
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
                let ShadowCaster {
                    lists, blockers, ..
                } = &mut *self.caster;
                let shades = |&other: &u32| {
                    other != index && blockers[other as usize].overlap(bounds) > BEHIND
                };
                self.shadows.add_part(
                    cell,
                    Some((index, filling)),
                    lists.drain(list).filter(shades),
                );
            }
        }
    }
}
