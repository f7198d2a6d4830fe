// The first pass of per-pixel light. For each light and each cell that it may reach, it finds whether
// the cell is wholly hidden, and else which few edges and shades matter there. Most cells are hidden or
// wholly lit, and the texels of the second pass then test no edge at all.
shader_type canvas_item;
render_mode unshaded, blend_disabled;

#include "lights.gdshaderinc"
#include "blockers.gdshaderinc"

// How far from a cell's centre its own points lie, and those on a face that lights it.
const float CELL_RADIUS = 0.71;
#define WALL_RADIUS (CELL_RADIUS + 1.44 * max(WALL_DEPTH, 1.0))

// Finds the faces whose light sinks into the cell with this centre. Grows `box`, which is two corners,
// around the points that they take it from.
uint find_faces(Sector sector, int shift, vec2 centre, float least_depth, inout vec4 box) {
	uint faces = 0u;
	for (int index = 0; index < sector.count; index++) {
		int listed = listed_edge(sector, index);
		vec4 edge = edge_at(sector, listed);
		Face face = face_of(edge, 1.0);
		vec2 inside = in_face(face, centre);
		// A six-sided grid's squares lie on the plane as diamonds, whose far corners are a row's spacing from the centre.
		float spread = IS_SIX_SIDED ? TILE_ROW_SPACING : (abs(face.along.x) + abs(face.along.y)) / 2.0 - TILE_BEHIND;
		float overhang = max(inside.x - face.size, -inside.x);
		float depth_needed = max(max(inside.y, overhang) - spread, TILE_BEHIND);
		if (tile_cross(edge.xy, edge.zw) < 0.0 && inside.y > -spread && depth_needed < max(WALL_DEPTH, 1.0)) {
			if (depth_needed < max(depth_at(sector, listed), least_depth)) {
				vec2 first = off_face(face, inside.x - spread - TILE_BEHIND);
				vec2 last = off_face(face, inside.x + spread + TILE_BEHIND);
				box = vec4(min(box.xy, min(first, last)), max(box.zw, max(first, last)));
				faces |= 1u << uint(index >> shift);
			}
		}
	}
	return faces;
}

// `indices` with one more. Once they do not fit, they lose INDICES_BIT for good.
uint with_index(uint indices, int index) {
	uint present = indices & SELECTION_BITS;
	bool fits = (indices & INDICES_BIT) != 0u && index < MOST_INDEX && present < 1u << uint(2 * TILE_CULL_INDEX_BITS);
	return fits ? INDICES_BIT | present << uint(TILE_CULL_INDEX_BITS) | uint(index + 1) : 0u;
}

// The edges of `mask` as indices, which spare each texel of the cell a look at the list. If they do not
// fit, it stays a mask.
uint as_indices(Sector sector, uint mask, int shift) {
	uint indices = INDICES_BIT;
	for (int place = next_in(mask, 0, shift); place < sector.count && indices != 0u; place = next_in(mask, place + 1, shift)) {
		indices = with_index(indices, listed_edge(sector, place));
	}
	return indices == 0u ? mask : indices;
}

bool is_outside_cone(int light, vec2 centre, float radius) {
	float half_angle = read_lights(light + TILE_LIGHT_CONE_AND_CURVE).x;
	vec4 axes = read_lights(light + TILE_LIGHT_AXES);
	vec2 in_beam = as_matrix(axes) * centre;
	// A stretched beam lengthens no distance by more than this.
	float stretch = read_lights(light + TILE_LIGHT_STRETCH).z > 0.0 ? length(axes) : 1.0;
	vec2 side = vec2(cos(half_angle), sin(half_angle));
	in_beam.y = abs(in_beam.y);
	float outside = tile_cross(side, in_beam);
	return half_angle >= 0.0 && outside > 0.0 && (dot(side, in_beam) > 0.0 ? outside : length(in_beam)) > radius * stretch;
}

uint cull_edges(int light, Place place, ivec2 cell, vec2 centre, int filling) {
	vec4 traits = read_lights(light + TILE_LIGHT_TRAITS);
	bool is_styled = traits.z == 0.0;
	bool has_faces = filling != TILE_FILLING_NONE && traits.w > 0.0;
	vec4 shift_and_walls = read_lights(light + TILE_LIGHT_SHIFT);
	bool has_ground = filling != TILE_FILLING_WHOLE || !has_faces || cell == place.cell || shift_and_walls.z > 0.0;
	vec2 from_light = centre + shift_and_walls.xy;
	float reach = (has_faces ? WALL_RADIUS : CELL_RADIUS) + BLUR;
	// No shape reaches further than a square does.
	float range = is_styled ? max(abs(from_light.x), abs(from_light.y)) : length(from_light);
	if (IS_SIX_SIDED) {
		// A disc lies within the hexagon around it, whose sides run along the rows.
		range = reach + TILE_ROW_SPACING * max(range - reach, abs(from_light.x + from_light.y) - 1.42 * reach);
	}
	if (range - reach > read_lights(light + TILE_LIGHT_COLOR).w) {
		return 0u;
	}
	if (is_styled) {
		if (is_outside_cone(light, from_light, reach)) {
			return 0u;
		}
	}
	Sector sector = edges_of(light, place.offset);
	find_list(sector, vec2(cell - place.cell));
	int shift = group_shift(sector.count);
	vec4 box = has_ground ? centre.xyxy + vec4(-0.5, -0.5, 0.5, 0.5) : vec4(1e9, 1e9, -1e9, -1e9);
	uint faces = 0u;
	if (has_faces) {
		faces = find_faces(sector, shift, centre, filling == TILE_FILLING_PART ? LEAST_DEPTH : 0.0, box);
	}
	if (faces == 0u && !has_ground) {
		return 0u;
	}
	uint blockers = find_blockers(sector, shift, box);
	uint parts = (has_ground ? GROUND_BIT : 0u) | (faces != 0u ? FACES_BIT : 0u) | (is_styled ? STYLED_BIT : 0u);
	return blockers == 0u ? 0u : parts | as_indices(sector, faces | (blockers & SELECTION_BITS), shift);
}

// Whether a ridge of this height may shade a point within `radius` of `centre`.
bool is_near_ridge_shadow(int light, vec4 ridge, float height, vec2 centre, float radius) {
	vec2 along = normalize(ridge.zw - ridge.xy);
	float gap = tile_cross(along, ridge.xy);
	float behind = tile_cross(along, centre) - gap;
	float nearest = length(ridge.xy + along * clamp(-dot(along, ridge.xy), 0.0, distance(ridge.xy, ridge.zw)));
	float penumbra = read_lights(light + TILE_LIGHT_EDGES).w * (length(centre) + radius) / max(nearest, 1e-3);
	float rise = read_lights(light + TILE_LIGHT_TRAITS).x - height;
	vec2 outside = vec2(tile_cross(normalize(ridge.xy), centre), -tile_cross(normalize(ridge.zw), centre));
	float margin = radius + penumbra;
	// The shadow's tip is found where the ray passes the ridge, which in the penumbra is at one of its ends.
	float farthest = max(length(ridge.xy), length(ridge.zw));
	bool is_past_tip = rise > 0.0 && (length(centre) - 2.0 * margin) * rise > (farthest + 2.0 * BLUR) * (rise + height);
	return behind > -margin && max(outside.x, outside.y) < margin && !is_past_tip;
}

uint cull_shades(int light, Place place, vec2 centre, int filling) {
	ivec4 shades = tile_words(read_lights(light + TILE_LIGHT_SHADES));
	int count = shades.z;
	int shift = group_shift(count);
	float reach = (filling == TILE_FILLING_NONE ? 0.5 : WALL_RADIUS) + BLUR;
	float metric_reach = reach * max(length(METRIC[0] + METRIC[1]), length(METRIC[0] - METRIC[1]));
	uint mask = 0u;
	uint indices = INDICES_BIT;
	for (int index = 0; index < count; index++) {
		vec4 shape = read_lights(tile_address_in(shades.xy) + 2 * index);
		vec4 look = read_lights(tile_address_in(shades.xy) + 2 * index + 1);
		bool does_touch;
		if (tile_words(look).w == TILE_SHADE_ROUND) {
			vec2 inside = in_round_shadow(shape.xyz, METRIC * centre);
			does_touch = min(inside.x, inside.y) > -metric_reach;
		} else if (tile_words(look).w == TILE_SHADE_PANE) {
			float margin = reach + TILE_CELL_OVERHANG * float(IS_SIX_SIDED);
			does_touch = share_in_pane(shape - place.offset.xyxy + vec4(-margin, -margin, margin, margin), centre) > 0.0;
		} else {
			does_touch = is_near_ridge_shadow(light, shape - place.offset.xyxy, look.x, centre, 1.42 * reach);
		}
		if (does_touch) {
			mask |= 1u << uint(index >> shift);
			indices = with_index(indices, index);
		}
	}
	return indices == 0u || mask == 0u ? mask : indices;
}

void fragment() {
	ivec2 texel = ivec2(FRAGCOORD.xy);
	ivec2 slot = ivec2(uvec2(texel) / uint(TILE_BLOCK_SIDE));
	int entry = (slot.y >> int(HAS_SHADES)) * TILE_CULL_ROW_ENTRIES + slot.x;
	uint result = 0u;
	if (entry < tile_address_in(tile_words(read_lists(0)).xy)) {
		ivec4 listed = tile_words(read_lists(FIRST_ENTRY + entry));
		ivec2 cell = listed.zw * TILE_BLOCK_SIDE + (texel & ivec2(TILE_BLOCK_SIDE - 1));
		if (is_in_view(cell)) {
			int light = tile_address_in(listed.xy);
			Place place = place_of(light);
			vec2 centre = vec2(cell - place.cell) + 0.5 - place.offset;
			int filling = tile_words(read_layer(WALLS_LAYER, cell)).x;
			if (HAS_SHADES && (slot.y & 1) == 1) {
				result = cull_shades(light, place, centre, filling);
			} else {
				result = cull_edges(light, place, cell, centre, filling);
				// A light whose shadows are lit is never hidden.
				result |= read_lights(light + TILE_LIGHT_SHIFT).w > 0.0 ? STYLED_BIT : 0u;
			}
		}
	}
	COLOR = vec4((uvec4(result) >> uvec4(0u, 8u, 16u, 24u)) & uvec4(0xffu)) / 255.0;
}
