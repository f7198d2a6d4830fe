//! Ten thousand moving lights, beside a peer's sight and a plain accumulation loop.

use std::hint::black_box;
use std::num::NonZero;

use doryen_fov::MapData;
use fastrand::Rng;
use tile_lighter_core::glam::{DVec2, IVec2, Vec2, Vec3};
use tile_lighter_core::grid::{CellRect, cell_at, centre_of};
use tile_lighter_core::light::Light;

use crate::support::maps::Map;
use crate::support::peers::{Peer, crop};
use crate::support::{medians, report, time};

const COUNT: usize = 10_000;
const RADIUS: i32 = 8;
const ROUNDS: usize = 21;
/// Each side runs this many frames in a row, as it would with the machine to itself.
const FRAMES: usize = 10;

/// Keeps each light's sight while it stays in its cell, as ours does.
struct Plain {
    peer: Peer,
    /// For each light its cell, and the cells that it sees from there.
    sights: Vec<(IVec2, Vec<[i8; 2]>)>,
    /// With a margin, so that no cell needs a test.
    area: CellRect,
    sums: Vec<Vec3>,
}

impl Plain {
    /// `crops` holds the map around each light that has changed its cell.
    fn frame(&mut self, lights: &[(Vec3, f32)], positions: &[DVec2], crops: &mut [MapData]) {
        self.sums.fill(Vec3::ZERO);
        let (mut crops, width) = (crops.iter_mut(), self.area.size().x as isize);
        for ((&(color, radius), &position), (cell, seen)) in
            lights.iter().zip(positions).zip(&mut self.sights)
        {
            if std::mem::replace(cell, cell_at(position)) != *cell
                && let Some(crop) = crops.next()
            {
                self.peer.cast(crop);
                seen.clear();
                for (row, y) in crop.fov.chunks(crop.width).zip(-RADIUS as i8..) {
                    seen.extend(
                        row.iter()
                            .zip(-RADIUS as i8..)
                            .filter(|it| *it.0)
                            .map(|(_, x)| [x, y]),
                    );
                }
            }
            let (to_centre, middle) = (
                (centre_of(*cell) - position).as_vec2(),
                self.area.index_of(*cell),
            );
            let per_cell = 1.0 / radius;
            for &[x, y] in &*seen {
                let distance = (Vec2::new(x.into(), y.into()) + to_centre).length();
                let index = middle.wrapping_add_signed(isize::from(y) * width + isize::from(x));
                self.sums[index] += color * (1.0 - distance * per_cell).max(0.0);
            }
        }
        black_box(&self.sums);
    }
}

/// Each light goes `speed` cells a frame in a straight line, and turns back at a wall.
pub fn time_moving(speed: f64, rng: &mut Rng) {
    let map = Map::rooms(256, rng);
    let (mut lights, mut steps) = (Vec::new(), Vec::new());
    for _ in 0..COUNT {
        let position = map.open_cell(map.area, rng).as_dvec2() + DVec2::new(rng.f64(), rng.f64());
        lights.push(Light::new(
            position,
            RADIUS as f32,
            Vec3::new(rng.f32(), rng.f32(), rng.f32()) / 16.0,
        ));
        let way = DVec2::from_angle(rng.f64() * std::f64::consts::TAU);
        // A whole step along one axis always changes the cell.
        steps.push(if speed < 1.0 {
            way * speed
        } else {
            way / way.abs().max_element()
        });
    }
    let mut scenes = [NonZero::new(1), None].map(|threads| {
        let mut scene = map.scene();
        scene.set_threads(threads);
        let ids: Vec<_> = lights
            .iter()
            .map(|it| scene.add_light(it.clone()))
            .collect();
        (scene, ids)
    });
    let area = map.area.grown(RADIUS + 1);
    let mut plains = Peer::all().map(|peer| Plain {
        peer,
        sights: vec![(IVec2::MIN, Vec::new()); COUNT],
        area,
        sums: vec![Vec3::ZERO; area.area() as usize],
    });
    let looks: Vec<_> = lights.iter().map(|it| (it.color, it.radius)).collect();
    let mut positions: Vec<_> = lights.iter().map(|it| it.position).collect();
    let [one_thread, all_threads, theirs @ ..] = medians(ROUNDS, || {
        let mut cells: Vec<_> = plains[0].sights.iter().map(|it| it.0).collect();
        let mut frames = [(); FRAMES].map(|()| {
            let mut crops = Vec::new();
            for ((position, step), cell) in positions.iter_mut().zip(&mut steps).zip(&mut cells) {
                if map.is_wall(cell_at(*position + *step)) {
                    *step = -*step;
                }
                *position += *step;
                if std::mem::replace(cell, cell_at(*position)) != *cell {
                    crops.push(crop(&map, *cell, RADIUS));
                }
            }
            (positions.clone(), crops)
        });
        let [one, all] = scenes.each_mut().map(|(scene, ids)| {
            time(|| {
                for (positions, _) in &frames {
                    ids.iter()
                        .zip(positions)
                        .for_each(|(&id, &position)| _ = scene.move_light(id, position));
                    scene.read_added_light(map.area, |_, run| _ = black_box(run));
                }
            })
        });
        let [a, b, c] = plains.each_mut().map(|plain| {
            time(|| {
                frames
                    .iter_mut()
                    .for_each(|(positions, crops)| plain.frame(&looks, positions, crops))
            })
        });
        [one, all, a, b, c].map(|it| it / FRAMES as f64)
    });
    let case = if speed < 1.0 {
        "10,000 lights, 0.1 cell a frame"
    } else {
        "10,000 lights, a new cell each frame"
    };
    for (threads, ours) in [("one thread", one_thread), ("every core", all_threads)] {
        report(
            &format!("{case}, {threads}"),
            ours,
            Peer::NAMES.into_iter().zip(theirs),
        );
    }
}
