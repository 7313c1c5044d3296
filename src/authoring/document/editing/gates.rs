//! Opening and shutting gates. The level keeps the state in which the game first finds each.

use crate::document::{Document, ZoneId};
use crate::level::Effect;

/// Shuts the gates among `zones` if any is open, and else opens them.
pub fn toggle_gates(document: &mut Document, zones: &[ZoneId]) {
    let is_open = |&id: &ZoneId| document.get(id).and_then(|zone| zone.gate()) == Some(true);
    set_gates(document, zones, !zones.iter().any(is_open));
}

pub fn set_all_gates(document: &mut Document, open: bool) {
    set_gates(document, &document.zones().ids().collect::<Vec<_>>(), open);
}

fn set_gates(document: &mut Document, zones: &[ZoneId], open: bool) {
    document.edit(if open { "Open gate" } else { "Shut gate" }, |document| {
        for &id in zones {
            if document.get(id).is_some_and(|zone| zone.gate().is_some()) {
                document.update(id, |zone| zone.effect = Effect::Gate { open });
            }
        }
    });
}
