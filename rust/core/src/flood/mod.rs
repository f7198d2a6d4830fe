//! Light that bends round corners: lamps and the sky.
//!
//! A lamp floods when it is placed, and an edit mends only the cells that it can change. The sky
//! has no end, so it floods a chunk at a time, when that is first needed, and only near the skyline.

mod field;
mod lamps;
mod read;
mod sky;
mod spread;
mod stamp;

pub use lamps::{Lamp, LampId};
pub(crate) use sky::Sky;

use glam::{IVec2, U8Vec4};

use crate::grid::{CellRect, Patches};
use crate::obstacles::Obstacles;
use field::Field;
use lamps::Lamps;
use sky::Skyline;
use spread::Spreader;

/// The level of red, green, blue and sky.
type Levels = U8Vec4;

/// The choices that the flood rule leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloodRules {
    /// The level that is full brightness, and that the sky has. At least 1.
    pub levels: u8,
    /// What a step into an obstacle costs, or 0 if obstacles stop the flood.
    pub wall_cost: u8,
}

impl Default for FloodRules {
    fn default() -> Self {
        Self {
            levels: 15,
            wall_cost: 0,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Flood {
    lamps: Lamps,
    sky: Skyline,
    spreader: Spreader,
}

impl Flood {
    pub fn rules(&self) -> FloodRules {
        self.spreader.rules
    }

    pub fn set_rules(&mut self, rules: FloodRules, obstacles: &mut Obstacles) {
        self.spreader.rules = rules;
        self.start_over(obstacles);
    }

    /// Whether any flood may reach `area`.
    pub fn may_reach(&self, area: CellRect) -> bool {
        self.sky.is_on() || self.has_lamp_reaching(area)
    }

    pub fn has_lamp_reaching(&self, area: CellRect) -> bool {
        self.lamps.entries.any_touching(area)
    }

    /// How many cells have had their level changed, one by one.
    pub fn cells_changed(&self) -> u64 {
        self.spreader.writes
    }

    /// A rectangle around the cells whose light changed since the last call.
    pub fn take_changed(&mut self) -> CellRect {
        std::mem::take(&mut self.spreader.changed).grown(1)
    }

    /// Mends the flood after the obstacles or filters of `areas` changed.
    pub fn follow(
        &mut self,
        areas: &Patches,
        obstacles: &mut Obstacles,
        mut changed: impl FnMut(CellRect),
    ) {
        if !self.sky.is_on() && self.lamps.entries.is_empty() {
            return;
        }
        for area in areas.iter() {
            self.sky.follow(area, obstacles.cells(), &mut self.spreader);
            self.lamps.follow(area, obstacles, &mut self.spreader);
            self.spreader.doubt_near_light(area);
            self.spreader.settle(obstacles);
            changed(self.take_changed());
            if self.may_reach(area) {
                // A wall is lit by its neighbours, so its light can change while no level does.
                changed(area);
            }
        }
    }

    /// Adds to `patches` the cells whose obstacles decide the lamps' light on `area`.
    pub fn find_shading_cells(&self, area: CellRect, patches: &mut Patches) {
        self.lamps
            .entries
            .each_touching(area, |bounds, _| patches.add(bounds));
    }

    fn start_over(&mut self, obstacles: &mut Obstacles) {
        self.spreader.field = Field::default();
        self.sky.forget_chunks();
        self.lamps.light_all(obstacles, &mut self.spreader);
    }
}

const STEPS: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];
