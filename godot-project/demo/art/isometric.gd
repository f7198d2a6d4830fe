extends RefCounted
## Isometric tiles of 32×32 pixels, made by laying the square ones on floors and blocks.

const Sheet := preload("res://demo/art/sheet.gd")
## The square tile on the top of each, and for a block the one on its sides.
const TILES: Array[Array] = [
	[Vector2i(1, 0)],
	[Vector2i(2, 0)],
	[Vector2i(6, 0)],
	[Vector2i(1, 2)],
	[Vector2i(0, 0), Vector2i(0, 1)],
	[Vector2i(0, 2), Vector2i(2, 2)],
]


static func project(square: Image) -> Image:
	var result: Image = Image.create_empty(32 * TILES.size(), 32, false, Image.FORMAT_RGBA8)
	for index: int in TILES.size():
		var is_block: bool = TILES[index].size() > 1
		for pixel: Vector2i in Sheet.pixels(Rect2i(0, 0, 32, 32)):
			var point: Vector2 = Vector2(pixel) + Vector2(-15.5, 0.5 if is_block else -15.5)
			var top: Vector2 = Vector2(point.y + point.x / 2, point.y - point.x / 2)
			var side: Vector2 = Vector2(pixel.x % 16, point.y - 16 + absf(point.x) / 2)
			var color: Color = Color.TRANSPARENT
			if Rect2(0, 0, 16, 16).has_point(top):
				color = square.get_pixelv(TILES[index][0] * 16 + Vector2i(top))
			elif is_block and side.y >= 0 and side.y < 16:
				color = square.get_pixelv(TILES[index][1] * 16 + Vector2i(side))
				color = Sheet.shade(color, -0.25 * int(point.x > 0))
			result.set_pixelv(pixel + Vector2i(32 * index, 0), color)
	return result
