extends "res://support/editor_case.gd"
## Dragging the handles with the mouse.

const HOME = Vector2i(5, 7)


func test_a_radius_and_a_cone_drag_and_undo():
	var root = room()
	add_lighter(layer)
	add_light(HOME, 4).rotation = PI / 2
	add_viewer(HOME, 4).rotation = PI / 2
	await open(save(root, "handles"))
	for node in [first("TileLight"), first("TileViewer")]:
		await select([node])
		await drag(centre(HOME + Vector2i(0, 4)), centre(HOME + Vector2i(3, 4)))
		await drag(centre(Vector2(HOME) - Vector2(0, 3.5)), centre(HOME + Vector2i(2, 2)))
		equal([node.radius, node.cone_angle, node.position], [5.0, 90.0, centre(HOME)])
		await shortcut(KEY_Z)
		equal([node.radius, node.cone_angle], [5.0, 360.0])
		await shortcut(KEY_Z)
		equal(node.radius, 4.0)
		await shortcut(KEY_Z, true)
		equal(node.radius, 5.0)


func test_an_occluder_drags_in_a_scene_with_no_lighter_and_a_right_click_cancels():
	var root = room()
	add_round(HOME, 32)
	await open(save(root, "round"))
	var body = first("TileRoundOccluder")
	await select([body])
	await drag(body.position + Vector2(32, 0), body.position + Vector2(50, 0), false)
	equal(body.radius_pixels, 50.0)
	await click(body.position, true, MOUSE_BUTTON_RIGHT)
	await click(body.position, false, MOUSE_BUTTON_RIGHT)
	await click(body.position, false)
	equal([body.radius_pixels, history().has_undo()], [32.0, false])
	await drag(body.position + Vector2(32, 0), body.position + Vector2(0, 20))
	equal([body.radius_pixels, history().has_undo()], [20.0, true])


func test_a_sun_turns_and_sinks_by_its_arrow():
	var root = room()
	add_lighter(layer)
	root.add_child(TileSun.new(), true)
	root.get_child(-1).position = centre(HOME)
	await open(save(root, "sun"))
	var sun = first("TileSun")
	await select([sun])
	var length = 120 * EditorInterface.get_editor_scale() / view.global_canvas_transform.x.x
	await drag(sun.position + Vector2(0, length), sun.position + Vector2(50, 0))
	near(sun.rotation_degrees, -90.0, 0.001)
	await drag(sun.position + Vector2(0.475 * length, 0), sun.position + Vector2(0.7 * length, 9))
	equal([sun.elevation, sun.position], [14.0, centre(HOME)])
	check((await shown(Vector2i(3, 2))).r < 0.3 and (await shown(Vector2i(9, 2))).r > 0.9)
	await shortcut(KEY_Z)
	equal(sun.elevation, 45.0)
