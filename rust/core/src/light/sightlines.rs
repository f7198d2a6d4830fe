use glam::DVec2;

use super::shadows::ShadowCaster;
use super::{Rounds, Sun};
use crate::grid::{CellRect, cell_at};
use crate::obstacles::{EdgeMap, InWall, Obstacles, Standpoint};
use crate::sight::{Caster, CellSet, Reach, SightRules, WallDepth};
use crate::workers::Workers;

/// The obstacles, with all that it takes to look among them.
#[derive(Clone, Debug, Default)]
pub struct Sightlines {
    pub obstacles: Obstacles,
    pub rules: SightRules,
    pub wall_depth: WallDepth,
    pub rounds: Rounds,
    pub edge_map: EdgeMap,
    pub shadow_caster: ShadowCaster,
    pub workers: Workers,
    /// How often a light or a viewer has cast its shadows.
    pub casts: u64,
    pub caster: Caster,
    pub seen: CellSet,
}

impl Sightlines {
    /// The cells whose obstacles can shade `area` from `sun`.
    pub fn way_of_sun(&self, sun: &Sun, area: CellRect) -> CellRect {
        let sunk = if sun.is_level() {
            self.wall_depth.extra_rows()
        } else {
            0
        };
        sun.way_to(area, self.obstacles.tallest().max(self.rounds.tallest()))
            .grown(sunk)
    }

    /// The cells in reach that a source at `position` sees, if it stays there whatever it stands in.
    pub fn look(&mut self, position: DVec2, reach: Reach) -> &mut CellSet {
        let source = Standpoint {
            position,
            in_wall: InWall::Stays,
            mask: None,
        };
        self.look_as(source, reach)
    }

    /// The cells within `reach` of its own that `source` sees.
    pub fn look_as(&mut self, source: Standpoint, reach: Reach) -> &mut CellSet {
        let Self {
            obstacles,
            caster,
            seen,
            rules,
            wall_depth,
            ..
        } = self;
        let own_cell = cell_at(source.position);
        if !obstacles.varies_within(own_cell, source.mask) {
            caster.cast(obstacles.cells(), own_cell, reach, *rules, seen);
            wall_depth.sink(obstacles.cells(), own_cell, reach, seen);
            return seen;
        }
        let (view, cell) = obstacles.viewpoint_for_cells(source);
        let cast_reach = reach.as_seen_from(cell - own_cell);
        let area = cast_reach.bounds(cell);
        obstacles.with_view(&view, area, |obstacles| {
            obstacles.as_seen_from(view.origin, area, |it| {
                caster.cast(it.cells(), cell, cast_reach, *rules, seen);
                wall_depth.sink(it.cells(), cell, cast_reach, seen);
            });
        });
        if cell != own_cell {
            seen.recentre(own_cell, reach);
        }
        seen
    }
}
