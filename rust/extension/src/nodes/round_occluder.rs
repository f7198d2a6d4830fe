use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;
use tile_lighter_core::glam::DVec2;
use tile_lighter_core::light::{Round, RoundId};
use tile_lighter_core::limits::{MAX_RADIUS, check_number};
use tile_lighter_core::scene::Scene;

use crate::lighter::TileLighter;
use crate::tree::{Link, Member, Pose, Role, Stage};

/// A round body that casts a shadow and is not itself shaded.
///
/// It is cheap to move, so every character can have one. It dims light in every style, but does
/// not block sight. It finds its lighter as a TileLight does.
#[derive(GodotClass)]
#[class(init, tool, base = Node2D)]
pub struct TileRoundOccluder {
    /// The radius of the body. The node's scale does not change it.
    #[export(range = (0.0, 64.0, 0.1, or_greater, suffix = "px"))]
    #[var(set)]
    #[init(val = 8.0)]
    radius_pixels: f64,

    /// The share of the light that the middle of the shadow takes.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    opacity: f64,

    /// How far in from its sides the shadow fades. 0 is hard, and 1 an even fade over one radius.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 0.5)]
    smoothness: f64,

    /// The lighter to cast shadows in, if not the nearest.
    #[export]
    #[var(get, set)]
    lighter: PhantomVar<Option<Gd<TileLighter>>>,

    #[init(val = Link::new(Role::Round))]
    link: Link,
    base: Base<Node2D>,
}

#[godot_api]
impl TileRoundOccluder {
    pub const LONGEST_RADIUS: f32 = 65536.0;

    #[func]
    fn set_radius_pixels(&mut self, radius: f64) {
        let check = check_number("the radius", radius, Self::LONGEST_RADIUS);
        self.set_checked("radius_pixels", check, |it| it.radius_pixels = radius);
    }

    #[func]
    fn set_opacity(&mut self, opacity: f64) {
        self.set_checked("opacity", check_number("opacity", opacity, 1.0), |it| {
            it.opacity = opacity
        });
    }

    #[func]
    fn set_smoothness(&mut self, smoothness: f64) {
        let check = check_number("smoothness", smoothness, 16.0);
        self.set_checked("smoothness", check, |it| it.smoothness = smoothness);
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
impl INode2D for TileRoundOccluder {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        self.notice(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings(None)
    }
}

impl Member for TileRoundOccluder {
    type Id = RoundId;

    fn link(&self) -> &Link {
        &self.link
    }

    fn link_mut(&mut self) -> &mut Link {
        &mut self.link
    }

    fn put(&self, stage: &mut Stage, id: Option<RoundId>, pose: Pose) -> RoundId {
        let Stage { scene, lattice, .. } = stage;
        let round = Round {
            position: pose.position,
            radius: (self.radius_pixels / lattice.cell_size().x).min(MAX_RADIUS.into()) as f32,
            opacity: self.opacity as f32,
            smoothness: self.smoothness as f32,
        };
        id.inspect(|&id| scene.set_round(id, round))
            .unwrap_or_else(|| scene.add_round(round))
    }

    fn shift(scene: &mut Scene, id: RoundId, position: DVec2) -> bool {
        (scene.round(id).copied())
            .map(|it| scene.set_round(id, Round { position, ..it }))
            .is_some()
    }

    fn remove(scene: &mut Scene, id: RoundId) {
        scene.remove_round(id);
    }
}
