// Finds the light of an item that stands in its own occluder, which must not shade it.

#include "view.gdshaderinc"

// The outline of a shape is looked for in this many directions, and in steps of this length, up to a limit.
const int TILE_OUTLINE_DIRECTIONS = 8;
const float TILE_OUTLINE_STEP = 0.125;
const int TILE_OUTLINE_STEPS = 12;
// Feet that are this little below a shape, as on its very edge, stand in it.
const float TILE_FEET_SLACK = 0.02;

float tile_brightness_at(int view, vec2 place) {
	return tile_brightness(tile_read(tile_plane(view, TILE_PLANE_LIGHT) + tile_texel_of(view, place, false)).rgb);
}

vec2 tile_outward(int direction) {
	float angle = TAU * float(direction) / float(TILE_OUTLINE_DIRECTIONS);
	return vec2(cos(angle), sin(angle));
}

// In cell light a round occluder can shade the cell that it stands in. This is the brightest of that and the
// open ground around it.
vec2 tile_brightest_around(int view, TileHeights heights, vec2 centre) {
	vec2 best = centre;
	float most = tile_brightness_at(view, centre);
	for (int direction = 0; direction < TILE_OUTLINE_DIRECTIONS; direction++) {
		vec2 place = centre + tile_outward(direction);
		bool is_open = !tile_is_obstacle(heights, place + heights.bounds.xy);
		float brightness = tile_brightness_at(view, place);
		if (is_open && brightness > most) {
			most = brightness;
			best = place;
		}
	}
	return best;
}

// The brightest place just outside the shape of this height around `feet`, or `feet` deep in a large one.
vec2 tile_brightest_on_outline(int view, TileHeights heights, vec2 feet, float height) {
	vec2 best = feet;
	float most = -1.0;
	for (int direction = 0; direction < TILE_OUTLINE_DIRECTIONS; direction++) {
		vec2 stride = TILE_OUTLINE_STEP * tile_outward(direction);
		int steps = 1;
		while (steps <= TILE_OUTLINE_STEPS && tile_elevation(heights, heights.bounds.xy + feet + stride * float(steps)) >= height) {
			steps++;
		}
		// One more step clears the blur at the shape's side.
		vec2 place = feet + stride * float(steps + 1);
		float brightness = tile_brightness_at(view, place);
		if (steps <= TILE_OUTLINE_STEPS && brightness > most) {
			most = brightness;
			best = place;
		}
	}
	return best;
}

// If `feet` lie in a blocking shape or, if they count, a round occluder: the place whose light the item takes, and 1.
vec3 tile_stand(int view, vec2 feet, bool counts_rounds) {
	if (tile_data[view + TILE_VIEW_HEIGHTS].x < 0.0) {
		return vec3(0.0);
	}
	TileHeights heights = tile_heights_of(view);
	vec2 in_table = feet + heights.bounds.xy;
	float height = max(tile_elevation(heights, in_table), tile_elevation(heights, in_table - TILE_DOWN * TILE_FEET_SLACK));
	if (height > 0.0) {
		return vec3(tile_brightest_on_outline(view, heights, feet - TILE_DOWN * TILE_FEET_SLACK, height), 1.0);
	}
	ivec4 rounds = tile_words(tile_read_heights(heights.table, 0));
	for (int index = 0; index < rounds.z * int(counts_rounds); index++) {
		vec4 centre = tile_read_heights(heights.table, tile_address_in(rounds.xy) + 2 * index);
		vec4 axes = tile_read_heights(heights.table, tile_address_in(rounds.xy) + 2 * index + 1);
		vec2 offset = in_table - vec2(tile_words(centre).xy - TILE_CELL_BIAS) - centre.zw;
		// A round occluder shades nothing within its rim.
		if (length(axes.xy * offset.x + axes.zw * offset.y) <= 1.0 + TILE_FEET_SLACK) {
			return vec3(TILE_HAS_CELL_LIGHT ? tile_brightest_around(view, heights, feet - offset) : feet - offset / 2.0, 1.0);
		}
	}
	return vec3(0.0);
}
