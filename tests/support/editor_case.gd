extends "res://support/test_case.gd"
## Works the real editor as a person does: by its menus, the mouse and undo.

var scene
var view = EditorInterface.get_editor_viewport_2d()


## A white room of this side, with no lighter.
func room(side = 15):
	var root = Node2D.new()
	root.name = "Level"
	layer = TileSets.layer(TileSets.room(side))
	layer.name = "Tiles"
	root.add_child(layer)
	stage = root
	return root


func save(root, file):
	for node in root.find_children("*", "", true, false):
		node.owner = node.owner if node.owner else root
	var packed = PackedScene.new()
	packed.pack(root)
	root.free()
	ResourceSaver.save(packed, "res://%s.tscn" % file)
	return "res://%s.tscn" % file


func open(path):
	EditorInterface.set_main_screen_editor("2D")
	EditorInterface.open_scene_from_path(path)
	EditorInterface.set_main_screen_editor("2D")
	await settle()
	scene = EditorInterface.get_edited_scene_root()
	lighter = first("TileLighter")
	layer = first("TileMapLayer")


func first(type):
	return (scene.find_children("*", type) + [null])[0]


func settle():
	for frame in 4:
		await next_frame()


func select(nodes):
	EditorInterface.get_selection().clear()
	for node in nodes:
		EditorInterface.get_selection().add_node(node)
	await settle()


func find_in_editor(node_name):
	return get_tree().root.find_child(node_name, true, false)


func choose(item):
	var menu = find_in_editor("TileLighterMenu")
	var popup = menu.get_popup()
	var index = range(popup.item_count).map(popup.get_item_text).find(item)
	check(menu.is_visible_in_tree() and index >= 0 and not popup.is_item_disabled(index), item)
	popup.index_pressed.emit(index)
	await settle()


func history():
	var manager = EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(scene))


## Presses a key with Ctrl.
func shortcut(keycode, shift = false):
	for pressed in [true, false]:
		var event = InputEventKey.new()
		event.keycode = keycode
		event.command_or_control_autoremap = true
		event.shift_pressed = shift
		event.pressed = pressed
		get_tree().root.push_input(event)
	await settle()
	scene = EditorInterface.get_edited_scene_root()


## Where a point of the scene is in the editor's window.
func on_screen(point):
	return view.get_parent().global_position + view.global_canvas_transform * point


func click(point, pressed, button = MOUSE_BUTTON_LEFT):
	var event = InputEventMouseButton.new()
	event.button_index = button
	event.pressed = pressed
	await _send(event, point)


func drag(from, to, ends = true):
	await _send(InputEventMouseMotion.new(), from)
	await click(from, true)
	var motion = InputEventMouseMotion.new()
	motion.button_mask = MOUSE_BUTTON_MASK_LEFT
	await _send(motion, to)
	if ends:
		await click(to, false)


func window_picture():
	await settle()
	RenderingServer.force_draw()
	return get_tree().root.get_texture().get_image()


## The colour that the editor's window shows at the centre of a cell.
func shown(cell):
	return (await window_picture()).get_pixelv(on_screen(layer.map_to_local(cell) + Vector2(3, 5)))


func _send(event, point):
	event.position = on_screen(point)
	event.global_position = event.position
	get_tree().root.push_input(event)
	await settle()
