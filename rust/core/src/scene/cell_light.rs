//! Works out the light of cells, a chunk or a block of chunks at a time.

use glam::{IVec2, Vec3};

use super::Scene;
use super::cache::LightCache;
use crate::grid::{CHUNK_SIDE, CellRect, chunk_of, within_chunk};
use crate::light::Planes;

/// The side of the largest square that is lit in one pass. Its planes fit a core's cache.
pub(crate) const PASS_SIDE: i32 = 8 * CHUNK_SIDE;

impl Scene {
    /// The light of `cell`, ambient included. It has no upper limit.
    #[inline]
    pub fn cell_light(&mut self, cell: IVec2) -> Vec3 {
        (self.ambient + self.added_light(cell)).max(Vec3::ZERO)
    }

    /// What the lights add to the ambient light of `cell`.
    #[inline]
    pub(crate) fn added_light(&mut self, cell: IVec2) -> Vec3 {
        self.follow_obstacles();
        let (x, y) = within_chunk(cell);
        loop {
            if let Some(light) = self.results.cache.get(chunk_of(cell)) {
                return light[y][x];
            }
            self.light_missing(CellRect::of_cell(cell));
        }
    }

    /// The light of `area` that comes from no direction.
    pub(crate) fn undirected_light(&mut self, area: CellRect) -> &Planes {
        self.planes.reset(area);
        (self.snapshots).shine(area, &mut self.sightlines, self.overlap, &mut self.planes);
        &self.planes
    }

    /// Whether any light reaches as far as `area`.
    pub(crate) fn may_be_lit(&self, area: CellRect) -> bool {
        let mut found = false;
        for set in [&self.lights, &self.snapshots] {
            set.each_reaching(area, |_| found = true);
        }
        found
    }

    /// Gives `read` what the lights add to `area`, as runs of a row with their first cell.
    pub(crate) fn read_added_light(
        &mut self,
        area: CellRect,
        mut read: impl FnMut(IVec2, &[Vec3]),
    ) {
        self.follow_obstacles();
        let corner = chunk_of(area.min) * CHUNK_SIDE;
        for square in area.moved(-corner).blocks(PASS_SIDE).cells() {
            let pass = CellRect::of_block(square, PASS_SIDE)
                .moved(corner)
                .intersection(area);
            self.light_missing(pass);
            for (chunk, part) in pass.by_chunk() {
                let (x, y) = within_chunk(part.min);
                let rows = self.results.cache.get(chunk).into_iter().flatten().skip(y);
                for (y, row) in (part.min.y..part.max.y).zip(rows) {
                    read(part.min.with_y(y), &row[x..][..part.size().x as usize]);
                }
            }
        }
    }

    /// Makes every chunk of `area` known.
    fn light_missing(&mut self, area: CellRect) {
        if self.results.cache.len() >= LightCache::CAPACITY {
            self.forget_light();
        }
        let chunks = area.blocks(CHUNK_SIDE);
        let (count, around) = (chunks.cells())
            .filter(|&chunk| self.results.cache.get(chunk).is_none())
            .fold((0, CellRect::EMPTY), |(count, around), chunk| {
                (count + 1, around.union(CellRect::of_cell(chunk)))
            });
        // In one pass a light that spans several chunks is visited once.
        if 2 * count > around.area() {
            return self.light_chunks(around);
        }
        for chunk in around.cells() {
            if self.results.cache.get(chunk).is_none() {
                self.light_chunks(CellRect::of_cell(chunk));
            }
        }
    }

    fn light_chunks(&mut self, chunks: CellRect) {
        let area = CellRect::new(chunks.min * CHUNK_SIDE, chunks.max * CHUNK_SIDE);
        self.undirected_light(area);
        (self.lights).shine(area, &mut self.sightlines, self.overlap, &mut self.planes);
        for chunk in chunks.cells() {
            self.results.cache.store(chunk, &self.planes);
        }
    }
}
