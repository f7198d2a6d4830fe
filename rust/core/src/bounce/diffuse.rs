//! Spreads light among open cells, and then lights the obstacles beside them.
//!
//! Each blur gives a cell the mean of itself and of the two cells a *stride* away along one axis. Where the way to one
//! is blocked, the cell counts in its place, so no light is lost or gained and an even field stays even. Rows pass
//! through all the blurs one by one, and so never leave the fastest cache.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};
use glam::IVec2;

use super::sheet::{LANES, Lines, Sheet};
use crate::grid::{CellRect, Tiling};

/// Red, green, blue, and how much surface gives them back.
const CHANNELS: usize = 4;
/// The steps along the axes. Only six-sided cells have the third.
pub const AXES: [IVec2; 3] = [IVec2::X, IVec2::Y, IVec2::new(-1, 1)];

/// A bit for each cell of a span.
#[derive(Clone, Copy, Debug, Default)]
pub struct Links {
    pub walls: u16,
    /// Whether light spreads between it and the next cell, along each axis.
    pub joined: [u16; 3],
    /// For an obstacle that is partly open ground: whether that is joined to its neighbour ahead on each axis, and then
    /// to the one behind.
    pub shared: [[u16; 3]; 2],
}

/// The last few rows that a step was given. Each has its channels end to end.
#[derive(Clone, Debug, Default)]
struct Ring {
    lines: Lines,
    row_length: usize,
    height: usize,
}

#[derive(Clone, Copy, Debug)]
struct Blur {
    axis: usize,
    stride: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Diffuser {
    /// Its rows are whole spans.
    area: CellRect,
    axis_count: usize,
    blurs: Vec<Blur>,
    /// The input of each blur, and the output of the last.
    rings: Vec<Ring>,
    links: Vec<Links>,
    /// For each span of a row: the cells whose way back is clear, and those whose way on is.
    clear: Vec<[u16; 2]>,
}

impl Ring {
    /// From `shift` cells along.
    #[inline(always)]
    fn row(&self, y: usize, shift: isize) -> &[[f32; LANES]] {
        self.lines
            .from((y % self.height * self.row_length).cast_signed() + shift)[..self.row_length]
            .as_chunks()
            .0
    }

    #[inline(always)]
    fn row_mut(&mut self, y: usize) -> &mut [[f32; LANES]] {
        self.lines.mut_from(y % self.height * self.row_length)[..self.row_length]
            .as_chunks_mut()
            .0
    }
}

impl Diffuser {
    /// Readies it to spread the light of `area` up to `distance`.
    pub fn reset(&mut self, area: CellRect, tiling: Tiling, distance: usize) {
        // The strides are 1, 1, 2, 2, 3 and so on, and what is left of the distance. Fewer and longer ones would
        // show as bands along the axes.
        self.blurs.clear();
        self.axis_count = tiling.neighbours().len() / 2;
        // With three axes, two lead the same way.
        let mut left = distance / (self.axis_count - 1);
        for stride in (2..).map_while(|it: usize| {
            (left > 0)
                .then(|| (it / 2).min(left))
                .inspect(|it| left -= it)
        }) {
            self.blurs
                .extend((0..self.axis_count).map(|axis| Blur { axis, stride }));
        }
        // The short ones smooth the steps that the long ones leave. The axes take turns to go first, so that neither
        // leads the way round corners.
        self.blurs.sort_by_key(|it| std::cmp::Reverse(it.stride));
        self.blurs
            .chunks_mut(self.axis_count)
            .skip(1)
            .step_by(2)
            .for_each(<[Blur]>::reverse);

        self.area = area;
        self.rings.resize_with(self.blurs.len() + 1, Ring::default);
        let heights = self
            .blurs
            .iter()
            .map(|it| 1 + 2 * it.stride * AXES[it.axis].y as usize)
            .chain([3]);
        for (ring, height) in self.rings.iter_mut().zip(heights) {
            (ring.row_length, ring.height) = (CHANNELS * area.size().x as usize, height);
            ring.lines.reserve(ring.row_length * height);
        }
        self.clear.resize(area.size().x as usize / LANES, [0; 2]);
        self.links
            .resize(self.clear.len() * area.size().y as usize, Links::default());
    }

    /// Sets a `span` of the row `y`, which both count from the area's top left.
    #[inline(always)]
    pub fn set<S: Simd>(
        &mut self,
        y: usize,
        span: usize,
        light: [f32x16<S>; CHANNELS],
        links: Links,
    ) {
        let (count, row) = (self.clear.len(), self.rings[0].row_mut(y));
        for (channel, light) in light.into_iter().enumerate() {
            light.store_slice(&mut row[span + channel * count]);
        }
        self.links[y * count + span] = links;
    }

    /// Takes in the row `y`, once all of it is set. From the top down, that gives `result` the rows that are at
    /// least one more than the distance inside the area.
    #[inline(always)]
    pub fn push_row<S: Simd>(
        &mut self,
        simd: S,
        mut y: usize,
        lights_walls: bool,
        result: &mut Sheet,
    ) {
        let mut first_row = 0;
        for index in 0..self.blurs.len() {
            let Blur { axis, stride } = self.blurs[index];
            let (rows, columns) = (
                stride * AXES[axis].y as usize,
                stride.cast_signed() * AXES[axis].x as isize,
            );
            if y < first_row + 2 * rows {
                return;
            }
            (y, first_row) = (y - rows, first_row + rows);
            self.find_clear_ways(y, axis, stride);
            if let [from, to, ..] = &mut self.rings[index..] {
                blur_row(
                    simd,
                    [
                        from.row(y - rows, -columns),
                        from.row(y, 0),
                        from.row(y + rows, columns),
                    ],
                    &self.clear,
                    to.row_mut(y),
                );
            }
        }
        let count = self.clear.len();
        let (colors, weights) = self.rings[self.blurs.len()]
            .row_mut(y)
            .split_at_mut(3 * count);
        for (span, weights) in weights.iter().enumerate() {
            let scale = f32x16::splat(simd, 1.0) / f32x16::from_slice(simd, weights);
            for channel in 0..3 {
                let color = &mut colors[span + channel * count];
                (f32x16::from_slice(simd, color) * scale).store_slice(color);
            }
        }
        if y >= first_row + 2 {
            self.finish_row(simd, y - 1, lights_walls, result);
        }
    }

    /// An obstacle takes the most that any cell that it touches has. But one that is partly open ground takes the
    /// least of those that it shares that with, so that no light shows beyond a thin wall.
    #[inline(always)]
    fn finish_row<S: Simd>(&self, simd: S, y: usize, lights_walls: bool, result: &mut Sheet) {
        let (ring, count) = (&self.rings[self.blurs.len()], self.clear.len());
        let (own, above, below) = (ring.row(y, 0), y - 1, y + 1);
        let sides = [
            [ring.row(y, 1), ring.row(below, 0), ring.row(below, -1)],
            [ring.row(y, -1), ring.row(above, 0), ring.row(above, 1)],
        ];
        let corners = if self.axis_count == 2 {
            [ring.row(above, -1), ring.row(below, 1)]
        } else {
            [own; 2]
        };
        let finished = result
            .rows_mut(self.area.min + IVec2::Y * y as i32)
            .as_chunks_mut::<LANES>()
            .0;
        for (span, links) in self.links[y * count..][..count].iter().enumerate() {
            for index in [span, span + count, span + 2 * count] {
                let mut lit = f32x16::from_slice(simd, &own[index]);
                if links.walls != 0 && lights_walls {
                    let mut most = lit;
                    for beside in sides.as_flattened().iter().chain(&corners) {
                        most = most.max(f32x16::from_slice(simd, &beside[index]));
                    }
                    lit = mask(simd, links.walls).select(most, lit);
                    if links.shared != [[0; 3]; 2] {
                        for (side, &shared) in
                            sides.as_flattened().iter().zip(links.shared.as_flattened())
                        {
                            lit = mask(simd, shared)
                                .select(lit.min(f32x16::from_slice(simd, &side[index])), lit);
                        }
                    }
                }
                lit.store_slice(&mut finished[index]);
            }
        }
    }

    #[inline(always)]
    fn find_clear_ways(&mut self, y: usize, axis: usize, stride: usize) {
        let count = self.clear.len();
        if axis == 1 {
            let links = &self.links[(y - stride) * count..][..2 * stride * count];
            for (span, clear) in self.clear.iter_mut().enumerate() {
                let mut ways = [u16::MAX; 2];
                for row in 0..stride {
                    ways = [
                        ways[0] & links[row * count + span].joined[1],
                        ways[1] & links[(row + stride) * count + span].joined[1],
                    ];
                }
                *clear = ways;
            }
            return;
        }
        if axis == 2 {
            for (span, clear) in self.clear.iter_mut().enumerate() {
                // The links that start this many steps on from each cell of the span.
                let joined = |steps: isize| {
                    let row = &self.links[y.wrapping_add_signed(steps) * count..][..count];
                    let around = (0..3).map(|it| {
                        row.get((span + it).wrapping_sub(1))
                            .map_or(0, |links| u64::from(links.joined[2]) << (it * LANES))
                    });
                    (around.sum::<u64>() >> (LANES.cast_signed() - steps)) as u16
                };
                let stride = stride.cast_signed();
                *clear = [-stride..0, 0..stride]
                    .map(|way| way.fold(u16::MAX, |all, it| all & joined(it)));
            }
            return;
        }
        // The bits of the spans before, at and after the one in hand.
        let row = &self.links[y * count..][..count];
        let mut joined = u64::from(row[0].joined[0]) << (2 * LANES);
        for (span, clear) in self.clear.iter_mut().enumerate() {
            joined = joined >> LANES
                | u64::from(row.get(span + 1).map_or(0, |it| it.joined[0])) << (2 * LANES);
            let runs = (1..stride).fold(joined, |runs, _| runs & runs >> 1);
            *clear = [(runs >> (LANES - stride)) as u16, (runs >> LANES) as u16];
        }
    }
}

/// The sums are not divided by three, as their weights grow alike.
#[inline(always)]
fn blur_row<S: Simd>(
    simd: S,
    [behind, own, ahead]: [&[[f32; LANES]]; 3],
    clear: &[[u16; 2]],
    blurred: &mut [[f32; LANES]],
) {
    let count = clear.len();
    for channel in 0..CHANNELS {
        let first = channel * count;
        let (behind, own, ahead) = (
            &behind[first..][..count],
            &own[first..][..count],
            &ahead[first..][..count],
        );
        for (span, blurred) in blurred[first..][..count].iter_mut().enumerate() {
            let own = f32x16::from_slice(simd, &own[span]);
            let back =
                mask(simd, clear[span][0]).select(f32x16::from_slice(simd, &behind[span]), own);
            let on = mask(simd, clear[span][1]).select(f32x16::from_slice(simd, &ahead[span]), own);
            (own + (back + on)).store_slice(blurred);
        }
    }
}

#[inline(always)]
fn mask<S: Simd>(simd: S, bits: u16) -> mask32x16<S> {
    mask32x16::from_bitmask(simd, bits.into())
}
