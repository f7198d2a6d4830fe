extends Node2D
## An endless side view. Chunks are tile layers that come and go around the player.

const CHUNK: int = 32
const GRASS: Vector2i = Vector2i(0, 5)
const SOIL: Vector2i = Vector2i(1, 5)
const ROCK: Vector2i = Vector2i(2, 5)
const ORE: Vector2i = Vector2i(3, 5)
const LAVA: Vector2i = Vector2i(4, 5)
const BACK: Vector2i = Vector2i(6, 5)
const TORCH: Vector2i = Vector2i(3, 3)
const NOTHING: Vector2i = Vector2i(-1, -1)

@export var daylight: Gradient
@export var seconds_a_day: float = 60.0

var _noise: FastNoiseLite = FastNoiseLite.new()
var _layers: Dictionary[Vector2i, TileMapLayer] = {}
## What the player has changed, which outlives its chunk.
var _edits: Dictionary[Vector2i, Vector2i] = {}
var _time: float = 0.0

## It has no tiles. As the first layer, it gives the cells their numbers.
@onready var _chunks: TileMapLayer = $Chunks
@onready var _lighter: TileLighter = $TileLighter
@onready var _player: Node2D = $Player
@onready var _sky: Control = $Backdrop/Sky


func _process(delta: float) -> void:
	_time += delta / seconds_a_day
	_lighter.sky_color = daylight.sample(fmod(_time, 1))
	_sky.modulate = _lighter.sky_color
	var middle: Vector2i = _chunk_of(_lighter.global_to_cell(_player.position))
	var wanted: Rect2i = Rect2i(middle - Vector2i(2, 1), Vector2i(5, 3))
	for chunk: Vector2i in _layers.keys():
		if not wanted.grow(1).has_point(chunk):
			_layers[chunk].queue_free()
			_layers.erase(chunk)
	for index: int in wanted.get_area():
		var chunk: Vector2i = wanted.position + Vector2i(index % 5, floori(index / 5.0))
		if chunk not in _layers:
			_load(chunk)


func _unhandled_input(event: InputEvent) -> void:
	var mouse: InputEventMouse = event as InputEventMouse
	var cell: Vector2i = _lighter.global_to_cell(get_global_mouse_position())
	if mouse and mouse.button_mask & MOUSE_BUTTON_MASK_LEFT:
		_edit(cell, SOIL)
	elif mouse and mouse.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		_edit(cell, NOTHING)
	elif event.is_action_pressed("ui_accept"):
		_edit(_lighter.global_to_cell(_player.position), TORCH)


func _edit(cell: Vector2i, tile: Vector2i) -> void:
	_edits[cell] = tile
	if _chunk_of(cell) in _layers:
		_layers[_chunk_of(cell)].set_cell(cell - _chunk_of(cell) * CHUNK, 0, tile)
	_lighter.set_lamp(cell, 14 if tile == TORCH else 0, Color(1, 0.9, 0.7))


func _load(chunk: Vector2i) -> void:
	var back: TileMapLayer = _new_layer()
	var front: TileMapLayer = _new_layer()
	back.show_behind_parent = true
	front.position = chunk * CHUNK * 16
	for x: int in CHUNK:
		var column: int = chunk.x * CHUNK + x
		var surface: int = roundi(_noise.get_noise_1d(column * 1.5) * 9)
		# Caves stay dark while the ground above them is not loaded.
		_lighter.set_sky_floor(column, surface + 12)
		for y: int in CHUNK:
			var cell: Vector2i = Vector2i(column, chunk.y * CHUNK + y)
			front.set_cell(Vector2i(x, y), 0, _edits.get(cell, _natural_tile(cell, surface)))
			back.set_cell(Vector2i(x, y), 0, BACK if cell.y > surface else NOTHING)
	front.add_child(back)
	_chunks.add_child(front)
	_layers[chunk] = front


func _natural_tile(cell: Vector2i, surface: int) -> Vector2i:
	var depth: int = cell.y - surface
	var is_cave: bool = absf(_noise.get_noise_2d(cell.x * 2.4, cell.y * 3.6 + 40)) < 0.1
	if depth < 0 or is_cave:
		return LAVA if is_cave and cell.y % 48 in range(20, 24) else NOTHING
	if depth < 6:
		return SOIL if depth > 0 else GRASS
	return ORE if _noise.get_noise_2d(cell.x * 17, cell.y * 17) > 0.6 else ROCK


func _new_layer() -> TileMapLayer:
	var layer: TileMapLayer = TileMapLayer.new()
	layer.tile_set = _chunks.tile_set
	layer.material = material
	return layer


func _chunk_of(cell: Vector2i) -> Vector2i:
	return Vector2i((Vector2(cell) / CHUNK).floor())
