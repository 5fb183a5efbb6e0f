//! A description's floors, areas and entities, as Home Assistant's registries would hold them.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use serde_json::Value;

use super::device::Device;
use crate::{
    eval::case::{items, plain, slug},
    home::{Area, AreaId, Entry, Floor, Layout, Locale, Scale, Script},
};

const EXPOSED_CLASSES: [&str; 10] =
    ["door", "garage_door", "lock", "motion", "opening", "presence", "window", "humidity", "temperature", "aqi"];

pub(super) fn locale(description: &Value) -> Locale {
    let scale = if description["unit_system"] == "us_customary" { Scale::Fahrenheit } else { Scale::Celsius };
    let time_zone = description["time_zone"].as_str().and_then(|name| TimeZone::get(name).ok());
    Locale {
        scale,
        time_zone: time_zone.unwrap_or(TimeZone::UTC),
        country: description["country"].as_str().map(Into::into),
    }
}

/// Home Assistant's id for each area's id in the description.
pub(super) fn area_ids(description: &Value) -> BTreeMap<String, String> {
    let ids = |area: &Value| {
        let own = slug(&plain(&area["name"]));
        (area["id"].as_str().map_or(own.clone(), str::to_owned), own)
    };
    items(&description["areas"]).iter().map(ids).collect()
}

/// `devices` are in the order of the description's entities.
pub(super) fn layout(description: &Value, devices: &[Device]) -> Layout {
    let (mut layout, area_ids) = (Layout::default(), area_ids(description));
    let aliases = |thing: &Value| items(&thing["aliases"]).iter().map(plain).collect::<Vec<_>>();
    let area_of = |thing: &Value| area_ids.get(thing["area"].as_str()?).map(AreaId::from);
    for floor in items(&description["floors"]) {
        let name = plain(&floor["name"]);
        layout.floors.insert(slug(&name), Floor { name, aliases: aliases(floor), level: floor["level"].as_i64() });
    }
    for area in items(&description["areas"]) {
        let (name, floor) = (plain(&area["name"]), area["floor"].as_str());
        if let Some(floor) = floor {
            layout.floors.entry(slug(floor)).or_insert(Floor { name: floor.into(), ..Floor::default() });
        }
        let area = Area { name, aliases: aliases(area), floor_id: floor.map(slug), ..Area::default() };
        layout.areas.insert(slug(&area.name).into(), area);
    }
    let placed = |device: &Value| Some((plain(&device["id"]), area_of(device)?));
    layout.devices = items(&description["devices"]).iter().filter_map(placed).collect();
    for (entity, simulated) in items(&description["entities"]).iter().zip(devices) {
        let device = entity["device"].as_str().map(str::to_owned);
        let class = simulated.attributes.get("device_class").map(plain).unwrap_or_default();
        let is_usual = simulated.domain().is_exposed
            || (simulated.id.domain().ends_with("sensor") && EXPOSED_CLASSES.contains(&class.as_str()));
        let entry = Entry {
            aliases: aliases(entity),
            area: area_of(entity).or_else(|| layout.devices.get(device.as_ref()?).cloned()),
            exposed: entity["exposed"].as_bool().unwrap_or(is_usual || description["expose_all"] == true),
            device,
            ..Entry::default()
        };
        if simulated.id.domain() == "script" {
            let (service, (description, fields)) = (simulated.id.object().into(), Default::default());
            layout.scripts.insert(simulated.id.clone(), Script { service, description, fields });
        }
        layout.entries.insert(simulated.id.clone(), entry);
    }
    layout
}
