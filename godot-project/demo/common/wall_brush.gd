extends Node2D
## Paints walls with the left button and erases them with the right. The lighter is never told.

@export var walls: TileMapLayer


func _unhandled_input(event: InputEvent) -> void:
	var mouse: InputEventMouse = event as InputEventMouse
	if mouse == null:
		return
	var cell: Vector2i = walls.local_to_map(walls.get_local_mouse_position())
	if mouse.button_mask & MOUSE_BUTTON_MASK_LEFT:
		DemoRooms.build_wall(walls, cell)
	elif mouse.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		walls.erase_cell(cell)
	else:
		return
	if DemoRooms.is_wall(walls, cell + Vector2i.UP):
		DemoRooms.build_wall(walls, cell + Vector2i.UP)
