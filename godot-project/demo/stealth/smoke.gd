extends CPUParticles2D
## A smoke bomb. Its haze ends the view of guards after two cells, but their lanterns shine through.

const RADIUS: float = 2.5
const HAZE: float = 0.5
const THROW_CELLS: int = 5

@export var lighter: TileLighter
@export var thrower: CharacterBody2D

var _cells: Array[Vector2i] = []
var _heading: Vector2 = Vector2.DOWN

@onready var _fuse: Timer = $Fuse


func _ready() -> void:
	_fuse.timeout.connect(_set_haze.bind(0))


func _physics_process(_delta: float) -> void:
	if thrower.velocity:
		_heading = thrower.velocity.normalized()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_accept") and _fuse.is_stopped():
		var cell: Vector2i = _landing_cell()
		global_position = lighter.cell_to_global(cell)
		_cells = lighter.get_visible_cells(cell, RADIUS)
		_set_haze(HAZE)
		restart()
		_fuse.start()


## The bomb flies ahead of the thrower, and drops before a wall.
func _landing_cell() -> Vector2i:
	var start: Vector2i = lighter.global_to_cell(thrower.global_position)
	var landing: Vector2i = start
	for distance: int in range(1, THROW_CELLS + 1):
		var cell: Vector2i = start + Vector2i((_heading * distance).round())
		if lighter.is_obstacle(cell):
			break
		landing = cell
	return landing


func _set_haze(haze: float) -> void:
	for cell: Vector2i in _cells:
		lighter.set_cell_haze(cell, haze)
