//! The four controls in Home Assistant, history's files, lessons, and the events that automations get.

mod controls;
mod lessons;
mod storage;

use std::{
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};

use crate::rig::{Bridge, Home, wait_until};

pub const ENABLED: &str = "input_boolean.voice_system_enabled";
pub const LEARNING: &str = "input_boolean.voice_learning_mode";
pub const PRIVACY: &str = "input_select.voice_privacy_level";
pub const CLEAR: &str = "input_button.clear_voice_history";

/// A home whose owner has made the controls in YAML, and exposed them.
pub fn home_with_controls() -> Home {
    let mut home = Home::demo();
    let levels = json!({"options": ["Minimal", "Standard", "Enhanced"]});
    home.put(json!({"id": ENABLED, "name": "Voice System Enabled", "state": "on", "area": "kitchen"}))
        .put(json!({"id": LEARNING, "name": "Voice Learning Mode", "state": "on"}))
        .put(json!({"id": PRIVACY, "name": "Voice Privacy Level", "state": "Standard", "config": levels}))
        .put(json!({"id": CLEAR, "name": "Clear Voice History"}));
    home
}

pub fn choose(home: &Home, level: &str) {
    home.call("input_select.select_option", json!({"entity_id": PRIVACY, "option": level}));
}

pub fn press_clear(home: &Home) {
    home.call("input_button.press", json!({"entity_id": CLEAR}));
}

/// Whether these words are anywhere in the bytes of the data folder, in any letter case.
pub fn on_disk(bridge: &Bridge, words: &str) -> bool {
    let pattern = regex::bytes::Regex::new(&format!("(?i){words}")).unwrap();
    let mut files = bridge.path("data").read_dir().unwrap();
    files.any(|file| pattern.is_match(&std::fs::read(file.unwrap().path()).unwrap_or_default()))
}

pub fn column(bridge: &Bridge, sql: &str) -> Vec<String> {
    let database = rusqlite::Connection::open(bridge.path("data/voice-bridge.db")).unwrap();
    database.prepare(sql).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

pub fn last_stored(bridge: &Bridge) -> Value {
    column(bridge, "SELECT turn FROM turns ORDER BY seq DESC LIMIT 1")[0].parse().unwrap()
}

/// Waits until some process of this bridge has seen the control's new value.
pub fn wait_for_control(bridge: &Bridge, key: &str, value: impl Into<Value>) {
    let (value, read) =
        (value.into(), || std::fs::read_to_string(bridge.path("data/controls.json")).ok()?.parse().ok());
    wait_until(&format!("{key} is {value}"), || read().is_some_and(|controls: Value| controls[key] == value));
}

/// Home Assistant's event bus, from now on.
pub struct Bus(Receiver<Value>);

impl Bus {
    pub fn of(home: &Home) -> Self {
        let (url, token) = (home.url().replace("http", "ws") + "/api/websocket", home.token().to_owned());
        let (sender, messages) = mpsc::channel();
        let follow = async move {
            let (mut socket, _) = tokio_tungstenite::connect_async(url).await.unwrap();
            for message in
                [json!({"type": "auth", "access_token": token}), json!({"id": 1, "type": "subscribe_events"})]
            {
                socket.next().await;
                socket.send(message.to_string().into()).await.unwrap();
            }
            while let Some(Ok(message)) = socket.next().await {
                if message.is_text() && sender.send(message.to_text().unwrap().parse().unwrap()).is_err() {
                    return;
                }
            }
        };
        std::thread::spawn(|| {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(follow)
        });
        let bus = Self(messages);
        bus.find(|message| message["success"] == true);
        bus
    }

    /// The data of the next event of this type.
    #[track_caller]
    pub fn next(&self, kind: &str) -> Value {
        self.find(|message| message["event"]["event_type"] == kind)["event"]["data"].take()
    }

    #[track_caller]
    fn find(&self, wanted: impl Fn(&Value) -> bool) -> Value {
        std::iter::from_fn(|| self.0.recv_timeout(Duration::from_secs(90)).ok()).find(wanted).expect("no such event")
    }
}
