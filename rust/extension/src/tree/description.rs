//! What a member tells its lighter: all its properties, and nothing of where it stands.

use godot::prelude::*;
use tile_lighter_core::fog::Team;
use tile_lighter_core::glam::Vec2;
use tile_lighter_core::light::{Cone, Light, Sun};

use super::ViewLayer;
use crate::Few;

#[derive(Clone)]
pub enum Description {
    Light(LightLook),
    /// All but its heading.
    Sun(Sun),
    Round(RoundBody),
    Viewer(ViewerEyes),
    Sensor {
        ignores_own_lights: bool,
        /// Hands the sensor with this id its reading, which may run the game's code.
        deliver: fn(InstanceId, &SensorReading),
    },
}

#[derive(Clone)]
pub struct LightLook {
    /// All but its position, its beam and its flicker.
    pub light: Light,
    /// If its lengths are in its node's own pixels, the offset of its shape.
    pub offset_in_pixels: Option<Vec2>,
    pub floods: bool,
    /// Only a flood light is described while it is hidden, as it shines on if that is only with its floor.
    pub is_hidden: bool,
    pub cone: Option<Cone>,
    pub texture: Option<InstanceId>,
    pub flicker: Option<Flicker>,
}

#[derive(Clone, Copy)]
pub struct Flicker {
    /// The largest share of its energy that the light loses.
    pub depth: f32,
    pub turns_a_second: f64,
    pub seed: u64,
}

#[derive(Clone, Copy)]
pub struct RoundBody {
    pub radius_pixels: f64,
    pub opacity: f32,
    pub smoothness: f32,
    pub height: f32,
}

#[derive(Clone, Copy)]
pub struct ViewerEyes {
    pub radius: f32,
    pub cone: Option<Cone>,
    pub reveals_fog: bool,
    pub min_brightness: f32,
    pub team: Team,
}

/// What a lighter finds where a sensor stands.
#[derive(Default)]
pub struct SensorReading {
    /// `None` outside the limits, or with no lighter.
    pub brightness: Option<f32>,
    /// Whether a viewer of the lighter's team that reveals fog sees it.
    pub is_seen: bool,
    /// The views whose team sees it, unless that is all of them.
    pub only_in: Option<Few<ViewLayer>>,
    pub viewers: Few<InstanceId>,
    /// Whether an item with `top_level` on has entered the tree since the last reading.
    pub has_new_top_level: bool,
}
