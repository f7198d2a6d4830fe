//! The fog of war: asking it, replacing it, and keeping a saved map on its places.

use rustc_hash::FxHashMap;
use tile_lighter_core::fog::{ExploredMap, Fog, Team, Visibility};
use tile_lighter_core::glam::{DVec2, IVec2};
use tile_lighter_core::grid::{CellRect, ChunkSet};
use tile_lighter_core::obstacles::Faces;
use tile_lighter_core::scene::Scene;

use super::freshness::Need;
use super::{Editor, Reader, World};
use crate::Few;
use crate::lattice::whole_cells;

/// Where the cell `(0, 0)` of the explored cells lay, in a world that streams its layers.
#[derive(Default)]
pub struct Origins {
    /// The grid's, when the maps were last aligned with it.
    shared: Option<DVec2>,
    /// Those of the maps that were loaded since.
    loaded: FxHashMap<Team, Option<DVec2>>,
}

impl Origins {
    fn of(&self, team: Team) -> Option<DVec2> {
        self.loaded.get(&team).copied().unwrap_or(self.shared)
    }
}

impl Reader<'_> {
    /// A team's fog, once the viewers have explored from where they stand.
    #[inline]
    pub fn fog(&mut self, team: Team) -> &Fog {
        self.scene_of(team, Need::Fog).fog()
    }

    /// What a team's fog has for the ground or the face that the art shows in `cell`.
    #[inline]
    pub fn visibility(&mut self, team: Team, cell: IVec2) -> Visibility {
        let obstacles = self.world.scene.obstacles();
        if obstacles.walls().faces == Faces::Inside {
            let area = obstacles.with_feet(CellRect::of_cell(cell));
            self.scene(Need::Obstacles(area));
        }
        self.scene_of(team, Need::Fog).last_visibility(cell)
    }

    /// A number that grows whenever the fog of some team changes as its viewers explore.
    pub fn last_fog_version(&self) -> u64 {
        self.world.scene.fogs().map(|it| it.1.version()).sum()
    }

    /// For each team that has any: the cells that have become visible since the last call.
    pub fn take_revealed(&mut self) -> Few<(Team, ChunkSet)> {
        let scene = &mut self.world.scene;
        let teams: Few<_> = scene
            .fogs()
            .filter(|it| !it.1.revealed().is_empty())
            .map(|it| it.0)
            .collect();
        let take = |team| {
            scene.set_team(team);
            (team, scene.take_revealed())
        };
        teams.into_iter().map(take).collect()
    }

    #[inline]
    fn scene_of(&mut self, team: Team, need: Need) -> &mut Scene {
        let scene = self.scene(need);
        scene.set_team(team);
        scene
    }

    /// What is explored, with every node and tile read first. Cells have the layer's own numbers, so
    /// that the map can be loaded before the layer is there.
    pub fn explored_map(&mut self, team: Team) -> ExploredMap {
        if self.may_read_tree {
            self.world.invalidate_with_tiles();
        }
        let layout = self.lattice().layout;
        let explored = self.fog(team).explored();
        let cells = if layout.is_plain() {
            explored.clone()
        } else {
            explored.mapped(|it| layout.tile_of(it))
        };
        if self.may_read_tree {
            // Saving is the first thing that a game does on the stairs, and the rest follows at once.
            self.world.invalidate_with_tiles();
        }
        ExploredMap {
            cells,
            origin: self.world.explored_origins.of(team),
        }
    }
}

impl Editor<'_> {
    /// Replaces what is explored. The viewers add to it when they next explore, so it does not matter
    /// whether a game paints its next floor and moves its player before this or after.
    pub fn set_explored(&mut self, team: Team, map: ExploredMap) {
        self.world.invalidate();
        let layout = self.lattice().layout;
        self.world.scene.set_team(team);
        self.world.scene.set_explored(if layout.is_plain() {
            map.cells
        } else {
            map.cells.mapped(|it| layout.cell_of(it))
        });
        self.world.explored_origins.loaded.insert(team, map.origin);
        self.world.align_explored();
        self.world.invalidate_with_tiles();
    }

    /// Reads every node, and has the viewers explore from where they stand, with their tiles checked.
    pub fn force_update(&mut self) {
        self.world.read_links();
        self.world
            .with_floors(|worlds, _| worlds.iter_mut().for_each(|it| it.invalidate_with_tiles()));
        self.world.read().scene(Need::Fog);
    }
}

impl World {
    /// Keeps the explored cells on their places, if the grid numbers those otherwise than they did.
    pub(super) fn align_explored(&mut self) {
        let (origin, origins) = (self.tiles.grid.origin(), &mut self.explored_origins);
        if !self.tiles.grid.has_had_layer() || origins.shared == origin && origins.loaded.is_empty()
        {
            return;
        }
        for team in self.scene.fogs().map(|it| it.0).collect::<Few<_>>() {
            let shift = origins
                .of(team)
                .zip(origin)
                .and_then(|(before, now)| whole_cells(before - now));
            if let Some(shift) = shift.filter(|&it| it != IVec2::ZERO) {
                self.scene.set_team(team);
                self.scene
                    .set_explored(self.scene.fog().explored().moved(shift));
            }
        }
        origins.shared = origin;
        origins.loaded.clear();
    }
}
