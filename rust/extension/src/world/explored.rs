//! The fog of war: asking it, replacing it, and keeping a saved map on its places.

use tile_lighter_core::fog::{ExploredMap, Fog, Visibility};
use tile_lighter_core::glam::IVec2;
use tile_lighter_core::grid::{CellRect, ChunkSet};
use tile_lighter_core::obstacles::Faces;

use super::freshness::Need;
use super::{Editor, Reader, World};
use crate::lattice::whole_cells;

impl Reader<'_> {
    /// The fog, once the viewers have explored from where they stand.
    #[inline]
    pub fn fog(&mut self) -> &Fog {
        self.scene(Need::Fog).fog()
    }

    /// What the fog has for the ground or the face that the art shows in `cell`.
    #[inline]
    pub fn visibility(&mut self, cell: IVec2) -> Visibility {
        let obstacles = self.world.scene.obstacles();
        if obstacles.walls().faces == Faces::Inside {
            let area = obstacles.with_feet(CellRect::of_cell(cell));
            self.scene(Need::Obstacles(area));
        }
        self.scene(Need::Fog).last_visibility(cell)
    }

    /// The version of the fog as it was last explored.
    pub fn last_fog_version(&self) -> u64 {
        self.world.scene.fog().version()
    }

    /// What is explored, with every node and tile read first. Cells have the layer's own numbers, so
    /// that the map can be loaded before the layer is there.
    pub fn explored_map(&mut self) -> ExploredMap {
        if self.may_read_tree {
            self.world.invalidate_with_tiles();
        }
        let layout = self.lattice().layout;
        let explored = self.fog().explored();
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
            origin: self.world.explored_origin,
        }
    }
}

impl Editor<'_> {
    /// Replaces what is explored. The viewers add to it when they next explore, so it does not matter
    /// whether a game paints its next floor and moves its player before this or after.
    pub fn set_explored(&mut self, map: ExploredMap) {
        self.world.invalidate();
        let layout = self.lattice().layout;
        self.world.scene.set_explored(if layout.is_plain() {
            map.cells
        } else {
            map.cells.mapped(|it| layout.cell_of(it))
        });
        self.world.explored_origin = map.origin;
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
        if !self.tiles.grid.has_had_layer() {
            return;
        }
        let origin = self.tiles.grid.origin();
        let before = std::mem::replace(&mut self.explored_origin, origin);
        let shift = before
            .zip(origin)
            .and_then(|(before, now)| whole_cells(before - now));
        if let Some(shift) = shift.filter(|&it| it != IVec2::ZERO) {
            let moved: ChunkSet = self.scene.fog().explored().moved(shift);
            self.scene.set_explored(moved);
        }
    }
}
