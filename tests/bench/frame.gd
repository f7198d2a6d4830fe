extends "res://bench/bench.gd"
## The time that lighting adds to a frame: ours beside shadowed PointLight2D nodes.

const SIZE = Vector2i(80, 45)
const RADIUS = 10
const AMBIENT = Color(0.15, 0.15, 0.15)
const ROUNDS = 5
## Our style, whether shadows are soft and tiles normal-mapped, and our blend mode.
const LOOKS = {
	"hard": [TileLighter.STYLE_PIXELS, false, TileLighter.BLEND_MULTIPLY],
	"soft+normals": [TileLighter.STYLE_PIXELS, true, TileLighter.BLEND_MULTIPLY],
	"soft+normals by material": [TileLighter.STYLE_PIXELS, true, TileLighter.BLEND_MATERIAL],
	"cells": [TileLighter.STYLE_CELLS, false, TileLighter.BLEND_MULTIPLY],
	"smooth": [TileLighter.STYLE_SMOOTH, false, TileLighter.BLEND_MULTIPLY],
}

var _layer
var _tick = 0


func _initialize():
	await process_frame
	root.size = SIZE * 16
	var tile_set = TileSets.occluding()
	var texture = CanvasTexture.new()
	texture.diffuse_texture = tile_set.get_source(0).texture
	texture.normal_texture = TileSets.domes(8)
	var mapped = tile_set.duplicate(true)
	mapped.get_source(0).texture = texture
	_layer = floor_layer(SIZE, rooms(SIZE), tile_set)
	root.add_child(_layer)
	await RenderingServer.frame_post_draw
	printerr(
		root.get_texture().get_image().get_size(),
		" pixels, by ",
		RenderingServer.get_video_adapter_name()
	)
	for count in [1, 16, 64, 250, 1000]:
		var peer_times = {}
		for look in LOOKS:
			var case_name = (
				"%s %s %d" % [RenderingServer.get_current_rendering_method(), look, count]
			)
			if not wants(case_name):
				continue
			var is_rich = LOOKS[look][1]
			_layer.tile_set = mapped if is_rich else tile_set
			# With more shadowed lights than this, Forward+ and Mobile log errors and draw wrongly.
			var peer_count = mini(count, 250) if RenderingServer.get_rendering_device() else count
			if is_rich not in peer_times:
				peer_times[is_rich] = await _added_time(_built_in(peer_count, is_rich), null, 3)
			var material = TileLitMaterial.new() if is_rich else null
			var ours = await _added_time(
				_ours(count, LOOKS[look][0], is_rich, LOOKS[look][2]), material, 9
			)
			var peer = (
				"%d PointLight2D%s" % [peer_count, ", PCF5 and normal maps" if is_rich else ""]
			)
			report(case_name, ours, peer, peer_times[is_rich])
	quit()


## Takes turns with the unlit scene, so that a drift in the machine's speed cancels.
func _added_time(lighting, material, frames):
	var lights = lighting.get_children().slice(1)
	seed(2)
	var homes = lights.map(func(_light): return _open_position())
	var move = func():
		_tick += 1
		for index in lights.size():
			lights[index].position = homes[index] + Vector2.from_angle(index + _tick * 0.1) * 14
	var added = []
	for turn in ROUNDS:
		var unlit = await frame_time(func(): pass, 9)
		root.add_child(lighting)
		_layer.material = material
		added.append(await frame_time(move, frames, 2) - unlit)
		root.remove_child(lighting)
		_layer.material = null
	lighting.free()
	# Noise can hide a cost that is very small.
	return maxf(median(added), 1e5)


func _open_position():
	while true:
		var cell = Vector2i(randi() % SIZE.x, randi() % SIZE.y)
		if _layer.get_cell_atlas_coords(cell) == TileSets.FLOOR:
			return _layer.map_to_local(cell)


## Many lights are dimmer, so that the picture is never just white.
func _color(index, count):
	return Color.from_hsv(fmod(index * 0.618, 1), 0.6, minf(1, 64.0 / count))


func _ours(count, style, is_soft, blend_mode):
	var lighting = Node2D.new()
	var lighter = TileLighter.new()
	lighter.style = style
	lighter.blend_mode = blend_mode
	lighter.ambient_color = AMBIENT
	lighter.add_tile_layer(_layer)
	lighting.add_child(lighter)
	for index in count:
		var light = TileLight.new()
		light.radius = RADIUS
		light.color = _color(index, count)
		light.source_radius = 0.25 if is_soft else 0.0
		lighting.add_child(light)
	return lighting


func _built_in(count, is_soft):
	var lighting = Node2D.new()
	var darkness = CanvasModulate.new()
	darkness.color = AMBIENT
	lighting.add_child(darkness)
	var falloff = GradientTexture2D.new()
	falloff.gradient = Gradient.new()
	falloff.gradient.reverse()
	falloff.fill = GradientTexture2D.FILL_RADIAL
	falloff.fill_from = Vector2(0.5, 0.5)
	falloff.fill_to = Vector2(1, 0.5)
	falloff.width = 2 * 16 * RADIUS
	falloff.height = falloff.width
	for index in count:
		var light = PointLight2D.new()
		light.texture = falloff
		light.color = _color(index, count)
		light.height = 32
		light.shadow_enabled = true
		light.shadow_filter = Light2D.SHADOW_FILTER_PCF5 if is_soft else Light2D.SHADOW_FILTER_NONE
		lighting.add_child(light)
	return lighting
