//! Runs the benchmarks.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{PathBuf, absolute};

use anyhow::Result;

use crate::addon::{self, Library, cargo};
use crate::godot::{Godot, RENDERERS};
use crate::report::Report;

#[derive(clap::Args)]
pub struct Options {
    #[command(subcommand)]
    bench: Bench,
    /// Write the results here, as a list of `{case, ours_ns, peer, peer_ns}`.
    #[arg(long, global = true, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Keep to the cases whose name holds this text.
    #[arg(long, global = true, value_name = "TEXT", default_value = "")]
    only: String,
    /// For `sight` and `scenes`: also time the Moving AI `.map` files in this folder.
    #[arg(long, global = true, value_name = "DIR")]
    maps: Option<PathBuf>,
    /// For `sight` and `scenes`: the seed of the generated maps.
    #[arg(long, global = true, default_value_t = 1)]
    seed: u64,
}

#[derive(clap::Subcommand)]
enum Bench {
    /// The sight kernel beside doryen-fov and shadowcast.
    Sight {
        /// Hold our kernel to a narrower instruction set than this CPU's best.
        #[arg(long, value_parser = ["avx2", "sse4.2"])]
        simd: Option<String>,
    },
    /// Sight among hexagons beside hexx, and with bevelled walls or haze beside square walls.
    Shapes,
    /// What lighting costs the CPU, the GPU and the frame in an exported game, beside Godot's own lights.
    Frame {
        /// Time just this renderer.
        #[arg(long, value_parser = RENDERERS)]
        renderer: Option<String>,
    },
    /// Many lights, the flood and large worlds, beside plain code and small worlds.
    World,
    /// Queries and viewers from a script, beside an empty call and a scripted shadowcaster.
    Play,
    /// Every method, from a script and from Rust, on larger scenes beside a tiny one.
    Calls,
    /// The mean and the worst frame of each feature and style, on awkward maps and at awkward moments.
    Scenes,
    /// Huge skies, occluders and glows, and many lighters, each beside a small one.
    Extremes,
}

pub fn run(options: &Options) -> Result<()> {
    let mut flags = vec![format!("--seed={}", options.seed)];
    if let Some(maps) = &options.maps {
        flags.push(format!("--maps={}", absolute(maps)?.display()));
    }
    let script_flags = [&flags[..], &[format!("--only={}", options.only)]].concat();
    let in_godot = |name, mode: &[&str]| in_godot(name, mode, &script_flags);
    let log = match &options.bench {
        Bench::Sight { simd } => {
            flags.extend(simd.iter().map(|it| format!("--simd={it}")));
            in_core("sight", &flags)?
        }
        Bench::Frame { renderer } => {
            let renderers = renderer
                .as_deref()
                .map_or(vec!["gl_compatibility", "forward_plus"], |it| vec![it]);
            frames_in_export(&renderers, &script_flags)?
        }
        Bench::Shapes => in_core("shapes", &[])?,
        Bench::World => in_core("world", &[])? + &in_godot("world", &[])?,
        Bench::Play => in_godot("play", &["--headless"])?,
        Bench::Calls => in_core("calls", &[])? + &in_godot("calls", &["--headless"])?,
        Bench::Scenes => in_godot("scenes", &["--rendering-method", RENDERERS[0]])?,
        Bench::Extremes => in_godot("extremes", &["--rendering-method", RENDERERS[0]])?,
    };
    let report = Report::read(&log, &options.only)?;
    report.print();
    options.json.iter().try_for_each(|path| report.save(path))
}

fn in_core(name: &str, flags: &[String]) -> Result<String> {
    let command = [
        "bench",
        "--quiet",
        "--package",
        "tile-lighter-core",
        "--bench",
        name,
        "--",
    ];
    Ok(cargo(command.into_iter().chain(flags.iter().map(String::as_str))).read()? + "\n")
}

fn in_godot(name: &str, mode: &[&str], flags: &[String]) -> Result<String> {
    let godot = Godot::find()?;
    addon::build(Library::Editor)?;
    let script = format!("res://bench/{name}.gd");
    let flags: Vec<_> = flags.iter().map(String::as_str).collect();
    godot.run_checked(
        &addon::stage_tests()?,
        &[mode, &["--script", &script, "--"], &flags].concat(),
    )
}

/// Players run a release export, whose engine is faster than the editor's.
fn frames_in_export(renderers: &[&str], flags: &[String]) -> Result<String> {
    let godot = Godot::find()?;
    addon::build_release(None)?;
    let project = addon::stage_tests()?;
    // An export refuses `--script`, so the benchmark is its main loop, beside an empty scene.
    let settings = fs::read_to_string(project.join("project.godot"))?
        + "[application]\nrun/main_loop_type=\"FrameBench\"\nrun/main_scene=\"res://bench/empty.tscn\"\n";
    fs::write(project.join("project.godot"), settings)?;
    godot.import(&project)?;
    let folder = tempfile::tempdir()?;
    let game = folder.path().join(format!("frames{EXE_SUFFIX}"));
    godot.export(&project, &game)?;
    let flags: Vec<_> = flags.iter().map(String::as_str).collect();
    let run = |renderer| {
        let arguments = [&["--rendering-method", renderer, "--"], &flags[..]].concat();
        godot.run_exported(&game, &arguments)
    };
    renderers.iter().copied().map(run).collect()
}
