//! What one tile does to light.

use std::sync::Arc;

use godot::classes::{TileData, TileSet};
use godot::prelude::*;
use tile_lighter_core::glam::{IVec2, Mat2, U8Vec4, Vec2, Vec3};
use tile_lighter_core::grid::Tiling;
use tile_lighter_core::obstacles::{BadOutline, Blocker, Cull, Mark, Outline};
use tile_lighter_core::scene::{Glow, Scene};

use super::tile_table::{ShapeRules, ShapeSource};
use crate::change_flag::Changes;
use crate::input::cull_of;

#[derive(Clone)]
pub struct Polygon {
    pub points: Vec<Vec2>,
    pub is_closed: bool,
    pub cull: Cull,
    /// The bits by which lights and sight select it.
    pub mask: u32,
}

/// Whether it has each of [`Mark::ALL`].
pub type Marks = [bool; Mark::ALL.len()];

#[derive(Default)]
pub struct Effect {
    pub outlines: Vec<(Arc<Outline>, Blocker)>,
    pub filter: Option<Vec3>,
    pub glow: Option<Glow>,
    pub marks: Marks,
    pub haze: f32,
    /// Its alpha is 0 unless colours are read.
    pub albedo: U8Vec4,
}

impl Effect {
    pub fn has_only_color(&self) -> bool {
        self.outlines.is_empty()
            && self.filter.is_none()
            && self.glow.is_none()
            && self.haze == 0.0
            && self.marks == Marks::default()
    }

    /// Puts its filter, its glow, its haze and its marks on `cell` if `is_added`, and else undoes that.
    pub fn apply_to_cell(&self, cell: IVec2, is_added: bool, scene: &mut Scene) {
        match self.filter {
            Some(filter) if is_added => scene.obstacles_mut().place_filter(cell, filter),
            Some(filter) => scene.obstacles_mut().lift_filter(cell, filter),
            None => {}
        }
        for (mark, _) in Mark::ALL.into_iter().zip(self.marks).filter(|it| it.1) {
            scene.obstacles_mut().count_mark(cell, mark, is_added);
        }
        if self.haze > 0.0 {
            scene.obstacles_mut().count_haze(cell, self.haze, is_added);
        }
        match self.glow {
            Some(glow) if is_added => scene.place_glow(cell, glow),
            Some(glow) => scene.lift_glow(cell, glow),
            None => {}
        }
    }
}

/// An effect before its outlines are worked out.
#[derive(Clone, Default)]
pub struct Description {
    /// In cells from the top left of the tile's cell.
    pub polygons: Vec<Polygon>,
    pub filter: Option<Vec3>,
    pub glow: Option<Glow>,
    /// 0 unless it is a low obstacle.
    pub height: f32,
    pub marks: Marks,
    pub haze: f32,
    pub albedo: U8Vec4,
}

impl Description {
    /// It blocks under every mask.
    pub fn full_cell(tiling: Tiling) -> Vec<Polygon> {
        vec![Polygon {
            points: tiling.corners(),
            is_closed: true,
            cull: Cull::Disabled,
            mask: u32::MAX,
        }]
    }

    /// Equal for two that are exactly the same.
    pub fn key(&self) -> Vec<u32> {
        let mut numbers = self.filter.unwrap_or_default().to_array().to_vec();
        numbers.extend(
            self.glow
                .map_or([0.0; 4], |it| it.color.extend(it.radius).to_array()),
        );
        numbers.extend([self.height, self.haze]);
        numbers.extend(self.marks.map(f32::from));
        numbers.extend(self.albedo.as_vec4().to_array());
        for Polygon {
            points,
            is_closed,
            cull,
            ..
        } in &self.polygons
        {
            numbers.extend([
                points.len() as f32,
                f32::from(*is_closed),
                f32::from(*cull as u8),
            ]);
            numbers.extend(points.iter().flat_map(Vec2::to_array));
        }
        let masks = self.polygons.iter().map(|it| it.mask);
        numbers.into_iter().map(f32::to_bits).chain(masks).collect()
    }

    pub fn effect(self, tiling: Tiling) -> Result<Effect, BadOutline> {
        let outlines = (self.polygons.into_iter()).map(|it| {
            let blocker = Blocker {
                mask: it.mask,
                is_terrain: true,
                height: self.height,
            };
            Ok((
                Arc::new(Outline::on(tiling, it.points, it.is_closed, it.cull)?),
                blocker,
            ))
        });
        Ok(Effect {
            outlines: outlines.collect::<Result<_, _>>()?,
            filter: self.filter,
            glow: self.glow,
            marks: self.marks,
            haze: self.haze,
            albedo: self.albedo,
        })
    }
}

/// The polygons of a tile, in pixels from its centre. `changes` follows them from now on, as a TileSet
/// does not relay an edit of one.
pub fn polygons_of(
    rules: ShapeRules,
    tile_set: &TileSet,
    data: &TileData,
    changes: &Changes,
) -> Vec<Polygon> {
    let mut polygons = Vec::new();
    let mut add = |points: PackedVector2Array, is_closed, cull, mask| {
        let points: Vec<_> = points
            .as_slice()
            .iter()
            .map(|it| Vec2::new(it.x, it.y))
            .collect();
        polygons.extend((points.len() > 1).then_some(Polygon {
            points,
            is_closed,
            cull,
            mask,
        }));
    };
    if rules.source == ShapeSource::Occlusion {
        for layer in 0..tile_set.get_occlusion_layers_count() {
            let mask = tile_set
                .get_occlusion_layer_light_mask(layer)
                .cast_unsigned();
            let count = data.get_occluder_polygons_count(layer);
            for polygon in (0..count).filter_map(|index| data.get_occluder_polygon(layer, index)) {
                changes.include(&polygon);
                add(
                    polygon.get_polygon(),
                    polygon.is_closed(),
                    cull_of(&polygon),
                    mask,
                );
            }
        }
    } else if rules.source == ShapeSource::Collision {
        let layers = 0..tile_set.get_physics_layers_count();
        for layer in
            layers.filter(|&it| rules.selects(tile_set.get_physics_layer_collision_layer(it)))
        {
            let solid = (0..data.get_collision_polygons_count(layer))
                .filter(|&index| !data.is_collision_polygon_one_way(layer, index));
            solid.for_each(|it| {
                add(
                    data.get_collision_polygon_points(layer, it),
                    true,
                    Cull::Disabled,
                    1,
                )
            });
        }
    }
    polygons
}

/// Flips polygons from [`polygons_of`] as Godot flips the tile's picture, and lays them on its cell.
pub fn in_cell(
    polygons: &[Polygon],
    flips: u16,
    tile_size: Vec2,
    tiles_to_cells: Mat2,
) -> Vec<Polygon> {
    let sign = |bit: u16| if flips & bit == 0 { 1.0 } else { -1.0 };
    let place = |&point: &Vec2| {
        let point = if flips & 4 == 0 {
            point
        } else {
            Vec2::new(point.y, point.x)
        };
        tiles_to_cells * (point * Vec2::new(sign(1), sign(2)) / tile_size) + 0.5
    };
    let is_mirrored = (flips.count_ones() % 2 == 1) != (tiles_to_cells.determinant() < 0.0);
    let placed = |it: &Polygon| Polygon {
        cull: it.cull.mirrored_if(is_mirrored),
        points: it.points.iter().map(place).collect(),
        ..*it
    };
    polygons.iter().map(placed).collect()
}
