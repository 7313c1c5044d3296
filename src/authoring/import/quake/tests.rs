use glam::DVec3;

use crate::import::tests::{import, mesh, names, survives_damage, volume};
use crate::import::{ImportOptions, PartKind};
use crate::text::tests::as_people_save;

const STANDARD: &str = "0 0 0 1 1";
const VALVE: &str = "[ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1";

/// The planes of the box from the origin to (32, 64, 96).
const BOX: [&str; 6] = [
    "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 )",
    "( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 )",
    "(0 0 0)(1 0 0)(0 1 0)",
    "( 0 0 96 ) ( 0 1 96 ) ( 1 0 96 )",
    "( 0 64 0 ) ( 1 64 0 ) ( 0 64 1 )",
    "( 32 0 0 ) ( 32 0 1 ) ( 32 1 0 )",
];

fn brush(planes: &[&str], texture: &str, alignment: &str) -> String {
    let faces: String =
        planes.iter().map(|plane| format!("{plane} {texture} {alignment}\n")).collect();
    format!("// a brush\n{{\n{faces}}}\n")
}

fn entity(class: &str, properties: &str, textures: &[&str]) -> String {
    let brushes: String = textures.iter().map(|texture| brush(&BOX, texture, VALVE)).collect();
    format!("{{\n\"classname\" \"{class}\"\n{properties}\n{brushes}}}\n")
}

fn world(brush: &str) -> String {
    format!(
        "{{\n\"classname\" \"worldspawn\"\n\"wad\" \"c:\\quake\\\"\n\"message\" \"a \\\"{{\\\" b\"\n{brush}}}\n"
    )
}

#[test]
fn a_brush_is_a_closed_outward_solid_in_metres_with_y_up() {
    for alignment in [STANDARD, VALVE] {
        for bytes in as_people_save(&world(&brush(&BOX, "{fence", alignment))) {
            let mesh = mesh(&import("a.map", bytes).unwrap());
            assert_eq!(
                (mesh.bounds().min, mesh.bounds().max),
                (DVec3::NEG_Z * 2.0, DVec3::new(1.0, 3.0, 0.0))
            );
            assert!(mesh.is_closed() && (volume(&mesh) - 6.0).abs() < 1e-9);
        }
    }
}

#[test]
fn slanted_repeated_and_idle_planes_leave_a_brush_closed() {
    let slant = "( 32 0 0 ) ( 0 0 96 ) ( 0 64 0 )";
    let planes = [&BOX[..], &[slant, slant, BOX[0], "( 1 1 1 ) ( 1 1 1 ) ( 1 1 1 )"]].concat();
    let mesh = mesh(&import("a.map", world(&brush(&planes, "rock", STANDARD))).unwrap());
    assert!(mesh.is_closed() && mesh.indices().len() == 4 && (volume(&mesh) - 1.0).abs() < 1e-9);
}

fn many_entities() -> String {
    [
        entity("worldspawn", "", &["rock", "clip", "sky4", "*water0", "hint", "skip"]),
        entity("func_detail", "", &["rock", "CLIP"]),
        entity("func_group", r#""_tb_id" "7" "_tb_layer_omit_from_export" "1""#, &["rock"]),
        entity("func_wall", r#""_tb_layer" "7""#, &["rock"]),
        entity("func_wall", "", &["rock"]),
        entity("func_wall", r#""spawnflags" "1792""#, &["rock"]),
        entity("func_door", r#""targetname" "gate""#, &["rock", "clip"]),
        entity("func_plat", "", &["rock"]),
        entity("func_detail_illusionary", "", &["rock"]),
        entity("trigger_once", "", &["trigger"]),
        entity("info_player_start", r#""origin" "32 64 96""#, &[]),
        entity("light", r#""origin" "0 0 0""#, &[]),
    ]
    .concat()
}

#[test]
fn brushes_are_sorted_by_what_they_do() {
    let model = import("a.map", many_entities()).unwrap();
    let of_kind = |kind| -> Vec<&str> {
        names(&model)
            .into_iter()
            .zip(model.parts())
            .filter(|(_, part)| part.kind == kind)
            .map(|(name, _)| name)
            .collect()
    };
    assert_eq!(of_kind(PartKind::Visible), ["worldspawn", "func_detail", "func_wall"]);
    assert_eq!(of_kind(PartKind::Invisible), ["clip", "sky"]);
    assert_eq!(
        of_kind(PartKind::Passable),
        [
            "liquids",
            "func_wall 2",
            "func_door gate",
            "func_plat",
            "func_detail_illusionary",
            "trigger_once"
        ]
    );
    assert_eq!(mesh(&model).indices().len(), 7 * 12);
    let options = ImportOptions::default();
    let spawns: Vec<_> = model.spawns(&options).map(|spawn| (spawn.name, spawn.position)).collect();
    assert_eq!(spawns, [("info_player_start".to_owned(), DVec3::new(1.0, 3.0, -2.0))]);
}

#[test]
fn what_cannot_be_read_is_named_and_never_skipped() {
    for (text, expected) in [
        (
            world(&brush(&BOX[..5], "rock", STANDARD)),
            "a.map:6: the faces of a brush do not enclose it",
        ),
        (world("{\npatchDef2\n{\n}\n}\n"), "a.map:6: `patchDef2` belongs to the maps of Quake 3"),
        (world(&brush(&[BOX[0]; 2000], "rock", STANDARD)), "the limit is 1024"),
        (world("").replace("}\n", ""), "ends inside an entity"),
        ("type octile\nheight 4\n".to_owned(), "a.map:1: expected `{`, found `type`"),
    ] {
        let error = import("a.map", text).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    survives_damage("a.map", world(&brush(&BOX, "rock", VALVE)).as_bytes());
}
