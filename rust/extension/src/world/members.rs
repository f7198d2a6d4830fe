//! The lights, viewers, sensors and round occluders that a lighter has, and that are on.

use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use tile_lighter_core::scene::Scene;

use super::beams::Beams;
use super::placing::{Member, Stage};
use crate::tree::{Description, News};

#[derive(Default)]
pub struct Members {
    pub all: FxHashMap<InstanceId, Member>,
    pub viewers: FxHashSet<InstanceId>,
    /// Each with the members whose light it ignored when it was last read.
    pub sensors: FxHashMap<InstanceId, Vec<InstanceId>>,
    pub any_flickers: bool,
    /// Those that were announced to change or to move since they were placed.
    unplaced: Vec<InstanceId>,
    beams: Beams,
}

impl Members {
    pub fn has_viewers(&self) -> bool {
        !self.viewers.is_empty()
    }

    #[inline]
    pub fn has_unplaced(&self) -> bool {
        !self.unplaced.is_empty()
    }

    /// `seconds` is the lighter's time.
    pub fn take_news(&mut self, id: InstanceId, news: News, seconds: f64, scene: &mut Scene) {
        match news.description {
            Some(Some(description)) => self.describe(id, description, seconds),
            Some(None) => {
                self.all
                    .remove(&id)
                    .into_iter()
                    .for_each(|mut it| it.remove_from(scene));
                self.viewers.remove(&id);
                self.sensors.remove(&id);
            }
            None => {}
        }
        if let Some(member) = self.all.get_mut(&id) {
            member.before_tick.take_if(|_| news.has_teleported);
            if !std::mem::replace(&mut member.is_announced, true) {
                self.unplaced.push(id);
            }
        }
    }

    /// Has all placed anew, as the grid has moved.
    pub fn displace_all(&mut self) {
        self.all.values_mut().for_each(Member::displace);
    }

    pub fn place_announced(&mut self, stage: &mut Stage) {
        while let Some(id) = self.unplaced.pop() {
            self.place(id, stage);
        }
    }

    /// Follows one member, and tells whether it had moved or changed.
    pub fn place(&mut self, id: InstanceId, stage: &mut Stage) -> bool {
        self.all.get_mut(&id).is_some_and(|member| {
            self.any_flickers |= member.flickers();
            member.follow(stage, &mut self.beams)
        })
    }

    pub fn place_all(&mut self, stage: &mut Stage) {
        self.unplaced.clear();
        self.any_flickers = false;
        for member in self.all.values_mut() {
            member.follow(stage, &mut self.beams);
            self.any_flickers |= member.flickers();
        }
    }

    /// Notes where they are before a physics tick moves them.
    pub fn begin_tick(&mut self) {
        for Member {
            node, before_tick, ..
        } in self.all.values_mut()
        {
            *before_tick = node
                .is_physics_interpolated()
                .then(|| node.get_global_transform());
        }
    }

    pub fn clear(&mut self, scene: &mut Scene) {
        (std::mem::take(self).all.into_values()).for_each(|mut it| it.remove_from(scene));
    }

    fn describe(&mut self, id: InstanceId, description: Description, seconds: f64) {
        if let Some(member) = self.all.get_mut(&id) {
            return member.describe(description, seconds);
        }
        let Ok(node) = Gd::try_from_instance_id(id) else {
            return;
        };
        match description {
            Description::Viewer(_) => _ = self.viewers.insert(id),
            Description::Sensor { .. } => _ = self.sensors.insert(id, Vec::new()),
            Description::Light(_) | Description::Sun(_) | Description::Round(_) => {}
        }
        self.all.insert(id, Member::new(node, description));
    }
}
