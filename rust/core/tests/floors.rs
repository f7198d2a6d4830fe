//! Holds a stack of floors, after every edit of a series, to a plain search of six neighbours.

mod support;

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use proptest::array::uniform3;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use support::{any_cell, check_at_every_width};
use tile_lighter_core::flood::FloodRules;
use tile_lighter_core::glam::{IVec2, IVec3, Vec3, ivec2};
use tile_lighter_core::grid::CellRect;
use tile_lighter_core::obstacles::Mark;
use tile_lighter_core::scene::Stack;

const FLOORS: usize = 4;
const MOST_FORCE: u8 = 18;
/// Where the edits are. It lies over the corner of four chunks.
const AREA: CellRect = CellRect::new(IVec2::new(-7, -5), IVec2::new(5, 4));
const READ: CellRect = CellRect::new(IVec2::new(-20, -9), IVec2::new(18, 8));

#[derive(Clone, Default)]
struct Floor {
    walls: HashSet<IVec2>,
    openings: HashSet<IVec2>,
    is_open: bool,
    wall_cost: u8,
    filters: HashMap<IVec2, Vec3>,
    lamps: BTreeMap<[i32; 2], (u8, Vec3)>,
}

#[derive(Clone, Copy, Debug)]
enum Edit {
    Walls(IVec2, IVec2, bool),
    Opening(IVec2, bool),
    OpenEverywhere(bool),
    WallCost(u8),
    Filter(IVec2, Vec3),
    Lamp(IVec2, u8, Vec3),
    ReplaceLamp(Index, u8),
    /// Swaps the floor with this one.
    Swap(usize),
}

fn any_edit(has_filters: bool) -> impl Strategy<Value = Edit> {
    let color = || uniform3(0..=4_u8).prop_map(|it| Vec3::from(it.map(f32::from)) / 4.0);
    let force = || prop_oneof![select(&[0, 15, 16]), 0..=MOST_FORCE];
    let likely = || proptest::bool::weighted(0.7);
    let size = select(vec![IVec2::ONE, ivec2(6, 1), ivec2(1, 6)]);
    let filter = color().prop_map(move |it| if has_filters { it } else { Vec3::ONE });
    prop_oneof![
        12 => (any_cell(AREA), size, likely()).prop_map(|(cell, size, is_wall)| Edit::Walls(cell, size, is_wall)),
        10 => (any_cell(AREA), likely()).prop_map(|(cell, is_open)| Edit::Opening(cell, is_open)),
        2 => any::<bool>().prop_map(Edit::OpenEverywhere),
        1 => (0..4_u8).prop_map(Edit::WallCost),
        2 => (any_cell(AREA), filter).prop_map(|(cell, color)| Edit::Filter(cell, color)),
        8 => (any_cell(AREA), force(), color()).prop_map(|(cell, force, color)| Edit::Lamp(cell, force, color)),
        6 => (any::<Index>(), force()).prop_map(|(index, force)| Edit::ReplaceLamp(index, force)),
        1 => (0..FLOORS).prop_map(Edit::Swap),
    ]
}

fn apply(stack: &mut Stack, floors: &mut [Floor], index: usize, edit: Edit) {
    let (scene, floor) = (stack.edit(index), &mut floors[index]);
    match edit {
        Edit::Walls(first, size, is_wall) => {
            for cell in CellRect::new(first, first + size).cells() {
                if is_wall {
                    scene.obstacles_mut().add(cell);
                    floor.walls.insert(cell);
                } else {
                    scene.obstacles_mut().remove(cell);
                    floor.walls.remove(&cell);
                }
            }
        }
        Edit::Opening(cell, is_open) => {
            // Closing a random cell would seldom close an opening.
            let cell = if is_open {
                cell
            } else {
                floor
                    .openings
                    .iter()
                    .copied()
                    .min_by_key(IVec2::to_array)
                    .unwrap_or(cell)
            };
            scene
                .obstacles_mut()
                .set_mark(cell, Mark::OpenFloor, is_open);
            floor.openings.remove(&cell);
            floor.openings.extend(is_open.then_some(cell));
        }
        Edit::OpenEverywhere(is_open) => {
            scene.set_open_floor(is_open);
            floor.is_open = is_open;
        }
        Edit::WallCost(wall_cost) => {
            scene.set_flood_rules(FloodRules {
                wall_cost,
                levels: 15,
            });
            floor.wall_cost = wall_cost;
        }
        Edit::Filter(cell, color) => {
            scene.obstacles_mut().set_filter(cell, color);
            floor.filters.insert(cell, color);
        }
        Edit::Lamp(cell, force, color) => {
            scene.set_lamp(cell, force, color);
            floor.lamps.insert(cell.into(), (force, color));
        }
        Edit::ReplaceLamp(which, force) => {
            if let Some((&cell, &(_, color))) = floor
                .lamps
                .iter()
                .nth(which.index(floor.lamps.len().max(1)))
            {
                apply(stack, floors, index, Edit::Lamp(cell.into(), force, color));
            }
        }
        Edit::Swap(other) => {
            let mut scenes = std::mem::replace(stack, Stack::new(0)).into_scenes();
            scenes.swap(index, other);
            floors.swap(index, other);
            *stack = scenes.into_iter().collect();
        }
    }
}

/// Whether light can leave `cell` of the floor `from` for the same cell of the floor `to`.
fn is_way(floors: &[Floor], from: usize, to: usize, cell: IVec2) -> bool {
    let (upper, from) = (&floors[from.max(to)], &floors[from]);
    (upper.is_open || upper.openings.contains(&cell))
        && (from.wall_cost == 0 || !from.walls.contains(&cell))
}

/// The levels of one channel on each floor, with no wall lit by its neighbours.
fn search(floors: &[Floor], channel: usize, area: CellRect) -> Vec<Vec<i32>> {
    let (mut levels, mut queue) = (vec![vec![0; area.area() as usize]; FLOORS], VecDeque::new());
    for (floor, it) in floors.iter().enumerate() {
        queue.extend(it.lamps.iter().map(|(&cell, &(force, color))| {
            (
                floor,
                IVec2::from(cell),
                (f32::from(force) * color[channel]).round() as i32,
            )
        }));
    }
    while let Some((floor, cell, level)) = queue.pop_front() {
        if level <= 0 || level <= levels[floor][area.index_of(cell)] {
            continue;
        }
        levels[floor][area.index_of(cell)] = level;
        for step in IVec3::AXES.into_iter().flat_map(|it| [it, -it]) {
            let (to, next) = (
                floor.wrapping_add_signed(step.z as isize),
                cell + step.truncate(),
            );
            let Some(entered) = floors
                .get(to)
                .filter(|_| to == floor || is_way(floors, floor, to, cell))
            else {
                continue;
            };
            let cost = if entered.walls.contains(&next) {
                i32::from(entered.wall_cost) * i32::from(to == floor)
            } else {
                1
            };
            let filter = entered.filters.get(&next).map_or(1.0, |it| it[channel]);
            queue.extend((cost > 0).then_some((to, next, ((level - cost) as f32 * filter) as i32)));
        }
    }
    levels
}

fn assert_equals_search(stack: &mut Stack, floors: &[Floor]) {
    let area = AREA.grown(i32::from(MOST_FORCE) + 8);
    let channels = [0, 1, 2].map(|it| search(floors, it, area));
    for (
        floor,
        Floor {
            walls, wall_cost, ..
        },
    ) in floors.iter().enumerate()
    {
        for cell in READ.cells() {
            let expected = channels.each_ref().map(|levels| {
                let at = |floor: usize, cell: IVec2| levels[floor][area.index_of(cell)];
                let mut level = at(floor, cell);
                if walls.contains(&cell) {
                    for near in CellRect::of_cell(cell)
                        .grown(i32::from(*wall_cost == 0))
                        .cells()
                    {
                        level = level.max(at(floor, near) - (near - cell).abs().element_sum());
                    }
                    if floor + 1 < FLOORS && is_way(floors, floor + 1, floor, cell) {
                        level = level.max(at(floor + 1, cell) - 1);
                    }
                }
                level as f32
            });
            let actual = (stack.read(floor).cell_light(cell) * 15.0).round();
            assert_eq!(actual, Vec3::from(expected), "floor {floor}, {cell}");
        }
    }
}

#[test]
fn an_edited_stack_equals_a_search_of_six_neighbours() {
    // Most batches have one edit. The others are settled together.
    let series = |has_filters| {
        let edit = || (0..FLOORS, any_edit(has_filters));
        vec(
            prop_oneof![4 => vec(edit(), 1), 1 => vec(edit(), 2..12)],
            20..70,
        )
    };
    check_at_every_width(
        8,
        prop_oneof![2 => series(false), 1 => series(true)],
        |series| {
            let (mut stack, mut floors) = (Stack::new(FLOORS), vec![Floor::default(); FLOORS]);
            for batch in series {
                batch
                    .into_iter()
                    .for_each(|(floor, edit)| apply(&mut stack, &mut floors, floor, edit));
                assert_equals_search(&mut stack, &floors);
            }
        },
    );
}

#[test]
fn a_lamp_in_open_floors_lights_an_octahedron_and_leaves_nothing_behind() {
    let mut stack = Stack::new(40);
    (0..40).for_each(|floor| stack.edit(floor).set_open_floor(true));
    for force in [16, 17, 0] {
        stack.edit(20).set_lamp(IVec2::ZERO, force, Vec3::ONE);
        for floor in 0..40_usize {
            for cell in [ivec2(0, 0), ivec2(-3, 4), ivec2(15, 0)] {
                let distance = floor.abs_diff(20) as u8 + cell.abs().element_sum() as u8;
                assert_eq!(
                    stack.read(floor).flood_level(cell),
                    force.saturating_sub(distance)
                );
            }
        }
    }
}

#[test]
fn the_sky_stays_on_its_own_floor_and_leaves_the_light_from_others() {
    let mut stack = Stack::new(2);
    stack.edit(1).set_open_floor(true);
    stack.edit(0).set_lamp(ivec2(0, 5), 15, Vec3::X);
    stack.edit(1).set_sky_color(Vec3::Z);
    (-2..3).for_each(|x| stack.edit(1).obstacles_mut().add(ivec2(x, 0)));
    let mut levels = |floor| (stack.read(floor).cell_light(ivec2(0, 5)) * 15.0).round();
    assert_eq!(
        [levels(1), levels(0)],
        [Vec3::new(14.0, 0.0, 12.0), Vec3::X * 15.0]
    );
}
