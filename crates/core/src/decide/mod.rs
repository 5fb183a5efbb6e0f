//! What to do about the ways in which a sentence can be understood: act, ask, or leave it.
//! No guess is ever acted on here.

mod choose;

pub use choose::{choose, guessed_command, is_certain};
