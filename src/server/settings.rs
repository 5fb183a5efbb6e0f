//! Shows the settings, takes changes, and tries sound devices. What may be set is for `config` to say.
//! No answer here holds a secret.

use std::{collections::BTreeMap, convert::Infallible, time::Duration};

use axum::{
    Json,
    body::Body,
    extract::{Query, State},
    http::{StatusCode, header},
    response::IntoResponse,
};
use futures_util::{StreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::{
    Api,
    body::Object,
    problem::{Answer, Problem},
};
use crate::{
    config::{Changes, Kind, Settable},
    error::Error,
    reconfigure::{self, Stage, blocking, sound},
    room::{LOCAL_ROOM, Name, key},
    turn::Part,
};

const LEVEL_EVERY: Duration = Duration::from_millis(125);
/// Five seconds of them.
const LEVELS: usize = 40;

static SOUND_TEST: Semaphore = Semaphore::const_new(1);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Which {
    room: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Speech {
    #[serde(default)]
    engine: String,
    language: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Tried {
    /// With none, the one in use.
    device: Option<String>,
}

pub(super) async fn show(State(api): State<Api>, Query(Which { room }): Query<Which>) -> Answer<Json<Value>> {
    let room = match room.filter(|room| key(room) != LOCAL_ROOM) {
        Some(room) => Name::try_from(room).map_err(|why| Problem::missing(why, "use a name from `rooms`"))?.0,
        None => LOCAL_ROOM.into(),
    };
    // First, so that what is shown as ready has been saved.
    let stage = api.editor.stage();
    let (sources, hass) = (api.editor.sources.clone(), api.assistant.hass());
    let now = blocking(move || sources.read()).await?;
    let mut settings = Vec::new();
    let chosen = api.rooms.named(&room).map(|room| api.rooms.adjustments.chosen(&room)).unwrap_or_default();
    for own in now.show(Settable::all(&room))? {
        let (choices, mut shown) = (reconfigure::choices(own.kind, hass).await?, json!(own));
        shown["choices"] = choices.map_or(Value::Null, offered);
        if let Some(value) = shown["name"].as_str().and_then(|name| chosen.get(name)) {
            (shown["value"], shown["source"]) = (value.clone(), "home_assistant".into());
        }
        settings.push(shown);
    }
    // Home Assistant's own satellites go by their areas.
    let areas = reconfigure::choices(Kind::Area, hass).await?.into_iter().flatten().map(|(name, _)| name);
    let listed: Vec<_> = now.config()?.rooms.besides(std::iter::empty()).cloned().collect();
    let names = listed.into_iter().chain(areas).chain(api.rooms.all().into_iter().map(|room| room.name));
    let rooms: BTreeMap<_, _> = names.flat_map(Name::try_from).map(|Name(name)| (key(&name), name)).collect();
    Ok(Json(json!({
        "stage": stage,
        "failure": api.editor.failure().filter(|_| stage == Stage::Ready).as_ref().map(problem),
        "problems": Value::from_iter(now.problems.iter().map(problem)),
        "edited": now.is_edited_since(&api.editor.at_start),
        "rooms": Vec::from_iter(rooms.into_values()),
        "settings": settings,
    })))
}

pub(super) async fn change(State(api): State<Api>, Object(changes): Object<Changes>) -> Answer<StatusCode> {
    let conflict = |what, help| Problem::new(StatusCode::CONFLICT, what, help);
    if api.dry_run {
        return Err(conflict("a dry run changes no setting", "start the bridge without --dry-run"));
    }
    match api.editor.clone().submit(changes, api.assistant.hass().clone()).await {
        Some(checked) => checked.map(|()| StatusCode::ACCEPTED).map_err(Problem::unusable),
        None => Err(conflict("another change is under way", "wait until it is done")),
    }
}

pub(super) async fn voices(State(api): State<Api>, Query(speech): Query<Speech>) -> Json<Value> {
    Json(json!({"voices": offered(api.assistant.hass().voices(&speech.engine, &speech.language).await)}))
}

pub(super) async fn try_speaker(State(api): State<Api>, Object(Tried { device }): Object<Tried>) -> Answer<StatusCode> {
    let _alone = alone()?;
    let settings = api.editor.audio("audio.output", device, api.assistant.hass()).await.map_err(Problem::unusable)?;
    sound::chime(&settings).await.map(|()| StatusCode::NO_CONTENT).map_err(Problem::unusable)
}

/// A line for each level.
pub(super) async fn try_microphone(
    State(api): State<Api>,
    Object(Tried { device }): Object<Tried>,
) -> Answer<impl IntoResponse> {
    let (alone, hass) = (alone()?, api.assistant.hass());
    if !hass.controls().enabled {
        return Err(Problem::unusable(Error::new("voice control is off", "switch it on in Home Assistant")));
    }
    if api.rooms.adjustments.is_muted(LOCAL_ROOM) {
        return Err(Problem::unusable(Error::new(
            "this room is muted",
            "turn off its device's Mute in Home Assistant",
        )));
    }
    // A card that the room has open cannot be opened again.
    let is_open = device.is_none() && api.events.health().get(&Part::Microphone) == Some(&None);
    let meter = match api.rooms.named(LOCAL_ROOM).filter(|_| is_open) {
        Some(room) => room.meter,
        None => {
            let settings = api.editor.audio("audio.input", device, hass).await.map_err(Problem::unusable)?;
            sound::meter(settings).await.map_err(Problem::unusable)?
        }
    };
    let levels = stream::unfold((meter, alone), |(meter, alone)| async move {
        tokio::time::sleep(LEVEL_EVERY).await;
        Some((Ok::<_, Infallible>(format!("{:.4}\n", meter.levels().unwrap_or_default().0)), (meter, alone)))
    });
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(levels.take(LEVELS))))
}

fn alone() -> Answer<SemaphorePermit<'static>> {
    SOUND_TEST.try_acquire().map_err(|_| Problem::busy("another sound test is running"))
}

fn offered(choices: Vec<(String, String)>) -> Value {
    choices.into_iter().map(|(value, label)| json!({"value": value, "label": label})).collect()
}

fn problem(error: &Error) -> Value {
    json!({"error": error.what, "help": error.help})
}
