//! Holds viewers and fog to the sight rule, and the saved bytes to their format.

mod support;

use std::collections::HashSet;

use fastrand::Rng;
use support::{Map, random_cell};
use tile_lighter_core::fog::{
    BadExplored, Viewer, ViewerId, Visibility, load_explored, save_explored,
};
use tile_lighter_core::glam::{DVec2, IVec2, Vec2, Vec3, ivec2};
use tile_lighter_core::grid::{CellRect, ChunkSet, cell_at, centre_of};
use tile_lighter_core::light::{Cone, Light};
use tile_lighter_core::picture::{Detail, Framing, Picture};
use tile_lighter_core::scene::Scene;

const AREA: CellRect = CellRect::new(IVec2::new(-20, -12), IVec2::new(16, 12));
const CONE_DEGREES: f32 = 70.0;
const VERSION_1: &[u8] = include_bytes!("data/explored-1.bin");

fn random_viewer(rng: &mut Rng) -> Viewer {
    let position = random_cell(rng, AREA).as_dvec2() + DVec2::new(rng.f64(), rng.f64());
    let cone = Cone::new(CONE_DEGREES, 0.0).filter(|_| rng.bool());
    Viewer {
        cone: cone.map(|it| (Vec2::from_angle(7.0 * rng.f32()), it)),
        reveals_fog: rng.u8(..4) > 0,
        min_brightness: [0.0, 0.3][rng.usize(..2)],
        ..Viewer::new(position, [12.0, 12.0, 36.0][rng.usize(..3)] * rng.f32())
    }
}

fn seen_by(viewer: &Viewer, map: &Map, scene: &mut Scene) -> HashSet<IVec2> {
    let source = cell_at(viewer.position);
    let mut cells: HashSet<_> = viewer.bounds().cells().collect();
    cells.retain(|&cell| {
        let offset = (cell - source).as_vec2();
        let is_in_cone = |(facing, _): (Vec2, _)| {
            cell == source || facing.angle_to(offset).abs() <= CONE_DEGREES.to_radians() / 2.0
        };
        offset.length() <= viewer.radius
            && viewer.cone.is_none_or(is_in_cone)
            && map.is_seen(source, cell, scene.rules())
    });
    let in_sight = cells.clone();
    cells.retain(|&cell| {
        let beside = CellRect::of_cell(cell)
            .grown(1)
            .cells()
            .filter(|it| in_sight.contains(it) && !map.grid.contains(*it));
        let most = beside.map(|it| scene.cell_light(it).x).fold(0.0, f32::max);
        scene.cell_light(cell).x.min(most) >= viewer.min_brightness
    });
    cells
}

fn repaint(scene: &mut Scene, number: usize, picture: &mut Picture) {
    let framing = Framing {
        shows_fog: true,
        ..support::framing(AREA, Detail::Smooth)
    };
    picture.update(scene, framing, number);
}

#[test]
fn edited_fog_equals_the_rules() {
    for seed in 0..20 {
        let (rng, mut scene, mut picture) = (
            &mut Rng::with_seed(seed),
            Scene::default(),
            Picture::default(),
        );
        let light = scene.add_light(Light::new(DVec2::ZERO, 20.0, Vec3::ONE));
        let (mut viewers, mut explored) = (Vec::<ViewerId>::new(), HashSet::new());
        for _ in 0..60 {
            let (cell, new, index) = (random_cell(rng, AREA), random_viewer(rng), rng.usize(..4));
            match (rng.u8(..7), viewers.get(index).copied()) {
                (0, _) => assert!(scene.move_light(light, centre_of(cell))),
                (1 | 2, _) => (0..6).for_each(|x| scene.obstacles_mut().add(cell + IVec2::X * x)),
                (_, None) => viewers.push(scene.add_viewer(new)),
                (3, _) => scene.remove_viewer(viewers.swap_remove(index)),
                (4, Some(id)) => scene.move_viewer(id, new.position),
                (_, Some(id)) => scene.set_viewer(id, new),
            }
            let (map, mut visible) = (Map::new(scene.obstacles().cells().cells()), HashSet::new());
            for &id in &viewers {
                let viewer = *scene.viewer(id).expect("a viewer");
                let expected = seen_by(&viewer, &map, &mut scene);
                if rng.bool() {
                    assert_eq!(
                        scene.seen_by(id).map(|it| it.cells().collect()).as_ref(),
                        Some(&expected),
                        "seed {seed}"
                    );
                }
                visible.extend(expected.into_iter().filter(|_| viewer.reveals_fog));
            }
            explored.extend(visible.iter().copied());
            for cell in AREA.grown(36).cells() {
                let expected = match (visible.contains(&cell), explored.contains(&cell)) {
                    (true, _) => Visibility::Visible,
                    (_, true) => Visibility::Remembered,
                    _ => Visibility::Unseen,
                };
                assert_eq!(scene.visibility(cell), expected, "seed {seed}, {cell}");
            }
            let mut whole = Picture::default();
            repaint(&mut scene, 0, &mut picture);
            repaint(&mut scene, 1, &mut whole);
            assert!(
                picture.cell_table().texels() == whole.cell_table().texels(),
                "seed {seed}"
            );
        }
    }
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
    for _ in 0..200_000 {
        let mut bytes = VERSION_1.to_vec();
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
        if let Ok(cells) = load_explored(&bytes) {
            assert_eq!(save_explored(&cells), bytes);
            loaded += 1;
        }
    }
    assert!((1000..100_000).contains(&loaded), "{loaded}");
}
