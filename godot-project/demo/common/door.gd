extends Area2D
## Slides into the wall for whoever comes near. Its LightOccluder2D is all that the lighter needs.

@export var slide: Vector2 = Vector2(15, 0)

@onready var _leaf: Node2D = $Leaf


func _physics_process(delta: float) -> void:
	var is_open: bool = get_overlapping_bodies().any(
		func(body: Node) -> bool: return body is DemoPlayer
	)
	_leaf.position = _leaf.position.move_toward(slide if is_open else Vector2.ZERO, 70 * delta)
