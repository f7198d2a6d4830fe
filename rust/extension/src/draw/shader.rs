//! The overlay's shader. Its source is built in, so the addon works from any folder and export.

use godot::classes::Shader;
use godot::prelude::*;

use super::Blend;

const OVERLAY: &str = include_str!("../../../../shaders/overlay.gdshader");
const INCLUDES: [(&str, &str); 1] = [(
    "view.gdshaderinc",
    include_str!("../../../../shaders/view.gdshaderinc"),
)];

/// The switches of `overlay.gdshader`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Variant {
    pub blend: Blend,
    pub smooth: bool,
    pub reads_screen: bool,
}

pub fn overlay(variant: Variant) -> Gd<Shader> {
    let switches = [
        ("#define BLEND_OVER\n", variant.blend == Blend::Over),
        ("#define SMOOTH\n", variant.smooth),
        ("#define READ_SCREEN\n", variant.reads_screen),
    ];
    let defines: String = switches
        .iter()
        .filter(|(_, on)| *on)
        .map(|(line, _)| *line)
        .collect();
    let code = (INCLUDES.iter()).fold(defines + OVERLAY, |code, (name, text)| {
        code.replace(&format!("#include \"{name}\""), text)
    });
    let mut shader = Shader::new_gd();
    shader.set_code(&code);
    shader
}
