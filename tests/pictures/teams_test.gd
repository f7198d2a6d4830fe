extends "res://support/picture_case.gd"
## Teams in a split screen, haze, the colour of the unseen, and textures of the fog.

const ROOMS = ["###########", "#....#....#", "#....#....#", "#....#....#", "###########"]
const WEST = Vector2i(2, 2)
const EAST = Vector2i(8, 2)
const REMEMBERED = Color(0.2, 0.4, 0.6)
const PARCHMENT = Color(0.8, 0.6, 0.4)

var viewers
var other


func add_two_teams():
	add_level(ROOMS)
	layer.self_modulate.a = 0
	lighter.fog_of_war = true
	lighter.remembered_color = REMEMBERED
	viewers = [add_viewer(WEST), add_viewer(EAST)]
	viewers[1].team = 1


## Both halves show just the same place, which is the hardest case for a material.
func split_screen():
	other = add_viewport()
	other.world_2d = viewport.find_world_2d()
	lighter.set_viewport_team(other, 1)


func both_halves():
	await next_frame()
	await RenderingServer.frame_post_draw
	var images = [viewport, other].map(func(it): return it.get_texture().get_image())
	await next_frame()
	return images


func test_one_torch_shines_in_both_halves_and_each_has_its_own_fog():
	add_two_teams()
	split_screen()
	ground.material = TileLitMaterial.new()
	lighter.reveal(Rect2i(0, 0, 11, 5), 1)
	add_light(Vector2i(5, 2), 9).shadow_enabled = false
	for style in STYLES:
		for blend in [TileLighter.BLEND_MULTIPLY, TileLighter.BLEND_MATERIAL]:
			lighter.style = style
			lighter.blend_mode = blend
			var images = await both_halves()
			var lit = lighter.get_light_at(centre(WEST) + Vector2(0.5, 0.5))
			near(drawn(images[0], centre(WEST)), lit, 3 * LEVEL, [style, blend])
			near(drawn(images[0], centre(EAST)), Color.BLACK, 0, [style, blend])
			near(drawn(images[1], centre(WEST)), REMEMBERED, LEVEL, [style, blend])
			near(drawn(images[1], centre(EAST)), lit, 4 * LEVEL, [style, blend])
	equal([viewport, other].map(lighter.get_viewport_team), [0, 1])
	lighter.set_viewport_team(other, -1)
	var same = await both_halves()
	equal(same[0].get_data(), same[1].get_data())


func test_an_enemy_shows_only_in_the_half_that_sees_it():
	add_two_teams()
	split_screen()
	lighter.ambient_color = Color.GRAY
	lighter.remembered_color = Color.GRAY
	[0, 1].map(func(team): lighter.reveal(Rect2i(0, 0, 11, 9), team))
	var sensor = add_sensor(WEST)
	var enemy = sensor.get_parent()
	var sprite = Polygon2D.new()
	sprite.polygon = corners(Rect2(-4, -4, 8, 8))
	sprite.color = Color.RED
	enemy.add_child(sprite)
	sensor.hide_parent_when_unseen = true
	var shown = func(image): return drawn(image, enemy.position).g == 0
	for look in ["plain", "y-sorted", "unshaded", "unlit"]:
		enemy.y_sort_enabled = look == "y-sorted"
		if look == "unshaded":
			sprite.material = CanvasItemMaterial.new()
			sprite.material.light_mode = CanvasItemMaterial.LIGHT_MODE_UNSHADED
		lighter.visible = look != "unlit"
		for case in [
			[WEST, [true, false]],
			[Vector2i(5, 7), [false, false]],
			[EAST, [false, true]],
			[Vector2i(5, 2), [true, true]]
		]:
			enemy.position = centre(case[0])
			var images = await both_halves()
			equal(images.map(shown), case[1], [look, case[0]])
			if look == "unshaded" and case[0] == EAST:
				near(drawn(images[1], enemy.position), Color.RED, LEVEL)
	equal([enemy.visible, enemy.visibility_layer, other.canvas_cull_mask], [true, 1, 0xffffffff])


func test_the_unseen_has_its_colour_in_every_mode():
	add_two_teams()
	lighter.unseen_color = PARCHMENT
	lighter.ambient_color = Color.WHITE
	ground.material = TileLitMaterial.new()
	for style in STYLES:
		for blend in 3:
			lighter.style = style
			lighter.blend_mode = blend
			var image = await picture()
			near(drawn(image, centre(EAST)), PARCHMENT, LEVEL, [style, blend])
			near(drawn(image, centre(WEST)), Color.WHITE, LEVEL, [style, blend])


func test_haze_ends_the_view_in_every_style():
	add_two_teams()
	lighter.ambient_color = Color.WHITE
	viewers[0].position = centre(Vector2i(1, 2))
	[1, 2, 3].map(func(y): lighter.set_cell_haze(Vector2i(3, y), 1))
	for style in STYLES:
		lighter.style = style
		var image = await picture()
		near(drawn(image, centre(WEST)), Color.WHITE, LEVEL, style)
		check(drawn(image, centre(Vector2i(3, 2))).r > 0.9, style)
		for pixel in cells(Rect2i(64, 16, 32, 48)):
			near(image.get_pixelv(pixel), Color.BLACK, 0, [style, pixel])


func shows_fog(texture, rect, team):
	var image = texture.get_image()
	var colors = [lighter.unseen_color, lighter.remembered_color, Color.WHITE]
	equal(image.get_size(), rect.size)
	for cell in cells(rect):
		var expected = colors[lighter.get_cell_visibility(cell, team)]
		near(image.get_pixelv(cell - rect.position), expected, LEVEL, [team, cell])


func test_a_texture_follows_the_fog():
	var rect = Rect2i(-35, -3, 70, 40)
	for tile_set in [TileSets.occluding(), TileSets.six_sided(TileSet.TILE_SHAPE_HEXAGON)]:
		add_two_teams()
		layer.tile_set = tile_set
		var textures = [lighter.get_fog_texture(rect), lighter.get_fog_texture(rect, 0)]
		equal(lighter.get_fog_texture(rect), textures[0])
		shows_fog(textures[0], rect, 0)
		for edit in [
			func(): viewers[0].position = centre(Vector2i(-4, 30)),
			func(): lighter.team = 1,
			func(): lighter.unseen_color = PARCHMENT,
			func(): lighter.clear_explored(0),
		]:
			edit.call()
			await picture()
			await picture()
			shows_fog(textures[0], rect, lighter.team)
			shows_fog(textures[1], rect, 0)
		expect_error("the width is 4000, but must be from 1 to 2048")
		equal(lighter.get_fog_texture(Rect2i(0, 0, 4000, 1)), null)
		(viewers + [layer]).map(func(it): it.free())
