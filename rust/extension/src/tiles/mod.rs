//! Tile layers as obstacles, filters and glows.

mod colors;
mod custom_data;
mod effect;
mod followed_layer;
mod grid_source;
mod placement;
mod records;
mod search;
mod tile_table;

#[cfg(feature = "editor")]
pub use custom_data::{BLOCKS_LIGHT, PASSES_LIGHT, find_flag};
pub use followed_layer::Thoroughness;
pub use tile_table::{ShapeRules, ShapeSource};

use std::collections::hash_map::Entry;
use std::rc::Rc;

use godot::classes::{Material, TileMapLayer, TileSet};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use tile_lighter_core::bounce::LayerOrder;
use tile_lighter_core::grid::CellRect;
use tile_lighter_core::scene::Scene;

use crate::Few;
use crate::lattice::Lattice;
use followed_layer::{FollowedLayer, MARGIN, Reading};
use grid_source::{GridSource, LayerGrid};
use placement::{MovedOutlines, Placement};
use search::WallFinder;
use tile_table::TileTable;

/// The layers that there are at one moment.
#[derive(Default)]
pub struct Layers {
    grids: Few<LayerGrid>,
    /// One for each of those.
    tile_sets: Few<Gd<TileSet>>,
    lacks_tile_set: bool,
}

/// A lighter's layers.
#[derive(Default)]
pub struct Tiles {
    /// The `tile_layers` property. Scripts share it and may edit it in place.
    pub listed: Array<Option<Gd<TileMapLayer>>>,
    pub grid: GridSource,
    rules: ShapeRules,
    /// The lighters of its stack, if it has a floor above or below.
    floors: Few<InstanceId>,
    wall_finder: WallFinder,
    /// The layers under the lighter's parent, unless they must be looked for again.
    nearby: Option<Few<Gd<TileMapLayer>>>,
    /// The layers as they were last followed.
    grids: Few<LayerGrid>,
    tables: FxHashMap<InstanceId, Rc<TileTable>>,
    followed: FxHashMap<InstanceId, FollowedLayer>,
    /// Empty, but for the memory that the two above have while they are made again.
    before: (
        FxHashMap<InstanceId, Rc<TileTable>>,
        FxHashMap<InstanceId, FollowedLayer>,
    ),
    faults: Vec<String>,
    lacks_tile_set: bool,
}

impl Tiles {
    pub fn edit_rules(&mut self, edit: impl FnOnce(&mut ShapeRules)) {
        edit(&mut self.rules);
        self.forget_tile_sets();
    }

    /// Has every tile give its colour from now on. That never stops, so that bounce can fade in and out with no
    /// tile read again. Tells whether it is new.
    pub fn read_colors(&mut self) -> bool {
        let is_new = !self.rules.reads_colors;
        if is_new {
            self.edit_rules(|it| it.reads_colors = true);
        }
        is_new
    }

    pub fn set_floors(&mut self, floors: &[InstanceId]) {
        (self.floors, self.nearby) = (floors.into(), None);
        if self.rules.is_floor == floors.is_empty() {
            self.edit_rules(|it| it.is_floor = !floors.is_empty());
        }
    }

    pub fn forget_tile_sets(&mut self) {
        self.tables.clear();
        self.wall_finder = WallFinder::default();
    }

    pub fn forget_nearby(&mut self) {
        self.nearby = None;
    }

    pub fn is_empty(&self) -> bool {
        self.followed.is_empty()
    }

    /// Whether a followed layer was freed, which a lighter outside the tree is not told.
    pub fn has_freed_layer(&self) -> bool {
        self.followed.keys().any(|it| !it.lookup_validity())
    }

    /// Layers and tiles that should block light, and cannot.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    /// Says why nothing casts a shadow, if there are layers and no tile of them blocks.
    pub fn advice(&self) -> Option<&'static str> {
        if self.rules.source == ShapeSource::None {
            return None;
        }
        if self.tables.is_empty() {
            return self.lacks_tile_set.then_some(
                "The layer has no TileSet. Give it one whose walls have occlusion polygons.",
            );
        }
        (!self.tables.values().any(|it| it.has_outlines())).then_some(
            "No tile blocks light. Give the walls occlusion polygons in the TileSet, or set Obstacle \
             Source to Collision or Any Tile.",
        )
    }

    /// Layers whose walls the user may expect to block otherwise than they do, each with the fix.
    pub fn doubts(&mut self, lighter: &Node2D) -> Vec<String> {
        let has_runtime_data = |it: &&Gd<TileMapLayer>| {
            it.is_instance_valid() && it.has_method("_tile_data_runtime_update")
        };
        let mut doubts: Vec<_> = (self.followed.values().map(FollowedLayer::node).filter(has_runtime_data))
            .map(|it| format!(
                "The layer \"{}\" changes tile data at run time, which Godot does not let the lighter read. \
                 Its tiles block as the TileSet says. Swap in alternative tiles, or call set_cell_open.",
                it.get_name()
            ))
            .collect();
        let unread = search::passed_over_layers(lighter).into_iter();
        for layer in
            unread.filter(|it| self.listed.is_empty() && self.wall_finder.has_walls(it, self.rules))
        {
            doubts.push(format!(
                "The walls of the layer \"{}\" cast no shadow, as a lighter under a layer reads only that one. \
                 Move the lighter up beside the layers, or list them in Tile Layers.",
                layer.get_name()
            ));
        }
        doubts
    }

    /// The largest radius of a tile's glow, if any tile glows.
    pub fn glow_radius(&self) -> Option<i32> {
        self.tables.values().filter_map(|it| it.glow_radius()).max()
    }

    /// The cells among which to look for new tiles that shade the sky.
    pub fn extent(&self) -> CellRect {
        let known = self.followed.values().map(FollowedLayer::extent);
        known.fold(CellRect::EMPTY, CellRect::union).grown(MARGIN)
    }

    /// The cells of `lattice` around every tile, whatever it does to light.
    pub fn used_cells(&self, lattice: &Lattice) -> CellRect {
        let of_layer = |grid: &LayerGrid| {
            let cells = grid
                .layout
                .cells_around(followed_layer::used_tiles(&grid.node));
            Some(Placement::of(&grid.lattice(), lattice)?.cells_around(cells))
        };
        let living = self.grids.iter().filter(|it| it.node.is_instance_valid());
        living
            .filter_map(of_layer)
            .fold(CellRect::EMPTY, CellRect::union)
    }

    /// The tile at a global point that blocks light, and else the topmost, with whether it blocks.
    #[cfg(feature = "editor")]
    pub fn tile_at(
        &self,
        point: Vector2,
    ) -> Option<(Gd<TileSet>, Gd<godot::classes::TileData>, bool)> {
        let found = self
            .grids
            .iter()
            .filter(|it| it.node.is_enabled())
            .filter_map(|LayerGrid { node, .. }| {
                let (tile_set, cell) = (
                    node.get_tile_set()?,
                    node.local_to_map(node.to_local(point)),
                );
                let table = self.tables.get(&tile_set.instance_id())?;
                let blocks = table.blocks(table.kind_at(node, cell));
                Some((tile_set, node.get_cell_tile_data(cell)?, blocks))
            });
        found.max_by_key(|it| it.2)
    }

    /// The materials that tiles have of their own.
    pub fn materials(&self) -> impl Iterator<Item = &Gd<Material>> {
        self.tables.values().flat_map(|table| table.materials())
    }

    /// The layers of `listed` that are still alive.
    pub fn living_listed(&self) -> Few<Gd<TileMapLayer>> {
        let entries = self.listed.clone().upcast_any_array();
        entries
            .iter_shared()
            .filter_map(|it| it.try_to().ok())
            .collect()
    }

    /// Finds the layers, and has one of them give the grid. While the lighter is in the tree,
    /// `is_present` tells whether a layer is too.
    pub fn choose_grid(
        &mut self,
        lighter: &Gd<Node2D>,
        is_present: Option<impl Fn(InstanceId) -> bool>,
    ) -> Layers {
        let mut layers = Layers::default();
        for layer in self.layers(lighter, is_present) {
            let Some(tile_set) = layer.get_tile_set() else {
                layers.lacks_tile_set = true;
                continue;
            };
            layers.grids.push(LayerGrid::new(&layer, &tile_set));
            layers.tile_sets.push(tile_set);
        }
        // Whoever lists the layers has chosen the first.
        let has_walls = |it: &LayerGrid| {
            !self.listed.is_empty() || self.wall_finder.has_walls(&it.node, self.rules)
        };
        self.grid.choose(&layers.grids, lighter, has_walls);
        layers
    }

    /// Follows which `layers` there are, where they lie on `lattice` and what their TileSets say.
    pub fn follow(&mut self, layers: Layers, lattice: &Lattice, scene: &mut Scene) {
        let faults_before = std::mem::take(&mut self.faults);
        self.lacks_tile_set = layers.lacks_tile_set;
        // Nothing lines up on a grid that is scaled to nothing, as at the start of a tween.
        if lattice.is_usable() {
            self.follow_grids(&layers.grids, &layers.tile_sets, lattice, scene);
        } else {
            let gone = self.followed.extract_if(|id, _| !id.lookup_validity());
            gone.for_each(|(_, mut layer)| layer.lift(scene));
        }
        self.grids = layers.grids;
        if !godot::init::is_editor_hint() {
            for fault in self.faults.iter().filter(|it| !faults_before.contains(it)) {
                godot_warn!("TileLighter: {fault}");
            }
        }
    }

    /// Picks up edits to the tiles that can block `areas`, and tells whether it found anything new.
    pub fn check(
        &mut self,
        areas: &[CellRect],
        round: u64,
        thoroughness: Thoroughness,
        scene: &mut Scene,
    ) -> bool {
        let layers = self.followed.values_mut();
        layers.fold(false, |any, it| {
            it.check(areas, round, thoroughness, scene) | any
        })
    }

    pub fn refresh(&mut self, area: CellRect, scene: &mut Scene) {
        for layer in self.followed.values_mut() {
            layer.refresh(area, scene);
        }
    }

    fn layers(
        &mut self,
        lighter: &Node2D,
        is_present: Option<impl Fn(InstanceId) -> bool>,
    ) -> Few<Gd<TileMapLayer>> {
        let present = |mut layers: Few<Gd<TileMapLayer>>| {
            layers.retain(|layer| match &is_present {
                Some(is_present) => is_present(layer.instance_id()),
                // A branch that is built on another thread must not read the tree.
                None => godot::init::is_main_thread() || !layer.is_inside_tree(),
            });
            layers
        };
        if !self.listed.is_empty() {
            return present(self.living_listed());
        }
        // Outside the tree nothing announces a new layer.
        self.nearby.take_if(|_| is_present.is_none());
        (self
            .nearby
            .get_or_insert_with(|| present(search::nearby_layers(lighter, &self.floors))))
        .clone()
    }

    fn follow_grids(
        &mut self,
        grids: &[LayerGrid],
        tile_sets: &[Gd<TileSet>],
        lattice: &Lattice,
        scene: &mut Scene,
    ) {
        let (tables_before, followed_before) = &mut self.before;
        std::mem::swap(tables_before, &mut self.tables);
        std::mem::swap(followed_before, &mut self.followed);
        for (grid, tile_set) in grids.iter().zip(tile_sets) {
            let table = self
                .tables
                .entry(tile_set.instance_id())
                .or_insert_with(|| {
                    let kept = tables_before.remove(&tile_set.instance_id());
                    let table = (kept.filter(|it| it.describes(tile_set)))
                        .unwrap_or_else(|| Rc::new(TileTable::read(tile_set, self.rules)));
                    self.faults.extend_from_slice(table.warnings());
                    table
                });
            let id = grid.node.instance_id();
            if !table.has_effect() || !grid.node.is_enabled() || self.followed.contains_key(&id) {
                continue;
            }
            let Some(placement) = Placement::of(&grid.lattice(), lattice) else {
                continue;
            };
            if let Some(fault) = placement.fault(table.reach()) {
                let name = grid.node.get_name();
                self.faults
                    .push(format!("The layer \"{name}\" casts no shadow: {fault}."));
                continue;
            }
            let reading = Reading {
                table: table.clone(),
                layout: grid.layout,
                placement,
                blocks: table.is_switched_on_in(&grid.node),
                moved: MovedOutlines::default(),
                order: ((self.rules.reads_colors || self.rules.is_floor) && placement.is_shift())
                    .then(|| order_of(&grid.node)),
            };
            let layer = match followed_before.entry(id) {
                Entry::Occupied(kept) if kept.get().has_kinds_of(&reading) => {
                    let mut layer = kept.remove();
                    layer.place_as(reading, scene);
                    layer
                }
                before => {
                    // Colours are set and not counted, so the old ones must go first.
                    if let Entry::Occupied(before) = before {
                        before.remove().lift(scene);
                    }
                    FollowedLayer::new(grid.node.clone(), reading, scene)
                }
            };
            self.followed.insert(id, layer);
        }
        tables_before.clear();
        for (_, mut layer) in followed_before.drain() {
            layer.lift(scene);
        }
    }
}

/// As sibling layers are drawn: by z index, and then by their order in the tree. The id keeps any two apart.
fn order_of(layer: &Gd<TileMapLayer>) -> LayerOrder {
    let index = layer.get_index_ex().include_internal(true).done();
    LayerOrder::from(layer.get_z_index()) << 96
        | LayerOrder::from(index.cast_unsigned()) << 64
        | LayerOrder::from(layer.instance_id().to_i64().cast_unsigned())
}
