//! The action that turns Godot's own lighting into ours, in one step of the scene's history.

use godot::classes::{
    EditorInterface, EditorUndoRedoManager, PackedScene, PointLight2D, TileMapLayer,
};
use godot::prelude::*;

use super::carry::{copy_node, tile_light_like};
use super::in_scene;
use crate::lattice::Lattice;
use crate::lighter::TileLighter;

/// The selected nodes that the action is for.
pub fn selected() -> Vec<Gd<Node>> {
    let selection = EditorInterface::singleton().get_selection();
    let nodes = selection
        .map(|it| it.get_selected_nodes())
        .unwrap_or_default();
    let is_built_in = |it: &Gd<Node>| it.is_class("PointLight2D") || it.is_class("CanvasModulate");
    nodes.iter_shared().filter(is_built_in).collect()
}

/// Gives the lines of a report.
pub fn convert_selected() -> Vec<String> {
    let editor = EditorInterface::singleton();
    let Some((root, history)) = editor
        .get_edited_scene_root()
        .zip(editor.get_editor_undo_redo())
    else {
        return Vec::new();
    };
    let (nodes, foreign): (Vec<_>, Vec<_>) =
        selected().into_iter().partition(|it| is_own(it, &root));
    let mut report: Vec<_> = (foreign.iter())
        .map(|it| {
            format!(
                "{} is left as it is: convert it in the scene that it comes from.",
                it.get_name()
            )
        })
        .collect();
    if !nodes.is_empty() {
        Action {
            root,
            history,
            report: &mut report,
        }
        .convert(&nodes);
    }
    report.insert(
        0,
        format!(
            "Converted {} of {} nodes.",
            nodes.len(),
            nodes.len() + foreign.len()
        ),
    );
    report
}

struct Action<'a> {
    root: Gd<Node>,
    history: Gd<EditorUndoRedoManager>,
    report: &'a mut Vec<String>,
}

impl Action<'_> {
    fn convert(&mut self, nodes: &[Gd<Node>]) {
        (self.history.create_action_ex("Convert to TileLighter"))
            .custom_context(&self.root)
            .backward_undo_ops(true)
            .done();
        let has_darkness = nodes.iter().any(|it| it.is_class("CanvasModulate"));
        let layers = in_scene::<TileMapLayer>();
        let found = in_scene::<TileLighter>().into_iter().next();
        let lattice = found.clone().map_or_else(
            || lattice_of(&layers),
            |mut it| *it.bind_mut().read().grid(),
        );
        // A torch's own scene gets no lighter.
        let lighter =
            found.or_else(|| (has_darkness || !layers.is_empty()).then(|| self.add_lighter()));
        if lighter.is_none() {
            self.report
                .push("This scene has no tiles, so a cell is taken to be 16 pixels.".into());
        }
        for old in nodes {
            let mut lost = Vec::new();
            if let Ok(light) = old.clone().try_cast::<PointLight2D>() {
                let new = tile_light_like(&light, &lattice, &mut lost);
                self.replace(old, new, &mut lost);
            } else if let Some(lighter) = &lighter {
                self.carry_darkness(old, lighter, &mut lost);
            }
            (self.report).extend(lost.iter().map(|it| format!("{}: {it}.", old.get_name())));
        }
        self.history.commit_action();
    }

    fn replace(&mut self, old: &Gd<Node>, mut new: Gd<Node>, lost: &mut Vec<String>) {
        if *old != self.root {
            copy_node(old, &mut new, lost);
            self.history
                .add_do_method(old, "replace_by", vslice![new, true]);
            self.history.add_do_reference(&new);
            self.history
                .add_undo_method(&new, "replace_by", vslice![*old, true]);
            self.history.add_undo_reference(old);
            return;
        }
        // The editor would lose track of a scene whose root is replaced.
        if old.is_class("PointLight2D") {
            self.set(old, "enabled", &false.to_variant());
            self.add(&new);
        } else {
            self.set(old, "color", &Color::WHITE.to_variant());
            new.free();
        }
        lost.push("the root has no effect now, so change its type to Node2D".into());
    }

    fn set(&mut self, node: &Gd<Node>, property: &str, value: &Variant) {
        self.history.add_do_property(node, property, value);
        self.history
            .add_undo_property(node, property, &node.get(property));
    }

    fn add(&mut self, node: &Gd<Node>) {
        self.history
            .add_do_method(&self.root, "add_child", vslice![*node, true]);
        self.history
            .add_do_method(node, "set_owner", vslice![self.root]);
        self.history.add_do_reference(node);
        self.history
            .add_undo_method(&self.root, "remove_child", vslice![*node]);
    }

    fn add_lighter(&mut self) -> Gd<TileLighter> {
        let mut lighter = TileLighter::new_alloc();
        lighter.set("style", &TileLighter::STYLE_PIXELS.to_variant());
        // With no CanvasModulate, nothing was dark.
        lighter.set("ambient_color", &Color::WHITE.to_variant());
        self.add(&lighter.clone().upcast());
        self.report
            .push("A TileLighter in the Pixels style is added.".into());
        lighter
    }

    /// Makes its colour the ambient light. A plain node stays in its place if it holds others.
    fn carry_darkness(
        &mut self,
        darkness: &Gd<Node>,
        lighter: &Gd<TileLighter>,
        lost: &mut Vec<String>,
    ) {
        self.set(
            &lighter.clone().upcast(),
            "ambient_color",
            &darkness.get("color"),
        );
        let is_bare = darkness.get_child_count() == 0
            && darkness.get_script().is_none()
            && *darkness != self.root;
        let Some(parent) = darkness.get_parent().filter(|_| is_bare) else {
            return self.replace(darkness, Node2D::new_alloc().upcast(), lost);
        };
        let (history, index) = (&mut self.history, darkness.get_index());
        history.add_do_method(&parent, "remove_child", vslice![*darkness]);
        history.add_undo_method(darkness, "set_owner", vslice![self.root]);
        history.add_undo_method(&parent, "move_child", vslice![*darkness, index]);
        history.add_undo_method(&parent, "add_child", vslice![*darkness]);
        history.add_undo_reference(darkness);
    }
}

/// The grid that a new lighter would have.
fn lattice_of(layers: &[Gd<TileMapLayer>]) -> Lattice {
    let mut probe = TileLighter::new_alloc();
    probe.set("tile_layers", &Array::from(layers).to_variant());
    let lattice = *probe.bind_mut().read().grid();
    probe.free();
    lattice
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
