//! Times the sight kernel beside its peers, on one thread. Run by `cargo xtask bench sight`.

mod support;

use std::hint::black_box;
use std::path::PathBuf;

use anyhow::Context;
use clap::Parser;
use fastrand::Rng;
use fearless_simd::Level;
use support::maps::Map;
use support::peers::{Peer, crop};
use support::{medians, report, time};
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
            time_case(map, radius, level, rng);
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

fn time_case(map: &Map, radius: i32, level: Level, rng: &mut Rng) {
    let sources: Vec<_> = (0..SOURCES).map(|_| map.open_cell(map.area, rng)).collect();
    let grid: BitGrid = map.walls().collect();
    let mut crops: Vec<_> = sources.iter().map(|&it| crop(map, it, radius)).collect();
    let (mut caster, mut seen, mut peers) =
        (Caster::with_level(level), CellSet::default(), Peer::all());
    let [ours, theirs @ ..] = medians(ROUNDS, || {
        let ours = time(|| {
            for &source in &sources {
                let (source, reach, rules) =
                    black_box((source, Reach::disc(radius as f32), SightRules::default()));
                caster.cast(&grid, source, reach, rules, &mut seen);
                black_box(&seen);
            }
        });
        let [a, b, c] = (peers.each_mut())
            .map(|peer| time(|| crops.iter_mut().for_each(|it| peer.cast(black_box(it)))));
        [ours, a, b, c].map(|it| it / SOURCES as f64)
    });
    report(
        &format!("{} r{radius}", map.name),
        ours,
        Peer::NAMES.into_iter().zip(theirs),
    );
}
