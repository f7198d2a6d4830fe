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


func test_an_enemy_with_a_torch_is_hidden_until_it_is_in_sight():
	add_lighter()
	lighter.add_obstacle(Vector2i(2, 0))
	var viewer = add_viewer(Vector2i.ZERO)
	var enemy = Node2D.new()
	var sensor = TileSensor.new()
	sensor.hide_parent_when_unseen = true
	enemy.position = centre(Vector2i(4, 0))
	enemy.add_child(sensor)
	add_light(Vector2(-0.5, -0.5), 8, Color.WHITE, enemy)
	add_child(enemy)
	record(sensor, ["seen", "unseen"])
	record(viewer, ["sensor_entered", "sensor_exited"])
	equal([enemy.visible, await events_of_a_frame(), brightness(4, 4)], [false, [], 0.5])
	enemy.position.y += 64
	equal([await events_of_a_frame(), enemy.visible], [["seen", "sensor_entered"], true])
	enemy.hide()
	enemy.position.y -= 64
	equal([await events_of_a_frame(), brightness(4, 4)], [["unseen", "sensor_exited"], 0.0])
	enemy.position.y += 64
	await next_frame()
	check(not enemy.visible, "the game hid it")
	enemy.show()
	viewer.enabled = false
	await next_frame()
	check(not enemy.visible)
	lighter.free()
	await next_frame()
	check(enemy.visible, "with no lighter")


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


func test_a_copy_of_a_hidden_enemy_shows_and_the_game_can_still_put_out_its_torch():
	add_lighter()
	var sensor = add_sensor(Vector2i(20, 0))
	var enemy = sensor.get_parent()
	var hand = Node2D.new()
	sensor.hide_parent_when_unseen = true
	enemy.add_child(hand)
	add_light(Vector2(-0.5, -0.5), 4, Color.WHITE, hand)
	for frame in 2:
		await next_frame()
	for holder in [self, hand]:
		for is_shown in [false, true]:
			holder.visible = is_shown
			await next_frame()
			equal([enemy.visible, brightness(20, 0)], [false, float(is_shown)])
	var copy = enemy.duplicate()
	add_child(copy)
	equal(brightness(20, 0), 2.0)
	add_viewer(Vector2i(18, 0))
	for frame in 2:
		await next_frame()
	check(enemy.visible and copy.visible)


func test_two_sensors_share_their_parent():
	add_lighter()
	var head = add_sensor(Vector2i(20, 0))
	var enemy = head.get_parent()
	head.hide_parent_when_unseen = true
	add_light(Vector2(-0.5, -0.5), 4, Color.WHITE, enemy)
	await next_frame()
	var tail = head.duplicate()
	tail.position.x = 64
	enemy.add_child(tail)
	var eyes = add_viewer(Vector2i(18, 0), 3)
	for radius in [3, 8]:
		eyes.radius = radius
		for frame in 2:
			await next_frame()
		equal([enemy.visible, brightness(20, 0)], [radius == 8, 1.0])
