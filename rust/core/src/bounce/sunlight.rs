//! The suns' light on whole cells. A shadow dims a cell by about the share that it covers, so bounce does not jump as
//! a sun turns.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, mask32x16};
use glam::{IVec2, Vec2};

use super::sheet::{LANES, SPAN, Sheet};
use crate::grid::{CellRect, Points};
use crate::light::{Ridge, Sightlines, Sun};
use crate::simd;

/// Replaces `sheet` with what `suns` add to `area`, whose rows are whole spans. Round occluders are too small to
/// count.
pub fn shine<'a>(
    suns: impl Iterator<Item = &'a Sun>,
    area: CellRect,
    sightlines: &mut Sightlines,
    hidden: &mut Vec<f32>,
    sheet: &mut Sheet,
) {
    sheet.resize(area);
    area.row_starts()
        .for_each(|it| sheet.rows_mut(it).fill(0.0));
    let (size, stride) = (area.size(), area.size().x as usize + LANES);
    for sun in suns {
        hidden.clear();
        hidden.resize(stride * size.y as usize, 0.0);
        let run = sun.run();
        if sun.shadow_opacity > 0.0 {
            sightlines.each_sun_ridge(sun, area, |ridge, _| {
                if sun.heading.perp_dot(ridge.start - ridge.end) > 0.0 {
                    dispatch!(simd::level(), simd => add_shadow(simd, ridge, sun.heading, sun.reach(ridge.height, run), size, hidden));
                }
            });
        }
        let indoors = sightlines.obstacles.indoors();
        dispatch!(simd::level(), simd => for (first, hidden) in area.row_starts().zip(hidden.chunks(stride)) {
            let rows = sheet.rows_mut(first);
            for (x, hidden) in (first.x..area.max.x).step_by(LANES).zip(hidden.chunks(LANES)) {
                let start = first.with_x(x);
                let share = f32x16::from_slice(simd, hidden).min(1.0) * -sun.shadow_opacity + 1.0;
                let is_indoors = mask32x16::from_bitmask(simd, (indoors.rows_from(start)[0] >> (x & SPAN) & 0xffff).into());
                let share = is_indoors.select(f32x16::splat(simd, 0.0), share);
                for channel in 0..3 {
                    let cells = &mut rows[(channel as i32 * size.x + x - first.x) as usize..][..LANES];
                    (f32x16::from_slice(simd, cells) + share * sun.color[channel]).store_slice(cells);
                }
            }
        });
    }
}

/// Adds the parallelogram that `ridge` shades to the rows of `hidden`, with its edges a cell wide. The shadows of
/// neighbouring ridges then add up to a whole one.
#[inline(always)]
fn add_shadow<S: Simd>(
    simd: S,
    Ridge { start, end, .. }: Ridge,
    heading: Vec2,
    reach: f32,
    size: IVec2,
    hidden: &mut [f32],
) {
    let tip = heading * reach;
    let low = (start.min(end) + tip.min(Vec2::ZERO) - 0.5)
        .as_ivec2()
        .max(IVec2::ZERO);
    let high = (start.max(end) + tip.max(Vec2::ZERO) + 1.5)
        .as_ivec2()
        .min(size);
    // Across the heading the ridge runs from 0 at its end to `width` at its start.
    let (across, width) = (heading.perp(), heading.perp_dot(start - end));
    let slope = heading.dot(start - end) / width.max(1e-6);
    let per_column = 1.0 / across.x.abs().max(1e-6).copysign(across.x);
    for y in low.y..high.y {
        let first = Vec2::new(0.5, y as f32 + 0.5) - end;
        let columns = (Vec2::new(-0.5, width + 0.5) - across.dot(first)) * per_column;
        let (from, to) = (
            (columns.min_element() as i32).max(low.x),
            ((columns.max_element() + 1.0) as i32).min(high.x),
        );
        for x in (from..to).step_by(LANES) {
            let points = Points::row(simd, first + Vec2::X * x as f32);
            let aside = points.dot(across);
            let behind = points.dot(heading) - aside.max(0.0).min(width) * slope;
            let covered =
                (ramp(aside) - ramp(aside - width)) * (ramp(behind) - ramp(behind - reach));
            let cells = &mut hidden[y as usize * (size.x as usize + LANES) + x as usize..][..LANES];
            (f32x16::from_slice(simd, cells) + covered).store_slice(cells);
        }
    }
}

/// The share of a cell that lies past an edge, if its centre is this far past.
#[inline(always)]
fn ramp<S: Simd>(past: f32x16<S>) -> f32x16<S> {
    (past + 0.5).max(0.0).min(1.0)
}
