//! Casts the sight of a set's lights, and frees the casts that are out of use.

use fearless_simd::dispatch;

use super::{Entry, Holds, LastUse, LightSet};
use crate::grid::{BitGrid, CellRect};
use crate::light::{Footprint, Sightlines};
use crate::sight::{Caster, CellSet, Reach, SightRules, WallDepth};
use crate::simd;
use crate::workers;

/// The far casts that take long enough to pay for a thread. A near one takes less time than handing
/// it to another core.
const CASTS_A_THREAD: usize = 256;

/// After this many lights have cast for the first time, those no longer in use free their casts.
const CASTS_A_SWEEP: usize = 2048;

/// The footprints that reach one area hold about this many cells together, which is 16 MB. Past
/// that, each wide light casts only for a window around what is asked.
const MOST_FOOTPRINT_CELLS: usize = 1 << 27;
/// How far a window reaches past what is asked, as a view pans.
const SPARE_CELLS: i32 = 32;

impl LightSet {
    /// Frees the casts that were not used since the last sweep.
    pub(super) fn sweep_if_due(&mut self) {
        if self.first_uses
            <= CASTS_A_SWEEP
                .max(self.entries.len() / 8)
                .max(self.found.len())
        {
            return;
        }
        self.first_uses = 0;
        for (.., entry) in self.entries.iter_mut() {
            if entry.last_use == LastUse::SinceSweep {
                entry.last_use = LastUse::BeforeSweep;
            } else if entry.last_use == LastUse::BeforeSweep && entry.holds != Holds::Forever {
                *entry = Entry::new(entry.light.clone(), Footprint::default(), Holds::NoLonger);
            }
        }
    }

    /// Casts, for `area`, the footprints of the lights that were just found there.
    pub fn cast_footprints(&mut self, area: CellRect, sightlines: &mut Sightlines) {
        let most_cells = (MOST_FOOTPRINT_CELLS / self.found.len().max(1)) as u64;
        self.waiting.clear();
        for &id in &self.stale {
            let entry = &mut self.entries[id];
            sightlines.casts += 1;
            entry.choose_window(area, most_cells);
            let (mut footprint, source) = (
                std::mem::take(&mut entry.footprint),
                entry.light.standpoint(),
            );
            if entry.light.casts_shadows
                && sightlines.obstacles.varies_within(entry.cell, source.mask)
            {
                entry.holds = Holds::AtThisPosition;
                entry.fill(sightlines.look_as(source, entry.reach()), &mut footprint);
            } else {
                entry.holds = Holds::InThisCell;
                if !entry.reach().is_near() {
                    self.waiting.push(id);
                    self.recast.push(footprint);
                    continue;
                }
                let Sightlines {
                    obstacles,
                    rules,
                    wall_depth,
                    caster,
                    seen,
                    ..
                } = sightlines;
                entry.cast(
                    obstacles.cells(),
                    (*rules, *wall_depth),
                    caster,
                    seen,
                    &mut footprint,
                );
            }
            entry.footprint = footprint;
        }
        let Sightlines {
            obstacles,
            rules,
            wall_depth,
            workers,
            caster,
            seen,
            ..
        } = sightlines;
        let count = workers.count_for(self.waiting.len(), CASTS_A_THREAD);
        let share = self.waiting.len().div_ceil(count).max(1);
        let scratch = std::iter::once(Some((caster, seen))).chain(std::iter::repeat_with(|| None));
        let shares = self
            .waiting
            .chunks(share)
            .zip(self.recast.chunks_mut(share))
            .zip(scratch);
        workers::each(shares, |((ids, footprints), scratch)| {
            let mut own = None;
            let (caster, seen) = scratch.unwrap_or_else(|| {
                let (caster, seen) = own.insert((Caster::default(), CellSet::default()));
                (caster, seen)
            });
            for (&id, footprint) in ids.iter().zip(footprints) {
                self.entries[id].cast(
                    obstacles.cells(),
                    (*rules, *wall_depth),
                    caster,
                    seen,
                    footprint,
                );
            }
        });
        for (&id, footprint) in self.waiting.iter().zip(self.recast.drain(..)) {
            self.entries[id].footprint = footprint;
        }
    }
}

impl Entry {
    /// Whether its footprint is right on `area` and on the cells that blend with that.
    #[inline]
    pub(super) fn is_cast_for(&self, area: CellRect) -> bool {
        let wanted = || area.grown(1).intersection(self.light.bounds());
        self.holds != Holds::NoLonger
            && (self.window.as_ref()).is_none_or(|it| it.encloses(wanted()))
    }

    fn choose_window(&mut self, area: CellRect, most_cells: u64) {
        let (bounds, before) = (self.light.bounds(), self.window.take());
        if bounds.size().x > 2 * SPARE_CELLS && bounds.area() > most_cells {
            let wanted = area.grown(SPARE_CELLS).intersection(bounds);
            // It keeps the cells that it served, for a second view or the next query.
            let joined = before.map(|it| it.union(wanted));
            let joined = joined.filter(|it| it.area() <= most_cells);
            self.window = Some(Box::new(joined.unwrap_or(wanted)));
        }
    }

    #[inline]
    fn reach(&self) -> Reach {
        let whole = self.light.reach();
        (self.window.as_ref()).map_or(whole, |it| whole.cut_to(it.moved(-self.cell)))
    }

    fn cast(
        &self,
        obstacles: &BitGrid,
        (rules, wall_depth): (SightRules, WallDepth),
        caster: &mut Caster,
        seen: &mut CellSet,
        footprint: &mut Footprint,
    ) {
        let (reach, nothing) = (self.reach(), BitGrid::default());
        let obstacles = if self.light.casts_shadows {
            obstacles
        } else {
            &nothing
        };
        caster.cast(obstacles, self.cell, reach, rules, seen);
        wall_depth.sink(obstacles, rules.wall_shape, self.cell, reach, seen);
        self.fill(seen, footprint);
    }

    #[inline]
    fn fill(&self, seen: &CellSet, footprint: &mut Footprint) {
        let kept =
            (self.window.as_deref().copied()).unwrap_or_else(|| self.reach().bounds(self.cell));
        dispatch!(simd::level(), _ => footprint.fill(seen, self.cell, kept));
    }
}
