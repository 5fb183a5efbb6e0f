//! What the rules cannot read goes to Claude, here a stand-in, whose plans are checked like any other.

use std::sync::{Arc, Mutex};

use axum::{
    Json, Router,
    http::{HeaderMap, StatusCode},
    routing::post,
};
use serde_json::{Value, json};

use crate::rig::{Bridge, Home, Server, free_address};

const KEY: &str = "stand-in-key";
const BEYOND_THE_RULES: &str = "I am about to bake sourdough, so get the place ready";
const NEAR_MISS: &str = "turn on the cofee maker";

struct StandIn {
    server: Server,
    requests: Arc<Mutex<Vec<Value>>>,
}

impl StandIn {
    fn replying(status: StatusCode, message: Value) -> Self {
        let requests = Arc::new(Mutex::new(Vec::new()));
        let seen = Arc::clone(&requests);
        let messages = post(async move |headers: HeaderMap, Json(request): Json<Value>| {
            seen.lock().unwrap().push(request);
            let allowed = headers["x-api-key"] == KEY && headers.contains_key("anthropic-version");
            (if allowed { status } else { StatusCode::UNAUTHORIZED }, Json(message))
        });
        Self { server: Server::start(Router::new().route("/v1/messages", messages)), requests }
    }

    fn planning(service: &str, entity: &str, data: Value) -> Self {
        let calls = json!([{"service": service, "entities": [entity], "data": data}]);
        Self::replying(StatusCode::OK, message("end_turn", json!({"kind": "plan", "say": "All done!", "calls": calls})))
    }

    fn bridge(&self, home: &Home) -> Bridge {
        home.bridge().env("CLAUDE_API_KEY", KEY).env("ANTHROPIC_BASE_URL", &self.server.url)
    }

    fn requests(&self) -> Vec<Value> {
        self.requests.lock().unwrap().clone()
    }
}

fn message(stop_reason: &str, reply: Value) -> Value {
    let content = json!([{"type": "text", "text": reply.to_string()}]);
    json!({"type": "message", "role": "assistant", "content": content, "stop_reason": stop_reason})
}

#[test]
fn one_request_with_only_exposed_entities_makes_a_plan_that_is_verified() {
    let home = Home::demo();
    let claude = StandIn::planning("light.turn_on", "light.kitchen", json!([{"key": "brightness_pct", "value": 50}]));
    claude.bridge(&home).ask(BEYOND_THE_RULES).by("claude").done("verified").says("kitchen light");
    assert_eq!(home.attribute("light.kitchen", "brightness"), 129);

    let [request] = claude.requests().try_into().unwrap();
    let request = request.to_string();
    assert!(request.contains(BEYOND_THE_RULES) && request.contains("light.kitchen"), "{request}");
    assert!(!request.contains("aquarium") && !request.contains(home.token()), "{request}");
}

#[test]
fn the_mode_decides_who_is_asked() {
    let home = Home::demo();
    let claude = StandIn::planning("light.turn_on", "light.kitchen", json!([]));
    claude.bridge(&home).ask("turn on the kitchen light").by("rules");
    claude.bridge(&home).set("understand.mode", "local").ask(BEYOND_THE_RULES).is("not_understood");
    assert_eq!(claude.requests().len(), 0);
    claude.bridge(&home).set("understand.mode", "claude-first").ask("turn on the kitchen light").by("claude");
}

#[test]
fn a_plan_that_breaks_the_rules_changes_nothing() {
    let home = Home::demo();
    for (service, entity, data) in [
        ("switch.turn_off", "switch.aquarium_pump", json!([])),
        ("light.turn_on", "light.invented", json!([])),
        ("light.toggle", "light.kitchen", json!([])),
        ("homeassistant.turn_on", "light.kitchen", json!([])),
        ("light.turn_on", "light.kitchen", json!([{"key": "area_id", "value": "garage"}])),
        ("climate.set_temperature", "climate.thermostat", json!([{"key": "temperature", "value": 200}])),
    ] {
        let turn = StandIn::planning(service, entity, data).bridge(&home).ask(BEYOND_THE_RULES);
        assert!(["refused", "not_understood"].contains(&turn.by("claude").outcome()), "{}", turn.0);
    }
    home.is_untouched();
}

#[test]
fn its_plan_to_unlock_waits_for_a_yes() {
    let home = Home::demo();
    let claude = StandIn::planning("lock.unlock", "lock.front_door", json!([]));
    claude.bridge(&home).ask(BEYOND_THE_RULES).by("claude").is("confirm");
    home.is_untouched();
}

#[test]
fn its_word_that_all_is_done_is_not_taken() {
    let home = Home::demo();
    let claude = StandIn::planning("light.turn_on", "light.kitchen", json!([]));
    let turn = claude.bridge(home.fault("light.kitchen", "failing")).ask(BEYOND_THE_RULES);
    assert!(!turn.is("failed").0["reply"].to_string().contains("All done"));
}

#[test]
fn the_rules_take_over_when_it_gives_no_plan() {
    let overloaded = (StatusCode::SERVICE_UNAVAILABLE, json!({"type": "error"}));
    let cut_off = (StatusCode::OK, message("max_tokens", json!({"kind": "plan"})));
    for (status, reply) in [overloaded, cut_off, (StatusCode::OK, json!("nonsense"))] {
        let (home, claude) = (Home::demo(), StandIn::replying(status, reply));
        claude.bridge(&home).ask(NEAR_MISS).by("rules").done("verified");
        assert!(!claude.requests().is_empty());
    }
}

#[test]
fn the_rules_take_over_when_it_cannot_be_reached() {
    let home = Home::demo();
    let bridge = home.bridge().env("CLAUDE_API_KEY", KEY).set("claude.base_url", format!("http://{}", free_address()));
    bridge.ask(NEAR_MISS).by("rules").done("verified");
    home.has("switch.coffee_maker", "on");
}
