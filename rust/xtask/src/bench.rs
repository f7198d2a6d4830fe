//! Runs the benchmarks.

use std::path::{PathBuf, absolute};

use anyhow::Result;

use crate::addon::cargo;

#[derive(clap::Args)]
pub struct Options {
    #[command(subcommand)]
    bench: Bench,
    /// Write the results here, as a list of `{case, ours_ns, peer, peer_ns}`.
    #[arg(long, global = true, value_name = "FILE")]
    json: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Bench {
    /// The sight kernel beside doryen-fov and shadowcast.
    Sight {
        /// Also time the Moving AI `.map` files in this folder.
        #[arg(long, value_name = "DIR")]
        maps: Option<PathBuf>,
        /// The seed of the generated maps and of the sources.
        #[arg(long, default_value_t = 1)]
        seed: u64,
        /// Hold our kernel to a narrower instruction set than this CPU's best.
        #[arg(long, value_parser = ["avx2", "sse4.2"])]
        simd: Option<String>,
    },
}

pub fn run(options: &Options) -> Result<()> {
    let Bench::Sight { maps, seed, simd } = &options.bench;
    let mut flags = vec![format!("--seed={seed}")];
    flags.extend(simd.iter().map(|it| format!("--simd={it}")));
    for (flag, path) in [("maps", maps), ("json", &options.json)] {
        if let Some(path) = path {
            flags.push(format!("--{flag}={}", absolute(path)?.display()));
        }
    }
    let command = [
        "bench",
        "--quiet",
        "--package",
        "tile-lighter-core",
        "--bench",
        "sight",
        "--",
    ];
    cargo(command.into_iter().chain(flags.iter().map(String::as_str))).run()?;
    Ok(())
}
