extends "res://tests/suite.gd"
## The add-on in a running game, judged by Godot's own physics.

## What physics may be off by, in metres.
const SLACK := 0.002
const DRONE_LAYER := 4
const WALL := '(name: "wall", shape: Box(size: (1, 12, 12)))'


func _ready() -> void:
	run.call_deferred()


func add_foundry() -> VoxwingVolume3D:
	add(load("res://foundry.glb").instantiate())
	return add(VoxwingVolume3D.new(), world, {navigation = load("res://foundry.svo")})


## A floor of 30 m by 12 m, and a volume that can bake it.
func add_yard() -> VoxwingVolume3D:
	add_body(box(Vector3(30, 1, 12)), Vector3(0, -0.5, 0))
	return add(VoxwingVolume3D.new(), world, {bake_agent_radius = 0.3})


func fly_clear(agent: VoxwingAgent3D, is_there := Callable(agent, "is_target_reached")) -> void:
	await steps(3)
	var touched := {}
	await until("it arrives", func() -> bool:
		for body: Node in touching(agent.get_parent().global_position, agent.get_radius() - SLACK):
			touched[body.name] = true
		return is_there.call(), 40.0)
	check(touched.is_empty(), "it touches nothing: %s" % [touched.keys()])


func test_200_drones_chase_through_doors_and_a_fan_and_touch_nothing() -> void:
	var demo: Node3D = load("res://main.tscn").instantiate()
	var drones: Array[Node3D] = []
	var ball := SphereShape3D.new()
	ball.radius = 0.3
	demo.get_node("Volume").squad_member_spawned.connect(func(_squad: String, drone: Node3D) -> void:
		drones.append(drone)
		add(CollisionShape3D.new(), add(StaticBody3D.new(), drone, {collision_layer = DRONE_LAYER}), {shape = ball}))
	add(demo)
	await steps(3)
	check(drones.size() == 200, "the squad has spawned")
	var blade: Node3D = demo.find_child("blade")
	var turned := 0.0
	var near := {}
	var is_through := func(drone: Node3D) -> bool: return drone.position.x > 13
	for step in 120 * 60:
		if step in [30, 600]:
			demo.get_node("NorthDoor").open = step == 600
		await steps(1)
		turned = maxf(turned, absf(blade.rotation.x))
		for drone in drones:
			for body: Node in touching(drone.position, 0.3 - SLACK, 1 | DRONE_LAYER):
				check(body.get_parent() == drone, "%s is clear of %s at step %d, at %s" % [drone.name, body.get_path(), step, drone.position])
			if step % 30 == 0:
				for body: Node in touching(drone.position, 1.0, 1 | DRONE_LAYER):
					if body.get_parent() != drone:
						near["drone" if body.collision_layer == DRONE_LAYER else str(body.get_parent().name)] = true
		if drones.all(is_through):
			print("    all 200 are through the fan after %.1f s" % (step / 60.0))
			break
	check(drones.all(is_through), "all pass the fan, but only %d did" % drones.filter(is_through).size())
	check(turned > 1.0, "the fan turns")
	check(near.has_all(["drone", "blade", "hangar wall", "fan wall"]), "a larger ball does touch them: %s" % [near.keys()])


func test_a_scene_with_no_script_chases_the_player() -> void:
	var scene: Node3D = add(load("res://tests/no_code.tscn").instantiate())
	var agent: VoxwingAgent3D = scene.get_node("Drone/VoxwingAgent3D")
	for place: Vector3 in [Vector3(28, 5, 0), Vector3(-30, 1, 10)]:
		scene.get_node("Player").position = place
		await fly_clear(agent, func() -> bool: return agent.get_parent().position.distance_to(place) < 3.5)
	check(agent.get_parent().scale.is_equal_approx(Vector3.ONE * 0.5), "its parent keeps its scale")


func test_squads_turn_to_a_player_who_respawns() -> void:
	export_hall("res://squad.svo", "", 0.3, '(name: "bee", order: Chase(distance: 2))')
	var volume: VoxwingVolume3D = add(VoxwingVolume3D.new(), world, {navigation = load("res://squad.svo")})
	volume.squad_scenes = [load("res://drone.tscn")]
	var bee: Node3D = (await volume.squad_member_spawned)[1]
	for place: Vector3 in [Vector3(12, 0, 0), Vector3(-12, 0, 0)]:
		volume.player = add(Node3D.new(), world, {position = place})
		await until("it finds the player", func() -> bool: return bee.position.distance_to(place) < 3)
		volume.player.free()
		await steps(5)


func test_a_level_that_is_moved_and_turned_is_flown_alike() -> void:
	world.transform = Transform3D(Basis(Vector3.UP, 1.0), Vector3(300, 20, -200))
	add_foundry()
	var agent := add_drone(Vector3(-28, 4, 0))
	agent.go_to(world.to_global(Vector3(28, 5, 0)))
	await fly_clear(agent)
	check(agent.get_parent().position.distance_to(Vector3(28, 5, 0)) < 0.5, "it is at its goal")


func test_paths_are_those_of_the_command_line() -> void:
	var volume := add_foundry()
	var answer: Dictionary = JSON.parse_string(voxwing(["path", "res://foundry.svo", "--from", "-28,4,0", "--to", "28,5,0", "--json"]))
	var path := volume.find_path(Vector3(-28, 4, 0), Vector3(28, 5, 0))
	var length := 0.0
	for index in range(1, path.size()):
		length += path[index].distance_to(path[index - 1])
	check(absf(length - answer.length) < 1e-3, "%f m is %f m" % [length, answer.length])
	var in_wall := Vector3(-12, 8, 0)
	check(not volume.is_free(in_wall) and volume.is_free(volume.get_closest_point(in_wall)), "a wall is not free")
	check(absf(volume.raycast(Vector3(-20, 8, 0), in_wall).x + 12.7) < 0.2, "a ray stops a radius short of it")
	check(volume.is_in_sight(Vector3(-20, 3, 7), Vector3(-8, 3, 7)) and not volume.is_in_sight(path[0], Vector3(-8, 4, 0)), "a wall hides")
	check(volume.is_reachable(path[0], volume.get_random_point(path[0])), "a random point can be reached")
	volume.find_path(path[0], path[1], "dragon")
	expect_message('no agent "dragon". Choose from: drone')


func test_gates_shut_the_way_and_signals_say_so() -> void:
	var volume := add_foundry()
	var gate: VoxwingGate3D = add(VoxwingGate3D.new(), world, {gate_name = "north door", open = false})
	volume.set_gate_open("south door", false)
	var agent := add_drone(Vector3(-20, 3, -7))
	var heard := []
	for event: String in ["target_reached", "target_unreachable"]:
		agent.connect(event, heard.append.bind(event))
	gate.toggled.connect(func(open: bool) -> void: heard.append(open))
	check(not volume.is_reachable(Vector3(-20, 3, -7), Vector3(-8, 3, 0)), "the way is shut at once")
	agent.go_to(Vector3(-8, 3, 0))
	await steps(240)
	check(heard == ["target_unreachable"] and agent.get_parent().position.x < -12, "it stays outside: %s" % [heard])
	gate.open = true
	await until("it goes through", func() -> bool: return heard == ["target_unreachable", true, "target_reached"])
	gate.gate_name = "back door"
	await steps(2)
	expect_message('no gate "back door". Choose from: north door, south door')


func test_each_order_is_carried_out() -> void:
	add_foundry()
	var marker: Node3D = add(Marker3D.new(), world, {position = Vector3(-24, 5, 0)})
	var line: Path3D = add(Path3D.new(), world, {curve = Curve3D.new(), position = Vector3(24, 5, 0)})
	for point: Vector3 in [Vector3(-4, 0, 0), Vector3(0, 2, 4), Vector3(6, 0, 0)]:
		line.curve.add_point(point)
	var fleeing := add_drone(Vector3(-24, 5, 2), {order = VoxwingAgent3D.ORDER_FLEE, target = marker, distance = 8})
	var following := add_drone(Vector3(18, 5, 0), {order = VoxwingAgent3D.ORDER_FOLLOW, target = line, max_speed = 2})
	var beside := add_drone(Vector3(18, 5, 3), {order = VoxwingAgent3D.ORDER_FORMATION, target = following.get_parent()})
	var wandering := add_drone(Vector3(-32, 6, -9), {order = VoxwingAgent3D.ORDER_WANDER})
	var patrol := add_drone(Vector3(-7, 4, 0), {order = VoxwingAgent3D.ORDER_PATROL, route = "round the furnaces"})
	var points := []
	patrol.target_reached.connect(points.append.bind(true))
	var fastest := 0.0
	var farthest := 0.0
	for step in 20 * 60:
		await steps(1)
		fastest = maxf(fastest, following.get_velocity().length())
		farthest = maxf(farthest, wandering.get_parent().position.distance_to(Vector3(-32, 6, -9)))
	check(fleeing.get_parent().position.distance_to(marker.position) > 7.5, "one has fled")
	check(following.get_parent().position.distance_to(Vector3(30, 5, 0)) < 0.5, "one is at the line's end")
	check(absf(fastest - 2.0) < 0.01, "at its own speed: %f" % fastest)
	check(absf(beside.get_parent().position.distance_to(Vector3(30, 5, 0)) - sqrt(8)) < 0.8, "one is beside it")
	check(farthest > 1.0 and farthest < 4.0, "one wanders near home: %f" % farthest)
	check(points.size() > 5, "one goes round and round")


func test_a_body_can_be_moved_by_physics_or_teleported() -> void:
	add_foundry()
	var ball := SphereShape3D.new()
	ball.radius = 0.25
	var body: CharacterBody3D = add_body(ball, Vector3(-28, 4, 0), CharacterBody3D.new())
	body.collision_layer = DRONE_LAYER
	body.motion_mode = CharacterBody3D.MOTION_MODE_FLOATING
	var agent: VoxwingAgent3D = add(VoxwingAgent3D.new(), body, {move_parent = false})
	agent.velocity_computed.connect(func(velocity: Vector3) -> void:
		body.velocity = velocity
		body.move_and_slide())
	agent.go_to(Vector3(6, 5, 0))
	await fly_clear(agent)
	check(body.position.distance_to(Vector3(6, 5, 0)) < 0.5, "it is at its goal")
	Engine.time_scale = 0
	await steps(3)
	Engine.time_scale = 1
	agent.move_parent = true
	await steps(2)
	body.position = Vector3(-12, 8, 0)
	var pushes := []
	agent.pushed_out.connect(pushes.append.bind(true))
	await steps(3)
	check(pushes.size() == 1 and absf(absf(body.position.x + 12) - 0.75) < 0.3, "one put in a wall comes out of it")


func test_a_bake_takes_every_kind_of_static_collider() -> void:
	var volume: VoxwingVolume3D = add(VoxwingVolume3D.new(), world, {position = Vector3(3, 1, 2), rotation = Vector3(0, 0.4, 0)})
	volume.bake_bounds = AABB(Vector3(-14, -3, -14), Vector3(28, 12, 28))
	volume.bake_agent_radius = 0.3
	load("res://tests/zoo.gd").fill(self)
	await steps(2)
	volume.bake()
	check(await volume.bake_finished, "it is baked")
	seed(1)
	var blocked := 0
	for sample in 20000:
		var point := volume.to_global(Vector3(randf_range(-13, 13), randf_range(-1.2, 4), randf_range(-13, 13)))
		if volume.is_free(point):
			check(touching(point, 0.3 - SLACK).is_empty(), "%s is clear of %s" % [point, touching(point, 0.3)])
		else:
			blocked += 1
			# Physics finds nothing from within the CSG wall, whose faces look outward.
			check(absf(point.z - 3) < 0.2 or not touching(point, 0.3 + 0.25 * 2).is_empty(), "%s is near a collider" % point)
	check(blocked > 2000 and blocked < 10000, "some is free, and some not: %d" % blocked)


func test_a_carved_crate_is_flown_round_until_it_goes() -> void:
	var volume := add_yard()
	var crate := add_body(box(Vector3(2, 12, 8)), Vector3(0, 2, 2))
	add(VoxwingObstacle3D.new(), crate, {kind = VoxwingObstacle3D.KIND_CARVED})
	volume.bake(false)
	check(volume.is_free(Vector3(0, 2, 2)), "the crate is not baked")
	await until_done("it is carved", func() -> bool: return not volume.is_free(Vector3(0, 2, 2)))
	await fly_clear(add_drone(Vector3(-10, 2, 2), {order = VoxwingAgent3D.ORDER_GO_TO, target_position = Vector3(10, 2, 2)}))
	crate.position.x = -6
	await until_done("it is carved anew", func() -> bool: return volume.is_free(Vector3(0, 2, 2)) and not volume.is_free(crate.position))
	crate.free()
	await until_done("it leaves nothing", func() -> bool: return volume.is_free(Vector3(-6, 2, 2)))


func test_a_fan_and_a_lift_made_in_godot_are_driven_and_avoided() -> void:
	var volume := add_yard()
	var fan := add_body(box(Vector3(0.3, 12, 1)), Vector3(-3, 2.5, 0))
	add(VoxwingObstacle3D.new(), fan, {kind = VoxwingObstacle3D.KIND_MOVING, spin = Vector3(40, 0, 0)})
	var lift := add_body(box(Vector3(1, 2, 12)), Vector3(4, 1, 0))
	var track: Node3D = add(Node3D.new())
	for height: float in [0.0, 3.0]:
		add(Marker3D.new(), track, {position = Vector3.UP * height})
	add(VoxwingObstacle3D.new(), lift, {kind = VoxwingObstacle3D.KIND_MOVING, track = track, track_speed = 1})
	volume.bake(false)
	await steps(61)
	check(absf(fan.rotation_degrees.x - 40) < 1 and absf(lift.position.y - 2) < 0.1, "they move as they are told")
	for z: float in [-2, 1, 3]:
		await fly_clear(add_drone(Vector3(-12, 2, z), {order = VoxwingAgent3D.ORDER_GO_TO, target_position = Vector3(12, 2, z)}))
	volume.free()
	check(fan.rotation == Vector3.ZERO, "they are put back at rest")


func test_an_export_reloads_in_the_running_game() -> void:
	export_hall("res://hall.svo", WALL)
	var volume: VoxwingVolume3D = add(VoxwingVolume3D.new(), world, {navigation = load("res://hall.svo")})
	var agent := add_drone(Vector3(-10, 0, 0), {order = VoxwingAgent3D.ORDER_GO_TO, target_position = Vector3(10, 0, 0)})
	await agent.target_unreachable
	write("res://hall.svo", "half a file".to_utf8_buffer())
	await steps(90)
	expect_message("Cannot reload res://hall.svo: this is not a .svo file")
	check(volume.is_free(Vector3(-10, 0, 0)), "the last good version stays")
	export_hall("res://hall.svo", "")
	await until("it flies through where the wall was", func() -> bool: return agent.get_parent().position.x > 9)
	export_hall("res://hall.svo", "", 0.6)
	await until("it takes its new radius", func() -> bool: return is_equal_approx(agent.get_radius(), 0.6))
	volume.squad_scenes = [load("res://drone.tscn")]
	for count: int in [3, 5]:
		export_hall("res://hall.svo", "", 0.3, '(name: "bees", count: %d)' % count)
		await until("the squad has %d" % count, func() -> bool: return volume.get_child_count() == count)
	DirAccess.remove_absolute("res://hall.svo")
	await steps(90)
	expect_message("there is no such file")


func test_a_file_that_is_missing_damaged_or_newer_is_an_error() -> void:
	check(load("res://nowhere.svo") == null, "a missing file does not load")
	expect_message("res://nowhere.svo")
	var good := FileAccess.get_file_as_bytes("res://foundry.svo")
	var damaged := good.duplicate()
	damaged[60] ^= 1
	var newer := good.duplicate()
	newer.encode_u32(8, 99)
	var cases := {"cut short": good.slice(0, 100), "fails its checksum": damaged, "format version 99": newer}
	for words: String in cases:
		write("user://bad.svo", cases[words])
		check(load("user://bad.svo") == null, "a bad file does not load")
		expect_message(words)
	DirAccess.remove_absolute("user://bad.svo")
	var volume: VoxwingVolume3D = add(VoxwingVolume3D.new())
	check(volume.find_path(Vector3.ZERO, Vector3.ONE).is_empty(), "there is no path with no navigation")
	expect_message("It has no navigation")
	volume.bake()
	check(not await volume.bake_finished, "an empty scene is not baked")
	expect_message("no static colliders")


func test_a_file_loads_on_a_thread() -> void:
	ResourceLoader.load_threaded_request("res://foundry.svo", "", true, ResourceLoader.CACHE_MODE_IGNORE)
	var navigation: VoxwingNavigation = ResourceLoader.load_threaded_get("res://foundry.svo")
	check(navigation.duplicate().get_squad_names() == PackedStringArray(["drones"]), "it and its copy are whole")


func test_any_node_may_be_freed_or_moved_at_any_time() -> void:
	var volume := add_foundry()
	var quarry: Node3D = add(Node3D.new(), world, {position = Vector3(-20, 5, 0)})
	add(VoxwingObstacle3D.new(), quarry)
	var agents := [-9, -6, 6, 9].map(func(z: int) -> VoxwingAgent3D: return add_drone(Vector3(-32, 5, z), {target = quarry}))
	var lost := []
	agents[0].target_unreachable.connect(lost.append.bind(true))
	await steps(10)
	agents[1].get_parent().free()
	agents[2].get_parent().reparent(volume)
	agents[3].process_mode = Node.PROCESS_MODE_DISABLED
	world.find_child("blade", true, false).free()
	await steps(10)
	check(agents[2].is_flying() and not agents[3].is_flying(), "one flies on, and one rests")
	agents[3].process_mode = Node.PROCESS_MODE_INHERIT
	quarry.free()
	await steps(3)
	check(lost.size() == 1 and agents[0].target == null, "a freed target is reported, and reads as null")
	agents[0].go_to(Vector3(-30, 5, -9))
	agents[0].target_reached.connect(volume.free)
	var freed: WeakRef = weakref(volume)
	await until("a signal may free the volume", func() -> bool: return freed.get_ref() == null)
	check(not agents[3].is_flying() and agents[3].get_current_path().is_empty(), "its agents know")
	add(VoxwingVolume3D.new(), world, {navigation = load("res://foundry.svo"), debug_draw = 1})
	await steps(3)
	check(agents[3].is_flying(), "another volume takes them")
	agents[3].go_to(Vector3(NAN, 0, 0))
	await steps(3)
	expect_message("the goal is out of range")
