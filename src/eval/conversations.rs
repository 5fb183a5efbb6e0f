//! Reads typed conversations, one to a line, each with its home and patterns for what should come of it.

use std::{
    collections::{BTreeMap, HashMap},
    rc::Rc,
};

use jiff::ToSpan;
use regex::{Captures, Regex, RegexBuilder};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    case::{Case, Reply, Snapshot, Things, items, plain, slug},
    expect::{DERIVED, Expect, Fields},
};
use crate::plan::Ending;

/// A case with one of these needs a bridge of its own, or time to pass.
const PASSED_OVER: [&str; 4] = ["language", "non_admin", "not_called", "settle"];

#[derive(Deserialize)]
struct Line {
    #[serde(default)]
    topic: String,
    home: Value,
    area: Option<String>,
    say: Vec<String>,
    #[serde(flatten)]
    label: Label,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Label {
    changed: BTreeMap<String, Fields>,
    may_change: Vec<String>,
    some_change: bool,
    outcome: Option<Vec<Value>>,
    reply_has: Vec<String>,
    reply_lacks: Vec<String>,
}

/// `beside` gives the text of a file in the same folder.
pub(super) fn read(text: &str, beside: impl Fn(&str) -> Result<String, String>) -> Result<Vec<Case>, String> {
    let (mut cases, mut homes) = (Vec::new(), HashMap::<String, Rc<Value>>::new());
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let mut read_line = || -> Result<Option<Case>, String> {
            let line: Value = serde_json::from_str(line).map_err(|cause| cause.to_string())?;
            if let Some(key) = PASSED_OVER.iter().find(|key| line.get(key).is_some()) {
                tracing::warn!("line {} is passed over, since it has {key}", index + 1);
                return Ok(None);
            }
            let Line { topic, home, area, mut say, label } = Line::deserialize(line).map_err(|e| e.to_string())?;
            label.patterns().try_for_each(|pattern| Regex::new(pattern).map(drop)).map_err(|e| e.to_string())?;
            let key = home.to_string();
            if !homes.contains_key(&key) {
                let home = match home.as_str() {
                    Some(file) => serde_json::from_str(&dated(&beside(file)?)).map_err(|e| format!("{file}: {e}"))?,
                    None => home,
                };
                homes.insert(key.clone(), Rc::new(with_speakers(home).ok_or("its home is not an object")?));
            }
            let (last, speaker) = (say.pop().ok_or("it says nothing")?, area.as_deref().map(speaker));
            let case = Case::new(&last, &topic, &homes[&key], speaker.as_deref(), Expect::Patterns(label));
            Ok(Some(Case { earlier: say, ..case }))
        };
        cases.extend(read_line().map_err(|why| format!("line {}: {why}", index + 1))?);
    }
    Ok(cases)
}

/// `{day 2}` is the date in two days.
fn dated(text: &str) -> String {
    let today = jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::UTC).date();
    let date = |found: &Captures| today.saturating_add(found[1].parse::<i64>().unwrap_or(0).days()).to_string();
    Regex::new(r"\{day (\d{1,3})\}").map_or(text.into(), |day| day.replace_all(text, date).into())
}

fn speaker(area: &str) -> String {
    format!("speaker in {}", slug(area))
}

/// Each area gets a device for the speaker to stand by.
fn with_speakers(mut home: Value) -> Option<Value> {
    let device = |area: &Value| {
        let name = plain(&area["name"]);
        json!({"id": speaker(&name), "name": "Satellite", "area": area["id"].as_str().map_or(slug(&name), Into::into)})
    };
    let devices = items(&home["devices"]).iter().cloned().chain(items(&home["areas"]).iter().map(device)).collect();
    home.as_object_mut()?.insert("devices".into(), devices);
    Some(home)
}

impl Label {
    pub(super) fn expects_a_change(&self) -> bool {
        !self.changed.is_empty()
    }

    fn patterns(&self) -> impl Iterator<Item = &str> {
        let values = self.changed.values().flat_map(Fields::values).flat_map(items);
        let own = self.changed.keys().chain(&self.may_change).chain(&self.reply_has).chain(&self.reply_lacks);
        own.map(String::as_str).chain(values.filter_map(|value| value.as_str()?.strip_prefix('~')))
    }

    /// What was done wrong, and what was left undone.
    pub(super) fn compare(&self, before: &Snapshot, after: &Snapshot, reply: &Reply) -> (Vec<String>, Vec<String>) {
        let (before, after) = (things(before), things(after));
        let changed: Vec<_> = after.keys().filter(|id| before.get(*id) != after.get(*id)).collect();
        let holds = |id: &String, wanted: &Fields| {
            let read = |key| after[id].get(key).unwrap_or(&Value::Null);
            wanted.iter().all(|(key, want)| if want == "ran" { changed.contains(&id) } else { fits(want, read(key)) })
        };
        let is_met =
            |(pattern, wanted): &(&String, &Fields)| matching(pattern, after.keys()).iter().any(|id| holds(id, wanted));
        let unmet: Vec<_> = self.changed.iter().filter(|entry| !is_met(entry)).collect();
        let among_changed = |pattern: &String| matching(pattern, changed.iter().copied());
        let allowed: Vec<_> = self.changed.keys().chain(&self.may_change).flat_map(among_changed).collect();
        let astray: Vec<_> = unmet.iter().flat_map(|(pattern, _)| among_changed(pattern)).collect();
        let difference = |id: &&String| {
            let is_new =
                |(key, value): &(&String, &Value)| before.get(*id).and_then(|old| old.get(*key)) != Some(value);
            format!(
                "{id} became {}",
                after[*id].iter().filter(is_new).map(|(k, v)| (k.clone(), v.clone())).collect::<Value>()
            )
        };
        let wrong = changed.iter().filter(|id| !allowed.contains(id) || astray.contains(id)).map(difference).collect();

        let mut missed: Vec<_> = unmet.iter().map(|(id, wanted)| format!("expected {id} {}", json!(wanted))).collect();
        missed.extend((self.some_change && changed.is_empty()).then(|| "nothing changed".into()));
        let is_said = |pattern: &&String| finds(pattern, &reply.text);
        missed.extend(self.reply_has.iter().filter(|p| !is_said(p)).map(|p| format!("the reply lacks {p:?}")));
        missed.extend(self.reply_lacks.iter().filter(is_said).map(|p| format!("the reply has {p:?}")));
        if let Some(outcome) = reply.outcome {
            let is_allowed = self.outcome.as_ref().is_none_or(|allowed| allowed.contains(&json!(outcome)));
            let is_unanswered = outcome == Ending::NotUnderstood && !self.reply_has.is_empty();
            missed.extend((!is_allowed || is_unanswered).then(|| format!("it ended as {}", json!(outcome))));
        }
        (wrong, missed)
    }
}

/// Each entity but the groups, which only follow their members. A list is its items.
fn things(snapshot: &Snapshot) -> Things {
    let mut things = snapshot.entities.clone();
    things.retain(|id, fields| id.starts_with("scene.") || !fields.contains_key("entity_id"));
    things.values_mut().for_each(|fields| fields.retain(|key, _| !DERIVED.contains(&key.as_str())));
    for (name, fields) in &snapshot.hidden {
        if let Some((list, items)) = name.strip_prefix("items of ").zip(fields.get("state")) {
            things.insert(list.into(), Fields::from_iter([("items".into(), items.clone())]));
        }
    }
    things
}

fn matching<'a>(pattern: &str, ids: impl Iterator<Item = &'a String>) -> Vec<&'a String> {
    Regex::new(&format!("^(?:{pattern})$"))
        .map(|whole| ids.filter(|id| whole.is_match(id)).collect())
        .unwrap_or_default()
}

fn finds(pattern: &str, text: &str) -> bool {
    RegexBuilder::new(pattern).case_insensitive(true).build().is_ok_and(|pattern| pattern.is_match(text))
}

fn fits(want: &Value, got: &Value) -> bool {
    let (text, number) = (plain(got).replace(',', ", "), plain(got).parse::<f64>().ok());
    match want {
        Value::Array(any) => any.iter().any(|one| fits(one, got)),
        _ if got.is_null() => false,
        // A brightness is out of 255, and lands a little off.
        Value::Number(want) => (want.as_f64().zip(number))
            .is_some_and(|(want, got)| (got - want).abs() <= if want > 80.0 { 4.0 } else { 0.021 }),
        Value::String(want) => match (want.split_at_checked(1), number) {
            (Some((">", limit)), Some(got)) => limit.parse().is_ok_and(|limit| got > limit),
            (Some(("<", limit)), Some(got)) => limit.parse().is_ok_and(|limit| got < limit),
            (Some(("~", pattern)), _) => finds(pattern, &text),
            _ => want.eq_ignore_ascii_case(&plain(got)),
        },
        _ => want == got,
    }
}
