//! Finds the cells that haze hides.
//!
//! Each sector is swept ring by ring, with the haze that every ray has gathered so far. That costs the cells once, and
//! not each cell's whole line.

use glam::IVec2;

use super::line::is_clear;
use super::{CellSet, SightRules, has_line_of_sight};
use crate::grid::{BitGrid, Bitmap, CellRect, cells_of_rows};
use crate::obstacles::Haze;

/// The rays from one to the start of the next span, with the haze on them.
#[derive(Clone, Copy, Debug)]
struct Span {
    start: f64,
    at_start: u64,
    after: u64,
}

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub struct HazeSweep {
    spans: Vec<Span>,
    next_spans: Vec<Span>,
    /// The rays at which the cells of one ring begin and end, with the change in haze.
    events: Vec<(f64, i64)>,
    hazy: Bitmap,
    hidden: Bitmap,
    floors: Bitmap,
}

/// Whether the haze between two cells ends the view.
#[inline]
pub fn is_hazed(haze: &Haze, from: IVec2, to: IVec2, rules: SightRules) -> bool {
    !haze.is_empty() && !is_clear(from, to, rules, Haze::OPAQUE, |it| haze.get(it))
}

impl HazeSweep {
    /// Sets those cells of `hidden` in `area` that [`is_hazed`] from `source`, and tells whether there are any.
    pub fn find_hidden(
        &mut self,
        haze: &Haze,
        source: IVec2,
        area: CellRect,
        rules: SightRules,
        hidden: &mut Bitmap,
    ) -> bool {
        let way = area.union(CellRect::of_cell(source));
        if area.is_empty() || !haze.cells().any_in(way) {
            return false;
        }
        self.hazy.read(haze.cells(), way);
        let (sides, mut has_hidden) = (rules.wall_shape.sides(), false);
        for (index, &first) in sides.iter().enumerate() {
            let along = sides[(index + 1) % sides.len()] - first;
            self.spans.clear();
            self.spans.push(Span {
                start: f64::NEG_INFINITY,
                at_start: 0,
                after: 0,
            });
            for ring in 1.. {
                let (start, mut span) = (source + first * ring, 0);
                let places = places_within(way.moved(-start), along, ring);
                if places.is_empty() {
                    break;
                }
                for place in places {
                    let (cell, ray) = (start + along * place, f64::from(place) / f64::from(ring));
                    span += self.spans[span + 1..]
                        .iter()
                        .take_while(|it| it.start <= ray)
                        .count();
                    let Span {
                        start,
                        at_start,
                        after,
                    } = self.spans[span];
                    if (if start == ray { at_start } else { after }) == Haze::OPAQUE
                        && area.contains(cell)
                    {
                        hidden.insert_bits(cell, 1);
                        has_hidden = true;
                    }
                    if self.hazy.contains(cell) {
                        let units = haze.get(cell).min(Haze::OPAQUE).cast_signed();
                        let [low, high] = rules.wall_shape.shadow(ring, place);
                        self.events.extend([(low, units), (high, -units)]);
                    }
                }
                self.add_events(rules.has_gaps());
            }
        }
        has_hidden
    }

    /// Takes out of `seen`, which was cast from the cell `eye`, what haze hides from `source` within `area`.
    pub fn hide(
        &mut self,
        haze: &Haze,
        obstacles: &BitGrid,
        [source, eye]: [IVec2; 2],
        area: CellRect,
        rules: SightRules,
        seen: &mut CellSet,
    ) {
        let (mut hidden, bounds) = (std::mem::take(&mut self.hidden), seen.bounds());
        hidden.reset(bounds);
        if self.find_hidden(haze, source, area.intersection(bounds), rules, &mut hidden) {
            self.floors.reset(bounds);
            seen.retain(|first, row| {
                let row = row & !hidden.bits_from(first);
                self.floors
                    .insert_bits(first, row & !obstacles.bits_from(first));
                row
            });
            // A wall that was seen only by the floor beside it goes with that floor.
            let is_seen = |&wall: &IVec2| {
                let nearer = rules
                    .wall_shape
                    .steps_nearer(wall - eye)
                    .map(|it| wall + it);
                nearer.into_iter().any(|it| self.floors.contains(it))
                    || has_line_of_sight(obstacles, eye, wall, rules)
            };
            seen.retain(|first, row| {
                let walls = [row & obstacles.bits_from(first)];
                cells_of_rows(first, &walls)
                    .filter(|it| !is_seen(it))
                    .fold(row, |row, it| row & !(1 << (it.x - first.x)))
            });
        }
        self.hidden = hidden;
    }

    /// Adds the events to the spans, and forgets them.
    fn add_events(&mut self, has_gaps: bool) {
        let Self {
            spans,
            next_spans,
            events,
            ..
        } = self;
        if events.is_empty() {
            return;
        }
        events.sort_by(|a, b| a.0.total_cmp(&b.0));
        next_spans.clear();
        let (mut old, mut new) = (spans.iter().peekable(), events.drain(..).peekable());
        let (mut gathered, mut added) = (0, 0);
        while let Some(start) = [old.peek().map(|it| it.start), new.peek().map(|it| it.0)]
            .into_iter()
            .flatten()
            .reduce(f64::min)
        {
            let (mut gathered_here, mut added_here) = (gathered, added);
            if let Some(span) = old.next_if(|it| it.start == start) {
                (gathered_here, gathered) = (span.at_start, span.after);
            }
            while let Some((_, change)) = new.next_if(|it| it.0 == start) {
                (added_here, added) = (added_here + change.min(0), added + change);
            }
            let (before, after) = (
                next_spans.last().map(|it: &Span| it.after),
                (gathered + added as u64).min(Haze::OPAQUE),
            );
            // A ray that only touches cells has the haze of its clearer side, or with gaps none of theirs.
            let at_start = if has_gaps {
                (gathered_here + added_here as u64).min(Haze::OPAQUE)
            } else {
                after.min(before.unwrap_or(0))
            };
            if before != Some(after) || at_start != after {
                next_spans.push(Span {
                    start,
                    at_start,
                    after,
                });
            }
        }
        std::mem::swap(spans, next_spans);
    }
}

/// The numbers of steps `along`, up to `most`, that lead from the origin into `area`.
fn places_within(area: CellRect, along: IVec2, most: i32) -> std::ops::Range<i32> {
    (0..2).fold(0..most + 1, |places, axis| {
        let (min, max) = (area.min[axis], area.max[axis]);
        let allowed = match along[axis] {
            0 if (min..max).contains(&0) => return places,
            0 => 0..0,
            1.. => min..max,
            _ => 1 - max..1 - min,
        };
        places.start.max(allowed.start)..places.end.min(allowed.end)
    })
}
