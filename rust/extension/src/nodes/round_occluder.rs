use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;
use tile_lighter_core::limits::{MAX_HEIGHT, check_number};

use super::Member;
use crate::lighter::TileLighter;
use crate::tree::{Description, Link, RoundBody};

/// A round body that casts a shadow and is not itself shaded.
///
/// It is cheap to move, so every character can have one. It dims light in every style, but does
/// not block sight. It finds its lighter as a TileLight does.
#[derive(GodotClass)]
#[class(init, tool, base = Node2D)]
pub struct TileRoundOccluder {
    /// The radius of the body. The node's scale does not change it.
    #[export(range = (0.0, 64.0, 0.1, or_greater, suffix = "px"))]
    #[var(set)]
    #[init(val = 8.0)]
    radius_pixels: f64,

    /// The share of the light that the middle of the shadow takes.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    opacity: f64,

    /// How far in from its sides the shadow fades. 0 is hard, and 1 an even fade over one radius.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 0.5)]
    smoothness: f64,

    /// Above 0, its shadow ends as that of a low obstacle of this height does. At 0 it stops a TileLight at
    /// any height, and is as tall as a wall to a TileSun.
    #[export(range = (0.0, 16.0, 0.05, suffix = "cells"))]
    #[var(set)]
    height: f64,

    /// The lighter to cast shadows in, if not the nearest.
    #[export]
    #[var(get, set)]
    lighter: PhantomVar<Option<Gd<TileLighter>>>,

    link: Link,
    base: Base<Node2D>,
}

#[godot_api]
impl TileRoundOccluder {
    pub const LONGEST_RADIUS: f32 = 65536.0;

    #[func]
    fn set_radius_pixels(&mut self, radius: f64) {
        let check = check_number("the radius", radius, Self::LONGEST_RADIUS);
        self.set_checked("radius_pixels", check, |it| it.radius_pixels = radius);
    }

    #[func]
    fn set_opacity(&mut self, opacity: f64) {
        self.set_checked("opacity", check_number("opacity", opacity, 1.0), |it| {
            it.opacity = opacity
        });
    }

    #[func]
    fn set_smoothness(&mut self, smoothness: f64) {
        let check = check_number("smoothness", smoothness, 16.0);
        self.set_checked("smoothness", check, |it| it.smoothness = smoothness);
    }

    #[func]
    fn set_height(&mut self, height: f64) {
        let check = check_number("height", height, MAX_HEIGHT);
        self.set_checked("height", check, |it| it.height = height);
    }

    #[func]
    fn get_lighter(&self) -> Option<Gd<TileLighter>> {
        self.chosen_lighter()
    }

    #[func]
    fn set_lighter(&mut self, lighter: Option<Gd<TileLighter>>) {
        self.choose_lighter(lighter);
    }
}

#[godot_api]
impl INode2D for TileRoundOccluder {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        self.notice(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings(None)
    }
}

impl Member for TileRoundOccluder {
    fn link(&self) -> &Link {
        &self.link
    }

    fn link_mut(&mut self) -> &mut Link {
        &mut self.link
    }

    fn describe(&self) -> Option<Description> {
        self.link
            .is_visible
            .then_some(Description::Round(RoundBody {
                radius_pixels: self.radius_pixels,
                opacity: self.opacity as f32,
                smoothness: self.smoothness as f32,
                height: self.height as f32,
            }))
    }
}
