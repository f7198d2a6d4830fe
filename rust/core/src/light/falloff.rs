use std::hash::{Hash, Hasher};
use std::sync::Arc;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::{Beam, Light};
use crate::grid::Points;
use crate::limits::MAX_INTENSITY;

/// How a light weakens with the distance `d`.
#[derive(Clone, Debug, PartialEq)]
pub enum Falloff {
    /// `1 − d / radius`.
    Linear,
    /// `1 − smoothstep(inner_radius, radius, √(d² + height²))`.
    Smooth {
        /// Where it starts to weaken. From `radius` up, the rim is hard.
        inner_radius: f32,
    },
    /// Full strength up to the radius.
    None,
    /// The curve at `d / radius`.
    Curve(Curve),
}

/// The outline of a light. Squares and diamonds lie along the grid. Among six-sided cells both are hexagons, and
/// count steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// `d = √(x² + y²)`.
    Circle,
    /// `d = max(|x|, |y|)`.
    Square,
    /// `d = |x| + |y|`.
    Diamond,
}

/// A function from 0 to 1, kept as evenly spaced samples.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve(Arc<[f32; Self::STEPS + 1]>);

// No sample is NaN.
impl Eq for Curve {}

impl Hash for Curve {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0
            .iter()
            .step_by(16)
            .for_each(|it| it.to_bits().hash(state));
    }
}

impl Curve {
    /// The number of straight pieces.
    pub const STEPS: usize = 256;

    /// Samples `value`, holding the results to 0 and [`MAX_INTENSITY`].
    pub fn from_fn(mut value: impl FnMut(f32) -> f32) -> Self {
        Self(Arc::new(std::array::from_fn(|step| {
            let sample = value(step as f32 / Self::STEPS as f32);
            if sample > 0.0 {
                sample.min(MAX_INTENSITY)
            } else {
                0.0
            }
        })))
    }

    /// The samples, from 0 to 1.
    pub fn samples(&self) -> &[f32] {
        &*self.0
    }

    #[inline(always)]
    fn at(&self, fraction: f32) -> f32 {
        let place = fraction.min(1.0) * Self::STEPS as f32;
        let step = (place as usize).min(Self::STEPS - 1);
        self.0[step] + (self.0[step + 1] - self.0[step]) * (place - step as f32)
    }
}

impl Light {
    /// The inverse of the radius. A light of radius 0 still lights the point that it stands on.
    #[inline(always)]
    pub(super) fn per_cell(&self) -> f32 {
        1.0 / self.radius.max(f32::MIN_POSITIVE)
    }

    /// The falloff at sixteen points, given from the light's position. It is 0 past the radius.
    #[inline(always)]
    pub(crate) fn strengths<S: Simd>(&self, simd: S, points: Points<S>) -> f32x16<S> {
        let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
        let (points, is_axial) = match self.beam.as_deref() {
            Some(&Beam {
                axes,
                stretched_about: Some(centre),
                ..
            }) => (points.mapped(axes).moved(-centre), false),
            _ => (points, !self.tiling.is_square()),
        };
        let (x, y) = (points.x.abs(), points.y.abs());
        let squared = match self.shape {
            Shape::Circle if is_axial => points.length_squared() + points.x * points.y,
            Shape::Circle => points.length_squared(),
            _ if is_axial => {
                let steps = x.max(y).max((points.x + points.y).abs());
                steps * steps
            }
            Shape::Square => x.max(y) * x.max(y),
            Shape::Diamond => (x + y) * (x + y),
        };
        let per_cell = self.per_cell();
        let strength = match &self.falloff {
            Falloff::Linear => linear(squared, per_cell),
            Falloff::Smooth { inner_radius } => {
                let slant = (squared + self.height * self.height).sqrt();
                let fade = (self.radius - inner_radius).max(1e-6);
                smoothstep((-slant + self.radius) * (1.0 / fade))
            }
            Falloff::None => one,
            Falloff::Curve(curve) => {
                let fractions = squared.sqrt() * per_cell;
                f32x16::from_fn(simd, |lane| curve.at(fractions[lane]))
            }
        };
        (squared.simd_le(self.radius * self.radius)).select(strength, zero)
    }
}

/// [`Falloff::Linear`] at the square roots of `squared`.
#[inline(always)]
pub fn linear<S: Simd>(squared: f32x16<S>, per_cell: f32) -> f32x16<S> {
    squared.sqrt().mul_add(-per_cell, 1.0).max(0.0)
}

#[inline(always)]
pub fn smoothstep<S: Simd>(share: f32x16<S>) -> f32x16<S> {
    let share = share.max(0.0).min(1.0);
    share * share * (share * -2.0 + 3.0)
}
