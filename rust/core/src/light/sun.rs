//! Light from far away, whose shadows all have one direction.

use glam::{Vec2, Vec3};

use super::Light;
use crate::grid::{CellRect, Tiling};
use crate::obstacles::Blocker;

/// How much a shadow's edge widens to each side for each cell of its length, at a softness of 1.
const WIDEST_SPREAD: f32 = 0.25;
/// Lists of ridges have room for the sun to turn by this, in radians, and for its shadows to grow by this
/// factor. So a day that passes casts only now and then.
const SPARE_TURN: f32 = 0.04;
pub const SPARE_RUN: f32 = 1.06;

slotmap::new_key_type! {
    /// Names a sun of a scene. Once the sun is removed, its id names no other.
    pub struct SunId;
}

/// A sun or a moon. It adds to the ambient light, wherever no obstacle or roof is in its way.
///
/// ```
/// use tile_lighter_core::glam::{IVec2, Vec2, Vec3};
/// use tile_lighter_core::{light::Sun, scene::Scene};
///
/// let mut scene = Scene::default();
/// scene.add_sun(Sun::new(Vec2::X, Vec3::ONE));
/// scene.obstacles_mut().set_cell_height(IVec2::ZERO, 2.0);
/// assert_eq!(scene.cell_light(IVec2::new(2, 0)), Vec3::ZERO);
/// assert_eq!(scene.cell_light(IVec2::new(3, 0)), Vec3::ONE);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sun {
    /// The way that its light travels over the grid, of unit length.
    pub heading: Vec2,
    /// What it adds to flat ground.
    pub color: Vec3,
    /// Its angle above the horizon, from 0 to 90 degrees. At 0 it lights no tops, and sinks into faces.
    pub elevation: f32,
    /// How fast a shadow blurs along its length, from 0 to 1.
    pub softness: f32,
    /// The share of the light that its shadows take.
    pub shadow_opacity: f32,
    /// The longest that a shadow is, up to [`crate::limits::MAX_SUN_DISTANCE`].
    pub max_distance: f32,
    /// It is shaded by the outlines whose mask has one of these bits.
    pub shadow_mask: u32,
    /// As [`Light::item_mask`].
    pub item_mask: u32,
}

impl Sun {
    /// One that is halfway up the sky, with hard shadows.
    pub fn new(heading: Vec2, color: Vec3) -> Self {
        Self {
            heading,
            color,
            elevation: 45.0,
            softness: 0.0,
            shadow_opacity: 1.0,
            max_distance: 32.0,
            shadow_mask: Blocker::BODY.mask,
            item_mask: Light::DEFAULT_ITEM_MASK,
        }
    }

    /// With the elevation that gives its shadows their true length, where its heading is not one step long.
    pub(crate) fn on(self, tiling: Tiling) -> Self {
        if tiling.is_square() {
            return self;
        }
        let (rise, run) = self.elevation.to_radians().sin_cos();
        let elevation = (rise * (tiling.metric() * self.heading).length())
            .atan2(run)
            .to_degrees();
        Self { elevation, ..self }
    }

    /// The length of shadow for each unit of height, were there no `max_distance`.
    pub(crate) fn run(&self) -> f32 {
        self.elevation.to_radians().tan().abs().recip().min(1e4)
    }

    pub(crate) fn spread(&self) -> f32 {
        self.softness * WIDEST_SPREAD
    }

    pub(crate) fn is_level(&self) -> bool {
        self.elevation == 0.0
    }

    /// Less for long shadows, whose tips would else sweep over more than a cell or so.
    pub(crate) fn spare_turn(&self) -> f32 {
        const USUAL_HEIGHT: f32 = 4.0;
        SPARE_TURN.min(self.reach(USUAL_HEIGHT, self.run()).recip())
    }

    /// Whether the ridges that were listed for `listed` hold all that can shade this one.
    pub(crate) fn is_served_by(&self, listed: &Self) -> bool {
        let rest = |it: &Self| {
            (
                it.softness,
                it.max_distance,
                it.shadow_mask,
                it.is_level(),
                it.shadow_opacity > 0.0,
            )
        };
        rest(self) == rest(listed)
            && self.heading.distance(listed.heading) <= listed.spare_turn()
            && (listed.run() / SPARE_RUN.powi(4)..=listed.run() * SPARE_RUN).contains(&self.run())
    }

    /// The length of the shadow of something this tall.
    #[inline]
    pub(crate) fn reach(&self, height: f32, run: f32) -> f32 {
        (height * run).min(self.max_distance)
    }

    /// The cells whose obstacles can shade `area`, if none is taller than `tallest`.
    pub(crate) fn way_to(&self, area: CellRect, tallest: f32) -> CellRect {
        let reach =
            self.reach(tallest, self.run() * SPARE_RUN) * f32::from(self.shadow_opacity > 0.0);
        let back = (self.heading * -reach).round().as_ivec2();
        area.union(area.moved(back))
            .grown(2 + ((2.0 * self.spread() + self.spare_turn()) * reach) as i32)
    }
}
