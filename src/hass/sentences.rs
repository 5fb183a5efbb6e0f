//! Has Home Assistant recognise a sentence, which changes nothing, and run one that is the user's own.
//! A built-in intent is never handed over, since it would get around the check.

use std::{collections::BTreeMap, time::Duration};

use futures_util::Stream;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::time::Instant;

use super::{Client, Fault, INSPECT_WAIT, Status, contents};
use crate::{
    error::{Error, Result},
    home::{AreaId, EntityId, Layout, words},
    language::Intent,
    plan::{HandOver, Handler},
};

/// A language's first sentence loads it, which takes seconds on a small machine.
const RECOGNITION_WAIT: Duration = Duration::from_secs(8);
/// It matches nothing, so it takes Home Assistant through every stage.
const PROBE: &str = "voice bridge probe";
const SLOW: Duration = Duration::from_millis(500);
const MEANWHILE: &str = "until then, your own sentences and languages other than English are not recognised";

#[derive(Debug, Default)]
pub(crate) enum Recognised {
    #[default]
    Nothing,
    /// A sentence trigger, or a custom sentence whose intent is the user's own or only answers.
    Own(Handler),
    /// A custom sentence for a built-in intent.
    Extended(Intent),
    BuiltIn(Intent),
    /// Home Assistant did not say, so the sentence may be the user's own.
    Unknown,
}

impl Recognised {
    pub(crate) fn may_be_own(&self) -> bool {
        matches!(self, Self::Own(_) | Self::Extended(_) | Self::Unknown)
    }

    /// The fault to report, if Home Assistant did not answer.
    pub(crate) fn answered(&self) -> Result<()> {
        let help =
            "check Home Assistant's log, load and custom_sentences; until it answers, commands are not carried out";
        match self {
            Self::Unknown => Err(Error::new("Home Assistant's sentence recognition does not answer", help)),
            _ => Ok(()),
        }
    }
}

/// What Home Assistant said to a hand-over.
pub(crate) struct Response {
    pub(crate) failed: bool,
    pub(crate) speech: String,
}

#[derive(Deserialize)]
struct Report {
    #[serde(rename = "match")]
    matched: bool,
    source: Option<Source>,
    sentence_template: Option<String>,
    intent: Option<Named>,
    details: Option<BTreeMap<String, Slot>>,
    targets: Option<BTreeMap<EntityId, Value>>,
    unmatched_slots: Option<Map<String, Value>>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Source {
    Trigger,
    Custom,
    Builtin,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

#[derive(Deserialize)]
struct Slot {
    value: Value,
}

impl Client {
    /// REST has no way to recognise a sentence without running it.
    pub(crate) fn recognises(&self) -> bool {
        self.socket().is_some()
    }

    pub(crate) async fn recognise(&self, text: &str, language: &str, area: Option<&AreaId>) -> Result<Recognised> {
        let socket = self.socket().ok_or_else(|| {
            let help = format!("allow WebSocket in your proxy and in home_assistant.transport; {MEANWHILE}");
            Error::new("Home Assistant recognises sentences only over WebSocket", help)
        })?;
        let (device, area) = self.device_in(area).unzip();
        let request = json!({"type": "conversation/agent/homeassistant/debug", "sentences": [text],
            "language": language, "device_id": device});
        let problem = match socket.request_within(request, RECOGNITION_WAIT).await {
            Ok(reply) => match read(&reply, text, area.as_deref()) {
                Some(recognised) => return Ok(recognised),
                None => "has changed shape",
            },
            Err(Fault::Rejected(why)) if why.starts_with("Unknown command") => "is missing",
            Err(Fault::Unauthorized) => "is not open to this token",
            Err(Fault::NoAnswer | Fault::NotSent(_) | Fault::Rejected(_)) => return Ok(Recognised::Unknown),
        };
        let help = format!("check Home Assistant's log and custom_sentences, or update voice-bridge; {MEANWHILE}");
        Err(Error::new(format!("Home Assistant's sentence recognition {problem}"), help))
    }

    /// For where Home Assistant cannot be asked: words that fit one of the user's triggers are not for anyone else.
    pub(crate) async fn recognise_by_triggers(&self, text: &str) -> Recognised {
        if self.synced() {
            contents::read_all(&self.0, self.socket(), Vec::new(), INSPECT_WAIT).await;
        }
        if !HandOver::fits_a_trigger(text, &self.home()) {
            return Recognised::Nothing;
        }
        tracing::warn!("that is one of your sentence triggers, which cannot run now; `doctor sentences` says why");
        Recognised::Unknown
    }

    /// Has Home Assistant load what it needs, so that the next sentence is quick.
    pub(crate) async fn warm_recognition(&self, language: &str) -> Result<()> {
        self.recognise(PROBE, language, None).await?.answered()
    }

    /// How long a new sentence takes once all is loaded, or what is wrong. It changes nothing.
    pub(crate) async fn check_recognition(&self, language: &str) -> Result<Duration> {
        self.warm_recognition(language).await?;
        if let Some(socket) = self.socket()
            && let Ok(listed) = socket.request(json!({"type": "conversation/agent/list", "language": language})).await
            && (listed["agents"].as_array().into_iter().flatten())
                .any(|agent| agent["id"] == "conversation.home_assistant" && agent["supported_languages"] == json!([]))
        {
            let what = format!("Home Assistant has no sentences in the language \"{language}\"");
            return Err(Error::new(what, "check understand.language, or set a Claude key"));
        }
        let began = Instant::now();
        // Home Assistant remembers its last answers.
        self.recognise(&format!("{PROBE} {}", fastrand::u32(..)), language, None).await?.answered()?;
        match began.elapsed() {
            took if took <= SLOW => Ok(took),
            took => Err(Error::new(
                format!("Home Assistant's sentence recognition is slow: it took {} ms", took.as_millis()),
                "every command waits for it, so expose fewer entities to Assist",
            )),
        }
    }

    /// Yields after each reading of the home over WebSocket, when Home Assistant may have dropped what it had loaded.
    pub(crate) fn syncs(&self) -> impl Stream<Item = ()> + use<> {
        let mut status = self.0.status.subscribe();
        status.mark_changed();
        futures_util::stream::unfold(status, |mut status| async move {
            status.changed().await.ok()?;
            status.wait_for(|now| matches!(now, Status::Up { socket: Some(_), stale: false })).await.ok()?;
            Some(((), status))
        })
    }

    /// Sends the sentence once. It is recognised again first, because Home Assistant would act on any words.
    pub(crate) async fn hand_over(
        &self,
        HandOver { text, language, handler }: &HandOver,
        area: Option<&AreaId>,
        deadline: Instant,
    ) -> std::result::Result<Response, Fault> {
        let again = tokio::time::timeout_at(deadline, self.recognise(text, language, area)).await;
        let socket = self.socket().filter(|_| matches!(&again, Ok(Ok(Recognised::Own(now))) if now == handler));
        let socket = socket.ok_or_else(|| Fault::NotSent("the sentence is no longer recognised".into()))?;
        let request = json!({"type": "conversation/process", "agent_id": "conversation.home_assistant", "text": text,
            "language": language, "device_id": self.device_in(area).map(|(device, _)| device)});
        let reply = socket.request_within(request, deadline.saturating_duration_since(Instant::now())).await?;
        let response = &reply["response"];
        Ok(Response {
            failed: response["response_type"].as_str().ok_or(Fault::NoAnswer)? == "error",
            speech: response["speech"]["plain"]["speech"].as_str().unwrap_or_default().trim().into(),
        })
    }

    /// With the area's name.
    fn device_in(&self, area: Option<&AreaId>) -> Option<(String, String)> {
        let home = self.home();
        let area = home.area(area?)?;
        Some((area.device.clone()?, area.name.clone()))
    }
}

/// Home Assistant learns a speaker's area only from a device, so each area lends one: a satellite or a player if it can.
pub(super) fn lend_devices(layout: &mut Layout) {
    let owners = |domain: &str| -> Vec<_> {
        let entries = layout.entries.iter().filter(|(id, _)| id.domain() == domain);
        entries.filter_map(|(_, entry)| entry.device.clone()).collect()
    };
    let (satellites, players) = (owners("assist_satellite"), owners("media_player"));
    let mut devices: Vec<_> = layout.devices.clone().into_iter().collect();
    devices.sort_by_cached_key(|(id, _)| (!satellites.contains(id), !players.contains(id), id.clone()));
    for (device, area) in devices {
        if let Some(area) = layout.areas.get_mut(&area) {
            area.device.get_or_insert(device);
        }
    }
}

/// `None` if the reply has another shape. `lent` is the area whose device went with the request.
fn read(reply: &Value, text: &str, lent: Option<&str>) -> Option<Recognised> {
    let Some(report) = Option::<Report>::deserialize(reply.get("results")?.get(0)?).ok()? else {
        return Some(Recognised::Nothing);
    };
    if report.source == Some(Source::Trigger) {
        let handler = Handler::Trigger(report.sentence_template.unwrap_or_default());
        return Some(if report.matched { Recognised::Own(handler) } else { Recognised::Nothing });
    }
    let mut intent = Intent {
        name: report.intent?.name,
        slots: report.details?.into_iter().map(|(name, slot)| (name, slot.value)).collect(),
        targets: report.targets?.into_keys().collect(),
        here: false,
    };
    let unsaid =
        |area: &str| intent.text("area") == Some(area) && !words::letters(text).contains(&words::letters(area));
    if lent.is_some_and(unsaid) {
        intent.slots.remove("area");
        intent.here = true;
    }
    // With every word matched, only context is missing: the area, or with a name, a domain that fits.
    let lacks_area = lent.is_none() && report.unmatched_slots?.is_empty() && !intent.slots.contains_key("name");
    intent.here |= !report.matched;
    let is_built_in = intent.name.starts_with("Hass");
    Some(match report.source {
        Some(Source::Custom) if report.matched && !is_built_in => Recognised::Own(Handler::Intent(intent.name)),
        Some(Source::Custom) if report.matched && intent.changes_nothing() => Recognised::Own(Handler::Answer),
        _ if !is_built_in || !(report.matched || lacks_area) => Recognised::Nothing,
        Some(Source::Custom) => Recognised::Extended(intent),
        _ => Recognised::BuiltIn(intent),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_match_in_the_known_shape_counts() {
        let check = |changes: Value, expected: &str| {
            let mut report = json!({"match": true, "source": "custom", "intent": {"name": "HassTurnOff"},
                "details": {"name": {"value": "Door"}}, "targets": {}, "unmatched_slots": {}});
            report.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
            let seen = format!("{:?}", read(&json!({"results": [report]}), "let me in", None));
            assert!(seen.starts_with(expected), "{changes}: {seen}");
        };
        check(json!({}), "Some(Extended");
        check(json!({"intent": {"name": "Party"}}), "Some(Own");
        check(json!({"intent": {"name": "Party"}, "source": "builtin"}), "Some(Nothing");
        check(json!({"source": null}), "Some(BuiltIn");
        check(json!({"match": false}), "Some(Nothing");
        check(json!({"match": false, "details": {}}), "Some(Extended");
        check(json!({"match": false, "details": {}, "unmatched_slots": {"area": "attic"}}), "Some(Nothing");
        for changes in [json!({"match": "yes"}), json!({"source": "fuzzy"}), json!({"details": null})] {
            check(changes, "None");
        }
        assert!(read(&json!({"results": []}), "", None).is_none());
    }
}
