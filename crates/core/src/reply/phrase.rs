//! Names, lists, numbers, units and times, as they are said aloud.

use std::{
    collections::{BTreeSet, HashSet},
    time::Duration,
};

use jiff::{Timestamp, ZonedDateTime};

use super::book;
use crate::home::{AreaId, Entity, EntityId, Home, words};

/// More names than this are summed up.
const MOST_NAMED: usize = 4;

pub(super) struct Subject {
    pub(super) text: String,
    pub(super) plural: bool,
}

impl Subject {
    /// "the porch light is on"
    pub(super) fn is(&self, what: &str) -> String {
        if self.plural { say!("fact.are", names = self.text, what) } else { say!("fact.is", name = self.text, what) }
    }
}

/// With its room, if another of its kind has the same name.
pub fn name(id: &EntityId, home: &Home) -> String {
    let has_twin = |entity: &&Entity| {
        home.exposed(id.domain()).any(|other| other.name == entity.name && other.area != entity.area)
    };
    match home.entity(id).filter(has_twin).and_then(|entity| entity.area.as_ref()) {
        Some(room) => say!("name.in_room", name = bare_name(id, home), room = area(room, home)),
        None => bare_name(id, home),
    }
}

/// "the porch light", "Ada's lamp", "Movie Mode"
pub(super) fn bare_name(id: &EntityId, home: &Home) -> String {
    let Some(entity) = home.entity(id) else { return say!("name.the", name = id.object().replace('_', " ")) };
    match id.domain() {
        "person" | "scene" | "script" | "device_tracker" => entity.name.clone(),
        "todo" if !entity.has_word("list") => say!("name.list", name = with_article(&entity.name)),
        "calendar" if !entity.has_word("calendar") => say!("name.calendar", name = with_article(&entity.name)),
        // It is named only after its room.
        "light" | "fan" | "media_player" | "climate" | "switch" if is_named_after_its_room(entity, home) => {
            format!("{} {}", with_article(&entity.name), noun(entity))
        }
        // "The dishwasher running is not running" would say it twice.
        "binary_sensor" => with_article(entity.name.strip_suffix(" Running").unwrap_or(&entity.name)),
        _ => with_article(&entity.name),
    }
}

/// By the whole of the room's name, or by its end: "Porch" on the Front Porch.
fn is_named_after_its_room(entity: &Entity, home: &Home) -> bool {
    let room = entity.area.as_ref().and_then(|area| home.area(area)).map(|area| words::stems(&area.name));
    let is_so = |name: &Vec<String>| {
        home.names.place(&name.join(" ")).is_some() || room.is_some_and(|room| room.ends_with(name))
    };
    entity.spoken.first().is_some_and(is_so)
}

/// What it is, in a word.
pub(super) fn noun(entity: &Entity) -> &str {
    let key = entity.class().filter(|class| *class == "tv").unwrap_or(entity.domain());
    book::get("noun", key).unwrap_or(key)
}

/// One speaker that is listed twice is named once.
fn distinct(ids: &[EntityId], home: &Home) -> Vec<EntityId> {
    let mut seen = HashSet::new();
    let is_new = |id: &&EntityId| match home.entity(id).filter(|_| id.domain() == "media_player") {
        Some(player) => seen.insert((&player.name, &player.area)),
        None => true,
    };
    ids.iter().filter(is_new).cloned().collect()
}

pub(super) fn area(id: &AreaId, home: &Home) -> String {
    with_article(home.area(id).map_or("room", |area| &area.name))
}

pub(super) fn with_article(name: &str) -> String {
    let owner = |word: &str| word.ends_with("'s") || word.ends_with("’s");
    let lower = |word: &str| {
        // Acronyms and owners keep their capitals, since an engine may say them otherwise without.
        if word.split('-').any(|part| part.chars().skip(1).any(char::is_uppercase)) || owner(word) {
            word.to_owned()
        } else {
            word.to_lowercase()
        }
    };
    let text = name.replace('_', " ").split_whitespace().map(lower).collect::<Vec<_>>().join(" ");
    let first = text.split(' ').next().unwrap_or_default();
    if owner(first) || matches!(first, "the" | "my" | "our") { text } else { say!("name.the", name = text) }
}

/// What to call these entities together: by name, by their room, or by their number.
pub(super) fn subject(ids: &[EntityId], home: &Home) -> Subject {
    let ids = &distinct(ids, home)[..];
    let [first, _, ..] = ids else {
        let text = ids.first().map_or(say!("name.nothing"), |id| name(id, home));
        let named_plural = ids.iter().all(|id| !matches!(id.domain(), "person" | "scene" | "script" | "sensor"));
        return Subject { plural: named_plural && ids.iter().any(|id| is_plural(&bare_name(id, home))), text };
    };
    let domain = first.domain();
    let kind = if ids.iter().all(|id| id.domain() == domain) { plural_noun(domain) } else { plural_noun("") };
    let is_mixed = kind == plural_noun("");
    let area_of = |id: &EntityId| home.entity(id).and_then(|entity| entity.area.as_ref());
    let whole_room = area_of(first).filter(|&room| {
        matches!(domain, "light" | "fan")
            && !is_mixed
            && ids.iter().all(|id| area_of(id) == Some(room))
            && home.exposed(domain).filter(|entity| entity.area.as_ref() == Some(room)).count() == ids.len()
    });
    let text = match whole_room {
        Some(room) => format!("{} {kind}", area(room, home)),
        None if ids.len() <= MOST_NAMED => list(ids.iter().map(|id| name(id, home)).collect(), "and"),
        None if is_mixed && ids.iter().any(|id| id.domain() == "light") => lights_and_others(ids, home),
        None if !is_mixed && home.exposed(domain).count() == ids.len() => say!("name.all", kind, count = ids.len()),
        None => format!("{} {kind}", ids.len()),
    };
    Subject { text, plural: true }
}

/// Whoever says "everything" expects the lights, and should hear what else that was.
fn lights_and_others(ids: &[EntityId], home: &Home) -> String {
    let (lights, others): (Vec<_>, Vec<_>) = ids.iter().cloned().partition(|id| id.domain() == "light");
    let lights = if lights.len() > 1 {
        format!("{} {}", lights.len(), plural_noun("light"))
    } else {
        subject(&lights, home).text
    };
    let others =
        others.iter().enumerate().map(|(at, id)| if at <= 2 * MOST_NAMED { name(id, home) } else { String::new() });
    summary([lights].into_iter().chain(others).collect(), 2 * MOST_NAMED)
}

/// Like `subject`, but a mere number of devices is followed by where they are.
pub(super) fn located(ids: &[EntityId], home: &Home) -> String {
    let text = subject(ids, home).text;
    let rooms: BTreeSet<_> = ids.iter().filter_map(|id| home.entity(id)?.area.as_ref()).collect();
    match rooms.len() {
        _ if !text.starts_with(|c: char| c.is_ascii_digit()) || text.contains(" and ") => text,
        0 => text,
        1..=MOST_NAMED => {
            say!("name.in_room", name = text, room = list(rooms.into_iter().map(|id| area(id, home)).collect(), "and"))
        }
        count => say!("name.in_rooms", text, count),
    }
}

fn is_plural(name: &str) -> bool {
    name.ends_with('s') && !["ss", "us", "os", "is", "'s"].iter().any(|end| name.ends_with(end))
}

/// Like `subject`, but it names some even of a long list, for when the names are the point.
pub(super) fn named(ids: &[EntityId], home: &Home) -> Subject {
    let ids = &distinct(ids, home)[..];
    match ids {
        [_] | [] => subject(ids, home),
        _ => Subject {
            text: summary(
                ids.iter()
                    .enumerate()
                    .map(|(at, id)| if at <= MOST_NAMED { name(id, home) } else { String::new() })
                    .collect(),
                MOST_NAMED,
            ),
            plural: true,
        },
    }
}

pub(super) fn summary(mut items: Vec<String>, most: usize) -> String {
    if items.len() > most + 1 {
        let more = items.split_off(most).len();
        items.push(say!("name.more", more));
    }
    list(items, "and")
}

fn plural_noun(domain: &str) -> &'static str {
    book::get("plural", domain).or_else(|| book::get("plural", "other")).unwrap_or_default()
}

/// `conjunction` is "and" or "or".
pub(super) fn list(mut items: Vec<String>, conjunction: &str) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() {
        last
    } else {
        book::fill(
            book::get("list", conjunction).unwrap_or_default(),
            &[("others", &items.join(", ")), ("last", &last)],
        )
    }
}

pub(super) fn sentence(text: String) -> String {
    let mut chars = text.chars();
    let start: String = chars.next().into_iter().flat_map(char::to_uppercase).collect();
    format!("{start}{}{}", chars.as_str(), if text.ends_with(['.', '?', '!']) { "" } else { "." })
}

pub(super) fn number(value: f64) -> String {
    let scale = if value.abs() < 10.0 { 100.0 } else { 10.0 };
    // Adding zero turns minus zero into zero.
    ((value * scale).round() / scale + 0.0).to_string()
}

pub(super) fn amount(value: f64, unit: &str) -> String {
    let spoken = book::get("unit", unit).unwrap_or(unit);
    let count = number(value);
    let singular = spoken.strip_suffix("s").filter(|_| count == "1").map(|one| one.replace("inche", "inch"));
    format!("{count} {}", singular.as_deref().unwrap_or(spoken)).trim_end().into()
}

pub(super) fn duration(length: Duration) -> String {
    let seconds = length.as_secs_f64().round() as u64;
    let parts = [(seconds / 86400, "d"), (seconds / 3600 % 24, "h"), (seconds / 60 % 60, "min"), (seconds % 60, "s")];
    let said: Vec<_> =
        parts.iter().filter(|(count, _)| *count > 0).map(|(count, unit)| amount(*count as f64, unit)).collect();
    if said.is_empty() { say!("time.none") } else { list(said, "and") }
}

pub(super) fn clock(time: &ZonedDateTime) -> String {
    time.strftime(&if time.minute() == 0 { say!("time.hour") } else { say!("time.clock") }).to_string()
}

pub(super) fn day(date: jiff::civil::Date, now: &ZonedDateTime) -> String {
    match (date - now.date()).get_days() {
        0 => say!("time.today"),
        1 => say!("time.tomorrow"),
        _ => date.strftime(&say!("time.weekday")).to_string(),
    }
}

/// "in 10 minutes", "at 7 PM", "tomorrow at 7 AM"
pub(super) fn when(due: Timestamp, now: &ZonedDateTime) -> String {
    let wait = Duration::try_from(due.duration_since(now.timestamp())).unwrap_or_default();
    // Half a second either way is the time that the turn itself took.
    let due = (due + Duration::from_millis(900)).to_zoned_datetime(now.time_zone().clone());
    let is_whole_minutes = matches!(wait.as_secs() % 60, 0 | 59);
    match (wait.as_secs(), due.date() == now.date()) {
        (..=5400, _) if due.second() > 1 || wait.as_secs() < 60 || is_whole_minutes => {
            say!("time.within", length = duration(wait))
        }
        (_, true) => say!("time.at", time = clock(&due)),
        (_, false) => say!("time.day_at", day = day(due.date(), now), time = clock(&due)),
    }
}
