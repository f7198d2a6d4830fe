//! Brings a lighter's scene up to date with the scene tree, just before it is asked or drawn.

use std::sync::Arc;

use godot::classes::Engine;
use godot::prelude::*;
use rustc_hash::FxHashSet;
use tile_lighter_core::glam::IVec2;
use tile_lighter_core::grid::{CHUNK_SIDE, CellRect, Patches, chunk_of};
use tile_lighter_core::scene::Scene;

use crate::draw::Materials;
use crate::lattice::{Lattice, affine, transform2d};
use crate::nodes::{TileLight, TileRoundOccluder};
use crate::occluders::Occluders;
use crate::tiles::Tiles;
use crate::tree::{Inbox, Member, Members, Role, Watcher, interpolated};

/// Tells one process or physics step from the next.
#[derive(Clone, Copy, PartialEq, Eq)]
struct EngineStep {
    frames: u64,
    in_physics: bool,
}

impl EngineStep {
    #[inline]
    fn now() -> Self {
        let engine = Engine::singleton();
        Self {
            frames: engine.get_process_frames() + engine.get_physics_frames(),
            in_physics: engine.is_in_physics_frame(),
        }
    }
}

pub struct World {
    pub scene: Scene,
    pub tiles: Tiles,
    pub materials: Materials,
    pub cell_size: i32,
    pub follows_tiles: bool,
    lattice: Lattice,
    lattice_before_tick: Option<Transform2D>,
    lights: Members<TileLight>,
    rounds: Members<TileRoundOccluder>,
    occluders: Occluders,
    /// The items that came or went since materials were last searched for.
    new_items: Vec<InstanceId>,
    /// Only while the lighter is in the tree.
    watch: Option<(Arc<Inbox>, Gd<Watcher>)>,
    /// The step in which the tree was last read, unless it must be read again.
    read_in: Option<EngineStep>,
    /// Counts the steps in which tiles are checked anew.
    tile_step: (u64, Option<EngineStep>),
    /// The chunks for whose light the tiles have been checked, since a light last changed.
    checked_light: FxHashSet<IVec2>,
    patches: Patches,
}

impl World {
    pub fn new(cell_size: i32) -> Self {
        Self {
            scene: Scene::default(),
            tiles: Tiles::default(),
            cell_size,
            follows_tiles: true,
            lattice: Lattice::default(),
            lattice_before_tick: None,
            lights: Members::default(),
            rounds: Members::default(),
            materials: Materials::default(),
            new_items: Vec::new(),
            occluders: Occluders::default(),
            watch: None,
            read_in: None,
            tile_step: (0, None),
            checked_light: FxHashSet::default(),
            patches: Patches::default(),
        }
    }

    pub fn lattice(&self) -> &Lattice {
        &self.lattice
    }

    pub fn occluders(&self) -> &Occluders {
        &self.occluders
    }

    /// The nodes in the tree that have this role.
    pub fn present<T: GodotClass>(&self, role: Role) -> Vec<Gd<T>> {
        let ids = self.watch.iter().flat_map(|(inbox, _)| inbox.present(role));
        ids.filter_map(|id| Gd::try_from_instance_id(id).ok())
            .collect()
    }

    pub fn search_materials(&mut self) {
        let Some((inbox, _)) = &self.watch else {
            return;
        };
        self.materials
            .search(self.new_items.drain(..), || inbox.present(Role::Item));
        for material in self.tiles.materials() {
            self.materials.consider(material.clone());
        }
    }

    pub fn enter_tree(&mut self, lighter: &Gd<Node2D>) {
        let inbox = Arc::new(Inbox::new(lighter.instance_id()));
        self.watch = Some((inbox.clone(), Watcher::start(lighter, inbox)));
        self.stir_members();
    }

    pub fn exit_tree(&mut self) {
        self.stir_members();
        self.watch = None;
        self.forget_nodes();
        self.outdate();
    }

    /// Has every member choose its lighter again.
    pub fn stir_members(&self) {
        self.stir::<TileLight>(Role::Light);
        self.stir::<TileRoundOccluder>(Role::Round);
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
        self.tile_step.1 = None;
        self.outdate();
    }

    /// Reads what has been announced, and in a new step also what Godot does not announce.
    #[inline]
    pub fn sync(&mut self, lighter: &Gd<Node2D>) {
        let now = EngineStep::now();
        if self.read_in != Some(now) {
            self.read_tree(lighter, now, None);
        } else if self
            .watch
            .as_ref()
            .is_none_or(|(inbox, _)| inbox.has_mail())
        {
            self.sync_grid(lighter);
        }
    }

    /// As [`Self::sync`], and also follows a grid that moved within this step.
    pub fn sync_grid(&mut self, lighter: &Gd<Node2D>) {
        let now = EngineStep::now();
        let has_moved = self.tiles.grid.lattice(lighter, self.cell_size) != self.lattice;
        if has_moved || self.read_in != Some(now) || self.read_mail(lighter) {
            self.read_tree(lighter, now, None);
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
        if glides {
            self.outdate();
        }
    }

    /// Notes where things are before a physics tick moves them.
    pub fn begin_tick(&mut self, lighter: &Gd<Node2D>) {
        if !lighter.get_tree().is_physics_interpolation_enabled() {
            return;
        }
        if self.read_mail(lighter) {
            self.outdate();
        }
        self.lights.begin_tick();
        self.rounds.begin_tick();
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

    /// Picks up edits to the tiles that can block `areas`.
    #[inline]
    pub fn check_tiles(&mut self, areas: impl Iterator<Item = CellRect> + Clone) {
        if self.follows_tiles {
            self.tiles
                .check(areas, self.tile_step.0, self.scene.obstacles_mut());
        }
    }

    /// Picks up edits to the tiles that the light of `area` depends on.
    pub fn check_tiles_shading(&mut self, area: CellRect) {
        if self.follows_tiles && !self.tiles.is_empty() {
            self.patches.clear();
            self.scene.find_shading_cells(area, &mut self.patches);
            (self.tiles).check(
                self.patches.iter(),
                self.tile_step.0,
                self.scene.obstacles_mut(),
            );
        }
    }

    /// As [`Self::check_tiles_shading`] for one cell, but quick to repeat.
    #[inline]
    pub fn check_tiles_shading_cell(&mut self, cell: IVec2) {
        if !self.tiles.is_empty() && self.checked_light.insert(chunk_of(cell)) {
            self.check_tiles_shading(CellRect::of_block(chunk_of(cell), CHUNK_SIDE));
        }
    }

    fn read_tree(&mut self, lighter: &Gd<Node2D>, now: EngineStep, tick_fraction: Option<f32>) {
        self.read_in = Some(now);
        if self.tile_step.1.replace(now) != Some(now) {
            self.tile_step.0 += 1;
        }
        self.checked_light.clear();
        self.read_mail(lighter);
        self.tiles
            .update(lighter, self.cell_size, self.scene.obstacles_mut());

        let mut lattice = self.tiles.grid.lattice(lighter, self.cell_size);
        // Occluders do not glide, so they are placed on the grid as it truly lies.
        self.occluders.update(&lattice, self.scene.obstacles_mut());
        let settled = transform2d(lattice.cells_to_global());
        let drawn = interpolated(self.lattice_before_tick, settled, tick_fraction);
        if drawn != settled {
            lattice = Lattice::new(affine(drawn));
        }
        let lattice_moved = std::mem::replace(&mut self.lattice, lattice) != lattice;
        if lattice.is_usable() {
            self.scene.set_metric(lattice.metric());
        }
        (self.lights).follow_moves(&lattice, lattice_moved, tick_fraction, &mut self.scene);
        (self.rounds).follow_moves(&lattice, lattice_moved, tick_fraction, &mut self.scene);
    }

    /// Tells whether a layer came or went.
    fn read_mail(&mut self, lighter: &Gd<Node2D>) -> bool {
        let Some((inbox, _)) = self.watch.as_ref().filter(|(inbox, _)| inbox.has_mail()) else {
            return false;
        };
        let mail = inbox.take_mail();
        let mut layers_changed = mail.starts_over;
        if mail.starts_over {
            self.forget_nodes();
        }
        self.checked_light.clear();
        let (lattice, scene) = (&self.lattice, &mut self.scene);
        for (role, id) in mail.touched {
            match role {
                Role::Light => self
                    .lights
                    .reconsider(id, lighter.instance_id(), lattice, scene),
                Role::Occluder => (self.occluders).reconsider(
                    id,
                    lighter.get_canvas(),
                    lattice,
                    scene.obstacles_mut(),
                ),
                Role::Round => self
                    .rounds
                    .reconsider(id, lighter.instance_id(), lattice, scene),
                // A server never draws, and so never takes these. The rest are found in turn.
                Role::Item if self.new_items.len() < 1 << 16 => self.new_items.push(id),
                Role::Layer => layers_changed = true,
                Role::Item | Role::Viewport | Role::BuiltInLighting => {}
            }
        }
        if layers_changed {
            self.tiles.forget_nearby();
        }
        layers_changed
    }

    fn forget_nodes(&mut self) {
        self.lights.clear(&mut self.scene);
        self.rounds.clear(&mut self.scene);
        self.occluders.clear(self.scene.obstacles_mut());
        self.tiles.forget_nearby();
    }
}
