//! Eight teams of moving viewers, beside eight worlds with one of them each.

use fastrand::Rng;
use tile_lighter_core::fog::{Team, Viewer, ViewerId};
use tile_lighter_core::glam::DVec2;
use tile_lighter_core::grid::centre_of;
use tile_lighter_core::scene::Scene;

use crate::support::maps::Map;
use crate::support::{medians, report, time};

const TEAMS: Team = 8;
const VIEWERS: usize = 200;
const RADIUS: f32 = 15.0;

/// Each viewer steps back and forth between two open cells.
struct Army {
    scene: Scene,
    viewers: Vec<(ViewerId, [DVec2; 2])>,
}

impl Army {
    fn new(map: &Map, walks: &[(Team, [DVec2; 2])]) -> Self {
        let mut scene = map.scene();
        let add = |&(team, walk): &(Team, [DVec2; 2])| {
            (
                scene.add_viewer(Viewer {
                    team,
                    ..Viewer::new(walk[0], RADIUS)
                }),
                walk,
            )
        };
        let viewers = walks.iter().map(add).collect();
        Self { scene, viewers }
    }

    fn time_frames(&mut self) -> f64 {
        const FRAMES: usize = 8;
        let walk = || {
            for frame in 1..=FRAMES {
                self.viewers
                    .iter()
                    .for_each(|&(id, walk)| self.scene.move_viewer(id, walk[frame % 2]));
                self.scene.update_fog();
            }
        };
        time(walk) / FRAMES as f64
    }
}

pub fn time_all(rng: &mut Rng) {
    let map = Map::rooms(256, rng);
    let mut walks = Vec::new();
    while walks.len() < usize::from(TEAMS) * VIEWERS {
        let cell = map.open_cell(map.area, rng);
        if !map.is_wall(cell + 1) {
            walks.push((
                (walks.len() / VIEWERS) as Team,
                [cell, cell + 1].map(centre_of),
            ));
        }
    }
    let mut all = Army::new(&map, &walks);
    let mut apart: Vec<_> = walks
        .chunks(VIEWERS)
        .map(|it| Army::new(&map, it))
        .collect();
    let [together, singly] = medians(21, || {
        [
            all.time_frames(),
            apart.iter_mut().map(Army::time_frames).sum(),
        ]
    });
    report(
        "8 teams of 200 moving viewers",
        together,
        [("each team alone", singly)],
    );
}
