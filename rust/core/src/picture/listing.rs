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
    0.0, 0.5, 1.0, 0.0, 0.5, 1.0, 0.0, 0.5, 1.0, 0.25, 0.75, 0.25, 0.75, 0.0, 0.0, 0.0,
];
const SAMPLE_Y: [f32; 16] = [
    0.0, 0.0, 0.0, 0.5, 0.5, 0.5, 1.0, 1.0, 1.0, 0.25, 0.25, 0.75, 0.75, 0.0, 0.0, 0.0,
];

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
            let own = Vec4::splat(strength([0, 0]));
            // A lit wall can be dark at all four corners.
            let corners =
                || Vec4::from([[-1, -1], [1, -1], [-1, 1], [1, 1]].map(strength)).max(own / 4.0);
            let strengths = if blends { corners() } else { own };
            if strengths.max_element() > 1e-6 {
                lists
                    .of(cell)
                    .summed
                    .add_blended(light, corner_from(light, cell), strengths);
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
            let is_summed =
                may_sum && rounds.is_empty() && self.sum_if_even(simd, light, shadows, parts);
            if is_summed && !self.framing.for_materials {
                continue;
            }
            let list = self.lists.of(cell);
            for (index, part) in parts.iter().enumerate() {
                if part.is_in_polygon {
                    list.add_outline(&sightlines.obstacles, cell);
                }
                let entries = if is_summed {
                    &mut list.summed
                } else {
                    &mut list.exact
                };
                let has_sibling = index + 1 < parts.len();
                entries.add_part(
                    &source,
                    corner,
                    shadows.face_of(part),
                    shadows.blockers_of(part),
                    &rounds,
                    has_sibling,
                );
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
        let at = strengths.as_slice();
        let gather =
            |first: usize| Vec4::new(at[first], at[first + 1], at[first + 3], at[first + 4]);
        let blended = (gather(0) + gather(1) + gather(3) + gather(4)) / 4.0;
        let error = (blended - Vec4::from_slice(&at[9..])).abs().max_element();
        if error * light.color.max_element() > TOLERANCE {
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
