//! Spreads light among open cells, and then lights the obstacles beside them.
//!
//! Each blur gives a cell the mean of itself and of the two cells a *stride* away along one axis. Where the way to one
//! is blocked, the cell counts in its place, so no light is lost or gained and an even field stays even.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};
use glam::IVec2;
use smallvec::SmallVec;

use super::sheet::{CHANNELS, SPAN, Sheet};
use crate::grid::CellRect;

const LANES: usize = SPAN as usize;
pub const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
const CORNERS: [IVec2; 4] = [
    IVec2::ONE,
    IVec2::NEG_ONE,
    IVec2::new(1, -1),
    IVec2::new(-1, 1),
];

/// A bit for each cell of a span.
#[derive(Clone, Copy, Debug, Default)]
pub struct Links {
    pub walls: u16,
    /// Whether light spreads between it and the next cell, along each axis.
    pub joined: [u16; 2],
    /// For an obstacle that is partly open ground: whether that is joined to its neighbour on each of [`SIDES`].
    pub shared: [u16; 4],
}

/// The links of an area whose rows are whole spans.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    area: CellRect,
    links: Vec<Links>,
    /// For each span of a row: the cells whose way back is clear, and those whose way on is.
    clear: Vec<[u16; 2]>,
}

/// Strides that add up to `distance`: 1, 1, 2, 2, 3 and so on. The longest come first, and the short ones
/// smooth the steps that those leave.
fn strides(distance: i32) -> SmallVec<[i32; 16]> {
    let wanted = (2..).map(|it| it / 2);
    let taken = wanted.scan(distance, |left, it: i32| {
        let stride = it.min(*left);
        *left -= stride;
        (stride > 0).then_some(stride)
    });
    let mut strides: SmallVec<[i32; 16]> = taken.collect();
    strides.sort_unstable_by(|a, b| b.cmp(a));
    strides
}

impl Layout {
    pub fn reset(&mut self, area: CellRect) {
        self.area = area;
        self.links
            .resize(self.row_spans() * area.size().y as usize, Links::default());
        self.clear.resize(self.row_spans(), [0; 2]);
    }

    #[inline(always)]
    pub fn set(&mut self, start: IVec2, links: Links) {
        let index = self.index_of(start);
        self.links[index] = links;
    }

    /// Spreads `light` up to `distance`, and divides it by its weight. It is then right that far inside the area.
    #[inline(always)]
    pub fn diffuse<S: Simd>(
        &mut self,
        simd: S,
        distance: i32,
        light: &mut Sheet,
        scratch: &mut Sheet,
    ) {
        let mut rows = self.area.min.y..self.area.max.y;
        for (pass, stride) in strides(distance).into_iter().enumerate() {
            // Taking turns to go first keeps either axis from leading the way round corners.
            for axis in [pass % 2, 1 - pass % 2] {
                if axis == 1 {
                    rows = rows.start + stride..rows.end - stride;
                }
                for y in rows.clone() {
                    let first = self.area.min.with_y(y);
                    self.find_clear_ways(first, axis, stride as usize);
                    let step = IVec2::AXES[axis] * stride;
                    blur_row(
                        simd,
                        [
                            light.rows(first - step),
                            light.rows(first),
                            light.rows(first + step),
                        ],
                        &self.clear,
                        scratch.rows_mut(first),
                    );
                }
                std::mem::swap(light, scratch);
            }
        }
        for y in rows {
            let row = light
                .rows_mut(self.area.min.with_y(y))
                .as_chunks_mut::<LANES>()
                .0;
            let (colors, weights) = row.split_at_mut(3 * self.clear.len());
            for (span, weights) in weights.iter().enumerate() {
                let scale = f32x16::splat(simd, 1.0) / f32x16::from_slice(simd, weights);
                for channel in 0..3 {
                    let color = &mut colors[span + channel * self.clear.len()];
                    (f32x16::from_slice(simd, color) * scale).store_slice(color);
                }
            }
        }
    }

    /// Copies `light` on `area` to `result`, with its obstacles lit if `lights_walls`.
    ///
    /// An obstacle takes the most that any of its eight neighbours has. But one that is partly open ground takes the
    /// least of those that it shares that with, so that no light shows beyond a thin wall.
    #[inline(always)]
    pub fn light_walls<S: Simd>(
        &self,
        simd: S,
        area: CellRect,
        lights_walls: bool,
        light: &Sheet,
        result: &mut Sheet,
    ) {
        for first in area.row_starts() {
            for start in (first.x & -SPAN..area.max.x)
                .step_by(LANES)
                .map(|x| first.with_x(x))
            {
                let (links, mut lit) = (self.links[self.index_of(start)], light.span(simd, start));
                if links.walls != 0 && lights_walls {
                    let (walls, mut most) = (mask(simd, links.walls), lit);
                    for step in SIDES.into_iter().chain(CORNERS) {
                        let beside = light.span(simd, start + step);
                        for channel in 0..3 {
                            most[channel] = most[channel].max(beside[channel]);
                        }
                    }
                    for channel in 0..3 {
                        lit[channel] = walls.select(most[channel], lit[channel]);
                    }
                    for (step, shared) in SIDES.into_iter().zip(links.shared).filter(|it| it.1 != 0)
                    {
                        let beside = light.span(simd, start + step);
                        for channel in 0..3 {
                            lit[channel] = mask(simd, shared)
                                .select(lit[channel].min(beside[channel]), lit[channel]);
                        }
                    }
                }
                result.set_span(start, lit);
            }
        }
    }

    #[inline(always)]
    fn find_clear_ways(&mut self, first: IVec2, axis: usize, stride: usize) {
        let (index, row_spans) = (self.index_of(first), self.row_spans());
        if axis == 1 {
            self.clear.fill([u16::MAX; 2]);
            for row in 0..stride {
                let (above, below) = (
                    &self.links[index - (row + 1) * row_spans..],
                    &self.links[index + row * row_spans..],
                );
                for ((clear, above), below) in self.clear.iter_mut().zip(above).zip(below) {
                    *clear = [clear[0] & above.joined[1], clear[1] & below.joined[1]];
                }
            }
            return;
        }
        // The bits of the spans before, at and after the one in hand.
        let row = &self.links[index..][..row_spans];
        let mut joined = u64::from(row[0].joined[0]) << (2 * LANES);
        for (span, clear) in self.clear.iter_mut().enumerate() {
            joined = joined >> LANES
                | u64::from(row.get(span + 1).map_or(0, |it| it.joined[0])) << (2 * LANES);
            let runs = (1..stride).fold(joined, |runs, _| runs & runs >> 1);
            *clear = [(runs >> (LANES - stride)) as u16, (runs >> LANES) as u16];
        }
    }

    #[inline(always)]
    fn row_spans(&self) -> usize {
        self.area.size().x as usize / LANES
    }

    #[inline(always)]
    fn index_of(&self, start: IVec2) -> usize {
        self.area.index_of(start) / LANES
    }
}

#[inline(always)]
fn blur_row<S: Simd>(simd: S, rows: [&[f32]; 3], clear: &[[u16; 2]], blurred: &mut [f32]) {
    let count = clear.len();
    let [behind, own, ahead] = [
        rows[0].as_chunks::<LANES>().0,
        rows[1].as_chunks::<LANES>().0,
        rows[2].as_chunks::<LANES>().0,
    ];
    let (behind, own, ahead) = (
        &behind[..CHANNELS * count],
        &own[..CHANNELS * count],
        &ahead[..CHANNELS * count],
    );
    let blurred = &mut blurred.as_chunks_mut::<LANES>().0[..CHANNELS * count];
    for (span, clear) in clear.iter().enumerate() {
        let (back, on) = (mask(simd, clear[0]), mask(simd, clear[1]));
        for channel in 0..CHANNELS {
            let index = span + channel * count;
            let own = f32x16::from_slice(simd, &own[index]);
            let others = back.select(f32x16::from_slice(simd, &behind[index]), own)
                + on.select(f32x16::from_slice(simd, &ahead[index]), own);
            ((own + others) * (1.0 / 3.0)).store_slice(&mut blurred[index]);
        }
    }
}

#[inline(always)]
fn mask<S: Simd>(simd: S, bits: u16) -> mask32x16<S> {
    mask32x16::from_bitmask(simd, bits.into())
}
