//! Hears the engine's signals, once for all lighters.

use std::cell::{Cell, RefCell};

use godot::classes::object::ConnectFlags;
use godot::classes::{
    CanvasItem, CanvasLayer, CanvasModulate, Engine, Light2D, LightOccluder2D, RenderingServer,
    TileMapLayer, Viewport,
};
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::{Event, Role, Step, directory};
use crate::Few;

/// Freeing it disconnects every signal. Handlers that may run the game's code borrow nothing meanwhile.
#[derive(GodotClass)]
#[class(no_init, tool, internal, base = RefCounted, rename = TileLighterWatcher)]
pub struct Watcher {
    tree: Gd<SceneTree>,
    /// By step, whether its end is awaited already.
    awaits_end: [Cell<bool>; 2],
    /// The items that came since a process step last ended.
    arrivals: RefCell<Vec<InstanceId>>,
}

#[godot_api]
impl Watcher {
    #[func]
    fn on_node_added(&self, node: Gd<Node>) {
        fn is<T: Inherits<CanvasItem>>(item: &Gd<CanvasItem>) -> bool {
            item.clone().try_cast::<T>().is_ok()
        }
        let id = node.instance_id();
        match node.try_cast::<CanvasItem>() {
            Ok(item) => {
                let role = if is::<TileMapLayer>(&item) {
                    Role::Layer
                } else if is::<LightOccluder2D>(&item) {
                    Role::Occluder
                } else if is::<CanvasModulate>(&item) {
                    Role::CanvasModulate
                } else if is::<Light2D>(&item) {
                    Role::GodotLight
                } else {
                    Role::Item
                };
                directory::edit().add_item(id, item.get_canvas(), role);
                self.arrivals
                    .borrow_mut()
                    .extend((!is_editor_hint()).then_some(id));
            }
            Err(node) => match node
                .try_cast::<Viewport>()
                .map_err(Gd::try_cast::<CanvasLayer>)
            {
                Ok(_) => _ = directory::edit().viewports.insert(id),
                Err(Ok(_)) => _ = directory::edit().canvas_layers.insert(id),
                Err(Err(_)) => {}
            },
        }
    }

    #[func]
    #[allow(clippy::unused_self, reason = "a signal calls it")]
    fn on_node_removed(&self, node: Gd<Node>) {
        let mut directory = directory::edit();
        directory.remove_item(node.instance_id());
        directory.viewports.remove(&node.instance_id());
        directory.canvas_layers.remove(&node.instance_id());
    }

    #[func(gd_self)]
    fn on_step_began(this: Gd<Self>, in_physics: bool) {
        Self::await_end(&this, in_physics);
        notify_lighters(&Event::StepBegan(step_of(in_physics)));
    }

    /// The calls that timers and tweens deferred are in the queue by now, so this one comes after them.
    #[func(gd_self)]
    fn on_timers_done(this: Gd<Self>, in_physics: bool) {
        (this.upcast::<Object>()).call_deferred("on_step_ended", &[in_physics.to_variant()]);
    }

    #[func(gd_self)]
    fn on_step_ended(this: Gd<Self>, in_physics: bool) {
        let watcher = this.bind();
        watcher.awaits_end[usize::from(in_physics)].set(false);
        let is_top_level = |id| {
            Gd::<CanvasItem>::try_from_instance_id(id).is_ok_and(|it| it.is_set_as_top_level())
        };
        let has_new_top_level =
            !in_physics && watcher.arrivals.take().into_iter().any(is_top_level);
        drop(watcher);
        notify_lighters(&Event::StepEnding);
        notify_lighters(&Event::StepEnded {
            step: step_of(in_physics),
            has_new_top_level,
        });
    }

    #[func(gd_self)]
    fn on_frame_pre_draw(_this: Gd<Self>) {
        notify_lighters(&Event::FrameComing);
        notify_lighters(&Event::Frame(&directory::viewports()));
        notify_lighters(&Event::FrameDone);
        (directory::edit().canvases.values_mut()).for_each(|it| it.new_items.clear());
    }
}

impl Watcher {
    /// The one that the other lighters have, or else a new one that lists the whole tree.
    pub fn shared(mut tree: Gd<SceneTree>) -> Gd<Self> {
        let living = directory::edit().watcher;
        if let Some(watcher) = living.and_then(|it| Gd::try_from_instance_id(it).ok()) {
            return watcher;
        }
        let watcher = Gd::from_object(Self {
            tree: tree.clone(),
            awaits_end: Default::default(),
            arrivals: RefCell::default(),
        });
        directory::edit().watcher = Some(watcher.instance_id());
        let on_step = |in_physics: bool| {
            watcher
                .callable("on_step_began")
                .bind(&[in_physics.to_variant()])
        };
        tree.connect("node_added", &watcher.callable("on_node_added"));
        tree.connect("node_removed", &watcher.callable("on_node_removed"));
        tree.connect("process_frame", &on_step(false));
        tree.connect("physics_frame", &on_step(true));
        RenderingServer::singleton()
            .connect("frame_pre_draw", &watcher.callable("on_frame_pre_draw"));
        tree.get_root()
            .inspect(|it| watcher.bind().list_all(it.clone().upcast()));
        Self::await_end(&watcher, Engine::singleton().is_in_physics_frame());
        watcher
    }

    /// Lists `root` and all under it.
    pub fn list_all(&self, root: Gd<Node>) {
        let mut waiting = vec![root];
        while let Some(node) = waiting.pop() {
            // The rest are still entering, and will be announced.
            if node.is_inside_tree() {
                waiting.extend(
                    node.get_children_ex()
                        .include_internal(true)
                        .done()
                        .iter_shared(),
                );
                self.on_node_added(node);
            }
        }
    }

    /// Godot has no signal for the end of a step. But timers and tweens run after every node, and what
    /// they defer runs after them all and before the frame is drawn, on a server too.
    fn await_end(this: &Gd<Self>, in_physics: bool) {
        let watcher = this.bind();
        if is_editor_hint() || watcher.awaits_end[usize::from(in_physics)].replace(true) {
            return;
        }
        let timer = (watcher.tree.clone().create_timer_ex(0.0))
            .process_always(true)
            .process_in_physics(in_physics)
            .done();
        let on_done = this
            .callable("on_timers_done")
            .bind(&[in_physics.to_variant()]);
        if let Some(mut timer) = timer {
            timer.connect_flags("timeout", &on_done, ConnectFlags::DEFERRED);
        }
    }
}

fn step_of(in_physics: bool) -> Step {
    if in_physics {
        Step::Physics
    } else {
        Step::Process
    }
}

fn notify_lighters(event: &Event) {
    let inboxes: Few<_> = directory::edit().lighters.values().cloned().collect();
    for inbox in inboxes {
        // A handler of an earlier lighter's signal may have removed this one.
        if directory::edit().lighters.contains_key(&inbox.lighter) {
            (inbox.notify)(inbox.lighter, event);
        }
    }
}
