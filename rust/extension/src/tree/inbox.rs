//! Where nodes leave word for one lighter, from any thread.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::{Description, Event, floors};
use crate::lock;

/// What happened to one member. With none of these, it has only moved.
#[derive(Default)]
pub struct News {
    /// Its new description. Within that, `None` is a member that is off or has left.
    #[allow(clippy::option_option, reason = "no news differs from news of nothing")]
    pub description: Option<Option<Description>>,
    /// Whether its physics interpolation was reset.
    pub has_teleported: bool,
}

/// All that was announced since the lighter last looked.
#[derive(Default)]
pub struct Mail {
    pub members: FxHashMap<InstanceId, News>,
    /// The `LightOccluder2D` nodes that came or went, and whether each is on the canvas now.
    pub occluders: FxHashMap<InstanceId, bool>,
    /// Whether a TileMapLayer came or went anywhere, and whether one did on the lighter's canvas.
    pub any_layer_changed: bool,
    pub nearby_layer_changed: bool,
    /// Whether a CanvasModulate came to the canvas or left it.
    pub canvas_modulate_changed: bool,
}

pub struct Inbox {
    pub lighter: InstanceId,
    pub canvas: Rid,
    /// Tells the lighter with this id of an event, which may run the game's code.
    pub notify: fn(InstanceId, &Event),
    /// Whether the lighter is a linked floor, whose news concerns the others.
    pub is_floor: AtomicBool,
    has_mail: AtomicBool,
    mail: Mutex<Mail>,
}

impl Inbox {
    pub fn new(lighter: &Gd<Node2D>, notify: fn(InstanceId, &Event)) -> Self {
        Self {
            lighter: lighter.instance_id(),
            canvas: lighter.get_canvas(),
            notify,
            is_floor: AtomicBool::new(false),
            has_mail: AtomicBool::new(false),
            mail: Mutex::default(),
        }
    }

    #[inline]
    pub fn has_mail(&self) -> bool {
        self.has_mail.load(Ordering::Relaxed)
    }

    pub fn post(&self, write: impl FnOnce(&mut Mail)) {
        let mut mail = lock(&self.mail);
        write(&mut mail);
        self.has_mail.store(true, Ordering::Relaxed);
        if self.is_floor.load(Ordering::Relaxed) {
            floors::note_change_on_floor();
        }
    }

    /// Swaps the mail with `read`, whose memory is used again.
    pub fn take(&self, read: &mut Mail) {
        let mut mail = lock(&self.mail);
        self.has_mail.store(false, Ordering::Relaxed);
        // Walking a table costs its capacity, which one large scene would raise for good.
        read.members.clear();
        read.members.shrink_to(4 * mail.members.len().max(16));
        read.occluders = FxHashMap::default();
        (read.any_layer_changed, read.nearby_layer_changed) = (false, false);
        read.canvas_modulate_changed = false;
        std::mem::swap(read, &mut mail);
    }
}
