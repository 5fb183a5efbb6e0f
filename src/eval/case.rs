//! One labelled sentence, in the form that every set's format is read into, and what is seen of its turn.

use std::{collections::BTreeMap, rc::Rc};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::expect::Expect;
use crate::plan::Ending;

pub(crate) struct Set {
    pub(crate) name: String,
    pub(super) cases: Vec<Case>,
}

#[derive(Clone)]
pub(super) struct Case {
    pub(super) text: String,
    /// The turns that come before it in its conversation.
    pub(super) earlier: Vec<String>,
    /// Where its label is, for the report.
    pub(super) source: String,
    /// A description for `demo_home.load`.
    pub(super) home: Rc<Value>,
    /// The id of the described device that the speaker stands by.
    pub(super) speaker: Option<String>,
    pub(super) timers: Vec<RunningTimer>,
    /// The command that the sentence should put off until later.
    pub(super) delayed: Option<String>,
    pub(super) expect: Expect,
}

/// A timer that was set before the sentence. Its length tells it from the others.
#[derive(Clone, Serialize)]
pub(super) struct RunningTimer {
    pub(super) name: Option<String>,
    /// The id of the described device at which it was set.
    pub(super) device: String,
    pub(super) seconds: u32,
    pub(super) seconds_left: u32,
    pub(super) paused: bool,
}

/// Each thing's fields: `state`, and its attributes beside it.
pub(super) type Things = BTreeMap<String, Map<String, Value>>;

#[derive(Clone, Default, PartialEq, Deserialize)]
pub(super) struct Snapshot {
    pub(super) entities: Things,
    /// What no state shows: the items of lists, timers, delayed commands and announcements.
    pub(super) hidden: Things,
}

#[derive(Default)]
pub(super) struct Reply {
    pub(super) text: String,
    pub(super) is_error: bool,
    /// Assist has none.
    pub(super) outcome: Option<Ending>,
    /// The sentence was met with a question.
    pub(super) is_question: bool,
    /// That question was a guess, and got a yes.
    pub(super) took_a_yes: bool,
    pub(super) claude: Option<crate::turn::Usage>,
}

impl Set {
    pub(crate) fn sentences(&self) -> usize {
        self.cases.len()
    }

    /// Keeps the sentences that contain `text`, or whose source does.
    pub(crate) fn keep_only(&mut self, text: &str) {
        let text = text.to_lowercase();
        self.cases.retain(|case| [&case.said(), &case.source].iter().any(|own| own.to_lowercase().contains(&text)));
    }
}

impl Case {
    pub(super) fn new(text: &str, source: &str, home: &Rc<Value>, speaker: Option<&str>, expect: Expect) -> Self {
        let (text, source, speaker) = (text.into(), source.into(), speaker.map(Into::into));
        Self {
            text,
            earlier: Vec::new(),
            source,
            home: home.clone(),
            speaker,
            timers: Vec::new(),
            delayed: None,
            expect,
        }
    }

    pub(super) fn said(&self) -> String {
        self.earlier.iter().chain([&self.text]).cloned().collect::<Vec<_>>().join(" / ")
    }
}

/// A list's items. Any other value is a list of itself, and null is an empty one.
pub(super) fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        other => std::slice::from_ref(other),
    }
}

/// A value as text, without quotes.
pub(super) fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The id that Home Assistant makes of a plain English name.
pub(super) fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}
