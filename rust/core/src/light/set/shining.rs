//! Adds a set's lights to the planes.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::{Entry, Holds, LightSet};
use crate::grid::CellRect;
use crate::light::{Batch, Overlap, Planes, Shades, Sightlines};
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
        if self.is_empty() {
            return;
        }
        let (ids, sightlines) = if overlap == Overlap::Add {
            self.shine_plain(area, sightlines, planes);
            (&self.unplain, &*sightlines)
        } else {
            self.find(area, overlap);
            self.cast_stale(sightlines);
            (&self.found, &*sightlines)
        };
        let count = sightlines.workers.count_for(ids.len(), LIGHTS_A_THREAD);
        workers::each(planes.bands(count), |mut band| {
            let mut shades = Shades::default();
            dispatch!(Level::new(), simd => for &id in ids {
                let entry = &self.entries[id];
                if count == 1 || self.entries.bounds(id).intersects(band.area) {
                    let filters = entry.find_shades(area, sightlines, &mut shades);
                    band.add(simd, &entry.light, &entry.footprint, &shades.rounds, filters, overlap);
                }
            });
        });
    }

    /// Adds the plain lights that nothing dims, and lists the others that reach `area`. A crowd does
    /// not fit the cache, so it is walked just once.
    fn shine_plain(&mut self, area: CellRect, sightlines: &mut Sightlines, planes: &mut Planes) {
        self.sweep_if_due();
        self.stale.clear();
        self.unplain.clear();
        self.batch.start(area);
        let shades = &mut Shades::default();
        dispatch!(Level::new(), simd => self.entries.find(area, &mut self.found, #[inline(always)] |id, entry| {
            self.first_uses += entry.note_use();
            if entry.holds == Holds::NoLonger {
                self.stale.push(id);
            } else if !entry.join(simd, &mut self.batch, sightlines, shades, planes) {
                self.unplain.push(id);
            }
        }));
        self.cast_stale(sightlines);
        dispatch!(Level::new(), simd => for &id in &self.stale {
            if !self.entries[id].join(simd, &mut self.batch, sightlines, shades, planes) {
                self.unplain.push(id);
            }
        });
        self.batch.flush(planes, sightlines.workers);
    }
}

impl Entry {
    /// Joins `batch` if it is plain and nothing dims it, and tells whether it did.
    #[inline(always)]
    fn join<S: Simd>(
        &self,
        simd: S,
        batch: &mut Batch,
        sightlines: &Sightlines,
        shades: &mut Shades,
        planes: &mut Planes,
    ) -> bool {
        let has_shades = !sightlines.rounds.is_empty() || !sightlines.obstacles.filters.is_empty();
        let mut is_dimmed = || {
            self.find_shades(batch.area(), sightlines, shades).is_some()
                || !shades.rounds.is_empty()
        };
        if !self.light.is_plain() || has_shades && is_dimmed() {
            return false;
        }
        batch.push(simd, &self.light, self.cell, &self.footprint);
        if batch.is_full() {
            batch.flush(planes, sightlines.workers);
        }
        true
    }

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
