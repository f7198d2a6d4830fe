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

#include "view.gdshaderinc"

// Lights each column of the item by the light at its feet. It needs BLEND_MATERIAL.
uniform bool tile_light_at_feet = false;
// How far below the item's origin its feet are, in its own pixels.
uniform float tile_feet_offset = 0.0;

varying vec2 tile_place;
// The item's axes, which turn its normals.
varying flat vec4 tile_item_axes;
// The first row of the view in tile_data.
varying flat int tile_view;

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

// The point of the canvas whose light a vertex takes.
vec2 tile_lit_point(mat4 model, vec2 vertex) {
	vec2 point = (model * vec4(vertex, 0.0, 1.0)).xy;
	float feet = model[3].y + tile_feet_offset * length(model[1].xy);
	return vec2(point.x, tile_light_at_feet && TILE_MATERIALS_BRING_LIGHT ? feet : point.y);
}

// The planes have the directions times the `directed` light, and `upward_red` is the first one's alpha.
TileDirections tile_directions_at(int view, vec2 texel, vec3 directed, float upward_red) {
	vec4 along_x = tile_read(tile_plane(view, TILE_PLANE_TILT_X) + texel);
	vec4 along_y = tile_read(tile_plane(view, TILE_PLANE_TILT_Y) + texel);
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

// `normal` is zero for an item with no normal map, and `specular` for one with no specular map.
vec3 tile_lit(vec3 color, int view, vec2 in_view, vec4 axes, vec3 normal, vec4 specular) {
	bool has_normals = normal != vec3(0.0);
	if (TILE_VIEW_COUNT == 0 || !(has_normals || TILE_MATERIALS_BRING_LIGHT)) {
		return color;
	}
	vec4 snap_axes = tile_data[view + TILE_VIEW_SNAP_AXES];
	bool is_snapped = snap_axes.x != 0.0;
	vec2 wanted = in_view;
	if (is_snapped) {
		wanted = tile_snap(in_view, snap_axes, tile_data[view + TILE_VIEW_ORIGINS].zw);
	}
	vec2 place = tile_held(wanted, tile_data[view + TILE_VIEW_SIZE].zw);
	// Feet that are further out than the lighter allows for take the nearest light that it has.
	bool is_in_buffer = tile_is_in_buffer(wanted, place) || tile_light_at_feet;
	vec4 sampling = tile_data[view + TILE_VIEW_SAMPLING];
	vec2 texel = tile_in_plane(sampling.xy, place, is_snapped);
	vec4 stored = tile_read(tile_plane(view, TILE_PLANE_LIGHT) + texel);
	vec3 plain = is_in_buffer ? stored.rgb * TILE_RANGE : TILE_AMBIENT;
	vec2 known = vec2(1.0);
	if (TILE_HAS_FOG) {
		known = tile_read(tile_plane(view, TILE_PLANE_FOG) + texel).rg * float(is_in_buffer);
	}

	vec3 shaded = plain;
	vec3 shine = vec3(0.0);
	float relief = sampling.z;
	vec3 directed = plain - TILE_AMBIENT;
	if (has_normals && relief > 0.0 && max(directed.r, max(directed.g, directed.b)) > 0.001) {
		vec2 undirected_plane = tile_plane(view, TILE_PLANE_UNDIRECTED);
		if (undirected_plane.x >= 0.0) {
			directed -= tile_read(undirected_plane + texel).rgb * TILE_RANGE;
		}
		TileDirections lights = tile_directions_at(view, texel, directed, stored.a);
		directed = max(directed, 0.0) * relief;
		normal.xy = axes.xy * normal.x + axes.zw * normal.y;
		vec3 facing = tile_facing(lights, normal);
		// Keeping the hue of bright light must not dim what has no direction, such as the day.
		shaded = tile_limited(shaded - directed * (1.0 - facing), plain - directed, TILE_MAX_BRIGHTNESS, TILE_KEEPS_HUE);
		if (specular.rgb != vec3(0.0)) {
			shine = directed * known.x * specular.rgb * tile_shine(lights, normal, facing, exp2(15.0 * specular.a - 1.0));
		}
	}

	// Where the overlay brings the light, only its shading is wanted.
	vec3 scale = TILE_MATERIALS_BRING_LIGHT ? vec3(1.0) : 1.0 / max(tile_finish_in_fog(plain, known), 1e-4);
	vec3 light = max(tile_finish_in_fog(shaded, known), 1e-4) * scale;
	if (TILE_IS_LINEAR) {
		return tile_to_linear(tile_to_srgb(color) * light + shine * scale);
	}
	return color * light + shine * scale;
}

// Godot gives an item that lacks a map a plain one of 4×4 texels.
#define TILE_HAS_NORMALS (textureSize(NORMAL_TEXTURE, 0) != ivec2(4) || NORMAL.z < 0.9999)
#define TILE_HAS_SPECULAR (textureSize(SPECULAR_SHININESS_TEXTURE, 0) != ivec2(4) || any(lessThan(SPECULAR_SHININESS, vec4(0.99))))

#define TILE_LIT_VERTEX \
	tile_view = tile_find_view(SCREEN_MATRIX, CANVAS_MATRIX); \
	tile_place = tile_to_view(tile_view, tile_lit_point(MODEL_MATRIX, VERTEX)); \
	tile_item_axes = vec4(normalize(MODEL_MATRIX[0].xy), normalize(MODEL_MATRIX[1].xy))

#define TILE_LIT_FRAGMENT_WITH(own_normal) \
	COLOR.rgb = tile_lit(COLOR.rgb, tile_view, tile_place, tile_item_axes, own_normal, \
		TILE_HAS_SPECULAR ? SPECULAR_SHININESS : vec4(0.0))

#define TILE_LIT_FRAGMENT TILE_LIT_FRAGMENT_WITH(TILE_HAS_NORMALS ? NORMAL : vec3(0.0))
