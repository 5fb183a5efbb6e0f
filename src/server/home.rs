//! The home as voice sees it, its controls, and things to say in it. It must never name an entity that is not exposed.

use axum::{Json, extract::State};
use serde_json::{Value, json};

use super::Api;
use crate::{
    home::{Entity, Home},
    language::{self, Meaning, Situation},
    plan::{Action, Plan, Policy},
};

/// For each form. The bound keeps a large home as quick as a small one.
const MOST_TRIES: usize = 12;

/// Each topic's sentences, with the domain that each is about. `{}` is an entity's name, and `{area}` its area's.
const TOPICS: [(&str, &[(&str, &str)]); 8] = [
    (
        "Lights and switches",
        &[
            ("light", "Turn on the {}"),
            ("light", "Set the {} to 40 percent"),
            ("light", "Make the {} blue"),
            ("light", "Set the {} to warm white"),
            ("light", "Turn off the lights in the {area}"),
            ("switch", "Turn off the {}"),
            ("input_boolean", "Turn on {}"),
        ],
    ),
    (
        "Climate",
        &[
            ("climate", "Set the {} to 21 celsius"),
            ("climate", "Make the {area} a bit warmer"),
            ("fan", "Set the {} to medium"),
            ("humidifier", "Set the {} to 45 percent"),
            ("water_heater", "Turn on the {}"),
        ],
    ),
    (
        "Doors and covers",
        &[
            ("lock", "Lock the {}"),
            ("cover", "Close the {}"),
            ("cover", "Open the {} halfway"),
            ("valve", "Close the {}"),
            ("alarm_control_panel", "Arm the {}"),
        ],
    ),
    (
        "Media",
        &[
            ("media_player", "Pause the {}"),
            ("media_player", "Set the volume of the {} to 30"),
            ("media_player", "Play some jazz on the {}"),
        ],
    ),
    (
        "Scenes and chores",
        &[
            ("scene", "Activate {}"),
            ("script", "Run {}"),
            ("button", "Press the {}"),
            ("vacuum", "Start the {}"),
            ("lawn_mower", "Start the {}"),
            ("todo", "Add apples to the {}"),
        ],
    ),
    (
        "Questions",
        &[
            ("lock", "Is the {} locked?"),
            ("cover", "Is the {} open?"),
            ("light", "Which lights are on in the {area}?"),
            ("sensor", "What is the {}?"),
            ("person", "Where is {}?"),
            ("todo", "What's on the {}?"),
            ("weather", "Will it rain tomorrow?"),
            ("calendar", "What's on the calendar today?"),
        ],
    ),
    ("Later", &[("light", "Turn off the {} in ten minutes"), ("fan", "Turn on the {} for half an hour")]),
    ("Timers", &[("", "Set a pasta timer for 9 minutes"), ("", "How much time is left?"), ("", "Cancel the timer")]),
];

pub(super) async fn describe(State(api): State<Api>) -> Json<Value> {
    let home = api.assistant.hass().home();
    let mut areas: Vec<_> = home.layout.areas.iter().collect();
    areas.sort_by_cached_key(|(_, area)| area.name.to_lowercase());
    let mut entities: Vec<_> = home.entities().iter().filter(|entity| entity.exposed).collect();
    entities.sort_by_cached_key(|entity| entity.name.to_lowercase());
    let areas = areas.into_iter().map(|(id, area)| json!({"id": id, "name": area.name}));
    let entities = entities.into_iter().map(|it| json!({"id": it.id, "name": it.name, "area": area_of(it, &home)}));
    Json(json!({"areas": Value::from_iter(areas), "entities": Value::from_iter(entities)}))
}

pub(super) async fn controls(State(api): State<Api>) -> Json<Value> {
    let controls = api.assistant.hass().controls();
    Json(json!({"enabled": controls.enabled, "learning": controls.learning, "privacy": controls.privacy}))
}

pub(super) async fn suggest(State(api): State<Api>) -> Json<Value> {
    let mut topics = Vec::new();
    for (title, forms) in TOPICS {
        let mut sentences = Vec::new();
        for (turn, (domain, form)) in forms.iter().enumerate() {
            sentences.extend(sentence(domain, form, turn, &api.assistant.hass().home(), &api.policy));
            // Neither the home nor this thread is held for long.
            tokio::task::yield_now().await;
        }
        if !sentences.is_empty() {
            topics.push(json!({"title": title, "sentences": sentences}));
        }
    }
    Json(json!({"topics": topics}))
}

/// The first filling of `form` that the rules read as being about its entity. `turn` varies where the search starts.
fn sentence(domain: &str, form: &str, turn: usize, home: &Home, policy: &Policy) -> Option<String> {
    if domain.is_empty() {
        return plan(form, home, policy).map(|_| form.into());
    }
    let mut entities: Vec<_> = home.exposed(domain).filter(|entity| !entity.state.is_unavailable()).collect();
    let first = turn.checked_rem(entities.len())?;
    entities.rotate_left(first);
    entities.into_iter().take(MOST_TRIES).find_map(|entity| {
        let text = match form.contains("{area}") {
            true => form.replace("{area}", area_of(entity, home)?),
            false if entity.name.ends_with('s') => form.replace("Is the", "Are the").replace("{}", &entity.name),
            false => form.replace("{}", &entity.name),
        };
        let is_about_it = plan(&text, home, policy)?.steps.iter().all(|step| match &step.action {
            Action::Call(call) => !form.ends_with('?') && call.entities.contains(&entity.id),
            Action::Query(query) => form.ends_with('?') && query.entities().contains(&&entity.id),
            _ => false,
        });
        is_about_it.then_some(text)
    })
}

/// What the words would do from any room, if they are certain and allowed.
fn plan(text: &str, home: &Home, policy: &Policy) -> Option<Plan> {
    let situation = Situation { home, area: None, now: &home.now(), focus: &[], chosen: &[] };
    let Ok(Meaning::Do { plan, .. }) = language::read(text, &situation) else { return None };
    plan.check(home, policy).ok().map(|checked| checked.plan().clone())
}

fn area_of<'a>(entity: &Entity, home: &'a Home) -> Option<&'a str> {
    Some(&home.area(entity.area.as_ref()?)?.name)
}
