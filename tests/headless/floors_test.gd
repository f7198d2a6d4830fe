extends "res://support/test_case.gd"
## Lighters that are linked into floors.

const Floors = preload("res://support/floors.gd")
const STAIRS = Vector2i(5, 2)
const LAMP = Vector2i(2, 2)

var lighters


func add_rooms(count):
	lighters = Floors.add(self, range(count).map(func(_it): return TileSets.room(9)))


func levels(cell = LAMP):
	return lighters.map(func(it): return it.get_flood_level(cell) if is_instance_valid(it) else -1)


func add_lamp(cell, parent):
	var lamp = add_light(cell, 15, Color.WHITE, parent)
	lamp.propagation = TileLight.PROPAGATION_FLOOD
	return lamp


func test_light_passes_where_the_upper_floor_is_open():
	add_rooms(3)
	lighters[1].set_lamp(LAMP, 15)
	equal(levels(), [0, 15, 0])
	lighters[1].set_floor_open(STAIRS, true)
	equal(levels(), [8, 15, 0])
	Floors.layer_of(lighters[2]).set_cell(STAIRS, 0, Floors.GRATE)
	await next_frame()
	equal(levels(), [8, 15, 8])
	lighters[2].open_floor = true
	equal(levels(), [8, 15, 14])
	lighters[0].add_obstacle(STAIRS)
	equal(levels(), [0, 15, 14])
	equal(lighters[0].get_flood_level(STAIRS), 11, "the top of a block")
	lighters[1].remove_lamp(LAMP)
	equal(levels(), [0, 0, 0])


func test_a_floor_sees_tile_edits_on_floors_that_nobody_asks():
	add_rooms(4)
	for each in lighters:
		each.set_floor_open(STAIRS, true)
	lighters[0].set_lamp(LAMP, 15)
	equal(lighters[3].get_flood_level(STAIRS), 9)
	Floors.layer_of(lighters[1]).set_cell(STAIRS, 0, TileSets.WALL)
	lighters[3].force_update()
	equal(lighters[3].get_flood_level(STAIRS), 0)
	for each in lighters.slice(1):
		Floors.layer_of(each).set_cell(LAMP, 0, Floors.HOLE)
	await next_frame()
	equal(lighters[3].get_flood_level(LAMP), 12)


func test_a_lamp_node_shines_from_a_hidden_floor_unless_it_is_hidden_itself():
	add_rooms(2)
	lighters[1].open_floor = true
	var holder = Node2D.new()
	lighters[1].get_parent().add_child(holder)
	var lamp = add_lamp(LAMP, holder)
	lighters[1].get_parent().hide()
	equal(levels(), [14, 15])
	lamp.position = centre(STAIRS)
	equal(levels(), [11, 12])
	for node in [holder, lamp]:
		for is_visible in [false, true]:
			node.visible = is_visible
			await next_frame()
			equal(levels(), [11, 12] if is_visible else [0, 0])
	lighters[0].floor_above = null
	equal(levels(), [0, 0], "with no link")


func test_a_node_on_no_floor_goes_with_the_highest_that_is_shown():
	add_rooms(3)
	add_lamp(LAMP, self)
	equal(levels(), [0, 0, 15])
	lighters[2].get_parent().hide()
	equal(levels(), [0, 15, 0])


func test_an_occluder_blocks_on_its_own_floor_even_while_that_is_hidden():
	add_rooms(2)
	var door = add_occluder(corners(Rect2(64, 0, 16, 144)))
	door.reparent(lighters[1].get_parent())
	for each in lighters:
		each.set_lamp(LAMP, 15)
	equal(levels(STAIRS), [12, 0])
	lighters[1].get_parent().hide()
	await next_frame()
	equal(levels(STAIRS), [12, 0])
	door.hide()
	await next_frame()
	equal(levels(STAIRS), [12, 12])


func test_a_floor_leaves_the_layers_of_one_that_is_nested_in_it():
	add_rooms(2)
	Floors.layer_of(lighters[1]).set_cell(STAIRS, 0, TileSets.WALL)
	lighters[1].get_parent().reparent(lighters[0].get_parent())
	equal(lighters.map(func(it): return it.is_obstacle(STAIRS)), [false, true])


func test_floors_can_be_removed_freed_and_reordered():
	add_rooms(4)
	for each in lighters:
		each.open_floor = true
	lighters[0].set_lamp(LAMP, 15)
	equal(levels(), [15, 14, 13, 12])
	lighters[0].floor_above = lighters[2]
	equal(levels(), [15, 0, 14, 13], "the newer link holds")
	lighter = lighters[1]
	warns("has the same one")
	lighters[3].floor_above = null
	lighters[1].floor_above = lighters[3]
	lighters[2].floor_above = lighters[1]
	equal(levels(), [15, 13, 14, 12])
	equal(lighter.get_setup_warnings().size(), 0)
	var storey = lighters[1].get_parent()
	remove_child(storey)
	equal(levels(), [15, 0, 14, 0])
	add_child(storey)
	equal(levels(), [15, 13, 14, 12])
	lighters[2].get_parent().free()
	equal(levels(), [15, 0, -1, 0])
	equal(lighters[0].floor_above, null)


func test_a_circle_is_refused():
	add_rooms(3)
	lighters[1].open_floor = true
	lighters[0].set_lamp(LAMP, 15)
	for index in 3:
		expect_error("in a circle")
		lighters[2].floor_above = lighters[index]
	equal(lighters[2].floor_above, null)
	equal(levels(), [15, 14, 0])


func test_links_are_saved_and_work_outside_the_tree():
	var root = Node2D.new()
	Floors.add(root, [[], []])[1].open_floor = true
	for node in root.find_children("*", "", true, false):
		node.owner = root
	var scene = PackedScene.new()
	scene.pack(root)
	for copy in [scene.instantiate(), root.duplicate(), root]:
		lighters = copy.get_children().map(func(it): return it.get_child(1))
		lighters[0].set_lamp(LAMP, 15)
		equal(levels(), [15, 14])
		copy.free()


func test_a_sensor_ignores_its_own_lamp_but_not_that_of_another_floor():
	add_rooms(2)
	lighters[1].open_floor = true
	lighters[0].set_lamp(LAMP, 10)
	var sensor = add_sensor(LAMP)
	sensor.ignore_own_lights = true
	add_lamp(Vector2(-0.5, -0.5), sensor.get_parent())
	near(sensor.get_brightness(), 9 / 15.0)
	equal(levels(), [14, 15])


func test_mistakes_get_a_warning():
	add_rooms(2)
	lighter = lighters[1]
	equal(lighter.get_setup_warnings().size(), 0)
	Floors.layer_of(lighter).tile_set = TileSets.isometric(0, 0)
	warns("another Tile Shape")
	lighter.reparent(lighters[0].get_parent())
	warns("same parent")


func test_random_edits_equal_a_search_of_six_neighbours():
	seed(3)
	add_rooms(4)
	var inside = cells(Rect2i(1, 1, 7, 7))
	var lamps = {}
	for step in 150:
		var place = [randi() % 4, inside.pick_random()]
		var tiles = [TileSets.WALL, TileSets.FLOOR, Floors.GRATE]
		if randf() < 0.8:
			Floors.layer_of(lighters[place[0]]).set_cell(place[1], 0, tiles.pick_random())
		elif lamps.size() < 3:
			lamps[place] = add_lamp(place[1], lighters[place[0]].get_parent())
		else:
			lamps[lamps.keys()[0]].free()
			lamps.erase(lamps.keys()[0])
		lighters.pick_random().get_parent().visible = randf() < 0.5
		await next_frame()
		var expected = search(lamps.keys())
		var asked = randi() % 4
		for cell in inside.filter(func(it): return tile_at([asked, it]) != TileSets.WALL):
			equal(lighters[asked].get_flood_level(cell), expected.get([asked, cell], 0), step)


func tile_at(place):
	return Floors.layer_of(lighters[place[0]]).get_cell_atlas_coords(place[1])


func search(lamps):
	var found = {}
	for place in lamps:
		found[place] = 15
	var queue = lamps.duplicate()
	while queue:
		var from = queue.pop_front()
		var ways = [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN].map(
			func(it): return [from[0], from[1] + it]
		)
		for other in [from[0] - 1, from[0] + 1].filter(func(it): return it in range(4)):
			if tile_at([maxi(other, from[0]), from[1]]) == Floors.GRATE:
				ways.append([other, from[1]])
		for to in ways:
			if to not in found and found[from] > 1 and tile_at(to) != TileSets.WALL:
				found[to] = found[from] - 1
				queue.append(to)
	return found


func test_workers_ask_every_floor_while_the_main_thread_edits():
	add_rooms(3)
	for each in lighters:
		each.open_floor = true
	lighters[0].set_lamp(LAMP, 15)
	equal(levels(), [15, 14, 13])
	var answers = [{}, {}, {}]
	var ask = func(index):
		for _turn in 3000:
			answers[index][lighters[index].get_flood_level(LAMP)] = true
	var task = WorkerThreadPool.add_group_task(ask, 3)
	while not WorkerThreadPool.is_group_task_completed(task):
		lighters.pick_random().set_lamp(STAIRS, randi() % 8)
		equal(levels(), [15, 14, 13])
	WorkerThreadPool.wait_for_group_task_completion(task)
	equal(answers.map(func(it): return it.keys()), [[15], [14], [13]])
