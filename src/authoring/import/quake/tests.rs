use glam::DVec3;
use voxwing_runtime::geometry::{Collider, ConvexHull, Ray, Transform};

use crate::files::text::tests::as_people_save;
use crate::import::tests::{import, import_among, mesh, names, survives_damage, volume, warnings};
use crate::import::{ImportOptions, Model, PartKind, Preset};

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

fn collider(model: &Model) -> Collider {
    // In the map's own coordinates.
    let options = ImportOptions { preset: Some(Preset::Gltf), ..ImportOptions::default() };
    Collider::new(model.shape(&options).unwrap(), Transform::IDENTITY)
}

/// A block far from the one under test, so that no map is empty.
fn far_block() -> String {
    format!(
        "{{\n\"classname\" \"func_wall\"\n\"_tb_layer\" \"99\"\n{}}}\n",
        hull_brush(&cube(DVec3::splat(900.0)))
    )
}

fn cube(center: DVec3) -> Vec<DVec3> {
    voxwing_runtime::geometry::Aabb::from_center_size(center, DVec3::splat(64.0)).corners().into()
}

/// A brush with a face for each triangle of the points' hull, as an editor's vertex tool leaves it.
fn hull_brush(points: &[DVec3]) -> String {
    let hull = ConvexHull::new(points).unwrap();
    let point = |p: DVec3| format!("( {} {} {} )", p.x, p.y, p.z);
    let planes: Vec<String> = (hull.surface().triangles())
        .map(|it| [0, 2, 1].map(|corner| point(it.0[corner])).join(" "))
        .collect();
    brush(&planes.iter().map(String::as_str).collect::<Vec<_>>(), "rock", STANDARD)
}

/// Whether the middle of `BOX` is in a solid.
fn blocks(text: &str) -> bool {
    let model = import("a.map", format!("{text}{}", far_block())).unwrap();
    collider(&model).is_solid_at(DVec3::new(16.0, 32.0, 48.0), false)
}

#[test]
fn convex_brushes_off_the_grid_are_all_solid() {
    let mut random = fastrand::Rng::with_seed(9);
    for round in 0..350 {
        // From 1/8 down to 1/512 of a unit.
        let nudge = 0.125 / f64::from(1 << (round % 7));
        let mut whole =
            |most: i32| DVec3::from([0; 3].map(|_| f64::from(random.i32(-most..=most))));
        let center = whole(500) * 8.0;
        // Boxes and pieces of boxes have faces that the nudge folds by a hair; the rest are any shape.
        let mut points = cube(center);
        match round % 3 {
            0 => {}
            1 => points.truncate(5 + round % 2),
            _ => points.extend((0..8).map(|_| center + whole(6) * 16.0)),
        }
        points.iter_mut().for_each(|point| *point += whole(1) * nudge);

        let model = import("a.map", world(&hull_brush(&points))).unwrap();
        assert_eq!(warnings(&model, &ImportOptions::default()), [], "round {round}");
        let (built, expected) = (collider(&model), ConvexHull::new(&points).unwrap());
        let middle = points.iter().sum::<DVec3>() / points.len() as f64;
        assert!(built.shape.is_closed() && built.is_solid_at(middle, false), "round {round}");
        for corner in expected.surface().vertices() {
            let [inside, outside] = [0.999, 1.001].map(|share| middle.lerp(*corner, share));
            assert!(
                built.is_solid_at(inside, false) && !built.is_solid_at(outside, false),
                "round {round}"
            );
        }
    }
}

#[test]
fn only_whole_names_make_a_brush_passable() {
    for (class, keys, texture, expected) in [
        ("func_plat", "", "rock", false),
        ("FUNC_ILLUSIONARY", "", "rock", false),
        ("trigger_once", "", "rock", false),
        ("trigger_of_a_mod", "", "trigger", false),
        ("worldspawn", "", "special/origin", false),
        ("func_platform_static", "", "rock", true),
        ("func_doorframe", "", "rock", true),
        ("func_trainyard", "", "rock", true),
        ("trigger_housing", "", "rock", true),
        ("trigger_multiple", r#""health" "5""#, "trigger", true),
        ("func_detail", r#""spawnflags" "1792""#, "rock", true),
        ("func_wall", "", "trigger", true),
        ("func_wall", "", "*water", true),
        ("func_detail", "", "*water", false),
        ("worldspawn", "", "trigger", true),
        ("worldspawn", "", "hint_stone", true),
        ("worldspawn", "", "signs/hint", true),
    ] {
        assert_eq!(blocks(&entity(class, keys, &[texture])), expected, "{class} {texture}");
    }
    let mixed = |first, rest| world(&brush(&BOX, rest, STANDARD).replacen(rest, first, 1));
    assert!(!blocks(&mixed("hint", "rock")) && !blocks(&mixed("*water", "skip")));
    assert!(blocks(&mixed("*water", "rock")) && blocks(&mixed("origin", "rock")));
}

#[test]
fn quake_2_goes_by_flags_and_quake_3_by_shaders() {
    for (texture, flags, expected) in [
        ("e1u1/pool", "32 0 0", false),
        ("e1u1/pool", "134217736 8 0", false),
        ("e1u1/fog", "64 0 0", false),
        ("e1u1/any", "0 256 0", false),
        ("e1u1/any", "16777216 0 0", false),
        ("e1u1/glass", "2 16 0", true),
        ("e1u1/ice", "33 0 0", true),
        ("e1u1/pool", "131104 0 0", true),
        ("e1u1/rungs", "536870912 0 0", true),
        ("e1u1/hint", "0 0 0", true),
        ("common/nodraw", "0 0 0", false),
        ("common/donotenter", "0 0 0", false),
        ("liquids/lavahell_750", "0 0 0", false),
        ("liquids/water_tank", "0 0 0", true),
        ("common/caulk", "32 0 0", true),
        ("common/weapclip", "0 0 0", true),
        ("common/trigger", "0 0 0", true),
    ] {
        for alignment in [STANDARD, VALVE] {
            let text = world(&brush(&BOX, texture, &format!("{alignment} {flags}")));
            assert_eq!(blocks(&text), expected, "{texture} {flags}");
        }
    }
    let primitive = brush(&BOX, "( ( 0.5 0 0 ) ( 0 0.5 0 ) ) base/wall", "32 0 0");
    assert!(blocks(&world(&format!("{{\nbrushDef\n{primitive}}}\n"))));
}

#[test]
fn a_games_own_shader_scripts_are_read() {
    let script = "// vines\ntextures/mine/vine\n{\n surfaceparm nonsolid\n {\n map a.tga\n }\n}\n\
        textures/mine/net\n{\n SurfaceParm nonsolid\n surfaceparm playerclip\n}\n";
    let map = format!("// Game: Quake 3\n{}", entity("worldspawn", "", &["mine/Vine", "mine/net"]));
    let model = import_among(&[
        ("base/maps/a.map", map.as_bytes()),
        ("base/scripts/shaderlist.txt", b"lost\nmine // ours\n"),
        ("base/scripts/mine.shader", script.as_bytes()),
    ]);
    assert_eq!(names(&model.unwrap()), ["not solid", "clip"]);
}

/// A wall 64 high that bulges along the parabola y = x (256 - x) / 128.
const CURVED_WALL: &str = "{\npatchDef2\n{\nbase/wall\n( 3 3 0 0 0 )\n(\n\
    ( ( 0 0 0 0 0 ) ( 0 0 32 0 0 ) ( 0 0 64 0 0 ) )\n\
    ( ( 128 256 0 0 0 ) ( 128 256 32 0 0 ) ( 128 256 64 0 0 ) )\n\
    ( ( 256 0 0 0 0 ) ( 256 0 32 0 0 ) ( 256 0 64 0 0 ) )\n)\n}\n}\n";

#[test]
fn a_patch_follows_its_curve_and_leaves_the_brushes_solid() {
    let text = world(&format!("{CURVED_WALL}{}", hull_brush(&cube(DVec3::NEG_X * 100.0))));
    let built = collider(&import("a.map", &text).unwrap());
    assert!(built.is_solid_at(DVec3::NEG_X * 100.0, false));
    for x in (1..256).map(f64::from) {
        let hit =
            built.raycast(&Ray::new(DVec3::new(x, -1.0, 20.0), DVec3::Y), 500.0, |_| true).unwrap();
        assert!((hit.point.y - x * (256.0 - x) / 128.0).abs() <= 0.25 && !hit.back_face, "{hit:?}");
    }
    survives_damage("a.map", world(CURVED_WALL).as_bytes());
}

#[test]
fn an_external_map_is_scaled_turned_and_moved_and_takes_its_new_class() {
    let placing = |class| {
        let keys = "\"_external_map\" \"bits\\piece.map\"\n\"origin\" \"1000 0 0\"\n\
            \"_external_map_angle\" \"90\"\n\"_external_map_scale\" \"2\"";
        entity(
            "misc_external_map",
            &format!("{keys}\n\"_external_map_classname\" \"{class}\""),
            &[],
        )
    };
    let (map, piece) =
        (placing("func_wall") + &placing("func_illusionary"), entity("func_group", "", &["rock"]));
    let model =
        import_among(&[("a.map", map.as_bytes()), ("bits/piece.map", piece.as_bytes())]).unwrap();
    assert_eq!(names(&model), ["func_wall piece.map", "func_illusionary piece.map"]);
    assert_eq!(model.parts()[1].kind, PartKind::Passable);
    let bounds = collider(&model).bounds();
    assert!(bounds.min.abs_diff_eq(DVec3::X * 872.0, 1e-9), "{bounds:?}");
    assert!(bounds.max.abs_diff_eq(DVec3::new(1000.0, 64.0, 192.0), 1e-9), "{bounds:?}");
}

#[test]
fn omitted_layers_take_their_own_members_and_no_others() {
    let holder = |kind, id, keys| {
        entity("func_group", &format!(r#""_tb_type" "_tb_{kind}" "_tb_id" "{id}" {keys}"#), &[])
    };
    let (omit, wall) =
        (r#""_tb_layer_omit_from_export" "1""#, |keys| entity("func_wall", keys, &["rock"]));
    let layers = holder("layer", 1, omit) + &holder("layer", 2, "") + &holder("group", 1, "");
    assert!(blocks(&(layers.clone() + &wall(r#""_tb_group" "1""#))));
    let nested =
        holder("group", 4, r#""_tb_group" "3""#) + &holder("group", 3, r#""_tb_layer" "1""#);
    assert!(!blocks(&(wall(r#""_tb_group" "4""#) + &nested + &layers)));

    let without_default = entity("worldspawn", omit, &["rock"]) + &layers;
    assert!(!blocks(&(without_default.clone() + &wall("") + &wall(r#""_tb_group" "1""#))));
    assert!(blocks(&(without_default + &wall(r#""_tb_layer" "2""#))));
}

#[test]
fn a_value_of_several_lines_swallows_no_brush() {
    for value in
        ["say \\\"hello\\\"\nand go", "say \\\"hello\\\"\n", "c:\\maps\\", "c:\\\\maps\\\\"]
    {
        assert!(
            blocks(&entity("worldspawn", &format!("\"message\" \"{value}\""), &["rock"])),
            "{value}"
        );
    }
}

#[test]
fn what_may_block_and_is_not_read_is_named_and_spoils_nothing_else() {
    let point = |class, keys| entity(class, keys, &[]);
    let inside_out =
        brush(&[&BOX[..], &["( -9 0 0 ) ( -9 0 1 ) ( -9 1 0 )"]].concat(), "rock", STANDARD);
    for (text, expected) in [
        (world(&brush(&BOX[..5], "rock", STANDARD)), "6: the faces of a brush"),
        (world(&inside_out), "6: the faces of a brush enclose nothing"),
        (world("{\nterrainDef\n{\n{ 1 2 }\n}\n}\n"), "5: a `terrainDef` is not read"),
        (
            point("misc_model", r#""model" "arch.md3""#).repeat(3),
            "1: a `misc_model` of `arch.md3` (and 2 more)",
        ),
        (point("prop_crate", ""), "1: a `prop_crate` may block"),
        (
            point("misc_external_map", r#""_external_map" "gone.map""#),
            "1: the external map `gone.map` is not read",
        ),
        (
            entity("func_wall", "", &["liquids/goo"]),
            "5: no script defines the shader `liquids/goo`",
        ),
    ] {
        let others = [point("light", ""), point("item_health", ""), far_block()].concat();
        let model = import("a.map", text + &others).unwrap();
        let warnings: Vec<_> =
            warnings(&model, &ImportOptions::default()).iter().map(ToString::to_string).collect();
        assert!(warnings.len() == 1 && warnings[0].contains(expected), "{warnings:?}");
        assert!(collider(&model).is_solid_at(DVec3::splat(900.0), false));
    }
}

#[test]
fn a_map_that_godot_imports_is_proposed_as_func_godot_loads_it() {
    let map = entity("worldspawn", "", &["rock"]);
    let model = import_among(&[("a.map", map.as_bytes()), ("a.map.import", b"[remap]")]).unwrap();
    assert_eq!(model.proposed_options().preset, Some(Preset::FuncGodot));
    assert_eq!(warnings(&model, &model.proposed_options()), []);
    assert_eq!(warnings(&model, &ImportOptions::default()).len(), 1);
}

#[test]
fn what_is_no_map_is_refused() {
    for (text, expected) in [
        ("Version 2\n{\n}".to_owned(), "a.map:1: this is a map of Doom 3"),
        (world(&CURVED_WALL.replace("3 3 0", "5 3 0")), "not a grid of its stated size"),
        (world(&brush(&[BOX[0]; 2000], "rock", STANDARD)), "the limit is 1024"),
        (world("").replace("}\n", ""), "ends inside an entity"),
        ("type octile\nheight 4\n".to_owned(), "a.map:1: expected `{`, found `type`"),
    ] {
        let error = import("a.map", text).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    survives_damage("a.map", world(&brush(&BOX, "rock", VALVE)).as_bytes());
}

#[test]
fn a_wall_is_not_lost_in_silence_to_a_name_or_a_hint() {
    let layer = r#""_tb_type" "_tb_layer" "_tb_name" "liquids" "_tb_id" "3""#;
    assert!(blocks(&entity("func_group", layer, &["*water0", "rock"])));
    let hinted = world(&brush(&BOX, "rock", STANDARD).repeat(2).replacen("rock", "hint", 1));
    assert_eq!(warnings(&import("a.map", hinted).unwrap(), &ImportOptions::default()).len(), 1);
}

#[test]
fn lifts_trains_and_fans_arrive_moving() {
    use crate::document::{Document, assets::Assets, wrap};
    use crate::level::{MeshSpec, Role};

    let corner = |name: &str, next: &str, origin: &str| {
        let keys = [("targetname", name), ("target", next), ("origin", origin), ("wait", "1")];
        entity(
            "path_corner",
            &keys.map(|(key, value)| format!("{key:?} {value:?}\n")).concat(),
            &[],
        )
    };
    let text = [
        world(&brush(&BOX, "rock", VALVE)),
        entity("func_plat", "\"height\" \"64\"\n\"speed\" \"32\"", &["rock"]),
        entity("func_train", "\"target\" \"siding\"\n\"speed\" \"64\"", &["rock"]),
        corner("siding", "a", "0 0 999"),
        corner("a", "b", "320 0 0"),
        corner("b", "a", "320 128 0"),
        entity(
            "func_rotating",
            "\"spawnflags\" \"3\"\n\"speed\" \"90\"\n\"origin\" \"32 0 0\"",
            &["rock"],
        ),
        entity("func_rotating", "", &["rock"]),
        entity("func_train", "\"target\" \"nowhere\"", &["rock"]),
        entity("func_plat", "\"spawnflags\" \"1792\"", &["rock"]),
    ];
    let folder = tempfile::tempdir().unwrap();
    let mesh = MeshSpec::new(folder.path().join("a.map"));
    std::fs::write(&mesh.path, text.concat()).unwrap();
    let level = wrap::level_around(&mesh, &Assets::default(), wrap::Fit::Bounds, 0.0).unwrap();
    let roles = Vec::from_iter(level.objects.iter().map(|object| object.navigation));
    assert_eq!(roles[1..4], [Role::Moving; 3]);
    assert_eq!(roles[4..], [Role::Solid, Role::Ignore, Role::Ignore]);

    let document = Document::from_level(level);
    let ids = Vec::from_iter(document.moving());
    let middles = [
        (0, 0.0, [0.5, -0.5, -1.0]),
        (0, 5.5, [0.5, 1.5, -1.0]),
        (1, 0.5, [10.5, 1.5, -1.0]),
        (1, 3.5, [10.5, 1.5, -5.0]),
        (2, 1.0, [2.0, 1.5, -0.5]),
    ];
    for (index, time, wanted) in middles {
        let found = document.movers_of(ids[index])[0].box_at(time).position;
        assert!(found.distance(wanted.into()) < 1e-9, "{index} is at {found} at {time}");
    }
}
