@tool
extends Node
## Runs each method whose name begins with `test_`, and quits with 1 if any failed.
##
## A test fails on any error or warning that it does not expect. Arguments after `--` choose tests.

class Log extends Logger:
	var _lines: Array[String] = []
	var _mutex := Mutex.new()

	func _log_error(_function: String, _file: String, _line: int, code: String, rationale: String, _notify: bool, _type: int, _traces: Array[ScriptBacktrace]) -> void:
		_mutex.lock()
		_lines.append(code + rationale)
		_mutex.unlock()

	func take() -> Array[String]:
		_mutex.lock()
		var lines := _lines
		_lines = []
		_mutex.unlock()
		return lines

## Holds all that a test makes.
var world: Node3D

var _log := Log.new()
var _faults: Array[String] = []


func run() -> void:
	OS.add_logger(_log)
	var wanted := Array(OS.get_cmdline_user_args()).filter(func(it: String) -> bool: return it.begins_with("test_"))
	var tests := get_method_list().map(func(it: Dictionary) -> String: return it.name).filter(func(it: String) -> bool: return it.begins_with("test_"))
	var failures := int(tests.is_empty())
	for test: String in wanted if wanted else tests:
		check(test in tests, "there is such a test")
		world = Node3D.new()
		add_child(world)
		if test in tests:
			await call(test)
		# Not from within a signal of what is to be freed.
		await get_tree().process_frame
		world.free()
		_faults.append_array(_log.take())
		print("FAILED " if _faults else "ok     ", test)
		for fault in _faults.slice(0, 10):
			print("    ", fault)
		failures += int(not _faults.is_empty())
		_faults.clear()
	OS.remove_logger(_log)
	print("%d failed" % failures)
	get_tree().quit(1 if failures else 0)


func check(holds: bool, claim: String) -> void:
	if not holds:
		_faults.append("not so: " + claim)


## Takes what has been logged, of which one line must hold the words.
func expect_message(words: String) -> void:
	var lines := _log.take()
	check(lines.any(func(line: String) -> bool: return words in line), "'%s' is among %s" % [words, lines])
	check(not "panic" in str(lines), "nothing panicked: %s" % [lines])


func steps(count: int) -> void:
	for step in count:
		await get_tree().physics_frame


## Waits for at most so many seconds of the game.
func until(claim: String, holds: Callable, seconds := 30.0) -> void:
	for step in int(seconds * Engine.physics_ticks_per_second):
		if holds.call():
			return
		await get_tree().physics_frame
	check(false, claim)


## The same for what a thread does, which goes by the clock on the wall.
func until_done(claim: String, holds: Callable) -> void:
	var deadline := Time.get_ticks_msec() + 120_000
	while not holds.call() and Time.get_ticks_msec() < deadline:
		OS.delay_msec(5)
		await get_tree().process_frame
	check(holds.call(), claim)


func add(node: Node, parent: Node = world, properties := {}) -> Node:
	for property: String in properties:
		node.set(property, properties[property])
	parent.add_child(node, true)
	return node


func add_body(shape: Shape3D, at: Vector3, body: CollisionObject3D = null) -> CollisionObject3D:
	body = add(body if body else StaticBody3D.new(), world, {position = at})
	add(CollisionShape3D.new(), body, {shape = shape})
	return body


func box(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


func add_drone(at: Vector3, properties := {}) -> VoxwingAgent3D:
	return add(VoxwingAgent3D.new(), add(Node3D.new(), world, {position = at}), properties)


## The bodies that Godot's physics finds in a ball.
func touching(at: Vector3, radius: float, mask := 1) -> Array:
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = SphereShape3D.new()
	query.shape.radius = radius
	query.transform.origin = at
	query.collision_mask = mask
	var hits := world.get_world_3d().direct_space_state.intersect_shape(query)
	return hits.map(func(hit: Dictionary) -> Node: return hit.collider)


## Runs the command line that the variable VOXWING names.
func voxwing(arguments: Array) -> String:
	var output := []
	var status := OS.execute(OS.get_environment("VOXWING"), arguments.map(ProjectSettings.globalize_path), output, true)
	check(status == 0, "voxwing %s succeeds: %s" % [arguments, output])
	return "".join(output)


func write(path: String, bytes: PackedByteArray) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)


## Has Voxwing bake a hall 40 m long, with these objects in it.
func export_hall(path: String, objects: String, radius := 0.3, squads := "") -> void:
	var level := 'Level(version: 1, agents: [(name: "drone", radius: %f)], volumes: [(name: "hall", size: (40, 10, 10), layers: 5)], objects: [%s], squads: [%s])'
	write("res://hall.ron", (level % [radius, objects, squads]).to_utf8_buffer())
	voxwing(["bake", "res://hall.ron", "-o", path])
