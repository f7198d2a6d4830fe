//! Converts values between Godot and the core, and refuses those that are out of range.

use godot::classes::OccluderPolygon2D;
use godot::classes::occluder_polygon_2d::CullMode;
use godot::prelude::*;
use tile_lighter_core::fog::Team;
use tile_lighter_core::glam::{DVec2, IVec2, Vec3};
use tile_lighter_core::grid::{CellRect, WORLD};
use tile_lighter_core::limits;
use tile_lighter_core::obstacles::Cull;

/// A value, or the text that says what is wrong with it and what is allowed.
pub type Checked<T> = Result<T, Box<dyn std::error::Error>>;

pub const OFF_MAIN_THREAD: &str =
    "in the tree, only queries work on another thread. Use call_deferred or set_deferred";

/// The check of a value that cannot be wrong.
pub const ANY_VALUE: Checked<()> = Ok(());

/// Runs the body of a method or a setter of the class `C`, and logs its refusal under that `name`.
#[inline]
pub fn guarded<C: GodotClass, T>(name: &str, body: impl FnOnce() -> Checked<T>) -> Option<T> {
    body().map_err(|refusal| refuse::<C>(name, refusal)).ok()
}

#[cold]
fn refuse<C: GodotClass>(name: &str, refusal: Box<dyn std::error::Error>) {
    godot_error!("{}.{name}: {refusal}.", C::class_id());
}

/// The part of `rect` that is within the limits.
pub fn check_rect(rect: Rect2i) -> Checked<CellRect> {
    if rect.size.x < 0 || rect.size.y < 0 {
        return Err(format!(
            "rect has the size {}, but it must not be negative",
            rect.size
        )
        .into());
    }
    let min = ivec2(rect.position);
    let cells = CellRect::new(min, min.saturating_add(ivec2(rect.size)));
    Ok(cells.intersection(WORLD))
}

/// Light has no alpha, so that channel is dropped.
pub fn check_color(color: Color) -> Checked<Vec3> {
    Ok(limits::check_color(rgb(color))?)
}

/// The option at `index`. Each comes with the name of its constant.
pub fn check_choice<T: Copy>(index: i64, options: &[(&str, T)]) -> Checked<T> {
    let option = usize::try_from(index).ok().and_then(|it| options.get(it));
    option.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = options.iter().map(|&(name, _)| name).collect();
        format!(
            "the value is {index}, but must be one of {}",
            names.join(", ")
        )
        .into()
    })
}

pub fn check_integer(name: &str, value: i64, min: i32, max: i32) -> Checked<i32> {
    let narrow = i32::try_from(value)
        .ok()
        .filter(|it| (min..=max).contains(it));
    narrow.ok_or_else(|| format!("{name} is {value}, but must be from {min} to {max}").into())
}

pub fn check_team(team: i64) -> Checked<Team> {
    Ok(check_integer("team", team, 0, Team::MAX.into())? as Team)
}

/// Scripts write all bits as -1 too.
pub fn check_mask(mask: i64) -> Checked<u32> {
    let narrow = u32::try_from(mask).or(i32::try_from(mask).map(i32::cast_unsigned));
    narrow.map_err(|_| format!("the mask is {mask}, but must have at most 32 bits").into())
}

pub fn check_signed(name: &str, value: f64, most: f32) -> Checked<f32> {
    let checked = (value.abs() <= most.into()).then_some(value as f32);
    checked.ok_or_else(|| format!("{name} is {value}, but must be from -{most} to {most}").into())
}

pub fn rgb(color: Color) -> Vec3 {
    Vec3::new(color.r, color.g, color.b)
}

#[inline]
pub fn color(light: Vec3) -> Color {
    Color::from_rgb(light.x, light.y, light.z)
}

#[inline]
pub fn ivec2(cell: Vector2i) -> IVec2 {
    IVec2::new(cell.x, cell.y)
}

#[inline]
pub fn vector2i(cell: IVec2) -> Vector2i {
    Vector2i::new(cell.x, cell.y)
}

#[inline]
pub fn dvec2(point: Vector2) -> DVec2 {
    DVec2::new(point.x.into(), point.y.into())
}

pub fn vector2(point: DVec2) -> Vector2 {
    Vector2::new(point.x as f32, point.y as f32)
}

pub fn cull_of(polygon: &OccluderPolygon2D) -> Cull {
    match polygon.get_cull_mode() {
        CullMode::CLOCKWISE => Cull::Clockwise,
        CullMode::COUNTER_CLOCKWISE => Cull::CounterClockwise,
        _ => Cull::Disabled,
    }
}
