//! The reading of Claude's reply. A plan from here is no more than a wish until it is checked.

mod alarms;
mod enquiries;
mod steps;

use serde::Deserialize;

use crate::plan::{Plan, Rejection};

const MAX_ANSWER_CHARS: usize = 600;
const MAX_QUESTION_CHARS: usize = 200;

#[derive(Debug)]
pub(crate) enum Answer {
    /// `reusable` is Claude's word that it used no state, no time and no earlier turn.
    Plan {
        plan: Result<Plan, Rejection>,
        reusable: bool,
    },
    Says(String),
    Asks(String),
    /// It wants to see the devices that these words find.
    More(String),
    Missing,
    Declines,
    Undo,
    Cancel,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reply {
    kind: String,
    steps: Vec<steps::Written>,
    say: String,
    reusable: bool,
}

/// `None` for anything that does not fit the schema. `said` is all that the speaker has said in this conversation.
pub(crate) fn read(text: &str, said: &str) -> Option<Answer> {
    let Reply { kind, steps, say, reusable } = serde_json::from_str(text).ok()?;
    let say = say.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let say = Some(say.collect::<Vec<_>>().join(" ")).filter(|say| !say.is_empty());
    let clipped = |say: String| say.chars().take(MAX_ANSWER_CHARS).collect();
    Some(match kind.to_lowercase().as_str() {
        "plan" if !steps.is_empty() => {
            let steps: Result<_, _> = steps.into_iter().map(|step| step.read(said)).collect();
            Answer::Plan { plan: steps.map(|steps| Plan { steps: alarms::gathered(steps) }), reusable }
        }
        "answer" => Answer::Says(clipped(say?)),
        "question" => Answer::Asks(last_question(&say?)?),
        "more" => Answer::More(clipped(say?)),
        "missing" => Answer::Missing,
        "decline" => Answer::Declines,
        "undo" => Answer::Undo,
        "cancel" => Answer::Cancel,
        _ => return None,
    })
}

/// Whatever stands before the question could be a claim, so it is dropped.
fn last_question(say: &str) -> Option<String> {
    let ends = [". ", "! ", "。", "！", "। "];
    let start = ends.iter().filter_map(|end| Some(say.rfind(end)? + end.len())).max().unwrap_or(0);
    let question = &say[start..];
    (1..=MAX_QUESTION_CHARS).contains(&question.chars().count()).then(|| question.to_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;

    fn reply(kind: &str, steps: Value, say: &str) -> String {
        let text = json!({"kind": kind, "steps": steps, "say": say, "reusable": false}).to_string();
        format!("{:?}", read(&text, "Remind me to feed the cat."))
    }

    #[track_caller]
    fn check(action: &str, entities: Value, data: Value, expected: &str) {
        let data: Vec<_> =
            data.as_object().unwrap().iter().map(|(key, value)| json!({"key": key, "value": value})).collect();
        let read = reply("Plan", json!([{"do": action, "entities": entities, "data": data}]), "");
        assert!(read.contains(expected), "{read}");
    }

    #[test]
    fn the_bridges_own_steps_are_read() {
        check(
            "bridge.start_timer",
            json!([]),
            json!({"seconds": 90, "name": "egg"}),
            r#"length: 90s, name: Some("egg")"#,
        );
        check("bridge.start_timer", json!([]), json!({"seconds": 1e300}), "BadTime");
        check("bridge.add_to_timer", json!([]), json!({"seconds": -60}), "Subtract");
        check("bridge.cancel_timer", json!([]), json!({"all": true}), "all: true");
        check("bridge.forecast", json!(["weather.home"]), json!({"day": 1}), "day: 1");
        check("bridge.forecast", json!([]), json!({}), "Err");
        check("bridge.forecast", json!(["weather.home"]), json!({"part": "night"}), "Night");
        check("bridge.since", json!(["light.a"]), json!({}), "Since");
        check("bridge.calculate", json!([]), json!({"sum": "12 * 7"}), "[Number(12.0), Times, Number(7.0)]");
        check("bridge.calculate", json!([]), json!({"sum": "x: x x"}), "Err");
        check("bridge.convert", json!([]), json!({"amount": 2, "from": "cups", "to": "grams"}), "Conversion");
        check("bridge.days_until", json!([]), json!({"date": "2027-02-30"}), "Err");
        check("bridge.random", json!([]), json!({"low": 1, "high": 6}), "low: 1, high: 6");
        check("bridge.read", json!(["light.a"]), json!({"attribute": "brightness"}), "Read");
        check("bridge.read", json!(["camera.a"]), json!({"attribute": "access_token"}), "NotAllowed");
        check("bridge.read", json!([]), json!({}), "Err");
        check("bridge.reboot", json!([]), json!({}), "NotAllowed");
    }

    #[test]
    fn only_the_speakers_words_are_announced() {
        check("bridge.announce", json!([]), json!({"text": "Feed the cat!"}), "Announce");
        check("bridge.announce", json!([]), json!({"text": "The cat is fed"}), "Err");
    }

    #[test]
    fn only_the_question_of_a_question_is_kept() {
        assert_eq!(reply("question", json!([]), "All done! Which lamp?"), r#"Some(Asks("Which lamp?"))"#);
        assert_eq!(reply("question", json!([]), " "), "None");
    }

    proptest! {
        #[test]
        fn a_plan_cut_off_anywhere_is_no_answer(length in 0..90usize) {
            let whole = r#"{"kind":"plan","steps":[{"do":"lock.lock","entities":["lock.a"]}],"say":"","reusable":true}"#;
            prop_assert!(read(whole, "").is_some() && read(&whole[..length], "").is_none());
        }
    }
}
