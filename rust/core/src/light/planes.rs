use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};
use glam::{IVec2, Vec3};

use super::footprint::{Footprint, Span};
use super::{Light, Overlap};
use crate::grid::{CellRect, cell_at, centre_of};
use crate::shadow::{Points, RoundShadow};

/// Light is added in whole steps of `1 / STEPS`. Sums below 64 are then exact, in any order.
const STEPS: f32 = (1 << 18) as f32;
const WIDTH: usize = Span::WIDTH as usize;

/// The red, green and blue light of a rectangle of cells, while lights are added to it.
#[derive(Clone, Debug, Default)]
pub struct Planes {
    area: CellRect,
    /// Rows have room on both sides, so that a span over the edge needs no cutting.
    stride: usize,
    /// For each row of cells, its red, green and blue rows.
    steps: Vec<f32>,
}

impl Planes {
    /// Makes `area` dark.
    pub fn reset(&mut self, area: CellRect) {
        self.area = area;
        self.stride = area.size().x as usize + 2 * WIDTH;
        self.steps.clear();
        self.steps
            .resize(3 * self.stride * area.size().y as usize, 0.0);
    }

    /// The light of a row of cells, from `start` on.
    pub fn row(&self, start: IVec2) -> impl Iterator<Item = Vec3> {
        let channel = |index| &self.steps[self.index_of(start) + index * self.stride..];
        (channel(0).iter().zip(channel(1)).zip(channel(2)))
            .map(|((&red, &green), &blue)| Vec3::new(red, green, blue) / STEPS)
    }

    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        light: &Light,
        lit: &Footprint,
        rounds: &[RoundShadow],
        overlap: Overlap,
    ) {
        let cell = cell_at(light.position);
        let to_centre = (centre_of(cell) - light.position).as_vec2();
        let lanes = f32x16::from_fn(simd, |lane| lane as f32);
        let color = (light.color * STEPS).to_array();
        let starts = CellRect::new(self.area.min - IVec2::X * (Span::WIDTH - 1), self.area.max);
        for span in lit.near_rows(starts.min.y - cell.y, starts.max.y - cell.y) {
            let start = cell + IVec2::new(span.x.into(), span.y.into());
            if !starts.contains(start) {
                continue;
            }
            let points = Points {
                x: lanes + f32::from(span.x) + to_centre.x,
                y: f32x16::splat(simd, f32::from(span.y) + to_centre.y),
            };
            let mut strengths = mask32x16::from_bitmask(simd, span.bits.into())
                .select(light.strengths(simd, points), f32x16::splat(simd, 0.0));
            for round in rounds {
                strengths *= round.passed(simd, points);
            }
            let index = self.index_of(start);
            for (channel, color) in color.into_iter().enumerate() {
                let cells = &mut self.steps[index + channel * self.stride..][..WIDTH];
                let added = (strengths * color).round_ties_even();
                overlap
                    .combine(f32x16::from_slice(simd, cells), added, STEPS)
                    .store_slice(cells);
            }
        }
    }

    #[inline(always)]
    fn index_of(&self, cell: IVec2) -> usize {
        let offset = cell - self.area.min;
        offset.y as usize * 3 * self.stride + (offset.x + Span::WIDTH) as usize
    }
}
