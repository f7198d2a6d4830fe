//! Lays a light whose lengths are in its node's own pixels on the grid.

use tile_lighter_core::glam::{Mat2, Vec2};
use tile_lighter_core::light::{Falloff, Light, Shape};
use tile_lighter_core::limits::MAX_RADIUS;

/// A light that is squeezed thinner than this share of its length is off.
const THINNEST: f32 = 1.0 / 1024.0;

/// From the grid to a light's own space, and the centre of its shape in that.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub axes: Mat2,
    pub centre: Vec2,
}

/// Puts the lengths of `light` in cells, with a radius that holds all of its shape. `to_cells` takes its
/// pixels to the grid, and its shape is moved by `offset` and then narrowed to `aspect`. Gives a stretch,
/// unless the radius alone says it all.
pub fn convert(light: &mut Light, to_cells: Mat2, offset: Vec2, aspect: Vec2) -> Option<Stretch> {
    let shape_to_cells = to_cells * Mat2::from_diagonal(aspect);
    let [longest, shortest] = singular_values(shape_to_cells);
    if !shortest.is_normal() || shortest < THINNEST * longest {
        (light.radius, light.color, light.shadow_color) = Default::default();
        return None;
    }
    let shift = to_cells * offset;
    let (spread, shift_length) = match light.shape {
        Shape::Circle | Shape::Diamond => (longest, shift.length()),
        // Among six-sided cells, a light reaches no further than a disc.
        Shape::Square if !light.tiling.is_square() => {
            (longest * std::f32::consts::SQRT_2, shift.length())
        }
        Shape::Square => (
            (shape_to_cells.abs() * Vec2::ONE).max_element(),
            shift.abs().max_element(),
        ),
    };
    let cells_a_pixel = spread + shift_length / light.radius.max(1.0);
    let in_cells = |pixels: f32| (pixels * cells_a_pixel).min(MAX_RADIUS as f32);
    light.radius = in_cells(light.radius);
    if let Falloff::Smooth { inner_radius } = &mut light.falloff {
        *inner_radius = in_cells(*inner_radius);
    }
    let mean_scale = to_cells.determinant().abs().sqrt();
    for length in [&mut light.height, &mut light.source_radius] {
        *length = (*length * mean_scale).min(MAX_RADIUS as f32);
    }
    let axes = shape_to_cells.inverse() * cells_a_pixel;
    let is_even =
        light.shape == Shape::Circle && shortest > 0.999 * longest && offset == Vec2::ZERO;
    (!is_even).then_some(Stretch {
        axes,
        centre: axes * shift,
    })
}

/// The most and the least that `matrix` stretches any direction.
fn singular_values(matrix: Mat2) -> [f32; 2] {
    let [a, b, c, d] = matrix.to_cols_array();
    let (turning, mirroring) = ((a + d).hypot(b - c) / 2.0, (a - d).hypot(b + c) / 2.0);
    [turning + mirroring, (turning - mirroring).abs()]
}
