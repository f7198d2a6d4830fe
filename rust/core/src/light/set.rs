use fearless_simd::{Level, dispatch};
use slotmap::SlotMap;

use super::{Footprint, Light, Overlap, Planes, Sightlines};
use crate::grid::{AreaIndex, CellRect, cell_at};
use crate::shadow::Shadows;

slotmap::new_key_type! {
    /// Names a light of a scene. Once the light is removed, its id names no other.
    pub struct LightId;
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
    /// Out of date when its area is empty.
    shadows: Option<Box<Shadows>>,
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
            shadows: None,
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
        let place = |it: &Light| (it.position, it.radius, it.source_radius);
        let (before, place_before, reach) =
            (entry.bounds, place(&entry.light), entry.light.reach());
        edit(&mut entry.light);
        entry.bounds = entry.light.bounds();
        self.index.relocate(before, entry.bounds, &id);
        if place(&entry.light) != place_before {
            entry.outdate_shadows();
            if entry.bounds != before
                || entry.light.reach() != reach
                || entry.holds == Holds::AtThisPosition
            {
                entry.holds = Holds::NoLonger;
            }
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
            self.entries[id].outdate_shadows();
            changed(bounds);
        });
    }

    /// Frees the memory of every cast.
    pub fn forget_casts(&mut self) {
        for entry in self.entries.values_mut() {
            (entry.footprint, entry.holds, entry.shadows) =
                (Footprint::default(), Holds::NoLonger, None);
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
        self.find(area);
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
                let Entry { light, footprint, holds, .. } = &self.entries[id];
                let rounds = if *holds == Holds::Forever { &[] } else { sightlines.rounds.shadows_of(light, area) };
                planes.add(simd, light, footprint, rounds, overlap);
            }
        });
    }

    /// Visits each light that can reach `area`, with the cells that it sees.
    pub fn each_footprint(
        &mut self,
        area: CellRect,
        sightlines: &mut Sightlines,
        mut visit: impl FnMut(&Light, &Footprint, &mut Sightlines),
    ) {
        self.find(area);
        for &id in &self.found {
            let entry = &mut self.entries[id];
            entry.cast_if_needed(sightlines);
            visit(&entry.light, &entry.footprint, sightlines);
        }
    }

    /// Visits each light that can reach `area`, with its per-pixel shadows there.
    pub fn each_shadowed(
        &mut self,
        area: CellRect,
        sightlines: &mut Sightlines,
        mut visit: impl FnMut(&Light, &Shadows, &mut Sightlines),
    ) {
        self.find(area);
        for &id in &self.found {
            let Entry {
                light,
                bounds,
                shadows,
                ..
            } = &mut self.entries[id];
            let (shadows, wanted) = (shadows.get_or_insert_default(), area.intersection(*bounds));
            if !shadows.area.encloses(wanted) {
                // A light that is asked again is likely still, so it casts ahead.
                let margin = shadows.area.size().max_element();
                let area = wanted
                    .union(shadows.area)
                    .grown(margin)
                    .intersection(*bounds);
                let Sightlines {
                    obstacles,
                    rules,
                    shadow_caster,
                    ..
                } = sightlines;
                shadow_caster.cast(obstacles, light, rules.light_walls, area, shadows);
            }
            visit(light, shadows, sightlines);
        }
    }

    fn find(&mut self, area: CellRect) {
        self.found.clear();
        self.index.each_touching(area, |_, &id| self.found.push(id));
    }
}

impl Entry {
    fn outdate_shadows(&mut self) {
        if let Some(shadows) = &mut self.shadows {
            shadows.area = CellRect::EMPTY;
        }
    }

    fn cast_if_needed(&mut self, sightlines: &mut Sightlines) {
        if self.holds != Holds::NoLonger {
            return;
        }
        let cell = cell_at(self.light.position);
        let seen = sightlines.look(self.light.position, self.light.reach());
        self.footprint
            .fill(seen, cell, self.light.reach().bounds(cell));
        self.holds = if sightlines.obstacles.varies_within(cell) {
            Holds::AtThisPosition
        } else {
            Holds::InThisCell
        };
    }
}
