//! Tests whether an edge's shadow touches or covers a box.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{Vec2, Vec4};

use super::formulas::{Edge, MAX_PIXEL_RADIUS, Points};

/// A box, from a light's position.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub centre: Vec2,
    pub half: Vec2,
}

impl Bounds {
    pub fn between(a: Vec2, b: Vec2) -> Self {
        Self {
            centre: a.midpoint(b),
            half: (a - b).abs() / 2.0,
        }
    }

    pub fn distance_squared(self) -> f32 {
        (self.centre.abs() - self.half)
            .max(Vec2::ZERO)
            .length_squared()
    }
}

/// Four half planes.
#[derive(Clone, Copy, Debug)]
struct HalfPlanes {
    x: Vec4,
    y: Vec4,
    offset: Vec4,
}

impl HalfPlanes {
    /// Each is a normal that points inward, and a point on its border.
    #[inline]
    fn new(planes: [(Vec2, Vec2); 4], margin: Vec4) -> Self {
        Self {
            x: planes.map(|(normal, _)| normal.x).into(),
            y: planes.map(|(normal, _)| normal.y).into(),
            offset: margin - Vec4::from(planes.map(|(normal, point)| normal.dot(point))),
        }
    }

    /// How far inside each the box's deepest corner is, or with a `side` of −1 its shallowest.
    #[inline]
    fn depths(&self, bounds: Bounds, side: f32) -> Vec4 {
        let spread = self.x.abs() * bounds.half.x + self.y.abs() * bounds.half.y;
        self.x * bounds.centre.x + self.y * bounds.centre.y + self.offset + spread * side
    }

    /// As [`Self::depths`] for one plane, and the sixteen cells with these centres.
    #[inline(always)]
    fn cell_depths<S: Simd>(&self, plane: usize, centres: Points<S>, side: f32) -> f32x16<S> {
        let normal = Vec2::new(self.x[plane], self.y[plane]);
        centres.dot(normal) + (self.offset[plane] + normal.abs().element_sum() * side / 2.0)
    }
}

/// Where some boxes lie against an edge's full shadow, with a bit for each box.
#[derive(Clone, Copy)]
pub struct Within {
    /// Behind the edge and past its start.
    pub entered: u16,
    pub behind: u16,
    pub before_end: u16,
}

impl Within {
    #[inline(always)]
    fn new(faces_light: bool, [behind, past_start, before_end]: [u16; 3]) -> Self {
        let behind = behind * u16::from(faces_light);
        Self {
            entered: behind & past_start,
            behind,
            before_end,
        }
    }
}

/// A box that touches an edge's line from behind is behind it.
const ON_LINE: f32 = -1e-4;

/// An edge with the shape of its shadow.
#[derive(Clone, Copy, Debug)]
pub struct Blocker {
    pub edge: Edge,
    /// The blocker that starts where this one ends.
    pub next: Option<u32>,
    /// Behind the edge, within the outer tangents, and not on the light's other side.
    penumbra: HalfPlanes,
    /// Behind the edge, and within the inner tangents.
    umbra: HalfPlanes,
}

impl Blocker {
    #[inline]
    pub fn new(edge: Edge, source_radius: f32) -> Self {
        let Edge { start, end, .. } = edge;
        let along = (end - start).normalize();
        let inward = along.perp();
        // The directions from a point of the two tangents of the light's disc.
        let tangents = |point: Vec2| {
            let (direction, distance) = point.normalize_and_length();
            let sine = (source_radius / distance.max(1e-6)).min(1.0);
            let cosine = (1.0 - sine * sine).sqrt();
            [sine, -sine].map(|sine| direction.rotate(Vec2::new(cosine, sine)))
        };
        let ([outer_start, inner_start], [inner_end, outer_end]) = (tangents(start), tangents(end));
        let outer_start = if outer_start.dot(inward) > 0.0 {
            outer_start
        } else {
            -along
        };
        let outer_end = if outer_end.dot(inward) > 0.0 {
            outer_end
        } else {
            along
        };
        let middle = (outer_start + outer_end + inward * 0.01).normalize_or(inward);
        let nearest = if middle.dot(start) < middle.dot(end) {
            start
        } else {
            end
        };
        let margin = Vec4::splat(MAX_PIXEL_RADIUS).with_x(0.0);
        let behind = (inward, start);
        Self {
            edge,
            next: None,
            penumbra: HalfPlanes::new(
                [
                    behind,
                    (-outer_start.perp(), start),
                    (outer_end.perp(), end),
                    (middle, nearest),
                ],
                margin,
            ),
            umbra: HalfPlanes::new(
                [
                    behind,
                    (-inner_start.perp(), start),
                    (inner_end.perp(), end),
                    behind,
                ],
                -margin,
            ),
        }
    }

    /// Whether the light's centre is in front of it.
    #[inline]
    pub fn faces_light(&self) -> bool {
        self.umbra.offset.x < 0.0
    }

    /// How far the box reaches into the shadow. It is negative if the box is clear of it.
    #[inline]
    pub fn overlap(&self, bounds: Bounds) -> f32 {
        self.penumbra.depths(bounds, 1.0).min_element()
    }

    #[inline]
    pub fn within(&self, bounds: Bounds) -> Within {
        let inside = self
            .umbra
            .depths(bounds, -1.0)
            .cmpgt(Vec4::splat(ON_LINE))
            .bitmask() as u16;
        Within::new(
            self.faces_light(),
            [inside & 1, inside >> 1 & 1, inside >> 2 & 1],
        )
    }

    /// As [`Self::overlap`] for the cells with these centres.
    #[inline(always)]
    pub fn cell_overlaps<S: Simd>(&self, centres: Points<S>) -> f32x16<S> {
        let mut least = self.penumbra.cell_depths(0, centres, 1.0);
        for plane in 1..4 {
            least = least.min(self.penumbra.cell_depths(plane, centres, 1.0));
        }
        least
    }

    #[inline(always)]
    pub fn cells_within<S: Simd>(&self, centres: Points<S>) -> Within {
        let mut inside = [0; 3];
        for (plane, bits) in inside.iter_mut().enumerate() {
            *bits = self
                .umbra
                .cell_depths(plane, centres, -1.0)
                .simd_gt(ON_LINE)
                .to_bitmask() as u16;
        }
        Within::new(self.faces_light(), inside)
    }
}
