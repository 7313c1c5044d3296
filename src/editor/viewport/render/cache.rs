//! Keeps buffers on the graphics card for as long as the data that they came from lives.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

/// Keyed by the source's address, which the `Weak` keeps from being given to anything else.
pub(super) struct Cache<Source, Buffers>(HashMap<usize, (Weak<Source>, Buffers)>);

impl<Source, Buffers> Default for Cache<Source, Buffers> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<Source, Buffers> Cache<Source, Buffers> {
    pub fn get(&mut self, source: &Arc<Source>, upload: impl FnOnce() -> Buffers) -> &Buffers {
        let entry = self.0.entry(Arc::as_ptr(source).addr());
        &entry.or_insert_with(|| (Arc::downgrade(source), upload())).1
    }

    pub fn forget_unused(&mut self) {
        self.0.retain(|_, (source, _)| source.strong_count() > 0);
    }
}
