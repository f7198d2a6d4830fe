//! Draws every view's light into the light buffer, in the frames in which it changes.

use godot::classes::{RenderingServer, ShaderMaterial};
use godot::prelude::*;
use tile_lighter_core::glam::IVec2;
use tile_lighter_core::picture::layout::{BLOCK_SIDE, CULL_ROW_ENTRIES, PLANES};
use tile_lighter_core::picture::{Detail, Picture, Table, Uniforms, ViewPlan};

use super::Frame;
use super::item::Item;
use super::shader::{self, Kind};
use super::target::{Contents, Target};
use super::texture::{CookieTexture, TableTexture};
use super::uniform::Rows;
use crate::Few;
use crate::input::vector2i;

pub struct Passes {
    views: Vec<ViewPasses>,
    buffer: Target,
    /// The height tables of all views, as materials need them too.
    heights: (Table, TableTexture),
    /// The revision of each view's part of that.
    joined: Few<Option<u64>>,
    /// These stay on, so that no shader is compiled when the sun sets.
    has_had_height: bool,
    has_had_sky: bool,
}

/// The tables of one view, and the two passes that read them.
struct ViewPasses {
    cells: TableTexture,
    lights: TableTexture,
    lists: TableTexture,
    cookies: CookieTexture,
    sun_table: TableTexture,
    height_table: Rid,
    frame: Rows,
    suns: Rows,
    /// Only in the Pixels style.
    cull: Option<(Item, Gd<ShaderMaterial>, Target)>,
    planes_item: Item,
    planes_material: Gd<ShaderMaterial>,
    /// The switches of that material's shader.
    switches: Option<[(&'static str, bool); 7]>,
    /// The planes that the item draws, and their size.
    planes: ([Option<IVec2>; PLANES], IVec2),
}

impl Passes {
    pub fn new() -> Self {
        Self {
            views: Vec::new(),
            buffer: Target::new(Contents::Light),
            heights: Default::default(),
            joined: Few::new(),
            has_had_height: false,
            has_had_sky: false,
        }
    }

    pub fn light_buffer(&self) -> &Target {
        &self.buffer
    }

    pub fn height_table(&self) -> Rid {
        self.heights.1.rid()
    }

    pub fn draw(&mut self, frame: &Frame, uniforms: &Uniforms) {
        let Frame { plan, settings, .. } = frame;
        let mut is_stale = self.buffer.fit(plan.buffer_size, settings.texture_limit);
        self.buffer.draw_before(frame.views.innermost);
        (self.views).resize_with(plan.views.len(), || {
            ViewPasses::new(&self.buffer, self.heights.1.rid())
        });
        self.has_had_height |= settings.has_sun || settings.has_indoors || frame.has_lows;
        self.has_had_sky |= frame.has_sky;
        is_stale |= self.upload_heights(frame.pictures, settings.texture_limit);
        let pictures = frame
            .pictures
            .iter()
            .zip(Uniforms::height_addresses(frame.pictures));
        for ((passes, view), (picture, heights)) in
            self.views.iter_mut().zip(&plan.views).zip(pictures)
        {
            let is_new =
                passes.choose_shaders(frame, [self.has_had_height, self.has_had_sky], &self.buffer);
            // A sun leaves the lights' culling as it is.
            is_stale |= passes.set_suns(view, picture, settings.texture_limit, is_new);
            let has_changed = passes.upload(picture, settings.texture_limit)
                | passes.set_frame(view, picture, uniforms, heights, is_new);
            is_stale |= passes.set_planes(view, picture) | has_changed;
            if !has_changed {
                continue;
            }
            if let (Some((.., target)), Some(size)) = (&mut passes.cull, picture.cull_size()) {
                target.fit(size, settings.texture_limit);
                target.redraw();
            }
        }
        if is_stale {
            self.buffer.redraw();
        }
    }

    /// Tells whether any had changed.
    fn upload_heights(&mut self, pictures: &[Picture], limit: i32) -> bool {
        let tables = pictures.iter().map(Picture::height_table);
        let revisions: Few<_> = tables.clone().map(|it| it.map(Table::revision)).collect();
        let has_changed = std::mem::replace(&mut self.joined, revisions) != self.joined
            && self.joined.iter().any(Option::is_some);
        if has_changed {
            self.heights.0.join(tables.flatten());
            self.heights.1.update(&self.heights.0, limit);
        }
        has_changed
    }
}

impl ViewPasses {
    fn new(buffer: &Target, height_table: Rid) -> Self {
        let (planes_item, planes_material) = (buffer.new_item(), ShaderMaterial::new_gd());
        Self {
            cells: TableTexture::default(),
            lights: TableTexture::default(),
            lists: TableTexture::default(),
            cookies: CookieTexture::default(),
            sun_table: TableTexture::default(),
            height_table,
            frame: Rows::default(),
            suns: Rows::default(),
            cull: None,
            planes_item,
            planes_material,
            switches: None,
            planes: Default::default(),
        }
    }

    /// Tells whether they are new, and so lack their uniform. They follow the lighter's settings and
    /// not the view's zoom, so that nothing is compiled while the game is played.
    fn choose_shaders(
        &mut self,
        Frame { settings, .. }: &Frame,
        [has_height, has_sky]: [bool; 2],
        buffer: &Target,
    ) -> bool {
        let has_pixels = settings.detail == Detail::Pixels;
        let only_squares = ("TILE_ONLY_SQUARES", settings.tiling.is_square());
        let switches = [
            only_squares,
            ("PIXELS", has_pixels),
            ("RELIEF", settings.has_relief),
            ("SKY", has_sky),
            ("DEEP_WALLS", has_pixels && settings.wall_depth > 1.0),
            ("HEIGHT", has_height),
            ("GROUPS", settings.groups.masks().len() > 1),
        ];
        if self.switches.replace(switches) == Some(switches) {
            return false;
        }
        let mut server = RenderingServer::singleton();
        let planes_material = self.planes_material.clone();
        self.equip(&self.planes_item, planes_material, Kind::Buffer, &switches);
        self.cull = has_pixels.then(|| {
            let mut target = Target::new(Contents::Bytes);
            target.draw_before(buffer.viewport());
            let (item, material) = (target.new_item(), ShaderMaterial::new_gd());
            self.equip(&item, material.clone(), Kind::Cull, &[only_squares]);
            let all = IVec2::new(CULL_ROW_ENTRIES as i32 * BLOCK_SIDE, settings.texture_limit);
            server.canvas_item_add_rect(
                item.rid(),
                Rect2::new(Vector2::ZERO, vector2i(all).to_vector2()),
                Color::WHITE,
            );
            (item, material, target)
        });
        let cull_buffer = self.cull.as_ref().map(|it| it.2.texture().to_variant());
        server.material_set_param(
            self.planes_material.get_rid(),
            "cull_buffer",
            &cull_buffer.unwrap_or_default(),
        );
        true
    }

    /// Has `item` drawn with a shader that reads the tables.
    fn equip(
        &self,
        item: &Item,
        mut material: Gd<ShaderMaterial>,
        kind: Kind,
        switches: &[(&'static str, bool)],
    ) {
        let mut server = RenderingServer::singleton();
        material.set_shader(&shader::get(kind, switches));
        server.canvas_item_set_material(item.rid(), material.get_rid());
        for (name, texture) in [
            ("cell_table", self.cells.rid()),
            ("light_table", self.lights.rid()),
            ("list_table", self.lists.rid()),
            ("cookies", self.cookies.rid()),
            ("sun_table", self.sun_table.rid()),
            ("tile_height_table", self.height_table),
        ] {
            server.material_set_param(material.get_rid(), name, &texture.to_variant());
        }
    }

    /// Uploads the tables that changed, and tells whether any did.
    fn upload(&mut self, picture: &Picture, limit: i32) -> bool {
        let mut has_changed = self.cells.update(picture.cell_table(), limit);
        if let Some((lights, lists, cookies)) = picture.light_tables() {
            has_changed |= self.lights.update(lights, limit) | self.lists.update(lists, limit);
            self.cookies.update(cookies);
        }
        has_changed
    }

    /// Sends the uniform if it changed or the shaders are new, and tells whether it did.
    fn set_frame(
        &mut self,
        view: &ViewPlan,
        picture: &Picture,
        uniforms: &Uniforms,
        heights: f32,
        is_new: bool,
    ) -> bool {
        let is_due = self
            .frame
            .set(uniforms.frame(view, picture, heights).into_iter())
            || is_new;
        let materials = self
            .cull
            .iter()
            .map(|it| &it.1)
            .chain([&self.planes_material]);
        for material in materials.filter(|_| is_due) {
            RenderingServer::singleton().material_set_param(
                material.get_rid(),
                "frame",
                self.frame.value(),
            );
        }
        is_due
    }

    /// Sends the suns and their table if they changed or the shaders are new, and tells whether it did.
    fn set_suns(&mut self, view: &ViewPlan, picture: &Picture, limit: i32, is_new: bool) -> bool {
        let is_due = self.suns.set(Uniforms::suns(view, picture).into_iter()) || is_new;
        if is_due {
            RenderingServer::singleton().material_set_param(
                self.planes_material.get_rid(),
                "suns",
                self.suns.value(),
            );
        }
        is_due
            | picture
                .sun_table()
                .is_some_and(|it| self.sun_table.update(it, limit))
    }

    /// Gives the item a rectangle for each plane, with the plane's number as its U. Tells whether they changed.
    fn set_planes(&mut self, view: &ViewPlan, picture: &Picture) -> bool {
        let (planes, size) = (view.drawn_planes(picture), view.plane_size());
        if std::mem::replace(&mut self.planes, (planes, size)) == (planes, size) {
            return false;
        }
        let mut server = RenderingServer::singleton();
        server.canvas_item_clear(self.planes_item.rid());
        for (number, origin) in planes.into_iter().enumerate() {
            let Some(origin) = origin else { continue };
            let corners = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y]
                .map(|it| vector2i(origin + it * size).to_vector2());
            server.canvas_item_add_primitive(
                self.planes_item.rid(),
                &corners.into(),
                &[Color::WHITE].into(),
                &[Vector2::new(number as f32, 0.0); 4].into(),
                Rid::Invalid,
            );
        }
        true
    }
}
