//! What an edge does to light. `shadows.gdshaderinc` has the same formulas.

use glam::{Vec2, Vec4};

use crate::grid::Tiling;
use crate::light::ridge;

/// A point must be this far behind an edge to be shaded by it, so that one on the edge is lit.
pub const BEHIND: f32 = 0.002;
/// A wall takes its light from a point this far off its face, and from the face's ends.
pub const OFF_FACE: f32 = 0.01;
/// A face is dimmed where light comes in flatter than this slope, so that it does not pop on.
pub const GRAZING: f32 = 0.05;

/// A side of an obstacle. The obstacle is toward `(end − start).perp()`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub start: Vec2,
    pub end: Vec2,
    /// How far light sinks in behind it: by default the obstacle's thickness, up to a cell.
    pub depth: f32,
}

impl Edge {
    /// The same edge, measured from `origin`.
    #[inline]
    pub fn seen_from(self, origin: Vec2) -> Self {
        Self {
            start: self.start - origin,
            end: self.end - origin,
            ..self
        }
    }

    /// The square of its distance from the origin.
    #[inline]
    pub fn distance_squared(&self) -> f32 {
        let run = self.end - self.start;
        let share = (-self.start.dot(run) / run.length_squared()).clamp(0.0, 1.0);
        (self.start + run * share).length_squared()
    }

    /// How much of each quarter of a light's disc it hides from `point`, with the light at the origin.
    ///
    /// The beam from the disc to the point narrows evenly, and the edge is measured across it.
    /// Shares of edges that join add up exactly, so nothing leaks between them. The quarters are
    /// kept apart, so that an edge in the shadow of another cannot hide the rest of the disc.
    pub fn cover(&self, point: Vec2, source_radius: f32) -> Vec4 {
        let run = self.end - self.start;
        let behind = run.perp_dot(point - self.start);
        if behind * behind.abs() <= BEHIND * BEHIND * run.length_squared() {
            return Vec4::ZERO;
        }
        let per_square = point.length_squared().max(1e-12).recip();
        let in_beam = |it: Vec2| {
            Vec2::new(
                point.dot(it) * per_square,
                point.perp_dot(it) * per_square.sqrt(),
            )
        };
        let (start, end) = (in_beam(self.start), in_beam(self.end));
        if start.x.max(end.x) < 0.0 || start.x.min(end.x) > 1.0 {
            return Vec4::ZERO;
        }
        let quarters_up_to = |own: Vec2, other: Vec2| {
            let along = own.x.clamp(0.0, 1.0);
            let cut = ((along - own.x).abs() / (other.x - own.x).abs().max(1e-9)).min(1.0);
            let across = own.y + (other.y - own.y) * cut;
            let side = (across / (source_radius * (1.0 - along) + 1e-5)).clamp(-1.0, 1.0);
            ridge::quarters_up_to(side)
        };
        (quarters_up_to(start, end) - quarters_up_to(end, start)).max(Vec4::ZERO)
    }

    /// For a point in the wall behind it: the nearest point on its face, whose light it takes, and
    /// how much of that it takes. It is all down to half the depth, and then fades out.
    pub fn project(&self, tiling: Tiling, point: Vec2) -> Option<(Vec2, f32)> {
        let [start, end, point] = [self.start, self.end, point].map(|it| tiling.metric() * it);
        let (along, length) = (end - start).normalize_and_length();
        let (offset, inward) = (point - start, along.perp());
        let (place, depth) = (offset.dot(along), offset.dot(inward));
        let on_face = place.min(length - OFF_FACE).max(OFF_FACE);
        let nearest = start + along * on_face - inward * OFF_FACE;
        let facing = (inward.dot(start) / (nearest.length() * GRAZING)).min(1.0);
        let (fade, aside) = (
            |distance: f32| (2.0 - 2.0 * distance / self.depth).clamp(0.0, 1.0),
            (place - length).max(-place),
        );
        // The corners of a square wall are lit squarely. The same would give a zigzag of short faces teeth.
        let share = facing
            * if tiling.is_square() {
                fade(depth) * fade(aside)
            } else {
                fade(depth.max(0.0).hypot(aside.max(0.0)))
            };
        (self.depth > 0.0 && depth > -BEHIND && share > 0.0)
            .then(|| (tiling.metric().inverse() * nearest, share))
    }
}
