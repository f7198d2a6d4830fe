//! Entering and leaving the tree, and the engine's steps and frames.

use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;
use tile_lighter_core::fog::Team;

use super::TileLighter;
use crate::tree::{self, Event, Step};
use crate::{draw, monitors};

impl TileLighter {
    fn on_event(lighter: InstanceId, event: &Event) {
        let Ok(mut this) = Gd::<Self>::try_from_instance_id(lighter) else {
            return;
        };
        match *event {
            Event::StepBegan(step) => this.bind_mut().world.begin_step(step),
            Event::StepEnded {
                step: Step::Physics,
                ..
            } => {
                let world = &mut this.bind_mut().world;
                world.end_step(Step::Physics);
                world.leave_step();
            }
            Event::StepEnded {
                has_new_top_level, ..
            } => Self::end_process_step(this, has_new_top_level),
            Event::StepEnding => this.bind_mut().world.prepare_end_of_step(),
            Event::FrameDone => this.bind_mut().world.end_frame(),
            Event::FrameComing => this.bind_mut().begin_frame(),
            Event::Frame(viewports) => this.bind_mut().draw_light(viewports),
        }
    }

    /// Looks around, and then signals with nothing borrowed, as the handlers may do anything.
    fn end_process_step(mut this: Gd<Self>, has_new_top_level: bool) {
        let mut lighter = this.bind_mut();
        let mut senses = std::mem::take(&mut lighter.senses);
        let start = lighter.world.meter.start();
        lighter.world.end_step(Step::Process);
        if lighter.world.has_sensors() {
            let (look, team, views) = (
                lighter.look(),
                lighter.team as Team,
                lighter.teams_of_views(),
            );
            (lighter.world.read()).read_sensors(
                &mut senses,
                &look,
                team,
                &views,
                has_new_top_level,
            );
        }
        lighter.update_fog_textures();
        // While no team has seen anything, changing between them changes nothing.
        let version = lighter.world.read().last_fog_version();
        let fog = (version > 0).then_some((version, lighter.team));
        let has_fog_changed = std::mem::replace(&mut lighter.signalled_fog, fog) != fog;
        lighter.signalled_cells = has_fog_changed.then(|| lighter.world.read().take_revealed());
        lighter.world.meter.stop(start);
        drop(lighter);

        if has_fog_changed {
            this.signals().fog_changed().emit();
            if this.is_instance_valid() {
                this.bind_mut().signalled_cells = None;
            }
        }
        senses.deliver();
        if this.is_instance_valid() {
            let mut lighter = this.bind_mut();
            lighter.senses = senses;
            lighter.world.leave_step();
        }
    }

    fn start_watching(&mut self) {
        self.base_mut().set_notify_local_transform(true);
        monitors::add();
        self.world.enter_tree(Self::on_event);
    }
}

#[godot_api]
impl INode2D for TileLighter {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        match what {
            CanvasItemNotification::ENTER_TREE | CanvasItemNotification::EXTENSION_RELOADED
                if self.base().is_inside_tree() =>
            {
                self.start_watching();
            }
            CanvasItemNotification::WORLD_2D_CHANGED if self.base().is_inside_tree() => {
                self.start_watching();
                if let Some((watch, viewport)) = self.world.watch().zip(self.base().get_viewport())
                {
                    watch.relist(viewport);
                }
            }
            CanvasItemNotification::EXIT_TREE => {
                self.world.exit_tree();
                self.hide_light();
                self.view_layers.release();
                draw::claim(self.base().instance_id(), None);
            }
            CanvasItemNotification::PREDELETE => {
                tree::floors::unlink(self.base().instance_id());
                tree::reassign_members_of(self.base().instance_id());
            }
            CanvasItemNotification::VISIBILITY_CHANGED => {
                _ = self.world.watch().inspect(|it| it.reassign_members())
            }
            CanvasItemNotification::LOCAL_TRANSFORM_CHANGED
            | CanvasItemNotification::PARENTED
            | CanvasItemNotification::UNPARENTED => self.world.invalidate(),
            CanvasItemNotification::RESET_PHYSICS_INTERPOLATION => self.world.reset_interpolation(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.shown_warnings.clone()
    }
}
