extends "res://bench/bench.gd"
## What a frame costs the CPU, at the mean and at the worst: for each feature in each style, on
## awkward maps, and at awkward moments. The view is 80×45 cells.

const STYLES = {"cells": 0, "smooth": 1, "pixels": 2}
const VIEW = Vector2i(80, 45)
const FRAMES = 12
const FEATURES = [
	"lights",
	"soft",
	"normals",
	"cones",
	"cookies",
	"curves",
	"flicker",
	"screen",
	"rounds",
	"filters",
	"glows",
	"flood",
	"sky",
	"snapshots",
	"fog",
	"dark fog",
	"sensors",
	"brush",
	"faint shadows",
	"deep walls",
	"lows",
	"tall lows",
	"sun",
	"faces",
	"standing",
	"bounce",
	"bevelled fog",
	"hazy fog",
	"team fog",
	"minimap fog",
	"hexagons",
	"hexagon fog",
]

var _lighter
var _layer
var _sun
var _movers = []


func _initialize():
	await process_frame
	for style in STYLES:
		for feature in FEATURES:
			for count in [2, 30, 300]:
				await _time(
					"%s, %s, %d" % [style, feature, count], style, _feature.bind(feature, count)
				)
		var walls = maps(Vector2i(256, 256))
		for map in walls:
			for radius in [1, 10, 100, 1024]:
				await _time(
					"%s, %s, radius %d" % [style, map, radius],
					style,
					_radius.bind(walls[map], radius)
				)
		for moment in ["load", "hexagon load", "teleport", "zoom out", "sun"]:
			await _time("%s, 1000×1000, %s" % [style, moment], style, _large.bind(moment))
	quit()


## `build` makes a level, and gives what to do in each frame. The first frame counts only in a load.
func _time(case_name, style, build):
	if not wants(case_name):
		return
	# The renderer's time is left out, so the picture can be small.
	root.size = VIEW * 4
	root.canvas_transform = Transform2D().scaled(Vector2.ONE / 4)
	_movers.clear()
	var step = build.call()
	_lighter.style = STYLES[style]
	var times = await lighter_times(func(frame): return time(step.bind(frame)), FRAMES)
	times = times.slice(0 if case_name.ends_with("load") else 2)
	report(
		case_name + ": mean",
		times.reduce(func(sum, it): return sum + it) / times.size(),
		BUDGET[0],
		BUDGET[1]
	)
	report(case_name + ": worst", times.max(), BUDGET[0], BUDGET[1])
	_layer.free()


func _level(size, walls):
	_lighter = add_level(size, walls, true)
	_layer = _lighter.get_parent()


## The tiles keep their size, so that the same cells are in view across.
func _make_hexagonal():
	var tile_set = TileSets.plain()
	tile_set.tile_shape = TileSet.TILE_SHAPE_HEXAGON
	TileSets.add_custom(tile_set, "blocks_light", TileSets.WALL, true)
	_layer.tile_set = tile_set


func _add(type, cells, properties = {}):
	for home in cells.map(_layer.map_to_local):
		var node = ClassDB.instantiate(type)
		for property in properties:
			node.set(property, properties[property])
		node.position = home
		_layer.add_child(node)
		_movers.append([node, home])


func _add_sun():
	_sun = TileSun.new()
	_sun.elevation = 20
	_layer.add_child(_sun)


func _move(frame):
	if is_instance_valid(_sun):
		_sun.rotation = frame * 0.1
	for index in _movers.size():
		_movers[index][0].position = (
			_movers[index][1] + Vector2.from_angle(index + frame * 0.3) * 14
		)


## `count` moving lights, and as many of whatever the feature adds.
func _feature(feature, count):
	_level(VIEW, rooms(VIEW))
	if feature.begins_with("hexagon"):
		_make_hexagonal()
	var cells = open_cells(VIEW, 2 * count)
	var others = cells.slice(count)
	var curve = Curve.new()
	curve.add_point(Vector2(0, 1))
	var cookie = GradientTexture2D.new()
	cookie.gradient = Gradient.new()
	var lights = {
		"soft": {"source_radius": 0.3},
		"cones": {"cone_angle": 90},
		"cookies": {"texture": cookie},
		"curves": {"falloff": TileLight.FALLOFF_CURVE, "falloff_curve": curve},
		"faint shadows": {"shadow_opacity": 0.7},
		"flicker": {"flicker": 0.3},
		"flood": {"propagation": TileLight.PROPAGATION_FLOOD, "radius": 15},
	}
	_add("TileLight", cells.slice(0, count), lights.get(feature, {}))
	match feature:
		"normals":
			_layer.material = TileLitMaterial.new()
		"screen":
			_lighter.overlap = TileLighter.OVERLAP_SCREEN
		"rounds":
			_add("TileRoundOccluder", others)
		"bounce":
			_lighter.bounce = 0.5
		"deep walls":
			_lighter.wall_depth = 4
		"lows", "tall lows":
			for cell in others:
				_lighter.set_cell_height(cell, 0.5 if feature == "lows" else 1.5)
		"sun":
			_add("TileRoundOccluder", others)
			_add_sun()
		"faces":
			_lighter.wall_faces = TileLighter.FACES_INSIDE
			_add("TileSensor", others)
		"standing":
			var material = TileLitMaterial.new()
			material.light_at_feet = true
			_add("TileRoundOccluder", others, {"material": material})
		"filters", "glows":
			var data = "light_filter" if feature == "filters" else "light_emission"
			TileSets.add_custom(_layer.tile_set, data, Vector2i(5, 0), Color.ORANGE)
			others.map(func(cell): _layer.set_cell(cell, 0, Vector2i(5, 0)))
		"sensors":
			_add("TileSensor", others)
		"bevelled fog":
			_lighter.wall_shape = TileLighter.WALLS_BEVELLED
		"hazy fog":
			others.map(func(cell): _lighter.set_cell_haze(cell, 0.4))
		"team fog":
			for team in range(1, 8):
				_add("TileViewer", open_cells(VIEW, count / 10 + 1), {"team": team})
		"minimap fog":
			_layer.set_meta("minimap", _lighter.get_fog_texture(Rect2i(0, 0, 256, 256)))
	if feature.ends_with("fog") or feature == "sensors":
		_lighter.fog_of_war = feature != "sensors"
		var eyes = {"min_brightness": 0.3 * float(feature == "dark fog")}
		_add("TileViewer", others.slice(0, count / 10 + 1), eyes)
	return _step.bind(feature, others)


func _step(frame, feature, cells):
	_move(frame)
	match feature:
		"sky":
			_lighter.sky_color = Color.WHITE / (frame + 1)
			_layer.erase_cell(Vector2i(frame + 20, 0))
		"snapshots":
			_lighter.clear_obstacles_canvas()
			for cell in cells:
				_lighter.add_circle_lighter(cell, 8)
		"brush":
			for y in 4:
				_layer.set_cell(Vector2i(frame + 20, 20 + y), 0, TileSets.WALL)


func _radius(walls, radius):
	_level(Vector2i(256, 256), walls)
	var cells = open_cells(Vector2i(256, 256), 4, walls)
	root.canvas_transform.origin = Vector2(VIEW * 2 - cells[0] * 4)
	_add("TileLight", cells, {"radius": radius})
	return _move


func _large(moment):
	var size = Vector2i(1000, 1000)
	_level(size, rooms(size))
	for home in centres(open_cells(size, 10000)):
		_lighter.create_light(home, 8)
	_add("TileLight", [VIEW / 2])
	if moment == "load":
		_lighter.obstacle_source = TileLighter.SOURCE_OCCLUSION
	elif moment == "hexagon load":
		_make_hexagonal()
	elif moment == "sun":
		_add_sun()
	elif moment == "zoom out":
		root.canvas_transform = Transform2D().scaled(Vector2.ONE / 16)
		root.size = Vector2i(1280, 720)
	return func(frame):
		_move(frame)
		if moment == "teleport":
			root.canvas_transform.origin = -Vector2(randf(), randf()) * 3600
