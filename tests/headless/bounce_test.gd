extends "res://support/test_case.gd"
## The colours that bounce takes from tiles, and what it changes in queries.

const RUG = Vector2i(5, 0)
const MIDDLE = Vector2i(10, 10)


## An even light, so that what bounces in the middle is just the floor's colour.
func add_lit_room():
	layer = TileSets.layer(TileSets.room(21))
	add_child(layer)
	add_lighter().bounce = 1
	add_light(MIDDLE, 30).falloff = TileLight.FALLOFF_NONE


func bounced(cell = MIDDLE):
	return lighter.get_cell_light(cell) - Color.WHITE


func test_a_tile_has_the_mean_colour_of_its_picture_or_its_custom_data():
	add_lit_room()
	near(bounced(), Color.WHITE)
	TileSets.paint(layer.tile_set, TileSets.FLOOR, Color.RED, Rect2i(0, 0, 16, 4))
	TileSets.paint(layer.tile_set, TileSets.FLOOR, Color.TRANSPARENT, Rect2i(0, 8, 16, 8))
	await next_frame()
	near(bounced(), Color(1, 0.5, 0.5), 0.003)
	TileSets.data(layer.tile_set, TileSets.FLOOR).modulate = Color(0.5, 1, 0)
	await next_frame()
	near(bounced(), Color(0.5, 0.5, 0), 0.003)
	TileSets.add_custom(layer.tile_set, "Light Albedo", TileSets.FLOOR, Color(0.2, 0.4, 0.6))
	await next_frame()
	near(bounced(), Color(0.2, 0.4, 0.6), 0.003)
	lighter.bounce = 0.5
	near(bounced(), Color(0.1, 0.2, 0.3), 0.003)
	lighter.bounce = 0
	near(bounced(), Color.BLACK)


func test_a_wrapped_texture_counts_and_a_placeholder_is_white():
	add_lit_room()
	TileSets.paint(layer.tile_set, TileSets.FLOOR, Color.BLUE)
	var source = layer.tile_set.get_source(0)
	var wrapper = CanvasTexture.new()
	wrapper.diffuse_texture = source.texture
	source.texture = wrapper
	await next_frame()
	near(bounced(), Color.BLUE)
	var placeholder = PlaceholderTexture2D.new()
	placeholder.size = wrapper.get_size()
	source.use_texture_padding = false
	source.texture = placeholder
	await next_frame()
	near(bounced(), Color.WHITE)


func test_the_layer_on_top_gives_the_colour_and_edits_are_followed():
	add_lit_room()
	TileSets.paint(layer.tile_set, RUG, Color.GREEN)
	var rugs = TileSets.layer([], layer.tile_set)
	add_child(rugs)
	near(bounced(), Color.WHITE)
	for cell in cells(Rect2i(1, 1, 19, 19)):
		rugs.set_cell(cell, 0, RUG)
	var steps = [
		[func(): pass, Color.GREEN],
		[func(): move_child(rugs, 0), Color.WHITE],
		[func(): rugs.z_index = 1, Color.GREEN],
		[func(): rugs.position = Vector2(8, 8), Color.GREEN],
		[func(): rugs.position = Vector2(800, 0), Color.WHITE],
		[func(): rugs.position = Vector2.ZERO, Color.GREEN],
		[func(): rugs.free(), Color.WHITE],
	]
	for index in steps.size():
		steps[index][0].call()
		await next_frame()
		near(bounced(), steps[index][1], 0.0001, index)


func test_a_red_wall_tints_the_floor_beside_it_and_not_the_room_behind():
	add_lit_room()
	TileSets.paint(layer.tile_set, TileSets.WALL, Color.RED)
	await next_frame()
	var beside = bounced(Vector2i(1, 10))
	near(beside.r, 1.0)
	check(beside.g > 0.4 and beside.g < 0.6, beside)
	equal(brightness(-1, 10), 0.0)


func test_it_spills_through_a_doorway_as_far_as_its_distance_and_a_viewer_sees_by_it():
	add_level(["     #", "     #", "     #", "     #", "", "     #", "     #", "     #"])
	add_light(Vector2i(3, 4), 4)
	var viewer = add_viewer(Vector2i(9, 2))
	viewer.min_brightness = 0.002
	var corner = Vector2i(6, 2)
	equal(lighter.get_cell_visibility(corner), TileLighter.CELL_UNSEEN)
	lighter.bounce = 1
	equal(lighter.get_cell_visibility(corner), TileLighter.CELL_VISIBLE)
	for distance in [3, 6, 12]:
		lighter.bounce_distance = distance
		check(brightness(6 + distance, 4) > 0 and brightness(7 + distance, 4) == 0, distance)


func test_bad_values_are_refused():
	add_lighter().bounce = 0.5
	for value in [-0.1, 1.1, NAN]:
		expect_error("bounce: the share is")
		lighter.bounce = value
	expect_error("bounce_distance: the distance is 33")
	lighter.bounce_distance = 33
	equal([lighter.bounce, lighter.bounce_distance], [0.5, 6.0])
