//! A volume's navigation as it stands: the resource's, with obstacles carved and gates set.

use std::collections::BTreeMap;

use godot::prelude::*;
use voxwing_runtime::{BakeError, Navigation};

use crate::carving::Carver;
use crate::frame::Frame;
use crate::resource::VoxwingNavigation;

#[derive(Default)]
pub struct Airspace {
    /// The resource, and its revision.
    pub source: Option<(InstanceId, u64)>,
    pub navigation: Option<Navigation>,
    /// Counts the changes of `navigation`.
    pub revision: u64,
    /// Whether each gate is open, as the game last said. It outlasts a reload.
    gates: BTreeMap<String, bool>,
    carver: Option<Carver>,
}

impl Airspace {
    /// Takes the resource's navigation if that is new, and says whether it was.
    pub fn follow(&mut self, resource: Option<&Gd<VoxwingNavigation>>) -> bool {
        let source = resource.map(|it| (it.instance_id(), it.bind().revision()));
        if std::mem::replace(&mut self.source, source) == source {
            return false;
        }
        let navigation = resource.and_then(|it| it.bind().navigation().cloned());
        self.carver = navigation.as_ref().map(Carver::over);
        self.replace(navigation);
        true
    }

    /// Says whether a bake of the bodies has come in.
    pub fn carve(&mut self, bodies: &[Gd<Node3D>], frame: &Frame) -> Result<bool, BakeError> {
        let baked = self.carver.as_mut().and_then(|carver| carver.follow(bodies, frame));
        let Some(navigation) = baked.transpose()? else { return Ok(false) };
        self.replace(Some(navigation));
        Ok(true)
    }

    /// False if this is news, and the navigation has no such gate.
    pub fn set_gate(&mut self, name: &str, open: bool) -> bool {
        if self.gates.get(name) == Some(&open) {
            return true;
        }
        self.gates.insert(name.to_owned(), open);
        self.revision += 1;
        self.navigation.as_mut().is_none_or(|navigation| navigation.set_gate(name, open))
    }

    fn replace(&mut self, navigation: Option<Navigation>) {
        (self.navigation, self.revision) = (navigation, self.revision + 1);
        if let Some(navigation) = &mut self.navigation {
            for (name, &open) in &self.gates {
                navigation.set_gate(name, open);
            }
        }
    }
}
