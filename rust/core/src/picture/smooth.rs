//! Blends cell light with its neighbours', without carrying it through a wall.
//! `cells.gdshaderinc` has the same formulas.

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3A};

use crate::grid::{CellRect, Corner, Tiling};
use crate::scene::{Scene, Sources};

/// One of the cells whose light a point blends.
#[derive(Clone, Copy)]
struct Cell {
    light: Vec3A,
    is_open: bool,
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
        let around = cells_around(scene.tiling(), position).0;
        let cell = CellRect::of_cell(around[0]);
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
        let (around, share) = cells_around(scene.tiling(), position);
        let [own, beside, below, diagonal] = std::array::from_fn(|index| {
            Some(Cell {
                light: lights[index].into(),
                is_open: !scene.obstacles().cells().contains(around[index]),
            })
        });
        let diagonal = diagonal.filter(|_| scene.tiling().is_square());
        let blend = if own.is_some_and(|it| it.is_open) {
            blend_floor
        } else {
            blend_wall
        };
        Self {
            lights: [
                [None; 3],
                [beside, None, None],
                [None, below, None],
                [beside, below, diagonal],
            ]
            .map(|it| blend(lights[0].into(), it).into()),
            share,
        }
    }

    /// The light at the point.
    pub fn value(&self) -> Vec3 {
        let ([centre, beside, below, corner], Vec2 { x, y }) = (self.lights, self.share);
        centre.lerp(beside, x).lerp(below.lerp(corner, x), y)
    }
}

/// The cells that meet at the corner nearest to `position`, as [`Corner`] has them, and how far it is toward that.
pub fn cells_around(tiling: Tiling, position: DVec2) -> ([IVec2; 4], Vec2) {
    let (cell, in_cell) = tiling.locate(position);
    let Corner { steps, share } = tiling.corner_near(in_cell);
    (steps.map(|it| cell + it), share)
}

/// The light from `sources` on four cells that lie together.
fn read(scene: &mut Scene, cells: [IVec2; 4], sources: Sources) -> [Vec3; 4] {
    let area = cells
        .map(CellRect::of_cell)
        .into_iter()
        .fold(CellRect::EMPTY, CellRect::union);
    let planes = scene.shine(area, sources);
    cells.map(|it| planes.row(it).next().unwrap_or_default())
}

/// The mean of the open cells that are joined to this one without crossing an obstacle.
fn blend_floor(own: Vec3A, others: [Option<Cell>; 3]) -> Vec3A {
    let [beside, below, diagonal] = others.map(|cell| cell.filter(|it| it.is_open));
    let joined = [beside, below, beside.or(below).and(diagonal)]
        .into_iter()
        .flatten();
    joined.clone().fold(own, |sum, it| sum + it.light) / (1 + joined.count()) as f32
}

/// The harmonic mean, which is 0 if any cell is dark. So a dark wall stays wholly dark, and a lit
/// one fades toward its far side.
fn blend_wall(own: Vec3A, others: [Option<Cell>; 3]) -> Vec3A {
    let (inverse, others) = (
        |light: Vec3A| light.max(Vec3A::splat(1e-20)).recip(),
        others.into_iter().flatten(),
    );
    let sum = others
        .clone()
        .fold(inverse(own), |sum, other| sum + inverse(other.light));
    (1 + others.count()) as f32 / sum + own.min(Vec3A::ZERO)
}
