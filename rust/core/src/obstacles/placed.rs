//! One outline where it lies, and how it blocks.

use std::sync::Arc;

use glam::{DVec2, IVec2, Vec2};
use slotmap::DefaultKey;

use super::{ExactEdge, Outline, UNIT};
use crate::grid::{AreaMap, CellRect};

/// Selects outlines. Its low half is for walls, and its high half for the low obstacles that are tall enough
/// to block sight. Light passes over those, and so a light's mask has only the low half.
pub type Selection = u64;

/// What a mask selects for sight and flood.
pub const fn for_sight(mask: u32) -> Selection {
    mask as u64 | (mask as u64) << u32::BITS
}

/// How an outline blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blocker {
    /// It shades the lights whose `shadow_mask` has one of these bits, and blocks sight and flood if
    /// the sight mask has one. A cell that was added by itself has every bit.
    pub mask: u32,
    /// A source inside terrain does as its [`InWall`] says. Any other outline is a body, such as the
    /// character that carries the source, and is open to it. A cell that was added by itself is terrain.
    pub is_terrain: bool,
    /// Above 0 it is a low obstacle of this height, up to [`crate::limits::MAX_HEIGHT`]. Light passes over
    /// it, and so do sight and flood if it is lower than 1.
    pub height: f32,
}

impl Blocker {
    /// A body with the mask that lights and sight have by default.
    pub const BODY: Self = Self {
        mask: 1,
        is_terrain: false,
        height: 0.0,
    };

    /// The bits by which it is selected.
    #[inline]
    pub(super) fn bits(self) -> Selection {
        u64::from(self.mask) << (u32::BITS * u32::from(self.height > 0.0))
    }

    pub(super) fn blocks_sight(self) -> bool {
        self.height == 0.0 || self.height >= 1.0
    }
}

/// An outline at its anchor cell.
#[derive(Clone, Debug)]
pub(crate) struct Placed {
    pub anchor: IVec2,
    pub outline: Arc<Outline>,
    pub(super) blocker: Blocker,
    /// Whether it is a sliver that lines other terrain, and so makes no cell an obstacle.
    pub(super) is_lining: bool,
}

impl Placed {
    pub(super) fn new(anchor: IVec2, outline: &Arc<Outline>, blocker: Blocker) -> Self {
        Self {
            anchor,
            outline: outline.clone(),
            blocker,
            is_lining: false,
        }
    }

    /// Takes one that was made from these arguments out of `all`.
    pub(super) fn remove_from(
        all: &mut AreaMap<DefaultKey, Self>,
        anchor: IVec2,
        outline: &Arc<Outline>,
        blocker: Blocker,
    ) -> Option<Self> {
        let mut found = None;
        all.each_touching(
            CellRect::of_cell(outline.bounds().min + anchor),
            |_, key| {
                let it = &all[key];
                if it.anchor == anchor && Arc::ptr_eq(&it.outline, outline) && it.blocker == blocker
                {
                    found = Some(key);
                }
            },
        );
        all.remove(found?).map(|it| it.1)
    }

    /// Its own height, or 0 for a wall.
    pub fn height(&self) -> f32 {
        self.blocker.height
    }

    pub fn is_selected_by(&self, mask: u32) -> bool {
        self.blocker.mask & mask != 0
    }

    pub fn contains(&self, position: DVec2) -> bool {
        self.outline
            .contains((position - self.anchor.as_dvec2()).as_vec2())
    }

    /// Its edges, and for a line each of them both ways.
    pub fn sides(&self) -> impl Iterator<Item = ExactEdge> {
        let backs = self.exact_edges().take_while(|_| !self.outline.is_closed());
        self.exact_edges().chain(backs.map(ExactEdge::reversed))
    }

    /// Whether it makes `cell` an obstacle.
    pub(super) fn blocks(&self, cell: IVec2) -> bool {
        self.outline.blocks(cell - self.anchor)
    }

    pub(super) fn is_sliver(&self) -> bool {
        self.blocker.is_terrain && self.outline.lined_sides().next().is_some()
    }

    pub fn exact_edges(&self) -> impl Iterator<Item = ExactEdge> {
        let exact = |point: Vec2| self.anchor * UNIT + (point * UNIT as f32).round().as_ivec2();
        let edges = self.outline.edges().zip(self.outline.depths());
        edges.map(move |((start, end), &depth)| ExactEdge {
            start: exact(start),
            end: exact(end),
            // Light sinks through a lining into what it lines.
            depth: if self.is_lining { 1.0 } else { depth },
            passes_light: false,
        })
    }
}
