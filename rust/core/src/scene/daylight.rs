//! The light that comes from no one place: the ambient light, that of indoors, and suns.

use glam::{DVec2, IVec2, Vec3};
use rustc_hash::FxHashMap;
use slotmap::SlotMap;

use super::{EVERYWHERE, Scene};
use crate::grid::{CellRect, cell_at};
use crate::light::{PROBE, SHADOW_TOP_FADE, Sun, SunId, SunShadows};
use crate::obstacles::Walls;

/// Queries keep a sun's shadows for squares of this side.
const SQUARE_SIDE: i32 = 8;
/// More squares than this are dropped, to be made again when needed.
const MOST_SQUARES: usize = 1 << 12;

#[derive(Clone, Debug, Default)]
pub struct Daylight {
    pub suns: SlotMap<SunId, Sun>,
    pub indoor_light: Vec3,
    squares: FxHashMap<(SunId, IVec2), SunShadows>,
    spare: Vec<SunShadows>,
}

impl Scene {
    /// The light that every cell has, unless it is indoors.
    pub fn ambient(&self) -> Vec3 {
        self.ambient
    }

    /// Sets that.
    pub fn set_ambient(&mut self, ambient: Vec3) {
        if std::mem::replace(&mut self.ambient, ambient) != ambient {
            self.tell_viewers_of_daylight();
        }
    }

    /// The light that every cell indoors has.
    pub fn indoor_light(&self) -> Vec3 {
        self.daylight.indoor_light
    }

    /// Sets that.
    pub fn set_indoor_light(&mut self, light: Vec3) {
        if std::mem::replace(&mut self.daylight.indoor_light, light) != light {
            self.tell_viewers_of_daylight();
        }
    }

    /// Sets how tall obstacles stand, and how the art shows that.
    pub fn set_walls(&mut self, walls: Walls) {
        if std::mem::replace(&mut self.sightlines.obstacles.walls, walls) != walls {
            self.recast_everything();
        }
    }

    /// Adds a sun.
    pub fn add_sun(&mut self, sun: Sun) -> SunId {
        self.tell_viewers_of_daylight();
        let id = self.daylight.suns.insert(sun.on(self.tiling()));
        self.invalidate_sun_bounce();
        id
    }

    /// Every sun.
    pub fn suns(&self) -> impl ExactSizeIterator<Item = &Sun> {
        self.daylight.suns.values()
    }

    /// Changes a sun, if there is one with this id.
    pub fn set_sun(&mut self, id: SunId, sun: Sun) {
        let sun = sun.on(self.tiling());
        if let Some(before) = self.daylight.suns.get_mut(id).filter(|it| **it != sun) {
            *before = sun;
            self.invalidate_sun_bounce();
            self.tell_viewers_of_daylight();
        }
    }

    /// Removes a sun, if there is one with this id.
    pub fn remove_sun(&mut self, id: SunId) {
        self.invalidate_sunlight();
        self.invalidate_sun_bounce();
        self.daylight.suns.remove(id);
    }

    /// Whether every cell has the ambient light, and no sun.
    #[inline]
    pub(crate) fn has_even_daylight(&self) -> bool {
        self.daylight.suns.is_empty() && self.obstacles().indoors().is_empty()
    }

    /// The ambient or indoor light of `cell`, with its sunlight.
    #[inline]
    pub(crate) fn daylight_on(&mut self, cell: IVec2) -> Vec3 {
        if self.has_even_daylight() {
            self.ambient
        } else if self.obstacles().indoors().contains(cell) {
            self.daylight.indoor_light
        } else {
            self.ambient + self.sunlight(cell.as_dvec2() + PROBE.as_dvec2())
        }
    }

    /// What the suns add at `position`, if that is outdoors.
    pub(crate) fn sunlight(&mut self, position: DVec2) -> Vec3 {
        if self.daylight.suns.is_empty() {
            return Vec3::ZERO;
        }
        self.follow_edits();
        if self.daylight.squares.len() > MOST_SQUARES {
            self.daylight.squares.clear();
        }
        let (
            Daylight {
                suns,
                squares,
                spare,
                ..
            },
            sightlines,
        ) = (&mut self.daylight, &mut self.sightlines);
        let square = cell_at(position).div_euclid(IVec2::splat(SQUARE_SIDE));
        let elevation = sightlines.obstacles.elevation(position);
        let light = suns.iter().map(|(id, sun)| {
            let shadows = squares
                .entry((id, square))
                .or_insert_with(|| spare.pop().unwrap_or_default());
            if !shadows.sun.is_some_and(|it| sun.is_served_by(&it)) {
                shadows.cast(sun, CellRect::of_block(square, SQUARE_SIDE), sightlines);
            }
            sun.color * shadows.share_at(sun, position, elevation, sightlines.wall_depth.0)
        });
        light.sum()
    }

    /// How far a face is above the suns' shadows on its `foot` at this `height`, from 0 to 1.
    pub(crate) fn share_above_shadow(&mut self, foot: DVec2, height: f32) -> f32 {
        // That casts them.
        self.sunlight(foot);
        let (Daylight { suns, squares, .. }, square) = (
            &self.daylight,
            cell_at(foot).div_euclid(IVec2::splat(SQUARE_SIDE)),
        );
        let tops = suns
            .iter()
            .map(|(id, sun)| squares[&(id, square)].top_at(sun, foot));
        ((height - tops.fold(0.0, f32::max)) / SHADOW_TOP_FADE).clamp(0.0, 1.0)
    }

    /// `area`, with the cells whose obstacles can shade it from a sun.
    pub(crate) fn with_way_of_suns(&self, area: CellRect) -> CellRect {
        (self.suns().map(|it| self.sightlines.way_of_sun(it, area))).fold(area, CellRect::union)
    }

    /// Follows a change to what casts a shadow.
    #[inline]
    pub(super) fn invalidate_sunlight(&mut self) {
        if !self.has_even_daylight() {
            let Daylight { squares, spare, .. } = &mut self.daylight;
            squares.values_mut().for_each(|it| it.sun = None);
            spare.extend(squares.drain().map(|it| it.1));
            self.tell_viewers_of_daylight();
        }
    }

    fn tell_viewers_of_daylight(&mut self) {
        self.results.new_to_viewers.clear();
        self.results.new_to_viewers.push(EVERYWHERE);
    }
}
