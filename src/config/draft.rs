//! Settings that may be broken or unfinished, as `setup` and `doctor` meet them.
//! What cannot be used is reported and set aside as a comment, never dropped, and the rest still counts.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use toml::{Table, Value};

use super::{
    Config,
    env::{self, Variables},
    file,
    layers::Layers,
    statements,
};
use crate::error::{Error, Result};

const HEADER: &str = "\
# Settings for voice-bridge. Edit them here, or run `voice-bridge setup` again; `voice-bridge doctor` checks them.
# An empty value counts as unset. docs/reference/settings.md lists every setting.";
const SET_ASIDE: &str = "# broken: ";
const MAX_PROBLEMS: usize = 30;
/// Mending reads the file once for each of its settings.
const MAX_MENDED_LINES: usize = 2000;

#[derive(Clone)]
pub(crate) struct Draft {
    pub(crate) path: PathBuf,
    /// What was set aside, of the file and of the environment.
    pub(crate) problems: Vec<Error>,
    lines: Vec<String>,
    variables: Variables,
    /// They win over the environment, so that what is tried is what was typed.
    answers: Vec<(&'static str, String)>,
}

impl Draft {
    /// `bytes` are the file's, if there is one.
    pub(crate) fn new(path: &Path, bytes: Option<&[u8]>, mut variables: Variables) -> Self {
        let text = bytes.map(file::decode).filter(|text| !text.trim().is_empty());
        let lines = text.as_deref().unwrap_or(HEADER).lines().map(String::from).collect();
        let mut problems = Vec::new();
        variables.retain(|name, value| {
            let alone = env::apply([(name.clone(), value.clone())].into(), &mut Layers::default());
            alone.map_err(|problem| problems.push(problem)).is_ok()
        });
        let mut draft = Self { path: path.into(), problems, lines, variables, answers: Vec::new() };
        draft.mend();
        draft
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
        self.answers.retain(|(answered, _)| *answered != setting);
        self.answers.push((setting, value.into()));
        statements::set(&mut self.lines, setting, value, comment);
        Ok(())
    }

    /// The answers that will not count while the environment says otherwise.
    pub(crate) fn overridden(&self) -> Vec<&'static str> {
        let differs = |setting, answer: &String| self.variable(setting).is_some_and(|value| value != *answer);
        self.answers.iter().filter(|(setting, answer)| differs(setting, answer)).map(|(setting, _)| *setting).collect()
    }

    /// The numbers of the lines that an earlier `setup` set aside, and that nobody has mended since.
    pub(crate) fn set_aside_in(bytes: &[u8]) -> Vec<usize> {
        let text = file::decode(bytes);
        (1..).zip(text.lines()).filter(|(_, line)| line.starts_with(SET_ASIDE)).map(|(number, _)| number).collect()
    }

    /// Whether a secret stands in the file itself.
    pub(crate) fn holds_a_secret(&self) -> bool {
        let (text, Ok(layers)) = (self.text(), self.layers(true, false)) else { return false };
        layers.secrets().any(|secret| text.contains(&secret))
    }

    pub(crate) fn text(&self) -> String {
        self.lines.join("\n") + "\n"
    }

    fn layers(&self, with_file: bool, with_answers: bool) -> Result<Layers> {
        let mut layers = Layers::default();
        if with_file {
            file::apply_text(&self.text(), &self.path, &mut layers)?;
        }
        env::apply(self.variables.clone(), &mut layers)?;
        for (setting, value) in self.answers.iter().filter(|(_, value)| with_answers && !value.is_empty()) {
            layers.set(setting, Value::from(value.as_str()), "as given")?;
        }
        Ok(layers)
    }

    fn mend(&mut self) {
        let Err(first) = self.try_lines(|_| true) else { return };
        let units = if self.lines.len() > MAX_MENDED_LINES { Vec::new() } else { units(&self.lines) };
        let mut found = Vec::new();
        for (heading, lines) in units {
            let so_far = self.lines[..lines.end].join("\n").parse::<Table>();
            let tried = match so_far {
                // A key or a heading that comes twice shows only beside the first.
                Err(_) => self.try_lines(|at| at < lines.end),
                Ok(_) => self.try_lines(|at| lines.contains(&at) || heading == Some(at)),
            };
            if let Err(problem) = tried {
                found.push(problem);
                self.set_aside(lines);
            }
        }
        if found.len() > MAX_PROBLEMS || self.try_lines(|_| true).is_err() {
            found = vec![Error::usage(first.what, format!("{}; so much is wrong that none of it is used", first.help))];
            self.set_aside(0..self.lines.len());
        }
        self.problems.append(&mut found);
    }

    /// Reads only these lines, each under its own number.
    fn try_lines(&self, wanted: impl Fn(usize) -> bool) -> Result<()> {
        let lines: Vec<_> =
            self.lines.iter().enumerate().map(|(at, l)| if wanted(at) { l.as_str() } else { "" }).collect();
        let text = lines.join("\n");
        file::refuse_garbled(&text, &self.path)?;
        file::apply_text(&text, &self.path, &mut Layers::default())
    }

    fn set_aside(&mut self, lines: Range<usize>) {
        for line in &mut self.lines[lines] {
            // Not even a comment may hold a control character.
            *line = line.replace(|c: char| c.is_control() && c != '\t', " ");
            if !line.trim().is_empty() && !line.trim().starts_with('#') {
                line.insert_str(0, SET_ASIDE);
            }
        }
    }
}

/// The runs of lines that are right or wrong as one, each with the heading that it needs: a setting of a plain section,
/// or all that stands under any other heading.
fn units(lines: &[String]) -> Vec<(Option<usize>, Range<usize>)> {
    let (mut units, mut is_plain, mut seen) = (Vec::<(_, Range<usize>)>::new(), true, Vec::new());
    let mut list = None;
    for statement in statements::parse(lines) {
        let mut goes_on = !is_plain;
        if statement.is_heading() {
            let starts_item = lines[statement.lines.start].trim_start().starts_with("[[");
            // As `[patterns.data]` belongs to the `[[patterns]]` before it.
            goes_on = !starts_item && list.is_some() && list == statement.name();
            list = statement.name().filter(|_| starts_item || goes_on);
            is_plain = statement.section().is_some_and(|name| !seen.contains(&name));
            seen.extend(statement.section());
        }
        match units.last_mut() {
            Some((_, last)) if goes_on => last.end = statement.lines.end,
            _ => units.push((statement.heading, statement.lines)),
        }
    }
    units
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
        check(b"[safety]\nconfirm = ['a.b',\n 'c.d'\nexempt = ['e.f']", &[3], &[2, 3]);
        check(b"[[patterns]]\nregex = '(a'\nreply = 'b'\n[[patterns]]\nregex = 'a'\nreply = 'b'", &[2], &[1, 2, 3]);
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
