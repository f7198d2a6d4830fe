//! Keeps a scene's tiles equal to one layer's tiles.
//!
//! Godot does not signal tile edits. So a layer is read whole once, and after that a part of it is
//! checked the first time in each step that something depends on it. If that is much of the layer,
//! all its records are compared with the last step's instead.

use std::rc::Rc;

use godot::classes::TileMapLayer;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use tile_lighter_core::glam::IVec2;
use tile_lighter_core::grid::{CHUNK_SIDE, CellRect, chunk_of, within_chunk};
use tile_lighter_core::scene::Scene;

use super::records::Records;
use super::tile_table::{Kind, NO_EFFECT, Tile, TileTable};
use crate::input::{ivec2, vector2i};
use crate::lattice::Layout;

/// The cells that a TileMapLayer can store.
pub const LAYER_CELLS: CellRect =
    CellRect::new(IVec2::splat(i16::MIN as i32), IVec2::splat(1 << 15));
/// The most cells that one check reads whole.
const BUDGET: u64 = 1 << 16;
/// The unchanged cells that it reads if more are wanted. What is left goes first the next time.
const ROTATION_BUDGET: u64 = 1 << 14;
/// Reading one cell costs about as much as the records of this many.
const RECORDS_A_READ: u64 = 3;
/// After an edit `get_used_rect` visits every tile. A layer with more tiles than this is asked for
/// it only when cells further than [`MARGIN`] from its known tiles are wanted.
const SMALL_LAYER: usize = 1 << 14;
pub const MARGIN: i32 = 128;

type ChunkKinds = [[Kind; CHUNK_SIDE as usize]; CHUNK_SIDE as usize];

#[derive(Default)]
struct Chunk {
    kinds: Option<Box<ChunkKinds>>,
    /// The cells that were read in the step `checked_in`.
    checked: CellRect,
    checked_in: u64,
}

/// How a layer's tiles go into the scene.
#[derive(Clone)]
pub struct Reading {
    pub table: Rc<TileTable>,
    pub layout: Layout,
    /// The cell of the grid that the layer's tile `(0, 0)` is.
    pub offset: IVec2,
    /// Whether the tiles' shapes are switched on.
    pub blocks: bool,
}

impl Reading {
    fn swap(&self, tile: IVec2, before: Kind, after: Kind, scene: &mut Scene) {
        let cell = self.layout.cell_of(tile) + self.offset;
        self.table.effect(after).place(cell, self.blocks, scene);
        self.table.effect(before).lift(cell, self.blocks, scene);
    }

    fn tiles_at(&self, area: CellRect) -> CellRect {
        self.layout
            .tiles_around(area.moved(-self.offset))
            .intersection(LAYER_CELLS)
    }

    fn tiles_that_can_block(&self, area: CellRect) -> CellRect {
        let reach = self.table.reach();
        self.tiles_at(CellRect::new(
            area.min - reach.max + 1,
            area.max - reach.min,
        ))
    }
}

/// All its rectangles are of the layer's own cells.
pub struct FollowedLayer {
    node: Gd<TileMapLayer>,
    reading: Reading,
    chunks: FxHashMap<IVec2, Chunk>,
    /// Holds every tile that has been seen.
    bounds: CellRect,
    bounds_read_in: u64,
    /// About how many tiles the layer has.
    size: usize,
    /// Whether a check has ever run out of its full budget.
    is_behind: bool,
    due: Vec<(u64, IVec2, CellRect)>,
    /// Just what the scene has, if the layer is small enough to compare.
    records: Option<Records>,
    compared_in: u64,
    /// The last step that wanted cells, and how many it and the one before it wanted.
    demand: (u64, [u64; 2]),
}

impl FollowedLayer {
    pub fn new(node: Gd<TileMapLayer>, reading: Reading, scene: &mut Scene) -> Self {
        let mut layer = Self {
            node,
            reading,
            chunks: FxHashMap::default(),
            bounds: CellRect::EMPTY,
            bounds_read_in: 0,
            size: 0,
            is_behind: false,
            due: Vec::new(),
            records: None,
            compared_in: 0,
            demand: (0, [0; 2]),
        };
        layer.read_all(scene);
        layer
    }

    pub fn is_read_as(&self, other: &Reading) -> bool {
        let place = |it: &Reading| (it.layout, it.offset, it.blocks);
        Rc::ptr_eq(&self.reading.table, &other.table) && place(&self.reading) == place(other)
    }

    /// The first row of the grid in which a tile has been seen.
    pub fn top(&self) -> i32 {
        self.reading.layout.cells_around(self.bounds).min.y + self.reading.offset.y
    }

    /// Takes the layer's tiles out of `scene`.
    pub fn lift(&mut self, scene: &mut Scene) {
        self.replace_all(FxHashMap::default(), scene);
    }

    pub fn read_all(&mut self, scene: &mut Scene) {
        let records = Records::of(&self.node);
        let mut chunks = FxHashMap::<_, Box<ChunkKinds>>::default();
        for (cell, tile) in records.tiles() {
            self.bounds = self.bounds.union(CellRect::of_cell(cell));
            let kind = self.reading.table.kind_of(tile.atlas, || tile);
            if kind != NO_EFFECT {
                let (x, y) = within_chunk(cell);
                chunks.entry(chunk_of(cell)).or_default()[y][x] = kind;
            }
        }
        self.replace_all(chunks, scene);
        self.keep(records);
    }

    /// Reads the tiles of `area` now, however lately they were checked.
    pub fn refresh(&mut self, area: CellRect, scene: &mut Scene) {
        let area = self.reading.tiles_at(area);
        if area.area() > BUDGET {
            return self.read_all(scene);
        }
        for (chunk, part) in area.by_chunk() {
            self.read(chunk, part, CellRect::EMPTY, scene);
        }
    }

    /// Reads the tiles that can block `areas` and that were not yet read in this `step`. If the
    /// picture `is_still`, nothing that can be seen has changed since they were last read.
    pub fn check(
        &mut self,
        areas: impl Iterator<Item = CellRect>,
        step: u64,
        is_still: bool,
        scene: &mut Scene,
    ) {
        // An edit to a layer that is shown would have had the frame drawn again.
        if self.compared_in == step || is_still && !self.is_behind && self.node.is_visible_in_tree()
        {
            return;
        }
        let mut due = std::mem::take(&mut self.due);
        for area in areas {
            let tiles = self.reading.tiles_that_can_block(area);
            for (chunk, part) in self.where_tiles_may_be(tiles, step).by_chunk() {
                match self.chunks.get(&chunk) {
                    Some(known) if known.checked_in == step && known.checked.encloses(part) => {}
                    known => due.push((known.map_or(0, |it| it.checked_in), chunk, part)),
                }
            }
        }
        due.sort_unstable_by_key(|&(checked_in, chunk, _)| (checked_in, chunk.y, chunk.x));
        due.dedup_by(|later, first| {
            let is_same = later.1 == first.1;
            if is_same {
                first.2 = first.2.union(later.2);
            }
            is_same
        });
        let wanted = due.iter().map(|it| it.2.area()).sum();
        if self.is_much(wanted, step) {
            due.clear();
            self.compared_in = step;
            self.compare_records(scene);
        }
        let mut spent = 0;
        for (_, chunk, part) in due.drain(..) {
            if wanted > BUDGET && spent > ROTATION_BUDGET {
                self.is_behind = true;
                break;
            }
            let known = self.chunks.entry(chunk).or_default();
            let done = if known.checked_in == step {
                known.checked
            } else {
                CellRect::EMPTY
            };
            let wanted = done.union(part);
            (known.checked, known.checked_in) = (wanted, step);
            // Edits are paid for by whoever made them, so a new map shows whole.
            if !self.read(chunk, wanted, done, scene) {
                spent += wanted.area() - done.area();
            }
        }
        self.due = due;
    }

    /// Counts some `cells` that are wanted, and tells whether comparing records is the cheaper way.
    fn is_much(&mut self, cells: u64, step: u64) -> bool {
        let (counted_in, [now, before]) = &mut self.demand;
        if std::mem::replace(counted_in, step) != step {
            *before = std::mem::take(now);
        }
        *now += cells;
        cells > 0 && (*now).max(*before).min(BUDGET) * RECORDS_A_READ > self.size as u64
    }

    fn compare_records(&mut self, scene: &mut Scene) {
        let Some(before) = self.records.take() else {
            return self.read_all(scene);
        };
        let records = Records::of(&self.node);
        records.each_edit(&before, |cell, tile| {
            let kind = tile.map_or(NO_EFFECT, |it| self.reading.table.kind_of(it.atlas, || it));
            self.set(cell, kind, scene);
        });
        self.keep(records);
    }

    fn keep(&mut self, records: Records) {
        self.size = records.tiles().len();
        self.records = ((self.size as u64) < BUDGET * RECORDS_A_READ).then_some(records);
    }

    fn set(&mut self, cell: IVec2, kind: Kind, scene: &mut Scene) {
        let (kinds, (x, y)) = (
            &mut self.chunks.entry(chunk_of(cell)).or_default().kinds,
            within_chunk(cell),
        );
        let before = kinds.as_ref().map_or(NO_EFFECT, |it| it[y][x]);
        if kind != before {
            kinds.get_or_insert_default()[y][x] = kind;
            self.reading.swap(cell, before, kind, scene);
            self.bounds = self.bounds.union(CellRect::of_cell(cell));
            self.size += usize::from(before == NO_EFFECT);
            self.records = None;
        }
    }

    fn where_tiles_may_be(&mut self, area: CellRect, step: u64) -> CellRect {
        let margin = if self.size > SMALL_LAYER { MARGIN } else { 0 };
        if self.bounds.grown(margin).encloses(area) {
            return area;
        }
        if std::mem::replace(&mut self.bounds_read_in, step) != step {
            let used = self.node.get_used_rect();
            let used = CellRect::new(
                ivec2(used.position),
                ivec2(used.position).saturating_add(ivec2(used.size)),
            );
            self.bounds = self.bounds.union(used.intersection(LAYER_CELLS));
        }
        area.intersection(self.bounds)
    }

    /// Reads `area`, less `done`, of one chunk. Tells whether a tile had changed.
    fn read(&mut self, chunk: IVec2, area: CellRect, done: CellRect, scene: &mut Scene) -> bool {
        let (node, table) = (&*self.node, &*self.reading.table);
        let kinds = self.chunks.get(&chunk).and_then(|it| it.kinds.as_ref());
        let mut edits = Vec::new();
        for cell in area.cells().filter(|&cell| !done.contains(cell)) {
            let coords = vector2i(cell);
            let atlas = node.get_cell_atlas_coords(coords);
            let atlas = [atlas.x as u16, atlas.y as u16];
            let kind = table.kind_of(atlas, || Tile {
                source: node.get_cell_source_id(coords) as u16,
                atlas,
                alternative: node.get_cell_alternative_tile(coords) as u16,
            });
            let (x, y) = within_chunk(cell);
            if kind != kinds.map_or(NO_EFFECT, |it| it[y][x]) {
                edits.push((cell, kind));
            }
        }
        for &(cell, kind) in &edits {
            self.set(cell, kind, scene);
        }
        !edits.is_empty()
    }

    fn replace_all(&mut self, mut new: FxHashMap<IVec2, Box<ChunkKinds>>, scene: &mut Scene) {
        for &chunk in new.keys() {
            self.chunks.entry(chunk).or_default();
        }
        for (&chunk, known) in &mut self.chunks {
            let before = std::mem::replace(&mut known.kinds, new.remove(&chunk));
            if before == known.kinds {
                continue;
            }
            for cell in CellRect::of_block(chunk, CHUNK_SIDE).cells() {
                let (x, y) = within_chunk(cell);
                let [before, after] =
                    [&before, &known.kinds].map(|it| it.as_ref().map_or(NO_EFFECT, |it| it[y][x]));
                if before != after {
                    self.reading.swap(cell, before, after, scene);
                }
            }
        }
    }
}
