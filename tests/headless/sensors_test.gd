extends "res://support/test_case.gd"
## TileSensor, and the signals that it causes.

var events = []


func record(node, names):
	for signal_name in names:
		node.connect(signal_name, func(_sensor = null): events.append(signal_name))


func events_of_a_frame():
	events = []
	await next_frame()
	return events


func test_lit_and_unlit_come_once_with_no_chatter():
	add_lighter()
	var light = add_light(Vector2i.ZERO)
	var sensor = add_sensor(Vector2i(4, 0))
	record(sensor, ["lit", "unlit"])
	equal(
		[sensor.get_brightness(), await events_of_a_frame(), sensor.is_lit()], [0.5, ["lit"], true]
	)
	for frame in 10:
		light.energy = 0.98 + 0.04 * (frame % 2)
		equal(await events_of_a_frame(), [])
	sensor.get_parent().position.x += 32
	equal(await events_of_a_frame(), ["unlit"])


func test_an_unseen_enemy_keeps_its_torch_until_the_game_hides_it():
	add_lighter()
	lighter.add_obstacle(Vector2i(2, 0))
	var viewer = add_viewer(Vector2i.ZERO)
	var sensor = add_sensor(Vector2i(4, 0))
	var enemy = sensor.get_parent()
	sensor.hide_parent_when_unseen = true
	add_light(Vector2(-0.5, -0.5), 8, Color.WHITE, enemy)
	record(sensor, ["seen", "unseen"])
	record(viewer, ["sensor_entered", "sensor_exited"])
	equal([await events_of_a_frame(), enemy.visible, brightness(4, 4)], [[], true, 0.5])
	enemy.hide()
	equal(brightness(4, 4), 0.0)
	enemy.position.y += 64
	equal([await events_of_a_frame(), enemy.visible], [["seen", "sensor_entered"], false])
	lighter.free()
	equal(await events_of_a_frame(), ["unseen", "sensor_exited"], "with no lighter")


func test_a_sensor_at_the_centre_of_a_visible_cell_is_seen_in_every_style():
	add_level(["", "...#.#", "", "#..L..^"])
	var viewer = add_viewer(Vector2i(4, 1))
	var area = cells(Rect2i(-1, 0, 10, 7))
	var sensors = area.map(add_sensor)
	for offset in [Vector2.ZERO, Vector2(-5, -6)]:
		viewer.position += offset
		for style in 3:
			lighter.style = style
			await next_frame()
			for index in area.size():
				check(
					sensors[index].is_seen() or not viewer.sees_cell(area[index]),
					[style, area[index]]
				)
	check(viewer.sees_cell(Vector2i(3, 2)) and not sensors[area.find(Vector2i(0, 1))].is_seen())


func test_a_guard_signals_without_the_sensor_being_seen():
	add_lighter()
	var guard = add_viewer(Vector2i.ZERO)
	guard.reveals_fog = false
	var sensor = add_sensor(Vector2i(3, 0))
	record(sensor, ["seen"])
	record(guard, ["sensor_entered", "sensor_exited"])
	equal(await events_of_a_frame(), ["sensor_entered"])
	guard.sensor_exited.connect(func(it): events.append(it.is_seen()))
	sensor.get_parent().free()
	equal(events, ["sensor_entered", "sensor_exited", false])


func test_handlers_may_call_the_lighter_and_free_things():
	add_lighter()
	add_light(Vector2i.ZERO)
	var viewer = add_viewer(Vector2i.ZERO)
	var sensors = range(3).map(func(_index): return add_sensor(Vector2i(1, 0)))
	for sensor in sensors:
		sensor.lit.connect(
			func():
				events.append([sensor.get_brightness(), viewer.sees_cell(Vector2i.ZERO)])
				lighter.add_obstacle(Vector2i(9, 9))
				sensor.queue_free()
				for other in sensors.filter(func(it): return it != sensor):
					other.free()
		)
	equal(await events_of_a_frame(), [[0.875, true]])
	add_sensor(Vector2i.ZERO).seen.connect(lighter.free)
	await next_frame()
	check(not is_instance_valid(lighter))


func test_it_can_ignore_its_own_lights():
	add_lighter()
	add_light(Vector2i(6, 0))
	var sensor = add_sensor(Vector2i.ZERO)
	add_light(Vector2(-0.5, -0.5), 8, Color(0.25, 0, 0), sensor.get_parent())
	add_light(Vector2(-0.5, -0.5), 3, Color.RED, sensor).propagation = TileLight.PROPAGATION_FLOOD
	near(sensor.get_brightness(), 0.7)
	sensor.ignore_own_lights = true
	near(sensor.get_brightness(), 0.25)
	near(brightness(0, 0), 0.7)
