//! What one team knows of the cells.

use glam::IVec2;
use rustc_hash::FxHashSet;

use crate::grid::{ChunkBits, ChunkSet, WORLD};
use crate::limits::MAX_EXPLORED_CHUNKS;

/// Numbers the viewers that share a fog.
pub type Team = u8;

/// What the viewers that reveal fog know of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    /// None has seen it.
    Unseen,
    /// It was seen or revealed before.
    Remembered,
    /// One sees it now.
    Visible,
}

/// One team's fog of war, as it was when the viewers last explored.
#[derive(Clone, Debug, Default)]
pub struct Fog {
    /// What the viewers saw when they last looked, which may have been just for a picture.
    pub(crate) in_sight: ChunkSet,
    /// The chunks of that which are still to be explored.
    pub(super) unexplored: FxHashSet<IVec2>,
    /// What they saw when they last explored.
    visible: ChunkSet,
    pub(crate) explored: ChunkSet,
    pub(crate) revealed: ChunkSet,
    /// Whether the explored cells were replaced, so that all that is visible next is news.
    has_new_map: bool,
    pub(crate) version: u64,
}

impl Fog {
    /// What the viewers that reveal fog know of `cell`.
    #[inline]
    pub fn visibility(&self, cell: IVec2) -> Visibility {
        if self.visible.contains(cell) {
            Visibility::Visible
        } else if self.explored.contains(cell) {
            Visibility::Remembered
        } else {
            Visibility::Unseen
        }
    }

    /// The cells that are remembered or visible.
    pub fn explored(&self) -> &ChunkSet {
        &self.explored
    }

    /// A number that changes whenever the visibility of a cell does.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The cells that are visible.
    pub fn visible(&self) -> &ChunkSet {
        &self.visible
    }

    /// The cells that have become visible since `Scene::take_revealed`.
    pub fn revealed(&self) -> &ChunkSet {
        &self.revealed
    }

    /// Whether any cell is visible.
    pub fn has_visible(&self) -> bool {
        !self.visible.is_empty()
    }

    /// Makes what is in sight visible and explored.
    #[inline]
    pub(crate) fn explore_in_sight(&mut self) {
        if self.unexplored.is_empty() {
            return;
        }
        let (mut chunks, has_new_map) = (
            std::mem::take(&mut self.unexplored),
            std::mem::take(&mut self.has_new_map),
        );
        for chunk in chunks.drain() {
            let (rows, known) = (
                self.in_sight.rows_of(chunk),
                if has_new_map {
                    ChunkBits::default()
                } else {
                    self.visible.rows_of(chunk)
                },
            );
            let is_news = self
                .revealed
                .add_to_chunk(chunk, &std::array::from_fn(|y| rows[y] & !known[y]));
            self.version += u64::from(self.visible.set_chunk(chunk, rows) | is_news);
            self.explore(chunk, &rows);
        }
        self.unexplored = chunks;
    }

    /// Replaces the explored cells, and tells whether they differ. What is in sight when the viewers
    /// next explore is added to them.
    pub(crate) fn set_explored(&mut self, explored: ChunkSet) -> bool {
        let before = std::mem::replace(&mut self.explored, explored);
        let remembered = |set: &ChunkSet, chunk| -> ChunkBits {
            let [rows, visible] = [set, &self.visible].map(|it| it.rows_of(chunk));
            std::array::from_fn(|y| rows[y] & !visible[y])
        };
        let shows = (before.chunks().chain(self.explored.chunks()))
            .any(|(chunk, _)| remembered(&before, chunk) != remembered(&self.explored, chunk));
        self.version += u64::from(shows);
        self.unexplored.extend(self.visible.chunks().map(|it| it.0));
        (self.revealed, self.has_new_map) = (ChunkSet::default(), self.has_visible());
        before != self.explored
    }

    /// Tells whether that is news. What could not be saved is left out.
    pub(crate) fn explore(&mut self, chunk: IVec2, rows: &ChunkBits) -> bool {
        let within = WORLD.bits_in(chunk);
        (self.explored.chunks().len() < MAX_EXPLORED_CHUNKS || self.explored.chunk(chunk).is_some())
            && (self.explored).add_to_chunk(chunk, &std::array::from_fn(|y| rows[y] & within[y]))
    }
}
