extends ProgressBar
## Shows how brightly the thief is lit.

@export var sensor: TileSensor


func _ready() -> void:
	sensor.lit.connect(set_self_modulate.bind(Color.GOLD))
	sensor.unlit.connect(set_self_modulate.bind(Color.WHITE))


func _process(_delta: float) -> void:
	value = sensor.get_brightness()
