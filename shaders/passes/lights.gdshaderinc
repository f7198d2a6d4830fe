// A light's falloff and beam. The core crate's light/falloff.rs and beam.rs have the same formulas.
// `light` is the address of its record, and a `point` counts from where its shadows are cast from. That
// is where it stands, unless that is in or against a wall.

#include "frame.gdshaderinc"

uniform sampler2DArray cookies : filter_linear, repeat_disable;

struct Place {
	// In the frame.
	ivec2 cell;
	// From the top left of that cell.
	vec2 offset;
};

Place place_of(int light) {
	ivec4 place = tile_words(read_lights(light + TILE_LIGHT_PLACE));
	return Place(place.xy - TILE_CELL_BIAS, (vec2(place.zw) + 0.5) / TILE_SOURCE_STEPS);
}

float linear_falloff(float range, float radius) {
	return max(1.0 - range / max(radius, 1e-6), 0.0);
}

float curve_at(int curve, float fraction) {
	float place = min(fraction, 1.0) * float(TILE_CURVE_STEPS);
	int first = min(int(place), TILE_CURVE_STEPS - 1);
	float before = channel(read_lights(curve + (first >> 2)), first);
	return mix(before, channel(read_lights(curve + ((first + 1) >> 2)), first + 1), place - float(first));
}

// `cookie` is its slot and size, and `point` runs to ±1 at its sides.
vec3 cookie_at(vec3 cookie, vec2 point) {
	float row = floor((cookie.x + 0.5) / COOKIE_SLOTS_A_SIDE);
	float layer = floor((row + 0.5) / COOKIE_SLOTS_A_SIDE);
	vec2 corner = vec2(cookie.x / COOKIE_SLOTS_A_SIDE - row, row / COOKIE_SLOTS_A_SIDE - layer);
	vec2 pixel = clamp((point + 1.0) / 2.0 * cookie.yz, vec2(0.5), cookie.yz - 0.5);
	vec3 color = textureLod(cookies, vec3(corner + pixel / float(TILE_COOKIE_LAYER_SIDE), layer), 0.0).rgb;
	return color * step(max(abs(point.x), abs(point.y)), 1.0);
}

// The strength of any light before shadows. A hard rim or cone is blurred over `blur` to each side.
vec3 styled_strength(int light, vec2 from_origin, float radius, float blur) {
	vec2 point = from_origin + read_lights(light + TILE_LIGHT_SHIFT).xy;
	vec4 falloff = read_lights(light + TILE_LIGHT_FALLOFF);
	vec4 cone_and_curve = read_lights(light + TILE_LIGHT_CONE_AND_CURVE);
	int kind = tile_words(falloff).x;
	int shape = tile_words(falloff).y;
	vec4 stretch = read_lights(light + TILE_LIGHT_STRETCH);
	vec2 in_beam = as_matrix(read_lights(light + TILE_LIGHT_AXES)) * point;
	vec2 size = abs(stretch.z > 0.0 ? in_beam - stretch.xy : point);
	float straight = max(length(point), 1e-6);
	float range = shape == TILE_SHAPE_CIRCLE ? length(size) : (shape == TILE_SHAPE_SQUARE ? max(size.x, size.y) : size.x + size.y);
	if (IS_SIX_SIDED && shape == TILE_SHAPE_HEXAGON) {
		range = max(max(abs(point.x), abs(point.y)), abs(point.x + point.y));
	}

	float strength = smoothstep(-blur - 1e-5, blur, radius - range);
	if (kind == TILE_FALLOFF_LINEAR) {
		strength = linear_falloff(range, radius);
	} else if (kind == TILE_FALLOFF_SMOOTH) {
		float slant = length(vec2(range, read_lights(light + TILE_LIGHT_TRAITS).x));
		strength = smoothstep(0.0, max(radius - falloff.z, 2.0 * blur + 1e-6), radius - slant);
	} else if (kind == TILE_FALLOFF_CURVE) {
		strength *= curve_at(tile_address_in(tile_words(cone_and_curve).zw), range / max(radius, 1e-6));
	}

	vec3 tint = vec3(1.0);
	ivec3 cookie = tile_words(read_lights(light + TILE_LIGHT_COOKIE)).xyz;
	if (cone_and_curve.x >= 0.0 || cookie.y > 0) {
		if (cone_and_curve.x >= 0.0) {
			vec2 cosines = cos(cone_and_curve.xy);
			float widening = sin(cone_and_curve.x) * blur / straight + 1e-6;
			float fade = cosines.y - cosines.x + 2.0 * abs(widening);
			strength *= smoothstep(0.0, 1.0, (in_beam.x / max(length(in_beam), 1e-6) - cosines.x + widening) / fade);
		}
		if (cookie.y > 0) {
			tint = cookie_at(vec3(cookie), (in_beam - stretch.xy) / max(radius, 1e-4));
		}
	}
	return tint * strength;
}
