//! Uses the product as a stranger does, outside the checkout.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};

use anyhow::{Result, ensure};
use duct::cmd;

use crate::addon::{self, cargo};
use crate::godot::Godot;
use crate::{package, paths};

/// Unzips the package into an empty project, and runs a lit scene there and as an exported game.
pub fn test_package(godot: &Godot) -> Result<()> {
    addon::build_release(None)?;
    let folder = tempfile::tempdir()?;
    let project = folder.path().join("a game");
    zip::ZipArchive::new(File::open(package::write()?)?)?.extract(&project)?;
    for file in ["README.md", "LICENSE", "THIRD_PARTY.md"] {
        ensure!(
            paths::addon_in(&project).join(file).is_file(),
            "the package lacks {file}"
        );
    }
    paths::copy_folder(&paths::root().join("tests/game"), &project)?;
    godot.import(&project)?;
    let is_lit = |log: String| log.contains("the scene is lit");
    ensure!(
        is_lit(godot.run_checked(&project, &["--quit-after", "100"])?),
        "the scene was not lit"
    );

    let game = folder.path().join(format!("game{EXE_SUFFIX}"));
    godot.export(&project, &game)?;
    fs::remove_dir_all(project)?;
    ensure!(
        is_lit(godot.run_exported(&game, &["--quit-after", "100"])?),
        "the exported game was not lit"
    );
    println!("ok the package lights a scene, and an export of it");
    Ok(())
}

/// Runs the core's example in a crate that has the core as a git dependency.
pub fn test_git_dependency() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (repository, game) = (folder.path().join("repository"), folder.path().join("game"));
    paths::copy_folder(&paths::root().join("rust"), &repository.join("rust"))?;
    fs::copy(
        paths::root().join("Cargo.toml"),
        repository.join("Cargo.toml"),
    )?;
    for command in [
        "init --quiet",
        "add .",
        "-c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet --message=test",
    ] {
        cmd("git", command.split(' ')).dir(&repository).run()?;
    }
    fs::create_dir_all(game.join("src"))?;
    fs::copy(
        repository.join("rust/core/examples/torch.rs"),
        game.join("src/main.rs"),
    )?;
    let url = format!("file://{}", repository.display()).replace('\\', "/");
    let manifest = format!(
        "[package]\nname = \"game\"\nedition = \"2024\"\n\n[dependencies]\ntile-lighter-core = {{ git = {url:?} }}\n"
    );
    fs::write(game.join("Cargo.toml"), manifest)?;
    fs::copy(paths::root().join("Cargo.lock"), game.join("Cargo.lock"))?;
    let manifest = format!("--manifest-path={}", game.join("Cargo.toml").display());
    let printed = cargo(["run", "--quiet", &manifest]).read()?;
    let manual = fs::read_to_string(paths::root().join("docs/rust.md"))?;
    ensure!(
        manual.contains(&format!("```text\n{printed}\n```")),
        "docs/rust.md does not show what the example prints:\n{printed}"
    );
    println!("ok the core works as a git dependency");
    Ok(())
}
