//! A lighter's view of the tree, for as long as it is in it.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use godot::classes::Viewport;
use godot::prelude::*;

use super::inbox::Inbox;
use super::watcher::Watcher;
use super::{Mail, Role, directory};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Process,
    Physics,
}

/// These come whether or not the lighter is paused.
pub enum Event<'a> {
    StepBegan(Step),
    /// Every lighter gets this before any gets [`Event::StepEnded`].
    StepEnding,
    /// Every node, timer and tween has had its turn. It never comes in the editor.
    StepEnded {
        step: Step,
        has_new_top_level: bool,
    },
    /// Every lighter gets this before any gets [`Event::Frame`].
    FrameComing,
    /// A frame is about to be drawn, in these viewports with the canvases of their worlds.
    Frame(&'a [(Rid, Gd<Viewport>)]),
    /// Every lighter has had [`Event::Frame`].
    FrameDone,
}

pub struct Watch {
    inbox: Arc<Inbox>,
    /// The last lighter to leave frees it.
    watcher: Gd<Watcher>,
}

impl Watch {
    /// `notify` is called with the lighter's id for each event.
    pub fn start(lighter: &Gd<Node2D>, notify: fn(InstanceId, &Event)) -> Self {
        let inbox = Arc::new(Inbox::new(lighter, notify));
        let watcher = Watcher::shared(lighter.get_tree());
        directory::edit().add_lighter(&inbox);
        Self { inbox, watcher }
    }

    #[inline]
    pub fn may_have_mail(&self) -> bool {
        self.inbox.has_mail() || directory::has_unassigned()
    }

    /// Replaces `mail` with what was announced, and tells whether there was any. It reads the tree.
    pub fn take_mail(&self, mail: &mut Mail) -> bool {
        directory::assign_members();
        let has_mail = self.inbox.has_mail();
        if has_mail {
            self.inbox.take(mail);
        }
        has_mail
    }

    /// Has the members of its canvas choose again, as the lighter was shown or hidden.
    pub fn reassign_members(&self) {
        directory::edit().reassign_canvas(self.inbox.canvas);
    }

    /// Lists again all under `viewport`, which has been given another world.
    pub fn relist(&self, viewport: Gd<Viewport>) {
        self.watcher.bind().list_all(viewport.upcast());
    }

    /// Whether `item` is in the tree, and has not been announced to leave. A handler of
    /// `child_exiting_tree` still finds it inside the tree, but no word would come of its being freed.
    #[allow(
        clippy::unused_self,
        reason = "items are listed only while some lighter watches"
    )]
    pub fn is_present(&self, item: InstanceId) -> bool {
        directory::edit().items.contains_key(&item)
    }

    pub fn set_is_floor(&self, is_floor: bool) {
        self.inbox.is_floor.store(is_floor, Ordering::Relaxed);
    }

    /// Whether `node` belongs to one of these `floors` that is not its own lighter.
    pub fn is_on_other_floor(&self, node: InstanceId, floors: &[InstanceId]) -> bool {
        let nearest = || directory::edit().nearest_to(node, self.inbox.canvas);
        !floors.is_empty()
            && nearest().is_some_and(|it| it != self.inbox.lighter && floors.contains(&it))
    }

    /// Whether its canvas has another lighter.
    pub fn has_rival(&self) -> bool {
        (directory::edit().canvases.get(&self.inbox.canvas)).is_some_and(|it| it.lighters.len() > 1)
    }

    /// Adds the items of its canvas that have this role to `ids`.
    pub fn list(&self, role: Role, ids: &mut Vec<InstanceId>) {
        if let Some(canvas) = directory::edit().canvases.get(&self.inbox.canvas) {
            ids.extend(&canvas.items[role as usize]);
        }
    }

    /// Adds the items that came to its canvas since the last frame was drawn to `ids`.
    pub fn list_new(&self, ids: &mut Vec<InstanceId>) {
        if let Some(canvas) = directory::edit().canvases.get(&self.inbox.canvas) {
            ids.extend(&canvas.new_items);
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        directory::edit().remove_lighter(&self.inbox);
    }
}
