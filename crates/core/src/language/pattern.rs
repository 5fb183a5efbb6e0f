//! The user's own sentences: a regex, the calls that it leads to, and a reply. Their plans are checked like any other,
//! and what a capture holds is only ever data.

use regex::{Captures, Regex, RegexBuilder};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Focus, Meaning, parse::sentence};
use crate::{
    home::words,
    plan::{Action, Call, Ending, Plan, services::Service},
};

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Written")]
pub struct Pattern {
    regex: Regex,
    calls: Vec<WrittenCall>,
    reply: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    regex: String,
    #[serde(default)]
    calls: Vec<WrittenCall>,
    reply: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenCall {
    service: String,
    entities: Vec<String>,
    #[serde(default)]
    data: Map<String, Value>,
}

impl TryFrom<Written> for Pattern {
    type Error = String;

    fn try_from(Written { regex, calls, reply }: Written) -> Result<Self, String> {
        let build = |regex: &str| {
            let built = RegexBuilder::new(regex).case_insensitive(true).size_limit(1 << 20).build();
            built.map_err(|error| {
                format!(
                    "bad regex: {}",
                    error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ")
                )
            })
        };
        // Alone first, so that a stray bracket cannot pair up with those added here.
        let regex = build(&regex).and_then(|_| build(&format!("^(?:{regex})$")))?;
        if calls.is_empty() && reply.is_none() {
            return Err("a pattern needs `calls`, a `reply`, or both".into());
        }
        let allowed = |call: &&WrittenCall| {
            call.service.split_once('.').is_some_and(|(domain, name)| Service::find(domain, name).is_some())
        };
        if let Some(call) = calls.iter().find(|call| !allowed(call)) {
            return Err(format!(
                "`{}` is not a service that may be called; put it in a script, and call `script.turn_on`",
                call.service
            ));
        }
        Ok(Self { regex, calls, reply })
    }
}

impl Pattern {
    /// The whole sentence must match: as plain words, with or without its politeness, or as it was written.
    pub fn read(&self, text: &str) -> Option<Meaning> {
        let words = words::split(text);
        let join = |words: &[words::Word]| words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
        let forms =
            [join(&words), join(sentence::trim(&words)), text.trim().trim_end_matches(['.', '!', '?']).to_owned()];
        let captures = forms.iter().find_map(|form| self.regex.captures(form))?;
        let reply = self.reply.as_ref().map(|reply| fill(reply, &captures, str::to_owned));
        if self.calls.is_empty() {
            return Some(Meaning::Say(Ending::Answered, reply?));
        }
        let slug =
            |said: &str| said.to_lowercase().split(|c: char| !c.is_ascii_alphanumeric()).collect::<Vec<_>>().join("_");
        let call = |written: &WrittenCall| {
            let entities = written.entities.iter().map(|id| fill(id, &captures, slug).into()).collect();
            let call = Call { service: written.service.clone(), entities, data: Map::new() };
            Action::Call(
                written.data.iter().fold(call, |call, (key, value)| call.with(key, fill_value(key, value, &captures))),
            )
        };
        let plan = Plan::of(self.calls.iter().map(call));
        Some(Meaning::Do { focus: Some(Focus::on(&plan)), plan, reply })
    }
}

/// Replaces each `{name}` or `{1}` in one pass, so that a capture's own braces stay text.
fn fill(template: &str, captures: &Captures, convert: impl Fn(&str) -> String) -> String {
    let mut pieces = template.split('{');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| match piece.split_once('}') {
        Some((name, rest)) => {
            let capture = name.parse().map_or_else(|_| captures.name(name), |index| captures.get(index));
            text + &convert(capture.map_or("", |found| found.as_str())) + rest
        }
        None => text + "{" + piece,
    })
}

fn fill_value(key: &str, value: &Value, captures: &Captures) -> Value {
    let Some(template) = value.as_str() else { return value.clone() };
    let text = fill(template, captures, str::to_owned);
    let takes_text = matches!(key, "item" | "search_query") || crate::plan::services::choices_attribute(key).is_some();
    text.parse::<f64>().ok().filter(|_| !takes_text).map_or(Value::String(text), Value::from)
}
