//! Makes a TileLight that looks like a PointLight2D.

use godot::classes::light_2d::{BlendMode, ShadowFilter};
use godot::classes::{ClassDb, PointLight2D};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use tile_lighter_core::limits::MAX_INTENSITY;

use crate::nodes::TileLight;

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

/// Why a TileLight would not do the job of `light`, if it would not.
pub fn obstacle(light: &Gd<PointLight2D>) -> Option<String> {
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
pub fn tile_light_like(old: &Gd<PointLight2D>, lost: &mut Vec<String>) -> Gd<Node> {
    let mut new = TileLight::new_alloc().upcast::<Node>();
    let mut set = |property: &str, value: Variant| new.set(property, &value);
    set("unit", TileLight::UNIT_PIXELS.to_variant());
    for same in SAME {
        set(same, old.get(same));
    }
    let energy = old.get_energy() * energy_factor(old);
    set(
        "energy",
        energy.clamp(-MAX_INTENSITY, MAX_INTENSITY).to_variant(),
    );
    set(
        "radius",
        (half_side(old) * old.get_texture_scale()).to_variant(),
    );
    // The texture holds the falloff, and may reach into its corners.
    set("falloff", TileLight::FALLOFF_NONE.to_variant());
    set("shape", TileLight::SHAPE_SQUARE.to_variant());
    if old.is_shadow_enabled() {
        if old.get_shadow_filter() != ShadowFilter::NONE && old.get_shadow_smooth() > 0.0 {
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
    if old.get_blend_mode() == BlendMode::MIX {
        lost.push("Blend Mode Mix became Add".into());
    }
    lost.extend(changed_ranges(old).map(|name| format!("{name} is dropped")));
    new
}

/// The radius for each unit of `texture_scale`.
pub fn half_side(light: &PointLight2D) -> f32 {
    light
        .get_texture()
        .map_or(0.0, |it| it.get_width().max(it.get_height()) as f32 / 2.0)
}

/// Our energy for each unit of Godot's.
pub fn energy_factor(light: &PointLight2D) -> f32 {
    let sign = if light.get_blend_mode() == BlendMode::SUB {
        -1.0
    } else {
        1.0
    };
    sign * light.get_color().a
}

/// As the inspector names them.
fn changed_ranges(light: &Gd<PointLight2D>) -> impl Iterator<Item = GString> {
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
