use godot::classes::notify::CanvasItemNotification;
use godot::classes::{Curve, Texture2D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use tile_lighter_core::glam::DVec2;
use tile_lighter_core::light::{self, Cone, Falloff, Light, Shape};
use tile_lighter_core::limits::{MAX_INTENSITY, MAX_RADIUS, check_number};

use super::Member;
use crate::input::{
    check_choice, check_color, check_integer, check_mask, check_signed, dvec2, rgb,
};
use crate::lighter::TileLighter;
use crate::tree::{Description, Flicker, LightLook, Link};

const LONGEST_IN_PIXELS: f32 = 65536.0;
const SHAPES: [(&str, Shape); 3] = [
    ("SHAPE_CIRCLE", Shape::Circle),
    ("SHAPE_SQUARE", Shape::Square),
    ("SHAPE_DIAMOND", Shape::Diamond),
];

/// A point light that casts shadows among tiles.
///
/// It finds the nearest visible TileLighter on its canvas by itself, so it can live in a player or
/// torch scene. A hidden light is off. Lengths are in cells unless `unit` says otherwise.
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

    /// Multiplies `color`. Below 0, it takes light away.
    #[export(range = (-4.0, 4.0, 0.01, or_greater, or_less))]
    #[var(set)]
    #[init(val = 1.0)]
    energy: f64,

    /// What its lengths are in: one of the `UNIT_` constants.
    #[export(enum = (Cells, Pixels))]
    #[var(set)]
    unit: i64,

    /// How far it reaches, up to 1,024 cells.
    #[export(range = (0.0, 32.0, 0.1, or_greater, suffix = "cells"))]
    #[var(set)]
    #[init(val = 8.0)]
    radius: f64,

    /// How it travels: one of the `PROPAGATION_` constants.
    #[export(enum = (Direct, Flood))]
    #[var(set)]
    propagation: i64,

    /// If off, direct light passes obstacles, round occluders and filters.
    #[export]
    #[var(set)]
    #[init(val = true)]
    shadow_enabled: bool,

    /// The share of the light that its shadows take away.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    shadow_opacity: f64,

    /// What an opaque shadow has in place of `color × energy`, times its alpha, as for a PointLight2D.
    #[export]
    #[var(set)]
    #[init(val = Color::BLACK)]
    shadow_color: Color,

    /// Occluders and occlusion layers shade it if their light mask has one of these bits. Collision
    /// polygons have mask 1. Flood light goes by the lighter's `sight_mask` instead.
    #[export(flags_2d_render)]
    #[var(set)]
    #[init(val = 1)]
    shadow_item_cull_mask: i64,

    /// Under the lighter's `follow_item_rules`, an item is lit if its light mask has one of these bits. The
    /// lights of a lighter can have four different masks. Flood light has mask 1.
    #[export(flags_2d_render)]
    #[var(set)]
    #[init(val = 1)]
    range_item_cull_mask: i64,

    /// Its outline: one of the `SHAPE_` constants. Under `UNIT_CELLS` it lies along the grid, and does not turn.
    #[export_group(name = "Shape")]
    #[export(enum = (Circle, Square, Diamond))]
    #[var(set)]
    shape: i64,

    /// Under `UNIT_PIXELS`, moves its outline and its texture. Shadows are still cast from the node.
    #[export]
    #[var(set)]
    offset: Vector2,

    /// The full width of its beam, about the node's +X.
    #[export(range = (0.0, 360.0, 0.1, degrees))]
    #[var(set)]
    #[init(val = 360.0)]
    cone_angle: f64,

    /// The share of the way from the beam's sides to its middle over which it fades in.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    cone_softness: f64,

    /// A cookie: a picture whose colour times its alpha multiplies the light. It is stretched over
    /// the square around `radius`, turns with the node, and is read at up to 256 pixels a side.
    /// Under `UNIT_PIXELS` it keeps its proportions, and its longer side fills that square.
    /// Changes to it are followed. A ViewportTexture is read back from the GPU in every frame, which
    /// is slow and a frame late.
    #[export]
    #[var(set)]
    texture: Option<Gd<Texture2D>>,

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

    /// How far above the tiles it stands, for normal maps, the shadows of low obstacles and `FALLOFF_SMOOTH`.
    #[export_group(name = "Source")]
    #[export(range = (0.0, 16.0, 0.1, or_greater, suffix = "cells"))]
    #[var(set)]
    #[init(val = 2.0)]
    height: f64,

    /// The size of the flame or bulb. In `STYLE_PIXELS`, shadows grow softer with it.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "cells"))]
    #[var(set)]
    source_radius: f64,

    /// The largest share of its energy that it loses as it flickers. The editor does not play it.
    #[export_group(name = "Flicker")]
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    flicker: f64,

    /// About how often a second the flicker turns.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "Hz"))]
    #[var(set)]
    #[init(val = 8.0)]
    flicker_speed: f64,

    /// Lights with one seed flicker alike, and the same in every run. 0 takes a seed from the
    /// node's path.
    #[export]
    #[var(set)]
    flicker_seed: i64,

    /// The lighter to shine in, if not the nearest.
    #[export_group(name = "")]
    #[export]
    #[var(get, set)]
    lighter: PhantomVar<Option<Gd<TileLighter>>>,

    sampled_curve: Option<light::Curve>,
    path_hash: u32,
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
    pub const FALLOFF_NONE: i64 = 2;
    /// `falloff_curve` at `d / radius`.
    #[constant]
    const FALLOFF_CURVE: i64 = 3;

    /// Cells of the lighter's grid. The node's scale does not change them.
    #[constant]
    const UNIT_CELLS: i64 = 0;
    /// The node's own pixels, so its scale applies, and a torch scene is one size in every level.
    #[constant]
    pub const UNIT_PIXELS: i64 = 1;

    /// Round.
    #[constant]
    const SHAPE_CIRCLE: i64 = 0;
    /// Distance is the larger of the distances along the grid's axes.
    #[constant]
    pub const SHAPE_SQUARE: i64 = 1;
    /// Distance is the sum of the distances along the grid's axes.
    #[constant]
    pub const SHAPE_DIAMOND: i64 = 2;

    /// In straight lines, with shadows.
    #[constant]
    const PROPAGATION_DIRECT: i64 = 0;
    /// Round corners, as a lamp whose force is `radius` and whose colour is `color × energy`. Shape,
    /// falloff and source do not apply.
    #[constant]
    pub const PROPAGATION_FLOOD: i64 = 1;

    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.set_any("enabled", |it| it.enabled = enabled);
    }

    #[func]
    fn set_color(&mut self, color: Color) {
        self.set_checked("color", check_color(color), |it| it.color = color);
    }

    #[func]
    fn set_energy(&mut self, energy: f64) {
        let check = check_signed("energy", energy, MAX_INTENSITY);
        self.set_checked("energy", check, |it| it.energy = energy);
    }

    #[func]
    fn set_unit(&mut self, unit: i64) {
        let check = check_choice(unit, &[("UNIT_CELLS", ()), ("UNIT_PIXELS", ())]);
        self.set_checked("unit", check, |it| {
            it.unit = unit;
            let longest = f64::from(it.longest());
            for length in [
                &mut it.radius,
                &mut it.inner_radius,
                &mut it.height,
                &mut it.source_radius,
            ] {
                *length = length.min(longest);
            }
            it.base_mut().notify_property_list_changed();
        });
    }

    #[func]
    fn set_offset(&mut self, offset: Vector2) {
        let check = check_signed("x", offset.x.into(), LONGEST_IN_PIXELS).and(check_signed(
            "y",
            offset.y.into(),
            LONGEST_IN_PIXELS,
        ));
        self.set_checked("offset", check, |it| it.offset = offset);
    }

    #[func]
    fn set_radius(&mut self, radius: f64) {
        let check = check_number("radius", radius, self.longest());
        self.set_checked("radius", check, |it| it.radius = radius);
    }

    #[func]
    fn set_propagation(&mut self, propagation: i64) {
        let check = check_choice(
            propagation,
            &[("PROPAGATION_DIRECT", ()), ("PROPAGATION_FLOOD", ())],
        );
        self.set_checked("propagation", check, |it| it.propagation = propagation);
    }

    #[func]
    fn set_shadow_enabled(&mut self, enabled: bool) {
        self.set_any("shadow_enabled", |it| it.shadow_enabled = enabled);
    }

    #[func]
    fn set_shadow_opacity(&mut self, opacity: f64) {
        let check = check_number("the share", opacity, 1.0);
        self.set_checked("shadow_opacity", check, |it| it.shadow_opacity = opacity);
    }

    #[func]
    fn set_shadow_color(&mut self, color: Color) {
        let check =
            check_color(color).and_then(|_| Ok(check_number("alpha", color.a.into(), 1.0)?));
        self.set_checked("shadow_color", check, |it| it.shadow_color = color);
    }

    #[func]
    fn set_shadow_item_cull_mask(&mut self, mask: i64) {
        self.set_checked("shadow_item_cull_mask", check_mask(mask), |it| {
            it.shadow_item_cull_mask = mask
        });
    }

    #[func]
    fn set_range_item_cull_mask(&mut self, mask: i64) {
        self.set_checked("range_item_cull_mask", check_mask(mask), |it| {
            it.range_item_cull_mask = mask
        });
    }

    #[func]
    fn set_shape(&mut self, shape: i64) {
        self.set_checked("shape", check_choice(shape, &SHAPES), |it| it.shape = shape);
    }

    #[func]
    fn set_cone_angle(&mut self, angle: f64) {
        let check = check_number("the angle", angle, 360.0);
        self.set_checked("cone_angle", check, |it| it.cone_angle = angle);
    }

    #[func]
    fn set_cone_softness(&mut self, softness: f64) {
        let check = check_number("the share", softness, 1.0);
        self.set_checked("cone_softness", check, |it| it.cone_softness = softness);
    }

    #[func]
    fn set_texture(&mut self, texture: Option<Gd<Texture2D>>) {
        self.set_any("texture", |it| it.texture = texture);
    }

    #[func]
    fn set_flicker(&mut self, flicker: f64) {
        self.set_checked("flicker", check_number("the share", flicker, 1.0), |it| {
            it.flicker = flicker
        });
    }

    #[func]
    fn set_flicker_speed(&mut self, speed: f64) {
        let check = check_number("the speed", speed, 1000.0);
        self.set_checked("flicker_speed", check, |it| it.flicker_speed = speed);
    }

    #[func]
    fn set_flicker_seed(&mut self, seed: i64) {
        let check = check_integer("the seed", seed, i32::MIN, i32::MAX);
        self.set_checked("flicker_seed", check, |it| it.flicker_seed = seed);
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
        let check = check_number("inner_radius", inner_radius, self.longest());
        self.set_checked("inner_radius", check, |it| {
            it.inner_radius = inner_radius;
        });
    }

    #[func]
    fn set_falloff_curve(&mut self, curve: Option<Gd<Curve>>) {
        self.set_any("falloff_curve", |it| it.follow_curve(curve));
    }

    #[func]
    fn set_height(&mut self, height: f64) {
        let check = check_number("height", height, self.longest());
        self.set_checked("height", check, |it| it.height = height);
    }

    #[func]
    fn set_source_radius(&mut self, radius: f64) {
        self.set_checked(
            "source_radius",
            check_number("the radius", radius, self.longest()),
            |it| it.source_radius = radius,
        );
    }

    #[func]
    fn get_lighter(&self) -> Option<Gd<TileLighter>> {
        self.chosen_lighter()
    }

    #[func]
    fn set_lighter(&mut self, lighter: Option<Gd<TileLighter>>) {
        self.choose_lighter(lighter);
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
        if what == CanvasItemNotification::ENTER_TREE {
            self.path_hash = GString::from(&self.base().get_path()).hash_u32();
        }
        self.notice(what);
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let is_in_pixels = self.unit == Self::UNIT_PIXELS;
        if is_in_pixels && property.hint_info.hint_string.ends_with("suffix:cells") {
            property.hint_info.hint_string = "0,1024,0.1,or_greater,suffix:px".into();
        } else if !is_in_pixels && property.property_name == "offset" {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let own = match self.falloff {
            _ if self.propagation == Self::PROPAGATION_FLOOD => (self.energy < 0.0)
                .then_some("Flood light cannot be negative. Set Propagation to Direct."),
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
    fn link(&self) -> &Link {
        &self.link
    }

    fn link_mut(&mut self) -> &mut Link {
        &mut self.link
    }

    fn describe(&self) -> Option<Description> {
        let floods = self.propagation == Self::PROPAGATION_FLOOD;
        (self.enabled && (self.link.is_visible || floods)).then(|| {
            Description::Light(LightLook {
                light: self.light(),
                offset_in_pixels: (self.unit == Self::UNIT_PIXELS)
                    .then(|| dvec2(self.offset).as_vec2()),
                floods,
                is_hidden: !self.link.is_visible,
                cone: Cone::new(self.cone_angle as f32, self.cone_softness as f32),
                texture: self.texture.as_ref().map(Gd::instance_id),
                flicker: (self.flicker > 0.0).then_some(Flicker {
                    depth: self.flicker as f32,
                    turns_a_second: self.flicker_speed,
                    seed: match self.flicker_seed {
                        0 => self.path_hash.into(),
                        seed => seed as u64,
                    },
                }),
            })
        })
    }
}

impl TileLight {
    /// The limit of a length in its unit.
    pub fn longest(&self) -> f32 {
        if self.unit == Self::UNIT_PIXELS {
            LONGEST_IN_PIXELS
        } else {
            MAX_RADIUS as f32
        }
    }

    fn light(&self) -> Light {
        let color = rgb(self.color) * self.energy as f32;
        let shadow_color =
            rgb(self.shadow_color) * self.shadow_color.a.copysign(self.energy as f32);
        Light {
            falloff: match (self.falloff, &self.sampled_curve) {
                (Self::FALLOFF_SMOOTH, _) => Falloff::Smooth {
                    inner_radius: self.inner_radius as f32,
                },
                (Self::FALLOFF_NONE, _) => Falloff::None,
                (Self::FALLOFF_CURVE, Some(curve)) => Falloff::Curve(curve.clone()),
                _ => Falloff::Linear,
            },
            shape: SHAPES[self.shape as usize].1,
            height: self.height as f32,
            source_radius: self.source_radius as f32,
            casts_shadows: self.shadow_enabled,
            shadow_color: color.lerp(shadow_color, self.shadow_opacity as f32),
            item_mask: self.range_item_cull_mask as u32,
            shadow_mask: Some(self.shadow_item_cull_mask as u32),
            ..Light::new(DVec2::ZERO, self.radius as f32, color)
        }
    }

    fn follow_curve(&mut self, curve: Option<Gd<Curve>>) {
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
}
