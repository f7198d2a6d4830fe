extends "res://support/test_case.gd"
## Saving, loading, copying and leaving the tree.


func test_leaving_the_tree_loses_nothing():
	add_level(TileSets.room(7))
	add_light(Vector2i(3, 3), 8, Color.WHITE, layer)
	lighter.add_obstacle(Vector2i(4, 3))
	lighter.light_cell(Vector2i(20, 0), 0.5)
	var read = func():
		return [brightness(2, 3), brightness(5, 3), brightness(20, 0), brightness(-1, 3)]
	equal(read.call(), [0.875, 0.0, 0.5, 0.0])
	remove_child(layer)
	equal(lighter.get_obstacles().size(), 25)
	add_child(layer)
	equal(read.call(), [0.875, 0.0, 0.5, 0.0])


func test_a_saved_scene_loads_on_a_thread_and_copies():
	add_level(TileSets.room(7))
	var light = add_light(Vector2i(3, 3), 4, Color.RED, layer)
	light.falloff_curve = Curve.new()
	light.lighter = lighter
	lighter.name = "Lighter"
	lighter.add_tile_layer(layer)
	lighter.owner = layer
	light.owner = layer
	var scene = PackedScene.new()
	scene.pack(layer)
	var path = "res://saved.tscn"
	equal(ResourceSaver.save(scene, path), OK)
	var thread = Thread.new()
	thread.start(func(): return load(path).instantiate())
	while thread.is_alive():
		await next_frame()
	for copy in [thread.wait_to_finish(), layer.duplicate()]:
		add_child(copy)
		lighter = copy.get_node("Lighter")
		equal(lighter.tile_layers, [copy])
		near(lighter.get_cell_light(Vector2i(5, 3)), Color(0.5, 0, 0))


func test_a_query_while_a_node_leaves_does_not_keep_it():
	add_lighter()
	add_light(Vector2i.ZERO)
	var in_the_way = [
		add_light(Vector2i(4, 0)),
		add_round(Vector2i(2, 0), 12),
		add_occluder(corners(Rect2(32, 0, 16, 16))),
		add_viewer(Vector2i.ZERO),
		add_sensor(Vector2i.ZERO),
		TileSets.layer(["..#"], TileSets.occluding()),
	]
	add_child(in_the_way[-1])
	var ask = func(_node): brightness(4, 0)
	child_exiting_tree.connect(ask)
	for node in in_the_way:
		node.free()
		brightness(4, 0)
		await next_frame()
	child_exiting_tree.disconnect(ask)
	equal(brightness(4, 0), 0.5)


func test_a_layer_may_be_freed_while_its_lighter_is_outside_the_tree():
	for is_listed in [false, true]:
		var level = Node2D.new()
		layer = TileSets.layer(TileSets.room(60), TileSets.occluding())
		level.add_child(layer)
		add_lighter(level)
		if is_listed:
			lighter.add_tile_layer(layer)
		check(lighter.is_obstacle(Vector2i(2, 0)))
		layer.free()
		check(lighter.has_line_of_sight(Vector2i.ZERO, Vector2i(40, 0)))
		level.free()


func test_each_of_many_lighters_has_just_its_own_lights():
	var lighters = []
	for index in 12:
		var level = SubViewport.new() if index % 2 else Node2D.new()
		var room = Node2D.new()
		level.add_child(room)
		add_light(Vector2i.ZERO, 8, Color(index + 1, 0, 0), room)
		lighters.append(add_lighter(level))
		add_child(level)
		if index % 3 == 0:
			brightness(0, 0)
	var read = func():
		return lighters.map(func(it): return int(it.get_cell_brightness(Vector2i.ZERO)))
	equal(read.call(), range(1, 13))
	lighters.pop_at(4).free()
	lighters[2].hide()
	equal(read.call(), [9, 2, 0, 4, 6, 7, 8, 9, 10, 11, 12], "the first on the canvas takes them")


func test_a_light_falls_back_on_the_nearest_lighter_when_its_own_is_freed():
	var far = SubViewport.new()
	add_child(far)
	var chosen = add_lighter(far)
	add_lighter()
	add_light(Vector2i.ZERO).lighter = chosen
	equal([chosen.get_cell_brightness(Vector2i.ZERO), brightness(0, 0)], [1.0, 0.0])
	far.remove_child(chosen)
	equal(brightness(0, 0), 0.0)
	chosen.free()
	equal(brightness(0, 0), 1.0)
