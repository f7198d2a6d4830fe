//! The usual flood of block games: a queue for each channel on a dense array, and a second queue for removals.

use tile_lighter_core::glam::IVec2;
use tile_lighter_core::grid::CellRect;

/// The floors of an area, inside a wall so that no step needs a test of bounds.
pub struct Dense {
    area: CellRect,
    is_wall: Vec<bool>,
    /// For each cell, a bit for each of `steps` that leads to an open cell.
    ways: Vec<u8>,
    is_open_below: Vec<bool>,
    /// Only the first four if there is one floor.
    steps: Vec<isize>,
    channels: [Channel; 3],
    lit: Vec<u32>,
    darkened: Vec<(u32, u8)>,
}

struct Channel {
    levels: Vec<u8>,
    sources: Vec<u8>,
}

impl Dense {
    /// `cell_at` tells whether a cell of a floor is a wall, and whether it is open to the floor below.
    pub fn new(
        inside: CellRect,
        floors: usize,
        cell_at: impl Fn(usize, IVec2) -> (bool, bool),
    ) -> Self {
        let area = inside.grown(1);
        let cells = (0..floors + 2).flat_map(|floor| area.cells().map(move |it| (floor, it)));
        let (is_wall, is_open_below): (Vec<_>, Vec<_>) = cells
            .map(|(floor, it)| {
                if (1..=floors).contains(&floor) && inside.contains(it) {
                    cell_at(floor - 1, it)
                } else {
                    (true, false)
                }
            })
            .unzip();
        let (row, floor, count) = (area.size().x as isize, area.area() as isize, is_wall.len());
        let mut dense = Self {
            area,
            is_wall,
            ways: vec![0; count],
            is_open_below,
            steps: [-1, 1, -row, row, -floor, floor][..if floors == 1 { 4 } else { 6 }].into(),
            channels: [(); 3].map(|()| Channel {
                levels: vec![0; count],
                sources: vec![0; count],
            }),
            lit: Vec::new(),
            darkened: Vec::new(),
        };
        (0..floors).for_each(|floor| {
            inside
                .cells()
                .for_each(|it| dense.find_ways_into(dense.index_of(floor, it)))
        });
        dense
    }

    pub fn is_wall(&self, floor: usize, cell: IVec2) -> bool {
        self.is_wall[self.index_of(floor, cell)]
    }

    pub fn red(&self, floor: usize, cell: IVec2) -> u8 {
        self.channels[0].levels[self.index_of(floor, cell)]
    }

    /// Levels of 0 remove it.
    pub fn set_lamp(&mut self, floor: usize, cell: IVec2, levels: [u8; 3]) {
        let index = self.index_of(floor, cell);
        for (channel, level) in levels.into_iter().enumerate() {
            let Channel { levels, sources } = &mut self.channels[channel];
            if std::mem::replace(&mut sources[index], level) > level {
                self.darken(channel, index);
            } else if levels[index] < level {
                levels[index] = level;
                self.lit.push(index as u32);
            }
            self.spread(channel);
        }
    }

    pub fn set_wall(&mut self, floor: usize, cell: IVec2, is_wall: bool) {
        let index = self.index_of(floor, cell);
        self.is_wall[index] = is_wall;
        self.find_ways_into(index);
        for channel in 0..3 {
            if is_wall {
                self.darken(channel, index);
            } else {
                self.lit.extend(
                    self.steps
                        .iter()
                        .map(|&it| index.wrapping_add_signed(it) as u32),
                );
            }
            self.spread(channel);
        }
    }

    fn index_of(&self, floor: usize, cell: IVec2) -> usize {
        (floor + 1) * self.area.area() as usize + self.area.index_of(cell)
    }

    fn find_ways_into(&mut self, cell: usize) {
        for (bit, &step) in self.steps.iter().enumerate() {
            let from = cell.wrapping_add_signed(-step);
            let is_way = !self.is_wall[cell] && (bit < 4 || self.is_open_below[cell.max(from)]);
            self.ways[from] = self.ways[from] & !(1 << bit) | u8::from(is_way) << bit;
        }
    }

    fn darken(&mut self, channel: usize, first: usize) {
        let Channel { levels, sources } = &mut self.channels[channel];
        self.darkened.clear();
        self.darkened
            .push((first as u32, std::mem::take(&mut levels[first])));
        let mut next = 0;
        while let Some(&(cell, level)) = self.darkened.get(next) {
            next += 1;
            for (bit, &step) in self.steps.iter().enumerate() {
                let beside = (cell as usize).wrapping_add_signed(step);
                if levels[beside] == 0 || self.ways[cell as usize] >> bit & 1 == 0 {
                    continue;
                }
                if levels[beside] < level && sources[beside] < levels[beside] {
                    self.darkened.push((
                        beside as u32,
                        std::mem::replace(&mut levels[beside], sources[beside]),
                    ));
                }
                if levels[beside] > 0 {
                    self.lit.push(beside as u32);
                }
            }
        }
    }

    fn spread(&mut self, channel: usize) {
        let (levels, mut next) = (&mut self.channels[channel].levels, 0);
        while let Some(cell) = self.lit.get(next).map(|&it| it as usize) {
            next += 1;
            let (level, ways) = (levels[cell].saturating_sub(1), self.ways[cell]);
            for (bit, &step) in self.steps.iter().enumerate() {
                let beside = cell.wrapping_add_signed(step);
                if ways >> bit & 1 != 0 && levels[beside] < level {
                    levels[beside] = level;
                    self.lit.push(beside as u32);
                }
            }
        }
        self.lit.clear();
    }
}
