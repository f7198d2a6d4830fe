extends RefCounted
## The sandbox's tiles, of 8 pixels. Each kind of block has a row, with two looks for each set of
## open sides. The plants and the liquids lie below those.

const Sheet := preload("res://demo/art/sheet.gd")
const SIDE: int = 8
const GRASS: Color = Color("58b848")
const MOSS: Color = Color("5c8cff")
const BARK: Color = Color("8a5c3c")
## For each row: its colour, that of its open sides, and that of its veins.
const BLOCKS: Array[PackedColorArray] = [
	[Color("a5714b"), GRASS, Color.TRANSPARENT],
	[Color("a5714b"), Color.TRANSPARENT, Color.TRANSPARENT],
	[Color("918f9c"), Color.TRANSPARENT, Color.TRANSPARENT],
	[Color("918f9c"), Color.TRANSPARENT, Color("f08a3c")],
	[Color("918f9c"), Color.TRANSPARENT, Color("ffe060")],
	[Color("6c5a78"), MOSS, Color.TRANSPARENT],
	[Color("8a70b8"), Color.TRANSPARENT, Color.TRANSPARENT],
	[Color("7c6264"), Color.TRANSPARENT, Color("c8553c")],
	[Color("5e4030"), Color.TRANSPARENT, Color.TRANSPARENT],
	[Color("5a5462"), Color.TRANSPARENT, Color.TRANSPARENT],
]
const SIDES: Array[Vector2i] = [Vector2i.UP, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT]

var _image: Image = Image.create_empty(32 * SIDE, 21 * SIDE, false, Image.FORMAT_RGBA8)
var _random: RandomNumberGenerator = RandomNumberGenerator.new()


## It borrows the chest of the `dungeon` sheet, and the tree of the `props`.
func draw(dungeon: Image, props: Image) -> Image:
	_random.seed = 5
	for row: int in BLOCKS.size():
		for column: int in 32:
			_block(Vector2i(column, row) * SIDE, column % 16, BLOCKS[row])
	var top: int = BLOCKS.size() * SIDE
	for column: int in 4:
		var color: Color = Color("ff7418") if column < 2 else Color("3c8cf0a0")
		_liquid(Vector2i(column * SIDE, top), color, column % 2 == 0)
		_tuft(Vector2i((4 + column) * SIDE, top), column)
	_torch(Vector2i(8 * SIDE, top))
	_vine(Vector2i(9 * SIDE, top))
	top += SIDE
	for look: int in 2:
		_mushroom(Vector2i(16 * look, top), 7 - 3 * look)
		_crystals(Vector2i(32 + 16 * look, top), [Color("e070ff"), Color("60f0e8")][look])
	_stalactite(Vector2i(64, top))
	_image.blit_rect(dungeon, Rect2i(0, 64, 16, 16), Vector2i(80, top + 2))
	_image.fill_rect(Rect2i(80, top + 16, 16, 2), Color.TRANSPARENT)
	_image.blit_rect(props, Rect2i(0, 0, 48, 64), Vector2i(0, top + 16))
	_pine(Vector2i(72, top + 16))
	return _image


## `open` has a bit for each of SIDES that has no block beyond it.
func _block(corner: Vector2i, open: int, colors: PackedColorArray) -> void:
	var bumps: Array[int] = []
	for index: int in SIDE:
		bumps.append(_random.randi() % 2)
	var pebbles: Array[Vector2] = []
	for index: int in 2:
		pebbles.append(Vector2(_random.randi_range(1, 6), _random.randi_range(1, 6)))
	for pixel: Vector2i in Sheet.pixels(Rect2i(0, 0, SIDE, SIDE)):
		var insets: Vector4i = Vector4i(pixel.y, SIDE - 1 - pixel.x, SIDE - 1 - pixel.y, pixel.x)
		for side: int in 4:
			insets[side] += SIDE * (1 - (open >> side & 1))
		var across: Vector2i = Vector2i(mini(insets.y, insets.w), mini(insets.x, insets.z))
		# Corners are cut off, and the sides and the underside are ragged.
		var bump: int = bumps[pixel.x if across.y < across.x else pixel.y]
		var depth: int = mini(mini(across.x, across.y), across.x + across.y - 2)
		depth -= bump * int(insets.x > depth)
		if depth < 0:
			continue
		var color: Color = _grain(pixel, pebbles, colors[0], colors[2])
		if colors[1].a > 0 and depth < 2 + bump and insets.z > depth:
			color = Sheet.shade(colors[1], 0.2 - 0.25 * depth)
		elif depth == 0:
			color = Sheet.shade(colors[0], 0.18 if insets.x == 0 else -0.42)
		_image.set_pixelv(corner + pixel, color)


func _grain(pixel: Vector2i, pebbles: Array[Vector2], color: Color, vein: Color) -> Color:
	for pebble: Vector2 in pebbles:
		var offset: Vector2 = (Vector2(pixel) - pebble) * Vector2(0.8, 1.1)
		if offset.length() < 1.5:
			var tone: float = 0.12 if offset.y < 0 else -0.17 if offset.y > 0 else 0.04
			return Sheet.shade(vein if vein.a > 0 else color, tone)
	return Sheet.shade(color, -0.07 * float(_random.randf() < 0.2))


func _liquid(corner: Vector2i, color: Color, is_top: bool) -> void:
	for pixel: Vector2i in Sheet.pixels(Rect2i(0, 0, SIDE, SIDE)):
		var swirl: float = sin(TAU * pixel.x / SIDE + 2 * sin(TAU * pixel.y / SIDE))
		var shown: Color = color.lightened(0.1 * float(swirl > 0.6))
		if is_top and pixel.y < 3:
			shown = Color(color.lightened(0.5), float(pixel.y == 2) * color.a)
		_image.set_pixelv(corner + pixel, shown)


func _tuft(corner: Vector2i, look: int) -> void:
	for x: int in range(look % 2, SIDE, 2):
		var height: int = _random.randi_range(2, 5)
		var color: Color = Sheet.shade(GRASS, _random.randf_range(-0.25, 0.15))
		_image.fill_rect(Rect2i(corner + Vector2i(x, SIDE - height), Vector2i(1, height)), color)
	if look > 1:
		var bloom: Color = Color("ffe060") if look == 2 else Color("ff8cb0")
		_image.fill_rect(Rect2i(corner + Vector2i(4, 3), Vector2i(1, 5)), GRASS)
		_image.fill_rect(Rect2i(corner + Vector2i(3, 1), Vector2i(3, 3)), bloom)
		_image.set_pixelv(corner + Vector2i(4, 2), Color.WHITE)


func _torch(corner: Vector2i) -> void:
	_image.fill_rect(Rect2i(corner + Vector2i(3, 4), Vector2i(2, 4)), BARK)
	_image.fill_rect(Rect2i(corner + Vector2i(2, 2), Vector2i(4, 2)), Color("ff9a30"))
	_image.fill_rect(Rect2i(corner + Vector2i(3, 0), Vector2i(2, 4)), Color("fff2a0"))


func _vine(corner: Vector2i) -> void:
	for y: int in SIDE:
		var x: int = 3 + roundi(sin(TAU * y / SIDE))
		_image.set_pixelv(corner + Vector2i(x, y), Sheet.shade(GRASS, -0.25))
		_image.set_pixelv(corner + Vector2i(x + 1 - 2 * (y >> 1 & 1), y), GRASS)


func _mushroom(corner: Vector2i, radius: int) -> void:
	var brim: int = 14 - radius
	_image.fill_rect(Rect2i(corner + Vector2i(7, brim), Vector2i(2, 16 - brim)), Color("dce4ff"))
	for pixel: Vector2i in Sheet.pixels(Rect2i(0, 0, 16, brim + 1)):
		if ((Vector2(pixel) - Vector2(7.5, brim)) * Vector2(1, 1.25)).length() < radius:
			var color: Color = MOSS.lightened(0.7 if _random.randf() < 0.14 else 0.2)
			_image.set_pixelv(corner + pixel, Sheet.shade(color, -0.3 * float(pixel.y == brim)))


func _crystals(corner: Vector2i, color: Color) -> void:
	for shard: Vector2 in [Vector2(-4.5, 8), Vector2(5, 10), Vector2(0.5, 15)]:
		for row: int in shard.y:
			var x: int = 7 + roundi(shard.x * (0.4 + 0.6 * row / shard.y))
			var half: int = 1 if row < shard.y - 2 else 0
			for offset: int in range(-half, half + 1):
				var facet: Color = (
					color.lightened(0.65) if offset == 0 else Sheet.shade(color, -0.12 * offset)
				)
				_image.set_pixelv(corner + Vector2i(x + offset, 15 - row), facet)


func _stalactite(corner: Vector2i) -> void:
	for y: int in 14:
		var half: float = 3.4 * (1 - y / 14.0) ** 1.3
		for x: int in range(8 - ceili(half), 8 + roundi(half)):
			_image.set_pixelv(corner + Vector2i(x, y), Sheet.shade(BLOCKS[2][0], -0.1 * (x - 6)))


func _pine(top: Vector2i) -> void:
	_image.fill_rect(Rect2i(top + Vector2i(-2, 48), Vector2i(4, 16)), Sheet.shade(BARK, -0.2))
	for y: int in 54:
		var half: int = roundi(0.2 * y + 0.55 * (y % 11))
		for x: int in range(-half, half + 1):
			var tone: float = 0.25 - 0.04 * (y % 11) - 0.015 * x + _random.randf_range(-0.06, 0.06)
			_image.set_pixelv(
				top + Vector2i(x, y), Sheet.shade(Color("2f7c54"), snappedf(tone, 0.14))
			)
