//! Finds the materials that use a lighter's light, and gives them its textures.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};

use godot::classes::{CanvasItem, Material, RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use tile_lighter_core::light::MaskGroups;
use tile_lighter_core::picture::layout::DATA_VIEWS;

use super::shader;
use super::survey::Survey;
use crate::lock;
use crate::material::{GridNeeds, Needs, TileLitMaterial};

/// Godot does not signal that an item was given a material. This many are looked at in each frame,
/// besides those that are new.
const ITEMS_A_FRAME: usize = 512;

/// The lighter that last wrote to each material. One level's lighter can leave the tree after the
/// next one's has come, and must not then switch off the material that they share.
static WRITERS: Mutex<BTreeMap<InstanceId, InstanceId>> = Mutex::new(BTreeMap::new());

fn writers() -> MutexGuard<'static, BTreeMap<InstanceId, InstanceId>> {
    lock(&WRITERS)
}

/// Why a lighter holds a material.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Hold {
    /// An item or a tile had it in the last round of the search.
    SeenBefore,
    SeenInThisRound,
    /// A script asked for it.
    Pinned,
}

/// What is known of a material that uses our light.
struct Lit {
    hold: Hold,
    /// Since it was last written to.
    was_met: bool,
    /// Whether the overlay can leave its items as they are.
    can_be_spared: bool,
    /// Whether tiles have had it, and whether other items have.
    users: [bool; 2],
    /// Those three, as its shader was last told.
    written_flags: Option<[bool; 3]>,
}

#[derive(Default)]
pub struct Materials {
    lit: FxHashMap<InstanceId, Lit>,
    survey: Survey,
    /// The items that are still to be looked at in this round.
    waiting: Vec<InstanceId>,
    has_tall: bool,
    /// Whether another lighter wrote to one of them between this one's last two frames.
    pub is_contested: bool,
    /// What their shaders were last chosen for.
    grid: GridNeeds,
    /// The items that have a lit material, and use their parent's instead.
    overridden: FxHashSet<InstanceId>,
}

impl Materials {
    pub fn is_empty(&self) -> bool {
        self.lit.is_empty()
    }

    /// What the search has found out about all the items.
    pub(super) fn survey(&self) -> &Survey {
        &self.survey
    }

    /// Whether some of the `groups` of lights do not shine on every item.
    pub fn has_item_outside(&self, groups: MaskGroups, roof_mask: u32) -> bool {
        (groups.masks().iter()).any(|&it| self.survey.has_item_outside(it, roof_mask))
    }

    /// Whether one of them lights items at their feet.
    pub fn has_tall(&self) -> bool {
        self.has_tall
    }

    /// Whether one of those has a shader of the game's own that is not unshaded.
    pub fn has_shaded_tall(&self) -> bool {
        let shaded = self.lit.iter().filter(|it| !it.1.can_be_spared);
        shaded
            .filter_map(|it| Gd::try_from_instance_id(*it.0).ok())
            .any(|it| is_tall(&it))
    }

    /// The items whose lit material does nothing, as they use their parent's.
    pub fn overridden(&self) -> impl Iterator<Item = Gd<CanvasItem>> {
        (self.overridden.iter()).filter_map(|&id| Gd::try_from_instance_id(id).ok())
    }

    /// Keeps `material` for as long as it lives if its shader has the include, and tells whether it has.
    pub fn pin(&mut self, material: Gd<Material>) -> bool {
        self.consider(material, Hold::Pinned, false)
    }

    /// Looks at the `new` items, at the materials `of_tiles`, and at some of the other items in turn. It leaves the
    /// material of an item that `is_elsewhere` to the lighter of that floor.
    pub fn search(
        &mut self,
        lighter: InstanceId,
        new: &[InstanceId],
        of_tiles: impl Iterator<Item = Gd<Material>>,
        list_all: impl FnOnce(&mut Vec<InstanceId>),
        is_elsewhere: impl Fn(InstanceId) -> bool,
    ) {
        let mut waiting = std::mem::take(&mut self.waiting);
        if waiting.is_empty() {
            list_all(&mut waiting);
        }
        let turn = waiting.drain(waiting.len().saturating_sub(ITEMS_A_FRAME)..);
        let items = (new.iter().copied().chain(turn))
            .filter_map(|id| Gd::<CanvasItem>::try_from_instance_id(id).ok());
        for item in items {
            self.survey.note_item(&item);
            let is_lit = (item.get_material()).is_some_and(|it| {
                if is_elsewhere(item.instance_id()) {
                    self.survey.note_material(&it);
                    return false;
                }
                self.consider(
                    it,
                    Hold::SeenInThisRound,
                    item.is_class("TileMapLayer") || item.is_class("TileMap"),
                )
            });
            if is_lit && item.get_use_parent_material() {
                self.overridden.insert(item.instance_id());
            } else if !self.overridden.is_empty() {
                self.overridden.remove(&item.instance_id());
            }
        }
        of_tiles.for_each(|it| _ = self.consider(it, Hold::SeenInThisRound, true));
        if waiting.is_empty() {
            self.end_round(lighter);
        }
        self.waiting = waiting;
        if self.has_tall {
            self.survey.note_unshaded();
        }
    }

    /// Calls `write` with each material, and with whether it has yet to get this lighter's values.
    pub fn write(
        &mut self,
        lighter: InstanceId,
        grid: GridNeeds,
        mut write: impl FnMut(Rid, bool),
    ) {
        let (mut writers, is_news) = (writers(), std::mem::replace(&mut self.grid, grid) != grid);
        self.is_contested = false;
        for (&id, lit) in &mut self.lit {
            let writer = writers.get(&id).copied();
            // It is taken from another lighter only on the evidence of an item that has it now.
            if (std::mem::take(&mut lit.was_met) || writer.is_none_or(|it| it == lighter))
                && let Ok(material) = Gd::<Material>::try_from_instance_id(id)
            {
                writers.insert(id, lighter);
                self.is_contested |=
                    lit.written_flags.is_some() && writer.is_some_and(|it| it != lighter);
                if (is_news || writer != Some(lighter))
                    && let Ok(mut ours) = material.clone().try_cast::<TileLitMaterial>()
                {
                    ours.bind_mut().ensure_shader(lit_shader, grid);
                }
                write(material.get_rid(), writer != Some(lighter));
                let flags = [lit.can_be_spared, lit.users[0], lit.users[1]];
                if lit.written_flags.replace(flags) != Some(flags) || writer != Some(lighter) {
                    for (name, flag) in ["tile_is_spared", "tile_is_on_tiles", "tile_is_on_others"]
                        .into_iter()
                        .zip(flags)
                    {
                        RenderingServer::singleton().material_set_param(
                            material.get_rid(),
                            name,
                            &flag.to_variant(),
                        );
                    }
                }
            }
        }
    }

    /// Has the materials that `lighter` last wrote to draw unlit.
    pub fn release_all(lighter: InstanceId) {
        (writers().extract_if(.., |_, writer| *writer == lighter)).for_each(|(id, _)| release(id));
    }

    fn consider(&mut self, material: Gd<Material>, hold: Hold, is_on_tiles: bool) -> bool {
        let (id, traits) = (material.instance_id(), self.survey.note_material(&material));
        if let Some(known) = self.lit.get_mut(&id) {
            (known.hold, known.was_met) = (known.hold.max(hold), true);
            known.users[usize::from(!is_on_tiles)] = true;
            return true;
        }
        let lit = match material.try_cast::<TileLitMaterial>() {
            Ok(ours) => Some(ours.upcast()),
            Err(other) => (other.try_cast().ok()).filter(|_| traits.is_lit),
        };
        lit.inspect(|it| {
            self.has_tall |= is_tall(it);
            let can_be_spared = traits.is_unshaded || it.is_class("TileLitMaterial");
            self.lit.insert(
                id,
                Lit {
                    hold,
                    was_met: true,
                    can_be_spared,
                    users: [is_on_tiles, !is_on_tiles],
                    written_flags: None,
                },
            );
        })
        .is_some()
    }

    /// Lets go of the materials that nothing had in this round, as when an item has left for another world.
    fn end_round(&mut self, lighter: InstanceId) {
        self.survey.end_round();
        self.overridden.retain(|id| id.lookup_validity());
        self.has_tall = false;
        self.lit.retain(|&id, Lit { hold, .. }| {
            let material = Gd::try_from_instance_id(id)
                .ok()
                .filter(|_| *hold != Hold::SeenBefore);
            if *hold == Hold::SeenInThisRound {
                *hold = Hold::SeenBefore;
            }
            self.has_tall |= material.as_ref().is_some_and(is_tall);
            if material.is_none() {
                (writers().extract_if(id..=id, |_, writer| *writer == lighter))
                    .for_each(|(id, _)| release(id));
            }
            material.is_some()
        });
    }
}

fn lit_shader(needs: Needs) -> Gd<Shader> {
    shader::get(
        shader::Kind::Lit,
        &[
            ("TILE_NO_HEIGHT", !needs.grid.has_height),
            ("TILE_ONLY_SQUARES", needs.grid.has_squares),
            ("TILE_NO_FEET", !needs.stands),
        ],
    )
}

fn is_tall(material: &Gd<ShaderMaterial>) -> bool {
    material
        .get_shader_parameter("tile_light_at_feet")
        .booleanize()
}

/// Has a material draw unlit, and let go of the light buffer.
fn release(material: InstanceId) {
    if let Ok(material) = Gd::<Material>::try_from_instance_id(material) {
        let (mut server, no_views) = (RenderingServer::singleton(), [Vector4::ZERO; DATA_VIEWS]);
        server.material_set_param(
            material.get_rid(),
            "tile_data",
            &PackedVector4Array::from(&no_views).to_variant(),
        );
        server.material_set_param(material.get_rid(), "tile_light_buffer", &Variant::nil());
        server.material_set_param(material.get_rid(), "tile_height_table", &Variant::nil());
    }
}
