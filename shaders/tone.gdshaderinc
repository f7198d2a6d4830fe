// How lights combine, and where light stops. The core crate's picture/tone.rs has the same limit.

#include "layout.gdshaderinc"

float tile_brightness(vec3 light) {
	return max(light.r, max(light.g, light.b));
}

vec3 tile_combine(int overlap, vec3 before, vec3 added) {
	vec3 mixed = overlap == TILE_OVERLAP_SCREEN ? min(added, 1.0) * max(1.0 - before, 0.0) : added;
	return overlap == TILE_OVERLAP_MAX ? max(before, added) : before + mixed;
}

// Keeping the hue dims the weaker channels, but never below `least`.
vec3 tile_limited(vec3 light, vec3 least, float limit, bool keeps_hue) {
	light = max(light, 0.0);
	float scale = keeps_hue ? limit / max(max(tile_brightness(light), limit), 1e-6) : 1.0;
	return min(max(light * scale, min(light, least)), limit);
}
