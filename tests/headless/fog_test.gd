extends "res://support/test_case.gd"
## Viewers, and what is explored.

const ROOMS = ["###########", "#....#....#", "#....#....#", "#....#....#", "###########"]
const WEST = Vector2i(2, 2)
const EAST = Vector2i(8, 2)
const OUTSIDE = Vector2i(5, 9)


func states():
	return [WEST, EAST, OUTSIDE].map(lighter.get_cell_visibility)


func test_walk_through_two_rooms_save_and_load():
	add_level(ROOMS)
	var changes = []
	lighter.fog_changed.connect(func(): changes.append(states()))
	var viewer = add_viewer(WEST)
	for frame in 3:
		await next_frame()
	viewer.position = centre(EAST)
	await next_frame()
	equal(changes, [[2, 0, 0], [1, 2, 0]])
	var explored = lighter.get_explored_cells()
	equal(explored, cells(Rect2i(0, 0, 11, 5)))
	var bytes = lighter.save_explored()
	lighter.clear_explored()
	equal(states(), [0, 2, 0])
	layer.free()
	add_level(ROOMS)
	lighter.reveal(Rect2i(OUTSIDE, Vector2i.ONE))
	equal(states(), [0, 2, 1])
	expect_error("cut short or corrupt")
	equal(lighter.load_explored(bytes.slice(0, -1)), ERR_FILE_CORRUPT)
	equal(states(), [0, 2, 1])
	equal(lighter.load_explored(bytes), OK)
	equal([states(), lighter.get_explored_cells()], [[1, 2, 0], explored])


func test_views_join_and_a_guard_reveals_nothing():
	add_level(ROOMS)
	add_viewer(WEST)
	var guard = add_viewer(EAST)
	guard.reveals_fog = false
	guard.cone_angle = 90
	equal(states(), [2, 0, 0])
	equal(
		[guard.sees_cell(Vector2i(9, 3)), guard.sees_position(centre(Vector2i(7, 2)))],
		[true, false]
	)
	equal(guard.get_visible_cells().size(), 9)
	guard.reveals_fog = true
	equal(states(), [2, 2, 0])
	guard.hide()
	equal([states(), guard.get_visible_cells()], [[2, 1, 0], []])


func test_darkness_hides_and_a_far_lit_room_is_seen():
	add_level([])
	var viewer = add_viewer(Vector2i.ZERO, 60)
	viewer.min_brightness = 0.2
	var far = add_light(Vector2i(50, 0), 4)
	equal([viewer.sees_cell(Vector2i(3, 0)), viewer.sees_cell(Vector2i(49, 0))], [false, true])
	for y in range(-9, 9):
		layer.set_cell(Vector2i(49, y), 0, TileSets.WALL)
	await next_frame()
	equal(viewer.get_visible_cells(), [], "a torch behind a wall")
	far.position.x -= 32
	equal(lighter.get_cell_visibility(Vector2i(49, 0)), TileLighter.CELL_VISIBLE)


func test_per_pixel_sight_follows_the_real_shape():
	add_level(["", "^^^"])
	lighter.style = TileLighter.STYLE_PIXELS
	var viewer = add_viewer(Vector2i(1, -2))
	equal(
		[viewer.sees_position(Vector2(24, 15)), viewer.sees_position(Vector2(24, 24))],
		[true, false]
	)


func test_fog_with_no_viewer_is_named():
	add_lighter()
	lighter.fog_of_war = true
	warns("TileViewer")
