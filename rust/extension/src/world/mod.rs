//! A lighter's scene, kept equal to the scene tree.
//!
//! Only this module holds the scene. [`World::read`] is the way in for an answer, and brings what that
//! depends on up to date first. [`World::edit`] is the way in for a change. `freshness.rs` says when
//! the tree is read, and `steps.rs` what happens as the engine's steps and frames pass.

mod ambient;
mod answers;
mod beams;
mod cookies;
mod edits;
mod explored;
mod floors;
mod frames;
mod freshness;
mod handles;
mod members;
mod occluders;
mod pixel_lengths;
mod placing;
mod senses;
mod steps;
mod tile_checks;

pub use edits::Editor;
pub use senses::Senses;

use godot::classes::TileMapLayer;
use godot::init::is_main_thread;
use godot::prelude::*;
use tile_lighter_core::glam::Vec3;
use tile_lighter_core::picture::{Picture, Sampler};
use tile_lighter_core::scene::Scene;

use crate::input::{Checked, OFF_MAIN_THREAD};
use crate::lattice::Lattice;
use crate::monitors::Meter;
use crate::tiles::Tiles;
use crate::tree::{Mail, Watch};
use ambient::Ambient;
use explored::Origins;
use floors::{BorrowWorlds, Floor};
use freshness::Freshness;
use handles::Handles;
use members::Members;
use occluders::Occluders;
use steps::Clock;
use tile_checks::TileChecks;

pub struct World {
    pub meter: Meter,
    lighter: Gd<Node2D>,
    /// Only while the lighter is in the tree.
    watch: Option<Watch>,
    mail: Mail,
    freshness: Freshness,
    tile_checks: TileChecks,
    clock: Clock,
    has_requested_frame: bool,

    scene: Scene,
    floor: Floor,
    ambient: Ambient,
    lattice: Lattice,
    /// The lighter's own global transform, when the grid was last read.
    lighter_transform: Transform2D,
    explored_origins: Origins,
    tiles: Tiles,
    members: Members,
    occluders: Occluders,
    handles: Handles,
    sampler: Sampler,
    pictures: Vec<Picture>,
}

/// Gives answers. Its methods reach the scene only by saying what they need of it.
pub struct Reader<'a> {
    world: &'a mut World,
    /// If not, it answers from what was last read.
    may_read_tree: bool,
}

impl World {
    pub fn new(
        lighter: Gd<Node2D>,
        ambient: Vec3,
        indoor_light: Vec3,
        cell_size: i32,
        borrow: BorrowWorlds,
    ) -> Self {
        let (mut scene, mut tiles) = (Scene::default(), Tiles::default());
        scene.set_ambient(ambient);
        scene.set_indoor_light(indoor_light);
        tiles.grid.set_cell_size(cell_size);
        Self {
            meter: Meter::default(),
            lighter,
            watch: None,
            mail: Mail::default(),
            freshness: Freshness::Stale,
            tile_checks: TileChecks::default(),
            clock: Clock::default(),
            has_requested_frame: false,
            scene,
            floor: Floor::new(borrow),
            ambient: Ambient::new(ambient),
            lattice: Lattice::default(),
            lighter_transform: Transform2D::IDENTITY,
            explored_origins: Origins::default(),
            tiles,
            members: Members::default(),
            occluders: Occluders::default(),
            handles: Handles::default(),
            sampler: Sampler::default(),
            pictures: Vec::new(),
        }
    }

    /// The one way in for an answer.
    #[inline]
    pub fn read(&mut self) -> Reader<'_> {
        Reader {
            may_read_tree: self.is_own_thread(),
            world: self,
        }
    }

    /// The one way in for a change. It is refused on another thread.
    #[inline]
    pub fn edit(&mut self) -> Checked<Editor<'_>> {
        if !self.is_own_thread() {
            return Err(OFF_MAIN_THREAD.into());
        }
        self.tile_checks.forget_sources();
        self.floor.note_change();
        self.request_frame();
        Ok(Editor { world: self })
    }

    /// The `tile_layers` property.
    pub fn listed_layers(&self) -> Array<Option<Gd<TileMapLayer>>> {
        self.tiles.listed.clone()
    }

    /// The lighter's view of the tree, while it is in it.
    pub fn watch(&self) -> Option<&Watch> {
        self.watch.as_ref()
    }

    /// As in Godot, a branch outside the tree belongs to whichever thread builds it.
    #[inline]
    fn is_own_thread(&self) -> bool {
        self.watch.is_none() || is_main_thread()
    }

    /// In the editor and in low-processor mode, a frame is drawn only if something asks for one.
    #[inline]
    fn request_frame(&mut self) {
        if !std::mem::replace(&mut self.has_requested_frame, true) {
            self.lighter.queue_redraw();
        }
    }

    /// Counts the time that `work` takes toward the debugger's monitor.
    fn timed<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.meter.start();
        let result = work(self);
        self.meter.stop(start);
        result
    }
}
