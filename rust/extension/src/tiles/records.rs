//! A layer's `tile_map_data`: a version, and then a record for each cell.

use godot::classes::TileMapLayer;
use godot::prelude::*;
use tile_lighter_core::glam::IVec2;

use super::tile_table::Tile;

type Record = [u8; 12];

pub struct Records(PackedByteArray);

impl Records {
    pub fn of(layer: &TileMapLayer) -> Self {
        Self(layer.get_tile_map_data_as_array())
    }

    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (IVec2, Tile)> {
        self.all().iter().map(|&record| decode(record))
    }

    /// Gives `set` the edits that turn `before` into these. `None` erases a cell.
    ///
    /// A layer keeps its cells in the order in which they came, so there are seldom more than needed.
    pub fn each_edit(&self, before: &Self, mut set: impl FnMut(IVec2, Option<Tile>)) {
        let mut left = self.all();
        if left == before.all() {
            return;
        }
        for &old in before.all() {
            let same_cell = left.split_first().filter(|(new, _)| new[..4] == old[..4]);
            if same_cell.is_none_or(|(&new, _)| new != old) {
                set(decode(old).0, same_cell.map(|(&new, _)| decode(new).1));
            }
            left = same_cell.map_or(left, |(_, rest)| rest);
        }
        for (cell, tile) in left.iter().map(|&record| decode(record)) {
            set(cell, Some(tile));
        }
    }

    fn all(&self) -> &[Record] {
        self.0.as_slice().get(2..).unwrap_or_default().as_chunks().0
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
