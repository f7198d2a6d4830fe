use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use glam::{DVec2, IVec2, Mat2, Vec2, Vec3};

use super::{Seen, Team};
use crate::grid::{CellRect, Points, Tiling};
use crate::light::{Beam, Cone, Falloff, Light, LightId};
use crate::obstacles::{InWall, Standpoint};
use crate::sight::Reach;
use crate::simd;

/// Names a viewer of a scene. Once the viewer is removed, its id names no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ViewerId(pub(crate) LightId);

/// A pair of eyes. It sees cells from the centre of its own, and points from where it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewer {
    /// Where it stands.
    pub position: DVec2,
    /// How far it sees.
    pub radius: f32,
    /// The unit vector that it faces, after the grid's [`Tiling::metric`], and the directions about that which it sees.
    pub cone: Option<(Vec2, Cone)>,
    /// Whether what it sees is visible, and then explored.
    pub reveals_fog: bool,
    /// It does not see what is darker than this.
    pub min_brightness: f32,
    /// Whose fog it reveals.
    pub team: Team,
}

impl Viewer {
    /// One that reveals fog, and sees all round and in the dark.
    pub fn new(position: DVec2, radius: f32) -> Self {
        Self {
            position,
            radius,
            cone: None,
            reveals_fog: true,
            min_brightness: 0.0,
            team: 0,
        }
    }

    /// The cells that it can see among those of `tiling`.
    pub fn bounds(&self, tiling: Tiling) -> CellRect {
        Reach::disc_on(tiling, self.radius).bounds(tiling.cell_at(self.position))
    }

    pub(crate) fn standpoint(&self) -> Standpoint {
        Standpoint {
            position: self.position,
            in_wall: InWall::Leaves,
            mask: None,
        }
    }

    /// The light that falls on just the points that it sees. `spare` is memory to use again.
    pub(crate) fn eye(&self, tiling: Tiling, spare: Option<Box<Beam>>) -> Light {
        // The centre of a cell on the rim must be inside.
        let light = Light::new(self.position, self.radius + 0.01, Vec3::ONE);
        Light {
            falloff: Falloff::None,
            shadow_mask: None,
            in_wall: InWall::Leaves,
            tiling,
            beam: self.beam(tiling).map(|it| it.boxed_in(spare)),
            ..light
        }
    }

    /// Drops the cells that are outside its cone.
    pub(crate) fn keep_cone(&self, tiling: Tiling, seen: &mut Seen) {
        let Some(beam) = self.beam(tiling) else {
            return;
        };
        dispatch!(simd::level(), simd => for (corner, rows) in seen.strips_mut() {
            let corner = corner - tiling.cell_at(self.position);
            for (row, y) in rows.iter_mut().zip(0..) {
                for x in [0, 16] {
                    if *row >> x & 0xffff != 0 {
                        let centres = Points::row(simd, (corner + IVec2::new(x, y)).as_vec2());
                        *row &= !((beam.in_cone(simd, centres).simd_lt(0.5).to_bitmask() as u32) << x);
                    }
                }
            }
        });
    }

    fn beam(&self, tiling: Tiling) -> Option<Beam> {
        self.cone.map(|(facing, cone)| Beam {
            stretched_about: None,
            axes: Mat2::from_cols(facing, facing.perp()).transpose() * tiling.metric(),
            cone: Some(cone),
            cookie: None,
        })
    }
}
