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

varying vec2 tile_place;
// The item's axes, which turn its normals.
varying flat vec4 tile_item_axes;
// -1 if no lighter knows this view.
varying flat int tile_view;

int tile_known_view(mat4 canvas_to_clip) {
	vec4 box = tile_box_of(inverse(canvas_to_clip));
	int view = tile_find_view(box);
	bool is_known = distance(box, tile_data[view + TILE_BOX]) < 0.05 * length(box.zw);
	return is_known && TILE_MATERIAL_JOB > 0.0 ? view : -1;
}

vec3 tile_lit(vec3 color, vec2 exact_place, int view, vec4 axes, vec3 normal, vec4 specular) {
	bool does_lighting = TILE_MATERIAL_JOB > 1.0;
	if (view < 0 || (normal == vec3(0.0) && !does_lighting)) {
		return color;
	}
	vec4 frame = tile_data[view + TILE_FRAME];
	vec4 lists = tile_data[view + TILE_LISTS];
	vec2 place = tile_snap(exact_place, tile_data[view + TILE_SNAP]);
	place = clamp(place, vec2(0.0), tile_data[view + TILE_EXTENT].zw - 0.001);
	vec3 light = does_lighting ? tile_blended_texels(place, frame) : vec3(1.0);
	vec3 shine = vec3(0.0);
	if (lists.x >= 0.0 && (lists.z > 0.0 || normal != vec3(0.0))) {
		bool is_exact = does_lighting && lists.z > 0.0;
		TileList list = tile_list_at(place, lists);
		vec3 base = (is_exact ? light : tile_fetch(list.end).rgb) - TILE_AMBIENT;
		normal.xy = axes.xy * normal.x + axes.zw * normal.y;
		TileSurface surface = TileSurface(normal, specular.rgb == vec3(0.0) ? 0.0 : exp2(15.0 * specular.a - 1.0));
		TileSums sums = tile_add_lights(base, list, list.end, fract(place), frame.w, surface);
		// Where the light is applied from the texels or by the overlay, only the shading is wanted.
		vec3 plain = max(tile_finish(TILE_AMBIENT + sums.plain), 1e-4);
		vec3 scale = is_exact ? vec3(1.0) : (does_lighting ? tile_finish(light) : light) / plain;
		light = max(tile_finish(TILE_AMBIENT + sums.shaded), 1e-4) * scale;
		shine = sums.shine * specular.rgb * scale;
	} else if (does_lighting) {
		light = tile_finish(light);
	}
	return frame.z > 0.5 ? tile_to_linear(tile_to_srgb(color) * light + shine) : color * light + shine;
}

// Godot gives an item that lacks a map a plain one of 4×4 texels.
#define TILE_HAS_NORMALS (textureSize(NORMAL_TEXTURE, 0) != ivec2(4) || NORMAL.z < 0.9999)
#define TILE_HAS_SPECULAR (textureSize(SPECULAR_SHININESS_TEXTURE, 0) != ivec2(4) || any(lessThan(SPECULAR_SHININESS, vec4(0.99))))

#define TILE_LIT_VERTEX \
	tile_view = tile_known_view(SCREEN_MATRIX * CANVAS_MATRIX); \
	tile_place = tile_to_frame(max(tile_view, 3), (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy); \
	tile_item_axes = vec4(normalize(MODEL_MATRIX[0].xy), normalize(MODEL_MATRIX[1].xy))

#define TILE_LIT_FRAGMENT_WITH(own_normal) \
	COLOR.rgb = tile_lit(COLOR.rgb, tile_place, tile_view, tile_item_axes, own_normal, TILE_HAS_SPECULAR ? SPECULAR_SHININESS : vec4(0.0))

#define TILE_LIT_FRAGMENT TILE_LIT_FRAGMENT_WITH(TILE_HAS_NORMALS ? NORMAL : vec3(0.0))
