//! Lights, and how they add up on cells.

mod falloff;
mod footprint;
mod planes;
mod set;
mod sightlines;

pub use falloff::{Curve, Falloff};
pub(crate) use footprint::Footprint;
pub(crate) use planes::Planes;
pub use set::LightId;
pub(crate) use set::LightSet;
pub(crate) use sightlines::Sightlines;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{DVec2, Vec3};

use crate::grid::{CellRect, cell_at};
use crate::sight::Reach;

/// A point light. Keep its values within [`crate::limits`].
#[derive(Clone, Debug, PartialEq)]
pub struct Light {
    /// Where it stands.
    pub position: DVec2,
    /// Its colour times its energy.
    pub color: Vec3,
    /// How far it reaches.
    pub radius: f32,
    /// How it weakens with distance.
    pub falloff: Falloff,
    /// How far above the plane it stands.
    pub height: f32,
    /// The radius of its disc, which softens per-pixel shadows.
    pub source_radius: f32,
}

impl Light {
    /// A light with linear falloff.
    pub fn new(position: DVec2, radius: f32, color: Vec3) -> Self {
        Self {
            position,
            color,
            radius,
            falloff: Falloff::Linear,
            height: 2.0,
            source_radius: 0.0,
        }
    }

    /// The cells that it can light from anywhere in its own cell.
    fn reach(&self) -> Reach {
        Reach::disc(self.radius + 0.71)
    }

    /// The cells that it can change. Per-pixel light sinks a cell deep into walls at its rim.
    #[inline]
    pub(crate) fn bounds(&self) -> CellRect {
        CellRect::of_cell(cell_at(self.position)).grown((self.radius + 1.999) as i32)
    }
}

/// How lights that fall on one cell combine. Their order never matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overlap {
    /// The sum.
    #[default]
    Add,
    /// `1 − Π(1 − light)`, which never passes 1.
    Screen,
    /// The largest, in each channel.
    Max,
}

impl Overlap {
    /// Light `added` to that `before`, where `full` stands for 1.
    #[inline(always)]
    pub(crate) fn combine<S: Simd>(
        self,
        before: f32x16<S>,
        added: f32x16<S>,
        full: f32,
    ) -> f32x16<S> {
        match self {
            Self::Add => before + added,
            Self::Screen => before + added.min(full) * (before * (-1.0 / full) + 1.0),
            Self::Max => before.max(added),
        }
    }
}
