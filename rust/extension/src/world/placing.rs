//! Puts one member into the scene, from its description and its node's transform.

use godot::prelude::*;
use tile_lighter_core::flood::{Lamp, LampId};
use tile_lighter_core::fog::{Viewer, ViewerId};
use tile_lighter_core::glam::{DVec2, Vec2, Vec3};
use tile_lighter_core::light::{Light, LightId, Round, RoundId, Sun, SunId, flicker};
use tile_lighter_core::limits::MAX_RADIUS;
use tile_lighter_core::scene::Scene;

use super::beams::Beams;
use crate::input::dvec2;
use crate::lattice::Lattice;
use crate::tree::floors::is_visible_on_floor;
use crate::tree::{Description, LightLook, RoundBody, ViewerEyes};

/// What a member needs of its lighter to be placed.
pub struct Stage<'a> {
    pub scene: &'a mut Scene,
    pub lattice: &'a Lattice,
    /// For how long the lighter has been processed.
    pub seconds: f64,
    /// If given, members are put where physics interpolation draws them.
    pub tick_fraction: Option<f32>,
    /// The lighter, if it is a linked floor.
    pub floor: Option<&'a Gd<Node2D>>,
}

/// What a member has in the scene.
#[derive(Clone, Copy)]
pub enum Placed {
    Light(LightId),
    Lamp(LampId),
    Sun(SunId),
    Round(RoundId),
    Viewer(ViewerId),
}

pub struct Member {
    pub node: Gd<Node2D>,
    pub description: Description,
    /// In cells. `None` outside the limits, where it is off.
    pub position: Option<DVec2>,
    pub placed: Option<Placed>,
    /// Its global transform when this physics tick began, if it glides.
    pub before_tick: Option<Transform2D>,
    /// Whether it is listed as waiting to be followed.
    pub is_announced: bool,
    /// The global transform that the scene has, unless the member must be placed anew.
    global: Option<Transform2D>,
    /// Keeps the flicker where it is when its speed changes.
    flicker_phase: f64,
}

impl Member {
    pub fn new(node: Gd<Node2D>, description: Description) -> Self {
        Self {
            node,
            description,
            position: None,
            placed: None,
            before_tick: None,
            is_announced: false,
            global: None,
            flicker_phase: 0.0,
        }
    }

    /// `seconds` is the lighter's time.
    pub fn describe(&mut self, description: Description, seconds: f64) {
        if let (Description::Light(before), Description::Light(after)) =
            (&self.description, &description)
            && let Some((before, after)) = before.flicker.zip(after.flicker)
        {
            self.flicker_phase += seconds * (before.turns_a_second - after.turns_a_second);
        }
        self.description = description;
        self.displace();
    }

    /// Has it placed anew when it is next followed.
    pub fn displace(&mut self) {
        self.global = None;
    }

    #[inline]
    pub fn flickers(&self) -> bool {
        matches!(&self.description, Description::Light(look) if look.flicker.is_some())
    }

    /// Brings what it has in the scene up to date, and tells whether it had moved or changed.
    #[inline]
    pub fn follow(&mut self, stage: &mut Stage, beams: &mut Beams) -> bool {
        self.is_announced = false;
        // Godot does not announce what is shown or hidden under a hidden node, so this is asked each time.
        if matches!(&self.description, Description::Light(look) if look.is_hidden)
            && !stage
                .floor
                .is_some_and(|it| is_visible_on_floor(&self.node, it))
        {
            self.remove_from(stage.scene);
            return self.global.take().is_some();
        }
        let global = interpolated(
            self.before_tick,
            self.node.get_global_transform(),
            stage.tick_fraction,
        );
        let before = self.global.replace(global);
        let has_changed = before != Some(global);
        let has_turned = before.is_none_or(|it| (it.a, it.b) != (global.a, global.b));
        if has_changed {
            self.position = stage.lattice.position(global.origin).ok();
        }
        match (&self.description, self.placed, self.position) {
            // It shines from anywhere.
            (&Description::Sun(sun), ..) if stage.lattice.is_usable() && has_turned => {
                self.placed = Some(self.place_sun(sun, global, stage))
            }
            (Description::Sun(_), ..) => {}
            (.., None) => self.remove_from(stage.scene),
            // Most lights in most frames, for which making a whole light would be most of the cost.
            (Description::Light(look), Some(Placed::Light(id)), Some(position))
                if !has_turned
                    && look.texture.is_none()
                    && (look.flicker.is_none()
                        || look.offset_in_pixels.is_none()
                            && look.light.shadow_color == Vec3::ZERO) =>
            {
                if has_changed {
                    stage.scene.move_light(id, position);
                }
                if look.flicker.is_some() {
                    stage
                        .scene
                        .recolor_light(id, look.light.color * self.flame(look, stage.seconds));
                }
            }
            // A texture does not announce its changes.
            (Description::Light(look), _, Some(position))
                if has_changed || look.texture.is_some() || look.flicker.is_some() =>
            {
                let flame = self.flame(look, stage.seconds);
                let mut light = Light {
                    position,
                    color: look.light.color * flame,
                    shadow_color: look.light.shadow_color * flame,
                    ..look.light.clone()
                };
                beams.aim(&mut light, look, global, stage.lattice);
                let floods = look.floods;
                self.placed = Some(self.place_light(light, floods, stage.scene, beams));
            }
            (&Description::Round(body), _, Some(position)) if has_changed => {
                self.placed = Some(self.place_round(body, position, stage));
            }
            (&Description::Viewer(eyes), _, Some(position)) if has_changed => {
                self.placed = Some(self.place_viewer(eyes, position, global, stage));
            }
            _ => {}
        }
        has_changed
    }

    pub fn remove_from(&mut self, scene: &mut Scene) {
        match self.placed.take() {
            Some(Placed::Light(id)) => _ = scene.remove_light(id),
            Some(Placed::Lamp(id)) => scene.remove_lamp(id),
            Some(Placed::Sun(id)) => scene.remove_sun(id),
            Some(Placed::Round(id)) => scene.remove_round(id),
            Some(Placed::Viewer(id)) => scene.remove_viewer(id),
            None => {}
        }
    }

    /// The share of its energy that the flicker leaves it.
    fn flame(&self, look: &LightLook, seconds: f64) -> f32 {
        let lost = look.flicker.map_or(0.0, |it| {
            it.depth * flicker(it.seed, seconds * it.turns_a_second + self.flicker_phase)
        });
        1.0 - lost
    }

    fn place_light(
        &mut self,
        mut light: Light,
        floods: bool,
        scene: &mut Scene,
        beams: &mut Beams,
    ) -> Placed {
        let lamp = Lamp::new(light.position, light.radius, light.color);
        match (self.placed, floods) {
            (Some(Placed::Lamp(id)), true) => {
                scene.replace_lamp(id, lamp);
                Placed::Lamp(id)
            }
            (Some(Placed::Light(id)), false) => {
                if scene.light(id) != Some(&light) {
                    scene.edit_light(id, |it| std::mem::swap(it, &mut light));
                }
                beams.spare = light.beam.or(beams.spare.take());
                Placed::Light(id)
            }
            _ => {
                self.remove_from(scene);
                if floods {
                    Placed::Lamp(scene.add_lamp(lamp))
                } else {
                    Placed::Light(scene.add_light(light))
                }
            }
        }
    }

    fn place_sun(&self, sun: Sun, global: Transform2D, stage: &mut Stage) -> Placed {
        let heading = stage.lattice.global_to_cells().matrix2 * dvec2(global.b);
        let sun = Sun {
            heading: heading.as_vec2().normalize_or(Vec2::Y),
            ..sun
        };
        let Some(Placed::Sun(id)) = self.placed else {
            return Placed::Sun(stage.scene.add_sun(sun));
        };
        stage.scene.set_sun(id, sun);
        Placed::Sun(id)
    }

    fn place_round(&self, body: RoundBody, position: DVec2, stage: &mut Stage) -> Placed {
        let round = Round {
            position,
            radius: (body.radius_pixels / stage.lattice.cell_size().x).min(MAX_RADIUS.into())
                as f32,
            opacity: body.opacity,
            smoothness: body.smoothness,
            height: body.height,
        };
        let Some(Placed::Round(id)) = self.placed else {
            return Placed::Round(stage.scene.add_round(round));
        };
        stage.scene.set_round(id, round);
        Placed::Round(id)
    }

    fn place_viewer(
        &self,
        eyes: ViewerEyes,
        position: DVec2,
        global: Transform2D,
        stage: &mut Stage,
    ) -> Placed {
        let viewer = Viewer {
            position,
            radius: eyes.radius,
            cone: eyes
                .cone
                .map(|it| (stage.lattice.turn_to(global).row(0), it)),
            reveals_fog: eyes.reveals_fog,
            min_brightness: eyes.min_brightness,
            team: eyes.team,
        };
        let Some(Placed::Viewer(id)) = self.placed else {
            return Placed::Viewer(stage.scene.add_viewer(viewer));
        };
        stage.scene.set_viewer(id, viewer);
        Placed::Viewer(id)
    }
}

/// The transform that physics interpolation draws.
#[inline]
pub fn interpolated(
    before_tick: Option<Transform2D>,
    now: Transform2D,
    tick_fraction: Option<f32>,
) -> Transform2D {
    match (before_tick, tick_fraction) {
        (Some(before), Some(fraction)) if before != now => before.interpolate_with(&now, fraction),
        _ => now,
    }
}
