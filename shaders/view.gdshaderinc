// Reads the light at a point of the canvas from the lighter's light buffer, which has some planes for
// each viewport. The core crate's picture/layout.rs says what they and the uniform hold.

#include "tone.gdshaderinc"
#include "heights.gdshaderinc"

// The lighter sets these three.
uniform vec4 tile_data[TILE_DATA_ROWS];
uniform sampler2D tile_light_buffer : filter_linear, repeat_disable;
// Mid grey. Godot darkens it for a viewport that holds linear colour, and nothing else tells a shader so.
uniform vec4 tile_grey : source_color;

#define TILE_AMBIENT tile_data[TILE_DATA_TONE].rgb
#define TILE_MAX_BRIGHTNESS tile_data[TILE_DATA_TONE].a
#define TILE_BANDS tile_data[TILE_DATA_MODE].x
#define TILE_BLEND int(tile_data[TILE_DATA_MODE].y)
#define TILE_VIEW_COUNT min(int(tile_data[TILE_DATA_MODE].z), TILE_MAX_VIEWS)
#define TILE_RANGE tile_data[TILE_DATA_MODE].w
#define TILE_REMEMBERED tile_data[TILE_DATA_FOG].rgb
#define TILE_UNSEEN tile_data[TILE_DATA_UNSEEN].rgb
#define TILE_TILING tile_data[TILE_DATA_TILING].xyz
#define TILE_HAS_FOG (tile_data[TILE_DATA_FOG].a > 0.0)
#define TILE_BUFFER_HAS_ALPHA (tile_data[TILE_DATA_BUFFER].z > 0.0)
#define TILE_KEEPS_HUE (tile_data[TILE_DATA_RULES].x > 0.0)
#define TILE_OVERLAP int(tile_data[TILE_DATA_RULES].y)
#define TILE_SPARES_UNSHADED (tile_data[TILE_DATA_RULES].z > 0.0)
#define TILE_DOWN tile_data[TILE_DATA_FACES].xy
// The lighter defines TILE_NO_HEIGHT for its own shaders while there are no faces and no indoor cells.
#ifdef TILE_NO_HEIGHT
#define TILE_MAY_HAVE_HEIGHT false
#else
#define TILE_MAY_HAVE_HEIGHT true
#endif
#define TILE_FACES int(tile_data[TILE_DATA_FACES].z)
#define TILE_HAS_CELL_LIGHT (tile_data[TILE_DATA_FACES].w > 0.0)
#define TILE_IS_LINEAR (tile_grey.r < 0.4)

// The first row of the view that is being drawn. A shader is not told its viewport, but it can tell
// that one's size and what part of the canvas it shows. The buffer lies in the world's space, so a
// view that is mistaken for another is still right wherever the two overlap.
int tile_find_view(mat4 screen_matrix, mat4 canvas_matrix) {
	mat4 clip_to_canvas = inverse(screen_matrix * canvas_matrix);
	vec4 box = vec4(clip_to_canvas[3].xy, abs(clip_to_canvas[0].xy) + abs(clip_to_canvas[1].xy));
	vec2 size = 2.0 / abs(vec2(screen_matrix[0].x, screen_matrix[1].y));
	int best = TILE_DATA_VIEWS;
	float least = 1e30;
	for (int index = 0; index < TILE_VIEW_COUNT; index++) {
		int view = TILE_DATA_VIEWS + index * TILE_VIEW_ROWS;
		float box_error = distance(tile_data[view + TILE_VIEW_BOX], box) / length(box.zw);
		// The size only decides between views of the same box.
		float error = box_error + 0.01 * distance(tile_data[view + TILE_VIEW_SIZE].xy, size) / length(size);
		best = error < least ? view : best;
		least = min(error, least);
	}
	return best;
}

// From the canvas to the view's cells or, if light is snapped, to its squares.
vec2 tile_to_view(int view, vec2 on_canvas) {
	vec4 axes = tile_data[view + TILE_VIEW_AXES];
	return axes.xy * on_canvas.x + axes.zw * on_canvas.y + tile_data[view + TILE_VIEW_ORIGINS].xy + vec2(TILE_NUDGE_X, TILE_NUDGE_Y);
}

// From the squares that light is snapped to, to the point among the cells whose light is drawn there.
vec2 tile_snap(vec2 in_squares, vec4 axes, vec2 origin) {
	vec2 centre = floor(in_squares) + 0.5;
	return axes.xy * centre.x + axes.zw * centre.y + origin + vec2(TILE_NUDGE_X, TILE_NUDGE_Y);
}

// The nearest point that a view of this many `cells` has.
vec2 tile_held(vec2 place, vec2 cells) {
	return clamp(place, vec2(0.0), cells - 0.001);
}

// What the buffer lacks, in a view that the lighter does not know, is unlit and unseen. The slack is for
// the rounding of transforms far from the origin.
bool tile_is_in_buffer(vec2 wanted, vec2 held) {
	return all(lessThan(abs(wanted - held), vec2(0.5)));
}

// Where each plane has a `place` that is held within these `cells`, in texels from the plane's top left. Snapped light
// takes the one texel that was sampled at its square's centre.
vec2 tile_in_plane(vec2 sampling, vec2 place, vec2 cells, bool is_snapped) {
	if (TILE_IS_SIX_SIDED(TILE_TILING)) {
		place = tile_held(tile_locate(TILE_TILING, place), cells);
	}
	vec2 in_cell = clamp(fract(place) * (sampling.x - 1.0 + 2.0 * sampling.y) - sampling.y, 0.0, sampling.x - 1.0);
	in_cell = is_snapped && sampling.y > 0.0 ? floor(in_cell + 0.5) : in_cell;
	return floor(place) * sampling.x + in_cell + 0.5;
}

// The top left texel of one of a view's planes. It is negative if the view has none.
vec2 tile_plane(int view, int plane) {
	vec4 origins = tile_data[view + TILE_VIEW_PLANES + (plane >> 1)];
	return (plane & 1) == 0 ? origins.xy : origins.zw;
}

vec4 tile_read(vec2 texel) {
	return textureLod(tile_light_buffer, texel * tile_data[TILE_DATA_BUFFER].xy, 0.0);
}

// As tile_in_plane, for any place of a view.
vec2 tile_texel_of(int view, vec2 place, bool is_snapped) {
	vec2 cells = tile_data[view + TILE_VIEW_SIZE].zw;
	return tile_in_plane(tile_data[view + TILE_VIEW_SAMPLING].xy, tile_held(place, cells), cells, is_snapped);
}

TileHeights tile_heights_of(int view) {
	vec4 row = tile_data[view + TILE_VIEW_HEIGHTS];
	return TileHeights(ivec2(row.xy), vec4(row.zw, row.zw + tile_data[view + TILE_VIEW_SIZE].zw - 0.001), TILE_TILING);
}

// Where the planes have the light of a point of the art: a blend of two texels.
struct TileSpot {
	vec2 first;
	vec2 second;
	// The second's share.
	float share;
	// How far up a face the point is, or 0.
	float height;
};

vec4 tile_read_spot(int view, int plane, TileSpot spot) {
	vec4 value = tile_read(tile_plane(view, plane) + spot.first);
	return spot.share > 0.0 ? mix(value, tile_read(tile_plane(view, plane) + spot.second), spot.share) : value;
}

// How far it is seen and explored.
vec2 tile_known_at(int view, TileSpot spot) {
	if (!TILE_HAS_FOG) {
		return vec2(1.0);
	}
	vec2 known = tile_read(tile_plane(view, TILE_PLANE_FOG) + spot.first).rg;
	return spot.share > 0.0 ? max(known, tile_read(tile_plane(view, TILE_PLANE_FOG) + spot.second).rg) : known;
}

vec3 tile_ambient_at(int view, TileSpot spot) {
	return !TILE_MAY_HAVE_HEIGHT || tile_plane(view, TILE_PLANE_AMBIENT).x < 0.0 ? TILE_AMBIENT : tile_read_spot(view, TILE_PLANE_AMBIENT, spot).rgb * TILE_RANGE;
}

// A top all but takes the brighter of its two lights, unless that one is not seen.
float tile_weight_of_top(int view, vec2 texel) {
	TileSpot spot = TileSpot(texel, texel, 0.0, 0.0);
	float brightness = tile_brightness(tile_read_spot(view, TILE_PLANE_LIGHT, spot).rgb) * TILE_RANGE;
	return (brightness * brightness * brightness * brightness + 1e-8) * (tile_known_at(view, spot).x + 1e-6);
}

// The spot of the ground, face or top that the art has at a `place` which is held.
TileSpot tile_spot_at(int view, vec2 place, bool is_snapped) {
	vec4 ground = place.xyxy;
	float height = 0.0;
#ifndef TILE_NO_HEIGHT
	if (TILE_FACES != TILE_FACES_NONE && tile_data[view + TILE_VIEW_HEIGHTS].x >= 0.0) {
		TileHeights heights = tile_heights_of(view);
		// The buffer blurs over a texel, and snapping can move one by as much again.
		float clearance = 1.5 / tile_data[view + TILE_VIEW_SAMPLING].x;
		ground = tile_ground_of(heights, place + heights.bounds.xy, TILE_DOWN, TILE_FACES == TILE_FACES_INSIDE, TILE_HAS_CELL_LIGHT, clearance, is_snapped, height) - heights.bounds.xyxy;
	}
#endif
	TileSpot spot = TileSpot(tile_texel_of(view, ground.xy, is_snapped), tile_texel_of(view, ground.zw, is_snapped), 0.0, height);
	if (TILE_MAY_HAVE_HEIGHT && ground.xy != ground.zw) {
		float second = tile_weight_of_top(view, spot.second);
		spot.share = max(second / (tile_weight_of_top(view, spot.first) + second), 1e-6);
	}
	return spot;
}

// What a face has more than the `light` of its foot, above a sun's shadow there.
vec3 tile_above_shadow(int view, TileSpot spot, vec3 light) {
	if (spot.height == 0.0 || tile_plane(view, TILE_PLANE_SUNLIT).x < 0.0 || !TILE_BUFFER_HAS_ALPHA) {
		return vec3(0.0);
	}
	vec4 sunlit = tile_read_spot(view, TILE_PLANE_SUNLIT, spot);
	return (sunlit.rgb * TILE_RANGE - light) * clamp((spot.height - sunlit.a * TILE_MAX_HEIGHT) / TILE_SHADOW_TOP_FADE, 0.0, 1.0);
}

// The core crate's picture/tone.rs has the same.
vec3 tile_finish(vec3 light, vec3 ambient) {
	light = tile_limited(light, ambient, TILE_MAX_BRIGHTNESS, TILE_KEEPS_HUE);
	if (TILE_BANDS > 0.0) {
		vec3 added = light - ambient;
		float brightness = max(tile_brightness(abs(added)), 1e-6);
		added *= floor(brightness * TILE_BANDS + 0.5) / TILE_BANDS / brightness;
		light = clamp(ambient + added, 0.0, TILE_MAX_BRIGHTNESS);
	}
	return light;
}

// `known` is how far the point is seen and explored.
vec3 tile_in_fog(vec3 light, vec2 known) {
	return mix(TILE_REMEMBERED * known.y, light, known.x);
}

vec3 tile_to_srgb(vec3 linear) {
	vec3 curved = 1.055 * pow(max(linear, 0.0), vec3(1.0 / 2.4)) - 0.055;
	return mix(curved, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

vec3 tile_to_linear(vec3 srgb) {
	vec3 curved = pow(max(srgb + 0.055, 0.0) / 1.055, vec3(2.4));
	return mix(curved, srgb / 12.92, lessThan(srgb, vec3(0.04045)));
}
