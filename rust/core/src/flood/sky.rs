//! Where the sky falls: on each column, down to its topmost obstacle or its floor.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;

use super::field::{Field, SIDE, Spans};
use super::floors::settle_sky;
use super::{Flood, Floor};
use crate::grid::{BitGrid, CHUNK_SIDE, CellRect, ChunkBits, chunk_of, set_bits, within_chunk};
use crate::obstacles::Obstacles;

/// With more chunks of sky than this, about 17 MB, the flood starts over.
const CAPACITY: usize = 4096;
/// A row far below every cell.
const NO_END: i32 = 1 << 28;

/// How the sky lights an area. Only an uneven one needs to be flooded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sky {
    /// It falls on every cell.
    Open,
    /// It reaches none.
    Hidden,
    Uneven,
}

/// One column of chunks.
#[derive(Clone, Debug)]
struct Strip {
    /// The chunks that have, or had, an obstacle.
    walled: BTreeSet<i32>,
    /// The chunks whose sky is a source in the field.
    flooded: BTreeSet<i32>,
    /// The last row that the sky may fall on, in each column.
    floors: [i32; SIDE],
    /// The first row that it does not fall on.
    ends: [i32; SIDE],
}

impl Default for Strip {
    fn default() -> Self {
        Self {
            walled: BTreeSet::new(),
            flooded: BTreeSet::new(),
            floors: [NO_END; SIDE],
            ends: [NO_END + 1; SIDE],
        }
    }
}

impl Strip {
    /// Gives the cells that the sky has come to or left.
    fn find_ends(&mut self, place: i32, obstacles: &BitGrid) -> CellRect {
        let before = std::mem::replace(&mut self.ends, self.floors.map(|floor| floor + 1));
        let mut open = u32::MAX;
        for &chunk in &self.walled {
            let corner = IVec2::new(place, chunk) * CHUNK_SIDE;
            for (row, y) in obstacles.window(corner).into_iter().zip(corner.y..) {
                set_bits(row & open)
                    .for_each(|x| self.ends[x as usize] = self.ends[x as usize].min(y));
                open &= !row;
            }
            if open == 0 {
                break;
            }
        }
        let columns = before.into_iter().zip(self.ends).zip(place * CHUNK_SIDE..);
        columns
            .map(|((a, b), x)| CellRect::new(IVec2::new(x, a.min(b)), IVec2::new(x + 1, a.max(b))))
            .fold(CellRect::EMPTY, CellRect::union)
    }

    /// Gives the spans that changed.
    fn put_sources(&self, place: IVec2, field: &mut Field) -> Spans {
        let under_sky: ChunkBits = std::array::from_fn(|row| {
            let y = place.y * CHUNK_SIDE + row as i32;
            (self.ends.iter().zip(0..)).fold(0, |bits, (&end, x)| bits | u32::from(y < end) << x)
        });
        let before = field.chunk(place).map_or([0; SIDE], |it| it.under_sky);
        if under_sky == before {
            return 0;
        }
        field.chunk_mut(place).under_sky = under_sky;
        let rows = (0..SIDE).fold(0, |rows, y| {
            rows | Spans::from(under_sky[y] != before[y]) << y
        });
        rows | rows << SIDE
    }
}

#[derive(Clone, Debug, Default)]
pub struct Skyline {
    is_on: bool,
    strips: BTreeMap<i32, Strip>,
    flooded: usize,
}

impl Skyline {
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    pub fn forget_chunks(&mut self) {
        self.flooded = 0;
        self.strips.retain(|_, strip| {
            strip.flooded.clear();
            !strip.walled.is_empty() || strip.floors != [NO_END; SIDE]
        });
    }

    /// The highest and the lowest end of the columns of `area`.
    fn ends_over(&self, area: CellRect) -> (i32, i32) {
        let places = area.blocks(CHUNK_SIDE);
        let (mut highest, mut lowest, mut count) = (NO_END, i32::MIN, 0);
        for (place, strip) in self.strips.range(places.min.x..places.max.x) {
            let [from, to] = [area.min.x, area.max.x]
                .map(|it| (it - place * CHUNK_SIDE).clamp(0, CHUNK_SIDE) as usize);
            for &end in &strip.ends[from..to] {
                (highest, lowest) = (highest.min(end), lowest.max(end));
            }
            count += 1;
        }
        (
            highest,
            if count < places.size().x {
                NO_END
            } else {
                lowest
            },
        )
    }
}

impl Flood {
    /// Follows a change to the obstacles of `area`, which lies in one chunk.
    pub(super) fn follow_skyline(&mut self, area: CellRect, obstacles: &BitGrid) {
        let place = chunk_of(area.min);
        let strip = self.sky.strips.entry(place.x).or_default();
        if obstacles.window(place * CHUNK_SIDE) == [0; SIDE] {
            strip.walled.remove(&place.y);
        } else {
            strip.walled.insert(place.y);
        }
        let ends = &strip.ends[within_chunk(area.min).0..][..area.size().x as usize];
        if ends.iter().any(|&end| end >= area.min.y) {
            self.update_strip(place.x, obstacles);
        }
    }

    fn update_strip(&mut self, place: i32, obstacles: &BitGrid) {
        let strip = self.sky.strips.entry(place).or_default();
        let moved = strip.find_ends(place, obstacles);
        // Where the sky was even it was read without being flooded, and no level tells of the change.
        self.changed.push(moved.grown(self.rules.levels.into()));
        let chunks = moved.blocks(CHUNK_SIDE);
        for place in strip
            .flooded
            .range(chunks.min.y..chunks.max.y)
            .map(|&y| IVec2::new(place, y))
        {
            self.doubted_sky
                .push((place, strip.put_sources(place, &mut self.field)));
        }
    }

    /// Starts to follow the skyline. It is never stopped, so that night and day flood nothing again.
    pub fn start_sky(&mut self, obstacles: &BitGrid) {
        if std::mem::replace(&mut self.sky.is_on, true) {
            return;
        }
        for (chunk, _) in obstacles.chunks() {
            self.sky
                .strips
                .entry(chunk.x)
                .or_default()
                .walled
                .insert(chunk.y);
        }
        for (&place, strip) in &mut self.sky.strips {
            strip.find_ends(place, obstacles);
        }
    }

    /// Lets the sky fall no lower than `cell` in its column.
    pub fn set_sky_floor(&mut self, cell: IVec2, obstacles: &Obstacles) {
        let strip = self.sky.strips.entry(chunk_of(cell).x).or_default();
        if std::mem::replace(&mut strip.floors[within_chunk(cell).0], cell.y) != cell.y {
            self.update_strip(chunk_of(cell).x, obstacles.cells());
        }
    }

    pub fn sky_on(&self, area: CellRect) -> Sky {
        if !self.sky.is_on {
            return Sky::Hidden;
        }
        // A wall takes its light from the cells beside it.
        let near = area.grown(i32::from(self.rules().levels) + 1);
        if self.sky.ends_over(area).0 >= area.max.y {
            Sky::Open
        } else if self.sky.ends_over(near).1 <= near.min.y {
            Sky::Hidden
        } else {
            Sky::Uneven
        }
    }

    /// Adds to `areas` the cells whose obstacles decide the sky on `area`. Above it, only those from the
    /// top of `walled` down are added, and only in its columns are they narrowed to the ones that matter.
    pub fn find_sky_shading(&self, area: CellRect, walled: CellRect, areas: &mut Vec<CellRect>) {
        let (near, top) = (area.grown(self.rules().levels.into()), walled.min.y);
        let [left, right] = [walled.min.x, walled.max.x].map(|it| it.clamp(near.min.x, near.max.x));
        let above = |from, to| CellRect::new(IVec2::new(from, top), IVec2::new(to, near.min.y));
        areas.extend([above(near.min.x, left), above(right, near.max.x), near]);
        for x in left..right {
            let column = IVec2::new(x, 0);
            let strip = self.sky.strips.get(&chunk_of(column).x);
            let end = strip.map_or(NO_END, |it| it.ends[within_chunk(column).0]);
            // While the obstacle that shades a column stays, no other above the area matters.
            let rows = if end < near.min.y {
                end..end + 1
            } else {
                top..near.min.y
            };
            let cells = CellRect::new(column.with_y(rows.start), IVec2::new(x + 1, rows.end));
            match areas.last_mut() {
                Some(last) if (last.min.y, last.max) == (rows.start, cells.max - IVec2::X) => {
                    last.max.x += 1
                }
                _ => areas.push(cells),
            }
        }
    }

    /// Floods all the sky that can reach those of `areas` where it is uneven.
    pub(super) fn flood_sky(
        &mut self,
        areas: impl Iterator<Item = CellRect>,
        obstacles: &mut Obstacles,
    ) {
        if !self.sky.is_on {
            return;
        }
        if self.sky.flooded > CAPACITY {
            self.field.clear_sky();
            self.sky.forget_chunks();
        }
        for area in areas {
            if self.sky_on(area) != Sky::Uneven {
                continue;
            }
            let near = area.grown(self.rules().levels.into());
            for place in near.blocks(CHUNK_SIDE).cells() {
                let strip = self.sky.strips.entry(place.x).or_default();
                if strip.flooded.insert(place.y) {
                    self.sky.flooded += 1;
                    self.doubted_sky
                        .push((place, strip.put_sources(place, &mut self.field)));
                }
            }
        }
        if !self.doubted_sky.is_empty() {
            settle_sky(Floor {
                flood: self,
                obstacles,
            });
            // All that was read before had its sky whole already.
            self.changed.clear();
        }
    }
}
