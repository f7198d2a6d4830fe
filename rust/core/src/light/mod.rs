//! Lights, and how they add up on cells.

mod beam;
mod blended_sight;
mod falloff;
mod footprint;
mod masks;
mod planes;
mod ridge;
mod round;
mod set;
mod shades;
mod shadows;
mod sightlines;
mod sun;
mod sun_shadows;

pub use beam::{Beam, Cone, Cookie, flicker};
pub use falloff::{Curve, Falloff, Shape};
pub(crate) use footprint::Footprint;
pub use masks::MaskGroups;
pub(crate) use planes::{Band, Planes};
pub(crate) use ridge::{PROBE, Ridge, Ridges, passed};
pub use round::{Round, RoundId};
pub(crate) use round::{RoundShadow, Rounds};
pub use set::LightId;
pub(crate) use set::LightSet;
pub(crate) use shades::Shades;
pub(crate) use shadows::{BEHIND, BLOCK_SIDE, GRAZING, OFF_FACE, Purpose, Shadows, Source};
pub(crate) use sightlines::Sightlines;
pub use sun::{Sun, SunId};
pub(crate) use sun_shadows::{OWN_FACE, SHADOW_TOP_FADE, SunShadows};

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{DVec2, IVec2, Vec2, Vec3, Vec3A};

use crate::grid::{CellRect, Tiling, cell_at};
use crate::obstacles::{Blocker, InWall, Standpoint};
use crate::sight::Reach;

/// A point light. Keep its values within [`crate::limits`].
#[derive(Clone, Debug, PartialEq)]
pub struct Light {
    /// Where it stands.
    pub position: DVec2,
    /// Its colour times its energy. A negative light is taken from what the others combine to.
    pub color: Vec3,
    /// How far it reaches.
    pub radius: f32,
    /// How it weakens with distance.
    pub falloff: Falloff,
    /// How distance is measured.
    pub shape: Shape,
    /// How far above the plane it stands.
    pub height: f32,
    /// The radius of its disc, which softens per-pixel shadows.
    pub source_radius: f32,
    /// If not, it passes obstacles, round occluders and filters.
    pub casts_shadows: bool,
    /// What it has in place of `color` where it is shaded.
    pub shadow_color: Vec3,
    /// Names the items that it is drawn on. See [`MaskGroups`]. Queries count every light.
    pub item_mask: u32,
    /// It is shaded by the outlines whose mask has one of these bits. `None` is those that block sight.
    pub shadow_mask: Option<u32>,
    /// Where its shadows are cast from if it stands in a wall. Its falloff always runs from `position`.
    pub in_wall: InWall,
    /// Its cone and cookie, if it has either.
    pub beam: Option<Box<Beam>>,
    /// The cells that it stands among. A scene sets this to its own.
    pub tiling: Tiling,
}

impl Light {
    /// Also the mask of glows, lamps, the sky and snapshots.
    pub const DEFAULT_ITEM_MASK: u32 = 1;

    /// A round light with linear falloff.
    pub fn new(position: DVec2, radius: f32, color: Vec3) -> Self {
        Self {
            position,
            color,
            radius,
            falloff: Falloff::Linear,
            shape: Shape::Circle,
            height: 2.0,
            source_radius: 0.0,
            casts_shadows: true,
            shadow_color: Vec3::ZERO,
            item_mask: Self::DEFAULT_ITEM_MASK,
            shadow_mask: Some(Blocker::BODY.mask),
            in_wall: InWall::LeavesToward(Vec2::Y),
            beam: None,
            tiling: Tiling::Squares,
        }
    }

    /// The cell that it stands in.
    #[inline(always)]
    pub(crate) fn cell(&self) -> IVec2 {
        self.tiling.cell_at(self.position)
    }

    #[inline]
    pub(crate) fn is_negative(&self) -> bool {
        self.color.element_sum() < 0.0
    }

    /// Whether some of it falls where it is shaded.
    #[inline(always)]
    pub(crate) fn has_lit_shadows(&self) -> bool {
        self.casts_shadows && self.shadow_color != Vec3::ZERO
    }

    #[inline]
    pub(crate) fn standpoint(&self) -> Standpoint {
        Standpoint {
            position: self.position,
            in_wall: if self.casts_shadows {
                self.in_wall
            } else {
                InWall::Stays
            },
            mask: self.shadow_mask.filter(|_| self.casts_shadows),
        }
    }

    /// Whether it is round and even among squares, with linear falloff.
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        matches!(
            self,
            Self {
                falloff: Falloff::Linear,
                shape: Shape::Circle,
                beam: None,
                tiling: Tiling::Squares,
                ..
            }
        )
    }

    /// How it combines with the light before it, where lights combine by `overlap`.
    #[inline]
    pub(crate) fn overlap(&self, overlap: Overlap) -> Overlap {
        if self.is_negative() {
            Overlap::Add
        } else {
            overlap
        }
    }

    /// The cells that it can light from anywhere in its own cell.
    #[inline]
    fn reach(&self) -> Reach {
        if self.shape == Shape::Square && self.tiling.is_square() {
            Reach::rectangle(IVec2::splat((self.radius + 0.5) as i32))
        } else {
            Reach::disc_on(self.tiling, self.radius + 0.71)
        }
    }

    /// The cells that it can change. Per-pixel light sinks a cell deep into walls at its rim.
    #[inline]
    pub(crate) fn bounds(&self) -> CellRect {
        // A six-sided cell reaches up to a quarter past its square.
        let margin = if self.tiling.is_square() { 1.999 } else { 2.25 };
        CellRect::of_cell(self.cell()).grown((self.tiling.extent(self.radius) + margin) as i32)
    }

    /// The cells that its light can cross on the way from `origin` to `area`.
    #[inline]
    pub(crate) fn way_from(&self, origin: DVec2, area: CellRect) -> CellRect {
        let source = CellRect::of_cell(cell_at(origin));
        area.grown(2).intersection(self.bounds()).union(source)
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

    /// As [`Self::combine`], for one colour.
    #[inline]
    pub(crate) fn combine_colors(self, before: Vec3A, added: Vec3A) -> Vec3A {
        match self {
            Self::Add => before + added,
            Self::Screen => before + added.min(Vec3A::ONE) * (1.0 - before),
            Self::Max => before.max(added),
        }
    }
}
