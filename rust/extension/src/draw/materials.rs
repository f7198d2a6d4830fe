//! Finds the materials that use a lighter's light, and gives them its textures.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::{CanvasItem, Material, RenderingServer, ShaderMaterial};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::change_flag::Changes;

/// Godot does not signal that an item was given a material. This many are looked at in each frame,
/// besides those that are new.
const ITEMS_A_FRAME: usize = 512;

/// The lighter that last wrote to each material. One level's lighter can leave the tree after the
/// next one's has come, and must not then switch off the material that they share.
static WRITERS: Mutex<BTreeMap<InstanceId, InstanceId>> = Mutex::new(BTreeMap::new());

fn writers() -> MutexGuard<'static, BTreeMap<InstanceId, InstanceId>> {
    WRITERS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
pub struct Materials {
    lit: FxHashSet<InstanceId>,
    /// Whether each shader has the include.
    shaders: FxHashMap<InstanceId, (Changes, bool)>,
    /// The items that are still to be looked at in this round.
    waiting: Vec<InstanceId>,
    has_tall: bool,
}

impl Materials {
    pub fn is_empty(&self) -> bool {
        self.lit.is_empty()
    }

    /// Whether one of them lights items at their feet.
    pub fn has_tall(&self) -> bool {
        self.has_tall
    }

    /// Keeps `material` if its shader has the include, and tells whether it has.
    pub fn consider(&mut self, material: Gd<Material>) -> bool {
        if self.lit.contains(&material.instance_id()) {
            return true;
        }
        let Ok(material) = material.try_cast::<ShaderMaterial>() else {
            return false;
        };
        let Some(shader) = material.get_shader() else {
            return false;
        };
        let known = self
            .shaders
            .get(&shader.instance_id())
            .filter(|(changes, _)| changes.is_still(&shader));
        let is_lit = known.map(|&(_, is_lit)| is_lit);
        let is_lit = is_lit.unwrap_or_else(|| {
            let name = |uniform: Variant| uniform.try_to::<VarDictionary>().ok()?.get("name");
            let uniforms = shader.get_shader_uniform_list();
            let is_lit = uniforms
                .iter_shared()
                .filter_map(name)
                .any(|it| it.stringify() == "tile_data");
            self.shaders
                .insert(shader.instance_id(), (Changes::of(&shader), is_lit));
            is_lit
        });
        self.has_tall |= is_lit
            && material
                .get_shader_parameter("tile_light_at_feet")
                .booleanize();
        is_lit && self.lit.insert(material.instance_id())
    }

    /// Looks at the `new` items, and at some of the others in turn.
    pub fn search(
        &mut self,
        new: impl Iterator<Item = InstanceId>,
        list_all: impl FnOnce(&mut Vec<InstanceId>),
    ) {
        if self.waiting.is_empty() {
            list_all(&mut self.waiting);
            self.shaders.retain(|id, _| id.lookup_validity());
            let mut lit = self
                .lit
                .iter()
                .filter_map(|&id| Gd::<ShaderMaterial>::try_from_instance_id(id).ok());
            self.has_tall =
                lit.any(|it| it.get_shader_parameter("tile_light_at_feet").booleanize());
        }
        let mut waiting = std::mem::take(&mut self.waiting);
        let turn = waiting.drain(waiting.len().saturating_sub(ITEMS_A_FRAME)..);
        let items = new
            .chain(turn)
            .filter_map(|id| Gd::<CanvasItem>::try_from_instance_id(id).ok());
        for material in items.filter_map(|item| item.get_material()) {
            self.consider(material);
        }
        self.waiting = waiting;
    }

    /// Calls `write` with each material, and with whether it has yet to get this lighter's values.
    pub fn write(&mut self, lighter: InstanceId, mut write: impl FnMut(Rid, bool)) {
        let mut writers = writers();
        self.lit.retain(|&id| {
            let Ok(material) = Gd::<Material>::try_from_instance_id(id) else {
                writers.remove(&id);
                return false;
            };
            write(
                material.get_rid(),
                writers.insert(id, lighter) != Some(lighter),
            );
            true
        });
    }

    /// Has the materials draw unlit, and let go of the `textures`.
    pub fn release(lighter: InstanceId, textures: &[(&str, Rid)]) {
        let mut server = RenderingServer::singleton();
        for (id, _) in writers().extract_if(.., |_, writer| *writer == lighter) {
            let Ok(material) = Gd::<Material>::try_from_instance_id(id) else {
                continue;
            };
            let nothing = PackedVector4Array::from(&[Vector4::ZERO; 3]).to_variant();
            server.material_set_param(material.get_rid(), "tile_data", &nothing);
            for &(name, _) in textures {
                server.material_set_param(material.get_rid(), name, &Variant::nil());
            }
        }
    }
}
