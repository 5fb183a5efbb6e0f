//! Reads the whole home. An entity whose exposure cannot be read counts as not exposed.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use futures_util::future::join_all;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Client, Fault, Shared, Socket, Status, contents, controls, copy, rest::REQUEST_WAIT, scripts, sentences, states,
    steps::texts,
};
use crate::{
    error::Error,
    home::{Area, AreaId, EntityId, Entry, Floor, Home, Layout, Locale, Scale, State},
    plan::Policy,
    turn::{Events, Part},
};

const ALIAS_BATCH: usize = 1000;
/// Beyond this many entities, one request for every state is cheaper than one each.
const FEW: usize = 8;

impl Client {
    pub(crate) fn unmatched(&self, policy: &Policy) -> Option<Error> {
        let ids = policy.unmatched(&self.home());
        let help = "correct or remove it; Home Assistant lists the ids under Settings > Devices & services > Entities";
        (!ids.is_empty()).then(|| Error::new(format!("no entity matches {}", ids.join(", ")), help))
    }

    /// Holds the ids in the safety settings against each whole reading of the home. Never returns.
    pub(crate) async fn report_unmatched(self, policy: Policy, events: Events) {
        let mut status = self.0.status.subscribe();
        status.mark_changed();
        while status.changed().await.is_ok() {
            if matches!(*status.borrow_and_update(), Status::Up { stale: false, .. }) {
                events.report(Part::Safety, self.unmatched(&policy));
            }
        }
    }
}

/// Returns whether Home Assistant has finished starting. `subscription` is replaced by one that fits the new home.
pub(super) async fn over_socket(
    shared: &Shared,
    socket: &Socket,
    subscription: &mut Option<Value>,
) -> Result<bool, Fault> {
    let config = socket.ask("get_config").await?;
    let mut layout = registries(socket, shared.rest.may_be_admin()).await?;
    let states = states::whole(socket.ask("get_states").await?)?;
    layout.contents.clone_from(&shared.home.borrow().layout.contents);
    layout.sentences.clone_from(&shared.home.borrow().layout.sentences);
    layout.reactions.clone_from(&shared.home.borrow().layout.reactions);
    let home = build(layout, states, locale(&config, shared), shared);

    // Some exposed entities have no state yet while Home Assistant starts.
    let mut watched: BTreeSet<_> =
        home.layout.entries.iter().filter(|(_, e)| e.exposed).map(|(id, _)| id.clone()).collect();
    watched.extend(crate::home::controls::ALL.map(EntityId::from));
    // Commands may be for its next rising or setting.
    watched.insert("sun.sun".into());
    // An edit to an automation shows in its state.
    watched.extend(home.in_domain("automation").iter().map(|automation| automation.id.clone()));
    let mut programs = Vec::new();
    for entity in home.entities().iter().filter(|entity| entity.exposed) {
        watched.extend(home.devices(&entity.id).into_iter().chain(entity.members()).chain([entity.id.clone()]));
        programs.extend((entity.domain() == "script").then(|| entity.id.clone()));
    }
    shared.home.send_replace(home);
    controls::note(shared);

    if let Some(id) = subscription.take() {
        socket.request(json!({"type": "unsubscribe_events", "subscription": id})).await?;
    }
    *subscription = Some(socket.request(json!({"type": "subscribe_entities", "entity_ids": watched})).await?);
    // The subscription's first states come before this answer.
    socket.ask("ping").await?;
    // Read now as well as before each use, so that over REST the copy shows what a script must not be run for.
    contents::read_all(shared, Some(socket.clone()), programs, REQUEST_WAIT).await;
    let started = config["state"] == "RUNNING";
    if started {
        copy::save(shared).await;
    }
    Ok(started)
}

async fn registries(socket: &Socket, admin: bool) -> Result<Layout, Fault> {
    let list = async |registry: &str| match socket.ask(&format!("config/{registry}_registry/list")).await? {
        Value::Array(rows) => Ok(rows),
        _ => Err(Fault::Rejected(format!("its {registry} registry is unreadable"))),
    };
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let floors = list("floor")
        .await?
        .into_iter()
        .filter_map(|row| Some((text(&row["floor_id"])?, Floor::deserialize(row).ok()?)))
        .collect();
    let (area_rows, device_rows) = (list("area").await?, list("device").await?);
    let labels_of = |row: &Value| texts(&row["labels"]).map(str::to_owned).collect::<Vec<_>>();
    let labels_by = |rows: &[Value], key: &str| -> HashMap<_, _> {
        rows.iter().filter_map(|row| Some((text(&row[key])?, labels_of(row)))).collect()
    };
    let (area_labels, device_labels) = (labels_by(&area_rows, "area_id"), labels_by(&device_rows, "id"));
    let areas = area_rows
        .into_iter()
        .filter_map(|row| Some((text(&row["area_id"])?.into(), Area::deserialize(row).ok()?)))
        .collect();
    let devices: HashMap<_, _> = (device_rows.iter())
        .filter_map(|row| Some((text(&row["id"])?, (text(&row["area_id"]), text(&row["parent_device_id"])))))
        .collect();
    let area_of = |device: &String| {
        let (own, parent) = devices.get(device)?;
        own.clone().or_else(|| devices.get(parent.as_ref()?)?.0.clone())
    };

    let mut entries = BTreeMap::<EntityId, Entry>::new();
    let rows = list("entity").await?;
    let scripts = scripts::read(socket, &rows).await?;
    for row in rows.iter().filter(|row| row["disabled_by"].is_null()) {
        let Some(id) = text(&row["entity_id"]).map(EntityId::from) else { continue };
        if let Some(relay) = text(&row["options"]["switch_as_x"]["entity_id"]) {
            entries.entry(relay.into()).or_default().wrapped_as = Some(id.clone());
        }
        let has_platform = matches!(id.domain(), "scene" | "light" | "cover" | "switch" | "button" | "media_player");
        let entry = entries.entry(id).or_default();
        entry.platform = text(&row["platform"]).filter(|_| has_platform);
        entry.has_category = row["entity_category"].is_string();
        entry.device = text(&row["device_id"]);
        entry.area = text(&row["area_id"]).or_else(|| area_of(entry.device.as_ref()?)).map(AreaId::from);
        let of_device = entry.device.as_ref().and_then(|device| device_labels.get(device));
        let of_area = entry.area.clone().and_then(|area| area_labels.get(&String::from(area)));
        entry.labels = of_device.into_iter().chain(of_area).flatten().cloned().chain(labels_of(row)).collect();
        entry.exposed = row["options"]["conversation"]["should_expose"] == true;
    }
    drop(rows);
    // Unexposed devices get their aliases too, so that the reply can say how to expose them. Sensors are too many.
    let named: Vec<_> =
        entries.iter().filter(|(id, e)| e.exposed || id.domain() != "sensor").map(|(id, _)| id.clone()).collect();
    for batch in named.chunks(ALIAS_BATCH) {
        let rows = socket.request(json!({"type": "config/entity_registry/get_entries", "entity_ids": batch})).await?;
        for id in batch {
            let aliases = rows[id.as_str()]["aliases"].as_array().into_iter().flatten().filter_map(text).collect();
            entries.entry(id.clone()).or_default().aliases = aliases;
        }
    }
    if admin {
        let listed = socket.ask("homeassistant/expose_entity/list").await?;
        for (id, assistants) in listed["exposed_entities"].as_object().into_iter().flatten() {
            entries.entry(id.as_str().into()).or_default().exposed = assistants["conversation"] == true;
        }
    }
    let mut layout = Layout { floors, areas, entries, scripts, ..Layout::default() };
    layout.devices = devices.keys().filter_map(|id| Some((id.clone(), area_of(id)?.into()))).collect();
    layout.room_devices =
        device_rows.iter().filter_map(|row| Some((text(&row["id"])?, super::rooms::mac_address(row)?))).collect();
    sentences::lend_devices(&mut layout);
    Ok(layout)
}

pub(super) async fn over_rest(shared: &Shared) -> Result<(), Fault> {
    let config = shared.rest.get("/api/config").await?;
    let states = states::whole(shared.rest.get("/api/states").await?)?;
    let layout = match copy::load(shared).await {
        Some(layout) => layout,
        None => areas_by_template(shared).await.unwrap_or_default(),
    };
    shared.home.send_replace(build(layout, states, locale(&config, shared), shared));
    controls::note(shared);
    if !exposure_over_rest(shared).await && !shared.home.borrow().entities().iter().any(|entity| entity.exposed) {
        tracing::warn!(
            "REST cannot read what is exposed; list entities in home_assistant.expose, or connect once over WebSocket"
        );
    }
    Ok(())
}

/// Asks Assist for the state of everything, which it answers for what is exposed to it. `false` if it cannot, as in an
/// older Home Assistant, and then exposure stays as it was last read.
pub(super) async fn exposure_over_rest(shared: &Shared) -> bool {
    let question = json!({"name": "HassGetState", "assistant": "conversation"});
    let answer = shared.rest.post("/api/intent/handle", &question, REQUEST_WAIT).await.unwrap_or_default();
    let Some(targets) = answer["data"]["success"].as_array().filter(|_| answer["response_type"] == "query_answer")
    else {
        return false;
    };
    let exposed: BTreeSet<_> = targets.iter().filter_map(|target| target["id"].as_str()).map(EntityId::from).collect();
    let mut has_changed = false;
    shared.home.send_modify(|home| {
        // What is not loaded yet is not in the answer, and keeps its exposure.
        for id in home.entities().iter().map(|entity| entity.id.clone()).collect::<Vec<_>>() {
            let is_exposed = exposed.contains(&id);
            if is_exposed != home.layout.entries.get(&id).is_some_and(|entry| entry.exposed) {
                home.layout.entries.entry(id).or_default().exposed = is_exposed;
                has_changed = true;
            }
        }
    });
    if has_changed {
        reindex(shared);
    }
    true
}

/// The only way to areas over REST, and it needs an admin.
async fn areas_by_template(shared: &Shared) -> Option<Layout> {
    const TEMPLATE: &str = "[{% for a in areas() %}\
        {{ [a, area_name(a), floor_id(a), floor_name(a), area_entities(a)] | to_json }}{{ '' if loop.last else ',' }}\
        {% endfor %}]";
    type Row = (AreaId, String, Option<String>, Option<String>, Vec<EntityId>);
    let body = json!({"template": TEMPLATE});
    let rows = shared.rest.as_admin(shared.rest.post("/api/template", &body, REQUEST_WAIT)).await?;
    let mut layout = Layout::default();
    for (id, name, floor_id, floor_name, entities) in Vec::<Row>::deserialize(rows).ok()? {
        layout.floors.extend(floor_id.clone().zip(floor_name.map(|name| Floor { name, ..Floor::default() })));
        layout.entries.extend(entities.into_iter().map(|e| (e, Entry { area: Some(id.clone()), ..Entry::default() })));
        layout.areas.insert(id, Area { name, floor_id, ..Area::default() });
    }
    Some(layout)
}

pub(super) async fn states_over_rest(shared: &Shared) -> Result<(), Fault> {
    let states = states::whole(shared.rest.get("/api/states").await?)?;
    shared.home.send_modify(|home| {
        let mut reshaped = states.len() != home.entities().len();
        for (id, fresh) in &states {
            reshaped |= states::update(home, id, |state| state.clone_from(fresh));
        }
        if reshaped {
            rebuild(home, states, shared);
        }
    });
    controls::note(shared);
    Ok(())
}

pub(super) async fn some_states_over_rest(shared: &Shared, entities: &[EntityId]) {
    if entities.len() > FEW {
        let _ = states_over_rest(shared).await;
        return;
    }
    let fetch = async |id| shared.rest.get(&format!("/api/states/{id}")).await;
    let fetched = join_all(entities.iter().map(fetch)).await.into_iter().flatten().collect();
    let mut reshaped = false;
    for (id, fresh) in states::whole(fetched).unwrap_or_default() {
        shared.home.send_modify(|home| reshaped |= states::update(home, &id, |state| *state = fresh));
    }
    if reshaped {
        reindex(shared);
    }
}

pub(super) fn reindex(shared: &Shared) {
    shared.home.send_modify(|home| {
        let states = home.entities().iter().map(|entity| (entity.id.clone(), entity.state.clone())).collect();
        rebuild(home, states, shared);
    });
}

fn build(mut layout: Layout, states: Vec<(EntityId, State)>, locale: Locale, shared: &Shared) -> Home {
    layout.teach(shared.taught.borrow().clone());
    let mut home = Home::new(layout, states, locale, &shared.listed);
    (home.desks, home.lowered) = (shared.desks.borrow().clone(), shared.lowered.borrow().clone());
    for id in home.lowered.clone().keys() {
        states::update(&mut home, id, |_| {});
    }
    home
}

fn rebuild(home: &mut Home, states: Vec<(EntityId, State)>, shared: &Shared) {
    *home = build(std::mem::take(&mut home.layout), states, home.locale.clone(), shared);
}

/// It notes the version too, which comes in the same answer.
fn locale(config: &Value, shared: &Shared) -> Locale {
    shared.version.send_replace(config["version"].as_str().and_then(super::version::Version::parse));
    let scale = if config["unit_system"]["temperature"] == "°F" { Scale::Fahrenheit } else { Scale::Celsius };
    let time_zone = config["time_zone"].as_str().and_then(|name| TimeZone::get(name).ok());
    let (is_known, country) = (time_zone.is_some(), config["country"].as_str().map(Into::into));
    let locale = Locale { scale, time_zone: time_zone.unwrap_or_else(TimeZone::system), country };
    if is_known {
        super::time_zone::save(shared.copy.as_deref(), &locale);
    }
    locale
}
