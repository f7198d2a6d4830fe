use godot::prelude::*;
use rustc_hash::FxHashMap;
use tile_lighter_core::limits::check_position;
use tile_lighter_core::scene::Scene;

use super::{Member, Pose};
use crate::input::dvec2;
use crate::lattice::Lattice;

struct Followed<T: Member> {
    node: Gd<T>,
    id: Option<T::Id>,
    /// The global transform that the scene has.
    placed: Transform2D,
    /// The global transform when this physics tick began.
    before_tick: Option<Transform2D>,
    teleports: u32,
}

/// The nodes of one class that belong to a lighter and are on.
pub struct Members<T: Member> {
    followed: FxHashMap<InstanceId, Followed<T>>,
}

impl<T: Member> Default for Members<T> {
    fn default() -> Self {
        Self {
            followed: FxHashMap::default(),
        }
    }
}

impl<T: Member> Members<T> {
    /// Reads the node with this id afresh, or forgets it if it is off or not this lighter's.
    pub fn reconsider(
        &mut self,
        id: InstanceId,
        lighter: InstanceId,
        lattice: &Lattice,
        scene: &mut Scene,
    ) {
        let node = Gd::<T>::try_from_instance_id(id).ok().filter(|node| {
            let member = node.bind();
            member.link().lighter(node.upcast_ref()) == Some(lighter)
                && member.is_enabled()
                && member.base().is_visible_in_tree()
        });
        let Some(node) = node else {
            if let Some(id) = self.followed.remove(&id).and_then(|it| it.id) {
                T::remove(scene, id);
            }
            return;
        };
        let teleports = node.bind().link().teleports();
        let followed = self.followed.entry(id).or_insert(Followed {
            node,
            id: None,
            placed: Transform2D::IDENTITY,
            before_tick: None,
            teleports,
        });
        if std::mem::replace(&mut followed.teleports, teleports) != teleports {
            followed.before_tick = None;
        }
        followed.place(followed.transform(), lattice, scene);
    }

    pub fn clear(&mut self, scene: &mut Scene) {
        for id in self.followed.drain().filter_map(|(_, it)| it.id) {
            T::remove(scene, id);
        }
    }

    /// Follows the nodes' moves. With a `tick_fraction`, puts each where physics interpolation draws it.
    pub fn follow_moves(
        &mut self,
        lattice: &Lattice,
        lattice_moved: bool,
        tick_fraction: Option<f32>,
        scene: &mut Scene,
    ) {
        for followed in self.followed.values_mut() {
            let transform = interpolated(followed.before_tick, followed.transform(), tick_fraction);
            if lattice_moved || transform != followed.placed {
                followed.place(transform, lattice, scene);
            }
        }
    }

    pub fn begin_tick(&mut self) {
        for followed in self.followed.values_mut() {
            let glides = followed
                .node
                .upcast_ref::<Node2D>()
                .is_physics_interpolated();
            followed.before_tick = glides.then(|| followed.transform());
        }
    }
}

impl<T: Member> Followed<T> {
    fn transform(&self) -> Transform2D {
        self.node.upcast_ref::<Node2D>().get_global_transform()
    }

    fn place(&mut self, transform: Transform2D, lattice: &Lattice, scene: &mut Scene) {
        self.placed = transform;
        if let Ok(position) = check_position(lattice.position_of(dvec2(transform.origin))) {
            self.id = Some(
                self.node
                    .bind()
                    .put(scene, self.id, &Pose { position, lattice }),
            );
        } else if let Some(id) = self.id.take() {
            T::remove(scene, id);
        }
    }
}

/// The transform that physics interpolation draws.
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
