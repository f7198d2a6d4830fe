//! The tools of the 2D editor. Godot starts them with the library, so there is no plugin to enable.

mod blockers;
mod carry;
mod convert;
mod give_material;
mod handles;
mod history;
mod reach;
mod sun_arrow;
mod tile_toggle;
mod tracks;

use godot::classes::object::ConnectFlags;
use godot::classes::{
    AcceptDialog, CanvasItem, Control, EditorInterface, EditorPlugin, IEditorPlugin, InputEvent,
    MenuButton, editor_plugin::CustomControlContainer,
};
use godot::prelude::*;
use tile_lighter_core::glam::DAffine2;

use crate::lattice::affine;
use crate::lighter::TileLighter;
use blockers::Blockers;
use handles::Handles;

const SHOW_BLOCKERS: i32 = 0;
const CONVERT: i32 = 1;
const GIVE_MATERIAL: i32 = 2;

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin, rename = TileLighterEditor)]
struct Plugin {
    handles: Option<Handles>,
    /// The selected node, which may be a lighter.
    lighter: Option<InstanceId>,
    blockers: Option<Blockers>,
    menu: Option<Gd<MenuButton>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl Plugin {
    /// Follows the selection, the open scene and its history.
    #[func]
    fn refresh(&mut self) {
        let can_convert = convert::is_possible();
        if let Some(menu) = &mut self.menu
            && let Some(mut popup) = menu.get_popup()
        {
            menu.set_visible(can_convert || !in_scene::<TileLighter>().is_empty());
            popup.set_item_checked(SHOW_BLOCKERS, self.blockers.is_some());
            popup.set_item_disabled(CONVERT, !can_convert);
            popup.set_item_disabled(GIVE_MATERIAL, selected::<CanvasItem>().is_empty());
        }
        self.base_mut().update_overlays();
    }

    #[func]
    fn on_menu_pressed(&mut self, item: i32) {
        if item == SHOW_BLOCKERS {
            self.blockers = self.blockers.is_none().then(Blockers::default);
        } else {
            let _open_to_calls = self.base_mut();
            let report = if item == CONVERT {
                convert::convert()
            } else {
                give_material::give_to_selected()
            };
            if !report.is_empty() {
                show_report(&report);
            }
        }
        self.refresh();
    }
}

#[godot_api]
impl IEditorPlugin for Plugin {
    fn enter_tree(&mut self) {
        let mut menu = MenuButton::new_alloc();
        menu.set_name("TileLighterMenu");
        menu.set_text("TileLighter");
        menu.set_switch_on_hover(true);
        if let Some(mut popup) = menu.get_popup() {
            popup.add_check_item("Show Blocking Cells");
            popup.add_item("Convert Built-in Lights");
            popup.add_item("Give Selected Items a TileLitMaterial");
            popup.connect("index_pressed", &self.base().callable("on_menu_pressed"));
        }
        self.menu = Some(menu.clone());
        let mut plugin = self.base_mut();
        plugin.add_control_to_container(CustomControlContainer::CANVAS_EDITOR_MENU, &menu);
        plugin.set_force_draw_over_forwarding_enabled();
        for (mut source, signal, refresh) in changes(&mut plugin) {
            source.connect_flags(signal, &refresh, ConnectFlags::DEFERRED);
        }
        plugin.call_deferred("refresh", &[]);
    }

    fn exit_tree(&mut self) {
        let (menu, mut plugin) = (self.menu.take(), self.base_mut());
        for (mut source, signal, refresh) in changes(&mut plugin) {
            source.disconnect(signal, &refresh);
        }
        if let Some(menu) = menu {
            plugin.remove_control_from_container(CustomControlContainer::CANVAS_EDITOR_MENU, &menu);
            menu.free();
        }
    }

    fn handles(&self, object: Gd<Object>) -> bool {
        object.is_class("TileLighter") || Handles::of(object).is_some()
    }

    fn edit(&mut self, object: Option<Gd<Object>>) {
        self.lighter = object.as_ref().map(Gd::instance_id);
        self.handles = object.and_then(Handles::of);
        self.base_mut().update_overlays();
    }

    fn forward_canvas_gui_input(&mut self, event: Option<Gd<InputEvent>>) -> bool {
        let lighter = self
            .lighter
            .and_then(|it| Gd::try_from_instance_id(it).ok());
        if let (Some(mut lighter), Some(event), Some(_)) = (lighter, &event, &self.blockers) {
            let _open_to_calls = self.base_mut();
            return tile_toggle::take_input(&mut lighter, event.clone());
        }
        let Some((event, mut handles)) = event.zip(self.handles.clone()) else {
            return false;
        };
        let plugin = self.base_mut();
        let is_taken = handles.take_input(event);
        if is_taken {
            plugin.update_overlays();
        }
        drop(plugin);
        self.handles = Some(handles);
        is_taken
    }

    fn forward_canvas_draw_over_viewport(&mut self, overlay: Option<Gd<Control>>) {
        if let Some((handles, mut overlay)) = self.handles.as_ref().zip(overlay) {
            handles.draw(&mut overlay);
        }
    }

    fn forward_canvas_force_draw_over_viewport(&mut self, overlay: Option<Gd<Control>>) {
        if let Some((blockers, mut overlay)) = self.blockers.as_mut().zip(overlay) {
            blockers.draw(&mut overlay);
        }
    }
}

/// The signals after which the menu or the overlay may be out of date, each with its handler.
fn changes(plugin: &mut Gd<EditorPlugin>) -> Vec<(Gd<Object>, &'static str, Callable)> {
    let refresh = plugin.callable("refresh");
    let mut changes = vec![(plugin.clone().upcast(), "scene_changed", refresh.unbind(1))];
    if let Some((selection, history)) = EditorInterface::singleton()
        .get_selection()
        .zip(plugin.get_undo_redo())
    {
        changes.extend([
            (selection.upcast(), "selection_changed", refresh.clone()),
            (history.clone().upcast(), "history_changed", refresh.clone()),
            (history.upcast(), "version_changed", refresh),
        ]);
    }
    changes
}

fn show_report(lines: &[String]) {
    let mut dialog = AcceptDialog::new_alloc();
    dialog.set_name("TileLighterReport");
    dialog.set_title("TileLighter");
    godot_print!("{}", lines.join("\n"));
    dialog.set_text(&match lines.split_at_checked(24) {
        Some((first, [_, ..])) => first.join("\n") + "\nThe Output panel lists the rest.",
        _ => lines.join("\n"),
    });
    for signal in ["confirmed", "canceled"] {
        let close = dialog.callable("queue_free");
        dialog.connect(signal, &close);
    }
    EditorInterface::singleton().popup_dialog_centered(&dialog);
}

/// The nodes of one class in the open scene, in tree order.
fn in_scene<T: Inherits<Node>>() -> Vec<Gd<T>> {
    let Some(root) = EditorInterface::singleton().get_edited_scene_root() else {
        return Vec::new();
    };
    let class = T::class_id().to_gstring();
    let below = root.find_children_ex("*").type_(&class).owned(false).done();
    (std::iter::once(root).chain(below.iter_shared()))
        .filter_map(|it| it.try_cast().ok())
        .collect()
}

/// The selected nodes of one class.
fn selected<T: Inherits<Node>>() -> Vec<Gd<T>> {
    let nodes = EditorInterface::singleton()
        .get_selection()
        .map(|it| it.get_selected_nodes());
    nodes
        .unwrap_or_default()
        .iter_shared()
        .filter_map(|it| it.try_cast().ok())
        .collect()
}

/// From the canvas of `item` to the editor's overlay, if the 2D view shows that canvas.
fn canvas_to_overlay(item: &CanvasItem) -> Option<DAffine2> {
    let view = EditorInterface::singleton().get_editor_viewport_2d()?;
    (item.is_visible_in_tree() && item.get_viewport()? == view.upcast())
        .then(|| affine(item.get_viewport_transform()))
}
