//! Amends a stored turn whose reply has turned out untrue.

use rusqlite::{OptionalExtension, params};
use serde_json::{Value, json};

use super::Store;
use crate::{error::Result, plan::Call};

impl Store {
    /// `failed` has the devices that went wrong, and `spent` the entities of its call of which nothing stands.
    /// `false` if no such turn has ended.
    pub(crate) async fn correct_turn(&self, id: String, failed: Call, spent: Call, words: String) -> Result<bool> {
        self.transact(move |db| {
            let sql = "SELECT turn FROM turns WHERE id = ? AND NOT running";
            let stored: Option<String> = db.query_row(sql, [&id], |row| row.get(0)).optional()?;
            let Some(mut turn) = stored.and_then(|text| serde_json::from_str(&text).ok()).filter(Value::is_object)
            else {
                return Ok(false);
            };
            amend(&mut turn, &failed, &spent, &words);
            db.execute("UPDATE turns SET turn = ? WHERE id = ?", params![turn.to_string(), id]).map(|_| true)
        })
        .await
    }
}

fn amend(turn: &mut Value, failed: &Call, spent: &Call, words: &str) {
    let mut calls: Vec<Value> =
        turn["calls"].as_array().into_iter().flatten().filter(|call| call.is_object()).cloned().collect();
    let stands =
        |call: &Value| !["failed", "unconfirmed", "planned", "skipped"].iter().any(|bad| call["result"] == *bad);
    let is_wrong = |id: &Value| failed.entities.iter().chain(&spent.entities).any(|own| *id == own.as_str());
    // As stored, since a turn that is kept without its words has no data.
    let mut data = json!({});
    calls.retain_mut(|call| {
        if call["service"] != failed.service || !stands(call) {
            return true;
        }
        data = call["data"].clone();
        call["entities"].as_array_mut().is_some_and(|entities| {
            entities.retain(|id| !is_wrong(id));
            !entities.is_empty()
        })
    });
    turn["outcome"] = if calls.iter().any(stands) { "partial" } else { "failed" }.into();
    calls.push(json!({"service": failed.service, "entities": failed.entities, "data": data, "result": "failed"}));
    turn["calls"] = calls.into();
    if let Some(reply) = turn["reply"].as_str().filter(|reply| !reply.is_empty()) {
        turn["reply"] = format!("{reply} {words}").into();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_device_that_went_wrong_is_marked_and_no_words_are_added_to_none() {
        let call =
            json!({"service": "light.turn_on", "entities": ["light.a", "light.b"], "data": {}, "result": "verified"});
        let mut turn = json!({"outcome": "done", "reply": "", "calls": [call]});
        let on = |id: &str| Call::on(&id.into(), "turn_on");
        amend(&mut turn, &on("light.a"), &on("light.a"), "A went back.");
        assert_eq!((&turn["outcome"], &turn["reply"]), (&json!("partial"), &json!("")));
        assert_eq!(
            (&turn["calls"][0]["entities"], &turn["calls"][1]["result"]),
            (&json!(["light.b"]), &json!("failed"))
        );
        turn["reply"] = "Both are on.".into();
        amend(&mut turn, &on("light.b"), &on("light.b"), "B went back.");
        assert_eq!((&turn["outcome"], &turn["reply"]), (&json!("failed"), &json!("Both are on. B went back.")));
    }
}
