//! Things to say in this home, in its language. A sentence is offered only if it has just been read as meant, and
//! could be carried out now. It must never name an entity that is not exposed.

use axum::{Json, extract::State};
use serde_json::{Value, json};

use super::{Api, home::area_of};
use crate::{
    home::{Entity, EntityId},
    plan::{Action, Step},
};

const EXAMPLES: &str = include_str!("examples.txt");
/// For each form. The bound keeps a large home as quick as a small one.
const MOST_TRIES: usize = 12;
/// Outside English, each try is a request to Home Assistant.
const MOST_TRIES_ABROAD: usize = 3;
/// A weather entity's daily, hourly and twice-daily forecasts.
const FORECASTS: [u64; 3] = [1, 2, 4];

/// A line of `examples.txt`, which describes the columns.
struct Example {
    topic: &'static str,
    needs: &'static str,
    form: &'static str,
}

fn examples(language: &str) -> impl Iterator<Item = Example> {
    EXAMPLES.lines().filter_map(move |line| match line.split(" | ").collect::<Vec<_>>()[..] {
        [own, topic, needs, form] if own == language => Some(Example { topic, needs, form }),
        _ => None,
    })
}

pub(super) async fn suggest(State(api): State<Api>) -> Json<Value> {
    let (hass, language) = (api.assistant.hass(), api.assistant.language());
    let obstacle = match () {
        () if !hass.synced() => Some("home_assistant_away"),
        () if !hass.controls().enabled => Some("switched_off"),
        () if examples(language).next().is_none() => Some("no_examples"),
        () => None,
    };
    if obstacle.is_some() {
        return Json(json!({"topics": [], "language": language, "obstacle": obstacle}));
    }
    // The store reports its own faults.
    let has_one_timer = api.assistant.store().timers(crate::clock::now()).await.is_ok_and(|timers| timers.len() == 1);
    let can_ring = !api.events.roster.audible(None, &hass.home()).is_empty();
    let mut topics: Vec<(&str, Vec<String>)> = Vec::new();
    for (turn, example) in examples(language).enumerate() {
        let sentence = match example.needs {
            "a timer" if !has_one_timer => None,
            "a speaker" if !can_ring => None,
            "nothing" | "a timer" | "a speaker" => {
                api.assistant.try_out(example.form).await.map(|_| example.form.into())
            }
            _ => about_a_device(&api, &example, turn).await,
        };
        match topics.last_mut() {
            Some((title, sentences)) if *title == example.topic => sentences.extend(sentence),
            _ => topics.push((example.topic, Vec::from_iter(sentence))),
        }
        // Neither the home nor this thread is held for long.
        tokio::task::yield_now().await;
    }
    topics.retain(|(_, sentences)| !sentences.is_empty());
    let topics = topics.into_iter().map(|(title, sentences)| json!({"title": title, "sentences": sentences}));
    let is_device =
        |entity: &Entity| entity.exposed && !entity.id.is_control() && !matches!(entity.domain(), "todo" | "weather");
    let obstacle = (!hass.home().entities().iter().any(is_device)).then_some("nothing_exposed");
    Json(json!({"topics": Value::from_iter(topics), "language": language, "obstacle": obstacle}))
}

/// The first filling of the form that is read as being about its entity. `turn` varies where the search starts.
async fn about_a_device(api: &Api, example: &Example, turn: usize) -> Option<String> {
    let is_question = example.form.ends_with('?');
    for (id, text) in fillings(api, example, turn) {
        let is_about_it = |step: &Step| match &step.action {
            Action::Call(call) => !is_question && call.entities.contains(&id),
            Action::Query(query) => is_question && query.entities().contains(&&id),
            Action::Alarm(action) => {
                action.command().is_some_and(|plan| plan.calls().all(|call| call.entities.contains(&id)))
            }
            _ => false,
        };
        let plan = api.assistant.try_out(&text).await;
        if plan.is_some_and(|plan| !plan.steps.is_empty() && plan.steps.iter().all(is_about_it)) {
            return Some(text);
        }
    }
    None
}

fn fillings(api: &Api, &Example { needs, form, .. }: &Example, turn: usize) -> Vec<(EntityId, String)> {
    let (home, (domain, state)) = (api.assistant.hass().home(), needs.split_once(' ').unwrap_or((needs, "")));
    let is_fit = |entity: &&Entity| match (domain, entity.state.value.as_str()) {
        (_, "unavailable" | "jammed") | ("sensor", "unknown") | ("media_player", "off" | "standby") => false,
        ("weather", _) => FORECASTS.into_iter().any(|forecast| entity.supports(forecast)),
        (_, own) => state.is_empty() || own == state,
    };
    let mut entities: Vec<_> = home.exposed(domain).filter(is_fit).collect();
    let first = turn.checked_rem(entities.len()).unwrap_or_default();
    entities.rotate_left(first);
    let fill = |entity: &Entity| {
        let text = match form.contains("{area}") {
            true => form.replace("{area}", area_of(entity, &home)?),
            false if entity.name.ends_with('s') => form.replace("Is the", "Are the").replace("{}", &entity.name),
            false => form.replace("{}", &entity.name),
        };
        Some((entity.id.clone(), text))
    };
    let most = if api.assistant.language() == "en" { MOST_TRIES } else { MOST_TRIES_ABROAD };
    entities.into_iter().filter_map(fill).take(most).collect()
}
