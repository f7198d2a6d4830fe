//! The project's commands. Run `cargo xtask --help`.

mod addon;
mod bench;
mod debian;
mod godot;
mod lint;
mod log_check;
mod paths;
mod report;
mod test;

use anyhow::Result;
use clap::Parser;

use addon::Profile;
use godot::Godot;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Build the library into godot-project/addons/tile_lighter.
    Build,
    /// Play the demo. With no display, save a screenshot of a scripted walk.
    Demo,
    /// Open the demo project in Godot's editor.
    Editor,
    /// Run the linters and all the tests.
    Test(test::Options),
    /// Time a part of the product beside its peers.
    Bench(bench::Options),
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Build => addon::build(Profile::Release),
        Command::Demo => demo(),
        Command::Editor => ready_godot()?.open(&paths::demo_project(), &["--editor"]),
        Command::Test(options) => test::run(&options),
        Command::Bench(options) => bench::run(&options),
    }
}

/// The engine, with the demo project built and imported.
fn ready_godot() -> Result<Godot> {
    let godot = Godot::find()?;
    addon::build(Profile::Release)?;
    godot.import(&paths::demo_project())?;
    Ok(godot)
}

fn demo() -> Result<()> {
    let godot = ready_godot()?;
    if godot::has_display() {
        return godot.open(&paths::demo_project(), &[]);
    }
    let picture = godot.screenshot_demo("dungeon")?;
    println!(
        "There is no display, so the demo played by itself: {}",
        picture.display()
    );
    Ok(())
}
