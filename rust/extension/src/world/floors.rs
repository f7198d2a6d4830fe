//! Keeps the scenes of linked lighters one stack.
//!
//! An answer about one floor depends on them all. So whichever is asked borrows the others, brings each up to date, and
//! settles their flood together. While no floor has changed, that costs it one comparison.

use godot::prelude::*;
use tile_lighter_core::flood::LampId;
use tile_lighter_core::grid::CellRect;
use tile_lighter_core::scene::{Floors, Scene};

use super::{Reader, World};
use crate::Few;
use crate::tiles::Thoroughness;
use crate::tree::floors::{self, floors_version, links_version};

/// Calls back with the worlds of the lighters that have these ids.
pub type BorrowWorlds = fn(&[InstanceId], &mut dyn FnMut(&mut [&mut World]));

/// A lighter's place among floors.
pub struct Floor {
    /// The lighters from the lowest up, or none if it stands alone.
    pub stack: Few<InstanceId>,
    /// Whether its scene is still part of an earlier stack.
    must_link: bool,
    /// The versions that `stack` and the flood were brought up to.
    links_version: u64,
    floors_version: u64,
    borrow: BorrowWorlds,
}

impl Floor {
    pub fn new(borrow: BorrowWorlds) -> Self {
        Self {
            stack: Few::new(),
            must_link: false,
            links_version: 0,
            floors_version: 0,
            borrow,
        }
    }

    #[inline]
    pub fn is_linked(&self) -> bool {
        !self.stack.is_empty()
    }

    /// Has the other floors take a change of this one into account.
    #[inline]
    pub fn note_change(&self) {
        if self.is_linked() {
            floors::note_change_on_floor();
        }
    }
}

impl World {
    /// The lighters of its stack from the lowest up, as they were last read. None if it stands alone.
    pub fn floors(&self) -> &[InstanceId] {
        &self.floor.stack
    }

    #[inline]
    pub(super) fn read_links(&mut self) {
        if std::mem::replace(&mut self.floor.links_version, links_version())
            != self.floor.links_version
        {
            self.follow_links();
        }
    }

    /// Brings the other floors up to date, and the light that they give this one.
    #[inline]
    pub(super) fn refresh_floors(&mut self) {
        let may_have_news =
            || self.floor.floors_version != floors_version() || self.watch.is_none();
        if self.floor.must_link || self.floor.is_linked() && may_have_news() {
            self.timed(|it| it.with_floors(|worlds, _| update(worlds)));
        }
    }

    /// Checks the tiles of all floors that decide the lamps' light on `areas` of this one. Tells whether it found
    /// anything new.
    pub(super) fn check_floors(
        &mut self,
        areas: impl Iterator<Item = CellRect>,
        thoroughness: Thoroughness,
    ) -> bool {
        self.floor.is_linked()
            && self.with_floors(|worlds, own| {
                let (scenes, mut checks): (Few<_>, Few<_>) = worlds
                    .iter_mut()
                    .map(|it| (&mut it.scene, &mut it.tile_checks))
                    .unzip();
                let floors = Floors::from_iter(scenes);
                for area in areas {
                    floors.each_shading_area(own, area, |floor, cells| checks[floor].want(cells));
                }
                drop((floors, checks));
                worlds
                    .iter_mut()
                    .fold(false, |any, it| it.check_wanted(thoroughness) | any)
            })
    }

    /// Answers `ask` as if these `lamps` were not there, on any floor.
    pub(super) fn without_lamps<T>(
        &mut self,
        lamps: &[LampId],
        ask: impl FnOnce(&mut Scene) -> T,
    ) -> T {
        self.with_floors(|worlds, own| scenes_of(worlds).without_lamps(own, lamps, ask))
    }

    /// Calls `work` with the world of each floor from the lowest up, and the index of its own.
    pub(super) fn with_floors<T>(&mut self, work: impl FnOnce(&mut [&mut Self], usize) -> T) -> T {
        let (mut others, id) = (self.floor.stack.clone(), self.lighter.instance_id());
        let own = others.iter().position(|&it| it == id).unwrap_or_default();
        others.retain(|it| *it != id);
        let (borrow, mut work, mut result) = (self.floor.borrow, Some(work), None);
        borrow(&others, &mut |others| {
            let mut worlds: Few<_> = others.iter_mut().map(|it| &mut **it).collect();
            worlds.insert(own, &mut *self);
            result = work.take().map(|it| it(&mut worlds, own));
        });
        result.expect("the worlds are handed over once")
    }

    fn follow_links(&mut self) {
        let stack = floors::stack_of(self.lighter.instance_id());
        self.watch
            .as_ref()
            .inspect(|it| it.set_is_floor(!stack.is_empty()));
        if stack != self.floor.stack {
            self.tiles.set_floors(&stack);
            (self.floor.stack, self.floor.must_link) = (stack, true);
            self.invalidate();
            self.request_frame();
        }
    }
}

impl Reader<'_> {
    /// Whether some other floor numbers its cells in another way.
    pub fn has_floor_of_other_layout(&mut self) -> bool {
        let layout = self.lattice().layout;
        self.may_read_tree
            && self
                .world
                .with_floors(|worlds, _| worlds.iter().any(|it| it.lattice.layout != layout))
    }
}

fn update(worlds: &mut [&mut World]) {
    worlds.iter_mut().for_each(|it| it.refresh_own_floor());
    let must_link = worlds.iter().any(|it| it.floor.must_link);
    let mut floors = scenes_of(worlds);
    if must_link {
        floors.link();
    }
    floors.update();
    drop(floors);
    for world in worlds {
        (world.floor.must_link, world.floor.floors_version) = (false, floors_version());
        world.tile_checks.forget_sources();
    }
}

fn scenes_of<'a>(worlds: &'a mut [&mut World]) -> Floors<'a> {
    worlds.iter_mut().map(|it| &mut it.scene).collect()
}
