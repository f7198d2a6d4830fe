//! Where things are.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

pub fn root() -> PathBuf {
    let mut path = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
    path.pop();
    path.pop();
    path
}

pub fn target() -> PathBuf {
    root().join("target")
}

pub fn demo_project() -> PathBuf {
    root().join("godot-project")
}

/// The addon's folder in a project.
pub fn addon_in(project: &Path) -> PathBuf {
    project.join("addons").join("tile_lighter")
}

/// Holds the engine and the linters.
pub fn cache() -> Result<PathBuf> {
    let chosen = env::var_os("TILE_LIGHTER_CACHE").map(PathBuf::from);
    let cache = chosen.or_else(|| Some(dirs::cache_dir()?.join("tile-lighter")));
    Ok(std::path::absolute(cache.context(
        "set TILE_LIGHTER_CACHE to a folder for downloads",
    )?)?)
}

/// Every file under `folder`, less the hidden ones.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter();
    let entries = walk.filter_entry(|it| !it.file_name().to_string_lossy().starts_with('.'));
    let paths = entries
        .map(|it| Ok(it?.into_path()))
        .collect::<Result<Vec<_>>>()?;
    Ok(paths.into_iter().filter(|it| it.is_file()).collect())
}

pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for file in files_under(from)? {
        let copy = to.join(file.strip_prefix(from)?);
        fs::create_dir_all(copy.parent().unwrap_or(to))?;
        fs::copy(&file, copy)?;
    }
    Ok(())
}

/// Makes `folder` exist and be empty.
pub fn empty_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}
