//! Brings the flood of a stack of floors up to date. A floor that stands alone is a stack of one.
//!
//! Light steps between a cell and the same cell of the floor above, where that one's floor is open. The sky
//! stays on its own floor.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use glam::IVec2;

use super::Flood;
use super::field::{SIDE, SPAN, spans_of};
use super::lamps::{Entry, Seed};
use super::spread::{LAMP_CHANNELS, SKY_CHANNEL, Spreader};
use super::stamp::{Ink, Stamper};
use super::vectors::{choose, span_of};
use crate::grid::{CHUNK_SIDE, CellRect, ChunkBits, chunk_of};
use crate::obstacles::Obstacles;
use crate::simd;

pub struct Floor<'a> {
    pub flood: &'a mut Flood,
    pub obstacles: &'a mut Obstacles,
}

/// The memory that settling works in.
#[derive(Clone, Debug, Default)]
pub struct Tools {
    spreader: Spreader,
    stamper: Stamper,
}

impl Floor<'_> {
    /// The cells whose floor is open, in the chunk-sized square from `corner`.
    #[inline(always)]
    pub(super) fn openings(&self, corner: IVec2) -> ChunkBits {
        if self.flood.has_open_floor {
            [u32::MAX; SIDE]
        } else {
            self.obstacles.open_floors().window(corner)
        }
    }

    /// The cells of that square whose light can leave for another floor. Light that has sunk into an obstacle
    /// cannot. Where none sinks in, an obstacle has only the light of its own lamp, which can.
    #[inline(always)]
    pub(super) fn outlets(&self, corner: IVec2) -> ChunkBits {
        if self.flood.rules.wall_cost == 0 {
            [u32::MAX; SIDE]
        } else {
            self.obstacles.cells().window(corner).map(|it| !it)
        }
    }
}

/// Works off all the edits that wait on `floors`, which run from the lowest up.
pub fn settle(floors: &mut [Floor]) {
    with_tools(floors, |tools, floors| {
        if floors.iter().any(|it| it.flood.must_restart) {
            floors.iter_mut().for_each(|it| it.flood.restart());
        }
        // Erasing a lamp needs every level to be right first.
        for floor in 0..floors.len() {
            tools.follow_obstacles(floors, floor);
        }
        tools.spreader.mend(floors, LAMP_CHANNELS);
        // With the new light there first, only the cells that it does not cover go dark.
        for floor in 0..floors.len() {
            while let Some(entry) = floors[floor].flood.lamps.next_to_light() {
                tools.light(floors, floor, &entry);
            }
        }
        tools.spreader.mend(floors, LAMP_CHANNELS);
        for floor in 0..floors.len() {
            while let Some(entry) = floors[floor].flood.lamps.gone.pop() {
                tools.put_out(floors, floor, &entry);
            }
        }
        tools.spreader.mend(floors, LAMP_CHANNELS);
        floors
            .iter_mut()
            .for_each(|it| it.flood.field.sweep_if_due());
    });
}

/// Mends the sky of one floor, which needs no other.
pub fn settle_sky(floor: Floor) {
    with_tools(&mut [floor], |tools, floors| {
        for (place, spans) in floors[0].flood.doubted_sky.drain(..) {
            tools.spreader.doubted.add(0, place, spans);
        }
        tools.spreader.mend(floors, SKY_CHANNEL);
    });
}

/// Copies the light that falls from `upper` onto the tops of the obstacles of `lower`, where that has changed.
pub fn light_tops(lower: &mut Flood, upper: &mut Floor) {
    let Some(mut news) = upper
        .flood
        .news_for_floor_below
        .take_if(|it| !it.is_empty())
    else {
        return;
    };
    for area in news.iter() {
        let place = chunk_of(area.min);
        let corner = place * CHUNK_SIDE;
        let (openings, outlets) = (upper.openings(corner), upper.outlets(corner));
        if let Some(from) = upper
            .flood
            .field
            .chunk(place)
            .filter(|_| openings != [0; SIDE])
        {
            let to = lower.from_above.chunk_mut(place);
            dispatch!(simd::level(), simd => for y in (area.min.y - corner.y) as usize..(area.max.y - corner.y) as usize {
                for x in [0, SPAN] {
                    let falling = span_of(simd, from, x, y) & choose(simd, (openings[y] & outlets[y]) >> x, LAMP_CHANNELS, 0);
                    falling.saturating_sub(1).store_slice(bytemuck::cast_slice_mut(&mut to.levels[y][x..][..SPAN]));
                }
            });
        } else if !lower.from_above.remove(place) {
            continue;
        }
        lower.changed.push(area);
    }
    news.clear();
    upper.flood.news_for_floor_below = Some(news);
    lower.from_above.sweep_if_due();
}

fn with_tools(floors: &mut [Floor], work: impl FnOnce(&mut Tools, &mut [Floor])) {
    if let Some(mut tools) = floors
        .first_mut()
        .map(|it| it.flood.tools.take().unwrap_or_default())
    {
        work(&mut tools, floors);
        floors[0].flood.tools = Some(tools);
    }
}

impl Tools {
    fn follow_obstacles(&mut self, floors: &mut [Floor], floor: usize) {
        if floors[floor].flood.edited.is_empty() {
            return;
        }
        let mut edited = std::mem::take(&mut floors[floor].flood.edited);
        for area in edited.iter() {
            let Floor { flood, obstacles } = &mut floors[floor];
            flood.lamps.follow(area, obstacles);
            // A wall is lit by its neighbours, so its light can change while no level does.
            flood.note_change(area);
            // The ways to the floors below and above may have changed too.
            let near = floor.saturating_sub(1)..floors.len().min(floor + 2);
            if floors[near.clone()]
                .iter()
                .any(|it| it.flood.field.touches(area.grown(1)))
            {
                near.for_each(|it| {
                    self.spreader
                        .doubted
                        .add(it, chunk_of(area.min), spans_of(area))
                });
            }
        }
        edited.clear();
        floors[floor].flood.edited = edited;
    }

    fn light(&mut self, floors: &mut [Floor], floor: usize, entry: &Entry) {
        for (cell, levels) in entry.seeds() {
            floors[floor].flood.field.add_seed(cell, levels);
        }
        let stamp =
            |(cell, levels): Seed| self.stamper.stamp(floors, floor, cell, levels, Ink::Light);
        if !entry.lone_seed().is_some_and(stamp) {
            for (cell, _) in entry.seeds() {
                self.spreader
                    .dimmed
                    .add(floor, chunk_of(cell), spans_of(CellRect::of_cell(cell)));
            }
        }
    }

    fn put_out(&mut self, floors: &mut [Floor], floor: usize, entry: &Entry) {
        for (cell, levels) in entry.seeds() {
            floors[floor].flood.field.remove_seed(cell, levels);
        }
        let is_near_lamp = floors
            .iter()
            .any(|it| it.flood.lamps.entries.any_touching(entry.bounds()));
        let ink = Ink::Erase(is_near_lamp.then_some(&mut self.spreader.dimmed));
        let erase = |(cell, levels): Seed| self.stamper.stamp(floors, floor, cell, levels, ink);
        if !entry.lone_seed().is_some_and(erase) {
            for (cell, _) in entry.seeds() {
                self.spreader
                    .doubted
                    .add(floor, chunk_of(cell), spans_of(CellRect::of_cell(cell)));
            }
        }
    }
}

impl Flood {
    /// Drops all light, and has every lamp lit again.
    fn restart(&mut self) {
        for field in [
            std::mem::take(&mut self.field),
            std::mem::take(&mut self.from_above),
        ] {
            self.changed
                .extend(field.places().map(|it| CellRect::of_block(it, CHUNK_SIDE)));
        }
        self.sky.forget_chunks();
        self.lamps.unlight_all();
        self.edited.clear();
        self.doubted_sky.clear();
        self.must_restart = false;
    }
}
