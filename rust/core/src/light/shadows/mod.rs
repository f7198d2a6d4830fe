//! The obstacles' edges around one light, for shadows that follow the real shapes.
//!
//! They are gathered for the light's whole cell, and so are kept until it leaves that or an
//! obstacle changes. The shadows themselves are found from them for each point, by a shader or
//! by a query.

mod caster;
mod edge;
mod reach;
mod sectors;

pub use caster::ShadowCaster;
pub use edge::{BEHIND, Edge, GRAZING, OFF_FACE};

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};
use std::sync::Arc;

use glam::{DVec2, IVec2, Vec2};
use smallvec::SmallVec;

use super::{Light, Sightlines};
use crate::grid::{Bitmap, CellRect, bits_between, cell_at};
use crate::obstacles::{ExactEdge, Obstacles, Standpoint, UNIT, Viewpoint};
use crate::sight::WallDepth;
use sectors::Sectors;

/// The side of the squares of cells for which lights are listed.
pub const BLOCK_SIDE: i32 = 2;
/// Edges are gathered for this many cells more than were asked for, as a view pans and a sensor moves.
const SPARE_CELLS: i32 = 32;
/// And for a source radius rounded up to steps of this, as that may be animated.
const SOURCE_STEP: f32 = 0.25;
/// How far from a cell's centre a point can be whose light shows in that cell: at the default depth, a
/// wall takes its light from a face up to a cell behind it and a cell aside.
const FARTHEST_LIT_POINT: f32 = FRAC_1_SQRT_2 + SQRT_2 + 2.0 * OFF_FACE;

/// The depth of a face that is not lit. It still tells a polygon's side from a line, which has none.
const UNLIT_DEPTH: f32 = BEHIND / 2.0;

/// The disc that a light shines from.
#[derive(Clone, Copy, Debug)]
pub struct Source {
    /// From the top left of the light's cell, in the middle of one of [`Self::STEPS`] steps. So it
    /// is never on the side of a cell, and a shader can be given just the same.
    pub offset: Vec2,
    /// No larger than the distance to the nearest edge, so that it cannot reach through a wall.
    pub radius: f32,
}

impl Source {
    pub const STEPS: f32 = 16384.0;

    #[inline]
    pub fn offset_of(origin: DVec2) -> Vec2 {
        let within = origin - cell_at(origin).as_dvec2();
        ((within * f64::from(Self::STEPS)).as_ivec2().as_vec2() + 0.5) / Self::STEPS
    }
}

/// Who asks for a light's shadows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Picture,
    Query,
}

impl Purpose {
    /// Which of a light's shadows serve it. A small light is gathered whole, once for both. A large
    /// one keeps the queries' apart, so that sensors all over a level add nothing to what is uploaded.
    #[inline]
    pub fn slot_for(self, light: &Light) -> usize {
        usize::from(self == Self::Query && light.radius > SPARE_CELLS as f32)
    }
}

/// Names the outlines that contain a light, and so do not shade it.
type Enclosing = SmallVec<[(IVec2, usize); 1]>;

#[derive(Clone, Debug, Default)]
pub struct Shadows {
    /// No two casts of a scene have the same.
    pub serial: u64,
    /// Where it is cast from. "The light's cell" here is that of this origin.
    pub view: Viewpoint,
    /// Whether it is cast among other obstacles than those of sight, which a picture shows as walls.
    pub has_own_obstacles: bool,
    /// What the viewpoint was found for.
    standpoint: Option<Standpoint>,
    /// From the top left of the light's cell.
    pub edges: Vec<Edge>,
    pub sectors: Sectors,
    /// The blocks that the light may reach, by their numbers, as runs of one row.
    pub blocks: Vec<CellRect>,
    /// The cells that it serves. There are none while it is out of date.
    area: CellRect,
    most_source_radius: f32,
    /// The indices of the edges that the source's disc may touch.
    near: Vec<u32>,
    /// `None` if the light's cell holds no outline.
    enclosing: Option<Enclosing>,
}

impl Shadows {
    pub fn invalidate(&mut self) {
        self.area = CellRect::EMPTY;
    }

    /// Makes it serve `light` on `area`. It must be invalidated when the light's bounds or shape
    /// change, or an obstacle within them.
    #[inline]
    pub fn update(
        &mut self,
        light: &Light,
        area: CellRect,
        purpose: Purpose,
        sightlines: &mut Sightlines,
    ) {
        let area = area.grown(sightlines.wall_depth.extra_reach());
        let (standpoint, before) = (light.standpoint(), self.view);
        if self.standpoint.replace(standpoint) != Some(standpoint) || self.area.is_empty() {
            self.view = sightlines.obstacles.viewpoint_for_pixels(standpoint);
        }
        let is_current = !self.area.is_empty()
            && (cell_at(before.origin), before.opened)
                == (cell_at(self.view.origin), self.view.opened)
            && self.area.encloses(area.intersection(light.bounds()))
            && light.source_radius.min(light.radius) <= self.most_source_radius
            && (self.enclosing.is_none()
                || self.enclosing == enclosing(&self.view, &sightlines.obstacles));
        if !is_current {
            // It also keeps the cells that it served, for a second view or the next query. A picture
            // drops those that it has left far behind.
            let wanted = area.intersection(light.bounds()).grown(SPARE_CELLS);
            let joined = wanted.union(self.area);
            let keeps = purpose == Purpose::Query || joined.area() <= 4 * wanted.area();
            self.cast(light, if keeps { joined } else { wanted }, sightlines);
        }
    }

    #[inline]
    pub fn source(&self, light: &Light) -> Source {
        let offset = Source::offset_of(self.view.origin);
        let distances = (self.near.iter())
            .map(|&it| self.edges[it as usize].seen_from(offset).distance_squared());
        let radius = light.source_radius.min(light.radius);
        Source {
            offset,
            radius: distances.fold(radius * radius, f32::min).sqrt(),
        }
    }

    fn cast(&mut self, light: &Light, area: CellRect, sightlines: &mut Sightlines) {
        let (view, bounds) = (self.view, light.bounds());
        let cell = cell_at(view.origin);
        sightlines.casts += 1;
        self.serial = sightlines.casts;
        self.area = area.intersection(bounds);
        let source_radius = light.source_radius.min(light.radius);
        self.most_source_radius = (source_radius / SOURCE_STEP).ceil() * SOURCE_STEP;
        self.enclosing = enclosing(&self.view, &sightlines.obstacles);

        let sources = CellRect::of_cell(cell).grown(self.most_source_radius.ceil() as i32);
        let crossed = (light.way_from(view.origin, self.area).union(sources))
            .intersection(bounds.union(CellRect::of_cell(cell)));
        let Sightlines {
            obstacles,
            shadow_caster: caster,
            edge_map,
            rules,
            wall_depth,
            ..
        } = sightlines;
        self.has_own_obstacles = obstacles.is_altered_by(&view);
        caster.facing.clear();
        obstacles.with_view(&view, crossed.grown(BLOCK_SIDE + 1), |obstacles| {
            caster.find_lit_cells(light, cell, obstacles, sources, crossed);
            caster.sink_into_walls(light.casts_shadows && obstacles.has_shapes(), *wall_depth);
        });
        if light.casts_shadows {
            edge_map.each_chunk(obstacles, crossed, &view, |edges| {
                caster.add_facing(edges, crossed, cell, self.most_source_radius);
            });
        }

        self.edges.clear();
        self.near.clear();
        self.sectors.reset(self.area.moved(-cell));
        // Only a viewer has no mask of its own.
        caster
            .facing
            .retain(|it| !it.passes_light || light.shadow_mask.is_none());
        self.keep_edges(
            caster,
            WallDepth(if rules.light_walls {
                wall_depth.0.max(UNLIT_DEPTH)
            } else {
                UNLIT_DEPTH
            }),
        );
        self.sectors.finish();
        if light.has_lit_shadows() {
            caster.reached.fill(crossed);
        }
        self.list_blocks(&caster.reached);
    }

    fn list_blocks(&mut self, lit: &Bitmap) {
        const FIRST_COLUMNS: u32 = 0x5555_5555;
        self.blocks.clear();
        let (corner, wanted) = (lit.area().min / BLOCK_SIDE, self.area.blocks(BLOCK_SIDE));
        for y in wanted.min.y..wanted.max.y {
            let rows = lit
                .row(BLOCK_SIDE * y)
                .iter()
                .zip(lit.row(BLOCK_SIDE * y + 1));
            for ((upper, lower), left) in rows.zip((corner.x..).step_by(16)) {
                let cells = upper | lower;
                // With both bits of each block set alike, a run of blocks is a run of bits.
                let mut columns = ((cells | cells >> 1) & FIRST_COLUMNS) * 0b11;
                while columns != 0 {
                    let first = columns.trailing_zeros() as i32;
                    let end = first + (columns >> first).trailing_ones() as i32;
                    columns &= !bits_between(first, end);
                    let [from, to] = [first, end].map(|x| IVec2::new(left + x / BLOCK_SIDE, y));
                    self.blocks.push(CellRect::new(from, to + IVec2::Y));
                }
            }
        }
    }

    /// Keeps those of the caster's edges that lie among the cells which the light may reach.
    fn keep_edges(&mut self, caster: &ShadowCaster, wall_depth: WallDepth) {
        let cell = cell_at(self.view.origin);
        let source_reach = FRAC_1_SQRT_2 + self.most_source_radius;
        let margin = source_reach.max(FARTHEST_LIT_POINT + wall_depth.extra_reach() as f32);
        for &ExactEdge {
            start, end, depth, ..
        } in &caster.facing
        {
            // The cells on both sides of it.
            let [first, last] = [start.min(end) - 1, start.max(end)].map(|it| it >> UNIT.ilog2());
            if !caster.reached.any_in(CellRect::new(first, last + 1)) {
                continue;
            }
            let [start, end] = [start, end].map(|it| (it - cell * UNIT).as_vec2() / UNIT as f32);
            let edge = Edge {
                start,
                end,
                depth: wall_depth.behind(depth),
            };
            let from_centre = edge.seen_from(Vec2::splat(0.5));
            let distance_squared = from_centre.distance_squared();
            if self.sectors.add(from_centre, distance_squared, margin) {
                let is_near = distance_squared < source_reach * source_reach;
                self.near.extend(is_near.then_some(self.edges.len() as u32));
                self.edges.push(edge);
            }
        }
    }
}

fn enclosing(view: &Viewpoint, obstacles: &Obstacles) -> Option<Enclosing> {
    let mut found = None;
    obstacles.each_shape_for(
        CellRect::of_cell(cell_at(view.origin)),
        view.mask,
        |_, shape| {
            let names: &mut Enclosing = found.get_or_insert_default();
            if obstacles.is_inside(shape, view.origin) {
                names.push((shape.anchor, Arc::as_ptr(&shape.outline).addr()));
            }
        },
    );
    found
}
