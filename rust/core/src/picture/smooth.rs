//! Blends cell light with its neighbours', without carrying it through a wall.

use glam::{IVec2, Vec3A};

use crate::grid::CellRect;
use crate::scene::Scene;

/// The texels along each side of a cell in a smooth picture.
pub const TEXELS_A_CELL: i32 = 3;

#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    light: Vec3A,
    /// 1 for an open cell, and 0 for an obstacle.
    open: f32,
}

/// A copy of some cells and of their neighbours.
#[derive(Clone, Debug, Default)]
pub struct Smoother {
    area: CellRect,
    cells: Vec<Cell>,
}

impl Smoother {
    pub fn read(&mut self, scene: &mut Scene, area: CellRect) {
        self.area = area.grown(1);
        self.cells.clear();
        let obstacles = scene.obstacles().cells();
        self.cells.extend(self.area.cells().map(|cell| Cell {
            light: Vec3A::ZERO,
            open: f32::from(!obstacles.contains(cell)),
        }));
        scene.read_added_light(self.area, |start, run| {
            for (cell, &light) in self.cells[self.area.index_of(start)..].iter_mut().zip(run) {
                cell.light = light.into();
            }
        });
    }

    /// Calls `put` with each texel of `cell`, which must be among those read.
    #[inline]
    pub fn paint_cell(&self, cell: IVec2, mut put: impl FnMut(IVec2, Vec3A)) {
        let at = |offset| self.cells[self.area.index_of(cell + offset)];
        let own = at(IVec2::ZERO);
        for y in -1..=1 {
            for x in -1..=1 {
                // The cells that touch the texel. On a side or in the centre, some are the same.
                let offset = IVec2::new(x, y);
                let others = [at(offset.with_y(0)), at(offset.with_x(0)), at(offset)];
                let blend = if own.open > 0.0 {
                    blend_floor
                } else {
                    blend_wall
                };
                put(offset + 1, blend(own.light, others));
            }
        }
    }
}

/// The mean of the open cells that are joined to this one without crossing an obstacle.
#[inline]
fn blend_floor(own: Vec3A, [beside, below, diagonal]: [Cell; 3]) -> Vec3A {
    let joined = diagonal.open * beside.open.max(below.open);
    let sum = own + beside.light * beside.open + below.light * below.open + diagonal.light * joined;
    sum / (1.0 + beside.open + below.open + joined)
}

/// The harmonic mean, which is 0 if any cell is dark. So a dark wall stays wholly dark, and a lit
/// one fades toward its far side.
#[inline]
fn blend_wall(own: Vec3A, others: [Cell; 3]) -> Vec3A {
    let inverse = |light: Vec3A| light.max(Vec3A::splat(1e-20)).recip();
    let sum = (others.iter()).fold(inverse(own), |sum, other| sum + inverse(other.light));
    4.0 / sum + own.min(Vec3A::ZERO)
}
