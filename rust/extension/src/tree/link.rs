use std::sync::{Arc, Weak};

use godot::prelude::*;

use super::{Inbox, Role, Tint};
use crate::lighter::TileLighter;

/// A node's ties to the lighters in its tree, one of which it belongs to.
pub struct Link {
    role: Role,
    inboxes: Vec<Weak<Inbox>>,
    chosen: Option<InstanceId>,
    teleports: u32,
}

impl Link {
    pub fn new(role: Role) -> Self {
        Self {
            role,
            inboxes: Vec::new(),
            chosen: None,
            teleports: 0,
        }
    }

    pub fn subscribe(&mut self, inbox: &Arc<Inbox>) {
        let new = Arc::downgrade(inbox);
        (self.inboxes).retain(|other| other.strong_count() > 0 && !other.ptr_eq(&new));
        self.inboxes.push(new);
    }

    /// Has every lighter look at `node` again before its next answer.
    pub fn touch(&self, node: InstanceId) {
        for inbox in self.inboxes.iter().filter_map(Weak::upgrade) {
            inbox.touch(self.role, node);
        }
    }

    /// As [`Self::touch`], for a node that only looks different. `tint` is all that changed, if given.
    pub fn restyle(&self, node: InstanceId, tint: Option<Tint>) {
        for inbox in self.inboxes.iter().filter_map(Weak::upgrade) {
            inbox.restyle(self.role, node, tint);
        }
    }

    /// As [`Self::touch`], for a node that has only moved.
    pub fn note_move(&self, node: impl Fn() -> InstanceId) {
        for inbox in self.inboxes.iter().filter_map(Weak::upgrade) {
            inbox.note_move(self.role, &node);
        }
    }

    pub fn teleport(&mut self) {
        self.teleports = self.teleports.wrapping_add(1);
    }

    /// How often the node's physics interpolation was reset.
    pub fn teleports(&self) -> u32 {
        self.teleports
    }

    /// The node's `lighter` property.
    pub fn chosen(&self) -> Option<Gd<TileLighter>> {
        Gd::try_from_instance_id(self.chosen?).ok()
    }

    pub fn choose(&mut self, lighter: Option<Gd<TileLighter>>) {
        self.chosen = lighter.map(|it| it.instance_id());
    }

    /// The lighter that `node` belongs to: the chosen one, or else the nearest on its canvas. A
    /// hidden lighter is taken only if there is no other, so that it still answers queries.
    pub fn lighter(&self, node: &Node2D) -> Option<InstanceId> {
        if !node.is_inside_tree() {
            return None;
        }
        if let Some(chosen) = self.chosen() {
            return Some(chosen.instance_id());
        }
        let canvas = node.get_canvas();
        (self.inboxes.iter().filter_map(Weak::upgrade))
            .filter_map(|inbox| Gd::<Node2D>::try_from_instance_id(inbox.lighter()).ok())
            .filter(|lighter| lighter.is_inside_tree() && lighter.get_canvas() == canvas)
            .min_by(|a, b| {
                let rank = |it: &Gd<Node2D>| (!it.is_visible_in_tree(), steps_between(node, it));
                rank(a)
                    .cmp(&rank(b))
                    .then_with(|| a.is_greater_than(b).cmp(&b.is_greater_than(a)))
            })
            .map(|lighter| lighter.instance_id())
    }

    pub fn warning(&self, node: &Node2D) -> Option<&'static str> {
        // A torch or player scene finds its lighter only once it is put into a level.
        let is_in_level = || {
            let root = node.get_owner();
            root.is_some_and(|it| {
                !it.find_children_ex("*")
                    .type_("TileMapLayer")
                    .done()
                    .is_empty()
            })
        };
        (self.lighter(node).is_none() && is_in_level())
            .then_some("There is no TileLighter on this canvas. Add one under the TileMapLayer.")
    }
}

/// The steps up to the common ancestor, and then those down from it.
fn steps_between(node: &Node2D, lighter: &Gd<Node2D>) -> (i32, i32) {
    let path = node.get_path_to(lighter);
    let steps = path.get_name_count();
    let up = (0..steps)
        .filter(|&step| path.get_name(step) == "..")
        .count();
    (up as i32, steps as i32)
}
