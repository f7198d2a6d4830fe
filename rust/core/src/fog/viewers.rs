//! All the viewers, and the union of each team's sights.

use std::sync::LazyLock;

use fearless_simd::dispatch;
use glam::IVec2;
use slotmap::SecondaryMap;

use super::{Fog, Seen, Team, Viewer};
use crate::grid::{CHUNK_SIDE, CellRect, ChunkBits, Patches};
use crate::light::{LightId, LightSet};
use crate::simd;

/// Changes to the unions are noted in squares of this side. A patch of them is then 256 cells wide.
const SQUARE_SIDE: i32 = 8;

/// That of a team which has had no viewer and no map.
static NOTHING_SEEN: LazyLock<Fog> = LazyLock::new(Fog::default);

#[derive(Clone, Debug)]
pub struct Sight {
    pub viewer: Viewer,
    pub seen: Seen,
    pub is_stale: bool,
}

#[derive(Clone, Debug, Default)]
struct TeamState {
    fog: Fog,
    /// Whether the sight of one of its viewers changed since the last join.
    is_unjoined: bool,
    /// During a join, its union for each chunk in hand.
    union: Vec<ChunkBits>,
}

#[derive(Clone, Debug, Default)]
pub struct Viewers {
    /// Each viewer as a light, which finds it by place and casts its per-pixel sight.
    pub eyes: LightSet,
    pub sights: SecondaryMap<LightId, Sight>,
    /// The viewers that reveal fog and must look again.
    pub stale: Vec<LightId>,
    /// The squares in which such a viewer's sight changed.
    pub unjoined: Patches,
    /// Kept for their memory.
    pub spare: Seen,
    joining: Vec<LightId>,
    /// By number, up to the highest in use.
    teams: Vec<TeamState>,
}

impl Viewers {
    #[inline]
    pub fn fog(&self, team: Team) -> &Fog {
        self.teams
            .get(usize::from(team))
            .map_or_else(|| &*NOTHING_SEEN, |it| &it.fog)
    }

    pub fn fog_mut(&mut self, team: Team) -> &mut Fog {
        &mut self.state_of(team).fog
    }

    /// The teams that may have seen something.
    pub fn teams(&self) -> impl Iterator<Item = Team> + use<> {
        (0..=Team::MAX).take(self.teams.len())
    }

    #[inline]
    pub fn explore_in_sight(&mut self) {
        self.teams
            .iter_mut()
            .for_each(|it| it.fog.explore_in_sight());
    }

    /// Has the viewers that reach `area` look again, and tells `changed` the bounds of each.
    pub fn recast_reaching(&mut self, area: CellRect, mut changed: impl FnMut(CellRect)) {
        self.eyes.recast_reaching(area, |bounds, id| {
            outdate(&mut self.sights[id], id, &mut self.stale);
            changed(bounds);
        });
    }

    /// Has the viewers that need light, and that reach `area`, look again.
    pub fn follow_light(&mut self, area: CellRect) {
        self.eyes.each_reaching(area, |_, id| {
            if self.sights[id].viewer.min_brightness > 0.0 {
                outdate(&mut self.sights[id], id, &mut self.stale);
            }
        });
    }

    pub fn outdate(&mut self, id: LightId) {
        outdate(&mut self.sights[id], id, &mut self.stale);
    }

    /// Notes that what a viewer holds as seen leaves the union.
    pub fn unjoin(&mut self, id: LightId) {
        self.unjoin_area(id, self.sights[id].seen.area());
    }

    /// Notes that what a viewer holds as seen has changed in `area`.
    #[inline]
    pub fn unjoin_area(&mut self, id: LightId, area: CellRect) {
        if let Viewer {
            reveals_fog: true,
            team,
            ..
        } = self.sights[id].viewer
        {
            self.unjoined.add(area.blocks(SQUARE_SIDE));
            self.state_of(team).is_unjoined = true;
        }
    }

    /// Brings the unions of the sights up to date, and tells `changed` each chunk that differs.
    pub fn join(&mut self, mut changed: impl FnMut(CellRect)) {
        let mut unjoined = std::mem::take(&mut self.unjoined);
        for patch in unjoined.iter() {
            let chunks = patch.blocks(CHUNK_SIDE / SQUARE_SIDE);
            self.unite(chunks);
            for TeamState { fog, union, .. } in self.teams.iter_mut().filter(|it| it.is_unjoined) {
                for (chunk, union) in chunks.cells().zip(&*union) {
                    if fog.in_sight.set_chunk(chunk, *union) {
                        fog.unexplored.insert(chunk);
                        changed(CellRect::of_block(chunk, CHUNK_SIDE));
                    }
                }
            }
        }
        self.teams.iter_mut().for_each(|it| it.is_unjoined = false);
        unjoined.clear();
        self.unjoined = unjoined;
    }

    /// Gives each team that needs it what its viewers that reveal fog see of `chunks`. One pass serves all.
    fn unite(&mut self, chunks: CellRect) {
        for team in self.teams.iter_mut().filter(|it| it.is_unjoined) {
            team.union.clear();
            team.union
                .resize(chunks.area() as usize, ChunkBits::default());
        }
        self.joining.clear();
        (self.eyes).each_reaching(chunks.scaled(CHUNK_SIDE), |_, id| self.joining.push(id));
        dispatch!(simd::level(), simd => for &id in &self.joining {
            let Sight { viewer, seen, .. } = &self.sights[id];
            let Some(team) = self.teams.get_mut(usize::from(viewer.team)).filter(|it| it.is_unjoined && viewer.reveals_fog) else {
                continue;
            };
            let CellRect { min, max } = seen.area().blocks(CHUNK_SIDE).intersection(chunks);
            for y in min.y..max.y {
                for chunk in (min.x..max.x).map(|x| IVec2::new(x, y)) {
                    seen.add_to(simd, chunk, &mut team.union[chunks.index_of(chunk)]);
                }
            }
        });
    }

    #[inline]
    fn state_of(&mut self, team: Team) -> &mut TeamState {
        let index = usize::from(team);
        if index >= self.teams.len() {
            self.teams.resize_with(index + 1, TeamState::default);
        }
        &mut self.teams[index]
    }
}

fn outdate(sight: &mut Sight, id: LightId, stale: &mut Vec<LightId>) {
    if !std::mem::replace(&mut sight.is_stale, true) && sight.viewer.reveals_fog {
        stale.push(id);
    }
}
