//! The lamps, and the levels that they give to cells outright.

use std::collections::VecDeque;

use fearless_simd::dispatch;
use glam::{DVec2, IVec2, U8Vec3, Vec3};
use rustc_hash::FxHashSet;

use super::spread::Spreader;
use super::{Flood, Levels, STEPS, stamp};
use crate::grid::{AreaMap, CellRect, cell_at};
use crate::obstacles::Obstacles;
use crate::simd;

slotmap::new_key_type! {
    /// Names a lamp of a scene. Once the lamp is removed, its id names no other.
    pub struct LampId;
}

/// A source of flood light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// Where it stands. It floods from that cell.
    pub position: DVec2,
    /// The level of red, green and blue in its cell.
    pub levels: U8Vec3,
}

impl Lamp {
    /// A lamp whose levels are `force × color`, rounded, and at most 255.
    pub fn new(position: DVec2, force: f32, color: Vec3) -> Self {
        Self {
            position,
            levels: (color * force + 0.5).as_u8vec3(),
        }
    }

    /// The cells that it can light, walls included.
    fn bounds(&self) -> CellRect {
        CellRect::of_cell(cell_at(self.position))
            .grown(i32::from(self.levels.max_element().max(1)) - 1)
    }

    fn own_seed(&self) -> Seed {
        (cell_at(self.position), self.levels.extend(0))
    }

    /// The seeds of the polygons that contain it, which are open to it alone.
    fn further_seeds(&self, obstacles: &mut Obstacles) -> Vec<Seed> {
        let open = obstacles.open_to(self.position, self.bounds());
        if open.is_empty() {
            return Vec::new();
        }
        let mut open = FxHashSet::from_iter(open);
        let (mut seeds, mut front) = (Vec::new(), VecDeque::from([self.own_seed()]));
        open.remove(&self.own_seed().0);
        while let Some((cell, levels)) = front.pop_front() {
            let left = levels.saturating_sub(Levels::ONE);
            for next in STEPS.map(|step| cell + step) {
                if left != Levels::ZERO && open.remove(&next) {
                    seeds.push((next, left));
                    front.push_back((next, left));
                }
            }
        }
        seeds
    }
}

type Seed = (IVec2, Levels);

#[derive(Clone, Debug)]
pub struct Entry {
    lamp: Lamp,
    further_seeds: Vec<Seed>,
}

impl Entry {
    fn new(lamp: Lamp, obstacles: &mut Obstacles) -> Self {
        Self {
            lamp,
            further_seeds: lamp.further_seeds(obstacles),
        }
    }

    fn seeds(&self) -> impl Iterator<Item = Seed> {
        std::iter::once(self.lamp.own_seed()).chain(self.further_seeds.iter().copied())
    }

    fn light(&self, obstacles: &Obstacles, spreader: &mut Spreader) {
        let bounds = self.lamp.bounds();
        for (cell, levels) in self.seeds() {
            spreader.field.add_seed(cell, levels);
            if levels.max_element() > stamp::MAX_LEVEL
                || !self.further_seeds.is_empty()
                || obstacles.filters.any_in(bounds)
            {
                spreader.raise(cell, levels);
                continue;
            }
            let (field, cost) = (&mut spreader.field, spreader.rules.wall_cost);
            dispatch!(simd::level(), simd => stamp::stamp(simd, field, obstacles.cells(), cell, levels, cost));
            spreader.changed = spreader.changed.union(bounds);
        }
    }

    fn put_out(&self, spreader: &mut Spreader) {
        for (cell, levels) in self.seeds() {
            spreader.field.remove_seed(cell, levels);
            spreader.doubt(cell);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Lamps {
    pub entries: AreaMap<LampId, Entry>,
    found: Vec<LampId>,
}

impl Lamps {
    pub fn light_all(&mut self, obstacles: &Obstacles, spreader: &mut Spreader) {
        for (.., entry) in self.entries.iter_mut() {
            entry.light(obstacles, spreader);
            spreader.settle(obstacles);
        }
    }

    /// Finds again which polygons contain the lamps, after those of `area` changed.
    pub fn follow(&mut self, area: CellRect, obstacles: &mut Obstacles, spreader: &mut Spreader) {
        self.entries.find(area, &mut self.found, |_, _| {});
        for &id in &self.found {
            let entry = &mut self.entries[id];
            if entry.further_seeds.is_empty()
                && !obstacles.varies_within(cell_at(entry.lamp.position), None)
            {
                continue;
            }
            let new = Entry::new(entry.lamp, obstacles);
            if new.further_seeds != entry.further_seeds {
                for (cell, levels) in new.seeds() {
                    spreader.field.add_seed(cell, levels);
                    spreader.doubt(cell);
                }
                std::mem::replace(entry, new).put_out(spreader);
            }
        }
    }
}

impl Flood {
    pub fn lamp(&self, id: LampId) -> Option<&Lamp> {
        self.lamps.entries.get(id).map(|entry| &entry.lamp)
    }

    pub fn add_lamp(&mut self, lamp: Lamp, obstacles: &mut Obstacles) -> LampId {
        let entry = Entry::new(lamp, obstacles);
        entry.light(obstacles, &mut self.spreader);
        self.spreader.settle(obstacles);
        self.lamps.entries.insert(lamp.bounds(), entry)
    }

    pub fn replace_lamp(&mut self, id: LampId, lamp: Lamp, obstacles: &mut Obstacles) {
        let Some(entry) = self.lamps.entries.get_mut(id) else {
            return;
        };
        let before = std::mem::replace(entry, Entry::new(lamp, obstacles));
        if !before.seeds().eq(entry.seeds()) {
            // With the new light there first, only the cells that it does not cover go dark.
            entry.light(obstacles, &mut self.spreader);
            self.spreader.settle(obstacles);
            self.lamps.entries.relocate(id, lamp.bounds());
            self.put_out(&before, obstacles);
        }
    }

    pub fn remove_lamp(&mut self, id: LampId, obstacles: &Obstacles) {
        if let Some((_, entry)) = self.lamps.entries.remove(id) {
            self.put_out(&entry, obstacles);
        }
    }

    fn put_out(&mut self, entry: &Entry, obstacles: &Obstacles) {
        entry.put_out(&mut self.spreader);
        self.spreader.settle(obstacles);
        self.spreader.field.trim(entry.lamp.bounds());
    }
}
