extends RefCounted
## A level that changes at random, and copies of it as it is at any moment.

const TileSets = preload("res://support/tile_sets.gd")
const SIZE = Vector2i(70, 40)
const FOG_QUESTIONS = ["get_cell_visibility", "get_explored_cells"]
const GLOWING = Vector2i(5, 0)

var root = Node2D.new()
var lighter = TileLighter.new()
## Counts the changes.
var revision = 0
var _random
var _layer
var _door = LightOccluder2D.new()
## A layer that moves off the grid.
var _platform
var _sun = TileSun.new()
## Each carries a viewer, a sensor, a round body and some lights.
var _actors = []
## The calls that the lighter has had, which a copy of the nodes lacks.
var _calls = []


func _init(random):
	_random = random
	var tile_set = TileSets.occluding()
	TileSets.add_custom(tile_set, "light_emission", GLOWING, Color(0.5, 0.25, 0))
	_layer = TileSets.layer(range(SIZE.y).map(func(_y): return ".".repeat(SIZE.x)), tile_set)
	for run in 50:
		_paint_run(TileSets.WALL)
	lighter.name = "Lighter"
	lighter.fog_of_war = true
	lighter.sky_color = Color(0, 0, 0.25)
	_door.occluder = OccluderPolygon2D.new()
	_door.occluder.polygon = [Vector2(-50, -5), Vector2(50, -5), Vector2(50, 5), Vector2(-50, 5)]
	_sun.color = Color(0.25, 0.125, 0)
	_platform = TileSets.layer(["###L"], tile_set)
	for node in [_layer, lighter, _door, _platform, _sun]:
		root.add_child(node, true)
	for index in 3:
		var actor = Node2D.new()
		actor.position = _position()
		root.add_child(actor, true)
		for part in [TileViewer.new(), TileSensor.new(), TileRoundOccluder.new(), TileLight.new()]:
			actor.add_child(part, true)
		actor.get_child(0).radius = 7
		actor.get_child(0).reveals_fog = index < 2
		actor.get_child(1).name = "Sensor%d" % index
		actor.get_child(1).hide_parent_when_unseen = true
		actor.get_child(1).ignore_own_lights = true
		_actors.append(actor)


## Puts a copy into the tree, and gives its root.
static func enter(copied, parent):
	parent.add_child(copied.root)
	for each in copied.calls:
		copied.root.get_node("Lighter").callv(each[0], each.slice(1))
	return copied.root


static func answer(level_root, asked):
	var node = level_root.get_node(
		asked[1] if asked.size() > 1 and asked[1] is NodePath else ^"Lighter"
	)
	var result = node.callv(asked[0], asked.slice(1).filter(func(it): return it is not NodePath))
	if result is Array:
		result = Array(result).map(func(it): return it)
		result.sort()
	return result


func sensors():
	return _actors.map(func(it): return it.get_child(1))


func copy():
	return {root = root.duplicate(0), calls = _calls.duplicate()}


## A change that shows in the very next answer.
func change_with_notice():
	revision += 1
	var actor = _pick(_actors)
	var light = actor.get_child(-1)
	match _random.randi() % 8:
		0:
			_pick(actor.get_children()).global_position = _position()
		1:
			actor.visible = _random.randf() < 0.8
		2:
			light.radius = _random.randf_range(2, 24)
			light.propagation = _random.randi() % 2
			light.shadow_item_cull_mask = _pick([1, 1, 2, 3])
			light.shadow_opacity = _pick([1, 1, 0.5])
		3 when actor.get_child_count() > 4:
			light.free()
		3:
			actor.add_child(TileLight.new(), true)
		4:
			actor.get_child(0).min_brightness = _pick([0, 0.3])
			actor.get_child(0).cone_angle = _pick([360, 360, 120])
		5:
			lighter.style = _random.randi() % 3
			lighter.wall_faces = _random.randi() % 3
			_sun.rotation = _random.randf() * TAU
			_sun.elevation = _pick([0, 15, 45])
			lighter.wall_depth = _pick([1, 1, 2.5])
			lighter.bounce = _pick([0, 0.5])
		_:
			var calls = [
				["add_obstacle", _cell()],
				["set_cell_open", lighter.global_to_cell(_door.position), _random.randf() < 0.7],
				["set_cell_height", Vector2i(actor.position / 16) + _cell() % 4, _pick([0.5, 1.5])],
				["set_cell_indoors", Vector2i(actor.position / 16) + _cell() % 2, true],
				["set_lamp", _cell(), _random.randi() % 12],
				["create_light", _position(), 6],
			]
			_calls.append(_pick(calls))
			lighter.callv(_calls[-1][0], _calls[-1].slice(1))


## A change that Godot does not announce.
func change_without_notice():
	revision += 1
	match _random.randi() % 5:
		0, 1:
			_pick(_actors).transform = Transform2D(_random.randf() * TAU, _position())
			for part in _pick(_actors).get_children():
				part.position = Vector2.ZERO
		2:
			_door.transform = Transform2D(_random.randf() * TAU, _position())
			_door.occluder_light_mask = _pick([1, 1, 2])
			_platform.position = _pick(_actors).position + _position() / 20
		_:
			_paint_run(
				_pick([TileSets.WALL, TileSets.WALL, TileSets.FLOOR, TileSets.SLOPE, GLOWING])
			)


## A method's name, perhaps the path of a node other than the lighter, and the arguments.
func question():
	var actor = _pick(_actors)
	var near = Vector2i(actor.position / 16) + _cell() % 9 - Vector2i(4, 4)
	return _pick(
		[
			["get_cell_light", near],
			["get_light_at", near * 16.0 + Vector2(3, 5)],
			["get_flood_level", _cell()],
			["get_cell_visibility", near],
			["get_explored_cells"],
			["get_visible_cells", near, 5],
			["has_line_of_sight", near, _cell()],
			["get_visible_cells", root.get_path_to(actor.get_child(0))],
			["get_brightness", root.get_path_to(actor.get_child(1))],
		]
	)


## Mostly beside an actor, where it matters.
func _paint_run(tile):
	var first = (
		Vector2i(_pick(_actors).position / 16) + _cell() % 7 - Vector2i(3, 3)
		if _actors
		else _cell()
	)
	var step = _pick([Vector2i.RIGHT, Vector2i.DOWN])
	for index in _random.randi_range(1, 8):
		_layer.set_cell(first + step * index, 0, tile)


func _pick(options):
	return options[_random.randi() % options.size()]


func _cell():
	return Vector2i(_random.randi() % SIZE.x, _random.randi() % SIZE.y)


func _position():
	return (Vector2(_cell()) + Vector2(_random.randf(), _random.randf())) * 16
