//! `completions SHELL` and `man`, both made from the command line's own definition.
//! Packages are built with them, so they must never read settings.

use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Cli, print};
use crate::error::{Error, Result};

const ENDING: &str = r#".SH "EXIT STATUS"
0 on success, 1 if the turn or check failed, and 2 for bad usage or settings.
.SH ENVIRONMENT
\fBHA_URL\fR and \fBHA_TOKEN\fR alone are enough. \fBCLAUDE_API_KEY\fR is optional.
Any setting is also \fBVOICE_BRIDGE_\fISECTION\fB__\fIKEY\fR.
.SH FILES
.TP
.I ~/.config/voice\-bridge/config.toml
A user's settings.
.TP
.I /etc/voice\-bridge/config.toml
The service's settings."#;

pub(super) fn completions(shell: Shell) -> Result<bool> {
    // Gathered first, since the generator panics if its reader goes away.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    print(String::from_utf8_lossy(&script).trim_end());
    Ok(true)
}

pub(super) fn man() -> Result<bool> {
    let page =
        page().map_err(|cause| Error::new(format!("cannot make the manual: {cause}"), "report this as a bug"))?;
    print(String::from_utf8_lossy(&page) + ENDING);
    Ok(true)
}

/// One page for all commands, where the generator would refer to a page for each.
fn page() -> io::Result<Vec<u8>> {
    let (man, mut page) = (Man::new(Cli::command()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;
    writeln!(page, ".SH COMMANDS")?;
    Cli::command().get_subcommands().try_for_each(|command| describe(command, "", &mut page))?;
    Ok(page)
}

fn describe(command: &Command, parents: &str, page: &mut Vec<u8>) -> io::Result<()> {
    if command.is_hide_set() {
        return Ok(());
    }
    let name = format!("{parents}{} ", command.get_name());
    let (man, mut body) = (Man::new(command.clone().disable_help_flag(true)), Vec::new());
    man.render_description_section(&mut body)?;
    man.render_options_section(&mut body)?;
    writeln!(page, ".SS {}", name.trim_end())?;
    for line in String::from_utf8_lossy(&body).lines().filter(|line| !line.starts_with(".SH")) {
        writeln!(page, "{line}")?;
    }
    command.get_subcommands().try_for_each(|inner| describe(inner, &name, page))
}
