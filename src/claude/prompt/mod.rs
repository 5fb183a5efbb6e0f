//! The body of a request. What rarely changes comes first, and is the same byte for byte until the home's shape
//! changes. It holds only text and exposed entities, and never grows past `MAX_BYTES`.

mod devices;
mod relevance;
#[cfg(test)]
pub(super) mod sample;
#[cfg(test)]
mod tests;
mod text;

use std::collections::BTreeMap;

use jiff::ZonedDateTime;
use serde_json::{Value, json};

use super::model::Model;
use crate::{
    home::{AreaId, Entity, Home},
    plan::services,
};
pub(super) use devices::ATTRIBUTES;
use text::{clean, lines_within, section};

const MAX_BYTES: usize = 47_000;
pub(super) const MAX_PREFERENCES_BYTES: usize = 2_000;
/// A home whose devices fit in this is described whole, in the cached part.
const CATALOGUE_BYTES: usize = 13_000;
const ROOMS_BYTES: usize = 3_000;
const DEVICES_BYTES: usize = 20_000;
const EARLIER_BYTES: usize = 3_000;
const NOTE_BYTES: usize = 3_000;
const SAID_BYTES: usize = 8_000;

/// What is the same for every request.
pub(crate) struct Brief {
    pub(super) model: Model,
    pub(super) language: String,
    pub(super) preferences: String,
}

#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub(crate) text: &'a str,
    pub(crate) home: &'a Home,
    pub(crate) area: Option<&'a AreaId>,
    pub(crate) now: &'a ZonedDateTime,
    /// Earlier sentences with their replies, oldest first.
    pub(crate) earlier: &'a [(String, String)],
    /// What Claude asked to see more of.
    pub(crate) search: &'a str,
    pub(crate) note: Option<&'a Note>,
}

/// Why Claude is asked again in the same turn.
pub(crate) enum Note {
    Problem { previous: String, problem: String },
    Results(String),
}

impl Brief {
    pub(crate) fn request(&self, question: &Question) -> String {
        let home = question.home;
        let catalogue = catalogue(home);
        let system = json!([
            {"type": "text", "text": instructions()},
            {"type": "text", "text": self.shape(home, catalogue.as_deref()), "cache_control": {"type": "ephemeral"}},
        ]);
        let schema: String = include_str!("schema.json").split_whitespace().collect();
        let frame = |message: &str| self.body(&system, &schema, message);
        let words = words(question);
        let room = DEVICES_BYTES.min(MAX_BYTES.saturating_sub(frame(&words).len() + 100));
        let line = |entity: &Entity| match catalogue {
            Some(_) => format!("{} | {}", entity.id, devices::state(entity, home, question.now)),
            None => format!("{} | {}", devices::description(entity, home), devices::state(entity, home, question.now)),
        };
        let listed = lines_within(relevance::ranked(question).into_iter().map(line), room);
        frame(&(section(if catalogue.is_some() { "states" } else { "some_devices" }, &listed) + &words))
    }

    /// `schema` is spliced in as text, because Claude writes properties in the order in which they stand.
    pub(super) fn body(&self, system: &Value, schema: &str, message: &str) -> String {
        let (name, messages) = (json!(self.model.name), json!([{"role": "user", "content": message}]));
        let (thinking, effort) = match self.model.can_skip_thinking() {
            true => (r#""thinking":{"type":"disabled"},"#, ""),
            false => ("", r#""effort":"low","#),
        };
        let output = format!(r#"{{{effort}"format":{{"type":"json_schema","schema":{schema}}}}}"#);
        format!(
            r#"{{"model":{name},"max_tokens":4096,{thinking}"output_config":{output},"system":{system},"messages":{messages}}}"#
        )
    }

    fn shape(&self, home: &Home, catalogue: Option<&str>) -> String {
        let rooms = home.layout.areas.iter().map(|(id, area)| {
            let floor = area.floor_id.as_ref().and_then(|id| home.layout.floors.get(id));
            let floor = floor.map(|floor| text::names(&floor.name, &floor.aliases)).unwrap_or_default();
            format!("{} | {} | {floor}", clean(&String::from(id.clone()), 60), text::names(&area.name, &area.aliases))
        });
        [
            section("language", &self.language),
            section("temperature_unit", &format!("{:?}", home.locale.scale)),
            section("preferences", &clean(&self.preferences, MAX_PREFERENCES_BYTES)),
            section("rooms", &lines_within(rooms, ROOMS_BYTES)),
            catalogue.map_or_else(|| section("device_counts", &counts(home)), |all| section("devices", all)),
        ]
        .concat()
    }
}

fn instructions() -> String {
    let service = |service: &services::Service| {
        format!("{}.{} {}", service.domains.replace(' ', "|"), service.name, service.keys.join(" "))
            .trim_end()
            .to_owned()
    };
    let services: Vec<_> = services::ALL.iter().map(service).collect();
    format!("{}{}\nAttributes: {}", include_str!("instructions.txt"), services.join("\n"), ATTRIBUTES.join(" "))
}

fn exposed(home: &Home) -> impl Iterator<Item = &Entity> {
    home.entities().iter().filter(|entity| entity.exposed)
}

/// `None` for a home too large to be listed whole.
fn catalogue(home: &Home) -> Option<String> {
    let lines = lines_within(exposed(home).map(|entity| devices::description(entity, home)), CATALOGUE_BYTES);
    (lines.lines().count() == exposed(home).count()).then_some(lines)
}

fn counts(home: &Home) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    exposed(home).for_each(|entity| *counts.entry(entity.domain()).or_default() += 1);
    lines_within(counts.iter().map(|(domain, count)| format!("{domain} {count}")), ROOMS_BYTES)
}

/// The part of the message that is about this turn.
fn words(Question { text, home, area, now, earlier, search, note }: &Question) -> String {
    let turn = |(said, reply): &(String, String)| format!("said: {} | reply: {}", clean(said, 300), clean(reply, 300));
    let newest_first = lines_within(earlier.iter().rev().map(turn), EARLIER_BYTES);
    let note = match note {
        Some(Note::Problem { previous, problem }) => {
            section("previous", &clean(previous, NOTE_BYTES)) + &section("problem", &clean(problem, NOTE_BYTES / 2))
        }
        Some(Note::Results(results)) => section("results", &clean(results, NOTE_BYTES * 2)),
        None => String::new(),
    };
    [
        section("time", &now.strftime("%A %F %T").to_string()),
        section(
            "speaker_room",
            &area.and_then(|id| home.area(id)).map(|area| clean(&area.name, 60)).unwrap_or_default(),
        ),
        section("earlier", &newest_first.lines().rev().collect::<Vec<_>>().join("\n")),
        section("already_searched", &clean(search, 200)),
        note,
        section("said", &clean(text, SAID_BYTES)),
    ]
    .concat()
}
