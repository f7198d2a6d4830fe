use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x16, i32x4, mask32x16};
use glam::{IVec2, Vec3};

use super::falloff::linear;
use super::footprint::{Footprint, Strip};
use super::{Light, Overlap};
use crate::grid::{CellRect, cell_at, centre_of};
use crate::obstacles::Filters;
use crate::shadow::{Points, RoundShadow};

/// Light is added in whole steps of `1 / STEPS`. Sums below 64 are then exact, in any order.
const STEPS: f32 = (1 << 18) as f32;
const WIDTH: usize = Strip::WIDTH as usize;

/// The red, green and blue light of a rectangle of cells, while lights are added to it.
#[derive(Clone, Debug, Default)]
pub struct Planes {
    area: CellRect,
    /// Rows have room at their end, so that a strip over the edge needs no cutting.
    stride: u32,
    /// For each row of cells, its red, green and blue rows.
    steps: Vec<f32>,
}

impl Planes {
    /// Makes `area` dark.
    pub fn reset(&mut self, area: CellRect) {
        self.area = area;
        self.stride = (area.size().x + Strip::WIDTH) as u32;
        self.steps.clear();
        self.steps
            .resize(3 * self.stride as usize * area.size().y as usize, 0.0);
    }

    /// The light of a row of cells, from `start` on.
    pub fn row(&self, start: IVec2) -> impl Iterator<Item = Vec3> {
        let first = index_of(self.area, self.stride, start);
        let channel = |index: usize| &self.steps[first + index * self.stride as usize..];
        (channel(0).iter().zip(channel(1)).zip(channel(2)))
            .map(|((&red, &green), &blue)| Vec3::new(red, green, blue) * (1.0 / STEPS))
    }

    /// Holds all its light to 1.
    pub fn limit(&mut self) {
        self.steps.iter_mut().for_each(|it| *it = it.min(STEPS));
    }

    /// Its rows, as at most `count` bands that threads can light side by side.
    pub fn bands(&mut self, count: usize) -> impl Iterator<Item = Band<'_>> {
        let (area, stride) = (self.area, self.stride);
        let height = (area.size().y as usize).div_ceil(count).max(1);
        let tops = (area.min.y..).step_by(height);
        (self
            .steps
            .chunks_mut(3 * stride as usize * height)
            .zip(tops))
        .map(move |(steps, top)| Band {
            area: area.intersection(CellRect::new(
                area.min.with_y(top),
                area.max.with_y(top + height as i32),
            )),
            stride,
            steps,
        })
    }

    /// All its rows.
    pub fn whole(&mut self) -> Band<'_> {
        Band {
            area: self.area,
            stride: self.stride,
            steps: &mut self.steps,
        }
    }
}

/// Some rows of [`Planes`], to add light to.
pub struct Band<'a> {
    pub area: CellRect,
    stride: u32,
    steps: &'a mut [f32],
}

impl Band<'_> {
    /// As [`Self::add`] by [`Overlap::Add`], for a light in `cell` that [`Light::is_plain`]. Nearly
    /// all the time of a scene with many lights is spent here.
    #[inline(always)]
    pub fn add_plain<S: Simd>(&mut self, simd: S, light: &Light, cell: IVec2, lit: &Footprint) {
        let (per_cell, color) = (light.per_cell(), (light.color * STEPS).to_array());
        let to_centre = (centre_of(cell) - light.position).as_vec2();
        // A row or a column at the rim is in reach only from some places in the cell.
        let sides = [to_centre.x, to_centre.y, -to_centre.x, -to_centre.y];
        let sides: i32x4<S> = (f32x4::from_slice(simd, &sides) + light.radius).to_int();
        let in_reach = CellRect::new(
            -IVec2::new(sides[0], sides[1]),
            IVec2::new(sides[2], sides[3]) + 1,
        );
        let (area, stride, steps) = (self.area, self.stride, &mut *self.steps);
        lit.each_strip(
            area.moved(-cell).intersection(in_reach),
            #[inline(always)]
            |strip| {
                let Points { x, mut y } = Points::row(simd, strip.corner.as_vec2());
                let mut first = index_of(area, stride, cell + strip.corner);
                for bits in strip.rows() {
                    let squared = Points { x, y }.moved(to_centre).length_squared();
                    let strengths = mask32x16::from_bitmask(simd, bits.into())
                        .select(linear(squared, per_cell), f32x16::splat(simd, 0.0));
                    let added = [
                        strengths * color[0],
                        strengths * color[1],
                        strengths * color[2],
                    ];
                    add_steps(simd, &mut steps[first..], stride, added, Overlap::Add);
                    (y, first) = (y + 1.0, first + 3 * stride as usize);
                }
            },
        );
    }

    /// Adds `light` on the cells `lit`.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        light: &Light,
        lit: &Footprint,
        rounds: &[RoundShadow],
        filters: Option<&Filters>,
        overlap: Overlap,
    ) {
        let (overlap, color) = (light.overlap(overlap), (light.color * STEPS).to_array());
        let cell = cell_at(light.position);
        let to_centre = (centre_of(cell) - light.position).as_vec2();
        let zero = f32x16::splat(simd, 0.0);
        lit.each_strip(
            self.area.moved(-cell),
            #[inline(always)]
            |strip| {
                for (bits, y) in strip.rows().zip(strip.corner.y..) {
                    if bits == 0 {
                        continue;
                    }
                    let start = strip.corner.with_y(y);
                    let offsets = Points::row(simd, start.as_vec2());
                    let points = offsets.moved(to_centre);
                    let mut strengths = mask32x16::from_bitmask(simd, bits.into())
                        .select(light.strengths(simd, points), zero);
                    for round in rounds {
                        strengths *= round.passed(simd, points);
                    }
                    if let Some(beam) = &light.beam {
                        let is_own_cell = offsets.length_squared().simd_eq(0.0);
                        strengths =
                            is_own_cell.select(strengths, strengths * beam.in_cone(simd, points));
                    }
                    let mut added = [
                        strengths * color[0],
                        strengths * color[1],
                        strengths * color[2],
                    ];
                    if let Some(beam) = light.beam.as_ref().filter(|it| it.cookie.is_some()) {
                        for lane in crate::grid::set_bits(bits.into()).map(|it| it as usize) {
                            let tint =
                                beam.tint([points.x[lane], points.y[lane]].into(), light.radius);
                            (0..3).for_each(|channel| added[channel][lane] *= tint[channel]);
                        }
                    }
                    if let Some(filters) = filters {
                        filters.tint(simd, cell, start, &mut added);
                    }
                    self.add_steps(simd, cell + start, added, overlap);
                }
            },
        );
    }

    /// Adds `light` to the sixteen cells from `start`.
    #[inline(always)]
    pub fn add_span<S: Simd>(
        &mut self,
        simd: S,
        start: IVec2,
        light: [f32x16<S>; 3],
        overlap: Overlap,
    ) {
        self.add_steps(
            simd,
            start,
            [light[0] * STEPS, light[1] * STEPS, light[2] * STEPS],
            overlap,
        );
    }

    #[inline(always)]
    fn add_steps<S: Simd>(
        &mut self,
        simd: S,
        start: IVec2,
        added: [f32x16<S>; 3],
        overlap: Overlap,
    ) {
        add_steps(
            simd,
            &mut self.steps[index_of(self.area, self.stride, start)..],
            self.stride,
            added,
            overlap,
        );
    }
}

#[inline(always)]
fn add_steps<S: Simd>(
    simd: S,
    rows: &mut [f32],
    stride: u32,
    added: [f32x16<S>; 3],
    overlap: Overlap,
) {
    // With a narrow stride nothing can overflow, so one test of bounds serves all three channels.
    let rows = &mut rows[..2 * stride as usize + WIDTH];
    for (channel, added) in added.into_iter().enumerate() {
        let cells = &mut rows[channel * stride as usize..][..WIDTH];
        overlap
            .combine(
                f32x16::from_slice(simd, cells),
                added.round_ties_even(),
                STEPS,
            )
            .store_slice(cells);
    }
}

#[inline(always)]
fn index_of(area: CellRect, stride: u32, cell: IVec2) -> usize {
    let offset = cell - area.min;
    offset.y as usize * 3 * stride as usize + offset.x as usize
}
