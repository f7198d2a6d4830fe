extends Node2D
## Checks, and the nodes that most tests need.

const TileSets = preload("res://support/tile_sets.gd")

var checks = 0
var failures = []
## What `add_lighter`, `add_level` and `add_light` add to.
var stage = self
var lighter
var layer


func check(condition, what = ""):
	checks += 1
	if not condition:
		var callers = get_stack().filter(func(frame): return frame.source.ends_with("_test.gd"))
		failures.append("line %s: %s" % [callers[0].line if callers else "?", what])


func equal(actual, expected, what = ""):
	check(actual == expected, "%s is %s, not %s" % [what, actual, expected])


## For numbers, vectors and the colour channels of colours.
func near(actual, expected, tolerance = 0.0001, what = ""):
	var message = "%s is %s, not %s" % [what, actual, expected]
	check(distance(actual, expected) <= tolerance, message)


func distance(a, b):
	if a is Color:
		return max(absf(a.r - b.r), absf(a.g - b.g), absf(a.b - b.b))
	return a.distance_to(b) if a is Vector2 else absf(a - b)


## The next error or warning in the log must hold this text.
func expect_error(text):
	checks += 1
	printerr("EXPECT: ", text)


func warns(text):
	var warnings = lighter.get_setup_warnings()
	check(text in "\n".join(warnings), "no warning holds '%s': %s" % [text, warnings])


func next_frame():
	await get_tree().process_frame


## A lighter with no ambient light.
func add_lighter(parent = stage):
	lighter = TileLighter.new()
	lighter.ambient_color = Color.BLACK
	parent.add_child(lighter)
	return lighter


## A layer with a lighter under it.
func add_level(rows, tile_set = TileSets.occluding()):
	layer = TileSets.layer(rows, tile_set)
	stage.add_child(layer)
	add_lighter(layer)


## A light at the centre of a cell of 16 pixels. The cell need not be whole.
func add_light(cell, radius = 8.0, color = Color.WHITE, parent = stage):
	var light = TileLight.new()
	light.position = centre(cell)
	light.radius = radius
	light.color = color
	parent.add_child(light)
	return light


func add_occluder(points, at = Vector2.ZERO):
	var occluder = LightOccluder2D.new()
	occluder.occluder = OccluderPolygon2D.new()
	occluder.occluder.polygon = PackedVector2Array(points)
	occluder.position = at
	stage.add_child(occluder)
	return occluder


func add_round(cell, radius_pixels):
	var occluder = TileRoundOccluder.new()
	occluder.position = centre(cell)
	occluder.radius_pixels = radius_pixels
	stage.add_child(occluder)
	return occluder


func add_viewer(cell, radius = 12.0, parent = stage):
	var viewer = TileViewer.new()
	viewer.position = centre(cell)
	viewer.radius = radius
	parent.add_child(viewer)
	return viewer


## A sensor in a node of its own.
func add_sensor(cell):
	var body = Node2D.new()
	var sensor = TileSensor.new()
	body.position = centre(cell)
	body.add_child(sensor)
	stage.add_child(body)
	return sensor


func centre(cell):
	return Vector2(cell) * 16 + Vector2(8, 8)


func corners(rect):
	var size = rect.size
	return [
		rect.position,
		rect.position + size * Vector2.RIGHT,
		rect.end,
		rect.end - size * Vector2.RIGHT
	]


func cells(rect):
	var result = []
	for y in range(rect.position.y, rect.end.y):
		for x in range(rect.position.x, rect.end.x):
			result.append(Vector2i(x, y))
	return result


func brightness(x, y):
	return lighter.get_cell_brightness(Vector2i(x, y))
