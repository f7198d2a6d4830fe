extends "res://support/test_case.gd"
## The manual's examples run, and print what they say. Its reference and its links are whole.

const Options = preload("res://support/options.gd")
const HEAD = "func run(test, lighter: TileLighter, layer: TileMapLayer, player: Node2D):\n"


func _pages():
	var root = Options.read("root")
	var docs = Array(DirAccess.get_files_at(root + "/docs")).map(func(it): return "docs/" + it)
	return (docs + ["README.md", "CHANGELOG.md"]).map(func(it): return root.path_join(it))


func _found_in(page, pattern):
	var matches = RegEx.create_from_string(pattern).search_all(FileAccess.get_file_as_string(page))
	return matches.map(func(it): return it.get_string(1))


func test_scripts():
	var printing = RegEx.create_from_string(r"print\((.*)\)  # (.*)")
	for page in _pages():
		for example in _found_in(page, r"(?s)```gdscript\n(.*?)```"):
			var script = GDScript.new()
			var body = printing.sub(
				example, 'test.equal(str($1), "$2", "%s")' % page.get_file(), true
			)
			script.source_code = HEAD + body.indent("\t") + "\treturn true"
			equal(script.reload(), OK, example)
			add_level(TileSets.room(15))
			var player = Node2D.new()
			player.position = centre(Vector2i(7, 7))
			layer.add_child(player)
			check(await script.new().run(self, lighter, layer, player), example)
			await next_frame()
			layer.free()


func test_shaders():
	add_lighter()
	for page in _pages():
		for example in _found_in(page, r"(?s)```glsl\n(.*?)```"):
			var lit = ShaderMaterial.new()
			lit.shader = Shader.new()
			lit.shader.code = example
			lighter.add_lit_material(lit)
			check(not lit.shader.get_shader_uniform_list().is_empty(), example)


func test_links():
	for page in _pages():
		for link in _found_in(page, r"\]\(([^)#:]+)[)#]"):
			var path = page.get_base_dir().path_join(link)
			check(FileAccess.file_exists(path) or DirAccess.dir_exists_absolute(path), path)


func test_every_member_has_help_and_the_reference_is_current():
	var reference = load("res://manual/reference.gd").new()
	var is_current = reference.markdown() == FileAccess.get_file_as_string(reference.path())
	check(is_current, "run `cargo xtask docs`")
	equal(reference.undocumented, [])
