//! Writes the settings in one step, readable by their owner alone, and puts them to use.
//! The file stays with its owner, or goes to the service's user; root never keeps it.

use std::{
    os::unix::fs::{MetadataExt, chown},
    path::{Path, PathBuf},
};

use crate::{
    cli::{
        Flags,
        doctor::{Diagnostics, Finding, voices::as_said},
        terminal,
    },
    error::{Error, Result},
    files,
};

/// Through a link, the file that it points at.
fn place(diagnostics: &Diagnostics) -> PathBuf {
    let path = &diagnostics.draft.path;
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.clone())
}

/// So that nobody answers six questions for nothing.
pub(super) fn check_place(diagnostics: &Diagnostics) -> Result<()> {
    diagnostics.as_caller(|| {
        let path = place(diagnostics);
        let folder = path.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(Path::new("/"));
        tempfile::tempfile_in(folder).map(drop).map_err(|cause| Error::file("write", &path, &cause))
    })
}

pub(super) fn write(diagnostics: &Diagnostics, flags: &Flags) -> Result<()> {
    let shown = diagnostics.draft.path.display();
    if flags.dry_run {
        Finding::skipped(format!("a dry run, so {shown} is not written")).print("settings", flags.json);
        return Ok(());
    }
    let kept = diagnostics.as_caller(|| {
        let path = place(diagnostics);
        let present = path.metadata().ok().filter(|_| rustix::process::geteuid().is_root());
        let owner = diagnostics.service.map(|service| (service.user, service.group));
        let owner = owner.or(present.map(|file| (file.uid(), file.gid())));
        let put = |path: &Path, bytes: &[u8]| {
            files::replace(path, bytes)?;
            // A Pi is often unplugged next, to be carried to its shelf.
            let synced = std::fs::File::open(path).and_then(|file| file.sync_all());
            synced.map_err(|cause| Error::file("write", path, &cause))?;
            let given = owner.map_or(Ok(()), |(user, group)| chown(path, Some(user), Some(group)));
            given.map_err(|cause| Error::file("give away", path, &cause))
        };
        let broken = diagnostics.original.clone()?.filter(|_| !diagnostics.draft.problems.is_empty());
        let copy = path.with_added_extension("broken");
        let kept = broken.map(|bytes| put(&copy, &bytes).map(|()| copy)).transpose()?;
        put(&path, diagnostics.draft.text().as_bytes()).map(|()| kept)
    })?;
    diagnostics.draft.forget_saved_answers()?;
    Finding::ok(format!("wrote {shown}, readable by its owner alone")).print("settings", flags.json);
    if let Some(copy) = kept {
        let message = format!("what was broken is not in force; the file as it was is {}", copy.display());
        Finding::warning(message, format!("mend the lines marked `broken` in {shown}")).print("settings", flags.json);
    }
    for setting in diagnostics.draft.overridden() {
        let message = format!("a variable in the environment overrides {setting}");
        Finding::warning(message, "unset that variable").print("settings", flags.json);
    }
    Ok(())
}

pub(super) fn start(diagnostics: &Diagnostics, json: bool) -> Result<bool> {
    let next = match diagnostics.service.map(|service| service.restart()).transpose()? {
        Some(true) => "The service is starting; `journalctl -fu voice-bridge` shows its log.".into(),
        Some(false) => "Start it with `sudo systemctl enable --now voice-bridge`.".into(),
        None => format!("Start it with {}.", diagnostics.command("run")),
    };
    if !json {
        let call = match diagnostics.config.wake.words.first() {
            Some(word) => format!("say \"{}\", and", as_said(word)),
            None => "press the button, and say".into(),
        };
        terminal::say(&format!("\n{next}\nThen {call} \"turn on the lights\"."));
        super::devices::show(diagnostics);
        terminal::say(&format!("If anything is amiss, run {}.", diagnostics.command("doctor")));
    }
    Ok(true)
}
