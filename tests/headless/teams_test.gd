extends "res://support/test_case.gd"
## Each team has a fog of its own.

const ROOMS = ["###########", "#....#....#", "#....#....#", "#....#....#", "###########"]
const WEST = Vector2i(2, 2)
const EAST = Vector2i(8, 2)

var viewers


func add_two_teams():
	add_level(ROOMS)
	viewers = [add_viewer(WEST), add_viewer(EAST)]
	viewers[1].team = 7


func states(team = -1):
	return [WEST, EAST].map(func(cell): return lighter.get_cell_visibility(cell, team))


func test_a_call_means_the_team_that_it_names_or_the_lighters():
	add_two_teams()
	equal([states(), states(0), states(7), states(3)], [[2, 0], [2, 0], [0, 2], [0, 0]])
	lighter.team = 7
	equal([states(), lighter.get_explored_cells()], [[0, 2], cells(Rect2i(5, 0, 6, 5))])
	lighter.reveal(Rect2i(WEST, Vector2i.ONE), 3)
	viewers[1].team = 0
	equal([states(0), states(7), states(3)], [[2, 2], [0, 1], [1, 0]])
	lighter.clear_explored()
	equal([states(0), states(7), states(3)], [[2, 2], [0, 0], [1, 0]])


func test_each_team_is_saved_by_itself():
	add_two_teams()
	var saves = [lighter.save_explored(), lighter.save_explored(7)]
	viewers.map(func(it): it.free())
	lighter.team = 2
	equal([lighter.load_explored(saves[1]), lighter.load_explored(saves[0], 7)], [OK, OK])
	equal([states(0), states(2), states(7)], [[1, 0], [0, 1], [1, 0]])
	expect_error("corrupt")
	equal(lighter.load_explored(saves[1].slice(0, -3), 7), ERR_FILE_CORRUPT)
	expect_error("team is 256, but must be from 0 to 255")
	equal(lighter.load_explored(saves[0], 256), ERR_INVALID_PARAMETER)
	equal([states(0), states(2), states(7)], [[1, 0], [0, 1], [1, 0]])


func test_a_map_of_the_first_release_loads_as_the_lighters_team():
	add_lighter()
	var bytes = FileAccess.get_file_as_bytes("res://data/0.1.0/explored.bin")
	lighter.team = 4
	equal(lighter.load_explored(bytes), OK)
	check(lighter.get_explored_cells(4).size() > 0)
	equal([lighter.get_explored_cells(0), lighter.save_explored(4)], [[], bytes])


func test_loading_one_teams_map_of_a_streamed_world_moves_no_other():
	var saves = []
	for first in [3, 0]:
		add_lighter()
		layer = TileSets.layer(["#"])
		layer.position.x = first * 16
		add_child(layer)
		lighter.reveal(Rect2i(lighter.global_to_cell(centre(WEST)), Vector2i.ONE))
		saves.append(lighter.save_explored())
		if first == 0:
			lighter.load_explored(saves[0], 1)
			equal([lighter.get_explored_cells(0), lighter.get_explored_cells(1)], [[WEST], [WEST]])
		layer.free()
		lighter.free()


func test_sensors_are_seen_by_the_lighters_team():
	add_two_teams()
	var sensor = add_sensor(EAST)
	var entered = []
	viewers[1].sensor_entered.connect(entered.append)
	for team in [0, 7, 0]:
		lighter.team = team
		await next_frame()
		await next_frame()
		equal([sensor.is_seen(), entered], [team == 7, [sensor]])


func test_each_signal_tells_of_the_cells_that_came_into_view():
	add_two_teams()
	var news = []
	lighter.fog_changed.connect(func(): news.append([0, 7].map(lighter.get_revealed_cells)))
	await next_frame()
	await next_frame()
	equal(news, [[cells(Rect2i(0, 0, 6, 5)), cells(Rect2i(5, 0, 6, 5))]])
	equal(lighter.get_revealed_cells(), [])
	viewers[0].position = centre(EAST)
	equal(lighter.get_revealed_cells(), cells(Rect2i(6, 0, 5, 5)), "before the signal")
	await next_frame()
	equal(news.slice(1), [[cells(Rect2i(6, 0, 5, 5)), []]])
	lighter.clear_explored(7)
	await next_frame()
	equal(news.slice(2), [[[], cells(Rect2i(5, 0, 6, 5))]], "a new floor in the same place")


func test_a_wall_that_is_dug_out_of_sight_stays_on_the_map():
	add_two_teams()
	var map = TileSets.layer([], layer.tile_set)
	add_child(map)
	lighter.fog_changed.connect(
		func():
			for cell in lighter.get_revealed_cells():
				map.set_cell(cell, 0, layer.get_cell_atlas_coords(cell))
	)
	var shown = []
	for place in [WEST, EAST, EAST, WEST]:
		viewers[0].position = centre(place)
		if shown.size() == 2:
			layer.set_cell(Vector2i(0, 2), 0, TileSets.FLOOR)
		await next_frame()
		await next_frame()
		shown.append(map.get_cell_atlas_coords(Vector2i(0, 2)))
	equal(shown, [TileSets.WALL, TileSets.WALL, TileSets.WALL, TileSets.FLOOR])
