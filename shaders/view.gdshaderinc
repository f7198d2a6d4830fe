// Finds a point of the canvas in the lighter's textures, which hold one frame for each viewport.

// Five rows for the lighter, and then six for each of up to 16 views. The lighter sets it.
uniform vec4 tile_data[101];

#define TILE_AMBIENT tile_data[0].rgb
#define TILE_MAX_BRIGHTNESS tile_data[0].a
#define TILE_BANDS tile_data[1].x
#define TILE_OVERLAP tile_data[1].y
// 0: materials do nothing. 1: they shade, and the overlay lights. 2: they do both.
#define TILE_MATERIAL_JOB tile_data[1].z
#define TILE_VIEW_COUNT int(tile_data[1].w)
// From cells to the canvas, in cell widths.
#define TILE_METRIC mat2(tile_data[2].xy, tile_data[2].zw)
#define TILE_REMEMBERED tile_data[3].rgb
#define TILE_HAS_FOG (tile_data[3].a > 0.0)
#define TILE_TEXEL_SIZE tile_data[4].xy

// The rows of a view.
// The centre and half size of the box around the view, on the canvas.
const int TILE_BOX = 0;
// The axes of the transform from the canvas to the frame's cells, or to light texels if it snaps.
const int TILE_AXES = 1;
// The origin of that transform, and where the first light texel lies among the cells.
const int TILE_ORIGIN = 2;
// The frame's first row, its texels a cell, whether colour is linear, and a pixel's radius in cells.
const int TILE_FRAME = 3;
// The index of the first list header or -1, the frame's width in cells, whether the lists hold
// light that the texels lack, and the frame's height.
const int TILE_LISTS = 4;
// The axes of the transform from light texels to cells, or zeros for no snapping.
const int TILE_SNAP = 5;

// Settles a point that is exactly between two cells, or on a diagonal of one.
const vec2 TILE_NUDGE = vec2(0.0002, 0.0005);

vec4 tile_box_of(mat4 clip_to_canvas) {
	return vec4(clip_to_canvas[3].xy, abs(clip_to_canvas[0].xy) + abs(clip_to_canvas[1].xy));
}

// The first row of the view that is being drawn. A shader is not told its viewport, but it can
// tell what part of the canvas it shows.
int tile_find_view(vec4 box) {
	int best = 5;
	for (int view = 11; view < 5 + 6 * TILE_VIEW_COUNT; view += 6) {
		if (distance(tile_data[view + TILE_BOX], box) < distance(tile_data[best + TILE_BOX], box)) {
			best = view;
		}
	}
	return best;
}

vec2 tile_to_frame(int view, vec2 on_canvas) {
	vec4 axes = tile_data[view + TILE_AXES];
	return axes.xy * on_canvas.x + axes.zw * on_canvas.y + tile_data[view + TILE_ORIGIN].xy + TILE_NUDGE;
}

// From what tile_to_frame gives to the point of the frame whose light is drawn there.
vec2 tile_snap(vec2 place, vec4 axes, vec2 origin) {
	vec2 centre = floor(place) + 0.5;
	return axes.x != 0.0 ? axes.xy * centre.x + axes.zw * centre.y + origin + TILE_NUDGE : place;
}

vec3 tile_to_srgb(vec3 linear) {
	vec3 curved = 1.055 * pow(max(linear, 0.0), vec3(1.0 / 2.4)) - 0.055;
	return mix(curved, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

vec3 tile_to_linear(vec3 srgb) {
	vec3 curved = pow(max(srgb + 0.055, 0.0) / 1.055, vec3(2.4));
	return mix(curved, srgb / 12.92, lessThan(srgb, vec3(0.04045)));
}
