//! Tile layers as obstacles, filters and glows.

mod custom_data;
mod effect;
mod followed_layer;
mod grid_source;
mod records;
mod tile_table;

pub use tile_table::ShapeSource;

use std::rc::Rc;

use godot::classes::{Material, TileMapLayer, TileSet};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use tile_lighter_core::grid::{CellRect, WORLD};
use tile_lighter_core::scene::Scene;

use crate::Few;
use crate::lattice::Lattice;
use crate::tree::{Inbox, Role};
use followed_layer::{FollowedLayer, LAYER_CELLS, MARGIN, Reading};
use grid_source::{GridSource, LayerGrid};
use tile_table::TileTable;

/// A lighter's layers.
#[derive(Default)]
pub struct Tiles {
    /// The `tile_layers` property. Scripts share it and may edit it in place.
    pub listed: Array<Option<Gd<TileMapLayer>>>,
    pub grid: GridSource,
    source: ShapeSource,
    /// The layers under the lighter's parent, unless they must be looked for again.
    nearby: Option<Few<Gd<TileMapLayer>>>,
    tables: FxHashMap<InstanceId, Rc<TileTable>>,
    followed: FxHashMap<InstanceId, FollowedLayer>,
    /// Empty, but for the memory that the two above have while they are made again.
    before: (
        FxHashMap<InstanceId, Rc<TileTable>>,
        FxHashMap<InstanceId, FollowedLayer>,
    ),
    faults: Vec<String>,
    has_unsupported_grid: bool,
    lacks_tile_set: bool,
}

impl Tiles {
    pub fn set_source(&mut self, source: ShapeSource) {
        self.source = source;
        self.forget_tile_sets();
    }

    pub fn forget_tile_sets(&mut self) {
        self.tables.clear();
    }

    pub fn forget_nearby(&mut self) {
        self.nearby = None;
    }

    /// Has the first layer give the grid again.
    pub fn forget_grid(&mut self) {
        self.grid = GridSource::default();
    }

    pub fn is_empty(&self) -> bool {
        self.followed.is_empty()
    }

    /// Whether a followed layer was freed, which a lighter outside the tree is not told.
    pub fn has_freed_layer(&self) -> bool {
        self.followed.keys().any(|it| !it.lookup_validity())
    }

    /// Whether the only layers are of a shape that cannot be lit.
    pub fn has_unsupported_grid(&self) -> bool {
        self.has_unsupported_grid
    }

    /// Layers and tiles that should block light, and cannot.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    /// Says why nothing casts a shadow, if there are layers and no tile of them blocks.
    pub fn advice(&self) -> Option<&'static str> {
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

    /// The largest radius of a tile's glow, if any tile glows.
    pub fn glow_radius(&self) -> Option<i32> {
        self.tables.values().filter_map(|it| it.glow_radius()).max()
    }

    /// The first row of the grid in which to look for new tiles that shade the sky.
    pub fn top(&self) -> i32 {
        self.followed
            .values()
            .map(FollowedLayer::top)
            .min()
            .unwrap_or(0)
            - MARGIN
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

    /// Follows which layers there are, where they lie and what their TileSets say.
    pub fn update(
        &mut self,
        lighter: &Node2D,
        inbox: Option<&Inbox>,
        cell_size: i32,
        scene: &mut Scene,
    ) {
        let faults_before = std::mem::take(&mut self.faults);
        let layers = self.layers(lighter, inbox);
        self.lacks_tile_set = false;
        let (mut grids, mut tile_sets) = (Few::new(), Few::new());
        for layer in layers {
            let Some(tile_set) = layer.get_tile_set() else {
                self.lacks_tile_set = true;
                continue;
            };
            if let Some(grid) = LayerGrid::new(&layer, &tile_set) {
                grids.push(grid);
                tile_sets.push(tile_set);
            } else {
                self.faults.push(format!(
                    "The layer \"{}\" cannot be lit: its TileSet's Tile Shape must be Square or Isometric.",
                    layer.get_name()
                ));
            }
        }
        self.has_unsupported_grid = grids.is_empty() && !self.faults.is_empty();
        self.grid.choose(&grids, lighter);
        let lattice = self.grid.lattice(lighter, cell_size);
        // Nothing lines up on a grid that is scaled to nothing, as at the start of a tween.
        if lattice.is_usable() {
            self.follow(&grids, &tile_sets, &lattice, scene);
        }
        if !godot::init::is_editor_hint() {
            for fault in self.faults.iter().filter(|it| !faults_before.contains(it)) {
                godot_warn!("TileLighter: {fault}");
            }
        }
    }

    /// Picks up edits to the tiles that can block `areas`.
    pub fn check(
        &mut self,
        areas: impl Iterator<Item = CellRect> + Clone,
        step: u64,
        is_still: bool,
        scene: &mut Scene,
    ) {
        for layer in self.followed.values_mut() {
            layer.check(areas.clone(), step, is_still, scene);
        }
    }

    pub fn refresh(&mut self, area: CellRect, scene: &mut Scene) {
        for layer in self.followed.values_mut() {
            layer.refresh(area, scene);
        }
    }

    /// There is an `inbox` while the lighter is in the tree.
    fn layers(&mut self, lighter: &Node2D, inbox: Option<&Inbox>) -> Few<Gd<TileMapLayer>> {
        let present = |mut layers: Few<Gd<TileMapLayer>>| {
            layers.retain(|layer| {
                inbox.is_none_or(|it| {
                    it.present::<Node>(Role::Layer, layer.instance_id())
                        .is_some()
                })
            });
            layers
        };
        if !self.listed.is_empty() {
            return present(self.living_listed());
        }
        // Outside the tree nothing announces a new layer.
        self.nearby.take_if(|_| inbox.is_none());
        (self
            .nearby
            .get_or_insert_with(|| present(find_nearby(lighter))))
        .clone()
    }

    fn follow(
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
                        .unwrap_or_else(|| Rc::new(TileTable::read(tile_set, self.source)));
                    self.faults.extend_from_slice(table.warnings());
                    table
                });
            let id = grid.node.instance_id();
            if !table.has_effect() || !grid.node.is_enabled() || self.followed.contains_key(&id) {
                continue;
            }
            let offset = lattice.offset_of(&grid.lattice());
            let Some(offset) = offset.filter(|&it| {
                WORLD.contains(it)
                    && WORLD.encloses(grid.layout.cells_around(LAYER_CELLS).moved(it))
            }) else {
                self.faults.push(format!(
                    "The layer \"{}\" casts no shadow, as its cells do not line up with the first \
                     layer's. Give both one tile size, scale and rotation and keep them whole cells \
                     apart, or leave it out of Tile Layers.",
                    grid.node.get_name()
                ));
                continue;
            };
            let reading = Reading {
                table: table.clone(),
                layout: grid.layout,
                offset,
                blocks: blocks(&grid.node, table),
            };
            let is_current = followed_before
                .get(&id)
                .is_some_and(|it| it.is_read_as(&reading));
            let kept = if is_current {
                followed_before.remove(&id)
            } else {
                None
            };
            let layer =
                kept.unwrap_or_else(|| FollowedLayer::new(grid.node.clone(), reading, scene));
            self.followed.insert(id, layer);
        }
        tables_before.clear();
        for (_, mut layer) in followed_before.drain() {
            layer.lift(scene);
        }
    }
}

/// Whether the layer has not switched its tiles' shapes off.
fn blocks(layer: &TileMapLayer, table: &TileTable) -> bool {
    match table.shapes() {
        ShapeSource::Occlusion => layer.is_occlusion_enabled(),
        ShapeSource::Collision => layer.is_collision_enabled(),
        _ => true,
    }
}

/// The parent if it is a layer, and else every layer under it on the lighter's canvas.
fn find_nearby(lighter: &Node2D) -> Few<Gd<TileMapLayer>> {
    let parent = match lighter.get_parent().map(Gd::try_cast) {
        None => return Few::new(),
        Some(Ok(layer)) => return Few::from_iter([layer]),
        Some(Err(parent)) => parent,
    };
    let found = parent
        .find_children_ex("*")
        .type_("TileMapLayer")
        .owned(false)
        .done();
    let canvas = lighter.is_inside_tree().then(|| lighter.get_canvas());
    (found.iter_shared().map(Gd::cast::<TileMapLayer>))
        .filter(|it| canvas.is_none_or(|canvas| it.is_inside_tree() && it.get_canvas() == canvas))
        .collect()
}
