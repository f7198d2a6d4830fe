//! The project's commands. Run `cargo xtask --help`.

mod addon;
mod agreement;
mod bench;
mod debian;
mod demos;
mod godot;
mod lint;
mod log_check;
mod manual;
mod package;
mod paths;
mod report;
mod shipping;
mod test;

use anyhow::Result;
use clap::Parser;

use addon::Library;
use godot::Godot;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Build the libraries into godot-project/addons/tile_lighter.
    Build {
        /// A Rust target to build for, in place of this machine.
        #[arg(long)]
        target: Option<String>,
    },
    /// Open the menu of demos. With no display, save a screenshot of a scripted walk.
    Demo,
    /// Open the demo project in Godot's editor.
    Editor,
    /// Run the linters and all the tests.
    Test(test::Options),
    /// Time a part of the product beside its peers.
    Bench(bench::Options),
    /// Build the addon, and zip it into target/package.
    Package {
        /// Zip the libraries that the addon's folder has already.
        #[arg(long)]
        no_build: bool,
    },
    /// Make the manual's pictures and class reference again.
    Docs,
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Build { target } => addon::build_release(target.as_deref()),
        Command::Demo => demo(),
        Command::Editor => ready_godot()?.open(&paths::demo_project(), &["--editor"]),
        Command::Test(options) => test::run(&options),
        Command::Bench(options) => bench::run(&options),
        Command::Package { no_build } => {
            if !no_build {
                addon::build_release(None)?;
            }
            package::write().map(|zip| println!("{}", zip.display()))
        }
        Command::Docs => manual::write(&ready_godot()?),
    }
}

/// The engine, with the demo project built and imported.
fn ready_godot() -> Result<Godot> {
    let godot = Godot::find()?;
    addon::build(Library::Editor)?;
    godot.import(&paths::demo_project())?;
    Ok(godot)
}

fn demo() -> Result<()> {
    let godot = ready_godot()?;
    if godot::has_display() {
        return godot.open(&paths::demo_project(), &[]);
    }
    let picture = demos::screenshot(&godot, "dungeon")?;
    println!(
        "There is no display, so the demo played by itself: {}",
        picture.display()
    );
    Ok(())
}
