use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{Mat2, Vec2};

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
    pub fn mapped(self, matrix: Mat2) -> Self {
        Self {
            x: self.dot(matrix.row(0)),
            y: self.dot(matrix.row(1)),
        }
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
