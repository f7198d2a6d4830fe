//! Shares a canvas among its lighters, so that no point is darkened twice.
//!
//! Each makes its claim before a frame is drawn. A floor that lies over another one that is shown claims just the cells of
//! its tiles, and the highest that has a point lights it. Any other lighter claims the rectangle around its tiles. What
//! is left is lit by the one whose rectangle is nearest, and of those that hold it by the smallest.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use godot::classes::{ImageTexture, RenderingServer};
use godot::prelude::*;
use tile_lighter_core::glam::{DAffine2, DVec2, IVec2, Vec4};
use tile_lighter_core::grid::{BitGrid, CHUNK_SIDE, CellRect};
use tile_lighter_core::picture::layout::{
    MAX_TERRITORIES, TABLE_WIDTH_BITS, TERRITORY_AXES, TERRITORY_BOX, TERRITORY_ROWS,
    TERRITORY_TILES,
};

use super::texture::rgba_image;
use super::uniform::Rows;
use crate::lattice::Lattice;
use crate::{Few, lock};

static CLAIMS: Mutex<BTreeMap<InstanceId, Territory>> = Mutex::new(BTreeMap::new());

#[derive(Clone)]
pub struct Territory {
    canvas: Rid,
    /// Lighters that no viewport draws together, as for two teams, do not share.
    visibility_layer: u32,
    /// To pixels along the grid's axes, from the rectangle's centre.
    from_canvas: DAffine2,
    half_size: DVec2,
    centre: DVec2,
    /// For a floor over another: how many lie below it, and its tiles.
    upper_floor: Option<(usize, Arc<FloorTiles>)>,
}

/// A bit for each cell of a floor, which is set if it has a tile.
pub struct FloorTiles {
    /// Whole chunks.
    area: CellRect,
    revision: u64,
    /// Row by row, 32 cells in each.
    texels: Vec<[u8; 4]>,
}

impl FloorTiles {
    /// A larger floor has only this many cells a side around the view. Those of all territories then fit the
    /// smallest texture limit.
    const MOST_SIDE: i32 = 2048;

    /// Reads the `tiles` that lie `within` a rectangle, unless `kept` has just those already. `focus` is a cell in view.
    pub fn of(
        (tiles, revision): (&BitGrid, u64),
        within: CellRect,
        focus: IVec2,
        kept: Option<Arc<Self>>,
    ) -> Arc<Self> {
        const FOCUS_STEP: i32 = 8 * CHUNK_SIDE;
        let mut area = within.blocks(CHUNK_SIDE).scaled(CHUNK_SIDE);
        if area.size().max_element() > Self::MOST_SIDE {
            let centre = focus & -FOCUS_STEP;
            area = area.intersection(CellRect::new(
                centre - Self::MOST_SIDE / 2,
                centre + Self::MOST_SIDE / 2,
            ));
        }
        kept.filter(|it| (it.area, it.revision) == (area, revision))
            .unwrap_or_else(|| {
                let row_texels = (area.size().x / CHUNK_SIDE) as usize;
                let mut texels = vec![[0; 4]; row_texels * area.size().y as usize];
                for (_, chunk) in area.by_chunk() {
                    let column = texels[area.index_of(chunk.min) / CHUNK_SIDE as usize..]
                        .iter_mut()
                        .step_by(row_texels);
                    column
                        .zip(tiles.window(chunk.min))
                        .for_each(|(texel, bits)| *texel = bits.to_le_bytes());
                }
                Arc::new(Self {
                    area,
                    revision,
                    texels,
                })
            })
    }
}

impl Territory {
    /// With no `cells` it is the point where the lighter stands.
    pub fn new(
        lighter: &Node2D,
        lattice: &Lattice,
        cells: CellRect,
        upper_floor: Option<(usize, Arc<FloorTiles>)>,
    ) -> Self {
        let cells = upper_floor.as_ref().map_or(cells, |it| it.1.area);
        let half = cells.size().as_dvec2() / 2.0;
        let centre = if cells.is_empty() {
            crate::input::dvec2(lighter.get_global_position())
        } else {
            lattice
                .cells_to_global()
                .transform_point2(cells.min.as_dvec2() + half)
        };
        let axes = (DAffine2::from_scale(lattice.cell_size()) * lattice.global_to_cells()).matrix2;
        Self {
            canvas: lighter.get_canvas(),
            visibility_layer: lighter.get_visibility_layer(),
            from_canvas: DAffine2::from_mat2_translation(axes, -(axes * centre)),
            half_size: half * lattice.cell_size(),
            centre,
            upper_floor,
        }
    }

    /// `address` is where its tiles start in the texture.
    fn rows(&self, address: usize) -> [Vec4; TERRITORY_ROWS] {
        let mut rows = [Vec4::ZERO; TERRITORY_ROWS];
        rows[TERRITORY_AXES] = Vec4::from_array(self.from_canvas.matrix2.as_mat2().to_cols_array());
        rows[TERRITORY_BOX] = Vec4::from((
            self.from_canvas.translation.as_vec2(),
            self.half_size.as_vec2(),
        ));
        if let Some((_, tiles)) = &self.upper_floor {
            rows[TERRITORY_TILES] = Vec4::from((tiles.area.size().as_vec2(), address as f32, 1.0));
        }
        rows
    }
}

/// Replaces the claim of `lighter`.
pub fn claim(lighter: InstanceId, territory: Option<Territory>) {
    let mut claims = lock(&CLAIMS);
    claims.remove(&lighter);
    claims.extend(territory.map(|it| (lighter, it)));
}

/// What one lighter's overlay knows of its own claim and those of its nearest rivals.
#[derive(Default)]
pub struct Rivals {
    rows: Rows,
    /// How many claims there are, and the place of its own among them.
    count_and_own: Vector2i,
    floors: Few<Arc<FloorTiles>>,
    /// Their bits, end to end.
    texture: Option<Gd<ImageTexture>>,
}

impl Rivals {
    pub fn any(&self) -> bool {
        self.count_and_own.x > 1
    }

    pub fn has_floors(&self) -> bool {
        self.any() && !self.floors.is_empty()
    }

    /// Reads the claims, and tells whether the uniforms have changed.
    pub fn update(&mut self, lighter: InstanceId) -> bool {
        let claims = lock(&CLAIMS);
        let near = nearest_claims(&claims, lighter);
        let mut address = 0;
        let rows = near.iter().flat_map(|(_, it)| {
            let rows = it.rows(address);
            address += it.upper_floor.as_ref().map_or(0, |it| it.1.texels.len());
            rows
        });
        let rows: Vec<_> = rows.collect();
        let own = near
            .iter()
            .position(|it| *it.0 == lighter)
            .unwrap_or_default();
        let count_and_own = Vector2i::new(near.len() as i32, own as i32);
        let mut has_changed = self.rows.set(rows.into_iter())
            | (std::mem::replace(&mut self.count_and_own, count_and_own) != count_and_own);

        let floors = near
            .iter()
            .filter_map(|it| Some(&it.1.upper_floor.as_ref()?.1));
        if !floors
            .clone()
            .map(Arc::as_ptr)
            .eq(self.floors.iter().map(Arc::as_ptr))
        {
            const WIDTH: usize = 1 << TABLE_WIDTH_BITS;
            self.floors = floors.cloned().collect();
            let mut texels: Vec<_> = self
                .floors
                .iter()
                .flat_map(|it| &it.texels)
                .copied()
                .collect();
            texels.resize(texels.len().max(1).next_multiple_of(WIDTH), [0; 4]);
            let image = rgba_image(
                IVec2::new(WIDTH as i32, (texels.len() / WIDTH) as i32),
                &texels,
            );
            (self.texture, has_changed) = (
                image.and_then(|it| ImageTexture::create_from_image(&it)),
                true,
            );
        }
        has_changed
    }

    pub fn write(&self, material: Rid) {
        let mut server = RenderingServer::singleton();
        server.material_set_param(material, "territories", self.rows.value());
        server.material_set_param(
            material,
            "territory_count_and_own",
            &self.count_and_own.to_variant(),
        );
        let texture = self.texture.as_ref().map(|it| it.get_rid().to_variant());
        server.material_set_param(material, "floor_tiles", &texture.unwrap_or_default());
    }
}

/// The claim of `lighter` and those of its nearest rivals, from the one that wins a tie.
fn nearest_claims(
    claims: &BTreeMap<InstanceId, Territory>,
    lighter: InstanceId,
) -> Few<(&InstanceId, &Territory)> {
    let Some(own) = claims.get(&lighter) else {
        return Few::new();
    };
    let is_rival =
        |it: &Territory| it.canvas == own.canvas && it.visibility_layer & own.visibility_layer != 0;
    let mut near: Few<_> = claims.iter().filter(|it| is_rival(it.1)).collect();
    let gap = |it: &Territory| it.centre.distance(own.centre) - it.half_size.length();
    near.sort_by(|a, b| {
        (*a.0 != lighter)
            .cmp(&(*b.0 != lighter))
            .then(gap(a.1).total_cmp(&gap(b.1)))
    });
    near.truncate(MAX_TERRITORIES);
    let area = |it: &Territory| it.half_size.element_product();
    let height = |it: &Territory| Reverse(it.upper_floor.as_ref().map(|it| it.0));
    near.sort_by(|a, b| {
        (height(a.1).cmp(&height(b.1)))
            .then(area(a.1).total_cmp(&area(b.1)))
            .then(a.0.to_i64().cmp(&b.0.to_i64()))
    });
    near
}
