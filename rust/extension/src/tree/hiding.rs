//! Tells the nodes that a sensor hid from those that the game hid. The first kind still shine, block
//! and see.

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::CanvasItem;
use godot::prelude::*;

/// How many sensors hide each item.
static HIDDEN: Mutex<BTreeMap<InstanceId, u32>> = Mutex::new(BTreeMap::new());

fn hidden() -> MutexGuard<'static, BTreeMap<InstanceId, u32>> {
    HIDDEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A sensor's claim to have hidden an item.
pub struct Hiding(InstanceId);

impl Hiding {
    /// Make it before the item is hidden.
    pub fn new(item: &Gd<CanvasItem>) -> Self {
        *hidden().entry(item.instance_id()).or_default() += 1;
        Self(item.instance_id())
    }

    pub fn is_any() -> bool {
        !hidden().is_empty()
    }

    pub fn is_any_on(item: InstanceId) -> bool {
        hidden().contains_key(&item)
    }

    /// Shows the item again, unless another sensor hides it too.
    pub fn end(self) {
        let id = self.0;
        drop(self);
        if !Self::is_any_on(id)
            && let Ok(mut item) = Gd::<CanvasItem>::try_from_instance_id(id)
        {
            item.show();
        }
    }
}

impl Drop for Hiding {
    fn drop(&mut self) {
        if let Entry::Occupied(mut count) = hidden().entry(self.0) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}

/// Whether `item` is visible in the tree, or would be but for sensors.
pub fn is_shown(item: &Gd<Node2D>) -> bool {
    if item.is_visible_in_tree() {
        return true;
    }
    let hidden = hidden();
    let is_shown = |it: &CanvasItem, id| it.is_visible() || hidden.contains_key(&id);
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
