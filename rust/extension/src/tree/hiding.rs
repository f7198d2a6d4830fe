//! Tells the nodes that a sensor hid from those that the game hid. The first kind still shine, block
//! and see.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::CanvasItem;
use godot::prelude::*;

static HIDDEN: Mutex<BTreeSet<InstanceId>> = Mutex::new(BTreeSet::new());

fn hidden() -> MutexGuard<'static, BTreeSet<InstanceId>> {
    HIDDEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A sensor's claim to have hidden an item.
pub struct Hiding(InstanceId);

impl Hiding {
    /// Make it before the item is hidden.
    pub fn new(item: &Gd<CanvasItem>) -> Self {
        hidden().insert(item.instance_id());
        Self(item.instance_id())
    }

    pub fn is_any() -> bool {
        !hidden().is_empty()
    }

    /// Shows the item again.
    pub fn end(self) {
        let item = Gd::<CanvasItem>::try_from_instance_id(self.0);
        drop(self);
        if let Ok(mut item) = item {
            item.show();
        }
    }
}

impl Drop for Hiding {
    fn drop(&mut self) {
        hidden().remove(&self.0);
    }
}

/// Whether `item` is visible in the tree, or would be but for sensors.
pub fn is_shown(item: &Gd<Node2D>) -> bool {
    if item.is_visible_in_tree() {
        return true;
    }
    let hidden = hidden();
    let is_shown = |it: &CanvasItem, id| it.is_visible() || hidden.contains(&id);
    if hidden.is_empty() || !is_shown(item, item.instance_id()) {
        return false;
    }
    let parent_of = |it: &Node| it.get_parent()?.try_cast::<CanvasItem>().ok();
    std::iter::successors(parent_of(item), |it| parent_of(it))
        .all(|it| is_shown(&it, it.instance_id()))
        && item
            .get_canvas_layer_node()
            .is_none_or(|it| it.is_visible())
}
