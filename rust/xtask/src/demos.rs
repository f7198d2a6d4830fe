//! Has the demos play by themselves, for the tests and for the manual's pictures.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::godot::Godot;
use crate::paths;

/// Each demo is a folder with a scene of the same name.
pub fn names() -> Result<Vec<String>> {
    let files = paths::files_under(&paths::demo_project().join("demo"))?;
    let scenes = files
        .iter()
        .filter(|it| it.extension().is_some_and(|it| it == "tscn"));
    let demos = scenes.filter(|it| it.file_stem() == it.parent().and_then(Path::file_name));
    Ok(demos
        .filter_map(|it| Some(it.file_stem()?.to_str()?.into()))
        .collect())
}

/// Gives the picture that it saved.
pub fn screenshot(godot: &Godot, name: &str) -> Result<PathBuf> {
    let folder = paths::target().join("screenshots");
    fs::create_dir_all(&folder)?;
    let picture = folder.join(format!("{name}.png"));
    play(godot, name, &picture)?;
    Ok(picture)
}

/// `picture` is a PNG or a WebP file.
pub fn play(godot: &Godot, name: &str, picture: &Path) -> Result<()> {
    fs::write(picture, "")?;
    let (scene, request) = (
        format!("res://demo/{name}/{name}.tscn"),
        format!("--screenshot={}", picture.display()),
    );
    let arguments = [
        "--fixed-fps",
        "30",
        "--quit-after",
        "3000",
        &scene,
        "--",
        &request,
    ];
    godot.run_checked(&paths::demo_project(), &arguments)?;
    ensure!(
        picture.metadata()?.len() > 0,
        "the demo {name} saved no screenshot"
    );
    Ok(())
}
