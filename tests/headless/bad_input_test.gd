extends "res://support/test_case.gd"
## Each bad call logs one error that names the method and the value, and changes nothing.

const HERE = Vector2i.ZERO
const FAR = Vector2i(1000001, -2147483648)


func test_calls():
	add_lighter()
	var bad_calls = [
		["add_obstacle", [FAR], "cell is (1000001, -2147483648), but"],
		["add_obstacles", [[HERE, FAR]], "cell is"],
		["add_obstacles", [[HERE, "wall"]], "cells holds wall"],
		["remove_obstacle", [FAR], "cell is"],
		["set_cell_open", [FAR, true], "cell is"],
		["set_cell_height", [HERE, NAN], "height is NaN"],
		["set_cell_height", [FAR, 1], "cell is"],
		["set_cell_indoors", [FAR, true], "cell is"],
		["is_obstacle", [FAR], "cell is"],
		["cell2pixel", [FAR], "cell is"],
		["cell_to_global", [FAR], "cell is"],
		["pixel2cell", [Vector2(NAN, 0)], "position is"],
		["global_to_cell", [Vector2(0, 1e20)], "position is"],
		["add_circle_lighter", [HERE, 4, Color(NAN, 0, 0)], "color is (NaN"],
		["add_shaped_lighter", [HERE, 4, Callable()], "row_width is not valid"],
		["add_shaped_lighter", [HERE, 4, func(_y): return "wide"], "row_width(0) is wide"],
		["add_shaped_lighter", [HERE, 4, func(y): return INF if y else 2], "row_width(1) is inf"],
		["add_shaped_lighter", [HERE, 4, func(_y): return NAN], "row_width(0) is nan"],
		["light_cell", [HERE, -1], "brightness is -1, but must be from 0 to 1024"],
		["fill_cell", [HERE, Color(1, 1, 1, 7)], "alpha is 7"],
		["get_cell_light", [FAR], "cell is"],
		["get_cell_brightness", [FAR], "cell is"],
		["has_line_of_sight", [HERE, FAR], "cell is"],
		["get_light_at", [Vector2(INF, 0)], "position is"],
		["add_lit_material", [ShaderMaterial.new()], "material must be"],
		["add_tile_layer", [null], "layer is null"],
		["set_cell_filter", [HERE, Color(2, 0, 0)], "color is (2, 0, 0), but each channel must be"],
		["create_light", [Vector2(NAN, 0), 4], "position is"],
		["move_light", [0, Vector2.ZERO], "id is 0"],
		["move_lights", [[1], []], "there are 1 ids and 0 positions"],
		["set_light_color", [-1, Color.RED], "id is -1"],
		["set_light_radius", [1 << 24, 3], "id is"],
		["free_light", [7], "id is 7"],
		["set_lamp", [HERE, 256], "force is 256"],
		["set_lamp", [FAR, 5], "cell is"],
		["remove_lamp", [FAR], "cell is"],
		["get_flood_level", [FAR], "cell is"],
		["set_sky_floor", [1 << 32, 0], "x is"],
		["get_cell_visibility", [FAR], "cell is"],
		["reveal", [Rect2i(0, 0, 999999, 999999)], "rect is too large"],
		["refresh_tiles", [Rect2i(0, 0, -1, 1)], "rect has the size"],
	]
	for radius in [-1, NAN, 2147483647, 1024.5]:
		bad_calls.append(["get_visible_cells", [HERE, radius], "radius is"])
		bad_calls.append(["create_light", [Vector2.ZERO, radius], "radius is"])
		bad_calls.append(["add_circle_lighter", [HERE, radius], "distance is"])
		bad_calls.append(["add_shaped_lighter", [HERE, radius, absf], "distance is"])
	for bad in bad_calls:
		expect_error("TileLighter.%s: %s" % [bad[0], bad[2]])
		lighter.callv(bad[0], bad[1])
	equal(lighter.get_obstacles() + lighter.get_explored_cells(), [])
	equal(brightness(0, 0), 0.0)


func test_properties():
	var nodes = [add_lighter(), add_light(HERE), add_round(Vector2i(0, 9), 4)]
	nodes += [add_viewer(HERE), add_sensor(HERE), TileLitMaterial.new()]
	nodes.append(TileSun.new())
	nodes[-1].hide()
	add_child(nodes[-1])
	for node in nodes:
		for property in ClassDB.class_get_property_list(node.get_class(), true):
			var wild = {
				TYPE_INT: [-(1 << 40), 1 << 62],
				TYPE_FLOAT: [NAN, INF, -1e9],
				TYPE_COLOR: [Color(0, -1, 0), Color(INF, 0, 0)],
			}
			for value in wild.get(property.type, []):
				var before = node.get(property.name)
				expect_error("%s.%s: " % [node.get_class(), property.name])
				node.set(property.name, value)
				equal(node.get(property.name), before, property.name)
	equal(brightness(4, 0), 0.5)
