use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;
use tile_lighter_core::glam::Vec2;
use tile_lighter_core::light::Sun;
use tile_lighter_core::limits::{MAX_INTENSITY, MAX_SUN_DISTANCE, check_number};

use super::Member;
use crate::input::{check_color, check_mask, check_signed, rgb};
use crate::lighter::TileLighter;
use crate::tree::{Description, Link};

/// A sun or a moon, whose shadows all point one way and end.
///
/// It shines along the node's +Y, as a DirectionalLight2D does, so turn the node to swing the shadows.
/// Where it stands does not matter. It adds to the ambient light of all that is not indoors, and finds
/// its lighter as a TileLight does. A lighter draws up to four.
#[derive(GodotClass)]
#[class(init, tool, base = Node2D)]
pub struct TileSun {
    /// Whether it shines.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,

    /// The colour of the light. Alpha is ignored.
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = Color::WHITE)]
    color: Color,

    /// Multiplies `color`. Flat ground gets all of that, however low the sun stands.
    #[export(range = (0.0, 4.0, 0.01, or_greater, or_less))]
    #[var(set)]
    #[init(val = 1.0)]
    energy: f64,

    /// Its angle above the horizon. A shadow is `height / tan(elevation)` long. At 0, for the shafts of a
    /// side view, it lights no tops, and sinks into the faces of obstacles by the lighter's `wall_depth`.
    #[export(range = (0.0, 90.0, 0.1, degrees))]
    #[var(set)]
    #[init(val = 45.0)]
    elevation: f64,

    /// Under the lighter's `follow_item_rules`, an item is lit if its light mask has one of these bits.
    #[export(flags_2d_render)]
    #[var(set)]
    #[init(val = 1)]
    range_item_cull_mask: i64,

    /// How fast a shadow blurs along its length. At 1 its edge widens by half of that.
    #[export_group(name = "Shadow")]
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    softness: f64,

    /// The share of the light that its shadows take away.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    shadow_opacity: f64,

    /// The longest that a shadow is, up to 256 cells.
    #[export(range = (0.0, 256.0, 0.1, suffix = "cells"))]
    #[var(set)]
    #[init(val = 32.0)]
    max_distance: f64,

    /// Occluders and occlusion layers shade it if their light mask has one of these bits. Collision
    /// polygons have mask 1.
    #[export(flags_2d_render)]
    #[var(set)]
    #[init(val = 1)]
    shadow_item_cull_mask: i64,

    /// The lighter to shine in, if not the nearest.
    #[export_group(name = "")]
    #[export]
    #[var(get, set)]
    lighter: PhantomVar<Option<Gd<TileLighter>>>,

    link: Link,
    base: Base<Node2D>,
}

#[godot_api]
impl TileSun {
    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.set_any("enabled", |it| it.enabled = enabled);
    }

    #[func]
    fn set_color(&mut self, color: Color) {
        self.set_checked("color", check_color(color), |it| it.color = color);
    }

    #[func]
    fn set_energy(&mut self, energy: f64) {
        let check = check_signed("energy", energy, MAX_INTENSITY);
        self.set_checked("energy", check, |it| it.energy = energy);
    }

    #[func]
    fn set_elevation(&mut self, degrees: f64) {
        let check = check_number("the angle", degrees, 90.0);
        self.set_checked("elevation", check, |it| it.elevation = degrees);
    }

    #[func]
    fn set_range_item_cull_mask(&mut self, mask: i64) {
        self.set_checked("range_item_cull_mask", check_mask(mask), |it| {
            it.range_item_cull_mask = mask
        });
    }

    #[func]
    fn set_softness(&mut self, softness: f64) {
        let check = check_number("the share", softness, 1.0);
        self.set_checked("softness", check, |it| it.softness = softness);
    }

    #[func]
    fn set_shadow_opacity(&mut self, opacity: f64) {
        let check = check_number("the share", opacity, 1.0);
        self.set_checked("shadow_opacity", check, |it| it.shadow_opacity = opacity);
    }

    #[func]
    fn set_max_distance(&mut self, distance: f64) {
        let check = check_number("the distance", distance, MAX_SUN_DISTANCE);
        self.set_checked("max_distance", check, |it| it.max_distance = distance);
    }

    #[func]
    fn set_shadow_item_cull_mask(&mut self, mask: i64) {
        self.set_checked("shadow_item_cull_mask", check_mask(mask), |it| {
            it.shadow_item_cull_mask = mask
        });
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
impl INode2D for TileSun {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        self.notice(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings(None)
    }
}

impl Member for TileSun {
    fn link(&self) -> &Link {
        &self.link
    }

    fn link_mut(&mut self) -> &mut Link {
        &mut self.link
    }

    fn describe(&self) -> Option<Description> {
        (self.enabled && self.link.is_visible).then(|| {
            Description::Sun(Sun {
                heading: Vec2::Y,
                color: rgb(self.color) * self.energy as f32,
                elevation: self.elevation as f32,
                softness: self.softness as f32,
                shadow_opacity: self.shadow_opacity as f32,
                max_distance: self.max_distance as f32,
                shadow_mask: self.shadow_item_cull_mask as u32,
                item_mask: self.range_item_cull_mask as u32,
            })
        })
    }
}
