//! What the steps of a script or automation, or a scene's states, act on. It does no I/O.
//! Only listed kinds of step and listed services are followed. Any other is marked as unseen.

use serde_json::{Map, Value, json};

use crate::home::{Entity, EntityId, Home, Touch, controls};

/// Their services act on the entities of that domain which they are given, and on nothing else.
const ENTITY_DOMAINS: &str = "alarm_control_panel automation button calendar camera climate counter cover date datetime \
    fan humidifier image input_boolean input_button input_datetime input_number input_select input_text lawn_mower light \
    lock media_player number scene schedule script select siren switch text time timer todo vacuum valve water_heater weather";
/// Whole domains and single services that only tell, show or play something, or act on the entities that they are given.
const HARMLESS: &str = "notify mobile_app persistent_notification tts logbook system_log shopping_list timer_list \
    music_assistant sonos cast plex squeezebox snapcast hue lifx wled yeelight adaptive_lighting wake_on_lan alert \
    utility_meter assist_satellite.announce assist_satellite.ask_question remote.turn_on remote.turn_off remote.toggle \
    homeassistant.turn_on homeassistant.turn_off homeassistant.toggle homeassistant.update_entity";
/// Steps that only wait, test or remember.
const PASSIVE: &str =
    "delay wait_template wait_for_trigger condition conditions and or not variables stop set_conversation_response";
/// The keys under which a step holds further steps.
const BLOCKS: [&str; 7] = ["sequence", "parallel", "repeat", "choose", "default", "then", "else"];
const PLACES: [&str; 4] = ["device_id", "area_id", "floor_id", "label_id"];

pub(super) struct Steps<'a> {
    home: &'a Home,
    /// Over REST, what is in an area, on a device or under a label is known only as it once was.
    knows_places: bool,
    /// Scenes that these steps make, whose members have been counted already.
    created: Vec<EntityId>,
    touches: Vec<Touch>,
}

impl<'a> Steps<'a> {
    pub(super) fn touches(steps: &Value, home: &'a Home, knows_places: bool) -> Vec<Touch> {
        let mut this = Self { home, knows_places, created: Vec::new(), touches: Vec::new() };
        this.walk(steps);
        let is_new = |id: &EntityId| this.created.contains(id) && home.entity(id).is_none();
        this.touches.retain(|touch| !touch.entity.as_ref().is_some_and(is_new));
        this.touches
    }

    fn walk(&mut self, step: &Value) {
        let has = |key: &str| step.get(key).is_some();
        if let Value::Array(steps) = step {
            steps.iter().for_each(|step| self.walk(step));
        } else if step.is_null() || step["enabled"] == false {
        } else if let Some(name) = ["action", "service", "service_template"].iter().find_map(|key| step.get(key)) {
            self.call(step, &name.as_str().unwrap_or_default().trim().to_lowercase());
        } else if let Some(scene) = step["scene"].as_str() {
            self.touches.push(Touch::new("scene.turn_on", scene.to_lowercase().into()));
        } else if has("device_id") && !has("condition") {
            self.device_action(step);
        } else if BLOCKS.into_iter().any(has) {
            BLOCKS.iter().for_each(|key| self.walk(&step[key]));
        } else if has("event") || !(PASSIVE.split(' ').any(has) || has("if")) {
            self.touches.push(Touch::UNSEEN);
        }
    }

    fn call(&mut self, step: &Value, service: &str) {
        let data = step.get("data").unwrap_or(&step["data_template"]);
        match service.split_once('.').filter(|_| !is_template(service)) {
            Some(("scene", "apply" | "create")) => self.inline_scene(data),
            Some(("script", name)) if !["turn_on", "turn_off", "toggle", "reload"].contains(&name) => {
                // A script's service keeps its name when the entity is renamed.
                let renamed = self.home.layout.scripts.iter().find(|(_, script)| script.service == name);
                self.touches.push(Touch::new("script.turn_on", renamed.map_or(service.into(), |(id, _)| id.clone())));
            }
            _ => {
                let places = [step, &step["target"], &step["data"], &step["data_template"]];
                let closes = service == "cover.set_cover_position" && data["position"] == 0;
                self.aim(if closes { "cover.close_cover" } else { service }, &places);
            }
        }
    }

    fn device_action(&mut self, step: &Value) {
        let text = |key| step[key].as_str().unwrap_or_default();
        let service = match (text("domain"), text("type")) {
            ("cover", "close") => "cover.close_cover".into(),
            ("cover", "stop") => "cover.stop_cover".into(),
            ("alarm_control_panel", kind) => format!("alarm_control_panel.alarm_{kind}"),
            (domain, kind) => format!("{domain}.{kind}"),
        };
        // The editor writes the entity's id in the registry, which is not kept here. Its device stands for it.
        let entity = Some(text("entity_id")).filter(|id| id.contains('.'));
        self.aim(&service, &[&json!({"device_id": step["device_id"], "entity_id": entity})]);
    }

    fn inline_scene(&mut self, data: &Value) {
        let snapshot: Vec<_> = written(&data["snapshot_entities"]).collect();
        let states = data["entities"].as_object();
        let is_plain = data.as_object().is_some_and(|data| !data.keys().any(|key| is_template(key)))
            && (states.is_some() || data["entities"].is_null())
            && !snapshot.iter().any(|id| is_template(id));
        self.touches.extend((!is_plain).then_some(Touch::UNSEEN));
        self.touches.extend(states.into_iter().flat_map(scene_touches));
        self.touches.extend(snapshot.iter().map(|id| Touch { service: None, entity: Some(id.to_lowercase().into()) }));
        self.created.extend(data["scene_id"].as_str().map(|id| format!("scene.{id}").into()));
    }

    /// A target that cannot be known is a touch with no entity.
    fn aim(&mut self, service: &str, places: &[&Value]) {
        let domain = service.split('.').next().unwrap_or_default();
        let is_followed = !is_template(service)
            && ENTITY_DOMAINS.split(' ').chain(HARMLESS.split(' ')).any(|known| known == domain || known == service);
        let mut targets: Vec<_> = places.iter().flat_map(|place| self.named(place, domain)).collect();
        targets.extend(places.iter().flat_map(|place| self.placed(place, domain)));
        let service = is_followed.then(|| service.to_owned());
        if targets.is_empty() || !is_followed {
            targets.push(None);
        }
        self.touches.extend(targets.into_iter().map(|entity| Touch { service: service.clone(), entity }));
    }

    fn named(&self, place: &Value, domain: &str) -> Vec<Option<EntityId>> {
        let id = |text: &str| (text.contains('.') && !is_template(text)).then(|| text.to_lowercase().into());
        let is_hidden = place.is_string()
            || place.as_object().is_some_and(|place| place.keys().any(|key| is_template(key)))
            || texts(&place["entity_id"]).any(is_template);
        if is_hidden {
            let plain = texts(&place["entity_id"]).filter(|text| !is_template(text));
            return plain.flat_map(|ids| ids.split(',')).map(|text| id(text.trim())).chain([None]).collect();
        }
        let mut found: Vec<_> = written(&place["entity_id"]).map(id).collect();
        // Which others `all` covers is left open, but it is certain to cover the bridge's own controls.
        if written(&place["entity_id"]).any(|id| id.eq_ignore_ascii_case("all")) {
            found.extend(controls::ALL.into_iter().map(EntityId::from).filter(|id| id.domain() == domain).map(Some));
        }
        found
    }

    fn placed(&self, place: &Value, domain: &str) -> Vec<Option<EntityId>> {
        let mut given = PLACES.iter().flat_map(|key| texts(&place[key])).peekable();
        if given.peek().is_none() {
            return Vec::new();
        }
        let is_hidden = !self.knows_places || given.any(is_template);
        let is_given = |key: &str, own: Option<&str>| written(&place[key]).any(|id| Some(id) == own);
        let is_inside = |entity: &&Entity| {
            let floor = entity.area.as_ref().and_then(|id| self.home.area(id)?.floor_id.as_deref());
            let mut labels = self.home.layout.entries.get(&entity.id).into_iter().flat_map(|entry| &entry.labels);
            is_given("device_id", entity.device.as_deref())
                || written(&place["area_id"]).any(|id| entity.area == Some(id.into()))
                || is_given("floor_id", floor)
                || labels.any(|label| is_given("label_id", Some(label)))
        };
        let is_reached = |entity: &&Entity| match domain {
            // These have no service to turn them on or off.
            "homeassistant" => !matches!(entity.domain(), "lock" | "alarm_control_panel" | "button" | "input_button"),
            _ => entity.domain() == domain || !ENTITY_DOMAINS.split(' ').any(|known| known == domain),
        };
        let inside = self.home.entities().iter().filter(is_inside).filter(is_reached);
        inside.map(|entity| Some(entity.id.clone())).chain(is_hidden.then_some(None)).collect()
    }
}

/// Each target state as the service that comes nearest to it.
pub(super) fn scene_touches(entities: &Map<String, Value>) -> Vec<Touch> {
    let touch = |(id, goal): (&String, &Value)| {
        let state = goal.get("state").unwrap_or(goal);
        let is_shut = goal.get("current_position").is_none_or(|at| at.is_null() || at.as_f64() == Some(0.0));
        let service = match state.as_str().or(state.as_bool().map(|on| if on { "on" } else { "off" })) {
            _ if is_template(id) => return Touch::UNSEEN,
            Some(state) if is_template(state) => {
                return Touch { service: None, entity: Some(id.to_lowercase().into()) };
            }
            Some("locked") => "lock.lock",
            Some("closed") if is_shut => "cover.close_cover",
            Some(state) if state.starts_with("armed_") => "alarm_control_panel.alarm_arm_away",
            Some("on") => "homeassistant.turn_on",
            _ => "homeassistant.toggle",
        };
        Touch::new(service, id.to_lowercase().into())
    };
    entities.iter().map(touch).collect()
}

pub(super) fn texts(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().into_iter().flatten().chain([value]).filter_map(Value::as_str)
}

/// Ids may also be given in one text, with commas between them.
fn written(value: &Value) -> impl Iterator<Item = &str> {
    texts(value).flat_map(|ids| ids.split(',')).map(str::trim)
}

fn is_template(text: &str) -> bool {
    ["{{", "{%", "{#"].iter().any(|opening| text.contains(opening))
}

#[cfg(test)]
mod tests;
