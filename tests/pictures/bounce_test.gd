extends "res://support/picture_case.gd"
## Bounce as it is drawn.

const ROOMS = [
	"####################",
	"#........#.........#",
	"#........#.........#",
	"#........#....L....#",
	"#..................#",
	"#........#.........#",
	"#...##...#.........#",
	"#...##...###########",
	"#........#.........#",
	"#........#.........#",
	"#........#.........#",
	"####################",
]

var torch


## The tiles are white, and bounce as if they were not.
func add_rooms():
	add_level(ROOMS)
	TileSets.add_custom(layer.tile_set, "light_albedo", TileSets.WALL, Color(1, 0.2, 0.1))
	lighter.bounce = 0.8
	torch = add_light(Vector2(6.2, 2.7), 12, Color(0.5, 0.5, 0.5))


func test_every_style_draws_what_queries_say_and_leaves_a_closed_room_black():
	add_rooms()
	for style in STYLES:
		lighter.style = style
		for overlap in 3:
			lighter.overlap = overlap
			layer.material = TileLitMaterial.new() if overlap == 1 else null
			torch.position.y += 5
			var image = await picture()
			shows_light_at(image)
			var in_shadow = drawn(image, centre(Vector2i(10, 2)))
			check(in_shadow.r > in_shadow.b and in_shadow.b > 0, in_shadow)
			equal(
				(
					image
					. get_region(Rect2i(160, 128, 144, 48))
					. get_data()
					. hex_encode()
					. replace("000000ff", "")
					. replace("0", "")
				),
				""
			)


func test_the_sun_bounces_indoors_and_follows_its_turn():
	add_rooms()
	torch.free()
	for cell in cells(Rect2i(9, 0, 11, 12)):
		lighter.set_cell_indoors(cell, true)
	lighter.indoor_color = Color.BLACK
	var sun = TileSun.new()
	sun.energy = 0.5
	stage.add_child(sun)
	for style in STYLES:
		lighter.style = style
		sun.rotation += 1
		var image = await picture()
		shows_light_at(image, 3 * LEVEL, viewport, 1.5)
		check(drawn(image, centre(Vector2i(10, 4))).r > 0.02)
		equal(drawn(image, centre(Vector2i(10, 9))), Color.BLACK)


func test_it_shows_no_cells_and_is_the_same_from_any_camera():
	add_rooms()
	for style in STYLES.slice(1):
		lighter.style = style
		viewport.canvas_transform = Transform2D.IDENTITY
		var image = await picture()
		for x in range(161, 300):
			near(image.get_pixel(x, 24), image.get_pixel(x - 1, 24), 1.01 / 255, x)
		# The torch is now out of view.
		viewport.canvas_transform = Transform2D(0, Vector2(-160, 32))
		var panned = await picture()
		for cell in cells(Rect2i(10, 0, 10, 8)):
			near(drawn(panned, centre(cell)), image.get_pixelv(centre(cell)), LEVEL, cell)


func test_fog_shows_no_bounce_from_the_far_side_of_a_wall():
	add_rooms()
	lighter.fog_of_war = true
	add_viewer(Vector2i(12, 9))
	for style in STYLES:
		lighter.style = style
		var image = await picture()
		for cell in cells(Rect2i(9, 7, 4, 4)):
			equal(drawn(image, centre(cell)), Color.BLACK, [style, cell])


func test_a_still_frame_uploads_nothing():
	add_rooms()
	stage.add_child(TileSun.new())
	for _frame in 4:
		await picture()
	equal(Performance.get_custom_monitor("TileLighter/Uploads"), 0.0)
