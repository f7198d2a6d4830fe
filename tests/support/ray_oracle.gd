extends RefCounted
## The manual's rules for per-pixel light, by plain rays against polygons. Lengths are in cells.

## The rays to each light's disc.
const RAYS = 24

## They must be convex, clockwise on screen, and apart from each other.
var polygons = []
## Each has a `position`, a `radius`, a `source_radius` and a `color`.
var lights = []
var lights_walls = true


func light_at(point):
	var sum = Color.BLACK
	var around = polygons.filter(func(it): return Geometry2D.is_point_in_polygon(point, it))
	for light in lights:
		if around.is_empty():
			sum += light.color * _on_ground(light, point)
		elif lights_walls:
			sum += light.color * _in_wall(light, point, around[0])
	return sum.clamp()


## The share of a row of points across the disc that sees `point`, times the falloff.
func _on_ground(light, point):
	var falloff = 1 - point.distance_to(light.position) / light.radius
	if falloff <= 0:
		return 0.0
	var across = (point - light.position).normalized().orthogonal() * light.source_radius
	var beam = PackedVector2Array([point, light.position - across, light.position + across])
	var bounds = Rect2(point, Vector2.ZERO).expand(beam[1]).expand(beam[2])
	var near = polygons.filter(func(it): return _bounds_of(it).intersects(bounds, true))
	var seen = 0.0
	var all = 0.0
	var rays = RAYS if light.source_radius > 0 else 1
	for index in rays:
		var offset = (index + 0.5) / rays * 2 - 1
		var chord = sqrt(1 - offset * offset)
		all += chord
		if not near.any(_crosses.bind(light.position + across * offset, point)):
			seen += chord
	return falloff * seen / all


## The light just off the nearest point of the brightest face, faded by the way from there.
func _in_wall(light, point, polygon):
	var brightest = 0.0
	for index in polygon.size():
		var start = polygon[index - 1]
		var size = start.distance_to(polygon[index])
		var along = start.direction_to(polygon[index])
		var outward = along.orthogonal()
		var thickness = Array(polygon).map(func(it): return outward.dot(start - it)).max()
		var depth = min(1.0, thickness, 8 * size)
		var place = along.dot(point - start)
		var on_face = start + along * clampf(place, 0.01, size - 0.01) + outward * 0.01
		var slope = outward.dot(light.position - start) / on_face.distance_to(light.position)
		var share = clampf(slope / 0.05, 0, 1)
		for way in [outward.dot(start - point), maxf(-place, place - size)]:
			share *= clampf(2 - 2 * way / depth, 0, 1)
		if share > 0:
			brightest = maxf(brightest, share * _on_ground(light, on_face))
	return brightest


func _crosses(polygon, from, to):
	for index in polygon.size():
		if Geometry2D.segment_intersects_segment(from, to, polygon[index - 1], polygon[index]):
			return true
	return false


func _bounds_of(polygon):
	var bounds = Rect2(polygon[0], Vector2.ZERO)
	for point in polygon:
		bounds = bounds.expand(point)
	return bounds
