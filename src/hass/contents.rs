//! Reads what scenes, scripts and automations do, and which automations a device, a helper or a sentence sets off, for
//! the safety policy. Steps that cannot be read now are marked as unseen, and never vouched for by an older reading.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::{
    Shared, Socket,
    steps::{Steps, scene_touches, texts},
    triggers::Known,
};
use crate::home::{Entity, EntityId, Home, Reaction, Touch};

const AT_ONCE: usize = 16;

/// What sets each automation off, with the time of its state as it was read. An edit renews that time.
#[derive(Default)]
pub(super) struct Automations(Mutex<BTreeMap<EntityId, (Timestamp, Arc<Known>)>>);

#[derive(Default)]
struct Found {
    contents: BTreeMap<EntityId, Option<Vec<Touch>>>,
    reactions: BTreeMap<EntityId, Vec<Reaction>>,
}

struct Reader<'a> {
    shared: &'a Shared,
    socket: Option<Socket>,
}

/// Follows these into all that they start, and writes what it finds into the home in one step.
pub(super) async fn read_all(shared: &Shared, socket: Option<Socket>, entities: Vec<EntityId>, wait: Duration) {
    let (reader, mut found) = (Reader { shared, socket }, Found::default());
    let mut pending = reader.note(entities.clone(), &mut found);
    let read = async {
        reader.learn_automations().await;
        pending.extend(reader.note_reactions(entities, &mut found));
        reader.follow(pending, &mut found).await;
    };
    if timeout(wait, read).await.is_err() {
        tracing::warn!("Home Assistant did not say in time what a scene, script or automation does");
    }
    shared.home.send_modify(|home| {
        for (id, touches) in found.contents {
            match touches {
                Some(touches) => drop(home.layout.contents.insert(id, touches)),
                None => home.layout.doubt(&id),
            }
        }
        home.layout.reactions.extend(found.reactions);
        home.layout.reactions.retain(|_, reactions| !reactions.is_empty());
        // One that cannot be read now keeps the sentences that it had.
        let sentences = |(id, known): (EntityId, Option<Arc<Known>>)| {
            let own = known.and_then(|known| known.sentences()).or_else(|| home.layout.sentences.get(&id).cloned())?;
            Some((id, own))
        };
        home.layout.sentences = shared.automations.of(home).into_iter().filter_map(sentences).collect();
    });
}

impl Automations {
    /// Each of the home's automations, with what is known of it as it is now.
    fn of(&self, home: &Home) -> Vec<(EntityId, Option<Arc<Known>>)> {
        let mut all = self.0.lock();
        all.retain(|id, (at, _)| home.entity(id).is_some_and(|automation| same_time(automation.state.changed, *at)));
        home.automations().map(|it| (it.id.clone(), all.get(&it.id).map(|(_, known)| known.clone()))).collect()
    }
}

/// A pushed state gives its time in milliseconds, and a fetched one in microseconds.
fn same_time(one: Timestamp, other: Timestamp) -> bool {
    one.as_millisecond().abs_diff(other.as_millisecond()) <= 1
}

impl Reader<'_> {
    /// Reads the triggers of those that are new or edited.
    async fn learn_automations(&self) {
        let unread: Vec<_> = {
            let home = self.shared.home.borrow();
            let unknown = self.shared.automations.of(&home).into_iter().filter(|(_, known)| known.is_none());
            unknown.filter_map(|(id, _)| Some((home.entity(&id)?.state.changed, id))).collect()
        };
        let learn = async |(at, id): (Timestamp, EntityId)| {
            let known = match self.socket.is_some() && !self.shared.rest.may_be_admin() {
                true => {
                    let related = self.related("automation", &id).await;
                    related.map(|related| Known::Names(texts(&related["entity"]).map(Into::into).collect()))
                }
                false => self.written_config(&id).await.as_ref().map(Known::of),
            };
            self.shared.automations.0.lock().extend(known.map(|known| (id, (at, known.into()))));
        };
        let reads: Vec<_> = unread.into_iter().map(learn).collect();
        stream::iter(reads).buffer_unordered(AT_ONCE).count().await;
    }

    /// An entity is in `found` as unread from the moment that it is reached, in case time runs out.
    async fn follow(&self, mut pending: BTreeSet<EntityId>, found: &mut Found) {
        while !pending.is_empty() {
            let reads: Vec<_> =
                std::mem::take(&mut pending).into_iter().map(|id| async move { (self.read(&id).await, id) }).collect();
            let mut reads = stream::iter(reads).buffer_unordered(AT_ONCE);
            while let Some((touches, id)) = reads.next().await {
                let mut reached = self.shared.home.borrow().entity(&id).map(Entity::members).unwrap_or_default();
                reached.extend(touches.iter().flatten().filter_map(|touch| touch.entity.clone()));
                found.contents.insert(id, touches);
                pending.extend(self.note(reached.clone(), found));
                pending.extend(self.note_reactions(reached, found));
            }
        }
    }

    /// Returns those that are still to be read.
    fn note(&self, reached: Vec<EntityId>, found: &mut Found) -> BTreeSet<EntityId> {
        let home = self.shared.home.borrow();
        let devices = reached.iter().flat_map(|id| home.devices(id));
        let unread: BTreeSet<_> = devices.filter(|id| has_contents(id) && !found.contents.contains_key(id)).collect();
        found.contents.extend(unread.iter().map(|id| (id.clone(), None)));
        unread
    }

    /// Notes the automations that the ordinary devices among these set off, and returns those still to be read.
    fn note_reactions(&self, reached: Vec<EntityId>, found: &mut Found) -> BTreeSet<EntityId> {
        let mut set_off = Vec::new();
        {
            let home = self.shared.home.borrow();
            let mut automations = self.shared.automations.of(&home);
            automations.retain(|(id, _)| home.entity(id).is_some_and(|automation| automation.state.value != "off"));
            let groups = if automations.is_empty() { Vec::new() } else { groups(&home) };
            for id in reached.iter().flat_map(|id| home.devices(id)) {
                let is_new = !has_contents(&id) && !found.reactions.contains_key(&id);
                let Some(entity) = home.entity(&id).filter(|_| is_new) else { continue };
                let groups = holding(&groups, &id);
                let known = automations.iter().filter_map(|(id, known)| Some((id, known.as_ref()?)));
                let own: Vec<_> = known.flat_map(|(id, known)| known.reactions(id, entity, &groups, &home)).collect();
                set_off.extend(own.iter().map(|reaction| reaction.automation.clone()));
                found.reactions.insert(id, own);
            }
        }
        self.note(set_off, found)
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
            _ if id.is_sentence() => {
                Some(self.started_by(|_, known, _| known.sentences().is_some_and(|all| !all.is_empty())))
            }
            _ if self.socket.is_some() && !self.shared.rest.may_be_admin() => {
                let related = self.related("entity", id).await?;
                Some(texts(&related["automation"]).map(|id| Touch::new("automation.trigger", id.into())).collect())
            }
            _ => {
                let groups = groups(&self.shared.home.borrow());
                let groups = holding(&groups, id);
                Some(self.started_by(|own, known, home| {
                    home.entity(id).is_some_and(|helper| !known.reactions(own, helper, &groups, home).is_empty())
                }))
            }
        }
    }

    /// The automations that pass the test, and those whose triggers cannot be read.
    fn started_by(&self, test: impl Fn(&EntityId, &Known, &Home) -> bool) -> Vec<Touch> {
        let home = self.shared.home.borrow();
        let touch = |(id, known): (EntityId, Option<Arc<Known>>)| match known.as_deref() {
            Some(known @ Known::Triggers(_)) => test(&id, known, &home).then(|| Touch::new("automation.trigger", id)),
            _ => Some(Touch::UNSEEN),
        };
        let mut touches: Vec<_> = self.shared.automations.of(&home).into_iter().filter_map(touch).collect();
        touches.dedup();
        touches
    }

    async fn config(&self, id: &EntityId) -> Option<Value> {
        self.written_config(id).await.filter(|config| config.get("use_blueprint").is_none())
    }

    /// Over WebSocket it is the one that is loaded, with a blueprint filled in.
    async fn written_config(&self, id: &EntityId) -> Option<Value> {
        let config = match &self.socket {
            Some(_) if !self.shared.rest.may_be_admin() => return None,
            Some(socket) => {
                let request = json!({"type": format!("{}/config", id.domain()), "entity_id": id});
                socket.request(request).await.ok()?.get_mut("config")?.take()
            }
            None => self.stored_config(id).await?,
        };
        config.is_object().then_some(config)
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
        // A form writes a space as a plus, and a path does not.
        let key = String::from_iter(url::form_urlencoded::byte_serialize(key.as_bytes())).replace('+', "%20");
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

fn has_contents(id: &EntityId) -> bool {
    id.is_program() || id.is_helper() || id.is_sentence()
}

/// Each group with its devices.
fn groups(home: &Home) -> Vec<(EntityId, Vec<EntityId>)> {
    let groups = home.entities().iter().filter(|entity| entity.is_group());
    groups.map(|group| (group.id.clone(), home.devices(&group.id))).collect()
}

fn holding<'a>(groups: &'a [(EntityId, Vec<EntityId>)], id: &EntityId) -> Vec<&'a EntityId> {
    groups.iter().filter(|(_, devices)| devices.contains(id)).map(|(group, _)| group).collect()
}
