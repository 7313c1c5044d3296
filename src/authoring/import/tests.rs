//! OBJ, STL and voxel maps, and what all formats share.

use glam::{DVec3, UVec3};
use voxwing_runtime::geometry::{Shape, TriangleMesh};

use super::names::Collides;
use super::*;
use crate::files::text::tests::as_people_save;

/// Imports `bytes` as if they were a lone file called `name`.
pub(super) fn import(name: &str, bytes: impl AsRef<[u8]>) -> Result<Model> {
    import_among(&[(name, bytes.as_ref())])
}

/// Imports the first of some named files.
pub(super) fn import_among(files: &[(&str, &[u8])]) -> Result<Model> {
    read_with(Path::new(files[0].0), &mut |path| {
        let missing = || FileError::reading(path, &std::io::ErrorKind::NotFound.into());
        let file = files.iter().find(|(name, _)| path == Path::new(name));
        file.map(|(_, bytes)| bytes.to_vec()).ok_or_else(missing)
    })
}

pub(super) fn mesh_with(model: &Model, options: &ImportOptions) -> TriangleMesh {
    model.shape(options).unwrap().surface().into_owned()
}

pub(super) fn mesh(model: &Model) -> TriangleMesh {
    mesh_with(model, &ImportOptions::default())
}

pub(super) fn warnings(model: &Model, options: &ImportOptions) -> Vec<FileError> {
    model.warnings(options).collect()
}

pub(super) fn names(model: &Model) -> Vec<&str> {
    model.parts().iter().map(|part| part.name.as_str()).collect()
}

/// Positive for a closed mesh that faces outward.
pub(super) fn volume(mesh: &TriangleMesh) -> f64 {
    mesh.triangles()
        .map(|triangle| triangle.0[0].cross(triangle.0[1]).dot(triangle.0[2]) / 6.0)
        .sum()
}

/// No damage to `bytes` may panic the importer, or what is first asked of its shape.
pub(super) fn survives_damage(name: &str, bytes: &[u8]) {
    crate::fuzz::survives_damage(bytes, |damaged| {
        let shape = import(name, damaged).and_then(|model| model.shape(&ImportOptions::default()));
        for (mesh, _) in shape.iter().flat_map(Shape::meshes) {
            assert!(mesh.area().is_finite());
            mesh.contains(mesh.bounds().center());
        }
        shape.is_ok()
    });
}

/// A tetrahedron of volume 1 with legs of 1, 2 and 3, and a square beside it.
const TWO_PARTS: &str = "# made for a test\nmtllib missing.mtl\no UCX_塔\nv 0 0 0\nv 1 0 0 1\nv 0 2 0 0.5 0.5 0.5\n\
    v 0 0 \\\n 3\nvt 0 0\nf 1/1 3/1 2/1\nf 1//1 2//1 4//1\nf -4 -1 -2 # a side\nf 2 3 4\nl 1 2\n\
    o floor\nv 5 0 0\nv 5 0 2,5\nv 7 0 2.5\nv 7 0 0\nv 99 99 99\nf 5 6 7 8\n";

#[test]
fn an_obj_is_the_same_however_it_was_saved() {
    for bytes in as_people_save(TWO_PARTS) {
        let model = import("Tower.OBJ", bytes).unwrap();
        assert_eq!(names(&model), ["UCX_塔", "floor"]);
        let mesh = mesh(&model);
        assert_eq!((mesh.indices().len(), mesh.bounds().max), (6, DVec3::new(7.0, 2.0, 3.0)));
        assert!((mesh.area() - 14.0).abs() < 1e-9);
    }
}

#[test]
fn any_concave_polygon_keeps_its_area_and_its_facing() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..200 {
        let corners = random.usize(4..30);
        let normal =
            DVec3::new(random.f64() - 0.5, random.f64() - 0.5, random.f64() - 0.5).normalize();
        let u = normal.any_orthonormal_vector();
        let star: Vec<DVec3> = (0..corners)
            .map(|i| {
                let (sin, cos) = (std::f64::consts::TAU * i as f64 / corners as f64).sin_cos();
                (u * cos + normal.cross(u) * sin) * (0.1 + random.f64())
            })
            .collect();
        let area: f64 =
            (0..corners).map(|i| star[i].cross(star[(i + 1) % corners]).length() / 2.0).sum();
        let vertices = star.iter().map(|p| format!("v {} {} {}\n", p.x + 1e5, p.y, p.z));
        let face = (1..=corners).map(|i| format!(" {i}"));
        let text: String = vertices.chain(["f".to_owned()]).chain(face).collect();
        let mesh = mesh(&import("star.obj", text).unwrap());
        assert!((mesh.area() - area).abs() < 1e-6);
        assert!(mesh.triangles().all(|triangle| triangle.normal().dot(normal) > 0.99));
    }
}

#[test]
fn presets_convert_axes_and_units_and_keep_faces_outward() {
    let model = import("a.obj", TWO_PARTS).unwrap();
    for (preset, far_corner) in [
        (Preset::Gltf, DVec3::new(1.0, 2.0, 3.0)),
        (Preset::Blender, DVec3::new(1.0, 3.0, -2.0)),
        (Preset::Unity, DVec3::new(-1.0, 2.0, 3.0)),
        (Preset::Unreal, DVec3::new(0.01, 0.03, 0.02)),
        (Preset::Quake, DVec3::new(1.0, 3.0, -2.0) / 32.0),
        (Preset::FuncGodot, DVec3::new(2.0, 3.0, 1.0) / 32.0),
    ] {
        let options = ImportOptions {
            preset: Some(preset),
            collision_only: true,
            ..ImportOptions::default()
        };
        let mesh = mesh_with(&model, &options);
        assert!(
            (mesh.bounds().min + mesh.bounds().max).abs_diff_eq(far_corner, 1e-12),
            "{preset:?}"
        );
        assert!((volume(&mesh) / preset.unit().powi(3) - 1.0).abs() < 1e-9, "{preset:?}");
    }
}

#[test]
fn parts_can_be_chosen_and_left_out_and_a_lost_one_is_named() {
    let model = import("a.obj", TWO_PARTS).unwrap();
    let [tower, floor] = model.parts() else { panic!("two parts") };
    let mut options = ImportOptions::default();
    options.set_included(&model, tower, false);
    assert_eq!(mesh_with(&model, &options).indices().len(), 2);
    options.set_included(&model, floor, false);
    assert_eq!(model.shape(&options).unwrap_err().cause, "every part is left out");
    options.set_included(&model, tower, true);
    options.set_included(&model, floor, true);
    assert_eq!(options, ImportOptions::default());
    options.only = vec!["flor".to_owned()];
    assert_eq!(model.shape(&options).unwrap_err().remedy, "Did you mean `floor`?");
}

#[test]
fn collision_meshes_are_known_by_their_names() {
    for name in [
        "UCX_Wall_01",
        "ubx_door",
        "Wall-colonly",
        "Wall-col.001",
        "rock_convcolonly",
        "Wall-col_Cube.002",
        "Wall-col001",
        "Wall_COL_2 ",
        "Wall$colonly left",
        "crate-rigid",
    ] {
        assert_eq!(Collides::by_name(name).kind(), PartKind::Collision, "{name}");
    }
    for name in ["Wall", "col", "stone-column", "protocol", "UCXWall", "wall_color"] {
        assert_eq!(Collides::by_name(name).kind(), PartKind::Visible, "{name}");
    }
}

#[test]
fn a_decimal_comma_is_read_where_the_file_shows_that_it_is_one() {
    for vertices in [
        "v 1,200 0 0\nv 0 0,5 0\nv 0 0 0",
        "v 1,200 1,000 1,000\nv 1,000 1,500 1,000\nv 1,000 1,000 1,000",
    ] {
        let model = import("a.obj", format!("{vertices}\nf 1 2 3")).unwrap();
        assert_eq!(mesh(&model).bounds().max.x, 1.2);
    }
}

#[test]
fn unreals_obj_is_proposed_in_centimetres_with_its_axes_as_they_are() {
    let model = import("a.obj", format!("# UnrealEd OBJ exporter\n{TWO_PARTS}")).unwrap();
    let options = model.proposed_options();
    assert_eq!(mesh_with(&model, &options).bounds().max, DVec3::new(0.07, 0.02, 0.03));
    assert_eq!(warnings(&model, &options), []);
    assert!(warnings(&model, &ImportOptions::default())[0].cause.contains("centimetres"));
}

const TEXT_STL: &str = "solid left wall\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 1 0\n\
    endloop\nendfacet\nendsolid left wall\nSOLID\nFACET NORMAL 0 0 1 OUTER LOOP VERTEX 0 0 1 VERTEX 4e0 0 1 \
    VERTEX 0 1 1 ENDLOOP ENDFACET\nENDSOLID\n";

fn binary_stl(header: &str, count: u32) -> Vec<u8> {
    let numbers = [0_f32, 0., 0., 0., 0., 0., 2., 0., 0., 0., 3., 0.].map(f32::to_le_bytes);
    [format!("{header:<80}").as_bytes(), &count.to_le_bytes(), numbers.as_flattened(), &[0, 0]]
        .concat()
}

#[test]
fn stl_is_told_to_be_text_or_binary_by_its_content() {
    for bytes in as_people_save(TEXT_STL) {
        let model = import("a.stl", bytes).unwrap();
        assert_eq!((names(&model), mesh(&model).area()), (vec!["left wall", "solid"], 3.0));
    }
    for header in ["solid but binary", "", "a\0b\0"] {
        for count in [0, 1] {
            assert_eq!(mesh(&import("a.stl", binary_stl(header, count)).unwrap()).area(), 3.0);
        }
    }
}

#[test]
fn a_voxel_map_is_the_same_however_it_was_saved() {
    for text in ["voxel 4 5 6\n3 4 5\n\n0 1 2\n0 1 2\n", "voxel,4,5,6\n3,4,5,\n,,,\n0,1,2,\n"] {
        for bytes in as_people_save(text) {
            let shape = import("a.3dmap", bytes).unwrap().shape(&ImportOptions::default());
            let Ok(Shape::Voxels(map)) = shape else { panic!("{shape:?}") };
            assert_eq!(map.size(), UVec3::new(4, 5, 6));
            assert_eq!(map.voxels(), [UVec3::new(0, 1, 2), UVec3::new(3, 4, 5)]);
        }
    }
}

#[test]
fn bad_files_are_refused_with_the_place_and_the_cause() {
    let cases: [(&str, &[u8], &str); 17] = [
        ("a.obj", b"v 0 350.5 0\nv 1,200 0 0", "a.obj:2: `1,200` could mean 1200 or 1.200"),
        (
            "a.stl",
            b"solid\nvertex -1,200 350 0\nvertex 0 0 0\nvertex 0 0 1\nendloop",
            "a.stl:2: `-1,200` could",
        ),
        ("a.fbx", b"Kaydara FBX Binary  \0", "a.fbx: this cannot be read as FBX"),
        ("a.obj", b"", "a.obj: the file is empty"),
        ("a.obj", b"v 0 0 0\nv 1 nan 0", "a.obj:2: `nan` is not a finite number"),
        ("a.obj", b"v 0 0", "a.obj:1: a point has fewer than three"),
        ("a.obj", b"v 0 0 0\nf 1 1 4000000000", "a.obj:2: a face uses vertex 4000000000 of only 1"),
        ("a.obj", b"v 0 0 0\nf 0 1 1", "a.obj:2: `0` names no vertex"),
        ("a.obj", b"v;0;0;0", "not separated by spaces"),
        ("a.obj", b"v 0 0 0\np 1", "no triangles"),
        ("a.glb", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.usd", b"#usda", "does not read this kind"),
        ("a.stl", &binary_stl("", u32::MAX), "promises 4294967295 triangles and holds 1"),
        ("a.stl", &binary_stl("", u32::MAX)[..40], "no triangles"),
        ("a.3dmap", b"voxel 2 2 2\n0 0 0\n0 2 0", "a.3dmap:3: voxel [0, 2, 0] lies outside"),
        ("a.3dmap", b"voxel 2 2 4000000000", "the limit is 16384"),
        ("a.3dmap", b"0 0 0", "a.3dmap:1: a voxel map starts with its size"),
    ];
    for (name, bytes, expected) in cases {
        let error = import(name, bytes).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn damaged_files_never_panic() {
    survives_damage("a.obj", TWO_PARTS.as_bytes());
    survives_damage("a.stl", TEXT_STL.as_bytes());
    survives_damage("a.stl", &binary_stl("solid", 1));
    survives_damage("a.3dmap", b"voxel 4 5 6\n3 4 5\n0 1 2\n");
}

#[test]
fn a_file_past_a_limit_is_refused_with_the_limits_name() {
    let face = format!("v 0 0 0\nf{}", " 1".repeat(20_001));
    let brush = format!("{{ {{\n{}}} }}", "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) t\n".repeat(1025));
    for (name, text, limit) in [
        ("a.obj", face, "corners in one polygon"),
        ("a.map", brush, "faces in one brush"),
        ("a.map", "{}".repeat(4_000_001), "blocks in braces"),
        ("a.gltf", format!("{{\"nodes\": [{}", "{},".repeat(4_000_000)), "blocks in braces"),
    ] {
        let cause = import(name, text).unwrap_err().cause;
        assert!(cause.contains(limit) && cause.contains("the limit is"), "{cause}");
    }
}
