// Lights all that is drawn beneath it. The lighter defines the switches that it needs:
//   BLEND_OVER   paint the light over the scene, instead of multiplying by it
//   VEIL         the materials bring the light, and this only hides what was never seen
//   PROBES       not all that is beneath takes the light alike
//   GROUPS       lights have different item masks
//   GODOT_LIGHTS Godot's own lights shine too
//   HEIGHT       the art has faces, or some cells are indoors
//   ROOFS        some items are roofs
//   RIVALS       other lighters share the canvas
//   FLOORS       some of them, or this one, are floors that have only their tiles
//   FLAT         each cell has one colour, and needs no filter
//   SNAP         some view snaps its light to squares
//   FOG          there is fog of war
//   UNSEEN_COLOR what was never seen is not black
//   OWN_VIEW     only one viewport draws it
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

#ifdef OWN_VIEW
uniform int view_index;
#endif

varying vec4 place_and_cells;
varying flat vec4 sampling_and_light_plane;
#if defined(GROUPS) || defined(HEIGHT)
varying flat int own_view;
#endif
#ifdef FOG
varying flat vec2 fog_plane;
#endif
#ifdef SNAP
varying flat vec4 snap_axes;
varying flat vec2 snap_origin;
#endif

#ifdef RIVALS
// For each lighter, from the one that wins a tie.
uniform vec4 territories[TILE_TERRITORY_ROWS * TILE_MAX_TERRITORIES];
uniform ivec2 territory_count_and_own;
varying vec2 on_canvas;

#ifdef FLOORS
uniform sampler2D floor_tiles : filter_nearest, repeat_disable;

// `place` runs from 0 to 1 across a floor's rectangle, and `tiles` is its row TILE_TERRITORY_TILES.
bool has_tile(vec4 tiles, vec2 place) {
	vec2 cells = tile_locate(TILE_TILING, place * tiles.xy + vec2(TILE_NUDGE_X, TILE_NUDGE_Y));
	if (any(lessThan(cells, vec2(0.0))) || any(greaterThanEqual(cells, tiles.xy))) {
		return false;
	}
	int bit = int(cells.y) * int(tiles.x) + int(cells.x);
	ivec4 bytes = ivec4(texelFetch(floor_tiles, tile_texel_at(int(tiles.z) + (bit >> 5)), 0) * 255.0 + 0.5);
	ivec2 pair = (bit & 16) == 0 ? bytes.xy : bytes.zw;
	return (((pair.x | (pair.y << 8)) >> (bit & 15)) & 1) != 0;
}
#endif

bool is_own_territory(vec2 point) {
	int nearest = 0;
	float least = 1e30;
	for (int index = 0; index < min(territory_count_and_own.x, TILE_MAX_TERRITORIES) && least > 0.0; index++) {
		vec4 axes = territories[TILE_TERRITORY_ROWS * index + TILE_TERRITORY_AXES];
		vec4 box = territories[TILE_TERRITORY_ROWS * index + TILE_TERRITORY_BOX];
		vec2 from_centre = axes.xy * point.x + axes.zw * point.y + box.xy;
		float gap = length(max(abs(from_centre) - box.zw, 0.0));
#ifdef FLOORS
		vec4 tiles = territories[TILE_TERRITORY_ROWS * index + TILE_TERRITORY_TILES];
		if (tiles.w > 0.0) {
			gap = has_tile(tiles, 0.5 + 0.5 * from_centre / max(box.zw, 1e-6)) ? 0.0 : 1e30;
		}
#endif
		nearest = gap < least ? index : nearest;
		least = min(gap, least);
	}
	return nearest == territory_count_and_own.y;
}
#endif

vec3 read(vec2 texel) {
#ifdef FLAT
	return texelFetch(tile_light_buffer, ivec2(texel), 0).rgb;
#else
	return tile_read(texel).rgb;
#endif
}

#ifdef PROBES
// The extension's draw/probe.rs says what each of these shows.
uniform sampler2D emitted_view : filter_nearest;
uniform sampler2D revealed_view : filter_nearest;
uniform sampler2D missed_view_0 : filter_nearest;
uniform bool has_emitted_view;
uniform bool has_revealed_view;
uniform bool has_missed_view_0;
// A browser may have just eight samplers to spare, so those that are seldom needed are seldom declared.
#ifdef GODOT_LIGHTS
uniform sampler2D plain_view : filter_nearest;
uniform sampler2D base_view : filter_nearest;
#endif
#ifdef ROOFS
uniform sampler2D roofless_view : filter_nearest;
#endif
#ifdef GROUPS
uniform sampler2D missed_view_1 : filter_nearest;
uniform sampler2D missed_view_2 : filter_nearest;
uniform sampler2D missed_view_3 : filter_nearest;
uniform bool has_missed_view_1;
uniform bool has_missed_view_2;
uniform bool has_missed_view_3;
#endif

// Where showing the Light Only items changes a colour by this much, one of them covers the pixel.
const float REVEALED_CHANGE = 0.125;

vec3 probed(sampler2D view, vec2 uv) {
	vec3 color = textureLod(view, uv, 0.0).rgb;
	return TILE_IS_LINEAR ? tile_to_srgb(color) : color;
}

// The share of `shaded`, the part of a pixel that can be lit, which one group of lights shines on.
vec3 share_of(sampler2D missed_view, vec2 uv, vec3 plain, vec3 shaded) {
	vec3 hit = plain - probed(missed_view, uv);
	// A channel that the items lack takes the share of the others, or it would change the light's hue.
	float overall = dot(hit, vec3(1.0)) / max(dot(shaded, vec3(1.0)), 1e-4);
	return clamp((hit + 1e-4 * overall) / (max(shaded, 0.0) + 1e-4), 0.0, 1.0);
}

// What the lights add to the items of a pixel, by their light masks. All together add `added`.
vec3 masked_light(vec3 added, vec3 ambient, vec2 uv, TileSpot spot, vec3 plain, vec3 shaded) {
	vec3 first = has_missed_view_0 ? share_of(missed_view_0, uv, plain, shaded) : vec3(1.0);
#ifdef GROUPS
	vec3 shares[TILE_MAX_GROUPS] = {
		first,
		has_missed_view_1 ? share_of(missed_view_1, uv, plain, shaded) : vec3(1.0),
		has_missed_view_2 ? share_of(missed_view_2, uv, plain, shaded) : vec3(1.0),
		has_missed_view_3 ? share_of(missed_view_3, uv, plain, shaded) : vec3(1.0)
	};
	// A far view has no planes for the groups.
	if (tile_plane(own_view, TILE_PLANE_GROUPS).x < 0.0) {
		return added * max(first, shares[1]);
	}
	vec3 positive = vec3(0.0);
	vec3 negative = vec3(0.0);
	for (int group = 0; group < TILE_MAX_GROUPS; group++) {
		if (tile_plane(own_view, TILE_PLANE_GROUPS + group).x >= 0.0) {
			vec3 own = (tile_read_spot(own_view, TILE_PLANE_GROUPS + group, spot).rgb * TILE_RANGE - ambient) * shares[group];
			positive = tile_combine(TILE_OVERLAP, positive, max(own, 0.0));
			negative += min(own, 0.0);
		}
	}
	vec3 summed = tile_finish(ambient + positive + negative, ambient) - min(ambient, TILE_MAX_BRIGHTNESS);
	// Each plane was limited by itself, so their sum is only close to that of all the lights.
	return mix(summed, added, step(0.98, first * shares[1] * shares[2] * shares[3]));
#else
	return added * first;
#endif
}

// Blending is linear, so the difference of two probes is just what the items that differ add to a pixel.
vec3 lit_by_item_rules(vec3 scene, vec2 uv, TileSpot spot, vec3 light, vec3 own_ambient, vec2 known) {
	vec3 emitted = has_emitted_view ? probed(emitted_view, uv) : vec3(0.0);
	vec3 ambient = min(own_ambient, TILE_MAX_BRIGHTNESS);
	vec3 added = tile_finish(light, own_ambient) - ambient;
#ifdef GODOT_LIGHTS
	vec3 plain = probed(plain_view, uv);
	vec3 lit = probed(base_view, uv);
	// That probe has this much of the ambient light already.
	float grey = min(min(TILE_AMBIENT.r, TILE_AMBIENT.g), min(TILE_AMBIENT.b, 1.0));
#else
	vec3 plain = scene;
	vec3 lit = emitted;
	float grey = 0.0;
#endif
	vec3 shaded = plain - emitted;
#ifdef ROOFS
	vec3 roofs = plain - probed(roofless_view, uv);
	vec3 daylight = tile_data[TILE_DATA_ROOFS].rgb;
	lit += (tile_finish(min(daylight, TILE_MAX_BRIGHTNESS), TILE_AMBIENT) - grey) * roofs;
	shaded -= roofs;
#endif
	lit += (ambient - grey + masked_light(added, own_ambient, uv, spot, plain, shaded)) * shaded;
	if (has_revealed_view) {
		vec3 revealed = probed(revealed_view, uv);
		float cover = min(distance(revealed, plain) / REVEALED_CHANGE, 1.0);
		vec3 unlimited = light - own_ambient;
		float strength = clamp(tile_brightness(unlimited), 0.0, 1.0);
		lit = mix(lit, min(revealed * (1.0 + unlimited), max(revealed, 1.0)), cover * strength);
	}
	return mix(plain * TILE_REMEMBERED * known.y, max(lit, 0.0), known.x);
}
#endif

void vertex() {
#ifdef OWN_VIEW
	int view = TILE_DATA_VIEWS + TILE_VIEW_ROWS * clamp(view_index, 0, TILE_MAX_VIEWS - 1);
#else
	int view = tile_find_view(SCREEN_MATRIX, CANVAS_MATRIX);
#endif
	vec2 corner = VERTEX * (1.0 + SPARE_PIXELS * abs(vec2(SCREEN_MATRIX[0].x, SCREEN_MATRIX[1].y)));
	VERTEX = (inverse(SCREEN_MATRIX * CANVAS_MATRIX) * vec4(corner, 0.0, 1.0)).xy;
#if defined(GROUPS) || defined(HEIGHT)
	own_view = view;
#endif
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
	bool is_in_buffer = tile_is_in_buffer(wanted, place);
#ifdef HEIGHT
	TileSpot spot = tile_spot_at(own_view, place, is_snapped);
	vec3 ambient = tile_ambient_at(own_view, spot);
	vec3 light = tile_read_spot(own_view, TILE_PLANE_LIGHT, spot).rgb * TILE_RANGE;
	light += tile_above_shadow(own_view, spot, light);
	vec2 known = tile_known_at(own_view, spot);
#else
	vec2 texel = tile_in_plane(sampling_and_light_plane.xy, place, place_and_cells.zw, is_snapped);
	TileSpot spot = TileSpot(texel, texel, 0.0, 0.0);
	vec3 ambient = TILE_AMBIENT;
	vec3 light = read(sampling_and_light_plane.zw + texel) * TILE_RANGE;
	vec2 known = vec2(1.0);
#ifdef FOG
	known = read(fog_plane + texel).rg;
#endif
#endif
	light = is_in_buffer ? light : ambient;
#ifdef FOG
	known *= float(is_in_buffer);
#endif

#if defined(BLEND_OVER)
	// Paint cannot multiply, so what is remembered is only darkened.
	light = tile_finish(light, ambient);
	vec3 memory = TILE_REMEMBERED * known.y;
	vec4 veil = vec4(0.0, 0.0, 0.0, 1.0 - max(memory.r, max(memory.g, memory.b)));
	COLOR = mix(veil, vec4(light, max(light.r, max(light.g, light.b))), known.x);
#elif defined(VEIL)
	COLOR = vec4(vec3(max(known.x, known.y)), 1.0);
#elif defined(FOG)
	COLOR = vec4(tile_in_fog(tile_finish(light, ambient), known), 1.0);
#else
	COLOR = vec4(tile_finish(light, ambient), 1.0);
#endif

#ifdef READ_SCREEN
	vec4 scene = textureLod(screen, SCREEN_UV, 0.0);
	scene.rgb = TILE_IS_LINEAR ? tile_to_srgb(scene.rgb) : scene.rgb;
#if defined(BLEND_OVER)
	COLOR += scene * (1.0 - COLOR.a);
#elif defined(PROBES)
	COLOR = vec4(lit_by_item_rules(scene.rgb, SCREEN_UV, spot, light, ambient, known), scene.a);
#else
	COLOR *= scene;
#endif
#ifdef UNSEEN_COLOR
	float unseen = (1.0 - known.x) * (1.0 - known.y);
	COLOR += vec4(TILE_UNSEEN, 1.0 - COLOR.a) * unseen;
#endif
	COLOR.rgb = TILE_IS_LINEAR ? tile_to_linear(COLOR.rgb) : COLOR.rgb;
#endif
}
