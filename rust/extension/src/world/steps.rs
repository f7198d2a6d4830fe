//! What happens as the lighter enters and leaves the tree, and as the engine's steps pass.

use godot::classes::Engine;
use godot::init::is_editor_hint;
use godot::prelude::*;

use super::World;
use super::freshness::Need;
use super::placing::interpolated;
use crate::lattice::{Lattice, affine, transform2d};
use crate::tree::{Event, Step, Watch};

#[derive(Default)]
pub struct Clock {
    /// For how long the lighter has been processed.
    pub seconds: f64,
    /// While a frame is drawn with physics interpolation: how far it is through the tick.
    pub tick_fraction: Option<f32>,
    /// Whether a frame has read the tree since the last process step ended.
    pub was_drawn: bool,
    /// From cells to the canvas when this physics tick began, if the grid glides.
    grid_before_tick: Option<Transform2D>,
    /// Outside the tree: the engine's count of steps at the last call, and whether in a physics step.
    last_step: Option<(u64, bool)>,
}

impl Clock {
    /// For a lighter outside the tree: whether a step has begun since the last call.
    pub fn has_stepped_unannounced(&mut self) -> bool {
        let engine = Engine::singleton();
        let steps = engine.get_process_frames() + engine.get_physics_frames();
        let now = (steps, engine.is_in_physics_frame());
        self.last_step.replace(now) != Some(now)
    }

    pub fn drawn_lattice(&self, settled: Lattice) -> Lattice {
        let now = transform2d(settled.cells_to_global());
        match interpolated(self.grid_before_tick, now, self.tick_fraction) {
            drawn if drawn == now => settled,
            drawn => Lattice::new(affine(drawn)).with_layout(settled.layout),
        }
    }
}

impl World {
    /// Also for a lighter whose canvas has changed. `notify` is called with its id for each event.
    pub fn enter_tree(&mut self, notify: fn(InstanceId, &Event)) {
        self.exit_tree();
        self.tiles.grid.set_parent(self.lighter.get_parent());
        self.watch = Some(Watch::start(&self.lighter, notify));
        self.ambient.modulates = None;
        self.has_requested_frame = false;
    }

    pub fn exit_tree(&mut self) {
        self.watch = None;
        self.members.clear(&mut self.scene);
        self.occluders.clear(self.scene.obstacles_mut());
        self.tiles.forget_nearby();
        self.ambient.modulates = None;
        self.invalidate_with_tiles();
    }

    pub fn reset_interpolation(&mut self) {
        self.clock.grid_before_tick = None;
    }

    pub fn begin_step(&mut self, step: Step) {
        self.timed(Self::read_news);
        match step {
            Step::Process => self.begin_process_step(),
            Step::Physics if self.lighter.get_tree().is_physics_interpolation_enabled() => {
                self.note_places_before_tick();
            }
            Step::Physics => {}
        }
        self.invalidate_with_tiles();
    }

    /// The first floor whose step ends reads all the others, so none may be left fresh by an earlier query.
    pub fn prepare_end_of_step(&mut self) {
        if self.floor.is_linked() {
            self.invalidate_with_tiles();
        }
    }

    /// Has the viewers explore from where the step has left them.
    ///
    /// It also reads the tree for other threads, which cannot, unless frames are doing so.
    pub fn end_step(&mut self, step: Step) {
        self.timed(Self::read_news);
        self.invalidate_with_tiles();
        let is_undrawn = step == Step::Process && !std::mem::take(&mut self.clock.was_drawn);
        if is_undrawn
            || self.members.has_viewers()
            || self.scene.fogs().any(|it| it.1.has_visible())
        {
            self.read().scene(Need::Fog);
        }
        for need in self.tile_checks.take_put_off() {
            self.read().scene(need);
        }
    }

    /// Called once the end of a step is dealt with. Input may move things before the next begins.
    pub fn leave_step(&mut self) {
        self.invalidate_with_tiles();
    }

    fn begin_process_step(&mut self) {
        self.meter.report(self.scene.work());
        if !is_editor_hint() && self.lighter.can_process() {
            self.clock.seconds += self.lighter.get_process_delta_time();
            if self.members.any_flickers {
                self.request_frame();
            }
        }
    }

    fn note_places_before_tick(&mut self) {
        self.members.begin_tick();
        let grid = &self.tiles.grid;
        let glides = (grid.layer()).map_or_else(
            || self.lighter.is_physics_interpolated(),
            |it| it.is_physics_interpolated(),
        );
        self.clock.grid_before_tick =
            glides.then(|| transform2d(grid.lattice(&self.lighter).cells_to_global()));
    }
}
