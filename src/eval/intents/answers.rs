//! The intents that ask. The reply must give the facts of the labelled response, in words of its own.

use serde_json::Value;

use super::{Label, Trial, home::SPARE_ROOM};
use crate::eval::{
    case::plain,
    expect::{Says, mentions},
};

pub(super) fn set_up(label: &Label, Trial { home, expect, .. }: &mut Trial) -> Option<()> {
    let here = home.here.clone();
    for entity in label.listed("entities") {
        let (domain, name) = (entity["domain"].as_str()?, entity["name"].as_str()?);
        let (mut state, mut room) = (entity["state"].clone(), entity["area"].as_str());
        // The files give a thermostat its temperature as its state, and no room.
        if domain == "climate" {
            state = "heat".into();
            room = room.or(Some(if label.text("name").is_some() { SPARE_ROOM } else { &here }));
        }
        home.add(domain, name, room, &state, &entity["attributes"]);
    }
    if label.intent == "ClimateGetTemperature" {
        let room = if label.test["slots"].is_null() { SPARE_ROOM } else { &here };
        let decoy = serde_json::json!({"current_temperature": 33});
        home.add("climate", &format!("{room} Radiator"), Some(room), &"heat".into(), &decoy);
        expect.reply.push(Says::Not("33".into()));
    }
    expect.reply.extend(match label.intent {
        "GetCurrentTime" => vec![Says::TheTime],
        "GetCurrentDate" => vec![Says::TheDate],
        _ => Some(facts(label)).filter(|facts| !facts.is_empty())?,
    });
    Some(())
}

fn facts(label: &Label) -> Vec<Says> {
    let response = label.response();
    let words: Vec<_> = response.split([' ', ',']).collect();
    let has = |words: &str| Says::OneOf(vec![words.into()]);
    let name = |entity: &Value| plain(&entity["name"]);
    let entities = label.listed("entities");
    match (words.first().copied().unwrap_or_default(), label.text("state")) {
        (first @ ("Yes" | "No"), _) => vec![Says::First(first.into())],
        (count, Some(_)) if count.parse::<u32>().is_ok() => vec![Says::First(count.into())],
        // Which ones. A response that ends in "2 more" leaves out some that the reply may name.
        (_, Some(state)) => {
            let fact = |entity| match mentions(&response, &name(entity)) {
                true => Some(has(&name(entity))),
                false if words.contains(&"more") && entity["state"] == state => None,
                false => Some(Says::Not(name(entity))),
            };
            entities.iter().filter_map(fact).collect()
        }
        (_, None) => {
            let mut facts: Vec<_> = words.iter().filter(|word| word.parse::<f64>().is_ok()).map(|n| has(n)).collect();
            let subject = label.named_entity().or(entities.first());
            let in_words = subject.filter(|entity| entity["domain"] == "weather" || entity["domain"] == "person");
            let last = words.last().copied().unwrap_or_default();
            facts.extend(in_words.map(|entity| Says::OneOf(vec![plain(&entity["state"]), last.into()])));
            facts
        }
    }
}
