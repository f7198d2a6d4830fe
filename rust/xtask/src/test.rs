//! Runs every check.

use std::path::Path;

use anyhow::{Context, Result};

use crate::addon::{self, Profile, cargo};
use crate::godot::{Godot, RENDERERS};
use crate::{lint, paths};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Lint,
    Rust,
    Headless,
    Pictures,
    Demos,
}

#[derive(clap::Args)]
pub struct Options {
    /// Run just this part.
    part: Option<Part>,
    /// Of the tests in Godot, run those whose file or name holds this text.
    #[arg(default_value = "")]
    filter: String,
    /// Run the picture tests on just this renderer.
    #[arg(long, value_parser = RENDERERS)]
    renderer: Option<String>,
}

pub fn run(options: &Options) -> Result<()> {
    let wants = |part| options.part.is_none_or(|only| only == part);
    let godot = Godot::find()?;
    if wants(Part::Lint) {
        lint::rust()?;
        lint::gdscript()?;
    }
    if wants(Part::Rust) {
        cargo(["test", "--workspace", "--exclude", "tile-lighter"]).run()?;
    }
    addon::build(Profile::Debug)?;
    let stage = addon::stage_tests()?;
    let mut passed = 0;
    if wants(Part::Headless) {
        passed += run_suite(&godot, &stage, "headless", &["--headless"], &options.filter)?;
    }
    for renderer in RENDERERS {
        if wants(Part::Pictures) && options.renderer.as_ref().is_none_or(|it| it == renderer) {
            passed += run_suite(
                &godot,
                &stage,
                "pictures",
                &["--rendering-method", renderer],
                &options.filter,
            )?;
        }
    }
    if wants(Part::Lint) || wants(Part::Demos) {
        godot.import(&paths::demo_project())?;
    }
    if wants(Part::Lint) {
        lint::types(&godot)?;
    }
    for demo in demos()?
        .iter()
        .filter(|it| wants(Part::Demos) && it.contains(&options.filter))
    {
        println!("ok {}", godot.screenshot_demo(demo)?.display());
        passed += 1;
    }
    println!("{passed} passed, 0 failed");
    Ok(())
}

/// Each demo is a folder with a scene of the same name.
fn demos() -> Result<Vec<String>> {
    let files = paths::files_under(&paths::demo_project().join("demo"))?;
    let scenes = files
        .iter()
        .filter(|it| it.extension().is_some_and(|it| it == "tscn"));
    let demos = scenes.filter(|it| it.file_stem() == it.parent().and_then(Path::file_name));
    Ok(demos
        .filter_map(|it| Some(it.file_stem()?.to_str()?.into()))
        .collect())
}

/// Gives the number of tests that passed.
fn run_suite(
    godot: &Godot,
    project: &Path,
    suite: &str,
    mode: &[&str],
    filter: &str,
) -> Result<u32> {
    println!("\n{suite}: {}", mode.join(" "));
    let (suite, filter) = (format!("--suite={suite}"), format!("--filter={filter}"));
    let arguments = [
        "--fixed-fps",
        "60",
        "--quit-after",
        "100000",
        "--script",
        "res://run_tests.gd",
        "--",
        &suite,
        &filter,
    ];
    let log = godot.run_checked(project, &[mode, &arguments].concat())?;
    let count = log
        .lines()
        .find_map(|it| it.strip_prefix("tests run: ")?.parse().ok());
    count
        .filter(|&it| it > 0)
        .context("the tests did not run to their end, or there were none")
}
