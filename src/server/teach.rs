//! Missed sentences and lessons. Whether a lesson would work is for `assistant` to say.

use axum::{
    Json,
    extract::{Path, State},
    http::StatusCode,
};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::{
    Api,
    body::Object,
    problem::{Answer, Problem, SEE_DESCRIPTION},
};
use crate::{
    error::Error,
    home::{Lesson, Teaches, words},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Wanted {
    phrase: String,
    #[serde(default, deserialize_with = "not_null")]
    entity: Option<String>,
    #[serde(default, deserialize_with = "not_null")]
    area: Option<String>,
    #[serde(default, deserialize_with = "not_null")]
    means: Option<String>,
    #[serde(default, deserialize_with = "not_null")]
    replace: Option<bool>,
}

pub(super) async fn missed(State(api): State<Api>) -> Answer<Json<Value>> {
    let mut all = Vec::new();
    for missed in api.assistant.store().missed().await? {
        let mut shown = json!(missed);
        if let Some(command) = api.assistant.suggest_lesson(&missed.text) {
            shown["means"] = command.into();
        }
        all.push(shown);
    }
    Ok(Json(json!({"missed": all})))
}

pub(super) async fn list(State(api): State<Api>) -> Answer<Json<Value>> {
    let (lessons, mut all) = (api.assistant.store().lessons().await?, Vec::new());
    for lesson in &lessons {
        let mut shown = json!(lesson);
        let users: Vec<_> = lessons.iter().filter(|other| uses(other, lesson)).map(|other| &other.phrase).collect();
        if !users.is_empty() {
            shown["used_by"] = json!(users);
        }
        if let Some(fault) = api.assistant.fault_of(lesson) {
            shown["fault"] = fault.what.into();
        }
        all.push(shown);
        // There may be hundreds, and each is read by the rules.
        tokio::task::yield_now().await;
    }
    Ok(Json(json!({"lessons": all})))
}

/// Whether the command that a sentence stands for has a taught name in it.
fn uses(sentence: &Lesson, name: &Lesson) -> bool {
    let (Teaches::Means(command), Teaches::Entity(_) | Teaches::Area(_)) = (&sentence.teaches, &name.teaches) else {
        return false;
    };
    format!(" {} ", words::key(command)).contains(&format!(" {} ", words::key(&name.phrase)))
}

pub(super) async fn add(State(api): State<Api>, Object(wanted): Object<Wanted>) -> Answer<(StatusCode, Json<Lesson>)> {
    let teaches = match (wanted.entity, wanted.area, wanted.means) {
        (Some(entity), None, None) => Teaches::Entity(entity.into()),
        (None, Some(area), None) => Teaches::Area(area.into()),
        (None, None, Some(means)) => Teaches::Means(means),
        _ => return Err(Problem::bad("a lesson needs just one of `entity`, `area` and `means`", SEE_DESCRIPTION)),
    };
    let refuse = |error: Error| if error.exit_status() == 2 { Problem::unusable(error) } else { error.into() };
    if wanted.replace == Some(false)
        && let Some(what) = api.assistant.displaced_by(&wanted.phrase, &teaches).await.map_err(refuse)?
    {
        return Err(Problem::new(StatusCode::CONFLICT, what, "choose another phrase, or replace it"));
    }
    Ok((StatusCode::CREATED, Json(api.assistant.teach(&wanted.phrase, teaches).await.map_err(refuse)?)))
}

pub(super) async fn forget(State(api): State<Api>, Path(id): Path<i64>) -> Answer<StatusCode> {
    match api.assistant.forget_lesson(id).await? {
        true => Ok(StatusCode::NO_CONTENT),
        false => Err(Problem::missing("there is no such lesson", "/api/v1/lessons lists them")),
    }
}

fn not_null<'de, D: Deserializer<'de>, T: Deserialize<'de>>(field: D) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}
