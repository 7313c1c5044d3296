use std::fs;

use super::*;

fn triangle(width: u32) -> String {
    format!("v 0 0 0\nv {width} 0 0\nv 0 1 0\nf 1 2 3\n")
}

fn mesh_object(path: PathBuf) -> Object {
    Object::new("rock", ShapeSpec::Mesh(MeshSpec::new(path)))
}

#[test]
fn a_moved_object_keeps_the_very_same_shape_without_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rock.obj");
    fs::write(&path, triangle(1)).unwrap();
    let hull = ShapeSpec::Hull { points: vec![DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z] };
    let level = Level {
        objects: vec![mesh_object(path.clone()), Object::new("ramp", hull)],
        ..Level::default()
    };
    let assets = Assets::default();
    assert_eq!(assets.load_all(&level), []);
    fs::remove_file(&path).unwrap();
    for object in level.objects {
        let before = assets.collider(&object).unwrap();
        let after = assets.clone().collider(&Object { position: DVec3::ONE, ..object }).unwrap();
        assert!(before.shape == after.shape && before.transform != after.transform);
    }
}

#[test]
fn a_path_in_another_letter_case_is_found() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("My Meshes")).unwrap();
    fs::write(folder.path().join("My Meshes/Röck.OBJ"), triangle(2)).unwrap();
    let object = mesh_object(folder.path().join("my meshes/rÖck.obj"));
    assert_eq!(Assets::default().collider(&object).unwrap().bounds().max.x, 2.0);
}

#[test]
fn a_file_that_appears_changes_or_goes_is_read_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rock.obj");
    let (assets, object) = (Assets::default(), mesh_object(path.clone()));
    assert_eq!(assets.collider(&object).unwrap_err().path.as_ref(), Some(&path));
    for width in [1, 20] {
        assert!(assets.reload_changed().is_empty());
        fs::write(&path, triangle(width)).unwrap();
        assert_eq!(assets.reload_changed(), std::slice::from_ref(&path));
        assert_eq!(assets.collider(&object).unwrap().bounds().max.x, f64::from(width));
    }
    fs::remove_file(&path).unwrap();
    assert_eq!(assets.reload_changed(), [path]);
    assert!(assets.collider(&object).is_err());
}

#[test]
fn a_change_to_a_gltf_files_buffer_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rock.gltf");
    let json = r#"{"nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5121, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 9}], "buffers": [{"uri": "rock.bin"}]}"#;
    fs::write(&path, json).unwrap();
    let (assets, object) = (Assets::default(), mesh_object(path.clone()));
    assert!(assets.collider(&object).is_err());
    fs::write(folder.path().join("rock.bin"), [0, 0, 0, 7, 0, 0, 0, 1, 0]).unwrap();
    assert_eq!(assets.reload_changed(), [path]);
    assert_eq!(assets.collider(&object).unwrap().bounds().max.x, 7.0);
}
