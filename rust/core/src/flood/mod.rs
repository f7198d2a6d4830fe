//! Light that bends round corners: lamps and the sky.
//!
//! A lamp floods when it is placed, and an edit mends only the cells that it can change. The sky
//! has no end, so it floods a chunk at a time, when that is first needed, and only near the skyline.

mod field;
mod floors;
mod lamps;
mod read;
mod sky;
mod spread;
mod stamp;
mod vectors;

pub(crate) use floors::{Floor, light_tops, settle};
pub use lamps::{Lamp, LampId};
pub(crate) use sky::Sky;

use glam::{IVec2, U8Vec4};

use crate::grid::{CellRect, Patches, chunk_of};
use crate::obstacles::Obstacles;
use field::{Field, Spans, spans_of};
use floors::{Tools, settle_sky};
use lamps::Lamps;
use sky::Skyline;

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

/// The flood of one floor. Edits of lamps and obstacles wait for [`settle`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Flood {
    rules: FloodRules,
    lamps: Lamps,
    sky: Skyline,
    field: Field,
    /// The light that falls on the tops of obstacles from the floor above.
    from_above: Field,
    /// Whether every cell is open to the floor below.
    has_open_floor: bool,
    /// Whether it has a floor above or below.
    is_linked: bool,
    /// Whether the light of the whole stack must be found anew.
    must_restart: bool,
    /// Where obstacles changed since the lamps' light was last settled.
    edited: Patches,
    /// The spans whose sky may be wrong, by chunk.
    doubted_sky: Vec<(IVec2, Spans)>,
    /// Around the cells whose levels changed since [`Self::take_changed`].
    changed: Vec<CellRect>,
    /// If there is a floor below, what changed since [`light_tops`].
    news_for_floor_below: Option<Patches>,
    writes: u64,
    tools: Option<Box<Tools>>,
}

impl Flood {
    pub fn rules(&self) -> FloodRules {
        self.rules
    }

    pub fn set_rules(&mut self, rules: FloodRules) {
        (self.rules, self.must_restart) = (rules, true);
    }

    pub fn has_open_floor(&self) -> bool {
        self.has_open_floor
    }

    pub fn set_open_floor(&mut self, is_open: bool) {
        self.must_restart |= std::mem::replace(&mut self.has_open_floor, is_open) != is_open;
    }

    /// Gives it a new place in a stack, or none.
    pub fn link(&mut self, has_floor_below: bool, has_floor_above: bool) {
        (self.is_linked, self.must_restart) = (has_floor_below || has_floor_above, true);
        self.news_for_floor_below = has_floor_below.then(Patches::default);
    }

    /// Whether any flood may reach `area`.
    pub fn may_reach(&self, area: CellRect) -> bool {
        self.sky.is_on() || self.has_lamp_reaching(area)
    }

    pub fn has_lamp_reaching(&self, area: CellRect) -> bool {
        self.lamps.entries.any_touching(area)
            || self.is_linked
                && (self.field.touches(area.grown(1)) || self.from_above.touches(area))
    }

    /// Visits the cells that each lamp of this floor can light, if some of those are in `area`.
    pub fn each_lamp_reaching(&self, area: CellRect, mut visit: impl FnMut(CellRect)) {
        self.lamps
            .entries
            .each_touching(area, |bounds, _| visit(bounds));
    }

    /// How many cells have had their level changed, one by one.
    pub fn cells_changed(&self) -> u64 {
        self.writes
    }

    /// Rectangles around the cells whose light changed since the last call.
    #[inline]
    pub fn take_changed(&mut self) -> impl Iterator<Item = CellRect> {
        self.changed.drain(..).map(|it| it.grown(1))
    }

    /// Notes that the obstacles, filters or open floors of `areas` changed.
    pub fn follow(&mut self, areas: &Patches, obstacles: &Obstacles) {
        for area in areas.iter() {
            if self.is_linked || self.has_lamp_reaching(area.grown(1)) {
                self.edited.add(area);
            }
            if self.sky.is_on() {
                self.follow_skyline(area, obstacles.cells());
                self.changed.push(area);
                if self.field.touches(area.grown(1)) {
                    self.doubted_sky.push((chunk_of(area.min), spans_of(area)));
                }
            }
        }
    }

    /// Settles all that needs no other floor: the sky, and the lamps unless it is linked.
    #[inline]
    pub fn settle_alone(&mut self, obstacles: &mut Obstacles) {
        if !self.is_linked {
            settle(&mut [Floor {
                flood: self,
                obstacles,
            }]);
        }
        if !self.doubted_sky.is_empty() {
            settle_sky(Floor {
                flood: self,
                obstacles,
            });
        }
    }

    #[inline]
    fn note_change(&mut self, area: CellRect) {
        self.changed.push(area);
        if let Some(news) = &mut self.news_for_floor_below {
            news.add(area);
        }
    }
}

/// Left, right, up and down, and then the two more steps of six-sided cells.
const STEPS: [IVec2; 6] = [
    IVec2::NEG_X,
    IVec2::X,
    IVec2::NEG_Y,
    IVec2::Y,
    IVec2::new(1, -1),
    IVec2::new(-1, 1),
];
