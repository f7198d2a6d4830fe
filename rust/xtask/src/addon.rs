//! Builds the libraries, and completes the addon's folder.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tile_lighter_core::picture::layout;

use crate::paths;

/// The builds of the library. Godot's editor, and a game run from it, load one of the first two.
#[derive(Clone, Copy)]
pub enum Library {
    /// With overflow checks and the bindings' strictest safeguards.
    Debug,
    Editor,
    /// For exported games: with no editor tools and no help.
    Game,
}

pub fn cargo<'a>(arguments: impl IntoIterator<Item = &'a str>) -> duct::Expression {
    duct::cmd(env!("CARGO"), arguments)
        .dir(paths::root())
        .env("CARGO_TARGET_DIR", paths::target())
}

/// Builds the release libraries for a Rust target, or else for this machine.
pub fn build_release(target: Option<&str>) -> Result<()> {
    build_for(Library::Game, target)?;
    if target.is_some_and(|it| it.contains("android")) {
        return Ok(());
    }
    build_for(Library::Editor, target)
}

pub fn build(library: Library) -> Result<()> {
    build_for(library, None)
}

fn build_for(library: Library, target: Option<&str>) -> Result<()> {
    let mut command = vec!["build", "--package", "tile-lighter"];
    command.extend(target.iter().flat_map(|it| ["--target", it]));
    let (flags, folder, tag) = match library {
        Library::Debug => (&[][..], "debug", ".editor"),
        Library::Editor => (&["--release"][..], "release", ".editor"),
        Library::Game => (&["--release", "--no-default-features"][..], "release", ""),
    };
    let (os, arch) = target
        .map_or(Some((OS, ARCH)), platform_of)
        .context("the target must be for Android, Linux, macOS or Windows")?;
    cargo([&command, flags].concat()).run()?;

    let (prefix, extension) = match os {
        "windows" => ("", "dll"),
        "macos" => ("lib", "dylib"),
        _ => ("lib", "so"),
    };
    let built = (paths::target()
        .join(target.unwrap_or_default())
        .join(folder))
    .join(format!("{prefix}tile_lighter.{extension}"));
    // One file serves both kinds of Mac, once `lipo` has joined the two builds.
    let arch = if os == "macos" { "universal" } else { arch };
    install(
        &built,
        &format!("libtile_lighter.{os}.{arch}{tag}.{extension}"),
    )
}

/// The system and the CPU of a Rust target, as `std::env::consts` names them.
fn platform_of(target: &str) -> Option<(&str, &str)> {
    let systems = [
        ("android", "android"),
        ("linux", "linux"),
        ("darwin", "macos"),
        ("windows", "windows"),
    ];
    let (_, os) = systems
        .into_iter()
        .find(|(word, _)| target.contains(word))?;
    Some((os, target.split('-').next()?))
}

/// Puts the shader includes where users' shaders find them.
pub fn copy_includes() -> Result<()> {
    let folder = paths::addon_in(&paths::demo_project()).join("shaders");
    fs::create_dir_all(&folder)?;
    for name in [
        "heights", "standing", "table", "tiling", "tile_lit", "tone", "view",
    ]
    .map(|it| format!("{it}.gdshaderinc"))
    {
        fs::copy(
            paths::root().join("shaders").join(&name),
            folder.join(&name),
        )?;
    }
    fs::write(folder.join("layout.gdshaderinc"), layout::shader_include())?;
    Ok(())
}

fn install(library: &Path, name: &str) -> Result<()> {
    copy_includes()?;
    let bin = paths::addon_in(&paths::demo_project()).join("bin");
    fs::create_dir_all(&bin)?;
    // An open editor has the old file mapped, and writing into that would crash it.
    fs::copy(library, bin.join("incoming"))?;
    Ok(fs::rename(bin.join("incoming"), bin.join(name))?)
}

/// Makes a project of `tests/` and the built addon, away from the sources that Godot would litter.
pub fn stage_tests() -> Result<PathBuf> {
    let stage = paths::target().join("godot-tests");
    paths::empty_folder(&stage)?;
    paths::copy_folder(&paths::root().join("tests"), &stage)?;
    fs::remove_dir_all(stage.join("game"))?;
    paths::copy_folder(
        &paths::addon_in(&paths::demo_project()),
        &paths::addon_in(&stage),
    )?;
    Ok(stage)
}
