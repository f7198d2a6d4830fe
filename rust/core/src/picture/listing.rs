//! Fills the cells' lists from the scene.

use fearless_simd::{Level, dispatch};
use glam::{IVec2, Vec3, Vec3A, Vec4};

use super::cell_lists::CellLists;
use super::pixel_pass::{PixelPass, Sums, corner_from};
use super::smooth::{CellTexels, Smoother};
use super::{Detail, Framing, Tables};
use crate::grid::{CellRect, cell_at};
use crate::light::{Light, Overlap, Planes, Shades, Sightlines};
use crate::scene::Scene;

#[derive(Clone, Debug, Default)]
pub struct Lister {
    area: CellRect,
    sums: Vec<Sums>,
    planes: Planes,
    smoother: Smoother,
    shades: Shades,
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
        self.begin(scene, framing, area, lists);
        let overlap = scene.overlap();
        let Scene {
            lights,
            sightlines,
            fog,
            ..
        } = scene;
        if framing.detail != Detail::Pixels {
            return lights.each_footprint(area.grown(1), sightlines, overlap, |light, footprint, sightlines| {
                let area = area.intersection(footprint.bounds().moved(cell_at(light.position)).grown(1));
                if area.is_empty() {
                    return;
                }
                self.planes.reset(area.grown(1));
                let white = Light { color: Vec3::ONE, ..light.clone() };
                let filters = self.shades.find_for_cells(light, area, sightlines);
                let (mut band, rounds) = (self.planes.whole(), &self.shades.rounds);
                dispatch!(Level::new(), simd => band.add(simd, &white, footprint, rounds, filters, Overlap::Add));
                self.add_cell_light(light, sightlines, area, framing.detail == Detail::Smooth, lists);
            });
        }
        let mut pass = PixelPass {
            area,
            framing,
            overlap,
            sums: &mut self.sums,
            lists,
            tables,
        };
        lights.each_shadowed(area, sightlines, overlap, |light, shadows, sightlines| {
            self.shades.find_for_pixels(light, area, sightlines);
            dispatch!(Level::new(), simd => pass.add_light(simd, light, shadows, &self.shades, sightlines));
        });
        for (id, sight) in &fog.sights {
            if framing.shows_fog
                && sight.viewer.reveals_fog
                && sight.viewer.bounds().grown(2).intersects(area)
            {
                let (eye, shadows) = fog.eyes.shadows_on(id, area, sightlines);
                dispatch!(Level::new(), simd => pass.add_eye(simd, eye, sight.viewer.min_brightness, shadows, sightlines));
            }
        }
    }

    /// The light that the last call put into the texels of `cell`.
    #[inline]
    pub fn summed(&self, cell: IVec2) -> CellTexels {
        let [red, green, blue] = &self.sums[self.area.index_of(cell)];
        [0, 3, 6]
            .map(|row| [row, row + 1, row + 2].map(|it| Vec3A::new(red[it], green[it], blue[it])))
    }

    /// Starts each cell with the light that comes from no direction.
    fn begin(
        &mut self,
        scene: &mut Scene,
        framing: &Framing,
        area: CellRect,
        lists: &mut CellLists,
    ) {
        self.area = area;
        self.sums.clear();
        let is_lit = self.smoother.read_undirected(scene, area);
        for cell in area.cells() {
            let mut sums = Sums::default();
            if is_lit {
                for (lane, texel) in self
                    .smoother
                    .texels_of(cell)
                    .as_flattened()
                    .iter()
                    .enumerate()
                {
                    (0..3).for_each(|channel| sums[channel][lane] = texel[channel]);
                }
            }
            lists
                .of(cell)
                .reset(framing.ambient + Vec3::from(sums.map(|lanes| lanes[4])));
            if framing.detail == Detail::Pixels {
                self.sums.push(sums);
            }
        }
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
        self.smoother.read_planes(&self.planes);
        for cell in area.cells() {
            let texel = |side: [i32; 2]| {
                self.smoother
                    .texel(cell, IVec2::from(side) * i32::from(blends))
            };
            let (own, corner) = (texel([0, 0]), corner_from(light, cell));
            // A shader takes negative lights last, so they cannot be among the simple entries.
            if !blends && !light.is_negative() {
                if own.max_element() > 1e-6 {
                    lists.of(cell).add_flat(light, corner, own.into());
                }
                continue;
            }
            let corners = [[-1, -1], [1, -1], [-1, 1], [1, 1]].map(texel);
            let sum = own + corners.iter().sum::<Vec3A>();
            if sum.max_element() > 1e-6 {
                // A lit wall can be dark at all four corners.
                let strengths = Vec4::from(corners.map(|it| it.max(own / 4.0).max_element()));
                lists.of(cell).add_blended(
                    light,
                    corner,
                    (sum / sum.max_element()).into(),
                    strengths,
                );
            }
        }
    }
}
