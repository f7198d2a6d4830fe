//! Makes the parts of the manual that come from the product: its pictures and its class reference.

use std::fs;

use anyhow::Result;

use crate::godot::Godot;
use crate::{addon, demos, paths, test};

pub fn write(godot: &Godot) -> Result<()> {
    let (stage, images) = (addon::stage_tests()?, paths::root().join("docs/images"));
    godot.run_checked(
        &stage,
        &[
            "--headless",
            "--script",
            "res://manual/write_reference.gd",
            "--",
            &test::root_option(),
        ],
    )?;

    paths::empty_folder(&images)?;
    for name in demos::names()?.iter().filter(|it| *it != "menu") {
        demos::play(godot, name, &images.join(format!("{name}.webp")))?;
    }
    paths::copy_folder(&paths::demo_project().join("demo"), &stage.join("demo"))?;
    godot.import(&stage)?;
    let picture = format!("--picture={}", images.join("editor.webp").display());
    godot.run_checked(&stage, &["--editor", "--", &picture])?;
    Ok(fs::metadata(images.join("editor.webp")).map(drop)?)
}
