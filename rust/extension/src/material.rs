//! The material for normal-mapped light.
//!
//! It gets its shader from the first lighter that finds it, and draws unlit until then in any case. So it
//! can load on any thread, where the bindings do not let `init` reach the base of a resource.
//!
//! Only the RenderingServer is told of the shader. With its `shader` property set, the material would
//! show each uniform in the inspector, and store it in the scene.

use godot::classes::{IShaderMaterial, RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use crate::input::{check_signed, guarded};

/// What the material's shader must be able to do. Each is left out where it is not needed, as it would
/// make the shader slower to compile and to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Needs {
    pub grid: GridNeeds,
    pub stands: bool,
}

type MakeShader = fn(Needs) -> Gd<Shader>;

/// Gives a sprite or a tile layer normal-mapped light from a TileLighter.
///
/// It reads the normal and specular maps of a CanvasTexture, and works in every style. Under
/// `BLEND_MATERIAL`, only items with this material or its shader include are lit. One material can
/// serve any number of items, but only one lighter at a time.
#[derive(GodotClass)]
#[class(init, tool, base = ShaderMaterial)]
pub struct TileLitMaterial {
    /// Lights each column of a tall item by the light at its feet, so that a shadow on the floor
    /// behind it does not cut off its head. If its feet are in an occluder, such as its own trunk, all of it
    /// takes the brightest light around that.
    #[export]
    #[var(set)]
    light_at_feet: bool,

    /// How far below the item's origin its feet are. For the tiles of a y-sorted layer, the origin
    /// is their Y Sort Origin.
    #[export(range = (-64.0, 64.0, 0.5, or_greater, or_less, suffix = "px"))]
    #[var(set)]
    feet_offset: f64,

    lit_shader: Option<(Gd<Shader>, MakeShader, Needs)>,
    base: Base<ShaderMaterial>,
}

impl TileLitMaterial {
    /// Has the material draw with a shader from `make`, unless it has the right one already.
    pub fn ensure_shader(&mut self, make: MakeShader, grid: GridNeeds) {
        let needs = Needs {
            grid,
            stands: self.light_at_feet,
        };
        if self.lit_shader.as_ref().is_none_or(|it| it.2 != needs) {
            let shader = make(needs);
            RenderingServer::singleton()
                .material_set_shader(self.base().get_rid(), shader.get_rid());
            self.lit_shader = Some((shader, make, needs));
        }
    }
}

#[godot_api]
impl TileLitMaterial {
    #[func]
    fn set_light_at_feet(&mut self, is_on: bool) {
        self.light_at_feet = is_on;
        (self.base_mut()).set_shader_parameter("tile_light_at_feet", &is_on.to_variant());
        if let Some((_, make, needs)) = self.lit_shader {
            self.ensure_shader(make, needs.grid);
        }
    }

    #[func]
    fn set_feet_offset(&mut self, offset: f64) {
        if guarded::<Self, _>("feet_offset", || {
            check_signed("the offset", offset, 65536.0)
        })
        .is_some()
        {
            self.feet_offset = offset;
            (self.base_mut()).set_shader_parameter("tile_feet_offset", &offset.to_variant());
        }
    }
}

#[godot_api]
impl IShaderMaterial for TileLitMaterial {
    /// The shader is not the user's to choose.
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "shader" {
            property.usage = PropertyUsageFlags::NONE;
        }
    }

    fn get_shader_rid(&self) -> Rid {
        (self.lit_shader.as_ref()).map_or(Rid::Invalid, |it| it.0.get_rid())
    }

    fn get_shader_mode(&self) -> godot::classes::shader::Mode {
        godot::classes::shader::Mode::CANVAS_ITEM
    }
}

/// What a lighter's level asks of the shader.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct GridNeeds {
    /// Whether the art has faces, or some cell is indoors.
    pub has_height: bool,
    pub has_squares: bool,
}
