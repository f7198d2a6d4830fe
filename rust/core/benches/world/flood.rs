//! Placing and removing lamps and blocks, on one floor and in a stack, beside a queue flood.

use fastrand::Rng;
use tile_lighter_core::glam::{IVec2, Vec3};
use tile_lighter_core::grid::CellRect;
use tile_lighter_core::obstacles::Mark;
use tile_lighter_core::scene::Stack;

use crate::dense::Dense;
use crate::support::maps::Map;
use crate::support::{medians, report, time};

const FORCE: u8 = 15;
const COLOR: Vec3 = Vec3::new(1.0, 0.93, 0.87);
const AREA: CellRect = CellRect::new(IVec2::ZERO, IVec2::splat(256));
/// The share of a building's floor that is open, as stairs and shafts.
const OPENINGS: f32 = 0.01;
const ROUNDS: usize = 101;

type Generate = fn(&mut Rng) -> Map;

/// The same world for both sides.
struct World {
    stack: Stack,
    dense: Dense,
    floors: usize,
}

impl World {
    /// In a block world every floor is open.
    fn new(maps: &[Map], is_block_world: bool, rng: &mut Rng) -> Self {
        let mut stack = Stack::new(maps.len());
        let mut is_open = vec![Vec::new(); maps.len()];
        for (floor, map) in maps.iter().enumerate() {
            let scene = stack.edit(floor);
            scene.set_open_floor(is_block_world);
            let walls = AREA
                .grown(1)
                .cells()
                .filter(|&it| map.is_wall(it) || !AREA.contains(it));
            walls.for_each(|it| scene.obstacles_mut().add(it));
            for cell in AREA.cells() {
                let is_hole = !is_block_world && rng.f32() < OPENINGS;
                scene
                    .obstacles_mut()
                    .set_mark(cell, Mark::OpenFloor, is_hole);
                is_open[floor].push(is_block_world || is_hole);
            }
        }
        let dense = Dense::new(AREA, maps.len(), |floor, cell| {
            (
                maps[floor].is_wall(cell),
                is_open[floor][AREA.index_of(cell)],
            )
        });
        stack.read(0);
        Self {
            stack,
            dense,
            floors: maps.len(),
        }
    }

    /// An open cell with no lamp, on some floor of each square of this `side`.
    fn places(&mut self, side: i32, rng: &mut Rng) -> Vec<(usize, IVec2)> {
        let squares = AREA
            .blocks(side)
            .cells()
            .map(|it| CellRect::of_block(it, side).grown(-side / 4));
        let places = squares.map(|CellRect { min, max }| {
            loop {
                let (floor, cell) = (
                    rng.usize(..self.floors),
                    IVec2::new(rng.i32(min.x..max.x), rng.i32(min.y..max.y)),
                );
                if !self.dense.is_wall(floor, cell) && self.dense.red(floor, cell) < FORCE {
                    break (floor, cell);
                }
            }
        });
        places.collect()
    }

    /// Gives the time of each side for one lamp. Each is settled by itself, as if it had its own frame.
    fn set_lamps(&mut self, places: &[(usize, IVec2)], force: u8) -> [f64; 2] {
        let levels = (COLOR * f32::from(force)).round().as_u8vec3().into();
        let ours = time(|| {
            for &(floor, cell) in places {
                self.stack.edit(floor).set_lamp(cell, force, COLOR);
                self.stack.read(floor);
            }
        });
        let theirs = time(|| {
            places
                .iter()
                .for_each(|&(floor, cell)| self.dense.set_lamp(floor, cell, levels))
        });
        self.check_agreement(places);
        [ours, theirs].map(|it| it / places.len() as f64)
    }

    /// Likewise for digging out a block, or placing one.
    fn flip(&mut self, places: &[(usize, IVec2)]) -> [f64; 2] {
        let ours = time(|| {
            for &(floor, cell) in places {
                let obstacles = self.stack.edit(floor).obstacles_mut();
                if self.dense.is_wall(floor, cell) {
                    obstacles.remove(cell)
                } else {
                    obstacles.add(cell)
                }
                self.stack.read(floor);
            }
        });
        let theirs = time(|| {
            places.iter().for_each(|&(floor, cell)| {
                self.dense
                    .set_wall(floor, cell, !self.dense.is_wall(floor, cell))
            })
        });
        self.check_agreement(places);
        [ours, theirs].map(|it| it / places.len() as f64)
    }

    fn check_agreement(&mut self, places: &[(usize, IVec2)]) {
        for (floor, cell) in places.iter().map(|it| (it.0, it.1 + IVec2::new(2, 1))) {
            if !self.dense.is_wall(floor, cell) {
                assert_eq!(
                    self.stack.read(floor).flood_level(cell),
                    self.dense.red(floor, cell)
                );
            }
        }
    }
}

pub fn time_all(rng: &mut Rng) {
    let kinds: [(&str, Generate); 3] = [
        ("open", |rng| Map::scattered("open", 0.0, rng)),
        ("rooms", |rng| Map::rooms(AREA.size().x, rng)),
        ("caves", Map::caves),
    ];
    for floors in [1_usize, 16] {
        for (name, generate) in kinds {
            let maps: Vec<_> = (0..floors).map(|_| generate(rng)).collect();
            let mut world = World::new(&maps, name != "rooms", rng);
            time_edits(&mut world, &format!("{floors} floors of {name}, dark"), rng);
            // About one lamp for each 16×16 cells of every other floor.
            for _ in 0..floors.div_ceil(2) {
                let places = world.places(16, rng);
                world.set_lamps(&places, FORCE);
            }
            time_edits(&mut world, &format!("{floors} floors of {name}, lit"), rng);
        }
    }
}

/// The lamps that it times are too far apart to cut each other's flood short.
fn time_edits(world: &mut World, case: &str, rng: &mut Rng) {
    let [place, their_place, flip, their_flip, remove, their_remove] = medians(ROUNDS, || {
        let lamps = world.places(64, rng);
        let [place, their_place] = world.set_lamps(&lamps, FORCE);
        let beside = lamps.iter().map(|&(floor, cell)| {
            (
                floor,
                cell + IVec2::from(
                    rng.choice([[1, 0], [-1, 0], [0, 1], [0, -1]])
                        .unwrap_or_default(),
                ),
            )
        });
        let beside: Vec<_> = beside
            .filter(|it| world.dense.red(it.0, it.1) < FORCE)
            .collect();
        let [there, back] = [world.flip(&beside), world.flip(&beside)];
        let [remove, their_remove] = world.set_lamps(&lamps, 0);
        [
            place,
            their_place,
            there[0].midpoint(back[0]),
            there[1].midpoint(back[1]),
            remove,
            their_remove,
        ]
    });
    for (work, ours, theirs) in [
        ("place a lamp", place, their_place),
        ("remove a lamp", remove, their_remove),
        ("dig or place a block beside it", flip, their_flip),
    ] {
        report(
            &format!("{work}, {case}"),
            ours,
            [("a queue flood of each channel", theirs)],
        );
    }
}
