//! The methods for lights that have no node.

use godot::prelude::*;
use tile_lighter_core::limits::check_length;

use super::TileLighter;
use crate::input::check_color;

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
        self.edit("create_light", |editor| {
            editor.create_light(
                position,
                check_length("radius", radius)?,
                check_color(color)?,
            )
        })
        .unwrap_or_default()
    }

    /// Moves a light from `create_light` to a global `position`.
    #[func]
    fn move_light(&mut self, id: i64, position: Vector2) {
        self.edit("move_light", |editor| {
            editor.move_lights(&[id], &[position])
        });
    }

    /// Moves each of `ids` to the global position at the same index. If one is refused, none moves.
    #[func]
    fn move_lights(&mut self, ids: PackedInt64Array, positions: PackedVector2Array) {
        let start = self.world.meter.start();
        self.edit("move_lights", |editor| {
            if ids.len() != positions.len() {
                let (ids, positions) = (ids.len(), positions.len());
                let counts = format!("there are {ids} ids and {positions} positions");
                return Err(format!("{counts}, but there must be as many of each").into());
            }
            editor.move_lights(ids.as_slice(), positions.as_slice())
        });
        self.world.meter.stop(start);
    }

    /// Sets the colour of a light from `create_light`. A channel can be above 1.
    #[func]
    fn set_light_color(&mut self, id: i64, color: Color) {
        self.edit("set_light_color", |editor| {
            editor.set_light_color(id, check_color(color)?)
        });
    }

    /// Sets the radius of a light from `create_light`.
    #[func]
    fn set_light_radius(&mut self, id: i64, radius: f64) {
        self.edit("set_light_radius", |editor| {
            editor.set_light_radius(id, check_length("radius", radius)?)
        });
    }

    /// Removes a light from `create_light`. Its id never names another.
    #[func]
    fn free_light(&mut self, id: i64) {
        self.edit("free_light", |editor| editor.free_light(id));
    }
}
