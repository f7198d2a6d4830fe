extends RefCounted
## A sheet of 16-pixel tiles in which every pixel has a colour and a height.

const SIDE: int = 16
## The pixels that a height of 1 stands for.
const RELIEF: float = 2.6

var random: RandomNumberGenerator = RandomNumberGenerator.new()
var colors: Image
var _heights: Image
var _tile: Vector2i


func _init(tiles: Vector2i) -> void:
	colors = Image.create_empty(tiles.x * SIDE, tiles.y * SIDE, false, Image.FORMAT_RGBA8)
	_heights = Image.create_empty(tiles.x * SIDE, tiles.y * SIDE, false, Image.FORMAT_RF)


## Chooses the tile to draw in. Each has its own seed, so a change to one leaves the rest alone.
func begin(column: int, row: int) -> void:
	_tile = Vector2i(column, row)
	random.seed = hash(_tile)


## Pixels wrap round, so that tiles join.
func put(pixel: Vector2i, color: Color, height: float) -> void:
	colors.set_pixelv(_place(_tile, pixel), color)
	_heights.set_pixelv(_place(_tile, pixel), Color(height, 0, 0))


func fill(rect: Rect2i, color: Color, height: float) -> void:
	for pixel: Vector2i in pixels(rect):
		put(pixel, color, height)


## A bevelled block. The last row and column of its rectangle are left as the joint.
func stone(rect: Rect2i, color: Color, grain: float = 0.04) -> void:
	var tone: Color = shade(color, random.randf_range(-0.07, 0.07))
	var last: Vector2i = rect.size - Vector2i(2, 2)
	var tilt: Vector2 = Vector2(random.randf() - 0.5, random.randf() - 0.5) * 0.06
	for pixel: Vector2i in pixels(Rect2i(Vector2i.ZERO, last + Vector2i.ONE)):
		var inset: Vector2i = pixel.min(last - pixel)
		if inset == Vector2i.ZERO and random.randf() < 0.6:
			continue
		var speck: float = random.randi_range(-1, 1) if random.randf() < 0.3 else 0
		var rim: float = 0.1 if pixel.y == 0 else -0.1 if pixel.y == last.y else 0.0
		var height: float = 0.5 if mini(inset.x, inset.y) == 0 else 0.75
		height += speck * 0.06 + tilt.dot(Vector2(pixel) - Vector2(last) / 2)
		put(rect.position + pixel, shade(tone, rim + speck * grain), height)


## Wanders about the tile, as cracks and moss do.
func scribble(start: Vector2i, steps: int, drift: Vector2i, color: Color, height: float) -> void:
	var pixel: Vector2i = start
	for step: int in steps:
		put(pixel, shade(color, random.randf_range(-0.1, 0.1)), height)
		pixel += (drift + Vector2i(random.randi_range(-1, 1), random.randi_range(-1, 1))).sign()
		pixel = pixel.clampi(0, SIDE - 1)


## Draws rows of letters from a palette, rounded off toward their outline.
func sprite(rows: PackedStringArray, palette: Dictionary[String, Color]) -> void:
	var corner: Vector2i = (Vector2i(SIDE, SIDE) - Vector2i(rows[0].length(), rows.size())) / 2
	var area: Rect2i = Rect2i(0, 0, rows[0].length(), rows.size())
	var gaps: Array[Vector2i] = pixels(area.grow(1)).filter(
		func(pixel: Vector2i) -> bool:
			return not area.has_point(pixel) or rows[pixel.y][pixel.x] == "."
	)
	for pixel: Vector2i in pixels(area):
		if pixel not in gaps:
			var depth: float = gaps.map(pixel.distance_to).min()
			put(corner + pixel, palette[rows[pixel.y][pixel.x]], 0.9 * sqrt(depth) - 0.3)


## Writes the colours, the heights and the normal map that follows from them.
func save(base_path: String) -> void:
	var normals: Image = Image.create_empty(
		colors.get_width(), colors.get_height(), false, Image.FORMAT_RGB8
	)
	var heights: Image = normals.duplicate()
	for pixel: Vector2i in pixels(Rect2i(Vector2i.ZERO, colors.get_size())):
		var slope: Vector2 = Vector2(_slope(pixel, Vector2i.RIGHT), _slope(pixel, Vector2i.DOWN))
		var normal: Vector3 = Vector3(-slope.x, slope.y, 1).normalized() / 2 + Vector3.ONE / 2
		normals.set_pixelv(pixel, Color(normal.x, normal.y, normal.z))
		heights.set_pixelv(pixel, Color.from_hsv(0, 0, _heights.get_pixelv(pixel).r / 3))
	colors.save_png(base_path + ".png")
	heights.save_png(base_path + "_height.png")
	normals.save_png(base_path + "_normal.png")


static func shade(color: Color, amount: float) -> Color:
	return Color(color * (1 + amount), 1).clamp()


static func pixels(rect: Rect2i) -> Array[Vector2i]:
	var result: Array[Vector2i] = []
	for y: int in range(rect.position.y, rect.end.y):
		for x: int in range(rect.position.x, rect.end.x):
			result.append(Vector2i(x, y))
	return result


func _slope(pixel: Vector2i, step: Vector2i) -> float:
	var tile: Vector2i = Vector2i(Vector2(pixel) / SIDE)
	var ahead: float = _heights.get_pixelv(_place(tile, pixel + step)).r
	return (ahead - _heights.get_pixelv(_place(tile, pixel - step)).r) * RELIEF / 2


func _place(tile: Vector2i, pixel: Vector2i) -> Vector2i:
	return tile * SIDE + Vector2i(posmod(pixel.x, SIDE), posmod(pixel.y, SIDE))
