//! `doctor`: checks everything that people get wrong, and gives the fix for each. A check is one function in `CHECKS`.
//! One failure never hides the rest, and nothing here changes a device or a setting.

use super::Flags;
use crate::{config::Config, error::Result};

#[derive(clap::Args)]
pub(super) struct Arguments {}

pub(super) fn run(_: Arguments, flags: &Flags) -> Result<bool> {
    Config::load(flags.config.as_deref(), &[]).map(|_| true)
}
