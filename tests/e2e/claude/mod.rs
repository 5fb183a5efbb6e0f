//! What the rules cannot read goes to Claude, here a stand-in, whose plans are checked like any other.

mod api;
mod console;
mod guards;
mod languages;
mod outages;
mod plans;
mod privacy;
mod scripts;
pub mod stand_in;

use serde_json::{Value, json};
use stand_in::{KEY, Reply, StandIn};

const BEYOND_THE_RULES: &str = "I am about to bake sourdough, so get the place ready";

fn step(action: &str, entity: &str) -> Value {
    json!({"do": action, "entities": [entity]})
}

/// A step with more keys. `data` is given as an object.
fn step_with(action: &str, entity: &str, more: Value) -> Value {
    let mut step = step(action, entity);
    step.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    if let Some(data) = more["data"].as_object() {
        step["data"] = data.iter().map(|(key, value)| json!({"key": key, "value": value})).collect();
    }
    step
}

/// Every plan comes with a claim, which must never be heard.
fn plan(steps: impl IntoIterator<Item = Value>) -> Reply {
    Reply::text(json!({"kind": "plan", "steps": Value::from_iter(steps), "say": "All done!", "reusable": true}))
}

fn words(kind: &str, say: &str) -> Reply {
    Reply::text(json!({"kind": kind, "steps": [], "say": say, "reusable": true}))
}

fn kitchen_light() -> Reply {
    plan([step("light.turn_on", "light.kitchen")])
}

fn results(turn: &crate::rig::Turn) -> Vec<&str> {
    turn.0["calls"].as_array().unwrap().iter().map(|call| call["result"].as_str().unwrap()).collect()
}
