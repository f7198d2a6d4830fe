//! Adds a set's lights to the planes.

use fearless_simd::dispatch;

use super::{Entry, Holds, LightSet};
use crate::grid::CellRect;
use crate::light::{Light, MaskGroups, Overlap, Planes, Shades, Sightlines};
use crate::simd;
use crate::workers;

/// The lights that take long enough to add up to pay for a thread.
const LIGHTS_A_THREAD: usize = 8192;

impl LightSet {
    /// Adds the light that bounces to `planes`, whose rows must start and end at multiples of sixteen.
    pub fn shine_blended(
        &mut self,
        sightlines: &mut Sightlines,
        overlap: Overlap,
        planes: &mut Planes,
    ) {
        let (mut band, mut shades) = (planes.whole(), Shades::default());
        self.find(band.area, overlap);
        dispatch!(simd::level(), simd => for &id in &self.found {
            let Entry { light, blended, .. } = &mut self.entries[id];
            if light.item_mask & Light::DEFAULT_ITEM_MASK != 0 {
                let sight = blended.get_or_insert_default();
                sight.update(light, band.area, sightlines);
                let filters = shades.find_for_cells(light, band.area, sightlines);
                band.add_blended(simd, light, sight, &shades, filters, overlap);
            }
        });
    }

    /// Adds the light that falls on `area` to `planes`: all of it, or that of one `group`.
    pub fn shine(
        &mut self,
        area: CellRect,
        sightlines: &mut Sightlines,
        overlap: Overlap,
        group: Option<(MaskGroups, usize)>,
        planes: &mut Planes,
    ) {
        if self.is_empty() {
            return;
        }
        self.find(area, overlap);
        self.cast_footprints(area, sightlines);
        let sightlines = &*sightlines;
        let count = (sightlines.workers).count_for(self.found.len(), LIGHTS_A_THREAD);
        workers::each(planes.bands(count), |mut band| {
            let mut shades = Shades::default();
            dispatch!(simd::level(), simd => for &id in &self.found {
                let entry = &self.entries[id];
                let is_wanted = group.is_none_or(|(groups, index)| groups.index_of(entry.light.item_mask) == index);
                if is_wanted && (count == 1 || self.entries.bounds(id).intersects(band.area)) {
                    // Nothing dims a frozen light.
                    shades.clear();
                    let filters = (entry.holds != Holds::Forever).then(|| shades.find_for_cells(&entry.light, band.area, sightlines)).flatten();
                    band.add(simd, &entry.light, &entry.footprint, &shades, filters, overlap);
                }
            });
        });
    }
}
