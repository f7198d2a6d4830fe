//! The outline of a light, a viewer or a round occluder, with handles for its radius and its cone.

use std::f64::consts::TAU;

use godot::prelude::*;
use tile_lighter_core::glam::{DAffine2, DMat2, DVec2};
use tile_lighter_core::grid::Tiling;
use tile_lighter_core::limits::MAX_RADIUS;

use super::canvas_to_overlay;
use super::handles::Figure;
use crate::input::{dvec2, vector2};
use crate::lattice::{Lattice, affine};
use crate::lighter::DEFAULT_CELL_SIZE;
use crate::nodes::{Member, TileLight, TileRoundOccluder, TileViewer};

const CONE: &str = "cone_angle";
/// The cone's handle stands this far out, so that it never hides the radius's.
const CONE_PLACE: f64 = 0.7;

/// A node's reach, in a space that has the node at its origin and the radius's unit.
pub struct Reach {
    node: Gd<Node2D>,
    to_overlay: DAffine2,
    radius_property: &'static str,
    longest: f64,
    /// The distance of a point, by the light's shape.
    measure: fn(DVec2) -> f64,
    /// The angle of the node's +X, if it has a cone.
    facing: Option<f64>,
}

impl Reach {
    pub fn of(id: InstanceId) -> Option<Self> {
        let node = Gd::<Node2D>::try_from_instance_id(id)
            .ok()
            .filter(|it| it.is_inside_tree())?;
        let lattice = lattice_of::<TileLight>(id).or_else(|| lattice_of::<TileViewer>(id));
        if lattice.is_none() {
            Gd::<TileRoundOccluder>::try_from_instance_id(id).ok()?;
        }
        let (global, shape) = (node.get_global_transform(), node.get("shape").try_to().ok());
        let floods = node.get("propagation").try_to().ok() == Some(TileLight::PROPAGATION_FLOOD);
        let light = node.clone().try_cast::<TileLight>().ok();
        let is_in_pixels = node.get("unit").try_to().ok() == Some(TileLight::UNIT_PIXELS);
        let tiling = lattice
            .map(|it| it.layout.tiling)
            .filter(|_| !is_in_pixels)
            .unwrap_or_default();
        let axes = lattice.map_or(DMat2::IDENTITY, |it| it.cells_to_global().matrix2)
            * tiling.metric().inverse().as_dmat2();
        let to_global = if is_in_pixels {
            affine(global) * DAffine2::from_translation(dvec2(node.get("offset").to()))
        } else {
            DAffine2::from_mat2_translation(axes, dvec2(global.origin))
        };
        Some(Self {
            to_overlay: canvas_to_overlay(&node)? * to_global,
            radius_property: lattice.map_or("radius_pixels", |_| "radius"),
            longest: match (light, lattice) {
                (Some(light), _) => light.bind().longest(),
                (None, Some(_)) => MAX_RADIUS as f32,
                (None, None) => TileRoundOccluder::LONGEST_RADIUS,
            }
            .into(),
            measure: match shape {
                _ if !tiling.is_square()
                    && (floods
                        || matches!(
                            shape,
                            Some(TileLight::SHAPE_DIAMOND | TileLight::SHAPE_SQUARE)
                        )) =>
                {
                    hexagon_steps
                }
                _ if floods => |it| it.abs().element_sum(),
                Some(TileLight::SHAPE_DIAMOND) => |it| it.abs().element_sum(),
                Some(TileLight::SHAPE_SQUARE) => |it| it.abs().max_element(),
                _ => DVec2::length,
            },
            facing: lattice.filter(|_| !floods).map(|it| {
                if is_in_pixels {
                    0.0
                } else {
                    it.turn_to(global).row(0).to_angle().into()
                }
            }),
            node,
        })
    }

    fn number(&self, property: &str) -> f64 {
        self.node.get(property).try_to().unwrap_or_default()
    }

    fn half_cone(&self) -> f64 {
        self.facing.map_or(TAU, |_| self.number(CONE).to_radians()) / 2.0
    }

    /// The point of the overlay that is a `share` of the way to the rim, at `angle` from the facing.
    fn point(&self, angle: f64, share: f64) -> DVec2 {
        let way = DVec2::from_angle(self.facing.unwrap_or_default() + angle);
        let length = share * self.number(self.radius_property) / (self.measure)(way);
        self.to_overlay.transform_point2(way * length)
    }
}

impl Figure for Reach {
    fn node(&self) -> Gd<Node2D> {
        self.node.clone()
    }

    fn outline(&self) -> PackedVector2Array {
        let half = self.half_cone();
        let rim = (-180..=180).map(|step| self.point(half * f64::from(step) / 180.0, 1.0));
        let tip = (half < TAU / 2.0 - 1e-6).then_some(self.to_overlay.translation);
        tip.into_iter().chain(rim).chain(tip).map(vector2).collect()
    }

    fn handles(&self) -> Vec<(&'static str, DVec2)> {
        let cone = self
            .facing
            .map(|_| (CONE, self.point(self.half_cone(), CONE_PLACE)));
        [(self.radius_property, self.point(0.0, 1.0))]
            .into_iter()
            .chain(cone)
            .collect()
    }

    /// Whole degrees, and tenths of a length, as one would type them.
    fn value_at(&self, property: &str, mouse: DVec2) -> f64 {
        let point = Lattice::new(self.to_overlay).position_of(mouse);
        match self.facing.filter(|_| property == CONE) {
            Some(facing) => {
                (2.0 * DVec2::from_angle(facing).angle_to(point).abs().to_degrees()).round()
            }
            None => (((self.measure)(point) * 10.0).round() / 10.0).min(self.longest),
        }
    }
}

fn hexagon_steps(point: DVec2) -> f64 {
    let offset = Tiling::Hexagons.metric().inverse().as_dmat2() * point;
    offset.abs().max_element().max(offset.element_sum().abs())
}

/// The grid that a node's lengths are on, if it is a `T`. A torch's own scene has no lighter.
fn lattice_of<T: Member>(id: InstanceId) -> Option<Lattice> {
    let lighter = Gd::<T>::try_from_instance_id(id).ok()?.bind().lighter();
    let usual = Lattice::new(DAffine2::from_scale(DVec2::splat(DEFAULT_CELL_SIZE.into())));
    Some(lighter.map_or(usual, |mut it| *it.bind_mut().read().grid()))
}
