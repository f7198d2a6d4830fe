// The light at a point. The core crate has the same formulas, and picture tests hold the two
// together. Define TILE_SURFACE for normal maps.

#include "view.gdshaderinc"

// The light of cells, as colour times alpha. Under fog a frame has two more layers below: what is
// visible and what is explored, and the most light that a cell may show.
uniform sampler2D tile_cell_light : filter_linear, repeat_disable;
// Falloff curves, one in each row, and cookies.
uniform sampler2D tile_tables : filter_linear, repeat_disable;

// Three header texels for each cell of a frame, and then the cells' lists. Points are in cells.
//   header:   the list's column (plus 1024 if it has an outline) and row, and the texels of its
//             entries and of its simple entries; the light that has no direction; the texels of
//             the summed entries of each kind, and of the viewers
//   list:     viewers, summed entries, then from the header's place: entries, simple entries, summed
//             simple entries, [outline]. The cell's texels have the light of summed entries already.
//             Negative lights end the entries. A viewer is an entry whose red is its least brightness.
//   simple:   a light with linear falloff. The cell's corner from the light, the height, 1 / radius,
//             negated in a wall; the colour, edges + source radius; [face] blocking edges
//   outline:  a point, its winding number and a count; that many edges
//   entry:    the cell's corner from the light, the radius, a code; the colour, the source radius;
//             [details] [face or corners] [extras] blocking edges, round occluders
//   code:     falloff + 4 if it has details + 8 if the next entry is of the same light + 16 if it has
//             extras + 32 × edges
//   details:  height, inner radius or curve row, round occluders, the face's depth or -1 for corners
//   extras:   the beam's axes; the cone's edge and fade, the shape, panes; the cookie's rectangle;
//             then for each pane its rectangle and its density
//   round:    the centre from the light, the radius; the opacity, the smoothness
uniform highp sampler2D tile_lists : filter_nearest, repeat_disable;

struct TileList {
	int header;
	int start;
	int simple_start;
	int end;
	bool is_inside;
};

struct TileSurface {
	// Zero if it has no normal map.
	vec3 normal;
	// Zero if it has no specular map.
	float shininess;
};

struct TileEntry {
	vec3 color;
	vec3 strength;
	vec2 from_light;
	float height;
	bool has_sibling;
};

struct TileFog {
	float seen;
	vec3 memory;
	vec3 cap;
};

// What the lights add to the ambient light.
struct TileSums {
	vec3 plain;
	vec3 shaded;
	vec3 shine;
	// Copies of uniforms, which some drivers would load again for every light.
	float overlap;
	mat2 metric;
};

// As ivec4(values) for whole numbers from 0 to 2²², which some drivers convert lane by lane.
ivec4 tile_whole(vec4 values) {
	return floatBitsToInt(values + 8388608.0) & ivec4(0x3fffff);
}

int tile_floor(float value) {
	return tile_whole(vec4(floor(value))).x;
}

vec4 tile_fetch(int index) {
	return texelFetch(tile_lists, ivec2(index & 1023, index >> 10), 0);
}

float tile_cross(vec2 a, vec2 b) {
	return a.x * b.y - a.y * b.x;
}

vec3 tile_decode(vec4 texel) {
	return texel.rgb * (texel.a * (255.0 / 8.0));
}

// `layer` counts rows of cells.
vec3 tile_blended_texels(vec2 place, vec4 frame, float layer) {
	vec2 texel = floor(place) * frame.y + fract(place) * (frame.y - 1.0) + vec2(0.5, frame.x + layer * frame.y + 0.5);
	return tile_decode(textureLod(tile_cell_light, texel * TILE_TEXEL_SIZE, 0.0));
}

vec3 tile_finish(vec3 light) {
	light = clamp(light, 0.0, TILE_MAX_BRIGHTNESS);
	if (TILE_BANDS > 0.0) {
		vec3 added = light - TILE_AMBIENT;
		float brightness = max(max(abs(added.r), abs(added.g)), max(abs(added.b), 1e-6));
		added *= floor(brightness * TILE_BANDS + 0.5) / TILE_BANDS / brightness;
		light = clamp(TILE_AMBIENT + added, 0.0, TILE_MAX_BRIGHTNESS);
	}
	return light;
}

TileList tile_list_at(vec2 place, vec4 lists) {
	int index = int(lists.x) + 3 * tile_floor(floor(place.y) * lists.y + floor(place.x));
	ivec4 header = tile_whole(tile_fetch(index));
	int start = (header.x & 1023) + (header.y << 10);
	bool is_inside = true;
	if (header.x > 1023) {
		int at = start + header.z + header.w + tile_floor(tile_fetch(index + 2).y);
		vec4 known = tile_fetch(at++);
		vec2 way = fract(place) - known.xy;
		for (int end = at + tile_floor(known.w); at < end; at++) {
			vec4 edge = tile_fetch(at) - known.xyxy;
			vec2 run = edge.zw - edge.xy;
			if ((tile_cross(way, edge.xy) > 0.0) != (tile_cross(way, edge.zw) > 0.0)) {
				known.z += step(0.0, tile_cross(run, way - edge.xy)) - step(0.0, tile_cross(run, -edge.xy));
			}
		}
		is_inside = known.z != 0.0;
	}
	return TileList(index, start, start + header.z, start + header.z + header.w, is_inside);
}

// Moves a point in a wall to the face that lights it, and gives the share of the light that it takes.
float tile_project(inout vec2 point, vec4 face, float face_depth) {
	float face_length = distance(face.xy, face.zw);
	vec2 along = (face.zw - face.xy) / face_length;
	float place = dot(along, point - face.xy);
	float depth = tile_cross(along, point - face.xy);
	point = face.xy + along * max(min(place, face_length - 0.01), 0.01) + vec2(along.y, -along.x) * 0.01;
	vec2 fades = clamp(2.0 - 2.0 * vec2(depth, max(place - face_length, -place)) / face_depth, 0.0, 1.0);
	float facing = min(tile_cross(along, face.xy) / (0.05 * length(point)), 1.0);
	return depth > -0.002 ? facing * fades.x * fades.y : 0.0;
}

float tile_falloff(int kind, float range, float radius, vec4 details) {
	float strength = kind == 0 ? 1.0 - range / radius : 1.0;
	if (kind == 2) {
		float left = (radius - length(vec2(range, details.x))) / max(radius - details.y, 1e-6);
		strength = smoothstep(0.0, 1.0, left);
	} else if (kind == 3) {
		vec2 texel = vec2(range / radius * 256.0, details.y) + 0.5;
		strength = textureLod(tile_tables, texel / vec2(textureSize(tile_tables, 0)), 0.0).r;
	}
	return range <= radius ? strength : 0.0;
}

// The share of the light that an edge hides. The beam narrows from the light's disc to the pixel.
float tile_cover(vec4 edge, vec2 point, float range, float source_radius, float pixel_radius) {
	vec2 direction = point / range;
	vec2 along = direction.x / range * edge.xz + direction.y / range * edge.yw;
	vec2 across = direction.x * edge.yw - direction.y * edge.xz;
	vec2 within = clamp(along, 0.0, 1.0);
	vec2 run = edge.zw - edge.xy;
	float behind = tile_cross(run, point - edge.xy);
	bool does_hide = behind * abs(behind) > 0.002 * 0.002 * dot(run, run);
	if (within != along) {
		across = mix(across, across.yx, min(abs(within - along) / max(abs(along.y - along.x), 1e-9), 1.0));
		does_hide = does_hide && max(along.x, along.y) >= 0.0 && min(along.x, along.y) <= 1.0;
	}
	vec2 side = clamp(across / (source_radius + 1e-5 + (pixel_radius - source_radius) * within), -1.0, 1.0);
	side *= 0.75 - 0.25 * side * side;
	return does_hide ? max(side.x - side.y, 0.0) : 0.0;
}

float tile_round_shadow(vec2 point, vec3 disc, vec2 look, float pixel_radius) {
	float range = length(disc.xy);
	float sine = disc.z / range;
	float cosine = sqrt(max(1.0 - sine * sine, 0.0));
	vec2 place = vec2(dot(disc.xy, point), abs(tile_cross(disc.xy, point))) / range;
	float inside = place.x * sine - place.y * cosine;
	float sides = pow(clamp(inside / disc.z, 1e-9, 1.0), look.y) * min(inside / (pixel_radius + 1e-6), 1.0);
	float off_rim = max(10.0 * distance(point, disc.xy) / disc.z - 10.0, 0.0);
	bool is_shaded = inside > 0.0 && place.x * cosine + place.y * sine > range * cosine;
	return is_shaded ? look.x * min(sides, off_rim) : 0.0;
}

// What the cone, the cookie and the filters let through. Measures `reach` by the shape, and moves
// `at` past the extras.
vec3 tile_past_extras(inout int at, inout float reach, vec2 point, float radius, float pixel_radius) {
	vec4 axes = tile_fetch(at);
	vec4 cone = tile_fetch(at + 1);
	vec4 cookie = tile_fetch(at + 2);
	at += 3;
	vec2 in_beam = axes.xy * point.x + axes.zw * point.y;
	float blur = sqrt(max(1.0 - cone.x * cone.x, 0.0)) * pixel_radius / reach;
	vec3 passed = vec3(smoothstep(0.0, 1.0, (in_beam.x / reach - cone.x + blur) / (cone.y + 2.0 * blur)));
	if (cookie.z > 0.0) {
		vec2 texel = cookie.xy + clamp((in_beam / radius + 1.0) / 2.0 * cookie.zw, vec2(0.5), cookie.zw - 0.5);
		passed *= textureLod(tile_tables, texel / vec2(textureSize(tile_tables, 0)), 0.0).rgb;
		passed *= step(max(abs(in_beam.x), abs(in_beam.y)), radius);
	}
	vec2 size = abs(point);
	if (cone.w > 0.0) {
		vec2 per_cell = 1.0 / mix(point, vec2(1e-6), lessThan(size, vec2(1e-6)));
		vec3 density = vec3(0.0);
		for (int end = at + 2 * tile_floor(cone.w); at < end; at += 2) {
			vec4 shares = tile_fetch(at) * per_cell.xyxy;
			vec2 enter = min(shares.xy, shares.zw);
			vec2 leave = max(shares.xy, shares.zw);
			density += tile_fetch(at + 1).rgb * max(min(min(leave.x, leave.y), 1.0) - max(max(enter.x, enter.y), 0.0), 0.0);
		}
		passed *= exp2(density * max(size.x, size.y));
	}
	reach = cone.z == 0.0 ? reach : (cone.z == 1.0 ? max(size.x, size.y) : size.x + size.y);
	return passed;
}

vec3 tile_combine(vec3 before, vec3 added, float overlap) {
	vec3 mixed = overlap == 1.0 ? min(added, 1.0) * max(1.0 - before, 0.0) : added;
	return overlap == 2.0 ? max(before, added) : before + mixed;
}

// Blinn-Phong, scaled as Godot's own lights scale it, so that specular maps carry over.
float tile_shine(TileSurface surface, vec3 to_light, float facing) {
	float alignment = max(dot(surface.normal, normalize(to_light + vec3(0.0, 0.0, 1.0))), 1e-6);
	float peak = (surface.shininess + 8.0) / (8.0 * PI);
	return pow(alignment, surface.shininess) * peak / max(4.0 * surface.normal.z * facing, 0.75);
}

// The share of the light that gets past `count` edges. Moves `at` past them.
float tile_past_edges(inout int at, int count, vec2 point, float range, float source_radius, float pixel_radius) {
	float passed = 1.0;
	if (count > 0) {
		for (int end = at + count; at < end; at++) {
			passed -= tile_cover(tile_fetch(at), point, range, source_radius, pixel_radius);
		}
	}
	return max(passed, 0.0);
}

void tile_add(inout TileSums sums, vec3 light, vec2 from_light, float height, TileSurface surface) {
	sums.plain = tile_combine(sums.plain, light, sums.overlap);
#ifdef TILE_SURFACE
	vec3 to_light = normalize(vec3(sums.metric * -from_light, height + 1e-6));
	float facing = surface.normal == vec3(0.0) ? 1.0 : max(dot(surface.normal, to_light), 0.0);
	sums.shaded = tile_combine(sums.shaded, light * facing, sums.overlap);
	if (surface.shininess > 0.0) {
		sums.shine += max(light, 0.0) * tile_shine(surface, to_light, facing);
	}
#endif
}

void tile_add_simple_entries(inout TileSums sums, TileList list, vec2 in_cell, float pixel_radius, TileSurface surface) {
	int at = list.simple_start;
	while (at < list.end) {
		vec4 source = tile_fetch(at);
		vec4 color = tile_fetch(at + 1);
		vec2 point = source.xy + in_cell;
		float strength = 1.0;
		float blur = pixel_radius;
		at += 2;
		if (source.w < 0.0) {
			strength = tile_project(point, tile_fetch(at++), 1.0);
			blur = 0.0;
		}
		float range = max(length(point), 1e-6);
		strength *= tile_past_edges(at, tile_floor(color.a), point, range, fract(color.a), blur);
		tile_add(sums, color.rgb * (strength * max(1.0 - range * abs(source.w), 0.0)), source.xy + in_cell, source.z, surface);
	}
}

// Moves `at` past the entry.
TileEntry tile_read_entry(inout int at, bool is_inside, vec2 in_cell, float pixel_radius, mat2 metric) {
	vec4 source = tile_fetch(at);
	vec4 color = tile_fetch(at + 1);
	at += 2;
	int code = tile_floor(source.w);
	vec2 point = source.xy + in_cell;
	vec4 details = vec4(0.0);
	float strength = 1.0;
	float blur = pixel_radius;
	if ((code & 4) != 0) {
		details = tile_fetch(at++);
		if (details.w != 0.0) {
			vec4 shape = tile_fetch(at++);
			strength = is_inside ? tile_project(point, shape, details.w) : 0.0;
			blur = 0.0;
#ifdef TILE_SURFACE
			if (details.w < 0.0) {
				vec2 sides = mix(shape.xz, shape.yw, in_cell.x);
				strength = mix(sides.x, sides.y, in_cell.y);
				point = vec2(0.0);
			}
#endif
		}
	}
	float range = max(length(point), 1e-6);
	float reach = range;
	vec3 tint = vec3(1.0);
	if ((code & 16) != 0) {
		tint = tile_past_extras(at, reach, point, source.z, blur);
	}
	strength *= tile_falloff(code & 3, reach, source.z, details);
	strength *= tile_past_edges(at, code >> 5, point, range, color.a, blur);
	if (details.z > 0.0) {
		for (int rounds_end = at + 2 * tile_floor(details.z); at < rounds_end; at += 2) {
			strength *= 1.0 - tile_round_shadow(metric * point, tile_fetch(at).xyz, tile_fetch(at + 1).xy, blur);
		}
	}
	return TileEntry(color.rgb, tint * strength, source.xy + in_cell, details.x, (code & 8) != 0);
}

void tile_add_entries(inout TileSums sums, TileList list, vec2 in_cell, float pixel_radius, TileSurface surface) {
	vec3 strongest = vec3(0.0);
	int at = list.start;
	while (at < list.simple_start) {
		TileEntry entry = tile_read_entry(at, list.is_inside, in_cell, pixel_radius, sums.metric);
		strongest = max(strongest, entry.strength);
		vec3 light = entry.has_sibling ? vec3(0.0) : entry.color * strongest;
		strongest = entry.has_sibling ? strongest : vec3(0.0);
		sums.overlap = entry.color.r + entry.color.g + entry.color.b < 0.0 ? 0.0 : sums.overlap;
		tile_add(sums, light, entry.from_light, entry.height, surface);
	}
}

// Adds the lights of `list` to the light `base`.
TileSums tile_add_lights(vec3 base, TileList list, vec2 in_cell, float pixel_radius, TileSurface surface) {
	TileSums sums = TileSums(base, base, vec3(0.0), TILE_OVERLAP, TILE_METRIC);
	// A software renderer runs even an empty loop once, but skips a branch.
	if (list.simple_start < list.end) {
		tile_add_simple_entries(sums, list, in_cell, pixel_radius, surface);
	}
	if (list.start < list.simple_start) {
		tile_add_entries(sums, list, in_cell, pixel_radius, surface);
	}
	return sums;
}

// The fog at a point that has this `light`.
TileFog tile_fog_at(vec2 place, vec4 frame, vec4 lists, vec3 light) {
	vec2 known = tile_blended_texels(place, frame, lists.w).rg;
	TileFog fog = TileFog(known.r, TILE_REMEMBERED * known.g, tile_blended_texels(place, frame, 2.0 * lists.w));
	if (lists.z > 0.0 && fog.seen < 0.5) {
		light = min(light, fog.cap);
		float brightness = max(max(light.r, light.g), max(light.b, 0.0));
		TileList list = tile_list_at(place, lists);
		ivec3 lengths = tile_whole(tile_fetch(list.header + 2)).xyz;
		int at = list.start - lengths.x - lengths.z;
		while (at < list.start - lengths.x) {
			TileEntry eye = tile_read_entry(at, list.is_inside, fract(place), frame.w, mat2(1.0));
			fog.seen = max(fog.seen, eye.strength.r * clamp((brightness - eye.color.r) * 50.0 + 1.0, 0.0, 1.0));
		}
	}
	return fog;
}

vec3 tile_finish_in_fog(vec3 light, TileFog fog) {
	return mix(fog.memory, tile_finish(min(light, fog.cap)), fog.seen);
}
