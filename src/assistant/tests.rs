//! Whole turns on a simulated home, with no Whisper and no Home Assistant. The sentences are model-written.

use serde_json::json;

use super::*;
use crate::{
    decide::Words,
    eval::simulator,
    hass::Voice,
    home::Teaches,
    plan::Ending,
    store::Store,
    turn::{CallResult, Events},
    understand::Settings,
};

const GUESSED: &str = "flurble the kettle on";

struct Rig {
    assistant: Assistant,
    context: Context,
    _data: tempfile::TempDir,
}

impl Rig {
    async fn new() -> Self {
        crate::install_crypto();
        let entities = json!([
            {"id": "light.porch", "name": "Porch Light", "area": "hall", "state": "off"},
            {"id": "light.desk", "name": "Desk Lamp", "area": "hall", "state": "off"},
            {"id": "switch.kettle", "name": "Kettle", "area": "hall", "state": "off"},
            {"id": "lock.front", "name": "Front Door", "area": "hall", "state": "locked"},
        ]);
        let (hass, data, events) = (simulator::client().unwrap(), tempfile::tempdir().unwrap(), Events::default());
        hass.demo("load", &json!({"expose_all": true, "areas": [{"name": "Hall"}], "entities": entities}))
            .await
            .unwrap();
        let store = Store::new(Ok(data.path().into()));
        let understander =
            Understander::new(hass.clone(), &Settings::default(), Vec::new(), None, store.clone(), events.clone());
        let executor = Executor::new(hass.clone(), store, events, Voice::new(hass, Default::default()));
        let assistant = Assistant::new(understander, Policy::default(), executor);
        Self { assistant, context: Context { area: Some("Hall".into()), ..Context::default() }, _data: data }
    }

    async fn ask(&self, text: &str) -> Record {
        self.assistant.ask(text, &self.context).await
    }

    async fn mishear(&self, text: &str) -> Record {
        self.assistant.answer(Recognition { guess: Some(text.into()), ..Recognition::nothing() }, &self.context).await
    }

    async fn at_a_pause(&self, text: &str) -> Option<Acted> {
        let heard = Recognition::relayed(text);
        let words = self.assistant.speculate(&heard, &self.context).await.words;
        matches!(words, Words::Harmless | Words::Lasting).then_some(())?;
        Some(self.assistant.act_early(heard, &self.context).await)
    }

    /// The turn that the `whole` sentence leads to, once the `first` words have been acted on and answered.
    async fn goes_on(&self, first: &str, whole: &str) -> Option<Record> {
        let acted = self.at_a_pause(first).await.expect("it acts early");
        let sequel = Sequel { is_late: true, was_spoken_over: true, was_answered: true };
        self.assistant.go_on(acted, Recognition::relayed(whole), sequel, &self.context).await
    }

    /// The entities that are no longer as they began.
    fn changed(&self) -> String {
        let home = self.assistant.hass().home();
        let changed = home.entities().iter().filter(|entity| matches!(entity.state.value.as_str(), "on" | "unlocked"));
        changed.map(|entity| entity.id.object()).collect::<Vec<_>>().join(" ")
    }
}

#[tokio::test]
async fn a_guess_is_a_question_that_one_yes_runs() {
    let rig = Rig::new().await;
    let asked = rig.ask(GUESSED).await;
    assert_eq!((asked.outcome, asked.reply.as_str()), (Ending::Clarify, "Turn on the kettle?"));
    assert_eq!((asked.calls[0].service.as_str(), asked.calls[0].result), ("switch.turn_on", CallResult::Planned));
    assert_eq!(rig.changed(), "");
    assert_eq!(rig.ask("yes").await.outcome, Ending::Done);
    assert_eq!(rig.changed(), "kettle");
    rig.ask("turn it off").await;
    assert_eq!(rig.ask("yes").await.outcome, Ending::NotUnderstood);
    assert_eq!(rig.changed(), "");
}

#[tokio::test]
async fn a_guess_is_offered_as_a_lesson_that_makes_it_certain() {
    let rig = Rig::new().await;
    let command = rig.assistant.suggest_lesson(GUESSED).expect("it is guessed at");
    assert_eq!(rig.assistant.suggest_lesson(&command), None);
    rig.assistant.teach(GUESSED, Teaches::Means(command)).await.unwrap();
    assert_eq!((rig.ask(GUESSED).await.outcome, rig.changed().as_str()), (Ending::Done, "kettle"));
}

#[tokio::test]
async fn a_lesson_is_refused_with_its_own_cause_and_says_what_it_would_displace() {
    let rig = Rig::new().await;
    let (lamp, means) = (|| Teaches::Entity("light.desk".into()), |command: &str| Teaches::Means(command.into()));
    rig.assistant.teach("tea time", means("turn on the kettle")).await.unwrap();
    let check = async |phrase: &str, teaches, expected: &str| {
        let said = match rig.assistant.displaced_by(phrase, &teaches).await {
            Ok(displaced) => displaced.map_or("fine".into(), |what| format!("warns: {what}")),
            Err(error) => format!("refused: {}", error.what),
        };
        assert!(expected.split('*').all(|part| said.contains(part)), "{phrase}: {said}");
    };
    for name in ["All", "everything", "it", "the", "off", "two", "all the lamps", "not", "here", "tomorrow"] {
        check(name, lamp(), "refused").await;
    }
    for name in ["big bertha", "reading light", "red lamp", "lamp two"] {
        check(name, Teaches::Entity("switch.kettle".into()), "fine").await;
    }
    check("lights", lamp(), "warns*works already").await;
    check("turn on the porch light", means("turn on the kettle"), "warns*works already").await;
    check("Tea time!", means("turn on the desk lamp"), "warns*a lesson*turn on the kettle").await;
    check("tea time", means("turn on the kettle"), "fine").await;
    check("?!", means("turn on the kettle"), "refused*no words").await;
    check("brew", means("turn on the samovar"), "refused*can't find*samovar").await;
    check("brew", means("tea time"), "refused*a lesson itself").await;
    check("brew", means("undo"), "refused*yes, no, stop or undo").await;
}

#[tokio::test]
async fn a_no_or_another_sentence_drops_a_guess() {
    for (next, changed) in [("no", ""), ("turn on the desk lamp", "desk"), ("who wrote Hamlet", "")] {
        let rig = Rig::new().await;
        rig.mishear("turn on the kettle").await;
        rig.ask(next).await;
        rig.ask("yes").await;
        assert_eq!(rig.changed(), changed, "{next}");
    }
}

#[tokio::test]
async fn the_yes_to_a_guess_is_not_the_yes_that_opens_the_house() {
    let rig = Rig::new().await;
    assert_eq!(rig.mishear("unlock the front door").await.outcome, Ending::Clarify);
    assert_eq!(rig.ask("yes").await.outcome, Ending::Confirm);
    assert_eq!(rig.changed(), "");
    rig.ask("yes").await;
    assert_eq!(rig.changed(), "front");
}

#[tokio::test]
async fn a_light_goes_on_at_the_pause_and_is_put_right_by_the_rest() {
    let rig = Rig::new().await;
    let corrected =
        rig.goes_on("Turn on the porch light.", "Turn on the porch light, sorry, I mean the desk lamp.").await;
    assert_eq!((corrected.unwrap().outcome, rig.changed().as_str()), (Ending::Done, "desk"));
    assert!(rig.goes_on("Turn on the porch light.", "Turn on the porch light. Pass the salt.").await.is_none());
    assert!(rig.changed().contains("porch"));
}

#[tokio::test]
async fn words_that_the_reply_got_into_change_nothing() {
    let (rig, first) = (Rig::new().await, "Turn on the porch light.");
    assert!(rig.goes_on(first, &format!("{first} The porch 10 minutes.")).await.is_none());
    assert!(!rig.ask("what's scheduled").await.reply.contains("porch"));
}

#[tokio::test]
async fn a_delay_that_is_corrected_leaves_one_promise() {
    let rig = Rig::new().await;
    let first = "Turn on the kettle in 10 minutes.";
    let corrected = rig.goes_on(first, &format!("{first} No, in 20 minutes.")).await.unwrap();
    assert_eq!((corrected.outcome, rig.changed().as_str()), (Ending::Scheduled, ""));
    let listed = rig.ask("what's scheduled").await.reply;
    assert_eq!(listed.to_lowercase().matches("kettle").count(), 1, "{listed}");
}

#[tokio::test]
async fn a_door_that_was_locked_too_soon_stays_locked_and_that_is_said() {
    let rig = Rig::new().await;
    for text in ["unlock the front door", "yes"] {
        rig.ask(text).await;
    }
    let corrected = rig.goes_on("Lock the front door.", "Lock the front door. No.").await.unwrap();
    assert_eq!((corrected.outcome, rig.changed().as_str()), (Ending::Partial, ""));
}

#[tokio::test]
async fn nothing_acts_early_while_a_question_is_open() {
    let rig = Rig::new().await;
    rig.mishear("turn on the kettle").await;
    assert!(rig.at_a_pause("Turn on the porch light.").await.is_none());
}
