// Lights all that is drawn beneath it. The lighter defines the switches that it needs:
//   BLEND_OVER   paint the light over the scene, instead of multiplying by it
//   FLAT         each cell has one colour, and needs no filter
//   SNAP         some view snaps its light to squares
//   FOG          there is fog of war
//   READ_SCREEN  blend here, for what the fixed blend modes cannot do
shader_type canvas_item;

#if defined(READ_SCREEN)
render_mode unshaded, skip_vertex_transform, blend_disabled;
uniform sampler2D screen : hint_screen_texture, filter_nearest;
#elif defined(BLEND_OVER)
render_mode unshaded, skip_vertex_transform, blend_premul_alpha;
#else
render_mode unshaded, skip_vertex_transform, blend_mul;
#endif

#include "view.gdshaderinc"

// The overlay reaches this far past the view, to hold the rounding of transforms. It is whole pixels,
// so that a viewport that snaps vertices does not move the corners.
const float SPARE_PIXELS = 16.0;

varying vec4 place_and_cells;
varying flat vec4 sampling_and_light_plane;
#ifdef FOG
varying flat vec2 fog_plane;
#endif
#ifdef SNAP
varying flat vec4 snap_axes;
varying flat vec2 snap_origin;
#endif

void vertex() {
	int view = tile_find_view(SCREEN_MATRIX, CANVAS_MATRIX);
	vec2 corner = VERTEX * (1.0 + SPARE_PIXELS * abs(vec2(SCREEN_MATRIX[0].x, SCREEN_MATRIX[1].y)));
	VERTEX = (inverse(SCREEN_MATRIX * CANVAS_MATRIX) * vec4(corner, 0.0, 1.0)).xy;
	place_and_cells = vec4(tile_to_view(view, VERTEX), tile_data[view + TILE_VIEW_SIZE].zw);
	sampling_and_light_plane = vec4(tile_data[view + TILE_VIEW_SAMPLING].xy, tile_plane(view, TILE_PLANE_LIGHT));
#ifdef FOG
	fog_plane = tile_plane(view, TILE_PLANE_FOG);
#endif
#ifdef SNAP
	snap_axes = tile_data[view + TILE_VIEW_SNAP_AXES];
	snap_origin = tile_data[view + TILE_VIEW_ORIGINS].zw;
#endif
}

vec3 read(vec2 texel) {
#ifdef FLAT
	return texelFetch(tile_light_buffer, ivec2(texel), 0).rgb;
#else
	return tile_read(texel).rgb;
#endif
}

void fragment() {
#ifdef SNAP
	bool is_snapped = snap_axes.x != 0.0;
	vec2 wanted = is_snapped ? tile_snap(place_and_cells.xy, snap_axes, snap_origin) : place_and_cells.xy;
#else
	bool is_snapped = false;
	vec2 wanted = place_and_cells.xy;
#endif
	vec2 place = tile_held(wanted, place_and_cells.zw);
	vec2 texel = tile_in_plane(sampling_and_light_plane.xy, place, is_snapped);
	bool is_in_buffer = tile_is_in_buffer(wanted, place);
	vec3 light = is_in_buffer ? read(sampling_and_light_plane.zw + texel) * TILE_RANGE : TILE_AMBIENT;
#ifdef FOG
	vec2 known = read(fog_plane + texel).rg * float(is_in_buffer);
#else
	vec2 known = vec2(1.0);
#endif

#if defined(BLEND_OVER)
	// Paint cannot multiply, so what is remembered is only darkened.
	light = tile_finish(light);
	vec3 memory = TILE_REMEMBERED * known.y;
	vec4 veil = vec4(0.0, 0.0, 0.0, 1.0 - max(memory.r, max(memory.g, memory.b)));
	COLOR = mix(veil, vec4(light, max(light.r, max(light.g, light.b))), known.x);
#elif defined(FOG)
	COLOR = vec4(tile_finish_in_fog(light, known), 1.0);
#else
	COLOR = vec4(tile_finish(light), 1.0);
#endif

#ifdef READ_SCREEN
	vec4 scene = textureLod(screen, SCREEN_UV, 0.0);
	scene.rgb = TILE_IS_LINEAR ? tile_to_srgb(scene.rgb) : scene.rgb;
#ifdef BLEND_OVER
	COLOR += scene * (1.0 - COLOR.a);
#else
	COLOR *= scene;
#endif
	COLOR.rgb = TILE_IS_LINEAR ? tile_to_linear(COLOR.rgb) : COLOR.rgb;
#endif
}
