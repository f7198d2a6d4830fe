//! Makes a TileLight that looks like a PointLight2D.

use godot::classes::light_2d::{BlendMode, ShadowFilter};
use godot::classes::{ClassDb, PointLight2D};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use tile_lighter_core::limits::{MAX_INTENSITY, MAX_RADIUS};

use crate::input::dvec2;
use crate::lattice::Lattice;
use crate::nodes::TileLight;

/// A TileLight has nothing like these. Each is listed unless it has its default.
const UNMATCHED: [&str; 9] = [
    "editor_only",
    "offset",
    "range_item_cull_mask",
    "range_layer_max",
    "range_layer_min",
    "range_z_max",
    "range_z_min",
    "shadow_color",
    "shadow_item_cull_mask",
];
/// A soft edge about as wide as a shadow filter gives.
const FILTERED_SOURCE_RADIUS: f32 = 0.25;

/// Adds to `lost` what the new light lacks.
pub fn tile_light_like(
    old: &Gd<PointLight2D>,
    lattice: &Lattice,
    lost: &mut Vec<String>,
) -> Gd<Node> {
    let mut new = TileLight::new_alloc().upcast::<Node>();
    let cell = lattice.cell_size();
    let mut set = |property: &str, value: Variant| new.set(property, &value);
    let length = |cells: f64| cells.clamp(0.0, MAX_RADIUS.into()).to_variant();
    for same in ["enabled", "color", "shadow_enabled", "texture"] {
        set(same, old.get(same));
    }
    let sign = if old.get_blend_mode() == BlendMode::SUB {
        -1.0
    } else {
        1.0
    };
    let energy = sign * old.get_energy() * old.get_color().a;
    set(
        "energy",
        energy.clamp(-MAX_INTENSITY, MAX_INTENSITY).to_variant(),
    );
    set("height", length(f64::from(old.get_height()) / cell.x));
    if old.get_shadow_filter() != ShadowFilter::NONE {
        set("source_radius", FILTERED_SOURCE_RADIUS.to_variant());
        lost.push("Shadow Filter became a Source Radius, which only the Pixels style shows".into());
    }
    if let Some(texture) = old.get_texture() {
        let size = texture.get_size() * old.get_texture_scale() * old.get_global_scale().abs();
        let radii = dvec2(size) / 2.0 / cell;
        set("radius", length(radii.max_element()));
        // The texture holds the falloff, and may reach into its corners.
        set("falloff", TileLight::FALLOFF_NONE.to_variant());
        set("shape", TileLight::SHAPE_SQUARE.to_variant());
        if radii.min_element() < 0.99 * radii.max_element() {
            lost.push("its texture is now stretched over a square of cells".into());
        }
    }
    if old.get_blend_mode() == BlendMode::MIX {
        lost.push("Blend Mode Mix became Add".into());
    }
    let is_changed = |name: &&str| {
        old.get(*name)
            != ClassDb::singleton().class_get_property_default_value("PointLight2D", *name)
    };
    let dropped = UNMATCHED.into_iter().filter(is_changed);
    lost.extend(dropped.map(|name| format!("{} is dropped", GString::from(name).capitalize())));
    new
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
