//! Hides an item through the RenderingServer. Its `visible` stays the game's own, and so its lights,
//! occluders and viewers stay on.

use godot::classes::object::ConnectFlags;
use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;

/// Godot shows an item again whenever its visibility changes, so this signal hides it again. The
/// connection is counted, which lets several sensors hide one item.
const SIGNAL: &str = "visibility_changed";

/// How one viewport of a split screen selects items.
#[derive(Clone, Copy)]
pub struct ViewLayer {
    /// The visibility layer that only it draws.
    pub bit: u32,
    /// The layers that the game has it draw.
    pub cull_mask: u32,
}

/// Hides an item and all under it, from all viewports or from some, until it is dropped.
pub struct Hiding {
    items: Vec<InstanceId>,
    is_total: bool,
}

impl Hiding {
    /// Unless it `is_total`, it hides nothing before [`Self::show_only_in`].
    pub fn new(root: &Gd<CanvasItem>, is_total: bool) -> Self {
        let (mut items, mut waiting) = (Vec::new(), vec![(root.clone(), true)]);
        while let Some((mut item, is_apart)) = waiting.pop() {
            // Godot draws the children of a y-sorted item by their own visibility layers.
            let sorts = !is_total && item.is_y_sort_enabled();
            let children = item.get_children_ex().include_internal(true).done();
            waiting.extend(
                children
                    .iter_shared()
                    .filter_map(|it| Some((it.try_cast().ok()?, sorts))),
            );
            // The server hides the others with their parents.
            if is_apart || item.is_set_as_top_level() {
                if is_total {
                    let hide = hider_of(&item);
                    item.connect_flags(SIGNAL, &hide, ConnectFlags::REFERENCE_COUNTED);
                    hide.call(&[]);
                }
                items.push(item.instance_id());
            }
        }
        Self { items, is_total }
    }

    pub fn is_total(&self) -> bool {
        self.is_total
    }

    /// It must be called in every frame, as an item tells the server whenever the game sets its layer.
    pub fn show_only_in(&self, views: &[ViewLayer]) {
        for item in self.living().filter(|_| !self.is_total) {
            let own = item.get_visibility_layer();
            let layer = views
                .iter()
                .filter(|it| it.cull_mask & own != 0)
                .map(|it| it.bit)
                .sum();
            RenderingServer::singleton()
                .canvas_item_set_visibility_layer(item.get_canvas_item(), layer);
        }
    }

    fn living(&self) -> impl Iterator<Item = Gd<CanvasItem>> {
        self.items
            .iter()
            .filter_map(|&id| Gd::try_from_instance_id(id).ok())
    }
}

impl Drop for Hiding {
    fn drop(&mut self) {
        for mut item in self.living() {
            let (mut server, rid) = (RenderingServer::singleton(), item.get_canvas_item());
            if !self.is_total {
                server.canvas_item_set_visibility_layer(rid, item.get_visibility_layer());
                continue;
            }
            let hide = hider_of(&item);
            item.disconnect(SIGNAL, &hide);
            if !item.is_connected(SIGNAL, &hide) {
                server.canvas_item_set_visible(rid, item.is_visible_in_tree());
            }
        }
    }
}

fn hider_of(item: &CanvasItem) -> Callable {
    (RenderingServer::singleton().callable("canvas_item_set_visible"))
        .bind(&[item.get_canvas_item().to_variant(), false.to_variant()])
}
