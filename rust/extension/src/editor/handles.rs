//! The outline of the selected node, and the handles that drag its properties.

use godot::classes::{
    Control, EditorInterface, InputEvent, InputEventMouse, InputEventMouseButton,
};
use godot::global::MouseButton;
use godot::prelude::*;
use tile_lighter_core::glam::DVec2;

use super::reach::Reach;
use super::sun_arrow::SunArrow;
use crate::input::{dvec2, vector2};

const GRAB_PIXELS: f64 = 10.0;
const OUTLINE: Color = Color::from_rgba(1.0, 0.85, 0.4, 0.8);

#[derive(Clone)]
pub struct Handles {
    node: InstanceId,
    /// The property that is being dragged, and its value before that.
    drag: Option<(&'static str, Variant)>,
}

/// What is drawn for one kind of node, in the overlay's pixels.
pub trait Figure {
    fn node(&self) -> Gd<Node2D>;

    fn outline(&self) -> PackedVector2Array;

    /// Each with the property that it drags.
    fn handles(&self) -> Vec<(&'static str, DVec2)>;

    /// The value that dragging the handle of `property` to `mouse` gives.
    fn value_at(&self, property: &str, mouse: DVec2) -> f64;
}

impl Handles {
    pub fn of(object: Gd<Object>) -> Option<Self> {
        let node = object.instance_id();
        figure_of(node).map(|_| Self { node, drag: None })
    }

    pub fn draw(&self, overlay: &mut Gd<Control>) {
        let Some(figure) = figure_of(self.node) else {
            return;
        };
        overlay
            .draw_polyline_ex(&figure.outline(), OUTLINE)
            .width(1.0)
            .antialiased(true)
            .done();
        let Some(icon) = overlay
            .get_theme_icon_ex("EditorHandle")
            .theme_type("EditorIcons")
            .done()
        else {
            return;
        };
        for (_, point) in figure.handles() {
            overlay.draw_texture(&icon, vector2(point) - icon.get_size() / 2.0);
        }
    }

    /// Tells whether the event was for a handle.
    pub fn take_input(&mut self, event: Gd<InputEvent>) -> bool {
        let Some(figure) = figure_of(self.node) else {
            return false;
        };
        let button = event.clone().try_cast::<InputEventMouseButton>().ok();
        let button = button.map(|it| (it.get_button_index(), it.is_pressed()));
        let cancels =
            event.is_action_pressed("ui_cancel") || button == Some((MouseButton::RIGHT, true));
        let mouse = event
            .try_cast::<InputEventMouse>()
            .ok()
            .map(|it| dvec2(it.get_position()));
        match (self.drag.clone(), mouse, button) {
            (None, Some(mouse), Some((MouseButton::LEFT, true))) => {
                self.drag = handle_at(&*figure, mouse).map(|it| (it, figure.node().get(it)));
                return self.drag.is_some();
            }
            (Some((property, before)), ..) if cancels => {
                self.drag = None;
                figure.node().set(property, &before);
            }
            (Some((property, before)), _, Some((MouseButton::LEFT, false))) => {
                self.drag = None;
                record(&figure.node(), property, &before);
            }
            (Some((property, _)), Some(mouse), None) => {
                let value = figure.value_at(property, mouse);
                figure.node().set(property, &value.to_variant());
            }
            _ => return false,
        }
        true
    }
}

/// Puts a change that has been made into the scene's history.
fn record(node: &Gd<Node2D>, property: &str, before: &Variant) {
    let (after, history) = (
        node.get(property),
        EditorInterface::singleton().get_editor_undo_redo(),
    );
    if let Some(mut history) = history.filter(|_| after != *before) {
        history.create_action(&format!("Set {property}"));
        history.add_do_property(node, property, &after);
        history.add_undo_property(node, property, before);
        history.commit_action();
    }
}

fn figure_of(node: InstanceId) -> Option<Box<dyn Figure>> {
    match SunArrow::of(node) {
        Some(arrow) => Some(Box::new(arrow)),
        None => Some(Box::new(Reach::of(node)?)),
    }
}

fn handle_at(figure: &dyn Figure, mouse: DVec2) -> Option<&'static str> {
    let reach = GRAB_PIXELS * f64::from(EditorInterface::singleton().get_editor_scale());
    let near = (figure.handles().into_iter()).find(|(_, point)| point.distance(mouse) < reach);
    near.map(|(property, _)| property)
}
