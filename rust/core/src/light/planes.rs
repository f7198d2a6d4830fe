use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};
use glam::{IVec2, Vec3, Vec3A};

use super::blended_sight::BlendedSight;
use super::falloff::linear;
use super::footprint::{Footprint, Strip};
use super::{Light, Overlap, RoundShadow, Shades};
use crate::grid::{Bitmap, CellRect, Points, centre_of, set_bits};
use crate::obstacles::Filters;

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

    pub fn area(&self) -> CellRect {
        self.area
    }

    /// The light of the sixteen cells from `start`.
    #[inline(always)]
    pub fn span<S: Simd>(&self, simd: S, start: IVec2) -> [f32x16<S>; 3] {
        let stride = self.stride as usize;
        let rows = &self.steps[index_of(self.area, self.stride, start)..][..2 * stride + WIDTH];
        [
            f32x16::from_slice(simd, &rows[..WIDTH]) * (1.0 / STEPS),
            f32x16::from_slice(simd, &rows[stride..][..WIDTH]) * (1.0 / STEPS),
            f32x16::from_slice(simd, &rows[2 * stride..][..WIDTH]) * (1.0 / STEPS),
        ]
    }

    /// The light of a row of cells, from `start` on.
    #[inline(always)]
    pub fn row(&self, start: IVec2) -> impl Iterator<Item = Vec3> {
        let first = index_of(self.area, self.stride, start);
        let channel = |index: usize| &self.steps[first + index * self.stride as usize..];
        (channel(0).iter().zip(channel(1)).zip(channel(2)))
            .map(|((&red, &green), &blue)| Vec3::new(red, green, blue) * (1.0 / STEPS))
    }

    /// What a cell holds once `light` alone is added to it.
    pub fn rounded(light: Vec3, overlap: Overlap) -> Vec3 {
        let steps = (light * STEPS).map(f32::round_ties_even);
        (overlap.combine_colors(Vec3A::ZERO, (steps / STEPS).into())).into()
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
    /// Adds `light` on the cells `lit`.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        light: &Light,
        lit: &Footprint,
        shades: &Shades,
        filters: Option<&Filters>,
        overlap: Overlap,
    ) {
        let (overlap, color) = (light.overlap(overlap), light.color * STEPS);
        let cell = light.cell();
        let to_centre = (centre_of(cell) - light.position).as_vec2();
        // Nearly all the lights of a crowd are like this, and their rows should not branch.
        if light.is_plain()
            && !light.has_lit_shadows()
            && shades.rounds.is_empty()
            && shades.hidden().is_none()
            && filters.is_none()
            && overlap == Overlap::Add
        {
            let per_cell = light.per_cell();
            return self.add_rows(
                simd,
                cell,
                lit,
                Overlap::Add,
                #[inline(always)]
                |start, bits| {
                    let points = Points::row(simd, start.as_vec2()).moved(to_centre);
                    colored(simd, bits, linear(points.length_squared(), per_cell), color)
                },
            );
        }
        let unhidden = |start: IVec2, bits: u16| {
            bits & !shades
                .hidden()
                .map_or(0, |it| it.bits_from(cell + start) as u16)
        };
        let shades = (&shades.rounds[..], filters);
        if !light.has_lit_shadows() {
            return self.add_rows(
                simd,
                cell,
                lit,
                overlap,
                #[inline(always)]
                |start, bits| {
                    styled(
                        simd,
                        light,
                        color,
                        start,
                        unhidden(start, bits),
                        shades,
                        Sampled::AtCentre,
                    )
                },
            );
        }
        let (area, in_shadow) = (
            self.area.intersection(light.bounds()),
            light.shadow_color * STEPS,
        );
        let mut unshaded = Bitmap::default();
        lit.copy_to(&mut unshaded, cell, area);
        for row in area.row_starts() {
            for first in (row.x..area.max.x).step_by(WIDTH).map(|x| row.with_x(x)) {
                let (start, bits) = (first - cell, unshaded.bits_from(first) as u16);
                let least = styled(
                    simd,
                    light,
                    in_shadow,
                    start,
                    u16::MAX,
                    (&[], None),
                    Sampled::AtCentre,
                );
                let rest = styled(
                    simd,
                    light,
                    color - in_shadow,
                    start,
                    unhidden(start, bits),
                    shades,
                    Sampled::AtCentre,
                );
                let added = [least[0] + rest[0], least[1] + rest[1], least[2] + rest[2]];
                let rows = &mut self.steps[index_of(self.area, self.stride, first)..];
                add_steps(simd, rows, self.stride, added, overlap);
            }
        }
    }

    /// As [`Self::add`], with none in its shadows, for light that changes smoothly as its source moves and turns. The
    /// band's rows must be whole spans of `sight`.
    #[inline(always)]
    pub fn add_blended<S: Simd>(
        &mut self,
        simd: S,
        light: &Light,
        sight: &BlendedSight,
        shades: &Shades,
        filters: Option<&Filters>,
        overlap: Overlap,
    ) {
        let (overlap, color, weights) = (
            light.overlap(overlap),
            light.color * STEPS,
            sight.weights(light.position),
        );
        let (cell, per_cell) = (light.cell(), light.per_cell());
        let to_centre = (centre_of(cell) - light.position).as_vec2();
        let is_plain = light.is_plain()
            && shades.rounds.is_empty()
            && shades.hidden().is_none()
            && filters.is_none();
        for span in sight.spans.iter().filter(|it| self.area.contains(it.start)) {
            let mut seen = f32x16::splat(simd, 0.0);
            for (bits, weight) in span.bits.into_iter().zip(weights.to_array()) {
                seen = mask32x16::from_bitmask(simd, bits.into()).select(seen + weight, seen);
            }
            let added = if is_plain {
                let points = Points::row(simd, (span.start - cell).as_vec2()).moved(to_centre);
                let strengths = linear(points.length_squared(), per_cell) * seen;
                [
                    strengths * color.x,
                    strengths * color.y,
                    strengths * color.z,
                ]
            } else {
                // The shades are known only within the light's bounds.
                let start = span.start.with_x(span.start.x.max(light.bounds().min.x));
                let skipped = start.x - span.start.x;
                let hidden = shades
                    .hidden()
                    .filter(|it| it.area().contains(start))
                    .map_or(0, |it| it.bits_from(start) << skipped);
                let whole = styled(
                    simd,
                    light,
                    color,
                    span.start - cell,
                    !hidden as u16,
                    (&shades.rounds, filters),
                    Sampled::OverCell,
                );
                [whole[0] * seen, whole[1] * seen, whole[2] * seen]
            };
            add_steps(
                simd,
                &mut self.steps[index_of(self.area, self.stride, span.start)..],
                self.stride,
                added,
                overlap,
            );
        }
    }

    /// As [`Self::add_span`], once negative lights may have been taken away. It leaves what they took.
    #[inline(always)]
    pub fn add_span_last<S: Simd>(
        &mut self,
        simd: S,
        start: IVec2,
        light: [f32x16<S>; 3],
        overlap: Overlap,
    ) {
        let rows = &mut self.steps[index_of(self.area, self.stride, start)..]
            [..2 * self.stride as usize + WIDTH];
        for (channel, light) in light.into_iter().enumerate() {
            let cells = &mut rows[channel * self.stride as usize..][..WIDTH];
            let before = f32x16::from_slice(simd, cells);
            (overlap.combine(before.max(0.0), light * STEPS, STEPS) + before.min(0.0))
                .store_slice(cells);
        }
    }

    /// Adds to each run of sixteen cells that is `lit` from `cell` its `steps`, which is given the
    /// run's first cell, counted from `cell`, and its bits.
    #[inline(always)]
    fn add_rows<S: Simd>(
        &mut self,
        simd: S,
        cell: IVec2,
        lit: &Footprint,
        overlap: Overlap,
        mut steps: impl FnMut(IVec2, u16) -> [f32x16<S>; 3],
    ) {
        let (area, stride, planes) = (self.area, self.stride, &mut *self.steps);
        lit.each_strip(
            area.moved(-cell),
            #[inline(always)]
            |strip| {
                let mut first = index_of(area, stride, cell + strip.corner);
                for (bits, y) in strip.rows().zip(strip.corner.y..) {
                    let added = steps(strip.corner.with_y(y), bits);
                    add_steps(simd, &mut planes[first..], stride, added, overlap);
                    first += 3 * stride as usize;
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
        let rows = &mut self.steps[index_of(self.area, self.stride, start)..];
        let added = [light[0] * STEPS, light[1] * STEPS, light[2] * STEPS];
        add_steps(simd, rows, self.stride, added, overlap);
    }
}

/// Where a cell is tested against a cone.
#[derive(Clone, Copy)]
enum Sampled {
    AtCentre,
    OverCell,
}

/// What any `light` in this `color` adds to the cells of `bits`, which count from `start`, and that from its own.
#[inline(always)]
fn styled<S: Simd>(
    simd: S,
    light: &Light,
    color: Vec3,
    start: IVec2,
    bits: u16,
    (rounds, filters): (&[RoundShadow], Option<&Filters>),
    sampled: Sampled,
) -> [f32x16<S>; 3] {
    let cell = light.cell();
    let offsets = Points::row(simd, start.as_vec2());
    let points = offsets.moved((centre_of(cell) - light.position).as_vec2());
    let mut strengths = light.strengths(simd, points);
    for round in rounds {
        strengths *= round.passed(simd, points);
    }
    if let (Some(beam), Sampled::OverCell) = (&light.beam, sampled) {
        strengths *= beam.cone_over_cells(simd, points);
    } else if let Some(beam) = &light.beam {
        let is_own_cell = offsets.length_squared().simd_eq(0.0);
        strengths = is_own_cell.select(strengths, strengths * beam.in_cone(simd, points));
    }
    let mut added = colored(simd, bits, strengths, color);
    if let Some(beam) = light.beam.as_ref().filter(|it| it.cookie.is_some()) {
        for lane in set_bits(bits.into()).map(|it| it as usize) {
            let tint = beam.tint([points.x[lane], points.y[lane]].into(), light.radius);
            (0..3).for_each(|channel| added[channel][lane] *= tint[channel]);
        }
    }
    if let Some(filters) = filters {
        filters.tint(simd, light.tiling, cell, start, &mut added);
    }
    added
}

/// `color` at these `strengths` on the cells of `bits`, and nothing on the others.
#[inline(always)]
fn colored<S: Simd>(simd: S, bits: u16, strengths: f32x16<S>, color: Vec3) -> [f32x16<S>; 3] {
    let lit =
        mask32x16::from_bitmask(simd, bits.into()).select(strengths, f32x16::splat(simd, 0.0));
    [lit * color.x, lit * color.y, lit * color.z]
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
        let before = f32x16::from_slice(simd, cells);
        (overlap.combine(before, added.round_ties_even(), STEPS)).store_slice(cells);
    }
}

#[inline(always)]
fn index_of(area: CellRect, stride: u32, cell: IVec2) -> usize {
    let offset = cell - area.min;
    offset.y as usize * 3 * stride as usize + offset.x as usize
}
