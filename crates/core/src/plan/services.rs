//! The allow-list: every service that may be sent, the feature it needs, and the data it takes.
//! Toggles, `homeassistant.turn_*` and `scene.apply` are absent on purpose: their effect cannot be checked first.

use serde_json::Value;

use super::{Call, Event, Rejection, colour, items};
use crate::home::Entity;

/// Bits of `supported_features`, which mean something else in each domain.
pub mod feature {
    pub const TARGET_TEMPERATURE: u64 = 1;
    pub const TARGET_RANGE: u64 = 2;
    pub const CLIMATE_OFF: u64 = 128;
    pub const CLIMATE_ON: u64 = 256;
    pub const OPEN: u64 = 1;
    pub const CLOSE: u64 = 2;
    pub const POSITION: u64 = 4;
    pub const SET_TILT: u64 = 128;
    pub const ANY_TILT: u64 = 16 | 32 | SET_TILT;
    pub const FAN_SPEED: u64 = 1;
    pub const PAUSE: u64 = 1;
    pub const SEEK: u64 = 2;
    pub const GROUPING: u64 = 1 << 19;
    pub const VOLUME_SET: u64 = 4;
    pub const SEARCH_MEDIA: u64 = 1 << 22;
    pub const CLEAN_AREA: u64 = 1 << 14;
}
use feature::*;

pub(super) const MAX_TEXT: usize = 255;

pub struct Service {
    /// One or more domains, separated by spaces.
    pub domains: &'static str,
    pub name: &'static str,
    /// The entity needs one of these bits, unless there are none.
    features: u64,
    /// The call needs at least one of these keys, unless `optional`.
    pub keys: &'static [&'static str],
    optional: bool,
    /// Completes "it can't …".
    pub ability: &'static str,
}

const fn plain(domains: &'static str, name: &'static str, features: u64, ability: &'static str) -> Service {
    Service { domains, name, features, keys: &[], optional: true, ability }
}

impl Service {
    const fn needs(self, keys: &'static [&'static str]) -> Self {
        Self { keys, optional: false, ..self }
    }

    const fn takes(self, keys: &'static [&'static str]) -> Self {
        Self { keys, ..self }
    }

    pub fn find(domain: &str, name: &str) -> Option<&'static Self> {
        ALL.iter().find(|service| service.name == name && service.domains.split(' ').any(|own| own == domain))
    }

    pub fn suits(&self, entity: &Entity) -> bool {
        (self.features == 0 || entity.supports(self.features))
            && (self.name != "transfer_queue" || entity.is_of_music_assistant())
    }
}

const SWITCHES: &str = "switch input_boolean humidifier remote";
const ALARM: &str = "alarm_control_panel";

#[rustfmt::skip]
pub const ALL: &[Service] = &[
    plain("light", "turn_on", 0, "be turned on").takes(&["brightness_pct", "brightness", "rgb_color", "color_temp_kelvin", "effect"]),
    plain("light", "turn_off", 0, "be turned off"),
    plain(SWITCHES, "turn_on", 0, "be turned on"),
    plain(SWITCHES, "turn_off", 0, "be turned off"),
    plain("siren", "turn_on", 1, "be turned on"),
    plain("siren", "turn_off", 2, "be turned off"),
    plain("fan", "turn_on", 32, "be turned on"),
    plain("fan", "turn_off", 16, "be turned off"),
    plain("fan", "set_percentage", FAN_SPEED, "change speed").needs(&["percentage"]),
    plain("fan", "oscillate", 2, "oscillate").needs(&["oscillating"]),
    plain("fan", "set_preset_mode", 8, "change mode").needs(&["preset_mode"]),
    plain("cover", "open_cover", OPEN, "be opened"),
    plain("cover", "close_cover", CLOSE, "be closed"),
    plain("cover", "stop_cover", 8, "be stopped"),
    plain("cover", "set_cover_position", POSITION, "be set to a position").needs(&["position"]),
    plain("cover", "open_cover_tilt", 16, "be tilted"),
    plain("cover", "close_cover_tilt", 32, "be tilted"),
    plain("cover", "set_cover_tilt_position", SET_TILT, "be tilted").needs(&["tilt_position"]),
    plain("valve", "open_valve", OPEN, "be opened"),
    plain("valve", "close_valve", CLOSE, "be closed"),
    plain("valve", "set_valve_position", POSITION, "be set to a position").needs(&["position"]),
    plain("lock", "lock", 0, "be locked"),
    plain("lock", "unlock", 0, "be unlocked"),
    plain("lock", "open", OPEN, "be opened"),
    plain("climate", "turn_on", CLIMATE_ON, "be turned on"),
    plain("climate", "turn_off", CLIMATE_OFF, "be turned off"),
    plain("climate", "set_temperature", TARGET_TEMPERATURE | TARGET_RANGE, "be set to a temperature").needs(&["temperature", "target_temp_low", "target_temp_high"]),
    plain("climate", "set_hvac_mode", 0, "change mode").needs(&["hvac_mode"]),
    plain("climate", "set_humidity", 4, "be set to a humidity").needs(&["humidity"]),
    plain("climate", "set_fan_mode", 8, "change its fan").needs(&["fan_mode"]),
    plain("climate", "set_preset_mode", 16, "change mode").needs(&["preset_mode"]),
    plain("humidifier", "set_humidity", 0, "be set to a humidity").needs(&["humidity"]),
    plain("humidifier", "set_mode", 1, "change mode").needs(&["mode"]),
    plain("water_heater", "turn_on", 8, "be turned on"),
    plain("water_heater", "turn_off", 8, "be turned off"),
    plain("water_heater", "set_temperature", TARGET_TEMPERATURE, "be set to a temperature").needs(&["temperature"]),
    plain("water_heater", "set_operation_mode", 2, "change mode").needs(&["operation_mode"]),
    plain("media_player", "turn_on", 128, "be turned on"),
    plain("media_player", "turn_off", 256, "be turned off"),
    plain("media_player", "media_play", 1 << 14, "be resumed"),
    plain("media_player", "media_pause", PAUSE, "be paused"),
    plain("media_player", "media_stop", 4096, "be stopped"),
    plain("media_player", "media_next_track", 32, "skip tracks"),
    plain("media_player", "media_previous_track", 16, "go back a track"),
    plain("media_player", "volume_set", VOLUME_SET, "be set to a volume").needs(&["volume_level"]),
    plain("media_player", "volume_up", VOLUME_SET | 1024, "change volume"),
    plain("media_player", "volume_down", VOLUME_SET | 1024, "change volume"),
    plain("media_player", "volume_mute", 8, "be muted").needs(&["is_volume_muted"]),
    plain("media_player", "select_source", 2048, "change source").needs(&["source"]),
    plain("media_player", "media_seek", SEEK, "rewind or fast forward").needs(&["seek_position"]),
    plain("media_player", "shuffle_set", 1 << 15, "shuffle").needs(&["shuffle"]),
    plain("media_player", "repeat_set", 1 << 18, "repeat").needs(&["repeat"]),
    plain("media_player", "join", GROUPING, "play together with another").needs(&["group_members"]),
    plain("media_player", "unjoin", GROUPING, "play together with another"),
    // `execute` sends it as Music Assistant's, whose service it is.
    plain("media_player", "transfer_queue", 0, "hand its music over").needs(&["source_player"]),
    // A plan names what to search for, never an address to fetch. `execute` then plays the best match.
    plain("media_player", "search_media", SEARCH_MEDIA, "search for something to play").needs(&["search_query", "media_filter_classes"]),
    plain("vacuum", "start", 8192, "be started"),
    plain("vacuum", "pause", 4, "be paused"),
    plain("vacuum", "stop", 8, "be stopped"),
    plain("vacuum", "return_to_base", 16, "return to its dock"),
    plain("vacuum", "locate", 512, "be located"),
    plain("vacuum", "clean_area", CLEAN_AREA, "clean a single room").needs(&["cleaning_area_id"]),
    plain("lawn_mower", "start_mowing", 1, "be started"),
    plain("lawn_mower", "pause", 2, "be paused"),
    plain("lawn_mower", "dock", 4, "return to its dock"),
    plain("scene script", "turn_on", 0, "be started"),
    plain("script", "turn_off", 0, "be stopped"),
    plain("button input_button", "press", 0, "be pressed"),
    plain("number input_number", "set_value", 0, "be set").needs(&["value"]),
    plain("select input_select", "select_option", 0, "be set").needs(&["option"]),
    plain("todo", "add_item", 1, "be added to").needs(&["item"]),
    plain("todo", "remove_item", 2, "have items removed").needs(&["item"]),
    plain("todo", "update_item", 4, "have items checked off").needs(&["item", "status"]),
    plain("todo", items::REMOVE_ALL, 2, "have items removed"),
    plain("todo", items::REMOVE_COMPLETED, 2, "have items removed"),
    plain("calendar", "create_event", 1, "be added to").needs(&["summary", "start_date_time", "end_date_time", "start_date", "end_date"]),
    plain(ALARM, "alarm_arm_home", 1, "be armed for home"),
    plain(ALARM, "alarm_arm_away", 2, "be armed for away"),
    plain(ALARM, "alarm_arm_night", 4, "be armed for the night"),
    plain(ALARM, "alarm_arm_vacation", 32, "be armed for a vacation"),
    plain(ALARM, "alarm_disarm", 0, "be disarmed"),
];

/// The attribute that lists the choices for a data key.
pub fn choices_attribute(key: &str) -> Option<&'static str> {
    Some(match key {
        "effect" => "effect_list",
        "preset_mode" => "preset_modes",
        "hvac_mode" => "hvac_modes",
        "fan_mode" => "fan_modes",
        "mode" => "available_modes",
        "operation_mode" => "operation_list",
        "source" => "source_list",
        "option" => "options",
        _ => return None,
    })
}

/// The lowest and highest value of a numeric data key on this entity, and its spoken unit.
pub fn range(key: &str, entity: &Entity) -> Option<(f64, f64, &'static str)> {
    let own = |min, max, unit| {
        (entity.state.number(min).unwrap_or(f64::MIN), entity.state.number(max).unwrap_or(f64::MAX), unit)
    };
    Some(match key {
        "brightness_pct" | "percentage" | "position" | "tilt_position" => (0.0, 100.0, "percent"),
        "brightness" => (0.0, 255.0, ""),
        "volume_level" => (0.0, 1.0, "percent"),
        "temperature" | "target_temp_low" | "target_temp_high" => own("min_temp", "max_temp", "degrees"),
        "humidity" => own("min_humidity", "max_humidity", "percent"),
        "color_temp_kelvin" if entity.state.number("min_color_temp_kelvin").is_some() => {
            own("min_color_temp_kelvin", "max_color_temp_kelvin", "kelvin")
        }
        "color_temp_kelvin" => (1500.0, 9000.0, "kelvin"),
        "value" => own("min", "max", ""),
        _ => return None,
    })
}

/// Whether this entity can carry out this call. Home Assistant accepts much that it then does not do.
pub fn admit(call: &Call, entity: &Entity) -> Result<(), Rejection> {
    let not_allowed = |what: &str| Rejection::NotAllowed { what: what.into() };
    let service = Service::find(call.domain(), call.name()).filter(|_| entity.domain() == call.domain());
    let service = service.ok_or_else(|| not_allowed(&call.service))?;
    if let Some(key) = call.data.keys().find(|key| !service.keys.contains(&key.as_str())) {
        return Err(not_allowed(key));
    }
    if call.data.is_empty() && !service.optional {
        return Err(not_allowed(&call.service));
    }
    if call.name() == "create_event" && Event::of(call).is_none() {
        return Err(Rejection::Because("An event needs a title, and a start that comes before its end."));
    }
    // An unavailable entity may have lost its attributes. Nothing is sent to it, and the outcome says why.
    if entity.state.is_unavailable() {
        return Ok(());
    }
    if !service.suits(entity) {
        return Err(unsupported(entity, service.ability));
    }
    call.data.iter().try_for_each(|(key, value)| admit_value(key, value, entity))
}

fn admit_value(key: &str, value: &Value, entity: &Entity) -> Result<(), Rejection> {
    let lacks = match key {
        "brightness" | "brightness_pct" if !colour::dims(entity) => Some("be dimmed"),
        "rgb_color" if !colour::shows_colours(entity) => Some("change color"),
        "color_temp_kelvin" if !colour::shows_whites(entity) => Some("change its shade of white"),
        "temperature" if !entity.supports(TARGET_TEMPERATURE) => Some("be set to a single temperature"),
        "target_temp_low" | "target_temp_high" if !entity.supports(TARGET_RANGE) => Some("be set to a range"),
        _ => None,
    };
    if let Some(ability) = lacks {
        return Err(unsupported(entity, ability));
    }
    let short =
        |value: &Value| value.as_str().is_some_and(|text| (1..=MAX_TEXT).contains(&text.trim().chars().count()));
    let well_formed = match (range(key, entity), choices_attribute(key), value) {
        (Some((min, max, unit)), _, Value::Number(number)) => {
            if !number.as_f64().is_some_and(|n| (min..=max).contains(&n)) {
                let max = if key == "volume_level" { 100.0 } else { max };
                return Err(Rejection::OutOfRange { entity: entity.id.clone(), min, max, unit });
            }
            true
        }
        (_, Some(choices), Value::String(choice)) if short(value) => {
            if !entity.state.list(choices).any(|known| known == choice) {
                return Err(unsupported(entity, &format!("be set to {}", choice.replace('_', " "))));
            }
            true
        }
        _ => match key {
            "rgb_color" => colour::rgb(value).is_some(),
            "oscillating" | "is_volume_muted" | "shuffle" => value.is_boolean(),
            "repeat" => ["off", "one", "all"].iter().any(|mode| value == mode),
            "seek_position" => value.as_f64().is_some_and(|seconds| (0.0..1e6).contains(&seconds)),
            "item" | "search_query" | "source_player" => short(value),
            "summary" | "start_date_time" | "end_date_time" | "start_date" | "end_date" => short(value),
            "status" => value == "completed" || value == "needs_action",
            "cleaning_area_id" | "media_filter_classes" | "group_members" => {
                value.as_array().is_some_and(|items| !items.is_empty() && items.iter().all(short))
            }
            _ => false,
        },
    };
    if well_formed { Ok(()) } else { Err(Rejection::NotAllowed { what: key.into() }) }
}

pub fn unsupported(entity: &Entity, ability: &str) -> Rejection {
    Rejection::Unsupported { entity: entity.id.clone(), ability: ability.into() }
}

/// A fan with three speeds turns 67 into 100, so the nearest of its own speeds is sent.
pub(super) fn snap(call: Call, entity: &Entity) -> Call {
    match (call.number("percentage"), entity.state.number("percentage_step")) {
        (Some(wanted), Some(step)) if wanted > 0.0 && step > 1.0 => {
            let speed = ((wanted / step).round().max(1.0) * step + 1e-6).floor().min(100.0);
            call.with("percentage", speed)
        }
        (Some(wanted), _) => call.with("percentage", wanted.round()),
        _ => match call.number("position") {
            Some(position) => call.with("position", position.round()),
            None => call,
        },
    }
}
