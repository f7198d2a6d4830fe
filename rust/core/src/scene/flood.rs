//! A scene's lamps and sky.

use glam::{IVec2, Vec3};

use super::{EVERYWHERE, Scene};
use crate::flood::{Flood, FloodRules, Lamp, LampId};
use crate::grid::{CellRect, centre_of};
use crate::obstacles::Obstacles;

impl Scene {
    /// The choices of the flood rule.
    pub fn flood_rules(&self) -> FloodRules {
        self.flood.rules()
    }

    /// Sets the choices of the flood rule, and floods everything again.
    pub fn set_flood_rules(&mut self, rules: FloodRules) {
        if rules != self.flood.rules() {
            self.edit_flood(|flood, _| flood.set_rules(rules));
            self.results.outdate(EVERYWHERE);
        }
    }

    /// Opens every cell to the floor below it in a [`super::Stack`], or just those that are marked so.
    pub fn set_open_floor(&mut self, is_open: bool) {
        self.edit_flood(|flood, _| flood.set_open_floor(is_open));
    }

    /// Adds a lamp.
    pub fn add_lamp(&mut self, lamp: Lamp) -> LampId {
        self.edit_flood(|flood, obstacles| flood.add_lamp(lamp, obstacles))
    }

    /// Changes a lamp, if there is one with this id.
    pub fn replace_lamp(&mut self, id: LampId, lamp: Lamp) {
        self.edit_flood(|flood, obstacles| flood.replace_lamp(id, lamp, obstacles));
    }

    /// Removes a lamp, if there is one with this id.
    pub fn remove_lamp(&mut self, id: LampId) {
        self.edit_flood(|flood, _| flood.remove_lamp(id));
    }

    /// Gives `cell` its one lamp that needs no id. A force of 0 removes it.
    pub fn set_lamp(&mut self, cell: IVec2, force: u8, color: Vec3) {
        let lamp = Lamp::new(centre_of(cell), force.into(), color);
        if force == 0 {
            self.cell_lamps
                .remove(&cell)
                .inspect(|&id| self.remove_lamp(id));
        } else if let Some(&id) = self.cell_lamps.get(&cell) {
            self.replace_lamp(id, lamp);
        } else {
            let id = self.add_lamp(lamp);
            self.cell_lamps.insert(cell, id);
        }
    }

    /// Sets the colour of the full sky. Black is no sky.
    pub fn set_sky_color(&mut self, color: Vec3) {
        if std::mem::replace(&mut self.sky_color, color) != color {
            self.edit_flood(|flood, obstacles| flood.start_sky(obstacles.cells()));
            self.results.outdate(EVERYWHERE);
        }
    }

    /// The light of the open sky.
    pub fn sky_color(&self) -> Vec3 {
        self.sky_color
    }

    /// Lets the sky fall straight down no lower than `cell` in its column.
    pub fn set_sky_floor(&mut self, cell: IVec2) {
        self.edit_flood(|flood, obstacles| flood.set_sky_floor(cell, obstacles));
    }

    /// The highest level of any channel in `cell`. The sky counts unless it is black.
    pub fn flood_level(&mut self, cell: IVec2) -> u8 {
        self.follow_obstacles();
        let levels = self.flood.levels_at(cell, &mut self.sightlines);
        let sky = levels.w * u8::from(self.sky_color != Vec3::ZERO);
        levels.with_w(sky).max_element()
    }

    /// Adds to `areas` the cells whose obstacles decide the sky on `area`, if none is above `walled`.
    /// Outside the columns of that, it adds more than is needed.
    pub fn find_sky_shading(
        &mut self,
        area: CellRect,
        walled: CellRect,
        areas: &mut Vec<CellRect>,
    ) {
        if self.sky_color != Vec3::ZERO {
            self.follow_obstacles();
            self.flood.find_sky_shading(area, walled, areas);
        }
    }

    pub(super) fn renumber_lamps(&mut self, new_cell: impl Fn(IVec2) -> Option<IVec2>) {
        for (cell, id) in std::mem::take(&mut self.cell_lamps) {
            if let (Some(cell), Some(&lamp)) = (new_cell(cell), self.flood.lamp(id)) {
                self.replace_lamp(
                    id,
                    Lamp {
                        position: centre_of(cell),
                        ..lamp
                    },
                );
                self.cell_lamps.insert(cell, id);
            } else {
                self.remove_lamp(id);
            }
        }
    }

    pub(super) fn edit_flood<T>(
        &mut self,
        edit: impl FnOnce(&mut Flood, &mut Obstacles) -> T,
    ) -> T {
        self.follow_obstacles();
        let result = edit(&mut self.flood, &mut self.sightlines.obstacles);
        self.settle_flood_alone();
        result
    }

    #[inline]
    pub(super) fn settle_flood_alone(&mut self) {
        self.flood.settle_alone(&mut self.sightlines.obstacles);
        self.follow_flood();
    }

    #[inline]
    pub(super) fn follow_flood(&mut self) {
        self.flood
            .take_changed()
            .for_each(|it| self.results.outdate(it));
    }

    /// The lamps with these ids, for [`Self::switch_lamps`].
    pub(super) fn lamps_of(&self, ids: &[LampId]) -> Vec<(LampId, Lamp)> {
        ids.iter()
            .filter_map(|&id| Some((id, *self.flood.lamp(id)?)))
            .collect()
    }

    pub(super) fn switch_lamps(&mut self, lamps: &[(LampId, Lamp)], is_on: bool) {
        for &(id, lamp) in lamps {
            self.replace_lamp(
                id,
                Lamp {
                    levels: lamp.levels * u8::from(is_on),
                    ..lamp
                },
            );
        }
    }
}
