//! A lit world: obstacles and lights go in, and answers come out.
//!
//! An edit only notes what it touched. Light is worked out when it is asked for, and then kept.

mod bounce;
mod cell_light;
mod daylight;
mod flood;
mod fog;
mod glows;
mod results;
mod rounds;
mod snapshots;
mod stack;
mod viewers;

pub(crate) use cell_light::Sources;
pub use glows::Glow;
pub use stack::{Floors, Stack};

use std::num::NonZero;

use glam::{DVec2, IVec2, Vec3};
use rustc_hash::FxHashMap;

use crate::bounce::Bounce;
use crate::flood::{Flood, LampId};
use crate::fog::{Team, Viewers};
use crate::grid::{CellRect, Patches, Tiling};
use crate::light::{Light, LightId, LightSet, Overlap, Planes, Sightlines};
use crate::limits::check_cell;
use crate::obstacles::{Faces, Obstacles, Standpoint};
use crate::sight::{CellSet, Reach, SightRules, WallDepth, WallShape, has_line_of_sight, is_hazed};
use daylight::Daylight;
use results::Results;

/// Wider than the limits, as light spills past them.
const EVERYWHERE: CellRect = CellRect::new(IVec2::splat(-1 << 29), IVec2::splat(1 << 29));

/// Obstacles, lights and the rules that join them. Keep its inputs within [`crate::limits`].
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub(crate) sightlines: Sightlines,
    pub(crate) lights: LightSet,
    pub(crate) viewers: Viewers,
    team: Team,
    /// As they were set. The sightlines have them with the wall shape of the tiling.
    chosen_rules: SightRules,
    glows: LightSet,
    snapshots: LightSet,
    flood: Flood,
    bounce: Bounce,
    /// The lamps of [`Self::set_lamp`].
    cell_lamps: FxHashMap<IVec2, LampId>,
    ambient: Vec3,
    daylight: Daylight,
    sky_color: Vec3,
    overlap: Overlap,
    results: Results,
    planes: Planes,
    /// Counts the batches of edits to the obstacles.
    pub(crate) obstacles_revision: u64,
}

/// Running totals of the work that a scene has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// How often a light or a viewer cast its shadows.
    pub casts: u64,
    /// How often the flood changed a cell. A small lamp that is placed floods all its cells at
    /// once, and does not count.
    pub flooded_cells: u64,
}

impl Scene {
    /// What blocks light.
    #[inline]
    pub fn obstacles(&self) -> &Obstacles {
        &self.sightlines.obstacles
    }

    /// What blocks light, to edit.
    #[inline]
    pub fn obstacles_mut(&mut self) -> &mut Obstacles {
        &mut self.sightlines.obstacles
    }

    /// The shape of the cells.
    #[inline]
    pub fn tiling(&self) -> Tiling {
        self.obstacles().tiling()
    }

    /// Sets the shape of the cells. Lights, lamps, viewers and what was set cell by cell follow. Outlines and suns do
    /// not, so add those after it.
    ///
    /// ```
    /// use tile_lighter_core::glam::{IVec2, Vec3, ivec2};
    /// use tile_lighter_core::{grid::Tiling, scene::Scene};
    ///
    /// let mut scene = Scene::default();
    /// scene.set_tiling(Tiling::Hexagons);
    /// scene.set_lamp(IVec2::ZERO, 15, Vec3::ONE);
    /// assert_eq!(scene.flood_level(ivec2(1, -1)), 14);
    /// assert_eq!(scene.visible_cells(IVec2::ZERO, 2.0).len(), 19);
    /// ```
    pub fn set_tiling(&mut self, tiling: Tiling) {
        if tiling == self.tiling() {
            return;
        }
        self.sightlines.obstacles.set_tiling(tiling);
        self.sightlines.rules = self.chosen_rules.on(tiling);
        self.lights.set_tiling(tiling);
        self.glows.set_tiling(tiling);
        for (id, sight) in &self.viewers.sights {
            self.viewers
                .eyes
                .edit(id, |it| *it = sight.viewer.eye(tiling, None));
        }
        self.edit_flood(Flood::follow_tiling);
        self.invalidate_surfaces(EVERYWHERE);
        self.recast_everything();
    }

    /// The choices of the sight rule.
    pub fn rules(&self) -> SightRules {
        self.chosen_rules
    }

    /// Sets the choices of the sight rule. Snapshots stay as they are.
    pub fn set_rules(&mut self, rules: SightRules) {
        self.chosen_rules = rules;
        let rules = rules.on(self.tiling());
        if std::mem::replace(&mut self.sightlines.rules, rules) != rules {
            self.recast_everything();
        }
    }

    /// How far light and sight sink into solids.
    pub fn wall_depth(&self) -> f32 {
        self.sightlines.wall_depth.0
    }

    /// Sets that, up to [`crate::limits::MAX_WALL_DEPTH`]. It starts as 1, and cell light rounds it up.
    /// Flood light and snapshots stay as they are.
    pub fn set_wall_depth(&mut self, cells: f32) {
        if std::mem::replace(&mut self.sightlines.wall_depth, WallDepth(cells)).0 != cells {
            self.recast_everything();
        }
    }

    /// How lights combine.
    pub fn overlap(&self) -> Overlap {
        self.overlap
    }

    /// Sets how lights combine.
    pub fn set_overlap(&mut self, overlap: Overlap) {
        if std::mem::replace(&mut self.overlap, overlap) != overlap {
            self.results.outdate(EVERYWHERE);
        }
    }

    /// Holds large batches to this many threads, or by default to one for each core. The light is
    /// the same for any number.
    pub fn set_threads(&mut self, count: Option<NonZero<usize>>) {
        self.sightlines.workers.most = count;
    }

    /// What it has done so far.
    pub fn work(&self) -> Work {
        Work {
            casts: self.sightlines.casts,
            flooded_cells: self.flood.cells_changed(),
        }
    }

    /// The item masks of all that shines.
    pub fn item_masks(&self) -> impl Iterator<Item = u32> {
        let has_other_light = self.has_spread_light(EVERYWHERE) || !self.snapshots.is_empty();
        (self
            .lights
            .item_masks()
            .chain(self.suns().map(|it| it.item_mask)))
        .chain(has_other_light.then_some(Light::DEFAULT_ITEM_MASK))
    }

    /// Adds a light.
    pub fn add_light(&mut self, light: Light) -> LightId {
        let (id, bounds) = self.lights.insert(Light {
            tiling: self.tiling(),
            ..light
        });
        self.results.outdate(bounds);
        id
    }

    /// The light with this id, unless it was removed.
    pub fn light(&self, id: LightId) -> Option<&Light> {
        self.lights.get(id)
    }

    /// Changes a light, and tells whether there is one with this id.
    #[inline]
    pub fn edit_light(&mut self, id: LightId, edit: impl FnOnce(&mut Light)) -> bool {
        let tiling = self.tiling();
        let Some([before, after]) = self.lights.edit(id, |light| {
            edit(light);
            light.tiling = tiling;
        }) else {
            return false;
        };
        before
            .with(after)
            .for_each(|area| self.results.outdate(area));
        true
    }

    /// Moves a light, and tells whether there is one with this id.
    #[inline]
    pub fn move_light(&mut self, id: LightId, position: DVec2) -> bool {
        let changed = self.lights.nudge(id, position);
        changed.map(|area| self.results.outdate(area)).is_some()
            || self.edit_light(id, |light| light.position = position)
    }

    /// Gives a light a new colour, and tells whether there is one with this id.
    #[inline]
    pub fn recolor_light(&mut self, id: LightId, color: Vec3) -> bool {
        let changed = self.lights.recolor(id, color);
        changed.map(|area| self.results.outdate(area)).is_some()
    }

    /// Removes a light, and tells whether there was one with this id.
    pub fn remove_light(&mut self, id: LightId) -> bool {
        let bounds = self.lights.remove(id);
        bounds.map(|bounds| self.results.outdate(bounds)).is_some()
    }

    /// Whether each of two cells is in sight of the other, past obstacles and haze.
    #[inline]
    pub fn has_line_of_sight(&self, from: IVec2, to: IVec2) -> bool {
        let Sightlines {
            obstacles, rules, ..
        } = &self.sightlines;
        has_line_of_sight(obstacles.cells(), from, to, *rules)
            && !is_hazed(&obstacles.haze, from, to, *rules)
    }

    /// The cells within `radius` that `cell` sees, walls included.
    pub fn visible_cells(&mut self, cell: IVec2, radius: f32) -> &CellSet {
        let reach = Reach::disc_on(self.tiling(), radius);
        self.sightlines
            .see_as(Standpoint::at_centre_of(cell), reach)
    }

    /// Whether a source in `cell` surely sees nothing further than `distance` on either axis, so that the
    /// obstacles out there do not matter to it.
    pub fn is_enclosed(&mut self, cell: IVec2, distance: i32) -> bool {
        // A source in a wall looks from up to three cells away, or from the foot of its face.
        let distance = distance - self.sightlines.wall_depth.extra_reach();
        let (sources, area) = (
            self.obstacles().with_feet(CellRect::of_cell(cell)).grown(3),
            CellRect::of_cell(cell).grown(distance),
        );
        let Sightlines {
            obstacles,
            shadow_caster,
            rules,
            ..
        } = &mut self.sightlines;
        rules.wall_shape == WallShape::Square
            && !rules.diagonal_gaps
            && distance > 3
            && !shadow_caster.may_escape(obstacles, sources, area)
    }

    /// Answers `ask` as if these lights and lamps were not there, and repaints nothing. The lamps of a
    /// linked floor need [`Floors::without_lamps`].
    pub fn without<T>(
        &mut self,
        lights: &[LightId],
        lamps: &[LampId],
        ask: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if lights.is_empty() && lamps.is_empty() {
            return ask(self);
        }
        self.follow_edits();
        let results = std::mem::take(&mut self.results);
        let lights: Vec<_> = (lights.iter())
            .filter_map(|&id| self.light(id).map(|it| (id, [it.color, it.shadow_color])))
            .collect();
        let lamps = self.lamps_of(lamps);
        let dim = |scene: &mut Self, share: u8| {
            for &(id, colors) in &lights {
                scene.edit_light(id, |it| {
                    [it.color, it.shadow_color] = colors.map(|it| it * f32::from(share))
                });
            }
            scene.switch_lamps(&lamps, share > 0);
        };
        dim(self, 0);
        let answer = ask(self);
        dim(self, 1);
        self.results = results;
        answer
    }

    /// Moves what was set cell by cell, for a grid whose cells are numbered anew: obstacles, opened
    /// cells, heights, filters, haze, lamps, and indoor and explored cells. What ends up past the limits is dropped.
    pub fn renumber(&mut self, new_cell: impl Fn(IVec2) -> IVec2) {
        let within_limits = |cell| check_cell(new_cell(cell)).ok();
        self.obstacles_mut().renumber(within_limits);
        self.renumber_lamps(within_limits);
        self.map_explored(|it| it.mapped(&new_cell));
    }

    /// Adds to `patches` the cells whose obstacles decide the light of `area`, the sky aside.
    pub fn find_shading_cells(&self, area: CellRect, patches: &mut Patches) {
        let area = self.lit_cells_behind(area);
        self.lights.find_crossed_cells(area, patches);
        self.glows.find_crossed_cells(area, patches);
        self.flood
            .each_lamp_reaching(area, |bounds| patches.add(bounds));
    }

    /// The cells whose own light can show on `area`: on faces, deep in walls or by bouncing.
    fn lit_cells_behind(&self, area: CellRect) -> CellRect {
        (self.obstacles().with_feet(area))
            .grown(self.sightlines.wall_depth.extra_reach() + self.bounce.rules.reach())
    }

    /// Adds to `patches` the cells that decide the suns, the indoors, the faces and the bounce of `area`. That can be all
    /// of it, so leave out a view that is too far to show them.
    pub fn find_height_cells(&self, area: CellRect, patches: &mut Patches) {
        if !self.has_even_daylight()
            || self.obstacles().walls().faces != Faces::None
            || self.bounce.is_on()
        {
            patches.add(
                self.with_way_of_suns(
                    self.obstacles()
                        .with_feet(area)
                        .grown(self.bounce.rules.reach()),
                ),
            );
        }
    }

    /// Adds to `patches` the cells whose obstacles decide what the viewers have in sight of `area`.
    pub fn find_sight_cells(&self, area: CellRect, patches: &mut Patches) {
        let area = area.grown(self.sightlines.wall_depth.extra_reach());
        self.viewers.eyes.find_crossed_cells(area, patches);
    }

    /// About how many pairs there are of a cell of `area` and a light or viewer that may reach it.
    pub(crate) fn light_cell_pairs(&self, area: CellRect) -> u64 {
        let mut pairs = 0;
        for set in [&self.lights, &self.viewers.eyes] {
            set.each_reaching(area, |bounds, _| pairs += bounds.intersection(area).area());
        }
        pairs
    }

    /// The part of `area` that picture number `index` must paint again.
    pub(crate) fn take_changed(
        &mut self,
        index: usize,
        area: CellRect,
        shows_fog: bool,
    ) -> CellRect {
        self.follow_edits();
        let changed = self.results.take_changed(index, area, shows_fog);
        // Under fog, a wall shows no more light than the nearest ground in sight has.
        changed
            .grown(self.sightlines.wall_depth.extra_rows())
            .intersection(area)
    }

    /// The cells in which obstacles have changed, and those in which round occluders have, since picture
    /// number `index` last asked.
    pub(crate) fn take_changed_casters(&mut self, index: usize) -> [CellRect; 2] {
        self.results.take_changed_casters(index)
    }

    /// Forgets all that the edits since the last call have made wrong.
    #[inline]
    pub(crate) fn follow_edits(&mut self) {
        self.follow_obstacles();
        if !self.sightlines.obstacles.haze.changed.is_empty() {
            for area in std::mem::take(&mut self.sightlines.obstacles.haze.changed).iter() {
                self.recast_viewers_reaching(area);
            }
        }
        if !self.results.is_settled() {
            self.results.settle();
        }
    }

    #[inline]
    fn follow_obstacles(&mut self) {
        if !self.sightlines.obstacles.changed.is_empty() {
            self.follow_changed_obstacles();
        }
    }

    fn follow_changed_obstacles(&mut self) {
        let mut changed = std::mem::take(&mut self.sightlines.obstacles.changed);
        self.obstacles_revision += 1;
        self.invalidate_sunlight();
        self.invalidate_sun_bounce();
        for area in changed.iter() {
            self.invalidate_surfaces(area);
            self.results.repaint(area, false);
            self.results.note_casters(area, CellRect::EMPTY);
            self.sightlines.edge_map.forget(area);
            self.recast_reaching(area);
        }
        self.flood.follow(&changed, &self.sightlines.obstacles);
        changed.clear();
        self.sightlines.obstacles.changed = changed;
        self.settle_flood_alone();
    }

    fn recast_everything(&mut self) {
        self.recast_reaching(EVERYWHERE);
        self.results.outdate(EVERYWHERE);
        self.results.note_casters(EVERYWHERE, EVERYWHERE);
        self.invalidate_sunlight();
        self.invalidate_sun_bounce();
    }

    fn recast_reaching(&mut self, area: CellRect) {
        for set in [&mut self.lights, &mut self.glows] {
            set.recast_reaching(area, |bounds, _| self.results.outdate(bounds));
        }
        self.recast_viewers_reaching(area);
    }

    fn recast_viewers_reaching(&mut self, area: CellRect) {
        self.viewers
            .recast_reaching(area, |bounds| self.results.repaint(bounds, true));
    }
}
