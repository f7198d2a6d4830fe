//! What each viewport shows of the grid.

use godot::classes::{RenderingServer, SubViewport, Viewport};
use godot::prelude::*;
use tile_lighter_core::glam::{DAffine2, DMat2, DVec2, Vec4};
use tile_lighter_core::grid::CellRect;
use tile_lighter_core::limits::{MAX_CELL, MAX_RADIUS};
use tile_lighter_core::picture::{Detail, Framing, TEXELS_A_CELL};
use tile_lighter_core::shadow::MAX_PIXEL_RADIUS;

use super::uploads::Start;
use super::{Blend, Look};
use crate::Few;
use crate::input::dvec2;
use crate::lattice::{Lattice, affine};
use crate::tree::Role;
use crate::world::World;

/// As in `view.gdshaderinc`.
const MAX_VIEWS: usize = 16;
/// A view's cells are rounded out to squares of this side, so a slow pan seldom repaints them.
const SNAP: i32 = 4;
/// With more pairs of a light and a cell than this, the views' lists would outgrow a texture.
const MAX_LISTED: u64 = 2 << 20;

/// The cells beyond the view in which the feet of a tall item can stand.
const TALLEST: f64 = 8.0;

pub struct View {
    pub framing: Framing,
    /// Whether the viewport holds linear colour.
    pub is_linear: bool,
    /// The centre and half size of the box around the view, on the canvas.
    on_canvas: [DVec2; 2],
    /// From the canvas to the cells or blocks of the framing.
    to_frame: DAffine2,
    /// The least width of a cell on the screen.
    cell_pixels: f64,
    /// If light is snapped to texels.
    pub cells_to_texels: Option<DMat2>,
}

impl View {
    pub fn all(lighter: &Gd<Node2D>, world: &World, look: &Look) -> Few<Self> {
        let of = |(viewport, canvas)| Self::of(&viewport, canvas, world, look);
        let mut views: Few<_> = viewports(lighter, world)
            .into_iter()
            .filter_map(of)
            .take(MAX_VIEWS)
            .collect();
        let mut listed = 0;
        for framing in views
            .iter_mut()
            .map(|it| &mut it.framing)
            .filter(|it| it.has_lists())
        {
            listed += world.scene.light_cell_pairs(framing.area);
            if listed > MAX_LISTED {
                framing.for_materials = false;
                framing.detail = if framing.detail == Detail::Pixels {
                    Detail::Smooth
                } else {
                    framing.detail
                };
            }
        }
        views
    }

    fn of(
        viewport: &Gd<Viewport>,
        canvas: Transform2D,
        world: &World,
        look: &Look,
    ) -> Option<Self> {
        let lattice = world.lattice();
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
        let cell = Lattice::new(to_pixels * lattice.cells_to_global());
        let cell_pixels =
            cell.cells_to_global().matrix2.determinant().abs() / cell.cell_size().max_element();
        let is_near = cell_pixels >= TEXELS_A_CELL.into();
        let cells_to_texels = look.cells_to_texels(lattice).filter(|_| is_near);
        let mut framing = Framing {
            area: CellRect::EMPTY,
            detail: if is_near {
                look.detail
            } else {
                blocks_for(cell_pixels)
            },
            ambient: look.drawn_tone().ambient,
            max_brightness: look.drawn_tone().max_brightness,
            for_materials: is_near && look.blend != Blend::Over && !world.materials.is_empty(),
            // Bands would show the small errors of the sums as wavy lines.
            sums_even_light: look.blend != Blend::Material && look.tone.bands == 0,
            shows_fog: look.fog.is_some(),
        };
        let side = framing.block_side();
        let texel = cells_to_texels.map_or(DVec2::ZERO, |it| it.inverse().abs() * DVec2::ONE);
        let reach = reach
            + texel
            + if world.materials.has_tall() {
                TALLEST
            } else {
                0.0
            };
        let lit = DVec2::splat(f64::from(MAX_CELL + 2 * MAX_RADIUS));
        let [min, max] =
            [centre - reach, centre + reach].map(|it| it.clamp(-lit, lit).floor().as_ivec2());
        let squares = CellRect::new(min, max + 1).grown(side).blocks(SNAP * side);
        framing.area = squares.scaled(SNAP * side);
        Some(Self {
            framing,
            is_linear: viewport.is_using_hdr_2d()
                && RenderingServer::singleton().get_current_rendering_method()
                    != "gl_compatibility",
            on_canvas: box_in(to_canvas),
            to_frame: DAffine2::from_scale(DVec2::splat(1.0 / f64::from(side)))
                * DAffine2::from_translation(-framing.area.min.as_dvec2())
                * lattice.global_to_cells(),
            cell_pixels,
            cells_to_texels,
        })
    }

    /// Its rows of the uniform `tile_data`.
    pub fn rows(&self, start: Start) -> [Vec4; 6] {
        let Framing { area, detail, .. } = self.framing;
        let (mut to_frame, mut from_texels) = (self.to_frame, DAffine2::ZERO);
        if let Some(axes) = self.cells_to_texels {
            let to_texels =
                DAffine2::from_mat2_translation(axes, (axes * area.min.as_dvec2()).fract_gl());
            (to_frame, from_texels) = (to_texels * to_frame, to_texels.inverse());
        }
        let size = (area.size() / self.framing.block_side()).as_dvec2();
        let blur = if self.cells_to_texels.is_some() {
            0.0
        } else {
            (0.5 / self.cell_pixels).min(MAX_PIXEL_RADIUS.into())
        };

        [
            self.on_canvas,
            [to_frame.matrix2.x_axis, to_frame.matrix2.y_axis],
            [to_frame.translation, from_texels.translation],
            [
                DVec2::new(start.row.into(), self.framing.block_texels().into()),
                DVec2::new(self.is_linear.into(), blur),
            ],
            [
                DVec2::new(start.header.map_or(-1.0, |it| it as f64), size.x),
                DVec2::new((detail == Detail::Pixels).into(), size.y),
            ],
            [from_texels.matrix2.x_axis, from_texels.matrix2.y_axis],
        ]
        .map(|[first, second]| (first.as_vec2(), second.as_vec2()).into())
    }
}

/// No finer than the screen can show, so that the cost stays bounded however far a view zooms out.
fn blocks_for(cell_pixels: f64) -> Detail {
    let side = if cell_pixels >= 0.99 {
        1.0
    } else {
        (2.0 / cell_pixels).min(MAX_CELL.into())
    };
    Detail::Blocks((side as u32).next_power_of_two() as i32)
}

/// Each viewport that shows the lighter's canvas, with that canvas's transform in it.
fn viewports(lighter: &Gd<Node2D>, world: &World) -> Few<(Gd<Viewport>, Transform2D)> {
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
