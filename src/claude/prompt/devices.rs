//! One device in one line: what it is and can do, which rarely changes, and apart from that how it is now.

use jiff::{SignedDuration, ZonedDateTime};
use serde_json::Value;

use super::text::{clean, names};
use crate::{
    home::{Entity, Field, Home, Script, Takes},
    plan::{Reading, colour, services},
};

const RECENT: SignedDuration = SignedDuration::from_mins(15);
const MAX_ABILITIES_BYTES: usize = 1_200;
const MAX_VALUE_BYTES: usize = 100;
const MOST_CHOICES: usize = 20;

/// No other attribute is sent or read aloud: they also hold positions, pictures and access tokens.
pub(crate) const ATTRIBUTES: &[&str] = &[
    "brightness",
    "color_temp_kelvin",
    "rgb_color",
    "current_position",
    "current_tilt_position",
    "percentage",
    "preset_mode",
    "temperature",
    "target_temp_low",
    "target_temp_high",
    "current_temperature",
    "hvac_action",
    "fan_mode",
    "mode",
    "humidity",
    "current_humidity",
    "wind_speed",
    "volume_level",
    "is_volume_muted",
    "media_title",
    "media_artist",
    "source",
    "battery_level",
];

pub(super) fn description(entity: &Entity, home: &Home) -> String {
    let aliases = home.layout.entries.get(&entity.id).map_or(&[][..], |entry| &entry.aliases);
    let room = entity.area.as_ref().and_then(|id| home.area(id)).map_or("", |area| &area.name);
    let mut parts: Vec<_> = entity.class().map(str::to_owned).into_iter().collect();
    parts.extend(entity.is_group().then(|| "group".into()));
    match home.layout.scripts.get(&entity.id) {
        Some(script) => parts.extend(script_parts(script)),
        None => parts.extend(services::ALL.iter().filter_map(|service| ability(service, entity))),
    }
    let abilities = clean(&parts.join(", "), MAX_ABILITIES_BYTES);
    format!("{} | {} | {} | {abilities}", entity.id, names(&entity.name, aliases), clean(room, 60))
}

/// `None` for what it cannot do, and for what goes without saying.
fn ability(service: &services::Service, entity: &Entity) -> Option<String> {
    if !service.domains.split(' ').any(|domain| domain == entity.domain()) || !service.suits(entity) {
        return None;
    }
    let keys: Vec<_> = service.keys.iter().filter_map(|key| limits(key, entity)).collect();
    match keys.is_empty() {
        true if matches!(entity.domain(), "light" | "switch" | "scene" | "script" | "input_boolean") => None,
        true => Some(service.name.into()),
        false => Some(format!("{}({})", service.name, keys.join("; "))),
    }
}

fn limits(key: &str, entity: &Entity) -> Option<String> {
    let range = || services::range(key, entity).filter(|(min, max, _)| *min > f64::MIN && *max < f64::MAX);
    let ranged = || range().map(|(min, max, _)| format!("{key} {min} to {max}"));
    match key {
        "brightness_pct" => colour::dims(entity).then(|| key.into()),
        "rgb_color" => colour::shows_colours(entity).then(|| key.into()),
        "color_temp_kelvin" => ranged().filter(|_| colour::shows_whites(entity)),
        "temperature" => ranged().filter(|_| entity.supports(services::feature::TARGET_TEMPERATURE)),
        "target_temp_low" | "target_temp_high" => ranged().filter(|_| entity.supports(services::feature::TARGET_RANGE)),
        "humidity" | "value" => ranged(),
        _ => {
            let choices: Vec<_> = entity.state.list(services::choices_attribute(key)?).take(MOST_CHOICES).collect();
            (!choices.is_empty()).then(|| format!("{key}: {}", choices.join("/")))
        }
    }
}

fn script_parts(script: &Script) -> Vec<String> {
    let field = |(key, field): (&String, &Field)| {
        let takes = match &field.takes {
            Takes::Nothing => return None,
            Takes::Anything | Takes::Text => "text".into(),
            Takes::Number { min: Some(min), max: Some(max) } => format!("number {min} to {max}"),
            Takes::Number { .. } => "number".into(),
            Takes::Boolean => "boolean".into(),
            Takes::Choice(choices) => choices[..choices.len().min(MOST_CHOICES)].join("/"),
            Takes::Entity(domains) => format!("{} entity id", domains.join("/")),
            Takes::Date => "YYYY-MM-DD".into(),
            Takes::Time => "HH:MM".into(),
        };
        let (need, list) =
            (if field.required { "required" } else { "optional" }, if field.multiple { " list" } else { "" });
        Some(format!("field {key} ({need}{list}, {}): {}", takes.trim(), clean(&field.description, 120)))
    };
    let description = Some(clean(&script.description, 300)).filter(|text| !text.is_empty());
    description.into_iter().chain(script.fields.iter().filter_map(field)).collect()
}

pub(super) fn state(entity: &Entity, home: &Home, now: &ZonedDateTime) -> String {
    let state = &entity.state;
    let mut line = clean(&state.value, MAX_VALUE_BYTES);
    if let Some(unit) = state.text("unit_of_measurement") {
        line = format!("{line} {}", clean(unit, 20));
    }
    for (key, value) in state.attributes.iter().filter(|(key, _)| ATTRIBUTES.contains(&key.as_str())) {
        let shown = match value {
            Value::Null => continue,
            _ if key == "brightness" => format!("{}%", Reading::of(entity, Some(key)).number(home).unwrap_or_default()),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        line = format!("{line}, {key}={}", clean(&shown, MAX_VALUE_BYTES));
    }
    match minutes_since_change(entity, now) {
        Some(minutes) => format!("{line}, changed {minutes} min ago"),
        None => line,
    }
}

/// `None` unless it changed lately. Measurements change all the time, so they never count.
pub(super) fn minutes_since_change(entity: &Entity, now: &ZonedDateTime) -> Option<i64> {
    let age = now.timestamp().duration_since(entity.state.changed);
    (age <= RECENT && entity.state.text("unit_of_measurement").is_none()).then(|| age.as_mins().max(0))
}
