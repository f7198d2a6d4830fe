//! The other libraries, each in its best case: on a map already cropped to the radius.

use coord_2d::{ICoord, UCoord};
use doryen_fov::{FovAlgorithm, FovRecursiveShadowCasting, FovRestrictive, MapData};
use shadowcast::{Context, InputGrid, vision_distance::Circle};
use tile_lighter_core::glam::IVec2;
use tile_lighter_core::grid::CellRect;

use super::maps::Map;

pub fn crop(map: &Map, source: IVec2, radius: i32) -> MapData {
    let area = CellRect::of_cell(source).grown(radius);
    let mut data = MapData::new(area.size().x as usize, area.size().y as usize);
    data.transparent = area.cells().map(|cell| !map.is_wall(cell)).collect();
    data
}

pub enum Peer {
    Recursive(FovRecursiveShadowCasting),
    Restrictive(FovRestrictive),
    Shadowcast(Context<u8>),
}

impl Peer {
    pub const NAMES: [&str; 3] = ["doryen-fov shadowcasting", "doryen-fov MRPAS", "shadowcast"];

    pub fn all() -> [Self; 3] {
        [
            Self::Recursive(FovRecursiveShadowCasting::new()),
            Self::Restrictive(FovRestrictive::new()),
            Self::Shadowcast(Context::default()),
        ]
    }

    /// Fills `data.fov` with what its middle sees.
    #[inline]
    pub fn cast(&mut self, data: &mut MapData) {
        let (side, radius) = (data.width, data.width / 2);
        data.fov.fill(false);
        match self {
            Self::Recursive(it) => it.compute_fov(data, radius, radius, radius, true),
            Self::Restrictive(it) => it.compute_fov(data, radius, radius, radius, true),
            Self::Shadowcast(context) => context.for_each_visible(
                ICoord::new(radius as i32, radius as i32),
                &Cropped { side },
                &data.transparent,
                Circle::new(radius as u32),
                1,
                |at, _, _| data.fov[at.y as usize * side + at.x as usize] = true,
            ),
        }
    }
}

struct Cropped {
    side: usize,
}

impl InputGrid for Cropped {
    type Grid = Vec<bool>;
    type Opacity = u8;

    fn size(&self, _: &Self::Grid) -> UCoord {
        UCoord::new(self.side as u32, self.side as u32)
    }

    fn get_opacity(&self, transparent: &Self::Grid, at: ICoord) -> u8 {
        u8::from(!transparent[at.y as usize * self.side + at.x as usize])
    }
}
