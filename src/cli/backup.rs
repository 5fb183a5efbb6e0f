//! `backup` and `restore`. Under sudo they act for the packaged service, and reach the named file as root.
//! A settings file that is there is never overwritten.

use std::{
    io::{IsTerminal, Read, Write},
    os::unix::fs::chown,
    path::{Path, PathBuf},
};

use serde_json::json;

use super::{Flags, block_on, doctor::Diagnostics, print};
use crate::{
    backup::{self, Backup, Restored},
    config,
    error::{Error, Result},
    files,
    store::Store,
};

const STANDARD_STREAM: &str = "-";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The zip file to write, or - for standard output
    file: PathBuf,
    /// Put the tokens and keys in it too
    #[arg(long)]
    with_secrets: bool,
}

pub(super) fn make(Arguments { file, with_secrets }: Arguments, flags: &Flags) -> Result<bool> {
    let diagnostics = Diagnostics::open(flags, true)?;
    diagnostics.as_caller(|| check_target(&file))?;
    let settings = diagnostics.original.clone()?.map(|_| diagnostics.draft.text());
    let folder = diagnostics.config.data_dir()?;
    if settings.is_none() && !folder.exists() {
        let what = format!("there is nothing to back up: no settings file, and no {}", folder.display());
        return Err(Error::usage(what, "run this as the bridge's user, and with its settings"));
    }
    block_on(async {
        let bytes = backup::make(&Store::new(Ok(folder)), settings, with_secrets).await?;
        if file == Path::new(STANDARD_STREAM) {
            let mut output = std::io::stdout();
            let written = output.write_all(&bytes).and_then(|()| output.flush());
            return written.map(|()| true).map_err(|cause| Error::file("write", "standard output".as_ref(), &cause));
        }
        if !flags.dry_run {
            diagnostics.as_caller(|| files::replace(&file, &bytes))?;
        }
        let (verb, shown) = (if flags.dry_run { "Would write" } else { "Wrote" }, file.display().to_string());
        let secrets = if with_secrets { "with the tokens and keys: keep it private" } else { "with no token or key" };
        match flags.json {
            true => print(json!({"file": shown, "bytes": bytes.len(), "has_secrets": with_secrets})),
            false => print(format!("{verb} {shown}, {} kB, {secrets}.", bytes.len().div_ceil(1000))),
        }
        Ok(true)
    })
}

/// Only an earlier backup is written over.
fn check_target(file: &Path) -> Result<()> {
    if file == Path::new(STANDARD_STREAM) {
        let refusal = || Error::usage("a backup is not for a terminal", "send standard output to a file");
        return (!std::io::stdout().is_terminal()).then_some(()).ok_or_else(refusal);
    }
    let Ok(present) = file.metadata() else { return Ok(()) };
    let mut start = [0; 2];
    let mut is_zip =
        || std::fs::File::open(file).and_then(|mut own| own.read_exact(&mut start)).is_ok() && &start == b"PK";
    match present.is_file() && (present.len() == 0 || is_zip()) {
        true => Ok(()),
        false => Err(Error::usage(format!("{} is there, and is no backup", file.display()), "name another file")),
    }
}

pub(super) fn restore(file: &Path, flags: &Flags) -> Result<bool> {
    let diagnostics = Diagnostics::open(flags, true)?;
    let bytes = diagnostics.as_caller(|| read(file))?;
    block_on(async {
        let backup = Backup::read(bytes).await?;
        let settings = backup.settings().as_deref().and_then(config::without_folders);
        let restored = backup.restore(&Store::new(diagnostics.config.data_dir()), flags.dry_run).await?;
        let written = settings.map(|text| put_settings(&text, &diagnostics, flags.dry_run)).transpose()?.flatten();
        if flags.json {
            let mut shown = json!(restored);
            shown["settings_file"] = json!(written.map(|path| path.display().to_string()));
            print(shown);
            return Ok(true);
        }
        describe(&restored, flags.dry_run).into_iter().for_each(print);
        match written.filter(|_| !flags.dry_run) {
            Some(path) if path == diagnostics.draft.path => print(format!(
                "Wrote {}. Next, run {}, which tries each setting and asks for what is missing.",
                path.display(),
                diagnostics.command("setup")
            )),
            Some(path) => print(format!("The settings file stays as it is. The backup's is {}.", path.display())),
            None => {}
        }
        Ok(true)
    })
}

fn read(file: &Path) -> Result<Vec<u8>> {
    if file != Path::new(STANDARD_STREAM) {
        return files::read(file, backup::MAX_BYTES as u64);
    }
    let mut bytes = Vec::new();
    let reading = std::io::stdin().take(backup::MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
    reading.map(|_| bytes).map_err(|cause| Error::file("read", "standard input".as_ref(), &cause))
}

/// Gives where they went: in place if this machine has none, and otherwise into the data folder, if they differ.
fn put_settings(text: &str, diagnostics: &Diagnostics, dry_run: bool) -> Result<Option<PathBuf>> {
    let own = config::without_folders(&diagnostics.draft.text()).unwrap_or_default();
    // A bridge that runs on variables might not start with them, or might send its own keys to their addresses.
    if matches!(diagnostics.original, Ok(None)) && diagnostics.draft.variable("home_assistant.url").is_none() {
        let path = &diagnostics.draft.path;
        let write = || {
            files::replace(path, text.as_bytes())?;
            let given =
                diagnostics.service.map_or(Ok(()), |service| chown(path, Some(service.user), Some(service.group)));
            given.map_err(|cause| Error::file("give away", path, &cause))
        };
        // A container has no place for one.
        if dry_run || diagnostics.as_caller(write).is_ok() {
            return Ok(Some(path.clone()));
        }
    } else if text == own || text == config::without_secrets(&own) {
        return Ok(None);
    }
    let path = diagnostics.config.data_dir()?.join("config.restored.toml");
    if !dry_run {
        files::replace(&path, text.as_bytes())?;
    }
    Ok(Some(path))
}

fn describe(Restored { made, tally, restarts, has_secrets }: &Restored, dry_run: bool) -> Vec<String> {
    let verb = if dry_run { "Would restore" } else { "Restored" };
    let restored = [
        (tally.lessons, "lessons"),
        (tally.alarms, "alarms, reminders and repeating commands"),
        (tally.timers, "timers"),
        (tally.delayed, "delayed commands"),
        (tally.turns, "turns"),
    ];
    let others = [
        (tally.removed, "removed: lessons and alarms that the backup does not have"),
        (tally.past, "left out: their time has passed"),
        (tally.need_a_yes, "left out: they open the house, so ask again and say yes"),
        (tally.too_many, "left out: the schedule is full"),
    ];
    let counts = restored.into_iter().chain(others.into_iter().filter(|(count, _)| *count > 0));
    let mut lines = vec![format!("{verb} the backup of {made}:")];
    lines.extend(counts.map(|(count, what)| format!("{count:>7} {what}")));
    lines.extend(restarts.then(|| "A running bridge starts afresh by itself, to take on the settings.".into()));
    let no_secrets = "It has no secrets. On a new machine, set node.token and esphome.key as they were on the old one.";
    lines.extend((!has_secrets).then(|| no_secrets.into()));
    lines
}
