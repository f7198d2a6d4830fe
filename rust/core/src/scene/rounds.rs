//! A scene's round occluders.

use glam::Mat2;

use super::{EVERYWHERE, Scene};
use crate::grid::CellRect;
use crate::light::{Round, RoundId};

impl Scene {
    /// Sets the map from cells to a space in which circles are round, for cells that are not square.
    pub fn set_metric(&mut self, metric: Mat2) {
        let rounds = &mut self.sightlines.rounds;
        if rounds.metric != metric {
            rounds.set_metric(metric);
            if !rounds.is_empty() {
                self.outdate_shaded_from(EVERYWHERE);
            }
        }
    }

    /// Whether some obstacle or round occluder may have a height of its own.
    pub fn has_lows(&self) -> bool {
        self.obstacles().has_lows() || self.sightlines.rounds.tallest() > 0.0
    }

    /// Adds a round occluder.
    pub fn add_round(&mut self, round: Round) -> RoundId {
        let (id, bounds) = self.sightlines.rounds.insert(round);
        self.outdate_shaded_from(bounds);
        id
    }

    /// The round occluder with this id, unless it was removed.
    pub fn round(&self, id: RoundId) -> Option<&Round> {
        self.sightlines.rounds.get(id)
    }

    /// Changes a round occluder, if there is one with this id.
    pub fn set_round(&mut self, id: RoundId, round: Round) {
        let rounds = &mut self.sightlines.rounds;
        if rounds.get(id) != Some(&round)
            && let Some([before, after]) = rounds.replace(id, round)
        {
            self.outdate_shaded_from(before);
            if after != before {
                self.outdate_shaded_from(after);
            }
        }
    }

    /// Removes a round occluder, if there is one with this id.
    pub fn remove_round(&mut self, id: RoundId) {
        if let Some(bounds) = self.sightlines.rounds.remove(id) {
            self.outdate_shaded_from(bounds);
        }
    }

    fn outdate_shaded_from(&mut self, area: CellRect) {
        self.results.note_casters(CellRect::EMPTY, area);
        self.invalidate_sunlight();
        for set in [&self.lights, &self.glows] {
            set.each_reaching(area, |bounds, _| self.results.outdate(bounds));
        }
    }
}
