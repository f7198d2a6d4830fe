//! Lets light and sight sink further into solids than the first cell.

use std::f32::consts::SQRT_2;

use glam::IVec2;

use super::{CellSet, Reach, WallShape};
use crate::grid::{BitGrid, Bitmap, Tiling};

/// How far light and sight sink into solids, in cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallDepth(pub f32);

impl Default for WallDepth {
    fn default() -> Self {
        Self(1.0)
    }
}

impl WallDepth {
    /// The rows of a solid that cell light reaches behind the first.
    #[inline]
    pub fn extra_rows(self) -> i32 {
        (self.0.ceil() as i32 - 1).max(0)
    }

    /// How much further a point can be from the face that lights it than at the default depth. Light
    /// spreads as far past the ends of a face as behind it.
    #[inline]
    pub fn extra_reach(self) -> i32 {
        (((self.0 - 1.0) * SQRT_2).ceil() as i32).max(0)
    }

    /// The depth for a face of this `thickness`, which is at most 1.
    #[inline]
    pub fn behind(self, thickness: f32) -> f32 {
        (thickness * self.0.max(1.0)).min(self.0)
    }

    /// Adds to `seen` the obstacles in reach that lie a few steps behind its own. Each step leads away
    /// from `source`, and none leaves the solid.
    #[inline]
    pub fn sink(
        self,
        obstacles: &BitGrid,
        shape: WallShape,
        source: IVec2,
        reach: Reach,
        seen: &mut CellSet,
    ) {
        if self.extra_rows() > 0 {
            sink(self.extra_rows(), obstacles, shape, source, reach, seen);
        }
    }
}

fn sink(
    rows: i32,
    obstacles: &BitGrid,
    shape: WallShape,
    source: IVec2,
    reach: Reach,
    seen: &mut CellSet,
) {
    let area = seen.bounds().grown(rows).intersection(reach.bounds(source));
    let [mut closed, mut sunk] = [(); 2].map(|()| Bitmap::default());
    closed.reset(area);
    sunk.reset(area);
    let mut front: Vec<_> = seen.cells().filter(|&it| obstacles.contains(it)).collect();
    front.iter().for_each(|&it| closed.insert_bits(it, 1));
    front.retain(|&it| it != source);
    for _ in 0..rows {
        for from in std::mem::take(&mut front) {
            let away = (from - source).signum();
            for step in (0..9).map(|it| IVec2::new(it % 3, it / 3) - 1) {
                let is_solid = |step: IVec2| obstacles.contains(from + step);
                let to = from + step;
                let leads_on = if shape == WallShape::Hexagon {
                    let steps = |cell: IVec2| Tiling::Hexagons.steps_to(cell - source);
                    Tiling::Hexagons.touches(step) && steps(to) > steps(from)
                } else {
                    (step * away).min_element() >= 0
                        && (is_solid(step.with_x(0)) || is_solid(step.with_y(0)))
                };
                if leads_on && reach.holds(to - source) && !closed.contains(to) && is_solid(step) {
                    closed.insert_bits(to, 1);
                    sunk.insert_bits(to, 1);
                    front.push(to);
                }
            }
        }
    }
    seen.extend(&sunk);
}
