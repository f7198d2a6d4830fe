class_name SandboxChunk
extends Node2D
## One square of the sandbox, as three tile layers. The lighter finds them, and their edits.

const SIDE: int = 32
## In the order of the bits that number a block's open sides.
const SIDES: Array[Vector2i] = [Vector2i.UP, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT]

var cells: Rect2i
var _world: Sandbox
var _lamps: Dictionary[Vector2i, bool] = {}
var _walls: TileMapLayer = TileMapLayer.new()
var _growth: TileMapLayer = TileMapLayer.new()
var _ground: TileMapLayer = TileMapLayer.new()


func _init(world: Sandbox, place: Vector2i) -> void:
	_world = world
	cells = Rect2i(place * SIDE, Vector2i(SIDE, SIDE))
	use_parent_material = true
	for layer: TileMapLayer in [_walls, _growth, _ground]:
		layer.tile_set = world.grid.tile_set
		layer.use_parent_material = true
		layer.z_index = get_child_count() - 3
		add_child(layer)
	paint(cells)


## Sets the tiles of `area`, which lies in this chunk.
func paint(area: Rect2i) -> void:
	var kinds: Dictionary[Vector2i, Vector2i] = {}
	var depths: Dictionary[Vector2i, int] = {}
	for x: int in range(area.position.x - 1, area.end.x + 1):
		var surface: int = _world.land.surface(x)
		# Caves stay dark while the ground above them is not loaded.
		_world.lighter.set_sky_floor(x, surface + 12)
		for y: int in range(area.position.y - 1, area.end.y + 1):
			var cell: Vector2i = Vector2i(x, y)
			depths[cell] = y - surface
			kinds[cell] = _world.edits.get(cell, _world.land.ground(cell, y - surface))
	for cell: Vector2i in kinds:
		if area.has_point(cell):
			_paint_cell(cell, kinds, depths)


## Takes its lamps with it.
func unload() -> void:
	for cell: Vector2i in _lamps:
		_world.lighter.remove_lamp(cell)
	queue_free()


func _paint_cell(
	cell: Vector2i, kinds: Dictionary[Vector2i, Vector2i], depths: Dictionary[Vector2i, int]
) -> void:
	var kind: Vector2i = kinds[cell]
	var look: Vector2i = Vector2i(hash(cell) & 16, 0)
	var wall: Vector2i = _world.land.back_wall(cell, depths[cell])
	var growth: Vector2i = SandboxKinds.NOTHING
	if wall != SandboxKinds.NOTHING:
		wall += look
		for side: int in 4:
			wall.x += int(depths[cell + SIDES[side]] < 2) << side
	if SandboxKinds.is_block(kind):
		kind += look
		for side: int in 4:
			kind.x += int(not SandboxKinds.is_block(kinds[cell + SIDES[side]])) << side
	elif kind in [SandboxKinds.LAVA, SandboxKinds.WATER]:
		kind.x += int(kinds[cell + Vector2i.UP] != SandboxKinds.NOTHING)
	elif kind == SandboxKinds.TORCH:
		growth = kind
		kind = SandboxKinds.NOTHING
	elif cell not in _world.edits:
		growth = _world.land.growth(
			cell, depths[cell], kinds[cell + Vector2i.UP], kinds[cell + Vector2i.DOWN]
		)
	var lamp: Color = SandboxKinds.LAMPS.get(
		growth if kind == SandboxKinds.NOTHING else kind, Color(0, 0, 0, 0)
	)
	if lamp.a > 0 or cell in _lamps:
		_lamps[cell] = true
		_world.lighter.set_lamp(cell, roundi(lamp.a), lamp)
	_walls.set_cell(cell, 0, wall)
	_growth.set_cell(cell, 0, growth)
	_ground.set_cell(cell, 0, kind)
