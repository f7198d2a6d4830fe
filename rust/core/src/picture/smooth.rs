//! Blends cell light with its neighbours', without carrying it through a wall.
//! `cells.gdshaderinc` has the same formulas.

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3A};

use crate::grid::{CellRect, cell_at};
use crate::scene::{Scene, Sources};

/// One of the four cells whose light a point blends.
#[derive(Clone, Copy)]
struct Cell {
    light: Vec3A,
    /// 1 for an open cell, and 0 for an obstacle.
    open: f32,
}

/// The light around a point, which lies between four samples.
#[derive(Clone, Copy)]
pub struct Samples {
    /// At the centre of the point's cell, at the middles of its nearest sides along x and y, and at the corner.
    pub lights: [Vec3; 4],
    /// How far the point is from the centre toward that corner.
    pub share: Vec2,
}

impl Samples {
    pub fn even(light: Vec3) -> Self {
        Self {
            lights: [light; 4],
            share: Vec2::ZERO,
        }
    }

    /// What `sources` add around `position`.
    pub fn at(scene: &mut Scene, position: DVec2, sources: Sources) -> Self {
        let (cell, around) = (CellRect::of_cell(cell_at(position)), cells_around(position));
        scene.follow_edits();
        let added = if sources.lights && !scene.has_snapshots(cell.grown(1)) {
            around.map(|it| scene.added_light(it))
        } else {
            read(
                scene,
                around,
                Sources {
                    snapshots: false,
                    ..sources
                },
            )
        };
        let mut samples = Self::blending(scene, position, added);
        // Snapshots are not blended.
        if sources.snapshots && scene.has_snapshots(cell) {
            let flat = Vec3A::from(read(scene, around, Sources::SNAPSHOTS)[0]);
            for light in &mut samples.lights {
                *light = Vec3::from(
                    scene
                        .overlap()
                        .combine_colors(flat, light.max(Vec3::ZERO).into()),
                ) + light.min(Vec3::ZERO);
            }
        }
        samples
    }

    /// Blends the `lights` of the [`cells_around`] `position`.
    pub fn blending(scene: &Scene, position: DVec2, lights: [Vec3; 4]) -> Self {
        let around = cells_around(position);
        let [own, beside, below, diagonal] = std::array::from_fn(|index| Cell {
            light: lights[index].into(),
            open: f32::from(!scene.obstacles().cells().contains(around[index])),
        });
        let blend = if own.open > 0.0 {
            blend_floor
        } else {
            blend_wall
        };
        Self {
            lights: [
                [own; 3],
                [beside, own, beside],
                [own, below, below],
                [beside, below, diagonal],
            ]
            .map(|it| blend(own.light, it).into()),
            share: from_centre(position).abs(),
        }
    }

    /// The light at the point.
    pub fn value(&self) -> Vec3 {
        let ([centre, beside, below, corner], Vec2 { x, y }) = (self.lights, self.share);
        centre.lerp(beside, x).lerp(below.lerp(corner, x), y)
    }
}

/// The cell of `position`, and those beside it, below it and diagonally across, toward its nearest corner.
pub fn cells_around(position: DVec2) -> [IVec2; 4] {
    let side = from_centre(position).signum().as_ivec2();
    [IVec2::ZERO, side.with_y(0), side.with_x(0), side].map(|it| cell_at(position) + it)
}

/// From −1 to 1 across the cell.
fn from_centre(position: DVec2) -> Vec2 {
    (position - cell_at(position).as_dvec2()).as_vec2() * 2.0 - 1.0
}

/// The light from `sources` on four cells, of which the first and the last are opposite corners.
fn read(scene: &mut Scene, cells: [IVec2; 4], sources: Sources) -> [Vec3; 4] {
    let area = CellRect::of_cell(cells[0]).union(CellRect::of_cell(cells[3]));
    let planes = scene.shine(area, sources);
    cells.map(|it| planes.row(it).next().unwrap_or_default())
}

/// The mean of the open cells that are joined to this one without crossing an obstacle.
fn blend_floor(own: Vec3A, [beside, below, diagonal]: [Cell; 3]) -> Vec3A {
    let joined = diagonal.open * beside.open.max(below.open);
    let sum = own + beside.light * beside.open + below.light * below.open + diagonal.light * joined;
    sum / (1.0 + beside.open + below.open + joined)
}

/// The harmonic mean, which is 0 if any cell is dark. So a dark wall stays wholly dark, and a lit
/// one fades toward its far side.
fn blend_wall(own: Vec3A, others: [Cell; 3]) -> Vec3A {
    let inverse = |light: Vec3A| light.max(Vec3A::splat(1e-20)).recip();
    let sum = (others.iter()).fold(inverse(own), |sum, other| sum + inverse(other.light));
    4.0 / sum + own.min(Vec3A::ZERO)
}
