//! What each viewport shows of the grid.

use godot::classes::{RenderingServer, SubViewport, Viewport};
use godot::prelude::*;
use tile_lighter_core::glam::{DAffine2, DVec2, IVec2};
use tile_lighter_core::grid::CellRect;
use tile_lighter_core::limits::{MAX_CELL, MAX_RADIUS};
use tile_lighter_core::picture::{Detail, Framing, TEXELS_A_CELL};

use super::{Blend, Look, Style};
use crate::input::dvec2;
use crate::lattice::{Lattice, affine};
use crate::tree::Role;
use crate::world::World;

/// As in `view.gdshaderinc`.
pub const MAX_VIEWS: usize = 16;
/// A view's cells are rounded out to squares of this side, so a slow pan seldom repaints them.
const SNAP: i32 = 4;

pub struct View {
    pub framing: Framing,
    /// Whether the viewport holds linear colour.
    pub is_linear: bool,
    /// The centre and half size of the box around the view, on the canvas.
    signature: [DVec2; 2],
    /// From the canvas to the cells or blocks of the framing.
    to_frame: DAffine2,
}

impl View {
    pub fn all(lighter: &Gd<Node2D>, world: &World, look: Look) -> Vec<Self> {
        let of = |(viewport, canvas)| Self::of(&viewport, canvas, world.lattice(), look);
        viewports(lighter, world)
            .into_iter()
            .filter_map(of)
            .take(MAX_VIEWS)
            .collect()
    }

    fn of(
        viewport: &Gd<Viewport>,
        canvas: Transform2D,
        lattice: &Lattice,
        look: Look,
    ) -> Option<Self> {
        let to_pixels = affine(viewport.get_final_transform() * canvas);
        let (screen, to_screen) = match viewport.clone().try_cast::<SubViewport>() {
            Ok(sub) => (sub.get_size().to_vector2(), to_pixels),
            // A window's final transform also places the picture between black bars.
            Err(window) => (
                window.get_visible_rect().size,
                affine(window.get_global_canvas_transform() * canvas),
            ),
        };
        let (half, to_canvas) = (
            dvec2(screen) / 2.0,
            Lattice::new(to_screen).global_to_cells(),
        );
        let box_in = |space: DAffine2| [space.transform_point2(half), space.matrix2.abs() * half];
        let [centre, reach] = box_in(lattice.global_to_cells() * to_canvas);
        if !(centre + reach).is_finite() {
            return None;
        }
        let lit = DVec2::splat(f64::from(MAX_CELL + 2 * MAX_RADIUS));
        let [min, max] =
            [centre - reach, centre + reach].map(|it| it.clamp(-lit, lit).floor().as_ivec2());

        let cell = (to_pixels * lattice.cells_to_global()).matrix2;
        let detail = detail_for(
            look.style,
            cell.determinant().abs() / cell.x_axis.length().max(cell.y_axis.length()),
        );
        let side = if let Detail::Blocks(side) = detail {
            side
        } else {
            1
        };
        let squares = CellRect::new(min, max + 1).grown(side).blocks(SNAP * side);
        let area = CellRect::new(squares.min * SNAP * side, squares.max * SNAP * side);
        let to_frame = DAffine2::from_scale(DVec2::splat(1.0 / f64::from(side)))
            * DAffine2::from_translation(-area.min.as_dvec2())
            * lattice.global_to_cells();
        let is_linear = viewport.is_using_hdr_2d()
            && RenderingServer::singleton().get_current_rendering_method() != "gl_compatibility";
        Some(Self {
            framing: Framing {
                area,
                detail,
                with_ambient: look.blend != Blend::Over,
            },
            is_linear,
            signature: box_in(to_canvas),
            to_frame,
        })
    }

    /// The rows of `tile_views`, for a picture that starts at row `top` of the atlas.
    pub fn uniform(&self, top: i32) -> [Vector4; 4] {
        let texels = if self.framing.detail == Detail::Smooth {
            TEXELS_A_CELL
        } else {
            1
        };
        let DAffine2 {
            matrix2,
            translation,
        } = self.to_frame;
        [
            self.signature,
            [matrix2.x_axis, matrix2.y_axis],
            [translation, (self.framing.size() / texels).as_dvec2()],
            [
                IVec2::new(top, texels).as_dvec2(),
                DVec2::new(self.is_linear.into(), 0.0),
            ],
        ]
        .map(|[a, b]| Vector4::new(a.x as f32, a.y as f32, b.x as f32, b.y as f32))
    }
}

/// No finer than the screen can show, so that the cost stays bounded however far a view zooms out.
fn detail_for(style: Style, cell_pixels: f64) -> Detail {
    if style == Style::Smooth && cell_pixels >= TEXELS_A_CELL.into() {
        Detail::Smooth
    } else if cell_pixels >= 0.99 {
        Detail::Blocks(1)
    } else {
        Detail::Blocks(((2.0 / cell_pixels).min(MAX_CELL.into()) as u32).next_power_of_two() as i32)
    }
}

/// Each viewport that shows the lighter's canvas, with that canvas's transform in it.
pub fn viewports(lighter: &Gd<Node2D>, world: &World) -> Vec<(Gd<Viewport>, Transform2D)> {
    if let Some(layer) = lighter.get_canvas_layer_node() {
        let custom = layer
            .get_custom_viewport()
            .and_then(|it| it.try_cast().ok());
        let viewport = custom.or_else(|| lighter.get_viewport());
        return viewport
            .map(|it| (it, layer.get_final_transform()))
            .into_iter()
            .collect();
    }
    let canvas = lighter.get_canvas();
    let mut viewports = world.present::<Viewport>(Role::Viewport);
    viewports.retain(|it| {
        it.find_world_2d()
            .is_some_and(|world| world.get_canvas() == canvas)
    });
    viewports.sort_by_key(|it| it.instance_id().to_i64());
    viewports
        .into_iter()
        .map(|it| (it.clone(), it.get_canvas_transform()))
        .collect()
}
