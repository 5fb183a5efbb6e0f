//! What voice-bridge decides, apart from everything that it talks to. Nothing here does I/O or waits.
//! It is internal to the binary, and no library for others to use.

pub mod clock;
pub mod decide;
pub mod error;
pub mod home;
pub mod language;
pub mod listen;
pub mod phrase;
pub mod plan;
pub mod reckon;
pub mod reply;
pub mod secrets;
pub mod utterance;
