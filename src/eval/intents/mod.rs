//! Reads OHF-Voice/intents, whose sentences are labelled with one of Assist's intents and its slots.
//! Each label becomes a home with decoys in it, and the effect or the answer that the label describes.

mod actions;
mod answers;
mod home;
mod timers;

use std::rc::Rc;

use serde_json::Value;

use super::{
    case::{Case, RunningTimer, items, plain},
    contender::ANNOUNCEMENT,
    expect::{Exactly, Expect, Says, Want},
};
use home::{Home, SPEAKER};

/// One entry of a file's `tests`.
struct Label<'a> {
    /// Without `Hass`.
    intent: &'a str,
    file: &'a Value,
    test: &'a Value,
}

/// What a label is turned into.
struct Trial {
    home: Home,
    timers: Vec<RunningTimer>,
    expect: Exactly,
    /// With no place in the label, the same devices in other rooms, which "all the fans" may include.
    others: Vec<String>,
}

pub(super) fn read(intent: &str, file: &Value, source: &str) -> Result<Vec<Case>, String> {
    let mut cases = Vec::new();
    for (index, test) in items(&file["tests"]).iter().enumerate() {
        let label = Label { intent: intent.trim_start_matches("Hass"), file, test };
        let trial = trial(&label).ok_or_else(|| format!("test {}: these slots of {intent} are unknown", index + 1))?;
        let home = Rc::new(trial.home.description());
        for text in items(&test["sentences"]).iter().map(plain) {
            let mut expect = trial.expect.clone();
            let says = |word| super::expect::mentions(&text, word);
            if says("all") && !says("here") {
                trial.others.iter().for_each(|id| expect.ignore(id, None));
            }
            cases.push(Case {
                timers: trial.timers.clone(),
                delayed: label.text("conversation_command").map(Into::into),
                ..Case::new(&text, source, &home, Some(SPEAKER), Expect::Exactly(expect))
            });
        }
    }
    Ok(cases)
}

fn trial(label: &Label) -> Option<Trial> {
    let expect = Exactly { watches_hidden: true, reply: vec![Says::NoError], ..Exactly::default() };
    let mut trial = Trial { home: Home::new(label), timers: Vec::new(), expect, others: Vec::new() };
    match label.intent {
        "Nevermind" | "Respond" => {}
        "Broadcast" => trial.expect.want(ANNOUNCEMENT, "state", Want::Is(label.text("message")?.into())),
        intent if intent.contains("Timer") => timers::set_up(label, &mut trial)?,
        intent if intent.contains("Get") => answers::set_up(label, &mut trial)?,
        _ => actions::set_up(label, &mut trial)?,
    }
    Some(trial)
}

impl<'a> Label<'a> {
    fn text(&self, slot: &str) -> Option<&'a str> {
        self.test["slots"][slot].as_str()
    }

    fn number(&self, slot: &str) -> Option<f64> {
        self.test["slots"][slot].as_f64()
    }

    /// What Assist says.
    fn response(&self) -> String {
        items(&self.test["response"]).first().map(plain).unwrap_or_default()
    }

    /// A list that the test has, or else its file.
    fn listed(&self, key: &str) -> &'a [Value] {
        items(self.test.get(key).unwrap_or(&self.file[key]))
    }

    fn named_entity(&self) -> Option<&'a Value> {
        self.listed("entities").iter().find(|entity| self.text("name").is_some_and(|name| entity["name"] == name))
    }
}
