//! What the checks share: whose settings they are, and one connection to Home Assistant.
//! A broken settings file never stops it, and a refused token is tried once.

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
};

use rustix::process::geteuid;

use super::Finding;
use crate::{
    cli::{
        Flags,
        service::{self, Service},
        terminal,
    },
    config::{self, Config, Draft},
    error::{Error, Result},
    hass::Client,
};

pub(in crate::cli) type Check = fn(&Diagnostics) -> Result<Vec<Finding>>;

pub(in crate::cli) struct Diagnostics {
    pub(in crate::cli) draft: Draft,
    pub(in crate::cli) config: Config,
    /// The file as it was found, if there is one.
    pub(in crate::cli) original: Result<Option<Vec<u8>>>,
    /// Set while this process acts for the packaged service.
    pub(in crate::cli) service: Option<Service>,
    /// Whether a person is there to answer, and to speak into the microphone.
    pub(in crate::cli) attended: bool,
    /// Whether this machine is a node, or is being made one.
    pub(in crate::cli) is_node: bool,
    pub(super) recordings: Vec<PathBuf>,
    hass: OnceCell<Result<Client>>,
}

impl Diagnostics {
    /// It may change the process's user, so it comes before any thread is started.
    pub(in crate::cli) fn open(flags: &Flags, no_questions: bool) -> Result<Self> {
        let (path, service) = whose(flags.config.as_deref())?;
        let original = config::read(&path);
        // The service does not see the variables of this shell.
        let variables = if service.is_some() { Default::default() } else { config::variables() };
        service.map(Service::enter).transpose()?;
        let mut draft = Draft::new(&path, original.as_ref().ok().and_then(Option::as_deref), variables).with_saved();
        if let Some(word) = &flags.wake_word {
            draft.set("wake.word", word, "okay_nabu, hey_jarvis, hey_mycroft, alexa, or the path of a model.")?;
        }
        let attended = terminal::is_attended() && !flags.json && !no_questions;
        let config = draft.config()?;
        Ok(Self {
            is_node: crate::cli::node::is_meant(&config),
            config,
            draft,
            original,
            service,
            attended,
            recordings: Vec::new(),
            hass: OnceCell::new(),
        })
    }

    pub(in crate::cli) fn set(&mut self, setting: &'static str, value: &str, comment: &str) -> Result<()> {
        self.draft.set(setting, value, comment)?;
        self.config = self.draft.config()?;
        if setting.starts_with("home_assistant.") {
            self.disconnect();
        }
        Ok(())
    }

    /// So that the next check tries afresh.
    pub(in crate::cli) fn disconnect(&mut self) {
        self.hass.take();
    }

    pub(in crate::cli) fn connect(&self) -> &Result<Client> {
        self.hass.get_or_init(|| {
            let client = Client::start(&self.config.home_assistant, self.config.data_dir().ok())?;
            wait(client.ready()).map(|()| client)
        })
    }

    /// Runs a check that needs the home, or skips it, since the reason has been reported already.
    pub(super) fn with_home(&self, check: impl FnOnce(&Client) -> Result<Vec<Finding>>) -> Result<Vec<Finding>> {
        self.connect().as_ref().map_or_else(|_| Ok(vec![Finding::skipped("needs Home Assistant")]), check)
    }

    /// What plays this machine's replies in place of its speaker.
    pub(super) fn media_player(&self) -> Option<String> {
        self.config.room.media_player.clone().or_else(|| self.draft.value("speech.media_player"))
    }

    /// With the rights of whoever gave the command, for a file that they named.
    pub(in crate::cli) fn as_caller<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        match self.service {
            Some(service) => service.as_root(work),
            None => work(),
        }
    }

    /// How this person would type one of the commands, in backticks.
    pub(in crate::cli) fn command(&self, name: &str) -> String {
        match self.service {
            Some(_) => format!("`sudo voice-bridge {name}`"),
            None if Some(&self.draft.path) == config::usual_path().as_ref() => format!("`voice-bridge {name}`"),
            None => format!("`voice-bridge --config {} {name}`", self.draft.path.display()),
        }
    }
}

/// The settings file that is meant, and the service if it is the service's.
fn whose(given: Option<&Path>) -> Result<(PathBuf, Option<Service>)> {
    let own = config::usual_path();
    let is_root = geteuid().is_root();
    let has_own = || own.as_ref().is_some_and(|path| path.exists()) || config::variables().contains_key("HA_URL");
    let means_service = given.map_or_else(|| is_root || !has_own(), |path| path == Path::new(service::SETTINGS));
    match Service::installed().filter(|_| means_service) {
        Some(service) if is_root || geteuid().as_raw() == service.user => Ok((service::SETTINGS.into(), Some(service))),
        Some(_) => Err(Error::usage(
            "voice-bridge is installed as a service here, and only root can reach its settings",
            "put sudo before the command, or name a settings file of your own with --config",
        )),
        None => given.map(PathBuf::from).or(own).map(|path| (path, None)).ok_or_else(|| {
            Error::usage("there is no place for the settings, because HOME is not set", "name a file with --config")
        }),
    }
}

/// Checks are plain functions that may wait for a person, so they block on what is asynchronous.
pub(in crate::cli) fn wait<T>(work: impl Future<Output = T>) -> T {
    tokio::task::block_in_place(|| tokio::runtime::Handle::current().block_on(work))
}
