//! Times a scene's methods on larger scenes beside a tiny one. Run by `cargo xtask bench calls`.

mod support;

use std::hint::black_box;

use fastrand::Rng;
use support::maps::Map;
use support::{report, time};
use tile_lighter_core::flood::Lamp;
use tile_lighter_core::fog::{Viewer, load_explored, save_explored};
use tile_lighter_core::glam::{IVec2, Vec3};
use tile_lighter_core::grid::{CellRect, centre_of};
use tile_lighter_core::light::Light;
use tile_lighter_core::light::Round;
use tile_lighter_core::picture::{Detail, Sampler, Tone};
use tile_lighter_core::scene::{Glow, Scene};

const TURNS: usize = 200;
const COLOR: Vec3 = Vec3::new(1.0, 0.5, 0.25);
const TONE: Tone = Tone {
    ambient: Vec3::ZERO,
    max_brightness: 1.0,
    keeps_hue: true,
    bands: 0,
};

type Call = fn(&mut Scene, IVec2);

/// Light is worked out late, so each edit is followed by a query, and then undone.
const CALLS: [(&str, Call); 17] = [
    ("cell_light", ask),
    ("read_added_light of a view", |scene, cell| {
        scene.read_added_light(CellRect::new(cell, cell + IVec2::new(80, 45)), |_, run| {
            _ = black_box(run)
        });
    }),
    ("light_at, smooth", |scene, cell| {
        sample(scene, cell, Detail::Smooth)
    }),
    ("light_at, pixels", |scene, cell| {
        sample(scene, cell, Detail::Pixels)
    }),
    ("has_line_of_sight", |scene, cell| {
        _ = black_box(scene.has_line_of_sight(cell, cell + IVec2::new(9, 4)))
    }),
    ("visible_cells", |scene, cell| {
        _ = black_box(scene.visible_cells(cell, 15.0))
    }),
    ("flood_level", |scene, cell| {
        _ = black_box(scene.flood_level(cell))
    }),
    ("add, move and remove a light", |scene, cell| {
        let id = scene.add_light(Light::new(centre_of(cell), 8.0, COLOR));
        ask(scene, cell);
        scene.move_light(id, centre_of(cell + 1));
        ask(scene, cell);
        scene.remove_light(id);
    }),
    ("add and remove an obstacle", |scene, cell| {
        scene.obstacles_mut().add(cell);
        ask(scene, cell);
        scene.obstacles_mut().remove(cell);
    }),
    ("set and clear a filter", |scene, cell| {
        scene.obstacles_mut().set_filter(cell, COLOR);
        ask(scene, cell);
        scene.obstacles_mut().set_filter(cell, Vec3::ONE);
    }),
    ("add and remove a lamp", |scene, cell| {
        let id = scene.add_lamp(Lamp::new(centre_of(cell), 15.0, COLOR));
        ask(scene, cell);
        scene.remove_lamp(id);
    }),
    ("place and lift a glow", |scene, cell| {
        let glow = Glow {
            color: COLOR,
            radius: 4.0,
        };
        scene.place_glow(cell, glow);
        ask(scene, cell);
        scene.lift_glow(cell, glow);
    }),
    ("add and remove a round", |scene, cell| {
        let id = scene.add_round(Round {
            position: centre_of(cell),
            radius: 0.5,
            opacity: 1.0,
            smoothness: 0.5,
            height: 0.0,
        });
        ask(scene, cell);
        scene.remove_round(id);
    }),
    ("add and clear a snapshot", |scene, cell| {
        scene.add_circle_snapshot(cell, 15.0, COLOR);
        ask(scene, cell);
        scene.clear_snapshots();
    }),
    ("add and remove a viewer", |scene, cell| {
        let id = scene.add_viewer(Viewer::new(centre_of(cell), 15.0));
        black_box(scene.visibility(cell));
        scene.remove_viewer(id);
    }),
    ("save and load what is explored", |scene, _| {
        let loaded = load_explored(&save_explored(scene.explored()));
        scene.set_explored(loaded.unwrap_or_default());
    }),
    ("set_sky_color", |scene, cell| {
        scene.set_sky_color(Vec3::splat(cell.x as f32 / 512.0));
        ask(scene, cell);
    }),
];

fn ask(scene: &mut Scene, cell: IVec2) {
    black_box(scene.cell_light(cell));
}

fn sample(scene: &mut Scene, cell: IVec2, detail: Detail) {
    black_box(Sampler::default().light_at(scene, centre_of(cell), detail, &TONE));
}

fn main() {
    let rng = &mut Rng::with_seed(1);
    let [tiny, usual, large] = [(20, 2), (128, 100), (405, 1000)].map(|(side, lights)| {
        let map = Map::rooms(side, rng);
        let mut scene = map.scene();
        for _ in 0..lights {
            scene.add_light(Light::new(
                centre_of(map.open_cell(map.area, rng)),
                8.0,
                COLOR,
            ));
        }
        let cells = [(); TURNS].map(|()| map.open_cell(map.area, rng));
        CALLS.map(|(_, call)| {
            let mut round = || time(|| cells.iter().for_each(|&it| call(&mut scene, it)));
            round().min(round()) / TURNS as f64
        })
    });
    for (index, (name, _)) in CALLS.iter().enumerate() {
        for (size, times) in [("usual", usual), ("large", large)] {
            report(
                &format!("Rust: {name}, {size}"),
                times[index],
                [("on a tiny scene", tiny[index])],
            );
        }
    }
}
