//! Which team a call or a viewport means.

use godot::classes::Viewport;
use godot::prelude::*;
use tile_lighter_core::fog::Team;

use super::TileLighter;
use crate::Few;
use crate::input::{Checked, check_team, guarded};
use crate::tree::{self, ViewLayer};

/// As an argument, it stands for the lighter's `team`.
pub const OWN_TEAM: i64 = -1;

#[godot_api(secondary)]
impl TileLighter {
    /// Has `viewport` show the fog of `team`, and only the enemies that this team sees, as one half of a split screen
    /// does. -1 undoes that. While viewports differ, the lighter uses the highest bits of their cull masks: two, and one
    /// more for each viewport.
    #[func]
    fn set_viewport_team(&mut self, viewport: Option<Gd<Viewport>>, team: i64) {
        let checked = self.edit("set_viewport_team", |_| {
            let viewport = viewport.ok_or("viewport is null, but must be a Viewport")?;
            Ok((viewport.instance_id(), chosen_team(team)?))
        });
        if let Some((viewport, team)) = checked {
            self.viewport_teams
                .retain(|&id, _| id != viewport && id.lookup_validity());
            self.viewport_teams.extend(team.map(|it| (viewport, it)));
        }
    }

    /// The team whose fog `viewport` shows.
    #[func]
    fn get_viewport_team(&self, viewport: Option<Gd<Viewport>>) -> i64 {
        let viewport = guarded::<Self, _>("get_viewport_team", || {
            Ok(viewport.ok_or("viewport is null, but must be a Viewport")?)
        });
        viewport.map_or(self.team, |it| self.team_of_viewport(&it).into())
    }
}

impl TileLighter {
    /// The team that a call means by this argument.
    #[inline]
    pub(super) fn team_of(&self, argument: i64) -> Checked<Team> {
        Ok(chosen_team(argument)?.unwrap_or(self.team as Team))
    }

    pub(super) fn team_of_viewport(&self, viewport: &Gd<Viewport>) -> Team {
        self.viewport_teams
            .get(&viewport.instance_id())
            .copied()
            .unwrap_or(self.team as Team)
    }

    /// Each view with its team, or none if no viewport has a team of its own.
    pub(super) fn teams_of_views(&mut self) -> Few<(Team, ViewLayer)> {
        if self.viewport_teams.is_empty() {
            return Few::new();
        }
        let views = self.views(&tree::viewports());
        (views.shapes.iter().enumerate())
            .map(|(index, it)| (it.team, views.layer_of(index)))
            .collect()
    }
}

#[inline]
pub fn chosen_team(argument: i64) -> Checked<Option<Team>> {
    (argument != OWN_TEAM)
        .then(|| check_team(argument))
        .transpose()
}
