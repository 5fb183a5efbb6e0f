//! One simulated device: how it starts, and what Home Assistant would show of it.

use std::{collections::HashMap, sync::LazyLock};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    eval::{
        case::{items, plain},
        expect::Fields,
    },
    home::{EntityId, Scale, State},
    plan::{colour, services::feature},
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Domain {
    state: Option<String>,
    /// By Home Assistant's default.
    pub(super) is_exposed: bool,
    attributes: Fields,
    celsius: Fields,
    fahrenheit: Fields,
    bits: HashMap<String, u64>,
    features: u64,
    /// Attributes that are shown only with this feature.
    shown_with: HashMap<String, u64>,
    pub(super) services: HashMap<String, String>,
}

static DOMAINS: LazyLock<HashMap<String, Domain>> =
    LazyLock::new(|| toml::from_str(include_str!("domains.toml")).expect("the table is built in"));
static PLAIN: LazyLock<Domain> = LazyLock::new(Domain::default);

#[derive(Clone)]
pub(super) struct Device {
    pub(super) id: EntityId,
    pub(super) state: String,
    pub(super) attributes: Fields,
    /// A scene's states, a script's steps, a calendar's events or a forecast.
    pub(super) config: Value,
    pub(super) members: Vec<EntityId>,
    /// A list's items, and whether each is completed.
    pub(super) items: Vec<(String, bool)>,
}

impl Device {
    pub(super) fn described(entity: &Value, owners: &[Value], scale: Scale) -> Option<Self> {
        let id = EntityId::from(entity["id"].as_str()?.to_lowercase());
        let members = items(&entity["members"]).iter().map(|id| plain(id).into()).collect();
        let (state, attributes, items) = Default::default();
        let mut device = Self { id, state, attributes, config: entity["config"].clone(), members, items };
        let domain = device.domain();
        let by_scale = if scale == Scale::Celsius { &domain.celsius } else { &domain.fahrenheit };
        let described = entity["attributes"].as_object().into_iter().flatten();
        let all = domain.attributes.iter().chain(by_scale).chain(described);
        device.attributes = all.map(|(key, value)| (renamed(key).into(), enum_value(value))).collect();
        // Home Assistant puts the name of an entity's device before its own.
        let owner = owners.iter().find(|owner| owner["id"] == entity["device"]);
        let names: Vec<_> = owner.into_iter().chain([entity]).map(|named| plain(&named["name"])).collect();
        device.set("friendly_name", names.join(" "));
        device.set("supported_features", domain.features(&entity["attributes"]["supported_features"]));
        let state = state_of(&entity["state"]).or_else(|| device.attributes.remove("hvac_mode").as_ref().map(plain));
        device.state = state.clone().or(domain.state.clone()).unwrap_or("unknown".into());
        device.start(state.as_deref(), entity["steps"].as_f64());
        if entity["fault"] == "unavailable" || state.as_deref() == Some("unavailable") {
            device.state = "unavailable".into();
        }
        Some(device)
    }

    /// Fills in what follows from the described state.
    fn start(&mut self, state: Option<&str>, steps: Option<f64>) {
        match self.id.clone().domain() {
            "light" => {
                let brightness = self.number("brightness");
                let implied = json!([if brightness.is_some() { "brightness" } else { "onoff" }]);
                let first = self.attributes.entry("supported_color_modes").or_insert(implied)[0].clone();
                self.attributes.entry("color_mode").or_insert(first);
                self.attributes.entry("brightness").or_insert(255.into());
                if brightness.is_some_and(|level| level > 0.0) {
                    self.state = "on".into();
                }
            }
            "fan" => {
                self.set("supported_features", self.features() | 48);
                self.set("percentage_step", 100.0 / steps.unwrap_or(100.0));
                let described = self.number("percentage").filter(|speed| *speed > 0.0 && state != Some("off"));
                let speed = described.unwrap_or(if state == Some("on") { 100.0 } else { 0.0 });
                self.set("percentage", speed as u64);
                self.state = if speed > 0.0 { "on" } else { "off" }.into();
            }
            "cover" | "valve" => {
                let described = self.number("current_position");
                if self.features() & feature::POSITION != 0 {
                    self.set("current_position", 0);
                }
                self.move_to(match state {
                    Some("closed" | "off") => 0.0,
                    Some("open" | "on") => described.filter(|at| *at > 0.0).unwrap_or(100.0),
                    _ => described.unwrap_or(0.0),
                });
            }
            "media_player" => {
                if let Some(percent) = self.number("volume_level").filter(|level| *level > 1.0) {
                    self.set("volume_level", percent / 100.0);
                }
            }
            "sensor" => self.state = self.attributes.remove("native_value").as_ref().map_or(self.state.clone(), plain),
            "vacuum" if state == Some("off") => self.state = "idle".into(),
            "select" | "input_select" | "input_number" => {
                self.attributes.extend(self.config.as_object().cloned().unwrap_or_default());
                if let Some(first) = self.list("options").first().filter(|_| state.is_none()) {
                    self.state = plain(first);
                }
            }
            "scene" => {
                let members = self.config["entities"].as_object().into_iter().flat_map(|all| all.keys().cloned());
                self.set("entity_id", members.collect::<Vec<_>>());
            }
            "todo" => {
                let item = |item: &Value| (plain(item.get("summary").unwrap_or(item)), item["status"] == "completed");
                self.items = self.list("todo_items").iter().map(item).collect();
                self.attributes.remove("todo_items");
            }
            _ => {}
        }
    }

    pub(super) fn move_to(&mut self, position: f64) {
        self.state = if position > 0.0 { "open" } else { "closed" }.into();
        if self.number("current_position").is_some() {
            self.set("current_position", position as u64);
        }
    }

    pub(super) fn shown(&self) -> State {
        let mut attributes = self.attributes.clone();
        attributes.retain(|key, _| self.domain().shown_with.get(key).is_none_or(|bit| self.features() & bit != 0));
        let mut value = self.state.clone();
        match self.id.domain() {
            _ if value == "unavailable" => attributes.retain(|key, _| !key.starts_with("current_")),
            "light" => self.show_colour(&mut attributes),
            "media_player" if value == "off" => attributes.retain(|key, _| {
                !key.starts_with("media_") && !["volume_level", "is_volume_muted", "source"].contains(&key.as_str())
            }),
            "todo" => value = self.items.iter().filter(|(_, completed)| !completed).count().to_string(),
            _ => {}
        }
        attributes.retain(|_, value| !value.is_null());
        State { value, attributes, ..State::default() }
    }

    fn show_colour(&self, attributes: &mut Fields) {
        let hidden: &[&str] = match self.attributes["color_mode"].as_str() {
            _ if self.state != "on" => &["color_mode", "brightness", "color_temp_kelvin", "rgb_color", "effect"],
            Some("onoff") => &["brightness", "color_temp_kelvin", "rgb_color"],
            Some("brightness") => &["color_temp_kelvin", "rgb_color"],
            Some("color_temp") => {
                let kelvin = self.number("color_temp_kelvin").unwrap_or_default();
                attributes.insert("rgb_color".into(), json!(colour::of_kelvin(kelvin)));
                &[]
            }
            _ => &["color_temp_kelvin"],
        };
        let has_whites = self.list("supported_color_modes").contains(&"color_temp".into());
        attributes.retain(|key, _| !hidden.contains(&key.as_str()) && (has_whites || !key.ends_with("_kelvin")));
    }

    pub(super) fn domain(&self) -> &'static Domain {
        DOMAINS.get(self.id.domain()).unwrap_or(&PLAIN)
    }

    pub(super) fn features(&self) -> u64 {
        self.number("supported_features").unwrap_or_default() as u64
    }

    pub(super) fn number(&self, key: &str) -> Option<f64> {
        self.attributes.get(key)?.as_f64()
    }

    pub(super) fn list(&self, key: &str) -> &[Value] {
        self.attributes.get(key).map_or(&[], items)
    }

    pub(super) fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.attributes.insert(key.into(), value.into());
    }
}

impl Domain {
    fn features(&self, described: &Value) -> u64 {
        let bit = |one: &Value| one.as_u64().or_else(|| self.bits.get(one.as_str()?.rsplit('.').next()?).copied());
        match described {
            Value::Null => self.features,
            _ => items(described).iter().filter_map(bit).fold(0, |all, bit| all | bit),
        }
    }
}

pub(super) fn state_of(described: &Value) -> Option<String> {
    match described {
        Value::Null => None,
        Value::Bool(on) => Some(if *on { "on" } else { "off" }.into()),
        Value::Object(_) => state_of(&described["out"]),
        other => Some(plain(other)),
    }
}

/// From a field of Home Assistant's entity classes to the attribute that shows it.
fn renamed(key: &str) -> &str {
    match key {
        "target_temperature" => "temperature",
        "native_unit_of_measurement" => "unit_of_measurement",
        _ => key,
    }
}

/// `cover.CoverDeviceClass.BLIND` is `blind`.
fn enum_value(value: &Value) -> Value {
    match value.as_str().map(|text| text.split('.').collect::<Vec<_>>()).as_deref() {
        Some([_, class, member]) if class.ends_with("Class") => member.to_lowercase().into(),
        _ => value.clone(),
    }
}
