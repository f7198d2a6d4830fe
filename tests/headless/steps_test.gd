extends "res://support/test_case.gd"
## When the tree is read, and when viewers explore.

var player


func paint_room(corner, side):
	for cell in cells(Rect2i(corner, Vector2i(side, side)).grow(1)):
		var is_floor = Rect2i(corner, Vector2i(side, side)).has_point(cell)
		layer.set_cell(cell, 0, TileSets.FLOOR if is_floor else TileSets.WALL)


func add_player(cell, radius):
	player = Node2D.new()
	player.position = centre(cell)
	add_child(player)
	return add_viewer(Vector2(-0.5, -0.5), radius, player)


func unseen_between(from, to):
	var is_unseen = func(x):
		return lighter.get_cell_visibility(Vector2i(x, 0)) == TileLighter.CELL_UNSEEN
	return range(from, to).filter(is_unseen).size()


func test_the_stairs_copy_nothing_of_the_old_floor():
	var waits = {
		"no fade": next_frame,
		"a tween": func(): await create_tween().tween_interval(0.05).finished,
		"a timer": func(): await get_tree().create_timer(0.05).timeout,
		"a query": func(): lighter.get_cell_visibility(Vector2i.ZERO),
	}
	var orders = [
		"paint move clear",
		"save paint move load",
		"clear paint move",
		"paint load move",
		"save stay load"
	]
	for wait in waits:
		for order in orders:
			add_level([])
			var nothing = lighter.save_explored()
			paint_room(Vector2i(2, 2), 15)
			add_player(Vector2i(9, 9), 12)
			await next_frame()
			await waits[wait].call()
			for action in order.split(" "):
				match action:
					"paint", "stay":
						layer.clear()
						paint_room(Vector2i(50, 20) if action == "paint" else Vector2i(8, 8), 3)
					"move":
						player.position = centre(Vector2i(51, 21))
					"save":
						lighter.save_explored()
					"clear":
						lighter.clear_explored()
					"load":
						lighter.load_explored(nothing)
			equal(lighter.get_explored_cells().size(), 25, [wait, order])
			await next_frame()
			equal(lighter.get_explored_cells().size(), 25, [wait, order])
			player.free()
			layer.free()


func test_each_turn_of_a_frame_is_explored_at_a_query_or_at_force_update():
	add_lighter()
	var viewer = add_player(Vector2i.ZERO, 0)
	for x in range(10, 20):
		viewer.global_position = centre(Vector2i(x, 0))
	await next_frame()
	for x in range(20, 30):
		viewer.global_position = centre(Vector2i(x, 0))
		lighter.get_cell_visibility(Vector2i.ZERO)
	viewer.position = Vector2.ZERO
	for x in range(30, 40):
		player.position = centre(Vector2i(x, 0))
		lighter.force_update()
	equal([unseen_between(10, 20), unseen_between(20, 30), unseen_between(30, 40)], [9, 0, 0])


func test_each_physics_step_explores_and_so_does_the_last_move_of_a_tween():
	add_lighter()
	add_player(Vector2i(0, 9), 0)
	for x in 5:
		await get_tree().physics_frame
		player.position = centre(Vector2i(x, 0))
		await next_frame()
		player.position = centre(Vector2i(0, 9))
	await create_tween().tween_property(player, "position", centre(Vector2i(5, 0)), 0).finished
	await get_tree().physics_frame
	player.position = centre(Vector2i(0, 9))
	equal(unseen_between(0, 6), 0)


func test_calls_that_are_no_answers_leave_a_parents_move_to_be_seen():
	add_level(TileSets.room(30))
	var viewer = add_player(Vector2i(2, 2), 1)
	await next_frame()
	lighter.set_lamp(Vector2i(9, 9), 3)
	lighter.move_light(lighter.create_light(Vector2.ZERO, 1), Vector2.ONE)
	lighter.refresh_tiles(Rect2i(0, 0, 2, 2))
	player.position = lighter.cell_to_global(Vector2i(20, 20))
	equal(lighter.get_cell_visibility(Vector2i(20, 20)), TileLighter.CELL_VISIBLE)
	player.position.x -= 160
	check(viewer.sees_cell(Vector2i(10, 20)), "a viewer answers from where it is")


func test_sensors_and_signals_go_on_under_a_paused_lighter():
	for pauses_tree in [false, true]:
		add_level([])
		stage = Node2D.new()
		stage.process_mode = PROCESS_MODE_ALWAYS
		add_child(stage)
		var viewer = add_viewer(Vector2i(5, 5), 8)
		var sensors = [add_sensor(Vector2i(7, 5)), add_sensor(Vector2i(60, 5))]
		await next_frame()
		var changes = []
		lighter.fog_changed.connect(changes.append.bind(true))
		get_tree().paused = pauses_tree
		layer.process_mode = PROCESS_MODE_INHERIT if pauses_tree else PROCESS_MODE_DISABLED
		viewer.position = centre(Vector2i(58, 5))
		await next_frame()
		equal([sensors[0].is_seen(), sensors[1].is_seen(), changes.size()], [false, true, 1])
		get_tree().paused = false
		layer.free()
		stage.free()
		stage = self


func test_the_signals_of_a_paused_node_wait_for_it():
	add_lighter()
	var events = []
	var viewer = add_viewer(Vector2i.ZERO)
	var sensor = add_sensor(Vector2i(1, 0))
	sensor.seen.connect(events.append.bind("seen"))
	viewer.sensor_entered.connect(func(_sensor): events.append("entered"))
	viewer.process_mode = PROCESS_MODE_DISABLED
	sensor.process_mode = PROCESS_MODE_DISABLED
	for node in [null, viewer, sensor]:
		if node:
			node.process_mode = PROCESS_MODE_INHERIT
		await next_frame()
		events.append("frame")
	equal(events, ["frame", "entered", "frame", "seen", "frame"])


func test_a_flicker_does_not_race_while_its_speed_changes():
	add_lighter()
	var light = add_light(Vector2i.ZERO)
	light.flicker = 1
	light.flicker_speed = 1
	Engine.time_scale = 5000
	await get_tree().create_timer(600).timeout
	Engine.time_scale = 1
	await next_frame()
	var changes = [0.0, 0.0]
	for frame in 200:
		light.flicker_speed = maxf(1, frame / 100.0)
		var before = brightness(0, 0)
		await next_frame()
		changes[frame / 100] += absf(brightness(0, 0) - before)
	# If it raced it would be anywhere in each frame, and these would add up to over 20.
	check(changes[0] > 0 and changes[1] < 10, changes)
