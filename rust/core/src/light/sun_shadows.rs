//! Lists what can shade each block from a sun, and finds its shadows. `sun.gdshaderinc` has the same formulas.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{DVec2, IVec2, Vec2, Vec4};

use super::ridge::{Ray, Ridge, passed};
use super::sun::SPARE_RUN;
use super::{BLOCK_SIDE, Sightlines, Sun};
use crate::grid::{CellRect, accumulate, cell_at};

/// A shader blurs an edge over no more than this, to each side.
const MOST_BLUR: f32 = 0.35;
/// A round occluder casts its shadow as a polygon with this many sides.
const ROUND_SIDES: usize = 16;
/// A ridge this near behind a point shades all its own height there, so that a face which is turned away is
/// dark to its top, though its foot is a little way off.
pub const OWN_FACE: f32 = 0.15;
/// The height over which a shadow ends on a face.
pub const SHADOW_TOP_FADE: f32 = 0.1;

/// A ridge in a sun's way, or under a level sun a face that its light sinks in through.
#[derive(Clone, Copy, Debug)]
pub struct SunRidge {
    pub ridge: Ridge,
    pub opacity: f32,
    pub is_face: bool,
}

/// For each block of an area, the ridges that can shade it from one sun.
#[derive(Clone, Debug, Default)]
pub struct SunShadows {
    /// What it was cast for.
    pub sun: Option<Sun>,
    /// They count from the top left of the area.
    pub ridges: Vec<SunRidge>,
    /// Indices of ridges, block by block.
    pub entries: Vec<u32>,
    /// Where the entries of each block start, and where those of the last end.
    starts: Vec<u32>,
    blocks: CellRect,
    spare_turn: f32,
    /// The blocks that each ridge shades, as runs of a row, with its index.
    runs: Vec<(Range<u32>, u32)>,
}

impl SunShadows {
    /// `area` is whole blocks.
    pub fn cast(&mut self, sun: &Sun, area: CellRect, sightlines: &mut Sightlines) {
        (self.sun, self.blocks) = (Some(*sun), area.blocks(BLOCK_SIDE));
        self.spare_turn = sun.spare_turn();
        self.ridges.clear();
        self.runs.clear();
        if sun.shadow_opacity > 0.0 {
            self.gather(sun, area, sightlines);
        }
        self.starts.clear();
        self.starts.resize(self.blocks.area() as usize + 1, 0);
        // A counting sort. Each start is first the step from the count before, then its block's end.
        for (run, _) in &self.runs {
            let [first, end] = [run.start, run.end].map(|it| it as usize);
            self.starts[first] = self.starts[first].wrapping_add(1);
            self.starts[end] = self.starts[end].wrapping_sub(1);
        }
        accumulate(&mut self.starts);
        accumulate(&mut self.starts);
        self.entries
            .resize(self.starts[self.starts.len() - 1] as usize, 0);
        for (run, index) in &self.runs {
            for start in &mut self.starts[run.start as usize..run.end as usize] {
                *start -= 1;
                self.entries[*start as usize] = *index;
            }
        }
    }

    /// Where the entries of each block lie.
    pub fn lists(&self) -> impl Iterator<Item = Range<usize>> {
        self.starts
            .windows(2)
            .map(|it| it[0] as usize..it[1] as usize)
    }

    /// The share of `sun` that falls on `position`, which is in the area and at this `elevation`.
    pub fn share_at(&self, sun: &Sun, position: DVec2, elevation: f32, wall_depth: f32) -> f32 {
        let (ray, listed) = self.ray_to(sun, position);
        let (run, mut hidden, mut sunk) = (sun.run(), Vec4::ZERO, 0.0_f32);
        let top = if sun.is_level() { 0.0 } else { elevation };
        for SunRidge {
            ridge,
            opacity,
            is_face,
        } in listed
        {
            if !is_face {
                hidden += ray.cover(ridge, sun.reach(ridge.height - top, run)) * *opacity;
            } else if let Some((back, spanned)) = ray.crossing(ridge) {
                sunk += (2.0 - 2.0 * back / wall_depth.max(1e-6)).clamp(0.0, 1.0)
                    * spanned.element_sum()
                    / 4.0;
            }
        }
        let lit = passed(hidden) * if elevation > top { sunk.min(1.0) } else { 1.0 };
        1.0 - sun.shadow_opacity * (1.0 - lit)
    }

    /// How high the shadow on the ground at `position` would reach on a face there.
    pub fn top_at(&self, sun: &Sun, position: DVec2) -> f32 {
        let ((ray, listed), run) = (self.ray_to(sun, position), sun.run());
        let tops = listed
            .filter(|it| !it.is_face)
            .filter_map(|SunRidge { ridge, .. }| {
                let (back, _) = ray.crossing(ridge).filter(|it| it.0 < sun.max_distance)?;
                Some(ridge.height - (back - OWN_FACE).max(0.0) / run.max(1e-6))
            });
        tops.fold(0.0, f32::max)
    }

    /// With the ridges that it may cross.
    #[inline]
    fn ray_to(&self, sun: &Sun, position: DVec2) -> (Ray, impl Iterator<Item = &SunRidge>) {
        let block = self
            .blocks
            .index_of(cell_at(position).div_euclid(IVec2::splat(BLOCK_SIDE)));
        let listed = &self.entries[self.starts[block] as usize..self.starts[block + 1] as usize];
        let ray = Ray {
            point: (position - (self.blocks.min * BLOCK_SIDE).as_dvec2()).as_vec2(),
            heading: sun.heading,
            length: 1e6,
            spread: sun.spread(),
        };
        (ray, listed.iter().map(|&it| &self.ridges[it as usize]))
    }

    fn gather(&mut self, sun: &Sun, area: CellRect, sightlines: &mut Sightlines) {
        let way = sightlines.way_of_sun(sun, area);
        let (run, height) = (sun.run() * SPARE_RUN, sightlines.obstacles.walls().height);
        let depth =
            sightlines.wall_depth.0 * f32::from(sun.is_level() && sightlines.rules.light_walls);
        let mut add = |ridge: Ridge, opacity: f32, has_face: bool| {
            let span = sun.heading.perp_dot(ridge.start - ridge.end);
            let slack = self.spare_turn * (ridge.start - ridge.end).abs().element_sum();
            if span > -slack {
                self.list(
                    sun,
                    SunRidge {
                        ridge,
                        opacity,
                        is_face: false,
                    },
                    sun.reach(ridge.height, run),
                );
            }
            if span < slack && has_face && depth > 0.0 {
                self.list(
                    sun,
                    SunRidge {
                        ridge: ridge.reversed(),
                        opacity,
                        is_face: true,
                    },
                    depth,
                );
            }
        };
        sightlines.each_sun_ridge(sun, area, |ridge, has_face| add(ridge, 1.0, has_face));
        let rounds = &sightlines.rounds;
        let to_cells = rounds.metric.inverse();
        let step = -TAU.copysign(to_cells.determinant()) / ROUND_SIDES as f32;
        let rim: [Vec2; ROUND_SIDES + 1] =
            std::array::from_fn(|it| to_cells * Vec2::from_angle(step * (it % ROUND_SIDES) as f32));
        rounds.each_in(way, |round| {
            let centre = (round.position - area.min.as_dvec2()).as_vec2();
            let height = if round.height > 0.0 {
                round.height
            } else {
                height
            };
            for side in rim.windows(2) {
                let [start, end] = [side[0], side[1]].map(|it| centre + it * round.radius);
                add(Ridge { start, end, height }, round.opacity, false);
            }
        });
    }

    /// Lists a ridge for the blocks that lie up to `reach` beyond it, if there are any.
    #[inline]
    fn list(&mut self, sun: &Sun, listed: SunRidge, reach: f32) {
        const SIDE: f32 = BLOCK_SIDE as f32;
        let (Ridge { start, end, .. }, size) = (listed.ridge, self.blocks.size());
        let reach = reach * (1.0 + sun.spread());
        let (tip, margin) = (
            sun.heading * reach,
            MOST_BLUR + (sun.spread() + self.spare_turn) * reach,
        );
        // A cast rounds toward zero, which is down for all that is not cut off. Unlike `floor`, it calls no function.
        let low = ((start.min(end) + tip.min(Vec2::ZERO) - margin) / SIDE)
            .as_ivec2()
            .max(IVec2::ZERO);
        let high = ((start.max(end) + tip.max(Vec2::ZERO) + margin) / SIDE + 1.0)
            .as_ivec2()
            .min(size);
        if reach <= 0.0 || low.cmpge(high).any() {
            return;
        }
        // Within those bounds, the shadow lies in a strip along the heading.
        let Vec2 { x, y } = sun.heading;
        let slack = margin + SIDE * (x.abs() + y.abs()) / 2.0;
        let ends = Vec2::from([start, end].map(|it| sun.heading.perp_dot(it)));
        let strip = Vec2::new(ends.min_element() - slack, ends.max_element() + slack);
        let (per_column, runs_before) = (
            1.0 / (SIDE * y.abs().max(1e-6).copysign(y)),
            self.runs.len(),
        );
        for row in low.y..high.y {
            let columns = (x * SIDE * (row as f32 + 0.5) - strip) * per_column - 0.5;
            let first = ((columns.min_element() + 1.0) as i32).max(low.x);
            let end = ((columns.max_element() + 1.0) as i32).min(high.x);
            if first < end {
                let [first, end] = [first, end].map(|it| (row * size.x + it) as u32);
                self.runs.push((first..end, self.ridges.len() as u32));
            }
        }
        self.ridges
            .extend((self.runs.len() > runs_before).then_some(listed));
    }
}

impl Sightlines {
    /// Visits the sides of the obstacles that may shade `area` from `sun`, whichever way they face. They count from its top
    /// left, and each comes with whether it has a solid behind it.
    #[inline]
    pub fn each_sun_ridge(
        &mut self,
        sun: &Sun,
        area: CellRect,
        mut visit: impl FnMut(Ridge, bool),
    ) {
        let (way, height) = (self.way_of_sun(sun, area), self.obstacles.walls().height);
        let Self {
            obstacles,
            edge_map,
            ..
        } = self;
        edge_map.each_edge_for(obstacles, way, sun.shadow_mask.into(), |edge| {
            let ridge = Ridge::behind(edge, area.min, height);
            if edge.depth > 0.0 {
                visit(ridge, true);
            } else if !edge.passes_light {
                // It has no solid behind it, and shades what it turns its back on.
                visit(ridge.reversed(), false);
            }
        });
        obstacles.each_low(way, sun.shadow_mask, |_, low| {
            for side in low.sides() {
                visit(Ridge::behind(side, area.min, low.height()), true);
            }
        });
    }
}
