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

#define TILE_SURFACE
#include "light.gdshaderinc"

// Lights each column of the item by the light at its feet. It needs BLEND_MATERIAL.
uniform bool tile_light_at_feet = false;
// How far below the item's origin its feet are, in its own pixels.
uniform float tile_feet_offset = 0.0;

varying vec2 tile_place;
// The item's axes, which turn its normals.
varying flat vec4 tile_item_axes;
// The view's rows. A frame with no texels stands for a view that no lighter knows.
varying flat vec4 tile_frame;
varying flat vec4 tile_frame_lists;
varying flat vec4 tile_snap_axes;
varying flat vec2 tile_snap_origin;

vec4 tile_frame_if_known(int view, vec4 box) {
	bool is_known = distance(box, tile_data[view + TILE_BOX]) < 0.05 * length(box.zw);
	return is_known && TILE_MATERIAL_JOB > 0.0 ? tile_data[view + TILE_FRAME] : vec4(0.0);
}

// The point of the canvas whose light a vertex takes.
vec2 tile_lit_point(mat4 model, vec2 vertex) {
	vec2 point = (model * vec4(vertex, 0.0, 1.0)).xy;
	float feet = model[3].y + tile_feet_offset * length(model[1].xy);
	return vec2(point.x, tile_light_at_feet && TILE_MATERIAL_JOB > 1.0 ? feet : point.y);
}

vec3 tile_lit(vec3 color, vec2 place, vec4 frame, vec4 lists, vec4 axes, vec3 normal, vec4 specular) {
	bool does_lighting = TILE_MATERIAL_JOB > 1.0;
	bool has_normals = normal != vec3(0.0);
	if (frame.y > 0.0 && (has_normals || does_lighting)) {
		// Drawing can reach past the view, as into a CanvasGroup.
		place = clamp(place, vec2(0.0), lists.yw - 0.001);
		vec3 light = vec3(1.0);
		if (does_lighting) {
			light = tile_blended_texels(place, frame, 0.0);
		}
		vec3 plain = light;
		vec3 shaded = light;
		vec3 shine = vec3(0.0);
		bool is_exact = does_lighting;
		if (lists.x >= 0.0 && (lists.z > 0.0 || has_normals)) {
			is_exact = does_lighting && lists.z > 0.0;
			TileList list = tile_list_at(place, lists);
			ivec2 summed = tile_whole(tile_fetch(list.header + 2)).xy;
			list.start -= summed.x;
			list.end += summed.y;
			vec3 base = (is_exact ? light : tile_fetch(list.header + 1).rgb) - TILE_AMBIENT;
			normal.xy = axes.xy * normal.x + axes.zw * normal.y;
			TileSurface surface = TileSurface(normal, specular.rgb == vec3(0.0) ? 0.0 : exp2(15.0 * specular.a - 1.0));
			TileSums sums = tile_add_lights(base, list, fract(place), frame.w, surface);
			plain = TILE_AMBIENT + sums.plain;
			shaded = TILE_AMBIENT + sums.shaded;
			shine = sums.shine * specular.rgb;
		}
		TileFog fog = TileFog(1.0, vec3(0.0), vec3(1e9));
		if (TILE_HAS_FOG) {
			fog = tile_fog_at(place, frame, lists, plain);
			shine *= fog.seen * step(plain, fog.cap);
		}
		// Where the texels or the overlay bring the light, only its shading is wanted.
		vec3 scale = vec3(1.0);
		if (!is_exact) {
			if (does_lighting) {
				scale = tile_finish_in_fog(light, fog);
			}
			scale /= max(tile_finish_in_fog(plain, fog), 1e-4);
		}
		light = max(tile_finish_in_fog(shaded, fog), 1e-4) * scale;
		shine *= scale;
		if (frame.z > 0.5) {
			color = tile_to_linear(tile_to_srgb(color) * light + shine);
		} else {
			color = color * light + shine;
		}
	}
	return color;
}

// Godot gives an item that lacks a map a plain one of 4×4 texels.
#define TILE_HAS_NORMALS (textureSize(NORMAL_TEXTURE, 0) != ivec2(4) || NORMAL.z < 0.9999)
#define TILE_HAS_SPECULAR (textureSize(SPECULAR_SHININESS_TEXTURE, 0) != ivec2(4) || any(lessThan(SPECULAR_SHININESS, vec4(0.99))))

#define TILE_LIT_VERTEX \
	vec4 tile_box = tile_box_of(inverse(SCREEN_MATRIX * CANVAS_MATRIX)); \
	int tile_view = tile_find_view(tile_box); \
	tile_frame = tile_frame_if_known(tile_view, tile_box); \
	tile_frame_lists = tile_data[tile_view + TILE_LISTS]; \
	tile_snap_axes = tile_data[tile_view + TILE_SNAP]; \
	tile_snap_origin = tile_data[tile_view + TILE_ORIGIN].zw; \
	tile_place = tile_to_frame(tile_view, tile_lit_point(MODEL_MATRIX, VERTEX)); \
	tile_item_axes = vec4(normalize(MODEL_MATRIX[0].xy), normalize(MODEL_MATRIX[1].xy))

#define TILE_LIT_FRAGMENT_WITH(own_normal) \
	COLOR.rgb = tile_lit(COLOR.rgb, tile_snap(tile_place, tile_snap_axes, tile_snap_origin), tile_frame, \
		tile_frame_lists, tile_item_axes, own_normal, TILE_HAS_SPECULAR ? SPECULAR_SHININESS : vec4(0.0))

#define TILE_LIT_FRAGMENT TILE_LIT_FRAGMENT_WITH(TILE_HAS_NORMALS ? NORMAL : vec3(0.0))
