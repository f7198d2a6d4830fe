//! Cells that glow, such as lava.

use glam::{IVec2, Vec3};

use super::Scene;
use crate::grid::{CellRect, Tiling, centre_of};
use crate::light::Light;
use crate::obstacles::InWall;

/// A light with linear falloff at the centre of a cell, which is drawn as cell light in every style.
///
/// Where glows overlap the brightest wins, so that a field of them keeps its colour. Together they
/// count as one more light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glow {
    /// The light of its own cell.
    pub color: Vec3,
    /// How far it reaches.
    pub radius: f32,
}

impl Glow {
    fn at(self, cell: IVec2, tiling: Tiling) -> Light {
        Light {
            tiling,
            in_wall: InWall::Stays,
            ..Light::new(centre_of(cell), self.radius, self.color)
        }
    }
}

impl Scene {
    /// Puts one more glow on `cell`.
    pub fn place_glow(&mut self, cell: IVec2, glow: Glow) {
        let (_, bounds) = self.glows.insert(glow.at(cell, self.tiling()));
        self.results.outdate(bounds);
    }

    /// Undoes one [`Self::place_glow`] of the same glow on the same cell.
    pub fn lift_glow(&mut self, cell: IVec2, glow: Glow) {
        let (light, mut found) = (glow.at(cell, self.tiling()), None);
        self.glows
            .each_reaching(CellRect::of_cell(cell), |bounds, id| {
                if bounds == light.bounds() && self.glows.get(id) == Some(&light) {
                    found = Some(id);
                }
            });
        if let Some(bounds) = found.and_then(|id| self.glows.remove(id)) {
            self.results.outdate(bounds);
        }
    }
}
