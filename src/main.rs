//! Voice control for Home Assistant. `docs/architecture.md` has the layers; `assistant` shows a whole turn.

mod audio;
mod cli;
mod config;
mod error;
mod listen;
mod models;
mod room;
mod transcribe;
mod turn;

fn main() -> std::process::ExitCode {
    // Fails only if a provider is installed already.
    let _ = rustls::crypto::ring::default_provider().install_default();
    cli::main()
}
