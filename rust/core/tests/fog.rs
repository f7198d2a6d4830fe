//! Holds viewers and fog to the sight rule, and the saved bytes to their format.

mod support;

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use proptest::prelude::*;
use proptest::sample::select;
use support::{
    Map, any_cell, any_position, any_rules, any_tiling, cell_under, check_at_every_width, on_plane,
    sum_along, touching,
};
use tile_lighter_core::fog::{
    BadExplored, ExploredMap, Team, Viewer, ViewerId, Visibility, load_explored, save_explored,
};
use tile_lighter_core::glam::{DVec2, IVec2, Vec2, Vec3, ivec2};
use tile_lighter_core::grid::{CellRect, ChunkSet, centre_of};
use tile_lighter_core::light::{Cone, Light};
use tile_lighter_core::limits::MAX_CELL;
use tile_lighter_core::picture::{Detail, Framing, Picture};
use tile_lighter_core::scene::Scene;

const AREA: CellRect = CellRect::new(IVec2::new(-20, -12), IVec2::new(16, 12));
const CONE_DEGREES: f32 = 70.0;
const TEAMS: [Team; 2] = [0, 5];
const VERSION_1: &[u8] = include_bytes!("data/explored-1.bin");
const VERSION_2: &[u8] = include_bytes!("data/explored-2.bin");

/// A viewer is named by its index among those that there are. One past them names none.
#[derive(Clone, Debug)]
enum Edit {
    MoveLight(IVec2),
    Wall(IVec2),
    Add(Viewer),
    Remove(usize),
    Move(usize, DVec2),
    Replace(usize, Viewer),
    /// A frame draws a viewer somewhere else, and it is then put back.
    Preview(usize, DVec2),
    Forget(Team),
    /// A run of cells gets this many tenths of haze.
    Haze(IVec2, u32),
}

fn any_viewer() -> impl Strategy<Value = Viewer> {
    let parts = (
        any_position(AREA),
        prop_oneof![2 => 0.0..12.0_f32, 1 => 0.0..36.0_f32],
        proptest::option::of(0.0..7.0_f32),
        proptest::bool::weighted(0.75),
        select(&[0.0, 0.3]),
        select(&TEAMS),
    );
    parts.prop_map(
        |(position, radius, angle, reveals_fog, min_brightness, team)| Viewer {
            team,
            position,
            radius,
            cone: angle
                .map(Vec2::from_angle)
                .zip(Cone::new(CONE_DEGREES, 0.0)),
            reveals_fog,
            min_brightness,
        },
    )
}

fn any_edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        2 => any_cell(AREA).prop_map(Edit::MoveLight),
        5 => any_cell(AREA).prop_map(Edit::Wall),
        2 => any_viewer().prop_map(Edit::Add),
        2 => (0..4_usize).prop_map(Edit::Remove),
        3 => (0..4_usize, any_position(AREA)).prop_map(|(index, to)| Edit::Move(index, to)),
        4 => (0..4_usize, any_viewer()).prop_map(|(index, new)| Edit::Replace(index, new)),
        3 => (0..4_usize, any_position(AREA)).prop_map(|(index, to)| Edit::Preview(index, to)),
        1 => select(&TEAMS).prop_map(Edit::Forget),
        2 => (any_cell(AREA), 0..=10_u32).prop_map(|(cell, haze)| Edit::Haze(cell, haze)),
    ]
}

fn seen_by(
    viewer: &Viewer,
    map: &Map,
    haze: &HashMap<IVec2, u32>,
    scene: &mut Scene,
) -> HashSet<IVec2> {
    let (tiling, rules) = (scene.tiling(), scene.rules().on(scene.tiling()));
    let source = cell_under(tiling, viewer.position);
    let is_clear =
        |cell| sum_along(haze.iter().map(|(&at, &it)| (at, it)), source, cell, rules) < 10;
    let mut cells: HashSet<_> = CellRect::of_cell(source)
        .grown(2 * viewer.radius as i32)
        .cells()
        .collect();
    cells.retain(|&cell| {
        let offset = on_plane(tiling, (cell - source).as_dvec2()).as_vec2();
        let is_in_cone = |(facing, _): (Vec2, _)| {
            cell == source || facing.angle_to(offset).abs() <= CONE_DEGREES.to_radians() / 2.0
        };
        offset.length() <= viewer.radius
            && viewer.cone.is_none_or(is_in_cone)
            && map.is_seen_if(source, cell, rules, is_clear)
    });
    let in_sight = cells.clone();
    cells.retain(|&cell| {
        let beside =
            touching(tiling, cell).filter(|it| in_sight.contains(it) && !map.grid.contains(*it));
        let most = beside.map(|it| scene.cell_light(it).x).fold(0.0, f32::max);
        scene.cell_light(cell).x.min(most) >= viewer.min_brightness
    });
    cells
}

/// For a viewer in a wall, whose rule `sources.rs` tests: what it sees when it has no past.
fn seen_when_alone(viewer: &Viewer, scene: &Scene) -> HashSet<IVec2> {
    let mut copy = scene.clone();
    let id = copy.add_viewer(*viewer);
    copy.seen_by(id).expect("a viewer").cells().collect()
}

fn repaint(scene: &mut Scene, number: usize, picture: &mut Picture) {
    let framing = Framing {
        shows_fog: true,
        team: TEAMS[1],
        ..support::framing(AREA, Detail::Pixels)
    };
    picture.update(scene, framing, number);
}

#[test]
fn edited_fog_equals_the_rules() {
    let steps = proptest::collection::vec((any_edit(), any::<bool>()), 0..80);
    check_at_every_width(
        8,
        (any_tiling(), any_rules(), steps),
        |(tiling, rules, steps)| {
            let (mut scene, mut picture, mut haze) =
                (Scene::default(), Picture::default(), HashMap::new());
            scene.set_tiling(tiling);
            scene.set_rules(rules);
            let light = scene.add_light(Light::new(DVec2::ZERO, 20.0, Vec3::ONE));
            let (mut viewers, mut explored) =
                (Vec::<ViewerId>::new(), HashSet::<(Team, IVec2)>::new());
            let mut visible_before = explored.clone();
            for (edit, asks_viewers) in steps {
                let version = scene.fog().version();
                let is_preview = matches!(edit, Edit::Preview(..));
                match edit {
                    Edit::MoveLight(cell) => assert!(scene.move_light(light, centre_of(cell))),
                    Edit::Wall(cell) => {
                        (0..6).for_each(|x| scene.obstacles_mut().add(cell + IVec2::X * x))
                    }
                    Edit::Add(new) => viewers.push(scene.add_viewer(new)),
                    Edit::Forget(team) => {
                        scene.set_team(team);
                        scene.set_explored(ChunkSet::default());
                        explored.retain(|it| it.0 != team);
                        visible_before.retain(|it| it.0 != team);
                    }
                    Edit::Haze(first, tenths) => {
                        for cell in (0..5).map(|y| first + IVec2::Y * y) {
                            scene.obstacles_mut().set_haze(cell, tenths as f32 / 10.0);
                            haze.insert(cell, tenths);
                        }
                    }
                    Edit::Remove(index)
                    | Edit::Move(index, _)
                    | Edit::Replace(index, _)
                    | Edit::Preview(index, _)
                        if index >= viewers.len() => {}
                    Edit::Remove(index) => scene.remove_viewer(viewers.swap_remove(index)),
                    Edit::Move(index, to) => scene.move_viewer(viewers[index], to),
                    Edit::Replace(index, new) => scene.set_viewer(viewers[index], new),
                    Edit::Preview(index, to) => {
                        let from = scene.viewer(viewers[index]).expect("a viewer").position;
                        scene.move_viewer(viewers[index], to);
                        scene.preview_fog();
                        repaint(&mut scene, 0, &mut picture);
                        scene.move_viewer(viewers[index], from);
                    }
                }
                let (map, mut visible) =
                    (Map::new(scene.obstacles().cells().cells()), HashSet::new());
                for &id in &viewers {
                    let viewer = *scene.viewer(id).expect("a viewer");
                    let expected = if map.grid.contains(cell_under(tiling, viewer.position)) {
                        seen_when_alone(&viewer, &scene)
                    } else {
                        seen_by(&viewer, &map, &haze, &mut scene)
                    };
                    if asks_viewers {
                        let actual = scene.seen_by(id).map(|it| it.cells().collect());
                        assert_eq!(actual.as_ref(), Some(&expected));
                    }
                    visible.extend(
                        expected
                            .into_iter()
                            .filter(|_| viewer.reveals_fog)
                            .map(|it| (viewer.team, it)),
                    );
                }
                explored.extend(visible.iter().copied());
                for team in TEAMS {
                    scene.set_team(team);
                    for cell in AREA.grown(42).cells() {
                        let expected =
                            match [&visible, &explored].map(|it| it.contains(&(team, cell))) {
                                [true, _] => Visibility::Visible,
                                [_, true] => Visibility::Remembered,
                                _ => Visibility::Unseen,
                            };
                        assert_eq!(scene.visibility(cell), expected, "{cell}");
                    }
                    let revealed = visible
                        .difference(&visible_before)
                        .filter(|it| it.0 == team);
                    assert_eq!(scene.take_revealed(), revealed.map(|it| it.1).collect());
                }
                visible_before = visible;
                assert!(!is_preview || scene.fog_version() == version);
                let mut whole = Picture::default();
                repaint(&mut scene, 0, &mut picture);
                repaint(&mut scene, 1, &mut whole);
                assert!(picture.cell_table().texels() == whole.cell_table().texels());
            }
        },
    );
}

#[test]
fn a_set_moves_as_its_cells_do() {
    let near_the_limit = AREA.moved(IVec2::splat(MAX_CELL - 20));
    let cells = proptest::collection::vec(
        prop_oneof![any_cell(AREA), any_cell(near_the_limit)],
        0..300,
    );
    check_at_every_width(50, (cells, any_cell(AREA.grown(60))), |(cells, offset)| {
        let set = ChunkSet::from_iter(cells);
        assert_eq!(set.moved(offset), set.mapped(|it| it + offset));
    });
}

fn cells_of_version_1() -> ChunkSet {
    let room = CellRect::new(ivec2(-3, -2), ivec2(40, 5)).cells();
    room.chain([ivec2(-1_000_000, 1_000_000), ivec2(7, 33)])
        .collect()
}

#[test]
fn version_1_loads_and_is_what_is_saved() {
    assert_eq!(load_explored(VERSION_1), Ok(cells_of_version_1()));
    assert_eq!(save_explored(&cells_of_version_1()), VERSION_1);
}

#[test]
fn version_2_loads_and_is_what_a_map_with_an_origin_is_saved_as() {
    let map = ExploredMap {
        cells: cells_of_version_1(),
        origin: Some(DVec2::new(-32.0, 7.25)),
    };
    assert_eq!(map.save(), VERSION_2);
    assert_eq!(ExploredMap::load(VERSION_2), Ok(map));
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len().saturating_sub(4));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn bad_bytes_are_refused_by_their_cause() {
    for length in 0..VERSION_1.len() {
        assert_eq!(
            load_explored(&VERSION_1[..length]),
            Err(BadExplored::Corrupt),
            "{length}"
        );
    }
    for bit in 0..8 * VERSION_1.len() {
        let mut bytes = VERSION_1.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(load_explored(&bytes).is_err(), "{bit}");
    }
    for (index, fault) in [
        (0, BadExplored::Foreign),
        (4, BadExplored::Newer(9)),
        (11, BadExplored::Oversized),
    ] {
        let mut bytes = VERSION_1.to_vec();
        bytes[index] = 9;
        assert_eq!(load_explored(&with_checksum(bytes)), Err(fault));
    }
}

/// The checksum is mended, so that the damage reaches the reader.
#[test]
fn fuzzed_bytes_are_refused_or_are_exactly_what_saving_gives() {
    let (rng, mut loaded) = (&mut Rng::with_seed(1), 0);
    for original in [VERSION_1, VERSION_2].repeat(100_000) {
        let mut bytes = original.to_vec();
        for _ in 0..rng.u8(1..4) {
            let (at, word) = (rng.usize(..bytes.len() - 4), rng.u32(..).to_le_bytes());
            match rng.u8(..5) {
                0 => _ = bytes.splice(at..at + 4, []),
                1 => _ = bytes.splice(at..at, word),
                2 => bytes[at..at + 4].fill([0, 255][rng.usize(..2)]),
                _ => bytes[at] ^= 1 << rng.u8(..8),
            }
        }
        let bytes = with_checksum(bytes);
        if let Ok(map) = ExploredMap::load(&bytes) {
            assert_eq!(map.save(), bytes);
            loaded += 1;
        }
    }
    assert!((1000..100_000).contains(&loaded), "{loaded}");
}
