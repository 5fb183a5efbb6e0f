//! `token`: prints the API's token, making it first if need be. Nothing else ever shows it.

use secrecy::ExposeSecret;
use serde_json::json;

use crate::{config::Config, error::Result};

pub(super) fn run(config: &Config, json: bool) -> Result<bool> {
    let token = config.server.token(config.data_dir())?;
    match json {
        true => super::print(json!({"token": token.expose_secret()})),
        false => super::print(token.expose_secret()),
    }
    Ok(true)
}
