extends "res://support/picture_case.gd"
## Holds the Pixels style to plain rays on random scenes. Nothing here asks the lighter.

const RayOracle = preload("res://support/ray_oracle.gd")
const SIZE = Vector2i(30, 22)
const SAMPLES = 700
## Where two penumbras overlap, an eighth of the light may be taken twice, and the oracle's few rays
## are off by up to half as much. The mean error is held far tighter.
const PENUMBRA_ERROR = 0.19

var oracle = RayOracle.new()
var _taken = []


func _init():
	super()
	viewport.size = SIZE * 16
	add_level([])
	layer.self_modulate.a = 0
	lighter.style = TileLighter.STYLE_PIXELS


## Walls, pillars, slopes, and free polygons of up to `most_sides`.
func add_obstacles(count, most_sides):
	while oracle.polygons.size() < count:
		var cell = Vector2i(randi() % SIZE.x, randi() % SIZE.y)
		var kind = randi() % 4
		var size = [Vector2i(randi_range(1, 6), 1), Vector2i(randi_range(1, 2), randi_range(1, 4))]
		var rect = Rect2i(cell, size[kind] if kind < 2 else Vector2i.ONE * (kind - 1))
		if not _take(rect):
			continue
		var points = corners(Rect2(rect))
		if kind < 2:
			cells(rect).map(func(it): layer.set_cell(it, 0, TileSets.WALL))
		elif kind == 2:
			layer.set_cell(cell, 0, TileSets.SLOPE)
			points.remove_at(1)
		else:
			var sides = randi_range(3, most_sides)
			var turn = randf()
			points = range(sides).map(
				func(it):
					return Vector2(cell) + Vector2.ONE + Vector2.from_angle(turn + it * TAU / sides)
			)
			add_occluder(points.map(func(it): return it * 16))
		oracle.polygons.append(PackedVector2Array(points))


## A red, a green and a blue one, so that no light's error hides in another's.
func add_lights(radius, source_radius):
	var nodes = []
	while nodes.size() < 3:
		var cell = Vector2i(randi() % SIZE.x, randi() % SIZE.y)
		if _take(Rect2i(cell, Vector2i.ONE)):
			var color = [Color.RED, Color.GREEN, Color.BLUE][nodes.size()]
			nodes.append(
				add_light(Vector2(cell) + Vector2(randf() - 0.5, randf() - 0.5), radius, color)
			)
			nodes[-1].source_radius = source_radius
	return nodes


## Any value within `blur` cells of a pixel will do for it.
func shows_rays(nodes, blur):
	var image = await picture()
	oracle.lights = nodes.map(
		func(it):
			return {
				"position": it.position / 16,
				"radius": it.radius,
				"source_radius": it.source_radius,
				"color": it.color
			}
	)
	var tolerance = PENUMBRA_ERROR if nodes[0].source_radius > 0 else 4 * LEVEL
	var errors = 0.0
	var lit = 0
	for index in SAMPLES:
		var pixel = Vector2(randi() % image.get_width(), randi() % image.get_height())
		var point = viewport.canvas_transform.affine_inverse() * (pixel + Vector2(0.5, 0.5)) / 16
		var actual = image.get_pixelv(pixel)
		var expected = oracle.light_at(point)
		lit += int(distance(expected, Color.BLACK) > 0.1)
		errors += distance(actual, expected)
		if distance(actual, expected) > tolerance:
			var steps = cells(Rect2i(-3, -3, 7, 7))
			var around = steps.map(func(step): return oracle.light_at(point + step * blur / 3))
			for channel in 3:
				var values = around.map(func(color): return color[channel])
				expected[channel] = clampf(actual[channel], values.min(), values.max())
		near(actual, expected, tolerance, point)
	check(lit > SAMPLES / 6, "%d samples are lit" % lit)
	near(errors / SAMPLES, 0, 0.1 * blur, "the mean error")


func test_hard_shadows_as_lights_wander():
	seed(1)
	add_obstacles(26, 8)
	var nodes = add_lights(17, 0)
	for step in 4:
		await shows_rays(nodes, 0.08)
		for node in nodes:
			node.position += Vector2.from_angle(randf() * TAU) * 4


func test_soft_shadows_of_small_and_large_sources():
	seed(2)
	add_obstacles(22, 8)
	var nodes = add_lights(20, 0.25)
	await shows_rays(nodes, 0.08)
	for node in nodes:
		node.source_radius = 0.9
	await shows_rays(nodes, 0.08)


func test_more_edges_than_a_cell_can_name():
	seed(3)
	add_obstacles(34, 60)
	var nodes = add_lights(300, 0)
	await shows_rays(nodes, 0.08)
	nodes[0].source_radius = 0.3
	await shows_rays(nodes, 0.08)


func test_light_that_is_enlarged_and_turned():
	seed(4)
	add_obstacles(26, 8)
	var nodes = add_lights(24, 0)
	lighter.light_scale = 0.5
	await shows_rays(nodes, 0.3)
	lighter.light_scale = 0
	viewport.canvas_transform = Transform2D(0.5, Vector2(2.3, 2.3), 0, Vector2(-40, -400))
	await shows_rays(nodes, 0.15)


func test_unlit_walls():
	seed(5)
	add_obstacles(26, 8)
	lighter.light_walls = false
	oracle.lights_walls = false
	await shows_rays(add_lights(20, 0), 0.08)


## Reserves `rect`, unless it comes within a cell of another or leaves the map.
func _take(rect):
	if (
		_taken.any(func(it): return it.intersects(rect))
		or not Rect2i(Vector2i.ZERO, SIZE).encloses(rect)
	):
		return false
	_taken.append(rect.grow(1))
	return true
