//! How tall obstacles stand, and which points of the art are their faces and tops.
//! `heights.gdshaderinc` finds the same.

use glam::{DVec2, IVec2, Vec2};

use super::Obstacles;
use crate::grid::{CellRect, cell_at};

/// A face takes the light of the ground this far below its foot, in units of height.
pub const FOOT: f32 = 0.02;
/// In cell light, a foot that lies in an obstacle cell moves on by this, at most twice.
pub const FOOT_STEP: f32 = 0.5;
/// A face is looked for in steps of this. A narrower gap in a solid may be passed over.
const SEARCH_STEP: f32 = 0.125;
/// A face is this much taller than its obstacle, so that rounding leaves no gap below the top.
pub const FACE_SLACK: f32 = 0.004;

/// How the art shows the height of obstacles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Faces {
    /// It is flat, or a side view.
    #[default]
    None,
    /// The lowest part of each solid is its front face, and the rest is its top.
    Inside,
    /// The outlines are footprints, and the art stands above them.
    Above,
}

/// The obstacles that have no height of their own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walls {
    /// How tall they stand, up to [`crate::limits::MAX_HEIGHT`].
    pub height: f32,
    /// How the art shows that, for low obstacles too.
    pub faces: Faces,
    /// Where the art has a point that is one unit lower. It is `(1, 1)` on an isometric grid.
    pub down: Vec2,
}

impl Default for Walls {
    fn default() -> Self {
        Self {
            height: 1.0,
            faces: Faces::None,
            down: Vec2::Y,
        }
    }
}

/// What the art has at a point, under [`Faces::Inside`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Surface {
    /// The ground.
    Ground,
    /// A face, which takes the light and the fog of the ground at this foot.
    Face(DVec2),
    /// A top. It is lit from behind where it is drawn, and from the front as at this other point.
    Top(DVec2),
}

impl Surface {
    /// The points whose light and fog it has, if it lies at `position`.
    pub fn points(self, position: DVec2) -> impl Iterator<Item = DVec2> {
        let (first, second) = match self {
            Self::Ground => (position, None),
            Self::Face(foot) => (foot, None),
            Self::Top(front) => (position, Some(front)),
        };
        std::iter::once(first).chain(second)
    }
}

impl Obstacles {
    /// How tall walls stand.
    #[inline]
    pub fn walls(&self) -> Walls {
        self.walls
    }

    /// The height of what stands at `position`, or 0 on open ground.
    pub(crate) fn elevation(&self, position: DVec2) -> f32 {
        let (cell, mask) = (cell_at(position), self.walls_mask());
        let mut is_wall =
            self.full.contains(cell) && (!self.has_lows() || self.is_filled(cell, mask));
        if !is_wall && self.has_shapes() {
            self.each_shape_for(CellRect::of_cell(cell), mask, |_, it| {
                is_wall |= it.outline.is_solid() && self.is_inside(it, position);
            });
        }
        (self.walls.height * f32::from(is_wall)).max(self.low_elevation(position))
    }

    /// What a query about `position` is about. Only under [`Faces::Inside`] can that be other than the
    /// ground. The foot of a face is in an open cell if it is `for_cells`.
    #[inline]
    pub fn surface_at(&self, position: DVec2, for_cells: bool) -> Surface {
        if self.walls.faces == Faces::Inside {
            self.find_surface(position, for_cells)
        } else {
            Surface::Ground
        }
    }

    fn find_surface(&self, position: DVec2, for_cells: bool) -> Surface {
        let height = self.elevation(position);
        if height == 0.0 {
            return Surface::Ground;
        }
        let below = |drop: f32| position + (self.walls.down * drop).as_dvec2();
        let is_outside = |drop: f32| self.elevation(below(drop)) < height;
        let steps = (1..=((height + FACE_SLACK) / SEARCH_STEP).ceil() as i32)
            .map(|it| (it as f32 * SEARCH_STEP).min(height + FACE_SLACK));
        let Some(mut outside) = steps.into_iter().find(|&it| is_outside(it)) else {
            return Surface::Top(below(height));
        };
        let mut inside = (outside - SEARCH_STEP).max(0.0);
        while outside - inside > FOOT / 16.0 {
            let middle = inside.midpoint(outside);
            *if is_outside(middle) {
                &mut outside
            } else {
                &mut inside
            } = middle;
        }
        let mut drop = outside + FOOT;
        for _ in 0..2 {
            drop += FOOT_STEP
                * f32::from(for_cells && self.solid.contains(self.tiling.cell_at(below(drop))));
        }
        Surface::Face(below(drop))
    }

    /// `area`, with the ground whose light the faces and tops there can take.
    pub fn with_feet(&self, area: CellRect) -> CellRect {
        if self.walls.faces == Faces::None {
            return area;
        }
        let drop: IVec2 = (self.walls.down * (self.tallest() + 1.0))
            .round()
            .as_ivec2();
        area.union(area.moved(drop).grown(1))
    }
}
