//! Holds the flood, through any series of edits, to a plain search from scratch.

mod support;

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use fastrand::Rng;
use support::random_cell;
use tile_lighter_core::flood::FloodRules;
use tile_lighter_core::glam::{IVec2, Vec2, Vec3, Vec4, ivec2};
use tile_lighter_core::grid::CellRect;
use tile_lighter_core::obstacles::Outline;
use tile_lighter_core::scene::Scene;

/// Where the edits are. It lies over the corners of several chunks.
const AREA: CellRect = CellRect::new(IVec2::new(-36, -20), IVec2::new(8, 14));
const MOST_FORCE: u8 = 24;
const STEPS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

#[derive(Default)]
struct Edited {
    scene: Scene,
    walls: HashSet<IVec2>,
    filters: HashMap<IVec2, Vec3>,
    lamps: HashMap<IVec2, (u8, Vec3)>,
    floors: HashMap<i32, i32>,
    sky: Vec3,
}

impl Edited {
    fn edit(&mut self, rng: &mut Rng, has_filters: bool) {
        let cell = random_cell(rng, AREA);
        let color = Vec3::from([(); 3].map(|()| f32::from(rng.u8(..=8)) / 8.0));
        match rng.u32(..60) {
            0..30 => {
                let (step, is_wall) = (STEPS[rng.usize(..4)], rng.u32(..3) > 0);
                for cell in (0..rng.i32(1..8)).map(|it| cell + step * it) {
                    if is_wall {
                        self.scene.obstacles_mut().add(cell);
                        self.walls.insert(cell);
                    } else {
                        self.scene.obstacles_mut().remove(cell);
                        self.walls.remove(&cell);
                    }
                }
            }
            30..38 if has_filters => {
                let (cell, color) =
                    [(cell, color), (some_key(&self.filters, rng), Vec3::ONE)][rng.usize(..2)];
                self.scene.obstacles_mut().set_filter(cell, color);
                self.filters.insert(cell, color);
            }
            38..40 => {
                self.scene.set_sky_floor(cell);
                self.floors.insert(cell.x, cell.y);
            }
            40 => {
                self.sky = [Vec3::ZERO, color][rng.usize(..2)];
                self.scene.set_sky_color(self.sky);
            }
            41 => self.scene.set_flood_rules(FloodRules {
                levels: rng.u8(1..=MOST_FORCE),
                wall_cost: rng.u8(..4),
            }),
            42 => self.scene.set_rules(support::random_rules(rng)),
            _ => {
                let cell = [cell, some_key(&self.lamps, rng)][rng.usize(..2)];
                let force = [0, 15, 16, rng.u8(..=MOST_FORCE)][rng.usize(..4)];
                self.scene.set_lamp(cell, force, color);
                self.lamps.insert(cell, (force, color));
            }
        }
    }

    /// The levels of one channel over `area`, which must hold all that can reach the cells read.
    fn search(&self, channel: usize, area: CellRect) -> Vec<i32> {
        let FloodRules {
            levels: full,
            wall_cost,
        } = self.scene.flood_rules();
        let (mut levels, mut queue) = (vec![0; area.area() as usize], VecDeque::new());
        for (&cell, &(force, color)) in self.lamps.iter().filter(|_| channel < 3) {
            queue.push_back((cell, (f32::from(force) * color[channel]).round() as i32));
        }
        for x in (area.min.x..area.max.x).filter(|_| channel == 3) {
            let column = (area.min.y..area.max.y).map(|y| ivec2(x, y));
            let is_open = |it: &IVec2| {
                !self.walls.contains(it) && self.floors.get(&x).is_none_or(|&floor| it.y <= floor)
            };
            queue.extend(column.take_while(is_open).map(|it| (it, full.into())));
        }
        while let Some((cell, level)) = queue.pop_front() {
            if !area.contains(cell) || level <= levels[area.index_of(cell)] {
                continue;
            }
            levels[area.index_of(cell)] = level;
            for next in STEPS.map(|step| cell + step) {
                let cost = if self.walls.contains(&next) {
                    wall_cost.into()
                } else {
                    1
                };
                let filter = self
                    .filters
                    .get(&next)
                    .map_or(1.0, |it| it.extend(it.max_element())[channel]);
                queue.extend((cost > 0).then_some((next, ((level - cost) as f32 * filter) as i32)));
            }
        }
        let flooded = levels.clone();
        for &wall in self
            .walls
            .iter()
            .filter(|_| wall_cost == 0 && self.scene.rules().light_walls)
        {
            let around = CellRect::of_cell(wall).grown(1).cells();
            let lit = around.map(|it| flooded[area.index_of(it)] - (it - wall).abs().element_sum());
            levels[area.index_of(wall)] = lit.fold(0, i32::max);
        }
        levels
    }
}

fn some_key<T>(map: &HashMap<IVec2, T>, rng: &mut Rng) -> IVec2 {
    let mut keys: Vec<_> = map.keys().map(IVec2::to_array).collect();
    keys.sort_unstable();
    rng.choice(keys).unwrap_or_default().into()
}

#[test]
fn edited_flood_equals_a_search_from_scratch() {
    let (read, searched) = (AREA.grown(10), AREA.grown(12 + i32::from(MOST_FORCE)));
    for seed in 0..40 {
        let (rng, mut edited) = (&mut Rng::with_seed(seed), Edited::default());
        for step in 1..=240 {
            edited.edit(rng, seed % 2 == 0);
            if rng.bool() {
                edited.scene.cell_light(random_cell(rng, read));
            }
            if step % 60 != 0 {
                continue;
            }
            let channels = [0, 1, 2, 3].map(|it| edited.search(it, searched));
            let full = f32::from(edited.scene.flood_rules().levels);
            for cell in read.cells() {
                let levels = Vec4::from(
                    channels
                        .each_ref()
                        .map(|it| it[searched.index_of(cell)] as f32),
                );
                let (actual, expected) = (
                    edited.scene.cell_light(cell),
                    (levels.truncate() + edited.sky * levels.w) / full,
                );
                assert!(
                    actual.abs_diff_eq(expected, 1e-4),
                    "seed {seed}, {cell}: {actual}, {expected}"
                );
                let highest = levels
                    .with_w(levels.w * f32::from(edited.sky != Vec3::ZERO))
                    .max_element();
                assert_eq!(
                    f32::from(edited.scene.flood_level(cell)),
                    highest,
                    "seed {seed}, {cell}"
                );
            }
        }
    }
}

#[test]
fn an_edit_floods_only_what_it_can_change_and_the_sky_colour_nothing() {
    let mut scene = Scene::default();
    scene.set_lamp(IVec2::ZERO, 200, Vec3::ONE);
    let flooded_by = |scene: &mut Scene, edit: &dyn Fn(&mut Scene)| {
        let before = scene.work().flooded_cells;
        edit(scene);
        scene.cell_light(IVec2::ZERO);
        scene.work().flooded_cells - before
    };
    assert_eq!(
        flooded_by(&mut scene, &|it| it.obstacles_mut().add(ivec2(31, 32))),
        1
    );
    assert_eq!(
        flooded_by(&mut scene, &|it| it.obstacles_mut().remove(ivec2(31, 32))),
        1
    );
    assert!(flooded_by(&mut scene, &|it| it.set_sky_color(Vec3::ONE)) > 0);
    for color in [Vec3::X, Vec3::ZERO, Vec3::ONE] {
        assert_eq!(flooded_by(&mut scene, &|it| it.set_sky_color(color)), 0);
    }
}

#[test]
fn the_sky_is_right_after_its_chunks_are_dropped() {
    let mut scene = Scene::default();
    scene.set_sky_color(Vec3::ONE);
    scene.set_lamp(ivec2(0, 40), 30, Vec3::X);
    CellRect::new(ivec2(-99, 0), ivec2(99, 1))
        .cells()
        .for_each(|it| scene.obstacles_mut().add(it));
    for far in 0..1500 {
        assert_eq!(scene.flood_level(ivec2(1000 + 100 * far, -999_999)), 15);
    }
    let levels = [ivec2(0, 40), ivec2(96, 5), ivec2(50, 5)].map(|it| scene.flood_level(it));
    assert_eq!(levels, [30, 12, 0]);
}

#[test]
fn a_polygon_is_open_to_just_the_lamp_inside_it() {
    let mut scene = Scene::default();
    let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|it| it * 5.0);
    let block = Arc::new(Outline::new(corners.into(), true).expect("a square"));
    scene.set_lamp(ivec2(2, 2), 8, Vec3::X);
    scene.set_lamp(ivec2(-1, 2), 10, Vec3::Y);
    let levels = |scene: &mut Scene| (scene.cell_light(ivec2(5, 2)) * 15.0).round().truncate();
    scene.obstacles_mut().place(IVec2::ZERO, &block);
    assert_eq!(levels(&mut scene), Vec2::new(5.0, 0.0));
    scene.obstacles_mut().lift(IVec2::ZERO, &block);
    assert_eq!(levels(&mut scene), Vec2::new(5.0, 4.0));
}
