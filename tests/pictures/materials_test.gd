extends "res://support/picture_case.gd"
## Normal-mapped light, by TileLitMaterial and by its include.

const ALBEDO = Color(0.9, 0.8, 0.7)
const DOME = Vector2(168, 120)
const OWN_SHADER = """
shader_type canvas_item;
#include "res://addons/tile_lighter/shaders/tile_lit.gdshaderinc"
void vertex() { TILE_LIT_VERTEX; }
void fragment() { COLOR.g = 0.0; TILE_LIT_FRAGMENT; }
"""


func add_dome():
	var image = Image.create(16, 16, false, Image.FORMAT_RGBA8)
	image.fill(ALBEDO)
	var sprite = Sprite2D.new()
	sprite.texture = CanvasTexture.new()
	sprite.texture.diffuse_texture = ImageTexture.create_from_image(image)
	sprite.texture.normal_texture = TileSets.domes(1)
	sprite.material = TileLitMaterial.new()
	sprite.position = DOME
	viewport.add_child(sprite)
	return sprite


## Checks every pixel of a dome against the formula.
func shows_dome(image, lights, albedo = ALBEDO, what = ""):
	for offset in cells(Rect2i(-8, -8, 16, 16)):
		var point = DOME + Vector2(offset) + Vector2(0.5, 0.5)
		var sum = lighter.ambient_color
		for light in lights:
			var way = (light.position - point) / 16
			var facing = TileSets.dome_normal(point - DOME).dot(
				Vector3(way.x, way.y, light.height).normalized()
			)
			if lighter.style == TileLighter.STYLE_CELLS:
				way = (light.position - DOME) / 16
			var strength = 1 - way.length() / light.radius
			if light.falloff == TileLight.FALLOFF_SMOOTH:
				var slant = Vector3(way.x, way.y, light.height).length()
				strength = 1 - smoothstep(light.inner_radius, light.radius, slant)
			sum += light.color * strength * maxf(facing, 0)
		# The smooth style blends the falloff between the centres of cells.
		var levels = 5 if lighter.style == TileLighter.STYLE_SMOOTH else 3
		near(drawn(image, point), albedo * sum.clamp(), levels * LEVEL, [what, offset])


func test_one_light_matches_the_formula_in_every_style_and_blend():
	add_dome()
	add_lighter()
	lighter.ambient_color = Color(0.1, 0.1, 0.2)
	var light = add_light(Vector2(7.3, 5.2), 9, Color(1, 0.9, 0.6))
	light.falloff = TileLight.FALLOFF_SMOOTH
	light.inner_radius = 1.5
	light.height = 1.2
	for style in STYLES:
		for blend in [TileLighter.BLEND_MULTIPLY, TileLighter.BLEND_MATERIAL]:
			for hdr in [false, true]:
				lighter.style = style
				lighter.blend_mode = blend
				viewport.use_hdr_2d = hdr
				shows_dome(await picture(), [light], ALBEDO, [style, blend, hdr])


func test_every_light_shades_its_own_side_however_many():
	add_dome()
	add_lighter().keep_hue = false
	var lights = [
		add_light(Vector2i(7, 7), 8, Color.RED), add_light(Vector2i(13, 7), 8, Color.BLUE)
	]
	for index in 60:
		lights.append(
			add_light(Vector2(10, 7) + Vector2.from_angle(index) * 4, 8, Color.GREEN / 20)
		)
	for light in lights:
		light.height = 0.5
	for style in STYLES:
		lighter.style = style
		shows_dome(await picture(), lights, ALBEDO, style)


func test_a_sprite_flipped_turned_or_mirrored_faces_the_light():
	var sprite = add_dome()
	add_lighter()
	lighter.style = TileLighter.STYLE_PIXELS
	var light = add_light(Vector2(7, 5))
	var changes = {"flip_h": true, "flip_v": true, "rotation": PI / 2, "scale": Vector2(-1, 1)}
	for property in changes:
		sprite.set(property, changes[property])
		shows_dome(await picture(), [light], ALBEDO, property)


func test_a_tile_in_all_eight_flips_faces_the_light():
	var tile_set = TileSets.plain()
	var texture = CanvasTexture.new()
	texture.diffuse_texture = tile_set.get_source(0).texture
	texture.normal_texture = TileSets.domes(8)
	tile_set.get_source(0).texture = texture
	TileSets.data(tile_set, TileSets.FLOOR).material = TileLitMaterial.new()
	add_level([], tile_set)
	lighter.style = TileLighter.STYLE_PIXELS
	var light = add_light(Vector2(7, 5))
	for flips in 8:
		layer.set_cell(Vector2i(10, 7), 0, TileSets.FLOOR, flips << 12)
		shows_dome(await picture(), [light], Color.WHITE, flips)


func test_a_ball_is_shaded_and_the_floor_behind_it_dark():
	add_dome()
	add_lighter()
	lighter.style = TileLighter.STYLE_PIXELS
	add_round(Vector2i(10, 7), 11.4)
	var light = add_light(Vector2i(6, 7))
	var image = await picture()
	shows_dome(image, [light])
	near(drawn(image, DOME + Vector2(30, 0)), Color.BLACK, LEVEL)


func test_a_specular_map_shines_where_it_is_white():
	var sprite = add_dome()
	add_lighter()
	lighter.style = TileLighter.STYLE_PIXELS
	add_light(Vector2i(8, 7), 6)
	var matte = await picture()
	var map = Image.create(16, 16, false, Image.FORMAT_RGBA8)
	map.fill_rect(Rect2i(0, 0, 16, 8), Color.WHITE)
	sprite.texture.specular_texture = ImageTexture.create_from_image(map)
	sprite.texture.specular_shininess = 0.4
	lighter.blend_mode = TileLighter.BLEND_MATERIAL
	var glossy = await picture()
	var gain = func(offset): return drawn(glossy, DOME + offset).b - drawn(matte, DOME + offset).b
	check(gain.call(Vector2(-4, -1)) > 0.1, "toward the light")
	near(gain.call(Vector2(-4, 0)), 0.0, 2 * LEVEL, "where the map is black")
	near(gain.call(Vector2(6, -1)), 0.0, 2 * LEVEL, "away from the light")


func test_an_own_shader_given_late_and_a_sky_left_alone():
	var sky = Parallax2D.new()
	viewport.add_child(sky)
	ground.reparent(sky)
	ground.color = Color.SKY_BLUE
	var sprite = add_dome()
	sprite.material = null
	add_lighter()
	lighter.blend_mode = TileLighter.BLEND_MATERIAL
	var light = add_light(Vector2(7, 5))
	near(drawn(await picture(), DOME), ALBEDO, LEVEL)
	var shader = Shader.new()
	shader.code = OWN_SHADER
	sprite.material = ShaderMaterial.new()
	sprite.material.shader = shader
	var image = await picture()
	shows_dome(image, [light], ALBEDO * Color.MAGENTA)
	near(drawn(image, light.position), Color.SKY_BLUE, LEVEL)


func test_a_material_passes_from_one_lighter_to_the_next_and_is_unlit_with_none():
	add_dome()
	var first = add_lighter()
	var light = add_light(Vector2(7, 5))
	await picture()
	add_lighter()
	light.lighter = lighter
	await picture()
	first.free()
	shows_dome(await picture(), [light])
	lighter.free()
	near(drawn(await picture(), DOME), ALBEDO, LEVEL)


func test_built_in_lights_join_in():
	var sprite = add_dome()
	sprite.texture.normal_texture = null
	add_lighter()
	lighter.blend_mode = TileLighter.BLEND_MATERIAL
	add_light(Vector2i(6, 7), 8, Color.RED)
	var built_in = PointLight2D.new()
	built_in.texture = TileSets.plain().get_source(0).texture
	built_in.color = Color(0, 0, 0.5)
	built_in.position = DOME
	viewport.add_child(built_in)
	near(drawn(await picture(), DOME), ALBEDO * Color(0.5, 0, 0.5), 2 * LEVEL)


func test_a_tall_item_takes_the_light_at_its_feet():
	var tile_set = TileSets.plain(Vector2i(16, 64))
	tile_set.tile_size = Vector2i(16, 16)
	TileSets.data(tile_set, TileSets.FLOOR).texture_origin = Vector2i(0, 24)
	add_level(["", "", "", "", "", "", "", "            ."], tile_set)
	layer.y_sort_enabled = true
	layer.material = TileLitMaterial.new()
	layer.material.light_at_feet = true
	var sprite = add_dome()
	sprite.texture.normal_texture = null
	sprite.scale.y = 8
	sprite.position.y -= 64
	sprite.material.light_at_feet = true
	sprite.material.feet_offset = 8
	lighter.add_obstacles(cells(Rect2i(0, 6, 20, 1)))
	add_light(Vector2i(10, 11))
	lighter.follow_item_rules = false
	warns("Light At Feet")
	lighter.blend_mode = TileLighter.BLEND_MATERIAL
	for style in STYLES:
		lighter.style = style
		var image = await picture()
		for head in [[Vector2(168.5, 20), ALBEDO], [Vector2(200.5, 70), Color.WHITE]]:
			var feet = lighter.get_light_at(Vector2(head[0].x, 120))
			equal([lighter.get_light_at(head[0]).r, feet.r > 0.4], [0.0, true])
			near(drawn(image, head[0]), head[1] * feet, 2 * LEVEL, style)


func test_a_saved_material_holds_no_shader():
	equal(ResourceSaver.save(TileLitMaterial.new(), "res://lit.tres"), OK)
	check("shader" not in FileAccess.get_file_as_string("res://lit.tres"))
	add_dome().material = load("res://lit.tres").duplicate()
	add_lighter()
	var light = add_light(Vector2(7, 5))
	shows_dome(await picture(), [light])


func test_a_material_is_shaded_in_its_first_frame():
	add_lighter()
	var light = add_light(Vector2(7, 5))
	for style in STYLES:
		lighter.style = style
		for frame in 3:
			await picture()
		var sprite = add_dome()
		shows_dome(await picture(), [light], ALBEDO, style)
		sprite.free()


func test_a_material_lets_go_of_the_world_that_it_left():
	var sprite = add_dome()
	add_lighter()
	var light = add_light(Vector2(7, 5))
	var home = viewport
	var other = add_viewport()
	var first = lighter
	await picture()
	sprite.reparent(other)
	near(drawn(await picture(other), DOME), ALBEDO, LEVEL, "with no lighter")
	add_lighter(other)
	var second_light = add_light(Vector2(13, 9), 8, Color.RED, other)
	for frame in 2:
		light.position.x += 1
		shows_dome(await picture(other), [second_light], ALBEDO, "there")
	sprite.reparent(home)
	lighter = first
	shows_dome(await picture(), [light], ALBEDO, "back")


func test_overlapping_lights_shade_flat_ground_exactly_right_up_to_a_shadow():
	var flat = Image.create(8, 8, false, Image.FORMAT_RGBAH)
	flat.fill(Color(0.5, 0.5, 1))
	ground.texture = CanvasTexture.new()
	ground.texture.normal_texture = ImageTexture.create_from_image(flat)
	add_lighter()
	lighter.style = TileLighter.STYLE_PIXELS
	lighter.add_obstacle(Vector2i(6, 6))
	var lights = [add_light(Vector2(2, 4), 20), add_light(Vector2(12, 9), 6, Color.GRAY)]
	lights[0].height = 1
	viewport.canvas_transform = Transform2D(0, Vector2(3, 3), 0, Vector2(-340, -300))
	lights[1].hide()
	var first_alone = await picture()
	lights[1].show()
	ground.material = TileLitMaterial.new()
	var image = await picture()
	for pixel in cells(Rect2i(0, 0, 80, 60)):
		var point = (
			viewport.canvas_transform.affine_inverse() * (Vector2(pixel * 4) + Vector2(0.5, 0.5))
		)
		var ways = lights.map(func(it): return it.position.distance_to(point) / 16)
		var expected = drawn(first_alone, point).r / Vector2(ways[0], 1).length()
		expected += Color.GRAY.r * maxf(1 - ways[1] / 6, 0) * 2 / Vector2(ways[1], 2).length()
		near(drawn(image, point).r, expected, 3 * LEVEL, pixel)
