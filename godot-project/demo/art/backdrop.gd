extends RefCounted
## The skies of the side views, and their skylines. Each joins itself at its sides.

const Sheet := preload("res://demo/art/sheet.gd")
const SIZE: Vector2i = Vector2i(512, 256)


static func save(base_path: String) -> void:
	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.seed = 3
	_sky(random).save_png(base_path + "_sky.png")
	_skyline(Color("232a52"), 120, 34).save_png(base_path + "_far.png")
	var near: Image = _skyline(Color("141a36"), 172, 12)
	for x: int in range(0, SIZE.x, 7):
		if random.randf() < 0.7:
			_pine(near, Vector2i(x, _ridge(x, 172, 12) + 2), random.randi_range(14, 34))
	near.save_png(base_path + "_near.png")


static func save_day(base_path: String) -> void:
	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.seed = 4
	var sky: Image = Image.create_empty(SIZE.x, SIZE.y, false, Image.FORMAT_RGBA8)
	for y: int in SIZE.y:
		var color: Color = Color("4f8ff0").lerp(Color("d8f0ff"), snappedf(y / 256.0, 1.0 / 24))
		sky.fill_rect(Rect2i(0, y, SIZE.x, 1), color)
	for cloud: int in 6:
		_cloud(
			sky, Vector2i(85 * cloud + random.randi() % 40, random.randi_range(140, 185)), random
		)
	sky.save_png(base_path + "_sky.png")
	var far: Image = _skyline(Color("93b4e6"), 70, 44)
	for pixel: Vector2i in Sheet.pixels(Rect2i(0, 0, SIZE.x, 56)):
		if far.get_pixelv(pixel).a > 0 and pixel.y < 48 + 4 * sin(TAU * pixel.x / 16):
			far.set_pixelv(pixel, Color("eaf3ff"))
	far.save_png(base_path + "_far.png")
	var near: Image = _skyline(Color("62a0a4"), 96, 14)
	for x: int in range(0, SIZE.x, 6):
		if random.randf() < 0.7:
			_pine(near, Vector2i(x, _ridge(x, 96, 14) + 2), random.randi_range(10, 26))
	var nearest: Image = _skyline(Color("4a8a84"), 131, 9)
	for x: int in range(0, SIZE.x, 9):
		if random.randf() < 0.7:
			_pine(nearest, Vector2i(x, _ridge(x, 131, 9) + 2), random.randi_range(18, 36))
	near.blend_rect(nearest, Rect2i(Vector2i.ZERO, SIZE), Vector2i.ZERO)
	near.save_png(base_path + "_near.png")


static func _cloud(sky: Image, foot: Vector2i, random: RandomNumberGenerator) -> void:
	for puff: int in range(-2, 3):
		var radius: int = random.randi_range(8, 13) - 2 * absi(puff)
		for pixel: Vector2i in Sheet.pixels(Rect2i(-radius, -radius, 2 * radius, radius + 3)):
			if pixel.length() < radius:
				var place: Vector2i = foot + pixel + Vector2i(9 * puff, 0)
				var color: Color = Color.WHITE if pixel.y < 0 else Color("dce9fb")
				sky.set_pixel(posmod(place.x, SIZE.x), place.y, color)


static func _sky(random: RandomNumberGenerator) -> Image:
	var image: Image = Image.create_empty(SIZE.x, SIZE.y, false, Image.FORMAT_RGBA8)
	for y: int in SIZE.y:
		var color: Color = Color("0b0e26").lerp(Color("46508c"), snappedf(y / 200.0, 1.0 / 24))
		image.fill_rect(Rect2i(0, y, SIZE.x, 1), color)
	for star: int in 160:
		var pixel: Vector2i = Vector2i(random.randi() % SIZE.x, random.randi() % 150)
		image.set_pixelv(pixel, image.get_pixelv(pixel).lerp(Color.WHITE, random.randf() ** 2))
	for pixel: Vector2i in Sheet.pixels(Rect2i(-12, -12, 25, 25)):
		if pixel.length() < 12 and pixel.distance_to(Vector2i(-6, -3)) > 11:
			image.set_pixelv(pixel + Vector2i(240, 64), Color("f4f0d8"))
	return image


static func _skyline(color: Color, level: int, swing: int) -> Image:
	var image: Image = Image.create_empty(SIZE.x, SIZE.y, false, Image.FORMAT_RGBA8)
	for x: int in SIZE.x:
		image.fill_rect(Rect2i(x, _ridge(x, level, swing), 1, SIZE.y), color)
	return image


static func _ridge(x: int, level: int, swing: int) -> int:
	var turn: float = TAU * x / SIZE.x
	var peaks: float = absf(sin(1.5 * turn + level)) + 0.35 * absf(sin(4.5 * turn))
	return level + roundi(swing * (peaks - 1 + 0.06 * sin(23 * turn)))


static func _pine(image: Image, foot: Vector2i, height: int) -> void:
	var color: Color = image.get_pixel(0, SIZE.y - 1)
	for row: int in height:
		var half: int = roundi(0.14 * row + 0.5 * (row % 5))
		for x: int in range(foot.x - half, foot.x + half + 1):
			image.set_pixel(posmod(x, SIZE.x), foot.y - height + row, color)
