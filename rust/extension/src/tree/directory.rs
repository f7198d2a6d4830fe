//! Lists what is in the tree, by canvas. All lighters share it, so a node costs the same however many
//! there are on other canvases.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};

use godot::classes::{CanvasLayer, Viewport};
use godot::init::is_editor_hint;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::floors::FloorLink;
use super::inbox::Inbox;
use super::link::Membership;
use super::nearest::NearestLighters;
use crate::{Few, lock};

/// A server never draws, and so never takes its new items. Past this many they are found in turn.
const MOST_NEW_ITEMS: usize = 1 << 16;

static DIRECTORY: LazyLock<Mutex<Directory>> = LazyLock::new(Mutex::default);
/// Whether [`assign_members`] has work. Every query asks, so it takes no lock.
static HAS_UNASSIGNED: AtomicBool = AtomicBool::new(false);

/// What one of Godot's own canvas items is to a lighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Layer,
    Occluder,
    GodotLight,
    CanvasModulate,
    /// Any of them, as it may have a lit material.
    Item,
}

#[derive(Default)]
pub struct Canvas {
    pub lighters: Few<Arc<Inbox>>,
    members: FxHashMap<InstanceId, Arc<Membership>>,
    /// Made when a member first needs it.
    nearest: Option<NearestLighters>,
    /// By role.
    pub items: [FxHashSet<InstanceId>; Role::Item as usize + 1],
    /// The items that came since the last frame was drawn.
    pub new_items: Vec<InstanceId>,
}

/// Members are always listed. Godot's own nodes are listed only while there is a lighter.
#[derive(Default)]
pub struct Directory {
    pub canvases: FxHashMap<Rid, Canvas>,
    pub lighters: BTreeMap<InstanceId, Arc<Inbox>>,
    pub items: FxHashMap<InstanceId, (Rid, Role)>,
    pub viewports: FxHashSet<InstanceId>,
    pub canvas_layers: FxHashSet<InstanceId>,
    pub watcher: Option<InstanceId>,
    /// From the oldest on. The lighters need not be in the tree.
    pub floor_links: Vec<FloorLink>,
    /// The members that have chosen a lighter, with that and their canvas.
    choices: FxHashMap<InstanceId, (InstanceId, Rid)>,
    /// The members whose lighter must be found again, with their canvas.
    unassigned: FxHashMap<InstanceId, Rid>,
    /// The canvases all of whose members are such.
    unassigned_canvases: FxHashSet<Rid>,
}

/// The game's code must never run while this is held.
pub fn edit() -> MutexGuard<'static, Directory> {
    lock(&DIRECTORY)
}

#[inline]
pub fn has_unassigned() -> bool {
    HAS_UNASSIGNED.load(Ordering::Relaxed)
}

/// Gives a lighter to each member that waits for one. It reads the tree. Waiting until an answer is
/// needed lets a whole level enter first.
pub fn assign_members() {
    if has_unassigned() {
        edit().assign_members();
    }
}

/// Has the members that chose `lighter` look again, as it has come or is being freed.
pub fn reassign_members_of(lighter: InstanceId) {
    edit().reassign_members_of(lighter);
}

/// The viewports in the tree from the oldest on, each with the canvas of its world.
pub fn viewports() -> Few<(Rid, Gd<Viewport>)> {
    let viewports = oldest_first::<Viewport>(|it| &it.viewports);
    viewports
        .filter_map(|it| Some((it.find_world_2d()?.get_canvas(), it)))
        .collect()
}

pub fn canvas_layers() -> Few<Gd<CanvasLayer>> {
    oldest_first(|it| &it.canvas_layers).collect()
}

fn oldest_first<T: GodotClass>(
    list: fn(&Directory) -> &FxHashSet<InstanceId>,
) -> impl Iterator<Item = Gd<T>> {
    let mut ids: Few<_> = list(&edit()).iter().copied().collect();
    ids.sort_unstable_by_key(|it| it.to_i64());
    ids.into_iter()
        .filter_map(|id| Gd::try_from_instance_id(id).ok())
}

impl Directory {
    /// Also for a member that is listed, and has `chosen` anew.
    pub fn add_member(
        &mut self,
        member: &Arc<Membership>,
        canvas: Rid,
        chosen: Option<InstanceId>,
    ) {
        let members = &mut self.canvases.entry(canvas).or_default().members;
        members.insert(member.node, member.clone());
        self.choices.remove(&member.node);
        self.choices
            .extend(chosen.map(|it| (member.node, (it, canvas))));
        self.unassigned.insert(member.node, canvas);
        HAS_UNASSIGNED.store(true, Ordering::Relaxed);
    }

    pub fn remove_member(&mut self, member: &Membership, canvas: Rid) {
        member.assign(None);
        self.choices.remove(&member.node);
        self.unassigned.remove(&member.node);
        self.edit_canvas(canvas, |it| _ = it.members.remove(&member.node));
    }

    pub fn add_lighter(&mut self, inbox: &Arc<Inbox>) {
        self.lighters.insert(inbox.lighter, inbox.clone());
        self.note_lighter_moved();
        let canvas = self.canvases.entry(inbox.canvas).or_default();
        canvas.lighters.push(inbox.clone());
        let occluders = canvas.items[Role::Occluder as usize].iter();
        inbox.post(|mail| mail.occluders.extend(occluders.map(|&it| (it, true))));
        self.reassign_canvas(inbox.canvas);
        self.reassign_members_of(inbox.lighter);
    }

    pub fn remove_lighter(&mut self, inbox: &Inbox) {
        self.lighters.remove(&inbox.lighter);
        self.note_lighter_moved();
        self.reassign_members_of(inbox.lighter);
        let waiting = self.choices.iter().filter(|(_, it)| it.0 == inbox.lighter);
        let choosers = waiting.filter_map(|(id, it)| self.canvases.get(&it.1)?.members.get(id));
        let nearby = self
            .canvases
            .get(&inbox.canvas)
            .into_iter()
            .flat_map(|it| it.members.values());
        for member in choosers
            .chain(nearby)
            .filter(|it| it.lighter() == Some(inbox.lighter))
        {
            member.assign(None);
            member.tell_if_sensor();
        }
        self.reassign_canvas(inbox.canvas);
        self.edit_canvas(inbox.canvas, |it| {
            it.lighters.retain(|it| it.lighter != inbox.lighter)
        });
        if self.lighters.is_empty() {
            self.forget_godots_nodes();
        }
    }

    /// Has the members on `canvas` look again, as one of its lighters came, went, or was shown or hidden.
    pub fn reassign_canvas(&mut self, canvas: Rid) {
        let Some(listed) = self.canvases.get_mut(&canvas) else {
            return;
        };
        listed.nearest = None;
        self.unassigned_canvases.insert(canvas);
        HAS_UNASSIGNED.store(true, Ordering::Relaxed);
        for &member in listed.members.keys().filter(|_| is_editor_hint()) {
            if let Ok(mut node) = Gd::<Object>::try_from_instance_id(member) {
                node.call_deferred("update_configuration_warnings", &[]);
            }
        }
    }

    /// Also for an item that is listed, and may have changed its canvas.
    pub fn add_item(&mut self, id: InstanceId, canvas: Rid, role: Role) {
        if self.items.get(&id) == Some(&(canvas, role)) {
            return;
        }
        self.remove_item(id);
        self.items.insert(id, (canvas, role));
        let listed = self.canvases.entry(canvas).or_default();
        listed.items[role as usize].insert(id);
        listed.items[Role::Item as usize].insert(id);
        if !listed.lighters.is_empty() && listed.new_items.len() < MOST_NEW_ITEMS {
            listed.new_items.push(id);
        }
        self.announce(id, canvas, role, true);
    }

    pub fn remove_item(&mut self, id: InstanceId) {
        if let Some((canvas, role)) = self.items.remove(&id) {
            self.announce(id, canvas, role, false);
            self.edit_canvas(canvas, |it| {
                it.items[role as usize].remove(&id);
                it.items[Role::Item as usize].remove(&id);
            });
        }
    }

    fn announce(&self, id: InstanceId, canvas: Rid, role: Role, is_present: bool) {
        let on_canvas = || {
            self.canvases
                .get(&canvas)
                .into_iter()
                .flat_map(|it| &it.lighters)
        };
        match role {
            // A lighter may list a layer of any canvas.
            Role::Layer => self.lighters.values().for_each(|inbox| {
                inbox.post(|mail| {
                    mail.any_layer_changed = true;
                    mail.nearby_layer_changed |= inbox.canvas == canvas;
                });
            }),
            Role::Occluder => on_canvas()
                .for_each(|inbox| inbox.post(|mail| _ = mail.occluders.insert(id, is_present))),
            Role::CanvasModulate => {
                on_canvas().for_each(|inbox| inbox.post(|mail| mail.canvas_modulate_changed = true))
            }
            Role::GodotLight | Role::Item => {}
        }
    }

    fn reassign_members_of(&mut self, lighter: InstanceId) {
        let choosers = self.choices.iter().filter(|(_, it)| it.0 == lighter);
        self.unassigned.extend(choosers.map(|(&id, it)| (id, it.1)));
        HAS_UNASSIGNED.store(true, Ordering::Relaxed);
    }

    fn assign_members(&mut self) {
        HAS_UNASSIGNED.store(false, Ordering::Relaxed);
        let mut waiting = std::mem::take(&mut self.unassigned);
        for canvas in std::mem::take(&mut self.unassigned_canvases) {
            let members = self
                .canvases
                .get(&canvas)
                .into_iter()
                .flat_map(|it| it.members.keys());
            waiting.extend(members.map(|&id| (id, canvas)));
        }
        for (id, canvas) in waiting {
            let chosen = self.choices.get(&id).map(|it| it.0);
            let lighter =
                (chosen.filter(|it| it.lookup_validity())).or_else(|| self.nearest_to(id, canvas));
            if let Some(canvas) = self.canvases.get(&canvas) {
                canvas.members[&id].assign(lighter.and_then(|it| self.lighters.get(&it)));
            }
        }
    }

    /// The lighter of `canvas` that shares the nearest ancestor with `node`.
    pub fn nearest_to(&mut self, node: InstanceId, canvas: Rid) -> Option<InstanceId> {
        let listed = self.canvases.get(&canvas)?;
        let mut lighters = listed.lighters.iter().map(|it| it.lighter);
        if lighters.len() < 2 {
            return lighters.next();
        }
        if let Some(nearest) = &listed.nearest {
            return nearest.to(node);
        }
        let nearest = NearestLighters::among(lighters.map(|it| (it, self.height_of(it))));
        self.canvases
            .get_mut(&canvas)?
            .nearest
            .insert(nearest)
            .to(node)
    }

    fn forget_godots_nodes(&mut self) {
        (self.items, self.viewports, self.canvas_layers, self.watcher) = Default::default();
        self.canvases.retain(|_, canvas| {
            (canvas.items, canvas.new_items) = Default::default();
            !canvas.is_empty()
        });
    }

    /// Forgets the canvas if that leaves it empty.
    fn edit_canvas(&mut self, canvas: Rid, edit: impl FnOnce(&mut Canvas)) {
        if let Entry::Occupied(mut listed) = self.canvases.entry(canvas) {
            edit(listed.get_mut());
            if listed.get().is_empty() {
                listed.remove();
                self.unassigned_canvases.remove(&canvas);
            }
        }
    }
}

impl Canvas {
    fn is_empty(&self) -> bool {
        self.lighters.is_empty()
            && self.members.is_empty()
            && self.items[Role::Item as usize].is_empty()
    }
}
