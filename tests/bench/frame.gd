class_name FrameBench
extends "res://bench/bench.gd"
## What lighting costs a frame, in these rows for each case:
##   added       the time that it adds to the unlit frame, beside Godot's own lights
##   gpu         the GPU's share of that, beside the same
##   whole       the whole frame, beside the unlit one
##   cpu         the lighter's own time, with its sensors and fog, beside that of the Cells style
##   cpu alone   the same in frames whose pixels are not drawn. A software renderer empties the
##               caches the more it draws, and so slows the very same code several times.

const FrameScene = preload("res://bench/frame_scene.gd")
const ROWS = ["added", "gpu", "whole", "cpu", "cpu alone"]
const WARM_UP = 6
## A run has at least this many frames, and then goes on until it has had its time.
const LEAST_FRAMES = 7
const SECONDS = 0.4
## For `cpu alone` the sides take this many turns, so that a drift in the machine's speed cancels.
const TURNS = 5
## Noise can hide a cost that is very small.
const LEAST_NS = 1e4

## Each look, with those that its frame and its CPU time are held to: mostly Godot's lights and the
## Cells style.
const CASES = {
	"cells": ["godot", "cells"],
	"smooth": ["godot", "cells"],
	"hard": ["godot", "cells"],
	"hard flicker": ["godot flicker", "cells"],
	"hard unshaded": ["godot unshaded", "cells"],
	"hard masked": ["godot masked", "cells"],
	"hard sun": ["hard wide", "hard wide"],
	"hard sun racing": ["hard wide", "hard wide"],
	"cells sun": ["cells wide", "cells wide"],
	"hard faces": ["hard", "hard"],
	"cells bounce": ["cells", "cells"],
	"hard bounce": ["hard", "hard"],
	"hard walking bounce": ["hard walking", "hard walking"],
	"hard sun bounce": ["hard sun", "hard sun"],
	"soft normals": ["godot soft normals", "cells"],
	"soft normals material": ["godot soft normals", "cells"],
	"soft normals flicker": ["godot soft normals flicker", "cells"],
	"soft walking": ["godot soft walking", "cells walking"],
	"soft fog": ["", "cells fog"],
}

var _runs = {}


func _initialize():
	await process_frame
	printerr("Drawn by ", RenderingServer.get_video_adapter_name())
	var renderer = RenderingServer.get_current_rendering_method()
	for scene in FrameScene.SCENES:
		for count in FrameScene.SCENES[scene].counts:
			for look in CASES:
				for row in ROWS:
					var title = "%s %s %d %s: %s" % [renderer, scene, count, look, row]
					if wants(title):
						await _report_row(title, scene, count, look, row)
	quit()


func _report_row(title, scene, count, look, row):
	var peer = "unlit" if row == "whole" else CASES[look][int(row.begins_with("cpu"))]
	if peer in ["", look]:
		return
	var times = []
	if row == "cpu alone":
		times = await _undrawn_times(scene, count, [look, peer])
	else:
		for side in [look, peer]:
			times.append(await _drawn_time(scene, count, side, row))
	report(title, maxf(times[0], LEAST_NS), peer, maxf(times[1], LEAST_NS))


func _drawn_time(scene, count, look, row):
	var measure = "whole" if row == "added" else row
	var time = (await _drawn_run(scene, count, look))[measure]
	if row in ["added", "gpu"]:
		time -= (await _drawn_run(scene, 0, "unlit"))[measure]
	return time


## One run of a look serves all its rows.
func _drawn_run(scene, count, look):
	var key = [scene, 0 if look == "unlit" else count, look]
	if key not in _runs:
		var stage = FrameScene.new(scene, key[1], look.split(" "))
		root.add_child(stage)
		_runs[key] = await _run(stage, SECONDS)
		stage.free()
	return _runs[key]


func _undrawn_times(scene, count, looks):
	var stages = looks.map(func(it): return FrameScene.new(scene, count, it.split(" ")))
	var times = [[], []]
	for turn in 2 * TURNS:
		var stage = stages[turn % 2]
		root.add_child(stage)
		# The lighter still does all its work. The passes are nested in this viewport, and rest with it.
		RenderingServer.viewport_set_active(stage.get_viewport_rid(), false)
		times[turn % 2].append((await _run(stage, SECONDS / TURNS)).cpu)
		root.remove_child(stage)
	stages.map(func(it): it.free())
	return times.map(median)


## The median nanoseconds of a frame: whole, of the GPU, and of the lighter's CPU work.
func _run(stage, seconds):
	RenderingServer.viewport_set_measure_render_time(stage.get_viewport_rid(), true)
	var samples = {"whole": [], "gpu": [], "cpu": []}
	var spent = 0
	var frame = 0
	while spent < 1e9 * seconds or samples.whole.size() < LEAST_FRAMES:
		var start = Time.get_ticks_usec()
		stage.step()
		await process_frame
		var whole = 1e3 * (Time.get_ticks_usec() - start)
		var gpu = RenderingServer.viewport_get_measured_render_time_gpu(stage.get_viewport_rid())
		gpu += _monitor("TileLighter/GPU time (ms)")
		frame += 1
		if frame > WARM_UP:
			samples.whole.append(whole)
			samples.gpu.append(1e6 * gpu)
			samples.cpu.append(1e6 * _monitor("TileLighter/Time (ms)"))
			spent += whole
	for measure in samples:
		samples[measure] = median(samples[measure])
	return samples


## The monitors exist once there has been a lighter.
func _monitor(id):
	return Performance.get_custom_monitor(id) if Performance.has_custom_monitor(id) else 0.0
