//! Lights a small map with one torch, and prints each cell's brightness in tenths.

use tile_lighter_core::glam::{Vec3, ivec2};
use tile_lighter_core::grid::centre_of;
use tile_lighter_core::light::Light;
use tile_lighter_core::scene::Scene;

const MAP: [&str; 7] = [
    "#################",
    "#.........#.....#",
    "#.....#...#.....#",
    "#...............#",
    "#.....#...#.....#",
    "#.........#.....#",
    "#################",
];

fn main() {
    let mut scene = Scene::default();
    for (row, y) in MAP.iter().zip(0..) {
        for (x, _) in row.match_indices('#') {
            scene.obstacles_mut().add(ivec2(x as i32, y));
        }
    }
    scene.add_light(Light::new(centre_of(ivec2(3, 3)), 14.0, Vec3::ONE));

    for (row, y) in MAP.iter().zip(0..) {
        let lit = row.chars().zip(0..).map(|(tile, x)| {
            let tenths = scene.cell_light(ivec2(x, y)).max_element() * 10.0;
            match tile {
                _ if tenths == 0.0 => '-',
                '#' => '#',
                _ => char::from(b'0' + tenths.min(9.0) as u8),
            }
        });
        println!("{}", lit.collect::<String>());
    }
}
