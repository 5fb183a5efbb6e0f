//! The schema that Claude's reply must fit, and the reading of it.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    home::EntityId,
    plan::{Action, Call, Plan},
};

const MAX_SPOKEN_CHARS: usize = 600;

pub(crate) enum Answer {
    Plan(Plan),
    Says(String),
    Asks(String),
    Declines(String),
}

#[derive(Deserialize)]
struct Reply {
    kind: String,
    say: String,
    calls: Vec<Wanted>,
}

#[derive(Deserialize)]
struct Wanted {
    service: String,
    entities: Vec<EntityId>,
    /// Pairs, because a strict schema cannot have open keys.
    data: Vec<Pair>,
}

#[derive(Deserialize)]
struct Pair {
    key: String,
    value: Value,
}

pub(super) fn schema() -> Value {
    let object = |properties: Value| {
        let required: Vec<_> = properties.as_object().into_iter().flat_map(|all| all.keys()).collect();
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
    };
    let list = |items: Value| json!({"type": "array", "items": items});
    let (text, number) = (json!({"type": "string"}), json!({"type": "number"}));
    let value = json!({"anyOf": [text, number, {"type": "boolean"}, list(number.clone()), list(text.clone())]});
    let call = object(
        json!({"service": text, "entities": list(text.clone()), "data": list(object(json!({"key": text, "value": value})))}),
    );
    object(
        json!({"kind": {"type": "string", "enum": ["plan", "answer", "question", "decline"]}, "say": text, "calls": list(call)}),
    )
}

/// `None` for anything but a complete reply.
pub(super) fn read(body: &[u8]) -> Option<Answer> {
    let message: Value = serde_json::from_slice(body).ok()?;
    match message["stop_reason"].as_str()? {
        "end_turn" => {}
        "refusal" => return Some(Answer::Declines("I can't help with that.".into())),
        _ => return None,
    }
    let text = message["content"].as_array()?.iter().find(|block| block["type"] == "text")?["text"].as_str()?;
    let Reply { kind, say, calls } = serde_json::from_str(text).ok()?;
    let say = Some(say.trim().chars().take(MAX_SPOKEN_CHARS).collect::<String>()).filter(|say| !say.is_empty());
    let call = |Wanted { service, entities, data }| {
        Action::Call(Call { service, entities, data: data.into_iter().map(|pair| (pair.key, pair.value)).collect() })
    };
    match kind.to_lowercase().as_str() {
        "plan" if !calls.is_empty() => Some(Answer::Plan(Plan::of(calls.into_iter().map(call)))),
        "answer" => say.map(Answer::Says),
        "question" => say.map(Answer::Asks),
        "decline" => Some(Answer::Declines(say.unwrap_or_else(|| "I can't help with that.".into()))),
        _ => None,
    }
}
