//! Keeps a scene's tiles equal to one layer's tiles.
//!
//! Godot does not signal tile edits. So a layer is read whole once, and after that a part of it is
//! checked the first time in each round that something depends on it. If that is much of the layer,
//! all its records are compared with the last ones instead.

use std::rc::Rc;

use godot::classes::TileMapLayer;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use tile_lighter_core::bounce::LayerOrder;
use tile_lighter_core::glam::IVec2;
use tile_lighter_core::grid::{CHUNK_SIDE, CellRect, WORLD, chunk_of, within_chunk};
use tile_lighter_core::limits::MAX_CELL;
use tile_lighter_core::scene::Scene;

use super::placement::{MovedOutlines, Placement};
use super::records::Records;
use super::tile_table::{Kind, NO_EFFECT, TileTable};
use crate::input::{ivec2, vector2i};
use crate::lattice::Layout;

/// The tiles that are read. Under any layout and offset, they hold all that lie within the limits.
const LAYER_CELLS: CellRect =
    CellRect::new(IVec2::splat(-4 * MAX_CELL), IVec2::splat(4 * MAX_CELL));
/// The most cells that a frame checks again if it showed them in the last frame too.
const FRAME_BUDGET: u64 = 1 << 16;
/// How many of those it checks if there are more. What is left goes first in the next frame.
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
    /// The cells that were read in the round `checked_in`.
    checked: CellRect,
    checked_in: u64,
    /// The cells that the frame numbered `drawn_in` depended on.
    drawn: CellRect,
    drawn_in: u64,
}

/// Whom a check is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Thoroughness {
    /// Every tile is checked, however many there are.
    Answer,
    /// In a far view of a huge layer, the tiles that stay in view take turns. A frame `is_still` if the
    /// engine has seen no change since the last.
    Frame { is_still: bool },
}

/// A part of a chunk that waits to be checked.
struct Due {
    chunk: IVec2,
    part: CellRect,
    checked_in: u64,
    /// Whether it may be left to a later frame.
    can_wait: bool,
}

/// How a layer's tiles go into the scene.
pub struct Reading {
    pub table: Rc<TileTable>,
    pub layout: Layout,
    pub placement: Placement,
    /// Whether the tiles' shapes are switched on.
    pub blocks: bool,
    pub moved: MovedOutlines,
    /// Where its tiles lie among those of the other layers, if their colours count.
    pub order: Option<LayerOrder>,
}

impl Reading {
    fn apply(&mut self, tile: IVec2, kind: Kind, is_added: bool, scene: &mut Scene) {
        if kind != NO_EFFECT {
            let (effect, cell) = (self.table.effect(kind), self.layout.cell_of(tile));
            (self.placement).apply(effect, cell, self.blocks, is_added, &mut self.moved, scene);
        }
    }

    fn swap(&mut self, tile: IVec2, before: Kind, after: Kind, scene: &mut Scene) {
        self.apply(tile, after, true, scene);
        self.apply(tile, before, false, scene);
        self.paint(tile, after, scene);
    }

    /// Gives the cell of `tile` the colour of this `kind`.
    fn paint(&self, tile: IVec2, kind: Kind, scene: &mut Scene) {
        if let Some(order) = self.order
            && let cell = self
                .placement
                .cell_under(self.layout.cell_of(tile), scene.tiling())
            && WORLD.contains(cell)
        {
            scene.set_albedo(cell, order, self.table.effect(kind).albedo);
        }
    }

    /// The tiles on `area` of the grid, and those that can block it from as far as `reach`.
    fn tiles_at(&self, area: CellRect, reach: CellRect) -> CellRect {
        let own = self.placement.own_cells_around(area);
        let own = CellRect::new(own.min - reach.max + 1, own.max - reach.min);
        self.layout.tiles_around(own).intersection(LAYER_CELLS)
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
    /// Whether a frame has ever left some of its tiles to a later one.
    is_behind: bool,
    due: Vec<Due>,
    /// Just what the scene has, if comparing them has been the cheaper way or is likely to be.
    records: Option<Records>,
    /// The last round in which the whole layer was read.
    compared_in: u64,
    /// The last round that wanted cells, and how many it has wanted.
    demand: (u64, u64),
    /// The round of the last frame that checked tiles, and how many such frames there have been.
    frames: (u64, u64),
    /// Counts the edits found, and the times that `bounds` grew.
    news: u64,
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
            demand: (0, 0),
            frames: (0, 1),
            news: 0,
        };
        layer.read_all(scene);
        layer
    }

    /// Whether its tiles are of the same kinds under `other`, so that [`Self::place_as`] can take that.
    pub fn has_kinds_of(&self, other: &Reading) -> bool {
        Rc::ptr_eq(&self.reading.table, &other.table) && self.reading.layout == other.layout
    }

    /// Moves the tiles that it knows to where `reading` has them, if that is elsewhere.
    pub fn place_as(&mut self, reading: Reading, scene: &mut Scene) {
        let own = self.reading.layout.cells_around(self.bounds);
        if (self.reading.blocks, self.reading.order) == (reading.blocks, reading.order)
            && self.reading.placement.agrees_with(reading.placement, own)
        {
            return;
        }
        let mut before = std::mem::replace(&mut self.reading, reading);
        let tiles = || {
            let all = self.chunks.iter().flat_map(|(&chunk, known)| {
                let kinds = known.kinds.iter().flat_map(|it| it.as_flattened());
                CellRect::of_block(chunk, CHUNK_SIDE)
                    .cells()
                    .zip(kinds.copied())
            });
            all.filter(|it| it.1 != NO_EFFECT)
        };
        for (tile, kind) in tiles() {
            self.reading.apply(tile, kind, true, scene);
            before.apply(tile, kind, false, scene);
            before.paint(tile, NO_EFFECT, scene);
        }
        if self.reading.order.is_some() {
            tiles().for_each(|(tile, kind)| self.reading.paint(tile, kind, scene));
        }
    }

    pub fn node(&self) -> &Gd<TileMapLayer> {
        &self.node
    }

    /// The cells of the grid among which tiles have been seen.
    pub fn extent(&self) -> CellRect {
        let own = self.reading.layout.cells_around(self.bounds);
        self.reading.placement.cells_around(own)
    }

    /// Takes the layer's tiles out of `scene`.
    pub fn lift(&mut self, scene: &mut Scene) {
        self.replace_all(FxHashMap::default(), scene);
    }

    /// Reads the tiles of `area` now, however lately they were checked.
    pub fn refresh(&mut self, area: CellRect, scene: &mut Scene) {
        let area = self.reading.tiles_at(area, CellRect::of_cell(IVec2::ZERO));
        if area.area() > FRAME_BUDGET {
            return self.read_all(scene);
        }
        for (chunk, part) in area.by_chunk() {
            self.read(chunk, part, CellRect::EMPTY, scene);
        }
    }

    /// Reads the tiles that can block `areas` and that were not yet read in this `round`. Tells whether
    /// it found an edit, or tiles further out than it knew of.
    pub fn check(
        &mut self,
        areas: &[CellRect],
        round: u64,
        thoroughness: Thoroughness,
        scene: &mut Scene,
    ) -> bool {
        // An edit to a layer that is shown would have had the frame drawn again.
        let is_still = thoroughness == Thoroughness::Frame { is_still: true };
        if self.compared_in == round
            || is_still && !self.is_behind && self.node.is_visible_in_tree()
        {
            return false;
        }
        let (news, mut due) = (self.news, std::mem::take(&mut self.due));
        self.list_due(areas, round, &mut due);
        if thoroughness != Thoroughness::Answer {
            self.note_frame(round, &mut due);
        }
        let cells = |can_wait| -> u64 {
            due.iter()
                .filter(|it| it.can_wait == can_wait)
                .map(|it| it.part.area())
                .sum()
        };
        let takes_turns = cells(true) > FRAME_BUDGET;
        if self.is_much(cells(false) + cells(true).min(FRAME_BUDGET), round) {
            due.clear();
            self.compared_in = round;
            self.compare_records(scene);
        }
        let mut spent = 0;
        for Due {
            chunk,
            part,
            can_wait,
            ..
        } in due.drain(..)
        {
            if can_wait && takes_turns && spent > ROTATION_BUDGET {
                self.is_behind = true;
                continue;
            }
            let known = self.chunks.entry(chunk).or_default();
            let done = if known.checked_in == round {
                known.checked
            } else {
                CellRect::EMPTY
            };
            let wanted = done.union(part);
            (known.checked, known.checked_in) = (wanted, round);
            // Edits are paid for by whoever made them, so a new map shows whole.
            if !self.read(chunk, wanted, done, scene) && can_wait {
                spent += wanted.area() - done.area();
            }
        }
        self.due = due;
        self.news != news
    }

    /// Lists each chunk once, from the one that has waited longest.
    fn list_due(&mut self, areas: &[CellRect], round: u64, due: &mut Vec<Due>) {
        for &area in areas.iter().filter(|it| !it.is_empty()) {
            let tiles = self.reading.tiles_at(area, self.reading.table.reach());
            for (chunk, part) in self.where_tiles_may_be(tiles, round).by_chunk() {
                match self.chunks.get(&chunk) {
                    Some(known) if known.checked_in == round && known.checked.encloses(part) => {}
                    known => due.push(Due {
                        chunk,
                        part,
                        checked_in: known.map_or(0, |it| it.checked_in),
                        can_wait: false,
                    }),
                }
            }
        }
        due.sort_unstable_by_key(|it| (it.checked_in, it.chunk.y, it.chunk.x));
        due.dedup_by(|later, first| {
            let is_same = later.chunk == first.chunk;
            if is_same {
                first.part = first.part.union(later.part);
            }
            is_same
        });
    }

    /// Lets those parts wait that the last frame depended on too. The others are about to be first used.
    fn note_frame(&mut self, round: u64, due: &mut [Due]) {
        let (last_round, frame) = &mut self.frames;
        *frame += u64::from(std::mem::replace(last_round, round) != round);
        for due in due {
            let known = self.chunks.entry(due.chunk).or_default();
            due.can_wait = known.drawn_in + 1 >= *frame && known.drawn.encloses(due.part);
            (known.drawn, known.drawn_in) = (due.part, *frame);
        }
    }

    /// Counts some `cells` that are wanted, and tells whether comparing records is the cheaper way.
    fn is_much(&mut self, cells: u64, round: u64) -> bool {
        if self.demand.0 != round {
            self.demand = (round, 0);
        }
        self.demand.1 += cells;
        cells > 0 && self.demand.1 * RECORDS_A_READ > self.size as u64
    }

    fn read_all(&mut self, scene: &mut Scene) {
        let records = Records::of(&self.node);
        self.replace_by(&records, scene);
        self.records = ((self.size as u64) < FRAME_BUDGET * RECORDS_A_READ).then_some(records);
    }

    fn compare_records(&mut self, scene: &mut Scene) {
        let records = Records::of(&self.node);
        match self
            .records
            .take()
            .filter(|it| records.can_compare_with(it))
        {
            Some(before) => records.each_edit(&before, |cell, tile| {
                let kind = tile.map_or(NO_EFFECT, |it| self.reading.table.kind_of(it.atlas, || it));
                self.set(cell, kind, scene);
            }),
            None => self.replace_by(&records, scene),
        }
        (self.size, self.records) = (records.len(), Some(records));
    }

    fn replace_by(&mut self, records: &Records, scene: &mut Scene) {
        let mut chunks = FxHashMap::<_, Box<ChunkKinds>>::default();
        records.each_tile(&self.node, |cell, tile| {
            if !LAYER_CELLS.contains(cell) {
                return;
            }
            self.bounds = self.bounds.union(CellRect::of_cell(cell));
            let kind = self.reading.table.kind_of(tile.atlas, || tile);
            if kind != NO_EFFECT {
                let (x, y) = within_chunk(cell);
                chunks.entry(chunk_of(cell)).or_default()[y][x] = kind;
            }
        });
        self.replace_all(chunks, scene);
        (self.size, self.news) = (records.len(), self.news + 1);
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
            (self.records, self.news) = (None, self.news + 1);
        }
    }

    fn where_tiles_may_be(&mut self, area: CellRect, round: u64) -> CellRect {
        let margin = if self.size > SMALL_LAYER { MARGIN } else { 0 };
        if self.bounds.grown(margin).encloses(area) {
            return area;
        }
        if std::mem::replace(&mut self.bounds_read_in, round) != round {
            let used = used_tiles(&self.node);
            self.news += u64::from(!self.bounds.encloses(used));
            self.bounds = self.bounds.union(used);
        }
        area.intersection(self.bounds)
    }

    /// Reads `area`, less `done`, of one chunk. Tells whether a tile had changed.
    fn read(&mut self, chunk: IVec2, area: CellRect, done: CellRect, scene: &mut Scene) -> bool {
        let (node, table) = (&*self.node, &*self.reading.table);
        let kinds = self.chunks.get(&chunk).and_then(|it| it.kinds.as_ref());
        let mut edits = Vec::new();
        for cell in area.cells().filter(|&cell| !done.contains(cell)) {
            let kind = table.kind_at(node, vector2i(cell));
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

/// The rectangle around the tiles of `layer`, as far as they are read.
pub fn used_tiles(layer: &TileMapLayer) -> CellRect {
    let used = layer.get_used_rect();
    let first = ivec2(used.position);
    CellRect::new(first, first.saturating_add(ivec2(used.size))).intersection(LAYER_CELLS)
}
