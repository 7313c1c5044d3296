//! `.svo` files as assets, whole or streamed.

use std::io::{self, SeekFrom};
use std::ops::Range;

use bevy::asset::io::Reader;
use bevy::asset::{
    AssetLoader, AssetPath, AssetServerMode, AsyncReadExt, AsyncSeekExt, LoadContext,
};
use bevy::prelude::*;
use bevy::tasks::IoTaskPool;
use serde::{Deserialize, Serialize};
use voxwing_runtime::{FormatError, Navigation, Request};

/// A bake, as Export or `voxwing bake` wrote it. Put it to use with a [`Region`](crate::Region).
#[derive(Asset, TypePath, Clone, Debug, Deref)]
pub struct Svo(pub Navigation);

/// How an [`Svo`] is loaded. Give it to `AssetServer::load_builder`, or write it in a `.meta` file.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SvoSettings {
    /// With a budget, in bytes, only the file's index is loaded. Its tiles are read from the same
    /// asset source as they are needed, and those used longest ago are dropped. A source that
    /// cannot seek gives the whole file.
    pub stream_budget: Option<usize>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum LoadError {
    #[error(transparent)]
    Read(#[from] io::Error),
    #[error(transparent)]
    Format(#[from] FormatError),
}

#[derive(TypePath)]
pub(crate) struct SvoLoader(AssetServer);

impl FromWorld for SvoLoader {
    fn from_world(world: &mut World) -> Self {
        Self(world.resource::<AssetServer>().clone())
    }
}

impl AssetLoader for SvoLoader {
    type Asset = Svo;
    type Settings = SvoSettings;
    type Error = LoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &SvoSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<Svo, LoadError> {
        let mut bytes = Vec::new();
        let Some(budget) = settings.stream_budget.filter(|_| reader.seekable().is_ok()) else {
            reader.read_to_end(&mut bytes).await?;
            return Ok(Svo(Navigation::from_bytes(&bytes)?));
        };
        (&mut *reader).take(Navigation::PREFIX_LENGTH as u64).read_to_end(&mut bytes).await?;
        let head = Navigation::head_length(&bytes)?.unwrap_or(u64::MAX);
        reader.take(head.saturating_sub(bytes.len() as u64)).read_to_end(&mut bytes).await?;
        let (server, path) = (self.0.clone(), context.path().clone());
        let ask = move |request| {
            IoTaskPool::get().spawn(answer(server.clone(), path.clone(), request)).detach();
        };
        Ok(Svo(Navigation::stream(&bytes, budget, ask)?))
    }

    fn extensions(&self) -> &[&str] {
        &["svo"]
    }
}

async fn answer(server: AssetServer, path: AssetPath<'static>, request: Request) {
    match read(&server, &path, request.range()).await {
        Ok(bytes) => {
            if let Err(damage) = request.check(&bytes) {
                error!("{path}: {damage}");
            }
            request.supply(&bytes);
        }
        Err(cause) => {
            error!("{path}: a tile cannot be read: {cause}");
            request.fail(cause);
        }
    }
}

async fn read(
    server: &AssetServer,
    path: &AssetPath<'_>,
    range: Range<u64>,
) -> Result<Vec<u8>, Box<dyn std::error::Error + Send + Sync>> {
    let source = server.get_source(path.source())?;
    let files = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader()?,
    };
    let mut file = files.read(path.path()).await?;
    let file = file.seekable()?;
    file.seek(SeekFrom::Start(range.start)).await?;
    let mut bytes = vec![0; (range.end - range.start) as usize];
    file.read_exact(&mut bytes).await?;
    Ok(bytes)
}
