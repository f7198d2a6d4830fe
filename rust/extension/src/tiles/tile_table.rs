//! What each tile of a TileSet blocks.

use std::sync::Arc;

use godot::classes::{Material, TileData, TileSet, TileSetAtlasSource};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use tile_lighter_core::glam::Vec2;
use tile_lighter_core::grid::CellRect;
use tile_lighter_core::obstacles::Outline;

use super::custom_data::CustomData;
use crate::change_flag::Changes;

/// The flips are the three bits of an alternative id from this one up: h, v, transpose.
const FIRST_FLIP_BIT: u32 = 12;

/// Where the shapes of tiles come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ShapeSource {
    #[default]
    Auto,
    Occlusion,
    Collision,
    AnyTile,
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
const FULL_CELL: Kind = 1;

/// The bits of the points of each polygon, and whether it is closed.
type ExactPolygons = Vec<(Vec<[u32; 2]>, bool)>;

pub struct TileTable {
    changes: Changes,
    /// Never `Auto`.
    shapes: ShapeSource,
    /// The kind of a tile that is not among `exceptions`.
    usual: Kind,
    exceptions: FxHashMap<Tile, Kind>,
    exceptional_coords: FxHashSet<[u16; 2]>,
    outlines: Vec<Vec<Arc<Outline>>>,
    /// The cells, from a tile's own, that an outline can block.
    reach: CellRect,
    materials: Vec<Gd<Material>>,
    warnings: Vec<String>,
}

impl TileTable {
    pub fn read(tile_set: &Gd<TileSet>, source: ShapeSource) -> Self {
        let shapes = match source {
            ShapeSource::Auto if tile_set.get_occlusion_layers_count() > 0 => {
                ShapeSource::Occlusion
            }
            ShapeSource::Auto => ShapeSource::Collision,
            chosen => chosen,
        };
        let mut warnings = Vec::new();
        let custom = CustomData::find(tile_set, &mut warnings);
        let mut table = Self {
            changes: Changes::of(tile_set),
            shapes,
            usual: if shapes == ShapeSource::AnyTile {
                FULL_CELL
            } else {
                NO_EFFECT
            },
            exceptions: FxHashMap::default(),
            exceptional_coords: FxHashSet::default(),
            outlines: vec![Vec::new(), vec![Arc::new(Outline::full_cell())]],
            reach: CellRect::new([0, 0].into(), [1, 1].into()),
            materials: Vec::new(),
            warnings,
        };
        let mut kinds = FxHashMap::default();
        for (tile, data) in tiles_of(tile_set) {
            let material = data
                .get_material()
                .filter(|it| !table.materials.contains(it));
            table.materials.extend(material);
            let polygons = table.polygons_of(tile_set, &data);
            for flips in 0..8 {
                let kind = if custom.passes_light(&data) {
                    NO_EFFECT
                } else if custom.blocks_light(&data) || shapes == ShapeSource::AnyTile {
                    FULL_CELL
                } else {
                    table.kind_of_polygons(&polygons, flips, &mut kinds)
                };
                if kind != table.usual {
                    let alternative = tile.alternative | flips << FIRST_FLIP_BIT;
                    table.exceptions.insert(
                        Tile {
                            alternative,
                            ..tile
                        },
                        kind,
                    );
                    table.exceptional_coords.insert(tile.atlas);
                }
            }
        }
        table.warnings.dedup();
        table
    }

    pub fn describes(&self, tile_set: &Gd<TileSet>) -> bool {
        self.changes.is_still(tile_set)
    }

    pub fn shapes(&self) -> ShapeSource {
        self.shapes
    }

    pub fn has_effect(&self) -> bool {
        self.usual != NO_EFFECT || !self.exceptions.is_empty()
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
        } else if self.exceptional_coords.contains(&atlas) {
            self.exceptions.get(&whole()).copied().unwrap_or(self.usual)
        } else {
            self.usual
        }
    }

    pub fn outlines(&self, kind: Kind) -> &[Arc<Outline>] {
        &self.outlines[kind as usize]
    }

    /// The polygons of a tile in cells from its centre, each with whether it is closed.
    fn polygons_of(&self, tile_set: &TileSet, data: &TileData) -> Vec<(Vec<Vec2>, bool)> {
        let mut polygons = Vec::new();
        if self.shapes == ShapeSource::Occlusion {
            for layer in 0..tile_set.get_occlusion_layers_count() {
                let all = (0..data.get_occluder_polygons_count(layer))
                    .filter_map(|index| data.get_occluder_polygon(layer, index));
                polygons.extend(all.map(|it| (it.get_polygon(), it.is_closed())));
            }
        } else if self.shapes == ShapeSource::Collision {
            for layer in 0..tile_set.get_physics_layers_count() {
                let solid = (0..data.get_collision_polygons_count(layer))
                    .filter(|&index| !data.is_collision_polygon_one_way(layer, index));
                polygons
                    .extend(solid.map(|it| (data.get_collision_polygon_points(layer, it), true)));
            }
        }
        let size = tile_set.get_tile_size().to_vector2();
        let in_cells = |point: &Vector2| Vec2::new(point.x / size.x, point.y / size.y);
        (polygons.iter().filter(|(points, _)| points.len() > 1))
            .map(|(points, closed)| (points.as_slice().iter().map(in_cells).collect(), *closed))
            .collect()
    }

    fn kind_of_polygons(
        &mut self,
        polygons: &[(Vec<Vec2>, bool)],
        flips: u16,
        kinds: &mut FxHashMap<ExactPolygons, Kind>,
    ) -> Kind {
        let flipped: Vec<(Vec<_>, _)> = (polygons.iter())
            .map(|(points, closed)| {
                (
                    points.iter().map(|&it| flip(it, flips) + 0.5).collect(),
                    *closed,
                )
            })
            .collect();
        let exact = |points: &[Vec2]| {
            points
                .iter()
                .map(|it| it.to_array().map(f32::to_bits))
                .collect()
        };
        let key = flipped
            .iter()
            .map(|(points, closed)| (exact(points), *closed))
            .collect();
        *kinds.entry(key).or_insert_with(|| {
            let outlines = flipped
                .into_iter()
                .map(|(points, closed)| Outline::new(points, closed));
            match outlines.collect() {
                Ok(outlines) => self.add_kind(outlines),
                Err(fault) => {
                    (self.warnings).push(format!(
                        "A tile's polygon casts no shadow: {fault}. Draw it again."
                    ));
                    NO_EFFECT
                }
            }
        })
    }

    fn add_kind(&mut self, outlines: Vec<Outline>) -> Kind {
        match &outlines[..] {
            [] => return NO_EFFECT,
            [only] if only.is_full_cell() => return FULL_CELL,
            _ => {}
        }
        self.reach = outlines
            .iter()
            .map(Outline::bounds)
            .fold(self.reach, CellRect::union);
        self.outlines
            .push(outlines.into_iter().map(Arc::new).collect());
        self.outlines.len() as Kind - 1
    }
}

/// Flips a point, in cells from a tile's centre, as Godot flips the tile's picture.
fn flip(point: Vec2, flips: u16) -> Vec2 {
    let sign = |bit: u16| if flips & bit == 0 { 1.0 } else { -1.0 };
    let point = if flips & 4 == 0 {
        point
    } else {
        Vec2::new(point.y, point.x)
    };
    point * Vec2::new(sign(1), sign(2))
}

/// Every tile that has data. Scene tiles have none.
fn tiles_of(tile_set: &TileSet) -> Vec<(Tile, Gd<TileData>)> {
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
                        .map(|data| (tile, data)),
                );
            }
        }
    }
    tiles
}
