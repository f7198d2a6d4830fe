//! Answers viewers and sensors, and has them signal what changed.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use tile_lighter_core::fog::ViewerId;
use tile_lighter_core::glam::DVec2;
use tile_lighter_core::grid::cell_at;

use super::TileLighter;
use crate::Few;
use crate::input::Checked;
use crate::nodes::{Placed, Reading, TileSensor};
use crate::tree::Role;

/// What is read in each frame. Only its memory is kept for the next.
#[derive(Default)]
pub struct Senses {
    /// Each with its position in cells.
    sensors: Vec<(InstanceId, Option<DVec2>, Reading)>,
    viewer_nodes: FxHashMap<ViewerId, InstanceId>,
    near: Vec<ViewerId>,
}

impl TileLighter {
    /// Looks around after every node has moved, and then signals with nothing borrowed.
    pub fn sense(mut this: Gd<Self>) {
        let mut lighter = this.bind_mut();
        let mut senses = std::mem::take(&mut lighter.senses);
        let has_fog_changed = lighter.read_senses(&mut senses);
        drop(lighter);
        if has_fog_changed {
            this.signals().fog_changed().emit();
        }
        for (sensor, _, reading) in senses.sensors.drain(..) {
            TileSensor::take(sensor, &reading);
        }
        if this.is_instance_valid() {
            this.bind_mut().senses = senses;
        }
    }

    pub fn viewer_sees_cell(&mut self, viewer: InstanceId, tile: Vector2i) -> Checked<bool> {
        let cell = self.synced_cell(tile)?;
        let seen = self
            .checked_viewer(viewer)
            .and_then(|id| self.world.scene.seen_by(id));
        Ok(seen.is_some_and(|it| it.contains(cell)))
    }

    pub fn viewer_sees_position(&mut self, viewer: InstanceId, global: Vector2) -> Checked<bool> {
        let position = self.synced().lattice().position(global)?;
        Ok((self.world.nodes.viewers.id_of(viewer)).is_some_and(|id| self.is_seen(id, position)))
    }

    pub fn viewer_cells(&mut self, viewer: InstanceId) -> Array<Vector2i> {
        let layout = self.synced().lattice().layout;
        let seen = self
            .checked_viewer(viewer)
            .and_then(|id| self.world.scene.seen_by(id));
        seen.map_or_else(Array::new, |it| {
            self.cell_arrays.make(layout, it.cells(), it.count())
        })
    }

    /// The brightness at a global point, less that of the lights at and under `ignored`.
    pub fn sensed_brightness(
        &mut self,
        global: Vector2,
        ignored: Option<Gd<Node>>,
    ) -> Checked<f32> {
        let position = self.synced().lattice().position(global)?;
        Ok(self.brightness_without(position, ignored))
    }

    fn brightness_without(&mut self, position: DVec2, ignored: Option<Gd<Node>>) -> f32 {
        let (mut waiting, mut lights, mut lamps) =
            (Few::from_iter(ignored), Few::new(), Few::new());
        while let Some(node) = waiting.pop() {
            match self.world.nodes.lights.id_of(node.instance_id()) {
                Some(Placed::Direct(light)) => lights.push(light),
                Some(Placed::Flood(lamp)) => lamps.push(lamp),
                None => {}
            }
            waiting.extend(node.get_children().iter_shared());
        }
        self.light_at(position, &lights, &lamps).max_element()
    }

    /// The node's viewer, with the tiles checked that decide what it sees.
    fn checked_viewer(&mut self, node: InstanceId) -> Option<ViewerId> {
        (self.world.nodes.viewers.id_of(node)).inspect(|&id| self.check_tiles_seen_by(id))
    }

    fn is_seen(&mut self, viewer: ViewerId, position: DVec2) -> bool {
        self.check_tiles_seen_by(viewer);
        let look = self.look();
        let position = look.snap(position, self.world.lattice());
        (self.sampler).is_seen(&mut self.world.scene, viewer, position, look.detail)
    }

    fn check_tiles_seen_by(&mut self, viewer: ViewerId) {
        if let Some(&viewer) = self.world.scene.viewer(viewer) {
            self.world.check_tiles_seen_by(&viewer);
        }
    }

    /// Tells whether the fog has changed.
    fn read_senses(&mut self, senses: &mut Senses) -> bool {
        let start = self.world.meter.start();
        if self.world.has_any(Role::Viewer) || self.world.has_any(Role::Sensor) {
            // An ancestor may have moved since this frame's first query.
            self.world.outdate();
            self.synced().check_tiles_of_fog();
            self.read_sensors(senses);
        } else if self.world.scene.viewers().next().is_some() {
            self.synced();
        }
        let version = self.world.scene.fog_version();
        self.world.meter.stop(start);
        std::mem::replace(&mut self.signalled_fog, version) != version
    }

    fn read_sensors(
        &mut self,
        Senses {
            sensors,
            viewer_nodes,
            near,
        }: &mut Senses,
    ) {
        let nodes = &self.world.nodes;
        sensors.extend(
            (nodes.sensors.iter())
                .map(|(node, it)| (node.instance_id(), it.map(|it| it.1), Reading::default())),
        );
        if sensors.is_empty() {
            return;
        }
        viewer_nodes.clear();
        viewer_nodes.extend(
            (nodes.viewers.iter()).filter_map(|(node, it)| Some((it?.0, node.instance_id()))),
        );
        for (sensor, position, reading) in sensors {
            let Some(position) = *position else { continue };
            let ignored = Gd::<TileSensor>::from_instance_id(*sensor).bind().ignored();
            reading.brightness = Some(self.brightness_without(position, ignored));
            self.world.scene.find_viewers_near(cell_at(position), near);
            near.retain(|&viewer| self.is_seen(viewer, position));
            reading.is_seen = (near.iter())
                .any(|&it| self.world.scene.viewer(it).is_some_and(|it| it.reveals_fog));
            reading
                .viewers
                .extend(near.iter().filter_map(|it| viewer_nodes.get(it).copied()));
        }
    }
}
