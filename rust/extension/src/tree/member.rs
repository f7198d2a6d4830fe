use std::error::Error;

use godot::classes::notify::CanvasItemNotification;
use godot::init::is_editor_hint;
use godot::obj::{Bounds, WithBaseField, bounds};
use godot::prelude::*;
use tile_lighter_core::glam::DVec2;
use tile_lighter_core::scene::Scene;

use super::{Link, is_shown};
use crate::input::{Checked, guarded};
use crate::lattice::Lattice;
use crate::lighter::TileLighter;
use crate::world::Beams;

/// Where a node stands.
#[derive(Clone, Copy)]
pub struct Pose {
    /// In cells.
    pub position: DVec2,
    pub global: Transform2D,
}

/// When a node that has not moved must be read again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// When it says so.
    Announced,
    /// In every step.
    Polled,
    /// In every step, each of which must be drawn.
    Animated,
}

/// What a node needs of its lighter to put itself there.
pub struct Stage<'a> {
    pub scene: &'a mut Scene,
    pub lattice: &'a Lattice,
    pub beams: &'a mut Beams,
    /// The seconds for which the lighter has been processed.
    pub time: f64,
}

/// A node that puts something into its lighter's scene.
pub trait Member:
    WithBaseField<Base = Node2D>
    + Inherits<Node2D>
    + Inherits<Node>
    + Bounds<Declarer = bounds::DeclUser>
{
    type Id: Copy;

    fn link(&self) -> &Link;

    fn link_mut(&mut self) -> &mut Link;

    /// Adds its thing to the scene, or updates the one that it added as `id`.
    fn put(&self, stage: &mut Stage, id: Option<Self::Id>, pose: Pose) -> Self::Id;

    /// Moves its thing, and tells whether that was all that a new transform calls for. It spares a
    /// borrow of the node, which costs more than the move.
    fn shift(scene: &mut Scene, id: Self::Id, position: DVec2) -> bool;

    fn remove(scene: &mut Scene, id: Self::Id);

    fn is_on(&self) -> bool {
        is_shown(&self.base())
    }

    fn pace(&self) -> Pace {
        Pace::Announced
    }

    fn lighter(&self) -> Option<Gd<TileLighter>> {
        Gd::try_from_instance_id(self.link().lighter(&self.base())?).ok()
    }

    /// The body of a method that asks the node's lighter, which is given the node's id. With no
    /// lighter, the answer is the default.
    fn ask<T: Default>(
        &self,
        method: &str,
        ask: impl FnOnce(&mut TileLighter, InstanceId) -> Checked<T>,
    ) -> T {
        let id = self.base().instance_id();
        let answer = self
            .lighter()
            .and_then(|mut it| guarded(method, || ask(&mut it.bind_mut(), id)));
        answer.unwrap_or_default()
    }

    /// The body of a property's setter.
    fn set_checked<T>(
        &mut self,
        property: &str,
        check: Result<T, impl Into<Box<dyn Error>>>,
        set: impl FnOnce(&mut Self),
    ) {
        match check {
            Ok(_) => {
                set(self);
                self.changed();
            }
            Err(refusal) => godot_error!("{}.{property}: {}.", Self::class_id(), refusal.into()),
        }
    }

    /// For a property that can turn the node on or off, or give it another lighter.
    fn switched(&mut self) {
        self.link().touch(self.base().instance_id());
        self.changed();
    }

    fn changed(&mut self) {
        self.link().restyle(self.base().instance_id());
        if is_editor_hint() {
            let mut node = self.base_mut();
            node.queue_redraw();
            node.update_configuration_warnings();
        }
    }

    /// The body of `on_notification`.
    fn notice(&mut self, what: CanvasItemNotification) {
        match what {
            CanvasItemNotification::RESET_PHYSICS_INTERPOLATION => self.link_mut().teleport(),
            CanvasItemNotification::LOCAL_TRANSFORM_CHANGED => {
                return self.link().note_move(|| self.base().instance_id());
            }
            CanvasItemNotification::ENTER_TREE
            | CanvasItemNotification::VISIBILITY_CHANGED
            | CanvasItemNotification::WORLD_2D_CHANGED => {}
            _ => return,
        }
        self.link().touch(self.base().instance_id());
    }

    /// The node's configuration warnings, given its `own`.
    fn warnings(&self, own: Option<&str>) -> PackedStringArray {
        own.into_iter()
            .chain(self.link().warning(&self.base()))
            .map(GString::from)
            .collect()
    }
}
