extends "res://bench/bench.gd"
## What a frame costs the CPU with many lights and in large worlds. A software renderer's own time
## would hide that, so each figure runs from the script's first call to the lighter's last upload.

const FRAMES = 61


func _initialize():
	await process_frame
	root.size = Vector2i(1280, 720)
	for case in [
		["10,000 lights by move_lights", 10000, null],
		["2,000 TileLight nodes that move", 2000, _move_nodes],
		["2,000 TileLight nodes that pulse", 2000, _pulse_nodes],
		["2,000 TileLight nodes, 100 of them new", 2000, _renew_nodes],
	]:
		if wants(case[0]):
			await callv("_time_crowd", case)
	if wants("pan over 4096×4096"):
		var small = await _time_panning(256)
		report("pan over 4096×4096", await _time_panning(4096), "the same in 256×256", small)
	if wants("1000×1000 tiles"):
		var small = await _time_tiles(100)
		var large = await _time_tiles(1000)
		for index in 2:
			var case_name = "1000×1000 tiles, " + ["still", "a sprite moving"][index]
			report(case_name, large[index], "the same on 100×100", small[index])
	quit()


func _lighter_time(step):
	return median(await lighter_times(step, FRAMES))


## The lights are nodes if there is a function to `edit_nodes`.
func _time_crowd(case_name, count, edit_nodes):
	var lighter = add_level(Vector2i(256, 256), rooms(Vector2i(256, 256)), false)
	root.canvas_transform = Transform2D().scaled(Vector2.ONE * 720 / 4096)
	var homes = centres(open_cells(Vector2i(256, 256), count))
	var ids = PackedInt64Array()
	var nodes: Array[TileLight] = []
	for home in homes:
		var color = Color.from_hsv(randf(), 0.6, 500.0 / count)
		if edit_nodes:
			nodes.append(TileLight.new())
			nodes[-1].color = color
			nodes[-1].position = home
			lighter.add_child(nodes[-1])
		else:
			ids.append(lighter.create_light(home, 8, color))
	var step = func(frame):
		var positions = homes.duplicate()
		for index in count:
			positions[index] += Vector2.from_angle(index + frame * 0.1) * 16
		if edit_nodes:
			return time(edit_nodes.bind(nodes, positions))
		return time(lighter.move_lights.bind(ids, positions))
	report(case_name, await _lighter_time(step), BUDGET[0], BUDGET[1])
	lighter.get_parent().free()


func _move_nodes(nodes: Array[TileLight], positions: PackedVector2Array):
	for index in nodes.size():
		nodes[index].position = positions[index]


func _pulse_nodes(nodes: Array[TileLight], _positions: PackedVector2Array):
	for node in nodes:
		node.energy = randf()


func _renew_nodes(nodes: Array[TileLight], positions: PackedVector2Array):
	for count in 100:
		var index := randi() % nodes.size()
		var parent := nodes[index].get_parent()
		nodes[index].free()
		nodes[index] = TileLight.new()
		nodes[index].position = positions[index]
		parent.add_child(nodes[index])


## The large world repeats the small one, so that both show the same.
func _time_panning(side):
	var walls = rooms(Vector2i(256, 256))
	var homes = centres(open_cells(Vector2i(256, 256), 391))
	var lighter = TileLighter.new()
	root.add_child(lighter)
	var copies = range(side * side >> 16).map(func(it): return Vector2i(it % 16, it / 16) * 256)
	var memory = [resident_bytes()]
	for copy in copies:
		lighter.add_obstacles(walls.map(func(cell): return cell + copy))
	memory.append(resident_bytes())
	for copy in copies:
		for home in homes:
			lighter.create_light(home + Vector2(copy * 16), 8)
	memory.append(resident_bytes())
	if side > 256 and memory[0] > 0:
		var lights = copies.size() * homes.size()
		var figures = [(memory[1] - memory[0]) / (side * side), (memory[2] - memory[1]) / lights]
		printerr("%d lights; %.2f bytes a cell, %d a light" % ([lights] + figures))
	var pan = func(frame):
		root.canvas_transform = Transform2D(0, -Vector2(8, 8) * 16 - Vector2(40, 40) * frame)
		return 0
	var result = await _lighter_time(pan)
	lighter.free()
	return result


func _time_tiles(side):
	var walls = []
	for cell in rooms(Vector2i(100, 100)):
		for copy in side * side / 10000:
			walls.append(cell + Vector2i(copy % 10, copy / 10) * 100)
	var lighter = add_level(Vector2i(side, side), walls, true)
	var level = lighter.get_parent()
	root.canvas_transform = Transform2D(0, -Vector2(10, 20) * 16)
	for home in centres(open_cells(Vector2i(100, 100), 100)):
		lighter.create_light(home, 8)
	var sprite = Sprite2D.new()
	level.add_child(sprite)
	var move = func(frame): return time(sprite.set_rotation.bind(frame))
	var result = [await _lighter_time(func(_frame): return 0), await _lighter_time(move)]
	level.free()
	return result
