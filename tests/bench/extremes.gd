extends "res://bench/bench.gd"
## Huge things of which little is seen or asked, and many lighters, each beside a small one.

const Floors = preload("res://support/floors.gd")
const FRAMES = 9
const SIZE = Vector2i(80, 45)


func _initialize():
	await process_frame
	root.size = Vector2i(1280, 720)
	for case in [
		["a sky 8,000 cells wide", _sky, 0.01, "80 cells", 1.0],
		["a sky 1,280 cells wide", _sky, 0.0625, "80 cells", 1.0],
		["an occluder 2,000 cells wide", _occluder, 2000, "20 cells", 20],
		["a torch in an outline 2,000 cells wide", _outline, 2000, "100 cells", 100],
		["2,000 glows of radius 1,024", _glows, 1024.0, "radius 4", 4.0],
		["a viewer of radius 1,000 in a million tiles of rooms", _viewer, 1000, "radius 12", 12],
		["16 floors of 256×256 tiles", _floors, 16, "2 floors", 2],
		["bounce under a sun, 400 cells wide", _sunlit_bounce, 0.2, "80 cells", 1.0],
		["bounce under a sun, 8,000 cells wide", _sunlit_bounce, 0.01, "80 cells", 1.0],
		["bounce of 100 lights of radius 1,024", _wide_bounce, 1024, "radius 8", 8],
		["80 lighters in their own worlds", _lighters.bind(SubViewport), 80, "10 lighters", 10],
		["80 lighters on one canvas", _lighters.bind(Node2D), 80, "10 lighters", 10],
	]:
		if wants(case[0]):
			var small = await case[1].call(case[4])
			var large = await case[1].call(case[2])
			for action in large:
				report(case[0] + ", " + action, large[action], case[3], small[action])
	quit()


func _first_frame():
	return (await lighter_times(func(_frame): return 0, 1))[0]


func _frame_of(change):
	return median(await lighter_times(func(frame): return time(change.bind(frame)), FRAMES))


func _add_light(lighter, position):
	var light = TileLight.new()
	light.position = position
	lighter.add_child(light)
	return light


func _add_occluder(lighter, points):
	var occluder = LightOccluder2D.new()
	occluder.occluder = OccluderPolygon2D.new()
	occluder.occluder.polygon = PackedVector2Array(points)
	lighter.add_child(occluder)
	return occluder


func _dig(frame, layer):
	layer.set_cell(Vector2i(5, frame), 0, TileSets.WALL)


func _finish(lighter, times):
	lighter.get_parent().free()
	root.canvas_transform = Transform2D.IDENTITY
	return times


func _sky(zoom):
	var lighter = add_level(SIZE, range(SIZE.x).map(func(x): return Vector2i(x, 30)), true)
	_add_light(lighter, Vector2(150, 150))
	lighter.sky_color = Color.WHITE
	root.canvas_transform = Transform2D(0, Vector2.ONE * zoom, 0, Vector2(640, 360) * (1 - zoom))
	var times = {"first frame": await _first_frame()}
	times["new colour"] = await _frame_of(func(frame): lighter.sky_color.r = frame / 10.0)
	times["tile edit"] = await _frame_of(_dig.bind(lighter.get_parent()))
	times["pan"] = await _frame_of(func(_frame): root.canvas_transform.origin.x -= 64)
	return _finish(lighter, times)


func _occluder(side):
	var lighter = add_level(SIZE, [], false)
	_add_light(lighter, Vector2(600, 250))
	var corners = [Vector2(-1, 0), Vector2(1, 0), Vector2(1, 2), Vector2(-1, 2)]
	var occluder = _add_occluder(lighter, corners.map(func(it): return it * side * 8))
	occluder.position = Vector2(600, 300)
	var times = {"first frame": await _first_frame()}
	times["move"] = await _frame_of(func(_frame): occluder.position.x += 1)
	return _finish(lighter, times)


## The outline has 1,000 corners. In every frame the torch crosses a cell, and the view pans.
func _outline(side):
	var lighter = add_level(SIZE, [], false)
	var corner = func(it):
		return Vector2.from_angle(TAU * it / 1000) * side * (7.9 - 0.1 * (it % 2))
	_add_occluder(lighter, range(1000).map(corner))
	var torch = _add_light(lighter, Vector2(300, 300))
	var walk = func(_frame):
		torch.position.x += 16
		root.canvas_transform.origin.x -= 64
	var times = {"Cells": await _frame_of(walk)}
	lighter.style = TileLighter.STYLE_PIXELS
	torch.position.x = 300
	root.canvas_transform = Transform2D.IDENTITY
	times["Pixels"] = await _frame_of(walk)
	return _finish(lighter, times)


func _glows(radius):
	var tile_set = TileSets.occluding()
	TileSets.add_custom(tile_set, "light_emission", Vector2i(5, 0), Color.RED)
	TileSets.add_custom(tile_set, "light_radius", Vector2i(5, 0), radius)
	var layer = floor_layer(SIZE, [], tile_set)
	for index in 2000:
		layer.set_cell(Vector2i(index % SIZE.x, 20 + index / SIZE.x), 0, Vector2i(5, 0))
	root.add_child(layer)
	await process_frame
	var memory = resident_bytes()
	var lighter = TileLighter.new()
	layer.add_child(lighter)
	var times = {"first frame": await _first_frame()}
	times["tile edit"] = await _frame_of(_dig.bind(layer))
	printerr("glows of radius %d: %.0f MB" % [radius, (resident_bytes() - memory) / 1e6])
	return _finish(lighter, times)


func _viewer(radius):
	var lighter = add_level(Vector2i(1000, 1000), rooms(Vector2i(1000, 1000)), true)
	var viewer = TileViewer.new()
	viewer.radius = radius
	viewer.position = Vector2(8008, 8008)
	lighter.add_child(viewer)
	var times = {"a step": await _frame_of(func(_frame): viewer.position.x += 16)}
	return _finish(lighter, times)


## A block world with a lamp node on each floor. At first only the middle one is shown.
func _floors(count):
	var stack = Node2D.new()
	var lighters = Floors.add(stack, range(count).map(func(_it): return TileSets.room(256)))
	var lamps = []
	for index in count:
		lighters[index].open_floor = true
		lighters[index].get_parent().visible = index == count / 2
		for cell in rooms(Vector2i(256, 256), index):
			Floors.layer_of(lighters[index]).set_cell(cell, 0, TileSets.WALL)
		lamps.append(_add_light(lighters[index], centres(open_cells(SIZE, 1))[0]))
		lamps[-1].propagation = TileLight.PROPAGATION_FLOOD
		lamps[-1].radius = 15
	root.add_child(stack)
	var shown = lighters[count / 2]
	var times = {"first frame": await _first_frame()}
	times["still"] = await _frame_of(func(_frame): pass)
	times["a lamp moves"] = await _frame_of(func(_frame): lamps[0].position.x += 16)
	times["tile edit"] = await _frame_of(_dig.bind(Floors.layer_of(lighters[0])))
	var ask = func(cell): return shown.get_flood_level(cell)
	var edit = func(cell):
		return [shown.set_lamp(cell, 15), ask.call(cell), shown.remove_lamp(cell)]
	var cells = open_cells(SIZE, 1000)
	cells.map(edit)
	times["get_flood_level"] = time(func(): cells.map(ask)) / cells.size()
	times["set_lamp, a query and remove_lamp"] = time(func(): cells.map(edit)) / cells.size()
	lighters.map(func(it): it.get_parent().show())
	times["all shown, a lamp moves"] = await _frame_of(func(_frame): lamps[0].position.x -= 16)
	stack.free()
	return times


func _sunlit_bounce(zoom):
	var lighter = add_level(Vector2i(400, 225), rooms(Vector2i(400, 225)), true)
	var sun = TileSun.new()
	lighter.add_child(sun)
	lighter.bounce = 0.5
	root.canvas_transform = Transform2D().scaled(Vector2.ONE * zoom)
	var times = {"first frame": await _first_frame()}
	times["the sun turns"] = await _frame_of(func(_frame): sun.rotation += 0.002)
	times["pan"] = await _frame_of(func(_frame): root.canvas_transform.origin.x -= 16)
	lighter.bounce_distance = 32
	times["distance 32"] = await _frame_of(func(_frame): sun.rotation += 0.002)
	return _finish(lighter, times)


func _wide_bounce(radius):
	var lighter = add_level(SIZE, [], false)
	var homes = centres(open_cells(SIZE, 100))
	var ids = PackedInt64Array(Array(homes).map(func(it): return lighter.create_light(it, radius)))
	lighter.bounce = 0.5
	var walk = func(frame): lighter.move_lights(ids, Transform2D(0, Vector2(16 * frame, 0)) * homes)
	return _finish(lighter, {"first frame": await _first_frame(), "walk": await _frame_of(walk)})


## Each has 100 lights, as a server's matches or a building's floors might.
func _lighters(count, kind):
	var all = Node.new()
	root.add_child(all)
	var lighters = []
	var add = func(levels):
		for level in levels:
			all.add_child(level)
			lighters.append(level.get_child(0))
		lighters.map(func(it): it.get_cell_light(Vector2i.ZERO))
	var levels = range(count + 1).map(func(_index): return kind.new())
	for level in levels:
		level.add_child(TileLighter.new())
		for x in 100:
			_add_light(level, Vector2(16 * x, 50))
	return {
		"load": time(add.bind(levels.slice(1))),
		"one more": time(add.bind(levels.slice(0, 1))),
		"free": time(func(): all.free()),
	}
