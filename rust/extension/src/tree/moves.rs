//! Hears which nodes move between two looks of a lighter.
//!
//! A node's notification costs as much as polling eight. So once many have moved they are all told
//! to keep quiet. The first look of a step polls them in any case, and a second one wakes them.

use godot::init::is_main_thread;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::Role;

/// Fewer moves than this are never worth polling for.
const FEW: usize = 8;
/// Nor are those of fewer than one node in this many.
const NODES_A_MOVE: usize = 8;

#[derive(Default)]
pub struct Moves {
    /// Some may be listed twice.
    heard: Vec<(Role, InstanceId)>,
    /// The lighter's own nodes, all in the tree. Those that must never keep quiet are `None`.
    speakers: FxHashMap<InstanceId, Option<Gd<Node2D>>>,
    is_quiet: bool,
    has_called_for_poll: bool,
    /// Whether the last poll that it called for was worth it. The next then likely is too.
    expects_many: bool,
}

impl Moves {
    /// Has `node` announce its moves from now on.
    pub fn listen_to(&mut self, mut node: Gd<Node2D>) {
        // Its script may want to hear them too.
        let may_be_quiet = !node.has_method("_notification");
        node.set_notify_local_transform(!(may_be_quiet && self.is_quiet));
        self.speakers
            .insert(node.instance_id(), may_be_quiet.then_some(node));
    }

    /// Leaves a node as it is from now on, as it may be freed or go to another lighter.
    pub fn release(&mut self, id: InstanceId) {
        if let Some(mut node) = self
            .speakers
            .remove(&id)
            .flatten()
            .filter(|_| self.is_quiet)
        {
            node.set_notify_local_transform(true);
        }
    }

    /// Notes a move, and tells whether there are now too many to list.
    pub fn hear(&mut self, role: Role, id: InstanceId) -> bool {
        self.heard.push((role, id));
        let are_many = self.expects_many || self.is_many(self.heard.len());
        self.has_called_for_poll |= are_many;
        // The nodes of another process thread group are out of bounds.
        if are_many && is_main_thread() {
            self.set_quiet(true);
        }
        are_many
    }

    /// Swaps the moves that were heard with `heard`, whose memory is used again.
    pub fn take(&mut self, heard: &mut Vec<(Role, InstanceId)>) {
        heard.clear();
        std::mem::swap(heard, &mut self.heard);
    }

    pub fn is_quiet(&self) -> bool {
        self.is_quiet
    }

    /// Notes how many nodes a poll of them all found moved.
    pub fn note_poll(&mut self, moved: usize) {
        if std::mem::take(&mut self.has_called_for_poll) {
            self.expects_many = self.is_many(moved);
        }
    }

    fn is_many(&self, moves: usize) -> bool {
        moves >= FEW.max(self.speakers.len() / NODES_A_MOVE)
    }

    pub fn set_quiet(&mut self, is_quiet: bool) {
        if std::mem::replace(&mut self.is_quiet, is_quiet) != is_quiet {
            (self.speakers.values_mut().flatten())
                .for_each(|it| it.set_notify_local_transform(!is_quiet));
        }
    }
}
