//! The light of a view, as tables and uniforms for an engine's shaders to draw.
//!
//! A [`Plan`] gives each view its [`Framing`] and its place in the light buffer. A [`Picture`] keeps
//! that view's tables up to date with a scene, and changes nothing there that can be observed.
//! [`layout`] says where everything lies. A [`Sampler`] gives the same light at single points.

mod cells;
mod cookies;
mod heights;
pub mod layout;
mod lists;
mod outlines;
mod plan;
mod point;
mod records;
mod sampling;
mod shelves;
mod smooth;
mod suns;
mod table;
mod tone;
mod uniforms;

pub use cookies::Cookies;
pub use plan::{Plan, Settings, ViewPlan, ViewShape};
pub use point::Sampler;
pub use sampling::Sampling;
pub use table::Table;
pub use tone::Tone;
pub use uniforms::Uniforms;

use glam::IVec2;

use crate::fog::Team;
use crate::grid::CellRect;
use crate::light::{Light, LightId, MaskGroups, Overlap, Purpose, Shades};
use crate::obstacles::Faces;
use crate::scene::Scene;
use cells::Cells;
use heights::Heights;
use layout::{BLOCK_SIDE, CULL_ROW_ENTRIES, MAX_VIEWS, MAX_WORD, TABLE_WIDTH_BITS};
use lists::Lists;
use records::{Extras, Records};
use suns::Suns;

/// The most that a picture's `max_brightness` can be.
pub const MAX_BRIGHTNESS: f32 = 16.0;

/// With this many pairs of a light and a cell in view, a frame would take a GPU too long.
const MOST_PAIRS: f32 = 3e6;
/// Whatever needs lists fades out over this last share of the way to a limit.
const FADING_LOAD: f32 = 1.0 / 3.0;

/// How finely light is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// One colour for each square of this many cells a side, a power of two.
    Blocks(i32),
    /// The light of cells, blended with their neighbours'.
    Smooth,
    /// Light and shadow from the lights' exact positions and the obstacles' real shapes.
    Pixels,
}

/// How light meets the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// An overlay multiplies the scene by it.
    Multiply,
    /// Each item's material does.
    Material,
    /// An overlay paints it over the scene.
    Over,
}

/// Everything but the scene that decides a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(
    clippy::struct_excessive_bools,
    reason = "a picture can have any of them"
)]
pub struct Framing {
    /// The cells that it holds: whole squares of 2×2 blocks.
    pub area: CellRect,
    /// How finely light is drawn.
    pub detail: Detail,
    /// Falls from 1 to 0 as a view zooms out, and fades all that is finer than a cell.
    pub fineness: f32,
    /// Whether normal maps need the directions that light comes from.
    pub has_relief: bool,
    /// Whether it has the fog, as that was last brought up to date.
    pub shows_fog: bool,
    /// Whose fog that is.
    pub team: Team,
    /// Whether there is a sun, or some cell is indoors.
    pub has_daylight: bool,
    /// Whether some item is lit at its feet, and must know what those stand in.
    pub has_standing_items: bool,
    /// The groups of lights that it keeps apart, besides their sum.
    pub groups: MaskGroups,
    /// The longest side that a texture can have.
    pub texture_limit: i32,
}

impl Framing {
    /// The cells along each side of a block of one colour.
    pub fn block_side(&self) -> i32 {
        if let Detail::Blocks(side) = self.detail {
            side
        } else {
            1
        }
    }

    /// Whether it shows anything finer than the light of cells.
    pub fn is_near(&self) -> bool {
        self.fineness > 0.0 && self.block_side() == 1
    }

    /// The most texels that a table can have.
    fn table_capacity(&self) -> usize {
        (self.texture_limit as usize) << TABLE_WIDTH_BITS
    }
}

/// One view's tables. They are kept from frame to frame, and only what changed is written again.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    /// What it was last painted for.
    painted: Option<Framing>,
    cells: Cells,
    records: Records,
    lists: Lists,
    cookies: Cookies,
    /// Unless nothing has a height that matters.
    heights: Option<Heights>,
    suns: Suns,
    /// How far the lists count: 1, unless there are none or they near a limit.
    list_share: f32,
    wall_depth: f32,
    lights: Vec<LightId>,
    viewers: Vec<LightId>,
    shades: Shades,
}

impl Picture {
    /// Writes what changed, or all for a new framing, and tells whether it wrote any. Each picture
    /// of one scene needs a small `number` of its own.
    pub fn update(&mut self, scene: &mut Scene, framing: Framing, number: usize) -> bool {
        let mut changed = scene.take_changed(number, framing.area, framing.shows_fog);
        let is_new = self.painted.replace(framing) != Some(framing);
        if is_new {
            changed = framing.area;
        }
        let has_new_heights = self.update_heights(scene, &framing, number, is_new);
        if changed.is_empty() {
            return has_new_heights;
        }
        (self.list_share, self.wall_depth) = (0.0, scene.wall_depth());
        if framing.detail == Detail::Pixels || framing.has_relief {
            let load = scene.light_cell_pairs(framing.area) as f32 / MOST_PAIRS;
            if load < 1.0 {
                self.list(scene, &framing);
                let load = load.max(self.load_on_textures(&framing));
                self.list_share = ((1.0 - load) / FADING_LOAD).clamp(0.0, 1.0);
            }
        }
        self.cells
            .paint(scene, &framing, changed, self.pixel_share());
        // Only outlines with millions of edges in view can do this.
        if self.cells.table.texels.len() > framing.table_capacity() {
            self.list_share = 0.0;
            self.cells.paint(scene, &framing, changed, 0.0);
        }
        true
    }

    /// The cell table.
    pub fn cell_table(&self) -> &Table {
        &self.cells.table
    }

    /// The height table, if anything has a height that matters.
    pub fn height_table(&self) -> Option<&Table> {
        let capacity = self.painted?.table_capacity() / MAX_VIEWS;
        self.heights
            .as_ref()
            .map(|it| &it.table)
            .filter(|it| it.texels.len() <= capacity)
    }

    /// The sun table, if some sun casts shadows.
    pub fn sun_table(&self) -> Option<&Table> {
        Some(&self.suns.table).filter(|it| !it.texels.is_empty())
    }

    /// Writes the tables of heights and suns where they have changed, and tells whether they had.
    fn update_heights(
        &mut self,
        scene: &mut Scene,
        framing: &Framing,
        number: usize,
        is_new: bool,
    ) -> bool {
        let [obstacles, rounds] = scene.take_changed_casters(number);
        let is_near = framing.is_near();
        let (area, faces) = (framing.area, scene.obstacles().walls().faces);
        let is_wanted = is_near
            && (framing.has_standing_items
                || faces != Faces::None
                || scene.suns().len() > 0
                || framing.detail == Detail::Pixels && scene.obstacles().has_lows());
        let is_stale =
            is_wanted && (is_new || self.heights.is_none() || obstacles.intersects(area.grown(1)));
        let has_moved_rounds =
            is_wanted && framing.has_standing_items && (is_stale || rounds.intersects(area));
        self.heights.take_if(|_| !is_wanted);
        if is_stale {
            self.heights
                .get_or_insert_default()
                .write(area, &mut scene.sightlines);
        }
        if let Some(heights) = self.heights.as_mut().filter(|_| has_moved_rounds) {
            heights.write_rounds(&scene.sightlines.rounds);
        }
        let way = scene.with_way_of_suns(area);
        let has_new_casters = is_new || obstacles.intersects(way) || rounds.intersects(way);
        self.suns.update(
            scene,
            is_near.then_some(area),
            framing.table_capacity(),
            has_new_casters,
        ) | is_stale
            | has_moved_rounds
    }

    /// The light table, the list table and the cookies, if the picture has any use for them.
    pub fn light_tables(&self) -> Option<(&Table, &Table, &Cookies)> {
        (self.list_share > 0.0).then_some((&self.records.table, &self.lists.table, &self.cookies))
    }

    /// The size in texels that its cull buffer needs, if it has per-pixel shadows.
    pub fn cull_size(&self) -> Option<IVec2> {
        (self.pixel_share() > 0.0).then(|| {
            let rows = self.lists.entry_count.div_ceil(CULL_ROW_ENTRIES).max(1) as i32;
            IVec2::new(
                CULL_ROW_ENTRIES as i32,
                rows << u32::from(self.records.has_shades),
            ) * BLOCK_SIDE
        })
    }

    /// How far per-pixel light replaces that of cells.
    fn pixel_share(&self) -> f32 {
        (self.painted.filter(|it| it.detail == Detail::Pixels))
            .map_or(0.0, |it| it.fineness * self.list_share)
    }

    /// The largest share of any limit that the lists take.
    fn load_on_textures(&self, framing: &Framing) -> f32 {
        let texels = (self.records.table.texels.len()).max(self.lists.table.texels.len());
        // With shades, an entry is two blocks tall.
        let cull_capacity = CULL_ROW_ENTRIES * (framing.texture_limit / (2 * BLOCK_SIDE)) as usize;
        let loads = [
            texels as f32 / framing.table_capacity() as f32,
            self.lists.entry_count as f32 / cull_capacity as f32,
            self.cookies.count() as f32 / MAX_WORD as f32,
            (self.records.has_overflowed || self.lists.has_overflowed).into(),
        ];
        loads.into_iter().fold(0.0, f32::max)
    }

    fn list(&mut self, scene: &mut Scene, framing: &Framing) {
        // A shader combines lights in any order.
        (scene.lights).list_reaching(framing.area, Overlap::Add, &mut self.lights);
        let beams = (self.lights.iter()).filter_map(|&id| scene.lights.get(id)?.beam.as_ref());
        self.cookies.keep(beams.filter_map(|it| it.cookie.as_ref()));
        if framing.detail == Detail::Pixels {
            self.list_for_pixels(scene, framing);
        } else {
            self.list_for_cells(scene, framing);
        }
        self.records.finish();
    }

    fn list_for_cells(&mut self, scene: &mut Scene, framing: &Framing) {
        let area = framing.area;
        scene.lights.cast_footprints(area, &mut scene.sightlines);
        let all = self
            .lights
            .iter()
            .map(|&id| scene.lights.with_footprint(id));
        let with_cell = |(light, footprint): (&Light, _)| (light.cell(), footprint);
        self.lists.list_footprints(area, all.clone().map(with_cell));
        self.records.begin(framing, self.lights.len());
        for (index, (light, _)) in all.enumerate() {
            self.records
                .write(index, light, &Extras::default(), &self.cookies);
        }
    }

    fn list_for_pixels(&mut self, scene: &mut Scene, framing: &Framing) {
        let Scene {
            lights,
            sightlines,
            viewers,
            ..
        } = scene;
        let area = framing.area;
        self.viewers.clear();
        if framing.shows_fog {
            viewers
                .eyes
                .list_reaching(area, Overlap::Add, &mut self.viewers);
            self.viewers.retain(|&id| {
                let viewer = &viewers.sights[id].viewer;
                viewer.reveals_fog && viewer.team == framing.team
            });
        }
        for (set, ids) in [
            (&mut *lights, &self.lights),
            (&mut viewers.eyes, &self.viewers),
        ] {
            for &id in ids {
                set.shadows_on(id, area, Purpose::Picture, sightlines);
            }
        }
        let all = (self.lights.iter().map(|&id| lights.with_drawn_shadows(id))).chain(
            self.viewers
                .iter()
                .map(|&id| viewers.eyes.with_drawn_shadows(id)),
        );
        let light_count = self.lights.len();
        self.lists
            .list_shadows(area, light_count, all.clone().map(|it| it.1));

        self.records
            .begin(framing, light_count + self.viewers.len());
        for (index, (light, shadows)) in all.enumerate() {
            let mut extras = Extras {
                shadows: Some((shadows, self.lists.edges_of(index))),
                ..Extras::default()
            };
            if let Some(viewer) = index.checked_sub(light_count) {
                extras.min_brightness = viewers.sights[self.viewers[viewer]].viewer.min_brightness;
            } else {
                self.shades
                    .find_for_pixels(light, shadows.view.origin, area, sightlines);
                extras.shades = Some(&self.shades);
            }
            self.records.write(index, light, &extras, &self.cookies);
        }
    }
}
