//! The light of a view, as textures for an engine's shaders to draw.

mod canvas;
mod cell_lists;
mod fog;
mod listing;
mod pixel_pass;
mod point;
mod smooth;
mod tables;

pub use cell_lists::LIST_WIDTH;
pub use point::{Sampler, Tone};
pub use smooth::TEXELS_A_CELL;
pub use tables::Tables;

use glam::{IVec2, Vec3, Vec4};

use crate::grid::CellRect;
use crate::scene::Scene;
use canvas::Canvas;
use cell_lists::CellLists;
use listing::Lister;
use smooth::Smoother;

/// A texel's light is its colour, from 0 to 1, times its alpha's byte over this.
pub const ALPHA_OF_ONE: f32 = 8.0;
/// The most that a picture's `max_brightness` can be.
pub const MAX_BRIGHTNESS: f32 = 16.0;

/// How texels stand for cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// One texel for each square of this many cells a side, a power of two.
    Blocks(i32),
    /// [`TEXELS_A_CELL`] texels a side for each cell, to be blended within the cell: its corners,
    /// the middles of its sides and its centre.
    Smooth,
    /// Texels as for `Smooth`, and for each cell a list of the lights to work out at every pixel.
    Pixels,
}

/// Everything but the scene that decides a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    /// The cells shown. For [`Detail::Blocks`], whole blocks.
    pub area: CellRect,
    /// How texels stand for cells.
    pub detail: Detail,
    /// The light that every cell has.
    pub ambient: Vec3,
    /// Light above this will not be shown.
    pub max_brightness: f32,
    /// Whether the lists hold every light with its height, for normal maps.
    pub for_materials: bool,
    /// Whether [`Detail::Pixels`] puts a light into the texels wherever they show it as well.
    pub sums_even_light: bool,
    /// Whether two more layers of texels lie below the light: what is visible and explored, as red
    /// and green, and the most light that each cell may show.
    pub shows_fog: bool,
}

impl Framing {
    /// The cells along each side of a block.
    pub fn block_side(&self) -> i32 {
        if let Detail::Blocks(side) = self.detail {
            side
        } else {
            1
        }
    }

    /// The texels along each side of a block.
    pub fn block_texels(&self) -> i32 {
        if matches!(self.detail, Detail::Blocks(_)) {
            1
        } else {
            TEXELS_A_CELL
        }
    }

    /// The width and height in texels, with all its layers.
    pub fn size(&self) -> IVec2 {
        let layers = IVec2::new(1, if self.shows_fog { 3 } else { 1 });
        self.area.size() / self.block_side() * self.block_texels() * layers
    }

    /// Whether each cell has a list of lights.
    pub fn has_lists(&self) -> bool {
        self.detail == Detail::Pixels || self.for_materials && self.block_side() == 1
    }
}

/// One view's light. It is kept from frame to frame, and only what changed is painted again.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    framing: Option<Framing>,
    texels: Vec<[u8; 4]>,
    lists: CellLists,
    lister: Lister,
    smoother: Smoother,
}

impl Picture {
    /// Its RGBA texels, row by row.
    pub fn texels(&self) -> &[[u8; 4]] {
        &self.texels
    }

    /// Appends a header for each cell, and then the lists. `light.gdshaderinc` gives the format.
    pub fn write_lists(&self, out: &mut Vec<Vec4>) {
        self.lists.write(out);
    }

    /// Paints what changed, or all for a new framing, and tells whether it painted any. Each
    /// picture of one scene needs a small `number` of its own.
    pub fn update(
        &mut self,
        scene: &mut Scene,
        framing: Framing,
        number: usize,
        tables: &mut Tables,
    ) -> bool {
        let mut cells = scene.take_changed(number, framing.area, framing.shows_fog);
        if self.framing.replace(framing) != Some(framing) {
            cells = framing.area;
            self.texels
                .resize(framing.size().element_product() as usize, [0; 4]);
            self.lists.reframe(if framing.has_lists() {
                cells
            } else {
                CellRect::EMPTY
            });
        }
        if cells.is_empty() {
            return false;
        }
        if framing.has_lists() {
            self.lister
                .list(scene, &framing, cells, &mut self.lists, tables);
        }
        let mut canvas = Canvas::new(framing, &mut self.texels);
        let (side, blocks) = (framing.block_side(), cells.blocks(framing.block_side()));
        match framing.detail {
            Detail::Blocks(1) => scene.read_added_light(cells, |start, run| {
                for (&light, x) in run.iter().zip(0..) {
                    canvas.put_light(start + IVec2::X * x, [[light.into()]]);
                }
            }),
            Detail::Blocks(_) => {
                for (_, part) in blocks.by_chunk() {
                    let is_lit = scene.may_be_lit(part.scaled(side));
                    for block in part.cells() {
                        let light = is_lit.then(|| scene.added_light(block * side + side / 2));
                        canvas.put_light(block, [[light.unwrap_or_default().into()]]);
                    }
                }
            }
            Detail::Smooth => {
                self.smoother.read_scene(scene, cells);
                cells
                    .cells()
                    .for_each(|cell| canvas.put_light(cell, self.smoother.texels_of(cell)));
            }
            Detail::Pixels => cells
                .cells()
                .for_each(|cell| canvas.put_light(cell, self.lister.summed(cell))),
        }
        if framing.shows_fog {
            fog::paint(scene, &framing, blocks, &mut self.lists, &mut canvas);
        }
        true
    }
}

/// Texels that are blended need room above the limit, or the blend would fall below it too soon.
fn texel_limit(max_brightness: f32, blends: bool) -> f32 {
    (max_brightness * if blends { 4.0 } else { 1.0 }).min(255.0 / ALPHA_OF_ONE)
}
