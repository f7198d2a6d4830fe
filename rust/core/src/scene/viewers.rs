//! A scene's viewers, and what each sees.

use fearless_simd::dispatch;
use glam::{DVec2, IVec2, Vec3};

use super::Scene;
use crate::fog::{Seen, Sight, Viewer, ViewerId};
use crate::grid::{CellRect, bits_around, set_bits};
use crate::light::{Light, LightId};
use crate::sight::Reach;
use crate::simd;

impl Scene {
    /// Adds a viewer.
    pub fn add_viewer(&mut self, viewer: Viewer) -> ViewerId {
        let (id, bounds) = self.viewers.eyes.insert(viewer.eye(self.tiling(), None));
        (self.viewers.sights).insert(
            id,
            Sight {
                viewer,
                seen: Seen::default(),
                is_stale: false,
            },
        );
        self.viewers.outdate(id);
        self.results.repaint(bounds, true);
        ViewerId(id)
    }

    /// The viewer with this id, unless it was removed.
    pub fn viewer(&self, id: ViewerId) -> Option<&Viewer> {
        self.viewers.sights.get(id.0).map(|sight| &sight.viewer)
    }

    /// Every viewer.
    pub fn viewers(&self) -> impl Iterator<Item = &Viewer> + Clone {
        self.viewers.sights.values().map(|sight| &sight.viewer)
    }

    /// Replaces `near` with the viewers that may see into `cell`.
    pub fn find_viewers_near(&self, cell: IVec2, near: &mut Vec<ViewerId>) {
        near.clear();
        (self.viewers.eyes).each_reaching(CellRect::of_cell(cell), |_, id| near.push(ViewerId(id)));
    }

    /// Changes a viewer, if there is one with this id.
    pub fn set_viewer(&mut self, id: ViewerId, viewer: Viewer) {
        self.move_viewer(id, viewer.position);
        let Some(&before) = self.viewer(id).filter(|&it| *it != viewer) else {
            return;
        };
        let (ViewerId(id), tiling, viewers) = (id, self.tiling(), &mut self.viewers);
        if (before.reveals_fog, before.team) != (viewer.reveals_fog, viewer.team) {
            viewers.unjoin(id);
            viewers.sights[id].is_stale = false;
        }
        viewers.sights[id].viewer = viewer;
        viewers.outdate(id);
        self.edit_eye(id, before.reveals_fog || viewer.reveals_fog, |eye| {
            *eye = viewer.eye(tiling, eye.beam.take())
        });
    }

    /// Moves a viewer, if there is one with this id.
    #[inline]
    pub fn move_viewer(&mut self, ViewerId(id): ViewerId, position: DVec2) {
        let Some(Sight { viewer, .. }) = self.viewers.sights.get_mut(id) else {
            return;
        };
        let (before, reveals_fog) = (
            std::mem::replace(&mut viewer.position, position),
            viewer.reveals_fog,
        );
        if before == position {
            return;
        }
        let [cell, cell_before] = [position, before].map(|it| self.tiling().cell_at(it));
        if cell != cell_before || self.sightlines.obstacles.varies_within(cell, None) {
            self.viewers.outdate(id);
        }
        self.edit_eye(id, reveals_fog, |eye| eye.position = position);
    }

    #[inline]
    fn edit_eye(&mut self, id: LightId, shows_in_fog: bool, edit: impl FnOnce(&mut Light)) {
        if let Some([before, after]) = self.viewers.eyes.edit(id, edit)
            && shows_in_fog
        {
            before
                .with(after)
                .for_each(|area| self.results.repaint(area, true));
        }
    }

    /// Removes a viewer, if there is one with this id.
    pub fn remove_viewer(&mut self, ViewerId(id): ViewerId) {
        if let Some(bounds) = self.viewers.eyes.remove(id) {
            self.viewers.unjoin(id);
            self.viewers.sights.remove(id);
            self.results.repaint(bounds, true);
            // The list would otherwise grow without end in a scene that is never asked.
            if self.viewers.stale.len() > 2 * self.viewers.sights.len() {
                self.viewers
                    .stale
                    .retain(|&id| self.viewers.sights.contains_key(id));
            }
        }
    }

    /// The cells that a viewer sees, unless it was removed.
    pub fn seen_by(&mut self, ViewerId(id): ViewerId) -> Option<&Seen> {
        self.follow_light();
        self.look_again(id);
        self.viewers.sights.get(id).map(|sight| &sight.seen)
    }

    /// The most that lights may add to the obstacle `cell`: what they add to the nearest ground in sight. `seen_around`
    /// has the cells beside it that are seen, and `is_seen` tells of those further off.
    pub(crate) fn light_on_seen_side(
        &mut self,
        cell: IVec2,
        seen_around: u32,
        is_seen: impl Fn(&Self, IVec2) -> bool,
    ) -> Vec3 {
        let consider = |scene: &mut Self, most: &mut Option<Vec3>, other: IVec2| {
            if !scene.obstacles().cells().contains(other) {
                *most = Some(scene.added_light(other).max(most.unwrap_or(Vec3::MIN)));
            }
        };
        let mut most = None;
        for step in set_bits(seen_around).map(|bit| IVec2::new(bit % 3, bit / 3) - 1) {
            if self.tiling().touches(step) {
                consider(self, &mut most, cell + step);
            }
        }
        for distance in 2..2 + self.sightlines.wall_depth.extra_rows() {
            if most.is_some() || seen_around == 0 {
                break;
            }
            for other in CellRect::of_cell(cell).grown(distance).cells() {
                if other.chebyshev_distance(cell) == distance as u32 && is_seen(self, other) {
                    consider(self, &mut most, other);
                }
            }
        }
        most.unwrap_or_default()
    }

    #[inline]
    pub(super) fn follow_light(&mut self) {
        self.follow_edits();
        while let Some(area) = self.results.new_to_viewers.pop() {
            self.viewers.follow_light(area);
        }
    }

    pub(super) fn look_again(&mut self, id: LightId) {
        let tiling = self.tiling();
        let Some(Sight {
            viewer,
            seen,
            is_stale: is_stale @ true,
        }) = self.viewers.sights.get_mut(id)
        else {
            return;
        };
        *is_stale = false;
        self.sightlines.casts += 1;
        let (before, least) = (seen.area(), viewer.min_brightness);
        let in_sight =
            (self.sightlines).see_as(viewer.standpoint(), Reach::disc_on(tiling, viewer.radius));
        dispatch!(simd::level(), _ => seen.fill(in_sight));
        viewer.keep_cone(tiling, seen);
        let after = seen.area();
        if least > 0.0 {
            self.keep_bright(id, least);
        }
        for area in before.with(after) {
            self.viewers.unjoin_area(id, area);
        }
    }

    fn keep_bright(&mut self, id: LightId, least: f32) {
        let in_sight = std::mem::take(&mut self.viewers.sights[id].seen);
        let mut seen = std::mem::take(&mut self.viewers.spare);
        seen.copy_from(&in_sight);
        for (corner, rows) in seen.strips_mut() {
            for (row, y) in rows.iter_mut().zip(0..) {
                for x in set_bits(*row) {
                    let cell = corner + IVec2::new(x, y);
                    let mut light = self.ground_light(cell);
                    if light.max_element() >= least && self.obstacles().cells().contains(cell) {
                        light = light.min(
                            self.daylight_on(cell)
                                + self.light_on_seen_side(
                                    cell,
                                    bits_around(cell, |it| in_sight.contains(it)),
                                    |_, it| in_sight.contains(it),
                                ),
                        );
                    }
                    *row &= !(u32::from(light.max_element() < least) << x);
                }
            }
        }
        (self.viewers.sights[id].seen, self.viewers.spare) = (seen, in_sight);
    }
}
