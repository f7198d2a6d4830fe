//! What viewers see, and what sensors find.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use tile_lighter_core::fog::{Seen, Team, ViewerId};
use tile_lighter_core::glam::{DVec2, IVec2};
use tile_lighter_core::grid::{cell_at, centre_of};

use super::freshness::Need;
use super::placing::{Member, Placed};
use super::{Reader, World};
use crate::Few;
use crate::draw::Look;
use crate::tree::{Description, SensorReading, ViewLayer};

/// How near to a cell's centre a sensor stands at it: a quarter of a pixel in sixteen.
const AT_CENTRE: f64 = 1.0 / 64.0;

/// The sensors' readings, on their way to them. Only its memory is kept for the next step.
#[derive(Default)]
pub struct Senses {
    readings: Vec<(InstanceId, Deliver, SensorReading)>,
    viewer_nodes: FxHashMap<ViewerId, InstanceId>,
    near: Vec<ViewerId>,
}

type Deliver = fn(InstanceId, &SensorReading);

impl Senses {
    /// Hands each sensor its reading. That runs the game's code, so nothing may be borrowed.
    pub fn deliver(&mut self) {
        for (sensor, deliver, reading) in self.readings.drain(..) {
            deliver(sensor, &reading);
        }
    }
}

impl Reader<'_> {
    /// What the viewer with this node sees, unless it is off.
    pub fn seen_by(&mut self, node: InstanceId) -> Option<&Seen> {
        let viewer = self.viewer_of(node)?;
        self.scene(Need::Sight(viewer)).seen_by(viewer)
    }

    pub fn is_seen_by(&mut self, node: InstanceId, position: DVec2, look: &Look) -> bool {
        (self.viewer_of(node)).is_some_and(|viewer| self.is_seen(viewer, position, look))
    }

    pub fn is_cell_seen_by(&mut self, node: InstanceId, cell: IVec2) -> bool {
        (self.viewer_of(node)).is_some_and(|viewer| self.sees_cell(viewer, cell))
    }

    /// The brightness where the sensor with this node stands, unless that is past the limits.
    pub fn sensed_brightness(&mut self, node: InstanceId, look: &Look) -> Option<f32> {
        let position = self.member(node)?.position?;
        Some(self.brightness_at(node, position, look))
    }

    /// Has a reading of every sensor wait in `senses`. They are seen by `team`, and drawn by the teams of the `views`,
    /// if there are any.
    pub fn read_sensors(
        &mut self,
        senses: &mut Senses,
        look: &Look,
        team: Team,
        views: &[(Team, ViewLayer)],
        has_new_top_level: bool,
    ) {
        self.scene(Need::NoTiles);
        let members = &self.world.members;
        senses.viewer_nodes.clear();
        for id in &members.viewers {
            if let Some(Placed::Viewer(viewer)) = members.all[id].placed {
                senses.viewer_nodes.insert(viewer, *id);
            }
        }
        for id in members.sensors.keys() {
            if let Description::Sensor { deliver, .. } = members.all[id].description {
                let reading = SensorReading {
                    has_new_top_level,
                    ..SensorReading::default()
                };
                senses.readings.push((*id, deliver, reading));
            }
        }
        // Ids grow with time, so signals come in the order in which the nodes were made, in every run.
        senses.readings.sort_unstable_by_key(|it| it.0.to_i64());
        for (id, _, reading) in &mut senses.readings {
            let Some(position) = self.world.members.all[id].position else {
                continue;
            };
            reading.brightness = Some(self.brightness_at(*id, position, look));
            (self.world.scene).find_viewers_near(cell_at(position), &mut senses.near);
            let mut seeing = Few::new();
            for &viewer in &senses.near {
                if self.is_seen(viewer, position, look) || self.is_at_seen_centre(viewer, position)
                {
                    seeing.extend(
                        self.world
                            .scene
                            .viewer(viewer)
                            .filter(|it| it.reveals_fog)
                            .map(|it| it.team),
                    );
                    reading
                        .viewers
                        .extend(senses.viewer_nodes.get(&viewer).copied());
                }
            }
            reading.is_seen = seeing.contains(&team);
            let shown: Few<_> = views
                .iter()
                .filter(|it| seeing.contains(&it.0))
                .map(|it| it.1)
                .collect();
            let is_everywhere = if views.is_empty() {
                reading.is_seen
            } else {
                shown.len() == views.len()
            };
            reading.only_in = (!is_everywhere).then_some(shown);
            reading.viewers.sort_unstable_by_key(|it| it.to_i64());
        }
    }

    /// A node that is asked itself answers from where it is now, even if only its ancestor has moved.
    fn member(&mut self, node: InstanceId) -> Option<&Member> {
        self.scene(Need::NoTiles);
        if self.may_read_tree {
            let (members, mut stage) = self.world.stage();
            if members.place(node, &mut stage) {
                self.world.tile_checks.forget_sources();
            }
        }
        self.world.members.all.get(&node)
    }

    fn viewer_of(&mut self, node: InstanceId) -> Option<ViewerId> {
        match self.member(node)?.placed? {
            Placed::Viewer(viewer) => Some(viewer),
            _ => None,
        }
    }

    fn is_seen(&mut self, viewer: ViewerId, position: DVec2, look: &Look) -> bool {
        let position = look.snap(position, self.lattice());
        self.scene(Need::Sight(viewer));
        (self.world.sampler).is_seen(&mut self.world.scene, viewer, position, look.detail)
    }

    /// A sensor at the centre of a visible cell is seen in every style, so that a game of turns plays
    /// alike in all of them. A ray to it may graze a corner, or start off the centre of the viewer's cell.
    fn is_at_seen_centre(&mut self, viewer: ViewerId, position: DVec2) -> bool {
        let cell = self.world.scene.tiling().cell_at(position);
        position.abs_diff_eq(centre_of(cell), AT_CENTRE) && self.sees_cell(viewer, cell)
    }

    fn sees_cell(&mut self, viewer: ViewerId, cell: IVec2) -> bool {
        self.scene(Need::Sight(viewer)).sees_cell(viewer, cell)
    }

    fn brightness_at(&mut self, sensor: InstanceId, position: DVec2, look: &Look) -> f32 {
        if self.may_read_tree {
            self.world.find_own_lights(sensor);
        }
        let (members, mut lights, mut lamps) = (&self.world.members, Few::new(), Few::new());
        for own in members.sensors.get(&sensor).into_iter().flatten() {
            match members.all.get(own).and_then(|it| it.placed) {
                Some(Placed::Light(light)) => lights.push(light),
                Some(Placed::Lamp(lamp)) => lamps.push(lamp),
                _ => {}
            }
        }
        self.light_at(position, look, &lights, &lamps).max_element()
    }
}

impl World {
    /// Notes the members at and under a sensor's parent, if it ignores their light.
    fn find_own_lights(&mut self, sensor: InstanceId) {
        let members = &mut self.members;
        let Some((member, own)) = members
            .all
            .get(&sensor)
            .zip(members.sensors.get_mut(&sensor))
        else {
            return;
        };
        own.clear();
        if matches!(
            member.description,
            Description::Sensor {
                ignores_own_lights: true,
                ..
            }
        ) {
            let mut waiting = Few::from_iter(member.node.get_parent());
            while let Some(node) = waiting.pop() {
                own.extend(Some(node.instance_id()).filter(|it| members.all.contains_key(it)));
                waiting.extend(node.get_children().iter_shared());
            }
        }
    }
}

impl World {
    pub fn has_sensors(&self) -> bool {
        !self.members.sensors.is_empty()
    }
}
