use std::sync::Arc;

use godot::classes::{
    CanvasItem, CanvasModulate, Light2D, LightOccluder2D, RenderingServer, TileMapLayer, Viewport,
};
use godot::prelude::*;

use super::{Inbox, Member, Role};
use crate::lighter::TileLighter;
use crate::nodes::{TileLight, TileRoundOccluder, TileSensor, TileViewer};

/// Hears the engine's signals for a lighter that is in the tree. Freeing it disconnects them all.
#[derive(GodotClass)]
#[class(init, tool, internal, base = RefCounted, rename = TileLighterWatcher)]
pub struct Watcher {
    inbox: Option<Arc<Inbox>>,
    canvas: Option<Rid>,
}

#[godot_api]
impl Watcher {
    #[func]
    fn on_node_added(&self, node: Gd<Node>) {
        self.set_present(&node, true);
    }

    #[func]
    fn on_node_removed(&self, node: Gd<Node>) {
        self.set_present(&node, false);
    }

    #[func]
    fn on_process_frame(&self) {
        if let Some(mut lighter) = self.lighter() {
            lighter.bind_mut().begin_frame();
        }
    }

    /// Its signals' handlers may do anything, so nothing is borrowed while they run.
    #[func(gd_self)]
    fn on_processed(this: Gd<Self>) {
        let lighter = this.bind().lighter();
        if let Some(lighter) = lighter {
            TileLighter::sense(lighter);
        }
    }

    #[func]
    fn on_physics_frame(&self) {
        if let Some(mut lighter) = self.lighter() {
            lighter.bind_mut().begin_tick();
        }
    }

    #[func]
    fn on_frame_pre_draw(&self) {
        if let Some(mut lighter) = self.lighter() {
            lighter.bind_mut().draw_light();
        }
    }
}

impl Watcher {
    pub fn start(lighter: &Gd<Node2D>, inbox: Arc<Inbox>) -> Gd<Self> {
        let mut tree = lighter.get_tree();
        let watcher = Gd::from_object(Self {
            inbox: Some(inbox),
            canvas: Some(lighter.get_canvas()),
        });
        tree.connect("node_added", &watcher.callable("on_node_added"));
        tree.connect("node_removed", &watcher.callable("on_node_removed"));
        tree.connect("process_frame", &watcher.callable("on_process_frame"));
        tree.connect("physics_frame", &watcher.callable("on_physics_frame"));
        RenderingServer::singleton()
            .connect("frame_pre_draw", &watcher.callable("on_frame_pre_draw"));
        let mut waiting: Vec<Gd<Node>> = tree.get_root().map(Gd::upcast).into_iter().collect();
        while let Some(node) = waiting.pop() {
            // The rest are still entering, and will be announced.
            if node.is_inside_tree() {
                watcher.bind().set_present(&node, true);
                waiting.extend(
                    node.get_children_ex()
                        .include_internal(true)
                        .done()
                        .iter_shared(),
                );
            }
        }
        watcher
    }

    fn lighter(&self) -> Option<Gd<TileLighter>> {
        Gd::try_from_instance_id(self.inbox.as_ref()?.lighter()).ok()
    }

    fn set_present(&self, node: &Gd<Node>, present: bool) {
        fn is<T: Inherits<Node>>(node: &Gd<Node>) -> bool {
            node.clone().try_cast::<T>().is_ok()
        }
        let Some(inbox) = &self.inbox else { return };
        if let Ok(item) = node.clone().try_cast::<CanvasItem>()
            && (!present || Some(item.get_canvas()) == self.canvas)
        {
            inbox.set_present(Role::Item, node.instance_id(), present);
        }
        let role = if is::<Viewport>(node) {
            Role::Viewport
        } else if !is::<Node2D>(node) {
            return;
        } else if greet::<TileLight>(node, inbox) {
            Role::Light
        } else if greet::<TileRoundOccluder>(node, inbox) {
            Role::Round
        } else if greet::<TileViewer>(node, inbox) {
            Role::Viewer
        } else if greet::<TileSensor>(node, inbox) {
            Role::Sensor
        } else if is::<TileMapLayer>(node) {
            Role::Layer
        } else if is::<LightOccluder2D>(node) {
            Role::Occluder
        } else if is::<CanvasModulate>(node) || is::<Light2D>(node) {
            Role::BuiltInLighting
        } else {
            return;
        };
        inbox.set_present(role, node.instance_id(), present);
    }
}

/// Gives `node` the inbox, if it is a `T`.
fn greet<T: Member>(node: &Gd<Node>, inbox: &Arc<Inbox>) -> bool {
    let member = node.clone().try_cast::<T>();
    member
        .map(|mut it| it.bind_mut().link_mut().subscribe(inbox))
        .is_ok()
}
