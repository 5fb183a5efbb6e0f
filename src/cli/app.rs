//! `app`: `run`, as the Supervisor of Home Assistant OS starts it. No other command ever trusts ingress.

use std::{net::SocketAddr, path::PathBuf};

use clap::Args;

use super::Flags;
use crate::{
    config::{Config, Flag},
    error::{Error, Result},
    hass::Supervisor,
};

#[derive(Args)]
pub(super) struct Arguments {
    /// The app's options. Data and models are kept beside them
    #[arg(long, value_name = "FILE", default_value = "/data/options.json")]
    options: PathBuf,
    /// A stand-in for the Supervisor. Connections from its IP address need no token
    #[arg(long, value_name = "IP:PORT")]
    supervisor: Option<SocketAddr>,
}

pub(super) fn config(
    Arguments { options, supervisor }: Arguments,
    flags: &Flags,
    overrides: &[Flag],
) -> Result<Config> {
    let options = std::path::absolute(&options).map_err(|cause| Error::file("read", &options, &cause).into_usage())?;
    Config::of_app(&options, Supervisor::find(supervisor)?, flags.config.as_deref(), overrides)
}
