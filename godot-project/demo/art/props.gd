extends RefCounted
## A tree of 48×64 pixels, a lamp post of 16×32, its lit glass, and the shade under a tree.

const Sheet := preload("res://demo/art/sheet.gd")
const LEAF: Color = Color("3f8a48")
const BARK: Color = Color("74503a")
const IRON: Color = Color("3a3644")


static func draw() -> Image:
	var image: Image = Image.create_empty(88, 64, false, Image.FORMAT_RGBA8)
	_tree(image)
	image.fill_rect(Rect2i(55, 10, 2, 20), IRON)
	image.fill_rect(Rect2i(53, 29, 6, 3), IRON)
	image.fill_rect(Rect2i(52, 3, 8, 9), IRON)
	image.fill_rect(Rect2i(54, 1, 4, 2), IRON)
	image.fill_rect(Rect2i(53, 5, 6, 6), Color("c9d4cf"))
	# The glass by itself, for when it is lit.
	image.fill_rect(Rect2i(48, 32, 6, 6), Color("ffcf6b"))
	image.fill_rect(Rect2i(49, 33, 4, 4), Color("fff4cf"))
	for pixel: Vector2i in Sheet.pixels(Rect2i(0, 0, 24, 24)):
		var depth: float = 12 - Vector2(pixel).distance_to(Vector2(11.5, 11.5))
		image.set_pixelv(
			pixel + Vector2i(64, 0), Color(0, 0.04, 0.1, 0.3 * clampf(depth / 3, 0, 1))
		)
	return image


static func _tree(image: Image) -> void:
	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.seed = 7
	for y: int in range(36, 64):
		var half: int = 3 + (maxi(y - 58, 0) >> 1)
		for x: int in range(-half, half):
			var tone: float = -0.3 * float(y < 50) - 0.25 * float(x in [-half, half - 1])
			image.set_pixel(24 + x, y, Sheet.shade(BARK, tone + random.randf_range(-0.08, 0.08)))
	# Clumps of leaves, from the lowest and outermost to those that cover them.
	for clump: int in 22:
		var way: Vector2 = Vector2.from_angle(2.4 * clump) * sqrt(1 - clump / 22.0)
		var middle: Vector2 = Vector2(24, 24) + way * Vector2(14, 15)
		for pixel: Vector2i in Sheet.pixels(
			Rect2i(Vector2i(middle) - Vector2i(9, 9), Vector2i(19, 19))
		):
			var offset: Vector2 = (
				(Vector2(pixel) - middle) / (8 + 0.7 * sin(7 * middle.angle_to_point(pixel)))
			)
			if offset.length() < 1:
				var tone: float = -0.2 * offset.y - 0.16 * way.y - 0.22 * offset.length() ** 4
				tone = snappedf(tone + 0.1 + random.randf_range(-0.04, 0.04), 0.13)
				image.set_pixelv(
					pixel, Sheet.shade(LEAF, tone).lerp(Color("b5d160"), maxf(tone, 0) * 0.6)
				)
