//! The services that take music from one simulated player to another, and Music Assistant's search by name.

use serde_json::{Value, json};

use super::Simulator;
use crate::{
    eval::case::{items, plain},
    home::Home,
};

impl Simulator {
    /// `join` or `transfer_queue`.
    pub(super) fn hand_on(&mut self, service: &str, data: &Value, home: &mut Home) -> Value {
        let is_join = service == "join";
        let (from, to) = if is_join { ("entity_id", "group_members") } else { ("source_player", "entity_id") };
        let group: Vec<_> = items(&data[from]).iter().chain(items(&data[to])).map(plain).collect();
        let players: Vec<_> = group.iter().filter_map(|id| self.find(&id.as_str().into())).collect();
        let Some((&source, targets)) = players.split_first() else { return Value::Null };
        let playing =
            ["media_title", "media_artist"].map(|key| (key, self.devices[source].attributes.get(key).cloned()));
        for &target in targets {
            playing.iter().for_each(|(key, value)| self.devices[target].set(key, value.clone()));
            self.devices[target].state = "playing".into();
        }
        match is_join {
            true => players.iter().for_each(|&player| self.devices[player].set("group_members", group.clone())),
            false => self.devices[source].state = "idle".into(),
        }
        self.show(home);
        Value::Null
    }

    pub(super) fn play_by_name(&mut self, data: &Value, home: &mut Home) -> Result<Value, String> {
        let player = items(&data["entity_id"]).first().and_then(|id| self.find(&plain(id).into()));
        let title = player.and_then(|at| self.devices[at].titles(&data["media_id"]).into_iter().next());
        let (id, title) = (&data["entity_id"], title.ok_or("could not resolve it to a playable item")?);
        let kind = data["media_type"].as_str().unwrap_or("music");
        Ok(self.call(
            "play_media",
            &json!({"entity_id": id, "media_content_id": title, "media_content_type": kind}),
            home,
        ))
    }
}
