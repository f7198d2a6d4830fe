use godot::classes::CanvasItem;
use godot::classes::notify::CanvasItemNotification;
use godot::init::is_editor_hint;
use godot::prelude::*;
use tile_lighter_core::glam::DVec2;
use tile_lighter_core::limits::{MAX_INTENSITY, check_number};
use tile_lighter_core::scene::Scene;

use crate::lighter::TileLighter;
use crate::tree::{Hiding, Link, Member, Pose, Role, Stage};

/// What a lighter finds where a sensor stands.
#[derive(Default)]
pub struct Reading {
    /// `None` outside the limits.
    pub brightness: Option<f32>,
    /// Whether a viewer that reveals fog sees it.
    pub is_seen: bool,
    pub viewers: crate::Few<InstanceId>,
}

/// A point that knows how brightly it is lit and whether it is seen.
///
/// It finds its lighter as a TileLight does, and also works while it is hidden. It starts unlit and
/// unseen. Its signals come once for each change, after `_process`, and their handlers may call the
/// lighter or free the node.
#[derive(GodotClass)]
#[class(init, tool, base = Node2D)]
#[allow(clippy::struct_excessive_bools, reason = "two are properties")]
pub struct TileSensor {
    /// The brightness from which it is lit.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 0.5)]
    threshold: f64,

    /// Once lit, it stays so until the brightness is this share below `threshold`.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.1)]
    hysteresis: f64,

    /// Whether it is blind to the TileLight nodes at and under its parent, such as a thief's own lantern.
    #[export]
    ignore_own_lights: bool,

    /// Whether it hides its parent while no viewer that reveals fog sees it. The parent's lights,
    /// occluders and viewers stay on. It does not show a parent that something else hid.
    #[export]
    hide_parent_when_unseen: bool,

    /// The lighter to read, if not the nearest.
    #[export]
    #[var(get, set)]
    lighter: PhantomVar<Option<Gd<TileLighter>>>,

    // Stored, so that a copy or a saved game shows the parent again.
    #[var(get = is_hiding, set = set_hiding, usage_flags = [STORAGE])]
    _is_hiding_parent: PhantomVar<bool>,

    /// Whether the sensor that this is a copy of had hidden its parent.
    inherits_hiding: bool,
    is_lit: bool,
    is_seen: bool,
    seen_by: Vec<InstanceId>,
    hiding: Option<Hiding>,
    #[init(val = Link::new(Role::Sensor))]
    link: Link,
    base: Base<Node2D>,
}

#[godot_api]
impl TileSensor {
    /// Its brightness has reached `threshold`.
    #[signal]
    fn lit();

    /// Its brightness has fallen below `threshold`, by `hysteresis`.
    #[signal]
    fn unlit();

    /// A viewer that reveals fog has come to see it.
    #[signal]
    fn seen();

    /// No viewer that reveals fog sees it any more.
    #[signal]
    fn unseen();

    /// The largest channel of the lighter's `get_light_at`, where it stands now.
    #[func]
    fn get_brightness(&self) -> f32 {
        self.ask("TileSensor.get_brightness", |lighter, _| {
            lighter.sensed_brightness(self.base().get_global_position(), self.ignored())
        })
    }

    /// Whether `lit` came later than `unlit`.
    #[func]
    fn is_lit(&self) -> bool {
        self.is_lit
    }

    /// Whether `seen` came later than `unseen`.
    #[func]
    fn is_seen(&self) -> bool {
        self.is_seen
    }

    #[func]
    fn set_threshold(&mut self, threshold: f64) {
        let check = check_number("the brightness", threshold, MAX_INTENSITY);
        self.set_checked("threshold", check, |it| it.threshold = threshold);
    }

    #[func]
    fn set_hysteresis(&mut self, share: f64) {
        self.set_checked("hysteresis", check_number("the share", share, 1.0), |it| {
            it.hysteresis = share
        });
    }

    #[func]
    fn get_lighter(&self) -> Option<Gd<TileLighter>> {
        self.link.chosen()
    }

    #[func]
    fn set_lighter(&mut self, lighter: Option<Gd<TileLighter>>) {
        self.link.choose(lighter);
        self.switched();
    }

    #[func(rename = _is_hiding)]
    fn is_hiding(&self) -> bool {
        self.hiding.is_some() || self.inherits_hiding
    }

    #[func(rename = _set_hiding)]
    fn set_hiding(&mut self, is_hiding: bool) {
        self.inherits_hiding = is_hiding;
    }

    // With no lighter left to read it, it must not stay lit or keep its parent hidden.
    #[func(gd_self, rename = _follow_lighter)]
    fn follow_lighter(this: Gd<Self>) {
        if this.bind().lighter().is_none() {
            Self::take(this.instance_id(), &Reading::default());
        }
    }
}

impl TileSensor {
    /// The node whose lights it does not count.
    pub fn ignored(&self) -> Option<Gd<Node>> {
        self.ignore_own_lights.then(|| self.base().get_parent())?
    }

    /// Takes in a reading one change at a time, as each handler may free the sensor or move it.
    pub fn take(id: InstanceId, reading: &Reading) {
        // Each thing changes once, unless a handler keeps undoing it.
        for _ in 0..1024 + reading.viewers.len() {
            let Some(mut this) = Gd::<Self>::try_from_instance_id(id)
                .ok()
                .filter(|it| it.is_inside_tree())
            else {
                return;
            };
            let Some(change) = this.bind_mut().next_change(reading) else {
                return;
            };
            change.apply(&this);
        }
    }

    fn next_change(&mut self, reading: &Reading) -> Option<Change> {
        let least = self.threshold
            * if self.is_lit {
                1.0 - self.hysteresis
            } else {
                1.0
            };
        let is_lit = reading.brightness.is_some_and(|it| it >= least as f32);
        if let Some(change) = self.next_hiding(reading.brightness.is_some() && !reading.is_seen) {
            Some(change)
        } else if std::mem::replace(&mut self.is_lit, is_lit) != is_lit {
            Some(Change::Signal(if is_lit { "lit" } else { "unlit" }))
        } else if std::mem::replace(&mut self.is_seen, reading.is_seen) != reading.is_seen {
            Some(Change::Signal(if reading.is_seen {
                "seen"
            } else {
                "unseen"
            }))
        } else if let Some(index) = self
            .seen_by
            .iter()
            .position(|it| !reading.viewers.contains(it))
        {
            Some(Change::OfViewer(
                self.seen_by.remove(index),
                "sensor_exited",
            ))
        } else {
            let &new = reading
                .viewers
                .iter()
                .find(|it| !self.seen_by.contains(it))?;
            self.seen_by.push(new);
            Some(Change::OfViewer(new, "sensor_entered"))
        }
    }

    fn parent(&self) -> Option<Gd<CanvasItem>> {
        self.base().get_parent()?.try_cast().ok()
    }

    fn next_hiding(&mut self, is_unseen: bool) -> Option<Change> {
        if !(self.hide_parent_when_unseen && is_unseen) {
            return self.hiding.take().map(Change::Show);
        }
        let parent = self
            .parent()
            .filter(|it| it.is_visible() || Hiding::is_any_on(it.instance_id()))?;
        self.hiding.get_or_insert_with(|| Hiding::new(&parent));
        parent.is_visible().then_some(Change::Hide(parent))
    }
}

/// Something that runs the game's own code.
enum Change {
    Hide(Gd<CanvasItem>),
    Show(Hiding),
    Signal(&'static str),
    OfViewer(InstanceId, &'static str),
}

impl Change {
    fn apply(self, sensor: &Gd<TileSensor>) {
        match self {
            Self::Hide(mut parent) => parent.hide(),
            Self::Show(hiding) => hiding.end(),
            Self::Signal(name) => _ = sensor.clone().upcast::<Object>().emit_signal(name, &[]),
            Self::OfViewer(viewer, name) => {
                if let Ok(mut viewer) = Gd::<Object>::try_from_instance_id(viewer) {
                    viewer.emit_signal(name, &[sensor.to_variant()]);
                }
            }
        }
    }
}

#[godot_api]
impl INode2D for TileSensor {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        self.notice(what);
        let changes: Vec<_> = match what {
            CanvasItemNotification::READY if !is_editor_hint() => {
                if std::mem::take(&mut self.inherits_hiding) {
                    self.hiding = self.parent().as_ref().map(Hiding::new);
                }
                // So that a new enemy is never drawn before it is looked for.
                self.next_hiding(self.lighter().is_some())
                    .into_iter()
                    .collect()
            }
            CanvasItemNotification::EXIT_TREE => {
                let exits = std::mem::take(&mut self.seen_by)
                    .into_iter()
                    .map(|it| Change::OfViewer(it, "sensor_exited"));
                self.next_hiding(false).into_iter().chain(exits).collect()
            }
            _ => return,
        };
        let this = self.to_gd();
        let _open_to_calls = self.base_mut();
        for change in changes {
            change.apply(&this);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings(None)
    }
}

impl Member for TileSensor {
    type Id = ();

    fn link(&self) -> &Link {
        &self.link
    }

    fn link_mut(&mut self) -> &mut Link {
        &mut self.link
    }

    fn is_on(&self) -> bool {
        true
    }

    fn put(&self, _: &mut Stage, _: Option<()>, _: Pose) {}

    fn shift(_: &mut Scene, (): (), _: DVec2) -> bool {
        true
    }

    fn remove(_: &mut Scene, (): ()) {}
}
