use fearless_simd::{Level, dispatch};
use glam::DVec2;
use slotmap::SlotMap;

use super::{Footprint, Light, Overlap, Planes};
use crate::grid::{AreaIndex, CellRect, cell_at};
use crate::obstacles::Obstacles;
use crate::sight::{Caster, CellSet, Reach, SightRules};

slotmap::new_key_type! {
    /// Names a light of a scene. Once the light is removed, its id names no other.
    pub struct LightId;
}

/// The obstacles, with all that it takes to look among them.
#[derive(Clone, Debug, Default)]
pub struct Sightlines {
    pub obstacles: Obstacles,
    pub rules: SightRules,
    caster: Caster,
    seen: CellSet,
}

impl Sightlines {
    /// The cells in reach that a source at `position` sees.
    pub fn look(&mut self, position: DVec2, reach: Reach) -> &mut CellSet {
        self.obstacles.as_seen_from(position, |obstacles| {
            (self.caster).cast(
                obstacles,
                cell_at(position),
                reach,
                self.rules,
                &mut self.seen,
            );
        });
        &mut self.seen
    }
}

/// How long a light's footprint holds, if no obstacle changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Holds {
    NoLonger,
    AtThisPosition,
    InThisCell,
    Forever,
}

#[derive(Clone, Debug)]
struct Entry {
    light: Light,
    bounds: CellRect,
    footprint: Footprint,
    holds: Holds,
}

/// Lights by place. Each casts its shadows when they are first needed, and keeps them.
#[derive(Clone, Debug, Default)]
pub struct LightSet {
    entries: SlotMap<LightId, Entry>,
    index: AreaIndex<LightId>,
    found: Vec<LightId>,
}

impl LightSet {
    /// Adds `light`, and gives the cells that it can change.
    pub fn insert(&mut self, light: Light) -> (LightId, CellRect) {
        let bounds = light.bounds();
        let id = self.insert_entry(light, bounds, Footprint::default(), Holds::NoLonger);
        (id, bounds)
    }

    /// Adds a light that keeps `footprint`, which lies within `bounds`, whatever changes.
    pub fn insert_frozen(&mut self, light: Light, bounds: CellRect, footprint: Footprint) {
        self.insert_entry(light, bounds, footprint, Holds::Forever);
    }

    fn insert_entry(
        &mut self,
        light: Light,
        bounds: CellRect,
        footprint: Footprint,
        holds: Holds,
    ) -> LightId {
        let id = self.entries.insert(Entry {
            light,
            bounds,
            footprint,
            holds,
        });
        self.index.insert(bounds, id);
        id
    }

    /// Removes a light, and gives the cells that it could light.
    pub fn remove(&mut self, id: LightId) -> Option<CellRect> {
        let bounds = self.entries.remove(id)?.bounds;
        self.index.remove(bounds, |&other| other == id);
        Some(bounds)
    }

    /// Removes every light, and tells `changed` the cells that each could light.
    pub fn clear(&mut self, changed: impl FnMut(CellRect)) {
        self.entries
            .values()
            .map(|entry| entry.bounds)
            .for_each(changed);
        *self = Self::default();
    }

    pub fn get(&self, id: LightId) -> Option<&Light> {
        self.entries.get(id).map(|entry| &entry.light)
    }

    /// Changes a light, and gives the cells that it could light before and after.
    #[inline]
    pub fn edit(&mut self, id: LightId, edit: impl FnOnce(&mut Light)) -> Option<[CellRect; 2]> {
        let entry = self.entries.get_mut(id)?;
        let (before, position, reach) = (entry.bounds, entry.light.position, entry.light.reach());
        edit(&mut entry.light);
        entry.bounds = entry.light.bounds();
        if entry.bounds != before {
            self.index.remove(before, |&other| other == id);
            self.index.insert(entry.bounds, id);
        }
        if entry.bounds != before
            || entry.light.reach() != reach
            || entry.holds == Holds::AtThisPosition && entry.light.position != position
        {
            entry.holds = Holds::NoLonger;
        }
        Some([before, entry.bounds])
    }

    /// Visits the bounds of each light that can reach `area`.
    pub fn each_reaching(&self, area: CellRect, mut visit: impl FnMut(CellRect)) {
        self.index.each_touching(area, |bounds, _| visit(bounds));
    }

    /// Has the lights that reach `area` cast again, and tells `changed` the bounds of each.
    pub fn recast_reaching(&mut self, area: CellRect, mut changed: impl FnMut(CellRect)) {
        self.index.each_touching(area, |bounds, &id| {
            self.entries[id].holds = Holds::NoLonger;
            changed(bounds);
        });
    }

    /// Frees the memory of every cast.
    pub fn forget_casts(&mut self) {
        for entry in self.entries.values_mut() {
            (entry.footprint, entry.holds) = (Footprint::default(), Holds::NoLonger);
        }
    }

    /// Adds the light that falls on `area` to `planes`.
    pub fn shine(
        &mut self,
        area: CellRect,
        sightlines: &mut Sightlines,
        overlap: Overlap,
        planes: &mut Planes,
    ) {
        self.found.clear();
        self.index.each_touching(area, |_, &id| self.found.push(id));
        if overlap == Overlap::Screen {
            // Products round, so only a fixed order gives one result.
            self.found.sort_unstable_by_key(|&id| {
                let light = &self.entries[id].light;
                let look = light.color.extend(light.radius).to_array();
                (
                    light.position.to_array().map(f64::to_bits),
                    look.map(f32::to_bits),
                )
            });
        }
        for &id in &self.found {
            self.entries[id].cast_if_needed(sightlines);
        }
        dispatch!(Level::new(), simd => {
            for &id in &self.found {
                let entry = &self.entries[id];
                planes.add(simd, &entry.light, &entry.footprint, overlap);
            }
        });
    }
}

impl Entry {
    fn cast_if_needed(&mut self, sightlines: &mut Sightlines) {
        if self.holds != Holds::NoLonger {
            return;
        }
        let cell = cell_at(self.light.position);
        let seen = sightlines.look(self.light.position, self.light.reach());
        self.footprint.fill(seen, cell, self.bounds);
        self.holds = if sightlines.obstacles.varies_within(cell) {
            Holds::AtThisPosition
        } else {
            Holds::InThisCell
        };
    }
}
