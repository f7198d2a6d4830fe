//! The shaders. Their source is built in, so the addon works from any folder and in any export.

use godot::classes::Shader;
use godot::prelude::*;

use super::Blend;

const OVERLAY: &str = include_str!("../../../../shaders/overlay.gdshader");
const LIT: &str = include_str!("../../../../shaders/tile_lit.gdshader");
/// Each comes before those that it includes.
const INCLUDES: [(&str, &str); 3] = [
    (
        "tile_lit",
        include_str!("../../../../shaders/tile_lit.gdshaderinc"),
    ),
    (
        "light",
        include_str!("../../../../shaders/light.gdshaderinc"),
    ),
    ("view", include_str!("../../../../shaders/view.gdshaderinc")),
];

/// How much the overlay's shader can draw. Each costs more than the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fineness {
    Blocks,
    Smooth,
    Pixels,
}

/// The switches of `overlay.gdshader`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Switches {
    pub blend: Blend,
    pub fineness: Fineness,
    pub snaps: bool,
    pub has_fog: bool,
    pub reads_screen: bool,
}

pub fn overlay(switches: Switches) -> Gd<Shader> {
    let defines = [
        ("#define BLEND_OVER\n", switches.blend == Blend::Over),
        ("#define SMOOTH\n", switches.fineness >= Fineness::Smooth),
        ("#define PIXELS\n", switches.fineness == Fineness::Pixels),
        ("#define SNAP\n", switches.snaps),
        ("#define FOG\n", switches.has_fog),
        ("#define READ_SCREEN\n", switches.reads_screen),
    ];
    let defines: String = defines
        .iter()
        .filter(|(_, on)| *on)
        .map(|(line, _)| *line)
        .collect();
    compile(defines + OVERLAY)
}

pub fn lit() -> Gd<Shader> {
    compile(LIT.into())
}

fn compile(code: String) -> Gd<Shader> {
    let code = INCLUDES.iter().fold(code, |code, (name, text)| {
        code.replace(
            &format!("\n#include \"{name}.gdshaderinc\""),
            &format!("\n{text}"),
        )
    });
    let mut shader = Shader::new_gd();
    shader.set_code(&code);
    shader
}
