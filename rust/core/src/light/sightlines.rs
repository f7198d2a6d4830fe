use glam::IVec2;

use super::shadows::ShadowCaster;
use super::{Rounds, Sun};
use crate::grid::{BitGrid, CellRect};
use crate::obstacles::{EdgeMap, Obstacles, Standpoint};
use crate::sight::{Caster, CellSet, HazeSweep, Reach, SightRules, WallDepth};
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
    pub haze_sweep: HazeSweep,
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

    /// The cells within `reach` of its own that the light of `source` falls on.
    pub fn look_as(&mut self, source: Standpoint, reach: Reach) -> &mut CellSet {
        self.cast(source, reach, false)
    }

    /// As [`Self::look_as`], less what haze hides.
    pub fn see_as(&mut self, source: Standpoint, reach: Reach) -> &mut CellSet {
        self.cast(source, reach, !self.obstacles.haze.is_empty())
    }

    #[inline]
    fn cast(&mut self, source: Standpoint, reach: Reach, is_hazy: bool) -> &mut CellSet {
        let Self {
            obstacles,
            caster,
            haze_sweep,
            seen,
            rules,
            wall_depth,
            ..
        } = self;
        let own_cell = obstacles.tiling().cell_at(source.position);
        let mut cast = |obstacles: &Obstacles, cell: IVec2, reach: Reach| {
            let walls: &BitGrid = obstacles.cells();
            caster.cast(walls, cell, reach, *rules, seen);
            if is_hazy {
                haze_sweep.hide(
                    &obstacles.haze,
                    walls,
                    [own_cell, cell],
                    reach.bounds(cell),
                    *rules,
                    seen,
                );
            }
            wall_depth.sink(walls, rules.wall_shape, cell, reach, seen);
        };
        if !obstacles.varies_within(own_cell, source.mask) {
            cast(obstacles, own_cell, reach);
            return seen;
        }
        let (view, cell) = obstacles.viewpoint_for_cells(source);
        let cast_reach = reach.as_seen_from(cell - own_cell);
        let area = cast_reach.bounds(cell);
        obstacles.with_view(&view, area, |obstacles| {
            obstacles.as_seen_from(view.origin, area, |it| cast(it, cell, cast_reach));
        });
        if cell != own_cell {
            seen.recentre(own_cell, reach);
        }
        seen
    }
}
