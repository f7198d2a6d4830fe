//! The action that gives the selected items a TileLitMaterial.

use godot::classes::{CanvasItem, CanvasTexture, EditorInterface, TileSet};
use godot::prelude::*;

use super::history::Action;
use super::selected;
use crate::material::TileLitMaterial;

pub const KEPT: &str =
    "keeps its own material, whose shader needs our include to show a normal map";

/// Gives the lines of a report.
pub fn give_to_selected() -> Vec<String> {
    let (items, root) = (
        selected::<CanvasItem>(),
        EditorInterface::singleton().get_edited_scene_root(),
    );
    let root = root.filter(|_| items.iter().any(|it| it.get_material().is_none()));
    if let Some(mut action) = root.and_then(|it| Action::new("Give TileLitMaterial", &it.upcast()))
    {
        give(&items, &mut action);
        action.commit();
    }
    with_own_material(&items)
        .map(|it| format!("{}: {KEPT}.", it.get_name()))
        .collect()
}

/// They share one, so that Godot can batch them.
pub fn give(items: &[Gd<CanvasItem>], action: &mut Action) {
    let material = TileLitMaterial::new_gd().to_variant();
    for item in items.iter().filter(|it| it.get_material().is_none()) {
        action.set(item, "material", &material);
        action.set(item, "use_parent_material", &false.to_variant());
    }
}

/// Those of `items` that keep another material.
pub fn with_own_material(items: &[Gd<CanvasItem>]) -> impl Iterator<Item = &Gd<CanvasItem>> {
    (items.iter()).filter(|it| {
        it.get_material()
            .is_some_and(|it| !it.is_class("TileLitMaterial"))
    })
}

/// Whether its own texture, or one of its TileSet's, has a normal map.
pub fn has_normal_map(item: &Gd<CanvasItem>) -> bool {
    let tile_set = item.get("tile_set").try_to::<Gd<TileSet>>();
    let sources = tile_set.iter().flat_map(|it| {
        (0..it.get_source_count()).filter_map(|index| it.get_source(it.get_source_id(index)))
    });
    (sources
        .map(|it| it.get("texture"))
        .chain([item.get("texture")]))
    .any(|it| {
        it.try_to::<Gd<CanvasTexture>>()
            .is_ok_and(|it| it.get_normal_texture().is_some())
    })
}
