use glam::IVec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::CellRect;

const SMALLEST_SIDE: i32 = 8;

type Bucket<T> = SmallVec<[(CellRect, T); 1]>;

/// Finds the items whose rectangles touch an area.
///
/// Each item is kept once, by its top left cell, in the finest of several grids whose squares are
/// as large as it is. So a huge item costs no more than a small one.
#[derive(Clone, Debug)]
pub struct AreaIndex<T> {
    levels: Vec<FxHashMap<IVec2, Bucket<T>>>,
}

impl<T> Default for AreaIndex<T> {
    fn default() -> Self {
        Self { levels: Vec::new() }
    }
}

impl<T> AreaIndex<T> {
    pub fn insert(&mut self, bounds: CellRect, item: T) {
        let (level, square) = place_of(bounds);
        if self.levels.len() <= level {
            self.levels.resize_with(level + 1, FxHashMap::default);
        }
        self.levels[level]
            .entry(square)
            .or_default()
            .push((bounds, item));
    }

    /// Removes one item that was inserted with these `bounds` and that `is_it` accepts.
    pub fn remove(&mut self, bounds: CellRect, is_it: impl Fn(&T) -> bool) -> Option<T> {
        let (level, square) = place_of(bounds);
        let squares = self.levels.get_mut(level)?;
        let bucket = squares.get_mut(&square)?;
        let index = (bucket.iter()).position(|(other, item)| is_it(item) && *other == bounds)?;
        let (_, item) = bucket.swap_remove(index);
        if bucket.is_empty() {
            squares.remove(&square);
        }
        Some(item)
    }

    /// Gives `item` new bounds.
    #[inline]
    pub fn relocate(&mut self, before: CellRect, after: CellRect, item: &T)
    where
        T: PartialEq,
    {
        if before != after
            && let Some(item) = self.remove(before, |other| other == item)
        {
            self.insert(after, item);
        }
    }

    /// Visits each item that touches `area`, once, with its bounds.
    #[inline]
    pub fn each_touching<'a>(&'a self, area: CellRect, mut visit: impl FnMut(CellRect, &'a T)) {
        let mut visit_bucket = |bucket: &'a Bucket<T>| {
            for (bounds, item) in bucket {
                if bounds.intersects(area) {
                    visit(*bounds, item);
                }
            }
        };
        for (level, squares) in self.levels.iter().enumerate() {
            if squares.is_empty() {
                continue;
            }
            let side = SMALLEST_SIDE << level;
            let range = CellRect::new(area.min - side + 1, area.max).blocks(side);
            if range.area() > squares.len() as u64 {
                (squares
                    .iter()
                    .filter(|(square, _)| range.contains(**square)))
                .for_each(|(_, bucket)| visit_bucket(bucket));
            } else {
                (range.cells().filter_map(|square| squares.get(&square)))
                    .for_each(&mut visit_bucket);
            }
        }
    }
}

fn place_of(bounds: CellRect) -> (usize, IVec2) {
    let longest = bounds.size().max_element().max(SMALLEST_SIDE) as u32;
    let shift = longest.next_power_of_two().ilog2();
    (
        (shift - SMALLEST_SIDE.ilog2()) as usize,
        bounds.min >> shift,
    )
}
