//! Three real Home Assistants, since most tests only wait for sound to play. Tests take turns with them,
//! and each gets a freshly loaded home.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{LazyLock, Mutex, MutexGuard, PoisonError, TryLockError},
};

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio_tungstenite::connect_async;

use super::{Bridge, DEADLINE, HTTP, Process, RUNTIME, Turn, script, wait_until};

const DEMO_HOME: &str = include_str!("../../../tools/demo_home/home.json");

static INSTANCES: LazyLock<[Mutex<Instance>; 3]> = LazyLock::new(|| [(); 3].map(|()| Mutex::new(Instance::create())));

struct Instance {
    folder: PathBuf,
    variables: HashMap<String, String>,
    running: bool,
}

impl Instance {
    fn create() -> Self {
        // A static is never dropped, so its folder goes where `cargo clean` finds it.
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap().keep();
        Self { folder, variables: HashMap::new(), running: false }
    }

    fn start(&mut self) {
        if !self.running {
            self.control(&["start", "--owner", &std::process::id().to_string()]);
            self.running = true;
            let env = std::fs::read_to_string(self.folder.join("env")).unwrap();
            let pairs = env.lines().filter_map(|line| line.strip_prefix("export ")?.split_once('='));
            self.variables = pairs.map(|(name, value)| (name.into(), value.into())).collect();
        }
    }

    fn control(&self, arguments: &[&str]) {
        Process::run(script("demo-home").args(arguments).arg("--dir").arg(&self.folder));
    }
}

pub struct Home {
    instance: MutexGuard<'static, Instance>,
    description: Value,
    over_rest: bool,
}

/// Runs a test with a bridge on WebSocket, and again in a fresh home with one on REST.
pub fn over_both_transports(test: impl Fn(&mut Home)) {
    for over_rest in [false, true] {
        println!("over {}", if over_rest { "REST" } else { "WebSocket" });
        test(&mut Home { over_rest, ..Home::demo() });
    }
}

impl Home {
    /// The home of `tools/demo_home/home.json`.
    pub fn demo() -> Self {
        let free = INSTANCES.iter().find_map(|instance| match instance.try_lock() {
            Err(TryLockError::Poisoned(failed)) => Some(failed.into_inner()),
            tried => tried.ok(),
        });
        let mut instance = free.unwrap_or_else(|| {
            INSTANCES[fastrand::usize(..INSTANCES.len())].lock().unwrap_or_else(PoisonError::into_inner)
        });
        instance.start();
        let home = Self { instance, description: serde_json::from_str(DEMO_HOME).unwrap(), over_rest: false };
        home.load();
        home
    }

    /// Adds an entity, or changes the given keys of the one with its id, and loads the home afresh.
    pub fn put(&mut self, entity: Value) -> &mut Self {
        let entities = self.description["entities"].as_array_mut().unwrap();
        match entities.iter_mut().find(|old| old["id"] == entity["id"]) {
            Some(old) => old.as_object_mut().unwrap().extend(entity.as_object().unwrap().clone()),
            None => entities.push(entity),
        }
        self.load();
        self
    }

    /// Changes a top-level key of the description, and loads the home afresh.
    pub fn configure(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.description[key] = value.into();
        self.load();
        self
    }

    /// Replaces the whole home.
    pub fn describe(&mut self, description: Value) {
        self.description = description;
        self.load();
    }

    pub fn fault(&self, entity: &str, kind: &str) -> &Self {
        self.call("demo_home.fault", json!({"entity_id": entity, "kind": kind}));
        self
    }

    /// A bridge that stands in the living room.
    pub fn bridge(&self) -> Bridge {
        let bridge = Bridge::alone().env("HA_URL", self.url()).env("HA_TOKEN", self.token());
        let bridge = bridge.set("room.area", "Living Room");
        if !self.over_rest {
            return bridge;
        }
        let exposed = self.description["entities"].as_array().unwrap().iter().filter(|e| e["exposed"] != false);
        let exposed: Vec<_> = exposed.map(|entity| entity["id"].as_str().unwrap()).collect();
        bridge.set("home_assistant.transport", "rest").set("home_assistant.expose", exposed)
    }

    #[track_caller]
    pub fn ask(&self, text: &str) -> Turn {
        self.bridge().ask(text)
    }

    pub fn url(&self) -> &str {
        &self.instance.variables["HA_URL"]
    }

    /// How many files of speech Home Assistant has on its disk.
    pub fn cached_speech(&self) -> usize {
        self.instance.folder.join("config/tts").read_dir().unwrap().count()
    }

    pub fn token(&self) -> &str {
        &self.instance.variables["HA_TOKEN"]
    }

    pub fn non_admin_token(&self) -> &str {
        &self.instance.variables["HA_USER_TOKEN"]
    }

    pub fn stop(&mut self) {
        self.instance.running = false;
        self.instance.control(&["stop"]);
    }

    pub fn start(&mut self) {
        self.instance.start();
    }

    /// Its connections stay open meanwhile, and nothing comes through them.
    pub fn stalled<T>(&self, meanwhile: impl FnOnce() -> T) -> T {
        let pid = std::fs::read_to_string(self.instance.folder.join("homeassistant.pid")).unwrap();
        let signal = |name| Process::run(std::process::Command::new("kill").args(["-s", name, pid.trim()]));
        signal("STOP");
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(meanwhile));
        signal("CONT");
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    #[track_caller]
    pub fn has(&self, entity: &str, state: &str) -> &Self {
        assert_eq!(self.get(entity)["state"], state, "the state of {entity}");
        self
    }

    #[track_caller]
    pub fn reaches(&self, entity: &str, state: &str) {
        wait_until(&format!("{entity} is {state}"), || self.state(entity) == state);
    }

    /// Empty if there is no such entity yet.
    pub fn state(&self, entity: &str) -> String {
        self.try_get(entity).ok().and_then(|found| found["state"].as_str().map(str::to_owned)).unwrap_or_default()
    }

    pub fn attribute(&self, entity: &str, name: &str) -> Value {
        self.get(entity)["attributes"][name].clone()
    }

    /// The services called since the home was loaded, in order.
    pub fn calls(&self) -> Vec<String> {
        let call = json!({"type": "call_service", "domain": "demo_home", "service": "calls", "return_response": true});
        let calls = self.command(call)["response"]["calls"].take();
        calls.as_array().unwrap().iter().map(|call| call["service"].as_str().unwrap().into()).collect()
    }

    #[track_caller]
    pub fn is_untouched(&self) {
        assert_eq!(self.calls(), [""; 0]);
    }

    #[track_caller]
    pub fn call(&self, service: &str, data: Value) {
        let (domain, service) = service.split_once('.').unwrap();
        self.command(json!({"type": "call_service", "domain": domain, "service": service, "service_data": data}));
    }

    /// Sends a WebSocket command as the admin, and returns its result.
    #[track_caller]
    pub fn command(&self, command: Value) -> Value {
        let mut reply = self.try_command(command);
        assert_eq!(reply["success"], true, "{reply}");
        reply["result"].take()
    }

    /// The whole reply, which may be an error.
    pub fn try_command(&self, mut command: Value) -> Value {
        command["id"] = 1.into();
        let exchange = async {
            let (mut socket, _) = connect_async(self.url().replace("http", "ws") + "/api/websocket").await.unwrap();
            let mut reply = socket.next().await;
            for message in [json!({"type": "auth", "access_token": self.token()}), command] {
                socket.send(message.to_string().into()).await.unwrap();
                reply = socket.next().await;
            }
            serde_json::from_str::<Value>(reply.unwrap().unwrap().to_text().unwrap()).unwrap()
        };
        RUNTIME.block_on(async { tokio::time::timeout(DEADLINE, exchange).await }).unwrap()
    }

    fn load(&self) {
        self.call("demo_home.load", self.description.clone());
    }

    fn get(&self, entity: &str) -> Value {
        self.try_get(entity).unwrap()
    }

    fn try_get(&self, entity: &str) -> reqwest::Result<Value> {
        let request = HTTP.get(format!("{}/api/states/{entity}", self.url())).bearer_auth(self.token());
        RUNTIME.block_on(async { request.send().await?.error_for_status()?.json().await })
    }
}
