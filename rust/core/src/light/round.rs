//! The shadows of round bodies. `shadows.gdshaderinc` has the same formula.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{DVec2, Mat2, Vec2};

use crate::grid::{AreaMap, CellRect, Points, cell_at};

slotmap::new_key_type! {
    /// Names a round occluder of a scene. Once that is removed, its id names no other.
    pub struct RoundId;
}

/// A disc that casts a shadow and is not itself shaded. It does not block sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Round {
    /// Its centre.
    pub position: DVec2,
    /// In the units of the scene's metric, in which circles are round.
    pub radius: f32,
    /// The share of the light that the middle of its shadow takes, from 0 to 1.
    pub opacity: f32,
    /// The exponent of the fade toward the shadow's sides. 0 is hard.
    pub smoothness: f32,
    /// Above 0, its shadow ends as that of a low obstacle of this height does.
    pub height: f32,
}

/// One round's shadow from one light, in the metric's space with the light at the origin.
#[derive(Clone, Copy, Debug)]
pub struct RoundShadow {
    pub centre: Vec2,
    pub round: Round,
    /// Their products with a point of the grid are how far it is along and across the way to the centre.
    axes: [Vec2; 2],
    distance: f32,
    /// The share of the way from the light to the ground at which a ray is as high as it is, or 0 if every ray is lower.
    pub clearing: f32,
    /// The cosine and sine of the angle between the centre and a tangent.
    tangent: Vec2,
}

impl RoundShadow {
    /// The share of the light that gets past it to each point.
    #[inline(always)]
    pub fn passed<S: Simd>(&self, simd: S, points: Points<S>) -> f32x16<S> {
        let Round {
            radius,
            opacity,
            smoothness,
            ..
        } = self.round;
        let (along, across) = (points.dot(self.axes[0]), points.dot(self.axes[1]).abs());
        let inside = (along * self.tangent.y - across * self.tangent.x) * (1.0 / radius);
        let is_beyond = (along * self.tangent.x + across * self.tangent.y)
            .simd_gt(self.distance * self.tangent.x);
        let is_shaded = inside.simd_gt(0.0) & is_beyond;
        let one = f32x16::splat(simd, 1.0);
        if !is_shaded.any_true() {
            return one;
        }
        let mut sides = inside.min(1.0);
        let mut fading = (is_shaded & inside.simd_lt(1.0)).to_bitmask();
        while fading != 0 {
            let lane = fading.trailing_zeros() as usize;
            sides[lane] = sides[lane].powf(smoothness);
            fading &= fading - 1;
        }
        let from_centre = Points {
            x: along - self.distance,
            y: across,
        }
        .length_squared()
        .sqrt();
        let off_rim = (from_centre * (10.0 / radius) - 10.0).max(0.0);
        let mut shade = sides.min(off_rim);
        if self.clearing > 0.0 {
            let [along, across] = [
                along * self.clearing - self.distance,
                across * self.clearing,
            ];
            let from_centre = Points {
                x: along,
                y: across,
            }
            .length_squared()
            .sqrt()
                * (1.0 / radius);
            let mut tip = (-from_centre + 1.0).max(0.0);
            (0..16).for_each(|lane| {
                tip[lane] = if tip[lane] > 0.0 {
                    tip[lane].powf(smoothness)
                } else {
                    0.0
                }
            });
            let is_past = (along * self.tangent.x + across * self.tangent.y).simd_gt(0.0);
            shade = is_past.select(shade.min(tip), shade);
        }
        is_shaded.select(one - shade * opacity, one)
    }
}

/// Round occluders by place.
#[derive(Clone, Debug, Default)]
pub struct Rounds {
    /// From cells to a space in which circles are round.
    pub metric: Mat2,
    entries: AreaMap<RoundId, Round>,
    /// The greatest height that any has had since there were none.
    tallest: f32,
}

impl Rounds {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn get(&self, id: RoundId) -> Option<&Round> {
        self.entries.get(id)
    }

    /// Adds `round`, and gives the cells that it stands on.
    pub fn insert(&mut self, round: Round) -> (RoundId, CellRect) {
        let bounds = self.bounds_of(&round);
        self.tallest = round.height.max(self.tallest * f32::from(!self.is_empty()));
        (self.entries.insert(bounds, round), bounds)
    }

    /// Changes a round, and gives the cells that it stood on and stands on.
    pub fn replace(&mut self, id: RoundId, round: Round) -> Option<[CellRect; 2]> {
        let bounds = self.bounds_of(&round);
        *self.entries.get_mut(id)? = round;
        self.tallest = self.tallest.max(round.height);
        Some([self.entries.relocate(id, bounds), bounds])
    }

    pub fn remove(&mut self, id: RoundId) -> Option<CellRect> {
        self.entries.remove(id).map(|(bounds, _)| bounds)
    }

    /// None is taller than this.
    pub fn tallest(&self) -> f32 {
        self.tallest
    }

    pub fn each_in(&self, area: CellRect, mut visit: impl FnMut(&Round)) {
        self.entries
            .each_touching(area, |_, id| visit(&self.entries[id]));
    }

    pub fn set_metric(&mut self, metric: Mat2) {
        self.metric = metric;
        for (id, _, round) in self.entries.clone().iter_mut() {
            self.replace(id, *round);
        }
    }

    /// Adds the shadows of the rounds in `way`, under a light at `origin`, to `shadows`, which is empty.
    #[inline]
    pub fn find_shadows(
        &self,
        origin: DVec2,
        light_height: f32,
        way: CellRect,
        shadows: &mut Vec<RoundShadow>,
    ) {
        if self.is_empty() {
            return;
        }
        self.entries.each_touching(way, |_, id| {
            let (round, metric) = (self.entries[id], self.metric);
            let centre = metric * (round.position - origin).as_vec2();
            let distance = centre.length();
            if distance > round.radius && round.radius > 0.0 {
                let sine = round.radius / distance;
                let tangent = Vec2::new((1.0 - sine * sine).sqrt(), sine);
                shadows.push(RoundShadow {
                    centre,
                    round,
                    axes: [centre, centre.perp()].map(|it| metric.transpose() * (it / distance)),
                    distance,
                    clearing: if round.height > 0.0 {
                        (1.0 - round.height / light_height).max(0.0)
                    } else {
                        0.0
                    },
                    tangent,
                });
            }
        });
        // Products round, so only a fixed order gives one result. This one also keeps together those
        // that lie one way, which a shader tests as a group.
        shadows.sort_unstable_by_key(|it| {
            let Vec2 { x, y } = it.centre;
            let bearing = (1.0 - x / it.distance).copysign(y);
            [bearing, x, y, it.round.radius].map(f32::to_bits)
        });
    }

    fn bounds_of(&self, round: &Round) -> CellRect {
        let to_cells = self.metric.inverse();
        let half = Vec2::new(to_cells.row(0).length(), to_cells.row(1).length()) * round.radius;
        let half = DVec2::from(half).min(DVec2::splat(1e6));
        CellRect::new(
            cell_at(round.position - half),
            cell_at(round.position + half) + 1,
        )
    }
}
