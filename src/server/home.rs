//! The home as voice sees it, and its controls. It must never name an entity that is not exposed.

use axum::{Json, extract::State};
use serde_json::{Value, json};

use super::Api;
use crate::home::{Entity, Home};

pub(super) async fn describe(State(api): State<Api>) -> Json<Value> {
    let home = api.assistant.hass().home();
    let mut areas: Vec<_> = home.layout.areas.iter().collect();
    areas.sort_by_cached_key(|(_, area)| area.name.to_lowercase());
    let mut entities: Vec<_> = home.entities().iter().filter(|entity| entity.exposed).collect();
    entities.sort_by_cached_key(|entity| entity.name.to_lowercase());
    let areas = areas.into_iter().map(|(id, area)| json!({"id": id, "name": area.name}));
    let entities = entities.into_iter().map(|it| json!({"id": it.id, "name": it.name, "area": area_of(it, &home)}));
    Json(json!({"areas": Value::from_iter(areas), "entities": Value::from_iter(entities),
        "time_zone": home.locale.time_zone.iana_name().unwrap_or("UTC")}))
}

pub(super) async fn controls(State(api): State<Api>) -> Json<Value> {
    let controls = api.assistant.hass().controls();
    Json(json!({"enabled": controls.enabled, "learning": controls.learning, "privacy": controls.privacy}))
}

pub(super) fn area_of<'a>(entity: &Entity, home: &'a Home) -> Option<&'a str> {
    Some(&home.area(entity.area.as_ref()?)?.name)
}
