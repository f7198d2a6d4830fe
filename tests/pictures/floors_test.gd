extends "res://support/picture_case.gd"
## Floors that are shown over each other.

const Floors = preload("res://support/floors.gd")
const AMBIENTS = [Color(0.6, 0.1, 0.1), Color(0.1, 0.6, 0.1), Color(0.1, 0.1, 0.6)]

var lighters


func add_floors():
	lighters = Floors.add(stage, [TileSets.room(14), TileSets.room(10), ["", "", "  ....."]])
	for index in 3:
		lighters[index].ambient_color = AMBIENTS[index]


## Checks that the corners of each cell have the light of the highest visible floor with a tile.
func shows_highest(image):
	for cell in cells(Rect2i(0, 0, 20, 15)):
		for corner in corners(Rect2(cell * 16, Vector2.ONE * 16).grow(-0.5)):
			var shown = lighters.filter(func(it): return it.is_visible_in_tree())
			var covering = shown.filter(func(it): return has_tile(it, corner))
			var owner_there = covering[-1] if covering else shown[0]
			near(drawn(image, corner), owner_there.get_light_at(corner), 4 * LEVEL, corner)


func has_tile(of, point):
	var tile = Floors.layer_of(of).get_cell_atlas_coords(of.global_to_cell(point))
	return tile not in [Floors.HOLE, -Vector2i.ONE]


func test_the_highest_floor_with_a_tile_lights_each_point():
	add_floors()
	var middle = Floors.layer_of(lighters[1])
	var steps = [
		func(): pass,
		func(): middle.erase_cell(Vector2i(6, 6)),
		func(): middle.set_cell(Vector2i(4, 6), 0, Floors.HOLE),
		func(): middle.set_cell(Vector2i(2, 6), 0, Floors.GRATE),
		func(): middle.set_cell(Vector2i(-40, 3), 0, TileSets.FLOOR),
		func(): lighters[2].get_parent().position = Vector2(5, 90),
		func(): lighters[0].get_parent().hide(),
		func(): lighters[2].get_parent().hide(),
		func(): lighters[0].get_parent().show(),
	]
	for step in steps:
		step.call()
		shows_highest(await picture())


func test_a_lamp_on_a_hidden_floor_shows_through_its_hole_in_the_next_frame():
	add_floors()
	lighters[2].get_parent().free()
	lighters.pop_back()
	var lamp = add_light(Vector2i(3, 3), 15, Color.ORANGE, lighters[1].get_parent())
	lamp.propagation = TileLight.PROPAGATION_FLOOD
	lighter = lighters[0]
	for style in STYLES:
		lighter.style = style
		for is_visible in [true, false]:
			lighters[1].get_parent().visible = is_visible
			for tile in [TileSets.FLOOR, Floors.HOLE]:
				Floors.layer_of(lighters[1]).set_cell(Vector2i(6, 6), 0, tile)
				lamp.position.x += 4
				var image = await picture()
				if not is_visible:
					shows_light_at(image)
				var beyond = drawn(image, centre(Vector2i(11, 6)))
				equal(beyond.r > 0.65, tile == Floors.HOLE, [style, beyond])


func test_each_floor_lights_its_own_materials():
	add_floors()
	for each in lighters:
		each.blend_mode = TileLighter.BLEND_MATERIAL
		Floors.layer_of(each).material = TileLitMaterial.new()
	for _frame in 2:
		var image = await picture()
		for index in 3:
			near(
				drawn(image, centre([Vector2(11, 2), Vector2(8, 2), Vector2(3, 2)][index])),
				AMBIENTS[index],
				LEVEL
			)
	lighter = lighters[1]
	equal(lighter.get_setup_warnings().size(), 0)
	Floors.layer_of(lighter).material = Floors.layer_of(lighters[0]).material
	for _frame in 3:
		await picture()
	warns("on two visible floors")
