//! Why nothing was done, in words that name the problem and, where there is one, the fix.

use super::{
    book,
    phrase::{self, amount, list, name, number, sentence},
};
use crate::{
    home::{EntityId, Home},
    phrase::Phrase,
    plan::{Missing, Rejection},
};

const MOST_CHOICES: usize = 4;

pub fn rejection(rejection: &Rejection, home: &Home) -> String {
    let one = |entity| phrase::subject(std::slice::from_ref(entity), home);
    sentence(match rejection {
        Rejection::NotUnderstood => {
            say!("refusal.not_understood")
        }
        Rejection::UnknownName { heard } => say!("refusal.unknown_name", heard),
        Rejection::NoneThere { kind, area: Some(area) } => {
            say!("refusal.none_in", kind, room = phrase::area(area, home))
        }
        Rejection::NoneThere { kind, area: None } => say!("refusal.none", kind),
        Rejection::Ambiguous { choices } => which(choices, home),
        Rejection::Missing(Missing::Length) => say!("which.length"),
        Rejection::Missing(Missing::Time) => say!("which.time"),
        Rejection::Missing(Missing::Value) => say!("which.value"),
        Rejection::Missing(Missing::Message) => say!("which.message"),
        Rejection::Missing(Missing::Colour) => say!("which.colour"),
        Rejection::Missing(Missing::Item) => say!("which.item"),
        Rejection::Missing(Missing::EventTitle) => say!("which.event_title"),
        Rejection::Missing(Missing::EventHour) => say!("which.event_hour"),
        Rejection::NotExposed { entity } => one(entity).is(&say!("refusal.not_exposed")),
        Rejection::Unavailable { entity } => one(entity).is(&say!("fact.unavailable")),
        Rejection::Unsupported { entity, ability } => say!("refusal.cannot", ability, name = name(entity, home)),
        Rejection::WrongKind { entity, ability } => say!("refusal.cannot", ability, name = name(entity, home)),
        Rejection::OutOfRange { entity, min, max, unit } => {
            say!("refusal.out_of_range", name = name(entity, home), min = number(*min), max = amount(*max, unit))
        }
        Rejection::NotAllowed { what } => {
            let what: String = what.chars().take(60).map(|c| if c.is_alphanumeric() { c } else { ' ' }).collect();
            say!("refusal.not_allowed", what)
        }
        Rejection::SeveralOpenings => Phrase::OneAtATime.english().into(),
        Rejection::TooLarge => say!("refusal.too_large"),
        Rejection::BadTime => say!("refusal.bad_time"),
        Rejection::Fixed(phrase) => phrase.english().into(),
        Rejection::Because(why) | Rejection::OutOfScope(why) => (*why).into(),
    })
}

/// Asks by name, or by room where the names do not tell them apart.
fn which(choices: &[EntityId], home: &Home) -> String {
    // In their own order, since the answer may be "the first one".
    let distinct = |mut items: Vec<String>| {
        let mut seen = std::collections::HashSet::new();
        items.retain(|item| seen.insert(item.clone()));
        items
    };
    let room = |id: &EntityId| home.entity(id)?.area.as_ref().map(|area| phrase::area(area, home));
    let names = distinct(choices.iter().map(|id| phrase::bare_name(id, home)).collect());
    let rooms = distinct(choices.iter().filter_map(room).collect());
    let all_placed = choices.iter().all(|id| room(id).is_some());
    let each = |name: &dyn Fn(&EntityId) -> Option<String>| {
        let names = distinct(choices.iter().filter_map(name).collect());
        Some(names).filter(|names| names.len() == choices.len())
    };
    let with_room = |id: &EntityId| Some(say!("name.in_room", name = phrase::bare_name(id, home), room = room(id)?));
    let with_noun = |id: &EntityId| Some(say!("name.the", name = phrase::noun(home.entity(id)?).replace('_', " ")));
    let ordinal = |id: &EntityId| {
        book::get("ordinal", &(1 + choices.iter().position(|own| own == id)?).to_string()).map(String::from)
    };
    let ask = |names| say!("which.one", choices = list(names, "or"));
    match (names.len(), rooms.len()) {
        (count, _) if count == choices.len() && count <= MOST_CHOICES => ask(names),
        (_, 2..=MOST_CHOICES) if all_placed => say!("which.room_of", rooms = list(rooms, "or")),
        _ if choices.len() <= MOST_CHOICES => {
            let told_apart =
                each(&|id| with_room(id).or(Some(phrase::bare_name(id, home)))).or_else(|| each(&with_noun));
            told_apart.map(ask).unwrap_or_else(|| {
                say!("which.same_name", count = choices.len(), question = ask(each(&ordinal).unwrap_or_default()))
            })
        }
        (_, 2..) => say!("which.room"),
        (count, _) if count > MOST_CHOICES => ask(names
            .into_iter()
            .take(MOST_CHOICES)
            .chain([say!("which.more", count = choices.len() - MOST_CHOICES)])
            .collect()),
        (2.., _) => ask(names),
        _ => say!("which.of_many", count = choices.len()),
    }
}
