// Suns, and the ambient light indoors and out. The core crate's light/sun.rs and picture/point.rs have the same.

#include "cells.gdshaderinc"
#include "ridges.gdshaderinc"
#include "heights.gdshaderinc"

uniform vec4 suns[TILE_MAX_SUNS * TILE_SUN_ROWS];
uniform sampler2D sun_table : filter_nearest, repeat_disable;

vec4 read_suns(int address) {
	return texelFetch(sun_table, tile_texel_at(address), 0);
}

float elevation_at(ivec2 cell, vec2 in_cell) {
	return HEIGHT_TABLE < 0 ? 0.0 : tile_elevation_in(ivec2(HEIGHT_TABLE, FRAME_SIZE.x), cell, in_cell);
}

// The share of the sun whose rows start at `sun` that falls on a point at this `elevation`. It raises `shadow_top`
// to how high the shadow would reach on a face there.
float sun_share(int sun, ivec2 cell, vec2 in_cell, float elevation, float blur, inout float shadow_top) {
	vec4 course = suns[sun + TILE_SUN_COURSE];
	vec4 shadows = suns[sun + TILE_SUN_SHADOWS];
	if (shadows.w < 0.0) {
		return 1.0;
	}
	ivec2 block = ivec2(uvec2(cell) / uint(TILE_BLOCK_SIDE));
	ivec4 list = tile_words(read_suns(int(shadows.w) + block.y * (FRAME_SIZE.x / TILE_BLOCK_SIDE) + block.x));
	Ray ray = Ray(course.xy, 1e6, shadows.x, blur);
	float top = shadows.z == 0.0 ? 0.0 : elevation;
	vec4 hidden = vec4(0.0);
	float sunk = 0.0;
	for (int index = 0; index < list.z; index++) {
		ivec4 entry = tile_words(read_suns(tile_address_in(list.xy) + index));
		vec4 look = read_suns(tile_address_in(entry.xy) + 1);
		vec4 ridge = read_suns(tile_address_in(entry.xy)) + (vec2(tile_words(look).xy - TILE_CELL_BIAS - cell) - in_cell).xyxy;
		float back;
		vec4 spanned = crossing(ray, ridge, back);
		if (entry.z == 0) {
			hidden += spanned * short_of_tip(ray, back, min((look.z - top) * course.z, course.w)) * look.w;
			bool is_crossed = spanned != vec4(0.0) && back < course.w;
			shadow_top = is_crossed ? max(shadow_top, look.z - max(back - TILE_OWN_FACE, 0.0) / max(course.z, 1e-6)) : shadow_top;
		} else {
			sunk += clamp(2.0 - 2.0 * back / max(WALL_DEPTH, 1e-6), 0.0, 1.0) * dot(spanned, vec4(0.25));
		}
	}
	float lit = passed_of(hidden) * (elevation > top ? min(sunk, 1.0) : 1.0);
	return 1.0 - shadows.y * SUN_SHADOW_SHARE * (1.0 - lit);
}

// What the suns of a `group` add at a point that is outdoors. A negative group is all.
vec3 sunlight_at(ivec2 cell, vec2 in_cell, float elevation, float blur, int group, inout float shadow_top) {
	vec3 light = vec3(0.0);
	for (int sun = 0; sun < SUN_COUNT * TILE_SUN_ROWS; sun += TILE_SUN_ROWS) {
		vec4 color = suns[sun + TILE_SUN_COLOR];
		if (group < 0 || group == int(color.w)) {
			light += color.rgb * sun_share(sun, cell, in_cell, elevation, blur, shadow_top);
		}
	}
	return light;
}

vec3 unshadowed_sunlight() {
	vec3 light = vec3(0.0);
	for (int sun = 0; sun < SUN_COUNT * TILE_SUN_ROWS; sun += TILE_SUN_ROWS) {
		light += suns[sun + TILE_SUN_COLOR].rgb;
	}
	return light;
}

// Whether the foot of a face may lie in a cell. That is in or below one that lists a face.
bool may_have_foot(ivec2 cell) {
	ivec2 table = ivec2(HEIGHT_TABLE, FRAME_SIZE.x);
	int faces = 0;
	// Straight up is not along an axis of a six-sided grid.
	for (int index = 0; index < (IS_SIX_SIDED ? 6 : 4); index++) {
		ivec2 above = clamp(cell - ivec2(index < 4 ? index >> 1 : -1, index & 1), ivec2(0), FRAME_SIZE - 1);
		faces += tile_words(tile_read_heights(table, tile_address_of_cell(table, above) + 1)).z;
	}
	return faces > 0;
}

// The sunlight of cells around a point.
mat4 sun_samples(Quadrant at, int group) {
	mat4 cells = mat4(vec4(1.0), vec4(1.0), vec4(1.0), vec4(1.0));
	if (OUTDOORS_LAYER >= 0) {
		cells = read_quadrant(OUTDOORS_LAYER, at);
	}
	float shadow_top = 0.0;
	vec2 probe = vec2(TILE_PROBE_X, TILE_PROBE_Y);
	for (int index = 0; index < (SMOOTH_SHARE > 0.0 ? 4 : 1); index++) {
		ivec2 cell = clamp(at.cell + (index == 3 ? at.diagonal : at.beside * (index & 1) + at.below * (index >> 1)), ivec2(0), FRAME_SIZE - 1);
		cells[index].rgb *= sunlight_at(cell, probe, elevation_at(cell, probe), 0.0, group, shadow_top);
	}
	return cells[0].a > 0.0 ? blend_floor(cells) : blend_wall(cells);
}

// How far a surface that tilts along one axis of the canvas gains in the suns' light, in each channel. Flat
// ground gets all of it.
vec3 sun_tilt(int axis) {
	vec3 weight = vec3(1e-9);
	vec3 tilt = vec3(0.0);
	for (int sun = 0; sun < SUN_COUNT * TILE_SUN_ROWS; sun += TILE_SUN_ROWS) {
		vec3 color = max(suns[sun + TILE_SUN_COLOR].rgb, 0.0);
		vec2 to_sun = normalize(METRIC * -suns[sun + TILE_SUN_COURSE].xy) * cos(suns[sun + TILE_SUN_SHADOWS].z);
		weight += color;
		tilt += color * (axis == 0 ? to_sun.x : to_sun.y);
	}
	return tilt / weight;
}
