extends "res://support/picture_case.gd"
## Cookies of every kind of texture, and many at once.

var light


func plain_image(color, side = 32):
	var image = Image.create(side, side, false, Image.FORMAT_RGBA8)
	image.fill(color)
	return image


func plain_texture(color, side = 32):
	return ImageTexture.create_from_image(plain_image(color, side))


## Checks the picture and the query in a cell style and in Pixels.
func shines(color, what):
	for style in [TileLighter.STYLE_CELLS, TileLighter.STYLE_PIXELS]:
		lighter.style = style
		await picture()
		near(drawn(await picture(), light.position), color, 2 * LEVEL, [what, style])
		near(lighter.get_light_at(light.position), color, 2 * LEVEL, [what, style])


func add_even_light():
	add_lighter()
	light = add_light(Vector2i(4, 4))
	light.falloff = TileLight.FALLOFF_NONE


func test_wrapped_textures_are_followed():
	add_even_light()
	var animated = AnimatedTexture.new()
	animated.frames = 2
	animated.pause = true
	animated.set_frame_texture(0, plain_texture(Color.RED))
	animated.set_frame_texture(1, plain_texture(Color.GREEN))
	light.texture = animated
	await shines(Color.RED, "the first frame")
	animated.current_frame = 1
	await shines(Color.GREEN, "the second frame")
	light.texture = CanvasTexture.new()
	light.texture.diffuse_texture = plain_texture(Color.BLUE)
	await shines(Color.BLUE, "a canvas texture")
	light.texture.diffuse_texture.update(plain_image(Color.YELLOW))
	await shines(Color.YELLOW, "its pixels")


func test_a_region_of_a_compressed_atlas():
	add_even_light()
	var sheet = plain_image(Color.RED)
	sheet.fill_rect(Rect2i(16, 0, 16, 32), Color.GREEN)
	sheet.compress(Image.COMPRESS_S3TC)
	light.texture = AtlasTexture.new()
	light.texture.atlas = ImageTexture.create_from_image(sheet)
	for left in [0, 16]:
		light.texture.region = Rect2(left, 0, 16, 16)
		await shines(Color.GREEN if left else Color.RED, left)


func test_a_viewport_is_followed():
	add_even_light()
	var source = add_viewport(Vector2i(64, 64))
	var fill = ColorRect.new()
	fill.size = source.size
	source.add_child(fill)
	light.texture = source.get_texture()
	for color in [Color.RED, Color.GREEN]:
		fill.color = color
		await shines(color, color)


func test_hundreds_of_large_cookies_and_a_flip_book():
	add_lighter()
	lighter.style = TileLighter.STYLE_PIXELS
	var lights = []
	for count in [17, 100, 300]:
		while lights.size() < count:
			var index = lights.size()
			lights.append(add_light(Vector2i(index % 20, index / 20), 0.45))
			lights[-1].falloff = TileLight.FALLOFF_NONE
			lights[-1].texture = plain_texture(Color(1, index % 20 / 20.0, index / 300.0), 256)
		for frame in 3:
			lights[0].texture = plain_texture(Color(frame / 3.0, 1, 0), 256)
			var image = await picture()
			for each in lights:
				near(
					drawn(image, each.position),
					lighter.get_light_at(each.position),
					2 * LEVEL,
					count
				)
			near(drawn(image, lights[0].position), Color(frame / 3.0, 1, 0), 2 * LEVEL)
