//! A `.svo` file as a resource.

use std::sync::Mutex;
use std::time::SystemTime;

use godot::classes::{FileAccess, IResourceFormatLoader, ResourceLoader};
use godot::global::{Error, push_error};
use godot::prelude::*;
use voxwing_runtime::{Effect, FormatError, Navigation};

use crate::frame::{Frame, vector};
use crate::{engine, scene};

const CLASS: &str = "VoxwingNavigation";

/// Where fliers may go: a level baked by Voxwing, or by `VoxwingVolume3D`.
///
/// Any `.svo` file in the project loads as one. Give it to a `VoxwingVolume3D`.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxwingNavigation {
    /// The bytes of a `.svo` file. Any that are not one are refused with an error.
    #[export(storage)]
    #[var(set)]
    data: PackedByteArray,

    navigation: Option<Navigation>,
    /// Counts its changes.
    revision: u64,
    /// The time and length of its file, as last seen.
    stamp: Option<(SystemTime, u64)>,
    base: Base<Resource>,
}

#[godot_api]
impl VoxwingNavigation {
    /// Replaces `data`.
    #[func]
    fn set_data(&mut self, data: PackedByteArray) {
        if let Err(error) = self.replace(data) {
            push_error(vslice![format!("{CLASS}.data was not set: {error}.")]);
        }
    }

    /// The kinds of flier that it was baked for.
    #[func]
    fn get_agent_names(&self) -> PackedStringArray {
        engine::strings(self.navigation.iter().flat_map(agent_names))
    }

    /// The gates that a `VoxwingGate3D` can open and shut.
    #[func]
    fn get_gate_names(&self) -> PackedStringArray {
        engine::strings(self.navigation.iter().flat_map(gate_names))
    }

    /// The routes that a `VoxwingAgent3D` can follow or patrol.
    #[func]
    fn get_route_names(&self) -> PackedStringArray {
        engine::strings(self.navigation.iter().flat_map(route_names))
    }

    /// The points of a route, in the volume's own space. Empty if there is no such route.
    #[func]
    fn get_route_points(&self, route: String) -> PackedVector3Array {
        let mut routes = self.navigation.iter().flat_map(|it| &it.manifest().routes);
        let points = routes.find(|it| it.name == route).into_iter().flat_map(|it| &it.points);
        points.copied().map(vector).collect()
    }

    /// The squads that a `VoxwingVolume3D` can spawn.
    #[func]
    fn get_squad_names(&self) -> PackedStringArray {
        let squads = self.navigation.iter().flat_map(|it| &it.manifest().squads);
        engine::strings(squads.map(|squad| &squad.name))
    }
}

impl VoxwingNavigation {
    pub fn holding(navigation: Navigation) -> Gd<Self> {
        let (data, navigation) = (navigation.to_bytes().into(), Some(navigation));
        Gd::from_init_fn(|base| Self { data, navigation, revision: 0, stamp: None, base })
    }

    pub fn navigation(&self) -> Option<&Navigation> {
        self.navigation.as_ref()
    }

    pub fn data(&self) -> &PackedByteArray {
        &self.data
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Reads its file again if that has changed. One that cannot be read changes nothing.
    pub fn follow_file(&mut self) {
        let path = self.base().get_path();
        let stamp = stamp_of(&path);
        if is_svo(&path)
            && std::mem::replace(&mut self.stamp, stamp) != stamp
            && let Err((_, cause)) = self.read(&path)
        {
            let message =
                format!("Cannot reload {path}: {cause}. The last good version stays in use.");
            push_error(vslice![message]);
        }
    }

    fn read(&mut self, path: &GString) -> Result<(), (Error, String)> {
        self.stamp = stamp_of(path);
        if !FileAccess::file_exists(path) {
            let cause = "there is no such file; export it from Voxwing";
            return Err((Error::ERR_FILE_NOT_FOUND, cause.into()));
        }
        self.replace(FileAccess::get_file_as_bytes(path)).map_err(|error| match error {
            FormatError::UnknownVersion { .. } => {
                (Error::ERR_FILE_UNRECOGNIZED, format!("{error}'s add-on"))
            }
            _ => (Error::ERR_FILE_CORRUPT, error.to_string()),
        })
    }

    fn replace(&mut self, data: PackedByteArray) -> Result<(), FormatError> {
        if self.navigation.is_none() || data.as_slice() != self.data.as_slice() {
            self.navigation = Some(Navigation::from_bytes(data.as_slice())?);
            (self.data, self.revision) = (data, self.revision + 1);
            if !self.base().get_signal_connection_list("changed").is_empty() {
                self.base_mut().call_deferred("emit_changed", &[]);
            }
        }
        Ok(())
    }
}

/// `None` for a file in an exported game's pack, which never changes.
fn stamp_of(path: &GString) -> Option<(SystemTime, u64)> {
    let file = engine::on_disk(path).metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}

fn is_svo(path: &GString) -> bool {
    path.to_string().to_lowercase().ends_with(".svo")
}

pub fn agent_names(navigation: &Navigation) -> Vec<String> {
    navigation.agents().iter().map(|agent| agent.name.clone()).collect()
}

pub fn gate_names(navigation: &Navigation) -> Vec<String> {
    let gates = navigation.zones().iter().filter(|zone| matches!(zone.effect, Effect::Gate { .. }));
    gates.map(|gate| gate.name.clone()).collect()
}

pub fn route_names(navigation: &Navigation) -> Vec<String> {
    navigation.manifest().routes.iter().map(|route| route.name.clone()).collect()
}

/// The index of the agent with this name. No name means the first.
pub fn agent_index(navigation: &Navigation, name: &str) -> Result<usize, String> {
    let index = if name.is_empty() { Some(0) } else { navigation.agent_index(name) };
    index.ok_or_else(|| engine::no_such("agent", name, &agent_names(navigation)))
}

/// What the volumes round a node hold, for its warnings and its inspector.
pub fn navigations_near(node: &Node) -> Vec<(Navigation, Frame)> {
    let held = |volume: Gd<Node3D>| {
        let resource = volume.get("navigation").try_to::<Gd<VoxwingNavigation>>().ok()?;
        Some((resource.bind().navigation.clone()?, Frame::of(&volume)))
    };
    scene::group(node, scene::VOLUMES).into_iter().filter_map(held).collect()
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = ResourceFormatLoader)]
struct VoxwingLoader;

#[godot_api]
impl IResourceFormatLoader for VoxwingLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        engine::strings(["svo"])
    }

    fn handles_type(&self, class: StringName) -> bool {
        class == CLASS || class == "Resource"
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if is_svo(&path) { CLASS.into() } else { GString::new() }
    }

    fn load(&self, path: GString, _original: GString, _threads: bool, _cache: i32) -> Variant {
        let mut resource = VoxwingNavigation::new_gd();
        let outcome = resource.bind_mut().read(&path);
        let Err((code, cause)) = outcome else { return resource.to_variant() };
        push_error(vslice![format!("Cannot load {path}: {cause}.")]);
        code.to_variant()
    }
}

/// Godot holds the loader itself.
static LOADER: Mutex<Option<InstanceId>> = Mutex::new(None);

pub fn add_loader() {
    let loader = VoxwingLoader::new_gd();
    ResourceLoader::singleton().add_resource_format_loader(&loader);
    *LOADER.lock().expect("no holder panics") = Some(loader.instance_id());
}

pub fn remove_loader() {
    let id = LOADER.lock().expect("no holder panics").take();
    if let Some(Ok(loader)) = id.map(Gd::<VoxwingLoader>::try_from_instance_id) {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
    }
}
