use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;
use tile_lighter_core::fog::Team;
use tile_lighter_core::light::Cone;
use tile_lighter_core::limits::{MAX_INTENSITY, check_length, check_number};

use super::{Member, TileSensor};
use crate::input::check_team;
use crate::lighter::TileLighter;
use crate::tree::{Description, Link, ViewerEyes};

/// A pair of eyes: the player's, which lift the fog of war, or a guard's.
///
/// It finds its lighter as a TileLight does. A viewer that the game has hidden sees nothing. Its signals
/// wait while it is paused.
#[derive(GodotClass)]
#[class(init, tool, base = Node2D)]
pub struct TileViewer {
    /// Whether it sees.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,

    /// How far it sees, up to 1,024 cells.
    #[export(range = (0.0, 64.0, 0.1, or_greater, suffix = "cells"))]
    #[var(set)]
    #[init(val = 12.0)]
    radius: f64,

    /// The full width of its view, about the node's +X. It always sees its own cell.
    #[export(range = (0.0, 360.0, 0.1, degrees))]
    #[var(set)]
    #[init(val = 360.0)]
    cone_angle: f64,

    /// Whether what it sees is visible through the fog, and then explored. Turn it off for a guard.
    #[export]
    #[var(set)]
    #[init(val = true)]
    reveals_fog: bool,

    /// Whose fog it reveals, from 0 to 255. Each team has its own visible and explored cells.
    #[export(range = (0.0, 255.0))]
    #[var(set)]
    team: i64,

    /// It does not see what is darker than this, ambient light included.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[var(set)]
    min_brightness: f64,

    /// The lighter to see in, if not the nearest.
    #[export]
    #[var(get, set)]
    lighter: PhantomVar<Option<Gd<TileLighter>>>,

    link: Link,
    base: Base<Node2D>,
}

#[godot_api]
impl TileViewer {
    /// `sensor` has come into its sight. It comes after `_process`.
    #[signal]
    fn sensor_entered(sensor: Gd<TileSensor>);

    /// `sensor` has left its sight, or is leaving the tree.
    #[signal]
    fn sensor_exited(sensor: Gd<TileSensor>);

    /// Whether it sees `cell`.
    #[func]
    fn sees_cell(&self, cell: Vector2i) -> bool {
        self.ask("sees_cell", |reader, _, id| {
            let cell = reader.cell(cell)?;
            Ok(reader.is_cell_seen_by(id, cell))
        })
    }

    /// Whether it sees a global `position`. In `STYLE_PIXELS` that follows the real shapes, as the
    /// fog's edge does. In the other styles it is whether it sees that cell.
    #[func]
    fn sees_position(&self, position: Vector2) -> bool {
        self.ask("sees_position", |reader, look, id| {
            let position = reader.lattice().position(position)?;
            Ok(reader.is_seen_by(id, position, look))
        })
    }

    /// The cells that it sees, in no set order.
    #[func]
    fn get_visible_cells(&self) -> Array<Vector2i> {
        self.ask("get_visible_cells", |reader, _, id| {
            let (lattice, seen) = (*reader.lattice(), reader.seen_by(id));
            Ok(seen.map_or_else(Array::new, |it| lattice.tiles(it.cells(), it.count())))
        })
    }

    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.set_any("enabled", |it| it.enabled = enabled);
    }

    #[func]
    fn set_radius(&mut self, radius: f64) {
        self.set_checked("radius", check_length("radius", radius), |it| {
            it.radius = radius
        });
    }

    #[func]
    fn set_cone_angle(&mut self, angle: f64) {
        let check = check_number("the angle", angle, 360.0);
        self.set_checked("cone_angle", check, |it| it.cone_angle = angle);
    }

    #[func]
    fn set_reveals_fog(&mut self, reveals: bool) {
        self.set_any("reveals_fog", |it| it.reveals_fog = reveals);
    }

    #[func]
    fn set_team(&mut self, team: i64) {
        self.set_checked("team", check_team(team), |it| it.team = team);
    }

    #[func]
    fn set_min_brightness(&mut self, brightness: f64) {
        let check = check_number("the brightness", brightness, MAX_INTENSITY);
        self.set_checked("min_brightness", check, |it| it.min_brightness = brightness);
    }

    #[func]
    fn get_lighter(&self) -> Option<Gd<TileLighter>> {
        self.chosen_lighter()
    }

    #[func]
    fn set_lighter(&mut self, lighter: Option<Gd<TileLighter>>) {
        self.choose_lighter(lighter);
    }
}

#[godot_api]
impl INode2D for TileViewer {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        self.notice(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings(None)
    }
}

impl Member for TileViewer {
    fn link(&self) -> &Link {
        &self.link
    }

    fn link_mut(&mut self) -> &mut Link {
        &mut self.link
    }

    fn describe(&self) -> Option<Description> {
        (self.enabled && self.link.is_visible).then(|| {
            Description::Viewer(ViewerEyes {
                radius: self.radius as f32,
                cone: Cone::new(self.cone_angle as f32, 0.0),
                reveals_fog: self.reveals_fog,
                team: self.team as Team,
                min_brightness: self.min_brightness as f32,
            })
        })
    }
}
