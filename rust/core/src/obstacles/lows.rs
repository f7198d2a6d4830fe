//! Low obstacles: those with a height of their own, whose shadows end.

use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::{Blocker, Obstacles, Outline, Placed};
use crate::grid::{CellRect, cell_at};

impl Obstacles {
    /// Makes `cell` a low obstacle of this height, whatever else blocks it. 0 ends that.
    pub fn set_cell_height(&mut self, cell: IVec2, height: f32) {
        let blocker = |height| Blocker {
            mask: u32::MAX,
            is_terrain: true,
            height,
        };
        let (outline, before) = (self.lowered_outline.clone(), self.lowered.remove(&cell));
        if let Some(before) = before {
            self.remove_low(cell, &outline, blocker(before));
        }
        if height > 0.0 {
            self.lowered.insert(cell, height);
            self.insert_low(cell, &outline, blocker(height));
        }
        if before.unwrap_or_default() != height {
            self.settle(cell);
        }
    }

    /// Whether there is any low obstacle.
    #[inline]
    pub fn has_lows(&self) -> bool {
        !self.lows.is_empty()
    }

    /// Visits the low obstacles at `area` that `mask` selects, but for those that are opened or replaced.
    pub(crate) fn each_low<'a>(
        &'a self,
        area: CellRect,
        mask: u32,
        mut visit: impl FnMut(CellRect, &'a Placed),
    ) {
        self.lows.each_touching(area, |bounds, key| {
            let low = &self.lows[key];
            let gone = if Arc::ptr_eq(&low.outline, &self.lowered_outline) {
                &self.opened_by_call
            } else {
                &self.opened
            };
            if low.is_selected_by(mask) && !gone.contains(low.anchor) {
                visit(bounds, low);
            }
        });
    }

    /// The height of the tallest low obstacle around `position`, or 0.
    #[inline]
    pub(crate) fn low_elevation(&self, position: DVec2) -> f32 {
        let mut height = 0.0_f32;
        if self.has_lows() {
            self.each_low(CellRect::of_cell(cell_at(position)), u32::MAX, |_, low| {
                if low.height() > height && low.contains(position) {
                    height = low.height();
                }
            });
        }
        height
    }

    /// The height of the tallest obstacle that there can be.
    pub fn tallest(&self) -> f32 {
        self.low_heights
            .sorted()
            .next_back()
            .unwrap_or_default()
            .max(self.walls.height)
    }

    pub(super) fn insert_low(&mut self, anchor: IVec2, outline: &Arc<Outline>, blocker: Blocker) {
        if blocker.blocks_sight() && self.without_lows.is_none() {
            self.without_lows = Some(Box::new([self.full.clone(), self.solid.clone()]));
        }
        let bounds = outline.bounds().moved(anchor);
        self.lows
            .insert(bounds, Placed::new(anchor, outline, blocker));
        self.low_heights.add(blocker.height);
        self.changed.add(bounds);
    }

    pub(super) fn remove_low(&mut self, anchor: IVec2, outline: &Arc<Outline>, blocker: Blocker) {
        if Placed::remove_from(&mut self.lows, anchor, outline, blocker).is_some() {
            self.low_heights.remove(blocker.height);
            self.changed.add(outline.bounds().moved(anchor));
        }
    }
}
