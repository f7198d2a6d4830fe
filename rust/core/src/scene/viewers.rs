//! A scene's viewers and its fog of war.

use glam::{IVec2, Vec3};

use super::{EVERYWHERE, Scene};
use crate::fog::{MAX_EXPLORED_CHUNKS, Sight, Viewer, ViewerId, Visibility};
use crate::grid::{
    CHUNK_SIDE, CellRect, ChunkBits, ChunkSet, cell_at, cells_of_rows, within_chunk,
};
use crate::light::LightId;
use crate::limits::OutOfRange;
use crate::sight::Reach;

impl Scene {
    /// Adds a viewer.
    pub fn add_viewer(&mut self, viewer: Viewer) -> ViewerId {
        let (id, bounds) = self.fog.eyes.insert(viewer.eye(None));
        (self.fog.sights).insert(
            id,
            Sight {
                viewer,
                seen: ChunkSet::default(),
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
        let Some(&before) = self.viewer(id).filter(|&it| *it != viewer) else {
            return;
        };
        let fog = &mut self.fog;
        if before.reveals_fog != viewer.reveals_fog {
            fog.unjoin(id.0);
            fog.sights[id.0].is_stale = false;
        }
        fog.sights[id.0].viewer = viewer;
        if !before.sees_as(&viewer)
            || self
                .sightlines
                .obstacles
                .varies_within(cell_at(viewer.position))
        {
            fog.outdate(id.0);
        }
        let areas = fog
            .eyes
            .edit(id.0, |eye| *eye = viewer.eye(eye.beam.take()));
        if before.reveals_fog || viewer.reveals_fog {
            areas
                .into_iter()
                .flatten()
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
    pub fn seen_by(&mut self, ViewerId(id): ViewerId) -> Option<&ChunkSet> {
        self.follow_light();
        self.look_again(id);
        self.fog.sights.get(id).map(|sight| &sight.seen)
    }

    /// What the viewers that reveal fog know of `cell`.
    #[inline]
    pub fn visibility(&mut self, cell: IVec2) -> Visibility {
        self.update_fog();
        if self.fog.visible.contains(cell) {
            Visibility::Visible
        } else if self.fog.explored.contains(cell) {
            Visibility::Remembered
        } else {
            Visibility::Unseen
        }
    }

    /// A number that changes whenever the visibility of a cell does.
    pub fn fog_version(&mut self) -> u64 {
        if !self.fog.sights.is_empty() || !self.fog.unjoined.is_empty() {
            self.update_fog();
        }
        self.fog.version
    }

    /// Has the viewers that reveal fog look, which explores what they see.
    #[inline]
    pub fn update_fog(&mut self) {
        self.follow_light();
        while let Some(id) = self.fog.stale.pop() {
            self.look_again(id);
        }
        if !self.fog.unjoined.is_empty() {
            self.fog.join(|area| self.results.repaint(area, true));
        }
    }

    /// The cells that are remembered or visible.
    pub fn explored(&mut self) -> &ChunkSet {
        self.update_fog();
        &self.fog.explored
    }

    /// Replaces the explored cells. Those that are visible stay explored.
    pub fn set_explored(&mut self, explored: ChunkSet) {
        self.update_fog();
        let before = std::mem::replace(&mut self.fog.explored, explored);
        for (chunk, rows) in self.fog.visible.clone().chunks() {
            self.fog.explore(chunk, rows);
        }
        if before != self.fog.explored {
            self.fog.version += 1;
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

    /// The most light that the obstacle `cell` shows to whoever sees the cells `seen_around` it.
    pub(crate) fn light_on_seen_side(&mut self, cell: IVec2, seen_around: u32) -> Vec3 {
        let mut most = None;
        for bit in crate::grid::set_bits(seen_around) {
            let beside = cell + IVec2::new(bit % 3, bit / 3) - 1;
            if !self.obstacles().cells().contains(beside) {
                most = Some(self.cell_light(beside).max(most.unwrap_or_default()));
            }
        }
        most.unwrap_or(self.ambient)
    }

    #[inline]
    fn follow_light(&mut self) {
        self.follow_edits();
        while let Some(area) = self.results.new_to_viewers.pop() {
            self.fog.follow_light(area);
        }
    }

    fn look_again(&mut self, id: LightId) {
        if !(self.fog.sights.get_mut(id)).is_some_and(|sight| std::mem::take(&mut sight.is_stale)) {
            return;
        }
        self.fog.unjoin(id);
        let viewer = self.fog.sights[id].viewer;
        let mut seen = std::mem::take(&mut self.fog.sights[id].seen);
        seen.clear();
        self.sightlines.casts += 1;
        let in_sight = self
            .sightlines
            .look(viewer.position, Reach::disc(viewer.radius));
        for chunk in viewer
            .bounds()
            .intersection(in_sight.bounds())
            .blocks(CHUNK_SIDE)
            .cells()
        {
            let mut rows = in_sight.window(chunk * CHUNK_SIDE);
            viewer.keep_cone(chunk, &mut rows);
            seen.set_chunk(chunk, rows);
        }
        if viewer.min_brightness > 0.0 {
            self.keep_bright(&mut seen, viewer.min_brightness);
        }
        self.fog.sights[id].seen = seen;
        self.fog.unjoin(id);
    }

    fn keep_bright(&mut self, seen: &mut ChunkSet, least: f32) {
        let in_sight = std::mem::replace(seen, std::mem::take(&mut self.fog.spare));
        for (chunk, &(mut rows)) in in_sight.chunks() {
            for cell in cells_of_rows(chunk * CHUNK_SIDE, &rows.clone()) {
                let mut light = self.cell_light(cell);
                if light.max_element() >= least && self.obstacles().cells().contains(cell) {
                    light = light.min(self.light_on_seen_side(cell, in_sight.around(cell)));
                }
                let (x, y) = within_chunk(cell);
                rows[y] &= !(u32::from(light.max_element() < least) << x);
            }
            seen.set_chunk(chunk, rows);
        }
        self.fog.spare = in_sight;
        self.fog.spare.clear();
    }
}
