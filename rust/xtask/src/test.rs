//! Runs every check.

use std::path::Path;

use anyhow::{Context, Result};

use crate::addon::{self, Library, cargo};
use crate::godot::{GLES, Godot, RENDERERS};
use crate::{agreement, demos, lint, paths, shipping};

const SCRIPTED: [&str; 4] = ["--fixed-fps", "60", "--script", "res://run_tests.gd"];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Lint,
    Rust,
    Headless,
    Pictures,
    Agreement,
    Editor,
    Demos,
    Package,
}

#[derive(clap::Args)]
pub struct Options {
    /// Run just this part.
    part: Option<Part>,
    /// Of the tests in Godot, run those whose file or name holds this text.
    #[arg(default_value = "")]
    filter: String,
    /// Run the picture tests on just this renderer.
    #[arg(long, value_parser = [RENDERERS[0], RENDERERS[1], RENDERERS[2], GLES])]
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
    addon::build(Library::Debug)?;
    let stage = addon::stage_tests()?;
    let (mut passed, filter) = (0, format!("--filter={}", options.filter));
    let mut run_suite = |suite, mode: &[&str]| {
        run_suite(&godot, &stage, suite, mode, &[&filter]).map(|(count, _)| passed += count)
    };
    if wants(Part::Headless) {
        run_suite("headless", &[&SCRIPTED[..], &["--headless"]].concat())?;
    }
    let gles = cfg!(target_os = "linux").then_some(("--rendering-driver", GLES));
    for (flag, renderer) in RENDERERS
        .map(|it| ("--rendering-method", it))
        .into_iter()
        .chain(gles)
    {
        if wants(Part::Pictures) && options.renderer.as_ref().is_none_or(|it| it == renderer) {
            run_suite("pictures", &[&SCRIPTED[..], &[flag, renderer]].concat())?;
        }
    }
    if wants(Part::Editor) {
        godot.import(&stage)?;
        run_suite("editor", &["--editor", "--rendering-method", RENDERERS[0]])?;
    }
    if wants(Part::Agreement) {
        passed += agreement::test(&godot, &stage, &filter)?;
    }
    if wants(Part::Lint) || wants(Part::Demos) {
        godot.import(&paths::demo_project())?;
    }
    if wants(Part::Lint) {
        lint::types(&godot)?;
    }
    for demo in demos::names()?
        .iter()
        .filter(|it| wants(Part::Demos) && it.contains(&options.filter))
    {
        println!("ok {}", demos::screenshot(&godot, demo)?.display());
        passed += 1;
    }
    if wants(Part::Package) {
        shipping::test_git_dependency()?;
        shipping::test_package(&godot)?;
        passed += 2;
    }
    println!("{passed} passed, 0 failed");
    Ok(())
}

/// Tells a script where the checkout is.
pub fn root_option() -> String {
    format!("--root={}", paths::root().display())
}

/// `options` go to the suite's scripts. Gives the number of tests that passed, and the log.
pub fn run_suite(
    godot: &Godot,
    project: &Path,
    suite: &str,
    mode: &[&str],
    options: &[&str],
) -> Result<(u32, String)> {
    println!("\n{suite}: {}", mode[mode.len() - 1]);
    let suite = format!("--suite={suite}");
    let arguments = ["--quit-after", "100000", "--", &suite, &root_option()];
    let log = godot.run_checked(project, &[mode, &arguments, options].concat())?;
    let count = (log.lines())
        .find_map(|it| it.strip_prefix("tests run: ")?.parse().ok())
        .filter(|&it| it > 0)
        .context("the tests did not run to their end, or there were none")?;
    Ok((count, log))
}
