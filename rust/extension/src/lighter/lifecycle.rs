//! Entering and leaving the tree, and what happens in each frame.

use godot::classes::Engine;
use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;
use tile_lighter_core::picture::Tone;
use tile_lighter_core::scene::Scene;

use super::TileLighter;
use crate::draw::{Look, Renderer};
use crate::world::World;

impl TileLighter {
    pub fn begin_tick(&mut self) {
        self.world.begin_tick(&self.node());
    }

    pub fn draw_light(&mut self) {
        let node = self.node();
        let in_editor = Engine::singleton().is_editor_hint();
        let wanted = node.is_visible_in_tree() && (self.preview || !in_editor);
        if wanted || in_editor {
            self.world.sync_to_draw(&node);
        }
        if in_editor {
            self.show_warnings();
        }
        if wanted && self.world.lattice().is_usable() && !self.world.tiles.has_unsupported_grid() {
            let look = self.look();
            let renderer = self
                .renderer
                .get_or_insert_with(|| Renderer::new(node.instance_id()));
            renderer.draw(&node, &look, &mut self.world, &mut self.fills);
        } else if let Some(renderer) = &mut self.renderer {
            renderer.hide();
        }
    }

    pub(super) fn look(&self) -> Look {
        Look {
            detail: Self::STYLES[self.style as usize].1,
            blend: Self::BLENDS[self.blend_mode as usize].1,
            z_index: self.overlay_z_index as i32,
            tone: Tone {
                ambient: self.world.scene.ambient(),
                max_brightness: self.max_brightness as f32,
                bands: self.bands as u32,
            },
            texel_size: self.texel_size,
        }
    }

    pub(super) fn node(&self) -> Gd<Node2D> {
        self.base().clone()
    }

    /// The world, up to date with the tree.
    #[inline]
    pub(super) fn synced(&mut self) -> &mut World {
        self.world.sync(&self.node());
        &mut self.world
    }

    /// The scene, for a change that shows in the picture.
    pub(super) fn edited(&mut self) -> &mut Scene {
        self.request_frame();
        &mut self.world.scene
    }

    /// In the editor and in low-processor mode, a frame is drawn only if something asks for one.
    pub(super) fn request_frame(&mut self) {
        self.base_mut().queue_redraw();
    }

    fn start_watching(&mut self) {
        self.base_mut().set_notify_local_transform(true);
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
                if let Some(renderer) = &mut self.renderer {
                    renderer.hide();
                }
            }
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
