//! What goes wrong once a file has loaded.

use std::fmt::Display;

use bevy::prelude::*;

/// Something that the plug-in could not do. It is logged too, and the game goes on without it.
///
/// A file that is missing, damaged or from a later release is Bevy's own
/// [`AssetLoadFailedEvent`](bevy::asset::AssetLoadFailedEvent).
#[derive(Message, Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub struct VoxwingError {
    /// The entity at fault, if one is.
    pub entity: Option<Entity>,
    /// The cause and the remedy, for people.
    pub cause: String,
}

pub(crate) type Errors<'w> = MessageWriter<'w, VoxwingError>;

pub(crate) fn report(errors: &mut Errors, entity: impl Into<Option<Entity>>, cause: impl Display) {
    let entity = entity.into();
    match entity {
        Some(entity) => error!("entity {entity}: {cause}"),
        None => error!("{cause}"),
    }
    errors.write(VoxwingError { entity, cause: cause.to_string() });
}
