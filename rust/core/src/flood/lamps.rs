//! The lamps, and the levels that they give to cells outright.

use std::collections::VecDeque;

use glam::{DVec2, IVec2, U8Vec3, Vec3};
use rustc_hash::FxHashSet;

use super::{Flood, Levels};
use crate::grid::{AreaMap, CellRect};
use crate::obstacles::Obstacles;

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
}

pub type Seed = (IVec2, Levels);

#[derive(Clone, Debug)]
pub struct Entry {
    lamp: Lamp,
    cell: IVec2,
    further_seeds: Vec<Seed>,
    /// Whether the field has its seeds.
    is_lit: bool,
}

impl Entry {
    fn new(lamp: Lamp, obstacles: &mut Obstacles) -> Self {
        let mut entry = Self {
            lamp,
            cell: obstacles.tiling().cell_at(lamp.position),
            further_seeds: Vec::new(),
            is_lit: false,
        };
        entry.find_further_seeds(obstacles);
        entry
    }

    /// The cells that it can light, walls included.
    pub fn bounds(&self) -> CellRect {
        CellRect::of_cell(self.cell).grown(i32::from(self.lamp.levels.max_element().max(1)) - 1)
    }

    fn own_seed(&self) -> Seed {
        (self.cell, self.lamp.levels.extend(0))
    }

    /// Finds the seeds of the polygons that contain it, which are open to it alone.
    fn find_further_seeds(&mut self, obstacles: &mut Obstacles) {
        let open = obstacles.open_to(self.lamp.position, self.bounds());
        if open.is_empty() {
            return;
        }
        let (mut open, mut front) = (
            FxHashSet::from_iter(open),
            VecDeque::from([self.own_seed()]),
        );
        open.remove(&self.cell);
        while let Some((cell, levels)) = front.pop_front() {
            let left = levels.saturating_sub(Levels::ONE);
            for next in obstacles
                .tiling()
                .neighbours()
                .iter()
                .map(|step| cell + step)
            {
                if left != Levels::ZERO && open.remove(&next) {
                    self.further_seeds.push((next, left));
                    front.push_back((next, left));
                }
            }
        }
    }

    pub fn seeds(&self) -> impl Iterator<Item = Seed> {
        std::iter::once(self.own_seed()).chain(self.further_seeds.iter().copied())
    }

    /// Its seed, if it has just one.
    pub fn lone_seed(&self) -> Option<Seed> {
        self.further_seeds.is_empty().then(|| self.own_seed())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Lamps {
    pub entries: AreaMap<LampId, Entry>,
    /// Those that wait to be lit.
    unlit: Vec<LampId>,
    /// Those that were removed or replaced, and wait to be put out.
    pub gone: Vec<Entry>,
    found: Vec<LampId>,
}

impl Lamps {
    /// One that waits to be lit. It counts as lit from now on.
    #[inline]
    pub fn next_to_light(&mut self) -> Option<Entry> {
        loop {
            if let Some(entry) = self.entries.get_mut(self.unlit.pop()?) {
                entry.is_lit = true;
                return Some(entry.clone());
            }
        }
    }

    /// For a field that was emptied.
    pub fn unlight_all(&mut self) {
        self.gone.clear();
        for (id, _, entry) in self.entries.iter_mut() {
            self.unlit
                .extend(std::mem::take(&mut entry.is_lit).then_some(id));
        }
    }

    /// Finds again which polygons contain the lamps, after those of `area` changed.
    pub fn follow(&mut self, area: CellRect, obstacles: &mut Obstacles) {
        let mut found = std::mem::take(&mut self.found);
        self.entries.find(area, &mut found, |_, _| {});
        for &id in &found {
            let Entry {
                lamp,
                cell,
                further_seeds,
                ..
            } = &self.entries[id];
            if !further_seeds.is_empty() || obstacles.varies_within(*cell, None) {
                self.replace(id, *lamp, obstacles);
            }
        }
        self.found = found;
    }

    fn replace(&mut self, id: LampId, lamp: Lamp, obstacles: &mut Obstacles) {
        let Some(entry) = self.entries.get_mut(id) else {
            return;
        };
        let before = std::mem::replace(entry, Entry::new(lamp, obstacles));
        if before.seeds().eq(entry.seeds()) {
            entry.is_lit = before.is_lit;
            return;
        }
        let bounds = entry.bounds();
        self.entries.relocate(id, bounds);
        if before.is_lit {
            self.unlit.push(id);
            self.gone.push(before);
        }
    }
}

impl Flood {
    pub fn lamp(&self, id: LampId) -> Option<&Lamp> {
        self.lamps.entries.get(id).map(|entry| &entry.lamp)
    }

    pub fn add_lamp(&mut self, lamp: Lamp, obstacles: &mut Obstacles) -> LampId {
        let entry = Entry::new(lamp, obstacles);
        let id = self.lamps.entries.insert(entry.bounds(), entry);
        self.lamps.unlit.push(id);
        id
    }

    /// Follows a change to the shape of the cells.
    pub fn follow_tiling(&mut self, obstacles: &mut Obstacles) {
        let entries = self.lamps.entries.iter_mut();
        let lamps: Vec<_> = entries.map(|(id, _, it)| (id, it.lamp)).collect();
        for (id, lamp) in lamps {
            self.lamps.replace(id, lamp, obstacles);
        }
        self.must_restart = true;
    }

    pub fn replace_lamp(&mut self, id: LampId, lamp: Lamp, obstacles: &mut Obstacles) {
        self.lamps.replace(id, lamp, obstacles);
    }

    pub fn remove_lamp(&mut self, id: LampId) {
        let removed = self.lamps.entries.remove(id).map(|it| it.1);
        self.lamps.gone.extend(removed.filter(|it| it.is_lit));
    }
}
