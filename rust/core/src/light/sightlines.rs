use glam::DVec2;

use super::shadows::ShadowCaster;
use super::{Light, RoundShadow, Rounds};
use crate::grid::{CellRect, cell_at};
use crate::obstacles::{EdgeMap, Filters, InWall, Obstacles, Pane, Standpoint};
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

/// What dims one light without hiding anything from it.
#[derive(Clone, Debug, Default)]
pub struct Shades {
    pub rounds: Vec<RoundShadow>,
    pub panes: Vec<Pane>,
}

impl Shades {
    /// Finds the round shadows on `area` of a `light` that shines from `origin`. Gives the filters, if any
    /// is on the way there.
    #[inline]
    pub fn find_for_cells<'a>(
        &mut self,
        light: &Light,
        origin: DVec2,
        area: CellRect,
        sightlines: &'a Sightlines,
    ) -> Option<&'a Filters> {
        self.rounds.clear();
        let (rounds, filters) = (&sightlines.rounds, &sightlines.obstacles.filters);
        if !light.casts_shadows || rounds.is_empty() && filters.is_empty() {
            return None;
        }
        let way = light.way_from(origin, area);
        rounds.find_shadows(origin, way, &mut self.rounds);
        Some(filters).filter(|it| it.any_in(way))
    }

    /// As [`Self::find_for_cells`], and finds the panes of those filters.
    pub fn find_for_pixels(
        &mut self,
        light: &Light,
        origin: DVec2,
        area: CellRect,
        sightlines: &Sightlines,
    ) {
        self.panes.clear();
        let area = area.grown(sightlines.wall_depth.extra_reach());
        if let Some(filters) = self.find_for_cells(light, origin, area, sightlines) {
            filters.find_panes(
                light.way_from(origin, area),
                cell_at(origin),
                &mut self.panes,
            );
        }
    }
}
