// Lights all that is drawn beneath it. The lighter defines the switches that it needs:
//   BLEND_OVER   paint the light over the scene, instead of multiplying by it
//   SMOOTH       some view has three texels a cell
//   PIXELS       some view has lists of lights to add
//   SNAP         some view has light texels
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

#include "light.gdshaderinc"

varying vec2 exact_place;
varying flat vec4 frame;
varying flat vec4 lists;
#ifdef SNAP
varying flat vec4 snap_axes;
varying flat vec2 snap_origin;
#endif

void vertex() {
	mat4 clip_to_canvas = inverse(SCREEN_MATRIX * CANVAS_MATRIX);
	int view = tile_find_view(tile_box_of(clip_to_canvas));
	VERTEX = (clip_to_canvas * vec4(VERTEX * 1.01, 0.0, 1.0)).xy;
	exact_place = tile_to_frame(view, VERTEX);
	frame = tile_data[view + TILE_FRAME];
	lists = tile_data[view + TILE_LISTS];
#ifdef SNAP
	snap_axes = tile_data[view + TILE_SNAP];
	snap_origin = tile_data[view + TILE_ORIGIN].zw;
#endif
}

void fragment() {
#ifdef SNAP
	vec2 place = tile_snap(exact_place, snap_axes, snap_origin);
#else
	vec2 place = exact_place;
#endif

#ifdef SMOOTH
	vec3 light = tile_blended_texels(place, frame, 0.0);
#else
	vec3 light = tile_decode(texelFetch(tile_cell_light, tile_whole(floor(place + vec2(0.0, frame.x)).xyxy).xy, 0));
#endif

#ifdef PIXELS
	if (lists.z > 0.0) {
		TileSurface none = TileSurface(vec3(0.0), 0.0);
		TileSums sums = tile_add_lights(light - TILE_AMBIENT, tile_list_at(place, lists), fract(place), frame.w, none);
		light = TILE_AMBIENT + sums.plain;
	}
#endif

#ifdef FOG
	TileFog fog = tile_fog_at(place, frame, lists, light);
#else
	TileFog fog = TileFog(1.0, vec3(0.0), light);
#endif

#ifdef BLEND_OVER
	// Paint cannot multiply, so what is remembered is only darkened.
	light = tile_finish(min(light, fog.cap));
	vec4 veil = vec4(0.0, 0.0, 0.0, 1.0 - max(fog.memory.r, max(fog.memory.g, fog.memory.b)));
	COLOR = mix(veil, vec4(light, max(light.r, max(light.g, light.b))), fog.seen);
#elif defined(FOG)
	COLOR = vec4(tile_finish_in_fog(light, fog), 1.0);
#else
	COLOR = vec4(tile_finish(light), 1.0);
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
