//! The bars and panels round the viewport. They read the document and change it only through its
//! own edits, or by choosing an action.

mod dock;
pub mod inspector;
mod outliner;
mod problems;
mod status_bar;
mod tab_strip;
mod tool_strip;
mod top_bar;
mod view_bar;

pub use dock::{Tab, dock};
pub use inspector::Inspector;
pub use outliner::Outliner;
pub use status_bar::status_bar;
pub use tool_strip::{tool_strip, tool_strip_width};
pub use top_bar::top_bar;
pub use view_bar::view_bar;

use voxwing_authoring::document::{Document, ItemId};
use voxwing_authoring::level::{Effect, ShapeSpec};

use super::icons::Icon;

pub fn icon_of(document: &Document, id: ItemId) -> Icon {
    match id {
        ItemId::Agent(_) => Icon::Agent,
        ItemId::Volume(_) => Icon::Volume,
        ItemId::Zone(id) => match document.get(id).map(|zone| zone.effect) {
            Some(Effect::Cost(_)) => Icon::Cost,
            Some(Effect::Gate { .. }) => Icon::Gate,
            _ => Icon::NoFly,
        },
        ItemId::Seed(_) => Icon::Seed,
        ItemId::Route(_) => Icon::Route,
        ItemId::Object(id) => match document.get(id).map(|object| &object.shape) {
            Some(ShapeSpec::Sphere { .. }) => Icon::Sphere,
            Some(ShapeSpec::Capsule { .. }) => Icon::Capsule,
            Some(ShapeSpec::Hull { .. }) => Icon::Hull,
            Some(ShapeSpec::Mesh(_)) => Icon::Mesh,
            Some(ShapeSpec::Box { .. }) | None => Icon::Box,
        },
    }
}
