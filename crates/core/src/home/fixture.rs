//! A small home for unit tests: one line for each entity.

use serde_json::{Value, json};

use super::{Area, Entry, Floor, Home, Layout, Locale, State};

const RGB: &str =
    r#""supported_color_modes": ["hs", "color_temp"], "min_color_temp_kelvin": 2000, "max_color_temp_kelvin": 6500"#;
const DIM: &str = r#""supported_color_modes": ["brightness"]"#;

type Row = (&'static str, &'static str, &'static str, &'static str, &'static [&'static str]);

/// id, name, area, state, attributes. A name that starts with `!` is not exposed, and aliases follow a `/`.
#[rustfmt::skip]
const ENTITIES: &[Row] = &[
    ("light.floor_lamp", "Floor Lamp", "living_room", "on", &[RGB, r#""brightness": 128, "color_temp_kelvin": 3000, "color_mode": "color_temp""#]),
    ("light.living_ceiling", "Ceiling Light", "living_room", "on", &[DIM, r#""brightness": 204"#]),
    ("light.kitchen_light", "Kitchen Light", "kitchen", "off", &[RGB]),
    ("light.counter", "Counter Strip", "kitchen", "off", &[DIM]),
    ("light.oven_light", "!Oven Light", "kitchen", "off", &[]),
    ("light.bedroom_ceiling", "Ceiling Light", "bedroom", "off", &[DIM]),
    ("light.red_lamp", "Red Lamp", "bedroom", "off", &[]),
    ("light.zoe", "Zoë's Night-Light", "bedroom", "on", &[DIM, r#""brightness": 26"#]),
    ("light.desk_1", "Desk Lamp 1", "study", "off", &[DIM]),
    ("light.desk_2", "Desk Lamp 2", "study", "off", &[DIM]),
    ("light.porch_light", "Porch Light", "porch", "off", &[]),
    ("light.garage_light", "Garage Light", "garage", "off", &[]),
    ("switch.coffee", "Coffee Maker", "kitchen", "off", &[]),
    ("switch.plug", "Aquarium Plug", "study", "on", &[r#""device_class": "outlet""#]),
    ("switch.gate", "Gate Relay", "", "off", &[]),
    ("fan.bedroom", "Bedroom Fan", "bedroom", "on", &[r#""supported_features": 51, "percentage": 33, "percentage_step": 33.333333"#]),
    ("cover.garage", "Garage Door Opener", "garage", "closed", &[r#""device_class": "garage", "supported_features": 3"#]),
    ("cover.blinds", "Bedroom Blinds", "bedroom", "open", &[r#""device_class": "blind", "supported_features": 15, "current_position": 100"#]),
    ("cover.everything", "Ground Covers", "", "open", &[r#""supported_features": 3, "entity_id": ["cover.garage", "cover.blinds"]"#]),
    ("valve.sprinklers", "Sprinklers", "", "closed", &[r#""supported_features": 3"#]),
    ("lock.front", "Front Door", "hall", "locked", &[]),
    ("lock.back", "Back Door", "kitchen", "unlocked", &[]),
    ("lock.shed", "!Shed Door", "", "locked", &[]),
    ("climate.main", "Thermostat/AC", "living_room", "heat", &[r#""supported_features": 401, "temperature": 20, "current_temperature": 19.5, "min_temp": 7, "max_temp": 30,
        "hvac_modes": ["off", "heat", "cool"], "preset_modes": ["eco", "comfort"]"#]),
    ("humidifier.bedroom", "Humidifier", "bedroom", "on", &[r#""humidity": 45, "min_humidity": 30, "max_humidity": 80, "device_class": "humidifier""#]),
    ("water_heater.tank", "Water Heater", "garage", "eco", &[r#""supported_features": 11, "temperature": 50, "min_temp": 40, "max_temp": 65, "operation_list": ["eco", "performance", "off"]"#]),
    ("media_player.tv", "TV", "living_room", "off", &[r#""device_class": "tv", "supported_features": 18877, "source_list": ["HDMI 1", "Netflix"]"#]),
    ("media_player.kitchen", "Kitchen Speaker", "kitchen", "playing", &[r#""device_class": "speaker", "supported_features": 4211261, "volume_level": 0.4,
        "media_title": "Blue Train", "media_artist": "John Coltrane""#]),
    ("vacuum.rover", "Rover", "hall", "docked", &[r#""supported_features": 25116"#]),
    ("lawn_mower.clippy", "Clippy", "", "docked", &[r#""supported_features": 7"#]),
    ("alarm_control_panel.house", "Alarm", "hall", "disarmed", &[r#""supported_features": 7"#]),
    ("scene.movie", "Movie Mode", "", "unknown", &[r#""entity_id": ["light.floor_lamp"]"#]),
    ("scene.arrive", "Arrive", "", "unknown", &[r#""entity_id": ["cover.garage"]"#]),
    ("script.night", "Good Night", "", "off", &[]),
    ("button.feed", "Feed Cat", "kitchen", "unknown", &[]),
    ("number.cups", "Cups", "kitchen", "2", &[r#""min": 1, "max": 8, "step": 1"#]),
    ("select.wash", "Washer Program", "", "Cotton", &[r#""options": ["Cotton", "Quick Wash"]"#]),
    ("todo.shopping", "Shopping List", "", "2", &[r#""supported_features": 7"#]),
    ("todo.chores", "Chores", "", "0", &[r#""supported_features": 7"#]),
    ("calendar.family", "Family", "", "off", &[r#""supported_features": 1"#]),
    ("weather.home", "Forecast Home", "", "rainy", &[r#""supported_features": 1, "temperature": 8, "humidity": 90"#]),
    ("sun.sun", "!Sun", "", "above_horizon", &[r#""next_setting": "2026-03-06T18:40:00.25+00:00", "next_rising": "2026-03-07T06:10:00+00:00""#]),
    ("person.ada", "Ada", "", "home", &[]),
    ("person.ben", "Ben", "", "Work", &[]),
    ("sensor.bedroom_temperature", "Bedroom Temperature", "bedroom", "18.2", &[r#""device_class": "temperature", "unit_of_measurement": "°C""#]),
    ("sensor.front_battery", "Front Door Battery", "hall", "12", &[r#""device_class": "battery", "unit_of_measurement": "%""#]),
    ("sensor.aquarium_power", "Aquarium Plug Power", "study", "35", &[r#""device_class": "power", "unit_of_measurement": "W""#]),
    ("binary_sensor.study_window", "Study Window", "study", "on", &[r#""device_class": "window""#]),
    ("binary_sensor.kitchen_window", "Kitchen Window", "kitchen", "off", &[r#""device_class": "window""#]),
    ("binary_sensor.kitchen_motion", "Kitchen Motion", "kitchen", "on", &[r#""device_class": "motion""#]),
    ("binary_sensor.bedroom_motion", "Bedroom Motion", "bedroom", "off", &[r#""device_class": "occupancy""#]),
];

pub fn home() -> Home {
    with(&[])
}

/// The same with more entities in the hall: each an id, names as above, and attributes in JSON.
pub fn with(more: &[(&str, &str, &str)]) -> Home {
    build(ENTITIES, more)
}

/// Those alone.
pub fn only(entities: &[(&str, &str, &str)]) -> Home {
    build(&[], entities)
}

fn build(rows: &[Row], more: &[(&str, &str, &str)]) -> Home {
    let mut layout = Layout::default();
    for (id, name, level) in [("ground", "Ground Floor", 0), ("first", "First Floor", 1)] {
        layout.floors.insert(id.into(), Floor { name: name.into(), level: Some(level), ..Floor::default() });
    }
    for name in ["Living Room", "Kitchen", "Hall", "Garage", "Front Porch", "Bedroom", "Study"] {
        let floor = if matches!(name, "Bedroom" | "Study") { "first" } else { "ground" };
        let id = name.trim_start_matches("Front ").to_lowercase().replace(' ', "_");
        layout.areas.insert(id.into(), Area { name: name.into(), floor_id: Some(floor.into()), ..Area::default() });
    }
    layout.contents.insert("script.night".into(), Vec::new());
    let mut states = Vec::new();
    let rows =
        rows.iter().map(|&(id, names, area, value, own)| (id, names, area, value, format!("{{{}}}", own.join(","))));
    let more = more.iter().map(|&(id, names, attributes)| (id, names, "hall", "off", attributes.to_owned()));
    for (id, names, area, value, attributes) in rows.chain(more) {
        let mut names = names.split('/').map(str::to_owned);
        let name = names.next().unwrap_or_default();
        let entry = Entry {
            aliases: names.collect(),
            area: (!area.is_empty()).then(|| area.into()),
            exposed: !name.starts_with('!'),
            ..Entry::default()
        };
        layout.entries.insert(id.into(), entry);
        let mut attributes: serde_json::Map<_, Value> = serde_json::from_str(&attributes).expect("attributes are JSON");
        attributes.insert("friendly_name".into(), json!(name.trim_start_matches('!')));
        states.push((id.into(), State { value: value.into(), attributes, ..State::default() }));
    }
    Home::new(layout, states, Locale::default(), &[])
}
