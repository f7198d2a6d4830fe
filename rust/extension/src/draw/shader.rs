//! The shaders. Their source is built in, so the addon works from any folder and in any export.

use std::collections::BTreeMap;
use std::sync::Mutex;

use godot::classes::Shader;
use godot::prelude::*;
use tile_lighter_core::picture::layout;

use crate::lock;

macro_rules! source {
    ($path:literal) => {
        include_str!(concat!("../../../../shaders/", $path))
    };
}

/// The shaders that are in use, so that each is compiled once however many lighters or materials
/// there are.
static LIVING: Mutex<BTreeMap<(Kind, Vec<&str>), InstanceId>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Cull,
    Buffer,
    Overlay,
    Rewind,
    Lit,
}

/// The shader with each of the `switches` that is on defined.
pub fn get(kind: Kind, switches: &[(&'static str, bool)]) -> Gd<Shader> {
    let defined: Vec<_> = switches.iter().filter(|it| it.1).map(|it| it.0).collect();
    let (key, mut living) = ((kind, defined), lock(&LIVING));
    if let Some(shader) = living
        .get(&key)
        .and_then(|&id| Gd::try_from_instance_id(id).ok())
    {
        return shader;
    }
    let mut code = (key.1.iter()).fold(String::new(), |code, it| code + "#define " + it + "\n");
    let main = match kind {
        Kind::Cull => source!("passes/cull.gdshader"),
        Kind::Buffer => source!("passes/buffer.gdshader"),
        Kind::Overlay => source!("overlay.gdshader"),
        Kind::Rewind => source!("rewind.gdshader"),
        Kind::Lit => source!("tile_lit.gdshader"),
    };
    expand(main, &mut Vec::new(), &mut code);
    let mut shader = Shader::new_gd();
    shader.set_code(&code);
    living.insert(key, shader.instance_id());
    shader
}

/// Appends `text` to `code`, with each file that it includes in place. As in Godot, a file that was
/// `included` before is left out.
fn expand<'a>(text: &'a str, included: &mut Vec<&'a str>, code: &mut String) {
    for line in text.lines() {
        let name = line
            .strip_prefix("#include \"")
            .and_then(|it| it.strip_suffix(".gdshaderinc\""));
        let Some(name) = name else {
            code.extend([line, "\n"]);
            continue;
        };
        if included.contains(&name) {
            continue;
        }
        included.push(name);
        let text = match name {
            "layout" => {
                *code += &layout::shader_include();
                continue;
            }
            "table" => source!("table.gdshaderinc"),
            "tiling" => source!("tiling.gdshaderinc"),
            "heights" => source!("heights.gdshaderinc"),
            "standing" => source!("standing.gdshaderinc"),
            "ridges" => source!("passes/ridges.gdshaderinc"),
            "sun" => source!("passes/sun.gdshaderinc"),
            "tone" => source!("tone.gdshaderinc"),
            "view" => source!("view.gdshaderinc"),
            "tile_lit" => source!("tile_lit.gdshaderinc"),
            "frame" => source!("passes/frame.gdshaderinc"),
            "cells" => source!("passes/cells.gdshaderinc"),
            "lights" => source!("passes/lights.gdshaderinc"),
            "shadows" => source!("passes/shadows.gdshaderinc"),
            "blockers" => source!("passes/blockers.gdshaderinc"),
            "pixels" => source!("passes/pixels.gdshaderinc"),
            _ => unreachable!("{name}.gdshaderinc is not built in"),
        };
        expand(text, included, code);
    }
}
