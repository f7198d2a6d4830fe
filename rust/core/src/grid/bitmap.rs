use glam::IVec2;

use super::{
    BitGrid, CHUNK_SIDE, CellRect, ChunkBits, ChunkPart, bits_between, columns_from, set_bits,
    within_chunk,
};

/// A bit for each cell of one rectangle, in rows of whole words.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bitmap {
    area: CellRect,
    words: Vec<u32>,
}

impl Bitmap {
    /// Makes it hold `area`, widened on the right to whole words, with no cell set.
    pub fn reset(&mut self, area: CellRect) {
        let width = (area.size().x as u32).next_multiple_of(u32::BITS) as i32;
        self.area = CellRect::new(area.min, area.max.with_x(area.min.x + width));
        self.words.clear();
        (self.words).resize(self.row_words() * area.size().y as usize, 0);
    }

    /// As [`Self::reset`], with the cells that `grid` has there.
    pub fn read(&mut self, grid: &BitGrid, area: CellRect) {
        self.reset(area);
        let row_words = self.row_words();
        let bands = self.words.chunks_mut(row_words * CHUNK_SIDE as usize);
        for (band, y) in bands.zip(0..) {
            for x in 0..row_words {
                let window = grid.window(area.min + IVec2::new(x as i32, y) * CHUNK_SIDE);
                for (row, bits) in band.chunks_mut(row_words).zip(window) {
                    row[x] = bits;
                }
            }
        }
    }

    #[inline]
    pub fn area(&self) -> CellRect {
        self.area
    }

    #[inline]
    pub fn row_words(&self) -> usize {
        (self.area.size().x / CHUNK_SIDE) as usize
    }

    /// All its rows, from the top.
    #[inline]
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    #[inline]
    pub fn words_mut(&mut self) -> &mut [u32] {
        &mut self.words
    }

    #[inline]
    pub fn row(&self, y: i32) -> &[u32] {
        &self.words[(y - self.area.min.y) as usize * self.row_words()..][..self.row_words()]
    }

    #[inline]
    pub fn row_mut(&mut self, y: i32) -> &mut [u32] {
        let row_words = self.row_words();
        &mut self.words[(y - self.area.min.y) as usize * row_words..][..row_words]
    }

    /// The 32 cells from `start`, which it holds, as bits.
    #[inline]
    pub fn bits_from(&self, start: IVec2) -> u32 {
        let (row, x) = (self.row(start.y), (start.x - self.area.min.x) as usize);
        let next = row.get(x / 32 + 1).copied().unwrap_or(0);
        columns_from(x % 32, row[x / 32], next)
    }

    #[inline]
    pub fn contains(&self, cell: IVec2) -> bool {
        self.area.contains(cell) && self.bits_from(cell) & 1 != 0
    }

    /// The cells that are set, row by row.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> {
        self.area.row_starts().flat_map(|start| {
            let words = self.row(start.y).iter().zip((start.x..).step_by(32));
            words.flat_map(move |(&word, left)| set_bits(word).map(move |x| start.with_x(left + x)))
        })
    }

    /// What it holds in the chunks that `area` touches, once it is moved by `offset`.
    pub fn parts(&self, offset: IVec2, area: CellRect) -> impl Iterator<Item = ChunkPart> {
        let chunks = area.blocks(CHUNK_SIDE).scaled(CHUNK_SIDE);
        (self.area.moved(offset).intersection(chunks).by_chunk()).map(move |(chunk, held)| {
            let ((x, top), mut bits) = (within_chunk(held.min), ChunkBits::default());
            for (row, start) in bits[top..].iter_mut().zip(held.row_starts()) {
                *row = self.bits_from(start - offset) << x;
            }
            ChunkPart {
                chunk,
                rows: top..top + held.size().y as usize,
                bits,
            }
        })
    }

    /// Sets those of `cells` that it holds.
    pub fn fill(&mut self, cells: CellRect) {
        let CellRect { min, max } = cells.intersection(self.area).moved(-self.area.min);
        let row_words = self.row_words();
        for y in min.y..max.y {
            for word in min.x >> 5..(max.x + 31) >> 5 {
                self.words[y as usize * row_words + word as usize] |=
                    bits_between(min.x - 32 * word, max.x - 32 * word);
            }
        }
    }

    /// Sets the cells of `bits`, which count from `start`, as far as it holds them.
    #[inline]
    pub fn insert_bits(&mut self, start: IVec2, bits: u32) {
        let x = (start.x - self.area.min.x) as usize;
        let wide = u64::from(bits) << (x % 32);
        for (word, shift) in self.row_mut(start.y)[x / 32..].iter_mut().zip([0, 32]) {
            *word |= (wide >> shift) as u32;
        }
    }

    /// Whether any cell of `cells` is set.
    #[inline]
    pub fn any_in(&self, cells: CellRect) -> bool {
        let CellRect { min, max } = cells.intersection(self.area).moved(-self.area.min);
        let (row_words, mut found) = (self.row_words(), 0);
        for word in min.x >> 5..(max.x + 31) >> 5 {
            let wanted = bits_between(min.x - 32 * word, max.x - 32 * word);
            for y in min.y..max.y {
                found |= self.words[y as usize * row_words + word as usize] & wanted;
            }
        }
        found != 0
    }

    /// Swaps left and right.
    pub fn mirror(&mut self) {
        let row_words = self.row_words();
        self.words.chunks_mut(row_words).for_each(<[u32]>::reverse);
        (self.words.iter_mut()).for_each(|word| *word = word.reverse_bits());
    }

    /// Makes it `other`, with the eight neighbours of each cell added.
    pub fn dilate_from(&mut self, other: &Self) {
        self.reset(other.area);
        let row_words = self.row_words();
        for (index, &word) in other.words.iter().enumerate() {
            let above = other.words.get(index.wrapping_sub(row_words)).unwrap_or(&0);
            self.words[index] = word | above | other.words.get(index + row_words).unwrap_or(&0);
        }
        for row in self.words.chunks_mut(row_words) {
            let mut left = 0;
            for x in 0..row_words {
                let (word, right) = (row[x], row.get(x + 1).unwrap_or(&0));
                row[x] = word | word << 1 | word >> 1 | left >> 31 | right << 31;
                left = word;
            }
        }
    }
}
