//! Where a process's settings come from, so that they can be read again as its next start would read them.
//! A secret's value never leaves here but inside a `Config`.

use std::{fmt, path::PathBuf};

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    Config, Flag, app,
    env::{self, Variables},
    file,
    layers::Layers,
    saved::{self, Changes, Saved},
    settable::{Kind, Settable},
};
use crate::{
    error::{Error, Result},
    hass::Supervisor,
    secrets,
};

/// Held from reading the saved settings to writing them.
static WRITING: Mutex<()> = Mutex::new(());

#[derive(Clone, Default)]
pub(crate) struct Sources {
    file: Option<PathBuf>,
    /// The file of the app's options.
    pub(super) app: Option<(PathBuf, Supervisor)>,
    variables: Variables,
    /// Each flag's name, setting and value.
    flags: Vec<(&'static str, &'static str, String)>,
}

/// What the sources held when they were read.
#[derive(Clone)]
pub(crate) struct Snapshot {
    sources: Sources,
    /// All but the saved settings.
    layers: Layers,
    saved: Saved,
    /// Why some saved settings are not in force.
    pub(crate) problems: Vec<Error>,
}

/// A setting as the console shows it.
#[derive(Serialize)]
pub(crate) struct Shown {
    name: String,
    pub(crate) kind: Kind,
    /// For a secret, whether there is one.
    pub(crate) value: Value,
    source: Source,
    /// The variable, flag or option.
    fixed_by: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Source {
    Default,
    File,
    Saved,
    Fixed,
}

/// The variables hold secrets.
impl fmt::Debug for Sources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sources").field("file", &self.file).finish_non_exhaustive()
    }
}

impl Sources {
    pub(super) fn new(file: Option<PathBuf>, variables: Variables, flags: &[Flag]) -> Self {
        let flags = flags.iter().filter_map(|flag| Some((flag.name, flag.setting, flag.value?.into()))).collect();
        Self { file, app: None, variables, flags }
    }

    pub(crate) fn read(&self) -> Result<Snapshot> {
        let mut layers = Layers::default();
        if let Some(path) = &self.file {
            file::apply(path, &mut layers)?;
        }
        if let Some((options, _)) = &self.app {
            app::apply(options, &mut layers)?;
        }
        env::apply(self.variables.clone(), &mut layers)?;
        for (name, setting, value) in &self.flags {
            layers.set(setting, value.as_str().into(), name)?;
        }
        let (saved, problems) = layers.data_dir().map(|folder| Saved::read(&folder)).unwrap_or_default();
        Ok(Snapshot { sources: self.clone(), layers, saved, problems })
    }

    /// Saves changes that are in force already.
    pub(crate) fn save(&self, changes: &Changes) -> Result<()> {
        let _writing = WRITING.lock();
        let now = self.read()?;
        now.saved.changed(changes, &now.layers)?.write(&now.layers.data_dir()?)
    }
}

impl Snapshot {
    pub(crate) fn config(&self) -> Result<Config> {
        let mut layers = self.layers.clone();
        self.saved.lay_over(&mut layers)?;
        let mut config = Config { sources: self.sources.clone(), ..Config::of(layers)? };
        if let Some((_, supervisor)) = &self.sources.app {
            config.behind(supervisor.clone());
        }
        Ok(config)
    }

    /// As it would be with these changes saved.
    pub(crate) fn changed(&self, changes: &Changes) -> Result<Self> {
        Ok(Self { saved: self.saved.changed(changes, &self.layers)?, ..self.clone() })
    }

    /// Whether a saved setting has given way to the settings file. It must not come back if the file changes again.
    pub(crate) fn has_overtaken(&self) -> bool {
        self.saved.current(&self.layers) != self.saved
    }

    pub(crate) fn is_edited_since(&self, earlier: &Self) -> bool {
        self.layers != earlier.layers
    }

    pub(crate) fn show(&self, settings: Vec<Settable>) -> Result<Vec<Shown>> {
        let mut layers = self.layers.clone();
        let saved = self.saved.lay_over(&mut layers)?;
        let show = |own: Settable| {
            let (given, fixed_by) = (layers.get(&own.path), saved::fixed_by(&own, &layers).map(String::from));
            let source = match given {
                _ if fixed_by.is_some() => Source::Fixed,
                _ if saved.contains(&own.name) => Source::Saved,
                Some(_) => Source::File,
                None => Source::Default,
            };
            let value = match given {
                _ if own.kind == Kind::Secret => (given.is_some() || fixed_by.is_some()).into(),
                // An address may have a login in it.
                Some(toml::Value::String(text)) => secrets::redact(text).into(),
                Some(other) => json!(other),
                None => own.default,
            };
            Shown { name: own.name, kind: own.kind, value, source, fixed_by }
        };
        Ok(settings.into_iter().map(show).collect())
    }

    /// What a setting that is no secret says, or nothing if that is no text.
    pub(crate) fn text(&self, name: &str) -> Result<String> {
        let shown = self.show(vec![Settable::named(name)?])?;
        Ok(shown.iter().filter_map(|own| own.value.as_str()).collect())
    }
}
