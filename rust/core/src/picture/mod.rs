//! The light of a view, as texels for an engine to draw.

mod smooth;

pub use smooth::TEXELS_A_CELL;

use glam::{IVec2, Vec3, Vec3A};

use crate::grid::CellRect;
use crate::scene::Scene;

/// How texels stand for cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// One texel for each square of this many cells a side, a power of two.
    Blocks(i32),
    /// [`TEXELS_A_CELL`] texels a side for each cell, to be blended within the cell: its corners,
    /// the middles of its sides and its centre.
    Smooth,
}

/// Everything but the scene that decides a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    /// The cells shown. For [`Detail::Blocks`], whole blocks.
    pub area: CellRect,
    /// How texels stand for cells.
    pub detail: Detail,
    /// Whether the ambient light is included.
    pub with_ambient: bool,
}

impl Framing {
    /// The width and height in texels.
    pub fn size(&self) -> IVec2 {
        match self.detail {
            Detail::Blocks(side) => self.area.size() / side,
            Detail::Smooth => self.area.size() * TEXELS_A_CELL,
        }
    }
}

/// Turns a scene's light into texels. It keeps its buffers from call to call.
#[derive(Clone, Debug, Default)]
pub struct Painter {
    smoother: smooth::Smoother,
}

impl Painter {
    /// Calls `put` with the place and the light of each texel that shows a cell of `changed`.
    pub fn paint(
        &mut self,
        scene: &mut Scene,
        framing: Framing,
        changed: CellRect,
        mut put: impl FnMut(IVec2, Vec3A),
    ) {
        let ambient = Vec3A::from(scene.ambient()) * f32::from(framing.with_ambient);
        let mut put = |texel, added: Vec3A| put(texel, (ambient + added).max(Vec3A::ZERO));
        let Framing { area, detail, .. } = framing;
        match detail {
            Detail::Blocks(1) => {
                scene.read_added_light(changed.intersection(area), |start, run| {
                    for (&light, x) in run.iter().zip(0..) {
                        put(start - area.min + IVec2::X * x, light.into());
                    }
                });
            }
            Detail::Blocks(side) => {
                let blocks = changed.intersection(area).blocks(side);
                for (_, part) in blocks.by_chunk() {
                    let lit = scene.may_be_lit(CellRect::new(part.min * side, part.max * side));
                    for block in part.cells() {
                        let middle = block * side + side / 2;
                        let light = if lit {
                            scene.added_light(middle)
                        } else {
                            Vec3::ZERO
                        };
                        put(block - area.min / side, light.into());
                    }
                }
            }
            Detail::Smooth => {
                let cells = changed.grown(1).intersection(area);
                self.smoother.read(scene, cells);
                for cell in cells.cells() {
                    let corner = (cell - area.min) * TEXELS_A_CELL;
                    (self.smoother).paint_cell(cell, |offset, light| put(corner + offset, light));
                }
            }
        }
    }
}
