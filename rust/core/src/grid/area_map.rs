use std::ops::{Index, IndexMut};

use glam::IVec2;
use rustc_hash::FxHashMap;
use slotmap::{Key, SlotMap};
use smallvec::SmallVec;

use super::CellRect;

const SMALLEST_SIDE: i32 = 8;

type Bucket<K> = SmallVec<[(CellRect, K); 1]>;

#[derive(Clone, Debug)]
struct Slot<T> {
    bounds: CellRect,
    place_in_bucket: u32,
    item: T,
}

/// Items with rectangles, found by key or by the area that they touch.
///
/// Each item is listed once, by its top left cell, in the finest of several grids whose squares are
/// as large as it is. So a huge item costs no more than a small one.
#[derive(Clone, Debug)]
pub struct AreaMap<K: Key, T> {
    slots: SlotMap<K, Slot<T>>,
    levels: Vec<FxHashMap<IVec2, Bucket<K>>>,
}

impl<K: Key, T> Default for AreaMap<K, T> {
    fn default() -> Self {
        Self {
            slots: SlotMap::default(),
            levels: Vec::new(),
        }
    }
}

impl<K: Key, T> AreaMap<K, T> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn clear(&mut self) {
        // Walking a map costs its capacity, which one large batch would raise for good.
        if self.slots.capacity() > 4 * self.slots.len().max(64) {
            *self = Self::default();
        }
        self.slots.clear();
        self.levels.iter_mut().for_each(FxHashMap::clear);
    }

    pub fn insert(&mut self, bounds: CellRect, item: T) -> K {
        let key = self.slots.insert(Slot {
            bounds,
            place_in_bucket: 0,
            item,
        });
        self.list(key);
        key
    }

    pub fn remove(&mut self, key: K) -> Option<(CellRect, T)> {
        self.slots.get(key)?;
        self.unlist(key);
        self.slots.remove(key).map(|slot| (slot.bounds, slot.item))
    }

    #[inline]
    pub fn get(&self, key: K) -> Option<&T> {
        self.slots.get(key).map(|slot| &slot.item)
    }

    #[inline]
    pub fn get_mut(&mut self, key: K) -> Option<&mut T> {
        self.slots.get_mut(key).map(|slot| &mut slot.item)
    }

    #[inline]
    pub fn bounds(&self, key: K) -> CellRect {
        self.slots[key].bounds
    }

    /// Gives an item new bounds, and returns those that it had.
    #[inline]
    pub fn relocate(&mut self, key: K, bounds: CellRect) -> CellRect {
        let before = self.bounds(key);
        if before == bounds {
            return before;
        }
        let (level, square) = place_of(before);
        if place_of(bounds) == (level, square)
            && let Some(bucket) = self.levels[level].get_mut(&square)
        {
            let slot = &mut self.slots[key];
            (slot.bounds, bucket[slot.place_in_bucket as usize].0) = (bounds, bounds);
        } else {
            self.unlist(key);
            self.slots[key].bounds = bounds;
            self.list(key);
        }
        before
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (K, CellRect, &mut T)> {
        (self.slots.iter_mut()).map(|(key, slot)| (key, slot.bounds, &mut slot.item))
    }

    /// Visits the bounds and the key of each item that touches `area`, once.
    #[inline]
    pub fn each_touching(&self, area: CellRect, mut visit: impl FnMut(CellRect, K)) {
        self.any_bucket(area, |bucket| {
            for &(bounds, key) in bucket {
                if bounds.intersects(area) {
                    visit(bounds, key);
                }
            }
            false
        });
    }

    pub fn any_touching(&self, area: CellRect) -> bool {
        self.any_bucket(area, |bucket| {
            bucket.iter().any(|(bounds, _)| bounds.intersects(area))
        })
    }

    /// Whether `test` accepts one of the buckets whose items may touch `area`.
    #[inline]
    fn any_bucket(&self, area: CellRect, mut test: impl FnMut(&Bucket<K>) -> bool) -> bool {
        for (level, squares) in self.levels.iter().enumerate() {
            if squares.is_empty() {
                continue;
            }
            let side = SMALLEST_SIDE << level;
            let range = CellRect::new(area.min - side + 1, area.max).blocks(side);
            let is_found = if range.area() > squares.capacity() as u64 {
                (squares.iter()).any(|(&square, bucket)| range.contains(square) && test(bucket))
            } else {
                (range.cells().filter_map(|square| squares.get(&square))).any(&mut test)
            };
            if is_found {
                return true;
            }
        }
        false
    }

    /// Replaces `keys` with those of the items that touch `area`, and visits each of these.
    #[inline(always)]
    pub fn find(&mut self, area: CellRect, keys: &mut Vec<K>, mut visit: impl FnMut(K, &mut T)) {
        // Most of a large map is quicker to visit in the order in which it lies in memory.
        let much = 1024.max(self.slots.capacity() / 4);
        let found_much = keys.len() > much;
        keys.clear();
        if found_much {
            for (key, slot) in &mut self.slots {
                if slot.bounds.intersects(area) {
                    keys.push(key);
                    visit(key, &mut slot.item);
                }
            }
            return;
        }
        self.each_touching(area, |_, key| keys.push(key));
        // What the items now allocate then lies in that order too.
        if keys.len() > much {
            keys.sort_unstable();
        }
        for &key in &*keys {
            visit(key, &mut self[key]);
        }
    }

    fn list(&mut self, key: K) {
        let slot = &mut self.slots[key];
        let (level, square) = place_of(slot.bounds);
        if self.levels.len() <= level {
            self.levels.resize_with(level + 1, FxHashMap::default);
        }
        let bucket = self.levels[level].entry(square).or_default();
        slot.place_in_bucket = bucket.len() as u32;
        bucket.push((slot.bounds, key));
    }

    fn unlist(&mut self, key: K) {
        let Slot {
            bounds,
            place_in_bucket,
            ..
        } = self.slots[key];
        let (level, square) = place_of(bounds);
        let Some(bucket) = self.levels[level].get_mut(&square) else {
            return;
        };
        bucket.swap_remove(place_in_bucket as usize);
        if let Some(&(_, moved)) = bucket.get(place_in_bucket as usize) {
            self.slots[moved].place_in_bucket = place_in_bucket;
        } else if bucket.is_empty() {
            self.levels[level].remove(&square);
        }
    }
}

impl<K: Key, T> Index<K> for AreaMap<K, T> {
    type Output = T;

    #[inline]
    fn index(&self, key: K) -> &T {
        &self.slots[key].item
    }
}

impl<K: Key, T> IndexMut<K> for AreaMap<K, T> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut T {
        &mut self.slots[key].item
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
