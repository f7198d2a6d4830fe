//! Finds a member's nearest lighter, at a cost that does not grow with the number of lighters.

use godot::prelude::*;
use rustc_hash::FxHashMap;

/// For each ancestor of a lighter, the lighter that is fewest steps below it, and those steps.
pub struct NearestLighters(FxHashMap<InstanceId, (usize, InstanceId)>);

impl NearestLighters {
    /// A hidden lighter counts only if all are hidden, so that it still answers queries.
    pub fn among(lighters: impl Iterator<Item = InstanceId>) -> Self {
        let mut lighters: Vec<Gd<Node2D>> = lighters
            .filter_map(|it| Gd::try_from_instance_id(it).ok())
            .collect();
        if lighters.iter().any(|it| it.is_visible_in_tree()) {
            lighters.retain(|it| it.is_visible_in_tree());
        }
        // Of two that are equally near, the earlier in the tree wins.
        lighters.sort_by(|a, b| a.is_greater_than(b).cmp(&b.is_greater_than(a)));
        let mut below = FxHashMap::<_, (usize, InstanceId)>::default();
        for lighter in lighters.iter().map(Gd::instance_id) {
            for (steps, ancestor) in ancestors(lighter).enumerate() {
                let nearest = below.entry(ancestor).or_insert((steps, lighter));
                if steps < nearest.0 {
                    *nearest = (steps, lighter);
                }
            }
        }
        Self(below)
    }

    /// The lighter that shares the nearest ancestor with `node`.
    pub fn to(&self, node: InstanceId) -> Option<InstanceId> {
        ancestors(node).find_map(|it| Some(self.0.get(&it)?.1))
    }
}

/// From `node` itself up to the root.
fn ancestors(node: InstanceId) -> impl Iterator<Item = InstanceId> {
    std::iter::successors(Gd::<Node>::try_from_instance_id(node).ok(), |it| {
        it.get_parent()
    })
    .map(|it| it.instance_id())
}
