//! One step as Claude writes it, to a step of a `Plan`. Nothing is mended by a guess: what is unclear is refused.

use std::time::Duration;

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

use super::super::prompt::ATTRIBUTES;
use crate::{
    home::EntityId,
    plan::{
        Action, CalendarAsk, CalendarQuery, Call, Condition, Link, Query, Reading, Rejection, Step, Test, TimerAction,
        TimerChoice,
    },
};

const MAX_WORD_CHARS: usize = 60;
const MAX_ANNOUNCED_CHARS: usize = 255;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Written {
    #[serde(rename = "do")]
    action: String,
    entities: Vec<EntityId>,
    /// Pairs, because a strict schema cannot have open keys.
    #[serde(default)]
    data: Vec<Pair>,
    #[serde(default)]
    when: Vec<When>,
    id: Option<String>,
    #[serde(default)]
    after: Vec<After>,
    delay_seconds: Option<f64>,
}

#[derive(Deserialize)]
struct Pair {
    key: String,
    value: Value,
}

#[derive(Deserialize)]
struct When {
    of: String,
    entities: Vec<EntityId>,
    test: String,
    value: String,
    attribute: Option<String>,
}

#[derive(Deserialize)]
struct After {
    id: String,
    result: String,
}

pub(super) type Read<T> = Result<T, Rejection>;

impl Written {
    pub(super) fn read(self, said: &str) -> Read<Step> {
        let call = Call { service: self.action.to_lowercase(), entities: self.entities, data: Default::default() };
        let call = self.data.into_iter().fold(call, |call, Pair { key, value }| call.with(&key, value));
        let link = |After { id, result }| Ok(Link { step: word(&id), result: variant(&result)? });
        Ok(Step {
            wants_result: call.service == "bridge.ask_script",
            action: if call.domain() == "bridge" { own_action(call, said)? } else { Action::Call(call) },
            conditions: self.when.into_iter().map(When::read).collect::<Read<_>>()?,
            delay: self.delay_seconds.filter(|&seconds| seconds != 0.0).map(length).transpose()?,
            lasts: None,
            name: self.id.as_deref().map(word).filter(|name| !name.is_empty()),
            after: self.after.into_iter().map(link).collect::<Read<_>>()?,
        })
    }
}

impl When {
    fn read(self) -> Read<Condition> {
        let number = || self.value.trim().parse().ok().filter(|n: &f64| n.is_finite()).ok_or(not_allowed(&self.value));
        let test = match self.test.to_lowercase().as_str() {
            "is" => Test::Is(word(&self.value).to_lowercase()),
            "is_not" => Test::IsNot(word(&self.value).to_lowercase()),
            "above" => Test::Above(number()?),
            "below" => Test::Below(number()?),
            "equals" => Test::Equals(number()?),
            other => return Err(not_allowed(other)),
        };
        Ok(Condition {
            readings: readings(&self.entities, self.attribute.as_deref())?,
            test,
            quantifier: variant(&self.of)?,
        })
    }
}

fn own_action(call: Call, said: &str) -> Read<Action> {
    if let Some(action) = super::alarms::action(&call, said) {
        return action.map(Action::Alarm);
    }
    let count = |key, default| call.number(key).map_or(default, |n| n.clamp(0.0, 31.0) as u8);
    let one = || match call.entities.as_slice() {
        [entity] => Ok(entity.clone()),
        _ => Err(Rejection::Because("That step takes exactly one entity.")),
    };
    Ok(match call.name() {
        "ask_script" => Action::Call(Call { service: "script.turn_on".into(), ..call }),
        "read" => Action::Query(Query::Read(readings(&call.entities, call.text("attribute"))?)),
        "forecast" => Action::Query(super::enquiries::forecast(one()?, count("day", 0), &call)?),
        "since" if !call.entities.is_empty() => Action::Query(Query::Since(call.entities)),
        "calculate" | "convert" | "days_until" | "time_in" | "random" => {
            Action::Query(super::enquiries::reckon(&call)?)
        }
        "list" => Action::Query(Query::List(one()?)),
        "calendar" if !call.entities.is_empty() => Action::Query(Query::Calendar(calendar(call))),
        "announce" | "reply" => {
            let text = quoted(call.text("text").unwrap_or_default(), said)?;
            let rooms =
                call.data.get("rooms").map(|rooms| rooms.as_array().map_or(std::slice::from_ref(rooms), Vec::as_slice));
            let rooms: Vec<_> =
                rooms.into_iter().flatten().map(|room| word(room.as_str().unwrap_or_default()).into()).collect();
            match rooms.is_empty() {
                _ if call.name() == "reply" => Action::Reply(text),
                true => Action::Announce(text),
                false => Action::AnnounceIn(rooms, text),
            }
        }
        _ => Action::Timer(timer_action(call)?),
    })
}

fn calendar(call: Call) -> CalendarQuery {
    let about = call.text("about").map(word).filter(|about| !about.is_empty());
    let count = |key, default| call.number(key).map_or(default, |n| n.clamp(0.0, 366.0) as u16);
    let (asks, days) = if about.is_some() { (CalendarAsk::When, 366) } else { (CalendarAsk::What, 1) };
    let (day, days) = (count("day", 0), count("days", days).max(1));
    CalendarQuery { entities: call.entities, day, days, hours: None, about, asks }
}

fn timer_action(call: Call) -> Read<TimerAction> {
    let name = call.text("name").map(word).filter(|name| !name.is_empty());
    let all = call.data.get("all") == Some(&Value::Bool(true));
    let choice = TimerChoice { name: name.clone(), all, ..TimerChoice::default() };
    let seconds = call.number("seconds").unwrap_or(0.0);
    Ok(match call.name() {
        "start_timer" => TimerAction::Start { length: length(seconds)?, name },
        "add_to_timer" if seconds < 0.0 => TimerAction::Subtract(choice, length(-seconds)?),
        "add_to_timer" => TimerAction::Add(choice, length(seconds)?),
        "restart_timer" => TimerAction::Restart(choice, None),
        "resize_timer" => TimerAction::Resize(choice, length(seconds)?),
        "rename_timer" => {
            let new = call.text("new_name").map(word).filter(|name| !name.is_empty());
            TimerAction::Rename(choice, new.ok_or(Rejection::Because("That step needs the timer's new name."))?)
        }
        "cancel_timer" => TimerAction::Cancel(choice),
        "pause_timer" => TimerAction::Pause(choice),
        "resume_timer" => TimerAction::Resume(choice),
        "timer_status" => TimerAction::Status(choice),
        "list_delayed" => TimerAction::ListDelayed,
        "cancel_delayed" => TimerAction::CancelDelayed { entities: call.entities, all: true },
        _ => return Err(not_allowed(&call.service)),
    })
}

/// An announcement in Claude's own words could claim anything.
pub(super) fn quoted(text: &str, said: &str) -> Read<String> {
    let words = |text: &str| -> Vec<String> {
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    let (own, heard) = (words(text), words(said));
    // Chinese, Japanese and Thai put no spaces between words.
    let unspaced = |word: &str| word.chars().all(|c| c >= '\u{e00}');
    let was_said = |word: &String| heard.contains(word) || (unspaced(word) && said.contains(word));
    match !own.is_empty() && text.chars().count() <= MAX_ANNOUNCED_CHARS && own.iter().all(was_said) {
        true => Ok(text.replace(char::is_control, " ")),
        false => Err(Rejection::Because("I can only announce words that you said.")),
    }
}

fn readings(entities: &[EntityId], attribute: Option<&str>) -> Read<Vec<Reading>> {
    let attribute = attribute.filter(|name| !matches!(*name, "" | "state"));
    match attribute.filter(|name| !ATTRIBUTES.contains(name)) {
        Some(other) => Err(not_allowed(other)),
        None if entities.is_empty() => Err(Rejection::Because("That plan looks at a state without saying whose.")),
        None => Ok(entities
            .iter()
            .map(|id| Reading { entity: id.clone(), attribute: attribute.map(str::to_owned) })
            .collect()),
    }
}

pub(super) fn length(seconds: f64) -> Read<Duration> {
    Duration::try_from_secs_f64(seconds.round()).map_err(|_| Rejection::BadTime)
}

/// The API may change the letter case of an enum's value.
fn variant<T: DeserializeOwned>(name: &str) -> Read<T> {
    serde_json::from_value(name.to_lowercase().into()).map_err(|_| not_allowed(name))
}

fn word(text: &str) -> String {
    text.trim().chars().filter(|c| !c.is_control()).take(MAX_WORD_CHARS).collect()
}

pub(super) fn not_allowed(what: &str) -> Rejection {
    Rejection::NotAllowed { what: what.into() }
}
