//! The custom data layers that tell what a tile does to light.

use godot::classes::{TileData, TileSet};
use godot::prelude::*;

/// The index of each layer that the TileSet has.
pub struct CustomData {
    blocks_light: Option<i32>,
    passes_light: Option<i32>,
}

impl CustomData {
    pub fn find(tile_set: &TileSet, warnings: &mut Vec<String>) -> Self {
        let mut find = |name, types: &[_]| {
            find_layer(tile_set, name, types)
                .map_err(|it| warnings.push(it))
                .ok()?
        };
        Self {
            blocks_light: find("blocks_light", &[VariantType::BOOL]),
            passes_light: find("passes_light", &[VariantType::BOOL]),
        }
    }

    pub fn blocks_light(&self, data: &TileData) -> bool {
        read(data, self.blocks_light).booleanize()
    }

    pub fn passes_light(&self, data: &TileData) -> bool {
        read(data, self.passes_light).booleanize()
    }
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
