//! Drives the built binary against a real Home Assistant, a virtual sound card and synthetic speech.
//! `docs/internals/testing.md` says what the tests need, and how to add one.

// A failed step in the rig should fail the test that took it.
#![allow(clippy::unwrap_used)]

mod alarms;
mod api;
mod app;
mod appliance;
mod applications;
mod assist;
mod backup;
mod bad_input;
mod claude;
mod commands;
mod connection;
mod consent;
mod console;
mod conversation;
mod devices;
mod doctor;
mod eval;
mod examples;
mod family;
mod fetching;
mod hearing;
mod languages;
mod leaks;
mod models;
mod music;
mod own_sentences;
mod patterns;
mod pauses;
mod privacy;
mod recovery;
mod registry;
mod released;
mod remote;
mod rig;
mod rooms;
mod safety;
mod satellites;
mod schedule;
mod settings;
mod setup;
mod speech;
mod start_script;
mod verification;
mod voice;
mod wake;
