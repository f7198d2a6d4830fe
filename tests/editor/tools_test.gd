extends "res://support/editor_case.gd"
## The click that makes a tile block, and the action that gives items a material.


func _click_on(cell):
	await click(centre(cell), true)
	await click(centre(cell), false)


func test_a_click_makes_a_kind_of_tile_pass_or_block():
	var root = room()
	add_lighter(layer)
	await open(save(root, "clicked"))
	await select([lighter])
	await choose("Show Blocking Cells")
	var blocking = func(): return [Vector2i(0, 3), Vector2i(3, 3)].map(lighter.is_obstacle)
	await _click_on(Vector2i(0, 7))
	equal(blocking.call(), [false, false])
	await _click_on(Vector2i(7, 7))
	equal(blocking.call(), [false, true])
	await _click_on(Vector2i(0, 7))
	equal(blocking.call(), [true, true])
	for step in 3:
		await shortcut(KEY_Z)
	equal(blocking.call(), [true, false])
	equal(layer.tile_set.get_custom_data_layers_count(), 0)
	await choose("Show Blocking Cells")


func test_one_action_gives_the_selected_items_a_material():
	var root = room()
	add_lighter(layer)
	layer.use_parent_material = true
	var flame = Sprite2D.new()
	flame.name = "Flame"
	flame.material = CanvasItemMaterial.new()
	root.add_child(flame)
	await open(save(root, "given"))
	await select([layer, scene.get_node("Flame")])
	await choose("Give Selected Items a TileLitMaterial")
	var report = find_in_editor("TileLighterReport")
	check("Flame: keeps its own material" in report.dialog_text)
	report.get_ok_button().pressed.emit()
	await settle()
	check(layer.material is TileLitMaterial and not layer.use_parent_material)
	await shortcut(KEY_Z)
	check(layer.material == null and layer.use_parent_material)
