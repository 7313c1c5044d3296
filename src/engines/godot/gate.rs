//! The node that opens and shuts a gate.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use crate::scene::{self, Warnings};
use crate::{engine, resource};

/// A door for fliers: a box that they keep out of while it is shut.
///
/// It works the navigation's gate of the same name, with no new bake. `VoxwingVolume3D.bake` makes a
/// gate of each of these nodes, and leaves out the body that is its parent.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct VoxwingGate3D {
    /// Whether fliers may pass. Those that it shuts on are moved out.
    #[export]
    #[var(set)]
    #[init(val = true)]
    pub open: bool,
    /// The gate's name in the navigation. If empty, this node's.
    #[export]
    gate_name: GString,
    /// Its box, for a bake made in Godot. A file from Voxwing has its own.
    #[export]
    #[init(val = Vector3::new(3.0, 3.0, 0.5))]
    pub size: Vector3,

    warnings: Warnings,
    base: Base<Node3D>,
}

#[godot_api]
impl VoxwingGate3D {
    /// It has been opened or shut.
    #[signal]
    fn toggled(open: bool);

    /// Sets `open`.
    #[func]
    fn set_open(&mut self, open: bool) {
        if std::mem::replace(&mut self.open, open) != open && self.base().is_inside_tree() {
            engine::emit_later(&self.to_gd(), vslice!["toggled", open]);
        }
    }
}

impl VoxwingGate3D {
    pub fn name(&self) -> String {
        match self.gate_name.is_empty() {
            true => self.base().get_name().to_string(),
            false => self.gate_name.to_string(),
        }
    }

    /// `None` where there is no navigation.
    fn known_names(&self) -> Option<Vec<String>> {
        let navigations = resource::navigations_near(&self.base());
        let names = navigations.iter().flat_map(|it| resource::gate_names(&it.0));
        (!navigations.is_empty()).then(|| names.collect())
    }

    fn faults(&self) -> Vec<String> {
        Vec::from_iter(match self.known_names() {
            None => scene::is_in_level(&self.base()).then(|| scene::NO_VOLUME.into()),
            Some(names) if names.contains(&self.name()) => None,
            Some(names) => Some(engine::no_such("gate", &self.name(), &names)),
        })
    }
}

#[godot_api]
impl INode3D for VoxwingGate3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.base_mut().add_to_group(scene::GATES);
                self.base_mut().set_process_internal(engine::is_editor());
            }
            Node3DNotification::INTERNAL_PROCESS => {
                let seconds = self.base().get_process_delta_time();
                if self.warnings.pulse.beats(seconds) {
                    let (node, faults) = (self.to_gd().upcast(), self.faults());
                    self.warnings.show(node, faults);
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        engine::strings(self.faults())
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "gate_name" && engine::is_editor() {
            engine::suggest(property, &self.known_names().unwrap_or_default());
        }
    }
}
