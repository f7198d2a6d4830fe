//! Cell light that is frozen when it is made: later obstacles do not shade it.

use glam::{IVec2, Vec3};

use super::Scene;
use crate::grid::{CellRect, centre_of};
use crate::light::{Falloff, Footprint, Light};
use crate::sight::Reach;

impl Scene {
    /// Freezes a light with linear falloff at the centre of `cell`.
    pub fn add_circle_snapshot(&mut self, cell: IVec2, radius: f32, color: Vec3) {
        let (light, reach) = (
            Light::new(centre_of(cell), radius, color),
            Reach::disc(radius),
        );
        let mut footprint = Footprint::default();
        footprint.fill(
            self.sightlines.look(light.position, reach),
            cell,
            reach.bounds(cell),
        );
        self.freeze(light, reach.bounds(cell), footprint);
    }

    /// Freezes an even light on the cells in sight that are less than `widths[y]` columns from
    /// `cell`, `y` rows above or below it.
    pub fn add_shaped_snapshot(&mut self, cell: IVec2, widths: &[i32], color: Vec3) {
        let reach = Reach::of_widths(widths);
        let seen = self.sightlines.look(centre_of(cell), reach);
        seen.keep_widths(widths);
        let mut footprint = Footprint::default();
        footprint.fill(seen, cell, reach.bounds(cell));
        self.freeze(even_light(cell, color), reach.bounds(cell), footprint);
    }

    /// Freezes a light on just `cell`.
    pub fn add_cell_snapshot(&mut self, cell: IVec2, color: Vec3) {
        self.freeze(
            even_light(cell, color),
            CellRect::of_cell(cell),
            Footprint::own_cell(),
        );
    }

    /// Removes every snapshot.
    pub fn clear_snapshots(&mut self) {
        self.snapshots.clear(|bounds| self.results.outdate(bounds));
    }

    fn freeze(&mut self, light: Light, bounds: CellRect, footprint: Footprint) {
        self.snapshots.insert_frozen(light, bounds, footprint);
        self.results.outdate(bounds);
    }
}

fn even_light(cell: IVec2, color: Vec3) -> Light {
    Light {
        falloff: Falloff::None,
        ..Light::new(centre_of(cell), f32::INFINITY, color)
    }
}
