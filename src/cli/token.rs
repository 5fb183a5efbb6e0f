//! `token`: prints the API's token, making it first if need be. Nothing else ever shows it.

use secrecy::ExposeSecret;
use serde_json::json;

use super::{Flags, doctor::Diagnostics, service::Service};
use crate::{config::Config, error::Result};

/// Where `setup` would act for the packaged service, the token is the service's, and `own` settings are not read.
pub(super) fn run(flags: &Flags, own: impl FnOnce() -> Result<Config>) -> Result<bool> {
    let diagnostics = Service::installed().map(|_| Diagnostics::open(flags, true)).transpose()?;
    let config = match diagnostics {
        Some(diagnostics) if diagnostics.service.is_some() => diagnostics.config,
        _ => own()?,
    };
    let token = config.server.token(config.data_dir())?;
    match flags.json {
        true => super::print(json!({"token": token.expose_secret(), "listen": config.server.listen})),
        false => super::print(token.expose_secret()),
    }
    Ok(true)
}
