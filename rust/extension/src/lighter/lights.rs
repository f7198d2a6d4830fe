//! The methods for lights that have no node.

use godot::prelude::*;
use tile_lighter_core::light::Light;
use tile_lighter_core::limits::check_length;

use super::TileLighter;
use crate::input::{Checked, check_color, guarded};

#[godot_api(secondary)]
impl TileLighter {
    /// Adds a round light with linear falloff at a global `position`, and gives its id. That is
    /// never 0, which a refused call gives. It costs far less than a TileLight, and is not saved.
    #[func]
    fn create_light(
        &mut self,
        position: Vector2,
        radius: f64,
        #[opt(default = Color::WHITE)] color: Color,
    ) -> i64 {
        guarded("TileLighter.create_light", || {
            let place = self.synced().lattice().position(position)?;
            let light = Light::new(place, check_length("radius", radius)?, check_color(color)?);
            self.edited();
            (self.world.handles).insert(position, || self.world.scene.add_light(light))
        })
        .unwrap_or_default()
    }

    /// Moves a light from `create_light` to a global `position`.
    #[func]
    fn move_light(&mut self, id: i64, position: Vector2) {
        guarded("TileLighter.move_light", || {
            self.move_all(&[id], &[position])
        });
    }

    /// Moves each of `ids` to the global position at the same index. If one is refused, none moves.
    #[func]
    fn move_lights(&mut self, ids: PackedInt64Array, positions: PackedVector2Array) {
        guarded("TileLighter.move_lights", || {
            if ids.len() != positions.len() {
                let (ids, positions) = (ids.len(), positions.len());
                return Err(format!("there are {ids} ids and {positions} positions, but there must be as many of each").into());
            }
            let start = self.world.meter.start();
            let moved = self.move_all(ids.as_slice(), positions.as_slice());
            self.world.meter.stop(start);
            moved
        });
    }

    /// Sets the colour of a light from `create_light`. A channel can be above 1.
    #[func]
    fn set_light_color(&mut self, id: i64, color: Color) {
        guarded("TileLighter.set_light_color", || {
            let (light, color) = (self.world.handles.get(id)?.light, check_color(color)?);
            Ok(self.edited().edit_light(light, |it| it.color = color))
        });
    }

    /// Sets the radius of a light from `create_light`.
    #[func]
    fn set_light_radius(&mut self, id: i64, radius: f64) {
        guarded("TileLighter.set_light_radius", || {
            let (light, radius) = (
                self.world.handles.get(id)?.light,
                check_length("radius", radius)?,
            );
            Ok(self.edited().edit_light(light, |it| it.radius = radius))
        });
    }

    /// Removes a light from `create_light`. Its id never names another.
    #[func]
    fn free_light(&mut self, id: i64) {
        guarded("TileLighter.free_light", || {
            let light = self.world.handles.remove(id)?;
            Ok(self.edited().remove_light(light))
        });
    }
}

impl TileLighter {
    #[inline]
    fn move_all(&mut self, ids: &[i64], positions: &[Vector2]) -> Checked<()> {
        let lattice = *self.synced().lattice();
        for (&id, &global) in ids.iter().zip(positions) {
            self.world.handles.get(id)?;
            lattice.position(global)?;
        }
        self.edited();
        for (&id, &global) in ids.iter().zip(positions) {
            let handle = self.world.handles.get(id)?;
            handle.global = global;
            self.world
                .scene
                .move_light(handle.light, lattice.position(global)?);
        }
        Ok(())
    }
}
