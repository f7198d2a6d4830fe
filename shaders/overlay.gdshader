// Lights all that is drawn beneath it. The lighter defines the switches that it needs:
//   BLEND_OVER   paint the light over the scene, instead of multiplying by it
//   SMOOTH       some view has three texels a cell
//   PIXELS       some view has lists of lights to add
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

#include "light.gdshaderinc"

varying vec2 exact_place;
varying flat vec4 frame;
varying flat vec4 lists;
varying flat vec4 snap;

void vertex() {
	mat4 clip_to_canvas = inverse(SCREEN_MATRIX * CANVAS_MATRIX);
	int view = tile_find_view(tile_box_of(clip_to_canvas));
	VERTEX = (clip_to_canvas * vec4(VERTEX * 1.01, 0.0, 1.0)).xy;
	exact_place = tile_to_frame(view, VERTEX);
	frame = tile_data[view + TILE_FRAME];
	lists = tile_data[view + TILE_LISTS];
	snap = tile_data[view + TILE_SNAP];
}

void fragment() {
#ifdef SMOOTH
	vec2 place = tile_snap(exact_place, snap);
	vec3 light = tile_blended_texels(place, frame);
#else
	vec3 light = tile_decode(texelFetch(tile_cell_light, ivec2(exact_place + vec2(0.0, frame.x)), 0));
#endif

#ifdef PIXELS
	if (lists.z > 0.0) {
		TileSurface none = TileSurface(vec3(0.0), 0.0);
		TileSums sums = tile_add_lights(light - TILE_AMBIENT, tile_list_at(place, lists), fract(place), frame.w, none);
		light = TILE_AMBIENT + sums.plain;
	}
#endif
	light = tile_finish(light);

#ifdef BLEND_OVER
	COLOR = vec4(light, max(light.r, max(light.g, light.b)));
#else
	COLOR = vec4(light, 1.0);
#endif

#ifdef READ_SCREEN
	vec4 scene = textureLod(screen, SCREEN_UV, 0.0);
	bool is_linear = frame.z > 0.5;
	scene.rgb = is_linear ? tile_to_srgb(scene.rgb) : scene.rgb;
#ifdef BLEND_OVER
	COLOR += scene * (1.0 - COLOR.a);
#else
	COLOR *= scene;
#endif
	COLOR.rgb = is_linear ? tile_to_linear(COLOR.rgb) : COLOR.rgb;
#endif
}
