//! The levels of one floor's flooded cells, and the sources among them.

use glam::IVec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Levels, STEPS};
use crate::grid::{CHUNK_SIDE, CellRect, ChunkBits, Tiling, bits_between, chunk_of, within_chunk};

pub const SIDE: usize = CHUNK_SIDE as usize;
/// The cells of a *span*: half a row of a chunk, whose levels fill one vector.
pub const SPAN: usize = 16;
/// Dark chunks are freed once there are this many chunks more than twice those last found lit. About 1 MB.
const SPARE_CHUNKS: usize = 256;

/// A bit for each span of a chunk: the rows of its left half, and then those of its right half.
pub type Spans = u64;

/// The spans that hold `area`, which lies in one chunk.
pub fn spans_of(area: CellRect) -> Spans {
    let ((x, y), size) = (within_chunk(area.min), area.size());
    let rows = Spans::from(bits_between(y as i32, y as i32 + size.y));
    (rows * Spans::from(x < SPAN)) | ((rows << SIDE) * Spans::from(x + size.x as usize > SPAN))
}

#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub struct Chunk {
    pub levels: [[Levels; SIDE]; SIDE],
    /// The cells that have seeds.
    pub seeded: ChunkBits,
    /// The cells that the sky falls on.
    pub under_sky: ChunkBits,
}

/// The levels that lamps give to cells outright.
pub type Seeds = FxHashMap<IVec2, SmallVec<[Levels; 2]>>;

#[derive(Clone, Debug, Default)]
pub struct Field {
    chunks: FxHashMap<IVec2, Box<Chunk>>,
    seeds: Seeds,
    /// How many chunks the last sweep left.
    swept_count: usize,
}

impl Field {
    #[inline]
    pub fn chunk(&self, place: IVec2) -> Option<&Chunk> {
        self.chunks.get(&place).map(Box::as_ref)
    }

    #[inline]
    pub fn chunk_mut(&mut self, place: IVec2) -> &mut Chunk {
        self.chunks.entry(place).or_default()
    }

    /// The chunk at `place` if there is one, those beside it in the order of [`STEPS`], and the seeds.
    #[inline]
    pub fn around(
        &mut self,
        place: IVec2,
        tiling: Tiling,
    ) -> Option<(&mut Chunk, [Option<&Chunk>; 6], &Seeds)> {
        let [left, right, up, down, up_right, down_left] = STEPS.map(|step| place + step);
        let [own, beside @ ..] = if tiling.is_square() {
            let [own, left, right, up, down] = self
                .chunks
                .get_disjoint_mut([&place, &left, &right, &up, &down]);
            [own, left, right, up, down, None, None]
        } else {
            self.chunks
                .get_disjoint_mut([&place, &left, &right, &up, &down, &up_right, &down_left])
        };
        Some((own?, beside.map(|it| it.map(|it| &**it)), &self.seeds))
    }

    /// Tells whether there was a chunk at `place`.
    pub fn remove(&mut self, place: IVec2) -> bool {
        self.chunks.remove(&place).is_some()
    }

    pub fn places(&self) -> impl Iterator<Item = IVec2> {
        self.chunks.keys().copied()
    }

    /// Whether it has a chunk in `area`.
    pub fn touches(&self, area: CellRect) -> bool {
        let places = area.blocks(CHUNK_SIDE);
        if places.area() > self.chunks.len() as u64 {
            self.places().any(|it| places.contains(it))
        } else {
            places.cells().any(|it| self.chunks.contains_key(&it))
        }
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

    /// Takes out the sky, and leaves the lamps' light.
    pub fn clear_sky(&mut self) {
        for chunk in self.chunks.values_mut() {
            chunk.under_sky = ChunkBits::default();
            chunk
                .levels
                .as_flattened_mut()
                .iter_mut()
                .for_each(|it| it.w = 0);
        }
        self.sweep();
    }

    /// Frees the dark chunks if there may be many. Keeping some lets a lamp move without allocating.
    #[inline]
    pub fn sweep_if_due(&mut self) {
        if self.chunks.len() > 2 * self.swept_count + SPARE_CHUNKS {
            self.sweep();
        }
    }

    fn sweep(&mut self) {
        self.chunks.retain(|_, it| {
            it.seeded != [0; SIDE]
                || it.under_sky != [0; SIDE]
                || bytemuck::bytes_of(&it.levels) != [0; 4 * SIDE * SIDE]
        });
        self.swept_count = self.chunks.len();
    }
}
