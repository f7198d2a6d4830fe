use godot::classes::CanvasItem;
use godot::classes::notify::CanvasItemNotification;
use godot::init::is_editor_hint;
use godot::prelude::*;
use tile_lighter_core::limits::{MAX_INTENSITY, check_number};

use super::Member;
use crate::lighter::TileLighter;
use crate::tree::{Description, Hiding, Link, SensorReading, ViewLayer};

/// A point that knows how brightly it is lit and whether it is seen.
///
/// It finds its lighter as a TileLight does, and also works while it is hidden. It starts unlit and
/// unseen. Its signals come once for each change, after `_process`, and wait while it is paused. Their
/// handlers may call the lighter or free the node.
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
    #[var(set)]
    ignore_own_lights: bool,

    /// Whether it hides its parent while it is unseen, also while it is paused. In a viewport with a team of its
    /// own, that team decides. It leaves the parent's `visible` alone, so its lights, occluders and viewers stay on.
    #[export]
    #[var(set)]
    hide_parent_when_unseen: bool,

    /// The lighter to read, if not the nearest.
    #[export]
    #[var(get, set)]
    lighter: PhantomVar<Option<Gd<TileLighter>>>,

    // In a game that 0.1.0 saved, this marks a parent whose `visible` the sensor had turned off.
    #[var(get = is_hiding, set = set_hiding, usage_flags = [STORAGE])]
    _is_hiding_parent: PhantomVar<bool>,

    must_show_parent: bool,
    is_lit: bool,
    is_seen: bool,
    seen_by: Vec<InstanceId>,
    hiding: Option<Hiding>,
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

    /// A viewer of the lighter's `team` that reveals fog has come to see it.
    #[signal]
    fn seen();

    /// No such viewer sees it any more.
    #[signal]
    fn unseen();

    /// The largest channel of the lighter's `get_light_at`, where it stands now.
    #[func]
    fn get_brightness(&self) -> f32 {
        self.ask("get_brightness", |reader, look, id| {
            Ok(reader.sensed_brightness(id, look).unwrap_or_default())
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
        self.chosen_lighter()
    }

    #[func]
    fn set_lighter(&mut self, lighter: Option<Gd<TileLighter>>) {
        self.choose_lighter(lighter);
    }

    #[func]
    fn set_ignore_own_lights(&mut self, ignores: bool) {
        self.set_any("ignore_own_lights", |it| it.ignore_own_lights = ignores);
    }

    #[func]
    fn set_hide_parent_when_unseen(&mut self, hides: bool) {
        self.set_any("hide_parent_when_unseen", |it| {
            it.hide_parent_when_unseen = hides
        });
    }

    #[func(rename = _is_hiding)]
    fn is_hiding(&self) -> bool {
        self.must_show_parent
    }

    #[func(rename = _set_hiding)]
    fn set_hiding(&mut self, is_hiding: bool) {
        self.must_show_parent = is_hiding;
    }

    // With no lighter left to read it, it must not stay lit or keep its parent hidden.
    #[func(gd_self, rename = _follow_lighter)]
    fn follow_lighter(this: Gd<Self>) {
        if this.bind().lighter().is_none() {
            Self::take(this.instance_id(), &SensorReading::default());
        }
    }
}

impl TileSensor {
    /// Takes in a reading one signal at a time, as each handler may free the sensor or move it.
    fn take(id: InstanceId, reading: &SensorReading) {
        // Each thing changes once, unless a handler keeps undoing it.
        for turn in 0..1024 + reading.viewers.len() {
            let Ok(mut this) = Gd::<Self>::try_from_instance_id(id) else {
                return;
            };
            let mut sensor = this.bind_mut();
            if !sensor.link.is_in_tree() {
                return;
            }
            if turn == 0 {
                sensor.hide_parent(reading.only_in.as_deref(), reading.has_new_top_level);
            }
            let Some(signal) = sensor
                .next_own_signal(reading)
                .or_else(|| sensor.next_viewer_signal(reading))
            else {
                return;
            };
            drop(sensor);
            signal.emit(&this);
        }
    }

    fn next_own_signal(&mut self, reading: &SensorReading) -> Option<Signal> {
        let least = self.threshold * (1.0 - self.hysteresis * f64::from(self.is_lit));
        let is_lit = reading.brightness.is_some_and(|it| it >= least as f32);
        if (is_lit, reading.is_seen) == (self.is_lit, self.is_seen) || !self.base().can_process() {
            return None;
        }
        if std::mem::replace(&mut self.is_lit, is_lit) != is_lit {
            return Some(Signal::Own(if is_lit { "lit" } else { "unlit" }));
        }
        self.is_seen = reading.is_seen;
        Some(Signal::Own(if self.is_seen { "seen" } else { "unseen" }))
    }

    fn next_viewer_signal(&mut self, reading: &SensorReading) -> Option<Signal> {
        let is_paused = |viewer: InstanceId| {
            Gd::<Node>::try_from_instance_id(viewer)
                .is_ok_and(|it| it.is_inside_tree() && !it.can_process())
        };
        let lost =
            (self.seen_by.iter()).position(|it| !reading.viewers.contains(it) && !is_paused(*it));
        if let Some(index) = lost {
            return Some(Signal::OfViewer(
                self.seen_by.remove(index),
                "sensor_exited",
            ));
        }
        let &new =
            (reading.viewers.iter()).find(|it| !self.seen_by.contains(it) && !is_paused(**it))?;
        self.seen_by.push(new);
        Some(Signal::OfViewer(new, "sensor_entered"))
    }

    fn parent(&self) -> Option<Gd<CanvasItem>> {
        self.base().get_parent()?.try_cast().ok()
    }

    /// Shows it `only_in` some views, or with `None` in all. With `looks_again`, a parent that is hidden already is
    /// searched for new `top_level` items.
    fn hide_parent(&mut self, only_in: Option<&[ViewLayer]>, looks_again: bool) {
        let Some(views) = only_in.filter(|_| self.hide_parent_when_unseen) else {
            self.hiding = None;
            return;
        };
        if looks_again
            || self
                .hiding
                .as_ref()
                .is_none_or(|it| it.is_total() != views.is_empty())
        {
            self.hiding = self.parent().map(|it| Hiding::new(&it, views.is_empty()));
        }
        self.hiding.iter().for_each(|it| it.show_only_in(views));
    }
}

enum Signal {
    Own(&'static str),
    OfViewer(InstanceId, &'static str),
}

impl Signal {
    fn emit(self, sensor: &Gd<TileSensor>) {
        match self {
            Self::Own(name) => _ = sensor.clone().upcast::<Object>().emit_signal(name, &[]),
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
        match what {
            CanvasItemNotification::POST_ENTER_TREE if !is_editor_hint() => {
                // So that a new enemy is never drawn before it is looked for.
                let has_lighter = self.hide_parent_when_unseen && self.lighter().is_some();
                self.hide_parent(has_lighter.then_some(&[]), false);
                if std::mem::take(&mut self.must_show_parent)
                    && let Some(mut parent) = self.parent()
                {
                    let _open_to_calls = self.base_mut();
                    parent.show();
                }
            }
            CanvasItemNotification::EXIT_TREE => {
                self.hiding = None;
                let (this, viewers) = (self.to_gd(), std::mem::take(&mut self.seen_by));
                let _open_to_calls = self.base_mut();
                for viewer in viewers {
                    Signal::OfViewer(viewer, "sensor_exited").emit(&this);
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings(None)
    }
}

impl Member for TileSensor {
    fn link(&self) -> &Link {
        &self.link
    }

    fn link_mut(&mut self) -> &mut Link {
        &mut self.link
    }

    fn describe(&self) -> Option<Description> {
        Some(Description::Sensor {
            ignores_own_lights: self.ignore_own_lights,
            deliver: Self::take,
        })
    }
}
