//! Adds up plain lights in order of place. Nearly all the time of a scene with many lights is spent
//! here, and in any other order it would go on waiting for the cache.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, f32x16, i32x4, mask32x16};
use glam::{I16Vec2, IVec2, U8Vec2, Vec2, Vec3};

use super::falloff::linear;
use super::footprint::{Footprint, Strip};
use super::planes::STEPS;
use super::{Band, Light, Planes};
use crate::grid::{CHUNK_SIDE, CellRect, Points, centre_of, chunk_of};
use crate::workers::{self, Workers};

/// The stamps that take long enough to add up to pay for a thread.
const STAMPS_A_THREAD: usize = 8192;
/// They fill four megabytes.
const MOST_STAMPS: usize = 1 << 16;

/// All that it takes to add one strip of a light, in one line of the cache.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Stamp {
    /// Its rows are those from `first` up to `end`.
    bits: [u16; Strip::HEIGHT],
    first: u8,
    end: u8,
    /// Its top left cell, from its bin's corner and from the light's cell.
    in_bin: U8Vec2,
    from_light: I16Vec2,
    to_centre: Vec2,
    per_cell: f32,
    steps: Vec3,
}

/// Lights that wait to be added to the planes.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    area: CellRect,
    /// Numbers the chunk-sized squares of the area.
    squares: CellRect,
    /// For each square, the stamps that start in it.
    bins: Vec<Vec<Stamp>>,
    count: usize,
}

impl Batch {
    /// Takes lights for `area` from now on.
    pub fn start(&mut self, area: CellRect) {
        (self.area, self.squares) = (area, area.moved(-area.min).blocks(CHUNK_SIDE));
        let count = self.bins.len().max(self.squares.area() as usize);
        self.bins.resize_with(count, Vec::new);
    }

    #[inline(always)]
    pub fn area(&self) -> CellRect {
        self.area
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.count >= MOST_STAMPS
    }

    /// Takes a light in `cell` that [`Light::is_plain`].
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, light: &Light, cell: IVec2, lit: &Footprint) {
        let (per_cell, steps) = (light.per_cell(), light.color * STEPS);
        let to_centre = (centre_of(cell) - light.position).as_vec2();
        // A row or a column at the rim is in reach only from some places in the cell.
        let sides = [to_centre.x, to_centre.y, -to_centre.x, -to_centre.y];
        let sides: i32x4<S> = (f32x4::from_slice(simd, &sides) + light.radius).to_int();
        let in_reach = CellRect::new(
            -IVec2::new(sides[0], sides[1]),
            IVec2::new(sides[2], sides[3]) + 1,
        );
        let area = self.area.moved(-cell);
        lit.each_strip(
            area.intersection(in_reach),
            #[inline(always)]
            |strip| {
                let (bits, rows) = strip.packed(simd);
                let place = strip.corner - area.min;
                self.count += 1;
                self.bins[self.squares.index_of(chunk_of(place))].push(Stamp {
                    bits,
                    first: rows.start as u8,
                    end: rows.end as u8,
                    in_bin: (place & (CHUNK_SIDE - 1)).as_u8vec2(),
                    from_light: strip.corner.as_i16vec2(),
                    to_centre,
                    per_cell,
                    steps,
                });
            },
        );
    }

    /// Adds the lights that it holds to `planes`, and forgets them.
    pub fn flush(&mut self, planes: &mut Planes, workers: Workers) {
        if self.count == 0 {
            return;
        }
        let count = workers.count_for(std::mem::take(&mut self.count), STAMPS_A_THREAD);
        workers::each(planes.bands(count), |mut band| {
            dispatch!(Level::new(), simd => for (square, stamps) in self.squares.cells().zip(&self.bins) {
                let corner = self.area.min + square * CHUNK_SIDE;
                let reached = CellRect::new(corner, corner + CHUNK_SIDE + Strip::HEIGHT as i32);
                if reached.intersects(band.area) {
                    for stamp in stamps {
                        stamp.add(simd, corner, &mut band);
                    }
                }
            });
        });
        for bin in &mut self.bins[..self.squares.area() as usize] {
            // A crowd that wanders would otherwise leave every bin as large as itself.
            let used = bin.len();
            bin.clear();
            if bin.capacity() > 4 * used.max(256) {
                bin.shrink_to(used);
            }
        }
    }
}

impl Stamp {
    #[inline(always)]
    fn add<S: Simd>(&self, simd: S, bin_corner: IVec2, band: &mut Band) {
        let corner = bin_corner + self.in_bin.as_ivec2();
        let skipped = (band.area.min.y - corner.y).max(0);
        let first = usize::from(self.first) + skipped as usize;
        let end = usize::from(self.end).min(Strip::HEIGHT);
        let lanes = f32x16::from_fn(simd, |lane| lane as f32);
        let start = (self.from_light.as_ivec2() - IVec2::Y * i32::from(self.first)).as_vec2();
        let Points { x, y } = Points {
            x: lanes + start.x,
            y: lanes + start.y,
        }
        .moved(self.to_centre);
        let (across, down) = (x * x, (y * y).to_array());
        let Self {
            per_cell, steps, ..
        } = *self;
        band.add_rows(
            simd,
            corner + IVec2::Y * skipped,
            first..end,
            #[inline(always)]
            |row| {
                let strengths = mask32x16::from_bitmask(simd, self.bits[row].into()).select(
                    linear(across + down[row], per_cell),
                    f32x16::splat(simd, 0.0),
                );
                [
                    strengths * steps.x,
                    strengths * steps.y,
                    strengths * steps.z,
                ]
            },
        );
    }
}
