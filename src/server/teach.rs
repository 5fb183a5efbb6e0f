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
use crate::home::{Lesson, Teaches};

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
    Ok(Json(json!({"lessons": api.assistant.store().lessons().await?})))
}

pub(super) async fn add(State(api): State<Api>, Object(wanted): Object<Wanted>) -> Answer<(StatusCode, Json<Lesson>)> {
    let teaches = match (wanted.entity, wanted.area, wanted.means) {
        (Some(entity), None, None) => Teaches::Entity(entity.into()),
        (None, Some(area), None) => Teaches::Area(area.into()),
        (None, None, Some(means)) => Teaches::Means(means),
        _ => return Err(Problem::bad("a lesson needs just one of `entity`, `area` and `means`", SEE_DESCRIPTION)),
    };
    match api.assistant.teach(&wanted.phrase, teaches).await {
        Ok(lesson) => Ok((StatusCode::CREATED, Json(lesson))),
        Err(error) if error.exit_status() == 2 => Err(Problem::unusable(error)),
        Err(error) => Err(error.into()),
    }
}

pub(super) async fn forget(State(api): State<Api>, Path(id): Path<i64>) -> Answer<StatusCode> {
    match api.assistant.forget_lesson(id).await? {
        true => Ok(StatusCode::NO_CONTENT),
        false => Err(Problem::missing("there is no such lesson", "/api/v1/lessons lists them")),
    }
}

fn not_null<'de, D: Deserializer<'de>>(field: D) -> Result<Option<String>, D::Error> {
    String::deserialize(field).map(Some)
}
