//! What the nodes that belong to a lighter have in common.

use std::error::Error;

use godot::classes::notify::CanvasItemNotification;
use godot::init::is_editor_hint;
use godot::obj::{Bounds, WithBaseField, bounds};
use godot::prelude::*;

use crate::draw::Look;
use crate::input::{ANY_VALUE, Checked, guarded};
use crate::lighter::TileLighter;
use crate::tree::{Description, Link};
use crate::world::Reader;

pub trait Member:
    WithBaseField<Base = Node2D> + Inherits<Node2D> + Bounds<Declarer = bounds::DeclUser>
{
    fn link(&self) -> &Link;

    fn link_mut(&mut self) -> &mut Link;

    /// `None` while it is off.
    fn describe(&self) -> Option<Description>;

    /// The lighter that it belongs to: the chosen one, or else the nearest on its canvas.
    fn lighter(&self) -> Option<Gd<TileLighter>> {
        Gd::try_from_instance_id(self.link().lighter()?).ok()
    }

    /// Its `lighter` property.
    fn chosen_lighter(&self) -> Option<Gd<TileLighter>> {
        Gd::try_from_instance_id(self.link().chosen()?).ok()
    }

    fn choose_lighter(&mut self, lighter: Option<Gd<TileLighter>>) {
        self.set_any("lighter", |it| {
            it.link_mut().choose(lighter.map(|it| it.instance_id()))
        });
    }

    /// The body of a method that asks its lighter about the node with this id. With no lighter, the
    /// answer is the default.
    fn ask<T: Default>(
        &self,
        method: &str,
        ask: impl FnOnce(&mut Reader, &Look, InstanceId) -> Checked<T>,
    ) -> T {
        let id = self.base().instance_id();
        let answer = self.lighter().and_then(|mut lighter| {
            let mut lighter = lighter.bind_mut();
            let look = lighter.look();
            guarded::<Self, _>(method, || ask(&mut lighter.read(), &look, id))
        });
        answer.unwrap_or_default()
    }

    /// The body of a property's setter.
    fn set_checked<T>(
        &mut self,
        property: &str,
        check: Result<T, impl Into<Box<dyn Error>>>,
        set: impl FnOnce(&mut Self),
    ) {
        let is_allowed = guarded::<Self, _>(property, || {
            self.link().check_thread(|| self.base().clone().upcast())?;
            check.map_err(Into::into)
        });
        if is_allowed.is_some() {
            set(self);
            self.changed();
        }
    }

    /// As [`Self::set_checked`], for a property that no value is wrong for.
    fn set_any(&mut self, property: &str, set: impl FnOnce(&mut Self)) {
        self.set_checked(property, ANY_VALUE, set);
    }

    fn changed(&mut self) {
        if !self.link().is_in_tree() {
            return;
        }
        self.link().describe(self.describe());
        if is_editor_hint() {
            let mut node = self.base_mut();
            node.queue_redraw();
            node.update_configuration_warnings();
        }
    }

    /// The body of `on_notification`.
    fn notice(&mut self, what: CanvasItemNotification) {
        match what {
            CanvasItemNotification::LOCAL_TRANSFORM_CHANGED => {
                return self.link().announce_move(false);
            }
            CanvasItemNotification::RESET_PHYSICS_INTERPOLATION => {
                return self.link().announce_move(true);
            }
            CanvasItemNotification::EXIT_TREE => return self.link_mut().exit_tree(),
            CanvasItemNotification::ENTER_TREE
            | CanvasItemNotification::WORLD_2D_CHANGED
            | CanvasItemNotification::EXTENSION_RELOADED
                if self.base().is_inside_tree() =>
            {
                let mut node = self.base().clone();
                node.set_notify_local_transform(true);
                self.link_mut().enter_tree(&node);
            }
            CanvasItemNotification::VISIBILITY_CHANGED if self.link().is_in_tree() => {}
            _ => return,
        }
        let is_visible = self.base().is_visible_in_tree();
        self.link_mut().is_visible = is_visible;
        self.link().describe(self.describe());
    }

    /// The node's configuration warnings, given its `own`.
    fn warnings(&self, own: Option<&str>) -> PackedStringArray {
        // A torch or player scene finds its lighter only once it is put into a level.
        let has_layer = |root: Gd<Node>| {
            !root
                .find_children_ex("*")
                .type_("TileMapLayer")
                .done()
                .is_empty()
        };
        let canvas_layer = self.base().get_canvas_layer_node();
        let advice = match self.lighter().or(self.chosen_lighter()) {
            Some(_) => None,
            None if !self.base().get_owner().is_some_and(has_layer) => None,
            None if canvas_layer.is_some() => Some(
                "There is no TileLighter in this CanvasLayer. Move the node to the level's canvas, or add one.",
            ),
            None => {
                Some("There is no TileLighter on this canvas. Add one beside the TileMapLayer.")
            }
        };
        (own.into_iter().chain(advice)).map(GString::from).collect()
    }
}
