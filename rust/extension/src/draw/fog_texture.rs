//! A texture with a texel for each tile, which follows a fog.

use godot::classes::ImageTexture;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use tile_lighter_core::fog::{Fog, Team, Visibility};
use tile_lighter_core::glam::IVec2;
use tile_lighter_core::grid::{CHUNK_SIDE, CellRect, ChunkBits, cells_of_rows};

use super::texture::rgba_image;
use crate::input::ivec2;
use crate::lattice::Layout;

pub struct FogTexture {
    /// The game owns it.
    texture: InstanceId,
    rect: Rect2i,
    texels: Vec<[u8; 4]>,
    /// What the texels were painted with. The colours are those of unseen, remembered and visible cells.
    look: Option<(Layout, [[u8; 4]; 3])>,
    /// The team and the version of the fog that they show.
    shown: Option<(Team, u64)>,
    /// Its explored and its visible cells, so that only the texels which differ are painted again.
    chunks: FxHashMap<IVec2, [ChunkBits; 2]>,
}

impl FogTexture {
    /// It is empty until it is updated.
    pub fn new(rect: Rect2i) -> (Self, Gd<ImageTexture>) {
        let texture = ImageTexture::new_gd();
        let live = Self {
            texture: texture.instance_id(),
            rect,
            texels: Vec::new(),
            look: None,
            shown: None,
            chunks: FxHashMap::default(),
        };
        (live, texture)
    }

    pub fn rect(&self) -> Rect2i {
        self.rect
    }

    /// Unless the game has let go of it.
    pub fn texture(&self) -> Option<Gd<ImageTexture>> {
        Gd::try_from_instance_id(self.texture).ok()
    }

    pub fn update(&mut self, team: Team, fog: &Fog, layout: Layout, colors: [Color; 3]) {
        let (tiles, colors) = (
            CellRect::new(ivec2(self.rect.position), ivec2(self.rect.end())),
            colors.map(|it| [it.r8(), it.g8(), it.b8(), u8::MAX]),
        );
        let (is_new, mut has_changed) = (
            self.look.is_none(),
            self.look.replace((layout, colors)) != Some((layout, colors)),
        );
        if has_changed {
            self.texels = vec![colors[0]; tiles.area() as usize];
            self.chunks.clear();
        }
        if self.shown.replace((team, fog.version())) == Some((team, fog.version())) && !has_changed
        {
            return;
        }
        for chunk in layout.cells_around(tiles).blocks(CHUNK_SIDE).cells() {
            let [explored, visible] = [fog.explored(), fog.visible()].map(|it| it.rows_of(chunk));
            let before = self.chunks.get(&chunk).copied().unwrap_or_default();
            if before == [explored, visible] {
                continue;
            }
            self.chunks.insert(chunk, [explored, visible]);
            let differing: ChunkBits =
                std::array::from_fn(|y| explored[y] ^ before[0][y] | visible[y] ^ before[1][y]);
            for cell in cells_of_rows(chunk * CHUNK_SIDE, &differing)
                .filter(|&it| tiles.contains(layout.tile_of(it)))
            {
                self.texels[tiles.index_of(layout.tile_of(cell))] = match fog.visibility(cell) {
                    Visibility::Unseen => colors[0],
                    Visibility::Remembered => colors[1],
                    Visibility::Visible => colors[2],
                };
                has_changed = true;
            }
        }
        if has_changed
            && let Some((mut texture, image)) =
                self.texture().zip(rgba_image(tiles.size(), &self.texels))
        {
            if is_new {
                texture.set_image(&image)
            } else {
                texture.update(&image)
            }
        }
    }
}
