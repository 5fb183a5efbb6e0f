//! Settings that may be broken or unfinished, as `setup` and `doctor` meet them.
//! What cannot be used is reported and set aside as a comment, never dropped, and the rest still counts.

use std::path::{Path, PathBuf};

use toml::Value;
use toml_edit::DocumentMut;

use super::{
    Config, edit,
    env::{self, Variables},
    file,
    layers::Layers,
    mend::{SET_ASIDE, mend},
    saved::Saved,
    settable::ADDRESSES,
};
use crate::{
    error::{Error, Result},
    files,
};

const HEADER: &str = "\
# Settings for voice-bridge. Edit them here, or run `voice-bridge setup` again; `voice-bridge doctor` checks them.
# An empty value counts as unset. docs/reference/settings.md lists every setting.";

#[derive(Clone)]
pub(crate) struct Draft {
    pub(crate) path: PathBuf,
    /// What was set aside, of the file and of the environment.
    pub(crate) problems: Vec<Error>,
    document: DocumentMut,
    variables: Variables,
    /// What the console has saved, less what has been answered since.
    saved: Saved,
    /// Why some of that is not in force.
    pub(crate) saved_problems: Vec<Error>,
    /// They win over the environment, so that what is tried is what was typed.
    answers: Vec<(&'static str, String)>,
}

impl Draft {
    /// `bytes` are the file's, if there is one.
    pub(crate) fn new(path: &Path, bytes: Option<&[u8]>, mut variables: Variables) -> Self {
        let text = bytes.map(files::decode).filter(|text| !text.trim().is_empty());
        let mut problems = Vec::new();
        variables.retain(|name, value| {
            let alone = env::apply([(name.clone(), value.clone())].into(), &mut Layers::default());
            alone.map_err(|problem| problems.push(problem)).is_ok()
        });
        let (text, mut faults) = mend(text.as_deref().unwrap_or(HEADER), path);
        problems.append(&mut faults);
        // Mended text is TOML.
        let document = text.parse().unwrap_or_default();
        Self {
            path: path.into(),
            problems,
            document,
            variables,
            saved: Saved::default(),
            saved_problems: Vec::new(),
            answers: Vec::new(),
        }
    }

    /// With what the console has saved, as `run` has it.
    pub(crate) fn with_saved(mut self) -> Self {
        let folder = self.layers(true, false).and_then(|layers| layers.data_dir());
        (self.saved, self.saved_problems) = folder.map(|folder| Saved::read(&folder)).unwrap_or_default();
        self
    }

    /// The settings whose value is the one that the console has saved.
    pub(crate) fn saved(&self) -> Vec<String> {
        self.layers(true, false).and_then(|mut layers| self.saved.lay_over(&mut layers)).unwrap_or_default()
    }

    /// For when the file has been written. An answer must win even where the file had it already.
    pub(crate) fn forget_saved_answers(&self) -> Result<()> {
        let Ok(folder) = self.layers(true, false)?.data_dir() else { return Ok(()) };
        let (before, _) = Saved::read(&folder);
        let mut after = before.clone();
        self.answers.iter().for_each(|(setting, _)| after.forget(setting));
        if after == before { Ok(()) } else { after.write(&folder) }
    }

    pub(crate) fn config(&self) -> Result<Config> {
        Config::of(self.layers(true, true)?)
    }

    /// The value that counts, if it is text. For a secret this is the secret itself.
    pub(crate) fn value(&self, setting: &str) -> Option<String> {
        self.layers(true, true).ok()?.text(setting)
    }

    /// The value that the environment alone gives.
    pub(crate) fn variable(&self, setting: &str) -> Option<String> {
        self.layers(false, false).ok()?.text(setting)
    }

    /// Refuses a value that the setting cannot have. An empty one leaves it unset.
    pub(crate) fn set(&mut self, setting: &'static str, value: &str, comment: &str) -> Result<()> {
        let value = super::layers::unquote(value);
        if !value.is_empty() {
            Layers::default().set(setting, value.into(), "as given")?;
        }
        // A saved address counts only with its saved secret, so the two move into the file together.
        let address = ADDRESSES.iter().find(|(_, secret)| *secret == setting).map(|(address, _)| *address);
        if let Some(address) = address.filter(|address| self.saved().iter().any(|name| name == address)) {
            self.set(address, &self.value(address).unwrap_or_default(), "")?;
        }
        self.saved.forget(setting);
        self.answers.retain(|(answered, _)| *answered != setting);
        self.answers.push((setting, value.into()));
        edit::set(&mut self.document, setting, value, comment)
            .ok_or_else(|| Error::usage(format!("`{setting}` cannot be written there"), "put it under a heading"))
    }

    /// The answers that will not count while the environment says otherwise.
    pub(crate) fn overridden(&self) -> Vec<&'static str> {
        let differs = |setting, answer: &String| self.variable(setting).is_some_and(|value| value != *answer);
        self.answers.iter().filter(|(setting, answer)| differs(setting, answer)).map(|(setting, _)| *setting).collect()
    }

    /// The numbers of the lines that an earlier `setup` set aside, and that nobody has mended since.
    pub(crate) fn set_aside_in(bytes: &[u8]) -> Vec<usize> {
        let text = files::decode(bytes);
        (1..).zip(text.lines()).filter(|(_, line)| line.starts_with(SET_ASIDE)).map(|(number, _)| number).collect()
    }

    /// Whether a secret stands in the file itself.
    pub(crate) fn holds_a_secret(&self) -> bool {
        let (text, Ok(layers)) = (self.text(), self.layers(true, false)) else { return false };
        layers.secrets().any(|secret| text.contains(&secret))
    }

    pub(crate) fn text(&self) -> String {
        self.document.to_string()
    }

    fn layers(&self, with_file: bool, with_answers: bool) -> Result<Layers> {
        let mut layers = Layers::default();
        if with_file {
            file::apply_text(&self.text(), &self.path, &mut layers).map_err(|fault| fault.error)?;
        }
        env::apply(self.variables.clone(), &mut layers)?;
        for (setting, value) in self.answers.iter().filter(|(_, value)| with_answers && !value.is_empty()) {
            layers.set(setting, Value::from(value.as_str()), "as given")?;
        }
        if with_answers {
            self.saved.lay_over(&mut layers)?;
        }
        Ok(layers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lines with a problem, and those that are set aside.
    #[track_caller]
    fn check(file: &[u8], reported: &[usize], set_aside: &[usize]) {
        let file = [file, b"\n[room]\narea = 'Hall'"].concat();
        let draft = Draft::new("f".as_ref(), Some(&file), Variables::new());
        let line = |problem: &Error| problem.what.split([' ', ':']).nth(2).unwrap().parse::<usize>().unwrap();
        assert_eq!(draft.problems.iter().map(line).collect::<Vec<_>>(), reported, "{:?}", draft.problems);
        assert_eq!(Draft::set_aside_in(draft.text().as_bytes()), set_aside);
        assert_eq!(draft.text().replace(SET_ASIDE, "").trim_end(), String::from_utf8_lossy(&file));
        assert_eq!(draft.config().unwrap().room.area.unwrap(), "Hall");
    }

    #[test]
    fn only_what_is_broken_is_set_aside() {
        check(b"[wake]\nword = 'alexa'", &[], &[]);
        check(b"[wake]\nwrod = 'a'\nword = 'alexa'\nsensitivity = 7", &[2, 4], &[2, 4]);
        check(b"[wake]\nword = 'a'\nword = 'b'\nsensitivity = 1", &[3], &[3]);
        check(b"[wake\nword = 'a'", &[1], &[1, 2]);
        check(b"[wake]\nword = 'a'\n[wake]\nsensitivity = 1", &[3], &[3, 4]);
        check(b"[safety]\nconfirm = ['a.b',\n 'c.d'\nexempt = ['e.f']", &[4], &[2, 3]);
        check(b"[[patterns]]\nregex = '(a'\nreply = 'b'\n[[patterns]]\nregex = 'a'\nreply = 'b'", &[2], &[1, 2, 3]);
        check(b"[wkae]\nword = 'a'\nsensitivity = 1\n[rooms.local]\nbias_db = 1\nbais = 2", &[1, 6], &[1, 2, 3, 6]);
        check(b"[safety]\nconfrim = [\n'a.b',\n]\nexempt = ['e.f']", &[2], &[2, 3, 4]);
        check(b"[[patterns]]\nregex = 'a'\nreply = 'b'\n[patterns.data]\nx = y", &[5], &[1, 2, 3, 4, 5]);
        check(b"[speech] # J\xF6rg's", &[], &[]);
        check(b"[speech]\nvoice = 'J\xF6rg'", &[2], &[2]);
    }

    #[test]
    fn an_answer_is_tried_before_a_variable_and_a_bad_variable_is_left_out() {
        let variables = [("VOICE_BRIDGE_ROOM__AREA", "Hall"), ("VOICE_BRIDGE_WAKE__WROD", "a")];
        let mut draft =
            Draft::new("f".as_ref(), None, variables.map(|(name, value)| (name.into(), value.into())).into());
        draft.set("room.area", "Den", "").unwrap();
        assert_eq!((draft.value("room.area").unwrap(), draft.overridden()), ("Den".into(), vec!["room.area"]));
        assert!(draft.problems[0].help.contains("`word`") && draft.set("home_assistant.url", "a b", "").is_err());
    }
}
