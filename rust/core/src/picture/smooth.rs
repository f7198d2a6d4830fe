//! Blends cell light with its neighbours', without carrying it through a wall.

use glam::{IVec2, Vec3, Vec3A};

use crate::grid::{BitGrid, CellRect};
use crate::scene::Scene;

/// The texels along each side of a cell in a smooth picture.
pub const TEXELS_A_CELL: i32 = 3;

pub type CellTexels = [[Vec3A; TEXELS_A_CELL as usize]; TEXELS_A_CELL as usize];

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
    /// Makes ready for the texels of `area`, with no light.
    pub fn reset(&mut self, obstacles: &BitGrid, area: CellRect) {
        self.area = area.grown(1);
        self.cells.clear();
        self.cells.extend(self.area.cells().map(|cell| Cell {
            light: Vec3A::ZERO,
            open: f32::from(!obstacles.contains(cell)),
        }));
    }

    /// Sets the light of a run of cells in one row.
    #[inline]
    pub fn set_run(&mut self, start: IVec2, run: impl Iterator<Item = Vec3>) {
        let width = (self.area.max.x - start.x) as usize;
        for (cell, light) in self.cells[self.area.index_of(start)..][..width]
            .iter_mut()
            .zip(run)
        {
            cell.light = light.into();
        }
    }

    pub fn read_scene(&mut self, scene: &mut Scene, area: CellRect) {
        self.reset(scene.obstacles().cells(), area);
        scene.read_added_light(self.area, |start, run| {
            self.set_run(start, run.iter().copied())
        });
    }

    #[inline]
    pub fn texels_of(&self, cell: IVec2) -> CellTexels {
        [-1, 0, 1].map(|y| [-1, 0, 1].map(|x| self.texel(cell, IVec2::new(x, y))))
    }

    /// The texel of `cell` that lies toward `side`.
    #[inline(always)]
    pub fn texel(&self, cell: IVec2, side: IVec2) -> Vec3A {
        let at = |offset| self.cells[self.area.index_of(cell + offset)];
        // The cells that touch the texel. On a side or in the centre, some are the same.
        let (own, others) = (
            at(IVec2::ZERO),
            [at(side.with_y(0)), at(side.with_x(0)), at(side)],
        );
        if own.open > 0.0 {
            blend_floor(own.light, others)
        } else {
            blend_wall(own.light, others)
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
