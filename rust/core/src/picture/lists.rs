//! Writes the list table: which lights reach each block of cells, and each light's edges.

use std::ops::Range;

use glam::{IVec2, Vec4};
use rustc_hash::FxHashMap;

use super::layout::{BLOCK_SIDE, LIGHT_TEXELS, MAX_WORD};
use super::table::{Table, Texel, extend_narrowed, pair, split, word};
use crate::grid::{Bitmap, CellRect, accumulate};
use crate::light::{Footprint, Shadows};

#[derive(Clone, Debug, Default)]
pub struct Lists {
    pub table: Table,
    pub entry_count: usize,
    /// Whether some count was too large for a word, so that the table cannot be used.
    pub has_overflowed: bool,
    /// The frame's blocks.
    blocks: CellRect,
    /// For each light, the serial of the shadows that were listed, and where its edges lie.
    listed: Vec<(u64, Range<usize>)>,
    /// For each block, how many lights it has, and then where its next entry goes.
    next_entries: Vec<u32>,
    viewer_counts: Vec<u32>,
    /// For the cell styles: the entries in the order of their lights, each with the index of its block.
    unsorted: Vec<(u32, Texel)>,
    /// The table as it was before, from which the edges of lights that stayed are copied.
    previous: Vec<Texel>,
    previous_places: FxHashMap<u64, Range<usize>>,
    values: Vec<Vec4>,
    seen: Bitmap,
}

impl Lists {
    /// The address of the first entry.
    pub fn first_entry(&self) -> usize {
        1 + self.blocks.area() as usize
    }

    /// The address of the edges of the light with this index.
    pub fn edges_of(&self, index: usize) -> usize {
        self.listed[index].1.start
    }

    /// Lists lights for per-pixel shadows. The first `light_count` are lights, and the rest viewers.
    /// If all have the shadows that they had at the last call, nothing is written.
    pub fn list_shadows<'a>(
        &mut self,
        area: CellRect,
        light_count: usize,
        all: impl Iterator<Item = &'a Shadows> + Clone,
    ) {
        let blocks = area.blocks(BLOCK_SIDE);
        let serials = self.listed.iter().map(|it| it.0);
        if blocks == self.blocks
            && !self.listed.is_empty()
            && serials.eq(all.clone().map(|it| it.serial))
        {
            return;
        }
        std::mem::swap(&mut self.table.texels, &mut self.previous);
        self.previous_places.clear();
        self.previous_places.extend(self.listed.drain(..));
        self.begin(blocks);
        // Each run as its first block, counted from the frame's, and the indices of its blocks.
        let runs_of = |shadows: &'a Shadows| {
            let runs = shadows.blocks.iter().map(move |it| it.intersection(blocks));
            runs.filter(|it| !it.is_empty())
                .map(move |CellRect { min, max }| {
                    let first = blocks.index_of(min);
                    (
                        (min - blocks.min).as_usizevec2(),
                        first..first + (max.x - min.x) as usize,
                    )
                })
        };
        // A count is first the step from the one before, which spares a loop over each run.
        for (index, shadows) in all.clone().enumerate() {
            let counts = if index < light_count {
                &mut self.next_entries
            } else {
                &mut self.viewer_counts
            };
            for (_, run) in runs_of(shadows) {
                counts[run.start] = counts[run.start].wrapping_add(1);
                counts[run.end] = counts[run.end].wrapping_sub(1);
            }
        }
        accumulate(&mut self.next_entries);
        accumulate(&mut self.viewer_counts);
        let first_entry = self.write_blocks();
        let entries = &mut self.table.texels[first_entry..];
        for (index, shadows) in all.clone().enumerate() {
            for (first, run) in runs_of(shadows) {
                let mut entry = entry_of(index, first.to_array());
                for next in &mut self.next_entries[run] {
                    entries[*next as usize] = entry;
                    *next += 1;
                    // Words are in order, so this is the next column.
                    entry[2] += 1;
                }
            }
        }
        for shadows in all {
            let start = self.table.texels.len();
            match self.previous_places.get(&shadows.serial) {
                Some(place) => self
                    .table
                    .texels
                    .extend_from_slice(&self.previous[place.clone()]),
                None => self.write_edges(shadows),
            }
            self.has_overflowed |= shadows.edges.len() > MAX_WORD;
            self.listed
                .push((shadows.serial, start..self.table.texels.len()));
        }
    }

    /// Lists lights by the cells that they see. Each comes with its own cell.
    pub fn list_footprints<'a>(
        &mut self,
        area: CellRect,
        all: impl Iterator<Item = (IVec2, &'a Footprint)>,
    ) {
        self.listed.clear();
        self.begin(area.blocks(BLOCK_SIDE));
        for (index, (cell, footprint)) in all.enumerate() {
            let lit = footprint
                .bounds()
                .moved(cell)
                .grown(1)
                .intersection(area)
                .blocks(BLOCK_SIDE);
            footprint.copy_to(&mut self.seen, cell, lit.scaled(BLOCK_SIDE).grown(1));
            for block in lit.cells() {
                let row =
                    |y| self.seen.bits_from(block * BLOCK_SIDE + IVec2::new(-1, y)) as usize & 0xf;
                let mask = [row(-1) | row(0) << 4, row(1) | row(2) << 4];
                if mask != [0; 2] {
                    let block = self.blocks.index_of(block);
                    self.next_entries[block] += 1;
                    self.unsorted.push((block as u32, entry_of(index, mask)));
                }
            }
        }
        let first_entry = self.write_blocks();
        for (block, entry) in self.unsorted.drain(..) {
            let next = &mut self.next_entries[block as usize];
            self.table.texels[first_entry + *next as usize] = entry;
            *next += 1;
        }
    }

    fn begin(&mut self, blocks: CellRect) {
        (self.blocks, self.has_overflowed) = (blocks, false);
        self.table.revision += 1;
        for counts in [&mut self.next_entries, &mut self.viewer_counts] {
            counts.clear();
            counts.resize(blocks.area() as usize + 1, 0);
        }
    }

    /// Writes the blocks from their counts, and leaves room for their entries. Gives the first's address.
    fn write_blocks(&mut self) -> usize {
        let (first_entry, texels) = (self.first_entry(), &mut self.table.texels);
        texels.resize(texels.len().max(first_entry), Texel::default());
        let mut start = 0;
        for ((head, next), &viewers) in texels[1..first_entry]
            .iter_mut()
            .zip(&mut self.next_entries)
            .zip(&self.viewer_counts)
        {
            let (lights, viewers) = (
                std::mem::replace(next, start as u32) as usize,
                viewers as usize,
            );
            let [low, high] = split(start);
            *head = [low, high, lights, viewers].map(word);
            self.has_overflowed |= lights + viewers > MAX_WORD;
            start += lights + viewers;
        }
        self.entry_count = start;
        let [low, high] = split(start);
        texels[0] = [low, high, 0, 0].map(word);
        texels.resize(first_entry + start, Texel::default());
        first_entry
    }

    fn write_edges(&mut self, Shadows { edges, sectors, .. }: &Shadows) {
        let texels = &mut self.table.texels;
        let first_word = 4 * (sectors.count() as usize + 2 * edges.len());
        texels.extend(sectors.ranges().map(|list| {
            let [low, high] = split(first_word + list.start as usize);
            [low, high, list.len(), 0].map(word)
        }));
        self.values.clear();
        (self.values).extend(
            edges
                .iter()
                .flat_map(|it| [pair(it.start, it.end), Vec4::X * it.depth]),
        );
        extend_narrowed(texels, &self.values);
        let start = texels.len();
        texels.resize(start + sectors.lists().len().div_ceil(4), Texel::default());
        for (to, &index) in texels[start..]
            .as_flattened_mut()
            .iter_mut()
            .zip(sectors.lists())
        {
            *to = word(index as usize);
        }
    }
}

#[inline]
fn entry_of(light: usize, [third, fourth]: [usize; 2]) -> Texel {
    let [low, high] = split(light * LIGHT_TEXELS);
    [low, high, third, fourth].map(word)
}
