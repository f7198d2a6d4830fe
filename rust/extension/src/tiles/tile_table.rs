//! What each tile of a TileSet does to light.

use godot::classes::{Material, TileData, TileMapLayer, TileSet, TileSetAtlasSource};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use tile_lighter_core::glam::{IVec2, U8Vec4, Vec3, Vec4};
use tile_lighter_core::grid::{CellRect, Tiling};
use tile_lighter_core::obstacles::Mark;

use super::colors::TileColors;
use super::custom_data::CustomData;
use super::effect::{Description, Effect, Marks, in_cell, polygons_of};
use crate::change_flag::Changes;
use crate::input::{Checked, ivec2, vector2i};
use crate::lattice::Layout;

/// The flips are the three bits of an alternative id from this one up: h, v, transpose.
const FIRST_FLIP_BIT: u32 = 12;

/// An open floor whose picture covers less than this is a hole, through which the floor below shows.
const LEAST_COVER: f32 = 0.5;

/// Where the shapes of tiles come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ShapeSource {
    #[default]
    Auto,
    Occlusion,
    Collision,
    AnyTile,
    None,
}

/// Which shapes of tiles block light, and what else is read of them.
#[derive(Clone, Copy)]
pub struct ShapeRules {
    pub source: ShapeSource,
    pub physics_mask: u32,
    /// Whether every tile needs its colour, for bounce.
    pub reads_colors: bool,
    /// Whether the lighter is one of several floors, and so must know where it has any tile at all.
    pub is_floor: bool,
}

impl Default for ShapeRules {
    fn default() -> Self {
        Self {
            source: ShapeSource::Auto,
            physics_mask: u32::MAX,
            reads_colors: false,
            is_floor: false,
        }
    }
}

impl ShapeRules {
    /// Whether the polygons of a physics layer with these collision layers count. The default mask takes
    /// even one that has none.
    pub fn selects(self, collision_layers: u32) -> bool {
        self.physics_mask == u32::MAX || self.physics_mask & collision_layers != 0
    }
}

/// A tile as a layer stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    pub source: u16,
    pub atlas: [u16; 2],
    /// With its flips.
    pub alternative: u16,
}

/// Numbers what a tile does to light. Tiles that do the same have the same kind.
pub type Kind = u32;
pub const NO_EFFECT: Kind = 0;

pub struct TileTable {
    changes: Changes,
    tiling: Tiling,
    /// Never `Auto`.
    shapes: ShapeSource,
    /// The kind of a tile that is not among `exceptions`.
    usual: Kind,
    exceptions: FxHashMap<Tile, Kind>,
    /// By atlas coordinates, the kind of all the tiles that have them, if those tell it for sure. A tile that the TileSet
    /// lacks may have them too, so that must be the usual kind or do no more than give a colour.
    by_coords: FxHashMap<[u16; 2], Option<Kind>>,
    effects: Vec<Effect>,
    /// The cells, from a tile's own, that an outline can block.
    reach: CellRect,
    materials: Vec<Gd<Material>>,
    warnings: Vec<String>,
}

impl TileTable {
    pub fn read(tile_set: &Gd<TileSet>, rules: ShapeRules) -> Self {
        let shapes = match rules.source {
            ShapeSource::Auto if tile_set.get_occlusion_layers_count() > 0 => {
                ShapeSource::Occlusion
            }
            ShapeSource::Auto => ShapeSource::Collision,
            chosen => chosen,
        };
        let mut warnings = Vec::new();
        let (custom, layout) = (
            CustomData::find(tile_set, &mut warnings),
            Layout::of_shape(tile_set),
        );
        let mut table = Self {
            changes: Changes::of(tile_set),
            tiling: layout.tiling,
            shapes,
            usual: NO_EFFECT,
            exceptions: FxHashMap::default(),
            by_coords: FxHashMap::default(),
            effects: vec![Effect::default()],
            reach: CellRect::of_cell(IVec2::ZERO),
            materials: Vec::new(),
            warnings,
        };
        let mut kinds = FxHashMap::from_iter([(Description::default().key(), NO_EFFECT)]);
        if shapes == ShapeSource::AnyTile {
            let full = Description {
                polygons: Description::full_cell(layout.tiling),
                ..Description::default()
            };
            table.usual = table.kind_for(full, &mut kinds);
        }
        let to_cells = layout.cells_to_tiles().inverse().as_mat2();
        let tile_size = ivec2(tile_set.get_tile_size()).as_vec2();
        let mut colors = TileColors::default();
        for (tile, atlas, data) in tiles_of(tile_set) {
            let material = data
                .get_material()
                .filter(|it| !table.materials.contains(it));
            table.materials.extend(material);
            let (filter, glow) = (
                table.or_warn(custom.filter(&data)),
                table.or_warn(custom.glow(&data)),
            );
            let haze = table.or_warn(custom.haze(&data)).unwrap_or_default();
            let is_open =
                shapes == ShapeSource::None || filter.is_some() || custom.passes_light(&data);
            let (height, marks) = (
                table.or_warn(custom.height(&data)),
                Mark::ALL.map(|it| custom.has_mark(&data, it)),
            );
            let (chosen, coords) = (
                table.or_warn(custom.albedo(&data)),
                vector2i(tile.atlas.map(i32::from).into()),
            );
            let albedo = albedo_of(rules, chosen, marks, || {
                colors.mean_of(&atlas, coords, &data)
            });
            let polygons = polygons_of(
                ShapeRules {
                    source: shapes,
                    ..rules
                },
                tile_set,
                &data,
                &table.changes,
            );
            let is_full = custom.blocks_light(&data)
                || shapes == ShapeSource::AnyTile
                || height.is_some() && polygons.is_empty();
            for flips in 0..8 {
                let polygons = match (is_open, is_full) {
                    (true, _) => Vec::new(),
                    (_, true) => Description::full_cell(layout.tiling),
                    _ => in_cell(&polygons, flips, tile_size, to_cells),
                };
                let kind = table.kind_for(
                    Description {
                        polygons,
                        filter,
                        glow,
                        height: height.unwrap_or_default(),
                        marks,
                        haze,
                        albedo,
                    },
                    &mut kinds,
                );
                let alternative = tile.alternative | flips << FIRST_FLIP_BIT;
                table.add(
                    Tile {
                        alternative,
                        ..tile
                    },
                    kind,
                );
            }
        }
        table.warnings.dedup();
        table
    }

    pub fn describes(&self, tile_set: &Gd<TileSet>) -> bool {
        self.changes.is_still(tile_set)
    }

    /// Whether `layer` has not switched its tiles' shapes off.
    pub fn is_switched_on_in(&self, layer: &TileMapLayer) -> bool {
        match self.shapes {
            ShapeSource::Occlusion => layer.is_occlusion_enabled(),
            ShapeSource::Collision => layer.is_collision_enabled(),
            _ => true,
        }
    }

    pub fn has_effect(&self) -> bool {
        self.usual != NO_EFFECT || !self.exceptions.is_empty()
    }

    pub fn has_outlines(&self) -> bool {
        self.effects.iter().any(|it| !it.outlines.is_empty())
    }

    /// The largest radius of a tile's glow, if any tile glows.
    pub fn glow_radius(&self) -> Option<i32> {
        self.effects
            .iter()
            .filter_map(|it| Some(it.glow?.radius as i32))
            .max()
    }

    pub fn reach(&self) -> CellRect {
        self.reach
    }

    pub fn materials(&self) -> &[Gd<Material>] {
        &self.materials
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The kind of a tile. `whole` is called only if its atlas coordinates do not settle that.
    #[inline]
    pub fn kind_of(&self, atlas: [u16; 2], whole: impl FnOnce() -> Tile) -> Kind {
        if atlas == [u16::MAX; 2] {
            NO_EFFECT
        } else if let Some(shared) = self.by_coords.get(&atlas) {
            shared.unwrap_or_else(|| self.exceptions.get(&whole()).copied().unwrap_or(self.usual))
        } else {
            self.usual
        }
    }

    /// The kind of the tile that `layer` has at `cell` now.
    #[inline]
    pub fn kind_at(&self, layer: &TileMapLayer, cell: Vector2i) -> Kind {
        let atlas = layer.get_cell_atlas_coords(cell);
        let atlas = [atlas.x as u16, atlas.y as u16];
        self.kind_of(atlas, || Tile {
            source: layer.get_cell_source_id(cell) as u16,
            atlas,
            alternative: layer.get_cell_alternative_tile(cell) as u16,
        })
    }

    pub fn blocks(&self, kind: Kind) -> bool {
        !self.effect(kind).outlines.is_empty()
    }

    pub fn effect(&self, kind: Kind) -> &Effect {
        &self.effects[kind as usize]
    }

    fn add(&mut self, tile: Tile, kind: Kind) {
        let is_harmless =
            kind == self.usual || self.usual == NO_EFFECT && self.effect(kind).has_only_color();
        let shared = self.by_coords.entry(tile.atlas).or_insert(Some(kind));
        shared.take_if(|it| *it != kind || !is_harmless);
        self.exceptions
            .extend((kind != self.usual).then_some((tile, kind)));
    }

    fn kind_for(
        &mut self,
        description: Description,
        kinds: &mut FxHashMap<Vec<u32>, Kind>,
    ) -> Kind {
        *kinds.entry(description.key()).or_insert_with(|| {
            let effect = description.effect(self.tiling).map(Some);
            let Some(effect) =
                self.or_warn(effect.map_err(|it| format!("polygon casts no shadow: {it}").into()))
            else {
                return NO_EFFECT;
            };
            self.reach = effect
                .outlines
                .iter()
                .map(|it| it.0.bounds())
                .fold(self.reach, CellRect::union);
            self.effects.push(effect);
            self.effects.len() as Kind - 1
        })
    }

    fn or_warn<T>(&mut self, checked: Checked<Option<T>>) -> Option<T> {
        checked.unwrap_or_else(|fault| {
            self.warnings
                .push(format!("A tile's {fault}. Mend it in the TileSet."));
            None
        })
    }
}

/// The colour that a tile has in the scene: the `chosen` one, or else the `mean` of its picture.
fn albedo_of(
    rules: ShapeRules,
    chosen: Option<Vec3>,
    marks: Marks,
    mut mean: impl FnMut() -> Vec4,
) -> U8Vec4 {
    if rules.is_floor && marks[Mark::OpenFloor as usize] && mean().w < LEAST_COVER {
        return U8Vec4::ZERO;
    }
    if !rules.reads_colors {
        return U8Vec4::MAX * u8::from(rules.is_floor);
    }
    let color = chosen.map_or_else(mean, |it| it.extend(1.0)) * 255.0;
    // Even the faintest tile is one.
    color.round().with_w(color.w.max(1.0)).as_u8vec4()
}

/// Every tile that has data. Scene tiles have none.
fn tiles_of(tile_set: &TileSet) -> Vec<(Tile, Gd<TileSetAtlasSource>, Gd<TileData>)> {
    let mut tiles = Vec::new();
    for source in (0..tile_set.get_source_count()).map(|index| tile_set.get_source_id(index)) {
        let Some(Ok(atlas)) = tile_set
            .get_source(source)
            .map(Gd::try_cast::<TileSetAtlasSource>)
        else {
            continue;
        };
        for coords in (0..atlas.get_tiles_count()).map(|index| atlas.get_tile_id(index)) {
            for index in 0..atlas.get_alternative_tiles_count(coords) {
                let alternative = atlas.get_alternative_tile_id(coords, index);
                let tile = Tile {
                    source: source as u16,
                    atlas: [coords.x as u16, coords.y as u16],
                    alternative: alternative as u16,
                };
                tiles.extend(
                    atlas
                        .get_tile_data(coords, alternative)
                        .map(|data| (tile, atlas.clone(), data)),
                );
            }
        }
    }
    tiles
}
