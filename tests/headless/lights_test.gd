extends "res://support/test_case.gd"
## TileLight nodes: their light, when a change shows, and which lighter they find.


func test_the_four_falloffs():
	add_lighter()
	var light = add_light(Vector2(0.25, 0), 10, Color(1, 0.5, 0))
	light.energy = 2
	lighter.ambient_color = Color(0, 0, 0.1)
	near(lighter.get_cell_light(Vector2i(4, 0)), Color(1.25, 0.625, 0.1))
	lighter.ambient_color = Color.BLACK
	light.energy = 1
	light.falloff = TileLight.FALLOFF_SMOOTH
	light.inner_radius = 1
	near(brightness(4, 0), 1 - smoothstep(1, 10, Vector2(3.75, 2).length()))
	light.falloff = TileLight.FALLOFF_NONE
	equal([brightness(10, 0), brightness(-10, 0)], [1.0, 0.0])
	light.falloff = TileLight.FALLOFF_CURVE
	light.falloff_curve = Curve.new()
	light.falloff_curve.add_point(Vector2(0, 0.2))
	light.falloff_curve.add_point(Vector2(1, 0.9))
	near(brightness(4, 0), light.falloff_curve.sample(0.375))
	light.falloff_curve.set_point_value(1, 0)
	near(brightness(4, 0), light.falloff_curve.sample(0.375))


func test_overlap():
	add_lighter()
	add_light(Vector2i.ZERO)
	add_light(Vector2i.ZERO)
	equal(brightness(4, 0), 1.0)
	lighter.overlap = TileLighter.OVERLAP_SCREEN
	equal(brightness(4, 0), 0.75)
	lighter.overlap = TileLighter.OVERLAP_MAX
	equal(brightness(4, 0), 0.5)


func test_a_lights_own_changes_show_at_once():
	add_lighter()
	equal(brightness(0, 0), 0.0)
	var light = add_light(Vector2i.ZERO)
	equal(brightness(0, 0), 1.0)
	light.position.x += 64
	light.scale *= 3
	equal(brightness(0, 0), 0.5)
	for switch in ["enabled", "visible"]:
		light.set(switch, false)
		equal(brightness(0, 0), 0.0)
		light.set(switch, true)
		equal(brightness(0, 0), 0.5)
	light.free()
	equal(brightness(0, 0), 0.0)


func test_a_parents_move_shows_in_the_next_step_or_when_forced():
	add_lighter()
	var player = Node2D.new()
	add_child(player)
	add_light(Vector2i.ZERO, 8, Color.WHITE, player)
	equal(brightness(0, 0), 1.0)
	player.position.x = 16
	lighter.force_update()
	equal(brightness(0, 0), 0.875)
	await get_tree().physics_frame
	player.position.x = 32
	equal(brightness(0, 0), 0.75)
	await next_frame()
	player.position.x = 64
	equal(brightness(0, 0), 0.5)
	player.hide()
	equal(brightness(0, 0), 0.0)


func test_a_light_finds_the_nearest_visible_lighter_of_its_canvas():
	var branch = Node2D.new()
	var hud = CanvasLayer.new()
	add_child(branch)
	branch.add_child(hud)
	var light = add_light(Vector2i.ZERO, 8, Color.WHITE, branch)
	var all = [add_lighter(), add_lighter(branch), add_lighter(hud)]
	var lit = func(): return all.map(func(each): return each.get_cell_brightness(Vector2i.ZERO))
	equal(lit.call(), [0.0, 1.0, 0.0])
	all[1].hide()
	equal(lit.call(), [1.0, 0.0, 0.0])
	all[1].show()
	light.lighter = all[0]
	equal(lit.call(), [1.0, 0.0, 0.0])
	all.pop_front().free()
	equal(light.lighter, null)
	equal(lit.call(), [1.0, 0.0])
	light.reparent(hud)
	equal(lit.call(), [0.0, 1.0])


func test_a_light_out_of_range_is_off_until_it_returns():
	add_lighter()
	var light = add_light(Vector2i.ZERO)
	for wild in [1e12, NAN, INF]:
		light.position.x = wild
		equal(brightness(0, 0), 0.0)
		light.position.x = 8
		equal(brightness(0, 0), 1.0)


func test_many_lights_come_and_go_between_two_queries():
	add_lighter()
	var gone = add_light(Vector2i.ZERO)
	add_light(Vector2i(4, 0))
	equal(brightness(0, 0), 1.5)
	gone.free()
	for index in 1000:
		add_light(Vector2i.ZERO).free()
	equal(brightness(0, 0), 0.5)


func test_light_at_a_point_needs_no_renderer():
	add_level(["....^"])
	add_light(Vector2i(4, 3), 8)
	var point = centre(Vector2(4, 1.25))
	var expected = {
		TileLighter.STYLE_CELLS: 0.75,
		TileLighter.STYLE_SMOOTH: 0.78125,
		TileLighter.STYLE_PIXELS: 0.78125
	}
	for style in expected:
		lighter.style = style
		near(lighter.get_light_at(point).r, expected[style], 0.001, style)
	equal(lighter.get_light_at(Vector2(72, -1)).r, 0.0)
	check(lighter.get_light_at(Vector2(72, 8)).r > 0.6, "before the thin wall, in its cell")


func test_a_round_occluder_dims_cells_and_does_not_block_sight():
	add_lighter()
	add_light(Vector2i.ZERO)
	var body = add_round(Vector2i(2, 0), 8)
	body.opacity = 0.5
	equal([brightness(2, 0), brightness(4, 0)], [0.75, 0.25])
	check(lighter.has_line_of_sight(Vector2i.ZERO, Vector2i(4, 0)))
	body.position = Vector2(10, 10)
	equal(brightness(4, 0), 0.5, "a body that holds the light")


func test_a_colour_set_before_or_after_another_property_loses_neither():
	add_lighter()
	var light = add_light(Vector2i(0, 0), 8)
	near(brightness(4, 0), 0.5)
	light.energy = 2
	light.radius = 16
	near(brightness(4, 0), 1.5)
	light.radius = 8
	light.color = Color(0.5, 0, 0)
	near(brightness(4, 0), 0.5)
	light.propagation = TileLight.PROPAGATION_FLOOD
	check(brightness(0, 0) > 0)
	light.color = Color.BLACK
	equal(brightness(0, 0), 0.0, "a flood light")
