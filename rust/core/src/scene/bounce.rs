//! A scene's bounce, and the colours that it takes.

use fearless_simd::dispatch;
use glam::{IVec2, U8Vec4, Vec3};

use super::{EVERYWHERE, Scene, Sources};
use crate::bounce::{BounceRules, LayerOrder, Sheet};
use crate::grid::{BitGrid, CellRect};
use crate::light::Light;
use crate::simd;

/// The side of the largest square that is spread in one pass. Its sheets fit a core's cache.
const PASS_SIDE: i32 = 128;
/// A small area is widened to squares of this side, as the next query is likely to be near.
const LEAST_SIDE: i32 = 8;

impl Scene {
    /// How light bounces.
    pub fn bounce_rules(&self) -> BounceRules {
        self.bounce.rules
    }

    /// Sets how light bounces. That of lights, glows, lamps and suns does, unless their item mask lacks the lowest bit.
    /// The ambient light and the sky stand for light that is scattered already.
    ///
    /// ```
    /// use tile_lighter_core::glam::{U8Vec4, Vec3, dvec2, ivec2};
    /// use tile_lighter_core::{bounce::BounceRules, light::Light, scene::Scene};
    ///
    /// let mut scene = Scene::default();
    /// scene.add_light(Light::new(dvec2(0.5, 0.5), 8.0, Vec3::ONE));
    /// scene.obstacles_mut().add(ivec2(2, 0));
    /// scene.set_albedo(ivec2(2, 0), 0, U8Vec4::new(255, 0, 0, 255));
    /// assert_eq!(scene.cell_light(ivec2(3, 0)), Vec3::ZERO);
    ///
    /// scene.set_bounce_rules(BounceRules { share: 0.5, distance: 6 });
    /// let in_shadow = scene.cell_light(ivec2(3, 0));
    /// assert!(in_shadow.x > in_shadow.y && in_shadow.y > 0.0);
    /// ```
    pub fn set_bounce_rules(&mut self, rules: BounceRules) {
        if std::mem::replace(&mut self.bounce.rules, rules) != rules {
            if self.results.bounce_reach == 0 {
                // Neither was followed while it was off.
                self.bounce.invalidate_surfaces(EVERYWHERE);
                self.bounce.invalidate_sunlight();
            }
            self.results.bounce_reach = rules.reach();
            self.results.outdate(EVERYWHERE);
        }
    }

    /// Sets the mean colour of the tile that a `layer` has in `cell`. Its alpha is how much it hides of the layers below,
    /// and 0 is no tile. A cell with no tile is white.
    #[inline]
    pub fn set_albedo(&mut self, cell: IVec2, layer: LayerOrder, color: U8Vec4) {
        if self.bounce.albedos.set(cell, layer, color) {
            self.invalidate_surfaces(CellRect::of_cell(cell));
        }
    }

    /// The cells that [`Self::set_albedo`] has given a tile, and a number that changes when they do.
    pub fn tiled_cells(&self) -> (&BitGrid, u64) {
        (
            &self.bounce.albedos.tiled,
            self.bounce.albedos.tiled_revision,
        )
    }

    /// What bounce adds to `cell`. Edits must have been followed.
    pub(super) fn bounced_light(&mut self, cell: IVec2) -> Vec3 {
        let area = CellRect::of_cell(cell);
        if let Some(sheet) = self.results.bounce.find(area) {
            return sheet.get(cell);
        }
        self.spread_bounce(area);
        self.results
            .bounce
            .find(area)
            .map_or(Vec3::ZERO, |it| it.get(cell))
    }

    /// Makes the bounce of `area` known, wherever there is any. It overwrites the planes.
    pub(super) fn spread_bounce(&mut self, area: CellRect) {
        self.follow_edits();
        self.results.bounce.make_room();
        for pass in passes_over(area) {
            if self.results.bounce.find(pass).is_some() {
                continue;
            }
            let squares = pass.blocks(LEAST_SIDE);
            let sources = self.bounce.sources_of(if squares.area() > 4 {
                pass
            } else {
                squares.scaled(LEAST_SIDE)
            });
            let is_lit = self.suns().len() > 0
                || self.lights.any_reaching(sources)
                || self.glows.any_reaching(sources)
                || self.flood.has_lamp_reaching(sources)
                || self.has_snapshots(sources);
            if is_lit {
                let sheet = self.bounce_from(sources);
                self.results
                    .bounce
                    .insert(sources.grown(-self.bounce.rules.reach()), sheet);
            }
        }
    }

    /// Adds this `share` of the bounce that [`Self::spread_bounce`] has found to the planes, as one more light.
    pub(super) fn add_bounce_to_planes(&mut self, share: f32) {
        let mut band = self.planes.whole();
        for pass in passes_over(band.area) {
            let Some(sheet) = self.results.bounce.find(pass) else {
                continue;
            };
            dispatch!(simd::level(), simd => for first in pass.row_starts() {
                for start in (first.x..pass.max.x).step_by(16).map(|x| first.with_x(x)) {
                    let [red, green, blue] = sheet.span(simd, start);
                    band.add_span_last(simd, start, [red * share, green * share, blue * share], self.overlap);
                }
            });
        }
    }

    /// Follows a change to the obstacles or colours of `area`.
    #[inline]
    pub(super) fn invalidate_surfaces(&mut self, area: CellRect) {
        if self.bounce.is_on() {
            self.bounce.invalidate_surfaces(area);
            self.results.outdate(area.grown(1));
        }
    }

    /// Follows a change to a sun, or to what shades one.
    pub(super) fn invalidate_sun_bounce(&mut self) {
        if self.bounce.is_on() && self.suns().len() > 0 {
            self.bounce.invalidate_sunlight();
            self.results.bounce.clear();
            self.results.repaint(EVERYWHERE, false);
        }
    }

    fn bounce_from(&mut self, sources: CellRect) -> Sheet {
        self.shine(sources, Sources::UNMOVING);
        self.lights
            .shine_blended(&mut self.sightlines, self.overlap, &mut self.planes);
        let mut sheet = self.results.bounce.spare();
        let suns = self
            .daylight
            .suns
            .values()
            .filter(|it| it.item_mask & Light::DEFAULT_ITEM_MASK != 0);
        self.bounce
            .spread(&self.planes, suns, &mut self.sightlines, &mut sheet);
        sheet
    }
}

/// Cuts `area` into squares, from its top left cell.
fn passes_over(area: CellRect) -> impl Iterator<Item = CellRect> {
    let squares = area.moved(-area.min).blocks(PASS_SIDE).cells();
    squares.map(move |it| {
        CellRect::of_block(it, PASS_SIDE)
            .moved(area.min)
            .intersection(area)
    })
}
