//! Stands in for the demo home inside this process, so that a set is scored in seconds. The whole turn is the real
//! one, and only Home Assistant's answers are made here. It has no automations, no sentences and no faulty devices.

mod device;
mod players;
mod registries;
mod services;

use serde_json::{Map, Value, json};

use super::case::{items, plain};
use crate::{
    error::Result,
    hass::{Client, Fault},
    home::{EntityId, Home},
};
use device::{Device, state_of};

const NOT_SIMULATED: [&str; 3] = ["automations", "custom_sentences", "intent_scripts"];
/// Groups, scenes and scripts may hold each other, and in a circle too.
const DEEPEST: u8 = 4;

pub(crate) fn client() -> Result<Client> {
    let mut simulator = Simulator::default();
    Client::simulated(move |request, home| simulator.answer(request, home).map_err(Fault::Rejected))
}

#[derive(Default)]
struct Simulator {
    described: Vec<Device>,
    devices: Vec<Device>,
}

impl Simulator {
    fn answer(&mut self, request: &Value, home: &mut Home) -> std::result::Result<Value, String> {
        match request["type"].as_str().unwrap_or_default() {
            "ping" => Ok(Value::Null),
            "conversation/agent/homeassistant/debug" => Ok(json!({"results": [null]})),
            "script/config" => {
                let script = self.find(&plain(&request["entity_id"]).into()).ok_or("no such script")?;
                Ok(json!({"config": {"sequence": items(&self.devices[script].config["sequence"])}}))
            }
            "call_service" => {
                let (service, data) = (plain(&request["service"]), &request["service_data"]);
                let response = match (request["domain"] == "demo_home", service.as_str()) {
                    (true, "load") => self.load(data, home)?,
                    (true, "restore") => {
                        self.devices.clone_from(&self.described);
                        self.show(home);
                        self.snapshot(home)
                    }
                    (true, _) => self.snapshot(home),
                    (false, "join" | "transfer_queue") => self.hand_on(&service, data, home),
                    (false, "play_media") if request["domain"] == "music_assistant" => self.play_by_name(data, home)?,
                    (false, _) => self.call(&service, data, home),
                };
                Ok(json!({"response": response}))
            }
            other => Err(format!("{other} is not simulated")),
        }
    }

    fn load(&mut self, description: &Value, home: &mut Home) -> std::result::Result<Value, String> {
        if let Some(key) = NOT_SIMULATED.iter().find(|key| description.get(key).is_some()) {
            return Err(format!("its {key} need Home Assistant; leave out --offline"));
        }
        let locale = registries::locale(description);
        let described = |entity| Device::described(entity, items(&description["devices"]), locale.scale);
        let devices = items(&description["entities"]).iter().map(described);
        self.devices = devices.collect::<Option<_>>().ok_or("an entity has no id")?;
        self.follow_members();
        self.described.clone_from(&self.devices);
        let states = self.devices.iter().map(|device| (device.id.clone(), device.shown())).collect();
        *home = Home::new(registries::layout(description, &self.devices), states, locale, &[]);
        let same_id = |device: &Value| (plain(&device["id"]), device["id"].clone());
        let devices: Map<_, _> = items(&description["devices"]).iter().map(same_id).collect();
        Ok(json!({"areas": registries::area_ids(description), "devices": devices}))
    }

    fn call(&mut self, service: &str, data: &Value, home: &mut Home) -> Value {
        let mut responses = Map::new();
        for id in items(&data["entity_id"]).iter().map(plain) {
            let entity = EntityId::from(id.as_str());
            match self.find(&entity).and_then(|at| self.devices[at].respond(service, data, &home.now())) {
                Some(response) => drop(responses.insert(id, response)),
                None => self.send(&entity, service, data, DEEPEST),
            }
        }
        self.follow_members();
        self.show(home);
        responses.into()
    }

    fn send(&mut self, id: &EntityId, service: &str, data: &Value, depth: u8) {
        let Some((at, depth)) = self.find(id).zip(depth.checked_sub(1)) else { return };
        let Device { members, config, .. } = self.devices[at].clone();
        self.devices[at].obey(service, data);
        members.iter().for_each(|member| self.send(member, service, data, depth));
        for (member, goal) in config["entities"].as_object().into_iter().flatten() {
            if let Some(at) = self.find(&member.as_str().into()) {
                let member = &mut self.devices[at];
                member.attributes.extend(goal.as_object().cloned().unwrap_or_default());
                member.attributes.remove("state");
                member.state = state_of(goal.get("state").unwrap_or(goal)).unwrap_or_default();
            }
        }
        for step in items(&config["sequence"]).iter().filter(|_| service == "turn_on") {
            let action = plain(step.get("action").unwrap_or(&step["service"]));
            for target in items(step["target"].get("entity_id").unwrap_or(&step["entity_id"])) {
                self.send(&plain(target).into(), action.rsplit('.').next().unwrap_or_default(), &step["data"], depth);
            }
        }
    }

    /// A group looks like its first member that is in use, and can do what any of them can.
    fn follow_members(&mut self) {
        for at in 0..self.devices.len() {
            let group = &self.devices[at];
            let members: Vec<_> = group.members.iter().filter_map(|id| Some(&self.devices[self.find(id)?])).collect();
            let rank = |member: &&&Device| {
                ["off", "closed", "locked", "unavailable"].iter().position(|idle| member.state == *idle)
            };
            let Some(&model) = members.iter().min_by_key(rank) else { continue };
            let mut followed =
                Device { state: model.state.clone(), attributes: model.attributes.clone(), ..group.clone() };
            let modes = members.iter().flat_map(|member| member.list("supported_color_modes")).cloned();
            followed.set("supported_color_modes", Some(modes.collect::<Vec<_>>()).filter(|modes| !modes.is_empty()));
            followed.set("supported_features", members.iter().fold(0, |all, member| all | member.features()));
            followed.set("friendly_name", group.attributes["friendly_name"].clone());
            followed.set("entity_id", json!(group.members));
            followed.attributes.remove("device_class");
            self.devices[at] = followed;
        }
    }

    fn show(&self, home: &mut Home) {
        for device in &self.devices {
            if let Some(state) = home.state_mut(&device.id) {
                *state = device.shown();
            }
        }
    }

    fn snapshot(&self, home: &Home) -> Value {
        let mut entities = Map::new();
        for entity in home.entities() {
            let mut fields = entity.state.attributes.clone();
            fields.insert("state".into(), entity.state.value.as_str().into());
            entities.insert(entity.id.to_string(), fields.into());
        }
        let list = |list: &Device| {
            let item =
                |(item, completed): &(String, bool)| format!("{item}{}", if *completed { " (completed)" } else { "" });
            (
                format!("items of {}", list.id),
                json!({"state": list.items.iter().map(item).collect::<Vec<_>>().join("; ")}),
            )
        };
        let hidden: Map<_, _> = self.devices.iter().filter(|device| device.id.domain() == "todo").map(list).collect();
        Value::from_iter([("entities", entities), ("hidden", hidden)])
    }

    fn find(&self, id: &EntityId) -> Option<usize> {
        self.devices.iter().position(|device| device.id == *id)
    }
}
