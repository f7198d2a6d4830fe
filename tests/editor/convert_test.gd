extends "res://support/editor_case.gd"
## Turning Godot's own lighting into ours.

const CELLS = [Vector2i(5, 7), Vector2i(8, 8), Vector2i(3, 4), Vector2i(12, 2)]


func _point_light(light_name):
	var light = PointLight2D.new()
	light.name = light_name
	light.texture = TileSets.radial_falloff(64)
	light.texture_scale = 3
	return light


## Gives the report.
func _convert(nodes):
	await select(nodes)
	await choose("Convert Selected Built-in Lights")
	scene = EditorInterface.get_edited_scene_root()
	var report = find_in_editor("TileLighterReport")
	var text = report.dialog_text
	report.get_ok_button().pressed.emit()
	await select([])
	return text


func _saved_text():
	EditorInterface.save_scene_as(scene.scene_file_path, false)
	return FileAccess.get_file_as_string(scene.scene_file_path)


func test_the_picture_stays_and_one_undo_brings_all_back():
	var root = room()
	var darkness = CanvasModulate.new()
	darkness.name = "Night"
	darkness.color = Color(0.1, 0.2, 0.3)
	var torch = _point_light("Torch")
	torch.position = centre(Vector2i(6, 7))
	torch.color = Color(1, 0.5, 0.2)
	torch.energy = 0.8
	torch.range_item_cull_mask = 3
	torch.add_to_group("torches", true)
	torch.add_child(Marker2D.new(), true)
	root.add_child(darkness)
	root.add_child(torch)
	await open(save(root, "built_in"))
	scene.get_node("Torch").unique_name_in_owner = true
	var text = _saved_text()
	var before = []
	for cell in CELLS:
		before.append(await shown(cell))

	var report = await _convert([scene.get_node("Night"), scene.get_node("Torch"), layer])
	check("2 of 2" in report and "Torch: Range Item Cull Mask is dropped" in report, report)
	for turn in 2:
		torch = scene.get_node("%Torch")
		check(torch is TileLight and torch.is_in_group("torches") and torch.owner == scene)
		equal([torch.radius, torch.get_child(0).owner, first("CanvasModulate")], [6.0, scene, null])
		equal(first("TileLighter").get_setup_warnings().size(), 0)
		for index in CELLS.size():
			near(await shown(CELLS[index]), before[index], 4.0 / 255, CELLS[index])
		await shortcut(KEY_Z)
		equal(_saved_text(), text)
		await shortcut(KEY_Z, true)


func test_a_root_converts_and_a_node_of_another_scene_is_named():
	var torch_path = save(_point_light("Lamp"), "lamp")
	var root = room()
	root.add_child(load(torch_path).instantiate())
	await open(save(root, "instanced"))
	var report = await _convert([scene.get_node("Lamp")])
	check("Lamp is left as it is" in report and not history().has_undo(), report)
	await open(torch_path)
	report = await _convert([scene])
	check("change its type" in report and not scene.enabled and first("TileLight").radius == 6)
	await shortcut(KEY_Z)
	check(scene.enabled and scene.get_child_count() == 0)
