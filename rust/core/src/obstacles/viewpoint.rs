//! Where a source that stands in or beside a wall shines from.
//!
//! A sconce is placed on its wall, and a torch at a character's feet. Neither should light the far side.

use glam::{DVec2, IVec2, Vec2};
use smallvec::SmallVec;

use super::{Obstacles, Placed, Selection, Surface};
use crate::grid::{CellRect, cell_at, centre_of};

/// How far a source in terrain may be from the open place that it shines from.
const FARTHEST_EXIT: f64 = 2.0;
/// How far inside open ground such a place is taken to be. Distances that differ by less are equal.
const HAIR: f64 = 1.0 / 1024.0;
/// Per-pixel light starts at least this far from any face, as light that grazes a face hardly lights it.
const CLEARANCE: f64 = 0.15;

/// What a source does when it stands on or in terrain that is not a free-standing solid of up to 2×2 cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InWall {
    /// Its own cell and any polygon around it are open to it, whichever side that lets it out on.
    Stays,
    /// On a face it shines from the foot, and else from the nearest open place within two cells. If there is none, or two are equally
    /// near, it stays.
    Leaves,
    /// As `Leaves`, but of two places it takes the one that lies more in this direction.
    LeavesToward(Vec2),
}

/// A light or a viewer, as far as the obstacles are concerned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Standpoint {
    pub position: DVec2,
    pub in_wall: InWall,
    /// Selects the obstacles that block it. `None` is those that block sight.
    pub mask: Option<u32>,
}

impl Standpoint {
    /// At the centre of `cell`, where it stays whatever it stands in.
    pub fn at_centre_of(cell: IVec2) -> Self {
        Self {
            position: centre_of(cell),
            in_wall: InWall::Stays,
            mask: None,
        }
    }
}

/// How a source looks at the obstacles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Viewpoint {
    /// Where its shadows are cast from.
    pub origin: DVec2,
    /// The free-standing solid that it is in, which is open to it.
    pub opened: CellRect,
    pub mask: Selection,
}

/// The point of a face that is nearest to a source, and the direction out of that face.
type Contact = (DVec2, DVec2);

impl Obstacles {
    /// The viewpoint of cell light, with the cell that it is cast from.
    pub(crate) fn viewpoint_for_cells(&self, source: Standpoint) -> (Viewpoint, IVec2) {
        let view = self.viewpoint(source);
        let beside = (source.in_wall != InWall::Stays)
            .then(|| self.cell_on_own_side(view))
            .flatten();
        (view, beside.unwrap_or(self.tiling.cell_at(view.origin)))
    }

    /// The viewpoint of per-pixel light.
    #[inline]
    pub(crate) fn viewpoint_for_pixels(&self, source: Standpoint) -> Viewpoint {
        let mut view = self.unmoved(source);
        let near = around(source.position, CLEARANCE);
        let is_in_the_open = || {
            !(self.differs_for(view.mask)
                || self.partial.any_touching(near)
                || near.cells().any(|it| self.full.contains(it)))
        };
        if source.in_wall != InWall::Stays && !is_in_the_open() {
            view = self.viewpoint(source);
            if view.opened.is_empty() {
                view.origin = self.clear_of_faces(view.origin, view.mask);
            }
        }
        view
    }

    /// The viewpoint of a source that stays where it is, and opens nothing.
    #[inline]
    fn unmoved(&self, source: Standpoint) -> Viewpoint {
        Viewpoint {
            origin: source.position,
            opened: CellRect::EMPTY,
            mask: source.mask.map_or(self.mask, u64::from),
        }
    }

    fn viewpoint(&self, source: Standpoint) -> Viewpoint {
        let (
            mut view,
            Standpoint {
                position, in_wall, ..
            },
        ) = (self.unmoved(source), source);
        if let Some(cell) = (in_wall != InWall::Stays)
            .then(|| self.terrain_around(position, view.mask))
            .flatten()
        {
            match self.free_standing(cell, view.mask) {
                Some(solid) => view.opened = solid,
                None => {
                    view.origin = match self.surface_at(position, false) {
                        Surface::Face(foot) => foot,
                        _ => self
                            .nearest_exit(position, in_wall, view.mask)
                            .unwrap_or(position),
                    }
                }
            }
        }
        view
    }

    /// A cell of the terrain that `point` is inside, if it is inside any.
    fn terrain_around(&self, point: DVec2, mask: Selection) -> Option<IVec2> {
        let cell = self.tiling.cell_at(point);
        let (is_full, is_obstacle) = self.terrain_at(cell, mask);
        if is_full || self.partial.is_empty() {
            return is_full.then_some(cell);
        }
        let mut found = None;
        self.each_shape_for(CellRect::of_cell(cell_at(point)), mask, |_, shape| {
            if found.is_none() && shape.blocker.is_terrain && self.is_inside(shape, point) {
                let lined = shape
                    .outline
                    .lined_sides()
                    .next()
                    .filter(|_| shape.is_lining);
                found = Some(if is_obstacle {
                    cell
                } else {
                    shape.anchor + lined.unwrap_or_default()
                });
            }
        });
        found
    }

    /// The cells around the terrain that is joined to `first`, by sides or corners, if that is at most 2×2.
    fn free_standing(&self, first: IVec2, mask: Selection) -> Option<CellRect> {
        let mut solid = CellRect::of_cell(first);
        loop {
            let around = solid
                .grown(1)
                .cells()
                .filter(|&it| self.terrain_at(it, mask).1);
            let joined = around
                .map(CellRect::of_cell)
                .try_fold(solid, |joined, it| {
                    Some(joined.union(it)).filter(|it| it.size().max_element() <= 2)
                })?;
            if std::mem::replace(&mut solid, joined) == joined {
                return Some(solid);
            }
        }
    }

    fn nearest_exit(&self, position: DVec2, in_wall: InWall, mask: Selection) -> Option<DVec2> {
        let area = around(position, FARTHEST_EXIT);
        let mut exits: SmallVec<[DVec2; 32]> = area
            .cells()
            .map(|it| nearest_in(it, position, HAIR))
            .collect();
        self.each_shape_for(area, mask, |_, shape| {
            let contacts = contacts_of(shape, position).filter(|_| shape.blocker.is_terrain);
            exits.extend(contacts.map(|(point, outward)| point + outward * HAIR));
        });
        // Asking the terrain is the dear part, so only places that could be the nearest are asked about.
        let is_open_within = |exit: DVec2, distance: f64| {
            exit.distance_squared(position) <= distance * distance
                && self.terrain_around(exit, mask).is_none()
        };
        let mut reach = FARTHEST_EXIT + HAIR;
        for &exit in &exits {
            if is_open_within(exit, reach) {
                reach = reach.min(exit.distance(position) + HAIR);
            }
        }
        exits.retain(|it| is_open_within(*it, reach));
        let first = *exits.first()?;
        let InWall::LeavesToward(direction) = in_wall else {
            // Neighbouring cells offer what is all but one place.
            return (exits.iter().all(|it| it.distance(first) < CLEARANCE)).then_some(first);
        };
        // Across a wall that runs in that very direction, a quarter turn decides.
        let toward = direction.as_dvec2() - direction.perp().as_dvec2() / 16.0;
        exits.into_iter().max_by(|a, b| {
            (a - position)
                .dot(toward)
                .total_cmp(&(b - position).dot(toward))
        })
    }

    /// For a source in the open part of a cell that a thin wall makes an obstacle: the nearest open cell
    /// on its own side, if there is another on the far side.
    fn cell_on_own_side(&self, Viewpoint { origin, mask, .. }: Viewpoint) -> Option<IVec2> {
        let cell = self.tiling.cell_at(origin);
        if !self.terrain_at(cell, mask).1
            || self.terrain_around(origin, mask).is_some()
            || self.free_standing(cell, mask).is_some()
        {
            return None;
        }
        // Where the source would enter a neighbour.
        let entry = |other: IVec2, inset: f64| {
            if self.tiling.is_square() {
                nearest_in(other, origin, inset)
            } else {
                centre_of(cell).lerp(centre_of(other), 0.5 + inset)
            }
        };
        let open = self
            .tiling
            .neighbours()
            .iter()
            .map(|it| cell + it)
            .filter(|&it| !self.terrain_at(it, mask).1);
        let (own_side, far_side): (SmallVec<[_; 4]>, SmallVec<[_; 4]>) =
            open.partition(|&it| !self.crosses_shape(origin, entry(it, HAIR), mask, true));
        let distance = |&cell: &IVec2| entry(cell, 0.0).distance(origin);
        (own_side.into_iter().filter(|_| !far_side.is_empty()))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// Moves `origin` away from the faces that it is close to, unless the gap is too narrow for that.
    fn clear_of_faces(&self, origin: DVec2, mask: Selection) -> DVec2 {
        let Some(first) = self.nearest_face(origin, mask) else {
            return origin;
        };
        let pushed = |from: DVec2, (point, outward): Contact| {
            point + (from - point).normalize_or(outward) * CLEARANCE
        };
        // The second push is for the other face of a corner.
        let once = pushed(origin, first);
        let twice = self
            .nearest_face(once, mask)
            .map_or(once, |it| pushed(once, it));
        let is_better = (self.nearest_face(twice, mask))
            .is_none_or(|it| it.0.distance(twice) > first.0.distance(origin));
        let is_buried = |it: DVec2| self.is_filled(cell_at(it), mask);
        if is_better
            && !is_buried(origin)
            && !is_buried(twice)
            && !self.crosses_shape(origin, twice, mask, false)
        {
            twice
        } else {
            origin
        }
    }

    /// The nearest face within the clearance of `point`, but for those of the outlines around it.
    fn nearest_face(&self, point: DVec2, mask: Selection) -> Option<Contact> {
        let (area, mut nearest, mut least) = (around(point, CLEARANCE), None, CLEARANCE - HAIR);
        let mut consider = |contact: Contact| {
            if contact.0.distance(point) < least {
                (nearest, least) = (Some(contact), contact.0.distance(point));
            }
        };
        for cell in area.cells().filter(|&it| self.is_filled(it, mask)) {
            consider((
                nearest_in(cell, point, 0.0),
                (cell_at(point) - cell).as_dvec2().normalize_or_zero(),
            ));
        }
        self.each_shape_for(area, mask, |_, shape| {
            let is_near = |it: &Contact| {
                it.0.distance(point) < CLEARANCE
                    && !self.is_cut_out(shape, cell_at(it.0 - it.1 * HAIR))
            };
            (contacts_of(shape, point)
                .filter(is_near)
                .filter(|_| !self.is_inside(shape, point)))
            .for_each(&mut consider);
        });
        nearest
    }

    /// Whether the way from `from` to `to` crosses an edge of an outline that is not around `from`.
    pub(crate) fn crosses_shape(
        &self,
        from: DVec2,
        to: DVec2,
        mask: Selection,
        only_terrain: bool,
    ) -> bool {
        let straddle = |a: DVec2, b: DVec2, c: DVec2, d: DVec2| {
            ((b - a).perp_dot(c - a) > 0.0) != ((b - a).perp_dot(d - a) > 0.0)
        };
        let (area, mut does_cross) = (around(from, 0.0).union(around(to, 0.0)), false);
        self.each_shape_for(area, mask, |_, shape| {
            does_cross |= (shape.blocker.is_terrain || !only_terrain)
                && edges_of(shape).any(|(start, end)| {
                    straddle(from, to, start, end) && straddle(start, end, from, to)
                })
                && !self.is_inside(shape, from);
        });
        does_cross
    }
}

/// The cells within `reach` of `point` on each axis.
#[inline]
fn around(point: DVec2, reach: f64) -> CellRect {
    CellRect::new(cell_at(point - reach), cell_at(point + reach) + 1)
}

/// The point of `cell` that is nearest to `point`, and at least `inset` from its sides.
fn nearest_in(cell: IVec2, point: DVec2, inset: f64) -> DVec2 {
    point.clamp(cell.as_dvec2() + inset, (cell + 1).as_dvec2() - inset)
}

fn edges_of(shape: &Placed) -> impl Iterator<Item = (DVec2, DVec2)> {
    let place = |it: Vec2| shape.anchor.as_dvec2() + it.as_dvec2();
    (shape.outline.edges().filter(|it| it.0 != it.1))
        .map(move |(start, end)| (place(start), place(end)))
}

/// One for each edge.
fn contacts_of(shape: &Placed, point: DVec2) -> impl Iterator<Item = Contact> {
    edges_of(shape).map(move |(start, end)| {
        let share =
            ((point - start).dot(end - start) / start.distance_squared(end)).clamp(0.0, 1.0);
        (start.lerp(end, share), (start - end).normalize().perp())
    })
}
