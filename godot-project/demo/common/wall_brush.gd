extends Node2D
## Paints walls with the left button and erases them with the right. The lighter is never told.

const WALL_ROW: int = 1
const VARIANTS: int = 4

@export var walls: TileMapLayer


func _unhandled_input(event: InputEvent) -> void:
	var mouse: InputEventMouse = event as InputEventMouse
	if mouse == null:
		return
	var cell: Vector2i = walls.local_to_map(walls.get_local_mouse_position())
	if mouse.button_mask & MOUSE_BUTTON_MASK_LEFT:
		_build(cell)
	elif mouse.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		walls.erase_cell(cell)
	else:
		return
	if _is_wall(cell + Vector2i.UP):
		_build(cell + Vector2i.UP)


## A wall shows its face where there is room below it, and else its top.
func _build(cell: Vector2i) -> void:
	var first: int = VARIANTS if _is_wall(cell + Vector2i.DOWN) else 0
	walls.set_cell(cell, 0, Vector2i(first + hash(cell) % VARIANTS, WALL_ROW))


func _is_wall(cell: Vector2i) -> bool:
	return walls.get_cell_atlas_coords(cell).y == WALL_ROW
