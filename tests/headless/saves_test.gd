extends "res://support/test_case.gd"
## What 0.1.0 saved, and explored maps of streamed worlds.

const OLD = "res://data/0.1.0/"

var facts = str_to_var(FileAccess.get_file_as_string(OLD + "facts.txt"))


func test_a_level_of_the_first_release_opens_whole():
	for file in ["level.tscn", "level.scn"]:
		var level = load(OLD + file).instantiate()
		add_child(level)
		lighter = level.get_node("Lighter")
		for path in facts.properties:
			for key in facts.properties[path]:
				equal(level.get_node(path).get(key), facts.properties[path][key], [path, key])
		var enemy = level.get_node("Enemy")
		equal([enemy.material.light_at_feet, enemy.material.feet_offset], [true, 5.5])
		equal(
			[lighter.tile_layers, level.get_node("Spot").lighter],
			[[level.get_node("Tiles")], lighter]
		)
		equal(lighter.get_obstacles(), facts.obstacles)
		var area = cells(Rect2i(0, 0, 16, 7))
		for index in area.size():
			near(lighter.get_cell_light(area[index]), facts.light[index], 1e-4, area[index])
		equal(lighter.load_explored(FileAccess.get_file_as_bytes(OLD + "explored.bin")), OK)
		equal(lighter.get_explored_cells(), facts.explored)
		await next_frame()
		check(enemy.visible and not enemy.get_node("Sensor").is_seen(), "the sensor now hides it")
		level.free()


func test_an_isometric_map_of_the_first_release_keeps_its_numbers():
	layer = TileSets.layer(TileSets.room(9), TileSets.isometric(0, 0))
	layer.position = Vector2(64, 32)
	add_child(layer)
	add_lighter().load_explored(FileAccess.get_file_as_bytes(OLD + "explored_isometric.bin"))
	equal(lighter.get_explored_cells(), facts.explored_isometric)


func stream_in(world, first, tile_set):
	for index in [first, first + 1]:
		var chunk = TileSets.layer(["#"], tile_set)
		chunk.position = Vector2(5, 3) + index * Vector2(33 * 16, 8 if tile_set.tile_shape else 16)
		world.add_child(chunk)


func explored_places():
	var places = lighter.get_explored_cells().map(lighter.cell_to_global)
	places = places.map(func(it): return lighter.to_local(it).round())
	places.sort()
	return places


func test_a_saved_map_means_the_same_places_whichever_chunk_came_first():
	for tile_set in [TileSets.occluding(), TileSets.isometric(0, 0)]:
		var bytes
		var places
		for run in [[0, "explores"], [1, "loads last"], [-3, "loads first"], [2, "saves it again"]]:
			var world = Node2D.new()
			world.position = Vector2(160, 0) * run[0]
			add_child(world)
			add_lighter(world)
			if run[1] in ["loads first", "saves it again"]:
				lighter.load_explored(bytes)
				await next_frame()
				bytes = lighter.save_explored()
			stream_in(world, run[0], tile_set)
			if run[1] == "explores":
				add_viewer(Vector2i(40, 10), 3, world)
				places = explored_places()
			elif run[1] == "loads last":
				lighter.load_explored(bytes)
			equal([places.size(), explored_places()], [29, places], run)
			bytes = lighter.save_explored()
			world.free()


func test_a_map_moves_with_a_layer_that_its_lighter_is_under_or_was_saved_with():
	for is_under in [true, false]:
		var bytes
		for x in [0, 160]:
			var world = Node2D.new()
			layer = TileSets.layer(["#"])
			layer.position.x = x
			world.add_child(layer)
			add_lighter(layer if is_under else world).owner = world
			layer.owner = world
			add_child(world)
			if bytes:
				lighter.load_explored(bytes)
			else:
				lighter.reveal(Rect2i(4, 4, 1, 1))
			bytes = lighter.save_explored()
			equal([lighter.get_explored_cells(), bytes.decode_u32(4)], [[Vector2i(4, 4)], 1])
			world.free()
