extends "res://support/editor_case.gd"
## The light in the editor's own view.

const LEVEL = 2.0 / 255


func _lit_room(file, color):
	var root = room()
	add_lighter(layer).fog_of_war = true
	layer.material = TileLitMaterial.new()
	add_light(Vector2i(4, 7), 8, color).flicker = 0.5
	add_sensor(Vector2i(20, 3)).hide_parent_when_unseen = true
	return save(root, file)


func test_painting_moves_the_shadow_and_preview_can_be_off():
	await open(_lit_room("painting", Color.RED))
	near(await shown(Vector2i(8, 7)), lighter.get_cell_light(Vector2i(8, 7)), LEVEL)
	check(brightness(8, 7) > 0.2)
	layer.set_cell(Vector2i(6, 7), 0, TileSets.WALL)
	near(await shown(Vector2i(8, 7)), Color.BLACK, LEVEL)
	lighter.preview = false
	near(await shown(Vector2i(8, 7)), Color.WHITE, LEVEL)


func test_previewing_changes_and_saves_nothing():
	var path = _lit_room("untouched", Color.RED)
	await open(path)
	lighter.preview = false
	EditorInterface.save_scene_as(path, false)
	var before = FileAccess.get_file_as_string(path).replace("preview = false\n", "")
	lighter.preview = true
	await select([first("TileLight")])
	for turn in 2:
		await choose("Show Blocking Cells")
	check((await shown(Vector2i(5, 7))).g < LEVEL)
	check(not history().has_undo() and not EditorInterface.is_object_edited(scene))
	EditorInterface.save_scene_as(path, false)
	equal(FileAccess.get_file_as_string(path), before)
	check(not "shader" in before and not "visible" in before, before)


func test_two_open_scenes_do_not_light_each_other():
	var colors = [Color.RED, Color.BLUE]
	var paths = [_lit_room("red", colors[0]), _lit_room("blue", colors[1])]
	for turn in 4:
		await open(paths[turn % 2])
		first("TileLight").flicker = 0
		near(await shown(Vector2i(8, 7)), colors[turn % 2] / 2, LEVEL, turn)


func test_a_hot_reload_keeps_the_preview_and_the_tools():
	await open(_lit_room("reloaded", Color.GREEN))
	first("TileLight").flicker = 0
	lighter.style = TileLighter.STYLE_PIXELS
	await select([first("TileLight")])
	var before = await shown(Vector2i(8, 7))
	check(before.g > 0.3 and before.r < LEVEL, before)
	equal(GDExtensionManager.reload_extension(GDExtensionManager.get_loaded_extensions()[0]), OK)
	near(await shown(Vector2i(8, 7)), before, LEVEL)
	await select([])
	await select([first("TileLight")])
	await drag(centre(Vector2i(12, 7)), centre(Vector2i(7, 7)))
	near(await shown(Vector2i(8, 7)), Color.BLACK, LEVEL)


func test_the_overlay_marks_the_cells_that_block():
	await open(_lit_room("overlay", Color.BLACK))
	lighter.set_cell_open(Vector2i(0, 5), true)
	lighter.add_obstacle(Vector2i(5, 5))
	await choose("Show Blocking Cells")
	for x in [0, 4, 5, 14]:
		equal((await shown(Vector2i(x, 5))).r > 0.3, x >= 5, x)
	await choose("Show Blocking Cells")
	near(await shown(Vector2i(5, 5)), Color.BLACK, LEVEL)


func test_the_help_shows_each_class():
	var help = load("res://manual/help.gd").new()
	for type in help.CLASSES:
		EditorInterface.get_script_editor().goto_help("class_name:" + type)
		await settle()
		var pages = EditorInterface.get_script_editor().find_children(
			"*", "RichTextLabel", true, false
		)
		var text = "".join(
			pages.map(func(it): return it.get_parsed_text() if it.is_visible_in_tree() else "")
		)
		check("There is currently no description" not in text, type)
		text = RegEx.create_from_string(r"[\s\x{a0}]").sub(text, "", true)
		for member in help.texts_of(type).values():
			check(member.replace("`", "").replace(" ", "").left(24) in text, member)
