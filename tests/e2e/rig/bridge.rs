//! The binary, with settings and a data folder of its own. Nothing of the developer's set-up reaches it.

use std::{
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;
use toml::{Table, Value};

use super::{Process, SoundCard, Turn, free_address, process::Ended, status_of, wait_until};

pub struct Bridge {
    folder: TempDir,
    pub(super) address: String,
    settings: Table,
    appended: String,
    variables: Vec<(&'static str, OsString)>,
}

impl Bridge {
    /// A bridge that knows no Home Assistant, and has no sound card.
    pub fn alone() -> Self {
        let (folder, address) = (tempfile::tempdir().unwrap(), free_address());
        let bridge = Self {
            folder,
            address: address.clone(),
            settings: Table::new(),
            appended: String::new(),
            variables: Vec::new(),
        };
        let (data, no_cards) = (bridge.path("data"), bridge.file("asound.conf", b""));
        bridge
            .set("server.listen", address)
            .env("VOICE_BRIDGE_SPEECH__READY_REPLIES", "0")
            .env("VOICE_BRIDGE_WHISPER__SECOND_OPINION", "off")
            .env("VOICE_BRIDGE_DATA_DIR", data)
            .env("VOICE_BRIDGE_MODELS_DIR", models_dir())
            .env("ALSA_CONFIG_PATH", no_cards)
    }

    /// Puts `section.key` in its settings file.
    pub fn set(mut self, setting: &str, value: impl Into<Value>) -> Self {
        let (section, key) = setting.split_once('.').unwrap();
        let section = self.settings.entry(section).or_insert(Table::new().into());
        section.as_table_mut().unwrap().insert(key.into(), value.into());
        self
    }

    /// Ends its settings file with this text, as it is.
    pub fn append(mut self, toml: &str) -> Self {
        self.appended += toml;
        self
    }

    pub fn env(mut self, name: &'static str, value: impl AsRef<OsStr>) -> Self {
        self.variables.push((name, value.as_ref().into()));
        self
    }

    pub fn with_sound(self, card: &SoundCard) -> Self {
        self.env("PULSE_SERVER", card.server()).env("ALSA_CONFIG_PATH", card.alsa_config())
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn file(&self, name: &str, content: &[u8]) -> String {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name).display().to_string()
    }

    pub fn start(&self, arguments: &[&str]) -> Process {
        self.start_under(&[], arguments)
    }

    /// Starts it as the last argument of another program.
    pub fn start_under(&self, wrapper: &[&str], arguments: &[&str]) -> Process {
        let config = self.file("config.toml", format!("{}{}", self.settings, self.appended).as_bytes());
        let line = [wrapper, &[env!("CARGO_BIN_EXE_voice-bridge"), "--config", &config], arguments].concat();
        let mut command = Command::new(line[0]);
        command.args(&line[1..]).env_clear().env("HOME", self.folder.path()).envs(self.variables.clone());
        Process::start(command.envs(std::env::vars_os().filter(|(name, _)| name == "PATH")))
    }

    #[track_caller]
    pub fn exec(&self, arguments: &[&str]) -> Ended {
        self.start(arguments).finish()
    }

    #[track_caller]
    pub fn ask(&self, text: &str) -> Turn {
        self.turn(&["ask", text])
    }

    #[track_caller]
    pub fn hear(&self, recording: &Path) -> Turn {
        self.turn(&["hear", recording.to_str().unwrap()])
    }

    /// Runs a command that makes one turn, whose outcome must decide the exit status.
    #[track_caller]
    pub fn turn(&self, arguments: &[&str]) -> Turn {
        let ended = self.exec(&[&["--json"], arguments].concat());
        let turn = Turn::parse(&ended.stdout);
        let failed = ["partial", "failed", "timeout", "refused", "not_understood"].contains(&turn.outcome());
        assert_eq!(ended.status, Some(failed.into()), "{ended:?}");
        turn
    }

    pub fn converse(&self) -> Process {
        self.start(&["--json", "ask", "-"])
    }

    /// Starts `run`, and waits until it is healthy.
    #[track_caller]
    pub fn run(&self) -> Process {
        let running = self.start(&["--json", "run"]);
        self.wait_for_health(200);
        running
    }

    #[track_caller]
    pub fn wait_for_health(&self, status: u16) {
        let url = format!("http://{}/health", self.address);
        wait_until(&format!("/health is {status}"), || status_of(&url) == Some(status));
    }
}

/// Where `voice-bridge models pull` has put the models.
pub fn models_dir() -> PathBuf {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let data = || variable("XDG_DATA_HOME").or_else(|| Some(variable("HOME")?.join(".local/share")));
    variable("VOICE_BRIDGE_MODELS_DIR").or_else(|| Some(data()?.join("voice-bridge/models"))).unwrap()
}
