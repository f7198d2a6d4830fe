//! The arrow of a selected sun. Its tip turns the sun, and a second handle slides along it to set the elevation.

use std::f64::consts::FRAC_PI_2;

use godot::classes::EditorInterface;
use godot::prelude::*;
use tile_lighter_core::glam::{DAffine2, DVec2};

use super::canvas_to_overlay;
use super::handles::Figure;
use crate::input::vector2;
use crate::lattice::affine;
use crate::nodes::TileSun;

const LENGTH_PIXELS: f64 = 120.0;
/// The shares of the arrow at which the second handle stands for a sun overhead, and for one on the horizon.
const SLIDE: [f64; 2] = [0.15, 0.8];

pub struct SunArrow {
    node: Gd<Node2D>,
    /// From the space of the node's parent.
    to_overlay: DAffine2,
    origin: DVec2,
    /// To its tip.
    shaft: DVec2,
}

impl SunArrow {
    pub fn of(id: InstanceId) -> Option<Self> {
        let node: Gd<Node2D> = Gd::<TileSun>::try_from_instance_id(id).ok()?.upcast();
        let own = canvas_to_overlay(Some(&node).filter(|it| it.is_inside_tree())?)?
            * affine(node.get_global_transform());
        let length = LENGTH_PIXELS * f64::from(EditorInterface::singleton().get_editor_scale());
        Some(Self {
            to_overlay: own * affine(node.get_transform()).inverse(),
            origin: own.translation,
            shaft: own.matrix2.y_axis.try_normalize()? * length,
            node,
        })
    }
}

impl Figure for SunArrow {
    fn node(&self) -> Gd<Node2D> {
        self.node.clone()
    }

    fn outline(&self) -> PackedVector2Array {
        let (tip, barb) = (self.origin + self.shaft, self.shaft / 8.0);
        let [left, right] = [1.0, -1.0].map(|side| tip - barb + barb.perp() * side / 2.0);
        [self.origin, tip, left, right, tip]
            .into_iter()
            .map(vector2)
            .collect()
    }

    fn handles(&self) -> Vec<(&'static str, DVec2)> {
        let lowness = 1.0 - self.node.get("elevation").to::<f64>() / 90.0;
        let share = SLIDE[0] + (SLIDE[1] - SLIDE[0]) * lowness;
        vec![
            ("rotation", self.origin + self.shaft),
            ("elevation", self.origin + self.shaft * share),
        ]
    }

    /// In whole degrees, as one would type them.
    fn value_at(&self, property: &str, mouse: DVec2) -> f64 {
        let way = mouse - self.origin;
        if property == "rotation" {
            let along_y = self.to_overlay.matrix2.inverse()
                * way
                * f64::from(self.node.get_scale().y.signum());
            return (along_y.to_angle() - FRAC_PI_2)
                .to_degrees()
                .round()
                .to_radians();
        }
        let share = way.dot(self.shaft) / self.shaft.length_squared();
        (90.0 * (SLIDE[1] - share) / (SLIDE[1] - SLIDE[0]))
            .round()
            .clamp(0.0, 90.0)
    }
}
