//! Compares bounce with paths traced through two rooms in 3D. It saves both, side by side, as `bounce.ppm` in
//! `target/tmp`.

use fastrand::Rng;
use tile_lighter_core::bounce::BounceRules;
use tile_lighter_core::glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles, ivec2, vec2};
use tile_lighter_core::grid::CellRect;
use tile_lighter_core::light::Light;
use tile_lighter_core::picture::{Detail, Sampler, Tone};
use tile_lighter_core::scene::Scene;

/// `R` is a red wall and `g` a green floor.
const MAP: [&str; 13] = [
    "#RRRRRRRRRRR############",
    "#...........#..........#",
    "#...........#..........#",
    "#...........#..........#",
    "#......................#",
    "#......................#",
    "#...........#..........#",
    "#...##......#..........#",
    "#...##..gggg#..........#",
    "#.......gggg#..........#",
    "#.......gggg#..........#",
    "#.......gggg#..........#",
    "########################",
];
const AREA: CellRect = CellRect::new(IVec2::ZERO, IVec2::new(24, 13));
const LIGHT: Vec2 = Vec2::new(7.5, 3.5);
const RADIUS: f32 = 14.0;
/// The ceiling is white, and the light does not shine on it.
const CEILING: f32 = 2.0;
const TEXELS: i32 = 4;
const PATHS: usize = 300;

fn tile(cell: IVec2) -> u8 {
    MAP[cell.y as usize].as_bytes()[cell.x as usize]
}

fn is_wall(cell: IVec2) -> bool {
    b"#R".contains(&tile(cell))
}

fn albedo(cell: IVec2) -> Vec3 {
    match tile(cell) {
        b'R' => Vec3::new(0.9, 0.1, 0.1),
        b'g' => Vec3::new(0.1, 0.7, 0.1),
        _ => Vec3::splat(0.55),
    }
}

/// How far a ray goes until it meets a wall, with that cell and the face's normal.
fn trace(from: Vec2, way: Vec2) -> (f32, IVec2, Vec2) {
    let mut cell = from.floor().as_ivec2();
    loop {
        let exits = (cell.as_vec2() + Vec2::from(way.cmpgt(Vec2::ZERO)) - from).abs() / way.abs();
        let step = Vec2::AXES[exits.min_position()] * way.signum();
        cell += step.as_ivec2();
        if is_wall(cell) {
            return (exits.min_element(), cell, -step);
        }
    }
}

fn direct(point: Vec2) -> f32 {
    (1.0 - point.distance(LIGHT) / RADIUS).max(0.0) * f32::from(trace(LIGHT, point - LIGHT).0 > 1.0)
}

/// The light that one random path brings to the floor at `point`, after up to three bounces.
fn path(point: Vec2, rng: &mut Rng) -> Vec3 {
    let (mut at, mut normal, mut passed, mut light) =
        (point.extend(0.0), Vec3::Z, Vec3::ONE, Vec3::ZERO);
    for _ in 0..3 {
        let z = 2.0 * rng.f32() - 1.0;
        let way = normal
            + (Vec2::from_angle(rng.f32() * std::f32::consts::TAU) * (1.0 - z * z).sqrt())
                .extend(z)
                * 0.999;
        let ((to_wall, wall, face), to_level) = (
            trace(at.xy(), way.xy()),
            (CEILING * f32::from(way.z > 0.0) - at.z) / way.z,
        );
        normal = if to_wall < to_level {
            face.extend(0.0)
        } else {
            Vec3::Z * -way.z.signum()
        };
        at += way * to_wall.min(to_level) + normal * 1e-3;
        if normal.z >= 0.0 {
            passed *= albedo(if normal.z == 0.0 {
                wall
            } else {
                at.xy().as_ivec2()
            });
            light += passed * direct(at.xy());
        }
    }
    light
}

#[test]
fn bounce_is_brightest_and_most_tinted_where_traced_light_is() {
    let mut scene = Scene::default();
    for cell in AREA.cells() {
        scene.set_albedo(cell, 0, (albedo(cell) * 255.0).as_u8vec3().extend(255));
        if is_wall(cell) {
            scene.obstacles_mut().add(cell);
        }
    }
    scene.add_light(Light::new(LIGHT.as_dvec2(), RADIUS, Vec3::ONE));
    let (texels, rng) = (AREA.scaled(TEXELS), &mut Rng::with_seed(1));
    let point_of = |texel: IVec2| (texel.as_vec2() + 0.5) / TEXELS as f32;
    let is_open = |texel: IVec2| !is_wall(texel / TEXELS);
    let tone = Tone {
        ambient: Vec3::ZERO,
        max_brightness: 16.0,
        keeps_hue: false,
        bands: 0,
    };
    let [without, with] = [0.0, 1.0].map(|share| {
        scene.set_bounce_rules(BounceRules { share, distance: 6 });
        let light_at = |it| {
            Sampler::default().light_at(
                &mut scene,
                DVec2::from(point_of(it)),
                Detail::Pixels,
                &tone,
            ) * f32::from(is_open(it))
        };
        texels.cells().map(light_at).collect::<Vec<_>>()
    });
    let ours: Vec<_> = with.iter().zip(&without).map(|(a, b)| a - b).collect();
    let mut trace_at = |texel| {
        (0..PATHS * usize::from(is_open(texel)))
            .map(|_| path(point_of(texel), rng))
            .sum::<Vec3>()
            / PATHS as f32
    };
    let traced: Vec<_> = texels.cells().map(&mut trace_at).collect();

    let mut file = format!("P6 {} {} 255\n", 2 * texels.max.x, texels.max.y).into_bytes();
    for (y, light) in (0..texels.max.y).flat_map(|y| [(y, &ours), (y, &traced)]) {
        let row = &light[texels.index_of(ivec2(0, y))..][..texels.max.x as usize];
        file.extend(
            row.iter()
                .flat_map(|it| (it.powf(0.6) * 255.0).as_u8vec3().to_array()),
        );
    }
    std::fs::write(concat!(env!("CARGO_TARGET_TMPDIR"), "/bounce.ppm"), file)
        .expect("a folder of Cargo's");

    let correlation = |of: &dyn Fn(Vec3) -> f32| {
        let pairs = || {
            texels.cells().filter(|&it| is_open(it)).map(|it| {
                vec2(
                    of(ours[texels.index_of(it)]),
                    of(traced[texels.index_of(it)]),
                )
            })
        };
        let mean = pairs().sum::<Vec2>() / pairs().count() as f32;
        let sums = pairs()
            .map(|it| it - mean)
            .map(|it| (it * it).extend(it.x * it.y))
            .sum::<Vec3>();
        sums.z / (sums.x * sums.y).sqrt()
    };
    let [brightness, tint] = [
        correlation(&Vec3::element_sum),
        correlation(&|it| it.x - it.y),
    ];
    println!("Correlation of brightness: {brightness}, and of red less green: {tint}");
    assert!(brightness > 0.9 && tint > 0.85);
}
