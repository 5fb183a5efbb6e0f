//! Why nothing was done, in words that name the problem and, where there is one, the fix.

use super::phrase::{self, amount, list, name, number, sentence};
use crate::{
    home::{EntityId, Home},
    plan::{Missing, Rejection},
};

const MOST_CHOICES: usize = 4;
const ORDINALS: [&str; MOST_CHOICES] = ["first", "second", "third", "fourth"];

pub fn rejection(rejection: &Rejection, home: &Home) -> String {
    sentence(match rejection {
        Rejection::NotUnderstood => {
            "Sorry, I didn't understand that. I can control the home and answer questions about it".into()
        }
        Rejection::UnknownName { heard } => format!("I can't find a device or room called {heard}"),
        Rejection::NoneThere { kind, area: Some(area) } => {
            format!("I can't find any {kind} in {}", phrase::area(area, home))
        }
        Rejection::NoneThere { kind, area: None } => format!("I can't find any {kind}"),
        Rejection::Ambiguous { choices } => which(choices, home),
        Rejection::Missing(Missing::Length) => "For how long?".into(),
        Rejection::Missing(Missing::Time) => "When?".into(),
        Rejection::Missing(Missing::Value) => "What should I set it to?".into(),
        Rejection::Missing(Missing::Colour) => "Which color?".into(),
        Rejection::NotExposed { entity } => format!(
            "{} exposed to me. In Home Assistant, expose it under Settings, Voice assistants, Expose",
            phrase::subject(std::slice::from_ref(entity), home).is("not"),
        ),
        Rejection::Unavailable { entity } => phrase::subject(std::slice::from_ref(entity), home).is("unavailable"),
        Rejection::Unsupported { entity, ability } => format!("{} can't {ability}", name(entity, home)),
        Rejection::WrongKind { entity, ability } => format!("{} can't {ability}", name(entity, home)),
        Rejection::OutOfRange { entity, min, max, unit } => {
            format!("{} can only be set between {} and {}", name(entity, home), number(*min), amount(*max, unit))
        }
        Rejection::NotAllowed { what } => {
            let what: String = what.chars().take(60).map(|c| if c.is_alphanumeric() { c } else { ' ' }).collect();
            format!("I'm not allowed to use {what}")
        }
        Rejection::SeveralOpenings => "To keep the house safe, I unlock or open only one thing at a time".into(),
        Rejection::TooLarge => "That is too much to do at once".into(),
        Rejection::BadTime => "I can only wait for between a second and a week".into(),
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
    let with_room = |id: &EntityId| Some(format!("{} in {}", phrase::bare_name(id, home), room(id)?));
    let with_noun = |id: &EntityId| Some(format!("the {}", phrase::noun(home.entity(id)?).replace('_', " ")));
    let ordinal = |id: &EntityId| Some(format!("the {}", ORDINALS.get(choices.iter().position(|own| own == id)?)?));
    let ask = |names| format!("Which one: {}?", list(names, "or"));
    match (names.len(), rooms.len()) {
        (count, _) if count == choices.len() && count <= MOST_CHOICES => ask(names),
        (_, 2..=MOST_CHOICES) if all_placed => format!("In which room: {}?", list(rooms, "or")),
        _ if choices.len() <= MOST_CHOICES => {
            let told_apart =
                each(&|id| with_room(id).or(Some(phrase::bare_name(id, home)))).or_else(|| each(&with_noun));
            told_apart.map(ask).unwrap_or_else(|| {
                format!("{} have the same name. {}", choices.len(), ask(each(&ordinal).unwrap_or_default()))
            })
        }
        (_, 2..) => "In which room?".into(),
        (count, _) if count > MOST_CHOICES => ask(names
            .into_iter()
            .take(MOST_CHOICES)
            .chain([format!("one of {} more", choices.len() - MOST_CHOICES)])
            .collect()),
        (2.., _) => ask(names),
        _ => format!("There are {} of those. Which one?", choices.len()),
    }
}
