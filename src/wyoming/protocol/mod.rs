//! The Wyoming protocol, on a stream that it is given.
//! Remote transcription uses it too, so it must know nothing of rooms or the assistant.

mod event;
mod frame;
mod info;

pub(crate) use event::{AudioFormat, Event, Origin, Reply, Stage};
pub(crate) use info::{About, AsrProgram, Attribution, HandleProgram, Info, Model, SatelliteInfo};
