//! The shadows of obstacles that light passes over. `ridges.gdshaderinc` has the same formulas.

use glam::{DVec2, IVec2, Vec2, Vec4};

use crate::grid::{Bitmap, CellRect, cell_at};
use crate::obstacles::{ExactEdge, Obstacles, UNIT};

/// Where cell light is tested against heights, from a cell's top left. It is just off the centre, so
/// that it lies on no diagonal.
pub const PROBE: Vec2 = Vec2::new(0.502, 0.505);

/// The sides of a low obstacle that is no wider than this are kept whole.
const SMALL_SIDE: i32 = 4;

/// The top edge of a side that is turned away from a light. The light is opposite `(end − start).perp()`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ridge {
    pub start: Vec2,
    pub end: Vec2,
    pub height: f32,
}

/// The way from a point back to a light, as seen from above.
#[derive(Clone, Copy)]
pub struct Ray {
    pub point: Vec2,
    /// The way that the light travels, of unit length.
    pub heading: Vec2,
    /// Nothing further back than this shades the point.
    pub length: f32,
    /// How much the beam widens to each side, for each cell back.
    pub spread: f32,
}

impl Ray {
    /// How far back it crosses `ridge`, and how much of each quarter of its beam that spans.
    #[inline]
    pub fn crossing(&self, ridge: &Ridge) -> Option<(f32, Vec4)> {
        let ends = [ridge.start - self.point, ridge.end - self.point];
        let back = Vec2::from(ends.map(|it| -self.heading.dot(it)));
        if back.max_element() <= 0.0 || back.min_element() >= self.length {
            return None;
        }
        let aside = Vec2::from(ends.map(|it| self.heading.perp_dot(it)));
        let within = back.clamp(Vec2::ZERO, Vec2::splat(self.length));
        let cut = ((within - back).abs() / (back.y - back.x).abs().max(1e-9)).min(Vec2::ONE);
        let aside = aside + (Vec2::new(aside.y, aside.x) - aside) * cut;
        let sides = (aside / (within * self.spread + 1e-5)).clamp(Vec2::NEG_ONE, Vec2::ONE);
        let spanned = (quarters_up_to(sides.x) - quarters_up_to(sides.y)).max(Vec4::ZERO);
        let share = (aside.x / (aside.x - aside.y).max(1e-9)).clamp(0.0, 1.0);
        (spanned != Vec4::ZERO).then_some((within.x + (within.y - within.x) * share, spanned))
    }

    /// How much of each quarter of the beam `ridge` hides, if the beam clears it from `reach` back.
    #[inline]
    pub fn cover(&self, ridge: &Ridge, reach: f32) -> Vec4 {
        let Some((back, spanned)) = self.crossing(ridge).filter(|_| reach > 0.0) else {
            return Vec4::ZERO;
        };
        let past_tip = ((back - reach) / (self.spread * reach + 1e-5)).clamp(-1.0, 1.0);
        spanned * (0.5 - 0.25 * past_tip * (3.0 - past_tip * past_tip))
    }
}

/// How much of each quarter of a beam lies below `side`, which runs from −1 to 1 across it.
#[inline]
pub fn quarters_up_to(side: f32) -> Vec4 {
    (side * (3.0 - side * side) + Vec4::new(2.0, 1.0, 0.0, -1.0)).clamp(Vec4::ZERO, Vec4::ONE)
}

/// The share of a beam that is left, if so much of its quarters is `hidden`.
#[inline]
pub fn passed(hidden: Vec4) -> f32 {
    (1.0 - hidden).max(Vec4::ZERO).element_sum() / 4.0
}

impl Ridge {
    /// The side `edge` of an obstacle, for a light on the obstacle's side of it. It counts from the top left of `origin`.
    #[inline]
    pub fn behind(edge: ExactEdge, origin: IVec2, height: f32) -> Self {
        let [start, end] =
            [edge.end, edge.start].map(|it| (it - origin * UNIT).as_vec2() / UNIT as f32);
        Self { start, end, height }
    }

    /// The same side, for a light on the other side of it.
    #[inline]
    pub fn reversed(self) -> Self {
        Self {
            start: self.end,
            end: self.start,
            ..self
        }
    }
}

/// The ridges that can shade one point light. They count from the top left of its cell.
#[derive(Clone, Debug, Default)]
pub struct Ridges {
    pub all: Vec<Ridge>,
    /// Where the light is in its cell.
    offset: Vec2,
    light_height: f32,
    /// The bounds of all the low obstacles there, outside which the ground has no elevation.
    tops: Vec<CellRect>,
}

impl Ridges {
    /// Finds those of the low obstacles in `way`. One that is around the light is open to it.
    pub fn find(
        &mut self,
        obstacles: &Obstacles,
        origin: DVec2,
        light_height: f32,
        mask: u32,
        way: CellRect,
    ) {
        let cell = cell_at(origin);
        (self.offset, self.light_height) = ((origin - cell.as_dvec2()).as_vec2(), light_height);
        self.tops.clear();
        obstacles.each_low(way, u32::MAX, |bounds, low| {
            self.tops.push(bounds);
            if !low.is_selected_by(mask) || bounds.contains(cell) && low.contains(origin) {
                return;
            }
            // The ends of a long side would be too far off for a shader's half floats.
            let is_small = bounds.size().max_element() <= SMALL_SIDE;
            let ridges = low.sides().filter_map(|it| {
                if is_small {
                    Some(it)
                } else {
                    it.clipped(way.grown(1))
                }
            });
            let faces_away =
                |it: &Ridge| (it.start - self.offset).perp_dot(it.end - self.offset) < 0.0;
            (self.all).extend(
                ridges
                    .map(|it| Ridge::behind(it, cell, low.height()))
                    .filter(faces_away),
            );
        });
    }

    /// The share of the light that reaches `point`, which counts from the light and is at this `elevation`.
    pub fn passed(&self, point: Vec2, elevation: f32, source_radius: f32) -> f32 {
        let ray = self.ray_to(point, source_radius);
        passed(
            self.all
                .iter()
                .map(|it| self.cover(&ray, it, elevation))
                .sum(),
        )
    }

    /// Replaces `hidden` with the cells of `area` that are shaded, for a light in `cell`.
    pub fn find_hidden_cells(
        &self,
        obstacles: &Obstacles,
        cell: IVec2,
        area: CellRect,
        hidden: &mut Bitmap,
    ) {
        hidden.reset(area);
        for ridge in &self.all {
            for shaded in self.shadow_bounds(ridge, area.moved(-cell)).cells() {
                let ray = self.ray_to(shaded.as_vec2() + PROBE - self.offset, 0.0);
                let is_hidden = |elevation| passed(self.cover(&ray, ridge, elevation)) < 0.5;
                let may_be_top = || self.tops.iter().any(|it| it.contains(cell + shaded));
                if is_hidden(0.0)
                    && (!may_be_top()
                        || is_hidden(
                            obstacles.low_elevation((cell + shaded).as_dvec2() + PROBE.as_dvec2()),
                        ))
                {
                    hidden.insert_bits(cell + shaded, 1);
                }
            }
        }
    }

    /// The part of `area` that holds the shadow of `ridge`.
    fn shadow_bounds(&self, ridge: &Ridge, area: CellRect) -> CellRect {
        let [start, end] = [ridge.start, ridge.end].map(|it| it - self.offset);
        let nearest = start.perp_dot(end).abs() / start.distance(end);
        let farthest = area.min.abs().max(area.max.abs()).as_vec2().length() + 1.0;
        let scale = (self.light_height / (self.light_height - ridge.height).max(1e-9)).max(1.0);
        let scale = if ridge.height < self.light_height {
            scale
        } else {
            f32::INFINITY
        }
        .min(farthest / nearest.max(1e-3));
        let [low, high] = [Vec2::min, Vec2::max].map(|extreme| {
            let corner =
                extreme(extreme(start, end), extreme(start, end) * scale) + self.offset - PROBE;
            corner.clamp(area.min.as_vec2(), area.max.as_vec2())
        });
        CellRect::new(low.ceil().as_ivec2(), high.floor().as_ivec2() + 1).intersection(area)
    }

    #[inline]
    fn ray_to(&self, point: Vec2, source_radius: f32) -> Ray {
        let length = point.length().max(1e-6);
        Ray {
            point: point + self.offset,
            heading: point / length,
            length,
            spread: source_radius / length,
        }
    }

    /// The top of an obstacle that is taller than the light is still lit, as a wall's is.
    #[inline]
    fn cover(&self, ray: &Ray, ridge: &Ridge, elevation: f32) -> Vec4 {
        let share = (ridge.height - elevation) / (self.light_height - elevation).max(1e-6);
        // A ridge as tall as the light must hide all of it, right up to the light.
        ray.cover(ridge, ray.length * if share < 1.0 { share } else { 1e4 })
    }
}
