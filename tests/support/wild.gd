extends Node
## Makes up arguments: most that a game could pass, and some that none should.

const INTEGERS = [-1, 255, 256, 1000001, 2147483647, -2147483648, 1 << 62, -(1 << 63)]
const FLOATS = [NAN, INF, -INF, -1.0, 0.0, 1e-40, 1e30, 1024.5, 360.0]
const CELLS = [1000000, -1000000, 1000001, 2147483647, -2147483648, 32768]

## The lights from `create_light`.
var ids = []
## While it is, callbacks do nothing.
var is_calm = false
var _test
var _objects = {}
var _cells = {}
var _depth = 0


func _init(test):
	_test = test


func adopt(nodes, layer, lighter):
	var dead = TileMapLayer.new()
	dead.free()
	var gradient = GradientTexture2D.new()
	gradient.gradient = Gradient.new()
	var curve = Curve.new()
	curve.add_point(Vector2(0, 1))
	var image = ImageTexture.new()
	_objects = {
		"TileMapLayer": [layer, layer, null, dead],
		"TileLighter": [lighter, null, null, dead],
		"Texture2D": [null, null, null, gradient, image],
		"Viewport": [_test.get_viewport(), null],
		"Curve": [null, curve, Curve.new()],
		"Material": [null, TileLitMaterial.new(), CanvasItemMaterial.new()],
	}
	for node in nodes:
		for each in ClassDB.class_get_signal_list(node.get_class(), true):
			if not node.is_connected(each.name, call_back):
				node.connect(each.name, call_back)


## Calls the API from within the API.
func call_back(_argument = null):
	if not is_calm and _depth < 3 and randf() < 0.3:
		_depth += 1
		_test.act()
		_depth -= 1
	return randi() % 6


## Takes back all that calls have set and that a scene does not save.
func undo_calls(lighter):
	lighter.clear_obstacles()
	lighter.clear_obstacles_canvas()
	for id in ids:
		lighter.free_light(id)
	for each in _cells:
		lighter.set_cell_open(each, false)
		lighter.set_cell_filter(each, Color.WHITE)
		lighter.set_cell_height(each, 0)
		lighter.set_cell_indoors(each, false)
		lighter.set_cell_haze(each, 0)
		lighter.set_floor_open(each, false)
		lighter.remove_lamp(each)
	for x in range(-300, 300):
		lighter.set_sky_floor(x, 1000000)
	ids.clear()
	_cells.clear()


func cell(is_wild):
	var result = Vector2i(randi() % 24, randi() % 24)
	if is_wild:
		result[randi() % 2] = CELLS.pick_random()
	_cells[result] = true
	return result


func position(is_wild):
	var result = Vector2(randf(), randf()) * 384 if randf() < 0.7 else Vector2(cell(false) * 16)
	if is_wild:
		result[randi() % 2] = FLOATS.pick_random()
	return result


func value_for(argument, method):
	var is_wild = randf() < 0.12
	if argument.name == "id" and ids and not is_wild:
		return ids.pick_random()
	var makers = {
		TYPE_BOOL: func(): return randf() < 0.7,
		TYPE_INT: _integer.bind(is_wild, method),
		TYPE_FLOAT: _float.bind(is_wild, [1, 1, 12, 12, 40].pick_random()),
		TYPE_VECTOR2: position.bind(is_wild),
		TYPE_VECTOR2I: cell.bind(is_wild),
		TYPE_RECT2I: func(): return Rect2i(cell(is_wild), cell(randf() < 0.1) - Vector2i.ONE),
		TYPE_COLOR: func(): return Color(_float(is_wild, 1), randf(), randf()),
		TYPE_OBJECT: func(): return _objects[str(argument.class_name)].pick_random(),
		TYPE_CALLABLE: [call_back, call_back, Callable(), _nothing, str, exp].pick_random,
		TYPE_ARRAY: _array.bind(is_wild, method),
		TYPE_PACKED_BYTE_ARRAY: _bytes.bind(is_wild),
		TYPE_PACKED_INT64_ARRAY: func(): return PackedInt64Array(ids.slice(0, 1 + randi() % 2)),
		TYPE_PACKED_VECTOR2_ARRAY: func(): return [position(false), position(is_wild)],
	}
	return makers[argument.type].call()


func _nothing():
	pass


func _float(is_wild, most):
	return FLOATS.pick_random() if is_wild else randf() * most


func _integer(is_wild, method):
	if is_wild:
		return INTEGERS.pick_random()
	return 16 if method == "set_cell_size" else randi() % [3, 20].pick_random()


func _array(is_wild, method):
	if method == "set_tile_layers":
		var layers: Array[TileMapLayer] = []
		layers.assign(_objects.TileMapLayer.slice(randi() % 4, 3))
		return layers
	return [cell(false), cell(is_wild), null if is_wild else cell(false)]


func _bytes(is_wild):
	var bytes = _test.lighter.save_explored()
	if is_wild:
		bytes[randi() % bytes.size()] = randi() % 256
	return bytes
