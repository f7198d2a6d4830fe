//! What a lighter does as one of several linked floors.

use std::sync::Arc;

use godot::prelude::*;
use tile_lighter_core::grid::CellRect;
use tile_lighter_core::obstacles::Mark;
use tile_lighter_core::picture::layout::MAX_TERRITORIES;

use super::TileLighter;
use crate::Few;
use crate::draw::FloorTiles;
use crate::tree::floors;
use crate::world::World;

#[godot_api(secondary)]
impl TileLighter {
    /// Lets flood light pass between `cell` and the same cell of the floor below, or undoes that. `open_floor`, on
    /// the lighter or as the custom data of the cell's tile, keeps it open.
    #[func]
    fn set_floor_open(&mut self, cell: Vector2i, open: bool) {
        self.edit_cell("set_floor_open", cell, |scene, cell| {
            scene.obstacles_mut().set_mark(cell, Mark::OpenFloor, open);
        });
    }
}

impl TileLighter {
    /// None of them may be borrowed already.
    pub(super) fn borrow_worlds(lighters: &[InstanceId], work: &mut dyn FnMut(&mut [&mut World])) {
        let mut lighters: Few<_> = lighters
            .iter()
            .map(|&it| Gd::<Self>::from_instance_id(it))
            .collect();
        let mut guards: Few<_> = lighters.iter_mut().map(Gd::bind_mut).collect();
        work(
            &mut guards
                .iter_mut()
                .map(|it| &mut it.world)
                .collect::<Few<_>>(),
        );
    }

    /// If it is shown over a lower floor: how many lie below it, and which of the cells `within` have a tile.
    pub(super) fn upper_floor(&mut self, within: CellRect) -> Option<(usize, Arc<FloorTiles>)> {
        let (kept, node) = (self.floor_tiles.take(), self.base().clone());
        let height = self
            .world
            .floors()
            .iter()
            .position(|&it| it == node.instance_id())?;
        self.floor_nodes()
            .take(height)
            .find(|it| it.is_visible_in_tree() && it.get_canvas() == node.get_canvas())?;
        let shown = self.last_shown_areas();
        let focus = shown.first().map_or(within.min, |it| (it.min + it.max) / 2);
        let tiles = FloorTiles::of(
            self.world.read().tiled_cells(shown.iter().copied()),
            within,
            focus,
            kept,
        );
        Some((height, self.floor_tiles.insert(tiles).clone()))
    }

    pub(super) fn warnings_of_floors(&mut self) -> Vec<String> {
        let (mut warnings, node) = (Vec::new(), self.base().clone());
        if self.world.read().has_floor_of_other_layout() {
            warnings.push("A linked floor has another Tile Shape or Tile Layout, so its cells do not lie over these. Give all floors the same.".into());
        }
        if let Some(other) = floors::displacer_of(node.instance_id())
            .and_then(|it| Gd::<Node>::try_from_instance_id(it).ok())
        {
            let name = other.get_parent().unwrap_or(other).get_name();
            warnings.push(format!("Floor Above does nothing, as the lighter of \"{name}\" has the same one. A floor can have only one below it."));
        }
        if self.world.listed_layers().is_empty()
            && self
                .floor_nodes()
                .any(|it| it != node && it.get_parent() == node.get_parent())
        {
            warnings.push("Two floors' lighters have the same parent, so they read the same layers. Give each floor a parent of its own.".into());
        }
        if self
            .floor_nodes()
            .filter(|it| it.is_visible_in_tree())
            .count()
            > MAX_TERRITORIES
        {
            warnings.push(format!("More than {MAX_TERRITORIES} floors are visible, so some points are darkened twice. Hide those that are covered."));
        }
        if self.materials.is_contested && !self.world.floors().is_empty() {
            warnings.push("A lit material is on two visible floors, and takes the light of only one. Give each floor a copy of its own.".into());
        }
        warnings
    }

    fn floor_nodes(&self) -> impl Iterator<Item = Gd<Node2D>> {
        self.world
            .floors()
            .iter()
            .filter_map(|&it| Gd::try_from_instance_id(it).ok())
    }
}
