//! Reads levels out of the field, with the walls lit.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, mask32x16, u8x64, u32x16};
use glam::{IVec2, U8Vec4, Vec3};

use super::field::Field;
use super::{Flood, Levels, Sky};
use crate::grid::{CHUNK_SIDE, CellRect, within_chunk};
use crate::light::{Band, Overlap, Sightlines};
use crate::simd;

const LANES: i32 = 16;
/// The side of a square of a chunk's size, with a border of one cell.
const BORDERED: usize = CHUNK_SIDE as usize + 2;

impl Flood {
    /// The levels of red, green, blue and sky.
    pub fn levels_at(&mut self, cell: IVec2, sightlines: &mut Sightlines) -> U8Vec4 {
        let mut found = 0;
        self.flood_sky(
            squares_of(CellRect::of_cell(cell)),
            &mut sightlines.obstacles,
        );
        dispatch!(simd::level(), simd => self.each_span(simd, CellRect::of_cell(cell), sightlines, |_, it| found = it[0]));
        found.to_le_bytes().into()
    }

    /// Adds the lamps' light if it is wanted, and then the sky's.
    pub fn shine(
        &mut self,
        band: &mut Band,
        sightlines: &mut Sightlines,
        wants_lamps: bool,
        sky_color: Vec3,
        overlap: Overlap,
    ) {
        if !self.may_reach(band.area) {
            return;
        }
        self.flood_sky(squares_of(band.area), &mut sightlines.obstacles);
        let full = f32::from(self.rules().levels);
        dispatch!(simd::level(), simd => self.each_span(simd, band.area, sightlines, #[inline(always)] |start, levels| {
            let mut light = [f32x16::splat(simd, 0.0); 4];
            for (light, shift) in light.iter_mut().zip([0, 8, 16, 24]) {
                *light = (levels >> shift & 255).cast_signed().to_float::<f32x16<_>>() / full;
            }
            let [red, green, blue, sky] = light;
            if wants_lamps {
                band.add_span(simd, start, [red, green, blue], overlap);
            }
            band.add_span(simd, start, [sky * sky_color.x, sky * sky_color.y, sky * sky_color.z], overlap);
        }));
    }

    /// Visits runs of sixteen cells that hold all the light of `area`, with their first cell.
    #[inline(always)]
    fn each_span<S: Simd>(
        &self,
        simd: S,
        area: CellRect,
        sightlines: &Sightlines,
        mut visit: impl FnMut(IVec2, u32x16<S>),
    ) {
        let lights_walls = sightlines.rules.light_walls && self.rules().wall_cost == 0;
        for square in squares_of(area) {
            let mut levels = [[Levels::ZERO; BORDERED]; BORDERED];
            let has_levels = copy(&self.field, square.grown(1), &mut levels);
            let mut on_tops = None;
            if sightlines.rules.light_walls && self.from_above.touches(square) {
                copy(
                    &self.from_above,
                    square,
                    on_tops.insert([[Levels::ZERO; BORDERED]; BORDERED]),
                );
            }
            if self.sky_on(square) == Sky::Open {
                let full = self.rules().levels;
                levels
                    .as_flattened_mut()
                    .iter_mut()
                    .for_each(|it| it.w = full);
            } else if !has_levels && on_tops.is_none() {
                continue;
            }
            let walls = sightlines.obstacles.cells().window(square.min);
            for (y, walls) in walls.into_iter().enumerate().take(square.size().y as usize) {
                for x in (0..square.size().x as usize).step_by(LANES as usize) {
                    let at = |right: usize, down: usize| {
                        u8x64::from_slice(
                            simd,
                            bytemuck::cast_slice(&levels[y + down][x + right..][..LANES as usize]),
                        )
                    };
                    let mut lit: u32x16<S> = at(1, 1).bitcast();
                    let is_wall = mask32x16::from_bitmask(simd, (walls >> x & 0xffff).into());
                    if lights_walls {
                        let sides = at(0, 1)
                            .max(at(2, 1))
                            .max(at(1, 0))
                            .max(at(1, 2))
                            .saturating_sub(1);
                        let diagonal = at(2, 0).max(at(0, 2));
                        let corners = if sightlines.obstacles.tiling().is_square() {
                            diagonal.max(at(0, 0)).max(at(2, 2)).saturating_sub(2)
                        } else {
                            diagonal.saturating_sub(1)
                        };
                        lit = is_wall.select(at(1, 1).max(sides).max(corners).bitcast(), lit);
                    }
                    if let Some(on_tops) = &on_tops {
                        let on_top = u8x64::from_slice(
                            simd,
                            bytemuck::cast_slice(&on_tops[y][x..][..LANES as usize]),
                        );
                        lit = is_wall.select(on_top.max(lit.bitcast::<u8x64<S>>()).bitcast(), lit);
                    }
                    visit(square.min + IVec2::new(x as i32, y as i32), lit);
                }
            }
        }
    }
}

/// Tells whether the field has any chunk there.
fn copy(field: &Field, area: CellRect, to: &mut [[Levels; BORDERED]; BORDERED]) -> bool {
    let mut found = false;
    for (place, part) in area.by_chunk() {
        let Some(chunk) = field.chunk(place) else {
            continue;
        };
        let ((x, y), offset, size) = (
            within_chunk(part.min),
            (part.min - area.min).as_usizevec2(),
            part.size().as_usizevec2(),
        );
        for (to, from) in to[offset.y..][..size.y].iter_mut().zip(&chunk.levels[y..]) {
            to[offset.x..][..size.x].copy_from_slice(&from[x..][..size.x]);
        }
        found = true;
    }
    found
}

/// Cuts `area` into squares of a chunk's size, from its top left cell.
#[inline(always)]
fn squares_of(area: CellRect) -> impl Iterator<Item = CellRect> {
    (area.moved(-area.min).by_chunk()).map(move |(_, square)| square.moved(area.min))
}
