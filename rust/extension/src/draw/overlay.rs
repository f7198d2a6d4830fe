//! The canvas items that bring the light to the scene.

use godot::classes::{RenderingServer, ShaderMaterial};
use godot::prelude::*;
use tile_lighter_core::picture::{Blend, Detail};

use super::item::Item;
use super::item_rules::ProbeTextures;
use super::probe::EXPOSURES;
use super::shader::{self, Kind};
use super::territory::Rivals;
use super::view_layers::{OVERLAY_LAYER, PROBE_LAYER};
use super::{Fills, Look, Views};
use crate::lattice::{Lattice, transform2d};

/// The switches of `overlay.gdshader`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Switches {
    shading: [(&'static str, bool); 15],
    reads_screen: bool,
}

/// Where the overlay hangs.
#[derive(Clone, Copy, PartialEq)]
struct Mount {
    canvas: Rid,
    z_index: i32,
    visibility_layer: u32,
    rewinds: bool,
    /// Whether some shader reads the screen, and must get it with the light and the fog.
    has_screen_reader: bool,
}

/// What else the canvas holds, as far as that changes how the overlay draws.
#[allow(
    clippy::struct_excessive_bools,
    reason = "a canvas can have any of them"
)]
pub struct Company<'a> {
    pub has_linear_view: bool,
    pub has_screen_reader: bool,
    pub has_items_above: bool,
    pub has_godot_lights: bool,
    pub has_roofs: bool,
    /// Whether the art has faces, or some cell is indoors.
    pub has_height: bool,
    pub has_squares: bool,
    /// Whether some lights are drawn on other items than the rest.
    pub has_groups: bool,
    /// One for each view, or none if all that is beneath takes the light alike.
    pub probed: &'a [ProbeTextures],
    pub views: &'a Views,
}

/// An item that covers the viewport, and lights all beneath it.
struct Sheet {
    item: Item,
    material: Gd<ShaderMaterial>,
    /// `None` while it draws nothing.
    switches: Option<Switches>,
    visibility_layer: Option<u32>,
    probes: Option<ProbeTextures>,
}

/// A probe must not show what lies above the overlay, and no mask can select that. So its picture is
/// copied at the overlay, and put back at the very end.
struct Rewind {
    copy: Item,
    put_back: Item,
    _material: Gd<ShaderMaterial>,
}

pub struct Overlay {
    root: Item,
    /// For all viewports, while they have no probes and show one team.
    shared: Sheet,
    /// Otherwise one for each viewport, under an item that probes do not draw.
    own: Vec<Sheet>,
    own_parent: Item,
    rewind: Option<Rewind>,
    fills: Item,
    mount: Option<Mount>,
    grid: Option<Transform2D>,
    rivals: Rivals,
}

impl Overlay {
    pub fn new() -> Self {
        let (root, mut server) = (Item::new(), RenderingServer::singleton());
        server.canvas_item_set_draw_index(root.rid(), -1);
        server.canvas_item_set_visibility_layer(root.rid(), u32::MAX);
        let own_parent = child_of(&root, 0);
        server.canvas_item_set_visibility_layer(own_parent.rid(), OVERLAY_LAYER);
        Self {
            shared: Sheet::new(&root),
            own: Vec::new(),
            own_parent,
            rewind: None,
            fills: child_of(&root, 1),
            root,
            mount: None,
            grid: None,
            rivals: Rivals::default(),
        }
    }

    pub fn hide(&mut self) {
        if self.mount.take().is_some() {
            RenderingServer::singleton().canvas_item_set_parent(self.root.rid(), Rid::Invalid);
            self.rewind = None;
        }
    }

    /// Calls `write` with each material that it draws with, and with whether that has yet to get its uniforms.
    pub fn draw(
        &mut self,
        lighter: &Gd<Node2D>,
        look: &Look,
        company: &Company,
        mut write: impl FnMut(Rid, bool),
    ) {
        let (has_probes, visibility_layer) =
            (!company.probed.is_empty(), lighter.get_visibility_layer());
        self.set_mount(Mount {
            canvas: lighter.get_canvas(),
            z_index: look.z_index,
            visibility_layer,
            rewinds: has_probes && company.has_items_above,
            has_screen_reader: company.has_screen_reader,
        });
        let has_moved = self.rivals.update(lighter.instance_id());
        let (is_flat, is_veil) = (
            matches!(look.detail, Detail::Blocks(_)),
            look.blend == Blend::Material,
        );
        let (views, has_unseen_color) = (
            company.views,
            look.fog.is_some() && look.unseen.max_element() > 0.0,
        );
        let own_count = views.shapes.len() * usize::from(has_probes || views.has_teams());
        let switches = (!is_veil || look.fog.is_some()).then(|| Switches {
            shading: [
                ("BLEND_OVER", look.blend == Blend::Over),
                ("VEIL", is_veil),
                ("FLAT", is_flat),
                ("SNAP", look.texel_size > 0.0 && !is_flat),
                ("FOG", look.fog.is_some()),
                ("UNSEEN_COLOR", has_unseen_color),
                ("OWN_VIEW", own_count > 0),
                ("TILE_ONLY_SQUARES", company.has_squares),
                ("PROBES", has_probes),
                ("GROUPS", has_probes && company.has_groups),
                ("GODOT_LIGHTS", company.has_godot_lights),
                ("HEIGHT", company.has_height),
                ("ROOFS", company.has_roofs),
                ("RIVALS", self.rivals.any()),
                ("FLOORS", self.rivals.has_floors()),
            ],
            reads_screen: has_probes
                || has_unseen_color
                || !is_veil && (look.drawn_tone().max_brightness > 1.0 || company.has_linear_view),
        });
        while self.own.len() < own_count {
            self.own.push(Sheet::new(&self.own_parent));
        }
        let shared = (
            &mut self.shared,
            (own_count == 0).then_some((visibility_layer, ProbeTextures::default())),
        );
        let own = self.own.iter_mut().enumerate().map(|(index, sheet)| {
            let layer = (index < own_count).then(|| views.layer_of(index));
            let drawn = layer.map(|it| it.bit * u32::from(it.cull_mask & visibility_layer != 0));
            (
                sheet,
                drawn.map(|it| (it, company.probed.get(index).copied().unwrap_or_default())),
            )
        });
        for (index, (sheet, view)) in own.chain([shared]).enumerate() {
            let is_new = sheet.set_switches(view.and(switches.as_ref()));
            let Some((visibility_layer, textures)) = view.filter(|_| switches.is_some()) else {
                continue;
            };
            sheet.set_view(visibility_layer, textures);
            let material = sheet.material.get_rid();
            if is_new {
                RenderingServer::singleton().material_set_param(
                    material,
                    "view_index",
                    &(index as i32).to_variant(),
                );
            }
            if self.rivals.any() && (is_new || has_moved) {
                self.rivals.write(material);
            }
            write(material, is_new);
        }
    }

    pub fn draw_fills(&mut self, fills: &mut Fills, lattice: &Lattice) {
        fills.draw(&self.fills, lattice.layout.tiling);
        let grid = transform2d(lattice.cells_to_global());
        if self.grid.replace(grid) != Some(grid) {
            RenderingServer::singleton().canvas_item_set_transform(self.fills.rid(), grid);
        }
    }

    fn set_mount(&mut self, mount: Mount) {
        if self.mount.replace(mount) == Some(mount) {
            return;
        }
        let mut server = RenderingServer::singleton();
        // At the root of the canvas, no ancestor's order, y-sort or modulate reaches it.
        server.canvas_item_set_parent(self.root.rid(), mount.canvas);
        server.canvas_item_set_z_index(self.root.rid(), mount.z_index);
        server.canvas_item_set_visibility_layer(self.fills.rid(), mount.visibility_layer);
        // Godot copies the screen once for all readers, and that copy may be from before the overlay.
        server.canvas_item_set_copy_to_backbuffer(
            self.fills.rid(),
            mount.has_screen_reader,
            Rect2::default(),
        );
        if mount.rewinds {
            self.rewind.get_or_insert_with(|| Rewind::new(&self.root));
        }
        if let Some(Rewind { copy, put_back, .. }) = &self.rewind {
            server.canvas_item_set_parent(put_back.rid(), mount.canvas);
            for item in [copy, put_back] {
                server.canvas_item_set_visible(item.rid(), mount.rewinds);
            }
        }
    }
}

impl Sheet {
    fn new(root: &Item) -> Self {
        Self {
            item: child_of(root, 0),
            material: ShaderMaterial::new_gd(),
            switches: None,
            visibility_layer: None,
            probes: None,
        }
    }

    /// Tells whether that changed them. It keeps its shader while it draws nothing, so that this is not
    /// compiled again.
    fn set_switches(&mut self, switches: Option<&Switches>) -> bool {
        if std::mem::replace(&mut self.switches, switches.copied()).as_ref() == switches {
            return false;
        }
        let (mut server, item) = (RenderingServer::singleton(), self.item.rid());
        server.canvas_item_clear(item);
        // Otherwise an item that read the screen earlier would leave us its stale copy.
        let reads_screen = switches.is_some_and(|it| it.reads_screen);
        server.canvas_item_set_copy_to_backbuffer(item, reads_screen, Rect2::default());
        if let Some(switches) = switches {
            let all = [&switches.shading[..], &[("READ_SCREEN", reads_screen)]].concat();
            self.material.set_shader(&shader::get(Kind::Overlay, &all));
            cover_viewport(&self.item, &self.material);
        }
        true
    }

    fn set_view(&mut self, visibility_layer: u32, probes: ProbeTextures) {
        let (mut server, material) = (RenderingServer::singleton(), self.material.get_rid());
        if self.visibility_layer.replace(visibility_layer) != Some(visibility_layer) {
            server.canvas_item_set_visibility_layer(self.item.rid(), visibility_layer);
        }
        if self.probes.replace(probes) != Some(probes) {
            for ((_, name), texture) in EXPOSURES.into_iter().zip(probes) {
                server.material_set_param(
                    material,
                    name,
                    &texture.map(|it| it.to_variant()).unwrap_or_default(),
                );
                server.material_set_param(
                    material,
                    &format!("has_{name}"),
                    &texture.is_some().to_variant(),
                );
            }
        }
    }
}

impl Rewind {
    fn new(root: &Item) -> Self {
        let (copy, put_back) = (child_of(root, -1), Item::new());
        let (mut server, mut material) = (RenderingServer::singleton(), ShaderMaterial::new_gd());
        server.canvas_item_set_copy_to_backbuffer(copy.rid(), true, Rect2::default());
        material.set_shader(&shader::get(Kind::Rewind, &[]));
        cover_viewport(&put_back, &material);
        server.canvas_item_set_z_index(put_back.rid(), RenderingServer::CANVAS_ITEM_Z_MAX);
        server.canvas_item_set_draw_index(put_back.rid(), i32::MAX);
        for item in [&copy, &put_back] {
            server.canvas_item_set_visibility_layer(item.rid(), PROBE_LAYER);
        }
        Self {
            copy,
            put_back,
            _material: material,
        }
    }
}

fn child_of(parent: &Item, draw_index: i32) -> Item {
    let (item, mut server) = (Item::new(), RenderingServer::singleton());
    server.canvas_item_set_parent(item.rid(), parent.rid());
    server.canvas_item_set_draw_index(item.rid(), draw_index);
    item
}

/// Gives `item` a square that the shader of `material` stretches over the viewport, and so is never culled.
fn cover_viewport(item: &Item, material: &Gd<ShaderMaterial>) {
    let (mut server, square) = (
        RenderingServer::singleton(),
        Rect2::new(-Vector2::ONE, Vector2::splat(2.0)),
    );
    server.canvas_item_set_material(item.rid(), material.get_rid());
    server.canvas_item_add_rect(item.rid(), square, Color::WHITE);
    (server.canvas_item_set_custom_rect_ex(item.rid(), true))
        .rect(square.grow(1e9))
        .done();
}
