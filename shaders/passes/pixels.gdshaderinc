// One light at one point of the Pixels style, by what the cull pass left of it. The core crate's
// picture/point.rs does the same.

#include "lights.gdshaderinc"
#include "shadows.gdshaderinc"

uniform sampler2D cull_buffer : filter_nearest, repeat_disable;

uint bits_of(vec4 texel) {
	uvec4 bytes = (floatBitsToUint(texel * 255.0 + 8388608.0) & uvec4(0xffu)) << uvec4(0u, 8u, 16u, 24u);
	return bytes.x | bytes.y | bytes.z | bytes.w;
}

// How a point lies among the obstacles, whichever light is asked about.
struct Surroundings {
	ivec2 cell;
	// The height of what stands there.
	float elevation;
	// 1 in a wall. It falls to 0 just inside a polygon's sides, so that no filter carries light out of them.
	float in_wall;
	// The blur of the shadows on the ground there. It never reaches into a wall, which would shade it.
	float ground_blur;
	// How far ground light fades into a polygon, whose side would otherwise show the texels.
	float least_depth;
};

Surroundings surroundings_of(ivec2 cell, vec2 in_cell, float elevation) {
	ivec4 wall = tile_words(read_layer(WALLS_LAYER, cell));
	vec4 to_sides = vec4(in_cell, 1.0 - in_cell) + vec4(equal(ivec4(wall.w) & ivec4(1, 2, 4, 8), ivec4(0)));
	float clearance = min(min(to_sides.x, to_sides.y), min(to_sides.z, to_sides.w));
	if (wall.x != TILE_FILLING_PART) {
		return Surroundings(cell, elevation, float(wall.x == TILE_FILLING_WHOLE), min(clearance, BLUR), 0.0);
	}
	// The winding numbers of the point and of a triangle around it. Where all four are inside, an edge
	// within LEAST_DEPTH is only a seam between two polygons.
	vec2 start = vec2(TILE_OUTLINE_START_X, TILE_OUTLINE_START_Y);
	vec4 way_x = clamp(in_cell.x + LEAST_DEPTH * vec4(0.0, -1.75, 1.75, 0.0), 0.001, 0.999) - start.x;
	vec4 way_y = clamp(in_cell.y + LEAST_DEPTH * vec4(0.0, 1.0, 1.0, -2.0), 0.001, 0.999) - start.y;
	int outline = tile_address_in(wall.yz);
	vec4 head = read_cells(outline);
	vec4 windings = head.xxxx;
	float nearest = 1.0;
	for (int index = tile_words(head).y; index > 0; index--) {
		vec4 edge = read_cells(outline + index) - start.xyxy;
		vec2 run = edge.zw - edge.xy;
		windings += tile_winding_steps(edge, way_x, way_y);
		vec2 offset = in_cell - start - edge.xy;
		nearest = min(nearest, distance(offset, run * clamp(dot(offset, run) / max(dot(run, run), 1e-9), 0.0, 1.0)));
	}
	vec4 inside = min(abs(windings), 1.0);
	float in_wall = inside == vec4(1.0) ? 1.0 : inside.x * smoothstep(-1e-3, LEAST_DEPTH, nearest);
	return Surroundings(cell, elevation, in_wall, min(min(clearance, nearest), BLUR), LEAST_DEPTH);
}

// What the shades that `culled` selects let through to `point`, which is at this `elevation`.
vec3 past_shades(int light, uint culled, vec2 offset, vec2 point, float elevation) {
	if (culled == 0u) {
		return vec3(1.0);
	}
	ivec4 shades = tile_words(read_lights(light + TILE_LIGHT_SHADES));
	float passed = 1.0;
	vec4 hidden = vec4(0.0);
	vec3 density = vec3(0.0);
	int cursor = 0;
	for (int index = next_selected(culled, shades.z, cursor); index >= 0; index = next_selected(culled, shades.z, cursor)) {
		vec4 shape = read_lights(tile_address_in(shades.xy) + 2 * index);
		vec4 look = read_lights(tile_address_in(shades.xy) + 2 * index + 1);
		int kind = tile_words(look).w;
		if (kind == TILE_SHADE_ROUND) {
			passed *= 1.0 - round_shadow(shape.xyz, shape.w, look.xy, METRIC * point, BLUR);
		} else if (kind == TILE_SHADE_PANE) {
			density += look.rgb * max(IS_SIX_SIDED ? share_in_cell(shape.xy + 0.5 - offset, point) : share_in_pane(shape - offset.xyxy, point), 0.0);
#ifdef HEIGHT
		} else {
			float size = max(length(point), 1e-6);
			float share = (look.x - elevation) / max(read_lights(light + TILE_LIGHT_TRAITS).x - elevation, 1e-6);
			Ray ray = Ray(point / size, size, read_lights(light + TILE_LIGHT_EDGES).w / size, BLUR);
			float back;
			vec4 spanned = crossing(ray, shape - (offset + point).xyxy, back);
			hidden += spanned * short_of_tip(ray, back, size * (share < 1.0 ? share : 1e4));
#endif
		}
	}
	return passed * passed_of(hidden) * exp2(density * (IS_SIX_SIDED ? length(tile_on_plane(TILING, point)) : max(abs(point.x), abs(point.y))));
}

vec3 unshaded(int light, uint culled, vec2 point, float radius) {
	vec3 strength = vec3(linear_falloff(length(point), radius));
	if ((culled & STYLED_BIT) != 0u) {
		strength = styled_strength(light, point, radius, BLUR);
	}
	return strength;
}

// Gives the index of the next edge that `culled` names, or −1. `cursor` starts at 0.
int next_edge(Sector sector, uint culled, inout int cursor) {
	int item = next_selected(culled, sector.count, cursor);
	if (item >= 0 && (culled & INDICES_BIT) == 0u) {
		item = listed_edge(sector, item);
	}
	return item;
}

// It runs most often of all, and so has a loop for each kind of selection.
float past_edges(Sector sector, uint culled, vec2 point, float blur) {
	vec4 passed = vec4(1.0);
	uint edges = culled & SELECTION_BITS;
	if ((culled & INDICES_BIT) != 0u) {
		do {
			passed -= cover(edge_at(sector, (int(edges) & MOST_INDEX) - 1), point, sector.source_radius, blur);
			edges >>= uint(TILE_CULL_INDEX_BITS);
		} while (edges != 0u);
	} else {
		int shift = group_shift(sector.count);
		for (int place = next_in(edges, 0, shift); place < sector.count; place = next_in(edges, place + 1, shift)) {
			passed -= cover(edge_at(sector, listed_edge(sector, place)), point, sector.source_radius, blur);
		}
	}
	return dot(max(passed, 0.0), vec4(0.25));
}

// Light that sinks far, from `lit` to `point`, must not leave the solid, nor the cells that the light can
// change. Both count from `origin`, which is in the frame.
float deep_share(int light, float radius, vec2 origin, vec2 lit, vec2 point) {
	vec2 from_light = abs(point + read_lights(light + TILE_LIGHT_SHIFT).xy);
	float share = clamp(radius + 1.0 - max(from_light.x, from_light.y), 0.0, 1.0);
	float way = min(distance(lit, point), 2.0 * WALL_DEPTH);
	for (float sunk = TILE_FIRST_SOLID_TEST; sunk < way; sunk += TILE_SOLID_TEST_STEP) {
		ivec2 cell = ivec2(floor(origin + mix(lit, point, sunk / way)));
		share *= float(tile_words(read_layer(WALLS_LAYER, cell)).x != TILE_FILLING_NONE);
	}
	return share;
}

// The share of each channel of a light that falls on `point`: on the ground there, or through the
// brightest face of the wall that it is in. `direction` runs from the light's cell to the point's. It sets `whole` to
// what would fall there with no shadows.
vec3 pixel_strength(int light, uint culled, uint shades, vec2 offset, vec2 direction, vec2 point, float radius, Surroundings around, out vec3 whole) {
	whole = unshaded(light, culled, point, radius);
	vec3 strongest = vec3(0.0);
	if ((culled & GROUND_BIT) != 0u) {
		strongest = whole * past_shades(light, shades, offset, point, around.elevation);
	}
	if ((culled & SELECTION_BITS) == 0u) {
		return strongest;
	}
	Sector sector = edges_of(light, offset);
	if ((culled & INDICES_BIT) == 0u) {
		find_list(sector, direction);
	}
	if (tile_brightness(strongest) > 0.0) {
		strongest *= past_edges(sector, culled, point, around.ground_blur);
	}
	if ((culled & FACES_BIT) == 0u || around.in_wall == 0.0) {
		return strongest;
	}
	bool is_only_edge = (culled & (INDICES_BIT | SELECTION_BITS)) - INDICES_BIT <= uint(MOST_INDEX);
	int cursor = 0;
	for (int index = next_edge(sector, culled, cursor); index >= 0; index = next_edge(sector, culled, cursor)) {
		Face face = face_of(edge_at(sector, index), depth_at(sector, index));
		vec2 inside = in_face(face, point);
		vec2 lit = off_face(face, inside.x);
		// At the face itself the wall meets the ground's light, and must not fade.
		float share = sunk_share(face, inside, lit, around.least_depth) * (inside.y < around.least_depth ? 1.0 : around.in_wall);
#ifdef DEEP_WALLS
		if (share > 0.0) {
			share *= deep_share(light, radius, vec2(around.cell) - direction + offset, lit, point);
		}
#endif
		if (share > 0.0) {
			vec3 strength = share * unshaded(light, culled, lit, radius) * past_shades(light, shades, offset, lit, 0.0);
			// A face cannot shade itself, and shadows cannot make it the brightest.
			if (!is_only_edge && any(greaterThan(strength, strongest))) {
				strength *= past_edges(sector, culled, lit, 0.0);
			}
			strongest = max(strongest, strength);
		}
	}
	return strongest;
}
