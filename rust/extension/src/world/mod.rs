//! Brings a lighter's scene up to date with the scene tree, just before it is asked or drawn.

mod beams;
mod cookies;
mod handles;
mod occluders;
mod pictures;
mod polling;

pub use beams::Beams;

use std::sync::Arc;

use godot::classes::{Engine, LightOccluder2D};
use godot::prelude::*;
use tile_lighter_core::picture::Picture;
use tile_lighter_core::scene::Scene;

use crate::Few;
use crate::lattice::{Lattice, affine, transform2d};
use crate::monitors::Meter;
use crate::nodes::{TileLight, TileRoundOccluder, TileSensor, TileViewer};
use crate::tiles::Tiles;
use crate::tree::{
    AnyMembers, Hiding, Inbox, Mail, Member, Members, Role, Stage, Watcher, interpolated,
};
use handles::Handles;
use occluders::Occluders;
use polling::Polling;

/// Tells one process or physics step from the next.
#[derive(Clone, Copy, PartialEq, Eq)]
struct EngineStep {
    frames: u64,
    in_physics: bool,
}

impl EngineStep {
    fn now() -> Self {
        let engine = Engine::singleton();
        Self {
            frames: engine.get_process_frames() + engine.get_physics_frames(),
            in_physics: engine.is_in_physics_frame(),
        }
    }
}

/// The nodes that belong to a lighter.
#[derive(Default)]
pub struct Nodes {
    pub lights: Members<TileLight>,
    rounds: Members<TileRoundOccluder>,
    pub viewers: Members<TileViewer>,
    pub sensors: Members<TileSensor>,
}

impl Nodes {
    fn all(&mut self) -> [(Role, &mut dyn AnyMembers); 4] {
        [
            (Role::Light, &mut self.lights),
            (Role::Round, &mut self.rounds),
            (Role::Viewer, &mut self.viewers),
            (Role::Sensor, &mut self.sensors),
        ]
    }

    fn of(&mut self, role: Role) -> Option<&mut dyn AnyMembers> {
        self.all()
            .into_iter()
            .find(|it| it.0 == role)
            .map(|it| it.1)
    }
}

#[derive(Default)]
pub struct World {
    pub scene: Scene,
    pub tiles: Tiles,
    pub nodes: Nodes,
    pub handles: Handles,
    pub meter: Meter,
    pub cell_size: i32,
    pub follows_tiles: bool,
    /// The seconds for which the lighter has been processed.
    pub time: f64,
    pub is_animated: bool,
    lattice: Lattice,
    lattice_before_tick: Option<Transform2D>,
    occluders: Occluders,
    beams: Beams,
    polling: Polling,
    pictures: Vec<Picture>,
    /// The items that came since materials were last searched for.
    pub new_items: Vec<InstanceId>,
    /// Only while the lighter is in the tree.
    watch: Option<(Arc<Inbox>, Gd<Watcher>)>,
    mail: Mail,
    /// Whether a sensor hid anything when the tree was last read.
    saw_hiding: bool,
    /// The step in which the tree was last read, unless it must be read again.
    read_in: Option<EngineStep>,
}

impl World {
    #[inline]
    pub fn lattice(&self) -> &Lattice {
        &self.lattice
    }

    pub fn occluders(&self) -> &Occluders {
        &self.occluders
    }

    /// The nodes in the tree that have this role.
    pub fn present<T: GodotClass>(&self, role: Role) -> Few<Gd<T>> {
        let mut ids = Few::new();
        self.watch
            .iter()
            .for_each(|(inbox, _)| inbox.list_present(role, &mut ids));
        ids.into_iter()
            .filter_map(|id| Gd::try_from_instance_id(id).ok())
            .collect()
    }

    pub fn has_any(&self, role: Role) -> bool {
        self.watch
            .as_ref()
            .is_some_and(|(inbox, _)| inbox.has_any(role))
    }

    /// Adds every item of the lighter's canvas to `items`.
    pub fn list_items(&self, items: &mut Vec<InstanceId>) {
        if let Some((inbox, _)) = &self.watch {
            inbox.list_present(Role::Item, items);
        }
    }

    pub fn enter_tree(&mut self, lighter: &Gd<Node2D>) {
        let inbox = Inbox::new(lighter.instance_id());
        self.watch = Some((inbox.clone(), Watcher::start(lighter, inbox)));
        self.stir_members();
    }

    pub fn exit_tree(&mut self) {
        self.stir_members();
        for mut sensor in self.present::<Node>(Role::Sensor) {
            sensor.call_deferred("_follow_lighter", &[]);
        }
        self.watch = None;
        self.forget_nodes();
        self.outdate();
    }

    /// Has the watcher's `on_processed` called once every node has had its turn.
    pub fn await_processed(&mut self) {
        if let Some((_, watcher)) = &mut self.watch {
            watcher.call_deferred("on_processed", &[]);
        }
    }

    /// Has every member choose its lighter again.
    pub fn stir_members(&self) {
        self.stir::<TileLight>(Role::Light);
        self.stir::<TileRoundOccluder>(Role::Round);
        self.stir::<TileViewer>(Role::Viewer);
        self.stir::<TileSensor>(Role::Sensor);
    }

    fn stir<T: Member>(&self, role: Role) {
        for member in self.present::<T>(role) {
            member.bind().link().touch(member.instance_id());
            member.upcast::<Node>().update_configuration_warnings();
        }
    }

    /// Has the next [`Self::sync`] read the whole tree.
    pub fn outdate(&mut self) {
        self.read_in = None;
    }

    /// Has tiles checked again, as if a new step had begun.
    pub fn outdate_tiles(&mut self) {
        self.polling.forget_step();
        self.outdate();
    }

    /// Notes that a new step may begin. Asking the engine in every query would double its cost.
    pub fn expect_step(&self) {
        self.watch
            .iter()
            .for_each(|(inbox, _)| inbox.set_stepped(true));
    }

    /// Whether [`Self::sync`] has nothing to do.
    #[inline]
    pub fn is_synced(&self) -> bool {
        self.read_in.is_some()
            && (self.watch.as_ref())
                .is_some_and(|(inbox, _)| !inbox.has_mail() && !inbox.has_stepped())
    }

    /// Reads what has been announced, and in a new step also what Godot does not announce. Follows
    /// a grid that moved within this step.
    pub fn sync(&mut self, lighter: &Gd<Node2D>) {
        let now = EngineStep::now();
        if let Some((inbox, _)) = &self.watch {
            inbox.set_stepped(false);
            if self.read_in == Some(now) {
                inbox.wake();
            }
        }
        if self.read_in != Some(now)
            || self.tiles.grid.lattice(lighter, self.cell_size) != self.lattice
            || self.watch.is_none() && self.tiles.has_freed_layer()
            || self.read_mail(lighter, true)
        {
            self.timed(|it| it.read_tree(lighter, now, None));
        }
    }

    /// Reads everything, and puts it where this frame draws it.
    pub fn sync_to_draw(&mut self, lighter: &Gd<Node2D>) {
        let glides = lighter.get_tree().is_physics_interpolation_enabled();
        let fraction =
            glides.then(|| Engine::singleton().get_physics_interpolation_fraction() as f32);
        // A tile may have been set after this frame's queries checked it.
        self.outdate_tiles();
        self.read_tree(lighter, EngineStep::now(), fraction);
        self.expect_step();
        if glides {
            self.outdate();
        }
    }

    /// Notes where things are before a physics tick moves them.
    pub fn begin_tick(&mut self, lighter: &Gd<Node2D>) {
        self.expect_step();
        if !lighter.get_tree().is_physics_interpolation_enabled() {
            return;
        }
        self.read_mail(lighter, false);
        self.outdate();
        self.nodes
            .all()
            .into_iter()
            .for_each(|(_, it)| it.begin_tick());
        let grid = &self.tiles.grid;
        let glides = grid.layer().map_or_else(
            || lighter.is_physics_interpolated(),
            |it| it.is_physics_interpolated(),
        );
        self.lattice_before_tick =
            glides.then(|| transform2d(grid.lattice(lighter, self.cell_size).cells_to_global()));
    }

    pub fn reset_interpolation(&mut self) {
        self.lattice_before_tick = None;
    }

    /// Counts the time that `work` takes toward the debugger's monitor.
    pub fn timed<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.meter.start();
        let result = work(self);
        self.meter.stop(start);
        result
    }

    fn read_tree(&mut self, lighter: &Gd<Node2D>, now: EngineStep, tick_fraction: Option<f32>) {
        self.read_in = Some(now);
        self.polling.enter_step(now);
        if std::mem::replace(&mut self.saw_hiding, Hiding::is_any()) || self.saw_hiding {
            self.nodes
                .all()
                .into_iter()
                .for_each(|(_, it)| it.check_invisible());
        }
        self.read_mail(lighter, false);
        let inbox = self.watch.as_ref().map(|it| &*it.0);
        self.tiles
            .update(lighter, inbox, self.cell_size, &mut self.scene);

        let mut lattice = self.tiles.grid.lattice(lighter, self.cell_size);
        // Occluders do not glide, so they are placed on the grid as it truly lies.
        self.occluders.update(&lattice, self.scene.obstacles_mut());
        let settled = transform2d(lattice.cells_to_global());
        let drawn = interpolated(self.lattice_before_tick, settled, tick_fraction);
        if drawn != settled {
            lattice = Lattice::new(affine(drawn)).with_layout(lattice.layout);
        }
        let before = std::mem::replace(&mut self.lattice, lattice);
        if lattice.is_usable() {
            self.scene.set_metric(lattice.metric());
        }
        if before != lattice {
            self.handles.place_all(&lattice, &mut self.scene);
        }
        let mut stage = Stage {
            scene: &mut self.scene,
            lattice: &lattice,
            beams: &mut self.beams,
            time: self.time,
        };
        self.is_animated = false;
        let mut moved = 0;
        for (_, members) in self.nodes.all() {
            let polled = members.follow_moves(before != lattice, tick_fraction, &mut stage);
            moved += polled.moved;
            self.is_animated |= polled.any_is_animated;
        }
        self.watch
            .iter()
            .for_each(|(inbox, _)| inbox.note_poll(moved));
        if before.layout != lattice.layout {
            (self.scene).renumber(|it| lattice.layout.cell_of(before.layout.tile_of(it)));
        }
    }

    /// Tells whether the whole tree must be read as well.
    fn read_mail(&mut self, lighter: &Gd<Node2D>, follows_moves: bool) -> bool {
        let Some((inbox, _)) = self.watch.as_ref().filter(|(inbox, _)| inbox.has_mail()) else {
            return false;
        };
        let inbox = inbox.clone();
        inbox.take_mail(&mut self.mail);
        let mut layers_changed = self.mail.starts_over;
        if self.mail.starts_over {
            self.forget_nodes();
        }
        self.polling.forget_lights();
        let mut stage = Stage {
            scene: &mut self.scene,
            lattice: &self.lattice,
            beams: &mut self.beams,
            time: self.time,
        };
        for &(role, id) in &self.mail.touched {
            match (role, self.nodes.of(role)) {
                (_, Some(members)) => members.reconsider(role, id, &inbox, &mut stage),
                (Role::Occluder, _) => (self.occluders).reconsider(
                    id,
                    inbox
                        .present::<LightOccluder2D>(role, id)
                        .filter(|it| it.get_canvas() == lighter.get_canvas()),
                    stage.lattice,
                    stage.scene.obstacles_mut(),
                ),
                // A server never draws, and so never takes these. The rest are found in turn.
                (Role::Item, _) if self.new_items.len() < 1 << 16 => {
                    let is_present = inbox.present::<Node>(role, id).is_some();
                    self.new_items.extend(is_present.then_some(id));
                }
                (Role::Layer, _) => layers_changed = true,
                _ => {}
            }
        }
        for (&(role, id), &tint) in &self.mail.restyled {
            let members = self
                .nodes
                .of(role)
                .filter(|_| !self.mail.touched.contains(&(role, id)));
            members
                .into_iter()
                .for_each(|it| it.restyle(id, tint, &mut stage));
        }
        if layers_changed {
            self.tiles.forget_nearby();
        }
        let reads_all = layers_changed || self.mail.has_many_moves;
        for &(role, id) in self
            .mail
            .moved
            .iter()
            .filter(|_| follows_moves && !reads_all)
        {
            self.nodes
                .of(role)
                .into_iter()
                .for_each(|it| it.follow_move(id, &mut stage));
        }
        reads_all
    }

    fn forget_nodes(&mut self) {
        self.nodes
            .all()
            .into_iter()
            .for_each(|(_, it)| it.clear(&mut self.scene));
        self.occluders.clear(self.scene.obstacles_mut());
        self.tiles.forget_nearby();
    }
}
