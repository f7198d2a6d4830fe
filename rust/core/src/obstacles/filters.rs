//! Cells that tint the light that crosses them.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{IVec2, Vec2, Vec3};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::grid::{
    CHUNK_SIDE, CellRect, ChunkBits, Points, Tiling, bits_between, chunk_of, set_bits, within_chunk,
};

const SIDE: usize = CHUNK_SIDE as usize;

#[derive(Clone, Debug, Default)]
struct Chunk {
    present: ChunkBits,
    colors: [[Vec3; SIDE]; SIDE],
}

#[derive(Clone, Debug, Default)]
pub struct Filters {
    chunks: FxHashMap<IVec2, Box<Chunk>>,
    /// The filters of the cells that have several.
    stacks: FxHashMap<IVec2, SmallVec<[Vec3; 2]>>,
}

impl Filters {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    #[inline]
    pub fn get(&self, cell: IVec2) -> Option<Vec3> {
        let (chunk, (x, y)) = (self.chunks.get(&chunk_of(cell))?, within_chunk(cell));
        (chunk.present[y] >> x & 1 != 0).then_some(chunk.colors[y][x])
    }

    pub fn place(&mut self, cell: IVec2, mut color: Vec3) {
        if let Some(first) = self.get(cell) {
            let stack = self.stacks.entry(cell).or_insert(smallvec![first]);
            stack.push(color);
            // Products round, so only a fixed order gives one result.
            stack.sort_unstable_by_key(|it| it.to_array().map(f32::to_bits));
            color = stack.iter().product();
        }
        self.set(cell, Some(color));
    }

    pub fn lift(&mut self, cell: IVec2, color: Vec3) {
        let mut stack = self.stacks.remove(&cell).unwrap_or_default();
        (stack.iter().position(|&it| it == color)).map(|index| stack.remove(index));
        self.set(cell, stack.iter().copied().reduce(|a, b| a * b));
        if stack.len() > 1 {
            self.stacks.insert(cell, stack);
        }
    }

    /// Whether `area` holds a filter.
    #[inline]
    pub fn any_in(&self, area: CellRect) -> bool {
        !self.is_empty() && self.parts(area).any(|(.., rows)| rows != [0; SIDE])
    }

    /// Multiplies `light` by the filters on the way from `source` to each of the sixteen cells from
    /// `start`, which counts from `source`.
    #[inline(always)]
    pub fn tint<S: Simd>(
        &self,
        simd: S,
        tiling: Tiling,
        source: IVec2,
        start: IVec2,
        light: &mut [f32x16<S>; 3],
    ) {
        let targets = Points::row(simd, start.as_vec2());
        // How far a cell reaches to either side of each segment, in sixths of a cell over the segment's length.
        let (widths, half_rows) = if tiling.is_square() {
            ((targets.x.abs() + targets.y.abs()) * 3.0, 1)
        } else {
            let across = |corner: [f32; 2]| targets.dot(corner.into()).abs();
            (
                across([4.0, 2.0])
                    .max(across([2.0, 4.0]))
                    .max(across([2.0, -2.0])),
                2,
            )
        };
        let (left, right) = (targets.x.min(0.0), targets.x.max(0.0));
        let (first, last, rows) = (start.x.min(0), (start.x + 15).max(0), start.y.abs());
        for row in 0..=rows {
            // The segments are within these columns while they cross the row.
            let column = |x: i32, side: i32| {
                x * (2 * row + side * half_rows).clamp(0, 2 * rows) / (2 * rows)
            };
            let (from, to) = if rows == 0 {
                (first, last)
            } else {
                let (low, high) = (start.x, start.x + 15);
                (
                    (column(low, -1).min(column(low, 1)) - 1).max(first),
                    (column(high, -1).max(column(high, 1)) + 1).min(last),
                )
            };
            let y = row * start.y.signum();
            let run = CellRect::new(IVec2::new(from, y), IVec2::new(to, y) + 1).moved(source);
            for (place, part) in run.by_chunk() {
                let Some(chunk) = self.chunks.get(&place) else {
                    continue;
                };
                let (x, line) = within_chunk(part.min);
                let wanted = bits_between(x as i32, x as i32 + part.size().x);
                for x in set_bits(chunk.present[line] & wanted) {
                    let offset = Vec2::new((place.x * CHUNK_SIDE + x - source.x) as f32, y as f32);
                    let lean = targets.dot(offset.perp() * 6.0).abs();
                    let mut is_between = left.simd_le(offset.x) & right.simd_ge(offset.x);
                    if row == rows {
                        is_between &= targets.x.simd_ne(offset.x);
                    }
                    let crosses = is_between & lean.simd_lt(widths);
                    let is_source = offset == Vec2::ZERO;
                    let color = if is_source {
                        Vec3::ONE
                    } else {
                        chunk.colors[line][x as usize]
                    };
                    for (light, factor) in light.iter_mut().zip(color.to_array()) {
                        *light = crosses.select(*light * factor, *light);
                        // A segment can run along the side between two hexagons, and then takes half of each.
                        if !tiling.is_square() {
                            *light = (is_between & lean.simd_eq(widths))
                                .select(*light * factor.sqrt(), *light);
                        }
                    }
                }
            }
        }
    }

    /// Adds the filters of `area` to `panes`, with squares joined into rectangles of one colour. They count
    /// from the top left of the cell `origin`.
    pub fn find_panes(&self, tiling: Tiling, area: CellRect, origin: IVec2, panes: &mut Vec<Pane>) {
        for (place, chunk, mut left) in self.parts(area) {
            for top in 0..SIDE {
                while left[top] != 0 {
                    let first = left[top].trailing_zeros() as usize;
                    let color = chunk.colors[top][first];
                    let matches = |x: usize, y: usize| {
                        left[y] >> x & 1 != 0
                            && chunk.colors[y][x] == color
                            && (tiling.is_square() || (x, y) == (first, top))
                    };
                    let end = (first..SIDE).find(|&x| !matches(x, top)).unwrap_or(SIDE);
                    let bottom = (top..SIDE).find(|&y| !(first..end).all(|x| matches(x, y)));
                    let bottom = bottom.unwrap_or(SIDE);
                    for row in &mut left[top..bottom] {
                        *row &= !bits_between(first as i32, end as i32);
                    }
                    let [min, max] = [(first, top), (end, bottom)].map(|(x, y)| {
                        let corner = place * CHUNK_SIDE + IVec2::new(x as i32, y as i32);
                        (corner - origin).as_vec2()
                    });
                    let density = color.max(Vec3::splat(1e-4)).map(f32::log2);
                    panes.push(Pane { min, max, density });
                }
            }
        }
    }

    /// Each chunk with filters that `area` touches, and the bits of those in `area`.
    fn parts(&self, area: CellRect) -> impl Iterator<Item = (IVec2, &Chunk, ChunkBits)> {
        area.blocks(CHUNK_SIDE).cells().filter_map(move |place| {
            let (chunk, wanted) = (&**self.chunks.get(&place)?, area.bits_in(place));
            Some((
                place,
                chunk,
                std::array::from_fn(|y| chunk.present[y] & wanted[y]),
            ))
        })
    }

    fn set(&mut self, cell: IVec2, color: Option<Vec3>) {
        let (chunk, (x, y)) = (
            self.chunks.entry(chunk_of(cell)).or_default(),
            within_chunk(cell),
        );
        chunk.present[y] = chunk.present[y] & !(1 << x) | u32::from(color.is_some()) << x;
        chunk.colors[y][x] = color.unwrap_or_default();
        if chunk.present == [0; SIDE] {
            self.chunks.remove(&chunk_of(cell));
        }
    }
}

/// A rectangle of filter or one six-sided cell of it, from the top left of a light's cell. `shadows.gdshaderinc` has the same formula.
#[derive(Clone, Copy, Debug)]
pub struct Pane {
    pub min: Vec2,
    pub max: Vec2,
    /// The base-2 logarithm of what one cell lets through.
    pub density: Vec3,
}

impl Pane {
    /// How many cells of it lie on the `way` from `source`. Squares are counted along the way's longer axis.
    pub fn depth(&self, tiling: Tiling, source: Vec2, way: Vec2) -> f32 {
        // The share of the way that lies within three pairs of lines, each given by its normal over its half width.
        let share = |normals: [Vec2; 3]| {
            let [middle, run] = [self.min.midpoint(self.max) - source, way]
                .map(|it| Vec3::from(normals.map(|normal| normal.dot(it))));
            let per_run = Vec3::select(
                run.abs().cmplt(Vec3::splat(1e-6)),
                Vec3::splat(1e6),
                run.recip(),
            );
            let [first, second] = [middle - 1.0, middle + 1.0].map(|it| it * per_run);
            (first.max(second).min_element().min(1.0) - first.min(second).max_element().max(0.0))
                .max(0.0)
        };
        if tiling.is_square() {
            let Vec2 { x, y } = 2.0 / (self.max - self.min);
            share([Vec2::X * x, Vec2::Y * y, Vec2::ZERO]) * way.abs().max_element()
        } else {
            share(tiling.slabs()) * (tiling.metric() * way).length()
        }
    }
}
