//! The custom data layers that tell what a tile does to light.

use godot::classes::{TileData, TileSet};
use godot::prelude::*;
use tile_lighter_core::glam::Vec3;
use tile_lighter_core::limits::{
    MAX_HEIGHT, OutOfRange, check_color, check_filter, check_length, check_number,
};
use tile_lighter_core::obstacles::Mark;
use tile_lighter_core::scene::Glow;

use crate::input::{Checked, rgb};

/// For a tile that has `light_emission` and no `light_radius`.
const DEFAULT_GLOW_RADIUS: f64 = 4.0;

pub const BLOCKS_LIGHT: &str = "blocks_light";
pub const PASSES_LIGHT: &str = "passes_light";

/// The index of each layer that the TileSet has.
pub struct CustomData {
    blocks_light: Option<i32>,
    passes_light: Option<i32>,
    light_filter: Option<i32>,
    light_emission: Option<i32>,
    light_radius: Option<i32>,
    obstacle_height: Option<i32>,
    indoors: Option<i32>,
    open_floor: Option<i32>,
    light_albedo: Option<i32>,
    haze: Option<i32>,
}

impl CustomData {
    pub fn find(tile_set: &TileSet, warnings: &mut Vec<String>) -> Self {
        let mut find = |name, types: &[_]| {
            find_layer(tile_set, name, types)
                .map_err(|it| warnings.push(it))
                .ok()?
        };
        Self {
            blocks_light: find(BLOCKS_LIGHT, &[VariantType::BOOL]),
            passes_light: find(PASSES_LIGHT, &[VariantType::BOOL]),
            light_filter: find("light_filter", &[VariantType::COLOR]),
            light_emission: find("light_emission", &[VariantType::COLOR]),
            light_radius: find("light_radius", &[VariantType::FLOAT, VariantType::INT]),
            obstacle_height: find("obstacle_height", &[VariantType::FLOAT, VariantType::INT]),
            indoors: find("indoors", &[VariantType::BOOL]),
            open_floor: find("open_floor", &[VariantType::BOOL]),
            light_albedo: find("light_albedo", &[VariantType::COLOR]),
            haze: find(
                "haze",
                &[VariantType::FLOAT, VariantType::INT, VariantType::BOOL],
            ),
        }
    }

    pub fn blocks_light(&self, data: &TileData) -> bool {
        read(data, self.blocks_light).booleanize()
    }

    pub fn passes_light(&self, data: &TileData) -> bool {
        read(data, self.passes_light).booleanize()
    }

    pub fn has_mark(&self, data: &TileData, mark: Mark) -> bool {
        let layer = match mark {
            Mark::Indoors => self.indoors,
            Mark::OpenFloor => self.open_floor,
        };
        read(data, layer).booleanize()
    }

    pub fn albedo(&self, data: &TileData) -> Checked<Option<Vec3>> {
        let checked = read_color(data, self.light_albedo)
            .map(check_filter)
            .transpose();
        checked.map_err(|fault| format!("light_albedo is ignored: {fault}").into())
    }

    /// If it is a low obstacle.
    pub fn height(&self, data: &TileData) -> Checked<Option<f32>> {
        read_number(data, self.obstacle_height, "obstacle_height", MAX_HEIGHT)
    }

    pub fn haze(&self, data: &TileData) -> Checked<Option<f32>> {
        read_number(data, self.haze, "haze", 1.0)
    }

    pub fn filter(&self, data: &TileData) -> Checked<Option<Vec3>> {
        let checked = read_color(data, self.light_filter)
            .map(check_filter)
            .transpose();
        checked.map_err(|fault| format!("light_filter is ignored: {fault}").into())
    }

    pub fn glow(&self, data: &TileData) -> Checked<Option<Glow>> {
        let glow = |color| -> Result<_, OutOfRange> {
            let radius = read(data, self.light_radius)
                .try_to_relaxed()
                .ok()
                .filter(|&it: &f64| it != 0.0);
            let radius = check_length("light_radius", radius.unwrap_or(DEFAULT_GLOW_RADIUS))?;
            Ok(Glow {
                color: check_color(color)?,
                radius,
            })
        };
        let checked = read_color(data, self.light_emission).map(glow).transpose();
        checked.map_err(|fault| format!("light_emission is ignored: {fault}").into())
    }
}

/// The index of the layer of flags with this name, if there is one.
#[cfg(feature = "editor")]
pub fn find_flag(tile_set: &TileSet, name: &str) -> Result<Option<i32>, String> {
    find_layer(tile_set, name, &[VariantType::BOOL])
}

/// An untouched tile has 0.
fn read_number(data: &TileData, layer: Option<i32>, name: &str, most: f32) -> Checked<Option<f32>> {
    let number = read(data, layer)
        .try_to_relaxed()
        .ok()
        .filter(|&it: &f64| it != 0.0);
    let checked = number.map(|it| check_number("it", it, most)).transpose();
    checked.map_err(|fault| format!("{name} is ignored: {fault}").into())
}

/// An untouched tile is black.
fn read_color(data: &TileData, layer: Option<i32>) -> Option<Vec3> {
    read(data, layer)
        .try_to()
        .ok()
        .map(rgb)
        .filter(|&it| it != Vec3::ZERO)
}

fn read(data: &TileData, layer: Option<i32>) -> Variant {
    layer
        .map(|it| data.get_custom_data_by_layer_id(it))
        .unwrap_or_default()
}

/// Names are typed by hand, so `Blocks Light` and `blocksLight` both mean `blocks_light`.
fn find_layer(
    tile_set: &TileSet,
    name: &str,
    types: &[VariantType],
) -> Result<Option<i32>, String> {
    let letters = |text: &str| {
        text.to_lowercase()
            .replace(|it: char| !it.is_alphanumeric(), "")
    };
    let mut found = (0..tile_set.get_custom_data_layers_count()).filter(|&it| {
        letters(&tile_set.get_custom_data_layer_name(it).to_string()) == letters(name)
    });
    match (found.next(), found.next()) {
        (Some(_), Some(_)) => Err(format!(
            "Two custom data layers are named like \"{name}\", so both are ignored. Rename one."
        )),
        (Some(layer), _) if !types.contains(&tile_set.get_custom_data_layer_type(layer)) => {
            Err(format!(
                "The custom data layer \"{name}\" is ignored. Set its type to {}.",
                types[0].godot_type_name()
            ))
        }
        (layer, _) => Ok(layer),
    }
}
