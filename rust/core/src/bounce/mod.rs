//! Light that floors and walls give back.
//!
//! Each open cell gives back a share of the light on it, in the colour of its floor and of the walls beside it. A cell
//! gets the mean of what the surfaces around it give back, found by a fixed number of blurs that cross no obstacle.
//! So a cell's bounce depends only on what lies within [`BounceRules::reach`] of it: not on the view, nor on
//! earlier frames.

mod albedos;
mod diffuse;
mod sheet;
mod sunlight;
mod surfaces;

pub(crate) use albedos::Albedos;
pub use albedos::LayerOrder;
pub(crate) use sheet::{Sheet, Sheets};

use fearless_simd::dispatch;
use glam::IVec2;
use smallvec::SmallVec;

use crate::grid::{CHUNK_SIDE, CellRect, chunk_of};
use crate::light::{Planes, Sightlines, Sun};
use crate::simd;
use diffuse::Diffuser;
use sheet::SPAN;
use surfaces::Surfaces;

/// How much light is given back, and how far it goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BounceRules {
    /// From 0 to 1. A white floor that is evenly lit gains this share of its light.
    pub share: f32,
    /// The most cells that it spreads along each axis, up to [`crate::limits::MAX_BOUNCE_DISTANCE`].
    pub distance: i32,
}

impl Default for BounceRules {
    fn default() -> Self {
        Self {
            share: 0.0,
            distance: 6,
        }
    }
}

impl BounceRules {
    /// How far the light of a cell can change that of others: one more than the distance, for lit walls.
    pub fn reach(self) -> i32 {
        (self.distance + 1) * i32::from(self.share > 0.0)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Bounce {
    pub rules: BounceRules,
    pub albedos: Albedos,
    surfaces: Surfaces,
    /// The suns' light, kept so that a frame in which only lights move does not shade it again.
    sunlit: Sheets,
    diffuser: Diffuser,
    hidden: Vec<f32>,
}

impl Bounce {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.rules.share > 0.0
    }

    /// The cells whose light is needed for the bounce on `area`. Its rows are whole spans.
    pub fn sources_of(&self, area: CellRect) -> CellRect {
        let CellRect { min, max } = area.grown(self.rules.reach());
        CellRect::new(
            min & IVec2::new(-SPAN, !0),
            (max + IVec2::X * (SPAN - 1)) & IVec2::new(-SPAN, !0),
        )
    }

    /// Follows a change to the obstacles or colours of `area`.
    pub fn invalidate_surfaces(&mut self, area: CellRect) {
        self.surfaces.invalidate(area.grown(1));
    }

    pub fn invalidate_sunlight(&mut self) {
        self.sunlit.clear();
    }

    /// Replaces `sheet` with the bounce of the `suns`, and of the `direct` light on an area from [`Self::sources_of`].
    pub fn spread<'a>(
        &mut self,
        direct: &Planes,
        suns: impl Iterator<Item = &'a Sun>,
        sightlines: &mut Sightlines,
        sheet: &mut Sheet,
    ) {
        let (area, mut suns) = (direct.area(), suns.peekable());
        let has_sun = suns.peek().is_some();
        if has_sun && self.sunlit.find(area).is_none() {
            self.sunlit.make_room();
            let mut sunlit = self.sunlit.spare();
            sunlight::shine(suns, area, sightlines, &mut self.hidden, &mut sunlit);
            self.sunlit.insert(area, sunlit);
        }
        let sunlit = self.sunlit.find(area).filter(|_| has_sun);
        self.surfaces
            .update(area, &sightlines.obstacles, &self.albedos);
        self.diffuser.reset(
            area,
            sightlines.obstacles.tiling(),
            self.rules.distance as usize,
        );
        sheet.resize(area);
        let mut chunks = SmallVec::<[_; 8]>::new();
        dispatch!(simd::level(), simd => for (y, first) in area.row_starts().enumerate() {
            let row = CellRect::new(first, IVec2::new(area.max.x, first.y + 1));
            if y == 0 || first.y % CHUNK_SIDE == 0 {
                chunks.clear();
                chunks.extend(row.by_chunk().map(|it| self.surfaces.chunk(it.0)));
            }
            for (span, x) in (first.x..area.max.x).step_by(SPAN as usize).enumerate() {
                let start = first.with_x(x);
                let (surface, mut light) = (chunks[(chunk_of(start).x - chunk_of(first).x) as usize], direct.span(simd, start));
                if let Some(sunlit) = sunlit {
                    let [red, green, blue] = sunlit.span(simd, start);
                    light = [light[0] + red, light[1] + green, light[2] + blue];
                }
                self.diffuser.set(y, span, surface.reflect(simd, start, light, self.rules.share), surface.links(start));
            }
            self.diffuser.push_row(simd, y, sightlines.rules.light_walls, sheet);
        });
    }
}
