extends RefCounted
## Stacks of floors for tests.

const TileSets = preload("res://support/tile_sets.gd")
## An open floor with a picture, such as a grate or stairs, and one that is a hole.
const GRATE = Vector2i(5, 0)
const HOLE = Vector2i(6, 0)


static func tile_set():
	var result = TileSets.occluding()
	TileSets.paint(result, HOLE, Color.TRANSPARENT)
	TileSets.add_custom(result, "open_floor", GRATE, true)
	TileSets.data(result, HOLE).set_custom_data("open_floor", true)
	return result


## Gives the lighters, from the lowest up. Each has a parent of its own, and its layer beside it.
static func add(parent, rows_by_floor):
	var lighters = []
	for rows in rows_by_floor:
		var storey = Node2D.new()
		var lighter = TileLighter.new()
		lighter.ambient_color = Color.BLACK
		storey.add_child(TileSets.layer(rows, tile_set()), true)
		storey.add_child(lighter, true)
		parent.add_child(storey, true)
		if lighters:
			lighters[-1].floor_above = lighter
		lighters.append(lighter)
	return lighters


static func layer_of(lighter):
	return lighter.get_parent().get_child(0)
