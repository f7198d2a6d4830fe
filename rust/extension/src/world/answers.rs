//! What is lit, what blocks, and what is in sight.

use godot::prelude::*;
use tile_lighter_core::flood::LampId;
use tile_lighter_core::glam::{DVec2, IVec2, Vec3};
use tile_lighter_core::grid::{BitGrid, CellRect, cell_at, chunk_of};
use tile_lighter_core::light::LightId;
use tile_lighter_core::scene::Scene;
use tile_lighter_core::sight::CellSet;

use super::Reader;
use super::freshness::Need;
use crate::draw::Look;
use crate::input::Checked;

impl Reader<'_> {
    /// The cell of the grid that a script calls `tile`.
    #[inline]
    pub fn cell(&mut self, tile: Vector2i) -> Checked<IVec2> {
        self.lattice().cell(tile)
    }

    /// With the ambient light.
    #[inline]
    pub fn cell_light(&mut self, cell: IVec2) -> Vec3 {
        let need = Need::Light(chunk_of(cell));
        match self.scene(need).known_cell_light(cell) {
            Some(light) => light,
            None => self.world.timed(|it| it.scene.cell_light(cell)),
        }
    }

    pub fn flood_level(&mut self, cell: IVec2) -> u8 {
        self.scene(Need::Light(chunk_of(cell))).flood_level(cell)
    }

    /// The light that is drawn at `position`, less that of some lights and lamps.
    pub fn light_at(
        &mut self,
        position: DVec2,
        look: &Look,
        lights: &[LightId],
        lamps: &[LampId],
    ) -> Vec3 {
        let position = look.snap(position, self.lattice());
        self.scene(Need::Light(chunk_of(cell_at(position))));
        let mut sampler = std::mem::take(&mut self.world.sampler);
        let mut sample = |scene: &mut Scene, lamps| {
            scene.without(lights, lamps, |it| {
                sampler.light_at(it, position, look.detail, &look.tone)
            })
        };
        let light = if self.may_read_tree && self.world.floor.is_linked() && !lamps.is_empty() {
            self.world.without_lamps(lamps, |it| sample(it, &[]))
        } else {
            sample(&mut self.world.scene, lamps)
        };
        self.world.sampler = sampler;
        light
    }

    /// The obstacles, which are right within `area`.
    pub fn obstacles_in(&mut self, area: CellRect) -> &BitGrid {
        self.scene(Need::Obstacles(area)).obstacles().cells()
    }

    pub fn all_obstacles(&mut self) -> &BitGrid {
        self.scene(Need::AllTiles).obstacles().cells()
    }

    #[inline]
    pub fn has_line_of_sight(&mut self, from: IVec2, to: IVec2) -> bool {
        along_line(from, to, |area| _ = self.scene(Need::Obstacles(area)));
        self.world.scene.has_line_of_sight(from, to)
    }

    pub fn visible_cells(&mut self, cell: IVec2, radius: f32) -> &CellSet {
        let extent = self.lattice().layout.tiling.extent(radius);
        self.scene(Need::View(cell, extent as i32))
            .visible_cells(cell, radius)
    }

    /// Whether some viewer reveals fog.
    pub fn reveals_fog(&mut self) -> bool {
        self.scene(Need::NoTiles).viewers().any(|it| it.reveals_fog)
    }

    /// The tile at a global point that blocks light, and else the topmost, with whether it blocks.
    #[cfg(feature = "editor")]
    pub fn tile_at(
        &mut self,
        point: Vector2,
    ) -> Option<(
        Gd<godot::classes::TileSet>,
        Gd<godot::classes::TileData>,
        bool,
    )> {
        self.scene(Need::NoTiles);
        self.world.tiles.tile_at(point)
    }

    /// The members that chose this lighter from a canvas with other coordinates.
    pub fn members_drawn_elsewhere(&mut self) -> Vec<Gd<Node2D>> {
        self.scene(Need::NoTiles);
        let frame_of = |node: &Gd<Node2D>| {
            (node.get_canvas_layer_node()).map_or((true, Transform2D::IDENTITY), |it| {
                (it.is_following_viewport(), it.get_transform())
            })
        };
        let nodes = self.world.members.all.values().map(|it| &it.node);
        let own = frame_of(&self.world.lighter);
        nodes.filter(|it| frame_of(it) != own).cloned().collect()
    }

    /// The layers, tiles and occluders that should block light and do not, each with its fix.
    pub fn obstacle_warnings(&mut self) -> Vec<String> {
        self.scene(Need::NoTiles);
        let mut warnings = self.world.tiles.faults().to_vec();
        let advice = self
            .world
            .tiles
            .advice()
            .filter(|_| self.world.occluders.is_empty());
        warnings.extend(advice.map(String::from));
        warnings.extend(self.world.tiles.doubts(&self.world.lighter));
        warnings.extend(self.world.occluders.warnings());
        warnings
    }
}

/// Visits small rectangles that hold every cell which the line between two cells touches.
#[inline]
fn along_line(from: IVec2, to: IVec2, mut visit: impl FnMut(CellRect)) {
    let pieces = (to - from).abs().max_element() / 32 + 1;
    if pieces == 1 {
        return visit(CellRect::new(from.min(to), from.max(to) + 1));
    }
    let cell = |piece: i32| {
        let share = (to - from).as_i64vec2() * i64::from(piece) / i64::from(pieces);
        CellRect::of_cell(from + share.as_ivec2())
    };
    (0..pieces).for_each(|piece| visit(cell(piece).union(cell(piece + 1)).grown(1)));
}
