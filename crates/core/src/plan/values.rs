//! The values in a call's data that no fixed list can vouch for: free text, and a script's own fields.
//! Nothing may carry a template or name an entity, except a field that is meant for one.

use jiff::civil::{Date, Time};
use serde_json::Value;

use super::{Call, Rejection, services};
use crate::home::{Entity, EntityId, Field, Home, Takes};

const MAX_LIST: usize = 20;

pub(super) fn is_script_start(call: &Call) -> bool {
    call.service == "script.turn_on"
}

/// For any call but a script's start. A choice needs no look, since the device itself lists it.
pub(super) fn admit_text(call: &Call, home: &Home) -> Result<(), Rejection> {
    let mut free =
        call.data.iter().filter(|(key, _)| services::choices_attribute(key).is_none() && !names_players(key));
    match free.find(|(_, value)| items(value).iter().filter_map(Value::as_str).any(|text| !is_plain(text, home))) {
        Some(_) => Err(Rejection::Because("I can't pass on a template or an entity id as text.")),
        None => Ok(()),
    }
}

fn names_players(key: &str) -> bool {
    matches!(key, "source_player" | "group_members")
}

/// The other players that music is taken from, or shared with.
pub(super) fn players(call: &Call) -> impl Iterator<Item = EntityId> {
    let named = call.data.iter().filter(|(key, _)| names_players(key) && !is_script_start(call));
    named.flat_map(|(_, value)| items(value)).filter_map(Value::as_str).map(EntityId::from)
}

/// They change too, so each must be an exposed player that can take part.
pub(super) fn admit_players(call: &Call, entity: &Entity, home: &Home) -> Result<(), Rejection> {
    for id in players(call) {
        let other = home.entity(&id).filter(|other| other.domain() == "media_player" && other.id != entity.id);
        let other = other.ok_or_else(|| Rejection::NotAllowed { what: id.to_string() })?;
        if !other.exposed {
            return Err(Rejection::NotExposed { entity: id });
        }
        if let Some(service) = services::Service::find(call.domain(), call.name()).filter(|own| !own.suits(other)) {
            return Err(services::unsupported(other, service.ability));
        }
    }
    Ok(())
}

pub(super) fn admit_fields(call: &Call, script: &Entity, home: &Home) -> Result<(), Rejection> {
    if script.domain() != "script" {
        return Err(Rejection::NotAllowed { what: call.service.clone() });
    }
    let fields = home.layout.scripts.get(&script.id).map(|script| &script.fields);
    for (key, value) in &call.data {
        let field = fields.and_then(|fields| fields.get(key)).ok_or(Rejection::NotAllowed { what: key.clone() })?;
        let values = if field.multiple { items(value) } else { std::slice::from_ref(value) };
        if !(1..=MAX_LIST).contains(&values.len()) || !values.iter().all(|value| fits(value, field, home)) {
            return Err(services::unsupported(script, &format!("take that as its {}", key.replace('_', " "))));
        }
    }
    match fields.into_iter().flatten().find(|(key, field)| field.required && !call.data.contains_key(*key)) {
        Some((key, _)) => Err(services::unsupported(script, &format!("run without its {}", key.replace('_', " ")))),
        None => Ok(()),
    }
}

/// The texts that a script is handed, some of which may be entity ids.
pub(super) fn handed(call: &Call) -> impl Iterator<Item = &str> {
    call.data.values().filter(|_| is_script_start(call)).flat_map(items).filter_map(Value::as_str)
}

fn fits(value: &Value, field: &Field, home: &Home) -> bool {
    match (&field.takes, value) {
        (Takes::Anything | Takes::Boolean, Value::Bool(_)) | (Takes::Anything, Value::Number(_)) => true,
        (Takes::Number { min, max }, Value::Number(number)) => {
            number.as_f64().is_some_and(|n| (min.unwrap_or(f64::MIN)..=max.unwrap_or(f64::MAX)).contains(&n))
        }
        (Takes::Anything | Takes::Text, Value::String(text)) => {
            text.chars().count() <= services::MAX_TEXT && is_plain(text, home)
        }
        (Takes::Choice(choices), Value::String(text)) => choices.contains(text),
        (Takes::Entity(domains), Value::String(id)) => home.entity(&id.as_str().into()).is_some_and(|entity| {
            entity.exposed && (domains.is_empty() || domains.iter().any(|domain| domain == entity.domain()))
        }),
        (Takes::Date, Value::String(text)) => text.len() == 10 && text.parse::<Date>().is_ok(),
        (Takes::Time, Value::String(text)) => text.len() <= 8 && text.parse::<Time>().is_ok(),
        _ => false,
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn is_plain(text: &str, home: &Home) -> bool {
    let lower = text.to_lowercase();
    let mut words = lower.split(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '.'));
    !["{{", "{%", "{#"].iter().any(|opening| text.contains(opening))
        && !words.any(|word| home.entity(&EntityId::from(word.trim_matches('.'))).is_some())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{
        home::{Script, Touch, fixture},
        plan::{Action, Checked, Plan, Policy},
    };

    fn verdict(takes: Takes, value: Value, readable: bool) -> &'static str {
        let mut home = fixture::home();
        let fields = [("what".to_owned(), Field { takes, required: true, ..Field::default() })].into();
        home.layout.scripts.insert("script.night".into(), Script { fields, ..Script::default() });
        home.layout.contents.insert("script.night".into(), Vec::from_iter((!readable).then_some(Touch::UNSEEN)));
        let call = Call::on(&"script.night".into(), "turn_on");
        let call = if value.is_null() { call } else { call.with("what", value) };
        match Plan::of([Action::Call(call)]).check(&home, &Policy::default()) {
            Ok(Checked::Ready(_)) => "runs",
            Ok(Checked::NeedsYes(_)) => "asks",
            Err(_) => "refused",
        }
    }

    #[track_caller]
    fn check(takes: Takes, value: Value, expected: &str) {
        assert_eq!(verdict(takes, value, true), expected);
    }

    #[test]
    fn a_field_takes_only_what_it_is_for() {
        let number = || Takes::Number { min: Some(1.0), max: Some(5.0) };
        check(number(), json!(5), "runs");
        check(number(), json!(6), "refused");
        check(number(), json!("5"), "refused");
        check(number(), json!([1, 2]), "refused");
        check(number(), Value::Null, "refused");
        check(Takes::Text, json!("See example.com."), "runs");
        check(Takes::Text, json!("{{ states }}"), "refused");
        check(Takes::Anything, json!("x,LOCK.front"), "refused");
        check(Takes::Choice(vec!["a".into()]), json!("b"), "refused");
        check(Takes::Time, json!("07:30"), "runs");
        check(Takes::Date, json!("2026-02-30"), "refused");
        check(Takes::Nothing, json!("kitchen"), "refused");
        check(Takes::Entity(vec![]), json!("light.counter"), "runs");
        check(Takes::Entity(vec![]), json!("light.oven_light"), "refused");
        check(Takes::Entity(vec!["fan".into()]), json!("light.counter"), "refused");
    }

    #[test]
    fn a_value_that_could_open_the_house_needs_a_yes() {
        check(Takes::Entity(vec![]), json!("lock.front"), "asks");
        assert_eq!(verdict(Takes::Text, json!("front"), false), "asks");
    }
}
