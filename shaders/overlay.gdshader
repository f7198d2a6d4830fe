// Lights all that is drawn beneath it. The lighter defines the switches that it needs:
//   BLEND_OVER   paint the light over the scene, instead of multiplying by it
//   SMOOTH       some view has three texels a cell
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

uniform sampler2D tile_cell_light : filter_linear, repeat_disable;

varying vec2 place;
varying flat vec4 frame;

void vertex() {
	mat4 clip_to_canvas = inverse(SCREEN_MATRIX * CANVAS_MATRIX);
	int view = tile_find_view(clip_to_canvas);
	VERTEX = (clip_to_canvas * vec4(VERTEX * 1.01, 0.0, 1.0)).xy;
	place = tile_to_frame(view, VERTEX);
	frame = tile_views[view + 3];
}

void fragment() {
#ifdef SMOOTH
	vec2 texel = floor(place) * frame.y + fract(place) * (frame.y - 1.0) + vec2(0.5, frame.x + 0.5);
	vec3 light = textureLod(tile_cell_light, texel / vec2(textureSize(tile_cell_light, 0)), 0.0).rgb;
#else
	vec3 light = texelFetch(tile_cell_light, ivec2(place + vec2(0.0, frame.x)), 0).rgb;
#endif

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
