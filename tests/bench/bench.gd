extends SceneTree
## What the benchmarks share.

const Options = preload("res://support/options.gd")
const TileSets = preload("res://support/tile_sets.gd")


func wants(case_name):
	return Options.read("only") == "" or Options.read("only") in case_name


func report(case_name, ours_ns, peer, peer_ns):
	printerr("RESULT\t%s\t%f\t%s\t%f" % [case_name, ours_ns, peer, peer_ns])


func median(values):
	values.sort()
	return values[values.size() / 2]


## The wall cells of rooms 5 to 15 cells a side, with a doorway of one or two cells in every wall.
func rooms(size, random_seed = 1):
	seed(random_seed)
	var lines = [[0], [0]]
	for axis in 2:
		while lines[axis][-1] < size[axis]:
			lines[axis].append(lines[axis][-1] + randi_range(6, 16))
	var walls = []
	for axis in 2:
		for line in lines[1 - axis].slice(0, -1):
			for index in lines[axis].size() - 1:
				var door = randi_range(lines[axis][index] + 1, lines[axis][index + 1] - 2)
				var gap = range(door, door + randi_range(1, 2))
				for place in range(lines[axis][index], mini(lines[axis][index + 1], size[axis])):
					if place not in gap:
						walls.append(Vector2i(place, line) if axis == 0 else Vector2i(line, place))
	return walls


func floor_layer(size, walls, tile_set = TileSets.occluding()):
	var layer = TileSets.layer(range(size.y).map(func(_y): return ".".repeat(size.x)), tile_set)
	for cell in walls:
		layer.set_cell(cell, 0, TileSets.WALL)
	return layer


func open_cells(size, count):
	var is_wall = {}
	for cell in rooms(size):
		is_wall[cell] = true
	var cells: Array[Vector2i] = []
	while cells.size() < count:
		var cell = Vector2i(randi() % size.x, randi() % size.y)
		if cell not in is_wall:
			cells.append(cell)
	return cells


func centres(cells):
	return PackedVector2Array(cells.map(func(cell): return Vector2(cell * 16) + Vector2(8, 8)))


## A lighter whose walls are the tiles of its parent, or else added by a call.
func add_level(size, walls, as_tiles):
	var level = floor_layer(size, walls) if as_tiles else Node2D.new()
	var lighter = TileLighter.new()
	if not as_tiles:
		lighter.add_obstacles(walls)
	level.add_child(lighter)
	root.add_child(level)
	return lighter


## In nanoseconds.
func time(work):
	var start = Time.get_ticks_usec()
	work.call()
	return 1000.0 * (Time.get_ticks_usec() - start)


## The median time of a frame in nanoseconds, with `before_frame` called in each.
func frame_time(before_frame, frames, warm_up = 3):
	var times = []
	for frame in warm_up + frames:
		var start = Time.get_ticks_usec()
		before_frame.call()
		await process_frame
		times.append(1000.0 * (Time.get_ticks_usec() - start))
	return median(times.slice(warm_up))
