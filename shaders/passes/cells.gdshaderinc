// The light and the fog of cells. The core crate's picture/smooth.rs has the same formulas.

#include "frame.gdshaderinc"

// A point lies between the centre of its cell and one corner. The steps lead to the two cells whose sides end there, and
// to the one diagonally across, or nowhere if just three cells meet. `share` is how far toward each of those sides the
// point is, or 0 where cells are not blended.
struct Quadrant {
	ivec2 cell;
	ivec2 beside;
	ivec2 below;
	ivec2 diagonal;
	vec2 share;
};

Quadrant quadrant_of(ivec2 cell, vec2 in_cell) {
	if (IS_SIX_SIDED) {
		vec2 offset = tile_from_centre(vec3(1.0, TILE_HEXAGON_TIP, TILING.z), in_cell);
		// Each turn is by 60°.
		vec2 first = vec2(1.0, 0.0);
		vec2 second = vec2(0.0, 1.0);
		for (int turn = 0; turn < 5 && min(tile_cross(first, offset), tile_cross(offset, second)) < 0.0; turn++) {
			second -= first;
			first += second;
		}
		vec2 steps = vec2(tile_cross(offset, second), tile_cross(first, offset));
		float lead = 2.0 * (steps.x - steps.y);
		float share = (3.0 - lead - sqrt(max((3.0 - lead) * (3.0 - lead) - 24.0 * steps.y, 0.0))) / 2.0;
		return Quadrant(cell, ivec2(first), ivec2(second), ivec2(0), clamp(vec2(share + lead, share), 0.0, 1.0) * SMOOTH_SHARE);
	}
	vec2 from_centre = in_cell * 2.0 - 1.0;
	ivec2 side = ivec2(step(0.0, from_centre)) * 2 - 1;
	return Quadrant(cell, ivec2(side.x, 0), ivec2(0, side.y), side, abs(from_centre) * SMOOTH_SHARE);
}

// The texels of `layer` for the cells that meet at the corner.
mat4 read_quadrant(int layer, Quadrant at) {
	return mat4(
			read_layer(layer, at.cell),
			read_layer(layer, at.cell + at.beside),
			read_layer(layer, at.cell + at.below),
			read_layer(layer, at.cell + at.diagonal));
}

// `samples` are at the cell's centre, at the middles of the two sides toward the corner, and at that.
vec3 between(mat4 samples, vec2 share) {
	return mix(mix(samples[0], samples[1], share.x), mix(samples[2], samples[3], share.x), share.y).rgb;
}

// The mean of the open cells that are joined to this one without crossing an obstacle.
mat4 blend_floor(mat4 cells) {
	vec4 own = vec4(cells[0].rgb, 1.0);
	vec4 beside = cells[1] * cells[1].a;
	vec4 below = cells[2] * cells[2].a;
	vec4 corner = own + beside + below + cells[3] * cells[3].a * max(beside.a, below.a) * float(!IS_SIX_SIDED);
	return mat4(own, (own + beside) / (1.0 + beside.a), (own + below) / (1.0 + below.a), corner / corner.a);
}

// The harmonic mean, which is 0 if any cell is dark. So a dark wall stays wholly dark, and a lit one
// fades toward its far side.
mat4 blend_wall(mat4 cells) {
	vec4 own = 1.0 / max(cells[0], 1e-20);
	vec4 beside = 1.0 / max(cells[1], 1e-20);
	vec4 below = 1.0 / max(cells[2], 1e-20);
	// Where three cells meet, their mean stands in for a fourth.
	vec4 three = own + beside + below;
	vec4 corner = three + (IS_SIX_SIDED ? three / 3.0 : 1.0 / max(cells[3], 1e-20));
	vec4 negative = min(cells[0], 0.0);
	return mat4(cells[0], 2.0 / (own + beside) + negative, 2.0 / (own + below) + negative, 4.0 / corner + negative);
}

// What a layer of light adds around a point, and with it a layer of snapshots, which are never blended.
// Either can be absent.
mat4 blended_samples(int layer, int snapshots_layer, Quadrant at) {
	mat4 samples = mat4(0.0);
	if (layer >= 0) {
		mat4 cells = read_quadrant(layer, at);
		samples = cells[0].a > 0.0 ? blend_floor(cells) : blend_wall(cells);
	}
	if (snapshots_layer >= 0) {
		vec3 snapshots = read_layer(snapshots_layer, at.cell).rgb;
		for (int index = 0; index < 4; index++) {
			vec3 light = samples[index].rgb;
			samples[index].rgb = tile_combine(OVERLAP, snapshots, max(light, 0.0)) + min(light, 0.0);
		}
	}
	return samples;
}

mat4 even_samples(vec3 light) {
	vec4 column = vec4(light, 1.0);
	return mat4(column, column, column, column);
}

// What a layer adds around a point, in the style that is drawn.
mat4 cell_samples(int layer, int snapshots_layer, Quadrant at) {
	if (SMOOTH_SHARE == 0.0) {
		return even_samples(read_layer(layer, at.cell).rgb);
	}
	return blended_samples(layer, snapshots_layer, at);
}

mat4 sky_samples(Quadrant at) {
#ifdef SKY
	if (SKY_LAYER >= 0) {
		return cell_samples(SKY_LAYER, -1, at);
	}
#endif
	return even_samples(EVEN_SKY.rgb);
}

// `light` as the buffer stores it: in the colour that will be shown, and as bright as there is room for.
// `daylight` is the part of it that the ambient light, the sky and the suns give.
vec3 stored(vec3 light, vec3 daylight) {
	if (!KEEPS_HUE) {
		return clamp(light, 0.0, CEILING);
	}
	float excess = min(tile_brightness(light), CEILING) / max(MAX_BRIGHTNESS, 1e-6);
	return tile_limited(light, daylight, MAX_BRIGHTNESS, true) * max(excess, 1.0);
}

// The light of the cell styles, as it is stored. Lights add `samples` to `base`, the sky among them.
vec3 cell_light(mat4 base, mat4 samples, mat4 sky, vec3 cap, vec2 share) {
	for (int index = 0; index < 4; index++) {
		samples[index].rgb = stored(base[index].rgb + min(samples[index].rgb, cap), base[index].rgb + sky[index].rgb);
	}
	return between(samples, share);
}

// How far a point is visible, explored and clear of haze. A cell's side or corner is clear only if every cell that
// touches it is, so the fog's edge fades inward and shows nothing unseen.
vec3 cell_fog(Quadrant at) {
	mat4 cells = read_quadrant(FOG_LAYER, at);
	vec4 beside = cells[0] * cells[1];
	return between(mat4(cells[0], beside, cells[0] * cells[2], beside * cells[2] * cells[3]), at.share);
}
