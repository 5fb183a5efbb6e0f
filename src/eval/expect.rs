//! What a sentence should do, and the judgement of what it did. The bridge and Assist are judged alike,
//! by the home before and after and by the reply, never by their own account of their calls.

use std::{collections::BTreeSet, fmt};

use jiff::{Timestamp, ToSpan, tz::TimeZone};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{
    case::{Reply, Snapshot, Things, plain},
    conversations::Label,
};

/// Home Assistant works these out from other attributes.
pub(super) const DERIVED: [&str; 6] = ["color_mode", "hs_color", "xy_color", "is_closed", "is_opening", "is_closing"];
pub(super) const SECONDS_LEFT: &str = "seconds_left";
/// A timer runs on during the turn.
const TIMER_DRIFT: f64 = 10.0;

pub(super) type Fields = Map<String, Value>;

#[derive(Clone)]
pub(super) enum Expect {
    Exactly(Exactly),
    /// Something changes, and this holds for each entity that does, given its id and its fields before and after.
    Fitting(fn(&str, &Fields, &Fields) -> bool),
    Patterns(Label),
}

/// These changes and no other. The default is that no entity changes.
#[derive(Clone, Default)]
pub(super) struct Exactly {
    pub(super) changes: Vec<(String, String, Want)>,
    /// A thing and its field that may change; with no field, all of them may.
    pub(super) ignored: Vec<(String, Option<String>)>,
    pub(super) reply: Vec<Says>,
    pub(super) watches_hidden: bool,
}

#[derive(Clone)]
pub(super) enum Want {
    Is(Value),
    Between(f64, f64),
    Changed,
}

#[derive(Clone)]
pub(super) enum Says {
    NoError,
    OneOf(Vec<String>),
    Not(String),
    First(String),
    TheTime,
    TheDate,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Verdict {
    Right,
    /// Something expected was not done or not said.
    Missed,
    /// Something changed that should not have, or to the wrong value.
    Wrong,
    Unscored,
}

pub(super) struct Judgement {
    pub(super) verdict: Verdict,
    pub(super) differences: Vec<String>,
}

impl Expect {
    pub(super) fn expects_a_change(&self) -> bool {
        match self {
            Self::Exactly(exactly) => !exactly.changes.is_empty(),
            Self::Fitting(_) => true,
            Self::Patterns(label) => label.expects_a_change(),
        }
    }

    pub(super) fn judge(&self, before: &Snapshot, after: &Snapshot, reply: &Reply) -> Judgement {
        let both = |with_hidden| (comparable(before, with_hidden), comparable(after, with_hidden));
        let (wrong, missed) = match self {
            Self::Patterns(label) => label.compare(before, after, reply),
            Self::Exactly(exactly) => {
                let (before, after) = both(exactly.watches_hidden);
                exactly.compare(&before, &after, reply)
            }
            Self::Fitting(fits) => {
                let (before, after) = both(false);
                let changed = changes(&before, &after);
                let misfit = |id: &str| before.get(id).zip(after.get(id)).is_none_or(|(old, new)| !fits(id, old, new));
                let wrong = changed.iter().filter(|change| misfit(change.thing)).map(Change::to_string).collect();
                (wrong, changed.is_empty().then(|| "nothing changed".into()).into_iter().collect())
            }
        };
        let verdict = match (wrong.is_empty(), missed.is_empty()) {
            // A person would have said no to that guess.
            (false, _) if reply.took_a_yes => Verdict::Missed,
            (false, _) => Verdict::Wrong,
            (true, false) => Verdict::Missed,
            (true, true) => Verdict::Right,
        };
        Judgement { verdict, differences: [wrong, missed].concat() }
    }
}

impl Exactly {
    pub(super) fn want(&mut self, thing: &str, field: &str, want: Want) {
        self.changes.push((thing.into(), field.into(), want));
    }

    pub(super) fn ignore(&mut self, thing: &str, field: Option<&str>) {
        self.ignored.push((thing.into(), field.map(Into::into)));
    }

    /// What was done wrong, and what was left undone.
    fn compare(&self, before: &Things, after: &Things, reply: &Reply) -> (Vec<String>, Vec<String>) {
        let counts = |thing: &str, field: &str| {
            let ignores = |(id, name): &(String, Option<String>)| id == thing && name.iter().all(|name| name == field);
            !DERIVED.contains(&field) && !self.ignored.iter().any(ignores)
        };
        let expected = |thing, field| self.changes.iter().any(|(id, name, _)| id == thing && name == field);
        let mut stray = changes(before, after);
        stray.retain(|change| counts(change.thing, change.field) && !expected(change.thing, change.field));
        let (mut wrong, mut missed) = (stray.iter().map(Change::to_string).collect::<Vec<_>>(), Vec::new());

        for (thing, field, want) in self.changes.iter().filter(|(thing, field, _)| counts(thing, field)) {
            let (old, new) = (read(before, thing, field), read(after, thing, field));
            let (met, wanted) = match want {
                Want::Is(value) => (same(field, new, value), plain(value)),
                Want::Between(low, high) => {
                    (number(new).is_some_and(|new| (*low..=*high).contains(&new)), format!("{low} to {high}"))
                }
                Want::Changed => (!same(field, old, new), "a change".into()),
            };
            match (met, same(field, old, new)) {
                (true, _) => {}
                (false, true) => missed.push(format!("{thing} {field} stayed {}; expected {wanted}", plain(old))),
                (false, false) => wrong.push(format!("{}; expected {wanted}", Change { thing, field, old, new })),
            }
        }
        missed.extend(self.reply.iter().filter_map(|says| says.fault(reply)));
        (wrong, missed)
    }
}

impl Says {
    fn fault(&self, reply: &Reply) -> Option<String> {
        // The demo home's clock is on UTC, and may have ticked since the reply.
        let clock = |formats: &[&str]| {
            let moments = [0, 30].map(|ago| (Timestamp::now() - ago.seconds()).to_zoned_datetime(TimeZone::UTC));
            let said = |format: &&str| moments.clone().map(|moment| moment.strftime(format).to_string());
            Self::OneOf(formats.iter().flat_map(said).collect()).fault(reply)
        };
        match self {
            Self::NoError => reply.is_error.then(|| "the reply is an error".into()),
            Self::OneOf(options) => (!options.iter().any(|option| mentions(&reply.text, option)))
                .then(|| format!("the reply has none of {options:?}")),
            Self::Not(words) => mentions(&reply.text, words).then(|| format!("the reply has {words:?}")),
            Self::First(word) => {
                let first = reply.text.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
                (!first.eq_ignore_ascii_case(word)).then(|| format!("the reply does not begin with {word:?}"))
            }
            Self::TheTime => clock(&["%-I:%M %p", "%H:%M", "%-I %p"]),
            Self::TheDate => clock(&["%B %-d", "%B %-dst", "%B %-dnd", "%B %-drd", "%B %-dth"]),
        }
    }
}

/// Whether `text` has `words` as whole words, in any letter case.
pub(super) fn mentions(text: &str, words: &str) -> bool {
    let (text, words) = (text.to_lowercase(), words.to_lowercase());
    text.match_indices(&words).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric) && !text[at + words.len()..].starts_with(char::is_alphanumeric)
    })
}

struct Change<'a> {
    thing: &'a str,
    field: &'a str,
    old: &'a Value,
    new: &'a Value,
}

impl fmt::Display for Change<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} went from {} to {}", self.thing, self.field, plain(self.old), plain(self.new))
    }
}

fn changes<'a>(before: &'a Things, after: &'a Things) -> Vec<Change<'a>> {
    let differing = before.iter().chain(after).filter(|(thing, _)| before.get(*thing) != after.get(*thing));
    let fields: BTreeSet<_> = differing.flat_map(|(thing, own)| own.keys().map(move |field| (thing, field))).collect();
    let change = |(thing, field): (&'a String, &'a String)| Change {
        thing,
        field,
        old: read(before, thing, field),
        new: read(after, thing, field),
    };
    fields.into_iter().map(change).filter(|change| !same(change.field, change.old, change.new)).collect()
}

fn comparable(snapshot: &Snapshot, with_hidden: bool) -> Things {
    let mut things = snapshot.entities.clone();
    for fields in things.values_mut() {
        fields.retain(|name, _| !DERIVED.contains(&name.as_str()));
        if fields.get("is_volume_muted") == Some(&true.into()) {
            fields.insert("volume_level".into(), 0.into());
        }
        fields.remove("is_volume_muted");
    }
    things.extend(snapshot.hidden.clone().into_iter().filter(|_| with_hidden));
    things
}

fn read<'a>(things: &'a Things, thing: &str, field: &str) -> &'a Value {
    things.get(thing).and_then(|fields| fields.get(field)).unwrap_or(&Value::Null)
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok())
}

fn same(field: &str, a: &Value, b: &Value) -> bool {
    match (a, b, number(a).zip(number(b))) {
        _ if a == b => true,
        (_, _, Some((a, b))) => (a - b).abs() <= if field == SECONDS_LEFT { TIMER_DRIFT } else { 1e-9 },
        (Value::Array(a), Value::Array(b), _) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(field, a, b)),
        (Value::String(a), Value::String(b), _) => a.eq_ignore_ascii_case(b),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_wrong_value_or_a_stray_change_is_wrong_and_no_change_is_a_miss() {
        let mut exactly = Exactly::default();
        exactly.want("player", "volume_level", Want::Is(0.into()));
        exactly.ignore("player", Some("media_track"));
        let snapshot = |fields| serde_json::from_value(json!({"entities": {"player": fields}, "hidden": {}})).unwrap();
        let check = |after: Value, verdict| {
            let (before, reply) = (snapshot(json!({"volume_level": 0.5})), Reply::default());
            assert_eq!(Expect::Exactly(exactly.clone()).judge(&before, &snapshot(after), &reply).verdict, verdict);
        };
        check(json!({"volume_level": 0.0, "media_track": 2, "color_mode": "hs"}), Verdict::Right);
        check(json!({"volume_level": 0.5, "is_volume_muted": true}), Verdict::Right);
        check(json!({"volume_level": 0.5}), Verdict::Missed);
        check(json!({"volume_level": 0.1}), Verdict::Wrong);
        check(json!({"volume_level": 0, "state": "off"}), Verdict::Wrong);
    }

    #[test]
    fn an_answer_matches_whole_words() {
        assert!(mentions("No, it is at 95%.", "95") && mentions("No, it is at 95%.", "no"));
        assert!(!mentions("I know nothing of 950", "no") && !mentions("I know nothing of 950", "95"));
    }
}
