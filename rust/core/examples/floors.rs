//! Lights a cellar with one lamp, and prints the flood levels of it and of the floor above, in hexadecimal.

use tile_lighter_core::glam::{Vec3, ivec2};
use tile_lighter_core::obstacles::Mark;
use tile_lighter_core::scene::Stack;

/// From the cellar up. `*` is a lamp, and `o` a hole in the floor.
const FLOORS: [[&str; 5]; 2] = [
    [
        "###########",
        "#*....#...#",
        "#.....#...#",
        "#.....#...#",
        "###########",
    ],
    [
        "###########",
        "#..o....o.#",
        "#.....#...#",
        "#.....#...#",
        "###########",
    ],
];

fn main() {
    let mut stack = Stack::new(FLOORS.len());
    for (floor, rows) in FLOORS.iter().enumerate() {
        let scene = stack.edit(floor);
        for (row, y) in rows.iter().zip(0..) {
            for (tile, x) in row.chars().zip(0..) {
                match tile {
                    '#' => scene.obstacles_mut().add(ivec2(x, y)),
                    'o' => scene
                        .obstacles_mut()
                        .set_mark(ivec2(x, y), Mark::OpenFloor, true),
                    '*' => scene.set_lamp(ivec2(x, y), 15, Vec3::ONE),
                    _ => {}
                }
            }
        }
    }

    for (y, _) in FLOORS[0].iter().enumerate() {
        let rows = (0..FLOORS.len()).map(|floor| {
            let levels = FLOORS[floor][y].chars().zip(0..).map(|(tile, x)| {
                let level = stack.read(floor).flood_level(ivec2(x, y as i32));
                char::from_digit(level.into(), 16)
                    .filter(|_| tile != '#')
                    .unwrap_or(tile)
            });
            levels.collect::<String>()
        });
        println!("{}", rows.collect::<Vec<_>>().join("   "));
    }
}
