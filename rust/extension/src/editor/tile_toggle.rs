//! A click that makes a kind of tile block light, or let it pass.

use godot::classes::{InputEvent, InputEventMouseButton, TileData, TileSet};
use godot::global::MouseButton;
use godot::prelude::*;

use super::canvas_to_overlay;
use super::history::Action;
use crate::input::{dvec2, vector2};
use crate::lighter::TileLighter;
use crate::tiles::{BLOCKS_LIGHT, PASSES_LIGHT, find_flag};

/// Tells whether the event was a click on one of the lighter's tiles.
pub fn take_input(lighter: &mut Gd<TileLighter>, event: Gd<InputEvent>) -> bool {
    let click = event.try_cast::<InputEventMouseButton>().ok();
    let click = click.filter(|it| it.is_pressed() && it.get_button_index() == MouseButton::LEFT);
    let Some((click, to_overlay)) = click.zip(canvas_to_overlay(lighter.upcast_ref())) else {
        return false;
    };
    let point = vector2(
        to_overlay
            .inverse()
            .transform_point2(dvec2(click.get_position())),
    );
    let Some((tile_set, data, blocks)) = lighter.bind_mut().read().tile_at(point) else {
        return false;
    };
    toggle(&tile_set, &data, blocks).is_some()
}

/// Clears the flag that makes the tile as it is, so that two clicks leave it as it was. If there is
/// none, it sets the other.
fn toggle(tile_set: &Gd<TileSet>, data: &Gd<TileData>, blocks: bool) -> Option<()> {
    let (cause, cure) = if blocks {
        (BLOCKS_LIGHT, PASSES_LIGHT)
    } else {
        (PASSES_LIGHT, BLOCKS_LIGHT)
    };
    // The lighter's warnings name a layer that cannot be used.
    let (cause_layer, cure_layer) = (
        find_flag(tile_set, cause).ok()?,
        find_flag(tile_set, cure).ok()?,
    );
    let name = if blocks {
        "Let Tile Pass Light"
    } else {
        "Make Tile Block Light"
    };
    let mut action = Action::new(name, &tile_set.clone().upcast())?;
    let set_cause = cause_layer.filter(|&it| data.get_custom_data_by_layer_id(it).booleanize());
    let layer = set_cause.or(cure_layer).unwrap_or_else(|| {
        let (history, layer) = (&mut action.history, tile_set.get_custom_data_layers_count());
        history.add_do_method(tile_set, "add_custom_data_layer", &[]);
        history.add_do_method(tile_set, "set_custom_data_layer_name", vslice![layer, cure]);
        history.add_do_method(
            tile_set,
            "set_custom_data_layer_type",
            vslice![layer, VariantType::BOOL.ord()],
        );
        history.add_undo_method(tile_set, "remove_custom_data_layer", vslice![layer]);
        layer
    });
    let values = [set_cause.is_some(), set_cause.is_none()].map(|it| it.to_variant());
    action.call(data, "set_custom_data_by_layer_id", vslice![layer], values);
    // The editor saves a resource only if a step has named it.
    action.history.add_do_method(tile_set, "emit_changed", &[]);
    action
        .history
        .add_undo_method(tile_set, "emit_changed", &[]);
    action.commit();
    Some(())
}
