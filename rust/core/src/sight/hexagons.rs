//! Sight among hexagons, a row at a time, down from the source and then up.
//!
//! The open *beams* are kept as intervals of slopes, so a row costs its beams and its walls, and not its cells. A point
//! is measured in half cells along the rows and in thirds of a row across them, which makes every corner of a hexagon
//! whole. A slope is then one correctly rounded division, and those that are equal on paper are equal here.

use std::hint::select_unpredictable;
use std::ops::Range;

use glam::{DVec2, DVec4, IVec2};

use super::sweep::Cast;
use super::{CellSet, Reach};
use crate::grid::{CHUNK_SIDE, bits_between, set_bits};

/// The rows of a block of the result.
const BAND: usize = 16;
/// Stands for a ray along the source's row. It is flatter than any that reaches a cell of another.
const FLAT: f64 = 8192.0;
/// Less than any ray misses a cell's centre by, and more than rounding does.
const SLACK: f64 = 1e-7;

/// The slopes between which light passes. It is never just one, as that ray is touched on both sides.
#[derive(Clone, Copy, Debug)]
struct Beam {
    left: f64,
    right: f64,
}

/// One chunk's worth of columns.
#[derive(Clone, Debug, Default)]
struct Word {
    walls: u32,
    in_sight: u32,
    /// The open cells in sight in this row, and in the one before.
    floors: [u32; 2],
    seen: [u32; BAND],
}

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub struct HexSweep {
    beams: Vec<Beam>,
    next_beams: Vec<Beam>,
    /// With one to spare at each end.
    words: Vec<Word>,
    /// The last reach, with the columns that it has in each row from the source's down.
    reach: Option<Reach>,
    columns: Vec<Range<i32>>,
}

/// One row. Its columns count from the left of the first word.
#[derive(Clone, Copy)]
struct Row {
    /// From the source's.
    y: i32,
    source_column: i32,
}

impl Row {
    /// In thirds of a row.
    #[inline(always)]
    fn depth(self) -> i32 {
        3 * self.y.abs()
    }

    /// How many half cells the centre of `column` is to the right of the source's.
    #[inline(always)]
    fn aside(self, column: i32) -> i32 {
        2 * (column - self.source_column) + self.y
    }

    /// The last column whose centre is at most this far `aside`.
    #[inline(always)]
    fn column_at(self, aside: f64) -> i32 {
        // Truncation rounds down what is not negative, and anything else lies before the first word.
        ((aside - f64::from(self.y)) / 2.0 + f64::from(self.source_column)) as i32
    }

    /// The columns whose centres lie in `beam` or on its sides.
    #[inline(always)]
    fn centres_in(self, beam: Beam) -> Range<i32> {
        let depth = f64::from(self.depth().max(1));
        self.column_at(beam.left * depth - SLACK) + 1
            ..self.column_at(beam.right * depth + SLACK) + 1
    }

    /// Holds the columns whose hexagons `beam` meets, and one more on each side.
    #[inline(always)]
    fn columns_near(self, beam: Beam) -> Range<i32> {
        let depth = f64::from(self.depth());
        let [left, right] = [
            beam.left * depth - 2.0 * beam.left.abs(),
            beam.right * depth + 2.0 * beam.right.abs(),
        ];
        self.column_at(left - 3.0)..self.column_at(right + 3.0) + 1
    }

    /// The slopes that the hexagon this far `aside` hides.
    #[inline(always)]
    fn shadow_of(self, aside: i32) -> Beam {
        // Mirrored to the right of the source, each side is bounded by a corner at its shoulder or by one at its tip.
        let (depth, away) = (f64::from(self.depth()), f64::from(aside.abs()));
        let slopes = DVec4::new(away - 1.0, away, away + 1.0, away)
            / (DVec4::new(1.0, 2.0, -1.0, -2.0) + depth);
        let far = if self.y == 0 {
            FLAT
        } else {
            DVec2::new(slopes.z, slopes.w).max_element()
        };
        let near = select_unpredictable(
            aside == 0,
            -far,
            DVec2::new(slopes.x, slopes.y).min_element(),
        );
        select_unpredictable(
            aside < 0,
            Beam {
                left: -far,
                right: -near,
            },
            Beam {
                left: near,
                right: far,
            },
        )
    }
}

impl HexSweep {
    #[inline(always)]
    pub fn cast(&mut self, cast: &Cast, seen: &mut CellSet) {
        let bounds = cast.reach.bounds(cast.source);
        let left = (bounds.min.x & -CHUNK_SIDE) - CHUNK_SIDE;
        seen.reset(cast.source, BAND as i32);
        if self.reach.replace(cast.reach) != Some(cast.reach) {
            self.columns.clear();
        }
        for direction in [1, -1] {
            self.words.clear();
            self.words.resize(
                ((bounds.max.x - left) / CHUNK_SIDE + 2) as usize,
                Word::default(),
            );
            self.beams.clear();
            self.beams.push(Beam {
                left: -FLAT,
                right: FLAT,
            });
            self.sweep_half(cast, left, direction, seen);
        }
    }

    /// `left` is the grid's column of the first word's first bit.
    #[inline(always)]
    fn sweep_half(&mut self, cast: &Cast, left: i32, direction: i32, seen: &mut CellSet) {
        let (source_column, last) = (cast.source.x - left, cast.reach.half_size.y);
        let (mut before, mut band) = (0..0, 0..0);
        for distance in 0..=last {
            let row = Row {
                y: distance * direction,
                source_column,
            };
            if self.columns.len() == distance as usize {
                self.columns.push(cast.reach.columns(distance));
            }
            let Range { start, end } = self.columns[distance as usize];
            let in_reach = if direction > 0 {
                source_column + start..source_column + end
            } else {
                source_column + 1 - end..source_column + 1 - start
            };
            let lit = self
                .beams
                .first()
                .zip(self.beams.last())
                .map_or(0..0, |(first, last)| {
                    let all = Beam {
                        left: first.left,
                        right: last.right,
                    };
                    words_of(&overlap(
                        &row.columns_near(all),
                        &(in_reach.start - 1..in_reach.end + 1),
                    ))
                });
            // The floors of the row before light walls too.
            let words = hull(&lit, &before);
            for index in words.clone() {
                let (word, first) = (
                    &mut self.words[index],
                    IVec2::new(left + index as i32 * CHUNK_SIDE, cast.source.y + row.y),
                );
                (word.walls, word.in_sight) = (cast.obstacles.rows_from(first)[0], 0);
            }
            if distance == 0 {
                self.words[(source_column / CHUNK_SIDE) as usize].walls &=
                    !(1 << (source_column % CHUNK_SIDE));
            }
            self.pass_row(row, &in_reach);

            // Both halves start in the source's row, and only the first keeps it.
            let kept = if distance == 0 && direction < 0 {
                0..0
            } else {
                in_reach
            };
            let place = distance as usize % BAND;
            self.apply_wall_rule(
                row,
                words.clone(),
                &kept,
                cast.light_walls,
                if direction > 0 {
                    place
                } else {
                    BAND - 1 - place
                },
            );
            band = hull(&band, &words);
            let is_last = distance == last || lit.is_empty();
            if is_last || place == BAND - 1 {
                let near = cast.source.y + (distance - place as i32) * direction;
                let top = near.min(near + (BAND as i32 - 1) * direction);
                for index in std::mem::take(&mut band) {
                    let rows = std::mem::take(&mut self.words[index].seen);
                    seen.push(
                        IVec2::new(left + index as i32 * CHUNK_SIDE, top),
                        &rows,
                        rows != [0; BAND],
                    );
                }
            }
            if is_last {
                return;
            }
            before = lit;
        }
    }

    /// Marks the cells of `row` that are in sight, and narrows the beams by its walls.
    #[inline(always)]
    fn pass_row(&mut self, row: Row, in_reach: &Range<i32>) {
        let Self {
            beams,
            next_beams,
            words,
            ..
        } = self;
        next_beams.clear();
        for &beam in &*beams {
            let (centres, near) = (
                overlap(&row.centres_in(beam), in_reach),
                overlap(&row.columns_near(beam), in_reach),
            );
            for index in words_of(&centres) {
                words[index].in_sight |= bits_of(&centres, index);
            }
            let mut left = beam.left;
            for index in words_of(&near) {
                for column in set_bits(words[index].walls & bits_of(&near, index))
                    .map(|it| it + index as i32 * CHUNK_SIDE)
                {
                    let aside = row.aside(column);
                    let shadow = row.shadow_of(aside);
                    // Whether a beam passes to its left predicts badly, so one is written either way.
                    let (count, right) = (next_beams.len(), shadow.left.min(beam.right));
                    next_beams.push(Beam { left, right });
                    next_beams.truncate(count + usize::from(left < right));
                    left = left.max(shadow.right);
                    // Where rays are flat enough, a wall hides some of its own row.
                    if aside.abs() + 2 >= row.depth() {
                        let depth = f64::from(row.depth());
                        let hidden = match aside {
                            0.. if shadow.right >= beam.right => column + 1..centres.end,
                            0.. => column + 1..row.column_at(shadow.right * depth - SLACK) + 1,
                            _ if shadow.left <= beam.left => centres.start..column,
                            _ => row.column_at(shadow.left * depth + SLACK) + 1..column,
                        };
                        let hidden = overlap(&hidden, &centres);
                        for index in words_of(&hidden) {
                            words[index].in_sight &= !bits_of(&hidden, index);
                        }
                    }
                }
            }
            if left < beam.right && !near.is_empty() {
                next_beams.push(Beam { left, ..beam });
            }
        }
        std::mem::swap(beams, next_beams);
    }

    /// Writes the `kept` columns of `row` that are seen to this `place` of the band.
    #[inline(always)]
    fn apply_wall_rule(
        &mut self,
        row: Row,
        words: Range<usize>,
        kept: &Range<i32>,
        light_walls: bool,
        place: usize,
    ) {
        for word in &mut self.words[words.clone()] {
            word.floors = [word.in_sight & !word.walls, word.floors[0]];
        }
        if !words.is_empty() {
            // Those beside them had no floor in either row.
            self.words[words.start - 1].floors = [0; 2];
            self.words[words.end].floors = [0; 2];
        }
        // The columns of the two lines of cells that run straight out from the source.
        let [left_spoke, right_spoke] =
            [-row.y.max(0), -row.y.min(0)].map(|it| it + row.source_column);
        for index in words {
            let [before, word, after] = [index - 1, index, index + 1].map(|it| &self.words[it]);
            let to_left = |age: usize| word.floors[age] << 1 | before.floors[age] >> 31;
            let to_right = |age: usize| word.floors[age] >> 1 | after.floors[age] << 31;
            let behind = if row.y > 0 {
                [word.floors[1], to_right(1)]
            } else {
                [to_left(1), word.floors[1]]
            };
            let left_of = |column: i32| bits_of(&(0..column), index);
            let beside_floor = behind[0] & !left_of(left_spoke + 1)
                | behind[1] & left_of(right_spoke)
                | to_left(0) & !left_of(right_spoke + 1)
                | to_right(0) & left_of(left_spoke);
            let cells = if light_walls {
                word.in_sight | word.walls & beside_floor
            } else {
                word.floors[0]
            };
            self.words[index].seen[place] = cells & bits_of(kept, index);
        }
    }
}

#[inline(always)]
fn overlap(first: &Range<i32>, second: &Range<i32>) -> Range<i32> {
    first.start.max(second.start)..first.end.min(second.end)
}

/// The least range that holds both.
#[inline(always)]
fn hull(first: &Range<usize>, second: &Range<usize>) -> Range<usize> {
    match (first.is_empty(), second.is_empty()) {
        (true, _) => second.clone(),
        (_, true) => first.clone(),
        _ => first.start.min(second.start)..first.end.max(second.end),
    }
}

/// The words that hold `columns`, but for the spare one at the start.
#[inline(always)]
fn words_of(columns: &Range<i32>) -> Range<usize> {
    if columns.is_empty() {
        return 0..0;
    }
    (columns.start as usize / 32).max(1)..(columns.end as usize).div_ceil(32)
}

/// The bits of `columns` in the word with this `index`.
#[inline(always)]
fn bits_of(columns: &Range<i32>, index: usize) -> u32 {
    let first = index as i32 * CHUNK_SIDE;
    bits_between(columns.start - first, columns.end - first)
}
