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
	await choose("Convert Built-in Lights")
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
	torch.range_z_max = 5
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

	var report = await _convert([scene.get_node("Torch"), layer])
	check("1 of 1" in report and "Torch: Range Z Max is dropped" in report, report)
	for turn in 2:
		torch = scene.get_node("%Torch")
		check(torch is TileLight and torch.is_in_group("torches") and torch.owner == scene)
		equal(
			[torch.radius, torch.get_child(0).owner, torch.range_item_cull_mask], [96.0, scene, 3]
		)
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
	check("Lamp: left as it is" in report and scene.get_node("Lamp") is PointLight2D, report)
	await open(torch_path)
	report = await _convert([scene])
	check("gets no TileLighter" in report, report)
	check("change its type" in report and not scene.enabled and first("TileLight").radius == 96)
	await shortcut(KEY_Z)
	check(scene.enabled and scene.get_child_count() == 0)


func test_a_whole_scene_with_no_darkness_keeps_its_picture():
	var root = room()
	layer.modulate = Color(0.3, 0.3, 0.3)
	layer.scale = Vector2(4.5, 4.5)
	var lights = ["Long", "Shifted", "Mask"].map(_point_light)
	lights[0].transform = Transform2D(0.4, Vector2(2, 0.5), 0, Vector2(130, 110))
	lights[0].energy = 2
	lights[1].texture.height = 32
	lights[1].offset = Vector2(30, -10)
	lights[1].position = Vector2(120, 180)
	lights[1].color = Color(0, 1, 0, 0.5)
	lights[2].blend_mode = Light2D.BLEND_MODE_MIX
	lights[2].enabled = false
	lights.map(root.add_child)
	await open(save(root, "whole"))
	var before = await window_picture()
	var report = await _convert([])
	check("2 of 3" in report and "Mask: left as it is, as its Blend Mode is Mix" in report, report)
	var after = await window_picture()
	var differences = cells(Rect2i(1, 1, 20, 14)).map(
		func(cell):
			var pixel = on_screen(centre(cell) + Vector2(3, 5))
			return distance(before.get_pixelv(pixel), after.get_pixelv(pixel))
	)
	check(differences.reduce(func(sum, it): return sum + it) / differences.size() < 2.0 / 255)
	# The editor marks where each light stands.
	check(differences.filter(func(it): return it > 4.0 / 255).size() <= 2, differences.max())
	check((await shown(Vector2i(8, 6))).r > 0.6)


func test_animations_follow_and_are_undone():
	var root = room()
	root.add_child(_point_light("Torch"))
	var animation = Animation.new()
	for property in ["texture_scale", "energy", "shadow_filter_smooth"]:
		var track = animation.add_track(Animation.TYPE_VALUE)
		animation.track_set_path(track, "Torch:" + property)
		animation.track_insert_key(track, 0, 2.0)
	animation.track_set_path(animation.add_track(Animation.TYPE_BEZIER), "Torch:texture_scale")
	animation.bezier_track_insert_key(3, 0, 1.0, Vector2.ZERO, Vector2(0.25, 0.5))
	var player = AnimationPlayer.new()
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("pulse", animation)
	root.add_child(player, true)
	await open(save(root, "animated"))
	animation = first("AnimationPlayer").get_animation("pulse")
	var report = await _convert([])
	check("the animation of Shadow Filter Smooth does nothing now" in report, report)
	equal(
		[animation.track_get_path(0), animation.track_get_key_value(0, 0)], [^"Torch:radius", 64.0]
	)
	equal(animation.track_get_key_value(1, 0), 2.0)
	equal(animation.bezier_track_get_key_out_handle(3, 0), Vector2(0.25, 16))
	await shortcut(KEY_Z)
	equal(
		[animation.track_get_path(0), animation.track_get_key_value(0, 0)],
		[^"Torch:texture_scale", 2.0]
	)


func test_normal_mapped_items_get_the_material():
	var root = room()
	var statue = Sprite2D.new()
	statue.texture = CanvasTexture.new()
	statue.texture.normal_texture = TileSets.domes(1)
	root.add_child(statue, true)
	for index in 9:
		root.add_child(_point_light("Torch%d" % index))
		root.get_child(-1).range_z_max = 5 * index
	await open(save(root, "relief"))
	var report = await _convert([])
	check(first("Sprite2D").material is TileLitMaterial and layer.material == null)
	check("Torch4, and 4 more: left as it is" in report, report)


func test_a_directional_light_becomes_a_sun_with_the_same_shadows():
	var root = room(4)
	var darkness = CanvasModulate.new()
	darkness.color = Color(0.2, 0.2, 0.3)
	var ground = Polygon2D.new()
	ground.polygon = corners(Rect2(0, 0, 300, 240))
	ground.z_index = -1
	var old = DirectionalLight2D.new()
	old.name = "Day"
	old.rotation_degrees = -45
	old.color = Color(1, 0.8, 0.4)
	old.energy = 0.6
	old.shadow_enabled = true
	[darkness, ground, old].map(func(it): root.add_child(it, true))
	await open(save(root, "day"))
	var places = [Vector2i(8, 8), Vector2i(12, 11), Vector2i(12, 2), Vector2i(2, 12)]
	var before = []
	for place in places:
		before.append(await shown(place))
	check(before[0].r < 0.3 and before[2].r > 0.7, before)
	var report = await _convert([])
	check(
		"Day: its shadows end after 64 cells" in report and scene.get_node("Day") is TileSun, report
	)
	for index in places.size():
		near(await shown(places[index]), before[index], 2.0 / 255, places[index])
