extends "res://bench/bench.gd"
## Every method and property from a script, on a usual scene and one ten times as large, beside the
## same on a tiny one. Light is worked out late, so an edit is timed with a query of its cell.

## The side, and the number of lights.
const SCENES = {"tiny": [20, 2], "usual": [128, 100], "large": [405, 1000]}
const TURNS = 64

var _lighter
var _nodes
var _cells
var _ids
var _saved


func _initialize():
	await process_frame
	_build(SCENES.tiny)
	var classes = _nodes.map(func(node): return node.get_class())
	for index in classes.size():
		for method in ClassDB.class_get_method_list(classes[index], true):
			var title = "%s.%s" % [classes[index], method.name]
			if method.name[0] == "_" or not wants(title) or _is_getter(_nodes[index], method.name):
				continue
			var times = {}
			for scene in SCENES:
				_lighter.get_parent().free()
				_build(SCENES[scene])
				await process_frame
				times[scene] = _time_method(_nodes[index], method)
			for scene in ["usual", "large"]:
				report("%s, %s" % [title, scene], times[scene], "on a tiny scene", times.tiny)
	quit()


func _build(scene):
	var size = Vector2i.ONE * scene[0]
	var count = scene[1]
	_lighter = add_level(size, rooms(size), true)
	_cells = open_cells(size, maxi(count, TURNS))
	_ids = PackedInt64Array()
	for index in count:
		_ids.append(_lighter.create_light(_lighter.cell_to_global(_cells[index]), 8))
		if index % 4 == 0:
			_lighter.set_lamp(_cells[index], 12)
	_lighter.reveal(Rect2i(Vector2i.ZERO, size))
	_saved = _lighter.save_explored()
	_nodes = [
		_lighter, TileLight.new(), TileRoundOccluder.new(), TileViewer.new(), TileSensor.new()
	]
	for node in _nodes.slice(1):
		node.position = _lighter.cell_to_global(_cells[0])
		_lighter.add_child(node)
	_nodes.append(TileLitMaterial.new())


func _is_getter(node, method):
	return method.trim_prefix("get_") != method and method.trim_prefix("get_") in node


func _time_method(node, method):
	var property = method.name.trim_prefix("set_") if method.name.begins_with("set_") else ""
	var before = node.get(property)
	var is_query = method.return.type != TYPE_NIL
	var times = []
	for turn in TURNS:
		var cell = _cells[turn if node == _lighter else 0]
		var arguments = method.args.map(_argument.bind(method.name, cell, turn))
		if property in node:
			arguments = [before if turn % 2 else _other_than(before)]
		# The clock is too coarse for one short call.
		var repeats = 16 if is_query and method.name != "create_light" else 1
		_lighter.get_cell_light(cell)
		var start = Time.get_ticks_usec()
		for repeat in repeats:
			node.callv(method.name, arguments)
		if not is_query:
			_lighter.get_cell_light(cell)
		times.append(1000.0 * (Time.get_ticks_usec() - start) / repeats)
	return maxf(times.reduce(func(sum, it): return sum + it) / TURNS, 1)


func _other_than(value):
	match typeof(value):
		TYPE_BOOL:
			return not value
		TYPE_INT:
			return value + 1
		TYPE_FLOAT:
			return value / 2 + 0.25
		TYPE_COLOR:
			return value.lerp(Color.RED, 0.5)
	return value


func _argument(argument, method, cell, turn):
	var position = _lighter.cell_to_global(cell)
	if argument.name == "id":
		return (
			_lighter.create_light(position, 8)
			if method == "free_light"
			else _ids[turn % _ids.size()]
		)
	var by_name = {
		"to_cell": cell + Vector2i(9, 4),
		"ids": _ids,
		"positions":
		centres(_cells.slice(0, _ids.size())) if argument.name == "positions" else null,
		"bytes": _saved,
		"brightness": 0.5,
		"x": cell.x,
		"layer": _lighter.get_parent(),
		"material": _nodes[-1],
	}
	var by_type = {
		TYPE_BOOL: true,
		TYPE_INT: 12,
		TYPE_FLOAT: 9.0,
		TYPE_VECTOR2: position + Vector2(turn % 3, 0),
		TYPE_VECTOR2I: cell,
		TYPE_RECT2I: Rect2i(cell, Vector2i(8, 8)),
		TYPE_COLOR: Color(1, 0.5, 0.25),
		TYPE_CALLABLE: func(y): return 9 - y,
		TYPE_ARRAY: range(8).map(func(x): return cell + Vector2i(x, 1)),
	}
	return by_name.get(argument.name, by_type.get(argument.type))
