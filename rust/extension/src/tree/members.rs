use godot::prelude::*;
use rustc_hash::FxHashMap;
use tile_lighter_core::glam::DVec2;
use tile_lighter_core::scene::Scene;

use super::{Inbox, Member, Pose, Role, Stage, Tint, is_shown};

struct Followed<T: Member> {
    node: Gd<T>,
    /// What it has in the scene, and where.
    placed: Option<(T::Id, DVec2)>,
    /// The global transform that the scene has.
    global: Transform2D,
    /// The global transform when this physics tick began.
    before_tick: Option<Transform2D>,
    teleports: u32,
    is_polled: bool,
    tint: Option<Tint>,
}

/// What a look at every node found.
#[derive(Default)]
pub struct Polled {
    pub moved: usize,
    pub any_is_animated: bool,
}

/// A lighter's nodes of one class, whatever that is.
pub trait AnyMembers {
    /// Reads the node with this id afresh, or forgets it if it is off or not this lighter's.
    fn reconsider(&mut self, role: Role, id: InstanceId, inbox: &Inbox, stage: &mut Stage);

    /// Has the nodes reconsidered that the game hid or showed while a sensor hides them, which
    /// Godot does not announce.
    fn check_invisible(&self);

    /// Reads the properties of the node with this id afresh, if it is followed. A `tint` is all that
    /// changed, if given.
    fn restyle(&mut self, id: InstanceId, tint: Option<Tint>, stage: &mut Stage);

    fn follow_move(&mut self, id: InstanceId, stage: &mut Stage);

    /// Follows the nodes' moves. With a `tick_fraction`, puts each where physics interpolation draws it.
    fn follow_moves(
        &mut self,
        lattice_moved: bool,
        tick_fraction: Option<f32>,
        stage: &mut Stage,
    ) -> Polled;

    fn begin_tick(&mut self);

    fn clear(&mut self, scene: &mut Scene);
}

/// The nodes of one class that belong to a lighter and are on.
pub struct Members<T: Member> {
    followed: FxHashMap<InstanceId, Followed<T>>,
    /// The nodes that are not visible, and whether each [`is_shown`] all the same.
    invisible: FxHashMap<InstanceId, bool>,
}

impl<T: Member> Default for Members<T> {
    fn default() -> Self {
        Self {
            followed: FxHashMap::default(),
            invisible: FxHashMap::default(),
        }
    }
}

impl<T: Member> Members<T> {
    /// What the node with this id has in the scene.
    pub fn id_of(&self, node: InstanceId) -> Option<T::Id> {
        Some(self.followed.get(&node)?.placed?.0)
    }

    /// Each node, with what it has in the scene and its position there.
    pub fn iter(&self) -> impl Iterator<Item = (&Gd<T>, Option<(T::Id, DVec2)>)> {
        self.followed.values().map(|it| (&it.node, it.placed))
    }
}

impl<T: Member> AnyMembers for Members<T> {
    fn reconsider(&mut self, role: Role, id: InstanceId, inbox: &Inbox, stage: &mut Stage) {
        let node = inbox.present::<T>(role, id);
        let node =
            node.filter(|it| it.bind().link().lighter(it.upcast_ref()) == Some(inbox.lighter()));
        match node.clone().map(Gd::upcast::<Node2D>) {
            Some(it) if !it.is_visible_in_tree() => self.invisible.insert(id, is_shown(&it)),
            _ => self.invisible.remove(&id),
        };
        let Some(node) = node.filter(|it| it.bind().is_on()) else {
            if let Some((id, _)) = self.followed.remove(&id).and_then(|it| it.placed) {
                T::remove(stage.scene, id);
            }
            return;
        };
        inbox.listen_to(node.clone().upcast());
        let teleports = node.bind().link().teleports();
        let followed = self.followed.entry(id).or_insert(Followed {
            node,
            placed: None,
            global: Transform2D::IDENTITY,
            before_tick: None,
            teleports,
            is_polled: false,
            tint: None,
        });
        if std::mem::replace(&mut followed.teleports, teleports) != teleports {
            followed.before_tick = None;
        }
        followed.place(followed.transform(), stage);
    }

    fn check_invisible(&self) {
        for (&id, &was_shown) in &self.invisible {
            if let Ok(node) = Gd::<T>::try_from_instance_id(id)
                && is_shown(&node.clone().upcast()) != was_shown
            {
                node.bind().link().touch(id);
            }
        }
    }

    fn restyle(&mut self, id: InstanceId, tint: Option<Tint>, stage: &mut Stage) {
        let Some(followed) = self.followed.get_mut(&id) else {
            return;
        };
        followed.tint = tint;
        if !followed.recolor(stage) {
            followed.place(followed.transform(), stage);
        }
    }

    fn follow_move(&mut self, id: InstanceId, stage: &mut Stage) {
        if let Some(followed) = self.followed.get_mut(&id) {
            followed.shift(followed.transform(), stage);
        }
    }

    fn follow_moves(
        &mut self,
        lattice_moved: bool,
        tick_fraction: Option<f32>,
        stage: &mut Stage,
    ) -> Polled {
        let mut polled = Polled::default();
        for followed in self.followed.values_mut() {
            let transform = interpolated(followed.before_tick, followed.transform(), tick_fraction);
            polled.moved += usize::from(transform != followed.global);
            let flickers = followed.tint.is_some_and(|it| it.flickers());
            if lattice_moved || followed.is_polled || flickers && !followed.recolor(stage) {
                followed.place(transform, stage);
            } else if transform != followed.global {
                followed.shift(transform, stage);
            }
            polled.any_is_animated |= flickers;
        }
        polled
    }

    fn begin_tick(&mut self) {
        for followed in self.followed.values_mut() {
            let glides = followed
                .node
                .upcast_ref::<Node2D>()
                .is_physics_interpolated();
            followed.before_tick = glides.then(|| followed.transform());
        }
    }

    fn clear(&mut self, scene: &mut Scene) {
        self.invisible.clear();
        for (id, _) in self.followed.drain().filter_map(|(_, it)| it.placed) {
            T::remove(scene, id);
        }
    }
}

impl<T: Member> Followed<T> {
    fn transform(&self) -> Transform2D {
        self.node.upcast_ref::<Node2D>().get_global_transform()
    }

    fn shift(&mut self, global: Transform2D, stage: &mut Stage) {
        if let (Some((id, _)), Ok(position)) = (self.placed, stage.lattice.position(global.origin))
            && T::shift(stage.scene, id, position)
        {
            (self.placed, self.global) = (Some((id, position)), global);
        } else {
            self.place(global, stage);
        }
    }

    /// Returns `false` if the node must be read in full.
    fn recolor(&self, stage: &mut Stage) -> bool {
        (self.placed.zip(self.tint))
            .is_some_and(|((id, _), tint)| T::recolor(stage.scene, id, tint.at(stage.time)))
    }

    fn place(&mut self, global: Transform2D, stage: &mut Stage) {
        self.global = global;
        let before = self.placed.take().map(|(id, _)| id);
        let node = self.node.bind();
        (self.is_polled, self.tint) = (node.is_polled(), node.tint());
        if let Ok(position) = stage.lattice.position(global.origin) {
            let id = node.put(stage, before, Pose { position, global });
            self.placed = Some((id, position));
        } else if let Some(id) = before {
            T::remove(stage.scene, id);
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
