//! Which layers a lighter reads when it is given no list, and which it passes over.

use godot::classes::TileMapLayer;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::records::Records;
use super::tile_table::{ShapeRules, TileTable};
use crate::Few;

/// The parent if it is a layer, and else the layers under it, less those of the `floors` that are nested in it.
pub fn nearby_layers(lighter: &Node2D, floors: &[InstanceId]) -> Few<Gd<TileMapLayer>> {
    match lighter.get_parent().map(Gd::try_cast) {
        None => Few::new(),
        Some(Ok(layer)) => Few::from_iter([layer]),
        Some(Err(parent)) => {
            let branches = floors
                .iter()
                .filter_map(|&it| Gd::<Node>::try_from_instance_id(it).ok()?.get_parent());
            let nested: Few<_> = branches.filter(|it| parent.is_ancestor_of(it)).collect();
            let mut layers = layers_under(&parent, lighter);
            layers.retain(|layer| {
                !nested
                    .iter()
                    .any(|it| it.instance_id() == layer.instance_id() || it.is_ancestor_of(&*layer))
            });
            layers
        }
    }
}

/// For a lighter under a layer: the visible layers beside and under that one, less those that have a
/// lighter of their own.
pub fn passed_over_layers(lighter: &Node2D) -> Few<Gd<TileMapLayer>> {
    let Some(own) = lighter
        .get_parent()
        .filter(|it| it.is_class("TileMapLayer"))
    else {
        return Few::new();
    };
    let mut layers = layers_under(&own, lighter);
    let siblings = own.get_parent().map(|it| it.get_children());
    layers.extend(
        siblings
            .unwrap_or_default()
            .iter_shared()
            .filter_map(|it| it.try_cast().ok()),
    );
    let has_lighter = |layer: &TileMapLayer| {
        (layer.get_children().iter_shared()).any(|it| it.is_class("TileLighter"))
    };
    layers.retain(|it| it.is_visible_in_tree() && !has_lighter(it));
    layers
}

/// Tells whether a layer has walls, without following it.
#[derive(Default)]
pub struct WallFinder {
    /// By TileSet. The editor asks in every frame, and a large TileSet is slow to read.
    tables: FxHashMap<InstanceId, TileTable>,
}

impl WallFinder {
    /// Whether any of its tiles blocks light. `rules` must be the same in every call.
    pub fn has_walls(&mut self, layer: &TileMapLayer, rules: ShapeRules) -> bool {
        let Some(tile_set) = layer.get_tile_set() else {
            return false;
        };
        let id = tile_set.instance_id();
        (self.tables).retain(|&it, table| {
            if it == id {
                table.describes(&tile_set)
            } else {
                it.lookup_validity()
            }
        });
        let table = self.tables.entry(id).or_insert_with(|| {
            TileTable::read(
                &tile_set,
                ShapeRules {
                    reads_colors: false,
                    is_floor: false,
                    ..rules
                },
            )
        });
        let mut has_walls = false;
        if table.has_outlines() && layer.is_enabled() && table.is_switched_on_in(layer) {
            Records::of(layer).each_tile(layer, |_, tile| {
                has_walls |= table.blocks(table.kind_of(tile.atlas, || tile));
            });
        }
        has_walls
    }
}

/// Those on the lighter's canvas, but for backdrops that scroll with the camera.
fn layers_under(branch: &Gd<Node>, lighter: &Node2D) -> Few<Gd<TileMapLayer>> {
    let found = branch
        .find_children_ex("*")
        .type_("TileMapLayer")
        .owned(false)
        .done();
    let canvas = lighter.is_inside_tree().then(|| lighter.get_canvas());
    let is_backdrop = |layer: &TileMapLayer| {
        std::iter::successors(layer.get_parent(), |it| it.get_parent())
            .take_while(|it| it != branch)
            .any(|it| it.is_class("Parallax2D") || it.is_class("ParallaxLayer"))
    };
    (found.iter_shared().map(Gd::cast::<TileMapLayer>))
        .filter(|it| canvas.is_none_or(|canvas| it.is_inside_tree() && it.get_canvas() == canvas))
        .filter(|it| !is_backdrop(it))
        .collect()
}
