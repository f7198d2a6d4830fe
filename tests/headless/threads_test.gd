extends "res://support/test_case.gd"
## Making, loading and asking on other threads.

const CLASSES = [
	"TileLighter", "TileLight", "TileViewer", "TileSensor", "TileRoundOccluder", "TileSun"
]


func on_worker(work):
	var results = []
	WorkerThreadPool.wait_for_task_completion(
		WorkerThreadPool.add_task(func(): results.append(work.call()))
	)
	return results[0]


func test_a_worker_gets_the_answers_of_the_last_step_and_changes_nothing():
	add_level(range(45).map(func(_y): return ".".repeat(100) + "#" + ".".repeat(99)))
	var sensor = add_sensor(Vector2i(150, 20))
	sensor.ignore_own_lights = true
	var player = sensor.get_parent()
	var viewer = add_viewer(Vector2(-0.5, -0.5), 8, player)
	add_light(Vector2(-0.5, -0.5), 8, Color.WHITE, player)
	add_light(Vector2i(150, 26))
	var cell = Vector2i(154, 20)
	var ask = func():
		return [
			lighter.get_cell_light(cell),
			lighter.get_light_at(centre(cell)),
			lighter.get_flood_level(cell),
			lighter.get_cell_visibility(cell),
			lighter.has_line_of_sight(Vector2i(95, 5), Vector2i(105, 5)),
			lighter.is_obstacle(Vector2i(100, 9)),
			lighter.get_obstacles().size(),
			lighter.get_visible_cells(cell, 3).size(),
			lighter.get_explored_cells().size(),
			lighter.save_explored(),
			lighter.global_to_cell(lighter.cell_to_global(cell)),
			lighter.pixel2cell(lighter.cell2pixel(cell)),
			viewer.sees_cell(cell),
			viewer.sees_position(centre(cell)),
			viewer.get_visible_cells().size(),
			sensor.get_brightness(),
		]
	await next_frame()
	var answers = on_worker(ask)
	equal(answers, ask.call())
	equal([answers[3], answers[4], answers[-1]], [TileLighter.CELL_VISIBLE, false, 0.25])
	await next_frame()
	viewer.position.x = -800
	equal(on_worker(ask), answers, "before the main thread has looked")
	viewer.position.x = 0
	equal(ask.call(), answers)


func test_tiles_that_only_workers_ask_about_are_followed():
	add_level(TileSets.room(300))
	var is_clear = lighter.has_line_of_sight.bind(Vector2i(200, 200), Vector2i(210, 200))
	await next_frame()
	layer.set_cell(Vector2i(205, 200), 0, TileSets.WALL)
	on_worker(is_clear)
	await next_frame()
	check(not on_worker(is_clear))


func test_workers_may_ask_while_the_game_runs():
	add_level(TileSets.room(40))
	var viewer = add_viewer(Vector2i(9, 9))
	var light = add_light(Vector2i(9, 9))
	await next_frame()
	var wrong = []
	var ask = func(index):
		if (
			not lighter.is_obstacle(Vector2i(0, index % 40))
			or not viewer.sees_cell(Vector2i(10, 10))
		):
			wrong.append(index)
	var task = WorkerThreadPool.add_group_task(ask, 4000, 3)
	while not WorkerThreadPool.is_group_task_completed(task):
		viewer.position = centre(Vector2i(randi_range(8, 12), 9))
		light.energy = randf()
		await next_frame()
	WorkerThreadPool.wait_for_group_task_completion(task)
	equal(wrong, [])


func test_anything_else_is_refused_on_a_worker():
	add_level(TileSets.room(9))
	var light = add_light(Vector2i(3, 3))
	add_viewer(Vector2i(3, 3))
	var read = func():
		return [
			brightness(5, 3),
			lighter.save_explored(),
			lighter.style,
			lighter.light_walls,
			light.radius
		]
	var before = read.call()
	for change in [
		lighter.add_obstacle.bind(Vector2i(4, 3)),
		lighter.create_light.bind(Vector2(80, 50), 5),
		lighter.add_circle_lighter.bind(Vector2i(4, 3), 5),
		lighter.reveal.bind(Rect2i(20, 0, 5, 5)),
		lighter.load_explored.bind(before[1]),
		lighter.force_update,
		lighter.refresh_tiles,
		lighter.get_setup_warnings,
		lighter.set_style.bind(TileLighter.STYLE_PIXELS),
		lighter.set_light_walls.bind(false),
		light.set_radius.bind(2),
		light.set_enabled.bind(false),
	]:
		expect_error("only queries work on another thread")
		on_worker(change)
	equal(read.call(), before)


func test_a_level_outside_the_tree_can_be_built_and_asked_on_a_worker():
	var tile_set = TileSets.occluding()
	var build = func():
		var built = TileSets.layer(TileSets.room(9), tile_set)
		for name_of_class in CLASSES:
			built.add_child(ClassDB.instantiate(name_of_class))
		built.get_child(-1).energy = 0
		built.get_child(0).add_obstacle(Vector2i(4, 4))
		built.get_child(1).position = centre(Vector2i(2, 4))
		built.material = TileLitMaterial.new()
		return [built, built.get_child(0).get_obstacles().size()]
	await next_frame()
	var result = on_worker(build)
	add_child(result[0])
	lighter = result[0].get_child(0)
	lighter.ambient_color = Color.BLACK
	equal([result[1], brightness(2, 2), brightness(6, 4)], [33, 0.75, 0.0])


func test_a_lit_material_loads_in_the_background():
	var sprite = Sprite2D.new()
	sprite.material = TileLitMaterial.new()
	sprite.material.feet_offset = 3
	var scene = PackedScene.new()
	scene.pack(sprite)
	sprite.free()
	for path in ["res://lit.tscn", "res://lit.scn"]:
		ResourceSaver.save(scene, path)
		var thread = Thread.new()
		thread.start(func(): return load(path))
		while thread.is_alive():
			await next_frame()
		var copy = thread.wait_to_finish().instantiate()
		add_child(copy)
		check(copy.material is TileLitMaterial and copy.material.feet_offset == 3, path)
