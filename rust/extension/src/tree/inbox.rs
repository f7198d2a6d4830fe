use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Tint;
use super::moves::Moves;

/// What a node is to a lighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Light,
    Round,
    Viewer,
    Sensor,
    Occluder,
    Layer,
    Viewport,
    /// Godot's own lighting, which the overlay would compound with.
    BuiltInLighting,
    /// Anything on the lighter's canvas, as it may have a lit material.
    Item,
}

#[derive(Default)]
struct Contents {
    present: FxHashMap<Role, FxHashSet<InstanceId>>,
    touched: FxHashSet<(Role, InstanceId)>,
    restyled: FxHashMap<(Role, InstanceId), Option<Tint>>,
    moves: Moves,
    starts_over: bool,
}

/// The nodes that entered, left or changed since the lighter last looked.
#[derive(Default)]
pub struct Mail {
    pub touched: FxHashSet<(Role, InstanceId)>,
    /// Those that are still on or off, and with the lighter that they had. A tint is all that
    /// changed, if given.
    pub restyled: FxHashMap<(Role, InstanceId), Option<Tint>>,
    /// Some may be listed twice.
    pub moved: Vec<(Role, InstanceId)>,
    /// Whether more may have moved than it lists.
    pub has_many_moves: bool,
    /// Whether to forget every node first. All that are present are then among the touched.
    pub starts_over: bool,
}

/// Where nodes leave word for one lighter. They never call it, so they may change while it is busy.
pub struct Inbox {
    lighter: InstanceId,
    has_mail: AtomicBool,
    /// Whether a process or physics step may have begun since the lighter last looked.
    has_stepped: AtomicBool,
    has_many_moves: AtomicBool,
    contents: Mutex<Contents>,
}

impl Inbox {
    #[allow(
        clippy::arc_with_non_send_sync,
        reason = "the nodes of process thread groups share it"
    )]
    pub fn new(lighter: InstanceId) -> Arc<Self> {
        Arc::new(Self {
            lighter,
            has_mail: AtomicBool::new(true),
            has_stepped: AtomicBool::new(true),
            has_many_moves: AtomicBool::new(false),
            contents: Mutex::new(Contents {
                starts_over: true,
                ..Contents::default()
            }),
        })
    }

    pub fn lighter(&self) -> InstanceId {
        self.lighter
    }

    #[inline]
    pub fn has_mail(&self) -> bool {
        self.has_mail.load(Ordering::Relaxed)
    }

    #[inline]
    pub fn has_stepped(&self) -> bool {
        self.has_stepped.load(Ordering::Relaxed)
    }

    pub fn set_stepped(&self, has_stepped: bool) {
        self.has_stepped.store(has_stepped, Ordering::Relaxed);
    }

    /// `id` is called only if the lighter needs it.
    pub fn note_move(&self, role: Role, id: impl FnOnce() -> InstanceId) {
        if !self.has_many_moves.load(Ordering::Relaxed) {
            let are_many = self.lock().moves.hear(role, id());
            self.has_mail.store(true, Ordering::Relaxed);
            self.has_many_moves.fetch_or(are_many, Ordering::Relaxed);
        }
    }

    /// Has one of the lighter's own nodes announce its moves, until it is next touched.
    pub fn listen_to(&self, node: Gd<Node2D>) {
        self.lock().moves.listen_to(node);
    }

    /// Has the nodes announce their moves again, if they were told to keep quiet.
    pub fn wake(&self) {
        self.lock().moves.set_quiet(false);
    }

    /// Notes how many nodes a poll of them all found moved.
    pub fn note_poll(&self, moved: usize) {
        self.lock().moves.note_poll(moved);
    }

    /// The node, unless it has been announced to leave. A handler of `child_exiting_tree` still finds
    /// it inside the tree, but no word would come of its being freed.
    pub fn present<T: GodotClass>(&self, role: Role, id: InstanceId) -> Option<Gd<T>> {
        let is_present = (self.lock().present.get(&role)).is_some_and(|it| it.contains(&id));
        Gd::try_from_instance_id(id).ok().filter(|_| is_present)
    }

    pub fn has_any(&self, role: Role) -> bool {
        self.lock()
            .present
            .get(&role)
            .is_some_and(|it| !it.is_empty())
    }

    pub fn touch(&self, role: Role, id: InstanceId) {
        let mut contents = self.lock();
        self.has_mail.store(true, Ordering::Relaxed);
        contents.moves.release(id);
        if !contents.starts_over {
            contents.touched.insert((role, id));
        }
    }

    /// Notes that a property was set which cannot change whose the node is, or turn it on or off.
    pub fn restyle(&self, role: Role, id: InstanceId, tint: Option<Tint>) {
        let mut contents = self.lock();
        self.has_mail.store(true, Ordering::Relaxed);
        // In low-processor mode, a frame is drawn only if something asks for one.
        if contents.restyled.is_empty()
            && let Ok(mut lighter) = Gd::<Object>::try_from_instance_id(self.lighter)
        {
            lighter.call_deferred("queue_redraw", &[]);
        }
        let known = contents.restyled.entry((role, id)).or_insert(tint);
        *known = known.and(tint);
    }

    pub fn set_present(&self, role: Role, id: InstanceId, present: bool) {
        self.touch(role, id);
        let mut contents = self.lock();
        let nodes = contents.present.entry(role).or_default();
        if present {
            nodes.insert(id);
            return;
        }
        nodes.remove(&id);
        contents.restyled.remove(&(role, id));
        // A server that never asks about light would otherwise collect every node that it ever had.
        if contents.touched.len()
            > 256 + 2 * contents.present.values().map(FxHashSet::len).sum::<usize>()
        {
            contents.touched.clear();
            contents.starts_over = true;
        }
    }

    /// Adds the nodes in the tree that have this role to `ids`.
    pub fn list_present(&self, role: Role, ids: &mut impl Extend<InstanceId>) {
        ids.extend(
            self.lock()
                .present
                .get(&role)
                .into_iter()
                .flatten()
                .copied(),
        );
    }

    /// Swaps the mail with `mail`, whose memory is used again.
    pub fn take_mail(&self, mail: &mut Mail) {
        let contents = &mut *self.lock();
        let is_quiet = contents.moves.is_quiet();
        self.has_mail.store(is_quiet, Ordering::Relaxed);
        mail.has_many_moves = self.has_many_moves.swap(is_quiet, Ordering::Relaxed);
        contents.moves.take(&mut mail.moved);
        // Walking a table costs its capacity, which one large scene would raise for good.
        mail.touched.clear();
        mail.touched.shrink_to(4 * contents.touched.len().max(16));
        std::mem::swap(&mut mail.touched, &mut contents.touched);
        mail.restyled.clear();
        mail.restyled.shrink_to(4 * contents.restyled.len().max(16));
        std::mem::swap(&mut mail.restyled, &mut contents.restyled);
        mail.starts_over = std::mem::take(&mut contents.starts_over);
        if mail.starts_over {
            for (&role, ids) in &contents.present {
                mail.touched.extend(ids.iter().map(|&id| (role, id)));
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
