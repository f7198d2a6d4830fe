//! Notes what kinds of item a canvas holds, so that one without them pays nothing for Godot's rules.

use godot::classes::canvas_item_material::LightMode;
use godot::classes::{CanvasItem, CanvasItemMaterial, Material, Shader, ShaderMaterial};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::change_flag::Changes;

/// What a material does that the overlay must allow for. One that is set wrongly costs time, and
/// changes no pixel.
#[derive(Clone, Copy, Default)]
#[allow(
    clippy::struct_excessive_bools,
    reason = "a material can have any of them"
)]
pub struct Traits {
    pub is_unshaded: bool,
    pub is_light_only: bool,
    pub reads_screen: bool,
    /// Whether its shader has our include.
    pub is_lit: bool,
}

/// What some items have among them.
#[derive(Default)]
struct Findings {
    traits: Traits,
    light_masks: FxHashSet<u32>,
    /// At least 0.
    highest_z: i32,
}

/// Items are looked at in rounds, and a finding counts until a whole round has passed without it.
#[derive(Default)]
pub struct Survey {
    this_round: Findings,
    last_round: Findings,
    shaders: FxHashMap<InstanceId, (Changes, Traits)>,
}

impl Traits {
    fn union(self, other: Self) -> Self {
        Self {
            is_unshaded: self.is_unshaded || other.is_unshaded,
            is_light_only: self.is_light_only || other.is_light_only,
            reads_screen: self.reads_screen || other.reads_screen,
            is_lit: self.is_lit || other.is_lit,
        }
    }

    /// Godot does not tell a shader's render modes, so they are looked for in its text.
    fn of_shader(shader: &Gd<Shader>) -> Self {
        let code = with_includes(
            &shader.get_code().to_string(),
            &shader.get_path(),
            &mut Vec::new(),
        );
        let name = |uniform: Variant| uniform.try_to::<VarDictionary>().ok()?.get("name");
        let uniforms = shader.get_shader_uniform_list();
        Self {
            is_unshaded: code.contains("unshaded"),
            is_light_only: code.contains("light_only"),
            reads_screen: code.contains("hint_screen_texture"),
            is_lit: (uniforms.iter_shared().filter_map(name))
                .any(|it| it.stringify() == "tile_data"),
        }
    }
}

impl Survey {
    pub fn traits(&self) -> Traits {
        self.this_round.traits.union(self.last_round.traits)
    }

    /// Whether some item that is no roof has a light mask with no bit of `mask`.
    pub fn has_item_outside(&self, mask: u32, roof_mask: u32) -> bool {
        self.light_masks().any(|it| it & (mask | roof_mask) == 0)
    }

    pub fn has_roof(&self, roof_mask: u32) -> bool {
        self.light_masks().any(|it| it & roof_mask != 0)
    }

    fn light_masks(&self) -> impl Iterator<Item = u32> {
        (self
            .this_round
            .light_masks
            .iter()
            .chain(&self.last_round.light_masks))
        .copied()
    }

    /// Notes an item that brings its own light.
    pub fn note_unshaded(&mut self) {
        self.this_round.traits.is_unshaded = true;
    }

    /// Whether some item may be drawn at `z_index` or above.
    pub fn has_item_from(&self, z_index: i32) -> bool {
        self.this_round.highest_z.max(self.last_round.highest_z) >= z_index
    }

    #[inline]
    pub fn note_item(&mut self, item: &CanvasItem) {
        // One that does not raise itself is no higher than its parent.
        if item.get_z_index() > 0 {
            self.this_round.highest_z = self.this_round.highest_z.max(final_z(item));
        }
        let (mask, found) = (
            item.get_light_mask().cast_unsigned(),
            &mut self.this_round.light_masks,
        );
        // People set it on lights and occluders by mistake, and those draw nothing.
        let draws = || {
            !["Light2D", "TileLight", "TileSun", "LightOccluder2D"]
                .iter()
                .any(|&it| item.is_class(it))
        };
        if !found.contains(&mask) && draws() {
            found.insert(mask);
        }
    }

    pub fn note_material(&mut self, material: &Gd<Material>) -> Traits {
        let traits = match material.clone().try_cast::<CanvasItemMaterial>() {
            Ok(plain) => Traits {
                is_unshaded: plain.get_light_mode() == LightMode::UNSHADED,
                is_light_only: plain.get_light_mode() == LightMode::LIGHT_ONLY,
                ..Traits::default()
            },
            Err(other) => (other.try_cast::<ShaderMaterial>().ok())
                .and_then(|it| it.get_shader())
                .map_or_else(Traits::default, |it| self.traits_of(&it)),
        };
        self.this_round.traits = self.this_round.traits.union(traits);
        traits
    }

    pub fn end_round(&mut self) {
        self.shaders.retain(|id, _| id.lookup_validity());
        std::mem::swap(&mut self.this_round, &mut self.last_round);
        self.this_round.traits = Traits::default();
        self.this_round.light_masks.clear();
        self.this_round.highest_z = 0;
    }

    fn traits_of(&mut self, shader: &Gd<Shader>) -> Traits {
        let known = self.shaders.get(&shader.instance_id());
        if let Some(&(_, traits)) = known.filter(|(changes, _)| changes.is_still(shader)) {
            return traits;
        }
        let traits = Traits::of_shader(shader);
        (self.shaders).insert(shader.instance_id(), (Changes::of(shader), traits));
        traits
    }
}

fn final_z(item: &CanvasItem) -> i32 {
    let parent = item
        .get_parent()
        .and_then(|it| it.try_cast::<CanvasItem>().ok());
    let parent = parent.filter(|_| item.is_z_relative() && !item.is_set_as_top_level());
    item.get_z_index() + parent.map_or(0, |it| final_z(&it))
}

/// `code`, from the file at `path`, and then that of each file which it includes and is not yet `seen`.
fn with_includes(code: &str, path: &GString, seen: &mut Vec<GString>) -> String {
    let names = code
        .lines()
        .filter_map(|it| it.trim().strip_prefix("#include")?.split('"').nth(1));
    let mut all = code.to_owned();
    for name in names.map(GString::from) {
        let path = if name.is_relative_path() {
            path.get_base_dir().path_join(&name)
        } else {
            name
        }
        .simplify_path();
        // The shader has loaded it already, unless the line is switched off.
        let loaded = godot::classes::ResourceLoader::singleton().get_cached_ref(&path);
        if let Some(include) = loaded.filter(|_| !seen.contains(&path)) {
            seen.push(path.clone());
            all += &with_includes(&include.get("code").to_string(), &path, seen);
        }
    }
    all
}
