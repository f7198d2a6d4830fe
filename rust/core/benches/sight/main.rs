//! Times the sight kernel beside its peers, on one thread. Run by `cargo xtask bench sight`.

mod maps;
mod peers;

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Context;
use clap::Parser;
use doryen_fov::{FovRecursiveShadowCasting, FovRestrictive};
use fastrand::Rng;
use fearless_simd::Level;
use maps::Map;
use tile_lighter_core::glam::IVec2;
use tile_lighter_core::grid::BitGrid;
use tile_lighter_core::sight::{Caster, CellSet, Reach, SightRules};

const RADII: [i32; 4] = [8, 15, 30, 60];
const SOURCES: usize = 512;
const ROUNDS: usize = 21;

#[derive(Parser)]
struct Options {
    /// Also time the Moving AI `.map` files in this folder.
    #[arg(long)]
    maps: Option<PathBuf>,
    /// The seed of the generated maps and of the sources.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Hold our kernel to a narrower instruction set than this CPU's best.
    #[arg(long, value_parser = ["avx2", "sse4.2"])]
    simd: Option<String>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let level = level(options.simd.as_deref()).context("this CPU lacks that instruction set")?;
    let rng = &mut Rng::with_seed(options.seed);
    let mut maps = Map::generated(rng);
    if let Some(folder) = &options.maps {
        let entries = folder
            .read_dir()
            .with_context(|| folder.display().to_string())?;
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| {
            path.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("map"))
        });
        anyhow::ensure!(!paths.is_empty(), "{} has no .map file", folder.display());
        paths.sort();
        for path in paths {
            maps.push(Map::load(&path)?);
        }
    }

    for map in &maps {
        for radius in RADII {
            let (ours, peer, theirs) = time_case(map, radius, level, rng);
            println!("RESULT\t{} r{radius}\t{ours}\t{peer}\t{theirs}", map.name);
        }
    }
    Ok(())
}

fn level(name: Option<&str>) -> Option<Level> {
    let best = Level::new();
    match name {
        None => Some(best),
        #[cfg(target_arch = "x86_64")]
        Some("avx2") => best.as_avx2().map(Level::Avx2),
        #[cfg(target_arch = "x86_64")]
        Some("sse4.2") => best.as_sse4_2().map(Level::Sse4_2),
        Some(_) => None,
    }
}

/// Our time for one cast, and the name and time of the fastest peer.
fn time_case(map: &Map, radius: i32, level: Level, rng: &mut Rng) -> (f64, &'static str, f64) {
    let open: Vec<_> = map.area.cells().filter(|&it| !map.is_wall(it)).collect();
    let sources: Vec<IVec2> = (0..SOURCES)
        .map(|_| open[rng.usize(..open.len())])
        .collect();
    let grid: BitGrid = map
        .area
        .grown(1)
        .cells()
        .filter(|&it| map.is_wall(it))
        .collect();
    let mut crops: Vec<_> = sources
        .iter()
        .map(|&it| peers::crop(map, it, radius))
        .collect();

    let (mut caster, mut seen) = (Caster::with_level(level), CellSet::default());
    let (mut recursive, mut restrictive) =
        (FovRecursiveShadowCasting::new(), FovRestrictive::new());
    let mut context = shadowcast::Context::default();
    let mut times: [Vec<f64>; 4] = Default::default();
    for _ in 0..ROUNDS {
        times[0].push(time_each(&mut sources.clone(), |source| {
            let (reach, rules) = black_box((Reach::disc(radius as f32), SightRules::default()));
            caster.cast(&grid, *source, reach, rules, &mut seen);
            black_box(&seen);
        }));
        times[1].push(time_each(&mut crops, |it| {
            peers::doryen(&mut recursive, it);
        }));
        times[2].push(time_each(&mut crops, |it| {
            peers::doryen(&mut restrictive, it);
        }));
        times[3].push(time_each(&mut crops, |it| {
            peers::shadowcast(&mut context, it);
        }));
    }
    let [ours, peers @ ..] = times.map(|mut rounds| {
        rounds.sort_by(f64::total_cmp);
        rounds[ROUNDS / 2]
    });
    let names = ["doryen-fov shadowcasting", "doryen-fov MRPAS", "shadowcast"];
    let fastest = (1..peers.len()).fold(
        0,
        |best, it| if peers[it] < peers[best] { it } else { best },
    );
    (ours, names[fastest], peers[fastest])
}

fn time_each<T>(inputs: &mut [T], mut cast: impl FnMut(&mut T)) -> f64 {
    let start = Instant::now();
    for input in &mut *inputs {
        cast(black_box(input));
    }
    start.elapsed().as_nanos() as f64 / inputs.len() as f64
}
