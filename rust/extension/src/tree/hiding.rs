//! Hides an item through the RenderingServer. Its `visible` stays the game's own, and so its lights,
//! occluders and viewers stay on.

use godot::classes::object::ConnectFlags;
use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;

/// Godot shows an item again whenever its visibility changes, so this signal hides it again. The
/// connection is counted, which lets several sensors hide one item.
const SIGNAL: &str = "visibility_changed";

/// Hides an item and all under it, until it is dropped.
pub struct Hiding(Vec<InstanceId>);

impl Hiding {
    pub fn new(root: &Gd<CanvasItem>) -> Self {
        let (mut hidden, mut waiting) = (Vec::new(), vec![root.clone()]);
        while let Some(mut item) = waiting.pop() {
            let children = item.get_children_ex().include_internal(true).done();
            waiting.extend(children.iter_shared().filter_map(|it| it.try_cast().ok()));
            // The server hides the others with their parents.
            if item == *root || item.is_set_as_top_level() {
                let hide = hider_of(&item);
                item.connect_flags(SIGNAL, &hide, ConnectFlags::REFERENCE_COUNTED);
                hide.call(&[]);
                hidden.push(item.instance_id());
            }
        }
        Self(hidden)
    }
}

impl Drop for Hiding {
    fn drop(&mut self) {
        let living =
            (self.0.iter()).filter_map(|&id| Gd::<CanvasItem>::try_from_instance_id(id).ok());
        for mut item in living {
            let hide = hider_of(&item);
            item.disconnect(SIGNAL, &hide);
            if !item.is_connected(SIGNAL, &hide) {
                RenderingServer::singleton()
                    .canvas_item_set_visible(item.get_canvas_item(), item.is_visible_in_tree());
            }
        }
    }
}

fn hider_of(item: &CanvasItem) -> Callable {
    (RenderingServer::singleton().callable("canvas_item_set_visible"))
        .bind(&[item.get_canvas_item().to_variant(), false.to_variant()])
}
