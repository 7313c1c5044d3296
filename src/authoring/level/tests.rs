use std::fs;
use std::path::Path;

use glam::DVec3;

use super::*;
use crate::files::text::tests::as_people_save;
use crate::import::{ImportOptions, Preset, UpAxis};

fn parse(text: &str) -> Level {
    Level::parse(text, Path::new("/game/levels")).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn text_of(level: &Level) -> String {
    level.to_text(Path::new("/game/levels"))
}

const COMMENTED: &str = r##"#![enable(implicit_some)]
// The keep.

Level(
    version: 1, // do not touch
    // Nothing flies yet.
    agents: [
        // (name: "drone"),
    ],
    objects: [
        /* north /* and nested */ side */
        (name: "壁 // 벽", shape: Box(size: (10, 4, 0.2)), rotation: (0, 45, 0)), // thin

        (name: "kığı \"İ\"", shape: Mesh(path: "../meshes/old keep.glb", up: Z), color: "#0a80ff"),
        // (name: "gone", shape: Sphere(radius: 1)),
    ], // all objects
    // The end is near.
)
// The end.
"##;

#[test]
fn a_saved_file_is_saved_again_byte_for_byte_with_its_comments() {
    assert_eq!(text_of(&parse(COMMENTED)), COMMENTED);
}

#[test]
fn comments_anywhere_survive_and_then_stay_put() {
    let tokens = r#"Level ( version : 1 , objects : [ ( name : "a" , shape : Box ( size : ( 1 , 2 , 3 ) ) ) , ( name : "b" , shape : Sphere ( radius : 1 ) ) ] , routes : [ ] )"#;
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let (mut text, mut notes) = (String::new(), Vec::new());
        for (index, token) in tokens.split(' ').chain([""]).enumerate() {
            let note = format!("note {index};");
            match random.u8(..8) {
                0 => text += &format!("// {note}\n"),
                1 => text += &format!("/* {note} */"),
                2 => text += "\n\n",
                _ => {}
            }
            notes.extend(text.contains(&note).then_some(note));
            text += token;
        }
        let saved = text_of(&parse(&text));
        assert!(notes.iter().all(|note| saved.matches(note).count() == 1), "{text}\n{saved}");
        assert_eq!(text_of(&parse(&saved)), saved, "{text}");
    }
}

#[test]
fn every_encoding_and_line_end_opens_to_the_same_level() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.ron");
    for bytes in as_people_save(&COMMENTED.replace("    ", "\t")) {
        fs::write(&path, bytes).unwrap();
        let level = Level::load(&path).unwrap();
        assert_eq!(level.objects[1].name, "kığı \"İ\"");
        level.save(&path).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), COMMENTED);
    }
}

#[test]
fn what_is_left_out_takes_its_default_and_defaults_are_left_out() {
    let short = parse(
        r#"Level(version: 1, agents: [(name: "a")], volumes: [(name: "v", size: (1, 2, 3))],
        objects: [(name: "o", shape: Mesh(path: "m.obj"))], routes: [(name: "r", from: (0, 0, 0), to: (1, 1, 1))])"#,
    );
    let long = parse(
        r##"#![enable(implicit_some)]
        (version: 1.0, agents: [Agent(name: r#"a"#, radius: 0.,),],
        volumes: [(size: (+1, 2.0f32, 0x3,), name: "\u{76}", center: (-0, .0, 0e3), layers: 6)],
        objects: [(name: "\x6f", shape: Mesh(path: "./m.obj", unit: None, only: []), scale: (1, 1, 1_), navigation: Shell, hidden: false)],
        routes: [(name: "r", agent: None, from: (0, 0, 0), to: (1, 1, 1), expect: Reachable)])"##,
    );
    assert_eq!(short, long);
    assert_eq!(short.volumes[0].resolution, Resolution::Layers(6));
    for field in [
        "radius",
        "center",
        "layers",
        "scale",
        "navigation",
        "hidden",
        "expect",
        "agent:",
        "bookmarks",
    ] {
        assert!(!text_of(&long).contains(field), "{field}");
    }
    assert_eq!(
        parse("Level(version: 1)").runtime_agents(),
        [Agent::new("default", 0.0).to_runtime()]
    );
}

fn random_level(random: &mut fastrand::Rng) -> Level {
    let number = |r: &mut fastrand::Rng| (r.f64() + 0.01) * 10_f64.powi(r.i32(-9..9));
    let size = |r: &mut fastrand::Rng| DVec3::new(number(r), number(r), number(r));
    let point = |r: &mut fastrand::Rng| size(r) - size(r);
    let name = |r: &mut fastrand::Rng, index: usize| -> String {
        let letters = (0..6).filter_map(|_| {
            r.choice(['a', '"', '\\', '\n', '\r', '\u{7}', '/', '*', '塔', ')', ' '])
        });
        format!("{}{index}", letters.collect::<String>())
    };
    let r = random;
    let mut level = Level::default();
    for index in 0..5 {
        let options = ImportOptions {
            preset: Some(Preset::ALL[r.usize(..Preset::ALL.len())]),
            up: r.bool().then_some(UpAxis::Z),
            unit: Some(number(r)),
            only: vec![name(r, 0), name(r, 1)],
            leave_out: vec![name(r, 2)],
            collision_only: r.bool(),
            size: None,
        };
        let shape = match index {
            0 => ShapeSpec::Box { size: size(r) },
            1 if r.bool() => ShapeSpec::Heightmap { path: "/game/a.r16".into(), size: size(r) },
            1 => ShapeSpec::Sphere { radius: number(r) },
            2 => ShapeSpec::Capsule { radius: number(r), height: number(r) },
            3 => ShapeSpec::Hull { points: (0..5).map(|_| point(r)).collect() },
            _ => ShapeSpec::Mesh(MeshSpec { path: "/game/art/a b.glb".into(), options }),
        };
        level.objects.push(Object {
            position: point(r),
            rotation: point(r),
            scale: -size(r),
            navigation: [Role::Shell, Role::Solid, Role::Ignore][r.usize(..3)],
            group: name(r, 0),
            hidden: r.bool(),
            locked: r.bool(),
            velocity: point(r),
            spin: point(r),
            pivot: point(r),
            track: r.bool().then(|| Track {
                speed: number(r),
                waits: vec![0.0, number(r)],
                looped: r.bool(),
                head_start: number(r),
                ..Track::new(vec![point(r), point(r)])
            }),
            color: Some([r.u8(..), r.u8(..), r.u8(..)]),
            ..Object::new(name(r, index), shape)
        });
        let resolution = if r.bool() {
            Resolution::Layers(r.u8(..=12))
        } else {
            Resolution::VoxelSize(number(r))
        };
        level.volumes.push(Volume {
            rotation: point(r),
            resolution,
            ..Volume::new(name(r, index), point(r), size(r))
        });
        let effects =
            [Effect::NoFly, Effect::Cost(r.f64() + 0.01), Effect::Gate { open: r.bool() }];
        let zone = Zone::new(name(r, index), point(r), size(r), effects[index % 3]);
        level.zones.push(Zone { rotation: point(r), ..zone });
        level.seeds.push(Seed::new(name(r, index), point(r)));
        let orders = [
            Order::Hold,
            Order::GoTo(point(r)),
            Order::Chase { distance: number(r), squad: None },
            Order::Flee {
                distance: number(r),
                squad: level.squads.first().map(|it| it.name.clone()),
            },
            Order::Wander { radius: number(r) },
        ];
        let near = Start::PlayerEnters { center: point(r), size: size(r) };
        level.squads.push(Squad {
            order: orders[r.usize(..5)].clone(),
            start: [Start::AtOnce, Start::After(number(r)), near][index % 3],
            arrive_within: r.bool().then(|| number(r)),
            ..Squad::new(name(r, index), r.u32(1..=MOST_FLIERS), point(r))
        });
        level.players.push(Player { radius: number(r), ..Player::new(name(r, index), point(r)) });
        level.inside_only = r.bool();
        level.agents.push(Agent {
            speed: number(r),
            acceleration: number(r),
            turn_rate: number(r),
            ..Agent::new(name(r, index), number(r))
        });
        level.bookmarks.push(Bookmark::new(name(r, index), point(r), point(r)));
        level.routes.push(Route {
            agent: Some(level.agents[index].name.clone()),
            via: (0..index).map(|_| point(r)).collect(),
            looped: r.bool(),
            max_length: Some(number(r)),
            expect: if r.bool() { Expect::Reachable } else { Expect::Unreachable },
            search: if r.bool() { Search::Fast } else { Search::Links },
            ..Route::new(name(r, index), point(r), point(r))
        });
    }
    level
}

#[test]
fn any_level_comes_back_exactly_and_a_plain_ron_reader_reads_it_alike() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..50 {
        let level = random_level(&mut random);
        assert_eq!(parse(&text_of(&level)), level);
        assert_eq!(text_of(&level).lines().count(), 4 + 9 * 7 + usize::from(level.inside_only));
        let absolute = level.to_text(Path::new(""));
        assert_eq!(parse(&absolute), level);
        assert_eq!(ron::from_str::<Level>(&absolute).unwrap(), level);
        assert!(ron::from_str::<ron::Value>(&absolute).is_ok());
    }
}

#[test]
fn all_of_ron_is_read_and_so_is_what_version_1_allows_beyond_it() {
    let level = |preamble: &str, name: &str, x: &str| {
        parse(&format!(
            "{preamble} Level(version: 1, r#routes: [ // all\n
            (name: {name}, from: ({x}, 0, 0), to: (0, 0, 0), r#loop: true)],
            objects: [Object (name: \"a\", shape: Sphere (radius: 1), group: None, color: None)],
            zones: [(name: \"a\", size: (1, 1, 1), effect: Gate())])"
        ))
    };
    let numbers = [("0b11", 3.0), ("-0o17", -15.0), ("0xf_f", 255.0), ("7u8", 7.0), ("1e3", 1e3)];
    for (written, x) in numbers.into_iter().chain([("0.1f32", 0.1), ("1._5", 1.5), ("_2", 2.0)]) {
        assert_eq!(level("", "\"a\"", written).routes[0].from.x, x, "{written}");
    }
    for written in [r#""caf\xc3\xa9""#, r#""caf\xe9""#, "\"ca\\\n  fé\"", "\u{3000}r\"café\"\u{a0}"]
    {
        assert_eq!(level("", written, "0").routes[0].name, "café", "{written}");
    }
    let plain = level("", "\"a\"", "0");
    assert!(plain.routes[0].looped && plain.zones[0].gate() == Some(true));
    assert!(plain.routes[0].comments.lines().eq(["// all"]));
    for preamble in [ENABLE_LINE, "#![enable(explicit_struct_names)] #![made_by(a_script)]"] {
        assert_eq!(level(preamble, "\"a\"", "0"), plain);
    }
}

#[test]
fn names_are_saved_as_they_were_typed() {
    for name in ["Ann's tower", "ที่นี่", "किला", "塔\u{3000}2", "か\u{3099}"]
    {
        let level = Level { seeds: vec![Seed::new(name, DVec3::ZERO)], ..Level::default() };
        assert!(text_of(&level).contains(&format!("(name: \"{name}\")")), "{name}");
    }
}

#[test]
fn a_mistake_is_reported_with_its_line_cause_and_remedy() {
    let ball = r#"name: "a", shape: Sphere(radius: 1)"#;
    let object = |fields: &str| format!("objects: [({ball},\n{fields})]");
    let shape = |shape: &str| format!("objects: [(name: \"a\",\nshape: {shape})]");
    let volume = |fields: &str| format!("volumes: [(name: \"v\",\n{fields})]");
    let agent = |fields: &str| format!("agents: [(name: \"a\",\n{fields})]");
    let order = |order: &str| format!("squads: [(name: \"s\",\norder: {order})]");
    let cases = [
        (agent("height: 5"), "Write it as `(low, high)`"),
        (agent("max_speed: 5"), "Did you mean `speed`?"),
        (order("Patrol(\"rounds\")"), "Write it as `Patrol(route: "),
        (order("\"Chase\""), "Write it as `Chase(distance: 3)`"),
        (object("postion: (1, 2, 3)"), "`postion` is not a field of an object. Did you mean `position`?"),
        (shape("Heightmap(path: \"a.png\")"), "`size` is missing. Add it, as in `Heightmap("),
        (object("pos: (1, 2, 3)"), "Did you mean `position`?"),
        (object("colour: \"#ffffff\""), "Did you mean `color`?"),
        (object("color: \"red\""), "`red` is not a colour"),
        (object("navigation: solid"), "Did you mean `Solid`?"),
        (object("position: (NaN, 0, 0)"), "`NaN` is not a finite number"),
        (object("position: (0, -inf, 0)"), "`-inf` is not a finite number"),
        (object("position: (0, 1e300, 0)"), "too large"),
        (object("position: (1,5, 2, 3)"), "Write it as `(x, y, z)`"),
        (object("position: (1m, 2, 3)"), "with no unit"),
        (object("scale: (1, 0, 1)"), "`scale` cannot be zero"),
        (object("name: \"b\""), "`name` is given twice"),
        (object("hidden: true locked: true"), "missing comma"),
        (object("group: \"open"), "a quote is never closed"),
        (object("group: \"open,\ncolor: \"#ffffff\""), "a quote is never closed"),
        (object("group: \"a\\qb\""), "has an unknown escape"),
        (object("position: (1, 2)"), "Write it as `(x, y, z)`"),
        (object("position: [1, 2, 3]"), "expected `(`, found `[`"),
        (object("position: (\"1\", 2, 3)"), "expected a number, found `\"1\"`"),
        (object("position: (one, 2, 3)"), "expected a number, found `one`"),
        (object("hidden: yes"), "expected `true` or `false`, found `yes`"),
        (object("navigation: \"Solid\""), "without quotes"),
        (object("hidden = true"), "expected `:`, found `=`"),
        (object("group: “walls”"), "straight double quotes"),
        (object("/* never closed"), "a comment that is never closed"),
        (shape("Box(size: (1, -2, 3))"), "`size` cannot be negative"),
        (shape("Spere(radius: 1)"), "Did you mean `Sphere`?"),
        (shape("Capsule(radius: 1)"), "`height` is missing"),
        (shape("Hull(points: [(0, 0, 0)])"), "at least 4 points"),
        (shape("Mesh(path: \"\")"), "is not a path"),
        (volume("size: (1, 1, 1), layers: 99"), &format!("from 0 to {MAX_LAYERS}")),
        (volume("size: (1, 1, 1), layers: 3, voxel_size: 1"), "Keep one"),
        (format!("objects: [({ball}),\n({ball})]"), "two objects are named `a`. Rename this one, or the one on line 2"),
        (
            "agents: [(name: \"drone\")], routes: [\n(name: \"r\", agent: \"dron\", from: (0, 0, 0), to: (0, 0, 0))]".into(),
            "Did you mean `drone`?",
        ),
    ];
    for (body, expected) in cases {
        let error =
            Level::parse(&format!("Level(version: 1,\n{body}\n)"), Path::new("")).unwrap_err();
        assert!(error.line == Some(3) && error.to_string().contains(expected), "{body}\n{error}");
    }
    for (text, expected) in [
        ("Level(version: 2, zones: [])", "Update Voxwing"),
        ("", "A level file looks like"),
        ("L\0e\0v\0e\0l\0", "Save the file as UTF-8"),
        ("Level(version: 1, objects: [", "cut short"),
        ("Level(version: 1))", "one closing bracket too many"),
        ("Level()", "`version` is missing"),
    ] {
        assert!(
            Level::parse(text, Path::new("")).unwrap_err().to_string().contains(expected),
            "{text}"
        );
    }
}

#[test]
fn a_file_cut_short_is_refused_and_a_mangled_one_never_panics() {
    let mut random = fastrand::Rng::with_seed(3);
    let text: Vec<char> = text_of(&random_level(&mut random)).trim_end().chars().collect();
    for _ in 0..1000 {
        let cut: String = text[..random.usize(..text.len())].iter().collect();
        assert!(Level::parse(&cut, Path::new("")).is_err(), "{cut}");
    }
    let every_shape = r#"// header
        Level(version: 1, volumes: [(name: "v", size: (8, 8, 8), voxel_size: 0.5)], objects: [
            (name: "a\u{e9}\x41", shape: Capsule(radius: 1, height: 3), scale: (1, -2, 3)), /* c */
            (name: r"b", shape: Hull(points: [(0, 0, 0), (4, 0, 0), (0, 0, 4), (0, 2, 0), (1, 1, 1)])),
            (name: "c", shape: Mesh(path: "a\b.obj", unit: Some(2), only: ["x"]), color: "c8b090"),
        ])"#;
    for sample in [every_shape, COMMENTED] {
        crate::fuzz::survives_damage(sample.as_bytes(), |damaged| {
            let level =
                crate::files::text::decode(damaged).and_then(|it| Level::parse(&it, Path::new("")));
            let Ok(level) = level else { return false };
            assert_eq!(parse(&text_of(&level)).objects.len(), level.objects.len());
            let primitives = level.objects.iter().filter(|object| object.mesh().is_none());
            let assets = crate::document::assets::Assets::default();
            primitives.map(|object| assets.collider(object)).all(|collider| collider.is_ok())
        });
    }
    assert!(Level::parse(&"(".repeat(1_000_000), Path::new("")).is_err());
}

#[test]
fn windows_paths_mean_what_their_author_meant() {
    for written in [
        r#""meshes\rock.glb""#,
        r#""meshes\\rock.glb""#,
        r#"r"meshes\rock.glb""#,
        r#"".\meshes\old\..\rock.glb""#,
    ] {
        let level = parse(&format!(
            r#"Level(version: 1, objects: [(name: "a", shape: Mesh(path: {written}))])"#
        ));
        assert!(text_of(&level).contains(r#"path: "meshes/rock.glb""#), "{written}");
    }
}

#[test]
fn saving_into_another_folder_keeps_the_meshes() {
    let root = tempfile::tempdir().unwrap();
    let (first, second) = (root.path().join("a.ron"), root.path().join("drafts/old/b.ron"));
    fs::create_dir_all(second.parent().unwrap()).unwrap();
    fs::write(
        &first,
        r#"Level(version: 1, objects: [(name: "a", shape: Mesh(path: "art/gone.obj"))])"#,
    )
    .unwrap();
    let level = Level::load(&first).unwrap();
    level.save(&second).unwrap();
    assert!(fs::read_to_string(&second).unwrap().contains(r#"path: "../../art/gone.obj""#));
    assert_eq!(Level::load(&second).unwrap(), level);
}

#[test]
fn a_level_that_would_not_open_again_is_not_saved_over_one_that_does() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.ron");
    let mut level = parse(COMMENTED);
    level.save(&path).unwrap();
    level.objects[0].position.x = f64::NAN;
    assert!(level.save(&path).unwrap_err().cause.contains("not saved"));
    assert!(Level::load(&path).is_ok());
}

#[test]
fn zones_seeds_and_waypoints_are_saved_as_written_with_their_comments() {
    let text = r#"Level(
    version: 1,
    inside_only: true, // the roof leaks
    agents: [
        (name: "drone", radius: 0.4, speed: 3),
    ],
    zones: [
        // Shut until the boss dies.
        (name: "door", size: (3, 3, 0.5), effect: Gate(open: false)),
        (name: "smoke", center: (1, 2, 3), size: (4, 4, 4), effect: Cost(2.5)),
        (name: "pit", size: (1, 1, 1), rotation: (0, 30, 0), effect: NoFly),
    ],
    seeds: [
        (name: "hall", position: (0, 2, 0)), // by the fountain
    ],
    routes: [
        (name: "patrol", from: (0, 0, 0), via: [(1, 0, 0)], to: (0, 1, 0), loop: true),
    ],
)
"#;
    let level = parse(text);
    assert_eq!(text_of(&level), format!("{ENABLE_LINE}{text}"));
    assert_eq!(level.routes[0].points(), [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::ZERO]);
    for (right, wrong, line, words) in [
        ("Cost(2.5)", "Cost(0)", 10, "cannot cost 0"),
        ("Cost(2.5)", "Cost", 10, "Cost(3)"),
        ("NoFly", "Nofly", 11, "NoFly"),
        ("open: false", "opened: false", 9, "`open`"),
        ("(4, 4, 4)", "(4, 0, 4)", 10, "cannot be zero"),
        ("\"pit\"", "\"door\"", 11, "two zones"),
        ("speed: 3", "speed: 0", 5, "cannot be zero"),
    ] {
        let error = Level::parse(&text.replace(right, wrong), Path::new("")).unwrap_err();
        let message = error.in_file(Path::new("a.ron")).to_string();
        assert!(message.contains(&format!("a.ron:{line}")) && message.contains(words), "{message}");
    }
}
