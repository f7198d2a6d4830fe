extends "res://support/test_case.gd"
## Random calls across the whole API, with wild values, while the tree is shuffled. Afterwards the
## light must be that of a scene that is built fresh in the same state.

const Wild = preload("res://support/wild.gd")
const Options = preload("res://support/options.gd")
const CALLS_A_CHECK = 2500
const CLASSES = [
	"TileLight", "TileLight", "TileSun", "TileRoundOccluder", "TileViewer", "TileSensor"
]
const AREA = Rect2i(-4, -4, 32, 32)
## Ours, and the bindings' for a freed node.
const REFUSALS = [
	"ERROR: Tile",
	"WARNING: TileLighter: ",
	"Error calling method from 'callv'",
	"_tile_layer()",
	"::set_lighter()",
	"::set_floor_above()",
]

var _wild
var _level
var _lit_checks = 0


func test_a_hundred_thousand_wild_calls():
	await _play(100000, TileSet.TILE_SHAPE_SQUARE)


func test_wild_calls_on_hexagons():
	await _play(40000, TileSet.TILE_SHAPE_HEXAGON)


func _play(calls, shape):
	for refusal in REFUSALS:
		printerr("ALLOW: ", refusal)
	seed(Options.read("seed", "1").to_int())
	var orphans = Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT)
	var objects = Performance.get_monitor(Performance.OBJECT_COUNT)
	_wild = Wild.new(self)
	_build(shape)
	for call_number in calls:
		act()
		if call_number % 100 == 0:
			await _shuffle()
			await next_frame()
		if (call_number + 1) % CALLS_A_CHECK == 0:
			await _compare_with_fresh(call_number)
	var is_enough = _lit_checks > calls / CALLS_A_CHECK / 2
	check(is_enough, "only %d comparisons had any light to compare" % _lit_checks)
	_level.free()
	_wild.free()
	await next_frame()
	equal(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT), orphans, "orphans")
	near(Performance.get_monitor(Performance.OBJECT_COUNT), objects, 8, "objects")


## One call or one assignment. Callables and signal handlers come back here.
func act():
	var node = lighter if randf() < 0.6 else _members().pick_random()
	if randf() < 0.08:
		_edit_level()
		return
	var methods = ClassDB.class_get_method_list(node.get_class(), true)
	var method = methods.filter(func(it): return it.name[0] != "_").pick_random()
	var arguments = method.args.map(_wild.value_for.bind(method.name))
	var result = node.callv(method.name, arguments)
	if method.name == "create_light" and result:
		_wild.ids.append(result)


func _members():
	return _level.get_node("Members").find_children("*", "", true, false).filter(
		func(it): return it.get_class() in CLASSES
	)


func _build(shape):
	_level = Node2D.new()
	add_child(_level)
	var tile_set = TileSets.occluding()
	if shape != TileSet.TILE_SHAPE_SQUARE:
		tile_set = TileSets.six_sided(shape, TileSet.TILE_LAYOUT_STAIRS_RIGHT)
	TileSets.add_custom(tile_set, "haze", TileSets.POST, 0.5)
	TileSets.add_custom(tile_set, "light_filter", Vector2i(5, 0), Color(1, 0.5, 0.5))
	TileSets.add_custom(tile_set, "light_emission", Vector2i(6, 0), Color(0.5, 0.25, 0))
	layer = TileSets.layer(TileSets.room(24), tile_set)
	stage = Node2D.new()
	var occluder = add_occluder(corners(Rect2(0, 0, 40, 24)))
	for part in [
		[layer, "Tiles"], [TileLighter.new(), "Lighter"], [stage, "Members"], [occluder, "Door"]
	]:
		part[0].name = part[1]
		if not part[0].get_parent():
			_level.add_child(part[0])
	for index in 15:
		stage.add_child(ClassDB.instantiate(CLASSES[index % CLASSES.size()]), true)
	_adopt(_level)


func _adopt(level):
	_level = level
	layer = level.get_node("Tiles")
	lighter = level.get_node("Lighter")
	_wild.adopt([lighter] + _members(), layer, lighter)


func _edit_level():
	var node = _level.get_node("Members").find_children("*", "", true, false).pick_random()
	match randi() % 8:
		0:
			node.visible = randf() < 0.8
		1:
			node.rotation = randf() * TAU
		2:
			node.scale = [Vector2.ONE, Vector2(-1, 1), Vector2(0.5, 2)].pick_random()
		3, 4:
			node.position = _wild.position(false)
		_:
			var tile = Vector2i(randi() % 7, 0)
			layer.set_cell(_wild.cell(false), 0, tile, (randi() % 8) << 12)


func _shuffle():
	var node = _members().pick_random()
	var parent = (_members() + [_level.get_node("Members")]).pick_random()
	match randi() % 40:
		0:
			_replace_level(_level.duplicate())
		1, 2:
			_replace_level(await _saved_copy())
		3, 4:
			remove_child(_level)
			for turn in 20:
				act()
			add_child(_level)
		5, 6:
			_level.position = Vector2(randi() % 64, randi() % 64)
		7, 8, 9, 10:
			if node.get_child_count() == 0:
				parent = _level.get_node("Members")
				parent.add_child(node.duplicate(), true)
				node.free()
				_adopt(_level)
		var choice when choice < 25 and node != parent and not node.is_ancestor_of(parent):
			node.reparent(parent, false)


func _replace_level(copy):
	add_child(copy)
	_level.free()
	_adopt(copy)


## Saved to a file, and loaded on a thread.
func _saved_copy():
	for node in _level.find_children("*", "", true, false):
		node.owner = _level
	var scene = PackedScene.new()
	scene.pack(_level)
	ResourceSaver.save(scene, "res://wild.tscn")
	# The thread takes any number of frames, and the calls must not depend on that.
	var was_calm = _wild.is_calm
	_wild.is_calm = true
	var thread = Thread.new()
	thread.start(func(): return ResourceLoader.load("res://wild.tscn", "", 0).instantiate())
	while thread.is_alive():
		await next_frame()
	var copy = thread.wait_to_finish()
	_wild.is_calm = was_calm
	copy.scene_file_path = ""
	return copy


func _compare_with_fresh(call_number):
	_wild.is_calm = true
	if layer.tile_set.tile_shape != TileSet.TILE_SHAPE_SQUARE:
		# A lighter keeps the grid of a layer that it has lost, and a fresh one would have squares.
		lighter.tile_layers = Array([layer], TYPE_OBJECT, "TileMapLayer", null)
	_wild.undo_calls(lighter)
	_level.propagate_call("set_flicker", [0])
	await next_frame()
	var worn = _read()
	_lit_checks += int(worn.slice(0, AREA.get_area()).count(worn[0]) < AREA.get_area() - 50)
	var world = SubViewport.new()
	add_child(world)
	var old = _level
	# A file would round the numbers, which can move the edge of a band or of a texel.
	var copy = _level.duplicate()
	world.add_child(copy)
	lighter = copy.get_node("Lighter")
	var fresh = _read()
	for index in worn.size():
		near(worn[index], fresh[index], 1e-4 * (1 + fresh[index].r), [call_number, index])
	world.free()
	_adopt(old)
	_wild.is_calm = false


func _read():
	lighter.refresh_tiles()
	var light_at = func(cell):
		return lighter.get_light_at(lighter.cell_to_global(cell) + Vector2(0.3, 0.1))
	return cells(AREA).map(lighter.get_cell_light) + cells(AREA).map(light_at)
