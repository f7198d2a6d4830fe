//! The levels of the flooded cells, and the sources among them.

use glam::IVec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Levels, STEPS};
use crate::grid::{CHUNK_SIDE, CellRect, ChunkBits, chunk_of, within_chunk};

pub const SIDE: usize = CHUNK_SIDE as usize;
/// About 1 MB.
const MOST_SPARE: usize = 256;

#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub struct Chunk {
    pub levels: [[Levels; SIDE]; SIDE],
    /// The cells that have seeds.
    seeded: ChunkBits,
    /// How many cells of each column, from the top, the sky falls on.
    pub sky_rows: [u8; SIDE],
}

#[derive(Clone, Debug, Default)]
pub struct Field {
    chunks: FxHashMap<IVec2, Box<Chunk>>,
    /// Some that went dark, so that a lamp which moves allocates nothing.
    #[allow(clippy::vec_box, reason = "the boxes move back into `chunks`")]
    spare: Vec<Box<Chunk>>,
    /// The levels that lamps give to cells outright.
    seeds: FxHashMap<IVec2, SmallVec<[Levels; 2]>>,
}

impl Field {
    #[inline]
    pub fn chunk(&self, place: IVec2) -> Option<&Chunk> {
        self.chunks.get(&place).map(Box::as_ref)
    }

    #[inline]
    pub fn chunk_mut(&mut self, place: IVec2) -> &mut Chunk {
        (self.chunks.entry(place)).or_insert_with(|| self.spare.pop().unwrap_or_default())
    }

    #[inline]
    pub fn get(&self, cell: IVec2) -> Levels {
        let (x, y) = within_chunk(cell);
        self.chunk(chunk_of(cell))
            .map_or(Levels::ZERO, |it| it.levels[y][x])
    }

    #[inline]
    pub fn set(&mut self, cell: IVec2, levels: Levels) {
        let (x, y) = within_chunk(cell);
        self.chunk_mut(chunk_of(cell)).levels[y][x] = levels;
    }

    /// The levels of `cell`, and those of its neighbours in the order of [`STEPS`].
    #[inline]
    pub fn around(&self, cell: IVec2) -> (Levels, [Levels; 4]) {
        let (x, y) = within_chunk(cell);
        match self.chunk(chunk_of(cell)) {
            Some(Chunk { levels, .. })
                if (1..SIDE - 1).contains(&x) && (1..SIDE - 1).contains(&y) =>
            {
                (
                    levels[y][x],
                    [
                        levels[y][x - 1],
                        levels[y][x + 1],
                        levels[y - 1][x],
                        levels[y + 1][x],
                    ],
                )
            }
            _ => (self.get(cell), STEPS.map(|step| self.get(cell + step))),
        }
    }

    /// What `cell` has whatever its neighbours have, under a sky of the level `sky`.
    #[inline]
    pub fn source(&self, cell: IVec2, sky: u8) -> Levels {
        let (x, y) = within_chunk(cell);
        self.chunk(chunk_of(cell)).map_or(Levels::ZERO, |chunk| {
            let sky = Levels::W * sky * u8::from(y < chunk.sky_rows[x].into());
            if chunk.seeded[y] >> x & 1 == 0 {
                return sky;
            }
            self.seeds[&cell].iter().copied().fold(sky, Levels::max)
        })
    }

    pub fn add_seed(&mut self, cell: IVec2, levels: Levels) {
        let (x, y) = within_chunk(cell);
        self.chunk_mut(chunk_of(cell)).seeded[y] |= 1 << x;
        self.seeds.entry(cell).or_default().push(levels);
    }

    pub fn remove_seed(&mut self, cell: IVec2, levels: Levels) {
        let (seeds, (x, y)) = (self.seeds.entry(cell).or_default(), within_chunk(cell));
        (seeds.iter().position(|&it| it == levels)).map(|index| seeds.swap_remove(index));
        if seeds.is_empty() {
            self.seeds.remove(&cell);
            self.chunk_mut(chunk_of(cell)).seeded[y] &= !(1 << x);
        }
    }

    /// Frees the chunks of `area` that are dark.
    pub fn trim(&mut self, area: CellRect) {
        let is_dark = |it: &Chunk| {
            it.seeded == [0; SIDE]
                && it.sky_rows == [0; SIDE]
                && bytemuck::bytes_of(&it.levels) == [0; 4 * SIDE * SIDE]
        };
        for place in area.blocks(CHUNK_SIDE).cells() {
            if self.chunk(place).is_some_and(is_dark) {
                let dark = self.chunks.remove(&place);
                self.spare
                    .extend(dark.filter(|_| self.spare.len() < MOST_SPARE));
            }
        }
    }
}
