//! A scene's fog of war. These methods mean the team that was last given to [`Scene::set_team`].

use glam::IVec2;

use super::{EVERYWHERE, Scene};
use crate::fog::{Fog, Team, ViewerId, Visibility};
use crate::grid::{Bitmap, CHUNK_SIDE, CellRect, ChunkBits, ChunkSet, centre_of};
use crate::light::Sightlines;
use crate::limits::{MAX_EXPLORED_CHUNKS, OutOfRange};

impl Scene {
    /// The team whose fog the scene's methods mean.
    #[inline]
    pub fn team(&self) -> Team {
        self.team
    }

    /// Chooses that. It starts as 0, and changing it costs nothing: every team's fog is kept.
    ///
    /// ```
    /// use tile_lighter_core::fog::{Viewer, Visibility};
    /// use tile_lighter_core::glam::{DVec2, IVec2};
    /// use tile_lighter_core::scene::Scene;
    ///
    /// let mut scene = Scene::default();
    /// scene.add_viewer(Viewer { team: 1, ..Viewer::new(DVec2::splat(0.5), 8.0) });
    /// assert_eq!(scene.visibility(IVec2::X), Visibility::Unseen);
    /// scene.set_team(1);
    /// assert_eq!(scene.visibility(IVec2::X), Visibility::Visible);
    /// ```
    #[inline]
    pub fn set_team(&mut self, team: Team) {
        self.team = team;
    }

    /// Each team that may have seen something, with its fog as [`Self::update_fog`] last left it.
    pub fn fogs(&self) -> impl Iterator<Item = (Team, &Fog)> {
        self.viewers.teams().map(|it| (it, self.viewers.fog(it)))
    }

    /// Gives [`Fog::revealed`], and starts that anew.
    pub fn take_revealed(&mut self) -> ChunkSet {
        std::mem::take(&mut self.viewers.fog_mut(self.team).revealed)
    }

    /// The fog as [`Self::update_fog`] last left it.
    #[inline]
    pub fn fog(&self) -> &Fog {
        self.viewers.fog(self.team)
    }

    /// Updates the fog, and gives [`Self::last_visibility`].
    #[inline]
    pub fn visibility(&mut self, cell: IVec2) -> Visibility {
        self.update_fog();
        self.last_visibility(cell)
    }

    /// [`Fog::visibility`] for `cell` or, if the art has a face there, for the ground at its foot.
    #[inline]
    pub fn last_visibility(&self, cell: IVec2) -> Visibility {
        let known = self.cells_behind(cell).map(|it| self.fog().visibility(it));
        known
            .max_by_key(|&it| (it == Visibility::Visible, it == Visibility::Remembered))
            .unwrap_or(Visibility::Unseen)
    }

    /// Whether a viewer sees what the art has in `cell`.
    pub fn sees_cell(&mut self, id: ViewerId, cell: IVec2) -> bool {
        self.seen_by(id).is_some()
            && self
                .cells_behind(cell)
                .any(|it| self.viewers.sights[id.0].seen.contains(it))
    }

    /// The cells whose fog the art has in `cell`.
    #[inline]
    fn cells_behind(&self, cell: IVec2) -> impl Iterator<Item = IVec2> {
        self.obstacles()
            .surface_at(centre_of(cell), true)
            .points(centre_of(cell))
            .map(|it| self.tiling().cell_at(it))
    }

    /// Updates the fog, and gives [`Fog::version`].
    pub fn fog_version(&mut self) -> u64 {
        self.update_fog();
        self.fog().version()
    }

    /// Updates the fog, and gives [`Fog::explored`].
    pub fn explored(&mut self) -> &ChunkSet {
        self.update_fog();
        self.fog().explored()
    }

    /// Has the viewers that reveal fog look, and explore what they see.
    #[inline]
    pub fn update_fog(&mut self) {
        self.preview_fog();
        self.viewers.explore_in_sight();
    }

    /// Has the viewers that reveal fog look, just for the pictures. Nothing is explored, so they may
    /// stand where only a frame draws them.
    #[inline]
    pub fn preview_fog(&mut self) {
        self.follow_light();
        while let Some(id) = self.viewers.stale.pop() {
            self.look_again(id);
        }
        if !self.viewers.unjoined.is_empty() {
            self.viewers.join(|area| self.results.repaint(area, true));
        }
    }

    /// Replaces the explored cells. The next [`Self::update_fog`] adds those that are visible then.
    pub fn set_explored(&mut self, explored: ChunkSet) {
        if self.viewers.fog_mut(self.team).set_explored(explored) {
            self.results.repaint(EVERYWHERE, true);
        }
    }

    /// Explores the cells of `area`.
    ///
    /// # Errors
    /// If the explored cells would then lie in more than [`MAX_EXPLORED_CHUNKS`].
    pub fn reveal(&mut self, area: CellRect) -> Result<(), OutOfRange> {
        let chunks = area.blocks(CHUNK_SIDE);
        if chunks.area() > MAX_EXPLORED_CHUNKS as u64 {
            return Err(OutOfRange::Explored);
        }
        self.reveal_chunks(&|| chunks.cells().map(|it| (it, area.bits_in(it))))
    }

    /// As [`Self::reveal`], for any cells.
    ///
    /// # Errors
    /// As for [`Self::reveal`].
    pub fn reveal_cells(&mut self, cells: &ChunkSet) -> Result<(), OutOfRange> {
        self.reveal_chunks(&|| cells.chunks().map(|(chunk, &rows)| (chunk, rows)))
    }

    fn reveal_chunks<I: Iterator<Item = (IVec2, ChunkBits)>>(
        &mut self,
        chunks: &impl Fn() -> I,
    ) -> Result<(), OutOfRange> {
        let fog = self.viewers.fog_mut(self.team);
        let new = chunks().filter(|&(chunk, _)| fog.explored.chunk(chunk).is_none());
        if fog.explored.chunks().len() + new.count() > MAX_EXPLORED_CHUNKS {
            return Err(OutOfRange::Explored);
        }
        for (chunk, rows) in chunks() {
            if fog.explore(chunk, &rows) {
                fog.version += 1;
                self.results
                    .repaint(CellRect::of_block(chunk, CHUNK_SIDE), true);
            }
        }
        Ok(())
    }

    /// Replaces `hazed` with the cells of `area` that haze hides from some viewer of `team`, and tells whether there are any.
    pub(crate) fn find_hazed_cells(
        &mut self,
        team: Team,
        area: CellRect,
        hazed: &mut Bitmap,
    ) -> bool {
        let (
            Sightlines {
                obstacles,
                haze_sweep,
                rules,
                ..
            },
            mut has_any,
        ) = (&mut self.sightlines, false);
        if obstacles.haze.is_empty() {
            return false;
        }
        hazed.reset(area);
        self.viewers.eyes.each_reaching(area, |bounds, id| {
            let viewer = &self.viewers.sights[id].viewer;
            if viewer.reveals_fog && viewer.team == team {
                let cell = obstacles.tiling().cell_at(viewer.position);
                has_any |= haze_sweep.find_hidden(
                    &obstacles.haze,
                    cell,
                    area.intersection(bounds),
                    *rules,
                    hazed,
                );
            }
        });
        has_any
    }

    /// Moves every team's explored cells.
    pub(super) fn map_explored(&mut self, moved: impl Fn(&ChunkSet) -> ChunkSet) {
        for team in self.viewers.teams() {
            let fog = self.viewers.fog_mut(team);
            fog.set_explored(moved(&fog.explored));
        }
        self.results.repaint(EVERYWHERE, true);
    }
}
