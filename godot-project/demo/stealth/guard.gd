extends Node2D
## Walks to and fro with a lantern. It sees only what is in its cone and is lit.

@export var patrol: Vector2

var _time: float = 0.0

@onready var _home: Vector2 = position
@onready var _head: Node2D = $Head
@onready var _lantern: TileLight = $Head/Lantern
@onready var _eyes: TileViewer = $Head/Eyes
@onready var _alarm: Label = $Alarm


func _ready() -> void:
	_head.rotation = patrol.angle()
	_eyes.sensor_entered.connect(_set_alarmed.bind(true))
	_eyes.sensor_exited.connect(_set_alarmed.bind(false))


func _process(delta: float) -> void:
	if _alarm.visible:
		return
	_time += delta * 24 / patrol.length()
	position = _home + patrol * pingpong(_time, 1)
	var heading: Vector2 = patrol if fmod(_time, 2) < 1 else -patrol
	_head.rotation = rotate_toward(_head.rotation, heading.angle(), 2.5 * delta)


func _set_alarmed(sensor: TileSensor, is_alarmed: bool) -> void:
	if sensor.get_parent() is DemoPlayer:
		_alarm.visible = is_alarmed
		_lantern.color = Color.TOMATO if is_alarmed else Color.WHEAT
