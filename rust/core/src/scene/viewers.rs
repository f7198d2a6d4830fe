//! A scene's viewers and its fog of war.

use fearless_simd::dispatch;
use glam::{DVec2, IVec2, Vec3};

use super::{EVERYWHERE, Scene};
use crate::fog::{Fog, Seen, Sight, Viewer, ViewerId, Visibility};
use crate::grid::{
    CHUNK_SIDE, CellRect, ChunkBits, ChunkSet, bits_around, cell_at, centre_of, set_bits,
};
use crate::light::{Light, LightId};
use crate::limits::{MAX_EXPLORED_CHUNKS, OutOfRange};
use crate::sight::Reach;
use crate::simd;

impl Scene {
    /// Adds a viewer.
    pub fn add_viewer(&mut self, viewer: Viewer) -> ViewerId {
        let (id, bounds) = self.fog.eyes.insert(viewer.eye(None));
        (self.fog.sights).insert(
            id,
            Sight {
                viewer,
                seen: Seen::default(),
                is_stale: false,
            },
        );
        self.fog.outdate(id);
        self.results.repaint(bounds, true);
        ViewerId(id)
    }

    /// The viewer with this id, unless it was removed.
    pub fn viewer(&self, id: ViewerId) -> Option<&Viewer> {
        self.fog.sights.get(id.0).map(|sight| &sight.viewer)
    }

    /// Every viewer.
    pub fn viewers(&self) -> impl Iterator<Item = &Viewer> + Clone {
        self.fog.sights.values().map(|sight| &sight.viewer)
    }

    /// Replaces `near` with the viewers that may see into `cell`.
    pub fn find_viewers_near(&self, cell: IVec2, near: &mut Vec<ViewerId>) {
        near.clear();
        (self.fog.eyes).each_reaching(CellRect::of_cell(cell), |_, id| near.push(ViewerId(id)));
    }

    /// Changes a viewer, if there is one with this id.
    pub fn set_viewer(&mut self, id: ViewerId, viewer: Viewer) {
        self.move_viewer(id, viewer.position);
        let Some(&before) = self.viewer(id).filter(|&it| *it != viewer) else {
            return;
        };
        let (ViewerId(id), fog) = (id, &mut self.fog);
        if before.reveals_fog != viewer.reveals_fog {
            fog.unjoin(id);
            fog.sights[id].is_stale = false;
        }
        fog.sights[id].viewer = viewer;
        fog.outdate(id);
        self.edit_eye(id, before.reveals_fog || viewer.reveals_fog, |eye| {
            *eye = viewer.eye(eye.beam.take())
        });
    }

    /// Moves a viewer, if there is one with this id.
    #[inline]
    pub fn move_viewer(&mut self, ViewerId(id): ViewerId, position: DVec2) {
        let Some(Sight { viewer, .. }) = self.fog.sights.get_mut(id) else {
            return;
        };
        let (before, reveals_fog) = (
            std::mem::replace(&mut viewer.position, position),
            viewer.reveals_fog,
        );
        if before == position {
            return;
        }
        let cell = cell_at(position);
        if cell != cell_at(before) || self.sightlines.obstacles.varies_within(cell, None) {
            self.fog.outdate(id);
        }
        self.edit_eye(id, reveals_fog, |eye| eye.position = position);
    }

    #[inline]
    fn edit_eye(&mut self, id: LightId, shows_in_fog: bool, edit: impl FnOnce(&mut Light)) {
        if let Some([before, after]) = self.fog.eyes.edit(id, edit)
            && shows_in_fog
        {
            before
                .with(after)
                .for_each(|area| self.results.repaint(area, true));
        }
    }

    /// Removes a viewer, if there is one with this id.
    pub fn remove_viewer(&mut self, ViewerId(id): ViewerId) {
        if let Some(bounds) = self.fog.eyes.remove(id) {
            self.fog.unjoin(id);
            self.fog.sights.remove(id);
            self.results.repaint(bounds, true);
            // The list would otherwise grow without end in a scene that is never asked.
            if self.fog.stale.len() > 2 * self.fog.sights.len() {
                self.fog
                    .stale
                    .retain(|&id| self.fog.sights.contains_key(id));
            }
        }
    }

    /// The cells that a viewer sees, unless it was removed.
    pub fn seen_by(&mut self, ViewerId(id): ViewerId) -> Option<&Seen> {
        self.follow_light();
        self.look_again(id);
        self.fog.sights.get(id).map(|sight| &sight.seen)
    }

    /// The fog as [`Self::update_fog`] last left it.
    #[inline]
    pub fn fog(&self) -> &Fog {
        &self.fog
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
        let known = self.cells_behind(cell).map(|it| self.fog.visibility(it));
        known
            .max_by_key(|&it| (it == Visibility::Visible, it == Visibility::Remembered))
            .unwrap_or(Visibility::Unseen)
    }

    /// Whether a viewer sees what the art has in `cell`.
    pub fn sees_cell(&mut self, id: ViewerId, cell: IVec2) -> bool {
        self.seen_by(id).is_some()
            && self
                .cells_behind(cell)
                .any(|it| self.fog.sights[id.0].seen.contains(it))
    }

    /// The cells whose fog the art has in `cell`.
    #[inline]
    fn cells_behind(&self, cell: IVec2) -> impl Iterator<Item = IVec2> {
        self.obstacles()
            .surface_at(centre_of(cell), true)
            .points(centre_of(cell))
            .map(cell_at)
    }

    /// Updates the fog, and gives [`Fog::version`].
    pub fn fog_version(&mut self) -> u64 {
        self.update_fog();
        self.fog.version()
    }

    /// Updates the fog, and gives [`Fog::explored`].
    pub fn explored(&mut self) -> &ChunkSet {
        self.update_fog();
        self.fog.explored()
    }

    /// Has the viewers that reveal fog look, and explore what they see.
    #[inline]
    pub fn update_fog(&mut self) {
        self.preview_fog();
        self.fog.explore_in_sight();
    }

    /// Has the viewers that reveal fog look, just for the pictures. Nothing is explored, so they may
    /// stand where only a frame draws them.
    #[inline]
    pub fn preview_fog(&mut self) {
        self.follow_light();
        while let Some(id) = self.fog.stale.pop() {
            self.look_again(id);
        }
        if !self.fog.unjoined.is_empty() {
            self.fog.join(|area| self.results.repaint(area, true));
        }
    }

    /// Replaces the explored cells. The next [`Self::update_fog`] adds those that are visible then.
    pub fn set_explored(&mut self, explored: ChunkSet) {
        if self.fog.set_explored(explored) {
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
        let new = chunks().filter(|&(chunk, _)| self.fog.explored.chunk(chunk).is_none());
        if self.fog.explored.chunks().len() + new.count() > MAX_EXPLORED_CHUNKS {
            return Err(OutOfRange::Explored);
        }
        for (chunk, rows) in chunks() {
            if self.fog.explore(chunk, &rows) {
                self.fog.version += 1;
                self.results
                    .repaint(CellRect::of_block(chunk, CHUNK_SIDE), true);
            }
        }
        Ok(())
    }

    /// The most that lights may add to the obstacle `cell`: what they add to the nearest ground in sight. `seen_around`
    /// has the cells beside it that are seen, and `is_seen` tells of those further off.
    pub(crate) fn light_on_seen_side(
        &mut self,
        cell: IVec2,
        seen_around: u32,
        is_seen: impl Fn(&Self, IVec2) -> bool,
    ) -> Vec3 {
        let consider = |scene: &mut Self, most: &mut Option<Vec3>, other: IVec2| {
            if !scene.obstacles().cells().contains(other) {
                *most = Some(scene.added_light(other).max(most.unwrap_or(Vec3::MIN)));
            }
        };
        let mut most = None;
        for bit in set_bits(seen_around) {
            consider(self, &mut most, cell + IVec2::new(bit % 3, bit / 3) - 1);
        }
        for distance in 2..2 + self.sightlines.wall_depth.extra_rows() {
            if most.is_some() || seen_around == 0 {
                break;
            }
            for other in CellRect::of_cell(cell).grown(distance).cells() {
                if other.chebyshev_distance(cell) == distance as u32 && is_seen(self, other) {
                    consider(self, &mut most, other);
                }
            }
        }
        most.unwrap_or_default()
    }

    #[inline]
    fn follow_light(&mut self) {
        self.follow_edits();
        while let Some(area) = self.results.new_to_viewers.pop() {
            self.fog.follow_light(area);
        }
    }

    fn look_again(&mut self, id: LightId) {
        let Some(Sight {
            viewer,
            seen,
            is_stale: is_stale @ true,
        }) = self.fog.sights.get_mut(id)
        else {
            return;
        };
        *is_stale = false;
        self.sightlines.casts += 1;
        let (before, least) = (seen.area(), viewer.min_brightness);
        let in_sight = (self.sightlines).look_as(viewer.standpoint(), Reach::disc(viewer.radius));
        dispatch!(simd::level(), _ => seen.fill(in_sight));
        viewer.keep_cone(seen);
        let after = seen.area();
        if least > 0.0 {
            self.keep_bright(id, least);
        }
        for area in before.with(after) {
            self.fog.unjoin_area(id, area);
        }
    }

    fn keep_bright(&mut self, id: LightId, least: f32) {
        let in_sight = std::mem::take(&mut self.fog.sights[id].seen);
        let mut seen = std::mem::take(&mut self.fog.spare);
        seen.copy_from(&in_sight);
        for (corner, rows) in seen.strips_mut() {
            for (row, y) in rows.iter_mut().zip(0..) {
                for x in set_bits(*row) {
                    let cell = corner + IVec2::new(x, y);
                    let mut light = self.ground_light(cell);
                    if light.max_element() >= least && self.obstacles().cells().contains(cell) {
                        light = light.min(
                            self.daylight_on(cell)
                                + self.light_on_seen_side(
                                    cell,
                                    bits_around(cell, |it| in_sight.contains(it)),
                                    |_, it| in_sight.contains(it),
                                ),
                        );
                    }
                    *row &= !(u32::from(light.max_element() < least) << x);
                }
            }
        }
        (self.fog.sights[id].seen, self.fog.spare) = (seen, in_sight);
    }
}
