//! The ambient light: the lighter's own, or that of a CanvasModulate on its canvas.

use godot::classes::CanvasModulate;
use godot::prelude::*;
use tile_lighter_core::glam::Vec3;
use tile_lighter_core::limits::MAX_INTENSITY;

use super::freshness::Need;
use super::{Editor, Reader, World};
use crate::input::rgb;
use crate::tree::Role;

pub struct Ambient {
    own: Vec3,
    /// Whether a CanvasModulate takes the place of `own`.
    takes_darkness: bool,
    /// The CanvasModulates of the canvas, from the oldest on, unless they must be listed again.
    pub modulates: Option<Vec<InstanceId>>,
    /// The newest of those that is visible, and its colour, as last read.
    darkness: Option<(InstanceId, Vec3)>,
}

impl Ambient {
    pub fn new(own: Vec3) -> Self {
        Self {
            own,
            takes_darkness: true,
            modulates: None,
            darkness: None,
        }
    }

    fn light(&self) -> Vec3 {
        self.darkness
            .filter(|_| self.takes_darkness)
            .map_or(self.own, |it| it.1)
    }
}

impl World {
    pub(super) fn read_ambient(&mut self) {
        let modulates = self.ambient.modulates.get_or_insert_with(|| {
            let mut ids = Vec::new();
            self.watch
                .as_ref()
                .inspect(|it| it.list(Role::CanvasModulate, &mut ids));
            ids.sort_unstable_by_key(|it| it.to_i64());
            ids
        });
        let mut nodes = (modulates.iter())
            .filter_map(|&it| Gd::<CanvasModulate>::try_from_instance_id(it).ok());
        let held = |channel: f32| {
            if channel > 0.0 {
                channel.min(MAX_INTENSITY)
            } else {
                0.0
            }
        };
        self.ambient.darkness = (nodes.rfind(|it| it.is_visible_in_tree()))
            .map(|it| (it.instance_id(), rgb(it.get_color()).map(held)));
        self.scene.set_ambient(self.ambient.light());
    }
}

impl Reader<'_> {
    #[inline]
    pub fn ambient(&mut self) -> Vec3 {
        self.scene(Need::NoTiles).ambient()
    }

    /// The CanvasModulate that darkens the canvas, whether or not it gives the ambient light.
    pub fn darkness(&mut self) -> Option<Gd<CanvasModulate>> {
        self.scene(Need::NoTiles);
        Gd::try_from_instance_id(self.world.ambient.darkness?.0).ok()
    }
}

impl Editor<'_> {
    pub fn set_own_ambient(&mut self, light: Vec3) {
        self.world.ambient.own = light;
        self.world.scene.set_ambient(self.world.ambient.light());
    }

    pub fn set_takes_darkness(&mut self, takes_darkness: bool) {
        self.world.ambient.takes_darkness = takes_darkness;
        self.world.scene.set_ambient(self.world.ambient.light());
    }
}
