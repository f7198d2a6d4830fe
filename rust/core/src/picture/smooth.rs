//! Blends cell light with its neighbours', without carrying it through a wall.
//! `cells.gdshaderinc` has the same formulas.

use glam::{DVec2, IVec2, Vec3, Vec3A};

use crate::grid::{CellRect, cell_at};
use crate::scene::{Scene, Sources};

/// One of the four cells whose light a point blends.
#[derive(Clone, Copy)]
struct Cell {
    light: Vec3A,
    /// 1 for an open cell, and 0 for an obstacle.
    open: f32,
}

/// What glows, lamps, the sky, snapshots and perhaps `lights` add at `position`.
///
/// The light is blended at the centre of the point's cell, and at the nearest corner and middles of
/// sides. Each of those passes through `stored`, and the point lies between them.
pub fn blended_light(
    scene: &mut Scene,
    position: DVec2,
    lights: bool,
    stored: impl Fn(Vec3A) -> Vec3A,
) -> Vec3A {
    let cell = cell_at(position);
    let from_centre = (position - cell.as_dvec2()).as_vec2() * 2.0 - 1.0;
    let (side, share) = (from_centre.signum().as_ivec2(), from_centre.abs());
    let around = [IVec2::ZERO, side.with_y(0), side.with_x(0), side].map(|it| cell + it);

    scene.follow_edits();
    let has_snapshots = scene.has_snapshots(CellRect::of_cell(cell));
    let added = if lights && !scene.has_snapshots(CellRect::of_cell(cell).grown(1)) {
        around.map(|it| scene.added_light(it))
    } else {
        read(scene, around, Sources::blended(lights))
    };
    // Snapshots are not blended.
    let flat = has_snapshots.then(|| Vec3A::from(read(scene, around, Sources::SNAPSHOTS)[0]));
    let [own, beside, below, diagonal] = std::array::from_fn(|index| Cell {
        light: added[index].into(),
        open: f32::from(!scene.obstacles().cells().contains(around[index])),
    });
    let sample = |others: [Cell; 3]| {
        let blend = if own.open > 0.0 {
            blend_floor
        } else {
            blend_wall
        };
        let blended = blend(own.light, others);
        stored(flat.map_or(blended, |flat| {
            (scene.overlap()).combine_colors(flat, blended.max(Vec3A::ZERO))
                + blended.min(Vec3A::ZERO)
        }))
    };
    let inner = sample([own; 3]).lerp(sample([beside, own, beside]), share.x);
    let outer = sample([own, below, below]).lerp(sample([beside, below, diagonal]), share.x);
    inner.lerp(outer, share.y)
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
