extends CheckButton
## Turns the lighter's bounce off, and on again.

@export var lighter: TileLighter

@onready var _share: float = lighter.bounce


func _toggled(is_on: bool) -> void:
	create_tween().tween_property(lighter, "bounce", _share * float(is_on), 0.25)
