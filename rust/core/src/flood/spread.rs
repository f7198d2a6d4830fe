//! Mends the levels of a stack of floors, a span at a time, after sources or obstacles changed.
//!
//! Every step costs at least one level, so no cells can keep each other lit. First each cell that neither a
//! source nor a neighbour supports is made dark, with all that depend on it. Then light flows back.

use std::collections::VecDeque;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64, u32x16};
use glam::{IVec2, UVec2, Vec3};
use rustc_hash::FxHashMap;

use super::field::{Chunk, SIDE, SPAN, Seeds, Spans};
use super::vectors::{choose, lit_lanes, repeated, rows_meeting, span_of};
use super::{FloodRules, Floor, Levels, STEPS};
use crate::grid::{CHUNK_SIDE, CellRect, ChunkBits, chunk_of, set_bits, within_chunk};
use crate::obstacles::Filters;
use crate::simd;

/// Masks of the channels of one cell's levels.
pub const LAMP_CHANNELS: u32 = u32::from_ne_bytes([255, 255, 255, 0]);
pub const SKY_CHANNEL: u32 = !LAMP_CHANNELS;

/// The spans that wait to be visited, by floor and chunk, in the order in which those came.
#[derive(Clone, Debug, Default)]
pub struct WorkList {
    order: VecDeque<(usize, IVec2)>,
    spans: FxHashMap<(usize, IVec2), Spans>,
}

impl WorkList {
    #[inline]
    pub fn add(&mut self, floor: usize, place: IVec2, spans: Spans) {
        if spans != 0 {
            let waiting = self.spans.entry((floor, place)).or_default();
            self.order.extend((*waiting == 0).then_some((floor, place)));
            *waiting |= spans;
        }
    }

    fn pop(&mut self) -> Option<(usize, IVec2, Spans)> {
        let (floor, place) = self.order.pop_front()?;
        Some((floor, place, self.spans.remove(&(floor, place))?))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Spreader {
    /// The spans whose levels may be too high or too low.
    pub doubted: WorkList,
    /// Those whose levels may only be too low.
    pub dimmed: WorkList,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Darken,
    Relight,
}

impl Spreader {
    /// Makes every level of these `channels` right again.
    #[inline]
    pub fn mend(&mut self, floors: &mut [Floor], channels: u32) {
        if self.doubted.order.is_empty() && self.dimmed.order.is_empty() {
            return;
        }
        dispatch!(simd::level(), simd => {
            while let Some((floor, place, spans)) = self.doubted.pop() {
                let darkened = visit_chunk(simd, Phase::Darken, floors, (floor, place, spans), channels, &mut self.doubted);
                self.dimmed.add(floor, place, spans | darkened);
            }
            while let Some(task) = self.dimmed.pop() {
                visit_chunk(simd, Phase::Relight, floors, task, channels, &mut self.dimmed);
            }
        });
    }
}

/// Mends some spans of a chunk, and all there that follows from them. It adds to `work` what may follow in
/// other chunks, and gives the spans that it changed.
#[inline(always)]
fn visit_chunk<S: Simd>(
    simd: S,
    phase: Phase,
    floors: &mut [Floor],
    (floor, place, mut waiting): (usize, IVec2, Spans),
    channels: u32,
    work: &mut WorkList,
) -> Spans {
    let (lower, rest) = floors.split_at_mut(floor);
    let Some((own, upper)) = rest.split_first_mut() else {
        return 0;
    };
    let (corner, obstacles) = (place * CHUNK_SIDE, &*own.obstacles);
    let mut walls = ChunkBits::default();
    walls.copy_from_slice(obstacles.cells().rows_of(place));
    // The floors below and above, each with the cells where there is an opening to it.
    let mut openings = [ChunkBits::default(); 2];
    let mut inflows = [None, None];
    for (side, other) in [lower.last(), upper.first()].into_iter().enumerate() {
        let Some(other) = other else { continue };
        openings[side] = if side == 0 { &*own } else { other }.openings(corner);
        if openings[side] != [0; SIDE]
            && let Some(chunk) = other.flood.field.chunk(place)
        {
            let outlets = other.outlets(corner);
            inflows[side] = Some((
                chunk,
                std::array::from_fn(|y| openings[side][y] & outlets[y] & !walls[y]),
            ));
        }
    }
    let flood = &mut *own.flood;
    if phase == Phase::Relight {
        flood.field.chunk_mut(place);
    }
    let Some((chunk, beside, seeds)) = flood.field.around(place, obstacles.tiling()) else {
        return 0;
    };
    let area = CellRect::of_block(place, CHUNK_SIDE);
    let surroundings = Surroundings {
        corner,
        is_axial: !obstacles.tiling().is_square(),
        rules: flood.rules,
        walls,
        beside,
        inflows,
        seeds,
        filters: Some(&obstacles.filters).filter(|it| it.any_in(area)),
    };

    // Sweeps go down and up in turn, so that light crosses the chunk in one.
    let (mut changed, mut changed_cells, mut is_down) = (0, ChunkBits::default(), true);
    let mut ahead = Spans::MAX;
    while waiting != 0 {
        if waiting & ahead == 0 {
            (is_down, ahead) = (!is_down, Spans::MAX);
        }
        let span = if is_down {
            (waiting & ahead).trailing_zeros()
        } else {
            (waiting & ahead).ilog2()
        };
        let bit: Spans = 1 << span;
        (waiting, ahead) = (waiting & !bit, if is_down { !(bit - 1) } else { bit - 1 });
        let (x, y) = (span as usize / SIDE % 2 * SPAN, span as usize % SIDE);
        let lanes = surroundings.mend_span(simd, phase, chunk, (x, y), channels);
        if lanes != 0 {
            let touches_middle = lanes >> if x == 0 { SPAN - 1 } else { 0 } & 1 != 0;
            waiting |= (bit >> 1) * Spans::from(y > 0);
            waiting |= (bit << 1) * Spans::from(y < SIDE - 1);
            let across = bit.rotate_left(SIDE as u32) * Spans::from(touches_middle);
            waiting |= across;
            if surroundings.is_axial {
                waiting |= if x == 0 {
                    (across >> 1) * Spans::from(y > 0)
                } else {
                    (across << 1) * Spans::from(y < SIDE - 1)
                };
            }
            (changed, changed_cells[y]) = (changed | bit, changed_cells[y] | lanes << x);
            flood.writes += u64::from(lanes.count_ones());
        }
    }
    if changed == 0 {
        return 0;
    }

    for (step, spans) in STEPS.into_iter().zip(spans_beside(
        simd,
        changed,
        &changed_cells,
        surroundings.is_axial,
    )) {
        work.add(floor, place + step, spans);
    }
    for (other, openings) in [floor.wrapping_sub(1), floor + 1]
        .into_iter()
        .zip(&openings)
    {
        let rows = rows_meeting(simd, &changed_cells, openings);
        work.add(other, place, changed & (rows | rows << SIDE));
    }
    let (columns, rows) = (
        changed_cells.iter().fold(0, |all, it| all | it),
        (changed | changed >> SIDE) as u32,
    );
    let min = UVec2::new(columns.trailing_zeros(), rows.trailing_zeros()).as_ivec2();
    let max = UVec2::new(columns.ilog2(), rows.ilog2()).as_ivec2();
    flood.note_change(CellRect::new(min, max + 1).moved(corner));
    changed
}

/// In the order of [`STEPS`], the spans of other chunks that have a neighbour among the `cells` of these `spans`.
#[inline(always)]
fn spans_beside<S: Simd>(simd: S, spans: Spans, cells: &ChunkBits, is_axial: bool) -> [Spans; 6] {
    let (first_rows, last): (Spans, _) = (1 | 1 << SIDE, SIDE - 1);
    let (left, right) = (
        rows_meeting(simd, cells, &[1; SIDE]),
        rows_meeting(simd, cells, &[1 << last; SIDE]),
    );
    let (top, bottom) = (spans & first_rows, spans >> last & first_rows);
    if !is_axial {
        return [left << SIDE, right, top << last, bottom, 0, 0];
    }
    [
        (left | left << 1) << SIDE,
        right | right >> 1,
        (top | top << SIDE) << last,
        bottom | bottom >> SIDE,
        (right & 1) << last,
        left >> last << SIDE,
    ]
}

/// All that decides the levels of a chunk, but for its own.
struct Surroundings<'a> {
    corner: IVec2,
    /// Whether cells have six neighbours.
    is_axial: bool,
    rules: FloodRules,
    walls: ChunkBits,
    /// In the order of [`STEPS`].
    beside: [Option<&'a Chunk>; 6],
    /// The same chunk of the floors below and above, each with the cells that its light can step into.
    inflows: [Option<(&'a Chunk, ChunkBits)>; 2],
    seeds: &'a Seeds,
    /// Unless the chunk has none.
    filters: Option<&'a Filters>,
}

impl Surroundings<'_> {
    /// Mends the span from the cell `(x, y)` of `chunk`, and gives a bit for each cell that changed.
    #[inline(always)]
    fn mend_span<S: Simd>(
        &self,
        simd: S,
        phase: Phase,
        chunk: &mut Chunk,
        (x, y): (usize, usize),
        channels: u32,
    ) -> u32 {
        let dark = u8x64::splat(simd, 0);
        let before = span_of(simd, chunk, x, y);
        if phase == Phase::Darken && lit_lanes(before) == 0 {
            return 0;
        }
        let [left, right, up, down, ..] = self.beside;
        let (left, right) = if x == 0 {
            (left, Some(&*chunk))
        } else {
            (Some(&*chunk), right)
        };
        let left = repeated(
            simd,
            left.map_or(Levels::ZERO, |it| it.levels[y][(x + SIDE - 1) % SIDE]),
        );
        let right = repeated(
            simd,
            right.map_or(Levels::ZERO, |it| it.levels[y][(x + SPAN) % SIDE]),
        );
        let mut from_outside = dark;
        for (other, row) in [
            (if y == 0 { up } else { Some(&*chunk) }, y + SIDE - 1),
            (if y == SIDE - 1 { down } else { Some(&*chunk) }, y + 1),
        ] {
            if let Some(other) = other {
                from_outside = from_outside.max(span_of(simd, other, x, row % SIDE));
            }
        }
        if self.is_axial {
            let (x, y) = (x as i32, y as i32);
            let span = |y: i32| {
                self.chunk_at(chunk, IVec2::new(x, y))
                    .map_or(dark, |it| span_of(simd, it, x as usize, y as usize % SIDE))
                    .bitcast::<u32x16<S>>()
            };
            let cell = |cell: IVec2| {
                let (x, y) = within_chunk(cell);
                repeated(
                    simd,
                    self.chunk_at(chunk, cell)
                        .map_or(Levels::ZERO, |it| it.levels[y][x]),
                )
            };
            let up_right = span(y - 1).slide::<1>(cell(IVec2::new(x + SPAN as i32, y - 1)));
            let down_left = cell(IVec2::new(x - 1, y + 1)).slide::<15>(span(y + 1));
            from_outside = from_outside
                .max(up_right.bitcast::<u8x64<S>>())
                .max(down_left.bitcast::<u8x64<S>>());
        }
        for (other, passable) in self.inflows.iter().flatten() {
            let lamps = choose(simd, passable[y] >> x, LAMP_CHANNELS, 0);
            from_outside = from_outside.max(span_of(simd, other, x, y) & lamps);
        }
        let wall_cost = if self.rules.wall_cost == 0 {
            u8::MAX
        } else {
            self.rules.wall_cost
        };
        let (wall_cost, one) = (
            u32::from_ne_bytes([wall_cost; 4]),
            u32::from_ne_bytes([1; 4]),
        );
        let (costs, sources) = (
            choose(simd, self.walls[y] >> x, wall_cost, one),
            self.sources(simd, chunk, x, y),
        );
        let wanted: u8x64<S> = u32x16::splat(simd, channels).bitcast();

        let mut levels = before;
        loop {
            let cells: u32x16<S> = levels.bitcast();
            let sideways = left
                .slide::<15>(cells)
                .bitcast::<u8x64<S>>()
                .max(cells.slide::<1>(right).bitcast::<u8x64<S>>());
            let mut entering = from_outside.max(sideways).saturating_sub(costs);
            if let Some(filters) = self.filters {
                filter(
                    filters,
                    self.cell(x, y),
                    bytemuck::cast_slice_mut(entering.as_mut_slice()),
                );
            }
            let supported = entering.max(sources);
            let next = match phase {
                Phase::Darken => (levels & wanted).simd_gt(supported).select(dark, levels),
                Phase::Relight => levels.max(supported & wanted),
            };
            if lit_lanes(next ^ levels) == 0 {
                break;
            }
            levels = next;
        }
        let changed = lit_lanes(levels ^ before);
        if changed != 0 {
            levels.store_slice(bytemuck::cast_slice_mut(&mut chunk.levels[y][x..][..SPAN]));
        }
        changed
    }

    /// The chunk that holds `cell`, which counts from the top left of the `own` one.
    #[inline(always)]
    fn chunk_at<'a>(&'a self, own: &'a Chunk, cell: IVec2) -> Option<&'a Chunk> {
        STEPS
            .iter()
            .position(|&it| it == chunk_of(cell))
            .map_or(Some(own), |it| self.beside[it])
    }

    /// What the cells of a span have whatever their neighbours have.
    #[inline(always)]
    fn sources<S: Simd>(&self, simd: S, chunk: &Chunk, x: usize, y: usize) -> u8x64<S> {
        let sky = u32::from_ne_bytes([0, 0, 0, self.rules.levels]);
        let mut sources = choose(simd, chunk.under_sky[y] >> x, sky, 0);
        for lane in set_bits(u32::from((chunk.seeded[y] >> x) as u16)) {
            let seeds = &self.seeds[&self.cell(x + lane as usize, y)];
            let most = seeds.iter().copied().fold(Levels::ZERO, Levels::max);
            sources |= choose(simd, 1 << lane, u32::from_ne_bytes(most.to_array()), 0);
        }
        sources
    }

    #[inline(always)]
    fn cell(&self, x: usize, y: usize) -> IVec2 {
        self.corner + IVec2::new(x as i32, y as i32)
    }
}

/// Dims the `levels` that enter the cells from `first` on by those cells' filters.
fn filter(filters: &Filters, first: IVec2, levels: &mut [Levels]) {
    for (levels, x) in levels
        .iter_mut()
        .zip(first.x..)
        .filter(|it| *it.0 != Levels::ZERO)
    {
        // A product that is whole on paper must not fall short by a rounding.
        let filtered =
            |it: Vec3| (levels.as_vec4() * it.extend(it.max_element()) + 1e-4).as_u8vec4();
        *levels = filters.get(first.with_x(x)).map_or(*levels, filtered);
    }
}
