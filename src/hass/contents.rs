//! Reads what a scene or script does, for the safety policy. Whatever cannot be read is marked so, not left out.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::{StreamExt, stream};
use serde_json::{Map, Value, json};

use super::{Shared, Socket};
use crate::home::{AreaId, Entity, EntityId, Home, Touch, controls};

const AT_ONCE: usize = 16;

/// Follows scenes and scripts into those that they start, and writes all that it finds into the home.
pub(super) async fn read_all(shared: &Shared, socket: Option<Socket>, mut pending: Vec<EntityId>) {
    let mut seen = BTreeSet::new();
    while !pending.is_empty() {
        pending.retain(|id| matches!(id.domain(), "scene" | "script") && seen.insert(id.clone()));
        // What cannot be read now must not be vouched for by an older reading. REST has only that to go on.
        if socket.is_some() {
            shared.home.send_modify(|home| home.layout.contents.retain(|id, _| !pending.contains(id)));
        }
        let reads: Vec<_> = pending.iter().map(|id| read(shared, socket.as_ref(), id)).collect();
        let reads: Vec<_> = stream::iter(reads).buffered(AT_ONCE).collect().await;
        let found: BTreeMap<_, _> = pending.into_iter().zip(reads).filter_map(|(id, read)| Some((id, read?))).collect();
        pending = found.values().flatten().filter_map(|touch| touch.entity.clone()).collect();
        shared.home.send_modify(|home| home.layout.contents.extend(found));
    }
}

async fn read(shared: &Shared, socket: Option<&Socket>, id: &EntityId) -> Option<Vec<Touch>> {
    let rest = &shared.rest;
    if id.domain() == "scene" {
        let key = shared.home.borrow().entity(id)?.state.text("id").map(str::to_owned);
        let key: String = url::form_urlencoded::byte_serialize(key?.as_bytes()).collect();
        // With nothing read, the scene's list of members decides.
        let config = rest.as_admin(rest.get(&format!("/api/config/scene/config/{key}"))).await.unwrap_or_default();
        return Some(config["entities"].as_object().map(scene_touches).unwrap_or_default());
    }
    let config = match socket {
        Some(socket) if rest.may_be_admin() => {
            socket.request(json!({"type": "script/config", "entity_id": id})).await.ok().map(|mut r| r["config"].take())
        }
        Some(_) => None,
        None => rest.as_admin(rest.get(&format!("/api/config/script/config/{}", id.object()))).await,
    };
    let config = config.filter(|config| config.get("sequence").is_some());
    shared.home.send_modify(|home| {
        home.layout.scripts.get_mut(id).into_iter().for_each(|script| script.readable = config.is_some())
    });
    if let Some(config) = config {
        let mut touches = Vec::new();
        walk(&config["sequence"], &shared.home.borrow(), &mut touches);
        return Some(touches);
    }
    // With no admin, or behind a blueprint, only the targets show, and templated ones not at all.
    let related =
        socket?.request(json!({"type": "search/related", "item_type": "script", "item_id": id})).await.ok()?;
    let mut ids: Vec<_> =
        ["entity", "script", "scene"].iter().flat_map(|kind| texts(&related[kind])).map(EntityId::from).collect();
    // The areas and devices that it lists include those of the entities above, which are not targets themselves.
    let home = shared.home.borrow();
    let explained: Vec<_> = ids.iter().filter_map(|id| home.entity(id)).collect();
    let devices: Vec<_> =
        texts(&related["device"]).filter(|d| !explained.iter().any(|e| e.device.as_deref() == Some(d))).collect();
    let on_devices = |e: &&Entity| e.device.as_deref().is_some_and(|d| devices.contains(&d));
    let explained: Vec<_> = explained.into_iter().chain(home.entities().iter().filter(on_devices)).collect();
    let areas: Vec<_> = texts(&related["area"])
        .map(AreaId::from)
        .filter(|a| !explained.iter().any(|e| e.area.as_ref() == Some(a)))
        .collect();
    let inside = |e: &&Entity| on_devices(e) || e.area.as_ref().is_some_and(|area| areas.contains(area));
    ids.extend(home.entities().iter().filter(inside).map(|entity| entity.id.clone()));
    // With no target to be seen, or one by label or by floor, it may be aimed at anything.
    let by_floor = texts(&related["floor"]).any(|floor| {
        !texts(&related["area"])
            .any(|area| home.area(&area.into()).is_some_and(|area| area.floor_id.as_deref() == Some(floor)))
    });
    let hidden = ids.iter().all(|own| own == id) || by_floor || texts(&related["label"]).next().is_some();
    Some(
        ids.into_iter().map(Some).chain(hidden.then_some(None)).map(|entity| Touch { service: None, entity }).collect(),
    )
}

fn scene_touches(entities: &Map<String, Value>) -> Vec<Touch> {
    let touch = |(id, goal): (&String, &Value)| {
        let service = match goal.as_str().or(goal["state"].as_str()) {
            Some("locked") => Some("lock.lock"),
            Some("closed") if goal["current_position"].as_f64().is_none_or(|at| at == 0.0) => Some("cover.close_cover"),
            Some(state) if state.starts_with("armed_") => Some("alarm_control_panel.alarm_arm_away"),
            _ => None,
        };
        Touch { service: service.map(str::to_owned), entity: Some(id.as_str().into()) }
    };
    entities.iter().map(touch).collect()
}

fn walk(node: &Value, home: &Home, touches: &mut Vec<Touch>) {
    let step = match node {
        Value::Array(items) => return items.iter().for_each(|item| walk(item, home, touches)),
        Value::Object(step) => step,
        _ => return,
    };
    let named = ["action", "service", "service_template"].iter().find_map(|key| node[key].as_str());
    if let Some(name) = named {
        touches.extend(call_touches(node, name, home));
    } else if let Some(scene) = node["scene"].as_str() {
        touches.push(Touch { service: Some("scene.turn_on".into()), entity: Some(scene.into()) });
    } else if let (Some(domain), Some(kind), None, None) =
        (node["domain"].as_str(), node["type"].as_str(), step.get("condition"), step.get("trigger"))
    {
        let name = match (domain, kind) {
            ("cover", "close") => "close_cover".into(),
            ("alarm_control_panel", kind) => format!("alarm_{kind}"),
            (_, kind) => kind.into(),
        };
        let service = Some(format!("{domain}.{name}"));
        let target = json!({"device_id": node["device_id"]});
        touches.extend(targets(&target, home).into_iter().map(|entity| Touch { service: service.clone(), entity }));
    } else {
        step.values().for_each(|inner| walk(inner, home, touches));
    }
}

fn call_touches(step: &Value, name: &str, home: &Home) -> Vec<Touch> {
    let service = (!is_template(name)).then(|| name.to_owned());
    let places = [step, &step["target"], &step["data"], &step["data_template"]];
    let mut entities: Vec<_> = places.into_iter().flat_map(|place| targets(place, home)).collect();
    // Which others `all` covers is left open, but it is certain to cover the bridge's own controls.
    if places.iter().any(|place| place["entity_id"].as_str().is_some_and(|id| id.eq_ignore_ascii_case("all"))) {
        let reached = |id: &EntityId| name.split('.').next() == Some(id.domain());
        entities.extend(controls::ALL.into_iter().map(EntityId::from).filter(reached).map(Some));
    }
    match name.split_once('.') {
        Some(("scene", "apply" | "create")) => {
            return step["data"]["entities"]
                .as_object()
                .map_or(vec![Touch { service: None, entity: None }], scene_touches);
        }
        Some(("script", script)) if !["turn_on", "turn_off", "toggle", "reload"].contains(&script) => {
            entities.push(service.as_deref().map(EntityId::from));
        }
        // A message to a broker or a shell command acts on something that cannot be seen.
        Some((domain, _)) if entities.is_empty() && !matches!(domain, "homeassistant" | "script" | "scene") => {
            entities.push(None)
        }
        _ if service.is_none() && entities.is_empty() => entities.push(None),
        _ => {}
    }
    entities.into_iter().map(|entity| Touch { service: service.clone(), entity }).collect()
}

/// `None` stands for targets that cannot be known.
fn targets(place: &Value, home: &Home) -> Vec<Option<EntityId>> {
    let written = |key: &'static str| texts(&place[key]).flat_map(|ids| ids.split(',')).map(str::trim);
    let hidden = place.is_string()
        || place.get("label_id").is_some()
        || ["entity_id", "device_id", "area_id", "floor_id"].into_iter().flat_map(written).any(is_template);
    let mut found: Vec<_> = written("entity_id").map(|id| id.contains('.').then(|| id.to_lowercase().into())).collect();
    if ["device_id", "area_id", "floor_id"].iter().any(|key| place.get(key).is_some()) {
        let inside = |entity: &&Entity| {
            let floor = entity.area.as_ref().and_then(|id| home.area(id)?.floor_id.as_deref());
            written("device_id").any(|id| entity.device.as_deref() == Some(id))
                || written("area_id").any(|id| entity.area == Some(id.into()))
                || written("floor_id").any(|id| floor == Some(id))
        };
        found.extend(home.entities().iter().filter(inside).map(|entity| Some(entity.id.clone())));
    }
    found.extend(hidden.then_some(None));
    found
}

pub(super) fn texts(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().into_iter().flatten().chain([value]).filter_map(Value::as_str)
}

fn is_template(text: &str) -> bool {
    text.contains("{{") || text.contains("{%")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(sequence: Value, expected: &str) {
        let mut touches = Vec::new();
        walk(&sequence, &crate::home::fixture::home(), &mut touches);
        let show = |t: &Touch| {
            format!("{} {}", t.service.as_deref().unwrap_or("?"), t.entity.as_ref().map_or("?", EntityId::as_str))
        };
        assert_eq!(touches.iter().map(show).collect::<Vec<_>>().join(", "), expected);
    }

    #[test]
    fn every_way_to_write_a_target_is_seen() {
        check(
            json!([{"service": "lock.unlock", "entity_id": "lock.a, lock.b"}]),
            "lock.unlock lock.a, lock.unlock lock.b",
        );
        check(json!([{"action": "lock.unlock", "data": {"entity_id": "all"}}]), "lock.unlock ?");
        check(json!([{"action": "lock.unlock", "target": "{{ doors }}"}]), "lock.unlock ?");
        check(json!([{"action": "{{ what }}"}]), "? ?");
        check(
            json!([{"action": "script.other"}, {"scene": "scene.s"}]),
            "script.other script.other, scene.turn_on scene.s",
        );
        check(json!([{"action": "light.turn_on", "target": {"area_id": "porch"}}]), "light.turn_on light.porch_light");
        check(json!([{"action": "scene.apply", "data": {"entities": {"lock.a": "locked"}}}]), "lock.lock lock.a");
        let branch = json!([{"if": [{"condition": "state", "entity_id": "lock.a"}], "then": [{"action": "lock.open", "target": {"label_id": "x"}}]}]);
        check(branch, "lock.open ?");
    }
}
