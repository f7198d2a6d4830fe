use std::error::Error;

use godot::classes::notify::CanvasItemNotification;
use godot::obj::{Bounds, WithBaseField, bounds};
use godot::prelude::*;
use tile_lighter_core::glam::DVec2;
use tile_lighter_core::scene::Scene;

use super::Link;
use crate::lattice::Lattice;

/// Where a node stands among the cells.
pub struct Pose<'a> {
    pub position: DVec2,
    pub lattice: &'a Lattice,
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

    /// Adds its thing to `scene`, or updates the one that it added as `id`.
    fn put(&self, scene: &mut Scene, id: Option<Self::Id>, pose: &Pose) -> Self::Id;

    fn remove(scene: &mut Scene, id: Self::Id);

    fn is_enabled(&self) -> bool {
        true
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

    fn changed(&mut self) {
        self.link().touch(self.base().instance_id());
        let mut node = self.base_mut();
        // In the editor and in low-processor mode, a frame is drawn only if something asks for one.
        node.queue_redraw();
        node.update_configuration_warnings();
    }

    /// The body of `on_notification`.
    fn notice(&mut self, what: CanvasItemNotification) {
        match what {
            CanvasItemNotification::ENTER_TREE => self.base_mut().set_notify_local_transform(true),
            CanvasItemNotification::RESET_PHYSICS_INTERPOLATION => self.link_mut().teleport(),
            CanvasItemNotification::LOCAL_TRANSFORM_CHANGED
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
