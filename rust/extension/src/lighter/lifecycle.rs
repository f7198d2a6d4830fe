//! Entering and leaving the tree, and what happens in each frame.

use godot::classes::notify::CanvasItemNotification;
use godot::init::is_editor_hint;
use godot::prelude::*;
use tile_lighter_core::scene::Scene;

use super::TileLighter;
use crate::monitors;
use crate::world::World;

impl TileLighter {
    pub fn begin_tick(&mut self) {
        self.world.begin_tick(&self.node());
    }

    pub fn begin_frame(&mut self) {
        self.world.expect_step();
        self.world.meter.report(self.world.scene.work());
    }

    fn process(&mut self) {
        self.world.time += self.base().get_process_delta_time();
        if self.world.is_animated {
            self.world.outdate();
            self.request_frame();
        }
        self.world.await_processed();
    }

    pub(super) fn node(&self) -> Gd<Node2D> {
        self.base().clone()
    }

    /// The world, up to date with the tree.
    #[inline]
    pub(super) fn synced(&mut self) -> &mut World {
        if !self.world.is_synced() {
            self.world.sync(&self.node());
        }
        &mut self.world
    }

    /// The scene, for a change that shows in the picture.
    #[inline]
    pub(super) fn edited(&mut self) -> &mut Scene {
        self.world.lights_changed();
        self.request_frame();
        &mut self.world.scene
    }

    /// In the editor and in low-processor mode, a frame is drawn only if something asks for one.
    #[inline]
    pub(super) fn request_frame(&mut self) {
        if !std::mem::replace(&mut self.has_requested_frame, true) {
            self.base_mut().queue_redraw();
        }
    }

    fn start_watching(&mut self) {
        self.base_mut().set_notify_local_transform(true);
        self.base_mut().set_process_internal(!is_editor_hint());
        self.has_requested_frame = false;
        monitors::add();
        let node = self.node();
        let parent = node.get_parent().map(|it| it.instance_id());
        if std::mem::replace(&mut self.last_parent, parent) != parent {
            self.world.tiles.forget_grid();
        }
        self.world.enter_tree(&node);
    }
}

#[godot_api]
impl INode2D for TileLighter {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        match what {
            CanvasItemNotification::ENTER_TREE
            | CanvasItemNotification::EXTENSION_RELOADED
            | CanvasItemNotification::WORLD_2D_CHANGED
                if self.base().is_inside_tree() =>
            {
                self.start_watching();
            }
            CanvasItemNotification::EXIT_TREE => {
                self.world.exit_tree();
                self.hide_light();
            }
            CanvasItemNotification::INTERNAL_PROCESS => self.process(),
            CanvasItemNotification::VISIBILITY_CHANGED => self.world.stir_members(),
            CanvasItemNotification::LOCAL_TRANSFORM_CHANGED
            | CanvasItemNotification::PARENTED
            | CanvasItemNotification::UNPARENTED => self.world.outdate(),
            CanvasItemNotification::RESET_PHYSICS_INTERPOLATION => self.world.reset_interpolation(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.shown_warnings.clone()
    }
}
