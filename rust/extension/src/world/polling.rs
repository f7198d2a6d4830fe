//! Decides which tiles an answer or a picture depends on, and has each checked once in a step.

use godot::classes::RenderingServer;
use godot::obj::Singleton;
use rustc_hash::{FxHashMap, FxHashSet};
use tile_lighter_core::fog::Viewer;
use tile_lighter_core::glam::{IVec2, Vec3};
use tile_lighter_core::grid::{CHUNK_SIDE, CellRect, Patches, chunk_of};

use super::{EngineStep, World};

#[derive(Default)]
pub struct Polling {
    step: Option<EngineStep>,
    /// Counts the steps.
    number: u64,
    /// The cells of each chunk that [`World::check_tiles`] has covered in this step.
    checked: FxHashMap<IVec2, CellRect>,
    /// The chunks for whose light the tiles have been checked, since a light last changed.
    checked_light: FxHashSet<IVec2>,
    has_checked_fog: bool,
    /// While a frame is drawn in which the engine has seen no change.
    is_still: bool,
    patches: Patches,
    areas: Vec<CellRect>,
    viewers: Vec<Viewer>,
}

impl Polling {
    pub(super) fn enter_step(&mut self, now: EngineStep) {
        if self.step.replace(now) != Some(now) {
            self.number += 1;
        }
        self.checked.clear();
        self.forget_lights();
    }

    pub fn forget_step(&mut self) {
        self.step = None;
    }

    #[inline]
    pub fn forget_lights(&mut self) {
        self.checked_light.clear();
        self.has_checked_fog = false;
    }
}

impl World {
    /// Picks up edits to the tiles that pictures of `areas` depend on.
    pub(super) fn check_tiles_to_draw(
        &mut self,
        areas: impl Iterator<Item = CellRect>,
        shows_fog: bool,
    ) {
        self.polling.is_still = !RenderingServer::singleton().has_changed();
        areas.for_each(|area| self.check_tiles_shading(area));
        if shows_fog {
            self.check_tiles_of_fog();
        }
        self.polling.is_still = false;
    }

    /// Notes that light may now depend on other tiles.
    #[inline]
    pub fn lights_changed(&mut self) {
        self.polling.forget_lights();
    }

    /// Picks up edits to the tiles that can block `area`.
    #[inline]
    pub fn check_tiles(&mut self, area: CellRect) {
        if !self.polls_tiles() {
            return;
        }
        let chunks = area.blocks(CHUNK_SIDE);
        for y in chunks.min.y..chunks.max.y {
            for chunk in (chunks.min.x..chunks.max.x).map(|x| IVec2::new(x, y)) {
                let part = area.intersection(CellRect::of_block(chunk, CHUNK_SIDE));
                if !self
                    .polling
                    .checked
                    .get(&chunk)
                    .is_some_and(|it| it.encloses(part))
                {
                    return self.check_new_tiles(area);
                }
            }
        }
    }

    /// Picks up edits to the tiles that the light of `area` depends on.
    fn check_tiles_shading(&mut self, area: CellRect) {
        if !self.polls_tiles() {
            return;
        }
        let Polling { patches, areas, .. } = &mut self.polling;
        patches.clear();
        // Smooth light blends with the cells around it.
        self.scene.find_shading_cells(area.grown(1), patches);
        areas.extend(patches.iter());
        areas.extend(
            self.tiles
                .glow_radius()
                .map(|radius| area.grown(radius + 1)),
        );
        let walled = CellRect::new(area.min.with_y(self.tiles.top()), area.max);
        self.scene.find_sky_shading(area, walled, areas);
        self.check_areas();
    }

    /// As [`Self::check_tiles_shading`] for one cell, but quick to repeat.
    #[inline]
    pub fn check_tiles_shading_cell(&mut self, cell: IVec2) {
        if !self.polling.checked_light.contains(&chunk_of(cell)) {
            self.check_tiles_shading_chunk(chunk_of(cell));
        }
    }

    /// The light of `cell`, with its tiles checked.
    #[inline]
    pub fn cell_light(&mut self, cell: IVec2) -> Vec3 {
        if self.polling.checked_light.contains(&chunk_of(cell)) {
            return self.scene.cell_light(cell);
        }
        self.timed(|it| {
            it.check_tiles_shading_chunk(chunk_of(cell));
            it.scene.cell_light(cell)
        })
    }

    /// Picks up edits to the tiles that decide what `viewer` sees.
    pub fn check_tiles_seen_by(&mut self, viewer: &Viewer) {
        self.check_tiles(viewer.bounds().grown(1));
        if viewer.min_brightness > 0.0 && self.polls_tiles() {
            (viewer.bounds().blocks(CHUNK_SIDE).cells())
                .for_each(|it| self.check_tiles_shading_cell(it * CHUNK_SIDE));
        }
    }

    /// Picks up edits to the tiles that decide the fog.
    #[inline]
    pub fn check_tiles_of_fog(&mut self) {
        if !std::mem::replace(&mut self.polling.has_checked_fog, true) {
            self.timed(|world| {
                if world.polls_tiles() {
                    let mut viewers = std::mem::take(&mut world.polling.viewers);
                    viewers.extend(world.scene.viewers().filter(|it| it.reveals_fog));
                    viewers
                        .drain(..)
                        .for_each(|it| world.check_tiles_seen_by(&it));
                    world.polling.viewers = viewers;
                }
                world.scene.update_fog();
            });
        }
    }

    #[inline]
    fn polls_tiles(&self) -> bool {
        self.follows_tiles && !self.tiles.is_empty()
    }

    fn check_tiles_shading_chunk(&mut self, chunk: IVec2) {
        self.polling.checked_light.insert(chunk);
        self.check_tiles_shading(CellRect::of_block(chunk, CHUNK_SIDE));
    }

    fn check_new_tiles(&mut self, area: CellRect) {
        for (chunk, part) in area.by_chunk() {
            let checked = self.polling.checked.entry(chunk).or_default();
            *checked = checked.union(part);
            self.polling.areas.push(*checked);
        }
        self.timed(Self::check_areas);
    }

    fn check_areas(&mut self) {
        let Polling {
            areas,
            number,
            is_still,
            ..
        } = &mut self.polling;
        self.tiles
            .check(areas.iter().copied(), *number, *is_still, &mut self.scene);
        areas.clear();
    }
}
