extends "res://support/test_case.gd"
## A game that edits, moves and asks at random, from every place that Godot runs scripts. Each
## answer must be that of a scene that is built fresh in the same state. The suite is run drawn and
## headless at two frame rates, and the runs must print the same under each name.

const Level = preload("res://support/random_level.gd")
const Options = preload("res://support/options.gd")
const TICKS = 150

var _level
var _random = RandomNumberGenerator.new()
var _acts_in_frames = false
var _ticks = 0
## What happened, in order: `[a copy of the level, whether it explored, question, answer]`.
var _records = []
var _signals = []
var _explored_revision = -1
## What has happened in this step.
var _was_asked = false
var _has_unannounced_change = false
var _has_step_ended = false


func test_edits_from_anywhere():
	_acts_in_frames = true
	await _play()
	_agree("everything at %s fps" % Options.read("fps"), [lighter.save_explored(), _signals])
	_compare_with_fresh_scenes()


func test_edits_from_physics_steps_alone():
	await _play()
	_agree("physics at any frame rate", lighter.save_explored())
	_compare_with_fresh_scenes()


func _process(_delta):
	if _is_playing() and _acts_in_frames:
		_act_everywhere(false)


func _physics_process(_delta):
	if _is_playing():
		_act_everywhere(true)


func _is_playing():
	return _level and _ticks < TICKS


func _play():
	_random.seed = Options.read("seed", "1").to_int()
	get_tree().physics_interpolation = true
	await get_tree().physics_frame
	_level = Level.new(_random)
	add_child(_level.root)
	lighter = _level.lighter
	lighter.fog_changed.connect(_on_signal.bind("fog"))
	for sensor in _level.sensors():
		for signal_name in ["lit", "unlit", "seen", "unseen"]:
			sensor.connect(signal_name, _on_signal.bind([sensor.name, signal_name]))
	get_tree().process_frame.connect(_on_step.bind(0))
	get_tree().physics_frame.connect(_on_step.bind(1))
	while _ticks < TICKS + 10:
		await next_frame()
	get_tree().physics_interpolation = false
	_ask(["get_explored_cells"])


func _on_step(ticks):
	_end_step()
	_ticks += ticks
	_was_asked = false
	_has_unannounced_change = false
	_has_step_ended = false


## The viewers explore as a step ends, which is before the lighter's signals.
func _end_step():
	if not _has_step_ended and _explored_revision != _level.revision:
		_explored_revision = _level.revision
		_records.append([_level.copy(), true, null, null])
	_has_step_ended = true


func _on_signal(what):
	if not _has_step_ended:
		_end_step()
		_was_asked = true
		_has_unannounced_change = false
	_signals.append([_ticks, what])
	if _acts_in_frames and what is String:
		_act()


func _act_everywhere(in_physics):
	var tween_mode = Tween.TWEEN_PROCESS_PHYSICS if in_physics else Tween.TWEEN_PROCESS_IDLE
	var action = _act
	if _random.randf() < 0.3:
		action = func(): _act.call_deferred()
	match _random.randi() % 5:
		0:
			get_tree().create_timer(0.02, true, in_physics).timeout.connect(action)
		1:
			create_tween().set_process_mode(tween_mode).tween_callback(action)
		2, 3:
			action.call()


func _act():
	if not _is_playing():
		return
	for turn in 1 + _random.randi() % 4:
		var choice = _random.randf()
		if choice < 0.45:
			_level.change_with_notice()
		elif choice < 0.7:
			_level.change_without_notice()
			_has_unannounced_change = true
		elif choice < 0.71:
			lighter.clear_explored()
			_records.append([null, false, ["clear_explored"], null])
			_explored_revision = -1
			_was_asked = false
		else:
			_ask(_level.question())


func _ask(question):
	var explores = question[0] in Level.FOG_QUESTIONS
	# This is all that the manual asks of a game.
	if _was_asked and _has_unannounced_change:
		lighter.force_update()
		explores = true
	_was_asked = true
	_has_unannounced_change = false
	_records.append([_level.copy(), explores, question, Level.answer(_level.root, question)])


func _agree(name_of_result, result):
	printerr("AGREE\t", name_of_result, "\t", var_to_str(result).sha256_text())


## Only now, as a new layer anywhere has every lighter read its tree again.
func _compare_with_fresh_scenes():
	var explored = {}
	var answers = {}
	var world = SubViewport.new()
	add_child(world)
	for record in _records:
		var question = record[2]
		if not record[0]:
			explored.clear()
			continue
		var fresh = Level.enter(record[0], world)
		if record[1]:
			for cell in Level.answer(fresh, ["get_explored_cells"]):
				explored[cell] = true
		if question:
			var expected = _expected(fresh, question, explored)
			# Per-pixel light adds up in no set order, which rounds.
			if expected is float or expected is Color:
				near(record[3], expected, 1e-5, question)
			else:
				equal(record[3], expected, question)
			answers[[question[0], record[3]]] = true
		fresh.free()
	check(answers.size() > 25, "only %d different answers" % answers.size())


func _expected(fresh, question, explored):
	if question[0] == "get_explored_cells":
		var all = explored.keys()
		all.sort()
		return all
	var answer = Level.answer(fresh, question)
	if question[0] == "get_cell_visibility" and question[1] in explored:
		return maxi(answer, TileLighter.CELL_REMEMBERED)
	return answer
