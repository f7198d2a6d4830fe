//! Writes the cell table: light, fog and walls, with a texel for each cell.

use glam::{IVec2, Vec3, Vec4};

use super::layout::{FILLING_NONE, FILLING_PART, FILLING_WHOLE};
use super::outlines::{RowEdges, short_rows};
use super::table::{Table, Texel, extend_narrowed, narrow, split, storable, word};
use super::{Detail, Framing};
use crate::grid::{BitGrid, Bitmap, CHUNK_SIDE, CellRect, set_bits};
use crate::light::MaskGroups;
use crate::obstacles::Obstacles;
use crate::scene::{Scene, Sources};

/// More than any light that is shown.
const NO_CAP: Vec3 = Vec3::splat(60_000.0);

/// The layers, in the order in which they lie. Outlines follow the walls, so those come last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// The light of the cell styles. Where cells are blended it lacks the snapshots, which are not.
    Light,
    /// Glows, lamps and the sky.
    Spread,
    Snapshots,
    /// What a bright light must not dim, where that is uneven.
    Sky,
    /// Only where there is a sun, or some cell is indoors.
    Outdoors,
    Fog,
    Cap,
    /// As `Light`, for the group of item masks with this index.
    Group(usize),
    Walls,
}

impl Layer {
    pub const COUNT: usize = Self::Walls.index() + 1;

    const fn index(self) -> usize {
        match self {
            Self::Light => 0,
            Self::Spread => 1,
            Self::Snapshots => 2,
            Self::Sky => 3,
            Self::Outdoors => 4,
            Self::Fog => 5,
            Self::Cap => 6,
            Self::Group(group) => 7 + group,
            Self::Walls => 7 + MaskGroups::MOST,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Cells {
    pub table: Table,
    /// What the sky adds, if it has no layer.
    pub even_sky: Vec3,
    /// The frame's cells, or its blocks of them in a far view.
    frame: CellRect,
    /// The address of each layer that it has.
    starts: [Option<usize>; Layer::COUNT],
    /// That of the obstacles whose walls it has.
    obstacles_revision: Option<u64>,
    values: Vec<Vec4>,
    bitmap: Bitmap,
}

impl Cells {
    pub fn start_of(&self, layer: Layer) -> Option<usize> {
        self.starts[layer.index()]
    }

    /// Paints the `changed` cells. `pixel_share` is how far per-pixel light replaces that of cells.
    pub fn paint(
        &mut self,
        scene: &mut Scene,
        framing: &Framing,
        mut changed: CellRect,
        pixel_share: f32,
    ) {
        let keeps_apart = pixel_share > 0.0 || framing.has_relief;
        let is_blended = !matches!(framing.detail, Detail::Blocks(_));
        let is_near = framing.is_near();
        let groups = 0..framing.groups.kept_apart() * usize::from(is_near);
        // A far view takes a sky that is uneven to be open.
        let even_sky = scene.even_sky(framing.area);
        self.even_sky = even_sky.unwrap_or(scene.sky_color());
        let mut wanted = [false; Layer::COUNT];
        for (layer, is_wanted) in [
            (Layer::Light, pixel_share < 1.0),
            (
                Layer::Spread,
                keeps_apart && scene.has_spread_light(framing.area),
            ),
            (
                Layer::Snapshots,
                (keeps_apart || is_blended) && scene.has_snapshots(framing.area),
            ),
            (Layer::Sky, even_sky.is_none() && is_near),
            (Layer::Outdoors, framing.has_daylight && is_near),
            (Layer::Fog, framing.shows_fog),
            (Layer::Cap, framing.shows_fog),
            (Layer::Walls, pixel_share > 0.0),
        ]
        .into_iter()
        .chain(
            groups
                .clone()
                .map(|it| (Layer::Group(it), pixel_share < 1.0)),
        ) {
            wanted[layer.index()] = is_wanted;
        }
        if self.lay_out(framing.area.blocks(framing.block_side()), wanted) {
            changed = framing.area;
        }
        self.paint_light(scene, framing, changed);
        for first in changed
            .row_starts()
            .take_while(|_| framing.has_daylight && is_near)
        {
            self.put(
                Layer::Outdoors,
                first,
                (first.x..changed.max.x).map(|_| Vec4::ONE),
            );
        }
        self.edit_cells(
            Layer::Outdoors,
            scene.obstacles().indoors(),
            changed,
            |it| it[..3].fill(0),
        );
        for layer in [Layer::Light, Layer::Spread, Layer::Sky, Layer::Outdoors]
            .into_iter()
            .chain(groups.map(Layer::Group))
            .filter(|_| is_blended)
        {
            self.edit_cells(layer, scene.obstacles().cells(), changed, |it| it[3] = 0);
        }
        if framing.shows_fog {
            self.paint_fog(scene, framing, changed);
        }
        let revision = Some(scene.obstacles_revision);
        if std::mem::replace(&mut self.obstacles_revision, revision) != revision {
            self.paint_walls(scene.obstacles());
        }
    }

    /// Paints the layers that have what lights add.
    fn paint_light(&mut self, scene: &mut Scene, framing: &Framing, changed: CellRect) {
        let is_blended = !matches!(framing.detail, Detail::Blocks(_));
        let lacks_snapshots = is_blended && self.start_of(Layer::Snapshots).is_some();
        if lacks_snapshots {
            self.paint_sources(
                Layer::Light,
                scene,
                changed,
                Sources::BLENDED.faded(framing.fineness),
            );
        } else if scene.bounce_rules().share > 0.0 && framing.block_side() == 1 {
            self.paint_sources(
                Layer::Light,
                scene,
                changed,
                Sources::ALL.faded(framing.fineness),
            );
        } else {
            self.paint_all_light(scene, changed, framing.block_side());
        }
        self.paint_sources(
            Layer::Spread,
            scene,
            changed,
            Sources::SPREAD.faded(framing.fineness),
        );
        self.paint_sources(Layer::Snapshots, scene, changed, Sources::SNAPSHOTS);
        self.paint_sources(Layer::Sky, scene, changed, Sources::SKY);
        for index in 0..MaskGroups::MOST {
            let sources = if is_blended {
                Sources::BLENDED
            } else {
                Sources::ALL
            };
            self.paint_sources(
                Layer::Group(index),
                scene,
                changed,
                sources
                    .faded(framing.fineness)
                    .of_group(framing.groups, index),
            );
        }
    }

    /// Gives room to the `wanted` layers, and tells whether any has moved.
    fn lay_out(&mut self, frame: CellRect, wanted: [bool; Layer::COUNT]) -> bool {
        let mut end = 0;
        let starts = wanted.map(|is_wanted| {
            end += usize::from(is_wanted) * frame.area() as usize;
            is_wanted.then(|| end - frame.area() as usize)
        });
        let has_moved = (self.frame, self.starts) != (frame, starts);
        if has_moved {
            (self.frame, self.starts, self.obstacles_revision) = (frame, starts, None);
            self.table.texels.resize(end, Texel::default());
        }
        has_moved
    }

    /// Writes a run of one row.
    #[inline]
    fn put(&mut self, layer: Layer, first: IVec2, run: impl Iterator<Item = Vec4>) {
        let Some(start) = self.start_of(layer) else {
            return;
        };
        self.values.clear();
        self.values.extend(run);
        let texels = &mut self.table.texels[start + self.frame.index_of(first)..];
        narrow(&self.values, &mut texels[..self.values.len()]);
        self.table.revision += 1;
    }

    fn paint_all_light(&mut self, scene: &mut Scene, cells: CellRect, side: i32) {
        if self.start_of(Layer::Light).is_none() {
            return;
        }
        if side == 1 {
            return scene.read_added_light(cells, |first, run| {
                self.put(Layer::Light, first, run.iter().map(|&it| storable(it, 1.0)));
            });
        }
        for (_, part) in cells.blocks(side).by_chunk() {
            let mut samples = [Vec3::ZERO; (CHUNK_SIDE * CHUNK_SIDE) as usize];
            scene.sample_added_light(part, side, &mut |blocks, light| {
                for first in blocks.row_starts() {
                    samples[part.index_of(first)..][..blocks.size().x as usize].fill(light);
                }
            });
            for (first, run) in part
                .row_starts()
                .zip(samples.chunks(part.size().x as usize))
            {
                self.put(Layer::Light, first, run.iter().map(|&it| storable(it, 1.0)));
            }
        }
    }

    fn paint_sources(
        &mut self,
        layer: Layer,
        scene: &mut Scene,
        cells: CellRect,
        sources: Sources,
    ) {
        if self.start_of(layer).is_some() {
            let planes = scene.shine(cells, sources);
            for first in cells.row_starts() {
                let run = planes.row(first).take(cells.size().x as usize);
                self.put(layer, first, run.map(|it| storable(it, 1.0)));
            }
        }
    }

    /// Edits the texels of the cells of `area` that are in `grid`.
    fn edit_cells(
        &mut self,
        layer: Layer,
        grid: &BitGrid,
        area: CellRect,
        edit: impl Fn(&mut Texel),
    ) {
        let Some(start) = self.start_of(layer) else {
            return;
        };
        self.bitmap.read(grid, area);
        for first in area.row_starts() {
            let row = &mut self.table.texels[start + self.frame.index_of(first)..];
            let row = row[..area.size().x as usize].chunks_mut(CHUNK_SIDE as usize);
            for (texels, &bits) in row.zip(self.bitmap.row(first.y)) {
                for x in set_bits(bits) {
                    texels.get_mut(x as usize).map(&edit);
                }
            }
        }
    }

    fn paint_fog(&mut self, scene: &mut Scene, framing: &Framing, cells: CellRect) {
        let (side, team, mut hazed) = (
            framing.block_side(),
            framing.team,
            std::mem::take(&mut self.bitmap),
        );
        let blocks = cells.blocks(side);
        let has_hazed =
            framing.detail == Detail::Pixels && scene.find_hazed_cells(team, cells, &mut hazed);
        for first in blocks.row_starts() {
            let (row, fog) = (
                (first.x..blocks.max.x).map(|x| first.with_x(x) * side + side / 2),
                scene.viewers.fog(team),
            );
            let known = row.clone().map(|cell| {
                let visible = fog.in_sight.contains(cell);
                let explored = visible || fog.explored.contains(cell);
                let is_clear = visible || !(has_hazed && hazed.contains(cell));
                Vec4::new(visible.into(), explored.into(), is_clear.into(), 0.0)
            });
            self.put(Layer::Fog, first, known);
            let caps = row.map(|cell| {
                let is_wall = scene.obstacles().cells().contains(cell);
                let cap = is_wall.then(|| {
                    scene.light_on_seen_side(
                        cell,
                        scene.viewers.fog(team).in_sight.around(cell),
                        |scene, it| scene.viewers.fog(team).in_sight.contains(it),
                    )
                });
                storable(cap.unwrap_or(NO_CAP), 0.0)
            });
            self.put(Layer::Cap, first, caps);
        }
        self.bitmap = hazed;
    }

    fn paint_walls(&mut self, obstacles: &Obstacles) {
        let (Some(start), frame) = (self.start_of(Layer::Walls), self.frame) else {
            return;
        };
        let [open, whole] = [FILLING_NONE, FILLING_WHOLE].map(|it| [it, 0, 0, 0].map(word));
        self.table.revision += 1;
        self.table.texels.truncate(start);
        self.table
            .texels
            .resize(start + frame.area() as usize, open);
        self.edit_cells(Layer::Walls, obstacles.full_cells(), frame, |it| {
            *it = whole
        });
        let mut edges = RowEdges::default();
        for row in short_rows(frame).filter(|_| obstacles.has_shapes()) {
            edges.reset(row);
            obstacles.each_shape(row, |bounds, it| edges.add(bounds, it));
            for cell in edges.cells() {
                let index = start + frame.index_of(cell);
                if self.table.texels[index] == open
                    && edges.find_outline(
                        cell,
                        |it| !obstacles.is_cut_out(it, cell),
                        &mut self.values,
                    )
                {
                    let [low, high] = split(self.table.texels.len());
                    self.table.texels[index] = [FILLING_PART, low, high, 0].map(word);
                    extend_narrowed(&mut self.table.texels, &self.values);
                }
            }
        }
        let (walls, width) = (
            &mut self.table.texels[start..][..frame.area() as usize],
            frame.size().x as usize,
        );
        // The rows run on into each other, which is wrong only for the frame's margin.
        for index in width..walls.len() - width {
            let beyond = [index - 1, index - width, index + 1, index + width];
            let bits = (0..4).map(|side| usize::from(walls[beyond[side]][0] != open[0]) << side);
            walls[index][3] = word(bits.sum());
        }
    }
}
