//! What each cell gives back, and which of its neighbours light spreads to. It is kept by chunk.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};
use glam::{DVec2, IVec2, Vec4};
use rustc_hash::FxHashMap;

use super::Albedos;
use super::diffuse::{AXES, Links};
use super::sheet::LANES;
use crate::grid::{CHUNK_SIDE, CellRect, centre_of, within_chunk};
use crate::obstacles::Obstacles;

const SIDE: usize = CHUNK_SIDE as usize;
/// About 10 MB.
const CAPACITY: usize = 2048;
/// A cell is packed into one word: red, green and blue with this many bits each, and then its weight.
const COLOR_BITS: u32 = 9;
const WHITE: f32 = 510.0;
/// A wall's face counts for this many cells of floor. It then gives half the bounce at its foot, where it fills half the
/// view.
const FACE_WEIGHT: f32 = 3.0;
/// A neighbour shares its ground with a cell that a polygon partly fills, if nothing lies between its centre and
/// this far into that cell.
const SHARED_DEPTH: f64 = 0.15;

#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub struct Surface {
    /// The mean colour of each cell's floor and faces, and their weight.
    reflectance: [[u32; SIDE]; SIDE],
    links: [[Links; SIDE / LANES]; SIDE],
    /// The cells that must be worked out again.
    stale: CellRect,
}

#[derive(Clone, Debug, Default)]
pub struct Surfaces {
    chunks: FxHashMap<IVec2, Box<Surface>>,
}

impl Surfaces {
    #[inline]
    pub fn invalidate(&mut self, area: CellRect) {
        if area.blocks(CHUNK_SIDE).area() > CAPACITY as u64 {
            return self.chunks.clear();
        }
        for (place, part) in area.by_chunk() {
            if let Some(surface) = self.chunks.get_mut(&place) {
                surface.stale = surface.stale.union(part);
            }
        }
    }

    /// Makes every chunk of `area` right.
    pub fn update(&mut self, area: CellRect, obstacles: &Obstacles, albedos: &Albedos) {
        if self.chunks.len() > CAPACITY {
            self.chunks.clear();
        }
        for place in area.blocks(CHUNK_SIDE).cells() {
            let surface = self.chunks.entry(place).or_insert_with(|| {
                Box::new(Surface {
                    stale: CellRect::of_block(place, CHUNK_SIDE),
                    ..Surface::default()
                })
            });
            for cell in std::mem::take(&mut surface.stale).cells() {
                surface.read(cell, obstacles, albedos);
            }
        }
    }

    #[inline]
    pub fn chunk(&self, place: IVec2) -> &Surface {
        &self.chunks[&place]
    }
}

impl Surface {
    /// This `share` of the `light` on the span from `start`, as its surfaces give it back: in their colours and times their
    /// weights. Those weights come last.
    #[inline(always)]
    pub fn reflect<S: Simd>(
        &self,
        simd: S,
        start: IVec2,
        light: [f32x16<S>; 3],
        share: f32,
    ) -> [f32x16<S>; 4] {
        let (x, y) = within_chunk(start);
        let packed = u32x16::from_slice(simd, &self.reflectance[y][x..][..LANES]);
        let weight: f32x16<S> = (packed >> (3 * COLOR_BITS)).cast_signed().to_float();
        let mut reflected = [weight; 4];
        for (channel, light) in light.into_iter().enumerate() {
            let color: f32x16<S> = (packed >> (channel as u32 * COLOR_BITS)
                & ((1 << COLOR_BITS) - 1))
                .cast_signed()
                .to_float();
            reflected[channel] = light.max(0.0) * color * (weight * (share / WHITE));
        }
        reflected
    }

    #[inline(always)]
    pub fn links(&self, start: IVec2) -> Links {
        let (x, y) = within_chunk(start);
        self.links[y][x / LANES]
    }

    fn read(&mut self, cell: IVec2, obstacles: &Obstacles, albedos: &Albedos) {
        let is_wall = obstacles.cells().contains(cell);
        let (neighbours, is_open) = (obstacles.tiling().neighbours(), |step: IVec2| {
            !obstacles.cells().contains(cell + step)
        });
        // A face is lit as the ground at its foot is, and gives its light back there. So none gets behind it.
        let faces = (neighbours
            .iter()
            .filter(|&&step| !is_open(step) && obstacles.is_terrain(cell + step)))
        .map(|&step| albedos.get(cell + step).extend(1.0) * FACE_WEIGHT);
        let reflectance = if is_wall {
            Vec4::W
        } else {
            albedos.get(cell).extend(1.0) + faces.sum::<Vec4>()
        };

        let (x, y) = within_chunk(cell);
        let color = (reflectance.truncate() * (WHITE / reflectance.w) + 0.5).as_uvec3();
        let fields = color.extend(reflectance.w as u32).to_array();
        self.reflectance[y][x] = fields
            .into_iter()
            .rfold(0, |word, it| word << COLOR_BITS | it);
        let links = &mut self.links[y][x / LANES];
        let put = |bits: &mut u16, is_set: bool| {
            *bits = *bits & !(1 << (x % LANES)) | u16::from(is_set) << (x % LANES)
        };
        put(&mut links.walls, is_wall);
        let is_partial = is_wall && !obstacles.is_full(cell);
        for (axis, step) in AXES.into_iter().enumerate().take(neighbours.len() / 2) {
            // Only light that a filter has tinted bounces behind it.
            let is_alike = || obstacles.filters.get(cell) == obstacles.filters.get(cell + step);
            put(
                &mut links.joined[axis],
                !is_wall && is_open(step) && is_alike(),
            );
            for (shared, step) in links.shared.iter_mut().zip([step, -step]) {
                let inside = || centre_of(cell) + DVec2::from(step) * (0.5 - SHARED_DEPTH);
                put(
                    &mut shared[axis],
                    is_partial
                        && is_open(step)
                        && !obstacles.crosses_shape(
                            centre_of(cell + step),
                            inside(),
                            obstacles.sight_mask(),
                            false,
                        ),
                );
            }
        }
    }
}
