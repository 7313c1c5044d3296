@tool
extends "res://tests/suite.gd"
## The add-on in the editor. It runs when its scene is opened there with the argument `--run`.


func _ready() -> void:
	if "--run" in OS.get_cmdline_user_args():
		await get_tree().create_timer(1.0).timeout
		await until_done("the editor has started", func() -> bool: return not EditorInterface.get_resource_filesystem().is_scanning())
		run()


## As a user's nodes are, so that the editor shows them.
func add(node: Node, parent: Node = world, properties := {}) -> Node:
	world.owner = self
	super(node, parent, properties).owner = self
	return node


## Waits until the Scene dock shows these words on a node, or with none, no warning.
func expect_warning(node: Node, words: String) -> void:
	var dock: Node = EditorInterface.get_base_control().find_children("*", "SceneTreeDock", true, false)[0]
	var trees := dock.find_children("*", "Tree", true, false)
	await until_done("%s warns '%s'" % [node.name, words], func() -> bool:
		for tree: Tree in trees:
			var item := tree.get_root()
			while item and not (item.get_metadata(0) is NodePath and item.get_metadata(0) == node.get_path()):
				item = item.get_next_in_tree()
			if item:
				var tips := " ".join(range(item.get_button_count(0)).map(func(it: int) -> String: return item.get_button_tooltip_text(0, it)))
				tips = " ".join(tips.replace("\n", " ").split(" ", false))
				return words in tips if words else "configuration warning" not in tips
		return false)


func test_warnings_come_and_go() -> void:
	var agent := add_drone(Vector3(-12, 8, 0))
	await expect_warning(agent, "no VoxwingVolume3D")
	var volume: VoxwingVolume3D = add(VoxwingVolume3D.new())
	await expect_warning(volume, "no navigation")
	volume.navigation = load("res://foundry.svo")
	await expect_warning(volume, "")
	await expect_warning(agent, "needs a Target")
	await expect_warning(agent, "too near a wall")
	agent.get_parent().position.x = -20
	agent.target = volume
	await expect_warning(agent, "")
	await expect_warning(add(VoxwingGate3D.new()), "Choose from: north door")
	await expect_warning(add(VoxwingObstacle3D.new(), volume, {kind = VoxwingObstacle3D.KIND_CARVED}), "parent's colliders")
	check(agent.get_parent().position == Vector3(-20, 8, 0), "nothing flies in the editor")


func test_an_export_reloads() -> void:
	export_hall("res://hall.svo", '(name: "ball", shape: Sphere(radius: 2))')
	var volume: VoxwingVolume3D = add(VoxwingVolume3D.new(), world, {navigation = load("res://hall.svo")})
	check(not volume.is_free(Vector3.ZERO), "the ball blocks")
	export_hall("res://hall.svo", "")
	await until_done("the ball has gone", func() -> bool: return volume.is_free(Vector3.ZERO))


func test_the_two_buttons_give_the_same_walls() -> void:
	var volume: VoxwingVolume3D = add(VoxwingVolume3D.new(), world, {position = Vector3(3, 1, 2), rotation = Vector3(0, 0.4, 0)})
	volume.bake_bounds = AABB(Vector3(-14, -3, -14), Vector3(28, 12, 28))
	load("res://tests/zoo.gd").fill(self)
	add(VoxwingGate3D.new(), world, {gate_name = 'the "big" door', position = Vector3(0, 2, -9), rotation = Vector3(0.2, 1, 0), open = false})
	await get_tree().process_frame
	await get_tree().process_frame
	volume.bake_button.call()
	check(await volume.bake_finished, "it is baked")
	check(volume.navigation.resource_path == "res://tests/editor_baked.svo", "the bake is a file beside the scene")

	var settings := EditorInterface.get_editor_settings()
	settings.set_setting("voxwing/editor/program", "no-such-program")
	volume.send_button.call()
	settings.set_setting("voxwing/editor/program", "voxwing")
	expect_message('Wrote res://tests/voxwing/editor.ron, but cannot start "no-such-program"')
	var said := voxwing(["bake", "res://tests/voxwing/editor.ron", "-o", "res://sent.svo"])
	check("warning" not in said, "Voxwing reads every collider: " + said)
	var sent: VoxwingVolume3D = add(VoxwingVolume3D.new(), world, {navigation = load("res://sent.svo"), transform = volume.transform})
	check(sent.navigation.get_gate_names() == PackedStringArray(['the "big" door']), "the gate goes too")
	seed(1)
	var blocked := 0
	var differ := 0
	for sample in 20000:
		var point := volume.to_global(Vector3(randf_range(-13, 13), randf_range(-3, 4), randf_range(-13, 13)))
		blocked += int(not volume.is_free(point))
		differ += int(volume.is_free(point) != sent.is_free(point))
	# Voxwing reads round shapes 1% too large.
	check(blocked > 5000 and differ < 20, "of %d blocked points, %d differ" % [blocked, differ])
