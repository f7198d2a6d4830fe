use glam::DVec2;

use crate::grid::cell_at;
use crate::obstacles::Obstacles;
use crate::shadow::{Rounds, ShadowCaster};
use crate::sight::{Caster, CellSet, Reach, SightRules};

/// The obstacles, with all that it takes to look among them.
#[derive(Clone, Debug, Default)]
pub struct Sightlines {
    pub obstacles: Obstacles,
    pub rules: SightRules,
    pub rounds: Rounds,
    pub shadow_caster: ShadowCaster,
    caster: Caster,
    seen: CellSet,
}

impl Sightlines {
    /// The cells in reach that a source at `position` sees.
    pub fn look(&mut self, position: DVec2, reach: Reach) -> &mut CellSet {
        self.obstacles.as_seen_from(position, |obstacles| {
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
