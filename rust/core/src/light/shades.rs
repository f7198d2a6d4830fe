//! What dims one light without hiding anything from it: round occluders, filters and low obstacles.

use glam::DVec2;

use super::{Light, Ridges, RoundShadow, Sightlines};
use crate::grid::{Bitmap, CellRect, cell_at};
use crate::obstacles::{Filters, Pane};

#[derive(Clone, Debug, Default)]
pub struct Shades {
    pub rounds: Vec<RoundShadow>,
    pub ridges: Ridges,
    /// For per-pixel light, the filters.
    pub panes: Vec<Pane>,
    /// For cell light, the cells that the ridges shade, if there are any ridges.
    hidden: Bitmap,
}

impl Shades {
    pub fn clear(&mut self) {
        self.rounds.clear();
        self.ridges.all.clear();
        self.panes.clear();
    }

    #[inline(always)]
    pub fn hidden(&self) -> Option<&Bitmap> {
        (!self.ridges.all.is_empty()).then_some(&self.hidden)
    }

    /// Finds those of `light` on the cells of `area`. Gives the filters, if any is on the way there.
    #[inline]
    pub fn find_for_cells<'a>(
        &mut self,
        light: &Light,
        area: CellRect,
        sightlines: &'a Sightlines,
    ) -> Option<&'a Filters> {
        let filters = self.find(light, light.position, area, sightlines);
        if !self.ridges.all.is_empty() {
            let (cell, lit) = (cell_at(light.position), area.intersection(light.bounds()));
            (self.ridges).find_hidden_cells(&sightlines.obstacles, cell, lit, &mut self.hidden);
        }
        filters
    }

    /// Finds those on `area` of a `light` that shines from `origin`.
    pub fn find_for_pixels(
        &mut self,
        light: &Light,
        origin: DVec2,
        area: CellRect,
        sightlines: &Sightlines,
    ) {
        let area = area.grown(sightlines.wall_depth.extra_reach());
        if let Some(filters) = self.find(light, origin, area, sightlines) {
            filters.find_panes(
                light.tiling,
                light.tiling.overlapping(light.way_from(origin, area)),
                cell_at(origin),
                &mut self.panes,
            );
        }
    }

    #[inline]
    fn find<'a>(
        &mut self,
        light: &Light,
        origin: DVec2,
        area: CellRect,
        Sightlines {
            rounds, obstacles, ..
        }: &'a Sightlines,
    ) -> Option<&'a Filters> {
        self.clear();
        if !light.casts_shadows
            || rounds.is_empty() && obstacles.filters.is_empty() && !obstacles.has_lows()
        {
            return None;
        }
        let way = light.way_from(origin, area);
        rounds.find_shadows(origin, light.height, way, &mut self.rounds);
        if obstacles.has_lows() {
            let mask = light.shadow_mask.unwrap_or(obstacles.walls_mask() as u32);
            self.ridges.find(obstacles, origin, light.height, mask, way);
        }
        Some(&obstacles.filters).filter(|it| it.any_in(way))
    }
}
