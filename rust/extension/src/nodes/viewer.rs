use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;
use tile_lighter_core::fog::{Viewer, ViewerId};
use tile_lighter_core::glam::DVec2;
use tile_lighter_core::light::Cone;
use tile_lighter_core::limits::{MAX_INTENSITY, check_length, check_number};
use tile_lighter_core::scene::Scene;

use super::TileSensor;

use crate::lighter::TileLighter;
use crate::tree::{Link, Member, Pose, Role, Stage, is_shown};

/// A pair of eyes: the player's, which lift the fog of war, or a guard's.
///
/// It finds its lighter as a TileLight does. A hidden viewer sees nothing, unless a sensor hid it.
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

    /// It does not see what is darker than this, ambient light included.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[var(set)]
    min_brightness: f64,

    /// The lighter to see in, if not the nearest.
    #[export]
    #[var(get, set)]
    lighter: PhantomVar<Option<Gd<TileLighter>>>,

    #[init(val = Link::new(Role::Viewer))]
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
        self.ask("TileViewer.sees_cell", |lighter, id| {
            lighter.viewer_sees_cell(id, cell)
        })
    }

    /// Whether it sees a global `position`. In `STYLE_PIXELS` that follows the real shapes, as the
    /// fog's edge does. In the other styles it is whether it sees that cell.
    #[func]
    fn sees_position(&self, position: Vector2) -> bool {
        self.ask("TileViewer.sees_position", |lighter, id| {
            lighter.viewer_sees_position(id, position)
        })
    }

    /// The cells that it sees, in no set order.
    #[func]
    fn get_visible_cells(&self) -> Array<Vector2i> {
        self.ask("TileViewer.get_visible_cells", |lighter, id| {
            Ok(lighter.viewer_cells(id))
        })
    }

    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        self.switched();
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
        self.reveals_fog = reveals;
        self.changed();
    }

    #[func]
    fn set_min_brightness(&mut self, brightness: f64) {
        let check = check_number("the brightness", brightness, MAX_INTENSITY);
        self.set_checked("min_brightness", check, |it| it.min_brightness = brightness);
    }

    #[func]
    fn get_lighter(&self) -> Option<Gd<TileLighter>> {
        self.link.chosen()
    }

    #[func]
    fn set_lighter(&mut self, lighter: Option<Gd<TileLighter>>) {
        self.link.choose(lighter);
        self.switched();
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
    type Id = ViewerId;

    fn link(&self) -> &Link {
        &self.link
    }

    fn link_mut(&mut self) -> &mut Link {
        &mut self.link
    }

    fn is_on(&self) -> bool {
        self.enabled && is_shown(&self.base())
    }

    fn put(&self, stage: &mut Stage, id: Option<ViewerId>, pose: Pose) -> ViewerId {
        let cone = Cone::new(self.cone_angle as f32, 0.0);
        let viewer = Viewer {
            position: pose.position,
            radius: self.radius as f32,
            cone: cone.map(|it| (stage.lattice.turn_to(pose.global).row(0), it)),
            reveals_fog: self.reveals_fog,
            min_brightness: self.min_brightness as f32,
        };
        id.inspect(|&id| stage.scene.set_viewer(id, viewer))
            .unwrap_or_else(|| stage.scene.add_viewer(viewer))
    }

    fn shift(scene: &mut Scene, id: ViewerId, position: DVec2) -> bool {
        let has_no_cone = scene.viewer(id).is_some_and(|it| it.cone.is_none());
        if has_no_cone {
            scene.move_viewer(id, position);
        }
        has_no_cone
    }

    fn remove(scene: &mut Scene, id: ViewerId) {
        scene.remove_viewer(id);
    }
}
