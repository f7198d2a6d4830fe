// The light and the fog of cells. The core crate's picture/smooth.rs has the same formulas.

#include "frame.gdshaderinc"

// A point lies between the centre of its cell and one corner. `side` leads to that corner, and `share`
// is how far along each axis the point is, or 0 where cells are not blended.
struct Quadrant {
	ivec2 cell;
	ivec2 side;
	vec2 share;
};

Quadrant quadrant_of(ivec2 cell, vec2 in_cell) {
	vec2 from_centre = in_cell * 2.0 - 1.0;
	return Quadrant(cell, ivec2(step(0.0, from_centre)) * 2 - 1, abs(from_centre) * SMOOTH_SHARE);
}

// A cell's texel of `layer`, and those beside it, below it and diagonally across, toward the corner.
mat4 read_quadrant(int layer, Quadrant at) {
	return mat4(
			read_layer(layer, at.cell),
			read_layer(layer, at.cell + ivec2(at.side.x, 0)),
			read_layer(layer, at.cell + ivec2(0, at.side.y)),
			read_layer(layer, at.cell + at.side));
}

// `samples` are at the cell's centre, at the middles of the two sides toward the corner, and at that.
vec3 between(mat4 samples, vec2 share) {
	return mix(mix(samples[0], samples[1], share.x), mix(samples[2], samples[3], share.x), share.y).rgb;
}

vec3 combine(vec3 before, vec3 added) {
	vec3 mixed = OVERLAP == TILE_OVERLAP_SCREEN ? min(added, 1.0) * max(1.0 - before, 0.0) : added;
	return OVERLAP == TILE_OVERLAP_MAX ? max(before, added) : before + mixed;
}

// The mean of the open cells that are joined to this one without crossing an obstacle.
mat4 blend_floor(mat4 cells) {
	vec4 own = vec4(cells[0].rgb, 1.0);
	vec4 beside = cells[1] * cells[1].a;
	vec4 below = cells[2] * cells[2].a;
	vec4 all_four = own + beside + below + cells[3] * cells[3].a * max(beside.a, below.a);
	return mat4(own, (own + beside) / (1.0 + beside.a), (own + below) / (1.0 + below.a), all_four / all_four.a);
}

// The harmonic mean, which is 0 if any cell is dark. So a dark wall stays wholly dark, and a lit one
// fades toward its far side.
mat4 blend_wall(mat4 cells) {
	vec4 own = 1.0 / max(cells[0], 1e-20);
	vec4 beside = 1.0 / max(cells[1], 1e-20);
	vec4 below = 1.0 / max(cells[2], 1e-20);
	vec4 all_four = own + beside + below + 1.0 / max(cells[3], 1e-20);
	vec4 negative = min(cells[0], 0.0);
	return mat4(cells[0], 2.0 / (own + beside) + negative, 2.0 / (own + below) + negative, 4.0 / all_four + negative);
}

// What a layer of light adds at a point, and with it the snapshots, which are never blended. Each
// sample is held between `least` and `most`.
vec3 blended_light(int layer, Quadrant at, vec3 least, vec3 most) {
	mat4 samples = mat4(0.0);
	if (layer >= 0) {
		mat4 cells = read_quadrant(layer, at);
		samples = cells[0].a > 0.0 ? blend_floor(cells) : blend_wall(cells);
	}
	vec3 snapshots = vec3(0.0);
	if (SNAPSHOTS_LAYER >= 0) {
		snapshots = read_layer(SNAPSHOTS_LAYER, at.cell).rgb;
	}
	for (int index = 0; index < 4; index++) {
		vec3 light = samples[index].rgb;
		samples[index].rgb = clamp(combine(snapshots, max(light, 0.0)) + min(light, 0.0), least, most);
	}
	return between(samples, at.share);
}

// What lights add in the cell styles.
vec3 cell_light(Quadrant at) {
	if (SMOOTH_SHARE == 0.0) {
		return read_layer(LIGHT_LAYER, at.cell).rgb;
	}
	return blended_light(LIGHT_LAYER, at, -AMBIENT, CEILING - AMBIENT);
}

// How far a point is visible and explored. A cell's side or corner is clear only if every cell that
// touches it is, so the fog's edge fades inward and shows nothing unseen.
vec2 cell_fog(Quadrant at) {
	mat4 cells = read_quadrant(FOG_LAYER, at);
	vec4 beside = cells[0] * cells[1];
	return between(mat4(cells[0], beside, cells[0] * cells[2], beside * cells[2] * cells[3]), at.share).rg;
}
