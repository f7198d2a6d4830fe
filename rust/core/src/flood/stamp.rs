//! Places or removes one small lamp in a few hundred vector instructions a floor.
//!
//! All that it can reach on a floor fits a square of 32 cells, which is two vectors of bit rows. A step of the
//! search grows the whole front at once, and the distances are kept as bit planes.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask32x16, u8x64, u32x16};
use glam::IVec2;

use super::field::{Field, SIDE, SPAN, Spans};
use super::spread::WorkList;
use super::vectors::{lit_lanes, load, repeated, rows_meeting};
use super::{Floor, Levels};
use crate::grid::{CHUNK_SIDE, CellRect, ChunkBits, chunk_of, set_bits, within_chunk};
use crate::simd;

/// The highest level that can be stamped.
const MAX_LEVEL: usize = 16;
const REACH: i32 = MAX_LEVEL as i32 - 1;

/// The upper and the lower rows of the square.
type Rows<S> = [u32x16<S>; 2];

pub enum Ink<'a> {
    /// Raises each cell to the lamp's levels.
    Light,
    /// Darkens each channel that has just the lamp's level, and lists those spans for other lamps to light again.
    /// There is no list if no other lamp is near.
    Erase(Option<&'a mut WorkList>),
}

/// The search on one floor.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
struct Search {
    walls: ChunkBits,
    /// The cells that light can step into from the floor below, and from the one above.
    inlets: [ChunkBits; 2],
    reached: ChunkBits,
    /// The four bits of each reached cell's distance.
    distance: [ChunkBits; 4],
    /// For each distance from `first_step - 1` on, the cells beside those that are reached by then.
    beside: [ChunkBits; MAX_LEVEL],
    first_step: usize,
    wall_cost: usize,
}

/// Keeps the memory of the searches, by floor.
#[derive(Clone, Debug, Default)]
pub struct Stamper(Vec<Search>);

impl Stamper {
    /// Applies the flood of `levels` from `cell` of `floor`. It does nothing, and gives `false`, if a level is
    /// too high, a filter is in reach, or the cells are not squares.
    pub fn stamp(
        &mut self,
        floors: &mut [Floor],
        floor: usize,
        cell: IVec2,
        levels: Levels,
        mut ink: Ink,
    ) -> bool {
        let level = usize::from(levels.max_element());
        if level > MAX_LEVEL || !floors[floor].obstacles.tiling().is_square() {
            return false;
        }
        let lowest = floor.saturating_sub(level);
        let end = floors.len().min(floor + level + 1);
        let floors = &mut floors[lowest..end];
        if self.0.len() < floors.len() {
            self.0.resize_with(floors.len(), Search::default);
        }
        dispatch!(simd::level(), simd => {
            let Some(searched) = self.search(simd, floors, floor - lowest, cell, level) else {
                return false;
            };
            // Where a floor has more light all over, so have those beyond it.
            let own = floor - lowest;
            for (mut index, step) in [(own, -1), (own + 1, 1)] {
                while searched.contains(&index)
                    && self.0[index].apply(simd, &mut floors[index].flood.field, lowest + index, cell - REACH, levels, &mut ink)
                {
                    let reach = level.saturating_sub(1 + own.abs_diff(index));
                    floors[index].flood.note_change(CellRect::of_cell(cell).grown(reach as i32));
                    index = index.wrapping_add_signed(step);
                }
            }
            true
        })
    }

    /// Finds the cells that are less than `level` from `cell`, and gives the floors that it looked at.
    #[inline(always)]
    fn search<S: Simd>(
        &mut self,
        simd: S,
        floors: &[Floor],
        floor: usize,
        cell: IVec2,
        level: usize,
    ) -> Option<RangeInclusive<usize>> {
        let (searches, corner) = (&mut self.0[..floors.len()], cell - REACH);
        let bounds = CellRect::of_cell(cell).grown(level as i32 - 1);
        let (mut lowest, mut highest, zero) = (floor, floor, u32x16::splat(simd, 0));
        searches[floor].begin(&floors[floor], corner, bounds, 1)?;
        searches[floor].reached[REACH as usize] = 1 << REACH;
        // A floor joins in once an opening to it is reached, so that closed floors cost nothing.
        let (mut down, mut up) = (
            openings_under(floors, floor, corner),
            openings_under(floors, floor + 1, corner),
        );
        for step in 1..level {
            if rows_meeting(simd, &searches[lowest].reached, &down) != 0 {
                lowest -= 1;
                searches[lowest].begin(&floors[lowest], corner, bounds, step)?;
                join(&mut searches[lowest..], &floors[lowest..], corner, &down);
                down = openings_under(floors, lowest, corner);
            }
            if rows_meeting(simd, &searches[highest].reached, &up) != 0 {
                highest += 1;
                searches[highest].begin(&floors[highest], corner, bounds, step)?;
                join(
                    &mut searches[highest - 1..],
                    &floors[highest - 1..],
                    corner,
                    &up,
                );
                up = openings_under(floors, highest + 1, corner);
            }
            let mut below = [zero; 2];
            for index in lowest..=highest {
                let above = if index < highest {
                    load(simd, &searches[index + 1].reached)
                } else {
                    [zero; 2]
                };
                below = searches[index].advance(simd, step, [below, above]);
            }
        }
        Some(lowest..=highest)
    }
}

/// The openings between `floor` and the one below, if there are both.
#[inline(always)]
fn openings_under(floors: &[Floor], floor: usize, corner: IVec2) -> ChunkBits {
    if (1..floors.len()).contains(&floor) {
        floors[floor].openings(corner)
    } else {
        [0; SIDE]
    }
}

/// Opens the first two floors to each other.
#[inline(always)]
fn join(searches: &mut [Search], floors: &[Floor], corner: IVec2, openings: &ChunkBits) {
    for (from, to) in [(0, 1), (1, 0)] {
        let (outlets, walls) = (floors[from].outlets(corner), searches[to].walls);
        searches[to].inlets[from] = std::array::from_fn(|y| openings[y] & outlets[y] & !walls[y]);
    }
}

impl Search {
    /// `None` if the floor has a filter within `bounds`.
    #[inline(always)]
    fn begin(&mut self, floor: &Floor, corner: IVec2, bounds: CellRect, step: usize) -> Option<()> {
        self.walls = floor.obstacles.cells().window(corner);
        (self.inlets, self.reached, self.distance) = Default::default();
        (self.first_step, self.wall_cost) = (step, floor.flood.rules.wall_cost.into());
        (!floor.obstacles.filters.any_in(bounds)).then_some(())
    }

    /// Reaches the cells at the distance `step`, given those that the floors below and above had reached before
    /// it. Gives those that this floor had.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, step: usize, [below, above]: [Rows<S>; 2]) -> Rows<S> {
        let (zero, reached) = (u32x16::splat(simd, 0), load(simd, &self.reached));
        let ([upper, lower], walls) = (reached, load(simd, &self.walls));
        let beside = [
            upper << 1 | upper >> 1 | zero.slide::<15>(upper) | upper.slide::<1>(lower),
            lower << 1 | lower >> 1 | upper.slide::<15>(lower) | lower.slide::<1>(zero),
        ];
        let inlets = [load(simd, &self.inlets[0]), load(simd, &self.inlets[1])];
        for (half, rows) in [0..SPAN, SPAN..SIDE].into_iter().enumerate() {
            let mut front = beside[half] & !walls[half]
                | below[half] & inlets[0][half]
                | above[half] & inlets[1][half];
            if self.wall_cost > 0 {
                beside[half].store_slice(&mut self.beside[step - 1][rows.clone()]);
                if step + 1 >= self.first_step + self.wall_cost {
                    front |= load(simd, &self.beside[step - self.wall_cost])[half] & walls[half];
                }
            }
            front &= !reached[half];
            (reached[half] | front).store_slice(&mut self.reached[rows.clone()]);
            for (bit, plane) in self.distance.iter_mut().enumerate() {
                if step >> bit & 1 != 0 {
                    (load(simd, plane)[half] | front).store_slice(&mut plane[rows.clone()]);
                }
            }
        }
        reached
    }

    /// Writes what it found into the `field` of `floor`, and tells whether that changed any cell.
    #[inline(always)]
    fn apply<S: Simd>(
        &self,
        simd: S,
        field: &mut Field,
        floor: usize,
        corner: IVec2,
        levels: Levels,
        ink: &mut Ink,
    ) -> bool {
        let mut has_changed = false;
        let (source, dark): (u8x64<S>, _) =
            (repeated(simd, levels).bitcast(), u8x64::splat(simd, 0));
        let columns = CellRect::new(corner, corner + CHUNK_SIDE - 1).blocks(SPAN as i32);
        for left in (columns.min.x..columns.max.x).map(|it| it * SPAN as i32) {
            // Row bits of the sixteen columns from `left`: the distance's, and then "not reached".
            let mut planes = [ChunkBits::default(); 5];
            let (dropped, added) = (
                (left - corner.x).max(0) as u32,
                (corner.x - left).max(0) as u32,
            );
            let mut rows = 0;
            for half in 0..2 {
                for (plane, bits) in planes.iter_mut().zip(&self.distance) {
                    (load(simd, bits)[half] >> dropped << added)
                        .store_slice(&mut plane[half * SPAN..][..SPAN]);
                }
                let lit = (load(simd, &self.reached)[half] >> dropped << added) & 0xffff;
                (!lit).store_slice(&mut planes[4][half * SPAN..][..SPAN]);
                rows |= (lit.simd_ne(0).to_bitmask() as u32) << (half * SPAN);
            }
            let (x, top) = within_chunk(corner.with_x(left));
            let upper = !0 >> top;
            for (rows, below) in [(rows & upper, 0), (rows & !upper, 1)] {
                if rows == 0 {
                    continue;
                }
                let place = chunk_of(corner.with_x(left)) + IVec2::Y * below;
                let (chunk, mut changed) = (field.chunk_mut(place), 0);
                for row in set_bits(rows).map(|it| it as usize % SIDE) {
                    let mut cost = u32x16::splat(simd, 0);
                    for (bit, plane) in planes.iter().enumerate() {
                        let is_set = mask32x16::from_bitmask(simd, (plane[row] as u16).into());
                        cost = is_set.select(cost | 0x0101_0101 << bit, cost);
                    }
                    let y = (top + row) % SIDE;
                    let bytes = bytemuck::cast_slice_mut(&mut chunk.levels[y][x..][..SPAN]);
                    let (before, lit) = (
                        u8x64::from_slice(simd, bytes),
                        source.saturating_sub(cost.bitcast::<u8x64<S>>()),
                    );
                    let after = if let Ink::Light = ink {
                        before.max(lit)
                    } else {
                        before.simd_eq(lit).select(dark, before)
                    };
                    changed |= Spans::from(lit_lanes(before ^ after) != 0) << (y + x / SPAN * SIDE);
                    after.store_slice(bytes);
                }
                if let Ink::Erase(Some(dimmed)) = ink {
                    dimmed.add(floor, place, changed);
                }
                has_changed |= changed != 0;
            }
        }
        has_changed
    }
}
