//! Holds plans and pictures to the device's limits, and pictures to being only a view of the scene.

mod support;

use fastrand::Rng;
use support::{framing, random_cell};
use tile_lighter_core::fog::{Viewer, save_explored};
use tile_lighter_core::glam::{DAffine2, DMat2, DVec2, IVec2, Mat2, Vec3, ivec2};
use tile_lighter_core::grid::{CellRect, Tiling, WORLD, cell_at, centre_of};
use tile_lighter_core::light::{Beam, Cookie, Light, MaskGroups, Sun};
use tile_lighter_core::picture::layout::{MAX_VIEWS, TABLE_WIDTH_BITS};
use tile_lighter_core::picture::{Detail, Framing, Picture, Plan, Settings, ViewShape};
use tile_lighter_core::scene::Scene;

const LIMIT: i32 = 2048;
const AREA: CellRect = CellRect::new(IVec2::new(-8, -4), IVec2::new(72, 44));
const STYLES: [Detail; 3] = [Detail::Blocks(1), Detail::Smooth, Detail::Pixels];

fn random_settings(rng: &mut Rng) -> Settings {
    Settings {
        tiling: [Tiling::Squares, Tiling::Hexagons][rng.usize(..2)],
        detail: STYLES[rng.usize(..3)],
        light_scale: [0.0, 1.0, rng.f64()][rng.usize(..3)],
        art_pixels: f64::from(rng.u16(1..300)),
        least_thickness: [0.0, 0.1, 1.0][rng.usize(..3)],
        cells_to_squares: rng
            .bool()
            .then(|| DMat2::from_diagonal(DVec2::splat(200.0 * rng.f64() + 0.1))),
        reach_of_items: DVec2::Y * 8.0 * f64::from(rng.bool()),
        has_relief: rng.bool(),
        shows_fog: rng.bool(),
        groups: MaskGroups::of(1..rng.u32(..7)),
        has_sun: rng.bool(),
        has_faces: rng.bool(),
        has_indoors: rng.bool(),
        has_standing_items: rng.bool(),
        wall_depth: [1.0, 8.0][rng.usize(..2)],
        texture_limit: LIMIT,
    }
}

fn random_shape(rng: &mut Rng) -> ViewShape {
    let size = [
        ivec2(1080, 2400),
        ivec2(3840, 2160),
        ivec2(320, 180),
        ivec2(2, 7000),
    ][rng.usize(..4)];
    let cell_pixels =
        2.0_f64.powf(30.0 * rng.f64().powi(2) * if rng.bool() { 0.5 } else { -0.5 } + 2.0);
    let (scale, angle) = (
        DVec2::new(1.0, 0.5 + rng.f64()) * cell_pixels,
        f64::from(rng.bool()) * rng.f64(),
    );
    let centre = random_cell(rng, WORLD).as_dvec2() * rng.f64();
    ViewShape {
        team: 0,
        size: size.as_dvec2(),
        canvas_to_pixels: DAffine2::IDENTITY,
        cells_to_pixels: DAffine2::from_scale_angle_translation(
            scale,
            angle,
            size.as_dvec2() / 2.0,
        ) * DAffine2::from_translation(-centre),
    }
}

#[test]
fn any_views_fit_the_smallest_device_and_are_covered() {
    for seed in 0..1500 {
        let (rng, mut plan) = (&mut Rng::with_seed(seed), Plan::default());
        let count = [1, 1, 2, MAX_VIEWS][rng.usize(..4)];
        let shapes: Vec<_> = (0..count).map(|_| random_shape(rng)).collect();
        plan.update(&shapes, &random_settings(rng));
        assert!(plan.buffer_size.max_element() <= LIMIT, "seed {seed}");
        let mut taken: Vec<CellRect> = Vec::new();
        for view in &plan.views {
            for &origin in view.planes.iter().flatten() {
                let plane = CellRect::new(origin, origin + view.plane_size());
                assert!(
                    CellRect::new(IVec2::ZERO, plan.buffer_size).encloses(plane),
                    "seed {seed}"
                );
                assert!(!taken.iter().any(|it| it.intersects(plane)), "seed {seed}");
                taken.push(plane);
            }
            let side = view.framing.block_side();
            assert!(
                view.framing.area.blocks(side).encloses(view.shown.grown(1)),
                "seed {seed}"
            );
            for corner in [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE] {
                let cell = cell_at(
                    view.shape
                        .cells_to_pixels
                        .inverse()
                        .transform_point2(corner * view.shape.size),
                );
                assert!(
                    view.shown.scaled(side).contains(cell) || !WORLD.contains(cell),
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn a_pan_changes_no_size_and_a_zoom_nothing_abruptly() {
    for seed in 0..60 {
        let (rng, mut plan) = (&mut Rng::with_seed(seed), Plan::default());
        let (settings, size) = (
            random_settings(rng),
            random_shape(rng).size.max(DVec2::splat(100.0)),
        );
        let mut view_at = |cell_pixels: f64, offset: DVec2| {
            let cells_to_pixels =
                DAffine2::from_scale_angle_translation(DVec2::splat(cell_pixels), 0.0, offset);
            let canvas_to_pixels = DAffine2::IDENTITY;
            plan.update(
                &[ViewShape {
                    team: 0,
                    size,
                    canvas_to_pixels,
                    cells_to_pixels,
                }],
                &settings,
            );
            plan.views[0]
        };
        let mut before = 0.0;
        for step in 0..400 {
            let cell_pixels = 1.01_f64.powi(step);
            let [here, there] =
                [0.0, 777.0 * rng.f64()].map(|it| view_at(cell_pixels, DVec2::splat(it)));
            assert_eq!(
                (here.sampling, here.plane_size()),
                (there.sampling, there.plane_size()),
                "seed {seed}"
            );
            assert!(
                (here.framing.fineness - before).abs() < 0.2,
                "seed {seed}, {cell_pixels}"
            );
            before = here.framing.fineness;
        }
        assert_eq!(before, 1.0, "seed {seed}");
    }
}

fn pixels_with_fog() -> Framing {
    Framing {
        shows_fog: true,
        ..framing(AREA, Detail::Pixels)
    }
}

#[test]
fn a_picture_explores_nothing() {
    let mut scene = Scene::default();
    let viewer = scene.add_viewer(Viewer::new(centre_of(IVec2::ZERO), 5.0));
    let (before, version) = (save_explored(scene.explored()), scene.fog_version());
    scene.move_viewer(viewer, centre_of(ivec2(30, 20)));
    assert!(Picture::default().update(&mut scene, pixels_with_fog(), 0));
    scene.move_viewer(viewer, centre_of(IVec2::ZERO));
    assert_eq!(
        (save_explored(scene.explored()), scene.fog_version()),
        (before, version)
    );
}

#[test]
fn a_light_that_flickers_or_stays_in_its_cell_costs_just_its_record() {
    let (mut scene, mut picture) = (Scene::default(), Picture::default());
    scene.obstacles_mut().add(ivec2(7, 5));
    let id = scene.add_light(Light::new(DVec2::splat(4.5), 9.0, Vec3::ONE));
    let mut revisions = |scene: &mut Scene| {
        picture.update(scene, framing(AREA, Detail::Pixels), 0);
        let (records, lists, _) = picture.light_tables().expect("tables");
        (
            records.revision(),
            [
                lists.revision(),
                picture.cell_table().revision(),
                scene.work().casts,
            ],
        )
    };
    let (first, rest) = revisions(&mut scene);
    scene.recolor_light(id, Vec3::X);
    assert_eq!(revisions(&mut scene), (first + 1, rest));
    scene.edit_light(id, |it| (it.position, it.radius) = (DVec2::splat(4.9), 8.7));
    assert_eq!(revisions(&mut scene), (first + 2, rest));
    scene.move_light(id, DVec2::splat(5.1));
    assert_ne!(revisions(&mut scene).1, rest);
}

#[test]
fn tables_stay_within_the_limit_however_many_lights_there_are() {
    let (rng, mut scene, mut picture) =
        (&mut Rng::with_seed(1), Scene::default(), Picture::default());
    (0..200).for_each(|_| scene.obstacles_mut().add(random_cell(rng, AREA)));
    let mut rounds_with_lists = 0;
    for _ in 0..8 {
        for _ in 0..1000 {
            scene.add_light(Light::new(
                centre_of(random_cell(rng, AREA)),
                12.0,
                Vec3::ONE,
            ));
        }
        picture.update(&mut scene, pixels_with_fog(), 0);
        let lists = picture
            .light_tables()
            .into_iter()
            .flat_map(|it| [it.0, it.1]);
        for table in lists.chain([picture.cell_table()]) {
            assert!(table.texels().len() <= (LIMIT as usize) << TABLE_WIDTH_BITS);
        }
        assert!(
            picture
                .cull_size()
                .is_none_or(|it| it.max_element() <= LIMIT)
        );
        rounds_with_lists += i32::from(picture.light_tables().is_some());
    }
    assert!((3..8).contains(&rounds_with_lists), "{rounds_with_lists}");
}

#[test]
fn a_changed_cookie_costs_one_layer_and_many_share_layers() {
    let (mut scene, mut picture) = (Scene::default(), Picture::default());
    let beam = || {
        let cookie = Some(Cookie::from_fn(IVec2::splat(4), |_| Vec3::ONE));
        Some(Box::new(Beam {
            stretched_about: None,
            axes: Mat2::IDENTITY,
            cone: None,
            cookie,
        }))
    };
    let light = || Light {
        beam: beam(),
        ..Light::new(DVec2::ONE, 2.0, Vec3::ONE)
    };
    let mut layers = |scene: &mut Scene| {
        picture.update(scene, framing(AREA, Detail::Pixels), 0);
        picture
            .light_tables()
            .expect("tables")
            .2
            .layer_revisions()
            .to_vec()
    };
    let ids: Vec<_> = (0..40).map(|_| scene.add_light(light())).collect();
    let before = layers(&mut scene);
    scene.edit_light(ids[7], |it| it.beam = beam());
    assert_eq!(
        layers(&mut scene)
            .iter()
            .zip(&before)
            .filter(|(a, b)| a != b)
            .count(),
        1
    );
    (0..2000).for_each(|_| _ = scene.add_light(light()));
    assert!(layers(&mut scene).len() <= 256);
}

#[test]
fn the_longest_and_softest_sun_in_a_forest_gives_a_shader_bounded_work() {
    let (rng, mut scene) = (&mut Rng::with_seed(1), Scene::default());
    (0..20_000).for_each(|_| scene.obstacles_mut().add(random_cell(rng, AREA.grown(260))));
    scene.add_sun(Sun {
        elevation: 0.0,
        softness: 1.0,
        max_distance: 256.0,
        ..Sun::new([0.6, 0.8].into(), Vec3::ONE)
    });
    let mut picture = Picture::default();
    picture.update(
        &mut scene,
        Framing {
            has_daylight: true,
            ..framing(AREA, Detail::Pixels)
        },
        0,
    );
    let texels = picture.sun_table().expect("shadows").texels().len() as u64;
    assert!((10..40).contains(&(texels / AREA.area())), "{texels}");
}
