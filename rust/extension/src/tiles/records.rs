//! A layer's `tile_map_data`: a version, and then a record for each cell.

use godot::classes::TileMapLayer;
use godot::prelude::*;
use tile_lighter_core::glam::IVec2;
use tile_lighter_core::grid::CellRect;

use super::tile_table::Tile;
use crate::input::ivec2;

type Record = [u8; 12];

/// The cells whose coordinates fit a record. A live layer can hold others, and those wrap round there.
const RECORDED_CELLS: CellRect =
    CellRect::new(IVec2::splat(i16::MIN as i32), IVec2::splat(1 << 15));
/// The source of a cell that was erased, and lingers.
const NO_SOURCE: u16 = u16::MAX;

#[derive(PartialEq)]
pub struct Records {
    bytes: PackedByteArray,
    /// The layer's used rectangle, if it has cells that wrap round.
    far_bounds: Option<Rect2i>,
}

impl Records {
    pub fn of(layer: &TileMapLayer) -> Self {
        let used = layer.get_used_rect();
        let first = ivec2(used.position);
        let last = first
            .wrapping_add(ivec2(used.size))
            .wrapping_sub(IVec2::ONE);
        let fits = RECORDED_CELLS.contains(first) && RECORDED_CELLS.contains(last);
        Self {
            bytes: layer.get_tile_map_data_as_array(),
            far_bounds: (!fits).then_some(used),
        }
    }

    pub fn len(&self) -> usize {
        self.all().len()
    }

    /// Visits the tiles of `layer`, which must not have changed since these were read.
    pub fn each_tile(&self, layer: &TileMapLayer, mut visit: impl FnMut(IVec2, Tile)) {
        let tiles = self.living().map(|&it| decode(it));
        if self.far_bounds.is_none() {
            return tiles.for_each(|(cell, tile)| visit(cell, tile));
        }
        // The layer lists its cells in the order of its records.
        for ((_, tile), cell) in tiles.zip(layer.get_used_cells().iter_shared()) {
            visit(ivec2(cell), tile);
        }
    }

    /// Whether [`Self::each_edit`] can tell how these differ from those `before`.
    pub fn can_compare_with(&self, before: &Self) -> bool {
        self.far_bounds.or(before.far_bounds).is_none() || self == before
    }

    /// Gives `set` the edits that turn `before` into these. `None` erases a cell.
    ///
    /// A layer keeps its cells in the order in which they came, so there are seldom more than needed.
    pub fn each_edit(&self, before: &Self, mut set: impl FnMut(IVec2, Option<Tile>)) {
        if self.all() == before.all() {
            return;
        }
        let mut left = self.living().peekable();
        for old in before.living() {
            let new = left.next_if(|new| new[..4] == old[..4]);
            if new != Some(old) {
                set(decode(*old).0, new.map(|&it| decode(it).1));
            }
        }
        left.map(|&it| decode(it))
            .for_each(|(cell, tile)| set(cell, Some(tile)));
    }

    fn living(&self) -> impl Iterator<Item = &Record> {
        self.all()
            .iter()
            .filter(|&&it| decode(it).1.source != NO_SOURCE)
    }

    fn all(&self) -> &[Record] {
        self.bytes
            .as_slice()
            .get(2..)
            .unwrap_or_default()
            .as_chunks()
            .0
    }
}

#[inline]
fn decode(record: Record) -> (IVec2, Tile) {
    let [x, y, source, atlas_x, atlas_y, alternative] =
        bytemuck::cast::<_, [u16; 6]>(record).map(u16::from_le);
    (
        IVec2::new((x as i16).into(), (y as i16).into()),
        Tile {
            source,
            atlas: [atlas_x, atlas_y],
            alternative,
        },
    )
}
