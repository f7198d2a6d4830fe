//! What one tile does to light.

use std::sync::Arc;

use godot::classes::{TileData, TileSet};
use godot::prelude::*;
use tile_lighter_core::glam::{IVec2, Mat2, Vec2, Vec3};
use tile_lighter_core::obstacles::{BadOutline, Outline};
use tile_lighter_core::scene::{Glow, Scene};

use super::ShapeSource;
use crate::change_flag::Changes;

/// Points, and whether they are closed.
pub type Polygon = (Vec<Vec2>, bool);

#[derive(Default)]
pub struct Effect {
    pub outlines: Vec<Arc<Outline>>,
    pub filter: Option<Vec3>,
    pub glow: Option<Glow>,
}

impl Effect {
    /// Puts it on `cell`, with its outlines only if it `blocks`.
    pub fn place(&self, cell: IVec2, blocks: bool, scene: &mut Scene) {
        (self.outlines.iter().filter(|_| blocks))
            .for_each(|it| scene.obstacles_mut().place(cell, it));
        self.filter
            .inspect(|&it| scene.obstacles_mut().place_filter(cell, it));
        self.glow.inspect(|&it| scene.place_glow(cell, it));
    }

    /// Undoes [`Self::place`].
    pub fn lift(&self, cell: IVec2, blocks: bool, scene: &mut Scene) {
        (self.outlines.iter().filter(|_| blocks))
            .for_each(|it| scene.obstacles_mut().lift(cell, it));
        self.filter
            .inspect(|&it| scene.obstacles_mut().lift_filter(cell, it));
        self.glow.inspect(|&it| scene.lift_glow(cell, it));
    }
}

/// An effect before its outlines are worked out.
#[derive(Clone, Default)]
pub struct Description {
    /// In cells from the top left of the tile's cell.
    pub polygons: Vec<Polygon>,
    pub filter: Option<Vec3>,
    pub glow: Option<Glow>,
}

impl Description {
    pub fn full_cell() -> Vec<Polygon> {
        vec![(vec![Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y], true)]
    }

    /// Equal for two that are exactly the same.
    pub fn key(&self) -> Vec<u32> {
        let mut numbers = self.filter.unwrap_or_default().to_array().to_vec();
        numbers.extend(
            self.glow
                .map_or([0.0; 4], |it| it.color.extend(it.radius).to_array()),
        );
        for (points, closed) in &self.polygons {
            numbers.extend([points.len() as f32, f32::from(*closed)]);
            numbers.extend(points.iter().flat_map(Vec2::to_array));
        }
        numbers.into_iter().map(f32::to_bits).collect()
    }

    pub fn effect(self) -> Result<Effect, BadOutline> {
        let outlines = (self.polygons.into_iter())
            .map(|(points, closed)| Outline::new(points, closed).map(Arc::new));
        Ok(Effect {
            outlines: outlines.collect::<Result<_, _>>()?,
            filter: self.filter,
            glow: self.glow,
        })
    }
}

/// The polygons of a tile, in pixels from its centre. `changes` follows them from now on, as a TileSet
/// does not relay an edit of one.
pub fn polygons_of(
    shapes: ShapeSource,
    tile_set: &TileSet,
    data: &TileData,
    changes: &Changes,
) -> Vec<Polygon> {
    let mut polygons = Vec::new();
    if shapes == ShapeSource::Occlusion {
        for layer in 0..tile_set.get_occlusion_layers_count() {
            let all = (0..data.get_occluder_polygons_count(layer))
                .filter_map(|index| data.get_occluder_polygon(layer, index))
                .inspect(|it| changes.include(it));
            polygons.extend(all.map(|it| (it.get_polygon(), it.is_closed())));
        }
    } else if shapes == ShapeSource::Collision {
        for layer in 0..tile_set.get_physics_layers_count() {
            let solid = (0..data.get_collision_polygons_count(layer))
                .filter(|&index| !data.is_collision_polygon_one_way(layer, index));
            polygons.extend(solid.map(|it| (data.get_collision_polygon_points(layer, it), true)));
        }
    }
    let vec2 = |point: &Vector2| Vec2::new(point.x, point.y);
    (polygons.iter().filter(|(points, _)| points.len() > 1))
        .map(|(points, closed)| (points.as_slice().iter().map(vec2).collect(), *closed))
        .collect()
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
    (polygons
        .iter()
        .map(|(points, closed)| (points.iter().map(place).collect(), *closed)))
    .collect()
}
