//! The colours of the tiles, layer by layer.

use glam::{IVec2, U8Vec4, Vec3, Vec4};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::grid::{BitGrid, CHUNK_SIDE, chunk_of, within_chunk};

const SIDE: usize = CHUNK_SIDE as usize;

/// Names a layer of tiles. A greater one lies on top.
pub type LayerOrder = i128;

#[derive(Clone, Debug)]
struct Layer {
    order: LayerOrder,
    tile_count: usize,
    /// A cell with no tile has an alpha of 0.
    colors: Box<[[U8Vec4; SIDE]; SIDE]>,
}

#[derive(Clone, Debug, Default)]
pub struct Albedos {
    /// Each chunk's layers, from the lowest.
    chunks: FxHashMap<IVec2, SmallVec<[Layer; 2]>>,
    /// The cells that have a tile on some layer.
    pub tiled: BitGrid,
    /// Counts the changes of those.
    pub tiled_revision: u64,
}

impl Albedos {
    /// Tells whether that changed anything.
    pub fn set(&mut self, cell: IVec2, order: LayerOrder, color: U8Vec4) -> bool {
        let (layers, (x, y)) = (
            self.chunks.entry(chunk_of(cell)).or_default(),
            within_chunk(cell),
        );
        let index = layers
            .binary_search_by_key(&order, |it| it.order)
            .unwrap_or_else(|index| {
                layers.insert(
                    index,
                    Layer {
                        order,
                        tile_count: 0,
                        colors: Box::default(),
                    },
                );
                index
            });
        let layer = &mut layers[index];
        let before = std::mem::replace(&mut layer.colors[y][x], color);
        layer.tile_count = layer.tile_count + usize::from(color.w > 0) - usize::from(before.w > 0);
        if layer.tile_count == 0 {
            layers.remove(index);
        }
        let has_tile = layers.iter().any(|it| it.colors[y][x].w > 0);
        if layers.is_empty() {
            self.chunks.remove(&chunk_of(cell));
        }
        self.tiled_revision += u64::from(self.tiled.set(cell, has_tile));
        before != color
    }

    /// The colour of the tiles of `cell`, each over those below it. With none it is white.
    pub fn get(&self, cell: IVec2) -> Vec3 {
        let (layers, (x, y)) = (self.chunks.get(&chunk_of(cell)), within_chunk(cell));
        let colors = layers
            .into_iter()
            .flatten()
            .map(|it| it.colors[y][x].as_vec4() / 255.0);
        let blend = colors.fold(Vec4::ZERO, |below, it| below.lerp(it.with_w(1.0), it.w));
        if blend.w > 0.0 {
            blend.truncate() / blend.w
        } else {
            Vec3::ONE
        }
    }
}
