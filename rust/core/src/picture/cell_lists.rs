//! The list of lights of each cell, in the form that `light.gdshaderinc` reads.

use glam::{IVec2, Vec2, Vec3, Vec4};

use super::Tables;
use crate::grid::CellRect;
use crate::light::{Falloff, Light};
use crate::obstacles::Obstacles;
use crate::shadow::{Edge, RoundShadow};

/// The width of the texture of lists.
pub const LIST_WIDTH: usize = 1024;

const HAS_DETAILS: u32 = 4;
const HAS_SIBLING: u32 = 8;
const ONE_BLOCKER: u32 = 16;
const FALLOFF_BY_CORNERS: f32 = -1.0;

/// What all the entries of one light share.
#[derive(Clone, Copy)]
pub struct Source {
    radius: f32,
    code: u32,
    color: Vec4,
    height: f32,
    falloff_value: f32,
}

impl Source {
    pub fn new(
        light: &Light,
        source_radius: f32,
        for_materials: bool,
        tables: &mut Tables,
    ) -> Self {
        let (falloff, falloff_value) = match &light.falloff {
            Falloff::Linear => (0, 0.0),
            Falloff::None => (1, 0.0),
            Falloff::Smooth { inner_radius } => (2 | HAS_DETAILS, *inner_radius),
            Falloff::Curve(curve) => (3 | HAS_DETAILS, tables.row_of(curve) as f32),
        };
        Self {
            radius: light.radius.max(1e-4),
            code: falloff | if for_materials { HAS_DETAILS } else { 0 },
            color: light.color.extend(source_radius),
            height: light.height,
            falloff_value,
        }
    }
}

/// The texels of some entries.
#[derive(Clone, Debug, Default)]
pub struct Entries(Vec<Vec4>);

impl Entries {
    /// Adds a part of a light. `corner` is the cell's top left, from the light.
    #[inline]
    pub fn add_part<'a>(
        &mut self,
        source: &Source,
        corner: Vec2,
        face: Option<&Edge>,
        blockers: impl ExactSizeIterator<Item = &'a Edge>,
        rounds: &[&RoundShadow],
        has_sibling: bool,
    ) {
        let mut code = source.code + ONE_BLOCKER * blockers.len() as u32;
        code |= if has_sibling { HAS_SIBLING } else { 0 };
        code |= if face.is_some() || !rounds.is_empty() {
            HAS_DETAILS
        } else {
            0
        };
        self.0.extend([
            Vec4::new(corner.x, corner.y, source.radius, code as f32),
            source.color,
        ]);
        if code & HAS_DETAILS != 0 {
            let depth = face.map_or(0.0, |it| it.depth);
            self.0.push(Vec4::new(
                source.height,
                source.falloff_value,
                rounds.len() as f32,
                depth,
            ));
        }
        (self.0).extend(face.map(|it| texel_of(it.start, it.end)));
        (self.0).extend(blockers.map(|it| texel_of(it.start, it.end)));
        for RoundShadow { centre, round, .. } in rounds {
            self.0.extend([
                texel_of(*centre, Vec2::X * round.radius),
                Vec4::new(round.opacity, round.smoothness, 0.0, 0.0),
            ]);
        }
    }

    /// Adds a light whose strength is given at the cell's corners.
    pub fn add_blended(&mut self, light: &Light, corner: Vec2, strengths: Vec4) {
        self.0.extend([
            Vec4::new(corner.x, corner.y, 1.0, HAS_DETAILS as f32),
            light.color.extend(0.0),
            Vec4::new(light.height, 0.0, 0.0, FALLOFF_BY_CORNERS),
            strengths,
        ]);
    }
}

#[derive(Clone, Debug, Default)]
pub struct CellList {
    /// The polygons in the cell, if an entry needs them.
    outline: Vec<Vec4>,
    /// The lights that the picture's texels do not have.
    pub exact: Entries,
    /// Those that they have, for materials.
    pub summed: Entries,
    /// The ambient light, and what comes from no direction.
    undirected: Vec3,
}

impl CellList {
    pub fn reset(&mut self, undirected: Vec3) {
        self.outline.clear();
        self.exact.0.clear();
        self.summed.0.clear();
        self.undirected = undirected;
    }

    /// Adds what tells whether a point of `cell` is inside a polygon: the winding number of one
    /// point, and the edges that the way from there can cross.
    pub fn add_outline(&mut self, obstacles: &Obstacles, cell: IVec2) {
        // On no edge that a person would draw.
        const START: Vec2 = Vec2::new(0.472_656_25, 0.542_968_75);
        if !self.outline.is_empty() {
            return;
        }
        self.outline.push(Vec4::ZERO);
        let mut winding = 0.0;
        obstacles.each_shape(CellRect::of_cell(cell), |_, shape| {
            let offset = (shape.anchor - cell).as_vec2();
            for (start, end) in shape.outline.edges().filter(|_| shape.outline.is_closed()) {
                let (start, end) = (start + offset, end + offset);
                let side = (end - start).perp_dot(START - start).signum();
                if (start.y <= START.y) != (end.y <= START.y) && side == (end.y - start.y).signum()
                {
                    winding += side;
                }
                if (start.min(end).cmplt(Vec2::ONE) & start.max(end).cmpgt(Vec2::ZERO)).all() {
                    self.outline.push(texel_of(start, end));
                }
            }
        });
        self.outline[0] = texel_of(START, Vec2::new(winding, (self.outline.len() - 1) as f32));
    }
}

#[derive(Clone, Debug, Default)]
pub struct CellLists {
    area: CellRect,
    cells: Vec<CellList>,
}

impl CellLists {
    pub fn reframe(&mut self, area: CellRect) {
        self.area = area;
        self.cells
            .resize_with(area.area() as usize, CellList::default);
    }

    #[inline]
    pub fn of(&mut self, cell: IVec2) -> &mut CellList {
        &mut self.cells[self.area.index_of(cell)]
    }

    pub fn write(&self, out: &mut Vec<Vec4>) {
        let headers = out.len();
        out.resize(headers + self.cells.len(), Vec4::ZERO);
        for (
            index,
            CellList {
                outline,
                exact,
                summed,
                undirected,
            },
        ) in self.cells.iter().enumerate()
        {
            // Some phones keep only half floats, so the place is given as two small numbers.
            let (column, row) = (out.len() % LIST_WIDTH, out.len() / LIST_WIDTH);
            let column = if outline.is_empty() {
                column
            } else {
                column + LIST_WIDTH
            };
            out[headers + index] = [column, row, exact.0.len(), summed.0.len()]
                .map(|it| it as f32)
                .into();
            for texels in [outline, &exact.0, &summed.0] {
                out.extend_from_slice(texels);
            }
            out.push(undirected.extend(0.0));
        }
    }
}

#[inline]
fn texel_of(first: Vec2, second: Vec2) -> Vec4 {
    Vec4::new(first.x, first.y, second.x, second.y)
}
