//! Blends cell light with its neighbours', without carrying it through a wall.

use glam::{IVec2, Vec3, Vec3A};

use crate::grid::{BitGrid, CellRect, cells_of_rows, chunk_of};
use crate::light::{Overlap, Planes};
use crate::scene::{Scene, Sources};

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
    /// The light of snapshots, which is not blended. It is empty if there is none.
    flat: Vec<Vec3A>,
    overlap: Overlap,
}

impl Smoother {
    /// Makes ready for the texels of `area`, with no light.
    pub fn reset(&mut self, obstacles: &BitGrid, area: CellRect) {
        self.area = area.grown(1);
        self.flat.clear();
        self.cells.clear();
        self.cells.resize(
            self.area.area() as usize,
            Cell {
                light: Vec3A::ZERO,
                open: 1.0,
            },
        );
        for (_, square) in self.area.moved(-self.area.min).by_chunk() {
            let (corner, within) = (
                self.area.min + square.min,
                square.bits_in(chunk_of(square.min)),
            );
            let mut walls = obstacles.window(corner);
            walls
                .iter_mut()
                .zip(within)
                .for_each(|(row, within)| *row &= within);
            cells_of_rows(corner, &walls)
                .for_each(|cell| self.cells[self.area.index_of(cell)].open = 0.0);
        }
    }

    /// Takes the light from planes that hold the area and its neighbours.
    pub fn read_planes(&mut self, planes: &Planes) {
        self.area
            .row_starts()
            .for_each(|start| self.set_run(start, planes.row(start)));
    }

    /// Takes all the light of `area`.
    pub fn read_scene(&mut self, scene: &mut Scene, area: CellRect) {
        if scene.has_snapshots(area) {
            return self.read_anew(scene, area, true);
        }
        self.reset(scene.obstacles().cells(), area);
        scene.read_added_light(self.area, |start, run| {
            self.set_run(start, run.iter().copied())
        });
    }

    /// Takes the light of `area` that comes from no direction, if there is any, and tells whether so.
    pub fn read_undirected(&mut self, scene: &mut Scene, area: CellRect) -> bool {
        let is_lit = scene.has_snapshots(area) || scene.has_spread_light(area.grown(1));
        if is_lit {
            self.read_anew(scene, area, false);
        }
        is_lit
    }

    #[inline]
    pub fn texels_of(&self, cell: IVec2) -> CellTexels {
        let mut texels = CellTexels::default();
        for (row, y) in texels.iter_mut().zip(-1..) {
            for (texel, x) in row.iter_mut().zip(-1..) {
                *texel = self.texel(cell, IVec2::new(x, y));
            }
        }
        texels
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
        let blended = if own.open > 0.0 {
            blend_floor(own.light, others)
        } else {
            blend_wall(own.light, others)
        };
        let flat = self.flat.get(self.area.index_of(cell));
        flat.map_or(blended, |&flat| {
            self.overlap.combine_colors(flat, blended.max(Vec3A::ZERO)) + blended.min(Vec3A::ZERO)
        })
    }

    fn read_anew(&mut self, scene: &mut Scene, area: CellRect, lights: bool) {
        scene.follow_edits();
        self.reset(scene.obstacles().cells(), area);
        self.read_planes(scene.shine(
            self.area,
            Sources {
                spread: true,
                snapshots: false,
                lights,
            },
        ));
        if scene.has_snapshots(area) {
            self.overlap = scene.overlap();
            let planes = scene.shine(
                self.area,
                Sources {
                    spread: false,
                    snapshots: true,
                    lights: false,
                },
            );
            for start in self.area.row_starts() {
                (self.flat).extend(
                    planes
                        .row(start)
                        .take(self.area.size().x as usize)
                        .map(Vec3A::from),
                );
            }
        }
    }

    /// Sets the light of a run of cells in one row.
    #[inline]
    fn set_run(&mut self, start: IVec2, run: impl Iterator<Item = Vec3>) {
        let width = (self.area.max.x - start.x) as usize;
        for (cell, light) in self.cells[self.area.index_of(start)..][..width]
            .iter_mut()
            .zip(run)
        {
            cell.light = light.into();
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
