//! Reads what scenes, scripts and automations do, and which automations a helper or a sentence starts, for the safety
//! policy. Whatever cannot be read now is marked as unseen, and is never vouched for by an older reading.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::{sync::OnceCell, time::timeout};

use super::{
    Shared, Socket,
    steps::{Steps, scene_touches, texts},
};
use crate::home::{Entity, EntityId, Touch};

const AT_ONCE: usize = 16;

type Found = BTreeMap<EntityId, Option<Vec<Touch>>>;

struct Reader<'a> {
    shared: &'a Shared,
    socket: Option<Socket>,
    /// The config of every automation, where it can be read. Only that shows what triggers one.
    automations: OnceCell<BTreeMap<EntityId, Option<Value>>>,
}

/// Follows these into all that they start, and writes what it finds into the home in one step.
pub(super) async fn read_all(shared: &Shared, socket: Option<Socket>, entities: Vec<EntityId>, wait: Duration) {
    let (reader, mut found) = (Reader { shared, socket, automations: OnceCell::new() }, Found::new());
    if timeout(wait, reader.follow(entities, &mut found)).await.is_err() {
        tracing::warn!("Home Assistant did not say in time what a scene, script or automation does");
    }
    if found.is_empty() {
        return;
    }
    shared.home.send_modify(|home| {
        for (id, touches) in found {
            match touches {
                Some(touches) => drop(home.layout.contents.insert(id, touches)),
                None => home.layout.doubt(&id),
            }
        }
        if let Some(automations) = reader.automations.get() {
            let sentences = |(id, config): (&EntityId, &Option<Value>)| Some((id.clone(), sentences(config.as_ref()?)));
            home.layout.sentences = automations.iter().filter_map(sentences).collect();
        }
    });
}

impl Reader<'_> {
    /// An entity is in `found` as unread from the moment that it is reached, in case time runs out.
    async fn follow(&self, entities: Vec<EntityId>, found: &mut Found) {
        let mut pending = self.note(entities, found);
        while !pending.is_empty() {
            let reads: Vec<_> =
                std::mem::take(&mut pending).into_iter().map(|id| async move { (self.read(&id).await, id) }).collect();
            let mut reads = stream::iter(reads).buffer_unordered(AT_ONCE);
            while let Some((touches, id)) = reads.next().await {
                let mut reached = self.shared.home.borrow().entity(&id).map(Entity::members).unwrap_or_default();
                reached.extend(touches.iter().flatten().filter_map(|touch| touch.entity.clone()));
                found.insert(id, touches);
                pending.extend(self.note(reached, found));
            }
        }
    }

    /// Returns those that are still to be read.
    fn note(&self, reached: Vec<EntityId>, found: &mut Found) -> BTreeSet<EntityId> {
        let home = self.shared.home.borrow();
        let has_contents = |id: &EntityId| id.is_program() || id.is_helper() || id.is_sentence();
        let devices = reached.iter().flat_map(|id| home.devices(id));
        let unread: BTreeSet<_> = devices.filter(|id| has_contents(id) && !found.contains_key(id)).collect();
        found.extend(unread.iter().map(|id| (id.clone(), None)));
        unread
    }

    async fn read(&self, id: &EntityId) -> Option<Vec<Touch>> {
        match id.domain() {
            // With nothing read, the scene's list of members decides.
            "scene" => {
                let config = self.stored_config(id).await.unwrap_or_default();
                Some(config["entities"].as_object().map(scene_touches).unwrap_or_default())
            }
            "script" | "automation" => {
                let config = self.config(id).await.unwrap_or_default();
                match ["sequence", "actions", "action"].iter().find_map(|key| config.get(key)) {
                    Some(steps) => Some(Steps::touches(steps, &self.shared.home.borrow(), self.socket.is_some())),
                    None => self.glimpse(id).await,
                }
            }
            _ if id.is_sentence() => Some(self.started_by(|config| !sentences(config).is_empty()).await),
            _ if self.socket.is_some() && !self.shared.rest.may_be_admin() => {
                let related = self.related("entity", id).await?;
                Some(texts(&related["automation"]).map(|id| Touch::new("automation.trigger", id.into())).collect())
            }
            _ => Some(self.started_by(|config| watches(config, id)).await),
        }
    }

    /// The automations whose config passes the test, and those whose config cannot be read.
    async fn started_by(&self, test: impl Fn(&Value) -> bool) -> Vec<Touch> {
        let read_each = async || {
            let ids: Vec<_> = self.shared.home.borrow().automations().map(|entity| entity.id.clone()).collect();
            let reads: Vec<_> = ids.iter().map(|id| async move { (id.clone(), self.config(id).await) }).collect();
            stream::iter(reads).buffer_unordered(AT_ONCE).collect().await
        };
        let touch = |(id, config): (&EntityId, &Option<Value>)| match config {
            Some(config) => test(config).then(|| Touch::new("automation.trigger", id.clone())),
            None => Some(Touch::UNSEEN),
        };
        let mut touches: Vec<_> = self.automations.get_or_init(read_each).await.iter().filter_map(touch).collect();
        touches.dedup();
        touches
    }

    /// Over WebSocket it is the one that is loaded, with a blueprint filled in.
    async fn config(&self, id: &EntityId) -> Option<Value> {
        let config = match &self.socket {
            Some(_) if !self.shared.rest.may_be_admin() => return None,
            Some(socket) => {
                let request = json!({"type": format!("{}/config", id.domain()), "entity_id": id});
                socket.request(request).await.ok()?.get_mut("config")?.take()
            }
            None => self.stored_config(id).await?,
        };
        (config.is_object() && config.get("use_blueprint").is_none()).then_some(config)
    }

    /// As Home Assistant's editor keeps it.
    async fn stored_config(&self, id: &EntityId) -> Option<Value> {
        let key = {
            let home = self.shared.home.borrow();
            match id.domain() {
                "script" => home.layout.scripts.get(id).map_or(id.object(), |script| &script.service).to_owned(),
                _ => home.entity(id)?.state.text("id")?.to_owned(),
            }
        };
        let key: String = url::form_urlencoded::byte_serialize(key.as_bytes()).collect();
        let rest = &self.shared.rest;
        rest.as_admin(rest.get(&format!("/api/config/{}/config/{key}", id.domain()))).await
    }

    /// Anyone may ask which entities a script names. That shows if it reaches one that is forbidden, and no more.
    async fn glimpse(&self, id: &EntityId) -> Option<Vec<Touch>> {
        let related = self.related(id.domain(), id).await?;
        let named = ["entity", "script", "scene"].iter().flat_map(|kind| texts(&related[kind]));
        let mut ids: Vec<_> = named.map(EntityId::from).collect();
        // The devices and areas that it lists include those of the entities above, which are not targets themselves.
        let home = self.shared.home.borrow();
        let device: fn(&Entity) -> Option<String> = |entity| entity.device.clone();
        for (kind, place) in [("device", device), ("area", |entity| entity.area.clone().map(String::from))] {
            let explained: Vec<_> = ids.iter().filter_map(|id| place(home.entity(id)?)).collect();
            let is_target = |own: String| texts(&related[kind]).any(|id| id == own) && !explained.contains(&own);
            ids.extend(home.entities().iter().filter(|e| place(e).is_some_and(is_target)).map(|e| e.id.clone()));
        }
        Some(ids.into_iter().map(|id| Touch { service: None, entity: Some(id) }).chain([Touch::UNSEEN]).collect())
    }

    async fn related(&self, kind: &str, id: &EntityId) -> Option<Value> {
        let request = json!({"type": "search/related", "item_type": kind, "item_id": id});
        self.socket.as_ref()?.request(request).await.ok()
    }
}

fn triggers(automation: &Value) -> Vec<&Value> {
    match automation.get("triggers").or(automation.get("trigger").filter(|inner| !inner.is_string())) {
        Some(Value::Array(list)) => list.iter().flat_map(triggers).collect(),
        Some(one) => triggers(one),
        None => vec![automation],
    }
}

fn sentences(automation: &Value) -> Vec<String> {
    let is_sentence = |trigger: &&Value| trigger["trigger"] == "conversation" || trigger["platform"] == "conversation";
    let commands = triggers(automation).into_iter().filter(is_sentence).flat_map(|trigger| texts(&trigger["command"]));
    commands.map(str::to_owned).collect()
}

/// Whether a trigger names the entity anywhere, in a template too.
fn watches(automation: &Value, id: &EntityId) -> bool {
    let goes_on = |rest: &str| rest.starts_with(|next: char| next.is_ascii_alphanumeric() || next == '_');
    let names = |text: String| text.split(id.as_str()).skip(1).any(|rest| !goes_on(rest));
    triggers(automation).iter().any(|trigger| names(trigger.to_string().to_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triggers_are_read_in_each_of_their_forms() {
        let spoken = json!({"trigger": "conversation", "command": ["let me in", "open up"]});
        let old = json!({"platform": "conversation", "command": "hello"});
        assert_eq!(sentences(&json!({"triggers": [spoken, {"triggers": [old]}]})), ["let me in", "open up", "hello"]);
        assert_eq!(sentences(&json!({"trigger": old})), ["hello"]);

        let template = json!({"trigger": "template", "value_template": "{{ is_state('input_boolean.guest', 'on') }}"});
        let automation = json!({"triggers": [template], "conditions": [{"entity_id": "input_boolean.away"}]});
        let watched =
            ["guest", "away", "gue"].map(|name| watches(&automation, &format!("input_boolean.{name}").into()));
        assert_eq!(watched, [true, false, false]);
    }
}
