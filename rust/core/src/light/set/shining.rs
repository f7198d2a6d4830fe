//! Adds a set's lights to the planes.

use fearless_simd::{Level, dispatch};

use super::{Entry, Holds, LightSet};
use crate::grid::CellRect;
use crate::light::{Overlap, Planes, Shades, Sightlines};
use crate::obstacles::Filters;
use crate::workers;

/// The lights that take long enough to add up to pay for a thread.
const LIGHTS_A_THREAD: usize = 2048;

impl LightSet {
    /// Adds the light that falls on `area` to `planes`.
    pub fn shine(
        &mut self,
        area: CellRect,
        sightlines: &mut Sightlines,
        overlap: Overlap,
        planes: &mut Planes,
    ) {
        self.find(area, overlap);
        if self.found.is_empty() {
            return;
        }
        self.cast_found(sightlines);
        let sightlines = &*sightlines;
        if overlap == Overlap::Add {
            self.shine_plain(area, sightlines, planes);
        } else {
            self.unplain.clone_from(&self.found);
        }
        if self.unplain.is_empty() {
            return;
        }
        let count = (sightlines.workers).count_for(self.unplain.len(), LIGHTS_A_THREAD);
        workers::each(planes.bands(count), |mut band| {
            let mut shades = Shades::default();
            dispatch!(Level::new(), simd => for &id in &self.unplain {
                let entry = &self.entries[id];
                if count == 1 || self.entries.bounds(id).intersects(band.area) {
                    let filters = entry.find_shades(area, sightlines, &mut shades);
                    band.add(simd, &entry.light, &entry.footprint, &shades.rounds, filters, overlap);
                }
            });
        });
    }

    /// Adds the plain lights that nothing dims, and lists the rest of those found.
    fn shine_plain(&mut self, area: CellRect, sightlines: &Sightlines, planes: &mut Planes) {
        let has_shades = !sightlines.rounds.is_empty() || !sightlines.obstacles.filters.is_empty();
        let mut shades = Shades::default();
        self.unplain.clear();
        self.batch.start(area);
        dispatch!(Level::new(), simd => for &id in &self.found {
            let entry = &self.entries[id];
            let mut is_dimmed =
                || entry.find_shades(area, sightlines, &mut shades).is_some() || !shades.rounds.is_empty();
            if !entry.light.is_plain() || has_shades && is_dimmed() {
                self.unplain.push(id);
                continue;
            }
            self.batch.push(simd, &entry.light, entry.cell, &entry.footprint);
            if self.batch.is_full() {
                self.batch.flush(planes, sightlines.workers);
            }
        });
        self.batch.flush(planes, sightlines.workers);
    }
}

impl Entry {
    /// As [`Shades::find_for_cells`]. Nothing dims a frozen light.
    #[inline]
    fn find_shades<'a>(
        &self,
        area: CellRect,
        sightlines: &'a Sightlines,
        shades: &mut Shades,
    ) -> Option<&'a Filters> {
        (self.holds != Holds::Forever)
            .then(|| shades.find_for_cells(&self.light, area, sightlines))?
    }
}
