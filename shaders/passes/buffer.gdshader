// Draws one view's planes into the light buffer, which the overlay and the materials read. The
// lighter defines the switches that it needs:
//   PIXELS   the style has per-pixel light
//   RELIEF   normal maps need the directions that light comes from
//   HEIGHT   there are suns, indoor cells or things with a height of their own
//   SKY      the sky shines
//   DEEP_WALLS   light sinks further than a cell
//   GROUPS   lights with different item masks have planes of their own
shader_type canvas_item;
render_mode unshaded, blend_disabled;

#include "cells.gdshaderinc"
#include "lights.gdshaderinc"
#include "ridges.gdshaderinc"
#ifdef HEIGHT
#include "sun.gdshaderinc"
#endif
#ifdef PIXELS
#include "pixels.gdshaderinc"
#endif

// A light counts this much toward the mean direction even where it is dark. Cell light can be blended
// to such a place, and must come from somewhere.
const float LEAST_WEIGHT = 1e-4;
// A viewer that needs light sees a point fade in over this much brightness.
const float SIGHT_FADE = 0.02;

varying flat int plane;
varying flat vec2 plane_origin;

void vertex() {
	plane = int(UV.x + 0.5);
	vec4 origins = frame[TILE_FRAME_PLANES + (plane >> 1)];
	plane_origin = (plane & 1) == 0 ? origins.xy : origins.zw;
}

// What the lights of a block's list add up to.
struct Sums {
	vec3 light;
	vec3 negative_light;
	// For each channel, the lights' weights, and those times the upward part of their directions and times
	// the part that the plane holds.
	vec3 weight;
	vec3 upward;
	vec3 tilt;
	float seen;
};

#if defined(PIXELS) || defined(RELIEF)
ivec4 block_of(ivec2 cell) {
	ivec2 block = ivec2(uvec2(cell) / uint(TILE_BLOCK_SIDE));
	return tile_words(read_lists(1 + block.y * (FRAME_SIZE.x / TILE_BLOCK_SIDE) + block.x));
}

// How much some light counts toward the mean direction.
vec3 weight_of(vec3 light) {
	light = max(light, 0.0);
	// Where the brightest light wins, it all but wins here, with no seam where the next takes over.
	return OVERLAP == TILE_OVERLAP_MAX ? light * light * light : light;
}

void add_direction(inout Sums sums, int light, vec3 color, vec3 added, vec2 point, int for_plane) {
	vec3 to_light = normalize(vec3(METRIC * -point, read_lights(light + TILE_LIGHT_TRAITS).x + 1e-6));
	vec3 weight = weight_of(added + color * LEAST_WEIGHT);
	sums.weight += weight;
	sums.upward += weight * to_light.z;
	sums.tilt += weight * (for_plane == TILE_PLANE_TILT_X ? to_light.x : to_light.y);
}
#endif

#if defined(PIXELS)
// Adds the lights, and for the fog the viewers, to the `undirected` light. `base` is the ambient light and the sun.
Sums add_lights(vec3 undirected, vec3 base, ivec2 cell, vec2 in_cell, float elevation, vec3 cap, int for_plane) {
	Sums sums = Sums(undirected, vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), 0.0);
	ivec4 block = block_of(cell);
	int first_viewer = tile_address_in(block.xy) + block.z;
	bool is_fog = for_plane == TILE_PLANE_FOG;
	int first = is_fog && !VIEWERS_NEED_LIGHT ? first_viewer : tile_address_in(block.xy);
	int end = is_fog ? first_viewer + block.w : first_viewer;
	if (first == end) {
		return sums;
	}
	// With shades, an entry is two blocks tall in the cull buffer.
	int row_shift = int(HAS_SHADES);
	ivec2 in_block = cell & ivec2(TILE_BLOCK_SIDE - 1);
	Surroundings around = surroundings_of(cell, in_cell, elevation);
	for (int entry = first; entry < end; entry++) {
		ivec2 texel = ivec2(entry & (TILE_CULL_ROW_ENTRIES - 1), int(uint(entry) / uint(TILE_CULL_ROW_ENTRIES)) << row_shift) * TILE_BLOCK_SIDE + in_block;
		vec4 bytes = texelFetch(cull_buffer, texel, 0);
		// Some flag in the top byte is set unless the light is hidden.
		if (bytes.a > 0.0) {
			uint culled = bits_of(bytes);
			uint shades = 0u;
			if (row_shift > 0) {
				shades = bits_of(texelFetch(cull_buffer, texel + ivec2(0, TILE_BLOCK_SIDE), 0));
			}
			int light = tile_address_in(tile_words(read_lists(FIRST_ENTRY + entry)).xy);
#ifdef GROUPS
			if (for_plane >= TILE_PLANE_GROUPS && int(read_lights(light + TILE_LIGHT_SHADOW_AND_GROUP).w) != for_plane - TILE_PLANE_GROUPS) {
				continue;
			}
#endif
			Place place = place_of(light);
			vec4 color = read_lights(light + TILE_LIGHT_COLOR);
			vec2 direction = vec2(cell - place.cell);
			vec2 point = direction + in_cell - place.offset;
			vec3 whole;
			vec3 strength = pixel_strength(light, culled, shades, place.offset, direction, point, color.w, around, whole);
			vec3 added = color.rgb * strength;
			if ((culled & STYLED_BIT) != 0u) {
				added += read_lights(light + TILE_LIGHT_SHADOW_AND_GROUP).rgb * max(whole - strength, 0.0);
			}
			if (entry >= first_viewer) {
				float brightness = max(tile_brightness(base + min(sums.light + sums.negative_light, cap)), 0.0);
				float spare = brightness - read_lights(light + TILE_LIGHT_TRAITS).y;
				sums.seen = max(sums.seen, strength.r * clamp(spare / SIGHT_FADE + 1.0, 0.0, 1.0));
			} else {
				sums.light = tile_combine(OVERLAP, sums.light, max(added, 0.0));
				sums.negative_light += min(added, 0.0);
			}
#ifdef RELIEF
			add_direction(sums, light, color.rgb, added, point, for_plane);
#endif
		}
	}
	return sums;
}

// The centre of the square that light is snapped to at a point, from the top left of the same cell.
vec2 snapped(ivec2 cell, vec2 in_cell) {
	mat2 axes = as_matrix(frame[TILE_FRAME_SNAP_AXES]);
	vec2 in_square = fract(fract(axes * vec2(cell)) + axes * in_cell + frame[TILE_FRAME_ORIGINS].xy);
	return in_cell + inverse(axes) * (0.5 - in_square) + vec2(TILE_NUDGE_X, TILE_NUDGE_Y);
}
#elif defined(RELIEF)
// Adds up the directions of the lights that see the cells which the point's light is blended from. The point counts from
// the top left of its cell's square.
Sums add_cell_lights(Quadrant at, vec2 in_cell, int for_plane) {
	Sums sums = Sums(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), 0.0);
	ivec4 block = block_of(at.cell);
	ivec2 own = (at.cell & ivec2(TILE_BLOCK_SIDE - 1)) + 1;
	ivec4 bits = own.x + 4 * own.y + ivec4(0, at.beside.x, at.below.x, at.diagonal.x) + 4 * ivec4(0, at.beside.y, at.below.y, at.diagonal.y);
	vec2 far = at.share / 2.0;
	vec4 shares = vec4(1.0 - far.x, far.x, 1.0 - far.x, far.x) * vec4(1.0 - far.yy, far.yy);
	for (int index = 0; index < block.z; index++) {
		ivec4 entry = tile_words(read_lists(FIRST_ENTRY + tile_address_in(block.xy) + index));
		float seen = dot(vec4((ivec4(entry.z | (entry.w << 8)) >> bits) & ivec4(1)), shares);
		if (seen > 0.0) {
			int light = tile_address_in(entry.xy);
			Place place = place_of(light);
			vec4 color = read_lights(light + TILE_LIGHT_COLOR);
			vec2 point = vec2(at.cell - place.cell) + in_cell - place.offset;
			vec2 sampled = point + (0.5 - in_cell) * (1.0 - SMOOTH_SHARE);
			vec3 strength = vec3(linear_falloff(length(sampled), color.w));
			if (read_lights(light + TILE_LIGHT_TRAITS).z == 0.0) {
				strength = styled_strength(light, sampled, color.w, 0.0);
			}
			add_direction(sums, light, color.rgb, color.rgb * strength * seen, point, for_plane);
		}
	}
	return sums;
}
#endif

// What the plane has for a point. Cell light needs where it is `at` in its cell, and per-pixel light the square that
// it lies in, which among six-sided cells may be another's.
vec4 plane_at(Quadrant at, ivec2 square, vec2 in_square) {
	vec4 color;
	vec3 cap = vec3(1e9);
	if (CAP_LAYER >= 0) {
		cap = read_layer(CAP_LAYER, at.cell).rgb;
	}
	int group = plane - TILE_PLANE_GROUPS;
	int light_layer = group < 0 ? LIGHT_LAYER : FIRST_GROUP_LAYER + group * FRAME_SIZE.x * FRAME_SIZE.y;
	// Glows, lamps, the sky and snapshots have the default item mask.
	bool has_undirected = group < 0 || group == DEFAULT_GROUP;
	int snapshots_layer = has_undirected ? SNAPSHOTS_LAYER : -1;
	vec3 undirected = vec3(0.0);
#if defined(PIXELS) || defined(RELIEF)
	if (has_undirected && max(SPREAD_LAYER, SNAPSHOTS_LAYER) >= 0) {
		undirected = between(blended_samples(SPREAD_LAYER, SNAPSHOTS_LAYER, at), at.share);
	}
#endif
	vec3 ambient = AMBIENT;
	vec3 sunlight = vec3(0.0);
	mat4 base = even_samples(AMBIENT);
	float elevation = 0.0;
	float shadow_top = 0.0;
#ifdef HEIGHT
	bool has_sun = SUN_COUNT > 0 && plane != TILE_PLANE_UNDIRECTED && plane != TILE_PLANE_AMBIENT && (plane != TILE_PLANE_FOG || VIEWERS_NEED_LIGHT);
	float outdoors = 1.0;
	if (OUTDOORS_LAYER >= 0) {
		mat4 shares = cell_samples(OUTDOORS_LAYER, -1, at);
		for (int index = 0; index < 4; index++) {
			base[index].rgb = mix(INDOOR_LIGHT, AMBIENT, shares[index].r);
		}
		outdoors = between(shares, at.share).r;
		ambient = between(base, at.share);
	}
	if (PIXEL_SHARE > 0.0) {
		elevation = elevation_at(square, in_square);
		if (has_sun && outdoors > 0.0) {
			sunlight = sunlight_at(square, in_square, elevation, BLUR, group, shadow_top);
			sunlight = outdoors * (plane == TILE_PLANE_SUNLIT ? unshadowed_sunlight() : sunlight);
		}
	}
	vec3 blended_sunlight = vec3(0.0);
	if (has_sun && PIXEL_SHARE < 1.0) {
		mat4 samples = sun_samples(at, group);
		base += samples;
		blended_sunlight = between(samples, at.share);
	}
#endif
	Sums sums = Sums(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), 0.0);
#if defined(PIXELS)
	if (PIXEL_SHARE > 0.0 && plane != TILE_PLANE_UNDIRECTED && plane != TILE_PLANE_AMBIENT) {
		sums = add_lights(undirected, ambient + sunlight, square, in_square, elevation, cap, plane);
	}
#elif defined(RELIEF)
	if (FIRST_ENTRY >= 0 && plane < TILE_PLANE_UNDIRECTED) {
		sums = add_cell_lights(at, vec2(square - at.cell) + in_square, plane);
	}
#endif

	if (plane == TILE_PLANE_FOG) {
		vec3 known = cell_fog(at);
		color = vec4(mix(known.r, sums.seen * known.b, PIXEL_SHARE), known.g, 0.0, 1.0);
	} else if (plane == TILE_PLANE_AMBIENT) {
		color = vec4(min(ambient, CEILING) / RANGE, 1.0);
	} else {
		mat4 sky = sky_samples(at) * float(has_undirected);
		vec3 light = stored(ambient + sunlight + min(sums.light + sums.negative_light, cap), ambient + sunlight + between(sky, at.share));
		if (PIXEL_SHARE < 1.0) {
			light = mix(cell_light(base, cell_samples(light_layer, snapshots_layer, at), sky, cap, at.share), light, PIXEL_SHARE);
		}
		color = vec4(light, 0.0);
#ifdef RELIEF
#ifdef HEIGHT
		vec3 sun_weight = weight_of(mix(blended_sunlight, sunlight, PIXEL_SHARE));
		sums.weight += sun_weight;
		sums.upward += sun_weight;
		sums.tilt += sun_weight * sun_tilt(plane - TILE_PLANE_TILT_X);
#endif
		vec3 directed = max(light - ambient - undirected, 0.0);
		vec3 weight = sums.weight + 1e-30;
		color.a = channel(vec4(directed * (sums.upward + 1e-30) / weight, 0.0), plane);
		if (plane != TILE_PLANE_LIGHT && plane <= TILE_PLANE_UNDIRECTED) {
			color.rgb = plane == TILE_PLANE_UNDIRECTED ? min(undirected, CEILING) : directed * (0.5 + 0.5 * sums.tilt / weight);
		}
#endif
		color /= RANGE;
		color.a = plane == TILE_PLANE_SUNLIT ? shadow_top / TILE_MAX_HEIGHT : color.a;
	}
	return color;
}

void fragment() {
	vec2 texel = floor(FRAGCOORD.xy) - plane_origin;
	vec2 shown_cell = floor((texel + 0.5) / CELL_TEXELS);
	// A texel on a cell's side is sampled just inside it, where a wall's face still lights it.
	vec2 in_cell = clamp((texel - shown_cell * CELL_TEXELS + INSET) / (CELL_TEXELS - 1.0 + 2.0 * INSET), 0.001, 0.999);
	ivec2 cell = clamp(ivec2(shown_cell + FIRST_SHOWN_CELL), ivec2(0), FRAME_SIZE - 1);
	if (!is_in_view(cell)) {
		discard;
	}
	// From the top left of the cell's square.
	vec2 point = IS_SIX_SIDED ? tile_from_centre(TILING, in_cell) + 0.5 : in_cell;
#ifdef PIXELS
	if (frame[TILE_FRAME_SNAP_AXES].x != 0.0) {
		point = snapped(cell, point);
		vec2 located = tile_locate(TILING, point);
		in_cell = IS_SIX_SIDED && floor(located) != vec2(0.0) ? in_cell : located;
	}
#endif
	ivec2 square = IS_SIX_SIDED ? clamp(cell + ivec2(floor(point)), ivec2(0), FRAME_SIZE - 1) : cell;
#ifdef HEIGHT
	if (plane == TILE_PLANE_SUNLIT && !may_have_foot(square)) {
		discard;
	}
#endif
	COLOR = plane_at(quadrant_of(cell, in_cell), square, IS_SIX_SIDED ? clamp(fract(point), 0.001, 0.999) : point);
}
