//! Reads allenporter/home-assistant-datasets: a home in `_fixtures.yaml`, and tests with the changes or answer expected.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{
    case::{Case, items, plain},
    expect::{Exactly, Expect, Says, Want},
};

#[derive(Deserialize)]
struct Test {
    sentences: Vec<String>,
    setup: Option<Map<String, Value>>,
    context_device: Option<String>,
    expect_changes: Option<Map<String, Value>>,
    #[serde(default)]
    ignore_changes: Value,
    #[serde(default)]
    expect_response: Value,
}

pub(super) fn read(fixtures: &Value, file: &Value, source: &str) -> Result<Vec<Case>, String> {
    let mut cases = Vec::new();
    for (index, test) in items(&file["tests"]).iter().enumerate() {
        let test = Test::deserialize(test).map_err(|cause| format!("test {}: {cause}", index + 1))?;
        let home = Rc::new(home(fixtures, &test, source).ok_or("its _fixtures.yaml is not a list of entities")?);
        let speaker = test.context_device.as_ref().and_then(|wanted| {
            let mut devices = items(&home["devices"]).iter();
            let found = devices.find(|device| device["id"] == *wanted || device["name"] == *wanted);
            found.and_then(|device| device["id"].as_str()).or_else(|| {
                tracing::warn!("{source}: its home has no device {wanted}, so the speaker is in no room");
                None
            })
        });
        let expect = Expect::Exactly(expectation(&test));
        cases.extend(test.sentences.iter().map(|text| Case::new(text, source, &home, speaker, expect.clone())));
    }
    Ok(cases)
}

fn home(fixtures: &Value, test: &Test, source: &str) -> Option<Value> {
    let mut home = fixtures.as_object()?.clone();
    home.retain(|_, value| !value.is_null());
    home.insert("expose_all".into(), true.into());
    let mut setup: Map<_, _> = test.setup.iter().flatten().map(|(id, own)| (id.to_lowercase(), own.clone())).collect();
    for entity in home.get_mut("entities")?.as_array_mut()? {
        let entity = entity.as_object_mut()?;
        let id = entity.get("id")?.as_str()?.to_lowercase();
        let setup = setup.remove(&id).unwrap_or_default();
        // The demo home would invent these, and then they would change in ways that the labels do not list.
        let mut all = match id.split('.').next() {
            Some("light") => attributes(&json!({"brightness": null})),
            Some("fan") => attributes(&json!({"supported_features": []})),
            _ => Map::new(),
        };
        all.extend(entity.get("attributes").map(attributes).unwrap_or_default());
        if !setup["state"].is_null() {
            entity.insert("state".into(), setup["state"].clone());
            all.remove("native_value");
        }
        all.extend(attributes(&setup["attributes"]));
        entity.insert("attributes".into(), all.into());
    }
    for id in setup.keys() {
        tracing::warn!("{source}: its home has no {id} to set up");
    }
    Some(home.into())
}

/// The files have two spellings of a position, and one must be able to replace the other.
fn attributes(written: &Value) -> Map<String, Value> {
    let spelt = |name: &String| match name.as_str() {
        "current_valve_position" | "current_cover_position" => "current_position".into(),
        _ => name.clone(),
    };
    written.as_object().into_iter().flatten().map(|(name, value)| (spelt(name), value.clone())).collect()
}

fn expectation(test: &Test) -> Exactly {
    let mut expect = Exactly::default();
    for (id, change) in test.expect_changes.iter().flatten() {
        let id = id.to_lowercase();
        match &change["state"] {
            Value::Null => {}
            Value::Bool(on) => expect.want(&id, "state", Want::Is(if *on { "on" } else { "off" }.into())),
            state => expect.want(&id, "state", Want::Is(state.clone())),
        }
        for (name, value) in attributes(&change["attributes"]) {
            match name.as_str() {
                "is_volume_muted" if value == true => expect.want(&id, "volume_level", Want::Is(0.into())),
                "is_volume_muted" => expect.want(&id, "volume_level", Want::Between(0.001, 1.0)),
                _ => expect.want(&id, &name, Want::Is(value)),
            }
        }
    }
    for ignored in items(&test.ignore_changes) {
        let whole = ignored.as_str().map(|id| (id, &Value::Null));
        let listed = ignored.as_object().into_iter().flatten().map(|(id, fields)| (id.as_str(), fields));
        for (id, fields) in listed.chain(whole) {
            let id = id.to_lowercase();
            match fields {
                Value::Null => expect.ignore(&id, None),
                _ => field_names(fields).iter().for_each(|field| expect.ignore(&id, Some(field))),
            }
        }
    }
    let answers: Vec<_> = items(&test.expect_response).iter().map(plain).collect();
    if !answers.is_empty() {
        expect.reply = vec![Says::NoError, Says::OneOf(answers)];
    }
    expect
}

/// Fields are named in a list or as a map's keys, either of which may stand under `attributes`.
fn field_names(written: &Value) -> Vec<String> {
    let of_key = |(key, value): (&String, _)| if key == "attributes" { field_names(value) } else { vec![key.clone()] };
    match written {
        Value::Array(list) => list.iter().flat_map(field_names).collect(),
        Value::Object(map) => map.iter().flat_map(of_key).collect(),
        other => vec![plain(other)],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ignore_changes_is_read_in_each_shape() {
        let check = |written: Value, fields: &[Option<&str>]| {
            let test = Test::deserialize(json!({"sentences": [], "ignore_changes": written})).unwrap();
            let expected: Vec<_> = fields.iter().map(|field| ("light.a".to_owned(), field.map(String::from))).collect();
            assert_eq!(expectation(&test).ignored, expected);
        };
        check(json!({"light.a": ["state", "effect"]}), &[Some("state"), Some("effect")]);
        check(json!({"light.a": {"attributes": ["effect"]}}), &[Some("effect")]);
        check(json!({"light.a": {"attributes": {"effect": null}}}), &[Some("effect")]);
        check(json!({"light.a": {"state": "on"}}), &[Some("state")]);
        check(json!({"light.a": null}), &[None]);
        check(json!(["light.a"]), &[None]);
    }
}
