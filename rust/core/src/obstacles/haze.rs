//! Cells that are hard to see through, as smoke and tall grass are.

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::Obstacles;
use crate::grid::{BitGrid, CellRect, Patches};

/// The haze of each cell, in whole units, so that sums are exact in any order.
#[derive(Clone, Debug, Default)]
pub struct Haze {
    /// The cells that have any.
    cells: BitGrid,
    /// From tiles and calls together.
    units: FxHashMap<IVec2, u64>,
    pub(super) by_call: FxHashMap<IVec2, f32>,
    /// It is apart from the obstacles' changes, as no light needs to cast again.
    pub changed: Patches,
}

impl Haze {
    /// The units that end a view. Every number up to 16 divides it, so three thirds or ten tenths make a whole.
    pub const OPAQUE: u64 = 720_720;

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.units.is_empty()
    }

    #[inline]
    pub fn cells(&self) -> &BitGrid {
        &self.cells
    }

    #[inline]
    pub fn get(&self, cell: IVec2) -> u64 {
        self.units.get(&cell).copied().unwrap_or(0)
    }
}

impl Obstacles {
    /// Gives `cell` this `haze`, from 0 to 1, besides what was placed there. Haze adds up along a line of sight, and ends
    /// the view at 1. It does not change light.
    pub fn set_haze(&mut self, cell: IVec2, haze: f32) {
        let before = self.haze.by_call.remove(&cell).unwrap_or(0.0);
        self.haze
            .by_call
            .extend((haze > 0.0).then_some((cell, haze)));
        if before != haze {
            self.count_haze(cell, haze, true);
            self.count_haze(cell, before, false);
        }
    }

    /// Places this much more `haze` on `cell` if `is_added`, and else undoes that.
    pub fn count_haze(&mut self, cell: IVec2, haze: f32, is_added: bool) {
        let (
            Haze {
                cells,
                units,
                changed,
                ..
            },
            change,
        ) = (&mut self.haze, (haze * Haze::OPAQUE as f32).round() as u64);
        let before = units.remove(&cell).unwrap_or(0);
        let after = if is_added {
            before + change
        } else {
            before.saturating_sub(change)
        };
        units.extend((after > 0).then_some((cell, after)));
        cells.set(cell, after > 0);
        changed.add(CellRect::of_cell(cell));
    }
}
