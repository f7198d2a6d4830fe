//! The methods for lamps and the sky.

use godot::prelude::*;
use tile_lighter_core::glam::Vec3;
use tile_lighter_core::limits::MAX_CELL;

use super::TileLighter;
use crate::input::{check_color, check_integer};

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
        self.edit("set_lamp", |editor| {
            let (cell, color) = (editor.cell(cell)?, check_color(color)?);
            let force = check_integer("force", force, 0, 255)? as u8;
            editor.scene().set_lamp(cell, force, color);
            Ok(())
        });
    }

    /// Removes the lamp of `cell`, if it has one.
    #[func]
    fn remove_lamp(&mut self, cell: Vector2i) {
        self.edit_cell("remove_lamp", cell, |scene, cell| {
            scene.set_lamp(cell, 0, Vec3::ZERO)
        });
    }

    /// The highest level that any channel of the flood has in `cell`. The sky is one of them,
    /// unless `sky_color` is black.
    #[func]
    fn get_flood_level(&mut self, cell: Vector2i) -> i64 {
        self.ask_cell("get_flood_level", cell, |reader, cell| {
            reader.flood_level(cell).into()
        })
    }

    /// Lets the sky fall straight down column `x` no lower than row `y`, so that caves stay dark
    /// while the surface is not loaded.
    #[func]
    fn set_sky_floor(&mut self, x: i64, y: i64) {
        self.edit("set_sky_floor", |editor| {
            let check = |name, value| check_integer(name, value, -MAX_CELL, MAX_CELL);
            let cell = editor.cell(Vector2i::new(check("x", x)?, check("y", y)?))?;
            editor.scene().set_sky_floor(cell);
            Ok(())
        });
    }
}
