use glam::IVec2;

use super::{CHUNK_SIDE, ChunkBits, bits_between};

/// The cells from `min` up to, but not including, `max`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CellRect {
    /// The first cell.
    pub min: IVec2,
    /// One past the last cell, on both axes.
    pub max: IVec2,
}

impl CellRect {
    /// No cells.
    pub const EMPTY: Self = Self::new(IVec2::ZERO, IVec2::ZERO);

    /// The cells from `min` up to, but not including, `max`.
    #[inline]
    pub const fn new(min: IVec2, max: IVec2) -> Self {
        Self { min, max }
    }

    /// Just `cell`.
    #[inline]
    pub fn of_cell(cell: IVec2) -> Self {
        Self::new(cell, cell + 1)
    }

    /// The cells of square number `block`, when the grid is cut into squares of `side` cells.
    #[inline]
    pub fn of_block(block: IVec2, side: i32) -> Self {
        Self::new(block * side, (block + 1) * side)
    }

    /// The cells of the squares of `side` cells that this rectangle numbers.
    #[inline]
    pub fn scaled(self, side: i32) -> Self {
        Self::new(self.min * side, self.max * side)
    }

    /// The squares of `side` cells, a power of two, that hold a cell of this rectangle.
    #[inline]
    pub fn blocks(self, side: i32) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let shift = side.ilog2();
        Self::new(self.min >> shift, ((self.max - 1) >> shift) + 1)
    }

    /// Each chunk that it touches, with the part that lies there.
    #[inline]
    pub fn by_chunk(self) -> impl Iterator<Item = (IVec2, Self)> {
        (self.blocks(CHUNK_SIDE).cells())
            .map(move |chunk| (chunk, self.intersection(Self::of_block(chunk, CHUNK_SIDE))))
    }

    /// Whether it holds no cell.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.max.cmple(self.min).any()
    }

    /// Its width and height.
    #[inline]
    pub fn size(self) -> IVec2 {
        (self.max - self.min).max(IVec2::ZERO)
    }

    /// How many cells it holds.
    #[inline]
    pub fn area(self) -> u64 {
        self.size().as_u64vec2().element_product()
    }

    /// Whether it holds `cell`.
    #[inline]
    pub fn contains(self, cell: IVec2) -> bool {
        (cell.cmpge(self.min) & cell.cmplt(self.max)).all()
    }

    /// Whether it holds every cell of `other`.
    #[inline]
    pub fn encloses(self, other: Self) -> bool {
        (other.min.cmpge(self.min) & other.max.cmple(self.max)).all() || other.is_empty()
    }

    /// Whether the two share a cell.
    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// The cells that both hold.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self::new(self.min.max(other.min), self.max.min(other.max))
    }

    /// The smallest rectangle that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::new(self.min.min(other.min), self.max.max(other.max)),
        }
    }

    /// The two rectangles, or the one around them if they share a cell.
    #[inline]
    pub(crate) fn with(self, other: Self) -> impl Iterator<Item = Self> {
        let (first, second) = if self.intersects(other) {
            (self.union(other), None)
        } else {
            (self, Some(other))
        };
        std::iter::once(first).chain(second)
    }

    /// With `margin` more cells on every side. An empty rectangle stays empty.
    #[inline]
    pub fn grown(self, margin: i32) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        Self::new(self.min - margin, self.max + margin)
    }

    /// Moved by `offset`.
    #[inline]
    pub fn moved(self, offset: IVec2) -> Self {
        Self::new(self.min + offset, self.max + offset)
    }

    /// Its cells in `chunk`.
    pub(crate) fn bits_in(self, chunk: IVec2) -> ChunkBits {
        let Self { min, max } = self.moved(-chunk * CHUNK_SIDE);
        std::array::from_fn(|y| {
            bits_between(min.x, max.x) * u32::from((min.y..max.y).contains(&(y as i32)))
        })
    }

    /// The first cell of each row.
    #[inline]
    pub fn row_starts(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..self.max.y).map(move |y| self.min.with_y(y))
    }

    /// Its cells, row by row.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..self.max.y)
            .flat_map(move |y| (self.min.x..self.max.x).map(move |x| IVec2::new(x, y)))
    }

    /// The place of `cell` in [`Self::cells`].
    #[inline]
    pub fn index_of(self, cell: IVec2) -> usize {
        let offset = cell - self.min;
        offset.y as usize * (self.max.x - self.min.x) as usize + offset.x as usize
    }
}
