// What edges, round occluders and filters do to a light. The core crate's light/shadows/edge.rs,
// light/round.rs and obstacles/filters.rs have the same formulas. Points count from the light.

#include "ridges.gdshaderinc"

const uint SELECTION_BITS = (1u << uint(TILE_CULL_SELECTION_BITS)) - 1u;
const uint INDICES_BIT = 1u << uint(TILE_CULL_INDICES_BIT);
const uint GROUND_BIT = 1u << uint(TILE_CULL_GROUND_BIT);
const uint FACES_BIT = 1u << uint(TILE_CULL_FACES_BIT);
const uint STYLED_BIT = 1u << uint(TILE_CULL_STYLED_BIT);
const int MOST_INDEX = (1 << TILE_CULL_INDEX_BITS) - 1;
// How far the light on the ground is blurred into a polygon. No wall is thinner.
#define LEAST_DEPTH (1.6 * BLUR)
// Past the end of every list.
const int NO_INDEX = 1 << 20;

// The edges of one light, and the list of those that can matter to one cell.
struct Sector {
	// The address of the light's first edge.
	int edges;
	// The number of sectors, whose texels lie before the edges.
	int sectors;
	// The light's place in its cell, from which the edges count.
	vec2 offset;
	float source_radius;
	// The index in the list table of the list's first word.
	int list;
	int count;
};

// Its list is empty until find_list.
Sector edges_of(int light, vec2 offset) {
	vec4 texel = read_lights(light + TILE_LIGHT_EDGES);
	return Sector(tile_address_in(tile_words(texel).xy) + tile_words(texel).z, tile_words(texel).z, offset, texel.w, 0, 0);
}

// `direction` runs from the light's cell to the other.
void find_list(inout Sector sector, vec2 direction) {
	float rise = direction.y / max(abs(direction.x) + abs(direction.y), 0.5);
	float pseudo_angle = direction.x < 0.0 ? 2.0 - rise : (rise < 0.0 ? 4.0 + rise : rise);
	// The nudge keeps both passes off a border between sectors, where they might round differently.
	int index = int(pseudo_angle * float(sector.sectors >> 2) + 0.00025) & (sector.sectors - 1);
	int first = sector.edges - sector.sectors;
	ivec4 head = tile_words(read_lists(first + index));
	sector.list = 4 * first + tile_address_in(head.xy);
	sector.count = head.z;
}

// The index among the light's edges of the one at `place` in the list.
int listed_edge(Sector sector, int place) {
	int word = sector.list + place;
	return tile_words(vec4(channel(read_lists(word >> 2), word))).x;
}

vec4 edge_at(Sector sector, int index) {
	return read_lists(sector.edges + 2 * index) - sector.offset.xyxy;
}

float depth_at(Sector sector, int index) {
	return read_lists(sector.edges + 2 * index + 1).x;
}

// A mask has a bit for each group of a list's items. A group has 2 to this power of them, which is
// just one in all but the longest lists.
int group_shift(int count) {
	float groups = max(float(count) - 0.5, 0.5) / float(TILE_CULL_SELECTION_BITS);
	return max((floatBitsToInt(groups) >> 23) - 126, 0);
}

// The first item from `index` on whose group is in `mask`.
int next_in(uint mask, int index, int shift) {
	int group = index >> shift;
	int rest = group < 32 ? int(mask >> uint(group)) : 0;
	// The exponent of the lowest bit, as OpenGL ES 3 has no findLSB.
	int skipped = ((floatBitsToInt(float(rest & -rest)) >> 23) & 0xff) - 127;
	return rest == 0 ? NO_INDEX : max(index, (group + skipped) << shift);
}

// The next item of a list of `count` that `culled` selects, or −1. `cursor` starts at 0.
int next_selected(uint culled, int count, inout int cursor) {
	int item = (int((culled & SELECTION_BITS) >> uint(min(cursor * TILE_CULL_INDEX_BITS, 31))) & MOST_INDEX) - 1;
	if ((culled & INDICES_BIT) == 0u) {
		cursor = next_in(culled & SELECTION_BITS, cursor, group_shift(count));
		item = cursor < count ? cursor : -1;
	}
	cursor++;
	return item;
}

// How much of each quarter of the light's disc an edge hides. The beam narrows from that disc to
// `blur` at the point.
vec4 cover(vec4 edge, vec2 point, float source_radius, float blur) {
	float per_range = inversesqrt(max(dot(point, point), 1e-12));
	vec2 direction = point * per_range;
	vec2 along = (direction.x * edge.xz + direction.y * edge.yw) * per_range;
	vec2 across = direction.x * edge.yw - direction.y * edge.xz;
	vec2 within = clamp(along, 0.0, 1.0);
	across = mix(across, across.yx, min(abs(within - along) / max(abs(along.y - along.x), 1e-9), 1.0));
	vec2 side = clamp(across / (source_radius + 1e-5 + (blur - source_radius) * within), -1.0, 1.0);
	vec4 hidden = quarters_between(side);

	vec2 run = edge.zw - edge.xy;
	float behind = tile_cross(run, point - edge.xy);
	// An edge that runs almost along the ray closes some of a blurred beam even if the point is not behind it.
	bool is_passed = behind * abs(behind) > TILE_BEHIND * TILE_BEHIND * dot(run, run) || max(along.x, along.y) < 1.0 - TILE_BEHIND;
	bool is_between = is_passed && max(along.x, along.y) >= 0.0 && min(along.x, along.y) <= 1.0;
	return is_between ? hidden : vec4(0.0);
}

// An edge with its own axes: along it, and into the obstacle. It lies on the plane of true distances.
struct Face {
	vec2 start;
	vec2 along;
	float size;
	float depth;
};

Face face_of(vec4 edge, float depth) {
	edge = vec4(tile_on_plane(TILING, edge.xy), tile_on_plane(TILING, edge.zw));
	float size = max(distance(edge.xy, edge.zw), 1e-6);
	return Face(edge.xy, (edge.zw - edge.xy) / size, size, depth);
}

// How far along the face a point is, and how far behind it.
vec2 in_face(Face face, vec2 point) {
	point = tile_on_plane(TILING, point);
	return vec2(dot(face.along, point - face.start), tile_cross(face.along, point - face.start));
}

// The point just off the face whose light the wall takes at `place` along it.
vec2 off_face(Face face, float place) {
	float held = max(min(place, face.size - TILE_OFF_FACE), TILE_OFF_FACE);
	return tile_on_grid(TILING, face.start + face.along * held + vec2(face.along.y, -face.along.x) * TILE_OFF_FACE);
}

// The share of the light at `lit` that sinks in to the point at `inside`, which in_face gave. Some
// sinks in as far as `least_depth` even where the face is unlit.
float sunk_share(Face face, vec2 inside, vec2 lit, float least_depth) {
	vec2 distances = vec2(inside.y, max(inside.x - face.size, -inside.x));
	if (IS_SIX_SIDED) {
		distances = vec2(length(max(distances, 0.0)), 0.0);
	}
	vec2 fades = clamp(2.0 - 2.0 * distances / max(face.depth, 1e-6), 0.0, 1.0);
	float facing = clamp(tile_cross(face.along, face.start) / (TILE_GRAZING * length(tile_on_plane(TILING, lit))), 0.0, 1.0);
	float blurred = (1.0 - smoothstep(0.0, least_depth + 1e-6, max(distances.x, distances.y))) * sign(facing);
	return inside.y > -TILE_BEHIND && face.depth > 0.0 ? max(facing * fades.x * fades.y, blurred) : 0.0;
}

// How far `point` lies inside the nearer side of a round occluder's shadow, and how far beyond the
// place where that side touches the occluder. `disc` is its centre and radius, all in the metric.
vec2 in_round_shadow(vec3 disc, vec2 point) {
	float range = length(disc.xy);
	float sine = min(disc.z / range, 1.0);
	float cosine = sqrt(1.0 - sine * sine);
	vec2 place = vec2(dot(disc.xy, point), abs(tile_cross(disc.xy, point))) / range;
	return vec2(place.x * sine - place.y * cosine, (place.x - range) * cosine + place.y * sine);
}

// The share of the light that it takes. `look` is its opacity and smoothness, and `clearing` the share of
// the way at which a ray is as high as it is, or 0.
float round_shadow(vec3 disc, float clearing, vec2 look, vec2 point, float blur) {
	vec2 inside = in_round_shadow(disc, point);
	// The mean of how far inside the points of the blur are.
	float across = clamp(inside.x + blur, 0.0, 2.0 * blur);
	float depth = max(inside.x, across * across / (4.0 * blur + 1e-6));
	float sides = pow(clamp(depth / disc.z, 1e-9, 1.0), look.y) * smoothstep(-blur, blur + 1e-6, inside.x);
	float off_rim = max(10.0 * distance(point, disc.xy) / disc.z - 10.0, 0.0);
#ifdef HEIGHT
	if (clearing > 0.0 && in_round_shadow(disc, point * clearing).y > 0.0) {
		float within = disc.z - distance(point * clearing, disc.xy);
		sides = min(sides, pow(clamp(within / disc.z, 1e-9, 1.0), look.y) * smoothstep(-blur * clearing, blur * clearing + 1e-6, within));
	}
#endif
	return inside.y > 0.0 ? look.x * min(sides, off_rim) : 0.0;
}

// The share of the way to `point` that lies in a rectangle. It is negative if the way misses that.
float share_in_pane(vec4 corners, vec2 point) {
	vec4 shares = corners / mix(point, vec2(1e-6), lessThan(abs(point), vec2(1e-6))).xyxy;
	vec2 enter = min(shares.xy, shares.zw);
	vec2 leave = max(shares.xy, shares.zw);
	return min(min(leave.x, leave.y), 1.0) - max(max(enter.x, enter.y), 0.0);
}

// How far an `offset` from a six-sided cell's centre is toward each pair of its sides, which lie at ±1.
vec3 toward_sides(vec2 offset) {
	offset = tile_swapped(TILING, offset);
	float along = offset.x + offset.y / 2.0;
	return vec3(2.0 * along, (offset.y + vec2(4.0, -4.0) * TILING.y * along) / (0.5 + TILING.y));
}

// As share_in_pane, for the six-sided cell around `centre`.
float share_in_cell(vec2 centre, vec2 point) {
	vec3 run = toward_sides(point);
	vec3 per_run = 1.0 / mix(run, vec3(1e-6), lessThan(abs(run), vec3(1e-6)));
	vec3 enter = toward_sides(centre) * per_run - abs(per_run);
	vec3 leave = enter + 2.0 * abs(per_run);
	return min(min(leave.x, leave.y), min(leave.z, 1.0)) - max(max(enter.x, enter.y), max(enter.z, 0.0));
}
