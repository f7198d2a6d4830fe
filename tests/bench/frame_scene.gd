extends SubViewport
## One scene of the frame benchmark, in one look. It has a viewport of its own, so that its size
## does not depend on the screen's, and presenting a window costs little.

const TileSets = preload("res://support/tile_sets.gd")
const CELL = 16
const AMBIENT = Color(0.15, 0.15, 0.15)
## In pixels.
const ORBIT = 6
## In pixels a frame: six cells a second.
const SPEED = 1.6
const SENSORS = 20

## `pillars` is the share of cells that block, and `radius` that of the lights, in cells.
const SCENES = {
	"rooms720":
	{
		"size": Vector2i(1280, 720),
		"zoom": 1,
		"pillars": 0.03,
		"radius": 10,
		"counts": [4, 16, 64, 250]
	},
	"game1080":
	{"size": Vector2i(1920, 1080), "zoom": 3, "pillars": 0.03, "radius": 8, "counts": [4, 12, 32]},
	"forest1080":
	{"size": Vector2i(1920, 1080), "zoom": 1, "pillars": 0.06, "radius": 20, "counts": [4, 16, 64]},
	"game4k":
	{"size": Vector2i(3840, 2160), "zoom": 6, "pillars": 0.03, "radius": 8, "counts": [4, 32]},
	"slopes1080":
	{"size": Vector2i(1920, 1080), "zoom": 2, "pillars": 0.08, "radius": 10, "counts": [4, 16, 64]},
}

var _random = RandomNumberGenerator.new()
var _layer = TileMapLayer.new()
var _cells
var _look
var _frame = 0
var _lights = []
var _movers = []
var _homes = []
var _steps = []
var _sun


## `look` is a list of words. The first is `unlit`, `godot` or a kind of our light, and the others
## may be `soft`, `normals`, `material`, `flicker`, `walking`, `fog`, `unshaded`, `masked`,
## `faces` and `bounce`. With `sun` or `wide`, all that moves is a turning sun or a walking light
## of radius 30.
func _init(scene_name, count, look):
	var scene = SCENES[scene_name]
	size = scene.size
	disable_3d = true
	render_target_update_mode = UPDATE_ALWAYS
	canvas_item_default_texture_filter = DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	ready.connect(func(): canvas_transform = Transform2D().scaled(Vector2.ONE * scene.zoom))
	_cells = size / (CELL * scene.zoom) + Vector2i.ONE
	_look = look
	_random.seed = 1
	_add_tiles(scene_name, "normals" in look)
	if "unlit" in look:
		return
	if "godot" in look:
		var darkness = CanvasModulate.new()
		darkness.color = AMBIENT
		add_child(darkness)
	else:
		_add_lighter(look)
	var falloff = TileSets.radial_falloff(2 * CELL * scene.radius)
	for index in count:
		var is_soft = "soft" in look
		var light = _built_in(falloff, is_soft) if "godot" in look else _ours(scene, is_soft)
		# Many lights are dimmer, so that the picture is never just white.
		light.color = Color.from_hsv(fmod(index * 0.618, 1), 0.6, minf(1, 32.0 / count))
		_lights.append(_add_mover(light))
	for index in 40 if scene_name == "slopes1080" else 0:
		_add_mover(_round_body("godot" in look))
	if "sun" in look or "wide" in look:
		[_movers, _homes, _steps].map(func(it): it.clear())
	if "wide" in look:
		_add_mover(TileLight.new()).radius = 30
	if "sun" in look:
		_sun = TileSun.new()
		_sun.elevation = 20
		add_child(_sun)
	if "unshaded" in look or "masked" in look:
		var flame = Polygon2D.new()
		flame.polygon = [Vector2(0, -8), Vector2(4, 0), Vector2(-4, 0)]
		flame.material = CanvasItemMaterial.new()
		if "masked" in look:
			flame.light_mask = 2
		else:
			flame.material.light_mode = CanvasItemMaterial.LIGHT_MODE_UNSHADED
		_add_mover(flame)
	if "fog" in look:
		_add_mover(TileViewer.new()).radius = 20
		for index in SENSORS:
			_add_mover(TileSensor.new())


## Flickers every light, or has everything circle within its cell or walk and turn back at walls.
func step():
	_frame += 1
	if "flicker" in _look:
		for index in _lights.size():
			_lights[index].energy = 1 - 0.1 * sin(index + _frame * 0.3)
		return
	if _sun:
		# A whole turn in a minute, or in two seconds.
		_sun.rotation += TAU / (120 if "racing" in _look else 3600)
	var walks = "walking" in _look or "wide" in _look
	for index in _movers.size():
		var node = _movers[index]
		if not walks:
			node.position = _homes[index] + Vector2.from_angle(index + _frame * 0.1) * ORBIT
		elif _is_floor(node.position + 2 * _steps[index]):
			node.position += _steps[index]
		else:
			_steps[index] = _steps[index].rotated(2)


func _add_tiles(scene_name, has_normals):
	_layer.tile_set = TileSets.occluding()
	if has_normals:
		var texture = CanvasTexture.new()
		texture.diffuse_texture = _layer.tile_set.get_source(0).texture
		texture.normal_texture = TileSets.domes(8)
		_layer.tile_set.get_source(0).texture = texture
	var has_rooms = scene_name not in ["forest1080", "slopes1080"]
	for y in _cells.y:
		for x in _cells.x:
			var cell = Vector2i(x, y)
			var is_wall = x % 10 == 0 and y % 9 not in [4, 5] or y % 9 == 0 and x % 10 not in [4, 5]
			var is_pillar = _random.randf() < SCENES[scene_name].pillars
			if is_pillar and scene_name == "slopes1080":
				_layer.set_cell(cell, 0, TileSets.SLOPE, _random.randi() % 8 << 12)
			else:
				var blocks = is_pillar or has_rooms and is_wall
				_layer.set_cell(cell, 0, TileSets.WALL if blocks else TileSets.FLOOR)
	add_child(_layer)


func _add_lighter(look):
	var lighter = TileLighter.new()
	var styles = {"cells": TileLighter.STYLE_CELLS, "smooth": TileLighter.STYLE_SMOOTH}
	lighter.style = styles.get(look[0], TileLighter.STYLE_PIXELS)
	lighter.ambient_color = AMBIENT
	lighter.fog_of_war = "fog" in look
	lighter.bounce = 0.5 * int("bounce" in look)
	if "faces" in look:
		lighter.wall_faces = TileLighter.FACES_ABOVE
	if "normals" in look:
		_layer.material = TileLitMaterial.new()
	if "material" in look:
		lighter.blend_mode = TileLighter.BLEND_MATERIAL
	_layer.add_child(lighter)


func _ours(scene, is_soft):
	var light = TileLight.new()
	light.radius = scene.radius
	light.source_radius = 0.25 if is_soft else 0.0
	return light


func _built_in(falloff, is_soft):
	var light = PointLight2D.new()
	light.texture = falloff
	light.height = 2 * CELL
	light.shadow_enabled = true
	light.shadow_filter = Light2D.SHADOW_FILTER_PCF5 if is_soft else Light2D.SHADOW_FILTER_NONE
	return light


## Godot has no round occluder, and gets a polygon of twelve sides.
func _round_body(is_built_in):
	if not is_built_in:
		var body = TileRoundOccluder.new()
		body.radius_pixels = 6
		return body
	var occluder = LightOccluder2D.new()
	occluder.occluder = OccluderPolygon2D.new()
	occluder.occluder.polygon = range(12).map(
		func(it): return Vector2.from_angle(it * TAU / 12) * 6
	)
	return occluder


func _add_mover(node):
	node.position = -Vector2.ONE
	while not _is_floor(node.position):
		var cell = Vector2i(_random.randi() % _cells.x, _random.randi() % _cells.y)
		node.position = _layer.map_to_local(cell)
	_movers.append(node)
	_homes.append(node.position)
	_steps.append(Vector2.from_angle(_random.randf() * TAU) * SPEED)
	add_child(node)
	return node


func _is_floor(point):
	return _layer.get_cell_atlas_coords(_layer.local_to_map(point)) == TileSets.FLOOR
