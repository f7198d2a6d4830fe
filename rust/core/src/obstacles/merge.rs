//! Joins edges that continue each other, and drops those that two obstacles share.

use glam::{DVec2, I64Vec2, IVec2};

use crate::grid::CellRect;

/// Points are whole multiples of `1 / UNIT` cells, so that they compare exactly.
pub const UNIT: i32 = 1024;
/// Light sinks in behind an edge by at most this many times its length. Otherwise the tiny step
/// between two polygons that nearly line up would light as much of the wall as a whole side does.
const MOST_DEPTH_A_LENGTH: f32 = 8.0;

/// A side of an obstacle, in units. The obstacle is toward `(end − start).perp()`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExactEdge {
    pub start: IVec2,
    pub end: IVec2,
    /// How far light sinks in behind it, in cells.
    pub depth: f32,
    /// Whether it is culled, and so blocks only sight.
    pub passes_light: bool,
}

impl ExactEdge {
    pub fn reversed(self) -> Self {
        Self {
            start: self.end,
            end: self.start,
            ..self
        }
    }

    /// The part in `area`. An edge on the border of two areas goes to the second.
    pub fn clipped(self, area: CellRect) -> Option<Self> {
        // Both directions must round alike, or they would not cancel.
        if self.end.to_array() < self.start.to_array() {
            return self.reversed().clipped(area).map(Self::reversed);
        }
        let (from, run) = (
            self.start.as_dvec2(),
            self.end.as_dvec2() - self.start.as_dvec2(),
        );
        let [low, high] = [area.min, area.max].map(|it| it.as_dvec2() * f64::from(UNIT));
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for axis in 0..2 {
            if run[axis] != 0.0 {
                let shares = (DVec2::new(low[axis], high[axis]) - from[axis]) / run[axis];
                enter = enter.max(shares.min_element());
                leave = leave.min(shares.max_element());
            } else if !(low[axis]..high[axis]).contains(&from[axis]) {
                return None;
            }
        }
        let [start, end] = [enter, leave].map(|share| (from + run * share).round().as_ivec2());
        (enter < leave && start != end).then_some(Self { start, end, ..self })
    }
}

/// Where an edge begins or ends on its line.
#[derive(Clone, Copy, Debug)]
struct Event {
    /// The line's direction in lowest terms, and its offset.
    line: ([i32; 2], i64),
    point: IVec2,
    /// The change in the number of edges that run forward, less those that run back.
    change: i32,
    /// Of an edge that begins here, and negative if that runs back.
    depth: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Merger {
    events: Vec<Event>,
}

impl Merger {
    pub fn add(&mut self, edge: ExactEdge) {
        let sign = if edge.start.to_array() < edge.end.to_array() {
            1
        } else {
            -1
        };
        let ExactEdge {
            start, end, depth, ..
        } = if sign > 0 { edge } else { edge.reversed() };
        let direction = lowest_terms(end - start);
        let line = (
            direction.to_array(),
            I64Vec2::from(direction).perp_dot(start.into()),
        );
        self.events.push(Event {
            line,
            point: start,
            change: sign,
            depth: depth * sign as f32,
        });
        self.events.push(Event {
            line,
            point: end,
            change: -sign,
            depth: 0.0,
        });
    }

    /// Adds to `merged` what remains of the edges, and forgets them.
    pub fn finish(&mut self, merged: &mut Vec<ExactEdge>) {
        self.events
            .sort_unstable_by_key(|it| (it.line, it.point.to_array()));
        let (mut count, mut start) = (0_i32, IVec2::ZERO);
        // Of the edges that run back, and of those that run forward.
        let mut depths = [0.0_f32; 2];
        for here in self
            .events
            .chunk_by(|a, b| (a.line, a.point) == (b.line, b.point))
        {
            let (before, depths_before, end) = (count.signum(), depths, here[0].point);
            count += here.iter().map(|it| it.change).sum::<i32>();
            for (depth, sign) in depths.iter_mut().zip([-1.0, 1.0]) {
                let deepest = here.iter().map(|it| it.depth * sign).fold(0.0, f32::max);
                *depth = if deepest > 0.0 { deepest } else { *depth };
            }
            let side = usize::from(before > 0);
            if count.signum() == before && depths[side] == depths_before[side] {
                continue;
            }
            if before != 0 {
                let length = (end - start).as_vec2().length() / UNIT as f32;
                let edge = ExactEdge {
                    start,
                    end,
                    depth: depths_before[side].min(MOST_DEPTH_A_LENGTH * length),
                    passes_light: false,
                };
                merged.push(if before > 0 { edge } else { edge.reversed() });
            }
            start = end;
        }
        self.events.clear();
    }
}

fn lowest_terms(direction: IVec2) -> IVec2 {
    let (mut divisor, mut rest) = (direction.x.abs(), direction.y.abs());
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    direction / divisor
}
