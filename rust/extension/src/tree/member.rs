use std::error::Error;

use godot::classes::notify::CanvasItemNotification;
use godot::init::is_editor_hint;
use godot::obj::{Bounds, WithBaseField, bounds};
use godot::prelude::*;
use tile_lighter_core::glam::{DVec2, Vec3};
use tile_lighter_core::scene::Scene;

use super::{Link, Tint, is_shown};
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

    /// Whether it can change without saying so, and must be read in every step.
    fn is_polled(&self) -> bool {
        false
    }

    /// For a light.
    fn tint(&self) -> Option<Tint> {
        None
    }

    /// Gives its thing a new colour. Returns `false` if the node must be read in full for that.
    fn recolor(_: &mut Scene, _: Self::Id, _: Vec3) -> bool {
        false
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
        if Self::accepts(property, check) {
            set(self);
            self.changed();
        }
    }

    /// Logs the refusal of a property's new value, if `check` is one.
    fn accepts<T>(property: &str, check: Result<T, impl Into<Box<dyn Error>>>) -> bool {
        let refuse =
            |refusal: Box<dyn Error>| godot_error!("{}.{property}: {refusal}.", Self::class_id());
        check.map_err(|it| refuse(it.into())).is_ok()
    }

    /// For a property that can turn the node on or off, or give it another lighter.
    fn switched(&mut self) {
        self.link().touch(self.base().instance_id());
        self.changed();
    }

    fn changed(&mut self) {
        self.link().restyle(self.base().instance_id(), None);
        self.show_in_editor();
    }

    /// As [`Self::changed`], for a property that only its [`Tint`] depends on.
    fn tint_changed(&mut self) {
        self.link().restyle(self.base().instance_id(), self.tint());
        self.show_in_editor();
    }

    fn show_in_editor(&mut self) {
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
