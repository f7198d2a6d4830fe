extends SceneTree
## What the benchmarks share.

const Options = preload("res://support/options.gd")
const TileSets = preload("res://support/tile_sets.gd")
const BUDGET = ["a 60 Hz frame", 1e9 / 60]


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


## The wall cells of each kind of map, by name. `--maps=DIR` adds Moving AI maps, repeated to fit.
func maps(size):
	var all = range(size.x * size.y).map(func(it): return Vector2i(it % size.x, it / size.x))
	var found = {"rooms": rooms(size, Options.read("seed", "1").to_int()), "open": []}
	found["forest"] = all.filter(func(_it): return randf() < 0.15)
	found["checkerboard"] = all.filter(func(it): return (it.x + it.y) % 2 == 0)
	var posts = all.filter(func(it): return it.x % 2 == 0 and it.y % 2 == 0)
	found["maze"] = (
		posts + posts.map(func(it): return it + [Vector2i.RIGHT, Vector2i.DOWN].pick_random())
	)
	for file in DirAccess.get_files_at(Options.read("maps")) if Options.read("maps") else []:
		if file.get_extension() == "map":
			var text = FileAccess.get_file_as_string(Options.read("maps").path_join(file))
			var rows = text.replace("\r", "").split("\n", false).slice(4)
			var is_wall = func(it):
				return rows[it.y % rows.size()][it.x % rows[0].length()] not in ".G"
			found[file.get_basename()] = all.filter(is_wall)
	return found


func floor_layer(size, walls, tile_set = TileSets.occluding()):
	var layer = TileSets.layer(range(size.y).map(func(_y): return ".".repeat(size.x)), tile_set)
	for cell in walls:
		layer.set_cell(cell, 0, TileSets.WALL)
	return layer


func open_cells(size, count, walls = rooms(size)):
	var is_wall = {}
	for cell in walls:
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


## What each frame costs the CPU: the script's calls, and then all from their end to the lighter's
## last upload. `step` makes a frame's calls, and gives the time that they took.
func lighter_times(step, frames):
	var uploads = []
	var after_lighter = func(): uploads.append(Time.get_ticks_usec())
	RenderingServer.frame_pre_draw.connect(after_lighter)
	var times = []
	for frame in frames:
		var calls = step.call(frame)
		var since = Time.get_ticks_usec()
		await process_frame
		times.append(calls + 1000.0 * (uploads[-1] - since))
	RenderingServer.frame_pre_draw.disconnect(after_lighter)
	return times


## 0 where the system does not tell.
func resident_bytes():
	var status = FileAccess.open("/proc/self/statm", FileAccess.READ)
	return 4096.0 * status.get_line().get_slice(" ", 1).to_int() if status else 0.0
