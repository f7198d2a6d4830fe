//! The action that turns Godot's own lighting into ours, in one step of the scene's history.

use std::collections::BTreeMap;

use godot::classes::{
    CanvasItem, CanvasModulate, EditorInterface, Light2D, PackedScene, TileMapLayer,
};
use godot::prelude::*;
use tile_lighter_core::picture::MAX_BRIGHTNESS;

use super::carry::{copy_node, light_like, obstacle};
use super::give_material::{KEPT, give, has_normal_map, with_own_material};
use super::history::Action;
use super::tracks::carry_tracks;
use super::{in_scene, selected};
use crate::lighter::TileLighter;

/// A line of the report names this many nodes at most.
const MOST_NAMES: usize = 6;

/// The nodes of which each remark is made, so that thirty torches make one line.
#[derive(Default)]
struct Report(BTreeMap<String, Vec<String>>);

impl Report {
    fn add(&mut self, node: &Node, remark: String) {
        self.0
            .entry(remark)
            .or_default()
            .push(node.get_name().to_string());
    }

    fn lines(self) -> impl Iterator<Item = String> {
        self.0.into_iter().map(|(remark, mut names)| {
            names.sort();
            names.dedup();
            if names.len() > MOST_NAMES {
                let more = names.split_off(MOST_NAMES - 1).len();
                names.push(format!("and {more} more"));
            }
            format!("{}: {remark}.", names.join(", "))
        })
    }
}

/// Whether the open scene has anything to convert.
pub fn is_possible() -> bool {
    !in_scene::<Light2D>().is_empty()
}

/// Converts the selected lights or, if there are none, those of the scene that would lose nothing of
/// their job. Godot's own lights keep working beside ours. Gives the lines of a report.
pub fn convert() -> Vec<String> {
    let Some(root) = EditorInterface::singleton().get_edited_scene_root() else {
        return Vec::new();
    };
    let (chosen, mut report) = (selected::<Light2D>(), Report::default());
    let is_whole_scene = chosen.is_empty();
    let mut lights = if is_whole_scene { in_scene() } else { chosen };
    let count = lights.len();
    lights.retain(|light| {
        let reason = if is_own(&light.clone().upcast(), &root) {
            obstacle(light)
                .filter(|_| is_whole_scene)
                .map(|it| format!("as {it}. Select it to convert it anyway"))
        } else {
            Some("so convert it in the scene that it comes from".into())
        };
        reason
            .map(|it| report.add(light, format!("left as it is, {it}")))
            .is_none()
    });
    let mut lines = vec![format!("Converted {} of {count} lights.", lights.len())];
    // A torch's own scene gets no lighter.
    let is_level =
        !in_scene::<TileMapLayer>().is_empty() || !in_scene::<CanvasModulate>().is_empty();
    let adds_lighter = is_level && in_scene::<TileLighter>().is_empty();
    let action = (adds_lighter || !lights.is_empty())
        .then(|| Action::new("Convert to TileLighter", &root.clone().upcast()));
    if let Some(mut action) = action.flatten() {
        if adds_lighter {
            add_child(&root, &new_lighter(), &mut action);
            lines.push("A TileLighter in the Pixels style is added.".into());
        }
        for old in &lights {
            let mut lost = Vec::new();
            replace(old, &root, &mut action, &mut lost);
            lost.into_iter().for_each(|it| report.add(old, it));
        }
        if is_whole_scene {
            let mut items = in_scene::<CanvasItem>();
            items.retain(|it| has_normal_map(it) && is_own(&it.clone().upcast(), &root));
            for item in items.iter().filter(|it| it.get_material().is_none()) {
                report.add(item, "given a TileLitMaterial for its normal map".into());
            }
            give(&items, &mut action);
            with_own_material(&items).for_each(|it| report.add(it, KEPT.into()));
        }
        action.commit();
    }
    if !is_level && !lights.is_empty() && in_scene::<TileLighter>().is_empty() {
        lines.push(
            "The scene has no tiles, so it gets no TileLighter. Add one if it runs by itself."
                .into(),
        );
    }
    lines.extend(report.lines());
    lines
}

/// One that lights as Godot does: with no limit, no darkness but a CanvasModulate's, and no shadow from
/// collision shapes.
fn new_lighter() -> Gd<Node> {
    let mut lighter = TileLighter::new_alloc();
    lighter.set("style", &TileLighter::STYLE_PIXELS.to_variant());
    lighter.set("ambient_color", &Color::WHITE.to_variant());
    lighter.set("max_brightness", &MAX_BRIGHTNESS.to_variant());
    lighter.set(
        "obstacle_source",
        &TileLighter::SOURCE_OCCLUSION.to_variant(),
    );
    lighter.upcast()
}

fn replace(old: &Gd<Light2D>, root: &Gd<Node>, action: &mut Action, lost: &mut Vec<String>) {
    let (mut new, old_node) = (light_like(old, lost), old.clone().upcast::<Node>());
    // The editor would lose track of a scene whose root is replaced.
    if old_node == *root {
        action.set(old, "enabled", &false.to_variant());
        add_child(root, &new, action);
        lost.push("the root has no effect now, so change its type to Node2D, and point its animations at the new light".into());
        return;
    }
    copy_node(&old_node, &mut new, lost);
    carry_tracks(old, &new, action, lost);
    let history = &mut action.history;
    history.add_do_method(old, "replace_by", vslice![new, true]);
    history.add_do_reference(&new);
    history.add_undo_method(&new, "replace_by", vslice![*old, true]);
    history.add_undo_reference(old);
}

fn add_child(root: &Gd<Node>, node: &Gd<Node>, Action { history }: &mut Action) {
    history.add_do_method(root, "add_child", vslice![*node, true]);
    history.add_do_method(node, "set_owner", vslice![*root]);
    history.add_do_reference(node);
    history.add_undo_method(root, "remove_child", vslice![*node]);
}

/// Whether the open scene's own file makes `node`, and not an instanced or inherited one.
fn is_own(node: &Gd<Node>, root: &Gd<Node>) -> bool {
    let base_of = |scene: &Gd<PackedScene>| scene.get_state()?.get_node_instance(0);
    let saved = Some(root.get_scene_file_path()).filter(|it| !it.is_empty());
    let saved = saved.and_then(|it| try_load::<PackedScene>(&it).ok());
    let path = root.get_path_to(node).to_string();
    let is_inherited = std::iter::successors(saved.as_ref().and_then(base_of), base_of)
        .filter_map(|it| it.get_state())
        .any(|it| {
            (0..it.get_node_count())
                .any(|index| it.get_node_path(index).to_string().trim_start_matches("./") == path)
        });
    !is_inherited
        && (node == root
            || node.get_owner().as_ref() == Some(root) && node.get_scene_file_path().is_empty())
}
