//! Which parts of a running bridge are ready.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Part {
    Models,
    /// Ready while it is listening, and also while there is none: typed turns still work then.
    Microphone,
}

#[derive(Clone, Default)]
pub(crate) struct Health(Arc<[AtomicBool; 2]>);

impl Health {
    pub(crate) fn set(&self, part: Part, ready: bool) {
        self.0[part as usize].store(ready, Ordering::Relaxed);
    }

    pub(crate) fn ready(&self) -> bool {
        self.0.iter().all(|part| part.load(Ordering::Relaxed))
    }
}
