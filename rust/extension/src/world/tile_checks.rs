//! Decides which tiles an answer or a picture depends on, and has each checked once in a round.
//!
//! Godot does not signal tile edits. A round begins with each step, with its end and with each frame.

use rustc_hash::{FxHashMap, FxHashSet};
use tile_lighter_core::fog::Viewer;
use tile_lighter_core::glam::IVec2;
use tile_lighter_core::grid::{CHUNK_SIDE, CellRect, Patches, WORLD, cell_at};

use super::World;
use super::freshness::Need;
use crate::Few;
use crate::tiles::Thoroughness;

/// Other threads' needs past this many wait for a later step.
const MOST_PUT_OFF: usize = 1 << 12;

/// A view up to this radius has all its tiles checked at once.
const NEAR_VIEW: i32 = 40;

/// Cells whose light is drawn or asked for.
#[derive(Clone, Copy)]
pub struct Shown {
    pub area: CellRect,
    pub has_fog: bool,
    /// Whether faces, indoors, bounce and the shadows of suns count.
    pub is_near: bool,
}

#[derive(Default)]
pub struct TileChecks {
    round: u64,
    /// If so, tiles are read only when a call asks for it.
    pub is_off: bool,
    /// The cells of each chunk whose obstacles are checked.
    obstacles: FxHashMap<IVec2, CellRect>,
    /// The chunks whose light has its tiles checked, unless a light has changed since.
    light: FxHashSet<IVec2>,
    /// Whether the fog is up to date.
    has_fog: bool,
    /// What other threads needed. The end of the step sees to it, for when they next ask.
    put_off: FxHashSet<Need>,
    /// Kept for their memory.
    patches: Patches,
    areas: Vec<CellRect>,
}

impl TileChecks {
    pub fn begin_round(&mut self) {
        self.round += 1;
    }

    pub fn forget_all(&mut self) {
        self.obstacles.clear();
        self.forget_sources();
    }

    /// Notes that a light or a viewer changed, and may now depend on other tiles.
    #[inline]
    pub fn forget_sources(&mut self) {
        self.light.clear();
        self.has_fog = false;
    }

    #[inline]
    pub fn put_off(&mut self, need: Need) {
        let need = match need {
            Need::NoTiles => return,
            Need::Obstacles(area) => Need::Obstacles(area.blocks(CHUNK_SIDE).scaled(CHUNK_SIDE)),
            other => other,
        };
        if self.put_off.len() < MOST_PUT_OFF {
            self.put_off.insert(need);
        }
    }

    /// Has the next check take in these `cells`.
    pub fn want(&mut self, cells: CellRect) {
        self.areas.push(cells);
    }

    pub fn take_put_off(&mut self) -> FxHashSet<Need> {
        std::mem::take(&mut self.put_off)
    }

    #[inline]
    fn has_obstacles(&self, area: CellRect) -> bool {
        let chunks = area.blocks(CHUNK_SIDE);
        (chunks.min.y..chunks.max.y).all(|y| {
            (chunks.min.x..chunks.max.x)
                .map(|x| IVec2::new(x, y))
                .all(|chunk| {
                    let part = area.intersection(CellRect::of_block(chunk, CHUNK_SIDE));
                    self.obstacles
                        .get(&chunk)
                        .is_some_and(|it| it.encloses(part))
                })
        })
    }
}

impl World {
    #[inline]
    pub(super) fn check_tiles_for(&mut self, need: Need) {
        match need {
            Need::Fog if !self.tile_checks.has_fog => self.timed(Self::update_fog),
            _ if !self.follows_tiles() => {}
            Need::Obstacles(area) if !self.tile_checks.has_obstacles(area) => {
                self.timed(|it| it.check_obstacles([area]));
            }
            Need::Light(chunk) if !self.tile_checks.light.contains(&chunk) => {
                self.timed(|it| it.check_light([chunk]));
            }
            Need::Sight(viewer) => self.check_sight(self.scene.viewer(viewer).copied().as_slice()),
            Need::View(cell, radius) => {
                let area = self.narrow_view(cell, radius);
                self.check_tiles_for(Need::Obstacles(area));
            }
            Need::AllTiles if !self.tile_checks.is_off => {
                self.tiles.refresh(WORLD, &mut self.scene);
                self.floor.note_change();
            }
            _ => {}
        }
    }

    /// Checks the tiles that decide the light of some areas.
    pub(super) fn check_tiles_shading(
        &mut self,
        areas: impl Iterator<Item = Shown> + Clone,
        thoroughness: Thoroughness,
    ) {
        // An edit can bring more into play, as when a roof that is gone lets the sky fall further.
        while self.follows_tiles() {
            let TileChecks {
                patches,
                areas: wanted,
                ..
            } = &mut self.tile_checks;
            patches.clear();
            for Shown {
                area,
                has_fog,
                is_near,
            } in areas.clone()
            {
                // Smooth light blends with the cells around it.
                self.scene.find_shading_cells(area.grown(1), patches);
                if is_near {
                    self.scene.find_height_cells(area.grown(1), patches);
                }
                if has_fog {
                    self.scene.find_sight_cells(area.grown(1), patches);
                }
                wanted.extend((self.tiles.glow_radius()).map(|radius| area.grown(radius + 3)));
                self.scene
                    .find_sky_shading(area, self.tiles.extent(), wanted);
            }
            wanted.extend(patches.iter());
            let has_news = self.check_wanted(thoroughness);
            if !(self.check_floors(areas.clone().map(|it| it.area.grown(1)), thoroughness)
                || has_news)
            {
                break;
            }
        }
        self.refresh_floors();
    }

    #[inline]
    fn follows_tiles(&self) -> bool {
        !self.tile_checks.is_off && !self.tiles.is_empty() || self.floor.is_linked()
    }

    fn update_fog(&mut self) {
        if self.follows_tiles() {
            let viewers: Few<_> = self
                .scene
                .viewers()
                .filter(|it| it.reveals_fog)
                .copied()
                .collect();
            self.check_sight(&viewers);
        }
        self.scene.update_fog();
        self.tile_checks.has_fog = true;
    }

    fn check_sight(&mut self, viewers: &[Viewer]) {
        // Per-pixel sight runs up to a cell past the radius.
        let narrow = |it: &Viewer| {
            self.narrow_view(
                cell_at(it.position),
                self.scene.tiling().extent(it.radius) as i32 + 2,
            )
        };
        let views: Few<_> = viewers.iter().map(narrow).collect();
        self.check_obstacles(views.iter().copied());
        let needing_light = (views.iter().zip(viewers)).filter(|it| it.1.min_brightness > 0.0);
        self.check_light(needing_light.flat_map(|it| it.0.blocks(CHUNK_SIDE).cells()));
    }

    /// The cells that can matter to a view from `cell` of this radius. A wide one is followed outward
    /// only until walls close it, as games give "as far as the eye can see" a huge radius.
    fn narrow_view(&mut self, cell: IVec2, radius: i32) -> CellRect {
        let within = |distance| CellRect::of_cell(cell).grown(distance);
        let mut distance = NEAR_VIEW;
        while distance < radius {
            self.check_obstacles([within(distance)]);
            if self.scene.is_enclosed(cell, distance) {
                break;
            }
            distance *= 2;
        }
        within(distance.min(radius))
    }

    fn check_obstacles(&mut self, areas: impl IntoIterator<Item = CellRect>) {
        let checks = &mut self.tile_checks;
        for (chunk, part) in areas.into_iter().flat_map(CellRect::by_chunk) {
            let checked = checks.obstacles.entry(chunk).or_default();
            if !checked.encloses(part) {
                *checked = checked.union(part);
                checks.areas.push(*checked);
            }
        }
        if !checks.areas.is_empty() {
            self.timed(|it| it.check_wanted(Thoroughness::Answer));
        }
    }

    fn check_light(&mut self, chunks: impl IntoIterator<Item = IVec2>) {
        let new: Few<_> = chunks
            .into_iter()
            .filter(|&it| self.tile_checks.light.insert(it))
            .collect();
        if !new.is_empty() {
            let areas = new.iter().map(|&it| Shown {
                area: CellRect::of_block(it, CHUNK_SIDE),
                has_fog: false,
                is_near: true,
            });
            self.check_tiles_shading(areas, Thoroughness::Answer);
        }
    }

    /// Checks the areas that were gathered, and tells whether that found anything new.
    pub(super) fn check_wanted(&mut self, thoroughness: Thoroughness) -> bool {
        let TileChecks {
            areas,
            round,
            is_off,
            ..
        } = &mut self.tile_checks;
        let has_news = !*is_off
            && self
                .tiles
                .check(areas, *round, thoroughness, &mut self.scene);
        areas.clear();
        if has_news {
            self.floor.note_change();
        }
        has_news
    }
}
