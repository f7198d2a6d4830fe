//! Finds a member's nearest lighter, at a cost that does not grow with the number of lighters.

use std::cmp::Reverse;

use godot::prelude::*;
use rustc_hash::FxHashMap;

/// How well a lighter serves the nodes under one of its ancestors. The least is best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_hidden: bool,
    steps_below: usize,
    /// A game shows the floors up to the player's, so a node that is on no floor goes with the highest.
    height: Reverse<Option<usize>>,
}

/// For each ancestor of a lighter, the best lighter below it.
pub struct NearestLighters(FxHashMap<InstanceId, (Rank, InstanceId)>);

impl NearestLighters {
    /// Each comes with its height, if it is a linked floor. Any other counts while it is hidden only if all are,
    /// so that it still answers queries.
    pub fn among(lighters: impl Iterator<Item = (InstanceId, Option<usize>)>) -> Self {
        let mut lighters: Vec<(Gd<Node2D>, _)> = lighters
            .filter_map(|(id, height)| Some((Gd::try_from_instance_id(id).ok()?, height)))
            .collect();
        if lighters.iter().any(|it| it.0.is_visible_in_tree()) {
            lighters.retain(|(it, height)| it.is_visible_in_tree() || height.is_some());
        }
        // Of two that rank alike, the earlier in the tree wins.
        lighters.sort_by(|(a, _), (b, _)| a.is_greater_than(b).cmp(&b.is_greater_than(a)));
        let mut below = FxHashMap::<_, (Rank, InstanceId)>::default();
        for (lighter, height) in lighters {
            let (id, is_hidden) = (lighter.instance_id(), !lighter.is_visible_in_tree());
            for (steps_below, ancestor) in ancestors(id).enumerate() {
                let rank = Rank {
                    is_hidden,
                    steps_below,
                    height: Reverse(height),
                };
                let nearest = below.entry(ancestor).or_insert((rank, id));
                if rank < nearest.0 {
                    *nearest = (rank, id);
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
