//! Voice control for Home Assistant. `docs/internals/architecture.md` has the layers; `assistant` shows a whole turn.

mod assistant;
mod backup;
mod claude;
mod cli;
mod clock;
mod config;
mod device;
mod esphome;
mod eval;
mod execute;
mod file_names;
mod files;
mod hass;
mod listen;
mod models;
mod output;
mod reconfigure;
mod restart;
mod room;
mod schedule;
mod server;
mod service;
mod store;
mod tasks;
mod transcribe;
mod turn;
mod understand;
mod wyoming;

use voice_bridge_core::{decide, error, home, language, phrase, plan, reckon, reply, secrets, utterance};

fn main() -> std::process::ExitCode {
    install_crypto();
    device::porcupine::run_if_asked().unwrap_or_else(cli::main)
}

fn install_crypto() {
    // Fails only if a provider is installed already.
    #[expect(deprecated, reason = "ring has no post-quantum exchange, but builds far faster on a Pi than aws-lc")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}
