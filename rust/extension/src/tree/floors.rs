//! Which lighters are linked into stacks of floors.
//!
//! A link holds while both lighters live, and are both in the tree or both outside it. Of several links to one lighter
//! the newest holds, so that floors can be linked anew in any order.

use std::sync::atomic::{AtomicU64, Ordering};

use godot::classes::CanvasItem;
use godot::prelude::*;

use super::directory::{self, Directory};
use crate::Few;
use crate::input::Checked;

/// Every query reads these two, so they take no lock.
static LINKS_VERSION: AtomicU64 = AtomicU64::new(0);
static FLOORS_VERSION: AtomicU64 = AtomicU64::new(0);

#[derive(Clone, Copy)]
pub struct FloorLink {
    lower: InstanceId,
    upper: InstanceId,
}

/// Changes whenever a stack may have.
#[inline]
pub fn links_version() -> u64 {
    LINKS_VERSION.load(Ordering::Relaxed)
}

/// Changes whenever anything on a linked floor may have.
#[inline]
pub fn floors_version() -> u64 {
    FLOORS_VERSION.load(Ordering::Relaxed)
}

#[inline]
pub fn note_change_on_floor() {
    FLOORS_VERSION.fetch_add(1, Ordering::Relaxed);
}

/// The `floor_above` property of `lighter`.
pub fn floor_above(lighter: InstanceId) -> Option<InstanceId> {
    directory::edit().wanted_above(lighter)
}

/// Sets that, unless it would close a circle.
pub fn set_floor_above(lower: InstanceId, upper: Option<InstanceId>) -> Checked<()> {
    let mut directory = directory::edit();
    if std::iter::successors(upper, |&it| directory.wanted_above(it)).any(|it| it == lower) {
        return Err("that would link the floors in a circle. First clear the floor_above that leads back to this lighter".into());
    }
    directory.floor_links.retain(|it| it.lower != lower);
    directory
        .floor_links
        .extend(upper.map(|upper| FloorLink { lower, upper }));
    directory.follow_links(lower);
    Ok(())
}

/// Drops the links from and to a lighter that is being freed.
pub fn unlink(lighter: InstanceId) {
    let mut directory = directory::edit();
    directory.note_lighter_moved();
    directory
        .floor_links
        .retain(|it| it.lower != lighter && it.upper != lighter);
}

/// The lighters of the stack that has `lighter`, from the lowest up. None if it stands alone.
pub fn stack_of(lighter: InstanceId) -> Few<InstanceId> {
    let directory = directory::edit();
    let lowest = std::iter::successors(Some(lighter), |&it| directory.below(it)).last();
    let above = |&lower: &InstanceId| {
        directory
            .wanted_above(lower)
            .filter(|&it| directory.below(it) == Some(lower))
    };
    Some(std::iter::successors(lowest, above).collect::<Few<_>>())
        .filter(|it| it.len() > 1)
        .unwrap_or_default()
}

/// The lighter whose newer link to the same floor has put that of `lighter` out of force.
pub fn displacer_of(lighter: InstanceId) -> Option<InstanceId> {
    let directory = directory::edit();
    directory
        .below(directory.wanted_above(lighter)?)
        .filter(|&it| it != lighter)
}

/// Whether `node` would be visible if the floor of `lighter` were.
pub fn is_visible_on_floor(node: &Gd<Node2D>, lighter: &Gd<Node2D>) -> bool {
    let items = std::iter::successors(Some(node.clone().upcast::<CanvasItem>()), |it| {
        it.get_parent()?.try_cast().ok()
    });
    (items
        .take_while(|it| it.instance_id() != lighter.instance_id() && !it.is_ancestor_of(lighter)))
    .all(|it| it.is_visible())
}

impl Directory {
    /// How many floors `lighter` has below it, if it is linked at all.
    pub(super) fn height_of(&self, lighter: InstanceId) -> Option<usize> {
        let height = std::iter::successors(self.below(lighter), |&it| self.below(it)).count();
        (height > 0
            || self
                .wanted_above(lighter)
                .is_some_and(|it| self.below(it) == Some(lighter)))
        .then_some(height)
    }

    /// For a lighter that has entered or left the tree, which can make or break its links.
    pub(super) fn note_lighter_moved(&self) {
        LINKS_VERSION.fetch_add((!self.floor_links.is_empty()).into(), Ordering::Relaxed);
    }

    fn follow_links(&mut self, lighter: InstanceId) {
        LINKS_VERSION.fetch_add(1, Ordering::Relaxed);
        if let Some(canvas) = self.lighters.get(&lighter).map(|it| it.canvas) {
            self.reassign_canvas(canvas);
        }
    }

    fn wanted_above(&self, lighter: InstanceId) -> Option<InstanceId> {
        self.floor_links
            .iter()
            .find(|it| it.lower == lighter)
            .map(|it| it.upper)
    }

    fn below(&self, lighter: InstanceId) -> Option<InstanceId> {
        let is_in_tree = |it| self.lighters.contains_key(&it);
        let holds =
            |it: &&FloorLink| it.upper == lighter && is_in_tree(it.lower) == is_in_tree(lighter);
        self.floor_links.iter().rfind(holds).map(|it| it.lower)
    }
}
