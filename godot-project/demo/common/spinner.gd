extends Node2D


func _process(delta: float) -> void:
	rotation += 0.5 * delta
