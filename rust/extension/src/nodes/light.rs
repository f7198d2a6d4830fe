use godot::classes::Curve;
use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;
use tile_lighter_core::light::{self, Falloff, Light, LightId};
use tile_lighter_core::limits::{MAX_INTENSITY, check_length, check_number};
use tile_lighter_core::scene::Scene;

use crate::input::{check_choice, check_color, rgb};
use crate::lighter::TileLighter;
use crate::tree::{Link, Member, Pose, Role};

/// A point light that casts shadows among tiles.
///
/// It finds the nearest visible TileLighter on its canvas by itself, so it can live in a player or
/// torch scene. A hidden light is off. Lengths are in cells, and the node's scale does not change them.
#[derive(GodotClass)]
#[class(init, tool, base = Node2D)]
pub struct TileLight {
    /// Whether it shines.
    #[export]
    #[var(set)]
    #[init(val = true)]
    enabled: bool,

    /// The colour of the light. Alpha is ignored.
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = Color::WHITE)]
    color: Color,

    /// Multiplies `color`.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 1.0)]
    energy: f64,

    /// How far it reaches, up to 1,024 cells.
    #[export(range = (0.0, 32.0, 0.1, or_greater, suffix = "cells"))]
    #[var(set)]
    #[init(val = 8.0)]
    radius: f64,

    /// How it weakens with distance: one of the `FALLOFF_` constants.
    #[export_group(name = "Falloff")]
    #[export(enum = (Linear, Smooth, None, Curve))]
    #[var(set)]
    falloff: i64,

    /// Where `FALLOFF_SMOOTH` starts to weaken. Keep it below `radius`.
    #[export(range = (0.0, 32.0, 0.1, or_greater, suffix = "cells"))]
    #[var(set)]
    inner_radius: f64,

    /// The strength under `FALLOFF_CURVE`, from the light at the curve's left end to `radius` at its right.
    #[export]
    #[var(set)]
    falloff_curve: Option<Gd<Curve>>,

    /// How far above the tiles it stands, for normal maps and for `FALLOFF_SMOOTH`.
    #[export_group(name = "Source")]
    #[export(range = (0.0, 16.0, 0.1, or_greater, suffix = "cells"))]
    #[var(set)]
    #[init(val = 2.0)]
    height: f64,

    /// The size of the flame or bulb. In `STYLE_PIXELS`, shadows grow softer with it.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "cells"))]
    #[var(set)]
    source_radius: f64,

    /// The lighter to shine in, if not the nearest.
    #[export_group(name = "")]
    #[export]
    #[var(get, set)]
    lighter: PhantomVar<Option<Gd<TileLighter>>>,

    sampled_curve: Option<light::Curve>,
    #[init(val = Link::new(Role::Light))]
    link: Link,
    base: Base<Node2D>,
}

#[godot_api]
impl TileLight {
    /// `1 − d / radius`, at the distance `d`.
    #[constant]
    const FALLOFF_LINEAR: i64 = 0;
    /// `1 − smoothstep(inner_radius, radius, √(d² + height²))`.
    #[constant]
    const FALLOFF_SMOOTH: i64 = 1;
    /// Full strength up to a hard rim.
    #[constant]
    const FALLOFF_NONE: i64 = 2;
    /// `falloff_curve` at `d / radius`.
    #[constant]
    const FALLOFF_CURVE: i64 = 3;

    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        self.changed();
    }

    #[func]
    fn set_color(&mut self, color: Color) {
        self.set_checked("color", check_color(color), |it| it.color = color);
    }

    #[func]
    fn set_energy(&mut self, energy: f64) {
        let check = check_number("energy", energy, MAX_INTENSITY);
        self.set_checked("energy", check, |it| it.energy = energy);
    }

    #[func]
    fn set_radius(&mut self, radius: f64) {
        let check = check_length("radius", radius);
        self.set_checked("radius", check, |it| it.radius = radius);
    }

    #[func]
    fn set_falloff(&mut self, falloff: i64) {
        let names = [
            "FALLOFF_LINEAR",
            "FALLOFF_SMOOTH",
            "FALLOFF_NONE",
            "FALLOFF_CURVE",
        ];
        let check = check_choice(falloff, &names.map(|name| (name, ())));
        self.set_checked("falloff", check, |it| it.falloff = falloff);
    }

    #[func]
    fn set_inner_radius(&mut self, inner_radius: f64) {
        let check = check_length("inner_radius", inner_radius);
        self.set_checked("inner_radius", check, |it| {
            it.inner_radius = inner_radius;
        });
    }

    #[func]
    fn set_falloff_curve(&mut self, curve: Option<Gd<Curve>>) {
        let on_change = self.base().callable("_sample_curve");
        if let Some(mut before) = std::mem::replace(&mut self.falloff_curve, curve) {
            before.disconnect("changed", &on_change);
        }
        // A hot reload keeps connections, and sets the property again.
        if let Some(curve) = self
            .falloff_curve
            .as_mut()
            .filter(|it| !it.is_connected("changed", &on_change))
        {
            curve.connect("changed", &on_change);
        }
        self.sample_curve();
    }

    #[func]
    fn set_height(&mut self, height: f64) {
        let check = check_length("height", height);
        self.set_checked("height", check, |it| it.height = height);
    }

    #[func]
    fn set_source_radius(&mut self, radius: f64) {
        self.set_checked("source_radius", check_length("the radius", radius), |it| {
            it.source_radius = radius
        });
    }

    #[func]
    fn get_lighter(&self) -> Option<Gd<TileLighter>> {
        self.link.chosen()
    }

    #[func]
    fn set_lighter(&mut self, lighter: Option<Gd<TileLighter>>) {
        self.link.choose(lighter);
        self.changed();
    }

    #[func(rename = _sample_curve)]
    fn sample_curve(&mut self) {
        self.sampled_curve = self.falloff_curve.as_ref().map(|curve| {
            let (from, to) = (curve.get_min_domain(), curve.get_max_domain());
            light::Curve::from_fn(|fraction| curve.sample(from + (to - from) * fraction))
        });
        self.changed();
    }
}

#[godot_api]
impl INode2D for TileLight {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        self.notice(what);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let own = match self.falloff {
            Self::FALLOFF_CURVE if self.falloff_curve.is_none() => {
                Some("Assign a Falloff Curve. Until then the falloff is linear.")
            }
            Self::FALLOFF_SMOOTH if self.height >= self.radius => {
                Some("The light does not reach the ground. Make Radius larger than Height.")
            }
            Self::FALLOFF_SMOOTH if self.inner_radius >= self.radius => {
                Some("The light has a hard rim. Make Inner Radius smaller than Radius.")
            }
            _ => None,
        };
        self.warnings(own)
    }
}

impl Member for TileLight {
    type Id = LightId;

    fn link(&self) -> &Link {
        &self.link
    }

    fn link_mut(&mut self) -> &mut Link {
        &mut self.link
    }

    fn is_enabled(&self) -> bool {
        self.enabled
    }

    fn put(&self, scene: &mut Scene, id: Option<LightId>, pose: &Pose) -> LightId {
        let light = Light {
            position: pose.position,
            color: rgb(self.color) * self.energy as f32,
            radius: self.radius as f32,
            falloff: match (self.falloff, &self.sampled_curve) {
                (Self::FALLOFF_SMOOTH, _) => Falloff::Smooth {
                    inner_radius: self.inner_radius as f32,
                },
                (Self::FALLOFF_NONE, _) => Falloff::None,
                (Self::FALLOFF_CURVE, Some(curve)) => Falloff::Curve(curve.clone()),
                _ => Falloff::Linear,
            },
            height: self.height as f32,
            source_radius: self.source_radius as f32,
        };
        let Some(id) = id else {
            return scene.add_light(light);
        };
        if scene.light(id) != Some(&light) {
            scene.edit_light(id, |it| *it = light);
        }
        id
    }

    fn remove(scene: &mut Scene, id: LightId) {
        scene.remove_light(id);
    }
}
