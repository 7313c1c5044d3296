use base64::Engine;
use glam::DVec3;
use serde_json::{Value, json};
use voxwing_runtime::geometry::{Collider, Shape, Transform};

use crate::import::tests::{import, mesh, names, survives_damage, warnings};
use crate::import::{ImportOptions, PartKind, Preset, Result};

/// The corners of a unit square in the XY plane, in the order of a strip.
const SQUARE: [[f32; 3]; 4] = [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [1., 1., 0.]];

fn bytes_of(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// A file whose one node holds that square, with `changes` replacing its top-level fields.
fn document(changes: Value) -> Value {
    let mut root = json!({
        "asset": {"version": "2.0"},
        "materials": "not even a list",
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}],
        "buffers": [{}],
    });
    root.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    root
}

fn glb(changes: Value, binary: &[u8]) -> Vec<u8> {
    crate::export::glb_of(document(changes).to_string().as_bytes(), binary)
}

fn square(changes: Value) -> Result<crate::import::Model> {
    import("a.glb", glb(changes, &bytes_of(SQUARE.as_flattened())))
}

#[test]
fn nodes_nest_and_name_their_parts_and_mirrors_keep_the_facing() {
    let model = square(json!({"nodes": [
        {"name": "wall", "translation": [10, 0, 0], "scale": [2, 2, 2], "children": [1, 2, 3]},
        {"mesh": 0},
        {"mesh": 0, "scale": [-1, 1, 1]},
        {"mesh": 0, "name": "top-colonly", "rotation": [0, 0, 2, 0]},
        {"mesh": 0, "name": "not in the scene"},
    ]}))
    .unwrap();
    assert_eq!(names(&model), ["wall", "wall 2", "top-colonly"]);
    assert_eq!(model.parts()[2].kind, PartKind::Collision);
    let mesh = mesh(&model);
    assert_eq!(
        (mesh.bounds().min, mesh.bounds().max),
        (DVec3::new(8., -2., 0.), DVec3::new(12., 2., 0.))
    );
    assert!(mesh.area() == 12.0 && mesh.triangles().all(|triangle| triangle.normal() == DVec3::Z));
}

#[test]
fn instances_morphs_and_skins_place_the_mesh() {
    let instanced = json!({"nodes": [{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}}]});
    let instanced = mesh(&square(instanced).unwrap());
    assert_eq!((instanced.area(), instanced.bounds().max), (4.0, DVec3::new(2.0, 2.0, 0.0)));

    let primitive = json!({"attributes": {"POSITION": 0}, "mode": 5, "targets": [{"POSITION": 0}]});
    let morphed = square(json!({"meshes": [{"weights": [0.5], "primitives": [primitive]}]}));
    assert_eq!(mesh(&morphed.unwrap()).area(), 2.25);

    let skinned = json!({
        "nodes": [{"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {"translation": [0, 0, 5]}],
        "scenes": [{"nodes": [0, 1]}],
        "skins": [{"joints": [1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "mode": 5}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"componentType": 5121, "count": 4, "type": "VEC4"},
            {"bufferView": 1, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 16}],
    });
    let binary = [bytes_of(SQUARE.as_flattened()), [255, 0, 0, 0].repeat(4)].concat();
    assert_eq!(
        mesh(&import("a.glb", glb(skinned, &binary)).unwrap()).bounds().max,
        DVec3::new(1.0, 1.0, 5.0)
    );
}

#[test]
fn quantised_interleaved_and_sparse_positions_are_read() {
    let changes = json!({
        "extensionsRequired": ["KHR_mesh_quantization", "EXT_texture_webp"],
        "accessors": [{
            "bufferView": 0, "componentType": 5120, "normalized": true, "count": 4, "type": "VEC3",
            "sparse": {"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 1, "byteOffset": 1}},
        }],
        "bufferViews": [{"buffer": 0, "byteLength": 16, "byteStride": 4}, {"buffer": 0, "byteOffset": 16, "byteLength": 4}],
    });
    let binary = [0, 0, 0, 9, 127, 0, 0, 9, 0, 127, 0, 9, 0, 0, 0, 9, 3, 127, 127, 128];
    let bounds = mesh(&import("a.glb", glb(changes, &binary)).unwrap()).bounds();
    assert_eq!((bounds.min, bounds.max), (DVec3::NEG_Z, DVec3::new(1.0, 1.0, 0.0)));
}

fn compressed_square(stride: usize) -> Vec<u8> {
    let packed = meshopt::encode_vertex_buffer(&SQUARE).unwrap();
    let extension = json!({"buffer": 0, "byteLength": packed.len(), "byteStride": stride, "count": 4, "mode": "ATTRIBUTES"});
    let view = json!({"buffer": 1, "byteLength": 48, "extensions": {"EXT_meshopt_compression": extension}});
    glb(json!({"bufferViews": [view], "buffers": [{}, {}]}), &packed)
}

#[test]
fn meshopt_and_embedded_buffers_are_decoded() {
    assert_eq!(mesh(&import("a.glb", compressed_square(12)).unwrap()).area(), 1.0);
    assert!(
        import("a.glb", compressed_square(13)).unwrap_err().cause.contains("cannot be decoded")
    );
    let data = base64::engine::general_purpose::STANDARD.encode(bytes_of(SQUARE.as_flattened()));
    let buffers = json!([{"uri": format!("data:application/octet-stream;base64,{data}")}, {"uri": "unused.bin"}]);
    let text = format!("\u{feff}{}", document(json!({"buffers": buffers})));
    assert_eq!(mesh(&import("a.gltf", text).unwrap()).area(), 1.0);
}

#[test]
fn a_deep_hierarchy_does_not_overflow_the_stack() {
    let chain = (1..20_000).map(|child| json!({"children": [child]}));
    let nodes: Vec<Value> = chain.chain([json!({"mesh": 0})]).collect();
    assert_eq!(mesh(&square(json!({"nodes": nodes})).unwrap()).area(), 1.0);
}

#[test]
fn absurd_and_incomplete_files_are_refused_before_memory_is_spent() {
    let positions = |count: u64, view: Value| json!({"accessors": [{"bufferView": view, "componentType": 5126, "count": count, "type": "VEC3"}]});
    let packed = json!({"count": 1_u64 << 40, "byteStride": 12, "mode": "ATTRIBUTES"});
    for (changes, expected) in [
        (positions(1 << 60, Value::Null), "the limit is"),
        (positions(5, json!(0)), "too short for 5 elements"),
        (
            json!({"bufferViews": [{"extensions": {"EXT_meshopt_compression": packed}}]}),
            "the limit is",
        ),
        (json!({"nodes": [{"children": [1]}, {"children": [0]}]}), "inside itself"),
        (json!({"nodes": [{"mesh": 3}]}), "refers to mesh 3"),
        (
            json!({"buffers": [{"uri": "lost%20file.bin"}]}),
            "a.glb: its geometry is in `lost file.bin`, but there is no such file",
        ),
        (
            json!({"extensionsRequired": ["ACME_bent_space"]}),
            "needs the extension `ACME_bent_space`",
        ),
    ] {
        let error = square(changes).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    assert!(import("a.gltf", format!("{{\"extras\": {}", "[".repeat(1_000_000))).is_err());
    survives_damage("a.glb", &compressed_square(12));
    survives_damage("a.glb", &glb(json!({}), &bytes_of(SQUARE.as_flattened())));
}

#[test]
fn an_index_may_be_written_with_a_point_or_an_exponent() {
    let nodes = json!({"nodes": [{"mesh": 0.0, "scale": [2.0, 0.5, -1.0]}]});
    assert_eq!(mesh(&square(nodes).unwrap()).bounds().max, DVec3::new(2.0, 0.5, 0.0));
    assert!(square(json!({"nodes": [{"mesh": 0.5}]})).unwrap_err().cause.contains("`0.5`"));
}

#[test]
fn damage_to_any_feature_never_panics() {
    let packed = meshopt::encode_vertex_buffer(&SQUARE).unwrap();
    let plain = [bytes_of(SQUARE.as_flattened()), vec![0, 1, 2, 3], [255, 0, 0, 0].repeat(4)];
    let uri = |bytes| format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes));
    let vectors = |view| json!({"bufferView": view, "byteOffset": 0, "componentType": 5126, "count": 4, "type": "VEC3"});
    let mut sparse = vectors(0);
    sparse["sparse"] = json!({"count": 2, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 12}});
    let compression = json!({"buffer": 1, "byteLength": packed.len(), "byteStride": 12, "count": 4, "mode": "ATTRIBUTES"});
    let text = document(json!({
        "nodes": [
            {"children": [1, 2], "rotation": [0, 1, 0, 0], "scale": [1, 2, 3]},
            {"mesh": 0, "skin": 0},
            {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 4}}}},
        ],
        "skins": [{"joints": [0]}],
        "meshes": [{"weights": [1], "primitives": [
            {"attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3}, "indices": 1, "mode": 5, "targets": [{"POSITION": 4}]},
        ]}],
        "accessors": [
            sparse,
            {"bufferView": 1, "componentType": 5121, "count": 4, "type": "SCALAR"},
            {"componentType": 5121, "count": 4, "type": "VEC4"},
            {"bufferView": 1, "byteOffset": 4, "componentType": 5121, "count": 4, "type": "VEC4"},
            vectors(2),
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 48, "byteStride": 12},
            {"buffer": 0, "byteOffset": 48, "byteLength": 20},
            {"extensions": {"EXT_meshopt_compression": compression}},
        ],
        "buffers": [{"uri": uri(plain.concat())}, {"uri": uri(packed)}],
    }));
    survives_damage("a.gltf", text.to_string().as_bytes());
}

fn is_solid(model: &crate::import::Model, point: [f64; 3]) -> bool {
    let shape = model.shape(&ImportOptions { collision_only: true, ..Default::default() }).unwrap();
    Collider::new(shape, Transform::IDENTITY).is_solid_at(point.into(), false)
}

#[test]
fn physics_shapes_are_solids_no_smaller_than_stated_in_each_spelling() {
    // Each with a point just inside it, and one a little outside.
    let shapes = [
        (json!({"type": "box", "box": {"size": [1, 2, 4]}}), [0.49, 0.99, 1.99], [0.6, 0., 0.]),
        (json!({"type": "box", "size": [1, 2, 4]}), [0.49, 0.99, 1.99], [0.6, 0., 0.]),
        (json!({"type": "sphere", "sphere": {"radius": 3}}), [1.0, 2.0, 1.999], [1.1, 2.1, 2.0]),
        (
            json!({"type": "capsule", "capsule": {"radius": 1, "height": 6}}),
            [0., 2.99, 0.],
            [0., 3.1, 0.],
        ),
        (
            json!({"type": "capsule", "capsule": {"radiusTop": 1, "radiusBottom": 1, "height": 6}}),
            [0., 3.99, 0.],
            [0., 4.1, 0.],
        ),
        (json!({"type": "cylinder", "cylinder": {"radius": 5}}), [2.99, 0.99, 4.0], [3.1, 0., 4.1]),
    ];
    for (shape, inside, outside) in shapes {
        for (on_node, on_root) in [
            (
                json!({"OMI_physics_body": {"collider": {"shape": 0}}}),
                json!({"OMI_physics_shape": {"shapes": [shape]}}),
            ),
            (
                json!({"OMI_collider": {"collider": 0}}),
                json!({"OMI_collider": {"colliders": [shape]}}),
            ),
            (
                json!({"KHR_physics_rigid_bodies": {"collider": {"geometry": {"shape": 0}}}}),
                json!({"KHR_implicit_shapes": {"shapes": [shape]}}),
            ),
        ] {
            let nodes =
                json!([{"translation": [10, 0, 0], "children": [1]}, {"extensions": on_node}]);
            let model = square(json!({"nodes": nodes, "extensions": on_root})).unwrap();
            let holds = |[x, y, z]: [f64; 3]| is_solid(&model, [x + 10.0, y, z]);
            assert!(holds(inside) && !holds(outside), "{shape}");
        }
    }
}

#[test]
fn a_convex_collider_is_the_hull_of_its_mesh() {
    let corners = bytes_of(&[0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1.]);
    let body = json!({"OMI_physics_body": {"collider": {"shape": 0}}});
    let shapes =
        json!({"OMI_physics_shape": {"shapes": [{"type": "convex", "convex": {"mesh": 0}}]}});
    for node in [json!({"name": "rock-convcol", "mesh": 0}), json!({"extensions": body})] {
        let model = import("a.glb", glb(json!({"nodes": [node], "extensions": shapes}), &corners));
        assert!(is_solid(&model.unwrap(), [0.2; 3]));
    }
}

#[test]
fn colliders_that_are_not_read_are_named_and_triggers_are_passed_over() {
    let body = |role: &str, shape: u32| json!({"OMI_physics_body": {role: {"shape": shape}}});
    let model = square(json!({
        "nodes": [
            {"mesh": 0, "children": [1, 2, 3, 4, 5]},
            {"name": "zone", "extensions": body("trigger", 0)},
            {"name": "cone", "extensions": body("collider", 1)},
            {"name": "lost", "extensions": body("collider", 7)},
            {"name": "alien", "extensions": {"ACME_collision": {}}},
            {"name": "empty-colonly"},
        ],
        "extensions": {"OMI_physics_shape": {"shapes": [{"type": "box"}, {"type": "cone"}]}},
    }))
    .unwrap();
    let found = warnings(&model, &ImportOptions::default());
    let named: Vec<_> = found.iter().filter_map(|it| it.cause.split('`').nth(1)).collect();
    assert_eq!((model.parts().len(), named), (1, vec!["cone", "lost", "alien", "empty-colonly"]));
}

#[test]
fn a_preset_that_would_convert_an_engines_export_again_is_warned_of() {
    for (generator, preset, expected) in [
        ("Unity 2022.3 glTFast 6.0", Preset::Unity, Some("mirrors the model: Unity's exporter")),
        ("Unreal Engine 5.4", Preset::Unreal, Some("mirrors the model: Unreal's exporter")),
        ("Godot Engine v4.3", Preset::Blender, Some("turns the model: Godot's exporter")),
        ("a community tool", Preset::Unity, Some("mirrors the model: glTF is already")),
        ("Khronos glTF Blender I/O", Preset::Blender, None),
        ("UnityGLTF", Preset::Gltf, None),
    ] {
        let model = square(json!({"asset": {"generator": generator}})).unwrap();
        let found = warnings(&model, &ImportOptions { preset: Some(preset), ..Default::default() });
        assert_eq!(found.len(), usize::from(expected.is_some()), "{generator}");
        assert!(found.iter().zip(expected).all(|(it, text)| it.cause.contains(text)), "{found:?}");
    }
}

#[test]
fn many_nodes_share_one_mesh_and_one_short_copy_of_its_name() {
    const NODES: usize = 30_000;
    let primitives = vec![json!({"attributes": {"POSITION": 0}, "mode": 5}); 100];
    let model = square(json!({
        "meshes": [{"name": "é".repeat(500_000), "primitives": primitives}],
        "nodes": (0..NODES).map(|x| json!({"mesh": 0, "translation": [x, 0, 0]})).collect::<Vec<_>>(),
        "scenes": [],
    }))
    .unwrap();
    assert!(model.parts().iter().all(|part| part.name.len() < 300 && part.triangle_count() == 200));
    let shape = model.shape(&ImportOptions::default()).unwrap();
    let Shape::Compound(forest) = &shape else { panic!("{shape:?}") };
    let first = &forest.instances()[0].mesh;
    assert_eq!((forest.instances().len(), forest.bounds().max.x), (NODES, NODES as f64));
    assert!(forest.instances().iter().all(|it| std::sync::Arc::ptr_eq(&it.mesh, first)));
}
