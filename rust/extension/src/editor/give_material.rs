//! The action that gives the selected items a TileLitMaterial.

use godot::classes::{CanvasItem, EditorInterface};
use godot::prelude::*;

use super::history::Action;
use super::selected;
use crate::material::TileLitMaterial;

/// They share one, so that Godot can batch them. Gives a line for each item that keeps a material of its own.
pub fn give_to_selected() -> Vec<String> {
    let (bare, others): (Vec<_>, Vec<_>) =
        (selected::<CanvasItem>().into_iter()).partition(|it| it.get_material().is_none());
    let root = EditorInterface::singleton()
        .get_edited_scene_root()
        .filter(|_| !bare.is_empty());
    if let Some(mut action) = root.and_then(|it| Action::new("Give TileLitMaterial", &it.upcast()))
    {
        let material = TileLitMaterial::new_gd().to_variant();
        for item in &bare {
            action.set(item, "material", &material);
            action.set(item, "use_parent_material", &false.to_variant());
        }
        action.commit();
    }
    let kept = others.iter().filter(|it| {
        it.get_material()
            .is_some_and(|it| !it.is_class("TileLitMaterial"))
    });
    kept.map(|it| {
        format!(
            "{} keeps its own material. Add the include to its shader.",
            it.get_name()
        )
    })
    .collect()
}
