//! Placing lamps and blocks, beside a plain queue flood on dense arrays.

use std::hint::black_box;

use fastrand::Rng;
use tile_lighter_core::glam::{IVec2, Vec3};
use tile_lighter_core::grid::CellRect;

use crate::support::maps::Map;
use crate::support::{medians, report, time};

const FORCE: u8 = 15;
const COLOR: Vec3 = Vec3::new(1.0, 0.93, 0.87);
const SCREEN: IVec2 = IVec2::new(80, 45);
const LAMPS_A_SCREEN: usize = 8;
const ROUNDS: usize = 101;

/// The cells of an area, inside a wall so that no step needs a test.
struct Dense {
    area: CellRect,
    is_wall: Vec<bool>,
    channels: [Vec<u8>; 3],
    queue: Vec<u32>,
}

impl Dense {
    fn new(map: &Map, inside: CellRect) -> Self {
        let area = inside.grown(1);
        let is_wall: Vec<_> = area
            .cells()
            .map(|it| map.is_wall(it) || !inside.contains(it))
            .collect();
        Self {
            area,
            channels: [(); 3].map(|()| vec![0; is_wall.len()]),
            is_wall,
            queue: Vec::new(),
        }
    }

    fn clear(&mut self) {
        self.channels.iter_mut().for_each(|it| it.fill(0));
    }

    fn flood(&mut self, lamps: &[IVec2]) {
        let width = self.area.size().x as usize;
        for (levels, share) in self.channels.iter_mut().zip(COLOR.to_array()) {
            self.queue.clear();
            self.queue
                .extend(lamps.iter().map(|&it| self.area.index_of(it) as u32));
            self.queue
                .iter()
                .for_each(|&it| levels[it as usize] = (f32::from(FORCE) * share).round() as u8);
            let mut next = 0;
            while let Some(cell) = self.queue.get(next).map(|&it| it as usize) {
                let level = levels[cell] - 1;
                for beside in [cell - 1, cell + 1, cell - width, cell + width] {
                    if levels[beside] < level && !self.is_wall[beside] {
                        levels[beside] = level;
                        self.queue.push(beside as u32);
                    }
                }
                next += 1;
            }
        }
        black_box(&self.channels);
    }
}

pub fn time_all(rng: &mut Rng) {
    for map in [
        Map::scattered("open", 0.0, rng),
        Map::rooms(384, rng),
        Map::caves(rng),
    ] {
        time_placing(&map, rng);
        time_edits(&map, rng);
    }
}

/// The lamps are too far apart to cut each other's flood short.
fn time_placing(map: &Map, rng: &mut Rng) {
    let (mut scene, mut dense) = (map.scene(), Dense::new(map, map.area));
    let [ours, theirs] = medians(ROUNDS, || {
        let places = map
            .area
            .blocks(64)
            .cells()
            .map(|it| CellRect::of_block(it, 64).grown(-16));
        let lamps: Vec<_> = places.map(|it| map.open_cell(it, rng)).collect();
        let ours = time(|| {
            lamps
                .iter()
                .for_each(|&it| scene.set_lamp(it, FORCE, COLOR))
        });
        let theirs = time(|| lamps.iter().for_each(|&it| dense.flood(&[it])));
        for &lamp in &lamps {
            assert_eq!(
                scene.flood_level(lamp),
                dense.channels[0][dense.area.index_of(lamp)]
            );
            scene.set_lamp(lamp, 0, COLOR);
        }
        dense.clear();
        [ours, theirs].map(|it| it / lamps.len() as f64)
    });
    report(
        &format!("place a lamp, {}", map.name),
        ours,
        [("a queue flood of each channel", theirs)],
    );
}

/// Each edit flips a cell within four of a lamp, or flips it back.
fn time_edits(map: &Map, rng: &mut Rng) {
    let screen = CellRect::new(IVec2::splat(100), SCREEN + 100);
    let (mut scene, mut dense) = (map.scene(), Dense::new(map, screen));
    let [ours, theirs] = medians(ROUNDS, || {
        let lamps: Vec<_> = (0..LAMPS_A_SCREEN)
            .map(|_| map.open_cell(screen, rng))
            .collect();
        let cells: Vec<_> = lamps
            .iter()
            .map(|it| it + IVec2::new(rng.i32(-4..=4), rng.i32(-4..=4)))
            .collect();
        lamps
            .iter()
            .for_each(|&it| scene.set_lamp(it, FORCE, COLOR));
        let ours = time(|| {
            for &cell in &cells {
                for blocks in [!map.is_wall(cell), map.is_wall(cell)] {
                    let obstacles = scene.obstacles_mut();
                    if blocks {
                        obstacles.add(cell)
                    } else {
                        obstacles.remove(cell)
                    }
                    black_box(scene.flood_level(cell));
                }
            }
        });
        let theirs = time(|| {
            dense.clear();
            dense.flood(&lamps);
        });
        lamps.iter().for_each(|&it| scene.set_lamp(it, 0, COLOR));
        [ours / (2 * cells.len()) as f64, theirs]
    });
    report(
        &format!("dig or place a block, {}", map.name),
        ours,
        [("flooding the screen again", theirs)],
    );
}
