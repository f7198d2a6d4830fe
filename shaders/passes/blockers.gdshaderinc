// Finds the edges that shade a box from a light, and whether they hide it all. A box is two corners.

#include "shadows.gdshaderinc"

float largest(vec4 values) {
	return max(max(values.x, values.y), max(values.z, values.w));
}

// All light that reaches a box runs between two lines, which touch the box and the light's disc.
struct Funnel {
	// The direction to the box. The first line lies to the side that tile_cross makes positive.
	vec2 ahead;
	// How far aside of the light the lines start, and how they lean outward.
	float width;
	vec2 slopes;
	// Beside the light there are no such lines.
	bool has_lines;
};

Funnel funnel_to(vec4 box, float source_radius) {
	vec2 ahead = (box.xy + box.zw) / max(length(box.xy + box.zw), 1e-6);
	vec4 corners_ahead = box.xzxz * ahead.x + box.yyww * ahead.y;
	vec4 corners_aside = box.yyww * ahead.x - box.xzxz * ahead.y;
	vec4 per_ahead = 1.0 / max(corners_ahead, 0.1);
	// A line that leans starts further aside, or it would cut the disc.
	float width = source_radius * (1.0 + largest((abs(corners_aside) + source_radius) * per_ahead)) + 1e-4;
	vec2 slopes = vec2(largest((corners_aside - width) * per_ahead), largest((-corners_aside - width) * per_ahead));
	return Funnel(ahead, width, slopes, -largest(-corners_ahead) > 2.0 * source_radius + 0.1);
}

// What the edges so far close of a funnel, by two tests. Either is enough.
struct Closure {
	// Edges that overlap as seen from both sides of the disc close it from each line up to some
	// direction: for the first line and then the second, its slope from each side. Where those meet,
	// it is closed.
	vec4 reach;
	// A chain of any number of edges closes it too, if it crosses the first line and has no loose end.
	// The hashes of the ends between the lines cancel where edges join.
	bool has_chain;
	int loose_ends;
};

const float FAR = 1e9;

int hash_of(vec2 point) {
	ivec2 bits = floatBitsToInt(point);
	return (bits.x ^ (bits.x >> 11) ^ (bits.y >> 7)) * ((bits.y ^ (bits.y >> 17) ^ (bits.x >> 13)) | 1);
}

// Tells whether `edge` shades some of `box`, and adds it to `closure` if it lies in front of it all.
bool add_blocker(inout Closure closure, vec4 edge, vec4 box, Funnel funnel, float source_radius) {
	vec2 run = edge.zw - edge.xy;
	float size = length(run);
	float depth = tile_cross(run, (box.xy + box.zw) / 2.0 - edge.xy);
	float spread = dot(abs(run.yx), box.zw - box.xy) / 2.0;
	float light_depth = tile_cross(edge.xy, edge.zw);
	vec2 ahead = edge.xz * funnel.ahead.x + edge.yw * funnel.ahead.y;
	vec2 aside = edge.yw * funnel.ahead.x - edge.xz * funnel.ahead.y;
	vec2 inside_first = funnel.width + funnel.slopes.x * ahead - aside;
	vec2 inside_second = funnel.width + funnel.slopes.y * ahead + aside;
	bool is_between = min(max(inside_first.x, inside_first.y), max(inside_second.x, inside_second.y)) > 0.0;
	vec4 around = vec4(min(box.xy - BLUR, -source_radius), max(box.zw + BLUR, source_radius));
	bool is_near = all(greaterThanEqual(vec4(max(edge.xy, edge.zw), around.zw), vec4(around.xy, min(edge.xy, edge.zw))));
	bool shades = depth + spread > (TILE_BEHIND - BLUR) * size && light_depth < source_radius * size && is_near && (is_between || !funnel.has_lines);

	bvec2 crosses = bvec2(inside_first.x <= 0.0, inside_second.y <= 0.0);
	bool is_ahead = (crosses.x || ahead.x > 0.01) && (crosses.y || ahead.y > 0.01);
	if (shades && funnel.has_lines && is_ahead && depth - spread > -1e-4 * size && light_depth < 0.0) {
		vec2 sides = vec2(-funnel.width, funnel.width);
		vec2 from = crosses.x ? vec2(FAR) : (aside.x + sides) / ahead.x;
		vec2 to = crosses.y ? vec2(-FAR) : (aside.y + sides) / ahead.y;
		bool extends_first = all(greaterThanEqual(from, closure.reach.xy)) && to.x + to.y < closure.reach.x + closure.reach.y;
		bool extends_second = all(lessThanEqual(to, closure.reach.zw)) && from.x + from.y > closure.reach.z + closure.reach.w;
		closure.reach = vec4(extends_first ? to : closure.reach.xy, extends_second ? from : closure.reach.zw);
		closure.has_chain = closure.has_chain || crosses.x;
		closure.loose_ends += (crosses.x ? 0 : hash_of(edge.xy)) - (crosses.y ? 0 : hash_of(edge.zw));
	}
	return shades;
}

bool is_closed(Closure closure) {
	return all(lessThanEqual(closure.reach.xy, closure.reach.zw));
}

// Gives the edges that shade some of `box`, and GROUND_BIT unless they hide it all.
uint find_blockers(Sector sector, int shift, vec4 box) {
	Funnel funnel = funnel_to(box + BLUR * vec4(-1.0, -1.0, 1.0, 1.0), sector.source_radius);
	Closure closure = Closure(vec4(FAR, FAR, -FAR, -FAR), false, 0);
	uint blockers = 0u;
	for (int place = 0; place < sector.count && !is_closed(closure); place++) {
		bool shades = add_blocker(closure, edge_at(sector, listed_edge(sector, place)), box, funnel, sector.source_radius);
		blockers |= uint(shades) << uint(place >> shift);
	}
	if (closure.has_chain && closure.loose_ends == 0) {
		return 0u;
	}
	// An edge in the middle counts only after one beside it has, so the few that matter get a second turn.
	uint again = closure.has_chain ? blockers : 0u;
	for (int place = next_in(again, 0, shift); place < sector.count && !is_closed(closure); place = next_in(again, place + 1, shift)) {
		add_blocker(closure, edge_at(sector, listed_edge(sector, place)), box, funnel, sector.source_radius);
	}
	return is_closed(closure) ? 0u : blockers | GROUND_BIT;
}
