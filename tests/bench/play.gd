extends "res://bench/bench.gd"
## Queries and viewers from typed GDScript, with walls added by a call and as followed tiles.

const Shadowcaster = preload("res://bench/shadowcaster.gd")
const Original = preload("res://bench/original.gd")
const SIZE = Vector2i(128, 128)
const RADIUS: int = 15
const CALLS: int = 20000
const ROUNDS = 21

var _lighter: TileLighter
var _cells: Array[Vector2i]
var _near: Array[Vector2i]


func _initialize():
	await process_frame
	_cells = open_cells(SIZE, CALLS)
	for cell in _cells:
		_near.append(
			cell + Vector2i((Vector2.from_angle(randf() * TAU) * randf() * RADIUS).round())
		)
	var pillars = range(SIZE.x * SIZE.y * 3 / 100).map(
		func(_it): return Vector2i(randi() % SIZE.x, randi() % SIZE.y)
	)
	for map in [
		["rooms", rooms(SIZE), false], ["pillars", pillars, false], ["tiles", rooms(SIZE), true]
	]:
		_lighter = add_level(SIZE, map[1], map[2])
		for position in centres(_cells.slice(0, 1000)):
			_lighter.create_light(position, 8)
		var suffix = ", " + map[0]
		var peer = Shadowcaster.new(SIZE, map[1])
		await _time_fog("200 moving viewers" + suffix, peer)
		for query in ["get_cell_brightness", "get_cell_visibility", "has_line_of_sight"]:
			_compare(query + suffix, CALLS, Callable(self, "_" + query), "an empty call", _empty)
		_compare("get_visible_cells" + suffix, 200, _visible, "GDScript", _visible_by.bind(peer))
		_compare(
			"add_circle_lighter" + suffix,
			200,
			_circles,
			"the original",
			_circles_by.bind(Original.new(map[1]))
		)
		_lighter.get_parent().free()
	quit()


## All within one frame, so the light is worked out and the tiles are checked before the median.
func _compare(case_name, calls, ours, peer, theirs):
	if wants(case_name):
		var times = range(ROUNDS).map(func(_round): return [time(ours), time(theirs)])
		var medians = [0, 1].map(func(side): return median(times.map(func(it): return it[side])))
		report(case_name, medians[0] / calls, peer, medians[1] / calls)


## Every viewer steps to another cell in every frame. Each side runs some frames in a row, as it
## would with the machine to itself. Then they take turns, with a rest after each frame, so that
## both start with cold caches.
func _time_fog(case_name, peer):
	var viewers: Array[TileViewer] = []
	for index in 200:
		viewers.append(TileViewer.new())
		viewers[-1].radius = RADIUS
		_lighter.add_child(viewers[-1])
	var steps = [Vector2i.ZERO, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.ONE].map(
		func(step):
			return Array(
				_cells.slice(0, 200).map(func(it): return it + step), TYPE_VECTOR2I, "", null
			)
	)
	var ours = steps.map(func(it): return _move_viewers.bind(viewers, centres(it)))
	var theirs = steps.map(func(it): return peer.update_fog.bind(it, RADIUS))
	for case in [[case_name, 12, 0], [case_name + ", cold", 1, 7000]] if wants(case_name) else []:
		OS.low_processor_usage_mode_sleep_usec = case[2]
		var times = [[], []]
		for turn in 2 * ROUNDS:
			for frame in case[1]:
				await process_frame
				var side = times[turn % 2]
				side.append(time([ours, theirs][turn % 2][side.size() % steps.size()]))
		report(case[0], median(times[0]), "GDScript", median(times[1]))


func _move_viewers(viewers: Array[TileViewer], positions: PackedVector2Array):
	for index in viewers.size():
		viewers[index].position = positions[index]
	_lighter.get_cell_visibility(Vector2i.ZERO)


## A getter that only gives a field.
func _empty():
	for index in CALLS:
		var cell := _cells[index]
		_lighter.get_style()


func _get_cell_brightness():
	for index in CALLS:
		var cell := _cells[index]
		_lighter.get_cell_brightness(cell)


func _get_cell_visibility():
	for index in CALLS:
		var cell := _cells[index]
		_lighter.get_cell_visibility(cell)


func _has_line_of_sight():
	for index in CALLS:
		var cell := _cells[index]
		_lighter.has_line_of_sight(cell, _near[index])


func _visible():
	for index in 200:
		_lighter.get_visible_cells(_cells[index], RADIUS)


func _visible_by(peer: Shadowcaster):
	for index in 200:
		peer.visible_cells(_cells[index], RADIUS)


func _circles():
	_lighter.clear_obstacles_canvas()
	for index in 200:
		_lighter.add_circle_lighter(_cells[index], RADIUS)


func _circles_by(peer: Original):
	peer.lit.clear()
	for index in 200:
		peer.add_circle_lighter(_cells[index], RADIUS)
