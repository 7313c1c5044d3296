//! A glTF file's bytes, fetched and decompressed only when geometry needs them.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::schema::Root;
use super::{damaged, lookup, meshopt};
use crate::FileError;
use crate::files::error::quoted;
use crate::files::{limits, paths};
use crate::import::{Fetch, Result};

pub struct Buffers<'a> {
    pub root: &'a Root,
    /// The chunk of a `.glb`, which is the first buffer.
    binary: Option<&'a [u8]>,
    folder: &'a Path,
    fetch: Fetch<'a>,
    buffers: HashMap<usize, Rc<Vec<u8>>>,
    decompressed: HashMap<usize, Rc<Vec<u8>>>,
    /// All that has been fetched or decompressed.
    total_bytes: usize,
    /// All that has been read through accessors.
    pub total_numbers: usize,
}

/// A stretch of a buffer.
pub struct View(Rc<Vec<u8>>, Range<usize>);

impl View {
    pub fn bytes(&self) -> &[u8] {
        &self.0[self.1.clone()]
    }
}

impl<'a> Buffers<'a> {
    pub fn new(
        root: &'a Root,
        binary: Option<&'a [u8]>,
        folder: &'a Path,
        fetch: Fetch<'a>,
    ) -> Self {
        let (buffers, decompressed) = Default::default();
        Self {
            root,
            binary,
            folder,
            fetch,
            buffers,
            decompressed,
            total_bytes: 0,
            total_numbers: 0,
        }
    }

    pub fn view(&mut self, index: usize) -> Result<View> {
        let view = lookup(&self.root.buffer_views, index, "buffer view")?;
        let Some(packed) = &view.extensions.meshopt else {
            return self.stretch(view.buffer, view.byte_offset, view.byte_length);
        };
        if !self.decompressed.contains_key(&index) {
            self.spend(packed.count.saturating_mul(packed.byte_stride))?;
            let source = self.stretch(packed.buffer, packed.byte_offset, packed.byte_length)?;
            let bytes = meshopt::decode(packed, source.bytes()).ok_or_else(|| {
                damaged(format!("the meshopt data of buffer view {index} cannot be decoded"))
            })?;
            self.decompressed.insert(index, Rc::new(bytes));
        }
        let bytes = &self.decompressed[&index];
        Ok(View(bytes.clone(), 0..bytes.len()))
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.total_bytes = limits::UNPACKED_BYTES.check(self.total_bytes.saturating_add(bytes))?;
        Ok(())
    }

    fn stretch(&mut self, index: usize, offset: usize, length: usize) -> Result<View> {
        if !self.buffers.contains_key(&index) {
            let bytes = self.load(index)?;
            self.spend(bytes.len())?;
            self.buffers.insert(index, Rc::new(bytes));
        }
        let (buffer, end) = (&self.buffers[&index], offset.saturating_add(length));
        if end > buffer.len() {
            return Err(damaged(format!(
                "buffer {index} has {} bytes and needs {end}",
                buffer.len()
            )));
        }
        Ok(View(buffer.clone(), offset..end))
    }

    fn load(&mut self, index: usize) -> Result<Vec<u8>> {
        let Some(uri) = &lookup(&self.root.buffers, index, "buffer")?.uri else {
            let binary = self.binary.filter(|_| index == 0).map(<[u8]>::to_vec);
            return binary
                .ok_or_else(|| damaged(format!("buffer {index} is missing or incomplete")));
        };
        if uri.starts_with("data:") {
            return embedded(uri)
                .ok_or_else(|| damaged(format!("buffer {index} is not valid base64")));
        }
        if uri.contains("://") {
            return Err(FileError::new(
                format!("its geometry is at {}, and only files beside it are read", quoted(uri)),
                "Export it as one .glb file",
            ));
        }
        // Exporters should escape a name, but one with a literal `%` may not have.
        let unescaped = percent_decode_str(uri).decode_utf8_lossy();
        let mut fetch = |name: &str| (self.fetch)(&paths::resolve(self.folder, name));
        let fetched = fetch(&unescaped)
            .or_else(|error| if unescaped == *uri { Err(error) } else { fetch(uri) });
        fetched.map_err(|error| {
            FileError::new(
                format!("its geometry is in {}, but {}", quoted(&unescaped), error.cause),
                "Put that file beside it, or export one .glb file",
            )
        })
    }
}

fn embedded(uri: &str) -> Option<Vec<u8>> {
    let config =
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    GeneralPurpose::new(&base64::alphabet::STANDARD, config)
        .decode(uri.split_once(";base64,")?.1)
        .ok()
}
