// Finds a point of the canvas in the lighter's textures, which hold one frame for each viewport.

// Four rows for each of up to 16 views:
//   the centre and half size of the box around the view, on the canvas;
//   the two axes from the canvas to the frame's cells;
//   the origin of that transform, and the frame's size in cells;
//   the frame's first row in the texture, its texels a cell, and whether its colour is linear.
uniform vec4 tile_views[64];
uniform int tile_view_count;

// The first row of the view that is being drawn. A shader is not told its viewport, but it can
// tell what part of the canvas it shows.
int tile_find_view(mat4 clip_to_canvas) {
	vec4 own = vec4(clip_to_canvas[3].xy, abs(clip_to_canvas[0].xy) + abs(clip_to_canvas[1].xy));
	int best = 0;
	for (int view = 4; view < 4 * tile_view_count; view += 4) {
		if (distance(tile_views[view], own) < distance(tile_views[best], own)) {
			best = view;
		}
	}
	return best;
}

vec2 tile_to_frame(int view, vec2 on_canvas) {
	vec4 axes = tile_views[view + 1];
	// The small shift settles a pixel that is exactly between two cells.
	return axes.xy * on_canvas.x + axes.zw * on_canvas.y + tile_views[view + 2].xy + 0.0002;
}

vec3 tile_to_srgb(vec3 linear) {
	vec3 curved = 1.055 * pow(max(linear, 0.0), vec3(1.0 / 2.4)) - 0.055;
	return mix(curved, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

vec3 tile_to_linear(vec3 srgb) {
	vec3 curved = pow(max(srgb + 0.055, 0.0) / 1.055, vec3(2.4));
	return mix(curved, srgb / 12.92, lessThan(srgb, vec3(0.04045)));
}
