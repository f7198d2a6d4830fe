extends Node2D
## Glides to and fro.

@export var travel: Vector2 = Vector2(64, 0)
@export var seconds_each_way: float = 2.5


func _ready() -> void:
	var tween: Tween = create_tween().set_loops().set_trans(Tween.TRANS_SINE)
	tween.set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(self, "position", position + travel, seconds_each_way)
	tween.tween_property(self, "position", position, seconds_each_way)
