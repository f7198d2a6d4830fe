// The shadows of obstacles that light passes over. The core crate's light/ridge.rs has the same formulas.
// A `ridge` is its start and end, from the point that it may shade.

#include "frame.gdshaderinc"

// How much of each quarter of a beam lies between two `sides`, which run from −1 to 1 across it.
vec4 quarters_between(vec2 sides) {
	sides *= 3.0 - sides * sides;
	vec4 starts = vec4(2.0, 1.0, 0.0, -1.0);
	return max(clamp(sides.x + starts, 0.0, 1.0) - clamp(sides.y + starts, 0.0, 1.0), 0.0);
}

// The share of a beam that is left, if so much of its quarters is `hidden`.
float passed_of(vec4 hidden) {
	return dot(max(1.0 - hidden, 0.0), vec4(0.25));
}

// The way from a point back to a light, as seen from above.
struct Ray {
	// The way that the light travels.
	vec2 heading;
	// Nothing further back than this shades the point.
	float size;
	// How much the beam widens to each side, for each cell back.
	float spread;
	float blur;
};

// How much of each quarter of the beam `ridge` spans. `back` is how far back the ray crosses it.
vec4 crossing(Ray ray, vec4 ridge, out float back) {
	vec2 ends_back = -(ray.heading.x * ridge.xz + ray.heading.y * ridge.yw);
	vec2 aside = ray.heading.x * ridge.yw - ray.heading.y * ridge.xz;
	vec2 within = clamp(ends_back, 0.0, ray.size);
	aside = mix(aside, aside.yx, min(abs(within - ends_back) / max(abs(ends_back.y - ends_back.x), 1e-9), 1.0));
	back = mix(within.x, within.y, clamp(aside.x / max(aside.x - aside.y, 1e-9), 0.0, 1.0));
	// The blur ends at the point, or a wall could not shade its own foot.
	vec2 width = min(within, ray.blur) + ray.spread * within + 1e-5;
	bool is_between = max(ends_back.x, ends_back.y) > 0.0 && min(ends_back.x, ends_back.y) < ray.size;
	return is_between ? quarters_between(clamp(aside / width, -1.0, 1.0)) : vec4(0.0);
}

// The share of the beam that is lower than a ridge which it crosses this far `back`, and clears from `reach` back.
float short_of_tip(Ray ray, float back, float reach) {
	float past_tip = clamp((back - reach) / (min(ray.blur, reach) + ray.spread * reach + 1e-5), -1.0, 1.0);
	return reach > 0.0 ? 0.5 - 0.25 * past_tip * (3.0 - past_tip * past_tip) : 0.0;
}
