//! The files that the editor's two buttons write beside a scene.

use std::fmt::Write;
use std::path::Path;
use std::process::{Child, Command};

use godot::global::Error;
use godot::prelude::*;
use voxwing_runtime::geometry::degrees_from_rotation;
use voxwing_runtime::glam::DVec3;
use voxwing_runtime::{Effect, Resolution};

use crate::baking::Survey;
use crate::colliders::Found;
use crate::engine::{self, call, call_singleton, create};
use crate::frame::transform;
use crate::resource::VoxwingNavigation;
use crate::scene;

/// The editor setting that says where Voxwing is.
const PROGRAM: &str = "voxwing/editor/program";

/// The folder of a volume's scene, and a name for its files. `None` if the scene was never saved.
fn place_of(volume: &Gd<Node3D>) -> Option<(GString, String)> {
    let scene = scene::root_of(volume.clone().upcast()).get_scene_file_path();
    let mut name = scene.get_file().get_basename().to_string();
    if scene::group::<Node>(volume, scene::VOLUMES).len() > 1 {
        name = format!("{name}_{}", volume.get_name().validate_filename());
    }
    (!scene.is_empty()).then(|| (scene.get_base_dir(), name))
}

/// Makes a bake a file of the project. In a scene with no file, it is left to be saved with that.
pub fn store(resource: &mut Gd<VoxwingNavigation>, volume: &Gd<Node3D>) -> Result<(), String> {
    call_singleton("EditorInterface", "mark_scene_as_unsaved", &[]);
    let Some((folder, name)) = place_of(volume) else { return Ok(()) };
    // Not `level.svo`, which may be an export from Voxwing.
    let path = folder.path_join(&format!("{name}_baked.svo"));
    write(&engine::on_disk(&path), resource.bind().data().as_slice())?;
    resource.take_over_path(&path);
    if let Ok(files) =
        call_singleton("EditorInterface", "get_resource_filesystem", &[]).try_to::<Gd<Object>>()
    {
        call(&files, "update_file", vslice![path]);
    }
    engine::toast(&format_args!("Baked {path}."), 0);
    Ok(())
}

/// Writes a scene's colliders, and the first time a level round them, and gives the level's path.
pub fn send(survey: &Survey, volume: &Gd<Node3D>) -> Result<GString, String> {
    let (folder, name) =
        place_of(volume).ok_or("Save the scene first. The level is put beside it.")?;
    let folder = folder.path_join("voxwing");
    let (level, colliders) =
        (folder.path_join(&format!("{name}.ron")), format!("{name}_colliders.glb"));
    let on_disk = engine::on_disk(&folder);
    std::fs::create_dir_all(&on_disk).map_err(|error| format!("Cannot make {folder}: {error}."))?;
    // These are no assets of the game's.
    write(&on_disk.join(".gdignore"), b"")?;
    write(&on_disk.join(&colliders), gltf_of(&survey.found)?.as_slice())?;
    if !engine::on_disk(&level).exists() {
        write(&engine::on_disk(&level), level_of(survey, &colliders).as_bytes())?;
    }
    Ok(level)
}

/// All at once, since Voxwing or a running game may be watching the file.
fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let draft = path.with_added_extension("tmp");
    let written = std::fs::write(&draft, bytes).and_then(|()| std::fs::rename(&draft, path));
    written.map_err(|error| format!("Cannot write {}: {error}.", path.display()))
}

/// By Godot's own exporter, which keeps each shape as it is.
fn gltf_of(found: &[Found]) -> Result<PackedByteArray, String> {
    let mut body = create::<Node3D>("StaticBody3D");
    body.set_name("Colliders");
    for Found { name, shape, place } in found {
        let mut node = create::<Node3D>("CollisionShape3D");
        node.set_name(name);
        node.set_transform(transform(*place));
        node.set("shape", &shape.to_variant());
        // Godot takes time in proportion to the siblings to make a name unique, and the exporter does it anyway.
        body.add_child_ex(&node).force_readable_name(found.len() < 1000).done();
        node.set_owner(&body);
    }
    let [document, state] = ["GLTFDocument", "GLTFState"].map(create::<Resource>);
    let outcome = call(&document, "append_from_scene", vslice![body, state]).to::<Error>();
    let bytes = call(&document, "generate_buffer", vslice![state]).to::<PackedByteArray>();
    body.free();
    match outcome {
        Error::OK if !bytes.is_empty() => Ok(bytes),
        _ => Err(format!("Godot could not export the colliders as glTF: {outcome:?}.")),
    }
}

/// Rust quotes a string as RON does.
fn level_of(Survey { volume, agent, gates, .. }: &Survey, colliders: &str) -> String {
    let triple = |it: DVec3| format!("{:?}", <(f32, f32, f32)>::from(it.as_vec3()));
    let resolution = match volume.resolution {
        Resolution::VoxelSize(size) => format!("voxel_size: {:?}", size as f32),
        Resolution::Layers(layers) => format!("layers: {layers}"),
    };
    let mut zones = String::new();
    for (index, gate) in gates.iter().enumerate() {
        // A level's names are unique, though two nodes may work one gate.
        let twins = gates[..index].iter().filter(|it| it.name == gate.name).count();
        let name =
            if twins == 0 { gate.name.clone() } else { format!("{} {}", gate.name, twins + 1) };
        let [center, size, rotation] =
            [gate.center, gate.size, degrees_from_rotation(gate.rotation)].map(triple);
        let open = gate.effect == Effect::Gate { open: true };
        writeln!(zones, "        (name: {name:?}, center: {center}, size: {size}, rotation: {rotation}, effect: Gate(open: {open})),").ok();
    }
    format!(
        "#![enable(implicit_some)]
// Made by Send to Voxwing in Godot, which from now on replaces only the colliders' file.
Level(
    version: 1,
    agents: [(name: {:?}, radius: {:?})],
    volumes: [(name: {:?}, center: {}, size: {}, {resolution})],
    objects: [(name: \"colliders\", shape: Mesh(path: {colliders:?}), locked: true)],
    zones: [
{zones}    ],
)
",
        agent.name,
        agent.radius as f32,
        volume.name,
        triple(volume.center),
        triple(volume.size),
    )
}

/// Has the editor's settings ask where Voxwing is, and gives their answer.
pub fn program() -> Option<String> {
    let settings = call_singleton("EditorInterface", "get_editor_settings", &[])
        .try_to::<Gd<Object>>()
        .ok()?;
    if !call(&settings, "has_setting", vslice![PROGRAM]).booleanize() {
        call(&settings, "set_setting", vslice![PROGRAM, "voxwing"]);
    }
    let hint = godot::register::info::PropertyHint::GLOBAL_FILE.ord();
    let mut about = VarDictionary::new();
    about.set("name", PROGRAM);
    about.set("type", VariantType::STRING.ord());
    about.set("hint", hint);
    call(&settings, "add_property_info", vslice![about]);
    call(&settings, "set_initial_value", vslice![PROGRAM, "voxwing", false]);
    Some(call(&settings, "get_setting", vslice![PROGRAM]).to_string())
}

/// Opens a level in Voxwing, unless the one opened before is still running: that rereads the colliders.
pub fn open(level: &GString, running: &mut Option<Child>) -> Result<(), String> {
    if !running.as_mut().is_some_and(|child| matches!(child.try_wait(), Ok(None))) {
        let program = program().unwrap_or_default();
        *running = Some(Command::new(&program).arg(engine::on_disk(level)).spawn().map_err(|error| {
            format!("Wrote {level}, but cannot start \"{program}\": {error}. Open the level in Voxwing yourself, or set Editor Settings > Voxwing > Editor > Program.")
        })?);
    }
    engine::toast(
        &format_args!(
            "Sent to {level}. Export from Voxwing into the project, and make that file the Navigation."
        ),
        0,
    );
    Ok(())
}
