extends "res://support/picture_case.gd"
## Godot's rules for items, held to a real PointLight2D beside a CanvasModulate.

const AMBIENT = Color(0.2, 0.15, 0.3)
const GLOW = Color(0.7, 0.6, 0.5)
const AT = Vector2(160, 120)
const RADIUS = 160.0
const UNSHADED = CanvasItemMaterial.LIGHT_MODE_UNSHADED
const READER = """uniform sampler2D screen: hint_screen_texture;
void fragment() { COLOR = texture(screen, SCREEN_UV); }"""


func _box(rect, color, parent = viewport):
	var box = ColorRect.new()
	box.position = rect.position
	box.size = rect.size
	box.color = color
	parent.add_child(box)
	return box


func _with_mode(item, light_mode, blend_mode = CanvasItemMaterial.BLEND_MODE_MIX):
	item.material = CanvasItemMaterial.new()
	item.material.light_mode = light_mode
	item.material.blend_mode = blend_mode
	return item


func _with_shader(item, code):
	var shader = Shader.new()
	shader.code = "shader_type canvas_item;" + code
	var material = ShaderMaterial.new()
	material.shader = shader
	item.material = material
	return item


func _canvas_layer(number):
	var canvas_layer = CanvasLayer.new()
	canvas_layer.layer = number
	viewport.add_child(canvas_layer)
	return canvas_layer


func _add_godot_light(color, at, radius):
	var light = PointLight2D.new()
	light.texture = TileSets.radial_falloff(256)
	light.texture_scale = radius / 128
	light.texture_filter = CanvasItem.TEXTURE_FILTER_LINEAR
	light.color = color
	light.position = at
	viewport.add_child(light)
	return light


func _add_darkness():
	var darkness = CanvasModulate.new()
	darkness.color = AMBIENT
	viewport.add_child(darkness)
	return darkness


func _add_ours():
	add_lighter().style = TileLighter.STYLE_PIXELS
	lighter.ambient_color = AMBIENT
	var light = add_light(Vector2i.ZERO, RADIUS / 16, GLOW)
	light.position = AT
	return light


## A flame, some of it behind a post, with an additive halo, and a shader of the game's own.
func _add_unshaded():
	_with_mode(_box(Rect2(40, 40, 90, 60), Color(1, 0.5, 0, 0.7)), UNSHADED)
	_box(Rect2(70, 20, 20, 120), Color(0, 0.6, 0, 0.8))
	_with_mode(
		_box(Rect2(10, 160, 70, 40), Color(0.1, 0.1, 0.2)),
		UNSHADED,
		CanvasItemMaterial.BLEND_MODE_ADD
	)
	_with_shader(
		_box(Rect2(200, 20, 60, 60), Color.WHITE),
		"render_mode unshaded; void fragment(){COLOR.rg=UV;}"
	)
	_with_shader(_box(Rect2(200, 150, 60, 60), Color.WHITE), "void fragment(){COLOR.rg=UV;}")


func _is_alike(actual, expected, levels, what = "", by = viewport):
	var worst = [0.0, Vector2i.ZERO]
	for cell in cells(Rect2i(Vector2i.ZERO, by.size / 3)):
		var pair = [actual, expected].map(
			func(it):
				return drawn(
					it,
					by.canvas_transform.affine_inverse() * (Vector2(cell * 3) + Vector2(0.5, 0.5)),
					by
				)
		)
		if distance(pair[0], pair[1]) > worst[0]:
			worst = [distance(pair[0], pair[1]), cell * 3, pair]
	check(worst[0] <= levels * LEVEL, [what, worst])


## Lights the scene with Godot's light and then with ours, in its first frame. Gives ours.
func _matches_godot(prepare = func(_light): pass):
	ground.color = Color(0.8, 0.7, 0.6)
	var theirs = [_add_darkness(), _add_godot_light(GLOW, AT, RADIUS)]
	prepare.call(theirs[1])
	var expected = await picture()
	theirs.map(func(it): it.free())
	var light = _add_ours()
	prepare.call(light)
	_is_alike(await picture(), expected, 4)
	lighter.free()
	light.free()


func test_unshaded_items_keep_their_colour_and_their_order():
	_add_unshaded()
	near(
		drawn(await picture(), Vector2(230, 50)),
		Color(0.5, 0.5, 1),
		4 * LEVEL,
		"the shader is in use"
	)
	await _matches_godot()
	viewport.canvas_transform = Transform2D(0.3, Vector2(1.5, 1.5), 0, Vector2(-20, -90))
	viewport.global_canvas_transform = Transform2D(0, Vector2(0.9, 0.9), 0, Vector2(9, 5))
	viewport.snap_2d_vertices_to_pixel = true
	await _matches_godot()


func test_light_masks_choose_what_is_lit():
	for mask in 4:
		_box(Rect2(60 + 50 * mask, 100, 40, 40), Color(0.9, 0.5, 0.4)).light_mask = mask
	await _matches_godot()
	_add_unshaded()
	await _matches_godot(func(light): light.range_item_cull_mask = 2)


func test_each_light_has_its_own_item_mask():
	ground.color = Color(0.8, 0.7, 0.6)
	for mask in 16:
		var color = [Color(0.9, 0.5, 0.4), Color.RED, Color(0.3, 0.9, 1, 0.6)][mask % 3]
		_box(Rect2(70 + mask % 4 * 45, 30 + mask / 4 * 45, 50, 40), color).light_mask = mask
	_add_unshaded()
	var looks = {
		1: Color(0.3, 0.1, 0), 2: Color(0, 0.4, 0), 5: Color(0, 0, 0.4), 8: Color(0.3, 0.2, 0.2)
	}
	var theirs = [_add_darkness()]
	for mask in looks:
		theirs.append(_add_godot_light(looks[mask], AT + Vector2(mask * 8, 0), RADIUS))
		theirs[-1].range_item_cull_mask = mask
	var expected = await picture()
	theirs.map(func(it): it.free())
	_add_ours().free()
	for mask in looks:
		var light = add_light(Vector2i.ZERO, RADIUS / 16, looks[mask])
		light.position = AT + Vector2(mask * 8, 0)
		light.range_item_cull_mask = mask
	_is_alike(await picture(), expected, 4)
	lighter.style = TileLighter.STYLE_SMOOTH
	_is_alike(await picture(), expected, 12, "blended cells")
	check("Range Item Cull Masks" not in "".join(lighter.get_setup_warnings()))
	add_light(Vector2i.ZERO).range_item_cull_mask = 16
	warns("more than 4 different Range Item Cull Masks")


func test_light_with_no_mask_of_its_own_has_mask_1():
	_box(Rect2(0, 0, 320, 120), Color.WHITE).light_mask = 2
	add_lighter()
	add_light(Vector2i(10, 7), 30, Color.GREEN).range_item_cull_mask = 2
	lighter.set_lamp(Vector2i(10, 7), 15, Color.RED)
	lighter.add_circle_lighter(Vector2i(10, 7), 9, Color.BLUE)
	for style in STYLES:
		lighter.style = style
		var image = await picture()
		for cell in [Vector2i(8, 5), Vector2i(8, 10)]:
			var all = lighter.get_light_at(centre(cell))
			check(min(all.r, all.g, all.b) > 0.3, "a query counts every light")
			var own = Color.GREEN if cell.y == 5 else Color.MAGENTA
			near(drawn(image, centre(cell)), all * own, 3 * LEVEL, [style, cell])


## Holds both to the same picture where no shadow's edge is near, and no wall that only we light.
func _has_godots_shadows(prepare, walls = []):
	var theirs = [_add_darkness(), _add_godot_light(GLOW, AT, RADIUS)]
	theirs[1].shadow_enabled = true
	prepare.call(theirs[1])
	var expected = await picture()
	theirs.map(func(it): it.free())
	var light = _add_ours()
	prepare.call(light)
	var image = await picture()
	for cell in cells(Rect2i(1, 1, 38, 28)):
		var around = corners(Rect2(cell * 8 - Vector2i(3, 3), Vector2(6, 6)))
		var there = drawn(expected, Vector2(cell * 8))
		if around.all(func(it): return distance(drawn(expected, it), there) < 6 * LEVEL):
			if not walls.any(func(it): return it.has_point(cell * 8)):
				near(drawn(image, Vector2(cell * 8)), there, 4 * LEVEL, cell * 8)
	shows_light_at(image, 3 * LEVEL, viewport, 1.5)
	lighter.free()
	light.free()


func test_a_shadow_has_godots_colour():
	var wall = Rect2(190, 100, 20, 40)
	add_occluder(corners(wall))
	var fade = func(light):
		if light is PointLight2D:
			light.texture.gradient.colors = [Color.WHITE, Color(1, 1, 1, 0)]
		light.energy = 0.6
		light.shadow_color = Color(0.1, 0.4, 0.9, 0.7)
	await _has_godots_shadows(fade, [wall.grow(3)])


func test_cull_modes_are_godots():
	var line = add_occluder([Vector2(100, 90), Vector2(95, 120), Vector2(100, 150)])
	var other_line = add_occluder([Vector2(140, 190), Vector2(180, 190)])
	line.occluder.closed = false
	other_line.occluder.closed = false
	var rect = Rect2(200, 90, 60, 60)
	var box = add_occluder(corners(rect))
	for is_reversed in [false, true]:
		for mode in [OccluderPolygon2D.CULL_CLOCKWISE, OccluderPolygon2D.CULL_COUNTER_CLOCKWISE]:
			for it in [line, other_line, box]:
				it.occluder.cull_mode = mode
			# We light the near side of a solid.
			await _has_godots_shadows(func(_light): pass, [Rect2(195, 85, 24, 70)])
		for it in [line, box]:
			var points = it.occluder.polygon
			points.reverse()
			it.occluder.polygon = points


func test_a_backdrop_is_left_alone_unless_it_is_in_range():
	ground.polygon = corners(Rect2(0, 140, 320, 100))
	_box(Rect2(0, 0, 320, 240), Color.SKY_BLUE, _canvas_layer(-100))
	var hills = _canvas_layer(-1)
	hills.offset.y = 30
	_box(Rect2(0, 40, 320, 240), Color(0.2, 0.6, 0.2), hills)
	_box(Rect2(0, 0, 90, 200), Color(1, 1, 1, 0.5), _canvas_layer(1))
	await _matches_godot()
	_add_ours()
	lighter.range_layer_min = -1
	var image = await picture()
	near(drawn(image, Vector2(300, 10)), Color.SKY_BLUE, LEVEL)
	near(drawn(image, AT), Color(0.2, 0.6, 0.2) * (AMBIENT + GLOW).clamp(), 3 * LEVEL)


func test_godots_own_lights_add_to_ours():
	_add_godot_light(Color(0, 0.5, 0.3), Vector2(90, 100), 90.0)
	_add_godot_light(Color(0.1, 0.1, 0.1), Vector2(260, 200), 40.0).blend_mode = (
		Light2D.BLEND_MODE_SUB
	)
	await _matches_godot()
	var moon = DirectionalLight2D.new()
	moon.color = Color(0, 0, 0.15)
	viewport.add_child(moon)
	_add_unshaded()
	await _matches_godot()


func test_a_canvas_modulate_gives_the_ambient_light():
	var darkness = _add_darkness()
	add_lighter()
	warns("gives the ambient light")
	var label = _box(Rect2(0, 0, 20, 20), Color.WHITE)
	label.z_index = 1001
	for color in [AMBIENT, Color(0.5, 0, 0.1), Color(0.5, 0, 0.1)]:
		darkness.color = color
		var image = await picture()
		near(drawn(image, AT), color, LEVEL)
		near(lighter.get_light_at(AT), color)
		near(drawn(image, Vector2(5, 5)), Color.WHITE, LEVEL)
	lighter.hide()
	near(drawn(await picture(), AT), darkness.color, LEVEL)
	lighter.show()
	darkness.hide()
	near(drawn(await picture(), AT), Color.BLACK, LEVEL)
	darkness.show()
	await picture()
	lighter.free()
	near(drawn(await picture(), AT), darkness.color, LEVEL)


func test_light_only_items_show_where_light_falls():
	ground.color = Color(0, 0.5, 0)
	_with_mode(
		_box(Rect2(0, 110, 320, 20), Color.MAGENTA), CanvasItemMaterial.LIGHT_MODE_LIGHT_ONLY
	)
	_with_mode(_box(Rect2(0, 100, 8, 40), Color.BLUE), UNSHADED).z_index = -1
	ground.z_index = -2
	var light = _add_ours()
	light.color = Color.WHITE
	light.radius = 6
	var image = await picture()
	near(drawn(image, AT), Color.MAGENTA, 6 * LEVEL)
	near(drawn(image, Vector2(310, 120)), ground.color * AMBIENT, LEVEL)
	near(drawn(image, Vector2(4, 120)), Color.BLUE, LEVEL)


func test_an_opaque_light_only_item_is_as_under_godots_light():
	_with_mode(
		_box(Rect2(0, 100, 320, 60), Color(0.1, 0.45, 0.2)),
		CanvasItemMaterial.LIGHT_MODE_LIGHT_ONLY
	)
	await _matches_godot(
		func(light):
			light.color = Color(1, 0.8, 0.5)
			if light is PointLight2D:
				light.texture.gradient.colors = [Color.WHITE, Color(1, 1, 1, 0)]
			else:
				lighter.max_brightness = 2
	)


func test_the_rules_change_no_other_pixel():
	ground.polygon = corners(Rect2(0, 0, 250, 240))
	ground.color = Color(0.4, 0.3, 0.2)
	var relief = Sprite2D.new()
	relief.texture = CanvasTexture.new()
	relief.texture.diffuse_texture = TileSets.domes(4)
	relief.texture.normal_texture = TileSets.domes(4)
	relief.position = Vector2(120, 100)
	viewport.add_child(relief)
	var lit = relief.duplicate()
	lit.position.y += 40
	lit.material = TileLitMaterial.new()
	viewport.add_child(lit)
	_with_mode(_box(Rect2(30, 30, 200, 30), Color(1, 1, 0, 0.5)), UNSHADED).z_index = 1001
	_box(Rect2(0, 0, 40, 240), Color(1, 1, 1, 0.5), _canvas_layer(1))
	_box(Rect2(-50, 0, 9, 9), Color.WHITE).light_mask = 0
	_add_ours().energy = 2
	for variant in [
		["max_brightness", 1], ["max_brightness", 2], ["transparent_bg", true], ["use_hdr_2d", true]
	]:
		(lighter if variant[0] in lighter else viewport).set(variant[0], variant[1])
		lighter.follow_item_rules = false
		var expected = await picture()
		lighter.follow_item_rules = true
		_is_alike(await picture(), expected, 2, variant)


func test_a_changed_item_is_found_and_the_viewport_is_left_as_it_was():
	viewport.canvas_cull_mask = 1
	var box = _box(Rect2(0, 0, 20, 20), Color.WHITE)
	_box(Rect2(40, 0, 20, 20), Color.RED).visibility_layer = 2
	add_lighter()
	for is_unshaded in [false, true, false, true]:
		_with_mode(box, int(is_unshaded))
		var image = await picture()
		near(drawn(image, Vector2(5, 5)), Color.WHITE if is_unshaded else Color.BLACK, LEVEL)
		near(drawn(image, Vector2(45, 5)), Color.BLACK, LEVEL)
	lighter.follow_item_rules = false
	near(drawn(await picture(), Vector2(5, 5)), Color.BLACK, LEVEL)
	equal(viewport.canvas_cull_mask, 1)


func test_each_half_of_a_split_screen_has_its_own_unshaded_items():
	var other = add_viewport(Vector2i(200, 150))
	other.world_2d = viewport.world_2d
	other.canvas_transform.origin = Vector2(-100, -60)
	_with_mode(_box(Rect2(120, 80, 20, 20), Color.ORANGE), UNSHADED)
	add_lighter()
	for by in [viewport, other]:
		var image = await picture(by)
		near(drawn(image, Vector2(130, 90), by), Color.ORANGE, LEVEL)
		near(drawn(image, Vector2(230, 150), by), Color.BLACK, LEVEL)


func test_fog_hides_every_kind_of_item_in_every_blend_mode():
	ground.polygon = corners(Rect2(0, 0, 320, 100))
	_box(Rect2(0, 0, 320, 240), Color.SKY_BLUE, _canvas_layer(-100))
	_with_mode(_box(Rect2(200, 20, 20, 20), Color.ORANGE), UNSHADED)
	_with_shader(_box(Rect2(0, 0, 9, 9), Color.WHITE), READER)
	_with_shader(_box(Rect2(240, 20, 20, 20), Color.WHITE), READER).z_index = 2000
	add_lighter().fog_of_war = true
	add_viewer(Vector2i(2, 2), 3)
	for mode in 3:
		for variant in 4:
			lighter.blend_mode = mode
			lighter.max_brightness = 1 + variant % 2
			lighter.follow_item_rules = variant < 2
			var image = await picture()
			for point in [Vector2(210, 30), Vector2(250, 30), Vector2(290, 30), Vector2(200, 200)]:
				near(drawn(image, point), Color.BLACK, LEVEL, [mode, variant, point])


func test_lighters_side_by_side_each_light_their_own_tiles():
	var lighters = []
	for room in [Rect2i(0, 0, 12, 15), Rect2i(12, 0, 6, 15), Rect2i(2, 10, 3, 3)]:
		add_level(range(room.size.y).map(func(_y): return ".".repeat(room.size.x)))
		layer.position = room.position * 16
		lighter.ambient_color = Color(0.1 * (1 + lighters.size()), 0.2, 0.2)
		add_light(Vector2i(1, 1), 4, Color.GREEN, layer)
		lighters.append(lighter)
	var owners = {
		Vector2i(1, 2): 0,
		Vector2i(11, 7): 0,
		Vector2i(12, 1): 1,
		Vector2i(19, 7): 1,
		Vector2i(3, 11): 2
	}
	for has_unshaded in [false, true]:
		var image = await picture()
		for cell in owners:
			near(
				drawn(image, centre(cell)),
				lighters[owners[cell]].get_light_at(centre(cell)),
				2 * LEVEL,
				[cell, has_unshaded]
			)
		_with_mode(_box(Rect2(-9, 0, 9, 9), Color.RED), UNSHADED)
	layer.hide()
	near(drawn(await picture(), centre(Vector2i(3, 11))), lighters[0].ambient_color, LEVEL)


func test_a_light_in_pixels_follows_its_node_as_godots_does():
	var random = RandomNumberGenerator.new()
	random.seed = 5
	var darkness = _add_darkness()
	for turn in 6:
		var theirs = _add_godot_light(GLOW, AT, 70.0)
		theirs.texture.height = [256, 128][turn % 2]
		theirs.rotation = turn * random.randf()
		theirs.scale = Vector2(
			random.randf_range(0.5, 2), random.randf_range(0.5, 2) * (1 if turn < 4 else -1)
		)
		theirs.offset = Vector2(10, -7) * (turn % 3)
		var expected = await picture()
		theirs.enabled = false
		var ours = _add_ours()
		lighter.cell_size = [16, 72, 8][turn % 3]
		lighter.light_scale = 1
		ours.unit = TileLight.UNIT_PIXELS
		ours.radius = 70
		ours.offset = theirs.offset
		ours.transform = theirs.transform
		if turn % 2:
			ours.texture = theirs.texture
			ours.falloff = TileLight.FALLOFF_NONE
			ours.shape = TileLight.SHAPE_SQUARE
		_is_alike(await picture(), expected, 4, turn)
		ours.cone_angle = 100
		shows_light_at(await picture())
		lighter.style = TileLighter.STYLE_CELLS
		shows_cell_light(
			await picture(), Rect2i(0, 0, 320 / lighter.cell_size, 240 / lighter.cell_size)
		)
		[theirs, ours, lighter].map(func(it): it.free())
	darkness.free()
