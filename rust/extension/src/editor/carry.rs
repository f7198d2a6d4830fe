//! Makes a TileLight that looks like a PointLight2D, or a TileSun like a DirectionalLight2D.

use godot::classes::light_2d::{BlendMode, ShadowFilter};
use godot::classes::{ClassDb, Light2D, PointLight2D};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use tile_lighter_core::limits::MAX_INTENSITY;

use crate::input::rgb;
use crate::nodes::{TileLight, TileSun};

/// A TileLight has nothing like these, and they choose what is lit.
const RANGES: [&str; 5] = [
    "editor_only",
    "range_layer_max",
    "range_layer_min",
    "range_z_max",
    "range_z_min",
];
const SAME: [&str; 9] = [
    "enabled",
    "color",
    "shadow_enabled",
    "shadow_color",
    "texture",
    "offset",
    "height",
    "range_item_cull_mask",
    "shadow_item_cull_mask",
];
/// A soft edge about as wide as a shadow filter gives, in pixels.
const FILTERED_SOURCE_RADIUS: f32 = 4.0;
/// The same for a sun.
const FILTERED_SOFTNESS: f32 = 0.1;
/// Godot's shadows are endless. This is longer than most views are wide.
const SUN_DISTANCE: f32 = 64.0;

/// Why our light would not do the job of `light`, if it would not.
pub fn obstacle(light: &Gd<Light2D>) -> Option<String> {
    if light.get_script().is_some() {
        Some("it has a script".into())
    } else if light.get_blend_mode() == BlendMode::MIX {
        Some("its Blend Mode is Mix".into())
    } else {
        changed_ranges(light)
            .next()
            .map(|it| format!("it sets {it}"))
    }
}

/// Adds to `lost` what the new light lacks.
pub fn light_like(old: &Gd<Light2D>, lost: &mut Vec<String>) -> Gd<Node> {
    let mut new = match old.clone().try_cast::<PointLight2D>() {
        Ok(point) => tile_light_like(&point, lost),
        Err(directional) => sun_like(&directional, lost),
    };
    let energy = old.get_energy() * energy_factor(old);
    new.set(
        "energy",
        &energy.clamp(-MAX_INTENSITY, MAX_INTENSITY).to_variant(),
    );
    if old.get_blend_mode() == BlendMode::MIX {
        lost.push("Blend Mode Mix became Add".into());
    }
    lost.extend(changed_ranges(old).map(|name| format!("{name} is dropped")));
    new
}

fn sun_like(old: &Gd<Light2D>, lost: &mut Vec<String>) -> Gd<Node> {
    let mut new = TileSun::new_alloc().upcast::<Node>();
    let mut set = |property: &str, value: Variant| new.set(property, &value);
    for same in ["enabled", "color", "shadow_item_cull_mask"] {
        set(same, old.get(same));
    }
    // A directional light shines on every item, whatever its own mask says.
    set("range_item_cull_mask", u32::MAX.to_variant());
    if !old.is_shadow_enabled() {
        set("shadow_opacity", 0.0.to_variant());
        set(
            "elevation",
            (old.get("height").to::<f32>().clamp(0.0, 1.0) * 90.0).to_variant(),
        );
        return new;
    }
    set("elevation", 0.0.to_variant());
    set("max_distance", SUN_DISTANCE.to_variant());
    lost.push("its shadows end after 64 cells. Raise Elevation for short ones".into());
    if has_soft_shadows(old) {
        set("softness", FILTERED_SOFTNESS.to_variant());
        lost.push("Shadow Filter became Softness".into());
    }
    let left = rgb(old.get_shadow_color()).element_sum() * old.get_shadow_color().a;
    if left > 0.0 {
        let whole = rgb(old.get_color()).element_sum() * old.get_energy() * old.get_color().a;
        set(
            "shadow_opacity",
            (1.0 - left / whole.max(left)).to_variant(),
        );
        lost.push("Shadow Color became a Shadow Opacity".into());
    }
    new
}

fn has_soft_shadows(light: &Light2D) -> bool {
    light.get_shadow_filter() != ShadowFilter::NONE && light.get_shadow_smooth() > 0.0
}

fn tile_light_like(old: &Gd<PointLight2D>, lost: &mut Vec<String>) -> Gd<Node> {
    let mut new = TileLight::new_alloc().upcast::<Node>();
    let mut set = |property: &str, value: Variant| new.set(property, &value);
    set("unit", TileLight::UNIT_PIXELS.to_variant());
    for same in SAME {
        set(same, old.get(same));
    }
    set(
        "radius",
        (half_side(old) * old.get_texture_scale()).to_variant(),
    );
    // The texture holds the falloff, and may reach into its corners.
    set("falloff", TileLight::FALLOFF_NONE.to_variant());
    set("shape", TileLight::SHAPE_SQUARE.to_variant());
    if old.is_shadow_enabled() {
        if has_soft_shadows(old) {
            set("source_radius", FILTERED_SOURCE_RADIUS.to_variant());
            lost.push("Shadow Filter became a Source Radius".into());
        }
        if old.get_item_cull_mask() & !old.get_item_shadow_cull_mask() != 0 {
            lost.push(
                "Shadow Item Cull Mask now chooses only occluders, so every lit item takes shadows"
                    .into(),
            );
        }
    }
    new
}

/// The radius for each unit of `texture_scale`.
pub fn half_side(light: &PointLight2D) -> f32 {
    light
        .get_texture()
        .map_or(0.0, |it| it.get_width().max(it.get_height()) as f32 / 2.0)
}

/// Our energy for each unit of Godot's.
pub fn energy_factor(light: &Light2D) -> f32 {
    let sign = if light.get_blend_mode() == BlendMode::SUB {
        -1.0
    } else {
        1.0
    };
    sign * light.get_color().a
}

/// As the inspector names them.
fn changed_ranges(light: &Gd<Light2D>) -> impl Iterator<Item = GString> {
    let is_changed = |name: &&str| {
        light.get(*name)
            != ClassDb::singleton().class_get_property_default_value("PointLight2D", *name)
    };
    RANGES
        .into_iter()
        .filter(is_changed)
        .map(|it| GString::from(it).capitalize())
}

/// Copies what every Node2D has, but for what `replace_by` moves.
pub fn copy_node(old: &Gd<Node>, new: &mut Gd<Node>, lost: &mut Vec<String>) {
    for property in ClassDb::singleton()
        .class_get_property_list("Node2D")
        .iter_shared()
    {
        let usage = PropertyUsageFlags::from_ord(property.at("usage").to::<i64>() as u64);
        let name = StringName::from(&property.at("name").stringify());
        if usage.is_set(PropertyUsageFlags::STORAGE) && name != "script" {
            new.set(&name, &old.get(&name));
        }
    }
    new.set("name", &old.get("name"));
    new.set_unique_name_in_owner(old.is_unique_name_in_owner());
    for key in old.get_meta_list().iter_shared() {
        new.set_meta(&key, &old.get_meta(&key));
    }
    if old.get_script().is_some() {
        lost.push("its script is dropped".into());
    }
}
