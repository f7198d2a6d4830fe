//! What the last row of a band hands to the next band, for each quadrant.

use fearless_simd::prelude::*;

use super::Reach;
use super::wavefront::Rays;

/// The most lanes of a vector.
const LANES: usize = 16;
/// A lane's column runs from before the first to past the last, as lanes trail each other.
const COLUMNS: usize = Reach::LONGEST as usize + 3 * LANES;
/// No band gets this far, so no rays ever leave it.
pub const DARK_COLUMN: i32 = (COLUMNS - LANES) as i32;

#[derive(Clone, Debug)]
pub struct Seam {
    /// The rays that leave each column, from the last column to the first.
    rays: [Rays<[i32; COLUMNS + LANES]>; 4],
    /// The open cells in sight in each strip, which light the walls of the next row.
    pub floors: [[u32; 4]; COLUMNS / 32 + 1],
}

impl Seam {
    #[allow(
        clippy::large_stack_arrays,
        reason = "fixed sizes spare the kernel its tests of bounds"
    )]
    pub fn new() -> Box<Self> {
        let none = [0; _];
        Box::new(Self {
            rays: [Rays {
                low: none,
                high: none,
            }; 4],
            floors: [[0; 4]; _],
        })
    }

    #[inline(always)]
    pub fn get(&self, quadrant: usize, column: i32) -> Rays<i32> {
        let (Rays { low, high }, place) = (&self.rays[quadrant], place_of(column) + LANES - 1);
        Rays {
            low: low[place],
            high: high[place],
        }
    }

    /// Keeps the last lane as what leaves `column`. Picking it out would cost more than storing all
    /// the lanes, so the others spill over as many columns after it.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, quadrant: usize, column: i32, rays: Rays<S::i32s>) {
        let (Rays { low, high }, end) = (&mut self.rays[quadrant], place_of(column) + LANES);
        rays.low.store_slice(&mut low[end - S::i32s::LEN..end]);
        rays.high.store_slice(&mut high[end - S::i32s::LEN..end]);
    }
}

#[inline(always)]
fn place_of(column: i32) -> usize {
    ((DARK_COLUMN - column) as usize).min(COLUMNS)
}
