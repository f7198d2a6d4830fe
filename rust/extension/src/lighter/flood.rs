//! The methods for lamps and the sky.

use godot::prelude::*;
use tile_lighter_core::glam::Vec3;
use tile_lighter_core::limits::MAX_CELL;

use super::TileLighter;
use crate::input::{check_color, check_integer, guarded};

#[godot_api(secondary)]
impl TileLighter {
    /// Gives `cell` a lamp, in place of any that it had. Its light bends round corners.
    ///
    /// Each channel starts at the level `force × color`, rounded and at most 255, and loses 1 with
    /// each step. The level `flood_levels` is full brightness.
    #[func]
    fn set_lamp(
        &mut self,
        cell: Vector2i,
        force: i64,
        #[opt(default = Color::WHITE)] color: Color,
    ) {
        guarded("TileLighter.set_lamp", || {
            let (cell, color) = (self.synced_cell(cell)?, check_color(color)?);
            let force = check_integer("force", force, 0, 255)? as u8;
            self.edited().set_lamp(cell, force, color);
            Ok(())
        });
    }

    /// Removes the lamp of `cell`, if it has one.
    #[func]
    fn remove_lamp(&mut self, cell: Vector2i) {
        if let Some(cell) = guarded("TileLighter.remove_lamp", || self.cell(cell)) {
            self.edited().set_lamp(cell, 0, Vec3::ZERO);
        }
    }

    /// The highest level that any channel of the flood has in `cell`. The sky is one of them,
    /// unless `sky_color` is black.
    #[func]
    fn get_flood_level(&mut self, cell: Vector2i) -> i64 {
        guarded("TileLighter.get_flood_level", || self.synced_cell(cell)).map_or(0, |cell| {
            self.world.check_tiles_shading_cell(cell);
            self.world.scene.flood_level(cell).into()
        })
    }

    /// Lets the sky fall straight down column `x` no lower than row `y`, so that caves stay dark
    /// while the surface is not loaded.
    #[func]
    fn set_sky_floor(&mut self, x: i64, y: i64) {
        guarded("TileLighter.set_sky_floor", || {
            let check = |name, value| check_integer(name, value, -MAX_CELL, MAX_CELL);
            let cell = self.synced_cell(Vector2i::new(check("x", x)?, check("y", y)?))?;
            self.edited().set_sky_floor(cell);
            Ok(())
        });
    }
}
