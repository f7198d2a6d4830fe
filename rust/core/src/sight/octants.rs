//! Drives the wavefront among bevelled walls.
//!
//! In an octant, a diamond hides just the rays that cross the middle of its cell. So the cells at one distance along the
//! main axis split the rays evenly, as a diagonal of squares does, and the same wavefront passes them. A step is one
//! such distance, and each lane is one cell aside. The eight octants go in step, outward in *shells* of 32 steps.

use fearless_simd::prelude::*;
use smallvec::SmallVec;

use super::CellSet;
use super::seam::Seam;
use super::sweep::{Cast, Opening, STRIP, Strip};
use super::wavefront::{EVERY_RAY, NO_RAYS, Rays, Wavefront, Wedges};
use crate::grid::ChunkBits;

const SIDE: usize = STRIP as usize;
/// The most lanes of a vector.
const LANES: usize = 16;

/// The same square of each mirrored quadrant.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
struct Block {
    walls: [ChunkBits; 4],
    in_sight: [ChunkBits; 4],
}

/// The octants whose main axis is X, and then those of Y.
type Fronts<S> = [Wavefront<S>; 8];

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub struct OctantSweep {
    /// By [`index_of`].
    blocks: Vec<Block>,
    /// What each step of a shell passed on from one group of lanes to the next. Only the last lane counts.
    handed_on: Vec<[Rays<[i32; LANES]>; 8]>,
}

impl OctantSweep {
    #[inline(always)]
    pub fn cast<S: Simd>(&mut self, simd: S, cast: &Cast, seam: &mut Seam, seen: &mut CellSet) {
        let lanes = S::u32s::LEN;
        self.blocks.clear();
        self.handed_on.resize(
            SIDE,
            [Rays {
                low: [0; _],
                high: [0; _],
            }; 8],
        );
        let mut first = Wavefront::new(simd, EVERY_RAY);
        first.advance::<false>(
            NO_RAYS,
            &Wedges::new(S::f32s::from_fn(simd, |it| it as f32), 0.0),
            S::mask32s::splat(simd, true),
        );
        // For each group of lanes, unless no ray reaches it.
        let mut groups = SmallVec::<[Option<Fronts<S>>; 8]>::new();
        groups.push(Some([first; 8]));
        let mut shells = 0;
        while groups.iter().any(Option::is_some) {
            self.read_shell(simd, cast, shells);
            groups.resize((shells + 1) * SIDE / lanes + 1, None);
            let mut entering = 0;
            for group in 0..groups.len() - 1 {
                if let [own, next, ..] = &mut groups[group..] {
                    entering =
                        self.sweep_group(simd, cast, (shells, group * lanes), entering, own, next);
                }
            }
            shells += 1;
        }
        self.emit(simd, cast, shells, seam, seen);
    }

    #[inline(always)]
    fn read_shell<S: Simd>(&mut self, simd: S, cast: &Cast, shell: usize) {
        self.blocks.resize_with((shell + 1).pow(2), Block::default);
        for (x, y) in (0..=shell)
            .map(|y| (shell, y))
            .chain((0..shell).map(|x| (x, shell)))
        {
            for (quadrant, walls) in self.blocks[index_of(x, y)].walls.iter_mut().enumerate() {
                for (rows, top) in walls
                    .chunks_mut(S::u32s::LEN)
                    .zip((y * SIDE..).step_by(S::u32s::LEN))
                {
                    cast.read(simd, quadrant, x as i32, top as i32)
                        .store_slice(rows);
                }
            }
        }
        if shell == 0 {
            let Block { walls, in_sight } = &mut self.blocks[0];
            for quadrant in 0..4 {
                walls[quadrant][0] &= !1;
                in_sight[quadrant][0] = 1;
            }
        }
    }

    /// Takes the lanes from `aside` through `shell`. `entering` has a bit for each step at which the group before may have
    /// handed rays on, and it gives the same for the `next`.
    #[inline(always)]
    fn sweep_group<S: Simd>(
        &mut self,
        simd: S,
        cast: &Cast,
        (shell, aside): (usize, usize),
        entering: u32,
        own: &mut Option<Fronts<S>>,
        next: &mut Option<Fronts<S>>,
    ) -> u32 {
        let (lanes, origin) = (S::u32s::LEN, shell * SIDE);
        let farthest = cast.reach.farthest_at(aside as i32);
        let steps = origin.max(aside).max(1)..(origin + SIDE).min((farthest + 1) as usize);
        if steps.is_empty() || own.is_none() && entering == 0 {
            *own = None;
            return 0;
        }
        let mut fronts = own.take().unwrap_or([Wavefront::new(simd, NO_RAYS); 8]);
        let (wide, tall, shift) = (
            index_of(shell, aside / SIDE),
            index_of(aside / SIDE, shell),
            aside % SIDE,
        );
        let zero = S::u32s::splat(simd, 0);
        let (mut walls, mut in_sight) = ([zero; 4], [zero; 4]);
        for (walls, rows) in walls.iter_mut().zip(&self.blocks[wide].walls) {
            *walls = S::u32s::from_slice(simd, &rows[shift..][..lanes]);
        }
        let places = S::f32s::from_fn(simd, |lane| lane as f32) + aside as f32;
        let (tall, mut leaving, mut is_dark) = (&mut self.blocks[tall], 0, false);
        for step in steps.clone() {
            let (wedges, bit) = (Wedges::new(places, step as f32), step % SIDE);
            let (probe, handed_on) = (zero + (1 << bit), &mut self.handed_on[bit]);
            let (is_entered, mut reached) = (-((entering >> bit & 1) as i32), zero.cast_signed());
            for quadrant in 0..4 {
                let [along_x, along_y] = [
                    fronts[quadrant].at_centre(&wedges),
                    fronts[quadrant + 4].at_centre(&wedges),
                ];
                in_sight[quadrant] = along_x.select(in_sight[quadrant] | probe, in_sight[quadrant]);
                tall.in_sight[quadrant][bit] |= (along_y.to_bitmask() as u32) << shift;
                let row = !tall.walls[quadrant][bit] >> shift & ((1 << lanes) - 1);
                let open = [
                    (walls[quadrant] & probe).simd_eq(zero),
                    S::mask32s::from_bitmask(simd, row.into()),
                ];
                for (octant, open) in [(quadrant, open[0]), (quadrant + 4, open[1])] {
                    let Rays { low, high } = &mut handed_on[octant];
                    let rays = Rays {
                        low: low[lanes - 1] & is_entered,
                        high: high[lanes - 1] & is_entered,
                    };
                    reached |= fronts[octant].reached();
                    let onward = fronts[octant].advance::<false>(rays, &wedges, open);
                    onward.low.store_slice(&mut low[..lanes]);
                    onward.high.store_slice(&mut high[..lanes]);
                }
            }
            let alive = reached.simd_gt(0).to_bitmask();
            leaving |= ((alive >> (lanes - 1)) as u32) << bit;
            is_dark = alive == 0 && entering >> bit == 0;
            if is_dark {
                break;
            }
        }
        for (rows, in_sight) in self.blocks[wide].in_sight.iter_mut().zip(in_sight) {
            let rows = &mut rows[shift..][..lanes];
            (S::u32s::from_slice(simd, rows) | in_sight).store_slice(rows);
        }
        // The next group starts on the diagonal, with what this one passes on there.
        let diagonal = aside + lanes - 1;
        if steps.contains(&diagonal) && leaving >> (diagonal % SIDE) & 1 != 0 {
            let mut first = fronts;
            for (front, Rays { low, high }) in
                first.iter_mut().zip(&self.handed_on[diagonal % SIDE])
            {
                *front = Wavefront::new(
                    simd,
                    Rays {
                        low: low[lanes - 1],
                        high: high[lanes - 1],
                    },
                );
            }
            *next = Some(first)
                .filter(|_| cast.reach.farthest_at(diagonal as i32 + 1) > diagonal as i32);
        }
        *own = (!is_dark && steps.end as i32 <= farthest).then_some(fronts);
        leaving
    }

    #[inline(always)]
    fn emit<S: Simd>(
        &self,
        simd: S,
        cast: &Cast,
        shells: usize,
        seam: &mut Seam,
        seen: &mut CellSet,
    ) {
        let (lanes, size) = (S::u32s::LEN, cast.reach.half_size.as_usizevec2() + 1);
        seen.reset(cast.source, lanes as i32);
        for top in (0..size.y.min(shells * SIDE)).step_by(lanes) {
            let above = if top == 0 {
                Opening::CLOSED
            } else {
                Opening::ALL
            };
            let mut band = cast.band(
                simd,
                top as i32,
                above,
                S::u32s::from_fn(simd, |it| it as u32),
            );
            for strip in 0..size.x.div_ceil(SIDE).min(shells) {
                let (block, zero) = (
                    &self.blocks[index_of(strip, top / SIDE)],
                    S::u32s::splat(simd, 0),
                );
                let mut strips = [Strip::<S> {
                    walls: zero,
                    in_sight: zero,
                }; 4];
                for (quadrant, strip) in strips.iter_mut().enumerate() {
                    strip.walls =
                        S::u32s::from_slice(simd, &block.walls[quadrant][top % SIDE..][..lanes]);
                    strip.in_sight =
                        S::u32s::from_slice(simd, &block.in_sight[quadrant][top % SIDE..][..lanes]);
                }
                cast.emit::<S, true>(&mut band, strip as i32, &strips, seam, seen);
            }
        }
    }
}

/// Numbers the blocks shell by shell.
#[inline(always)]
fn index_of(x: usize, y: usize) -> usize {
    if x >= y { x * x + y } else { y * y + y + 1 + x }
}
