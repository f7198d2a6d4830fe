// Gives your own canvas_item shader a TileLighter's normal-mapped light:
//
//   #include "res://addons/tile_lighter/shaders/tile_lit.gdshaderinc"
//   void vertex() {
//       TILE_LIT_VERTEX;    // after you move VERTEX
//   }
//   void fragment() {
//       TILE_LIT_FRAGMENT;  // after you set COLOR
//   }
//
// For a normal of your own, with y down, use TILE_LIT_FRAGMENT_WITH(normal).

#include "standing.gdshaderinc"

// Lights each column of the item by the light at its feet. Under BLEND_MULTIPLY, give your shader
// `render_mode unshaded` too, or it cannot be brighter than white before the overlay darkens it.
uniform bool tile_light_at_feet = false;
// How far below the item's origin its feet are, in its own pixels.
uniform float tile_feet_offset = 0.0;
// The lighter sets these: whether the overlay can leave the item as it is, and whether layers of tiles and
// other items have the material.
uniform bool tile_is_spared = false;
uniform bool tile_is_on_tiles = false;
uniform bool tile_is_on_others = false;

// The point; how far below it the feet are, on the canvas; how far across its rectangle it is, from 0 to 1.
varying vec4 tile_place;
// The item's axes, which turn its normals.
varying flat vec4 tile_item_axes;
// What tile_stand gives for the item; the first row of the view in tile_data.
varying flat vec4 tile_stand_and_view;

// A mean direction that falls this little short of unit length is one light, blended and rounded.
const float TILE_LEAST_SPREAD = 0.01;

// For red, green and blue, the mean of the directions that the light comes from.
struct TileDirections {
	vec3 x;
	vec3 y;
	vec3 z;
	vec3 length_squared;
	// From 0 for one light toward 1 for lights all around.
	vec3 spread;
};

bool tile_is_snapped(int view) {
	return tile_data[view + TILE_VIEW_SNAP_AXES].x != 0.0;
}

// From what tile_to_view gives to the view's cells.
vec2 tile_among_cells(int view, vec2 in_view) {
	return tile_is_snapped(view) ? tile_snap(in_view, tile_data[view + TILE_VIEW_SNAP_AXES], tile_data[view + TILE_VIEW_ORIGINS].zw) : in_view;
}

// Where on the canvas the item's feet are.
vec2 tile_feet_of(mat4 model) {
	return model[3].xy + vec2(0.0, tile_feet_offset * length(model[1].xy));
}

vec4 tile_stand_and_view_of(int view, mat4 model) {
	// The origin of a row of tiles is not where any of them stands, so those are left to tile_spot_of_feet.
#ifndef TILE_NO_FEET
	if (tile_light_at_feet && !tile_is_on_tiles && TILE_VIEW_COUNT > 0) {
		return vec4(tile_stand(view, tile_among_cells(view, tile_to_view(view, tile_feet_of(model))), true), float(view));
	}
#endif
	return vec4(vec3(0.0), float(view));
}

vec4 tile_place_of(int view, mat4 model, vec2 vertex, int corner) {
	vec2 point = (model * vec4(vertex, 0.0, 1.0)).xy;
	// Godot numbers the corners of a rectangle down its left side, and then up its right.
	return vec4(tile_to_view(view, point), tile_feet_of(model).y - point.y, float(corner == 2 || corner == 3 || corner == 5));
}

// Feet that are further out than the lighter allows for take the nearest light that it has.
TileSpot tile_spot_of_feet(int view, vec3 stand, vec4 place) {
	vec2 feet = place.xy + tile_data[view + TILE_VIEW_AXES].zw * place.z;
	if (tile_is_on_tiles) {
		// No vertex knows its tile's middle, but the way that the feet change across the tile tells it.
		vec2 slope = vec2(dFdx(place.w), dFdy(place.w));
		vec2 width = (dFdx(feet) * slope.x + dFdy(feet) * slope.y) / max(dot(slope, slope), 1e-12);
		// The rounding of that must not make pixels differ.
		vec2 middle = round(32.0 * (feet + width * (0.5 - place.w))) / 32.0;
		stand = tile_stand(view, tile_among_cells(view, middle), tile_is_on_others);
	}
	feet = stand.z > 0.0 ? stand.xy : tile_among_cells(view, feet);
	// Feet can reach into a face that lies inside its wall, as a head does.
	if (TILE_FACES == TILE_FACES_INSIDE && stand.z == 0.0) {
		return tile_spot_at(view, tile_held(feet, tile_data[view + TILE_VIEW_SIZE].zw), tile_is_snapped(view));
	}
	vec2 texel = tile_texel_of(view, feet, tile_is_snapped(view));
	return TileSpot(texel, texel, 0.0, 0.0);
}

// The planes have the directions times the `directed` light, and `upward_red` is the first one's alpha.
TileDirections tile_directions_at(int view, TileSpot spot, vec3 directed, float upward_red) {
	vec4 along_x = tile_read_spot(view, TILE_PLANE_TILT_X, spot);
	vec4 along_y = tile_read_spot(view, TILE_PLANE_TILT_Y, spot);
	vec3 scale = TILE_RANGE / max(directed, 1e-5);
	vec3 x = min(2.0 * scale * along_x.rgb - 1.0, 1.0);
	vec3 y = min(2.0 * scale * along_y.rgb - 1.0, 1.0);
	// With no alpha, lights on opposite sides count as one overhead.
	vec3 z = TILE_BUFFER_HAS_ALPHA ? min(scale * vec3(upward_red, along_x.a, along_y.a), 1.0) : sqrt(max(1.0 - x * x - y * y, 0.0));
	vec3 length_squared = max(x * x + y * y + z * z, 1e-6);
	return TileDirections(x, y, z, length_squared, max(1.0 - TILE_LEAST_SPREAD - length_squared, 0.0));
}

// The lights' mean of max(N·L, 0). While none is behind the surface, that is N·L of their mean. Past
// that they are taken to stand in a level ring around their mean, as wide as their spread.
vec3 tile_facing(TileDirections lights, vec3 normal) {
	vec3 mean = normal.x * lights.x + normal.y * lights.y + normal.z * lights.z;
	// Evenly spread values average as a ring's do at the horizon, if they swing 4/π as far.
	vec3 swing = 4.0 / PI * sqrt(lights.spread * dot(normal.xy, normal.xy)) + 1e-6;
	vec3 in_front = clamp(mean + swing, vec3(0.0), 2.0 * swing);
	return max(mean, in_front * in_front / (4.0 * swing));
}

// Blinn-Phong, scaled as Godot's own lights scale it, so that specular maps carry over. Lights that
// are spread out give one wider, dimmer highlight, by Toksvig's rule.
vec3 tile_shine(TileDirections lights, vec3 normal, vec3 facing, float shininess) {
	vec3 size = sqrt(lights.length_squared);
	vec3 half_z = lights.z + size;
	vec3 alignment = (normal.x * lights.x + normal.y * lights.y + normal.z * half_z) * inversesqrt(2.0 * size * half_z + 1e-9);
	// Halfway vectors spread a quarter as much as the directions do.
	vec3 power = shininess / (1.0 + shininess * lights.spread / 8.0);
	return pow(clamp(alignment, 1e-6, 1.0), power) * (power + 8.0) / (8.0 * PI) / max(4.0 * normal.z * facing, 0.75);
}

// Gives the light of a spot on a surface with this `normal`, and sets its highlight.
vec3 tile_shaded(int view, TileSpot spot, vec3 plain, vec3 ambient, float upward_red, vec3 normal, vec4 specular, out vec3 shine) {
	shine = vec3(0.0);
	float relief = tile_data[view + TILE_VIEW_SAMPLING].z;
	vec3 directed = plain - ambient;
	if (normal == vec3(0.0) || relief == 0.0 || tile_brightness(directed) <= 0.001) {
		return plain;
	}
	if (tile_plane(view, TILE_PLANE_UNDIRECTED).x >= 0.0) {
		directed -= tile_read_spot(view, TILE_PLANE_UNDIRECTED, spot).rgb * TILE_RANGE;
	}
	TileDirections lights = tile_directions_at(view, spot, directed, upward_red);
	directed = max(directed, 0.0) * relief;
	vec3 facing = tile_facing(lights, normal);
	if (specular.rgb != vec3(0.0)) {
		shine = directed * specular.rgb * tile_shine(lights, normal, facing, exp2(15.0 * specular.a - 1.0));
	}
	// Keeping the hue of bright light must not dim what has no direction, such as the day.
	return tile_limited(plain - directed * (1.0 - facing), plain - directed, TILE_MAX_BRIGHTNESS, TILE_KEEPS_HUE);
}

// `normal` is zero for an item with no normal map, and `specular` for one with no specular map.
vec3 tile_lit(vec3 color, int view, vec3 stand, vec4 in_view, vec4 axes, vec3 normal, vec4 specular) {
	bool has_relief = normal != vec3(0.0) && TILE_BLEND != TILE_BLEND_OVER;
	if (TILE_VIEW_COUNT == 0 || !(has_relief || tile_light_at_feet || TILE_BLEND == TILE_BLEND_MATERIAL)) {
		return color;
	}
	vec2 wanted = tile_among_cells(view, in_view.xy);
	vec2 place = tile_held(wanted, tile_data[view + TILE_VIEW_SIZE].zw);
	bool is_in_buffer = tile_is_in_buffer(wanted, place);
	// First what the overlay has here, and then what the item is to have.
	TileSpot spot = tile_spot_at(view, place, tile_is_snapped(view));
	vec4 stored = tile_read_spot(view, TILE_PLANE_LIGHT, spot);
	vec3 ambient = tile_ambient_at(view, spot);
	vec3 plain = is_in_buffer ? stored.rgb * TILE_RANGE : ambient;
	vec2 known = tile_known_at(view, spot) * float(is_in_buffer || !TILE_HAS_FOG);
	vec3 overlaid = tile_finish(plain + tile_above_shadow(view, spot, plain), ambient);
#ifndef TILE_NO_FEET
	if (tile_light_at_feet) {
		spot = tile_spot_of_feet(view, stand, in_view);
		stored = tile_read_spot(view, TILE_PLANE_LIGHT, spot);
		ambient = tile_ambient_at(view, spot);
		plain = stored.rgb * TILE_RANGE;
		known = TILE_BLEND == TILE_BLEND_MATERIAL ? tile_known_at(view, spot) : known;
	}
#endif
	normal.xy = axes.xy * normal.x + axes.zw * normal.y;
	vec3 shine;
	vec3 shaded = tile_shaded(view, spot, plain, ambient, stored.a, normal * float(has_relief), specular, shine);
	vec3 light = tile_finish(shaded + tile_above_shadow(view, spot, plain), ambient);
	shine *= known.x;

	color = TILE_IS_LINEAR ? tile_to_srgb(color) : color;
	if (TILE_BLEND == TILE_BLEND_MATERIAL) {
		color = color * tile_in_fog(light, known) + shine;
	} else if (TILE_BLEND == TILE_BLEND_OVER) {
		vec3 painted = color * (1.0 - tile_brightness(light)) + light;
		color = mix(color, max(painted - overlaid, 0.0) / max(1.0 - tile_brightness(overlaid), 1e-4), known.x);
	} else if (tile_light_at_feet && tile_is_spared && TILE_SPARES_UNSHADED) {
		// The overlay brings only the fog.
		color = color * mix(vec3(1.0), light, known.x) + shine;
	} else {
		color = (color * max(tile_in_fog(light, known), 1e-4) + shine) / max(tile_in_fog(overlaid, known), 1e-4);
	}
	return TILE_IS_LINEAR ? tile_to_linear(color) : color;
}

// Godot gives an item that lacks a map a plain one of 4×4 texels.
#define TILE_HAS_NORMALS (textureSize(NORMAL_TEXTURE, 0) != ivec2(4) || NORMAL.z < 0.9999)
#define TILE_HAS_SPECULAR (textureSize(SPECULAR_SHININESS_TEXTURE, 0) != ivec2(4) || any(lessThan(SPECULAR_SHININESS, vec4(0.99))))

#define TILE_LIT_VERTEX \
	tile_stand_and_view = tile_stand_and_view_of(tile_find_view(SCREEN_MATRIX, CANVAS_MATRIX), MODEL_MATRIX); \
	tile_place = tile_place_of(int(tile_stand_and_view.w), MODEL_MATRIX, VERTEX, VERTEX_ID); \
	tile_item_axes = vec4(normalize(MODEL_MATRIX[0].xy), normalize(MODEL_MATRIX[1].xy))

#define TILE_LIT_FRAGMENT_WITH(own_normal) \
	COLOR.rgb = tile_lit(COLOR.rgb, int(tile_stand_and_view.w), tile_stand_and_view.xyz, tile_place, tile_item_axes, own_normal, \
		TILE_HAS_SPECULAR ? SPECULAR_SHININESS : vec4(0.0))

#define TILE_LIT_FRAGMENT TILE_LIT_FRAGMENT_WITH(TILE_HAS_NORMALS ? NORMAL : vec3(0.0))
