//! The home for one label: the file's own places, a room for the speaker, and one more that is never meant.

use serde_json::{Value, json};

use super::Label;
use crate::eval::case::{plain, slug};

pub(super) const SPEAKER: &str = "speaker";
const SPEAKERS_ROOM: &str = "Snug";
pub(super) const SPARE_ROOM: &str = "Workshop";
/// For floors that the file gives no room.
const FURTHER_ROOMS: [&str; 6] = ["Parlour", "Scullery", "Studio", "Gallery", "Pantry", "Conservatory"];

pub(super) struct Home {
    /// Each room's name, and its floor's.
    pub(super) rooms: Vec<(String, String)>,
    pub(super) here: String,
    devices: Vec<Value>,
    entities: Vec<Value>,
}

impl Home {
    pub(super) fn new(label: &Label) -> Self {
        let areas = label.listed("areas");
        let room = |area: &Value| (plain(&area["name"]), area["floor"].as_str().unwrap_or("Annexe").to_owned());
        let mut rooms: Vec<_> = areas.iter().map(room).collect();
        let mut further = FURTHER_ROOMS.into_iter();
        // Assist's intent for a floor's temperature means its one thermostat.
        let rooms_a_floor = if label.intent == "ClimateSetTemperature" { 1 } else { 2 };
        for floor in label.listed("floors").iter().map(|floor| plain(&floor["name"])) {
            if !rooms.iter().any(|(_, own)| *own == floor) {
                rooms.extend(further.by_ref().take(rooms_a_floor).map(|room| (room.into(), floor.clone())));
            }
        }
        rooms.extend([SPEAKERS_ROOM, SPARE_ROOM].map(|room| (room.into(), "Annexe".into())));
        let given = areas.iter().find(|area| area["context_area"] == true);
        let here = given.map_or(SPEAKERS_ROOM.into(), |area| plain(&area["name"]));
        let devices = vec![json!({"id": SPEAKER, "name": "Satellite", "area": slug(&here)})];
        Self { rooms, here, devices, entities: Vec::new() }
    }

    /// The rooms that the label's area or floor names, if it has either.
    pub(super) fn rooms_meant(&self, label: &Label) -> Option<Vec<String>> {
        let (area, floor) = (label.text("area"), label.text("floor"));
        let meant = |(room, own): &&(String, String)| area == Some(room) || floor == Some(own);
        area.or(floor).map(|_| self.rooms.iter().filter(meant).map(|(room, _)| room.clone()).collect())
    }

    /// Gives the new entity's id.
    pub(super) fn add(&mut self, domain: &str, name: &str, room: Option<&str>, state: &Value, own: &Value) -> String {
        let mut id = format!("{domain}.{}", slug(name));
        while self.entities.iter().any(|entity| entity["id"] == id) {
            id += "_twin";
        }
        self.entities.push(json!({"id": id, "name": name, "area": room.map(slug), "state": state, "attributes": own}));
        id
    }

    pub(super) fn configure(&mut self, id: &str, config: &Value) {
        self.entities
            .iter_mut()
            .filter(|entity| entity["id"] == id)
            .for_each(|entity| entity["config"] = config.clone());
    }

    /// Gives the id of a voice device in this room.
    pub(super) fn satellite_in(&mut self, room: &str) -> String {
        let id = format!("satellite_{}", self.devices.len());
        self.devices.push(json!({"id": id, "name": "Satellite", "area": slug(room)}));
        id
    }

    pub(super) fn description(&self) -> Value {
        let fahrenheit = self.entities.iter().any(|entity| entity["attributes"].to_string().contains("°F"));
        let area = |(name, floor): &(String, String)| json!({"id": slug(name), "name": name, "floor": floor});
        json!({
            "expose_all": true,
            "unit_system": if fahrenheit { "us_customary" } else { "metric" },
            "areas": self.rooms.iter().map(area).collect::<Vec<_>>(),
            "devices": self.devices,
            "entities": self.entities,
        })
    }
}
