//! Fills the cells' lists from the scene.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use glam::{IVec2, Vec2, Vec3, Vec3A, Vec4};
use smallvec::SmallVec;

use super::cell_lists::{CellLists, Source};
use super::smooth::{CellTexels, Smoother};
use super::{Detail, Framing, Tables};
use crate::grid::CellRect;
use crate::light::{Falloff, Light, Overlap, Planes, Sightlines};
use crate::scene::Scene;
use crate::shadow::{Part, Points, Shadows};

/// A light goes into a cell's texels if their blend is this near to it between them.
const TOLERANCE: f32 = 1.0 / 255.0;
/// The nine texels of a cell, row by row, and then the middles of the four squares between them.
const SAMPLE_X: [f32; 16] = [
    0.0, 0.5, 1.0, 0.0, 0.5, 1.0, 0.0, 0.5, 1.0, 0.25, 0.75, 0.0, 0.25, 0.75, 0.0, 0.0,
];
const SAMPLE_Y: [f32; 16] = [
    0.0, 0.0, 0.0, 0.5, 0.5, 0.5, 1.0, 1.0, 1.0, 0.25, 0.25, 0.0, 0.75, 0.75, 0.0, 0.0,
];
const MIDDLES: u64 = 0b11011 << 9;

/// The red, green and blue light at the samples of a cell.
type Sums = [[f32; 16]; 3];

#[derive(Clone, Debug, Default)]
pub struct Lister {
    area: CellRect,
    sums: Vec<Sums>,
    planes: Planes,
    smoother: Smoother,
}

impl Lister {
    /// Fills the lists of `area`.
    pub fn list(
        &mut self,
        scene: &mut Scene,
        framing: &Framing,
        area: CellRect,
        lists: &mut CellLists,
        tables: &mut Tables,
    ) {
        scene.follow_obstacles();
        self.area = area;
        self.sums.clear();
        let undirected = scene.undirected_light(area);
        for y in area.min.y..area.max.y {
            for (x, light) in (area.min.x..area.max.x).zip(undirected.row(area.min.with_y(y))) {
                lists.of(IVec2::new(x, y)).reset(framing.ambient + light);
                self.sums.push(light.to_array().map(|it| [it; 16]));
            }
        }
        let overlap = scene.overlap();
        let Scene {
            lights, sightlines, ..
        } = scene;
        if framing.detail == Detail::Pixels {
            let mut pass = PixelPass {
                area,
                framing,
                overlap,
                sums: &mut self.sums,
                lists,
                tables,
            };
            lights.each_shadowed(area, sightlines, |light, shadows, sightlines| {
                dispatch!(Level::new(), simd => pass.add(simd, light, shadows, sightlines));
            });
            return;
        }
        lights.each_footprint(area.grown(1), sightlines, |light, footprint, sightlines| {
            let area = area.intersection(light.bounds());
            self.planes.reset(area.grown(1));
            let white = Light { color: Vec3::ONE, ..light.clone() };
            let rounds = sightlines.rounds.shadows_of(light, area);
            dispatch!(Level::new(), simd => self.planes.add(simd, &white, footprint, rounds, Overlap::Add));
            self.add_cell_light(light, sightlines, area, framing.detail == Detail::Smooth, lists);
        });
    }

    /// The light that the last call put into the texels of `cell`.
    #[inline]
    pub fn summed(&self, cell: IVec2) -> CellTexels {
        let [red, green, blue] = &self.sums[self.area.index_of(cell)];
        [0, 3, 6]
            .map(|row| [row, row + 1, row + 2].map(|it| Vec3A::new(red[it], green[it], blue[it])))
    }

    /// Lists one light of a cell style, whose strengths are in `planes`.
    fn add_cell_light(
        &mut self,
        light: &Light,
        sightlines: &Sightlines,
        area: CellRect,
        blends: bool,
        lists: &mut CellLists,
    ) {
        self.smoother.reset(sightlines.obstacles.cells(), area);
        let around = area.grown(1);
        for start in (around.min.y..around.max.y).map(|y| around.min.with_y(y)) {
            self.smoother.set_run(start, self.planes.row(start));
        }
        for cell in area.cells() {
            let strength = |side: [i32; 2]| self.smoother.texel(cell, side.into()).x;
            let own = strength([0, 0]);
            if blends {
                let corners = Vec4::from([[-1, -1], [1, -1], [-1, 1], [1, 1]].map(strength));
                if own.max(corners.max_element()) > 1e-6 {
                    // A lit wall can be dark at all four corners.
                    let corners = corners.max(Vec4::splat(own / 4.0));
                    lists
                        .of(cell)
                        .add_blended(light, corner_from(light, cell), corners);
                }
            } else if own > 0.0 {
                lists
                    .of(cell)
                    .add_flat(light, corner_from(light, cell), own);
            }
        }
    }
}

struct PixelPass<'a> {
    area: CellRect,
    framing: &'a Framing,
    overlap: Overlap,
    sums: &'a mut [Sums],
    lists: &'a mut CellLists,
    tables: &'a mut Tables,
}

impl PixelPass<'_> {
    #[inline(always)]
    fn add<S: Simd>(
        &mut self,
        simd: S,
        light: &Light,
        shadows: &Shadows,
        sightlines: &mut Sightlines,
    ) {
        let source = Source::new(
            light,
            shadows.source_radius,
            self.framing.for_materials,
            self.tables,
        );
        // A curve can have detail between the samples, and the larger of two lights has a crease.
        let may_sum = self.framing.sums_even_light
            && self.overlap != Overlap::Max
            && !matches!(light.falloff, Falloff::Curve(_));
        let all_rounds = sightlines.rounds.shadows_of(light, self.area);
        let mut rounds = SmallVec::<[_; 8]>::new();
        for parts in shadows.cells_in(self.area) {
            let cell = parts[0].cell;
            let corner = corner_from(light, cell);
            rounds.clear();
            if !all_rounds.is_empty() {
                let margin = f32::from(parts.iter().any(|it| shadows.face_of(it).is_some()));
                rounds.extend(
                    all_rounds
                        .iter()
                        .filter(|it| it.may_touch(corner + 0.5, margin)),
                );
            }
            let blockers = shadows.blockers_of(&parts[0]);
            let is_simple = parts.len() == 1
                && shadows.face_of(&parts[0]).is_none()
                && rounds.is_empty()
                && source.is_simple(blockers.len());
            let is_summed =
                may_sum && rounds.is_empty() && self.sum_if_even(simd, light, shadows, parts);
            if is_summed && !self.framing.for_materials {
                continue;
            }
            let list = self.lists.of(cell);
            if is_simple {
                list.add_simple(&source, corner, blockers, is_summed);
            } else {
                list.add_parts(&source, corner, shadows, parts, &rounds, is_summed);
            }
            if parts.iter().any(|it| it.is_in_polygon) {
                list.add_outline(&sightlines.obstacles, cell);
            }
        }
    }

    /// Puts a light into a cell's texels if they can show it, and tells whether they could.
    #[inline(always)]
    fn sum_if_even<S: Simd>(
        &mut self,
        simd: S,
        light: &Light,
        shadows: &Shadows,
        parts: &[Part],
    ) -> bool {
        let cell = parts[0].cell;
        let samples = Points {
            x: f32x16::from_slice(simd, &SAMPLE_X),
            y: f32x16::from_slice(simd, &SAMPLE_Y),
        };
        let points = samples.moved(corner_from(light, cell));
        let mut strengths = f32x16::splat(simd, 0.0);
        for part in parts {
            if part.is_in_polygon || shadows.blockers_of(part).len() > 0 {
                return false;
            }
            strengths = strengths.max(light.unshadowed(simd, shadows.face_of(part), points).1);
        }
        // Each square's four texels end up in the lane of its middle.
        let blend = strengths + strengths.shift_elements_right::<1>(0.0);
        let blend = blend + blend.shift_elements_right::<3>(0.0);
        let errors = (blend.shift_elements_right::<5>(0.0) * 0.25 - strengths).abs()
            * light.color.max_element();
        if errors.simd_gt(TOLERANCE).to_bitmask() & MIDDLES != 0 {
            return false;
        }
        for (sum, channel) in self.sums[self.area.index_of(cell)]
            .iter_mut()
            .zip(light.color.to_array())
        {
            (self
                .overlap
                .combine(f32x16::from_slice(simd, sum), strengths * channel, 1.0))
            .store_slice(sum);
        }
        true
    }
}

/// The top left of `cell`, from the light.
#[inline(always)]
fn corner_from(light: &Light, cell: IVec2) -> Vec2 {
    (cell.as_dvec2() - light.position).as_vec2()
}
