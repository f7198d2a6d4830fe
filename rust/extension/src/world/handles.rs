//! The lights that have no node.

use std::sync::atomic::{AtomicI64, Ordering};

use godot::prelude::*;
use tile_lighter_core::light::LightId;
use tile_lighter_core::scene::Scene;

use crate::input::Checked;
use crate::lattice::Lattice;

/// An id is a slot in its low bits, and above them a number that no other light of any lighter has.
const SLOT_BITS: u32 = 24;
const FREE: i64 = 0;
static NEXT_NUMBER: AtomicI64 = AtomicI64::new(1);

pub struct Handle {
    id: i64,
    pub light: LightId,
    pub global: Vector2,
}

#[derive(Default)]
pub struct Handles {
    slots: Vec<Handle>,
    free: Vec<usize>,
}

impl Handles {
    /// Gives an id to the light that `add` makes.
    pub fn insert(&mut self, global: Vector2, add: impl FnOnce() -> LightId) -> Checked<i64> {
        let slot = self.free.pop().unwrap_or(self.slots.len());
        if slot >> SLOT_BITS != 0 {
            return Err(format!("there are {slot} lights, which is the most there can be").into());
        }
        let id = NEXT_NUMBER.fetch_add(1, Ordering::Relaxed) << SLOT_BITS | slot as i64;
        let handle = Handle {
            id,
            light: add(),
            global,
        };
        match self.slots.get_mut(slot) {
            Some(free) => *free = handle,
            None => self.slots.push(handle),
        }
        Ok(id)
    }

    #[inline]
    pub fn get(&mut self, id: i64) -> Checked<&mut Handle> {
        (self
            .slots
            .get_mut(slot_of(id))
            .filter(|it| it.id == id && id != FREE))
        .ok_or_else(|| {
            format!("id is {id}, but must be from this lighter's create_light, and not yet freed")
                .into()
        })
    }

    pub fn remove(&mut self, id: i64) -> Checked<LightId> {
        let handle = self.get(id)?;
        let light = handle.light;
        handle.id = FREE;
        self.free.push(slot_of(id));
        Ok(light)
    }

    /// Keeps the lights at their global positions, on a grid that has moved.
    pub fn place_all(&self, lattice: &Lattice, scene: &mut Scene) {
        for handle in self.slots.iter().filter(|it| it.id != FREE) {
            if let Ok(position) = lattice.position(handle.global) {
                scene.move_light(handle.light, position);
            }
        }
    }
}

#[inline]
fn slot_of(id: i64) -> usize {
    (id & ((1 << SLOT_BITS) - 1)) as usize
}
