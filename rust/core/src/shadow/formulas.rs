//! What an edge does to light. `light.gdshaderinc` has the same formulas.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::Vec2;

/// A shadow's edge is blurred over a pixel, but by at most this many cells to each side.
pub const MAX_PIXEL_RADIUS: f32 = 1.0 / 16.0;
/// A point must be this far behind an edge to be shaded by it, so that one on the edge is lit.
pub const BEHIND: f32 = 0.002;
/// A wall takes its light from a point this far off its face, and from the face's ends.
pub const OFF_FACE: f32 = 0.01;
/// A face is dimmed where light comes in flatter than this slope, so that it does not pop on.
const GRAZING: f32 = 0.05;

/// Sixteen points, from a light's position.
#[derive(Clone, Copy)]
pub struct Points<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
}

impl<S: Simd> Points<S> {
    #[inline(always)]
    pub fn splat(simd: S, point: Vec2) -> Self {
        Self {
            x: f32x16::splat(simd, point.x),
            y: f32x16::splat(simd, point.y),
        }
    }

    /// `first`, and the points after it in its row, a cell apart.
    #[inline(always)]
    pub fn row(simd: S, first: Vec2) -> Self {
        Self {
            x: f32x16::from_fn(simd, |lane| lane as f32) + first.x,
            y: f32x16::splat(simd, first.y),
        }
    }

    #[inline(always)]
    pub fn dot(self, other: Vec2) -> f32x16<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn moved(self, offset: Vec2) -> Self {
        Self {
            x: self.x + offset.x,
            y: self.y + offset.y,
        }
    }

    #[inline(always)]
    pub fn length_squared(self) -> f32x16<S> {
        self.x * self.x + self.y * self.y
    }
}

/// A side of an obstacle, from a light's position. The obstacle is toward `(end − start).perp()`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub start: Vec2,
    pub end: Vec2,
    /// How far light sinks in behind it: the obstacle's thickness, up to a cell.
    pub depth: f32,
}

impl Edge {
    /// The share of a light's disc that it hides from `point`.
    ///
    /// The beam from the disc to the point narrows evenly, and the edge is measured across it.
    /// Shares of edges that join add up exactly, so nothing leaks between them.
    pub fn cover(&self, point: Vec2, source_radius: f32) -> f32 {
        let run = self.end - self.start;
        if run.perp_dot(point - self.start) <= BEHIND * run.length() {
            return 0.0;
        }
        let distance = point.length().max(1e-6);
        let in_beam = |it: Vec2| Vec2::new(point.dot(it) / distance, point.perp_dot(it)) / distance;
        let (start, end) = (in_beam(self.start), in_beam(self.end));
        let hidden_up_to = |own: Vec2, other: Vec2| {
            let along = own.x.clamp(0.0, 1.0);
            let cut = if along == own.x {
                0.0
            } else {
                ((along - own.x) / (other.x - own.x)).abs().min(1.0)
            };
            let across = own.y + (other.y - own.y) * cut;
            let side = (across / (source_radius * (1.0 - along) + 1e-5)).clamp(-1.0, 1.0);
            side * (3.0 - side * side) / 4.0
        };
        if start.x.max(end.x) < 0.0 || start.x.min(end.x) > 1.0 {
            return 0.0;
        }
        (hidden_up_to(start, end) - hidden_up_to(end, start)).max(0.0)
    }

    /// For points in the wall behind it: the nearest points on its face, whose light they take,
    /// and how much of that they take. It is all down to half the depth, and then fades out.
    #[inline(always)]
    pub fn project<S: Simd>(&self, simd: S, points: Points<S>) -> (Points<S>, f32x16<S>) {
        let (along, length) = (self.end - self.start).normalize_and_length();
        let inward = along.perp();
        let offsets = points.moved(-self.start);
        let (place, depth) = (offsets.dot(along), offsets.dot(inward));
        let on_face = place.min(length - OFF_FACE).max(OFF_FACE);
        let corner = self.start - inward * OFF_FACE;
        let nearest = Points {
            x: on_face * along.x,
            y: on_face * along.y,
        }
        .moved(corner);

        let overhang = (place - length).max(-place);
        let slope = nearest.length_squared().sqrt() * GRAZING;
        let facing = (f32x16::splat(simd, inward.dot(self.start)) / slope).min(1.0);
        let share = facing * self.fade(depth) * self.fade(overhang);
        (nearest, depth.simd_gt(-BEHIND).select(share, share * 0.0))
    }

    #[inline(always)]
    fn fade<S: Simd>(&self, distance: f32x16<S>) -> f32x16<S> {
        (distance * (-2.0 / self.depth) + 2.0).max(0.0).min(1.0)
    }
}
