//! A member's tie to its lighter.

use std::sync::{Arc, Mutex};

use godot::classes::node::ProcessThreadGroup;
use godot::init::is_main_thread;
use godot::prelude::*;

use super::inbox::Inbox;
use super::{Description, News, directory};
use crate::input::{Checked, OFF_MAIN_THREAD};
use crate::lock;

/// The side of a link that the directory holds, to give the member a lighter without borrowing it.
pub struct Membership {
    pub node: InstanceId,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// `None` while the member is off.
    description: Option<Description>,
    inbox: Option<Arc<Inbox>>,
}

impl Membership {
    pub fn lighter(&self) -> Option<InstanceId> {
        lock(&self.state).inbox.as_ref().map(|it| it.lighter)
    }

    /// Takes the member from the lighter that has it, and gives it to the one with this `inbox`.
    pub fn assign(&self, inbox: Option<&Arc<Inbox>>) {
        let mut state = lock(&self.state);
        if state.inbox.as_ref().map(Arc::as_ptr) != inbox.map(Arc::as_ptr) {
            self.post(&state, |it| it.description = Some(None));
            state.inbox = inbox.cloned();
            self.post(&state, |it| {
                it.description = Some(state.description.clone())
            });
        }
    }

    /// Has a sensor check, once the tree is at rest, whether any lighter is left to read it.
    pub fn tell_if_sensor(&self) {
        if matches!(
            lock(&self.state).description,
            Some(Description::Sensor { .. })
        ) && let Ok(mut sensor) = Gd::<Object>::try_from_instance_id(self.node)
        {
            sensor.call_deferred("_follow_lighter", &[]);
        }
    }

    fn post(&self, state: &State, write: impl FnOnce(&mut News)) {
        if let Some(inbox) = &state.inbox {
            inbox.post(|mail| write(mail.members.entry(self.node).or_default()));
        }
    }
}

#[derive(Default)]
pub struct Link {
    /// With the member's canvas, while it is in the tree.
    membership: Option<(Arc<Membership>, Rid)>,
    /// The member's `lighter` property.
    chosen: Option<InstanceId>,
    /// Whether the member is visible in the tree.
    pub is_visible: bool,
}

impl Link {
    /// Has a lighter found for `node`. It is off until it is described.
    pub fn enter_tree(&mut self, node: &Gd<Node2D>) {
        self.exit_tree();
        let (membership, canvas) = (
            Arc::new(Membership {
                node: node.instance_id(),
                state: Mutex::default(),
            }),
            node.get_canvas(),
        );
        directory::edit().add_member(&membership, canvas, self.chosen);
        self.membership = Some((membership, canvas));
    }

    pub fn exit_tree(&mut self) {
        if let Some((membership, canvas)) = self.membership.take() {
            directory::edit().remove_member(&membership, canvas);
        }
    }

    pub fn is_in_tree(&self) -> bool {
        self.membership.is_some()
    }

    /// `None` turns the member off.
    pub fn describe(&self, description: Option<Description>) {
        if let Some((membership, _)) = &self.membership {
            let mut state = lock(&membership.state);
            state.description.clone_from(&description);
            membership.post(&state, |it| it.description = Some(description));
        }
    }

    pub fn announce_move(&self, has_teleported: bool) {
        if let Some((membership, _)) = &self.membership {
            membership.post(&lock(&membership.state), |it| {
                it.has_teleported |= has_teleported
            });
        }
    }

    pub fn chosen(&self) -> Option<InstanceId> {
        self.chosen
    }

    pub fn choose(&mut self, lighter: Option<InstanceId>) {
        self.chosen = lighter;
        if let Some((membership, canvas)) = &self.membership {
            directory::edit().add_member(membership, *canvas, lighter);
            membership.tell_if_sensor();
        }
    }

    /// The lighter that the member belongs to. On another thread, that is the one last found for it.
    pub fn lighter(&self) -> Option<InstanceId> {
        if is_main_thread() {
            directory::assign_members();
        }
        self.membership.as_ref()?.0.lighter()
    }

    /// Passes if this thread may change the member. As in Godot, any may while it is outside the tree,
    /// and that of its process thread group may within it.
    pub fn check_thread(&self, node: impl FnOnce() -> Gd<Node>) -> Checked<()> {
        let is_in_thread_group = || {
            let ancestors = std::iter::successors(Some(node()), |it| it.get_parent());
            let mut groups = ancestors.map(|it| it.get_process_thread_group());
            groups.find(|&it| it != ProcessThreadGroup::INHERIT)
                == Some(ProcessThreadGroup::SUB_THREAD)
        };
        let may_change = !self.is_in_tree() || is_main_thread() || is_in_thread_group();
        may_change
            .then_some(())
            .ok_or_else(|| OFF_MAIN_THREAD.into())
    }
}

/// A hot reload drops a member that never left the tree.
impl Drop for Link {
    fn drop(&mut self) {
        self.exit_tree();
    }
}
