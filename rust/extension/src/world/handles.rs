//! The lights that have no node.

use std::sync::atomic::{AtomicI64, Ordering};

use godot::prelude::*;
use tile_lighter_core::glam::{DVec2, Vec3};
use tile_lighter_core::light::{Light, LightId};
use tile_lighter_core::scene::Scene;

use crate::input::Checked;
use crate::lattice::Lattice;

/// An id is a slot in its low bits, and above them a number that no other light of any lighter has.
const SLOT_BITS: u32 = 24;
const FREE: i64 = 0;
static NEXT_NUMBER: AtomicI64 = AtomicI64::new(1);

pub struct Handle {
    id: i64,
    global: Vector2,
    radius: f32,
    color: Vec3,
    /// `None` while a move of the grid has put it past the limits, where it is off.
    light: Option<LightId>,
}

impl Handle {
    #[inline]
    pub fn place(&mut self, global: Vector2, lattice: &Lattice, scene: &mut Scene) {
        self.global = global;
        match (lattice.position(global), self.light) {
            (Ok(position), Some(light)) => _ = scene.move_light(light, position),
            (Ok(position), None) => {
                self.light = Some(scene.add_light(Light::new(position, self.radius, self.color)))
            }
            (Err(_), _) => self.put_out(scene),
        }
    }

    pub fn set_color(&mut self, color: Vec3, scene: &mut Scene) {
        self.color = color;
        self.light
            .inspect(|&light| _ = scene.recolor_light(light, color));
    }

    pub fn set_radius(&mut self, radius: f32, scene: &mut Scene) {
        self.radius = radius;
        self.light
            .inspect(|&light| _ = scene.edit_light(light, |it| it.radius = radius));
    }

    fn put_out(&mut self, scene: &mut Scene) {
        self.light
            .take()
            .inspect(|&light| _ = scene.remove_light(light));
    }
}

#[derive(Default)]
pub struct Handles {
    slots: Vec<Handle>,
    free: Vec<usize>,
}

impl Handles {
    /// Adds a light at `global`, which is `position` in cells, and gives its id.
    pub fn insert(
        &mut self,
        global: Vector2,
        position: DVec2,
        radius: f32,
        color: Vec3,
        scene: &mut Scene,
    ) -> Checked<i64> {
        let slot = self.free.pop().unwrap_or(self.slots.len());
        if slot >> SLOT_BITS != 0 {
            return Err(format!("there are {slot} lights, which is the most there can be").into());
        }
        let id = NEXT_NUMBER.fetch_add(1, Ordering::Relaxed) << SLOT_BITS | slot as i64;
        let handle = Handle {
            id,
            global,
            radius,
            color,
            light: Some(scene.add_light(Light::new(position, radius, color))),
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

    pub fn remove(&mut self, id: i64, scene: &mut Scene) -> Checked<()> {
        let handle = self.get(id)?;
        handle.put_out(scene);
        handle.id = FREE;
        self.free.push(slot_of(id));
        Ok(())
    }

    /// Keeps the lights at their global positions, on a grid that has moved.
    pub fn place_all(&mut self, lattice: &Lattice, scene: &mut Scene) {
        for handle in self.slots.iter_mut().filter(|it| it.id != FREE) {
            handle.place(handle.global, lattice, scene);
        }
    }
}

#[inline]
fn slot_of(id: i64) -> usize {
    (id & ((1 << SLOT_BITS) - 1)) as usize
}
