//! The Wyoming protocol, on a stream that it is given.
//! Remote transcription uses it too, so it must know nothing of rooms or the assistant.

mod frame;

pub(crate) use frame::Frame;
