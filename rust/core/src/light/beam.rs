//! What makes a light uneven: cones, cookies and flicker. `lights.gdshaderinc` has the same cone and
//! cookie.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{IVec2, Mat2, Vec2, Vec3};

use super::falloff::smoothstep;
use crate::grid::Points;

/// The part of a light that turns with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Beam {
    /// From the grid to the beam, which points along +X. It is the grid's [`crate::grid::Tiling::metric`] and then a
    /// rotation, perhaps mirrored, unless the beam is stretched.
    pub axes: Mat2,
    /// If given, the light's shape, falloff and cookie lie in the beam's own space, about this point.
    /// All that they hold must be within the light's radius on the grid too.
    pub stretched_about: Option<Vec2>,
    /// The directions that it lights.
    pub cone: Option<Cone>,
    /// A picture that multiplies it, stretched over the square around its radius.
    pub cookie: Option<Cookie>,
}

impl Beam {
    /// In the memory of `spare` if there is one, so that a beam which turns allocates nothing.
    pub fn boxed_in(self, spare: Option<Box<Self>>) -> Box<Self> {
        let Some(mut spare) = spare else {
            return Box::new(self);
        };
        *spare = self;
        spare
    }

    /// The share of the light that the cone lets through to each point.
    #[inline(always)]
    pub(crate) fn in_cone<S: Simd>(&self, simd: S, points: Points<S>) -> f32x16<S> {
        let Some(cone) = self.cone else {
            return f32x16::splat(simd, 1.0);
        };
        let points = points.mapped(self.axes);
        let cosines = (points.x + 1e-9) / (points.length_squared().sqrt() + 1e-9);
        let [edge, fade] = cone.cosines();
        smoothstep((cosines - edge) * (1.0 / fade))
    }

    /// About the mean of [`Self::in_cone`] over the cell around each point. It has no jump as the beam turns.
    #[inline(always)]
    pub(crate) fn cone_over_cells<S: Simd>(&self, simd: S, points: Points<S>) -> f32x16<S> {
        let Some(Cone { outer, inner }) = self.cone else {
            return f32x16::splat(simd, 1.0);
        };
        let points = points.mapped(self.axes);
        let (ahead, aside, distance) = (points.x, points.y.abs(), points.length_squared().sqrt());
        // How far a point is inside the nearer edge. Behind that edge's start, the light itself is nearest.
        let inside = ahead * outer.y - aside * outer.x;
        let inside = (ahead * outer.x + aside * outer.y)
            .simd_lt(0.0)
            .select(distance.copysign(inside), inside);
        let covered = smoothstep((inside + 0.5) / (distance * outer.distance(inner) + 1.0));
        if outer.x <= 0.0 {
            return covered;
        }
        // A narrow cone's other edge may cross the same cell.
        let past_other = smoothstep(-(ahead * outer.y + aside * outer.x) + 0.5);
        (covered - past_other).max(0.0)
    }

    /// The cookie's colour at `point`, for a light of this radius.
    pub(crate) fn tint(&self, point: Vec2, radius: f32) -> Vec3 {
        let in_beam = self.axes * point - self.stretched_about.unwrap_or_default();
        (self.cookie.as_ref()).map_or(Vec3::ONE, |it| it.at(in_beam / radius.max(1e-4)))
    }
}

/// A range of directions about +X.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cone {
    outer: Vec2,
    inner: Vec2,
}

impl Cone {
    /// A cone that is `degrees` wide, unless that is a full circle. It fades over the share
    /// `softness` of the way from its sides to its middle.
    pub fn new(degrees: f32, softness: f32) -> Option<Self> {
        let half = degrees.to_radians() / 2.0;
        (degrees < 360.0).then(|| Self {
            outer: Vec2::from_angle(half),
            inner: Vec2::from_angle(half * (1.0 - softness)),
        })
    }

    /// The cosine at which it begins, and by how much that grows until it is full. A direction that
    /// is just on a hard edge is inside.
    #[inline]
    pub(crate) fn cosines(self) -> [f32; 2] {
        [self.outer.x - 2e-6, self.inner.x - self.outer.x + 1e-6]
    }

    /// The angles from its middle at which it begins and at which it is full, in radians.
    pub(crate) fn half_angles(self) -> [f32; 2] {
        [self.outer, self.inner].map(|it| it.to_angle().abs())
    }
}

/// A picture that shapes a light. Copies share their pixels.
#[derive(Clone, Debug)]
pub struct Cookie {
    size: IVec2,
    pixels: Arc<[Vec3]>,
}

impl Cookie {
    /// The most pixels along a side.
    pub const MAX_SIDE: i32 = 256;

    /// Calls `pixel` for each pixel, and holds the results to 0 and 1.
    ///
    /// # Panics
    /// Unless both sides are from 1 to [`Self::MAX_SIDE`].
    pub fn from_fn(size: IVec2, mut pixel: impl FnMut(IVec2) -> Vec3) -> Self {
        assert!(size.min_element() > 0 && size.max_element() <= Self::MAX_SIDE);
        let places = crate::grid::CellRect::new(IVec2::ZERO, size).cells();
        let held = |value: f32| if value > 0.0 { value.min(1.0) } else { 0.0 };
        Self {
            size,
            pixels: places.map(|it| pixel(it).map(held)).collect(),
        }
    }

    pub(crate) fn size(&self) -> IVec2 {
        self.size
    }

    pub(crate) fn pixel(&self, place: IVec2) -> Vec3 {
        self.pixels[(place.y * self.size.x + place.x) as usize]
    }

    /// Its corners are at ±1, and it is black beyond them.
    pub(crate) fn at(&self, point: Vec2) -> Vec3 {
        if point.abs().max_element() > 1.0 {
            return Vec3::ZERO;
        }
        let last = self.size - 1;
        let place =
            ((point + 1.0) / 2.0 * self.size.as_vec2() - 0.5).clamp(Vec2::ZERO, last.as_vec2());
        let (first, share) = (place.as_ivec2(), place - place.as_ivec2().as_vec2());
        let second = (first + 1).min(last);
        let pixel = |x: i32, y: i32| self.pixel(IVec2::new(x, y));
        let row = |y| pixel(first.x, y).lerp(pixel(second.x, y), share.x);
        row(first.y).lerp(row(second.y), share.y)
    }
}

// Comparing pixels would cost too much for a light that moves.
impl PartialEq for Cookie {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.pixels, &other.pixels)
    }
}

impl Eq for Cookie {}

impl Hash for Cookie {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.pixels.as_ptr().hash(state);
    }
}

/// Smooth noise from 0 to 1 that turns about once in each unit of `time`, and is the same on every
/// platform. Dim a light by it.
pub fn flicker(seed: u64, time: f64) -> f32 {
    let layer = |seed: u64, time: f64| {
        let value =
            |step: f64| fastrand::Rng::with_seed(seed ^ (step as u64).rotate_left(32)).f32();
        let time = time + fastrand::Rng::with_seed(!seed).f64();
        let share = time.fract() as f32;
        value(time) + (value(time + 1.0) - value(time)) * share * share * (3.0 - 2.0 * share)
    };
    0.7 * layer(seed, time) + 0.3 * layer(!seed, 2.3 * time)
}
