extends Node2D
## Turns the sun and the moon, lights the lamps at dusk, and lifts the roof over the player.

const HOURS_A_SECOND: float = 0.4
## How far the sun swings to each side of south, and how high it climbs.
const SWING_DEGREES: float = 75.0
const NOON_ELEVATION: float = 58.0

@export_range(0, 24) var hour: float = 16.4
## Both run from midnight to midnight.
@export var sunlight: Gradient
@export var skylight: Gradient

@onready var _lighter: TileLighter = $TileLighter
@onready var _sun: TileSun = $Sun
@onready var _windows: CanvasItem = $LitWindows
@onready var _player: Node2D = $Player


func _process(delta: float) -> void:
	hour = fmod(
		hour + delta * HOURS_A_SECOND * (8 if Input.is_action_pressed("ui_accept") else 1), 24
	)
	# The moon takes the sun's path, from 18 to 6.
	var progress: float = fmod(hour + 6, 12) / 12
	_sun.rotation_degrees = 180 + SWING_DEGREES * (2 * progress - 1)
	_sun.elevation = 8 + (NOON_ELEVATION - 8) * sin(PI * progress)
	_sun.color = sunlight.sample(hour / 24)
	_lighter.ambient_color = skylight.sample(hour / 24)
	var darkness: float = smoothstep(4.8, 5.8, absf(hour - 12))
	_windows.modulate.a = darkness
	for lamp: TileLight in get_tree().get_nodes_in_group("lamps"):
		lamp.energy = darkness
		lamp.modulate.a = darkness
		lamp.enabled = darkness > 0
	for roof: TileMapLayer in $Roofs.get_children():
		var is_under: bool = roof.get_used_rect().has_point(roof.local_to_map(_player.position))
		roof.modulate.a = move_toward(roof.modulate.a, float(not is_under), 5 * delta)
