//! Casts the sight of a set's lights, and frees the casts that are out of use.

use fearless_simd::{Level, dispatch};

use super::{Entry, Holds, LastUse, LightSet};
use crate::grid::{BitGrid, cell_at};
use crate::light::{Footprint, Light, Sightlines};
use crate::sight::{Caster, CellSet, SightRules};
use crate::workers;

/// The far casts that take long enough to pay for a thread. A near one takes less time than handing
/// it to another core.
const CASTS_A_THREAD: usize = 256;

/// After this many lights have cast for the first time, those no longer in use free their casts.
const CASTS_A_SWEEP: usize = 2048;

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

    pub(super) fn cast_stale(&mut self, sightlines: &mut Sightlines) {
        let Sightlines {
            obstacles,
            rules,
            workers,
            casts,
            caster,
            seen,
            ..
        } = sightlines;
        self.waiting.clear();
        for &id in &self.stale {
            let entry = &mut self.entries[id];
            *casts += 1;
            let Entry {
                light,
                cell,
                footprint,
                holds,
                ..
            } = entry;
            if obstacles.varies_within(*cell) {
                *holds = Holds::AtThisPosition;
                obstacles.as_seen_from(light.position, |it| {
                    cast(light, it, *rules, caster, seen, footprint)
                });
            } else {
                *holds = Holds::InThisCell;
                if light.reach().is_near() {
                    cast(light, obstacles.cells(), *rules, caster, seen, footprint);
                    continue;
                }
                self.waiting.push(id);
                self.recast.push(std::mem::take(footprint));
            }
        }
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
                cast(
                    &self.entries[id].light,
                    obstacles.cells(),
                    *rules,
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

fn cast(
    light: &Light,
    obstacles: &BitGrid,
    rules: SightRules,
    caster: &mut Caster,
    seen: &mut CellSet,
    footprint: &mut Footprint,
) {
    let (cell, reach, nothing) = (cell_at(light.position), light.reach(), BitGrid::default());
    caster.cast(
        if light.casts_shadows {
            obstacles
        } else {
            &nothing
        },
        cell,
        reach,
        rules,
        seen,
    );
    dispatch!(Level::new(), _ => footprint.fill(seen, cell, reach.bounds(cell)));
}
