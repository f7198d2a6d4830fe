//! Holds the sight kernel to the oracle, to symmetry and to the original class.

mod support;

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use support::{Map, in_sight, on_plane, random_cell, random_rules, sum_along};
use tile_lighter_core::glam::{IVec2, ivec2};
use tile_lighter_core::grid::{CellRect, Tiling};
use tile_lighter_core::limits::{MAX_CELL, MAX_RADIUS};
use tile_lighter_core::scene::Scene;
use tile_lighter_core::sight::{Caster, CellSet, Reach, SightRules, WallShape, has_line_of_sight};

fn casters() -> Vec<Caster> {
    support::levels()
        .into_iter()
        .map(Caster::with_level)
        .collect()
}

fn cast(map: &Map, source: IVec2, reach: Reach, rules: SightRules) -> HashSet<IVec2> {
    let mut seen = CellSet::default();
    Caster::default().cast(&map.grid, source, reach, rules, &mut seen);
    seen.cells().collect()
}

/// One in three is on hexagons.
fn random_tiling_and_rules(rng: &mut Rng) -> (Tiling, SightRules) {
    let tiling = [Tiling::Squares, Tiling::Squares, Tiling::Hexagons][rng.usize(..3)];
    (tiling, random_rules(rng).on(tiling))
}

/// Scattered cells and straight or diagonal walls.
fn random_map(rng: &mut Rng, area: CellRect, cells: u64, walls: u64) -> Map {
    let mut list: Vec<_> = (0..cells).map(|_| random_cell(rng, area)).collect();
    for _ in 0..walls {
        let (start, step) = (
            random_cell(rng, area),
            ivec2(rng.i32(-1..2), rng.i32(-1..2)),
        );
        list.extend((0..rng.i32(2..40)).map(|index| start + step * index));
    }
    Map::new(list)
}

#[test]
fn casts_equal_the_oracle() {
    let (mut casters, mut seen) = (casters(), CellSet::default());
    for seed in 0..5000 {
        let rng = &mut Rng::with_seed(seed);
        let radius = rng.f32() * [4.0, 12.0, 20.0, 40.0, 75.0][seed as usize % 5];
        let source = random_cell(rng, CellRect::of_cell(IVec2::ZERO).grown(MAX_CELL));
        let area = CellRect::of_cell(source).grown((1.2 * radius) as i32 + 2);
        let cells = ((area.area() as f32 * rng.f32().powi(3) * 0.5) as u64).min(500);
        let walls = rng.u64(0..8);
        let map = random_map(rng, area, cells, walls);
        let (tiling, rules) = random_tiling_and_rules(rng);
        let half_size = ivec2(rng.i32(0..=radius as i32), rng.i32(0..=radius as i32));
        let is_disc = seed % 4 != 0;
        let in_reach = |offset: IVec2| {
            if is_disc {
                on_plane(tiling, offset.as_dvec2()).length() <= f64::from(radius)
            } else {
                offset.abs().cmple(half_size).all()
            }
        };
        let reach =
            [Reach::rectangle(half_size), Reach::disc_on(tiling, radius)][usize::from(is_disc)];
        let expected: Vec<_> = (area.cells())
            .filter(|&cell| in_reach(cell - source) && map.is_seen(source, cell, rules))
            .collect();

        for caster in &mut casters {
            caster.cast(&map.grid, source, reach, rules, &mut seen);
            let mut cells: Vec<_> = seen.cells().collect();
            cells.sort_by_key(|cell| (cell.y, cell.x));
            assert!(cells == expected, "seed {seed}, {rules:?}");
        }
    }
}

#[test]
fn casts_equal_the_oracle_at_the_largest_radius() {
    let area = CellRect::of_cell(IVec2::ZERO).grown(MAX_RADIUS);
    for (seed, diagonal_gaps, wall_shape) in [
        (1, false, WallShape::Square),
        (2, true, WallShape::Square),
        (3, false, WallShape::Bevelled),
        (4, false, WallShape::Hexagon),
    ] {
        let map = random_map(&mut Rng::with_seed(seed), area, 60, 3);
        let rules = SightRules {
            diagonal_gaps,
            light_walls: true,
            wall_shape,
        };
        let expected: Vec<_> = (area.cells())
            .map(|cell| map.is_seen(IVec2::ZERO, cell, rules))
            .collect();
        for mut caster in casters() {
            let mut seen = CellSet::default();
            let reach = Reach::rectangle(IVec2::splat(MAX_RADIUS));
            caster.cast(&map.grid, IVec2::ZERO, reach, rules, &mut seen);
            let mut actual = vec![false; expected.len()];
            seen.cells().for_each(|it| actual[area.index_of(it)] = true);
            assert!(actual == expected, "seed {seed}");
        }
    }
}

#[test]
fn an_enclosed_source_sees_nothing_beyond() {
    let mut enclosed = 0;
    for seed in 0..400 {
        let (rng, mut scene) = (&mut Rng::with_seed(seed), Scene::default());
        let (area, distance) = (CellRect::of_cell(IVec2::ZERO).grown(40), rng.i32(10..30));
        let map = random_map(rng, area, 3 * seed, 60);
        map.list
            .iter()
            .for_each(|&it| scene.obstacles_mut().add(it));
        scene.set_rules(support::random_rules(rng));
        if scene.is_enclosed(IVec2::ZERO, distance) {
            enclosed += 1;
            let mut seen = scene.visible_cells(IVec2::ZERO, 99.0).cells();
            assert!(
                seen.all(|it| it.abs().max_element() <= distance),
                "seed {seed}"
            );
        }
    }
    assert!((10..300).contains(&enclosed), "{enclosed}");
}

/// The far corner is where neighbouring rays are closest, and so where rounding would show.
#[test]
fn crowded_far_corner_is_exact() {
    let far = IVec2::splat(MAX_RADIUS + 1);
    let corner = CellRect::new(far - ivec2(200, 60), far);
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        let (map, rules) = (
            random_map(rng, corner, 150, 0),
            random_tiling_and_rules(rng).1,
        );
        let mut seen = CellSet::default();
        Caster::default().cast(
            &map.grid,
            IVec2::ZERO,
            Reach::rectangle(far),
            rules,
            &mut seen,
        );
        let seen: HashSet<_> = seen.cells().filter(|&it| corner.contains(it)).collect();
        for cell in corner.cells() {
            let expected = map.is_seen(IVec2::ZERO, cell, rules);
            assert_eq!(seen.contains(&cell), expected, "seed {seed}, {cell}");
        }
    }
}

#[test]
fn every_pair_sees_both_ways_or_not_at_all() {
    let area = CellRect::new(ivec2(-9, 20), ivec2(11, 40));
    for seed in 0..20 {
        let rng = &mut Rng::with_seed(seed);
        let (map, rules) = (
            random_map(rng, area, 6 * seed, 2),
            random_tiling_and_rules(rng).1,
        );
        let views: Vec<_> = (area.cells())
            .map(|cell| cast(&map, cell, Reach::disc(30.0), rules))
            .collect();
        for (a, b) in area.cells().flat_map(|a| area.cells().map(move |b| (a, b))) {
            let expected = in_sight(&map.list, a, b, rules);
            assert_eq!(has_line_of_sight(&map.grid, a, b, rules), expected);
            if !map.grid.contains(a) && !map.grid.contains(b) {
                assert_eq!(views[area.index_of(a)].contains(&b), expected);
                assert_eq!(views[area.index_of(b)].contains(&a), expected);
            }
        }
    }
}

#[test]
fn circles_equal_the_original() -> anyhow::Result<()> {
    let rules = SightRules {
        diagonal_gaps: true,
        light_walls: false,
        wall_shape: WallShape::Square,
    };
    let recorded = include_str!("data/original-circle-lights.txt");
    let cases: Vec<_> = recorded.split("distance ").skip(1).collect();
    assert_eq!(cases.len(), 42);
    for case in cases {
        let (distance, picture) = case.split_once('\n').unwrap_or_default();
        let distance: i32 = distance.parse()?;
        let marks: Vec<_> = picture.chars().filter(|it| !it.is_whitespace()).collect();
        let area = CellRect::of_cell(IVec2::ZERO).grown(distance);
        let marks = &marks;
        let marked = |kinds: &'static str| {
            (area.cells()).filter(move |&cell| kinds.contains(marks[area.index_of(cell)]))
        };
        let map = Map::new(marked("#"));
        let seen = cast(&map, IVec2::ZERO, Reach::disc(distance as f32), rules);
        assert_eq!(seen, marked("*@").collect(), "\n{picture}");
    }
    Ok(())
}

#[test]
fn a_corridor_wall_is_one_unbroken_run() {
    let map = Map::new((-40..=40).flat_map(|x| [ivec2(x, -1), ivec2(x, 1), ivec2(x, 2)]));
    for radius in 1..=30 {
        let seen = cast(
            &map,
            IVec2::ZERO,
            Reach::disc(radius as f32),
            SightRules::default(),
        );
        for x in -40..=40 {
            assert_eq!(seen.contains(&ivec2(x, 1)), x * x < radius * radius);
            assert!(!seen.contains(&ivec2(x, 2)), "the far wall is dark");
        }
    }
}

/// One quarter of Albert Ford's symmetric shadowcasting, from the row at this `depth` outward. A slope is a fraction.
fn scan_symmetrically(
    is_wall: &impl Fn(IVec2) -> bool,
    depth: i32,
    [mut start, end]: [(i32, i32); 2],
    reveal: &mut impl FnMut(IVec2),
) {
    // A tile is in the row if the rays cross the middle line of its diamond, and not if they only touch its tip.
    let first = (2 * depth * start.0 + start.1).div_euclid(2 * start.1);
    let last = -(end.1 - 2 * depth * end.0).div_euclid(2 * end.1);
    let mut was_wall = None;
    for column in (first..=last).take_while(|_| depth <= 50) {
        let (tile, edge) = (ivec2(column, depth), (2 * column - 1, 2 * depth));
        if !is_wall(tile) && column * start.1 >= depth * start.0 && column * end.1 <= depth * end.0
        {
            reveal(tile);
        }
        match (was_wall.replace(is_wall(tile)), is_wall(tile)) {
            (Some(true), false) => start = edge,
            (Some(false), true) => scan_symmetrically(is_wall, depth + 1, [start, edge], reveal),
            _ => {}
        }
    }
    if was_wall == Some(false) {
        scan_symmetrically(is_wall, depth + 1, [start, end], reveal);
    }
}

#[test]
fn bevelled_walls_show_the_floor_of_symmetric_shadowcasting() {
    let rules = SightRules {
        light_walls: false,
        wall_shape: WallShape::Bevelled,
        ..SightRules::default()
    };
    for seed in 0..300 {
        let (rng, area) = (
            &mut Rng::with_seed(seed),
            CellRect::of_cell(IVec2::ZERO).grown([12, 50][seed as usize % 2]),
        );
        let map = random_map(rng, area, area.area() * seed / 1500, 6);
        let mut expected = HashSet::from([IVec2::ZERO]);
        for turn in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
            let mut reveal =
                |it| expected.extend(Some(turn.rotate(it)).filter(|&it| area.contains(it)));
            scan_symmetrically(
                &|it| map.grid.contains(turn.rotate(it)),
                1,
                [(-1, 1), (1, 1)],
                &mut reveal,
            );
        }
        assert!(
            cast(&map, IVec2::ZERO, Reach::rectangle(area.max - 1), rules) == expected,
            "seed {seed}"
        );
    }
}

#[test]
fn haze_adds_up_along_each_line() {
    let mut hidden = 0;
    for seed in 0..600 {
        let (rng, mut scene) = (&mut Rng::with_seed(seed), Scene::default());
        let ((tiling, rules), radius) = (
            random_tiling_and_rules(rng),
            rng.f32() * [8.0, 22.0][seed as usize % 2],
        );
        let source = random_cell(rng, CellRect::of_cell(IVec2::ZERO).grown(99));
        let area = CellRect::of_cell(source).grown((1.2 * radius) as i32 + 1);
        let map = random_map(rng, area, area.area() * (seed % 7) / 100, seed % 3);
        // In thirtieths, so that many sums are just 1.
        let hazy = random_map(rng, area, area.area() * (seed % 5) / 15, 3)
            .list
            .into_iter();
        let haze: HashMap<_, u32> = hazy
            .map(|it| (it, [3, 9, 10, 10, 15, 30][rng.usize(..=seed as usize % 6)]))
            .collect();
        scene.set_tiling(tiling);
        scene.set_rules(rules);
        map.list
            .iter()
            .for_each(|&it| scene.obstacles_mut().add(it));
        for (&cell, &value) in &haze {
            scene.obstacles_mut().set_haze(cell, 0.7);
            scene.obstacles_mut().set_haze(cell, value as f32 / 30.0);
        }
        let is_clear =
            |cell| sum_along(haze.iter().map(|(&at, &it)| (at, it)), source, cell, rules) < 30;
        let seen: HashSet<_> = scene.visible_cells(source, radius).cells().collect();
        for cell in area.cells() {
            let is_near = on_plane(tiling, (cell - source).as_dvec2()).length() <= radius.into();
            assert_eq!(
                seen.contains(&cell),
                is_near && map.is_seen_if(source, cell, rules, is_clear),
                "seed {seed}, {cell}"
            );
            let expected = is_clear(cell) && in_sight(&map.list, source, cell, rules);
            assert_eq!(
                [
                    scene.has_line_of_sight(source, cell),
                    scene.has_line_of_sight(cell, source)
                ],
                [expected; 2],
                "seed {seed}, {cell}"
            );
            hidden += usize::from(is_near && !is_clear(cell));
        }
    }
    assert!(hidden > 10_000, "{hidden}");
}
