// Lights all that is drawn beneath it. The lighter defines the switches that it needs:
//   BLEND_OVER   paint the light over the scene, instead of multiplying by it
//   VEIL         the materials bring the light, and this only hides what was never seen
//   PROBES       not all that is beneath takes the light alike
//   RIVALS       other lighters share the canvas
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

#ifdef RIVALS
// For each lighter, from the one that wins a tie: the axes and the origin that take the canvas to the
// centre of the rectangle around its tiles, and half that rectangle's size.
uniform vec4 territories[2 * TILE_MAX_TERRITORIES];
uniform ivec2 territory_count_and_own;
varying vec2 on_canvas;

bool is_own_territory(vec2 point) {
	int nearest = 0;
	float least = 1e30;
	for (int index = 0; index < min(territory_count_and_own.x, TILE_MAX_TERRITORIES); index++) {
		vec4 axes = territories[2 * index];
		vec4 box = territories[2 * index + 1];
		float gap = length(max(abs(axes.xy * point.x + axes.zw * point.y + box.xy) - box.zw, 0.0));
		nearest = gap < least ? index : nearest;
		least = min(gap, least);
	}
	return nearest == territory_count_and_own.y;
}
#endif

#ifdef PROBES
// The extension's draw/probe.rs says what each of these shows.
uniform sampler2D plain_view : filter_nearest;
uniform sampler2D emitted_view : filter_nearest;
uniform sampler2D missed_view : filter_nearest;
uniform sampler2D base_view : filter_nearest;
uniform sampler2D revealed_view : filter_nearest;
uniform bool has_plain_view;
uniform bool has_emitted_view;
uniform bool has_missed_view;
uniform bool has_base_view;
uniform bool has_revealed_view;

// Where showing the Light Only items changes a colour by this much, one of them covers the pixel.
const float REVEALED_CHANGE = 0.125;

vec3 probed(sampler2D view, vec2 uv) {
	vec3 color = textureLod(view, uv, 0.0).rgb;
	return TILE_IS_LINEAR ? tile_to_srgb(color) : color;
}

// Blending is linear, so the difference of two probes is just what the items that differ add to a pixel.
vec3 lit_by_item_rules(vec3 scene, vec2 uv, vec3 light, vec2 known) {
	vec3 plain = has_plain_view ? probed(plain_view, uv) : scene;
	vec3 emitted = has_emitted_view ? probed(emitted_view, uv) : vec3(0.0);
	vec3 missed = has_missed_view ? probed(missed_view, uv) : emitted;
	vec3 ambient = min(TILE_AMBIENT, TILE_MAX_BRIGHTNESS);
	vec3 added = light - ambient;
	vec3 lit = emitted;
	if (has_base_view) {
		lit = probed(base_view, uv);
		ambient -= min(min(TILE_AMBIENT.r, TILE_AMBIENT.g), min(TILE_AMBIENT.b, 1.0));
	}
	lit += ambient * (plain - emitted) + added * (plain - missed);
	if (has_revealed_view) {
		vec3 revealed = probed(revealed_view, uv);
		float cover = min(distance(revealed, plain) / REVEALED_CHANGE, 1.0);
		float strength = clamp(max(added.r, max(added.g, added.b)), 0.0, 1.0);
		lit = mix(lit, min(revealed * (1.0 + added), max(revealed, 1.0)), cover * strength);
	}
	return mix(plain * TILE_REMEMBERED * known.y, max(lit, 0.0), known.x);
}
#endif

void vertex() {
	int view = tile_find_view(SCREEN_MATRIX, CANVAS_MATRIX);
	vec2 corner = VERTEX * (1.0 + SPARE_PIXELS * abs(vec2(SCREEN_MATRIX[0].x, SCREEN_MATRIX[1].y)));
	VERTEX = (inverse(SCREEN_MATRIX * CANVAS_MATRIX) * vec4(corner, 0.0, 1.0)).xy;
#ifdef RIVALS
	on_canvas = VERTEX;
#endif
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
#ifdef RIVALS
	if (!is_own_territory(on_canvas)) {
		discard;
	}
#endif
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
#elif defined(VEIL)
	COLOR = vec4(vec3(max(known.x, known.y)), 1.0);
#elif defined(FOG)
	COLOR = vec4(tile_finish_in_fog(light, known), 1.0);
#else
	COLOR = vec4(tile_finish(light), 1.0);
#endif

#ifdef READ_SCREEN
	vec4 scene = textureLod(screen, SCREEN_UV, 0.0);
	scene.rgb = TILE_IS_LINEAR ? tile_to_srgb(scene.rgb) : scene.rgb;
#if defined(BLEND_OVER)
	COLOR += scene * (1.0 - COLOR.a);
#elif defined(PROBES)
	COLOR = vec4(lit_by_item_rules(scene.rgb, SCREEN_UV, tile_finish(light), known), scene.a);
#else
	COLOR *= scene;
#endif
	COLOR.rgb = TILE_IS_LINEAR ? tile_to_linear(COLOR.rgb) : COLOR.rgb;
#endif
}
