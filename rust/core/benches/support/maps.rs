//! The maps that things are timed on.

use std::path::Path;

use anyhow::Context;
use fastrand::Rng;
use tile_lighter_core::glam::{IVec2, ivec2};
use tile_lighter_core::grid::CellRect;
use tile_lighter_core::scene::Scene;

const SIDE: i32 = 384;

pub struct Map {
    pub name: String,
    pub area: CellRect,
    walls: Vec<bool>,
}

impl Map {
    fn from_fn(name: &str, size: IVec2, is_wall: impl FnMut(IVec2) -> bool) -> Self {
        let area = CellRect::new(IVec2::ZERO, size);
        Self {
            name: name.into(),
            area,
            walls: area.cells().map(is_wall).collect(),
        }
    }

    /// All is wall outside the map.
    pub fn is_wall(&self, cell: IVec2) -> bool {
        !self.area.contains(cell) || self.walls[self.area.index_of(cell)]
    }

    /// With the wall around it.
    pub fn walls(&self) -> impl Iterator<Item = IVec2> {
        self.area.grown(1).cells().filter(|&it| self.is_wall(it))
    }

    pub fn open_cell(&self, within: CellRect, rng: &mut Rng) -> IVec2 {
        loop {
            let cell = ivec2(
                rng.i32(within.min.x..within.max.x),
                rng.i32(within.min.y..within.max.y),
            );
            if !self.is_wall(cell) {
                return cell;
            }
        }
    }

    pub fn scene(&self) -> Scene {
        let mut scene = Scene::default();
        self.walls().for_each(|it| scene.obstacles_mut().add(it));
        scene
    }

    pub fn generated(rng: &mut Rng) -> Vec<Self> {
        vec![
            Self::scattered("open", 0.0, rng),
            Self::scattered("pillars", 0.03, rng),
            Self::scattered("forest", 0.15, rng),
            Self::rooms(SIDE, rng),
            Self::caves(rng),
        ]
    }

    pub fn scattered(name: &str, density: f32, rng: &mut Rng) -> Self {
        Self::from_fn(name, IVec2::splat(SIDE), |_| rng.f32() < density)
    }

    /// Rooms 5 to 15 cells a side, with a doorway of one or two cells in every wall.
    pub fn rooms(side: i32, rng: &mut Rng) -> Self {
        let mut lines = || -> Vec<i32> {
            std::iter::successors(Some(0), |line| Some(line + rng.i32(6..=16)))
                .take_while(|&line| line < side)
                .collect()
        };
        let (columns, rows) = (lines(), lines());
        let mut map = Self::from_fn("rooms", IVec2::splat(side), |cell| {
            columns.binary_search(&cell.x).is_ok() || rows.binary_search(&cell.y).is_ok()
        });
        for (xs, ys) in columns
            .windows(2)
            .flat_map(|xs| rows.windows(2).map(move |ys| (xs, ys)))
        {
            let top = (ivec2(rng.i32(xs[0] + 1..xs[1] - 1), ys[0]), IVec2::X);
            let left = (ivec2(xs[0], rng.i32(ys[0] + 1..ys[1] - 1)), IVec2::Y);
            for (door, along) in [top, left] {
                for index in 0..rng.i32(1..=2) {
                    map.walls[map.area.index_of(door + along * index)] = false;
                }
            }
        }
        map
    }

    /// The usual cellular automaton: 45% rock, then four rounds of majority vote.
    pub fn caves(rng: &mut Rng) -> Self {
        (0..4).fold(Self::scattered("caves", 0.45, rng), |map, _| {
            Self::from_fn("caves", map.area.size(), |cell| {
                let around = CellRect::of_cell(cell).grown(1).cells();
                around.filter(|&it| map.is_wall(it)).count() >= 5
            })
        })
    }

    /// Reads a Moving AI map: four header lines, then rows in which `.` and `G` are open.
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        let text = std::fs::read_to_string(path).with_context(|| path.display().to_string())?;
        let rows: Vec<_> = text.trim_end().lines().skip(4).map(str::as_bytes).collect();
        let width = rows.iter().map(|row| row.len()).max().unwrap_or(0);
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let map = Self::from_fn(&name, ivec2(width as i32, rows.len() as i32), |cell| {
            !matches!(
                rows[cell.y as usize].get(cell.x as usize),
                Some(b'.' | b'G')
            )
        });
        anyhow::ensure!(
            map.walls.contains(&false),
            "{} has no open cell",
            path.display()
        );
        Ok(map)
    }
}
