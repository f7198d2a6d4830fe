use godot::classes::image::Format;
use godot::prelude::*;
use tile_lighter_core::glam::{IVec2, Vec4};
use tile_lighter_core::picture::{LIST_WIDTH, Picture, Tables};
use tile_lighter_core::scene::Scene;

use super::texture::Texture;
use super::view::View;

/// Where one view's picture starts in the textures.
#[derive(Clone, Copy, Default)]
pub struct Start {
    pub row: i32,
    pub header: Option<usize>,
}

/// The pictures of all views, one after the other in the same textures.
#[derive(Default)]
pub struct Uploads {
    pictures: Vec<Picture>,
    starts: Vec<Start>,
    tables: Tables,
    texels: Vec<[u8; 4]>,
    lists: Vec<Vec4>,
    cell_texture: Texture,
    list_texture: Texture,
    table_texture: Texture,
}

impl Uploads {
    /// Each with the name of its uniform.
    pub fn textures(&self) -> [(&'static str, Rid); 3] {
        [
            ("tile_cell_light", self.cell_texture.rid()),
            ("tile_lists", self.list_texture.rid()),
            ("tile_tables", self.table_texture.rid()),
        ]
    }

    pub fn cell_texture_size(&self) -> IVec2 {
        self.cell_texture.size()
    }

    pub fn starts(&self) -> &[Start] {
        &self.starts
    }

    /// Paints what changed, uploads the textures if any of that is in view, and tells whether it did.
    pub fn update(&mut self, scene: &mut Scene, views: &[View]) -> bool {
        if self.tables.drop_stale() || views.len() != self.pictures.len() {
            self.pictures = vec![Picture::default(); views.len()];
        }

        let mut has_painted = false;
        for (number, (picture, view)) in self.pictures.iter_mut().zip(views).enumerate() {
            has_painted |= picture.update(scene, view.framing, number, &mut self.tables);
        }
        if has_painted {
            self.upload(views);
        }
        has_painted
    }

    fn upload(&mut self, views: &[View]) {
        let sizes = views.iter().map(|it| it.framing.size());
        let size = self
            .cell_texture
            .size_for(sizes.fold(IVec2::ZERO, |all, it| {
                IVec2::new(all.x.max(it.x), all.y + it.y)
            }));
        self.texels.resize(size.element_product() as usize, [0; 4]);
        self.starts.clear();
        self.lists.clear();
        let (mut rows, mut row) = (self.texels.chunks_mut(size.x as usize), 0);
        for (picture, View { framing, .. }) in self.pictures.iter().zip(views) {
            self.starts.push(Start {
                row,
                header: framing.has_lists().then_some(self.lists.len()),
            });
            picture.write_lists(&mut self.lists);
            for (from, to) in picture
                .texels()
                .chunks(framing.size().x as usize)
                .zip(&mut rows)
            {
                to[..from.len()].copy_from_slice(from);
                row += 1;
            }
        }
        self.cell_texture
            .upload(size, Format::RGBA8, self.texels.as_flattened());
        if !self.lists.is_empty() {
            let rows = self.lists.len().div_ceil(LIST_WIDTH) as i32;
            let size = self
                .list_texture
                .size_for(IVec2::new(1, rows))
                .with_x(LIST_WIDTH as i32);
            self.lists
                .resize(size.element_product() as usize, Vec4::ZERO);
            self.list_texture
                .upload(size, Format::RGBAF, bytemuck::cast_slice(&self.lists));
        }
        if let Some((size, texels)) = self.tables.take_changed() {
            self.table_texture.upload_as_halves(size, texels);
        }
    }
}
