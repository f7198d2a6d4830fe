class_name SandboxLand
extends RefCounted
## What each cell of the endless world holds before anyone digs.

## Below the soil, each square of this many cells has one cavern.
const REGION: Vector2i = Vector2i(30, 19)
const FIRST_CAVERN_ROW: int = 6
## What lines each sort of cavern, and what its pool is.
const LININGS: Array[Vector2i] = [SandboxKinds.MUD, SandboxKinds.CINDER, SandboxKinds.GEODE]
const POOLS: Array[Vector2i] = [SandboxKinds.NOTHING, SandboxKinds.LAVA, SandboxKinds.WATER]

var _noise: FastNoiseLite = FastNoiseLite.new()


func _init() -> void:
	_noise.fractal_octaves = 2
	_noise.frequency = 1


## The row of the topmost block, were there no caves.
func surface(column: int) -> int:
	var hills: float = _noise.get_noise_1d(column * 0.016) * 13 + 3 * sin(column * 0.085)
	return mini(roundi(hills) - 3, FIRST_CAVERN_ROW - 3)


## A block, a liquid or nothing, at this `depth` below the surface.
func ground(cell: Vector2i, depth: int) -> Vector2i:
	if depth < 0:
		return SandboxKinds.NOTHING
	var region: Vector2i = Vector2i(
		(Vector2(cell.x + 15, cell.y - FIRST_CAVERN_ROW) / Vector2(REGION)).floor()
	)
	var sort: int = posmod(region.x + 2 * region.y + 1, LININGS.size())
	var middle: Vector2i = region * REGION + Vector2i(0, FIRST_CAVERN_ROW + 7 + hash(region) % 4)
	var rough: float = _noise.get_noise_2d(cell.x * 0.12, cell.y * 0.12)
	var from_middle: float = (Vector2(cell - middle) / Vector2(10.5, 5.5)).length() + 0.35 * rough
	from_middle += 9 * float(region.y < 0)
	var is_in_pool: bool = POOLS[sort] != SandboxKinds.NOTHING and cell.y > middle.y + 2
	# An island for crystals to grow on.
	if (
		POOLS[sort] == SandboxKinds.WATER
		and from_middle < 1
		and cell.y - middle.y > 0.6 * absi(cell.x - middle.x)
	):
		return LININGS[sort]
	if from_middle < 1:
		return POOLS[sort] if is_in_pool else SandboxKinds.NOTHING
	# Tunnels wind where the noise crosses zero, but drain no pool.
	var from_tunnel: float = absf(_noise.get_noise_2d(cell.x * 0.022 + 7, cell.y * 0.036))
	# They narrow toward the surface, so that few break it.
	var width: float = (0.085 + 0.05 * rough) * minf(0.1 + (depth / 6.0) ** 2, 1)
	if from_tunnel < width and not (is_in_pool and from_middle < 1.4):
		return SandboxKinds.NOTHING
	return LININGS[sort] if from_middle < 1.45 else _plain_block(cell, depth, rough)


func back_wall(cell: Vector2i, depth: int) -> Vector2i:
	if depth < 2:
		return SandboxKinds.NOTHING
	var is_soil: bool = depth < 8 + 4 * _noise.get_noise_2d(cell.x * 0.1, cell.y * 0.1)
	return SandboxKinds.SOIL_WALL if is_soil else SandboxKinds.ROCK_WALL


## What grows in an empty cell that has these kinds above and below it.
func growth(cell: Vector2i, depth: int, above: Vector2i, below: Vector2i) -> Vector2i:
	var dice: int = hash(cell) % 60
	var choices: Array[Vector2i] = []
	if below == SandboxKinds.TURF:
		choices = (
			SandboxKinds.TREES if dice < 9 and depth < 0 and cell.x % 2 == 0 else SandboxKinds.TUFTS
		)
	elif below == SandboxKinds.MUD and dice < 30:
		choices = SandboxKinds.MUSHROOMS
	elif below == SandboxKinds.GEODE and dice < 36:
		choices = SandboxKinds.CRYSTALS
	elif SandboxKinds.is_block(below) and dice < 6 and depth > 4:
		choices = [SandboxKinds.CHEST if dice < 2 else SandboxKinds.TORCH]
	elif SandboxKinds.is_block(above) and dice < 13:
		choices = [SandboxKinds.VINE if above.y <= SandboxKinds.SOIL.y else SandboxKinds.STALACTITE]
	return choices[dice % choices.size()] if choices else SandboxKinds.NOTHING


func _plain_block(cell: Vector2i, depth: int, rough: float) -> Vector2i:
	if depth < 2:
		return SandboxKinds.TURF
	var vein: float = _noise.get_noise_2d(cell.x * 0.15 + 99, cell.y * 0.15)
	if absf(vein) > 0.56 and depth > 3:
		return SandboxKinds.GOLD if vein > 0 else SandboxKinds.COPPER
	return SandboxKinds.SOIL if depth < 10 + 16 * rough else SandboxKinds.ROCK
