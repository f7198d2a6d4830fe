//! The formatters, the linters and Godot's type check.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use duct::cmd;

use crate::addon::cargo;
use crate::godot::Godot;
use crate::{debian, paths};

const GDTOOLKIT: &str = "4.5.0";

pub fn rust() -> Result<()> {
    cargo(["fmt", "--all", "--check"]).run()?;
    cargo([
        "clippy",
        "--workspace",
        "--all-targets",
        "--",
        "--deny",
        "warnings",
    ])
    .run()?;
    Ok(())
}

pub fn gdscript() -> Result<()> {
    let tools = gdtoolkit()?;
    let scripts = [
        scripts_under(&paths::demo_project())?,
        scripts_under(&paths::root().join("tests"))?,
    ]
    .concat();
    let scripts = || scripts.iter().map(OsString::from);
    cmd(tools.join("gdformat"), scripts().chain(["--check".into()]))
        .dir(paths::root())
        .run()?;
    cmd(tools.join("gdlint"), scripts())
        .dir(paths::root())
        .run()?;
    Ok(())
}

/// The project's settings make an untyped declaration an error.
pub fn types(godot: &Godot) -> Result<()> {
    let project = paths::demo_project();
    for script in scripts_under(&project)? {
        let path = format!("res://{}", script.strip_prefix(&project)?.display()).replace('\\', "/");
        godot.run_checked(&project, &["--headless", "--check-only", "--script", &path])?;
    }
    Ok(())
}

fn scripts_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = paths::files_under(folder)?;
    files.retain(|it| it.extension().is_some_and(|it| it == "gd"));
    Ok(files)
}

/// The folder of `gdformat` and `gdlint`. One version is kept in the cache, as formats differ.
fn gdtoolkit() -> Result<PathBuf> {
    let environment = paths::cache()?.join(format!("gdtoolkit-{GDTOOLKIT}"));
    let (python, bin) = if cfg!(windows) {
        ("python", "Scripts")
    } else {
        ("python3", "bin")
    };
    let tools = environment.join(bin);
    if which::which(tools.join("gdlint")).is_err() {
        let create = cmd!(python, "-m", "venv", &environment);
        if create.run().is_err() {
            debian::install(&["python3", "python3-venv"])?;
            create.run()?;
        }
        (cmd!(
            tools.join("pip"),
            "install",
            "--quiet",
            format!("gdtoolkit=={GDTOOLKIT}")
        )
        .run())
        .context("could not install gdtoolkit")?;
    }
    Ok(tools)
}
