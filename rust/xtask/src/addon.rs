//! Builds the library, and completes the addon's folder.

use std::env::consts::{ARCH, DLL_EXTENSION, DLL_PREFIX, OS};
use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::paths;

#[derive(Clone, Copy)]
pub enum Profile {
    /// With overflow checks and the bindings' strictest safeguards.
    Debug,
    Release,
}

pub fn cargo<'a>(arguments: impl IntoIterator<Item = &'a str>) -> duct::Expression {
    duct::cmd(env!("CARGO"), arguments)
        .dir(paths::root())
        .env("CARGO_TARGET_DIR", paths::target())
}

pub fn build(profile: Profile) -> Result<()> {
    let (name, folder) = match profile {
        Profile::Debug => ("dev", "debug"),
        Profile::Release => ("release", "release"),
    };
    cargo(["build", "--package", "tile-lighter", "--profile", name]).run()?;
    let built = paths::target()
        .join(folder)
        .join(format!("{DLL_PREFIX}tile_lighter.{DLL_EXTENSION}"));
    let addon = paths::addon_in(&paths::demo_project());
    for include in paths::files_under(&paths::root().join("shaders"))? {
        if include.extension().is_some_and(|it| it == "gdshaderinc") {
            fs::create_dir_all(addon.join("shaders"))?;
            fs::copy(&include, addon.join(include.strip_prefix(paths::root())?))?;
        }
    }
    let bin = addon.join("bin");
    fs::create_dir_all(&bin)?;
    // An open editor has the old file mapped, and writing into that would crash it.
    fs::copy(built, bin.join("incoming"))?;
    fs::rename(
        bin.join("incoming"),
        bin.join(format!("tile_lighter.{OS}.{ARCH}.{DLL_EXTENSION}")),
    )?;
    Ok(())
}

/// Makes a project of `tests/` and the built addon, away from the sources that Godot would litter.
pub fn stage_tests() -> Result<PathBuf> {
    let stage = paths::target().join("godot-tests");
    paths::empty_folder(&stage)?;
    paths::copy_folder(&paths::root().join("tests"), &stage)?;
    paths::copy_folder(
        &paths::addon_in(&paths::demo_project()),
        &paths::addon_in(&stage),
    )?;
    Ok(stage)
}
