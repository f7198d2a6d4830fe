//! The drawing calls: light that is frozen when it is added, and plain filled cells.

use godot::prelude::*;
use tile_lighter_core::glam::Vec3;
use tile_lighter_core::limits::{MAX_INTENSITY, MAX_RADIUS, check_length, check_number};
use tile_lighter_core::sight::Reach;

use super::TileLighter;
use crate::input::{Checked, check_color, guarded};

#[godot_api(secondary)]
impl TileLighter {
    /// Lights the cells in sight of `cell`, fading to nothing at `distance`.
    ///
    /// This is a snapshot: it stays as it is, whatever changes, until `clear_obstacles_canvas`.
    #[func]
    fn add_circle_lighter(
        &mut self,
        cell: Vector2i,
        distance: f64,
        #[opt(default = Color::WHITE)] color: Color,
    ) {
        self.edit("add_circle_lighter", |editor| {
            let (cell, color) = (editor.cell(cell)?, check_color(color)?);
            let radius = check_length("distance", distance)?;
            let reach = Reach::disc_on(editor.scene().tiling(), radius);
            let scene = editor.scene_with_obstacles(reach.bounds(cell));
            scene.add_circle_snapshot(cell, radius, color);
            Ok(())
        });
    }

    /// Adds a snapshot that lights a shape evenly, where it is in sight of `cell`.
    ///
    /// Row `y`, from 0 to `distance`, holds the cells with `0 ≤ x < int(row_width.call(y))`, and is
    /// mirrored into four quadrants. A width below 1 is an empty row.
    #[func(gd_self)]
    fn add_shaped_lighter(
        mut this: Gd<Self>,
        cell: Vector2i,
        distance: f64,
        row_width: Callable,
        #[opt(default = Color::WHITE)] color: Color,
    ) {
        guarded::<Self, _>("add_shaped_lighter", || {
            let color = check_color(color)?;
            // The lighter is not borrowed yet, so `row_width` may call it.
            let rows = 0..=check_length("distance", distance)? as i32;
            let widths = rows
                .map(|y| width_of(&row_width, y))
                .collect::<Checked<Vec<_>>>()?;
            if this.is_instance_valid() {
                let mut this = this.bind_mut();
                let mut editor = this.world.edit()?;
                let cell = editor.cell(cell)?;
                let reach = editor.scene().reach_of_widths(&widths);
                let scene = editor.scene_with_obstacles(reach.bounds(cell));
                scene.add_shaped_snapshot(cell, &widths, color);
            }
            Ok(())
        });
    }

    /// Adds a snapshot of white light on just `cell`.
    #[func]
    fn light_cell(&mut self, cell: Vector2i, brightness: f64) {
        self.edit("light_cell", |editor| {
            let (cell, brightness) = (
                editor.cell(cell)?,
                check_number("brightness", brightness, MAX_INTENSITY)?,
            );
            editor
                .scene()
                .add_cell_snapshot(cell, Vec3::splat(brightness));
            Ok(())
        });
    }

    /// Draws `cell` in one plain colour above the light. It is not light, so queries ignore it.
    #[func]
    fn fill_cell(&mut self, cell: Vector2i, color: Color) {
        let fill = self.edit("fill_cell", |editor| {
            let (cell, rgb) = (editor.cell(cell)?, check_color(color)?);
            Ok((
                cell,
                rgb.extend(check_number("alpha", color.a.into(), 1.0)?),
            ))
        });
        fill.inspect(|&(cell, color)| self.fills.add(cell, color));
    }

    /// Erases every snapshot and filled cell. Obstacles and lights stay.
    #[func]
    fn clear_obstacles_canvas(&mut self) {
        let cleared = self.edit("clear_obstacles_canvas", |editor| {
            editor.scene().clear_snapshots();
            Ok(())
        });
        cleared.inspect(|()| self.fills.clear());
    }
}

fn width_of(row_width: &Callable, y: i32) -> Checked<i32> {
    const WIDEST: i32 = MAX_RADIUS + 1;
    if !row_width.is_valid() {
        return Err("row_width is not valid, but must be a Callable that takes a row".into());
    }
    let answer = row_width.call(&[y.to_variant()]);
    let width = (answer.try_to::<f64>().ok()).or_else(|| Some(answer.try_to::<i64>().ok()? as f64));
    (width
        .filter(|it| it.trunc() <= WIDEST.into())
        .map(|it| it.max(0.0) as i32))
    .ok_or_else(|| {
        format!("row_width({y}) is {answer}, but must be a number up to {WIDEST}").into()
    })
}
