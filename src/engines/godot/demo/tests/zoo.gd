@tool
extends RefCounted
## One static collider of each kind, and some that a bake must pass over.


static func fill(suite: Node) -> void:
	suite.add_body(WorldBoundaryShape3D.new(), Vector3.ZERO)
	var hull := PrismMesh.new()
	hull.size = Vector3(3, 3, 3)
	var hill := HeightMapShape3D.new()
	hill.map_width = 3
	hill.map_depth = 4
	hill.map_data = [0, 0, 0, 0, 2, 0, 0, 1, 0.5, 0, 0, 0]
	var shapes: Array[Shape3D] = [
		suite.box(Vector3(1, 2, 3)), SphereShape3D.new(), CapsuleShape3D.new(), CylinderShape3D.new(),
		hull.create_convex_shape(), PlaneMesh.new().create_trimesh_shape(), hill,
	]
	shapes[5].backface_collision = true
	for index in shapes.size():
		var body: Node3D = suite.add_body(shapes[index], Vector3(index * 3 - 7, 1.5, -4))
		body.rotation = Vector3(0.3, index, 0) if shapes[index] != hill else Vector3.ZERO
	var outline := PackedVector2Array([Vector2(0, 0), Vector2(3, 0), Vector2(3, 1), Vector2(1, 1), Vector2(1, 3), Vector2(0, 3)])
	suite.add(CollisionPolygon3D.new(), suite.add(StaticBody3D.new(), suite.world, {position = Vector3(-6, 0, 3)}), {polygon = outline})
	var wall: Node = suite.add(CSGBox3D.new(), suite.world, {size = Vector3(5, 4, 0.4), position = Vector3(1, 2, 3), use_collision = true})
	suite.add(CSGBox3D.new(), wall, {size = Vector3(2.5, 2.5, 1), operation = CSGShape3D.OPERATION_SUBTRACTION})
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [suite.box(Vector3(2, 0.5, 1)), Transform3D(Basis(), Vector3(0, 0.5, 0))])
	var grid: GridMap = suite.add(GridMap.new(), suite.world, {mesh_library = library})
	grid.set_cell_item(Vector3i(4, 0, 1), 0, 16)
	grid.set_cell_item(Vector3i(3, 1, 3), 0)

	suite.add_body(suite.box(Vector3.ONE * 2), Vector3(-3, 3, 8), Area3D.new())
	suite.add_body(suite.box(Vector3.ONE * 2), Vector3(0, 3, 8), CharacterBody3D.new()).collision_layer = 2
	suite.add_body(suite.box(Vector3.ONE * 2), Vector3(3, 3, 8)).get_child(0).disabled = true
