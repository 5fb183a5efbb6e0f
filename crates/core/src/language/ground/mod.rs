//! What a sentence asks for, in this home: which entities it means, and the calls that do it.

mod adjust;
pub(super) mod ambient;
pub(super) mod appliance;
mod candidates;
mod climate;
pub(super) mod command;
pub(super) mod description;
mod devices;
pub(super) mod intent;
pub(super) mod kinds;
pub(super) mod measure;
mod nature;
pub(super) mod operate;
pub(super) mod options;
mod owners;
pub(super) mod playback;
pub(super) mod players;
mod presence;
pub(super) mod resolve;
mod rewording;
pub(super) mod sensors;
pub(super) mod sources;
pub(super) mod steps;
mod sweep;
pub(super) mod targets;
#[cfg(test)]
pub(super) mod tests;
mod thermostat;
mod things;
mod twins;
