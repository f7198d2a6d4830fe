//! Holds the flood, through any series of edits, to a plain search from scratch.

mod support;

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use half::f16;
use proptest::array::uniform3;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use support::{any_cell, any_rules, any_tiling, check_at_every_width, hex_steps, touching};
use tile_lighter_core::flood::FloodRules;
use tile_lighter_core::glam::{IVec2, Vec2, Vec3, Vec4, ivec2};
use tile_lighter_core::grid::{CellRect, Tiling};
use tile_lighter_core::obstacles::Outline;
use tile_lighter_core::picture::{Detail, Picture};
use tile_lighter_core::scene::Scene;
use tile_lighter_core::sight::SightRules;

/// Where the edits are. It lies over the corners of several chunks.
const AREA: CellRect = CellRect::new(IVec2::new(-36, -20), IVec2::new(8, 14));
/// It holds whole chunks that are under the open sky, and some that a roof can put out of its reach.
const READ: CellRect = CellRect::new(IVec2::new(-50, -40), IVec2::new(20, 40));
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

#[derive(Clone, Copy, Debug)]
enum Edit {
    /// A run of cells from the first, by a step, is walled or cleared.
    Walls(IVec2, IVec2, i32, bool),
    Filter(IVec2, Vec3),
    ClearFilter(Index),
    SkyFloor(IVec2),
    Sky(Vec3),
    FloodRules(FloodRules),
    SightRules(SightRules),
    Tiling(Tiling),
    Lamp(IVec2, u8, Vec3),
    ReplaceLamp(Index, u8, Vec3),
    /// A query, which floods the sky there and keeps its answer.
    Ask(IVec2),
}

fn any_edit(has_filters: bool) -> impl Strategy<Value = Edit> {
    let color = || uniform3(0..=8_u8).prop_map(|it| Vec3::from(it.map(f32::from)) / 8.0);
    let force = || prop_oneof![select(&[0, 15, 16]), 0..=MOST_FORCE];
    let walls = (
        any_cell(AREA),
        select(&STEPS),
        1..8,
        proptest::bool::weighted(0.7),
    );
    // A filter in reach keeps a lamp from being stamped, so half the series have only white ones.
    let filter = color().prop_map(move |it| if has_filters { it } else { Vec3::ONE });
    prop_oneof![
        30 => walls.prop_map(|(first, step, count, is_wall)| Edit::Walls(first, step, count, is_wall)),
        // A roof, so that some ground is out of the sky's reach.
        1 => (any_cell(AREA), any::<bool>()).prop_map(|(it, is_wall)| Edit::Walls(it.with_x(-70), IVec2::X, 110, is_wall)),
        4 => (any_cell(AREA), filter).prop_map(|(cell, color)| Edit::Filter(cell, color)),
        4 => any::<Index>().prop_map(Edit::ClearFilter),
        2 => any_cell(AREA).prop_map(Edit::SkyFloor),
        2 => prop_oneof![1 => Just(Vec3::ZERO), 3 => color()].prop_map(Edit::Sky),
        1 => (1..=MOST_FORCE, 0..4_u8).prop_map(|(levels, wall_cost)| Edit::FloodRules(FloodRules { levels, wall_cost })),
        1 => any_rules().prop_map(Edit::SightRules),
        1 => any_tiling().prop_map(Edit::Tiling),
        9 => (any_cell(AREA), force(), color()).prop_map(|(cell, force, color)| Edit::Lamp(cell, force, color)),
        8 => (any::<Index>(), force(), color()).prop_map(|(index, force, color)| Edit::ReplaceLamp(index, force, color)),
        30 => any_cell(READ).prop_map(Edit::Ask),
    ]
}

impl Edited {
    fn edit(&mut self, edit: Edit) {
        match edit {
            Edit::Walls(first, step, count, is_wall) => {
                for cell in (0..count).map(|it| first + step * it) {
                    if is_wall {
                        self.scene.obstacles_mut().add(cell);
                        self.walls.insert(cell);
                    } else {
                        self.scene.obstacles_mut().remove(cell);
                        self.walls.remove(&cell);
                    }
                }
            }
            Edit::Filter(cell, color) => {
                self.scene.obstacles_mut().set_filter(cell, color);
                self.filters.insert(cell, color);
            }
            Edit::ClearFilter(index) => {
                self.edit(Edit::Filter(key_at(&self.filters, index), Vec3::ONE))
            }
            Edit::SkyFloor(cell) => {
                self.scene.set_sky_floor(cell);
                self.floors.insert(cell.x, cell.y);
            }
            Edit::Sky(color) => {
                self.sky = color;
                self.scene.set_sky_color(color);
            }
            Edit::FloodRules(rules) => self.scene.set_flood_rules(rules),
            Edit::SightRules(rules) => self.scene.set_rules(rules),
            Edit::Tiling(tiling) => self.scene.set_tiling(tiling),
            Edit::Lamp(cell, force, color) => {
                self.scene.set_lamp(cell, force, color);
                self.lamps.insert(cell, (force, color));
            }
            Edit::ReplaceLamp(index, force, color) => {
                self.edit(Edit::Lamp(key_at(&self.lamps, index), force, color))
            }
            Edit::Ask(cell) => _ = self.scene.cell_light(cell),
        }
    }

    /// The levels of one channel over `area`, which must hold all that can reach the cells read.
    fn search(&self, channel: usize, area: CellRect) -> Vec<i32> {
        let FloodRules {
            levels: full,
            wall_cost,
        } = self.scene.flood_rules();
        let tiling = self.scene.tiling();
        let steps = |it: IVec2| {
            if tiling == Tiling::Squares {
                it.abs().element_sum()
            } else {
                hex_steps(it)
            }
        };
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
            for next in touching(tiling, cell).filter(|&it| steps(it - cell) == 1) {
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
            let lit =
                touching(tiling, wall).map(|it| flooded[area.index_of(it)] - steps(it - wall));
            levels[area.index_of(wall)] = lit.fold(0, i32::max);
        }
        levels
    }
}

fn key_at<T>(map: &HashMap<IVec2, T>, index: Index) -> IVec2 {
    let mut keys: Vec<_> = map.keys().map(IVec2::to_array).collect();
    keys.sort_unstable();
    (keys.get(index.index(keys.len().max(1))).copied())
        .unwrap_or_default()
        .into()
}

#[test]
fn edited_flood_equals_a_search_from_scratch() {
    let searched = READ.grown(2 + i32::from(MOST_FORCE));
    let rounds = |has_filters| vec(vec(any_edit(has_filters), 0..140), 1..6);
    check_at_every_width(20, prop_oneof![rounds(false), rounds(true)], |rounds| {
        let mut edited = Edited::default();
        for edits in rounds {
            edits.into_iter().for_each(|it| edited.edit(it));
            let channels = [0, 1, 2, 3].map(|it| edited.search(it, searched));
            let full = f32::from(edited.scene.flood_rules().levels);
            for cell in READ.cells() {
                let levels = Vec4::from(
                    channels
                        .each_ref()
                        .map(|it| it[searched.index_of(cell)] as f32),
                );
                let expected = (levels.truncate() + edited.sky * levels.w) / full;
                let actual = edited.scene.cell_light(cell);
                assert!(
                    actual.abs_diff_eq(expected, 1e-4),
                    "{cell}: {actual}, {expected}"
                );
                let highest = levels.with_w(levels.w * f32::from(edited.sky != Vec3::ZERO));
                assert_eq!(
                    f32::from(edited.scene.flood_level(cell)),
                    highest.max_element(),
                    "{cell}"
                );
            }
        }
    });
}

#[test]
fn a_far_view_shows_the_light_of_its_cells_and_floods_only_the_skyline() {
    let mut scene = Scene::default();
    scene.set_sky_color(Vec3::new(0.3, 0.6, 2.0));
    scene.set_lamp(ivec2(-300, 500), 40, Vec3::X);
    (-900..900).for_each(|x| scene.obstacles_mut().add(ivec2(x, x.abs() / 9)));
    let area = CellRect::new(ivec2(-4096, -2048), ivec2(4096, 2048));
    let mut picture = Picture::default();
    picture.update(&mut scene, support::framing(area, Detail::Blocks(16)), 0);
    assert!(scene.work().flooded_cells < area.area() / 50);
    for (block, texel) in area
        .blocks(16)
        .cells()
        .zip(picture.cell_table().texels())
        .step_by(7)
    {
        let drawn = Vec4::from(texel.map(|it| f16::from_bits(it).to_f32())).truncate();
        assert!(
            drawn.abs_diff_eq(scene.cell_light(block * 16 + 8), 0.004),
            "{block}"
        );
    }
}

#[test]
fn an_edit_floods_only_what_it_can_change_and_the_sky_colour_nothing() {
    let mut scene = Scene::default();
    scene.set_lamp(IVec2::ZERO, 200, Vec3::ONE);
    scene.obstacles_mut().add(ivec2(9, -9));
    scene.cell_light(IVec2::ZERO);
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
        scene.obstacles_mut().add(ivec2(1000 + 100 * far, -999_999));
        assert_eq!(scene.flood_level(ivec2(1000 + 100 * far, -999_990)), 14);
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
