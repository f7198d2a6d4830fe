extends "res://support/picture_case.gd"
## Sensors that hide their parents.

const SHOWN = [true, true]
const HIDDEN = [false, false]

var enemy
var sensor


func add_part(parent, at, is_top_level):
	var part = Polygon2D.new()
	part.polygon = corners(Rect2(-4, -4, 8, 8))
	part.color = Color.RED
	part.top_level = is_top_level
	part.position = at
	parent.add_child(part)
	return part


## Its body is in the cell (15, 2), and a `top_level` health bar two cells below.
func add_enemy():
	add_lighter().ambient_color = Color.WHITE
	enemy = add_part(stage, centre(Vector2i(15, 2)), false)
	enemy.y_sort_enabled = true
	add_part(add_part(enemy, Vector2.ZERO, false), centre(Vector2i(15, 4)), true)
	sensor = TileSensor.new()
	sensor.hide_parent_when_unseen = true
	enemy.add_child(sensor)


func parts_drawn(rows = [2, 4]):
	var image = await picture()
	return rows.map(func(y): return drawn(image, centre(Vector2i(15, y))).g < 0.5)


func test_an_enemy_is_drawn_only_while_it_is_seen_and_the_game_has_not_hidden_it():
	add_enemy()
	equal(await parts_drawn(), HIDDEN, "in its first frame")
	var viewer = add_viewer(Vector2i(14, 2))
	equal(await parts_drawn(), SHOWN)
	viewer.enabled = false
	equal(await parts_drawn(), HIDDEN)
	enemy.hide()
	enemy.show()
	equal(await parts_drawn(), HIDDEN, "the game's show() does not give it away")
	enemy.hide()
	viewer.enabled = true
	equal([await parts_drawn(), enemy.visible], [HIDDEN, false], "the game's hide() is not lost")
	enemy.show()
	equal(await parts_drawn(), SHOWN)


func test_it_shows_again_with_no_lighter_no_sensor_or_the_property_off():
	for ending in ["lighter", "sensor", "property"]:
		add_enemy()
		equal(await parts_drawn(), HIDDEN)
		if ending == "property":
			sensor.hide_parent_when_unseen = false
		else:
			get(ending).free()
		equal(await parts_drawn(), SHOWN, ending)
		enemy.free()
		if ending != "lighter":
			lighter.free()


func test_a_paused_enemy_a_copy_and_a_new_top_level_part_are_hidden_and_shown():
	add_enemy()
	enemy.process_mode = PROCESS_MODE_DISABLED
	await picture()
	add_part(enemy, centre(Vector2i(15, 6)), false).top_level = true
	var copy = enemy.duplicate()
	copy.position.y += 96
	stage.add_child(copy)
	equal(await parts_drawn([2, 4, 6, 8]), HIDDEN + HIDDEN)
	add_viewer(Vector2i(14, 2))
	equal(await parts_drawn([2, 4, 6, 8]), SHOWN + SHOWN)


func test_two_sensors_share_their_parent():
	add_enemy()
	var tail = sensor.duplicate()
	tail.position.x = 64
	enemy.add_child(tail)
	var viewer = add_viewer(Vector2i(13, 2))
	for radius in [1, 3, 8, 3]:
		viewer.radius = radius
		equal(await parts_drawn(), SHOWN if radius == 8 else HIDDEN, radius)
