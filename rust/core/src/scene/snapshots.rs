//! Cell light that is frozen when it is made: later obstacles do not shade it.

use glam::{IVec2, Vec3};

use super::Scene;
use crate::grid::{CellRect, centre_of};
use crate::light::{Falloff, Footprint, Light};
use crate::obstacles::Standpoint;
use crate::sight::Reach;

impl Scene {
    /// Freezes a light with linear falloff at the centre of `cell`.
    pub fn add_circle_snapshot(&mut self, cell: IVec2, radius: f32, color: Vec3) {
        let (light, reach) = (
            Light {
                tiling: self.tiling(),
                ..Light::new(centre_of(cell), radius, color)
            },
            Reach::disc_on(self.tiling(), radius),
        );
        let mut footprint = Footprint::default();
        footprint.fill(
            self.sightlines
                .look_as(Standpoint::at_centre_of(cell), reach),
            cell,
            reach.bounds(cell),
        );
        self.freeze(light, reach.bounds(cell), footprint);
    }

    /// Freezes an even light on the cells in sight that are less than `widths[y]` columns from
    /// `cell`, `y` rows above or below it.
    pub fn add_shaped_snapshot(&mut self, cell: IVec2, widths: &[i32], color: Vec3) {
        let (reach, is_axial) = (self.reach_of_widths(widths), !self.tiling().is_square());
        let seen = self
            .sightlines
            .look_as(Standpoint::at_centre_of(cell), reach);
        seen.keep_columns(|y| {
            // Each row of six-sided cells lies half a cell further along.
            let (width, shift) = (
                widths.get(y.unsigned_abs() as usize).copied().unwrap_or(0),
                y * i32::from(is_axial),
            );
            if width > 0 {
                1 - width - ((shift + 1) >> 1)..width - (shift >> 1)
            } else {
                0..0
            }
        });
        let mut footprint = Footprint::default();
        footprint.fill(seen, cell, reach.bounds(cell));
        self.freeze(even_light(cell, color), reach.bounds(cell), footprint);
    }

    /// The reach of [`Self::add_shaped_snapshot`].
    pub fn reach_of_widths(&self, widths: &[i32]) -> Reach {
        let lean = widths.len() as i32 / 2 * i32::from(!self.tiling().is_square());
        Reach::of_widths(widths).as_seen_from(IVec2::X * lean)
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
