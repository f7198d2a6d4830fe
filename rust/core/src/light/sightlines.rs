use glam::DVec2;

use super::shadows::ShadowCaster;
use super::{Light, RoundShadow, Rounds};
use crate::grid::{CellRect, cell_at};
use crate::obstacles::{EdgeMap, Filters, Obstacles, Pane};
use crate::sight::{Caster, CellSet, Reach, SightRules};
use crate::workers::Workers;

/// The obstacles, with all that it takes to look among them.
#[derive(Clone, Debug, Default)]
pub struct Sightlines {
    pub obstacles: Obstacles,
    pub rules: SightRules,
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
    /// The cells in reach that a source at `position` sees.
    pub fn look(&mut self, position: DVec2, reach: Reach) -> &mut CellSet {
        let in_reach = reach.bounds(cell_at(position));
        self.obstacles
            .as_seen_from(position, in_reach, |obstacles| {
                (self.caster).cast(
                    obstacles,
                    cell_at(position),
                    reach,
                    self.rules,
                    &mut self.seen,
                );
            });
        &mut self.seen
    }
}

/// What dims one light without hiding anything from it.
#[derive(Clone, Debug, Default)]
pub struct Shades {
    pub rounds: Vec<RoundShadow>,
    pub panes: Vec<Pane>,
}

impl Shades {
    /// Finds the round shadows of `light` on `area`. Gives the filters, if any is on the way there.
    #[inline]
    pub fn find_for_cells<'a>(
        &mut self,
        light: &Light,
        area: CellRect,
        sightlines: &'a Sightlines,
    ) -> Option<&'a Filters> {
        self.rounds.clear();
        if !light.casts_shadows {
            return None;
        }
        sightlines
            .rounds
            .find_shadows(light, area, &mut self.rounds);
        Some(&sightlines.obstacles.filters)
            .filter(|it| !it.is_empty() && it.any_in(light.way_to(area)))
    }

    /// Finds the round shadows and the panes of `light` on `area`.
    pub fn find_for_pixels(&mut self, light: &Light, area: CellRect, sightlines: &Sightlines) {
        self.panes.clear();
        if let Some(filters) = self.find_for_cells(light, area, sightlines) {
            filters.find_panes(light.way_to(area), cell_at(light.position), &mut self.panes);
        }
    }
}
