//! Checks of the settings file, the data folder, the models and this machine's speed.
//! They download nothing.

use std::{io::Write, os::unix::fs::MetadataExt, path::Path, time::Duration};

use rustix::fs::{Access, access};

use super::{Diagnostics, Finding, wait};
use crate::{
    cli::{second_opinion, service, whisper},
    config::{Draft, usual_path},
    error::{Error, Result},
    models::{Kind, Listing, State, Store},
    transcribe::speed,
    turn::{Events, Part},
};

const MOST_LINES_NAMED: usize = 10;
const LOW_SPACE_MB: u64 = 100;
/// Past this, a reply takes a second or more to begin.
const SLOW: Duration = Duration::from_millis(600);

pub(super) fn settings(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    let (path, shown) = (&diagnostics.draft.path, diagnostics.draft.path.display());
    let mut findings: Vec<_> = diagnostics.draft.problems.iter().cloned().map(Finding::from).collect();
    let set_aside = diagnostics.original.iter().flatten().flat_map(|bytes| Draft::set_aside_in(bytes));
    findings.extend(set_aside.take(MOST_LINES_NAMED).map(|line| {
        Finding::warning(format!("{shown} line {line} is marked `broken`, and is not in force"), "mend or delete it")
    }));
    let is_shared = path.metadata().is_ok_and(|file| file.mode() & 0o007 != 0);
    findings.extend(match &diagnostics.original {
        Err(error) => Some(error.clone().into()),
        Ok(None)
            if diagnostics.draft.variable("home_assistant.url").is_some() && Some(path) == usual_path().as_ref() =>
        {
            Some(Finding::ok("from the environment alone"))
        }
        Ok(None) => {
            Some(Finding::failed(format!("there is no {shown}"), format!("run {}", diagnostics.command("setup"))))
        }
        Ok(Some(_)) if access(path, Access::READ_OK).is_err() => Some(Finding::failed(
            format!("the service cannot read {shown}"),
            format!("run `sudo chown {} {shown}`", service::NAME),
        )),
        Ok(Some(_)) if is_shared && diagnostics.draft.holds_a_secret() => Some(Finding::warning(
            format!("every user of this machine can read the secrets in {shown}"),
            format!("run `chmod 600 {shown}`"),
        )),
        Ok(Some(_)) => findings.is_empty().then(|| Finding::ok(shown.to_string())),
    });
    findings
        .extend(diagnostics.draft.saved_problems.iter().map(|problem| Finding::warning(&problem.what, &problem.help)));
    let saved = Some(diagnostics.draft.saved()).filter(|names| !names.is_empty());
    findings.extend(saved.map(|names| Finding::ok(format!("changed in the console since: {}", names.join(", ")))));
    Ok(findings)
}

pub(super) fn data_folder(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    let folder = diagnostics.config.data_dir()?;
    let try_to_write = || std::fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder)?.write(b"."));
    let owner = if diagnostics.service.is_some() { service::NAME } else { "$USER" };
    let give_back = format!("run `sudo chown -R {owner}: {}`", folder.display());
    match try_to_write() {
        Err(cause) if cause.kind() == std::io::ErrorKind::PermissionDenied && folder.is_dir() => {
            return Err(Error::new(format!("cannot write in {}: {cause}", folder.display()), give_back));
        }
        result => result.map_err(|cause| Error::file("write in", &folder, &cause))?,
    };
    let files = std::fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files = files.filter(|path| path.is_file());
    if let Some(file) = files.find(|file| access(file, Access::READ_OK | Access::WRITE_OK).is_err()) {
        return Err(Error::new(
            format!("{} cannot be written, as happens after a run as root", file.display()),
            give_back,
        ));
    }
    let events = Events::default();
    let store = crate::store::Store::with(Ok(folder.clone()), diagnostics.config.history, events.clone());
    wait(store.spent(jiff::civil::Date::default()))?;
    // A damaged database opens too, as a fresh one.
    if let Some(fault) = events.fault(Part::Storage) {
        return Err(fault);
    }
    Ok(vec![match free_megabytes(&folder) {
        Some(free @ ..LOW_SPACE_MB) => {
            Finding::warning(format!("{} has only {free} MB free", folder.display()), "free some space")
        }
        _ => Finding::ok(folder.display().to_string()),
    }])
}

fn free_megabytes(folder: &Path) -> Option<u64> {
    crate::files::free_bytes(folder).map(|bytes| bytes >> 20)
}

pub(in crate::cli) fn models(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    let (ready, bad): (Vec<_>, Vec<_>) =
        needed(diagnostics)?.into_iter().partition(|model| model.state == State::Ready);
    if bad.is_empty() {
        return Ok(vec![Finding::ok(ready.iter().map(|model| model.name.as_str()).collect::<Vec<_>>().join(", "))]);
    }
    let fetch = diagnostics.command(if diagnostics.service.is_some() { "setup" } else { "models pull" });
    let finding = |model: Listing| {
        let state = if model.state == State::Missing { "missing" } else { "damaged" };
        let fix = match (model.source, model.kind) {
            (Some(_), _) => format!("run {fetch} to fetch it"),
            (None, Kind::Whisper) => "check whisper.model; `voice-bridge models list` shows the built-in ones".into(),
            (None, _) => "check wake.word; `voice-bridge models list` shows the built-in ones".into(),
        };
        Finding::failed(format!("{} is {state} ({})", model.name, model.path.display()), fix)
    };
    Ok(bad.into_iter().map(finding).collect())
}

pub(super) fn needed(diagnostics: &Diagnostics) -> Result<Vec<Listing>> {
    let (config, store) = (&diagnostics.config, Store::new(diagnostics.config.models_dir()?));
    let mut all = store.list(whisper::expected(config), &config.wake.built_in_words());
    all.extend(store.list_sentences(&config.understand.language.1));
    let is_used = |model: &Listing| !diagnostics.is_node || matches!(model.kind, Kind::WakeWord | Kind::Vad);
    Ok(all.into_iter().filter(|model| model.selected && is_used(model)).collect())
}

pub(super) fn speed(diagnostics: &Diagnostics) -> Result<Vec<Finding>> {
    let settings = &diagnostics.config.whisper;
    let took = |who: &str, time: Duration, fix: &str| {
        let message = format!("{who} takes in a short command in {} ms", time.as_millis());
        if time <= SLOW { Finding::ok(message) } else { Finding::warning(format!("{message}, which is slow"), fix) }
    };
    if let Some(time) = wait(speed::remote(settings, &diagnostics.config.understand.language.0)) {
        return Ok(vec![took("the remote Whisper", time?, "give it a smaller model, or a GPU")]);
    }
    let Some(model) =
        needed(diagnostics)?.into_iter().find(|model| model.kind == Kind::Whisper && model.state == State::Ready)
    else {
        return Ok(vec![Finding::skipped("needs the Whisper model")]);
    };
    let smaller = if model.name == "tiny" { "" } else { "set whisper.model to \"auto\", or " };
    let fix = format!("{smaller}set whisper.url to a faster machine; a busy or hot machine is slow too");
    let file = Store::new(diagnostics.config.models_dir()?).whisper(whisper::expected(&diagnostics.config))?;
    let (time, runs_on) = speed::local(&file, settings)?;
    let larger = second_opinion::expected(&diagnostics.config);
    let larger = larger.map(|name| Finding::ok(format!("doubtful speech gets a second opinion from Whisper {name}")));
    Ok([took(&format!("Whisper {}, on {runs_on},", model.name), time, &fix)].into_iter().chain(larger).collect())
}
